// Standard input, and the terminal that it may be. Nothing here can get a background job stopped.
#pragma once

#include "tandem/core.h"

typedef enum tdi_InputKind {
    TDI_INPUT_NONE, // closed, or a device such as /dev/null
    TDI_INPUT_FILE,
    TDI_INPUT_SHARED_FILE, // another program has read some of it
    TDI_INPUT_PIPE,
    TDI_INPUT_TERMINAL,
} tdi_InputKind;

tdi_InputKind tdi_input_kind(void);

// Waits up to so long for bytes or the end, and returns whether either is there. A background job gets
// neither.
bool tdi_input_wait(int milliseconds);

// After tdi_input_wait(). Returns the number of bytes, 0 at the end, or -1 if there are none after all.
int tdi_input_read(char *bytes, int capacity);

// After tdi_input_wait(), of a file or pipe. Copies bytes without taking them, and returns their number.
int tdi_input_peek(char *bytes, int capacity);

// Whether standard output is a terminal that obeys escape sequences.
bool tdi_output_is_terminal(void);
int tdi_terminal_width(void);

// Has the terminal pass on keys one by one, unechoed, and bracket what is pasted. False in the background. It
// is put back whenever the process ends or is suspended, so call this again before each use; `is_fresh` is
// set if it had to be taken anew.
bool tdi_terminal_take(bool *is_fresh);
bool tdi_terminal_is_taken(void);
void tdi_terminal_release(void);

// Whether Ctrl-C has been pressed since the last call. If it is pressed again before then, it has its usual
// effect.
bool tdi_terminal_take_interrupt(void);

// Releases the terminal, and lets Ctrl-C have that effect now.
void tdi_terminal_pass_interrupt(void);
