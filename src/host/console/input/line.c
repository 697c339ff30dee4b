#include "host/console/input/line.h"

#include <string.h>

tdi_EditKey tdi_edit_key_with_control(int letter) {
    static const tdi_EditKey keys['z' + 1] = {
        ['a'] = TDI_EDIT_HOME,          ['b'] = TDI_EDIT_LEFT,           ['d'] = TDI_EDIT_ERASE_RIGHT,
        ['e'] = TDI_EDIT_END,           ['f'] = TDI_EDIT_RIGHT,          ['h'] = TDI_EDIT_ERASE_LEFT,
        ['k'] = TDI_EDIT_ERASE_TO_END,  ['n'] = TDI_EDIT_NEWER,          ['p'] = TDI_EDIT_OLDER,
        ['u'] = TDI_EDIT_ERASE_TO_HOME, ['w'] = TDI_EDIT_ERASE_WORD_LEFT};
    return letter >= 'a' && letter <= 'z' ? keys[letter] : TDI_EDIT_NONE;
}

tdi_EditKey tdi_edit_key_with_alt(int letter) {
    return letter == 'b'   ? TDI_EDIT_WORD_LEFT
           : letter == 'f' ? TDI_EDIT_WORD_RIGHT
           : letter == 'd' ? TDI_EDIT_ERASE_WORD_RIGHT
                           : TDI_EDIT_NONE;
}

static bool begins_character(const tdi_Line *line, size_t offset) {
    uint32_t code = 0;
    return tdi_utf8_decode(line->text + offset, line->length - offset, &code) &&
           (code < 0x300 || code > 0x36f);
}

size_t tdi_line_before(const tdi_Line *line, size_t offset) {
    while (offset > 0 && !begins_character(line, --offset)) {
    }
    return offset;
}

size_t tdi_line_after(const tdi_Line *line, size_t offset) {
    while (offset < line->length && !begins_character(line, ++offset)) {
    }
    return offset;
}

static bool is_in_word(char byte) {
    return (unsigned char)byte >= 0x80 || tdi_name_length((char[]){byte, '\0'});
}

static size_t word_before(const tdi_Line *line) {
    size_t offset = line->cursor;
    while (offset > 0 && !is_in_word(line->text[offset - 1]))
        offset--;
    while (offset > 0 && is_in_word(line->text[offset - 1]))
        offset--;
    return offset;
}

static size_t word_after(const tdi_Line *line) {
    size_t offset = line->cursor;
    while (offset < line->length && !is_in_word(line->text[offset]))
        offset++;
    while (offset < line->length && is_in_word(line->text[offset]))
        offset++;
    return offset;
}

bool tdi_line_replace(tdi_Line *line, size_t start, const char *text, size_t length) {
    size_t rest = line->length - line->cursor;
    if (length > TDI_CONSOLE_MAX_LINE - start - rest)
        return false;
    memmove(line->text + start + length, line->text + line->cursor, rest + 1);
    memcpy(line->text + start, text, length);
    line->cursor = start + length;
    line->length = line->cursor + rest;
    return true;
}

void tdi_line_set(tdi_Line *line, const char *text) {
    line->cursor = line->length;
    tdi_line_replace(line, 0, text, strlen(text));
}

// Each erasing key reaches as far as the moving key in the same place of the enum.
void tdi_line_edit(tdi_Line *line, tdi_EditKey key) {
    if (key == TDI_EDIT_NONE || key > TDI_EDIT_ERASE_TO_END)
        return;
    size_t cursor = line->cursor;
    const size_t ends[] = {tdi_line_before(line, cursor),
                           tdi_line_after(line, cursor),
                           word_before(line),
                           word_after(line),
                           0,
                           line->length};
    size_t end = ends[(key - TDI_EDIT_LEFT) % TD_COUNT(ends)];
    bool erases = key >= TDI_EDIT_ERASE_LEFT;
    line->cursor = erases && end < cursor ? cursor : end;
    if (erases)
        tdi_line_replace(line, end < cursor ? end : cursor, "", 0);
}
