// Turns a game's description of a struct into a type: its layout, ranges and defaults.
#include "base/core/text.h"
#include "sim/types/schema.h"
#include "sim/types/text_form.h"
#include "sim/types/value.h"

#include <math.h>
#include <string.h>

static const char *field_name_at(const void *record, int index) {
    return ((const TypeInfo *)record)->fields[index].name;
}

const Field *tdi_record_field(const TypeInfo *record, const char *name, size_t length) {
    int count = record->kind == KIND_RECORD ? record->count : 0;
    for (int i = 0; i < count; i++)
        if (strncmp(record->fields[i].name, name, length) == 0 && !record->fields[i].name[length])
            return &record->fields[i];
    char wrong[128] = "";
    memcpy(wrong, name, length < sizeof wrong ? length : sizeof wrong - 1);
    td_error_set("%s has no field '%s'", record->name, wrong);
    if (count)
        tdi_error_add_choices_from(wrong, field_name_at, record, count);
    return NULL;
}

static bool parse_bound(const char *text, size_t length, double *bound) {
    char copy[64] = "";
    if (length >= sizeof copy)
        return false;
    memcpy(copy, text, length);
    const char *cursor = copy + strspn(copy, " ");
    if (*cursor && !tdi_parse_f64(&cursor, bound))
        return false;
    return !cursor[strspn(cursor, " ")];
}

static bool holds_numbers(const TypeInfo *type) {
    if (type->kind > KIND_RECORD)
        return type->element && holds_numbers(type->element);
    return type->tuple || tdi_kind_is_number(type->kind);
}

static bool parse_range(const char *text, const TypeInfo *type, Range *range) {
    *range = (Range){true, -INFINITY, INFINITY};
    const char *dots = strstr(text, "..");
    if (!dots || !parse_bound(text, dots - text, &range->least) ||
        !parse_bound(dots + 2, strlen(dots + 2), &range->most) || !(range->least <= range->most))
        return td_error_set("its range is '%s'; expected the like of '0..1', '0..' or '..8'", text);
    return holds_numbers(type) || td_error_set("it has a range, but %s holds no numbers", type->name);
}

static bool check_place(const TypeInfo *record, const Field *field, uint32_t struct_size) {
    uint64_t end = (uint64_t)field->offset + field->type->size;
    if (field->offset % field->type->alignment)
        return td_error_set("its offset is %u; expected a multiple of %u", field->offset,
                            field->type->alignment);
    if (struct_size && end > struct_size)
        return td_error_set("it ends at byte %llu of a struct of %u", (unsigned long long)end, struct_size);
    for (const Field *other = record->fields; other < field; other++) {
        if (strcmp(other->name, field->name) == 0)
            return td_error_set("it is described twice");
        if (other->offset < end && field->offset < other->offset + other->type->size)
            return td_error_set("it overlaps '%s'", other->name);
    }
    return true;
}

// Appends one field to `record`, whose size so far is the end of its furthest field.
static bool add_field(Schema *schema, TypeInfo *record, Field *field, const td_Field *def,
                      uint32_t struct_size) {
    const TypeInfo *type = tdi_schema_type(schema, def->type);
    if (!type || (type->hidden && !record->hidden))
        return td_error_set("its type is %u, which this world has not declared", def->type);
    if (type->size == 0)
        return td_error_set("%s has no fields, so it cannot be a field", type->name);
    if (def->size && def->size != type->size)
        return td_error_set("the member has %u bytes, but %s has %u", def->size, type->name, type->size);
    if (type->depth >= TD_MAX_NESTING && !record->hidden)
        return td_error_set("types nest at most %d deep", TD_MAX_NESTING);
    *field = (Field){
        .name = tdi_schema_keep_text(schema, def->name),
        .type = type,
        .offset = struct_size ? def->offset : tdi_align_up(record->size, type->alignment),
    };
    if (!field->name || !check_place(record, field, struct_size) ||
        (def->range && !parse_range(def->range, type, &field->range)))
        return false;

    record->dense &= type->dense && field->offset == record->size;
    record->keyable &= type->keyable;
    record->owns |= type->owns;
    record->has_entity |= type->has_entity;
    record->has_float |= type->has_float;
    record->has_string_id |= type->has_string_id;
    record->has_limits |= type->has_limits || field->range.limited;
    if (record->size < field->offset + type->size)
        record->size = field->offset + type->size;
    if (record->alignment < type->alignment)
        record->alignment = type->alignment;
    if (record->depth <= type->depth)
        record->depth = type->depth + 1;
    return true;
}

static bool lay_out(Schema *schema, TypeInfo *record, const td_TypeDef *def) {
    while (def->fields && def->fields[record->count].name)
        if (++record->count > TD_MAX_FIELDS)
            return td_error_set("%s has more than %d fields", def->name, TD_MAX_FIELDS);
    if (def->size && !record->count)
        return td_error_set("%s has %u bytes but no fields; give a tag the size 0", def->name, def->size);
    Field *fields = td_allocate(schema->allocator, (record->count + 1) * sizeof *fields, _Alignof(Field));
    if (!fields)
        return false;
    record->fields = fields;
    for (int i = 0; i < record->count; i++)
        if (!tdi_check_name("a field", def->fields[i].name) ||
            !add_field(schema, record, &fields[i], &def->fields[i], def->size))
            return td_error_set("%s.%s: %s", def->name, def->fields[i].name, td_error());

    uint32_t size = def->size ? def->size : tdi_align_up(record->size, record->alignment);
    if (size % record->alignment)
        return td_error_set("%s has %u bytes; expected a multiple of %u", def->name, size, record->alignment);
    if (size > TD_MAX_TYPE_SIZE && !record->hidden)
        return td_error_set("%s has %u bytes; expected at most %d: put bulk in a list or grid", def->name,
                            size, TD_MAX_TYPE_SIZE);
    record->dense &= size == record->size;
    record->size = size;
    return true;
}

static bool fill_defaults(Schema *schema, const TypeInfo *record, const td_TypeDef *def, uint8_t *initial) {
    memset(initial, 0, record->size);
    for (int i = 0; i < record->count; i++) {
        const Field *field = &record->fields[i];
        void *value = initial + field->offset;
        if (!tdi_value_construct(schema->allocator, field->type, value, field->type->initial))
            return false;
        const char *text = def->fields[i].initial;
        if (text && !tdi_value_parse(schema->allocator, field->type, text, value))
            return td_error_set("the default of %s.%s: %s", record->name, field->name, td_error());
    }
    return tdi_value_check(record, initial) || td_error_set("by default %s", td_error());
}

TypeInfo *tdi_schema_add_record(Schema *schema, const td_TypeDef *def, Role role, bool hidden) {
    if (!hidden && !tdi_check_name(tdi_role_name(role), def->name))
        return NULL;
    TypeInfo draft = {.kind = KIND_RECORD,
                      .role = role,
                      .name = def->name,
                      .alignment = 1,
                      .dense = true,
                      .keyable = true,
                      .hidden = hidden};
    if (!lay_out(schema, &draft, def))
        return NULL;
    uint8_t *initial = td_allocate(schema->allocator, draft.size + 1, 16);
    if (!initial)
        return NULL;
    draft.initial = initial;
    TypeInfo *type = fill_defaults(schema, &draft, def, initial) ? tdi_schema_add(schema, &draft) : NULL;
    td_release(schema->allocator, initial, draft.size + 1, 16);
    return type;
}
