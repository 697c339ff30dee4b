// The console of a headless run, on standard input. docs/console.md says when it reads, and when it waits.
#pragma once

#include "host/run/state.h"

typedef struct tdi_HeadlessConsole tdi_HeadlessConsole;

// Whether standard input may be meant for this run.
bool tdi_headless_console_is_wanted(const tdi_Run *run);

tdi_HeadlessConsole *tdi_headless_console_open(tdi_Run *run);

// Serves the lines that are left. False if a line of a script has failed. `failure` is the run's, or null.
bool tdi_headless_console_close(tdi_HeadlessConsole *headless, const char *failure);
