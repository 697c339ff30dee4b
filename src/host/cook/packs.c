// The packs in the cache. Each stands for a whole state of the game's assets, and is named after it. So that
// a small edit of a big game costs little, it may hold only what differs from an earlier pack, its parent.
#include "base/assets/pack_format.h"
#include "base/platform/stamp.h"
#include "host/cook/hash.h"
#include "host/cook/state.h"
#include "host/record/bytes.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_LAYERS = 4,
    // These stay, with their parents: for other profiles, and for a process that has yet to mount its own.
    KEPT_STATES = 3,
    NAME_SIZE = 24,
    ENTRY_COST = 256, // in bytes that take as long to write
};

#define QUICK_TO_HASH (UINT64_C(2) << 20)
#define QUICK_TO_WRITE (UINT64_C(1) << 20)

typedef struct Pack Pack;
struct Pack {
    char name[NAME_SIZE];
    uint64_t state, parent_state, mark;
    tdi_Cursor listing; // the id, digest and path of each asset of the state
    tdi_DatabaseRow row;
    Pack *parent;
    int layers; // 0 if it or a parent is not as it was written
    bool is_kept;
};

typedef struct Shelf {
    tdi_Cook *cook;
    char folder[TDI_MAX_PATH];
    td_Array packs;    // of Pack *, oldest first
    uint64_t *digests; // of the cook's entries
    uint64_t state;
} Shelf;

static Pack *pack_at(const Shelf *shelf, int index) {
    return ((Pack **)shelf->packs.items)[index];
}

// A small pack is known by its hash, which spares a live edit the wait for the disk. A big one is sealed when
// it is new, and known by its stamp.
static bool mark_of(const Shelf *shelf, const Pack *pack, bool is_new, uint64_t *mark) {
    char path[TDI_MAX_PATH];
    tdi_FileStamp stamp;
    if (!tdi_path_format(path, "%s/%s", shelf->folder, pack->name) || !tdi_file_stamp(path, &stamp) ||
        !stamp.is_regular)
        return false;
    if (stamp.size > QUICK_TO_HASH) {
        bool ok = !is_new || (tdi_file_seal(path) && tdi_file_stamp(path, &stamp));
        *mark = stamp.mark;
        return ok;
    }
    size_t size;
    char *bytes = tdi_file_read(path, &size);
    if (!bytes)
        return false;
    *mark = tdi_cook_hash(0, bytes, size);
    free(bytes);
    return true;
}

static Pack *add_pack(Shelf *shelf, uint64_t state) {
    Pack *pack = tdi_arena_zeroed(&shelf->cook->arena, 1, sizeof *pack);
    if (!tdi_cook_got(shelf->cook, pack ? td_array_push(&shelf->packs, &pack) : NULL))
        return NULL;
    pack->state = state;
    snprintf(pack->name, sizeof pack->name, "%016llx.pack", (unsigned long long)state);
    return pack;
}

// A row's variant is the hash of its bytes.
static void load_row(const tdi_DatabaseRow *row, void *user) {
    Shelf *shelf = user;
    tdi_Arena *arena = &shelf->cook->arena;
    tdi_DatabaseRow copy = {tdi_arena_text(arena, row->name), row->variant,
                            tdi_arena_copy(arena, row->bytes, row->size), row->size};
    if (!tdi_cook_got(shelf->cook, copy.name ? (void *)copy.bytes : NULL))
        return;
    tdi_Cursor in = {copy.bytes, (const uint8_t *)copy.bytes + copy.size};
    Pack *pack = add_pack(shelf, tdi_take_hash(&in));
    if (!pack)
        return;
    pack->row = copy;
    pack->parent_state = tdi_take_hash(&in);
    pack->mark = tdi_take_hash(&in);
    pack->listing = in;
    uint64_t mark;
    pack->layers = tdi_cook_hash(0, copy.bytes, copy.size) == row->variant &&
                   mark_of(shelf, pack, false, &mark) && mark == pack->mark;
}

