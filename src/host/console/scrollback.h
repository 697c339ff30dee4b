// The latest lines of a console, for any thread.
#pragma once

#include "host/console/console.h"

#define TDI_SCROLLBACK_LINES 2000
#define TDI_SCROLLBACK_LINE_SIZE 4096 // with the terminator; a longer line is cut

typedef struct tdi_KeptLine {
    tdi_Tone tone;
    char *text;
} tdi_KeptLine;

// Start it zeroed. Lines are numbered as they come, from 0.
typedef struct tdi_Scrollback {
    tdi_Mutex lock;
    uint64_t first, end;
    tdi_KeptLine lines[TDI_SCROLLBACK_LINES];
} tdi_Scrollback;

// Adds each line of the text, with U+FFFD for what is no character and spaces for a tab.
void tdi_scrollback_add(tdi_Scrollback *scrollback, tdi_Tone tone, const char *prefix, const char *text);

// Also gives the memory back.
void tdi_scrollback_clear(tdi_Scrollback *scrollback);

// The number of the next line to come. `first` receives that of the oldest that is kept.
uint64_t tdi_scrollback_span(tdi_Scrollback *scrollback, uint64_t *first);

// False if the line is no longer kept, or not yet.
bool tdi_scrollback_copy(tdi_Scrollback *scrollback, uint64_t number, char text[TDI_SCROLLBACK_LINE_SIZE],
                         tdi_Tone *tone);
