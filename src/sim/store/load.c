// Reads a save into today's types. Tables that come to have the same components are joined.
#include "sim/store/state.h"

#include "sim/types/decode.h"
#include "sim/types/encode.h"

// A retired slot takes no bytes in a save. It has seen a million despawns, so there are few.
#define MAX_RETIRED_SLOTS (1 << 22)

typedef struct Heading {
    StoredType *stored;
    const TypeInfo *type; // null if the world no longer has it in this role
    Observers observers;
} Heading;

static void read_heading(Reader *reader, const Schema *schema, Role role, Heading *heading) {
    heading->stored = tdi_read_type(reader);
    heading->observers.count = tdi_read_count(reader, sizeof(td_StringId), MAX_OBSERVERS);
    tdi_read(reader, heading->observers.names, heading->observers.count * sizeof(td_StringId));
    const TypeInfo *type = heading->stored ? tdi_schema_find(schema, tdi_stored_name(heading->stored)) : NULL;
    heading->type = type && type->role == role ? type : NULL;
}

// Gives a stored handle its slot, which must not have been claimed yet.
static bool claim(Reader *reader, Store *store, td_Entity handle, uint32_t table, uint32_t row) {
    uint32_t index = tdi_handle_index(handle), generation = tdi_handle_generation(handle);
    if (index >= store->slot_count || store->slots[index] || generation < 1 || generation > MAX_GENERATION)
        return tdi_reader_damaged(reader, "a handle is out of range, or stands twice");
    store->slots[index] = tdi_slot(generation, table, row);
    return true;
}

// Returns the number of entities that the tables should hold.
static int read_slots(Reader *reader, Store *store) {
    int free_count = tdi_read_count(reader, sizeof(td_Entity), NO_SLOT);
    int alive = tdi_read_count(reader, sizeof(td_Entity), NO_SLOT);
    int count = free_count + alive + tdi_read_count(reader, 0, MAX_RETIRED_SLOTS);
    reader->failed =
        reader->failed || !tdi_store_admit(store, alive) || !tdi_store_reserve_slots(store, count);
    if (reader->failed || !count)
        return 0;
    memset(store->slots, 0, count * sizeof(Slot));
    store->slot_count = count;
    store->retired = count - free_count - alive;
    store->structure = ++store->clock;
    Slot *last = NULL;
    for (int i = 0; i < free_count; i++) {
        td_Entity handle;
        tdi_read(reader, &handle, sizeof handle);
        if (!claim(reader, store, handle, 0, NO_SLOT))
            break;
        if (last)
            *last = tdi_slot(tdi_slot_generation(*last), 0, tdi_handle_index(handle));
        else
            store->first_free = tdi_handle_index(handle);
        last = &store->slots[tdi_handle_index(handle)];
    }
    return alive;
}

// Moves each observer's bit to where that observer is now. A new observer sees everything as changed.
static void match_observers(uint32_t *marks, int count, const Observers *then, const Observers *now) {
    int old_bit[MAX_OBSERVERS];
    for (int bit = 0; bit < MAX_OBSERVERS; bit++) {
        old_bit[bit] = -1;
        for (int i = 0; bit < now->count && i < then->count; i++)
            old_bit[bit] = then->names[i] == now->names[bit] ? i : old_bit[bit];
    }
    for (int row = 0; row < count; row++) {
        uint32_t moved = marks[row] | (MARK_OUTSIDE - 1);
        for (int bit = 0; bit < now->count; bit++)
            if (old_bit[bit] >= 0 && !(marks[row] >> old_bit[bit] & 1))
                moved &= ~(UINT32_C(1) << bit);
        marks[row] = moved;
    }
}

static Table *table_for(Reader *reader, Store *store, const Heading *headings, int heading_count) {
    const TypeInfo *types[MAX_COLUMNS];
    int count = 0;
    for (int i = 0; i < heading_count; i++) {
        for (int j = 0; j < count; j++)
            if (types[j] == headings[i].type)
                tdi_reader_damaged(reader, "a table has a component twice");
        if (headings[i].type)
            types[count++] = headings[i].type;
    }
    return reader->failed ? NULL : tdi_store_table(store, types, count);
}

static void read_table(Reader *reader, Store *store, int count, Heading *headings) {
    static const void *const defaults[MAX_COLUMNS + 1];
    int heading_count = tdi_read_count(reader, 8, MAX_COLUMNS);
    for (int i = 0; i < heading_count; i++)
        read_heading(reader, store->schema, ROLE_COMPONENT, &headings[i]);
    Table *table = table_for(reader, store, headings, heading_count);
    reader->failed =
        !table || !tdi_store_admit(store, count) || !tdi_table_append(store, table, count, defaults);
    if (!table || reader->failed)
        return;
    int first = table->count - count;
    store->alive += count;
    tdi_read(reader, table->entities + first, count * sizeof(td_Entity));
    for (int row = first; row < table->count && !reader->failed; row++)
        claim(reader, store, table->entities[row], table->index, row);
    for (int i = 0; i < heading_count; i++) {
        const Column *column = tdi_table_column(table, headings[i].type ? headings[i].type->id : 0);
        tdi_read_values(reader, headings[i].stored, column->type, tdi_column_at(column, first), count);
        if (column->type && column->type->observers)
            match_observers(tdi_column_at(column, first), count, &headings[i].observers,
                            column->type->observers);
    }
}

static void read_singletons(Reader *reader, Store *store) {
    for (int left = tdi_read_count(reader, 8, TD_MAX_TYPES); left > 0 && !reader->failed; left--) {
        Heading heading;
        read_heading(reader, store->schema, ROLE_SINGLETON, &heading);
        void *value = heading.type ? tdi_store_singleton_mut(store, heading.type) : NULL;
        tdi_read_values(reader, heading.stored, heading.type, value, 1);
    }
}

static bool check_envelope(const uint8_t *bytes, size_t size) {
    uint32_t version;
    uint64_t checksum;
    if (size < 8 + sizeof checksum || memcmp(bytes, SAVE_MAGIC, 4) != 0)
        return td_error_set("these %zu bytes are not a saved Tandem world", size);
    memcpy(&version, bytes + 4, sizeof version);
    if (version != SAVE_VERSION)
        return td_error_set("the save has format version %u; this engine reads version %d", version,
                            SAVE_VERSION);
    memcpy(&checksum, bytes + size - sizeof checksum, sizeof checksum);
    return checksum == tdi_hash_bytes(bytes, size - sizeof checksum) ||
           td_error_set("the save is damaged or cut short: its checksum does not match");
}

bool tdi_store_load(Store *fresh, td_Allocator *temporary, const void *bytes, size_t size) {
    if (!check_envelope(bytes, size))
        return false;
    Reader *reader = td_allocate(temporary, sizeof *reader, _Alignof(Reader));
    Heading *headings =
        reader ? td_allocate(temporary, MAX_COLUMNS * sizeof *headings, _Alignof(Heading)) : NULL;
    if (!headings)
        return false;
    *reader = (Reader){.at = (const uint8_t *)bytes + 8,
                       .end = (const uint8_t *)bytes + size - sizeof(uint64_t),
                       .temporary = temporary,
                       .collections = fresh->collections};
    int alive = read_slots(reader, fresh);
    for (int count; (count = tdi_read_count(reader, sizeof(td_Entity), alive - fresh->alive));)
        read_table(reader, fresh, count, headings);
    read_singletons(reader, fresh);
    if (fresh->alive != alive || reader->at != reader->end)
        tdi_reader_damaged(reader, "its counts do not add up");
    return !reader->failed;
}
