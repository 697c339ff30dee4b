// A line that is being edited. It always holds whole characters of UTF-8, and no control characters.
#pragma once

#include "host/console/console.h"

typedef enum tdi_EditKey {
    TDI_EDIT_NONE,
    TDI_EDIT_LEFT,
    TDI_EDIT_RIGHT,
    TDI_EDIT_WORD_LEFT,
    TDI_EDIT_WORD_RIGHT,
    TDI_EDIT_HOME,
    TDI_EDIT_END,
    TDI_EDIT_ERASE_LEFT,
    TDI_EDIT_ERASE_RIGHT,
    TDI_EDIT_ERASE_WORD_LEFT,
    TDI_EDIT_ERASE_WORD_RIGHT,
    TDI_EDIT_ERASE_TO_HOME,
    TDI_EDIT_ERASE_TO_END,

    // These are the prompt's.
    TDI_EDIT_OLDER,
    TDI_EDIT_NEWER,
    TDI_EDIT_COMPLETE,
    TDI_EDIT_COMPLETE_BACK,
    TDI_EDIT_ENTER,
} tdi_EditKey;

// Start it zeroed.
typedef struct tdi_Line {
    size_t length, cursor;
    char text[TDI_CONSOLE_MAX_LINE + 1];
} tdi_Line;

// What a small letter does with Ctrl, and with Alt, as in a shell.
tdi_EditKey tdi_edit_key_with_control(int letter);
tdi_EditKey tdi_edit_key_with_alt(int letter);

void tdi_line_edit(tdi_Line *line, tdi_EditKey key);

// Replaces what lies between `start` and the cursor. False, and no change, if the line would be too long.
bool tdi_line_replace(tdi_Line *line, size_t start, const char *text, size_t length);
void tdi_line_set(tdi_Line *line, const char *text);

// Where the character before or after an offset begins. Combining marks go with their letter.
size_t tdi_line_before(const tdi_Line *line, size_t offset);
size_t tdi_line_after(const tdi_Line *line, size_t offset);