static Pack *find_intact(const Shelf *shelf, uint64_t state) {
    for (int i = 0; i < shelf->packs.count; i++)
        if (pack_at(shelf, i)->state == state && pack_at(shelf, i)->layers)
            return pack_at(shelf, i);
    return NULL;
}

static void load_packs(Shelf *shelf) {
    tdi_database_visit(shelf->cook->database, TDI_TABLE_PACKS, load_row, shelf);
    for (int i = 0; i < shelf->packs.count; i++)
        pack_at(shelf, i)->parent = find_intact(shelf, pack_at(shelf, i)->parent_state);
    for (int i = 0; i < shelf->packs.count; i++) {
        Pack *pack = pack_at(shelf, i);
        const Pack *top = pack;
        int layers = 1;
        for (; top->parent && layers < MOST_LAYERS; top = top->parent)
            layers++;
        pack->layers = pack->layers && !top->parent_state ? layers : 0;
    }
}

static td_Array changes_since(const Shelf *shelf, const Pack *base) {
    td_Array earlier = td_array(td_system_allocator(), sizeof(tdi_Earlier));
    for (tdi_Cursor in = base->listing; in.at < in.end && !in.failed;) {
        tdi_Earlier item = {.id = tdi_take_hash(&in)};
        item.digest = tdi_take_hash(&in);
        item.path = (const char *)in.at;
        tdi_take_bytes(&in, strlen(item.path) + 1);
        tdi_cook_got(shelf->cook, td_array_push(&earlier, &item));
    }
    td_Array changes = tdi_cook_changes(shelf->cook, &earlier, true);
    td_array_free(&earlier);
    return changes;
}

static uint64_t cost_of(const td_Array *entries) {
    tdi_Made *const *all = entries->items;
    uint64_t cost = 0;
    for (int i = 0; i < entries->count; i++)
        cost += ENTRY_COST + all[i]->stored_size;
    return cost;
}

// A layer more is worth it if it saves much writing. Null if a whole pack is best.
static Pack *choose_parent(const Shelf *shelf, td_Array *contents) {
    Pack *best = NULL;
    *contents = shelf->cook->entries;
    uint64_t least = cost_of(contents);
    for (int layers = 1; layers < MOST_LAYERS && least > QUICK_TO_WRITE; layers++)
        for (int i = shelf->packs.count; i-- > 0 && least > QUICK_TO_WRITE;) {
            if (pack_at(shelf, i)->layers != layers)
                continue;
            td_Array changes = changes_since(shelf, pack_at(shelf, i));
            uint64_t cost = cost_of(&changes);
            if (cost < least / 2) {
                best = pack_at(shelf, i);
                least = cost;
                *contents = changes;
            }
        }
    return best;
}

static bool describe(const Shelf *shelf, Pack *pack) {
    tdi_Made *const *entries = shelf->cook->entries.items;
    tdi_TextBuilder out = {&shelf->cook->arena.allocator};
    tdi_put_hash(&out, pack->state);
    tdi_put_hash(&out, pack->parent ? pack->parent->state : 0);
    tdi_put_hash(&out, pack->mark);
    for (int i = 0; i < shelf->cook->entries.count; i++) {
        tdi_put_hash(&out, entries[i]->entry.id);
        tdi_put_hash(&out, shelf->digests[i]);
        tdi_text_append_n(&out, entries[i]->entry.path, strlen(entries[i]->entry.path) + 1);
    }
    pack->row = (tdi_DatabaseRow){pack->name, tdi_cook_hash(0, out.data, out.length), out.data, out.length};
    return !out.failed;
}

