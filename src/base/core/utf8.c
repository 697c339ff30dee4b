#include "base/core/text.h"

static int encoded_size(uint32_t code_point) {
    if (code_point > 0x10ffff || (code_point >= 0xd800 && code_point <= 0xdfff))
        return 0;
    return 1 + (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
}

int tdi_utf8_decode(const char *text, size_t length, uint32_t *code_point) {
    if (length == 0)
        return 0;
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80) {
        *code_point = bytes[0];
        return 1;
    }
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;
    int size = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    if ((size_t)size > length)
        return 0;
    uint32_t value = bytes[0] & (0x7fu >> size);
    for (int i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fu);
    }
    if (encoded_size(value) != size)
        return 0;
    *code_point = value;
    return size;
}

int tdi_utf8_encode(uint32_t code_point, char out[4]) {
    static const unsigned char leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    int size = encoded_size(code_point);
    if (size == 0)
        return 0;
    for (int i = size - 1; i > 0; i--, code_point >>= 6)
        out[i] = (char)(0x80 | (code_point & 0x3f));
    out[0] = (char)(leads[size] | code_point);
    return size;
}

size_t tdi_utf8_valid_length(const char *text, size_t length) {
    size_t offset = 0;
    for (;;) {
        uint32_t code_point;
        int size = offset < length ? tdi_utf8_decode(text + offset, length - offset, &code_point) : 0;
        if (size == 0)
            return offset;
        offset += (size_t)size;
    }
}
