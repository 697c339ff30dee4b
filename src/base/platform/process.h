// Other programs, and the environment. All text is UTF-8.
#pragma once

#include "tandem/core.h"

typedef struct tdi_ProcessResult {
    int status;   // the exit status, or 128 plus the number of the signal that ended the program
    char *output; // standard output and error as they came, then a zero byte; free() it
    size_t output_size;
} tdi_ProcessResult;

// Runs `arguments[0]`, looked for in PATH, with no shell and no input, and waits for it. The array ends with
// null. Fails, leaving `result` zeroed, only if the program could not be run.
bool tdi_process_run(const char *const *arguments, tdi_ProcessResult *result);

// The `argv` of main() in UTF-8, which on Windows it is not. Call it once: the result is never freed.
char **tdi_process_arguments(char **given);

uint32_t tdi_process_id(void);

// Copies a variable. False, with "" and a message, if it is unset, empty or longer than `capacity` allows.
bool tdi_environment_get(const char *name, char *value, size_t capacity);

// Null removes the variable. Call it while no other thread runs.
bool tdi_environment_set(const char *name, const char *value);