static Pack *write_pack(Shelf *shelf) {
    td_Array contents;
    Pack *parent = choose_parent(shelf, &contents), *pack = add_pack(shelf, shelf->state);
    char path[TDI_MAX_PATH];
    if (!tdi_cook_has_memory(shelf->cook) || !tdi_path_format(path, "%s/%s", shelf->folder, pack->name))
        return NULL;
    tdi_folder_remove(path); // whatever damage has left there
    if (!tdi_folder_make(shelf->folder))
        tdi_file_remove(shelf->folder);
    pack->parent = parent;
    pack->layers = parent ? parent->layers + 1 : 1;
    return tdi_folder_make(shelf->folder) && tdi_cook_write_pack(shelf->cook, path, &contents) &&
                   mark_of(shelf, pack, true, &pack->mark) && describe(shelf, pack)
               ? pack
               : NULL;
}

static bool is_kept_name(const Shelf *shelf, const char *name) {
    for (int i = 0; i < shelf->packs.count; i++)
        if (pack_at(shelf, i)->is_kept && strcmp(pack_at(shelf, i)->name, name) == 0)
            return true;
    return false;
}

static void keep(Pack *pack) {
    for (; pack; pack = pack->parent)
        pack->is_kept = true;
}

// Also removes what a killed cook left. Windows refuses to remove a pack that is mapped; it goes later.
static void sweep(Shelf *shelf, Pack *current) {
    keep(current);
    for (int i = shelf->packs.count, states = 1; i-- > 0 && states < KEPT_STATES;)
        if (pack_at(shelf, i)->layers && pack_at(shelf, i) != current) {
            keep(pack_at(shelf, i));
            states++;
        }
    for (int i = 0; i < shelf->packs.count; i++)
        if (!pack_at(shelf, i)->is_kept)
            tdi_database_remove(shelf->cook->database, TDI_TABLE_PACKS, pack_at(shelf, i)->row.name,
                                pack_at(shelf, i)->row.variant);
    tdi_FolderList list;
    tdi_folder_list(shelf->folder, &list);
    for (int i = 0; i < list.count; i++) {
        char path[TDI_MAX_PATH];
        if (!is_kept_name(shelf, list.entries[i].name) &&
            tdi_path_format(path, "%s/%s", shelf->folder, list.entries[i].name))
            tdi_folder_remove(path);
    }
    tdi_folder_list_free(&list);
}

static bool name_in_result(const Shelf *shelf, const Pack *pack) {
    tdi_Cook *cook = shelf->cook;
    int count = pack->layers;
    const char **paths = tdi_arena_zeroed(&cook->arena, (size_t)count, sizeof *paths);
    cook->result.packs = paths;
    cook->result.pack_count = count;
    for (; paths && pack; pack = pack->parent) {
        char path[TDI_MAX_PATH];
        if (!tdi_path_format(path, "%s/%s", shelf->folder, pack->name) ||
            !(paths[--count] = tdi_arena_text(&cook->arena, path)))
            return false;
    }
    return paths;
}

bool tdi_cook_make_packs(tdi_Cook *cook) {
    tdi_Made *const *entries = cook->entries.items;
    Shelf shelf = {cook, .packs = td_array(&cook->arena.allocator, sizeof(Pack *)), .state = TDI_PACK_VERSION,
                   .digests = tdi_arena_zeroed(&cook->arena, (size_t)cook->entries.count, sizeof(uint64_t))};
    if (!shelf.digests || !tdi_path_format(shelf.folder, "%s/packs", cook->options.cache))
        return false;
    for (int i = 0; i < cook->entries.count; i++) {
        shelf.digests[i] = tdi_cook_made_digest(entries[i]);
        shelf.state = tdi_cook_hash_number(shelf.state, shelf.digests[i]);
        cook->result.stored_size += entries[i]->stored_size;
    }
    load_packs(&shelf);
    Pack *pack = find_intact(&shelf, shelf.state);
    bool is_newest = pack && pack == pack_at(&shelf, shelf.packs.count - 1);
    if (!pack && !(pack = write_pack(&shelf)))
        return false;
    sweep(&shelf, pack);
    if (!is_newest)
        tdi_database_put(cook->database, TDI_TABLE_PACKS, &pack->row);
    return name_in_result(&shelf, pack);
}
