#include "sim/world/old.h"

#include "base/core/check.h"
#include "sim/types/former.h"
#include "sim/world/load.h"

struct OldRow {
    const SavedTable *table;
    td_Entity entity;
    int row;
};

static td_Allocator *allocator_of(const td_Old *old) {
    return old->world->foundation->general;
}

static OldLayer empty_layer(const td_Old *old) {
    return (OldLayer){.rows = td_array(allocator_of(old), sizeof(OldRow)),
                      .starts = td_hash_map(allocator_of(old), sizeof(SavedColumn *), sizeof(td_Array))};
}

static void free_arrays(const td_Array *arrays) {
    for (int i = 0; i < arrays->count; i++)
        td_array_free(td_array_at(arrays, i));
}

static void free_layer(const td_Old *old, OldLayer *layer) {
    free_arrays(&layer->starts.values);
    td_hash_map_free(&layer->starts);
    td_array_free(&layer->rows);
    td_frame_memory_destroy(layer->temporary);
    td_release(allocator_of(old), layer->bytes, layer->size, 1);
    *layer = empty_layer(old);
}

void tdi_old_init(td_Old *old, td_World *world, const Saved *saved) {
    *old = (td_Old){world};
    old->original = old->loaded = old->latest = empty_layer(old);
    old->original.saved = *saved;
    old->lists = td_array(allocator_of(old), sizeof(td_Array));
}

void tdi_old_free(td_Old *old) {
    free_layer(old, &old->original);
    free_layer(old, &old->loaded);
    free_layer(old, &old->latest);
    free_arrays(&old->lists);
    td_array_free(&old->lists);
}

bool tdi_old_capture(td_Old *old, OldLayer *layer) {
    free_layer(old, layer);
    layer->bytes = tdi_store_save(old->world->store, allocator_of(old), &layer->size);
    layer->temporary = layer->bytes
                           ? td_frame_memory_create(old->world->foundation->memory, "world", 1, LOAD_SCRATCH)
                           : NULL;
    return layer->temporary && tdi_saved_open(&layer->saved, td_frame_memory_allocator(layer->temporary, 0),
                                              layer->bytes, layer->size);
}

static td_Entity entity_at(const SavedTable *table, int row) {
    td_Entity entity;
    memcpy(&entity, table->entities + row * sizeof entity, sizeof entity);
    return entity;
}

// Its table is null if the entity is not there.
static OldRow find_row(td_Old *old, OldLayer *layer, td_Entity entity) {
    const Saved *saved = &layer->saved;
    if (!entity)
        return (OldRow){&saved->singletons};
    if (!layer->rows.count) {
        old->failed |= !td_array_resize(&layer->rows, saved->free_count + saved->alive + saved->retired);
        for (const SavedTable *table = saved->tables; table; table = table->next)
            for (int row = 0; row < table->count; row++)
                if (tdi_handle_index(entity_at(table, row)) < (uint32_t)layer->rows.count)
                    ((OldRow *)layer->rows.items)[tdi_handle_index(entity_at(table, row))] =
                        (OldRow){table, entity_at(table, row), row};
    }
    const OldRow *rows = layer->rows.items;
    uint32_t index = tdi_handle_index(entity);
    return index < (uint32_t)layer->rows.count && rows[index].entity == entity ? rows[index] : (OldRow){0};
}

// By that name, or else by another that its successor has had.
static const SavedColumn *find_column(const SavedTable *table, const Schema *schema, const char *name,
                                      const TypeInfo *today) {
    const SavedColumn *renamed = NULL;
    for (int i = 0, rank; table && i < table->column_count; i++) {
        const SavedColumn *column = &table->columns[i];
        if (strcmp(column->type->name, name) == 0)
            return column;
        if (!renamed && today && tdi_saved_successor(schema, column, today->role, &rank) == today)
            renamed = column;
    }
    return renamed;
}

