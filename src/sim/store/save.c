// A hash is of the same bytes as a save, with names in place of descriptions.
#include "sim/store/state.h"

#include "sim/world/rules_version.h"

// A save is written twice: first to learn its size and its string ids, which skips the values, and then into
// memory of that size.
typedef struct Survey {
    Writer writer;
    size_t size;
    td_HashMap ids; // a set, of those whose text is known
    td_StringId last_id;
    bool failed;
} Survey;

typedef struct StateWriter {
    Writer *writer;
    WrittenTypes *described; // null for a hash
    Survey *survey;
    bool only_persistent;
    const Saved *previous; // its unknown singletons are carried on
} StateWriter;

static void note_id(td_StringId id, void *user) {
    Survey *survey = user;
    if (!id || id == survey->last_id || td_hash_map_get(&survey->ids, &id))
        return;
    survey->last_id = id;
    const char *text = td_id_text(id);
    if (text && td_id_hash(text, strlen(text)) == id)
        survey->failed |= !td_hash_map_put(&survey->ids, &id, NULL);
}

static void write_column(const StateWriter *out, const Column *column, int count) {
    if (!out->survey) {
        tdi_write_values(out->writer, column->type, column->data, count);
        return;
    }
    out->survey->size += tdi_encoded_size(column->type, column->data, count);
    tdi_values_visit_ids(column->type, column->data, count, note_id, out->survey);
}

static void write_heading(const StateWriter *out, const TypeInfo *type) {
    if (out->described)
        tdi_write_type(out->writer, out->described, type);
    else
        tdi_write_text(out->writer, type->name);
    int observers = type->observers ? type->observers->count : 0;
    tdi_write_u32(out->writer, observers);
    if (observers)
        tdi_write(out->writer, type->observers->names, observers * sizeof(td_StringId));
}

static void write_slots(Writer *writer, const Store *store) {
    tdi_write_u32(writer, store->slot_count - store->alive - store->retired);
    tdi_write_u32(writer, store->alive);
    tdi_write_u32(writer, store->retired);
    for (uint32_t i = store->first_free; i != NO_SLOT; i = tdi_slot_row(store->slots[i]))
        tdi_write(writer, &(td_Entity){tdi_handle(i, tdi_slot_generation(store->slots[i]))},
                  sizeof(td_Entity));
}

static void write_tables(const StateWriter *out, const Store *store) {
    for (int i = 0; i < store->table_count - 1; i++) {
        const Table *table = store->tables[store->order[i]];
        if (!table->count)
            continue;
        tdi_write_u32(out->writer, table->count);
        tdi_write_u32(out->writer, table->column_count);
        for (int place = 1; place <= table->column_count; place++)
            write_heading(out, table->columns[place].type);
        tdi_write(out->writer, table->entities, table->count * sizeof *table->entities);
        for (int place = 1; place <= table->column_count; place++)
            write_column(out, &table->columns[place], table->count);
    }
    tdi_write_u32(out->writer, 0);
}

// The engine's hidden singletons are left out while they are empty, so that declaring a message that is
// never sent changes no hash.
static bool is_written(const StateWriter *out, const Column *singleton) {
    const TypeInfo *type = singleton->type;
    if (out->only_persistent)
        return type->persistent;
    return !type->hidden || !tdi_value_equal(type, singleton->data, type->initial);
}

static bool is_carried(const Store *store, const SavedColumn *column) {
    int rank;
    const TypeInfo *type = tdi_saved_successor(store->schema, column, ROLE_SINGLETON, &rank);
    return !type || !type->persistent;
}

static int count_carried(const Saved *previous, const Store *store) {
    int count = 0;
    for (int i = 0; previous && i < previous->singletons.column_count; i++)
        count += is_carried(store, &previous->singletons.columns[i]);
    return count;
}

static void write_carried(const StateWriter *out, const Store *store) {
    const Saved *previous = out->previous;
    for (uint32_t i = 0; i < previous->types->count; i++)
        previous->types->types[i]->rewritten_as = 0;
    for (int i = 0; i < previous->singletons.column_count; i++) {
        const SavedColumn *column = &previous->singletons.columns[i];
        if (!is_carried(store, column))
            continue;
        tdi_write_stored_type(out->writer, out->described, column->type);
        tdi_write_u32(out->writer, 0);
        tdi_write(out->writer, column->values, column->end - column->values);
    }
    for (int i = 0; out->survey && i < previous->ids.keys.count; i++)
        note_id(((const td_StringId *)previous->ids.keys.items)[i], out->survey);
}

