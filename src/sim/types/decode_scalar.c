// Conversions between bools, numbers, enums, texts and string ids.
#include "base/core/text.h"
#include "sim/types/collection.h"
#include "sim/types/decode.h"
#include "sim/types/former.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MAX_WORD 64

// A bool or number of any type.
typedef struct Number {
    TypeInfo type;
    uint64_t bytes;
} Number;

static StoredText text_at(const char *chars) {
    return (StoredText){chars, strlen(chars)};
}

static StoredText spell(const Number *number, char buffer[MAX_WORD]) {
    const TypeInfo *type = &number->type;
    if (type->kind == KIND_BOOL)
        return text_at(number->bytes ? "true" : "false");
    if (type->kind == KIND_FLOAT && type->size == sizeof(float))
        tdi_format_f32((float)tdi_number_load(type, &number->bytes), buffer);
    else if (type->kind == KIND_FLOAT)
        tdi_format_f64(tdi_number_load(type, &number->bytes), buffer);
    else if (type->kind == KIND_SIGNED)
        snprintf(buffer, MAX_WORD, "%lld", (long long)tdi_integer_load(type, &number->bytes));
    else
        snprintf(buffer, MAX_WORD, "%llu", (unsigned long long)number->bytes);
    return text_at(buffer);
}

// Returns whether it is kept exactly, the last digits of a float aside.
static bool store_number(const Number *number, const TypeInfo *type, void *value) {
    if (number->type.kind == KIND_FLOAT || type->kind == KIND_FLOAT || type->kind == KIND_BOOL) {
        double real = tdi_number_load(&number->type, &number->bytes);
        // A NaN's payload must not get in: LuaJIT would take some for its own pointers.
        tdi_number_store(type, value, isnan(real) ? NAN : real);
        double kept = tdi_number_load(type, value);
        return type->kind == KIND_FLOAT ? !isfinite(real) || fabs(kept - real) <= fabs(real) * 1e-6 + 1e-37
                                        : kept == real;
    }
    int64_t integer = tdi_integer_load(&number->type, &number->bytes), least, kept;
    uint64_t most;
    tdi_integer_limits(type, &least, &most);
    if (integer < 0 && number->type.kind == KIND_SIGNED)
        kept = integer < least ? least : integer;
    else
        kept = (uint64_t)integer > most ? (int64_t)most : integer;
    tdi_integer_store(type, value, kept);
    return kept == integer;
}

static bool from_word(Decoder *decoder, const Conversion *plan, StoredText word, void *value);

static bool from_number(Decoder *decoder, const Conversion *plan, const Number *number, void *value) {
    const TypeInfo *to = plan->to;
    char buffer[MAX_WORD];
    if (to->kind == KIND_TEXT)
        return from_word(decoder, plan, spell(number, buffer), value);
    if (to->kind == KIND_ENUM) {
        int64_t index = tdi_integer_load(&number->type, &number->bytes);
        if (index < 0 || index >= to->count)
            return tdi_decoder_lose(decoder, plan, LOSS_VALUE, 1, spell(number, buffer));
        *(int32_t *)value = (int32_t)index;
    } else if (!store_number(number, to, value)) {
        tdi_decoder_lose(decoder, plan, LOSS_NUMBER, 1, spell(number, buffer));
    }
    return true;
}

// Whole numbers are tried as such first, since a double cannot hold them all.
static bool parse_number(const char *text, Number *number) {
    *number = (Number){{.kind = KIND_BOOL, .size = 1}, strcmp(text, "true") == 0};
    if (number->bytes || strcmp(text, "false") == 0)
        return true;
    const char *end = text;
    number->type = (TypeInfo){.kind = *text == '-' ? KIND_SIGNED : KIND_UNSIGNED, .size = 8};
    if ((*text == '-' ? tdi_parse_i64(&end, (int64_t *)&number->bytes)
                      : tdi_parse_u64(&end, &number->bytes)) &&
        !*end)
        return true;
    double real = 0;
    end = text;
    bool parsed = tdi_parse_f64(&end, &real) && !*end;
    number->type.kind = KIND_FLOAT;
    memcpy(&number->bytes, &real, sizeof real);
    return parsed;
}

