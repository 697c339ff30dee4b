#include "host/files/text_file.h"

#include "base/core/text.h"
#include "base/platform/file.h"

#include <stdlib.h>
#include <string.h>

int tdi_text_line(const char *text, const char *place) {
    int line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}

// Returns the new size.
static size_t normalise(char *text, size_t size) {
    size_t length = 0;
    for (size_t i = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; i < size; i++)
        if (text[i] != '\r' || text[i + 1] != '\n')
            text[length++] = text[i] == '\r' ? '\n' : text[i];
    text[length] = '\0';
    return length;
}

// Takes over `text`.
static char *decode(const char *path, char *text, size_t size) {
    size = normalise(text, size);
    size_t valid = tdi_utf8_valid_length(text, strlen(text));
    if (valid == size)
        return text;
    if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0)
        td_error_set("%s:1: the file is UTF-16; save it as UTF-8", path);
    else
        td_error_set("%s:%d: the byte 0x%02x is not UTF-8 text; save the file as UTF-8", path,
                     tdi_text_line(text, text + valid), (unsigned char)text[valid]);
    free(text);
    return NULL;
}

char *tdi_text_file_read(const char *path) {
    size_t size;
    char *text = tdi_file_read(path, &size);
    return text ? decode(path, text, size) : NULL;
}

static uint32_t unit_at(const uint8_t *bytes, size_t at) {
    bool is_big_endian = bytes[0] == 0xfe;
    return (uint32_t)bytes[at + !is_big_endian] << 8 | bytes[at + is_big_endian];
}

// Returns the size of the text. What is not UTF-16 becomes a byte that is not UTF-8.
static size_t from_utf16(const uint8_t *bytes, size_t size, char *text) {
    size_t length = 0;
    for (size_t at = 2; at + 1 < size; at += 2) {
        uint32_t code = unit_at(bytes, at), next = at + 3 < size ? unit_at(bytes, at + 2) : 0;
        if (code >> 10 == 0x36 && next >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            at += 2;
        }
        text[length] = '\xff';
        int encoded = tdi_utf8_encode(code, text + length);
        length += encoded ? (size_t)encoded : 1;
    }
    return length;
}

char *tdi_text_decode(const char *path, const void *bytes, size_t size) {
    bool is_utf16 = size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
    char *text = malloc((is_utf16 ? 2 * size : size) + 1);
    if (!text) {
        td_error_set("%s: out of memory", path);
        return NULL;
    }
    if (is_utf16)
        size = from_utf16(bytes, size, text);
    else
        memcpy(text, bytes, size);
    text[size] = '\0';
    return decode(path, text, size);
}
