#include "sim/store/saved.h"

#include "sim/store/store.h"
#include "sim/types/former.h"
#include "sim/world/rules_version.h"

// A retired slot takes no bytes in a save. It has seen a million despawns, so there are few.
#define MAX_RETIRED_SLOTS (1 << 20)
#define LEAST_HEADING 8

_Static_assert(sizeof(SaveHeader) == 24, "the header has no padding");

static bool check_envelope(SaveHeader *header, const uint8_t *bytes, size_t size) {
    uint64_t checksum;
    if (!size || memcmp(bytes, SAVE_MAGIC, size < 4 ? size : 4) != 0)
        return td_error_set("these %zu bytes are not a saved Tandem world", size);
    if (size < sizeof *header + sizeof checksum)
        return td_error_set("the save is cut short: it has only %zu bytes", size);
    memcpy(header, bytes, sizeof *header);
    if (header->version != SAVE_VERSION)
        return td_error_set("the save is %s: it has format version %u; this engine reads version %d",
                            header->version ? "from a newer engine" : "damaged", header->version,
                            SAVE_VERSION);
    memcpy(&checksum, bytes + size - sizeof checksum, sizeof checksum);
    bool matches = checksum == tdi_hash_bytes(bytes, size - sizeof checksum);
    if (header->size > size && !matches)
        return td_error_set("the save is cut short: it has %zu of its %llu bytes", size,
                            (unsigned long long)header->size);
    if (header->size != size)
        return td_error_set("the save is damaged: it has %zu bytes, but says %llu", size,
                            (unsigned long long)header->size);
    if (!matches)
        return td_error_set("the save is damaged: its checksum does not match");
    return (header->data_version >= 1 && header->data_version <= INT32_MAX) ||
           td_error_set("the save is damaged: its data version is %u", header->data_version);
}

static void read_heading(Reader *reader, Saved *saved, SavedColumn *column) {
    column->type = tdi_read_type(reader, saved->types);
    if (column->type && column->type->kind != KIND_RECORD)
        tdi_reader_damaged(reader, "a component or singleton is no record");
    column->observer_count = tdi_read_count(reader, sizeof(td_StringId), MAX_OBSERVERS);
    column->observers = tdi_reader_take(reader, column->observer_count * sizeof(td_StringId));
}

static void read_values(Reader *reader, SavedColumn *column, int count) {
    column->values = reader->at;
    if (column->type)
        tdi_skip_values(reader, column->type, count);
    column->end = reader->at;
}

static void read_column_count(Reader *reader, Saved *saved, SavedTable *table, uint32_t most) {
    table->column_count = tdi_read_count(reader, LEAST_HEADING, most);
    table->columns =
        tdi_reader_allocate(reader, saved->types->temporary, table->column_count * sizeof(SavedColumn));
}

static void read_tables(Reader *reader, Saved *saved) {
    SavedTable **last = &saved->tables;
    int left = saved->alive;
    for (int count; (count = tdi_read_count(reader, sizeof(td_Entity), left)); left -= count) {
        SavedTable *table = tdi_reader_allocate(reader, saved->types->temporary, sizeof *table);
        if (!table)
            return;
        table->count = count;
        read_column_count(reader, saved, table, MAX_COLUMNS);
        for (int i = 0; i < table->column_count && !reader->failed; i++)
            read_heading(reader, saved, &table->columns[i]);
        table->entities = tdi_reader_take(reader, count * sizeof(td_Entity));
        for (int i = 0; i < table->column_count && !reader->failed; i++)
            read_values(reader, &table->columns[i], count);
        *last = table;
        last = &table->next;
    }
    if (left)
        tdi_reader_damaged(reader, "its tables lack some of its entities");
}

static void read_singletons(Reader *reader, Saved *saved) {
    SavedTable *table = &saved->singletons;
    table->count = 1;
    read_column_count(reader, saved, table, TD_MAX_TYPES);
    for (int i = 0; i < table->column_count && !reader->failed; i++) {
        read_heading(reader, saved, &table->columns[i]);
        read_values(reader, &table->columns[i], 1);
    }
}

static StoredText read_text(Reader *reader) {
    size_t length = tdi_read_count(reader, 1, INT32_MAX);
    return (StoredText){(const char *)tdi_reader_take(reader, length), length};
}

static void read_ids(Reader *reader, Saved *saved) {
    int count = tdi_read_count(reader, 5, TD_MAX_ELEMENTS);
    reader->failed = reader->failed || (count && !td_hash_map_reserve(&saved->ids, count));
    for (int i = 0; i < count && !reader->failed; i++) {
        StoredText text = read_text(reader);
        td_StringId id = td_id_hash(text.chars, text.length);
        reader->failed = reader->failed || !td_hash_map_put(&saved->ids, &id, &text);
    }
}

bool tdi_saved_open(Saved *saved, td_Allocator *temporary, const void *bytes, size_t size) {
    *saved = (Saved){.ids = td_hash_map(temporary, sizeof(td_StringId), sizeof(StoredText))};
    if (!check_envelope(&saved->header, bytes, size))
        return false;
    saved->types = td_allocate(temporary, sizeof *saved->types, _Alignof(StoredTypes));
    if (!saved->types)
        return false;
    saved->types->temporary = temporary;
    saved->types->count = 0;

    Reader reader = {(const uint8_t *)bytes + sizeof(SaveHeader),
                     (const uint8_t *)bytes + size - sizeof(uint64_t)};
    saved->free_count = tdi_read_count(&reader, sizeof(td_Entity), NO_SLOT);
    saved->alive = tdi_read_count(&reader, sizeof(td_Entity), NO_SLOT);
    saved->retired = tdi_read_count(&reader, 0, MAX_RETIRED_SLOTS);
    saved->free_handles = tdi_reader_take(&reader, saved->free_count * sizeof(td_Entity));
    read_tables(&reader, saved);
    read_singletons(&reader, saved);
    read_ids(&reader, saved);
    read_text(&reader); // the spare section
    if (reader.at != reader.end)
        tdi_reader_damaged(&reader, "bytes are left over at its end");
    return !reader.failed;
}

bool tdi_saved_by_other_rules(const Saved *saved) {
    return saved->header.rules_version != TDI_RULES_VERSION;
}

const TypeInfo *tdi_saved_successor(const Schema *schema, const SavedColumn *column, Role role, int *rank) {
    StoredType *stored = column->type;
    if (!stored->successor_known)
        stored->successor = tdi_type_successor(schema, stored->name, &stored->successor_rank);
    stored->successor_known = true;
    *rank = stored->successor_rank;
    return stored->successor && stored->successor->role == role ? stored->successor : NULL;
}

void tdi_saved_remember_ids(const Saved *saved) {
    const StoredText *texts = saved->ids.values.items;
    for (int i = 0; i < saved->ids.values.count; i++)
        td_id_n(texts[i].chars, texts[i].length);
}