static bool from_word(Decoder *decoder, const Conversion *plan, StoredText word, void *value) {
    const TypeInfo *to = plan->to;
    if (to->kind == KIND_TEXT) {
        decoder->reader.failed |=
            !tdi_sequence_splice_text(decoder->collections, to, value, 0, word.chars, word.length);
        return true;
    }
    if (to->kind == KIND_STRING_ID) {
        *(td_StringId *)value = td_id_n(word.chars, word.length);
        return true;
    }
    // An empty text stands for nothing, so nothing is lost with it.
    if (!word.length)
        return false;
    char text[MAX_WORD] = "";
    if (word.length < sizeof text && !memchr(word.chars, '\0', word.length))
        memcpy(text, word.chars, word.length);
    Number number;
    int rank, index = to->kind == KIND_ENUM ? tdi_member_successor(to, text, 0, &rank) : -1;
    if (index >= 0)
        *(int32_t *)value = index;
    else if (to->kind != KIND_ENUM && parse_number(text, &number))
        from_number(decoder, plan, &number, value);
    else
        return tdi_decoder_lose(decoder, plan, LOSS_VALUE, 1, word);
    return true;
}

static bool from_enum(Decoder *decoder, const Conversion *plan, uint32_t index, void *value) {
    Number number = {{.kind = KIND_UNSIGNED, .size = sizeof index}, index};
    char buffer[MAX_WORD];
    if (index >= plan->from->count && decoder->keeps_strays && plan->to->kind == KIND_ENUM)
        return memcpy(value, &index, sizeof index);
    if (index >= plan->from->count)
        return tdi_decoder_lose(decoder, plan, LOSS_VALUE, 1, spell(&number, buffer));
    const char *name = plan->from->fields[index].name;
    if (tdi_kind_is_number(plan->to->kind))
        return from_number(decoder, plan, &number, value);
    if (!plan->matches)
        return from_word(decoder, plan, text_at(name), value);
    if (plan->matches[index] < 0)
        return tdi_decoder_lose(decoder, plan, LOSS_VALUE, 1, text_at(name));
    *(int32_t *)value = plan->matches[index];
    return true;
}

// Only the save's own names count, so that the result does not depend on what this process has seen.
static bool from_id(Decoder *decoder, const Conversion *plan, td_StringId id, void *value) {
    const StoredText *known = id ? td_hash_map_get(decoder->ids, &id) : &(StoredText){"", 0};
    if (known)
        return from_word(decoder, plan, *known, value);
    for (int i = 0; plan->to->kind == KIND_ENUM && i < plan->to->count; i++)
        if (td_id_hash(plan->to->names[i], strlen(plan->to->names[i])) == id)
            return from_word(decoder, plan, text_at(plan->to->names[i]), value);
    char buffer[MAX_WORD];
    snprintf(buffer, sizeof buffer, "$%014llx", (unsigned long long)id);
    return tdi_decoder_lose(decoder, plan, LOSS_VALUE, 1, text_at(buffer));
}

bool tdi_decode_scalar(Decoder *decoder, const Conversion *plan, void *value) {
    const StoredType *from = plan->from;
    Reader *reader = &decoder->reader;
    if (from->kind == KIND_TEXT) {
        int width, length = tdi_read_extent(reader, from, &width);
        const char *chars = (const char *)tdi_reader_take(reader, length);
        return chars && from_word(decoder, plan, (StoredText){chars, length}, value);
    }
    uint64_t bytes = 0;
    tdi_read(reader, &bytes, from->least_size);
    if (from->kind == KIND_ENUM)
        return from_enum(decoder, plan, (uint32_t)bytes, value);
    if (from->kind == KIND_STRING_ID)
        return from_id(decoder, plan, bytes, value);
    Number number = {{.kind = from->kind, .size = from->count}, from->kind == KIND_BOOL ? bytes != 0 : bytes};
    return from_number(decoder, plan, &number, value);
}
