// A file that is written from start to end, without a buffer. The calls marked "safe" may be made from a
// tdi_FaultFunction: they take no memory and leave no message, only errno.
#pragma once

#include "tandem/core.h"

typedef struct tdi_Output {
    int descriptor;
    bool is_new; // the file did not exist before
} tdi_Output;

// Opens or makes a file, leaves what it holds, and keeps other callers out. From now on a limit on the size
// of files fails a write, and does not end the process.
bool tdi_output_open(tdi_Output *output, const char *path);

// Safe. Makes a file and the folders above it, or replaces it. `path` is changed meanwhile.
bool tdi_output_create(tdi_Output *output, char *path);

// Safe. Comes before the first write.
bool tdi_output_empty(const tdi_Output *output);

// Safe.
bool tdi_output_write(const tdi_Output *output, const void *bytes, size_t size);
bool tdi_output_close(const tdi_Output *output);

#define TDI_STANDARD_ERROR (&(const tdi_Output){2, false})

// Reads up to `*size` bytes from the start of a file, and sets how many there were.
bool tdi_file_read_start(const char *path, void *bytes, size_t *size);
