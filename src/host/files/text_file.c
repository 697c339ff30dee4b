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

char *tdi_text_decode(const char *path, const void *bytes, size_t size) {
    char *text = malloc(size + 1);
    if (!text) {
        td_error_set("%s: out of memory", path);
        return NULL;
    }
    memcpy(text, bytes, size);
    text[size] = '\0';
    return decode(path, text, size);
}
