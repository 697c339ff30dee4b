// Reads a save into today's types. Tables that come to have the same components are joined.
#include "sim/store/state.h"

#include "sim/types/former.h"

typedef struct Filling {
    Store *store;
    Decoder decoder;
    bool other_rules;
    const TypeInfo *types[TD_MAX_TYPES]; // for the columns of the table at hand; null for one that is dropped
    int ranks[TD_MAX_TYPES];
} Filling;

// Gives a stored handle its slot, which must not have been claimed yet.
static bool claim(Reader *reader, Store *store, td_Entity handle, uint32_t table, uint32_t row) {
    uint32_t index = tdi_handle_index(handle), generation = tdi_handle_generation(handle);
    if (!store->slots || index >= store->slot_count || store->slots[index] || generation < 1 ||
        generation > MAX_GENERATION)
        return tdi_reader_damaged(reader, "a handle is out of range, or stands twice");
    store->slots[index] = tdi_slot(generation, table, row);
    return true;
}

static void fill_slots(Reader *reader, Store *store, const Saved *saved) {
    int count = saved->free_count + saved->alive + saved->retired;
    reader->failed = !tdi_store_admit(store, saved->alive) || !tdi_store_reserve_slots(store, count);
    if (reader->failed || !count)
        return;
    memset(store->slots, 0, count * sizeof(Slot));
    store->slot_count = count;
    store->retired = saved->retired;
    store->structure = ++store->clock;
    Slot *last = NULL;
    for (int i = 0; i < saved->free_count; i++) {
        td_Entity handle;
        memcpy(&handle, saved->free_handles + i * sizeof handle, sizeof handle);
        if (!claim(reader, store, handle, 0, NO_SLOT))
            break;
        if (last)
            *last = tdi_slot(tdi_slot_generation(*last), 0, tdi_handle_index(handle));
        else
            store->first_free = tdi_handle_index(handle);
        last = &store->slots[tdi_handle_index(handle)];
    }
}

// Moves each observer's bit to where that observer is now. A new observer sees everything as changed.
static void match_observers(uint32_t *marks, int count, const SavedColumn *then, const Observers *now) {
    int old_bit[MAX_OBSERVERS];
    for (int bit = 0; bit < MAX_OBSERVERS; bit++) {
        old_bit[bit] = -1;
        for (int i = 0; bit < now->count && i < then->observer_count; i++)
            if (memcmp(then->observers + i * sizeof(td_StringId), &now->names[bit], sizeof(td_StringId)) == 0)
                old_bit[bit] = i;
    }
    for (int row = 0; row < count; row++) {
        uint32_t moved = marks[row] | (MARK_OUTSIDE - 1);
        for (int bit = 0; bit < now->count; bit++)
            if (old_bit[bit] >= 0 && !(marks[row] >> old_bit[bit] & 1))
                moved &= ~(UINT32_C(1) << bit);
        marks[row] = moved;
    }
}

// What the solver keeps from step to step means nothing to another solver. It goes by name, since today's
// engine may have no such type.
static bool is_outdated(const Filling *filling, const SavedColumn *column) {
    static const char prefix[] = "td.physics.";
    return filling->other_rules && strncmp(column->type->name, prefix, sizeof prefix - 1) == 0;
}

static void choose_types(Filling *filling, const SavedTable *table, Role role) {
    for (int i = 0; i < table->column_count; i++) {
        const SavedColumn *column = &table->columns[i];
        const TypeInfo *type = tdi_saved_successor(filling->store->schema, column, role, &filling->ranks[i]);
        filling->types[i] = is_outdated(filling, column) ? NULL : type;
    }
    tdi_settle_successors(filling->types, filling->ranks, table->column_count);
}

// Change marks are no data of the game's.
static void note_dropped(Filling *filling, const SavedColumn *column) {
    const char *name = column->type->name, *suffix = strrchr(name, '.');
    if (filling->decoder.losses && !is_outdated(filling, column) &&
        !(suffix && strcmp(suffix, ".changed") == 0))
        tdi_loss_note(filling->decoder.losses, (Loss){LOSS_TYPE, {column->type, name}}, NULL, 0);
}

