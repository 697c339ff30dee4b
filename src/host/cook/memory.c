// The outcomes that the cache holds: one for each file, or for each of its last few profiles if it asks for
// the profile. Failures are never kept, so what is there is the last good version.
#include "host/cook/hash.h"
#include "host/cook/state.h"

enum {
    MOST_PROFILES = 3,
    ROW_COST = 1024, // bytes, beside the products
};

// Files that the game no longer reaches may come back, as with another branch. They keep as much room as
// those that it does reach, or this.
#define LEAST_SPARE_ROOM (UINT64_C(16) << 20)

typedef struct Kept {
    const char *path;
    uint64_t variant; // the profile's hash, or 0
    const tdi_Outcome *outcome;
    int older; // for the same path, or -1
} Kept;

static uint64_t variant_of(const tdi_Cook *cook, const tdi_Outcome *outcome) {
    return tdi_outcome_asks(outcome, TDI_ASK_PROFILE) ? tdi_cook_profile_hash(&cook->config.profile) : 0;
}

static void load_row(const tdi_DatabaseRow *row, void *user) {
    tdi_Cook *cook = user;
    uint64_t key = tdi_cook_hash_text(0, row->name);
    Kept kept = {tdi_arena_text(&cook->arena, row->name), row->variant,
                 tdi_outcome_read(&cook->arena, row->bytes, row->size),
                 tdi_cook_index(&cook->kept_by_path, row->name)};
    int index = cook->kept.count;
    if (tdi_cook_got(cook, kept.path ? td_array_push(&cook->kept, &kept) : NULL))
        tdi_cook_got(cook, td_hash_map_put(&cook->kept_by_path, &key, &index));
}

void tdi_cook_memory_load(tdi_Cook *cook) {
    cook->kept = td_array(&cook->arena.allocator, sizeof(Kept));
    cook->kept_by_path = td_hash_map(&cook->arena.allocator, sizeof(uint64_t), sizeof(int));
    tdi_database_visit(cook->database, TDI_TABLE_OUTCOMES, load_row, cook);
}

const tdi_Outcome *tdi_cook_recall(const tdi_Cook *cook, const char *path) {
    const Kept *kept = cook->kept.items;
    for (int i = tdi_cook_index(&cook->kept_by_path, path); i >= 0; i = kept[i].older)
        if (!kept[i].variant || kept[i].variant == tdi_cook_profile_hash(&cook->config.profile))
            return kept[i].outcome;
    return NULL;
}

const tdi_Outcome *tdi_cook_remember(tdi_Cook *cook, const char *path, const tdi_Outcome *outcome,
                                     tdi_Arena *arena) {
    tdi_TextBuilder bytes = {td_system_allocator()};
    tdi_outcome_write(outcome, &bytes);
    tdi_Outcome *copy = bytes.failed ? NULL : tdi_outcome_read(arena, bytes.data, bytes.length);
    if (copy && !copy->has_failed)
        tdi_database_put(cook->database, TDI_TABLE_OUTCOMES,
                         &(tdi_DatabaseRow){path, variant_of(cook, outcome), bytes.data, bytes.length});
    if (outcome->products.count)
        atomic_store(&cook->has_stored, true);
    tdi_text_free(&bytes);
    return tdi_cook_got(cook, copy);
}

static uint64_t room_of(const tdi_Outcome *outcome) {
    const tdi_Made *products = outcome->products.items;
    uint64_t room = ROW_COST;
    for (int i = 0; i < outcome->products.count; i++)
        room += products[i].stored_size;
    return room;
}

static void want(tdi_Cook *cook, td_HashMap *wanted, const tdi_Outcome *outcome) {
    const tdi_Made *products = outcome->products.items;
    for (int i = 0; i < outcome->products.count; i++)
        tdi_cook_got(cook, td_hash_map_put(wanted, &products[i].stored_hash, NULL));
}

static bool is_wanted(uint64_t hash, void *wanted) {
    return td_hash_map_get(wanted, &hash);
}

static bool is_worth_keeping(const tdi_Cook *cook, int index, const tdi_Unit *unit, uint64_t *spare) {
    const Kept *all = cook->kept.items, *kept = &all[index];
    if (!kept->outcome)
        return false;
    if (!unit) {
        uint64_t room = room_of(kept->outcome);
        bool fits = room <= *spare;
        *spare -= fits ? room : 0;
        return fits;
    }
    int newer = unit->was_compiled;
    for (int i = tdi_cook_index(&cook->kept_by_path, kept->path); i > index; i = all[i].older)
        newer++;
    return kept->variant && newer < MOST_PROFILES;
}

void tdi_cook_memory_sweep(tdi_Cook *cook) {
    if (!atomic_load(&cook->has_stored))
        return;
    const tdi_Unit *units = cook->units.items;
    td_HashMap wanted = td_hash_map(td_system_allocator(), sizeof(uint64_t), 0);
    uint64_t spare = 0;
    for (int i = 0; i < cook->units.count; i++)
        if (units[i].good) {
            want(cook, &wanted, units[i].good);
            spare += room_of(units[i].good);
        }
    spare = spare > LEAST_SPARE_ROOM ? spare : LEAST_SPARE_ROOM;
    for (int i = cook->kept.count; i-- > 0;) {
        const Kept *kept = td_array_at(&cook->kept, i);
        int at = tdi_cook_index(&cook->unit_by_path, kept->path);
        const tdi_Unit *unit = at >= 0 ? &units[at] : NULL;
        if (unit && unit->good && kept->variant == variant_of(cook, unit->good))
            continue; // it is in use, or has been replaced
        if (is_worth_keeping(cook, i, unit, &spare))
            want(cook, &wanted, kept->outcome);
        else
            tdi_database_remove(cook->database, TDI_TABLE_OUTCOMES, kept->path, kept->variant);
    }
    if (!atomic_load(&cook->is_out_of_memory))
        tdi_database_sweep_bytes(cook->database, is_wanted, &wanted);
    td_hash_map_free(&wanted);
}
