// Lines from standard input, as files and pipes hold them.
#pragma once

#include "host/console/console.h"

// Start it zeroed.
typedef struct tdi_Lines {
    char bytes[2 * TDI_CONSOLE_MAX_LINE];
    size_t start, end;
    uint64_t number; // of the line that was last given, from 1
    bool has_ended;
    bool skips; // the rest of a line that was too long
} tdi_Lines;

typedef enum tdi_LineStatus {
    TDI_LINE_GIVEN,
    TDI_LINE_REFUSED, // with a message
    TDI_LINE_AWAITED,
    TDI_LINES_ENDED,
} tdi_LineStatus;

// After tdi_input_wait(), and before any line is read. Whether whole lines wait, of which none could be meant
// for the console. It takes none of them.
bool tdi_lines_are_foreign(const tdi_Console *console);

// Waits up to about so long. `line` has no byte order mark and no line end, and lasts until the next call.
tdi_LineStatus tdi_lines_next(tdi_Lines *lines, int milliseconds, const char **line);