static const uint8_t *find_start(td_Old *old, OldLayer *layer, const SavedColumn *column, OldRow place) {
    if (column->type->fixed || !place.row)
        return column->values + place.row * column->type->least_size;
    td_Array *starts = td_hash_map_get(&layer->starts, &column);
    if (!starts) {
        td_Array made = td_array(allocator_of(old), sizeof(uint8_t *));
        Reader reader = {column->values, column->end};
        bool roomy = td_array_resize(&made, place.table->count);
        for (int row = 0; row < made.count; row++, tdi_skip_values(&reader, column->type, 1))
            ((const uint8_t **)made.items)[row] = reader.at;
        starts = roomy ? td_hash_map_put(&layer->starts, &column, &made) : NULL;
        if (!starts)
            td_array_free(&made);
    }
    old->failed |= !starts;
    return starts ? ((const uint8_t **)starts->items)[place.row] : NULL;
}

static int split_record(const OldField *record, OldField *fields) {
    Reader reader = {record->at, record->end};
    for (uint32_t i = 0; i < record->type->count; i++) {
        const StoredField *field = &record->type->fields[i];
        fields[i] = (OldField){field->name, field->type, reader.at, NULL, record->saved};
        tdi_skip_values(&reader, field->type, 1);
        fields[i].end = reader.at;
    }
    return (int)record->type->count;
}

static int fields_in(td_Old *old, OldLayer *layer, td_Entity entity, const char *name, const TypeInfo *today,
                     OldField *fields) {
    OldRow place = find_row(old, layer, entity);
    const SavedColumn *column = find_column(place.table, old->world->store->schema, name, today);
    const uint8_t *start = column ? find_start(old, layer, column, place) : NULL;
    if (!start)
        return -1;
    column->type->consulted = true;
    return split_record(&(OldField){name, column->type, start, column->end, &layer->saved}, fields);
}

// The index of the field that has this name, or else another that its successor in `today` has had; or -1.
static int find_field(const OldField *fields, int count, const char *name, const TypeInfo *today) {
    int rank, renamed = -1;
    int member = today && today->kind == KIND_RECORD ? tdi_member_successor(today, name, 0, &rank) : -1;
    for (int i = 0; i < count; i++) {
        if (strcmp(fields[i].name, name) == 0)
            return i;
        if (renamed < 0 && member >= 0 &&
            tdi_member_successor(today, fields[i].name, member, &rank) == member)
            renamed = i;
    }
    return renamed;
}

static bool is_same(const OldField *a, const OldField *b) {
    return a->end - a->at == b->end - b->at && memcmp(a->at, b->at, a->end - a->at) == 0;
}

const TypeInfo *tdi_old_successor(const td_Old *old, const char *name) {
    int rank;
    const TypeInfo *type = tdi_type_successor(old->world->store->schema, name, &rank);
    return type ? type : tdi_schema_find_as_written(old->world->store->schema, name);
}

int tdi_old_fields(td_Old *old, td_Entity entity, const char *name, OldField fields[MAX_OLD_FIELDS]) {
    const TypeInfo *today = tdi_old_successor(old, name);
    int count = fields_in(old, &old->original, entity, name, today, fields);
    if (!old->latest.bytes)
        return count;
    if (!find_row(old, &old->latest, entity).table)
        return -1;
    OldField before[TD_MAX_FIELDS], now[TD_MAX_FIELDS];
    int count_before = today ? fields_in(old, &old->loaded, entity, today->name, NULL, before) : -1;
    int count_now = today ? fields_in(old, &old->latest, entity, today->name, NULL, now) : -1;
    if (count_now < 0)
        return count_before < 0 ? count : -1;
    bool is_there = count >= 0 || count_before < 0;
    count = count < 0 ? 0 : count;
    for (int i = 0; i < count_now; i++) {
        bool changed = i >= count_before || !is_same(&before[i], &now[i]);
        int place = find_field(fields, count, now[i].name, today);
        if (place < 0 || changed)
            fields[place < 0 ? count++ : place] = now[i];
        is_there |= changed;
    }
    return is_there ? count : -1;
}

int td_old_version(const td_Old *old) {
    return TDI_GIVEN(old) ? (int)old->original.saved.header.data_version : 0;
}

