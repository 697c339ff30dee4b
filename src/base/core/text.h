// Building text, numbers as text, UTF-8 and hints for wrong names. Nothing here depends on the locale.
#pragma once

#include "tandem/memory.h"

#include <stdarg.h>

// Start one as {.allocator = allocator}. Once an append has failed, `failed` stays set, td_error() says
// why, and later appends do nothing, so one check at the end is enough.
typedef struct tdi_TextBuilder {
    td_Allocator *allocator;
    char *data; // terminated; null until the first append
    size_t length, capacity;
    bool failed;
} tdi_TextBuilder;

void tdi_text_append(tdi_TextBuilder *builder, const char *text);
void tdi_text_append_n(tdi_TextBuilder *builder, const char *text, size_t length);
void tdi_text_append_char(tdi_TextBuilder *builder, char character);
void tdi_text_append_f64(tdi_TextBuilder *builder, double value);
void tdi_text_append_f32(tdi_TextBuilder *builder, float value);

// printf's %f and %g follow the locale: append floats with the functions above. No argument may point into
// the builder.
void tdi_text_printf(tdi_TextBuilder *builder, const char *format, ...) TD_PRINTF(2);

// The text so far; never null.
const char *tdi_text_string(const tdi_TextBuilder *builder);

// Empties the builder and clears `failed`. Clearing keeps the memory; freeing gives it back.
void tdi_text_clear(tdi_TextBuilder *builder);
void tdi_text_free(tdi_TextBuilder *builder);

// Room for any number, with its terminator.
#define TDI_NUMBER_SIZE 32

// Write the shortest text that reads back exactly, and return `out`: 0.1, 100, -0, 1e21, 1.5e-7, inf, -inf,
// nan. Magnitudes from 1e-6 up to 1e21 have no exponent.
char *tdi_format_f64(double value, char out[TDI_NUMBER_SIZE]);
char *tdi_format_f32(float value, char out[TDI_NUMBER_SIZE]);

// For messages: the text of a number, valid to the end of the enclosing block.
#define TDI_F64_TEXT(value) tdi_format_f64(value, (char[TDI_NUMBER_SIZE]){0})
#define TDI_F32_TEXT(value) tdi_format_f32(value, (char[TDI_NUMBER_SIZE]){0})

// Read the decimal number that starts at *cursor, with an optional sign, and move the cursor past it. They
// skip no space, and leave it to the caller to judge what follows. Floats are correctly rounded, and may be
// `inf` or `nan`. With no number there, or one too large for the type, they change nothing and leave a
// message.
bool tdi_parse_f64(const char **cursor, double *out);
bool tdi_parse_f32(const char **cursor, float *out);
bool tdi_parse_i64(const char **cursor, int64_t *out);
bool tdi_parse_u64(const char **cursor, uint64_t *out);

// Reads the code point that starts `text` and returns its size in bytes, or 0 if it is cut short, overlong,
// a surrogate or beyond U+10FFFF.
int tdi_utf8_decode(const char *text, size_t length, uint32_t *code_point);

// Returns the size in bytes, or 0 for a surrogate or a value beyond U+10FFFF. Writes no terminator.
int tdi_utf8_encode(uint32_t code_point, char out[4]);

// The offset of the first byte that is not valid UTF-8, or `length` if all are.
size_t tdi_utf8_valid_length(const char *text, size_t length);

// Adds "; did you mean 'x'? Valid: a, b, c" to this thread's error message, and returns false. The question
// is left out when no name is near, and a long list is cut. Null names are skipped.
//   td_error_set("unknown schedule '%s'", name);
//   return tdi_error_add_choices(name, names, count);
bool tdi_error_add_choices(const char *wrong, const char *const *names, int count);

// The same, for names that are not in an array of their own.
typedef const char *tdi_NameAt(const void *user, int index);
bool tdi_error_add_choices_from(const char *wrong, tdi_NameAt *name_at, const void *user, int count);

// The name that those would ask about, or null.
const char *tdi_nearest_name(const char *wrong, tdi_NameAt *name_at, const void *user, int count);
