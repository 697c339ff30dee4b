// The prompt at a terminal. It stays in the last row, below all that is printed.
#pragma once

#include "host/console/console.h"

typedef struct tdi_Terminal tdi_Terminal;

tdi_Terminal *tdi_terminal_open(tdi_Run *run, tdi_Console *console);
// Null is ignored.
void tdi_terminal_close(tdi_Terminal *terminal);

// A tdi_ConsoleOutput for any thread, whose `user` is the terminal.
void tdi_terminal_write(tdi_Tone tone, const char *text, void *user);

// Runs the lines that wait, or else waits up to so long for keys and acts on them. False once the user has
// ended the input.
bool tdi_terminal_serve(tdi_Terminal *terminal, int milliseconds);
