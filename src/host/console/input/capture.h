// Hands a run's prints and the process's log to a console, which passes them on. One at a time.
#pragma once

#include "host/console/console.h"

// `output` is called on any thread, with TDI_TONE_PRINT for what belongs on standard output. Call these while
// no other thread logs.
void tdi_capture_begin(tdi_Run *run, tdi_ConsoleOutput *output, void *user);
void tdi_capture_end(tdi_Run *run);

// Writes a captured line where it would have gone.
void tdi_capture_pass_on(tdi_Tone tone, const char *text);

// "error: ", "warning: " or "".
const char *tdi_tone_prefix(tdi_Tone tone);
