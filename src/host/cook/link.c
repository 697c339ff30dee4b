// From the products of all the files to the entries of a pack.
#include "host/cook/hash.h"
#include "host/cook/rules.h"
#include "host/cook/state.h"
#include "tandem/sort.h"

uint64_t tdi_cook_entry_digest(const tdi_AssetEntry *entry) {
    const uint64_t numbers[] = {entry->id, entry->kind, entry->size, entry->hash,
                                (uint64_t)entry->need_count};
    uint64_t digest = tdi_cook_hash_text(tdi_cook_hash(0, numbers, sizeof numbers), entry->path);
    digest = tdi_cook_hash_number(digest, tdi_cook_hash(0, entry->note, sizeof entry->note));
    for (int i = 0; i < entry->need_count; i++)
        digest = tdi_cook_hash_number(digest, entry->needs[i]);
    for (int i = 0; i < entry->former_count; i++)
        digest = tdi_cook_hash_text(digest, entry->former_paths[i]);
    return digest;
}

uint64_t tdi_cook_made_digest(const tdi_Made *made) {
    return tdi_cook_hash_number(tdi_cook_entry_digest(&made->entry), made->stored_hash);
}

// A part's former paths are its file's, with its name.
static void add_former_paths(tdi_Cook *cook, const tdi_Unit *unit, tdi_AssetEntry *entry) {
    int count = 0;
    const char *const *former = tdi_sources_former_paths(cook->sources, unit->id, &count);
    const char **paths =
        count ? tdi_cook_got(cook, tdi_arena_zeroed(&cook->arena, (size_t)count, sizeof *paths)) : NULL;
    entry->former_paths = paths;
    for (int i = 0; paths && i < count; i++) {
        tdi_TextBuilder path = {&cook->arena.allocator};
        tdi_text_printf(&path, "%s%s", former[i], entry->id == unit->id ? "" : strrchr(entry->path, '#'));
        if (tdi_cook_got(cook, path.data) && path.length < TD_MAX_ASSET_PATH)
            paths[entry->former_count++] = path.data;
    }
}

static int compare_paths(const void *a, const void *b, void *user) {
    (void)user;
    return strcmp((*(const tdi_Made *const *)a)->entry.path, (*(const tdi_Made *const *)b)->entry.path);
}

static void run_linker(tdi_Cook *cook, td_AssetKind kind) {
    tdi_Linker *linker = tdi_linker_for(kind);
    tdi_Made *const *all = cook->entries.items;
    tdi_AssetEntry **chosen =
        linker
            ? tdi_cook_got(cook, tdi_arena_zeroed(&cook->arena, (size_t)cook->entries.count, sizeof(void *)))
            : NULL;
    int count = 0;
    for (int i = 0; chosen && i < cook->entries.count; i++)
        if (all[i]->entry.kind == kind)
            chosen[count++] = &all[i]->entry;
    if (count && !linker(chosen, count, tdi_asset_kind_is_simulated(kind) ? NULL : &cook->config.profile))
        tdi_cook_add_problem(cook, (tdi_CookProblem){td_error()}, -1);
}

// The last good version of a file may be from when it had another id.
static bool has_own_id(const tdi_Unit *unit) {
    const tdi_Made *products = unit->good->products.items;
    for (int i = 0; i < unit->good->products.count; i++)
        if (products[i].entry.id == unit->id)
            return true;
    return false;
}

// So that a field that holds a missing picture still reads as its path.
static void add_absentees(tdi_Cook *cook, td_HashMap *seen, const td_Array *edges) {
    const tdi_Edge *all = edges->items;
    for (int i = 0; i < edges->count; i++) {
        if (!all[i].absent || !tdi_rules_for(NULL, all[i].absent).rules[0]->has_placeholder ||
            td_hash_map_get(seen, &all[i].id) || !tdi_cook_got(cook, td_hash_map_put(seen, &all[i].id, NULL)))
            continue;
        tdi_Made absentee = {{all[i].id, TD_ASSET_NONE, all[i].absent, .note = {TDI_NOTE_IS_MISSING}}};
        tdi_Made *made = tdi_arena_copy(&cook->arena, &absentee, sizeof absentee);
        tdi_cook_got(cook, made ? td_array_push(&cook->entries, &made) : NULL);
    }
}

