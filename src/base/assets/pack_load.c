#include "base/assets/heap.h"
#include "base/assets/pack_format.h"
#include "base/assets/pack_read.h"
#include "base/platform/virtual_memory.h"

#include <string.h>
#include <zstd.h>

enum {
    MOST_TOUCHED = 2 << 20,
    FAULT_AROUND = 64 << 10, // what the system maps beside a page that is read
    MOST_SCRATCH = 1 << 20,  // that is kept for the next asset
};

void tdi_unpacker_free(tdi_Unpacker *unpacker) {
    ZSTD_freeDCtx(unpacker->context);
    free(unpacker->scratch);
    *unpacker = (tdi_Unpacker){0};
}

size_t tdi_asset_loaded_size(const tdi_AssetEntry *entry) {
    const tdi_AssetLoader *loader = tdi_asset_loader(entry->kind);
    return loader->expanded_size ? loader->expanded_size(entry) : entry->size;
}

static bool damaged(const tdi_Pack *pack, const tdi_PackItem *item, const char *how) {
    return td_error_set("%s in the pack %s is damaged: %s", item->entry.path, pack->path, how);
}

static void count_touched(tdi_Pack *pack, size_t size) {
    if (atomic_fetch_add(&pack->touched, size + FAULT_AROUND) + size < MOST_TOUCHED)
        return;
    atomic_store(&pack->touched, 0);
    tdi_mapping_forget_pages(&pack->mapping);
}

static bool read_cooked(tdi_Pack *pack, const tdi_PackItem *item, tdi_Unpacker *unpacker, void *out) {
    const tdi_AssetEntry *entry = &item->entry;
    const uint8_t *stored = pack->mapping.bytes + item->offset;
    size_t size = entry->size;
    if (item->stored_size == size)
        memcpy(out, stored, size);
    else if (unpacker->context || (unpacker->context = tdi_assets_checked(ZSTD_createDCtx(), size)))
        size = ZSTD_decompressDCtx(unpacker->context, out, size, stored, item->stored_size);
    else
        return false;
    count_touched(pack, item->stored_size);
    if (size != entry->size || tdi_pack_hash(out, size, 0) != entry->hash)
        return damaged(pack, item, "it does not match its checksum");
    const tdi_AssetLoader *loader = tdi_asset_loader(entry->kind);
    return !loader->check || loader->check(entry, out, size) ||
           damaged(pack, item, "it is not what this engine cooks");
}

static bool read_expanded(tdi_Pack *pack, const tdi_PackItem *item, tdi_Unpacker *unpacker, void *out) {
    const tdi_AssetEntry *entry = &item->entry;
    if (!unpacker->scratch || unpacker->scratch_size < entry->size) {
        free(unpacker->scratch);
        unpacker->scratch_size = entry->size;
        if (!(unpacker->scratch = tdi_assets_bytes(entry->size)))
            return false;
    }
    ((char *)unpacker->scratch)[entry->size] = 0;
    bool expanded = read_cooked(pack, item, unpacker, unpacker->scratch) &&
                    (tdi_asset_loader(entry->kind)->expand(entry, unpacker->scratch, entry->size, out) ||
                     damaged(pack, item, "it is not what this engine cooks"));
    if (unpacker->scratch_size > MOST_SCRATCH) {
        free(unpacker->scratch);
        unpacker->scratch = NULL;
    }
    return expanded;
}

// Before any memory is taken on the index's word.
static bool is_plausible(const tdi_Pack *pack, const tdi_PackItem *item, size_t loaded_size) {
    if (loaded_size > TDI_MAX_ASSET_SIZE)
        return damaged(pack, item, "it is larger than any asset may be");
    if (!tdi_mapping_is_whole(&pack->mapping))
        return damaged(pack, item, "the pack has been cut short since it was opened");
    return item->stored_size == item->entry.size ||
           ZSTD_getFrameContentSize(pack->mapping.bytes + item->offset, item->stored_size) ==
               item->entry.size ||
           damaged(pack, item, "it is not of the size that the index gives");
}

void *tdi_pack_load(tdi_Pack *pack, const tdi_PackItem *item, tdi_Unpacker *unpacker) {
    size_t size = tdi_asset_loaded_size(&item->entry);
    if (!is_plausible(pack, item, size))
        return NULL;
    char *bytes = tdi_assets_checked(tdi_malloc_to_fill(size + 1), size);
    if (bytes)
        bytes[size] = 0;
    bool is_expanded = tdi_asset_loader(item->entry.kind)->expanded_size;
    if (bytes && (is_expanded ? read_expanded : read_cooked)(pack, item, unpacker, bytes))
        return bytes;
    free(bytes);
    return NULL;
}
