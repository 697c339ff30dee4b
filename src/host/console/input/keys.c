#include "host/console/input/keys.h"

#include <string.h>

#define ESCAPE '\033'
#define RUB_OUT '\177'

static tdi_Stroke key(size_t size, tdi_EditKey which) {
    return (tdi_Stroke){size, TDI_STROKE_KEY, which};
}

static tdi_Stroke decode_numbered(size_t size, int number, bool by_word) {
    if (number == 200 || number == 201)
        return (tdi_Stroke){size, number == 200 ? TDI_STROKE_PASTE_BEGINS : TDI_STROKE_PASTE_ENDS};
    if (number == 3)
        return key(size, by_word ? TDI_EDIT_ERASE_WORD_RIGHT : TDI_EDIT_ERASE_RIGHT);
    return key(size, number == 1 || number == 7   ? TDI_EDIT_HOME
                     : number == 4 || number == 8 ? TDI_EDIT_END
                                                  : TDI_EDIT_NONE);
}

// ESC [ or ESC O, then numbers with ';' between them, of which the second tells of Ctrl and Alt, and a final
// byte.
static tdi_Stroke decode_sequence(const char *bytes, size_t size) {
    size_t end = 2;
    int numbers[2] = {0}, index = 0;
    for (; end < size && end < TDI_LONGEST_STROKE - 1 && bytes[end] >= ' ' && bytes[end] <= '?'; end++) {
        if (bytes[end] == ';')
            index = 1;
        else if (numbers[index] < 1000)
            numbers[index] = numbers[index] * 10 + bytes[end] - '0';
    }
    if (end == size)
        return (tdi_Stroke){0};
    bool by_word = numbers[1] > 2;
    switch (bytes[end++]) {
    case 'A':
        return key(end, TDI_EDIT_OLDER);
    case 'B':
        return key(end, TDI_EDIT_NEWER);
    case 'C':
        return key(end, by_word ? TDI_EDIT_WORD_RIGHT : TDI_EDIT_RIGHT);
    case 'D':
        return key(end, by_word ? TDI_EDIT_WORD_LEFT : TDI_EDIT_LEFT);
    case 'F':
        return key(end, TDI_EDIT_END);
    case 'H':
        return key(end, TDI_EDIT_HOME);
    case 'Z':
        return key(end, TDI_EDIT_COMPLETE_BACK);
    case '~':
        return decode_numbered(end, numbers[0], by_word);
    default:
        return key(end, TDI_EDIT_NONE);
    }
}

static tdi_Stroke decode_escape(const char *bytes, size_t size) {
    if (size == 1)
        return (tdi_Stroke){0};
    if (bytes[1] == '[' || bytes[1] == 'O')
        return decode_sequence(bytes, size);
    if (bytes[1] == RUB_OUT)
        return key(2, TDI_EDIT_ERASE_WORD_LEFT);
    return key(bytes[1] >= ' ' ? 2 : 1, tdi_edit_key_with_alt(bytes[1]));
}

static tdi_Stroke decode_text(const char *bytes, size_t size) {
    uint32_t code;
    int whole = tdi_utf8_decode(bytes, size, &code);
    bool may_go_on = !whole && size < 4 && (unsigned char)bytes[0] >= 0xc2;
    for (size_t i = 1; may_go_on && i < size; i++)
        may_go_on = (bytes[i] & 0xc0) == 0x80;
    return (tdi_Stroke){whole ? (size_t)whole : !may_go_on, TDI_STROKE_TEXT};
}

tdi_Stroke tdi_stroke_decode(const char *bytes, size_t size, bool in_paste) {
    char first = bytes[0];
    if (first == ESCAPE) {
        tdi_Stroke stroke = decode_escape(bytes, size);
        bool is_pasted = in_paste && stroke.size && stroke.kind != TDI_STROKE_PASTE_ENDS;
        return is_pasted ? (tdi_Stroke){1, TDI_STROKE_TEXT} : stroke;
    }
    if (in_paste || first == '\r' || first == '\n' || ((unsigned char)first >= ' ' && first != RUB_OUT))
        return decode_text(bytes, size);
    int letter = first + 'a' - 1;
    if (letter == 'd' || letter == 'l')
        return (tdi_Stroke){1, letter == 'd' ? TDI_STROKE_CONTROL_D : TDI_STROKE_CLEAR};
    return key(1, first == '\t'      ? TDI_EDIT_COMPLETE
                  : first == RUB_OUT ? TDI_EDIT_ERASE_LEFT
                                     : tdi_edit_key_with_control(letter));
}
