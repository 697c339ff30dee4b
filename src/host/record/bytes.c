#include "host/record/bytes.h"

#include <string.h>

size_t tdi_number_encode(uint64_t number, uint8_t bytes[TDI_MAX_NUMBER_BYTES]) {
    size_t size = 0;
    for (; number >= 0x80; number >>= 7)
        bytes[size++] = (uint8_t)(number | 0x80);
    bytes[size++] = (uint8_t)number;
    return size;
}

void tdi_put_byte(tdi_TextBuilder *out, unsigned byte) {
    tdi_text_append_char(out, (char)byte);
}

void tdi_put_unsigned(tdi_TextBuilder *out, uint64_t number) {
    uint8_t bytes[TDI_MAX_NUMBER_BYTES];
    tdi_text_append_n(out, (const char *)bytes, tdi_number_encode(number, bytes));
}

void tdi_put_signed(tdi_TextBuilder *out, int32_t number) {
    tdi_put_unsigned(out, number < 0 ? 2 * ~(uint32_t)number + 1 : 2 * (uint32_t)number);
}

void tdi_put_hash(tdi_TextBuilder *out, uint64_t hash) {
    tdi_text_append_n(out, (const char *)&hash, sizeof hash);
}

// The length of the part at the start that is of that kind.
static size_t fitting_length(const char *text, size_t length, tdi_TextKind kind) {
    size_t at = 0;
    for (int size = 0; at < length; at += size) {
        uint32_t code = 0;
        size = tdi_utf8_decode(text + at, length - at, &code);
        bool fits = code < ' '    ? kind == TDI_TEXT_MESSAGE && (code == '\n' || code == '\t')
                    : code < 0x80 ? code != 0x7f
                                  : code >= 0xa0 || kind == TDI_TEXT_VALUE;
        if (!size || !fits)
            break;
    }
    return at;
}

bool tdi_text_is_of_kind(const char *text, tdi_TextKind kind) {
    return !text[fitting_length(text, strlen(text), kind)];
}

void tdi_put_text(tdi_TextBuilder *out, const char *text, tdi_TextKind kind) {
    for (const char *end = text + strlen(text); text < end;) {
        size_t length = fitting_length(text, (size_t)(end - text), kind);
        tdi_text_append_n(out, length ? text : "?", length ? length : 1);
        text += length ? length : 1;
    }
    tdi_put_byte(out, 0);
}

bool tdi_cursor_refuse(tdi_Cursor *in, const char *fault) {
    if (!in->failed)
        in->fault = fault;
    in->failed = true;
    return false;
}

const uint8_t *tdi_take_bytes(tdi_Cursor *in, uint64_t size) {
    in->failed |= size > (uint64_t)(in->end - in->at);
    if (in->failed)
        return NULL;
    in->at += size;
    return in->at - size;
}

unsigned tdi_take_byte(tdi_Cursor *in) {
    const uint8_t *byte = tdi_take_bytes(in, 1);
    return byte ? *byte : 0;
}

uint64_t tdi_take_unsigned(tdi_Cursor *in, uint64_t most) {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        uint64_t byte = tdi_take_byte(in);
        number |= (byte & 0x7f) << shift;
        if (number > most || (shift == 63 && byte > 1))
            tdi_cursor_refuse(in, "a number is out of range");
        if (byte < 0x80 || in->failed)
            return in->failed ? 0 : number;
    }
}

int32_t tdi_take_signed(tdi_Cursor *in) {
    uint32_t number = (uint32_t)tdi_take_unsigned(in, UINT32_MAX);
    return (int32_t)(number & 1 ? ~(number >> 1) : number >> 1);
}

uint64_t tdi_take_hash(tdi_Cursor *in) {
    uint64_t hash = 0;
    const uint8_t *bytes = tdi_take_bytes(in, sizeof hash);
    if (bytes)
        memcpy(&hash, bytes, sizeof hash);
    return hash;
}

const char *tdi_take_text(tdi_Cursor *in, tdi_TextKind kind) {
    const uint8_t *zero = in->failed ? NULL : memchr(in->at, 0, (size_t)(in->end - in->at));
    const char *text = (const char *)tdi_take_bytes(in, zero ? (uint64_t)(zero - in->at) + 1 : UINT64_MAX);
    if (text && !tdi_text_is_of_kind(text, kind))
        tdi_cursor_refuse(in, "a text is not printable UTF-8");
    return in->failed ? "" : text;
}
