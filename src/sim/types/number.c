// Numbers of every width, and the limits on them.
#include "base/core/text.h"
#include "sim/types/collection.h"
#include "sim/types/range.h"

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "narrow integers and saves assume little-endian");

int64_t tdi_integer_load(const TypeInfo *type, const void *value) {
    uint64_t bits = 0;
    memcpy(&bits, value, type->size);
    int spare = 64 - 8 * (int)type->size;
    bool is_signed = type->kind == KIND_SIGNED || type->kind == KIND_ENUM;
    return is_signed ? (int64_t)(bits << spare) >> spare : (int64_t)bits;
}

void tdi_integer_store(const TypeInfo *type, void *value, int64_t integer) {
    memcpy(value, &integer, type->size);
}

void tdi_integer_limits(const TypeInfo *type, int64_t *least, uint64_t *most) {
    bool is_signed = type->kind == KIND_SIGNED || type->kind == KIND_ENUM;
    *most = type->kind == KIND_BOOL ? 1 : UINT64_MAX >> (64 - 8 * type->size + is_signed);
    *least = is_signed ? -(int64_t)*most - 1 : 0;
}

double tdi_number_load(const TypeInfo *type, const void *value) {
    if (type->kind != KIND_FLOAT) {
        int64_t integer = tdi_integer_load(type, value);
        return type->kind == KIND_UNSIGNED ? (double)(uint64_t)integer : (double)integer;
    }
    if (type->size == sizeof(float)) {
        float narrow;
        memcpy(&narrow, value, sizeof narrow);
        return narrow;
    }
    double wide;
    memcpy(&wide, value, sizeof wide);
    return wide;
}

void tdi_number_store(const TypeInfo *type, void *value, double number) {
    if (type->kind == KIND_FLOAT) {
        if (type->size == sizeof(float))
            *(float *)value = (float)number;
        else
            *(double *)value = number;
        return;
    }
    int64_t least;
    uint64_t most;
    tdi_integer_limits(type, &least, &most);
    number = isnan(number) ? 0 : type->kind == KIND_BOOL ? number != 0 : round(number);
    if (number >= (double)most)
        tdi_integer_store(type, value, (int64_t)most);
    else if (number <= (double)least)
        tdi_integer_store(type, value, least);
    else
        tdi_integer_store(type, value, number < 0 ? (int64_t)number : (int64_t)(uint64_t)number);
}

double tdi_number_limit(const TypeInfo *type, Range range, double number) {
    double most = type->size == sizeof(float) ? FLT_MAX : DBL_MAX, least = -most;
    if (type->kind != KIND_FLOAT) {
        int64_t least_integer;
        uint64_t most_integer;
        tdi_integer_limits(type, &least_integer, &most_integer);
        least = (double)least_integer;
        most = (double)most_integer;
        range = (Range){range.limited, ceil(range.least), floor(range.most)};
    }
    least = range.limited && range.least > least ? range.least : least;
    most = range.limited && range.most < most ? range.most : most;
    return number < least ? least : (number > most ? most : number);
}

// The checks below leave the end of a message, and each caller puts its part of the path in front.

static bool check_number(const TypeInfo *type, const void *value, Range range) {
    double number = tdi_number_load(type, value);
    bool narrow = type->kind == KIND_FLOAT && type->size == sizeof(float);
    // An f32 that holds 0.1 is within "..0.1", though it is a little more than the f64.
    if (narrow ? number >= (float)range.least && number <= (float)range.most
               : number >= range.least && number <= range.most)
        return true;
    char text[TDI_NUMBER_SIZE];
    if (narrow)
        tdi_format_f32((float)number, text);
    else
        tdi_format_f64(number, text);
    if (range.most == INFINITY)
        return td_error_set(" is %s; expected %s or more", text, TDI_F64_TEXT(range.least));
    if (range.least == -INFINITY)
        return td_error_set(" is %s; expected %s or less", text, TDI_F64_TEXT(range.most));
    return td_error_set(" is %s; expected %s to %s", text, TDI_F64_TEXT(range.least),
                        TDI_F64_TEXT(range.most));
}

static bool check(const TypeInfo *type, const void *value, Range range);

static bool check_elements(const TypeInfo *element, const void *items, int count, Range range) {
    for (int i = 0; i < count; i++)
        if (!check(element, tdi_at(items, i, element->size), range))
            return td_error_set("[%d]%s", i, td_error());
    return true;
}

static bool check_entries(const TypeInfo *type, const td_Map *map, Range range) {
    int index = 0;
    for (td_MapCursor entry = {0}; map->type == type->id && tdi_map_next(type, map, &entry); index++)
        if (!check(type->key, entry.key, (Range){0}) ||
            (type->element && !check(type->element, entry.value, range)))
            return td_error_set("[entry %d]%s", index, td_error());
    return true;
}

static bool check(const TypeInfo *type, const void *value, Range range) {
    if (!type->has_limits && !range.limited)
        return true;
    switch (type->kind) {
    case KIND_ENUM: {
        int32_t index = *(const int32_t *)value;
        return (index >= 0 && index < type->count) ||
               td_error_set(" is %d; expected a %s, 0 to %d", index, type->name, type->count - 1);
    }
    case KIND_ASSET:
        return tdi_asset_check_kind(type->assets, *(const td_Asset *)value, range);
    case KIND_RECORD:
        for (const Field *field = type->fields; field < type->fields + type->count; field++)
            if (!check(field->type, (const char *)value + field->offset, type->tuple ? range : field->range))
                return td_error_set(".%s%s", field->name, td_error());
        return true;
    case KIND_OPTIONAL:
        return !*tdi_optional_flag(type, value) || check(type->element, value, range);
    case KIND_ARRAY:
        return check_elements(type->element, value, type->count, range);
    case KIND_LIST:
    case KIND_GRID:
        return check_elements(type->element, ((const Sequence *)value)->items,
                              tdi_sequence_count(type, value), range);
    case KIND_SET:
    case KIND_MAP:
        return check_entries(type, value, range);
    default:
        return check_number(type, value, range);
    }
}

bool tdi_value_check_within(const TypeInfo *type, const void *value, Range range, const char *name) {
    return check(type, value, range) || td_error_set("%s%s", name, td_error());
}

bool tdi_value_check(const TypeInfo *type, const void *value) {
    return tdi_value_check_within(type, value, (Range){0}, type->name);
}