static void write_singletons(const StateWriter *out, const Store *store) {
    const Column *written[TD_MAX_TYPES];
    int count = 0;
    for (const Column *next = store->singletons; next < store->singletons + store->singleton_count; next++) {
        if (!is_written(out, next))
            continue;
        int place = count++;
        for (; place > 0 && strcmp(written[place - 1]->type->name, next->type->name) > 0; place--)
            written[place] = written[place - 1];
        written[place] = next;
    }
    int carried = count_carried(out->previous, store);
    tdi_write_u32(out->writer, count + carried);
    for (int i = 0; i < count; i++) {
        write_heading(out, written[i]->type);
        write_column(out, written[i], 1);
    }
    if (carried)
        write_carried(out, store);
}

static void write_state(const StateWriter *out, const Store *store) {
    static const Store nobody = {.first_free = NO_SLOT};
    write_slots(out->writer, out->only_persistent ? &nobody : store);
    write_tables(out, out->only_persistent ? &nobody : store);
    write_singletons(out, store);
}

uint64_t tdi_store_hash_sized(const Store *store, size_t *size) {
    HashWriter hash;
    tdi_hash_begin(&hash);
    write_state(&(StateWriter){&hash.writer, NULL}, store);
    uint64_t value = tdi_hash_end(&hash);
    *size = tdi_hash_size(&hash);
    return value;
}

uint64_t tdi_store_hash(const Store *store) {
    return tdi_store_hash_sized(store, &(size_t){0});
}

// The texts of the string ids, and the spare section, which is empty.
static void write_appendices(Writer *writer, const td_HashMap *ids) {
    tdi_write_u32(writer, ids->keys.count);
    for (int i = 0; i < ids->keys.count; i++)
        tdi_write_text(writer, td_id_text(((const td_StringId *)ids->keys.items)[i]));
    tdi_write_u32(writer, 0);
}

static void count_bytes(Writer *writer, const void *bytes, size_t size) {
    (void)bytes;
    ((Survey *)writer)->size += size;
}

typedef struct BytesWriter {
    Writer writer;
    uint8_t *at, *end;
    HashWriter checksum;
} BytesWriter;

// In pieces that are still in the cache when they are hashed.
static void append_bytes(Writer *writer, const void *bytes, size_t size) {
    const size_t piece = 16384;
    BytesWriter *out = (BytesWriter *)writer;
    TD_ASSERT(size <= (size_t)(out->end - out->at));
    for (size_t done = 0; done < size; done += piece) {
        size_t length = size - done < piece ? size - done : piece;
        memcpy(out->at + done, (const char *)bytes + done, length);
        out->checksum.writer.drain(&out->checksum.writer, (const char *)bytes + done, length);
    }
    out->at += size;
}

static void *save(const Store *store, StateWriter out, td_Allocator *allocator, size_t *size) {
    Survey survey = {.writer.drain = count_bytes,
                     .ids = td_hash_map(store->allocator, sizeof(td_StringId), 0)};
    WrittenTypes described = {0};
    write_state(&(StateWriter){&survey.writer, &described, &survey, out.only_persistent, out.previous},
                store);
    write_appendices(&survey.writer, &survey.ids);
    tdi_writer_flush(&survey.writer);

    SaveHeader header = {.version = SAVE_VERSION,
                         .size = sizeof header + survey.size + sizeof(uint64_t),
                         .data_version = store->schema->data_version,
                         .rules_version = TDI_RULES_VERSION};
    memcpy(header.magic, SAVE_MAGIC, sizeof header.magic);
    uint8_t *bytes = survey.failed ? NULL : td_allocate(allocator, header.size, 1);
    if (bytes) {
        BytesWriter writer = {{append_bytes}, bytes, bytes + header.size - sizeof(uint64_t)};
        tdi_hash_begin(&writer.checksum);
        memset(&described, 0, sizeof described);
        out.writer = &writer.writer;
        out.described = &described;
        tdi_write(out.writer, &header, sizeof header);
        write_state(&out, store);
        write_appendices(out.writer, &survey.ids);
        tdi_writer_flush(out.writer);
        TD_ASSERT(writer.at == writer.end);
        memcpy(writer.end, &(uint64_t){tdi_hash_end(&writer.checksum)}, sizeof(uint64_t));
        *size = header.size;
    }
    td_hash_map_free(&survey.ids);
    return bytes;
}

void *tdi_store_save(const Store *store, td_Allocator *allocator, size_t *size) {
    return save(store, (StateWriter){0}, allocator, size);
}

void *tdi_store_save_persistent(const Store *store, const Saved *previous, td_Allocator *allocator,
                                size_t *size) {
    if (previous)
        tdi_saved_remember_ids(previous);
    return save(store, (StateWriter){.only_persistent = true, .previous = previous}, allocator, size);
}
