// Reading a value of a console line over one that is already there.
#include "host/console/place.h"

#include "sim/types/range.h"
#include "sim/types/text_form.h"

#include <stdio.h>

// A path holds keys, and a key may be an entity that is given by a path.
#define MAX_PATHS_IN_PATHS 8

static bool has_asset(const TypeInfo *type) {
    for (int i = 0; type && type->kind == KIND_RECORD && i < type->count; i++)
        if (has_asset(type->fields[i].type))
            return true;
    return type && (type->kind == KIND_ASSET || has_asset(type->key) || has_asset(type->element));
}

static bool take_plain(const tdi_Reading *reading, const char **at, const TypeInfo *type, void *value) {
    size_t length = tdi_value_length(*at);
    if (!length) {
        tdi_expected(*at, "a value");
        return td_error_set("%s: %s of type %s", reading->name, td_error(), type->name);
    }
    size_t start = reading->canonical->length;
    tdi_text_append_n(reading->canonical, *at, length);
    *at += length;
    if (reading->canonical->failed)
        return false;
    if (!tdi_value_parse(reading->world->foundation->collections, type, reading->canonical->data + start,
                         value))
        return td_error_set("%s: %s", reading->name, td_error());
    if (has_asset(type)) {
        // The line is recorded, and must outlast a move of the file.
        reading->canonical->length = start;
        tdi_value_format_with(reading->canonical, type, value, TEXT_NAMES);
    }
    return true;
}

static bool take_fields(const tdi_Reading *reading, const char **at, const TypeInfo *type, char *value) {
    bool seen[TD_MAX_FIELDS] = {0};
    tdi_text_append_char(reading->canonical, '{');
    for (const char *separator = ""; !tdi_accept_mark(at, '}'); separator = ", ") {
        size_t length = tdi_name_length(*at);
        if (!length)
            return tdi_expected(*at, "the name of a field, or '}'");
        const Field *field = tdi_record_field(type, *at, length);
        if (!field)
            return false;
        char name[2 * TDI_WORD_SIZE];
        snprintf(name, sizeof name, "%.*s.%s", TDI_WORD_SIZE, reading->name, field->name);
        if (seen[field - type->fields])
            return td_error_set("%s is given twice", name);
        seen[field - type->fields] = true;
        *at += length;
        tdi_text_printf(reading->canonical, "%s%s: ", separator, field->name);
        if (!(tdi_accept_mark(at, ':') || tdi_expected(*at, "':', as in {name: value}")) ||
            !tdi_take_value(&(tdi_Reading){reading->world, name, reading->canonical}, at, field->type,
                            field->range, value + field->offset))
            return false;
        if (!tdi_accept_mark(at, ',') && **at != '}')
            return tdi_expected(*at, "',' or '}'");
    }
    tdi_text_append_char(reading->canonical, '}');
    return true;
}

// "#0" and whole handles are the text form's own, which also takes those of the dead.
static bool is_path(const char *text) {
    size_t length = tdi_value_length(text);
    if (text[0] != '#')
        return length > 0;
    bool is_handle = strspn(text + 1, "0123456789.") == length - 1 && memchr(text, '.', length);
    return !is_handle && !(length == 2 && text[1] == '0');
}

static bool take_entity(const tdi_Reading *reading, const char **at, td_Entity *value) {
    static _Thread_local int depth;
    if (depth == MAX_PATHS_IN_PATHS)
        return td_error_set("paths lie over %d deep in one another", MAX_PATHS_IN_PATHS);
    depth++;
    td_Entity entity = tdi_take_entity(reading->world, at);
    depth--;
    if (!entity)
        return td_error_set("%s: %s", reading->name, td_error());
    *value = entity;
    tdi_text_append(reading->canonical, HANDLE_TEXT(entity));
    return true;
}

bool tdi_take_value(const tdi_Reading *reading, const char **at, const TypeInfo *type, Range range,
                    void *value) {
    tdi_skip_space(at);
    bool is_nil = tdi_name_length(*at) == 3 && memcmp(*at, "nil", 3) == 0;
    if (type->kind == KIND_OPTIONAL && !is_nil) {
        // What an absent optional holds is not state, so nothing of it may stay.
        if (!*tdi_optional_flag(type, value) &&
            !tdi_value_assign(reading->world->foundation->collections, type->element, value,
                              type->element->initial))
            return false;
        *tdi_optional_flag(type, value) = true;
        return tdi_take_value(reading, at, type->element, range, value);
    }
    if (type->kind == KIND_RECORD && !type->tuple) {
        if (tdi_accept_mark(at, '{'))
            return take_fields(reading, at, type, value);
        tdi_expected(*at, "fields in braces, as in {name: value}");
        return td_error_set("%s: %s", reading->name, td_error());
    }
    if (type->kind == KIND_ENTITY && is_path(*at))
        return take_entity(reading, at, value);
    return take_plain(reading, at, type, value) && tdi_value_check_within(type, value, range, reading->name);
}
