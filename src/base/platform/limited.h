// Running a program that may hang, or print without end.
#pragma once

#include "tandem/core.h"

typedef struct tdi_LimitedRun {
    const char *const *arguments; // the first is a path, or is looked for in PATH; it ends with null
    const char *folder;           // in which it runs
    int milliseconds;

    bool has_timed_out;
    int status;        // as tdi_child_end() gives it
    char output[1400]; // the end of its standard output and error, terminated
} tdi_LimitedRun;

// With no shell and no input. All that it starts ends with it. Fails only if it could not be run. Any thread.
bool tdi_process_run_limited(tdi_LimitedRun *run);
