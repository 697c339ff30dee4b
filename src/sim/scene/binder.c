// The components of the entity that is being read.
#include "sim/scene/binder.h"

#define MAX_NAME 128

void tdi_binder_note(Binder *binder) {
    Bound *bound = binder->bound;
    uint64_t hash = tdi_asset_part(0, td_error());
    if (bound->mistake_count > MAX_MISTAKES || td_hash_map_get(&binder->told, &hash))
        return;
    if (bound->mistake_count++ == MAX_MISTAKES)
        td_error_set("%s: and more mistakes", tdi_data_file(tdi_scene_data(binder->scene, 0)));
    tdi_text_append_n(&bound->mistakes, td_error(), strlen(td_error()) + 1);
    binder->failed |= bound->mistakes.failed || !td_hash_map_put(&binder->told, &hash, NULL);
}

const TypeInfo *tdi_binder_type(Binder *binder, const char *name, size_t length) {
    const TypeInfo **known = name[length] ? NULL : td_hash_map_get(&binder->types, &name);
    if (known || length >= MAX_NAME)
        return known ? *known : NULL;
    char whole[MAX_NAME];
    memcpy(whole, name, length);
    whole[length] = '\0';
    uintptr_t hash = (uintptr_t)tdi_asset_part(0, whole) | ~(UINTPTR_MAX >> 1); // no address has that bit
    known = td_hash_map_get(&binder->types, &hash);
    const TypeInfo *type = known ? *known : tdi_schema_find_as_written(binder->vocabulary->schema, whole);
    type = type && type->role == ROLE_COMPONENT && !type->hidden && !type->managed ? type : NULL;
    binder->failed |= !td_hash_map_put(&binder->types, name[length] ? (void *)&hash : (void *)&name, &type);
    return type;
}

static Cell *find_cell(const Binder *binder, const TypeInfo *type) {
    Cell *cells = binder->cells.items;
    for (int i = binder->first_cell; i < binder->cells.count; i++)
        if (cells[i].type == type)
            return &cells[i];
    return NULL;
}

void *tdi_binder_add(Binder *binder, const TypeInfo *type, const void *start) {
    const Cell *found = find_cell(binder, type);
    if (found)
        return tdi_cell_value(binder, found);
    Cell cell = {type, binder->values.count};
    int units = (int)((type->size + binder->values.item_size - 1) / binder->values.item_size);
    if (td_array_resize(&binder->values, cell.place + (units ? units : 1)) &&
        tdi_value_construct(&binder->bound->allocator, type, tdi_cell_value(binder, &cell),
                            start ? start : type->initial)) {
        if (td_array_push(&binder->cells, &cell))
            return tdi_cell_value(binder, &cell);
        tdi_value_destroy(type, tdi_cell_value(binder, &cell));
    }
    binder->failed = true;
    return NULL;
}

void tdi_binder_remove(Binder *binder, const TypeInfo *type) {
    const Cell *cell = find_cell(binder, type);
    if (!cell)
        return;
    tdi_value_destroy(type, tdi_cell_value(binder, cell));
    td_array_remove(&binder->cells, (int)(cell - (const Cell *)binder->cells.items));
}

// A field that cannot be read keeps the value that it had.
static void set_field(Binder *binder, const TypeInfo *type, const char *field, const td_Data *data,
                      void *value) {
    if (!tdi_field_from_data(&binder->reader, type, field, data, value))
        tdi_binder_note(binder);
}

void tdi_binder_set(Binder *binder, const TypeInfo *type, const char *field, const td_Data *data) {
    void *value = tdi_binder_add(binder, type, NULL);
    if (!value)
        return;
    if (field || td_data_kind(data) != TD_DATA_RECORD)
        set_field(binder, type, field ? field : "", data, value);
    else
        for (int i = 0; i < td_data_count(data); i++)
            set_field(binder, type, td_data_key(td_data_at(data, i)), td_data_at(data, i), value);
}

bool tdi_binder_start_from(Binder *binder, const char *prefab) {
    const td_Array *prefabs = &binder->vocabulary->prefabs;
    for (int i = 0; i < prefabs->count; i++) {
        const Declared *declared = (const Declared *)prefabs->items + i;
        if (strcmp(declared->name, prefab) != 0)
            continue;
        for (int k = 0; k < declared->count; k++)
            tdi_binder_add(binder, declared->types[k], declared->values[k]);
        return true;
    }
    return false;
}
