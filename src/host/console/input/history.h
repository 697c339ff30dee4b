// The lines that were entered before, in this run and in earlier ones. docs/console.md has the file's format.
#pragma once

#include "base/platform/file.h"
#include "tandem/containers.h"

#define TDI_MAX_HISTORY 500

typedef struct tdi_LineHistory {
    td_Array lines;          // char *, the oldest first
    char path[TDI_MAX_PATH]; // empty if nothing is kept
} tdi_LineHistory;

// A history is a convenience, so a file that cannot be read or written is no failure.
void tdi_line_history_open(tdi_LineHistory *history, const char *game_id);
void tdi_line_history_close(tdi_LineHistory *history);

// Makes it the newest, and its only copy. What other runs have added to the file stays there.
void tdi_line_history_add(tdi_LineHistory *history, const char *line);

static inline const char *tdi_line_history_at(const tdi_LineHistory *history, int index) {
    return ((char *const *)history->lines.items)[index];
}
