// The pack that the user asks for. Unlike those in the cache, its bytes depend only on the game.
#include "base/assets/pack_format.h"
#include "base/assets/pack_read.h"
#include "base/platform/stamp.h"
#include "host/cook/hash.h"
#include "host/cook/state.h"

static bool is_pack(const char *path) {
    char start[sizeof(tdi_PackHeader)] = {0};
    uint64_t size;
    return tdi_file_peek(path, start, sizeof start, &size) &&
           memcmp(start, TDI_PACK_MAGIC, strlen(TDI_PACK_MAGIC)) == 0;
}

static bool may_replace(const tdi_CookOptions *options) {
    char out[TDI_MAX_PATH], other[TDI_MAX_PATH];
    tdi_FileStamp stamp;
    if (!tdi_path_last_part(options->out)[0])
        return td_error_set("%s is a folder; expected a place for a pack", options->out);
    if (!tdi_file_stamp(options->out, &stamp) || !tdi_path_absolute(options->out, out))
        return true;
    if (!stamp.is_regular)
        return td_error_set("%s is a folder, a pipe or a device; expected a place for a pack", options->out);
    if (options->base && tdi_path_absolute(options->base, other) && strcmp(out, other) == 0)
        return td_error_set("%s is the pack to be patched; expected another file for the patch",
                            options->out);
    bool is_in_game = tdi_path_absolute(options->folder, other) && strncmp(out, other, strlen(other)) == 0 &&
                      out[strlen(other)] == '/';
    return !is_in_game || !stamp.size || is_pack(out) ||
           td_error_set("%s is one of the game's files; expected a place for a pack", options->out);
}

// Makes the folder, and removes the drafts that a killed cook has left in it.
static bool clear_place(const char *out) {
    const char *name = tdi_path_last_part(out);
    char folder[TDI_MAX_PATH], path[TDI_MAX_PATH];
    tdi_FolderList list;
    if (!tdi_path_format(folder, "%.*s.", (int)(name - out), out) || !tdi_folder_make(folder))
        return false;
    tdi_folder_list(folder, &list);
    for (int i = 0; i < list.count; i++) {
        const char *entry = list.entries[i].name;
        const char *rest = strncmp(entry, name, strlen(name)) == 0 ? entry + strlen(name) : "";
        size_t numbers = strspn(rest, "-0123456789abcdef");
        if (rest[0] == '-' && numbers > 8 && strcmp(rest + numbers, ".tmp") == 0 &&
            tdi_path_format(path, "%s/%s", folder, entry))
            tdi_file_remove(path);
    }
    tdi_folder_list_free(&list);
    return true;
}

static bool list_patch(tdi_Cook *cook, td_Array *changes) {
    tdi_FileStamp stamp;
    if (tdi_file_stamp(cook->options.base, &stamp) && !stamp.is_regular)
        return td_error_set("%s is a folder, a pipe or a device; expected a pack", cook->options.base);
    tdi_Pack *base = tdi_pack_open(cook->options.base);
    if (!base)
        return false;
    td_Array earlier = td_array(&cook->arena.allocator, sizeof(tdi_Earlier));
    for (int i = 0; i < base->count; i++) {
        const tdi_AssetEntry *entry = &base->items[i].entry;
        tdi_Earlier item = {entry->id, tdi_cook_entry_digest(entry),
                            tdi_arena_text(&cook->arena, entry->path)};
        if (entry->kind != TD_ASSET_NONE)
            tdi_cook_got(cook, item.path ? td_array_push(&earlier, &item) : NULL);
    }
    tdi_pack_leave(base);
    *changes = tdi_cook_changes(cook, &earlier, false);
    return tdi_cook_has_memory(cook);
}

// Of what the file should hold, and of its stamp. 0 if it is not there.
static uint64_t receipt_for(const char *path, const td_Array *entries) {
    tdi_Made *const *all = entries->items;
    tdi_FileStamp stamp;
    if (!tdi_file_stamp(path, &stamp))
        return 0;
    uint64_t receipt = stamp.mark;
    for (int i = 0; i < entries->count; i++)
        receipt = tdi_cook_hash_number(receipt, tdi_cook_made_digest(all[i]));
    return receipt;
}

static void load_receipt(const tdi_DatabaseRow *row, void *receipt) {
    if (row->size == sizeof(uint64_t))
        memcpy(receipt, row->bytes, row->size);
}

bool tdi_cook_write_output(tdi_Cook *cook) {
    const tdi_CookOptions *options = &cook->options;
    td_Array entries = cook->entries;
    if (!may_replace(options) || (options->base && !list_patch(cook, &entries)))
        return false;
    uint64_t receipt = 0;
    tdi_database_visit(cook->database, TDI_TABLE_OUTPUTS, load_receipt, &receipt);
    if (!receipt || receipt != receipt_for(options->out, &entries)) {
        if (!clear_place(options->out) || !tdi_cook_write_pack(cook, options->out, &entries))
            return false;
        receipt = receipt_for(options->out, &entries);
        tdi_database_put(cook->database, TDI_TABLE_OUTPUTS,
                         &(tdi_DatabaseRow){"last", 0, &receipt, sizeof receipt});
    }
    cook->result.is_written = true;
    cook->result.written_count = entries.count;
    return true;
}