void tdi_cook_link(tdi_Cook *cook) {
    td_HashMap absentees = td_hash_map(&cook->arena.allocator, sizeof(td_Asset), 0);
    add_absentees(cook, &absentees, &cook->root_edges);
    for (int i = 0; i < cook->units.count; i++) {
        const tdi_Unit *unit = td_array_at(&cook->units, i);
        add_absentees(cook, &absentees, &unit->edges);
        int count = unit->good && has_own_id(unit) ? unit->good->products.count : 0;
        for (int k = 0; k < count; k++) {
            tdi_Made *made = td_array_at(&unit->good->products, k);
            add_former_paths(cook, unit, &made->entry);
            cook->result.has_scenes |= made->entry.kind == TD_ASSET_SCENE;
            tdi_cook_got(cook, td_array_push(&cook->entries, &made));
        }
    }
    td_sort(cook->entries.items, cook->entries.count, sizeof(tdi_Made *), compare_paths, NULL);
    for (int kind = 0; kind < TDI_ASSET_KINDS; kind++)
        run_linker(cook, (td_AssetKind)kind);
}

td_Array tdi_cook_changes(tdi_Cook *cook, const td_Array *earlier, bool as_stored) {
    const tdi_Earlier *before = earlier->items;
    tdi_Made *const *now = cook->entries.items;
    td_Array changes = td_array(&cook->arena.allocator, sizeof(tdi_Made *));
    td_HashMap unmatched = td_hash_map(td_system_allocator(), sizeof(td_Asset), sizeof(uint64_t));
    for (int i = 0; i < earlier->count; i++)
        tdi_cook_got(cook, td_hash_map_put(&unmatched, &before[i].id, &before[i].digest));
    for (int i = 0; i < cook->entries.count; i++) {
        const uint64_t *digest = td_hash_map_get(&unmatched, &now[i]->entry.id);
        if (!digest ||
            *digest != (as_stored ? tdi_cook_made_digest(now[i]) : tdi_cook_entry_digest(&now[i]->entry)))
            tdi_cook_got(cook, td_array_push(&changes, &now[i]));
        td_hash_map_remove(&unmatched, &now[i]->entry.id);
    }
    for (int i = 0; unmatched.keys.count && i < earlier->count; i++)
        if (td_hash_map_remove(&unmatched, &before[i].id)) {
            tdi_Made *hiding = tdi_arena_copy(
                &cook->arena, &(tdi_Made){{before[i].id, TD_ASSET_NONE, before[i].path}}, sizeof *hiding);
            tdi_cook_got(cook, hiding ? td_array_push(&changes, &hiding) : NULL);
        }
    td_hash_map_free(&unmatched);
    return changes;
}

bool tdi_cook_write_pack(tdi_Cook *cook, const char *path, const td_Array *entries) {
    tdi_Made *const *all = entries->items;
    tdi_PackWriter *writer = tdi_pack_begin(path);
    if (!writer)
        return false;
    tdi_TextBuilder stored = {td_system_allocator()};
    bool ok = true;
    for (int i = 0; ok && i < entries->count; i++) {
        tdi_text_clear(&stored);
        ok = (all[i]->entry.kind == TD_ASSET_NONE ||
              tdi_database_get_bytes(cook->database, all[i]->stored_hash, &stored)) &&
             tdi_pack_add(writer, &all[i]->entry, tdi_text_string(&stored), stored.length);
    }
    tdi_text_free(&stored);
    if (ok)
        return tdi_pack_finish(writer);
    tdi_pack_abandon(writer);
    return false;
}
