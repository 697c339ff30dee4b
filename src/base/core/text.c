#include "base/core/text.h"

#include <stdio.h>
#include <string.h>

// Makes room for `extra` bytes and a terminator. The old block is left in `old` for the caller to free,
// since what is being appended may lie in it.
static bool make_room(tdi_TextBuilder *builder, size_t extra, tdi_TextBuilder *old) {
    *old = (tdi_TextBuilder){0};
    if (builder->failed)
        return false;
    if (extra < builder->capacity - builder->length)
        return true;
    char *data = NULL;
    size_t capacity = builder->capacity + (extra > builder->capacity ? extra : builder->capacity) + 64;
    if (extra > SIZE_MAX / 4)
        td_error_set("cannot append %zu bytes to a text", extra);
    else
        data = td_allocate(builder->allocator, capacity, 1);
    if (!data) {
        builder->failed = true;
        return false;
    }
    memcpy(data, tdi_text_string(builder), builder->length + 1);
    *old = *builder;
    builder->data = data;
    builder->capacity = capacity;
    return true;
}

void tdi_text_append_n(tdi_TextBuilder *builder, const char *text, size_t length) {
    tdi_TextBuilder old;
    if (length == 0 || !make_room(builder, length, &old))
        return;
    memcpy(builder->data + builder->length, text, length);
    builder->length += length;
    builder->data[builder->length] = '\0';
    tdi_text_free(&old);
}

void tdi_text_append(tdi_TextBuilder *builder, const char *text) {
    tdi_text_append_n(builder, text, strlen(text));
}

void tdi_text_append_char(tdi_TextBuilder *builder, char character) {
    tdi_text_append_n(builder, &character, 1);
}

void tdi_text_append_f64(tdi_TextBuilder *builder, double value) {
    tdi_text_append(builder, TDI_F64_TEXT(value));
}

void tdi_text_append_f32(tdi_TextBuilder *builder, float value) {
    tdi_text_append(builder, TDI_F32_TEXT(value));
}

void tdi_text_printf(tdi_TextBuilder *builder, const char *format, ...) {
    char brief[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(brief, sizeof brief, format, arguments);
    va_end(arguments);
    tdi_TextBuilder old;
    if (length < 0) {
        td_error_set("cannot format \"%s\"", format);
        builder->failed = true;
    } else if ((size_t)length < sizeof brief) {
        tdi_text_append_n(builder, brief, (size_t)length);
    } else if (make_room(builder, (size_t)length, &old)) {
        va_start(arguments, format);
        vsnprintf(builder->data + builder->length, (size_t)length + 1, format, arguments);
        va_end(arguments);
        builder->length += (size_t)length;
        tdi_text_free(&old);
    }
}

const char *tdi_text_string(const tdi_TextBuilder *builder) {
    return builder->data ? builder->data : "";
}

void tdi_text_clear(tdi_TextBuilder *builder) {
    builder->length = 0;
    builder->failed = false;
    if (builder->data)
        builder->data[0] = '\0';
}

void tdi_text_free(tdi_TextBuilder *builder) {
    td_release(builder->allocator, builder->data, builder->capacity, 1);
    *builder = (tdi_TextBuilder){.allocator = builder->allocator};
}
