// Properties, as maps have them: each sets what it matches, and is otherwise only there to be read.
#include "sim/scene/binder.h"

static bool has_field(const TypeInfo *type, const char *path) {
    size_t length = strcspn(path, ".");
    for (int i = 0; type && i < type->count; i++)
        if (strncmp(type->fields[i].name, path, length) == 0 && !type->fields[i].name[length])
            return true;
    return false;
}

// Null unless there is exactly one.
static const TypeInfo *own_component_with(const Binder *binder, const char *field) {
    const TypeInfo *found = NULL;
    for (int i = binder->first_cell; i < binder->cells.count; i++) {
        const TypeInfo *type = ((const Cell *)binder->cells.items)[i].type;
        if (type->id < FIRST_DEALT_TYPE || !has_field(type, field))
            continue;
        if (found)
            return NULL;
        found = type;
    }
    return found;
}

static void match_whole(Binder *binder, const TypeInfo *type, const td_Data *property) {
    td_DataKind kind = td_data_kind(property);
    bool is_sole_field = type->count == 1 && (kind != TD_DATA_BOOL || type->fields[0].type->id == TD_BOOL);
    if (kind == TD_DATA_RECORD)
        tdi_binder_set(binder, type, NULL, property);
    else if (is_sole_field && kind != TD_DATA_NULL)
        tdi_binder_set(binder, type, type->fields[0].name, property);
    else if (kind == TD_DATA_BOOL && td_data_bool(property, false))
        tdi_binder_add(binder, type, NULL);
    else if (kind == TD_DATA_BOOL)
        tdi_binder_remove(binder, type);
}

// The component that a property's name starts with, and the rest of the name, or null.
static const TypeInfo *split(Binder *binder, const char *name, const char **field) {
    const char *dot = strchr(strncmp(name, "td.", 3) == 0 ? name + 3 : name, '.');
    *field = dot ? dot + 1 : NULL;
    return tdi_binder_type(binder, name, dot ? (size_t)(dot - name) : strlen(name));
}

// Components come first, so that a bare field finds them whatever the order of the properties.
void tdi_binder_match(Binder *binder, const TypeInfo *kind, const td_Data *properties) {
    int count = td_data_kind(properties) == TD_DATA_RECORD ? td_data_count(properties) : 0;
    const char *field;
    for (int i = 0; i < count; i++) {
        const td_Data *property = td_data_at(properties, i);
        const TypeInfo *type = split(binder, td_data_key(property), &field);
        if (type && field)
            tdi_binder_set(binder, type, field, property);
        else if (type)
            match_whole(binder, type, property);
    }
    for (int i = 0; i < count; i++) {
        const td_Data *property = td_data_at(properties, i);
        const char *name = td_data_key(property);
        const TypeInfo *type = has_field(kind, name) ? kind : own_component_with(binder, name);
        if (type && !split(binder, name, &field))
            tdi_binder_set(binder, type, name, property);
    }
}
