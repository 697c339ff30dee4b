// A hash is of the same bytes as a save, with names in place of descriptions.
#include "sim/store/state.h"

#include "base/core/text.h"
#include "sim/types/encode.h"

typedef struct StateWriter {
    Writer *writer;
    WrittenTypes *described; // null for a hash
} StateWriter;

static void write_column(const StateWriter *out, const Column *column, int count) {
    tdi_write_values(out->writer, column->type, column->data, count);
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
static bool is_written(const Column *singleton) {
    const TypeInfo *type = singleton->type;
    return !type->hidden || !tdi_value_equal(type, singleton->data, type->initial);
}

static void write_singletons(const StateWriter *out, const Store *store) {
    const Column *written[TD_MAX_TYPES];
    int count = 0;
    for (const Column *next = store->singletons; next < store->singletons + store->singleton_count; next++) {
        if (!is_written(next))
            continue;
        int place = count++;
        for (; place > 0 && strcmp(written[place - 1]->type->name, next->type->name) > 0; place--)
            written[place] = written[place - 1];
        written[place] = next;
    }
    tdi_write_u32(out->writer, count);
    for (int i = 0; i < count; i++) {
        write_heading(out, written[i]->type);
        write_column(out, written[i], 1);
    }
}

static void write_state(const StateWriter *out, const Store *store) {
    write_slots(out->writer, store);
    write_tables(out, store);
    write_singletons(out, store);
}

uint64_t tdi_store_hash(const Store *store) {
    HashWriter hash;
    tdi_hash_begin(&hash);
    write_state(&(StateWriter){&hash.writer, NULL}, store);
    return tdi_hash_end(&hash);
}

typedef struct BytesWriter {
    Writer writer;
    tdi_TextBuilder bytes;
} BytesWriter;

static void append_bytes(Writer *writer, const void *bytes, size_t size) {
    tdi_text_append_n(&((BytesWriter *)writer)->bytes, bytes, size);
}

void *tdi_store_save(const Store *store, td_Allocator *allocator, size_t *size) {
    BytesWriter out = {.writer.drain = append_bytes, .bytes.allocator = allocator};
    tdi_write(&out.writer, SAVE_MAGIC, 4);
    tdi_write_u32(&out.writer, SAVE_VERSION);
    write_state(&(StateWriter){&out.writer, &(WrittenTypes){0}}, store);
    tdi_writer_flush(&out.writer);

    size_t length = out.bytes.length;
    char *save = out.bytes.failed ? NULL : td_allocate(allocator, length + sizeof(uint64_t), 1);
    if (save) {
        uint64_t checksum = tdi_hash_bytes(out.bytes.data, length);
        memcpy(save, out.bytes.data, length);
        memcpy(save + length, &checksum, sizeof checksum);
        *size = length + sizeof checksum;
    }
    tdi_text_free(&out.bytes);
    return save;
}
