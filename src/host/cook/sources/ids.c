#include "host/cook/sources/ids.h"

#include "tandem/string_id.h"

#include <string.h>

tdi_Ids tdi_ids(tdi_FileTree *tree) {
    td_HashMap map = td_hash_map(td_system_allocator(), sizeof(uint64_t), sizeof(tdi_IdRecord *));
    return (tdi_Ids){tree, td_array(td_system_allocator(), sizeof(tdi_IdRecord *)), map, map, map};
}

void tdi_ids_free(tdi_Ids *ids) {
    td_array_free(&ids->records);
    td_hash_map_free(&ids->by_id);
    td_hash_map_free(&ids->by_path);
    td_hash_map_free(&ids->by_former);
}

static uint64_t key_of(const char *path) {
    return td_id_hash(path, strlen(path));
}

static tdi_IdRecord *get(const td_HashMap *map, uint64_t key) {
    tdi_IdRecord **record = td_hash_map_get(map, &key);
    return record ? *record : NULL;
}

static bool put(td_HashMap *map, uint64_t key, tdi_IdRecord *record) {
    return td_hash_map_put(map, &key, &record);
}

tdi_IdRecord *tdi_ids_with_id(const tdi_Ids *ids, td_Asset id) {
    return get(&ids->by_id, id);
}

tdi_IdRecord *tdi_ids_with_path(const tdi_Ids *ids, const char *path) {
    return get(&ids->by_path, key_of(path));
}

tdi_IdRecord *tdi_ids_with_former(const tdi_Ids *ids, const char *path) {
    return get(&ids->by_former, key_of(path));
}

td_Asset tdi_ids_unused(const tdi_Ids *ids, const char *path) {
    uint32_t attempt = 0;
    while (tdi_ids_with_id(ids, tdi_asset_id_for(path, attempt)))
        attempt++;
    return tdi_asset_id_for(path, attempt);
}

static bool index_record(tdi_Ids *ids, tdi_IdRecord *record) {
    bool ok = put(&ids->by_id, record->id, record) && put(&ids->by_path, key_of(record->path), record);
    for (int i = 0; ok && i < record->former_count; i++)
        ok = put(&ids->by_former, key_of(record->former[i]), record);
    return ok;
}

tdi_IdRecord *tdi_ids_add(tdi_Ids *ids, const tdi_IdRecord *record) {
    tdi_IdRecord *kept = tdi_file_tree_allocate(ids->tree, sizeof *kept);
    if (!kept)
        return NULL;
    *kept = *record;
    return td_array_push(&ids->records, &kept) && index_record(ids, kept) ? kept : NULL;
}

bool tdi_ids_index(tdi_Ids *ids) {
    td_hash_map_clear(&ids->by_id);
    td_hash_map_clear(&ids->by_path);
    td_hash_map_clear(&ids->by_former);
    for (int i = 0; i < ids->records.count; i++)
        if (tdi_ids_at(ids, i)->is_listed && !index_record(ids, tdi_ids_at(ids, i)))
            return false;
    return true;
}

void tdi_id_record_add_former(tdi_IdRecord *record, const char *path) {
    const char *former[TDI_MAX_FORMER_PATHS] = {path};
    int count = strcmp(path, record->path) != 0;
    for (int i = 0; i < record->former_count && count < TDI_MAX_FORMER_PATHS; i++)
        if (strcmp(record->former[i], path) != 0 && strcmp(record->former[i], record->path) != 0)
            former[count++] = record->former[i];
    memcpy(record->former, former, sizeof former);
    record->former_count = count;
}