static void fill_column(Filling *filling, const SavedColumn *column, const TypeInfo *type, void *values,
                        int count) {
    filling->decoder.reader.at = column->values;
    filling->decoder.reader.end = column->end;
    tdi_decode(&filling->decoder, column->type, type, values, count);
}

static void fill_table(Filling *filling, const SavedTable *saved) {
    static const void *const defaults[MAX_COLUMNS + 1];
    Store *store = filling->store;
    Reader *reader = &filling->decoder.reader;
    const TypeInfo *kept[MAX_COLUMNS];
    int kept_count = 0;
    choose_types(filling, saved, ROLE_COMPONENT);
    for (int i = 0; i < saved->column_count; i++)
        if (filling->types[i] && !filling->types[i]->hidden)
            kept[kept_count++] = filling->types[i];
    Table *table = tdi_store_table(store, kept, kept_count);
    reader->failed = !table || !tdi_table_append(store, table, saved->count, defaults);
    if (!table || reader->failed)
        return;
    int first = table->count - saved->count;
    store->alive += saved->count;
    memcpy(table->entities + first, saved->entities, saved->count * sizeof(td_Entity));
    for (int row = first; row < table->count && !reader->failed; row++)
        claim(reader, store, table->entities[row], table->index, row);
    for (int i = 0; i < saved->column_count; i++) {
        const Column *column = tdi_table_column(table, filling->types[i] ? filling->types[i]->id : 0);
        if (column->type)
            fill_column(filling, &saved->columns[i], column->type, tdi_column_at(column, first),
                        saved->count);
        else
            note_dropped(filling, &saved->columns[i]);
        if (column->type && column->type->observers)
            match_observers(tdi_column_at(column, first), saved->count, &saved->columns[i],
                            column->type->observers);
    }
}

// Of the persistent ones, those that the game does not know are carried on, and so not lost.
static void fill_singletons(Filling *filling, const SavedTable *saved, bool only_persistent) {
    choose_types(filling, saved, ROLE_SINGLETON);
    for (int i = 0; i < saved->column_count; i++) {
        const SavedColumn *column = &saved->columns[i];
        const TypeInfo *type = filling->types[i], *successor = column->type->successor;
        if (only_persistent && !(successor && successor->persistent))
            continue;
        if (type)
            fill_column(filling, column, type, tdi_store_singleton_mut(filling->store, type), 1);
        else
            note_dropped(filling, column);
    }
}

static bool fill(Store *fresh, const Saved *saved, Losses *losses, bool only_persistent) {
    td_Allocator *temporary = saved->types->temporary;
    Filling *filling = td_allocate(temporary, sizeof *filling, _Alignof(Filling));
    if (!filling)
        return false;
    filling->store = fresh;
    filling->other_rules = tdi_saved_by_other_rules(saved);
    filling->decoder = (Decoder){{0}, temporary, fresh->collections, &saved->ids, losses};
    filling->decoder.keeps_strays = saved->keeps_strays;
    Reader *reader = &filling->decoder.reader;
    if (!only_persistent)
        fill_slots(reader, fresh, saved);
    for (const SavedTable *table = saved->tables; table && !only_persistent && !reader->failed;
         table = table->next)
        fill_table(filling, table);
    fill_singletons(filling, &saved->singletons, only_persistent);
    if (!reader->failed)
        tdi_saved_remember_ids(saved);
    return !reader->failed;
}

bool tdi_store_fill(Store *fresh, const Saved *saved, Losses *losses) {
    return fill(fresh, saved, losses, false);
}

bool tdi_store_fill_persistent(Store *fresh, const Saved *saved, Losses *losses) {
    return fill(fresh, saved, losses, true);
}

bool tdi_store_load(Store *fresh, td_Allocator *temporary, const void *bytes, size_t size) {
    Saved saved;
    if (!tdi_saved_open(&saved, temporary, bytes, size))
        return false;
    saved.keeps_strays = true;
    return tdi_store_fill(fresh, &saved, NULL);
}
