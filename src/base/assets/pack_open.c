#include "base/assets/heap.h"
#include "base/assets/pack_format.h"
#include "base/assets/pack_read.h"

#include <string.h>

// What is left of the needs and the text as the records take theirs.
typedef struct Rest {
    const td_Asset *needs;
    uint32_t need_count;
    const char *text, *text_end;
    const char **former_paths;
} Rest;

static bool damaged(const tdi_Pack *pack, const char *how) {
    return td_error_set("the pack %s is damaged: %s", pack->path, how);
}

static bool read_header(const tdi_Pack *pack, tdi_PackHeader *header) {
    const tdi_Mapping *file = &pack->mapping;
    if (file->size < sizeof header->magic || memcmp(file->bytes, TDI_PACK_MAGIC, sizeof header->magic) != 0)
        return td_error_set("%s is not a pack", pack->path);
    if (file->size < sizeof *header)
        return damaged(pack, "it is cut short");
    memcpy(header, file->bytes, sizeof *header);
    if (header->version != TDI_PACK_VERSION)
        return td_error_set("the pack %s is of version %u, from %s engine; expected version %d", pack->path,
                            header->version, header->version > TDI_PACK_VERSION ? "a newer" : "an older",
                            TDI_PACK_VERSION);
    uint64_t size = (uint64_t)header->record_count * sizeof(tdi_PackRecord) +
                    (uint64_t)header->need_count * sizeof(td_Asset) + header->text_size;
    if (header->index_offset > file->size || size > file->size - header->index_offset)
        return damaged(pack, "it is cut short");
    if (header->record_count > TDI_MAX_PACK_ASSETS || header->need_count > INT32_MAX ||
        header->checksum != tdi_pack_checksum(header, file->bytes + header->index_offset, size))
        return damaged(pack, "its index does not match its checksum");
    return true;
}

static const char *take_path(Rest *rest) {
    const char *path = rest->text, *end = memchr(path, 0, (size_t)(rest->text_end - path));
    if (!end || end - path >= TD_MAX_ASSET_PATH)
        return NULL;
    rest->text = end + 1;
    return path;
}

static bool read_item(const tdi_PackRecord *record, uint64_t data_end, Rest *rest, tdi_PackItem *item) {
    if (record->id == 0 || record->id > TDI_ASSET_ID_MASK || record->kind >= TDI_ASSET_KINDS ||
        record->size > TDI_MAX_ASSET_SIZE || record->stored_size > record->size ||
        record->offset > data_end || record->stored_size > data_end - record->offset ||
        record->need_count > rest->need_count)
        return false;
    *item = (tdi_PackItem){.entry = {.id = record->id,
                                     .kind = (td_AssetKind)record->kind,
                                     .former_paths = rest->former_paths,
                                     .former_count = record->former_count,
                                     .needs = rest->needs,
                                     .need_count = (int)record->need_count,
                                     .size = record->size,
                                     .hash = record->hash},
                           .offset = record->offset,
                           .stored_size = record->stored_size};
    memcpy(item->entry.note, record->note, sizeof record->note);
    rest->needs += record->need_count;
    rest->need_count -= record->need_count;
    item->entry.path = take_path(rest);
    for (int i = 0; i < record->former_count; i++)
        if (!(*rest->former_paths++ = take_path(rest)))
            return false;
    return item->entry.path;
}

static size_t count_texts(const char *text, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += text[i] == 0;
    return count;
}

static bool read_index(tdi_Pack *pack, const tdi_PackHeader *header) {
    const uint8_t *records = pack->mapping.bytes + header->index_offset;
    size_t needs_size = header->need_count * sizeof(td_Asset), size = needs_size + header->text_size;
    if (!(pack->needs_and_text = tdi_assets_bytes(size)))
        return false;
    memcpy(pack->needs_and_text, records + header->record_count * sizeof(tdi_PackRecord), size);
    const char *text = (const char *)pack->needs_and_text + needs_size;
    if (!(pack->former_paths = tdi_assets_zeroed(count_texts(text, header->text_size) + 1, sizeof(char *))) ||
        !(pack->items = tdi_assets_zeroed(header->record_count, sizeof *pack->items)))
        return false;
    Rest rest = {pack->needs_and_text, header->need_count, text, text + header->text_size,
                 pack->former_paths};
    for (; pack->count < (int)header->record_count; pack->count++) {
        tdi_PackRecord record;
        memcpy(&record, records + pack->count * sizeof record, sizeof record);
        if (!read_item(&record, header->index_offset, &rest, &pack->items[pack->count]))
            return damaged(pack, "a record of its index is impossible");
    }
    tdi_mapping_forget_pages(&pack->mapping);
    return true;
}

tdi_Pack *tdi_pack_open(const char *path) {
    tdi_Pack *pack = tdi_assets_zeroed(1, sizeof *pack + strlen(path) + 1);
    if (!pack || !tdi_mapping_open(&pack->mapping, path)) {
        free(pack);
        return NULL;
    }
    pack->path = memcpy(pack + 1, path, strlen(path) + 1);
    pack->users = 1;
    tdi_PackHeader header = {0};
    if (read_header(pack, &header) && read_index(pack, &header))
        return pack;
    tdi_pack_leave(pack);
    return NULL;
}

void tdi_pack_leave(tdi_Pack *pack) {
    if (atomic_fetch_sub(&pack->users, 1) > 1)
        return;
    tdi_mapping_close(&pack->mapping);
    free(pack->items);
    free(pack->needs_and_text);
    free((void *)pack->former_paths);
    free(pack);
}
