#include "host/import/aseprite/document.h"

tdi_AseBytes tdi_ase_take(tdi_AseBytes *bytes, size_t size) {
    if (size > bytes->left) {
        bytes->left = 0;
        bytes->ran_out = true;
        return *bytes;
    }
    tdi_AseBytes taken = {bytes->at, size};
    bytes->at += size;
    bytes->left -= size;
    return taken;
}

uint64_t tdi_ase_number(tdi_AseBytes *bytes, int size) {
    tdi_AseBytes digits = tdi_ase_take(bytes, (size_t)size);
    uint64_t number = 0;
    while (digits.left)
        number = number << 8 | digits.at[--digits.left];
    return number;
}

const char *tdi_ase_text(tdi_AseBytes *bytes, td_Allocator *arena) {
    tdi_AseBytes letters = tdi_ase_take(bytes, (size_t)tdi_ase_word(bytes));
    char *text = td_allocate(arena, letters.left + 1, 1);
    if (!text)
        return NULL;
    memcpy(text, letters.at, letters.left);
    text[letters.left] = 0;
    for (size_t at = 0; (at += tdi_utf8_valid_length(text + at, letters.left - at)) < letters.left;)
        text[at] = '?';
    return text;
}