static void list_entities(td_Old *old, const OldLayer *layer, const char *name, td_Array *list) {
    const Schema *schema = old->world->store->schema;
    const TypeInfo *today = tdi_old_successor(old, name);
    OldField fields[MAX_OLD_FIELDS];
    for (const SavedTable *table = layer->saved.tables; table; table = table->next) {
        const SavedColumn *column = find_column(table, schema, name, today);
        if (column)
            column->type->consulted = true;
        for (int row = 0; column && row < table->count; row++) {
            td_Entity entity = entity_at(table, row);
            bool listed = layer != &old->original &&
                          find_column(find_row(old, &old->original, entity).table, schema, name, today);
            if (!listed && (!old->latest.bytes || tdi_old_fields(old, entity, name, fields) >= 0))
                old->failed |= !td_array_push(list, &entity);
        }
    }
}

const td_Entity *td_old_entities(td_Old *old, const char *component, int *count) {
    static const td_Entity none[1];
    if (count)
        *count = 0;
    if (!TDI_GIVEN(old) || !TDI_GIVEN(component) || !TDI_GIVEN(count))
        return NULL;
    td_Array list = td_array(allocator_of(old), sizeof(td_Entity));
    list_entities(old, &old->original, component, &list);
    list_entities(old, &old->latest, component, &list);
    old->failed = old->failed || !td_array_push(&old->lists, &list);
    if (old->failed) {
        td_array_free(&list);
        return NULL;
    }
    *count = list.count;
    return list.count ? list.items : none;
}

static bool read_field(td_Old *old, const OldField *field, const TypeInfo *as, void *value) {
    Decoder decoder = {{field->at, field->end},
                       field->saved->types->temporary,
                       old->world->store->collections,
                       &field->saved->ids};
    bool given = tdi_decode(&decoder, field->type, as, value, 1);
    old->failed |= decoder.reader.failed;
    return !decoder.reader.failed &&
           (given || td_error_set("td_old_get: '%s' was saved as %s, and gives no %s", field->name,
                                  field->type->name, as->name));
}

static bool read_whole(td_Old *old, const OldField *fields, int count, const TypeInfo *today,
                       const TypeInfo *as, char *value) {
    if (as->kind != KIND_RECORD)
        return td_error_set("td_old_get: a whole component or singleton gives no %s; name a field", as->name);
    for (int i = 0; i < as->count; i++) {
        int place = find_field(fields, count, as->fields[i].name, today);
        if (place >= 0 && !read_field(old, &fields[place], as->fields[i].type, value + as->fields[i].offset))
            return false;
    }
    return true;
}

// Copies the name that `path` begins with, and returns what follows its '.', or null.
static const char *take_name(const char *path, size_t from, char name[128]) {
    size_t length = from + strcspn(path + from, ".");
    size_t kept = length < 127 ? length : 127;
    memcpy(name, path, kept);
    name[kept] = '\0';
    return path[length] ? path + length + 1 : NULL;
}

static const TypeInfo *type_of_field(const TypeInfo *record, const char *name) {
    int rank,
        member = record && record->kind == KIND_RECORD ? tdi_member_successor(record, name, 0, &rank) : -1;
    return member < 0 ? NULL : record->fields[member].type;
}

bool td_old_get(td_Old *old, td_Entity entity, const char *path, td_Type as, void *value) {
    if (!TDI_GIVEN(old) || !TDI_GIVEN(path) || (as && (!td_type_name(old->world, as) || !TDI_GIVEN(value))))
        return false;
    char name[128];
    const char *rest = take_name(path, strncmp(path, "td.", 3) == 0 ? 3 : 0, name);
    const TypeInfo *today = tdi_old_successor(old, name);
    OldField fields[MAX_OLD_FIELDS];
    int count = tdi_old_fields(old, entity, name, fields);
    if (count < 0)
        return td_error_set("td_old_get: %s had no %s", entity ? HANDLE_TEXT(entity) : "the world", name);
    if (!rest)
        return !as || read_whole(old, fields, count, today, tdi_type(old->world, as), value);
    while (true) {
        rest = take_name(rest, 0, name);
        int place = find_field(fields, count, name, today);
        if (place < 0)
            return td_error_set("td_old_get: %s: the save has no field '%s' there", path, name);
        OldField field = fields[place];
        if (!rest)
            return !as || read_field(old, &field, tdi_type(old->world, as), value);
        count = field.type->kind == KIND_RECORD ? split_record(&field, fields) : 0;
        today = type_of_field(today, name);
    }
}
