#include "base/assets/heap.h"
#include "base/assets/pack.h"
#include "base/assets/pack_format.h"
#include "base/platform/clock.h"
#include "base/platform/process.h"
#include "base/platform/stamp.h"
#include "base/platform/system.h"
#include "tandem/containers.h"

#include <string.h>

#define HASTEN_EVERY (2 << 20) // bytes

typedef struct Content {
    uint64_t hash, stored_hash;
} Content;

struct tdi_PackWriter {
    FILE *file;
    uint64_t offset, hastened;
    tdi_TextBuilder records, needs, text;
    td_HashMap ids;     // a set
    td_HashMap offsets; // by Content, so that equal files are stored once
    bool failed;
    char path[TDI_MAX_PATH], draft[TDI_MAX_PATH];
};

static bool put(tdi_PackWriter *writer, const void *bytes, size_t size) {
    if (writer->offset - writer->hastened > HASTEN_EVERY) {
        writer->hastened = writer->offset;
        tdi_file_hasten(writer->file);
    }
    writer->offset += size;
    if (size == 0 || fwrite(bytes, 1, size, writer->file) == size)
        return true;
    writer->failed = true;
    return tdi_errno_failure("write", writer->path);
}

static void end(tdi_PackWriter *writer) {
    tdi_text_free(&writer->records);
    tdi_text_free(&writer->needs);
    tdi_text_free(&writer->text);
    td_hash_map_free(&writer->ids);
    td_hash_map_free(&writer->offsets);
    free(writer);
}

void tdi_pack_abandon(tdi_PackWriter *writer) {
    if (!writer)
        return;
    if (writer->file)
        fclose(writer->file);
    if (!tdi_file_is_absent(writer->draft))
        tdi_file_remove(writer->draft);
    end(writer);
}

tdi_PackWriter *tdi_pack_begin(const char *path) {
    tdi_PackWriter *writer = tdi_assets_zeroed(1, sizeof *writer);
    if (!writer)
        return NULL;
    td_Allocator *heap = td_system_allocator();
    writer->records = writer->needs = writer->text = (tdi_TextBuilder){.allocator = heap};
    writer->ids = td_hash_map(heap, sizeof(td_Asset), 0);
    writer->offsets = td_hash_map(heap, sizeof(Content), sizeof(uint64_t));
    if (tdi_path_format(writer->path, "%s", path) &&
        tdi_path_format(writer->draft, "%s-%x-%llx.tmp", path, (unsigned)tdi_process_id(),
                        (unsigned long long)tdi_clock_ns()) &&
        ((writer->file = tdi_system_open(writer->draft, true)) || tdi_errno_failure("write", path)) &&
        put(writer, &(tdi_PackHeader){0}, sizeof(tdi_PackHeader)))
        return writer;
    tdi_pack_abandon(writer);
    return NULL;
}

static bool is_path(const char *path) {
    return strlen(path) < TD_MAX_ASSET_PATH ||
           td_error_set("the path %.60s... is %zu bytes long; expected at most %d", path, strlen(path),
                        TD_MAX_ASSET_PATH - 1);
}

static bool can_add(const tdi_PackWriter *writer, const tdi_AssetEntry *entry, const char *path,
                    size_t size) {
    for (int i = 0; i < entry->former_count; i++)
        if (!is_path(entry->former_paths[i]))
            return false;
    if (entry->id == 0 || entry->id > TDI_ASSET_ID_MASK || td_hash_map_get(&writer->ids, &entry->id))
        return td_error_set("%s has the id @%llx; expected one of 53 bits that no other asset has", path,
                            (unsigned long long)entry->id);
    if (entry->size > TDI_MAX_ASSET_SIZE || size > entry->size || (unsigned)entry->kind >= TDI_ASSET_KINDS)
        return td_error_set("%s is not as tdi_packer_store() gives it", path);
    if (writer->ids.keys.count == TDI_MAX_PACK_ASSETS || entry->former_count > TDI_MAX_FORMER_PATHS ||
        writer->text.length + writer->needs.length > INT32_MAX)
        return td_error_set("the index of %s has no room for %s", writer->path, path);
    return is_path(path);
}

static bool put_once(tdi_PackWriter *writer, tdi_PackRecord *record, const void *stored) {
    Content content = {record->hash, tdi_pack_hash(stored, record->stored_size, 0)};
    const uint64_t *earlier = td_hash_map_get(&writer->offsets, &content);
    record->offset = earlier ? *earlier : writer->offset;
    return earlier || (td_hash_map_put(&writer->offsets, &content, &record->offset) &&
                       put(writer, stored, record->stored_size));
}

bool tdi_pack_add(tdi_PackWriter *writer, const tdi_AssetEntry *entry, const void *stored, size_t size) {
    const char *path = entry->path ? entry->path : "";
    tdi_PackRecord record = {.id = entry->id,
                             .hash = entry->hash,
                             .size = (uint32_t)entry->size,
                             .stored_size = (uint32_t)size,
                             .need_count = (uint32_t)entry->need_count,
                             .former_count = (uint16_t)entry->former_count,
                             .kind = (uint16_t)entry->kind};
    memcpy(record.note, entry->note, sizeof record.note);
    if (!can_add(writer, entry, path, size) || !put_once(writer, &record, stored) ||
        !td_hash_map_put(&writer->ids, &entry->id, NULL))
        return false;
    tdi_text_append_n(&writer->records, (const char *)&record, sizeof record);
    if (entry->need_count)
        tdi_text_append_n(&writer->needs, (const char *)entry->needs, entry->need_count * sizeof(td_Asset));
    tdi_text_append_n(&writer->text, path, strlen(path) + 1);
    for (int i = 0; i < entry->former_count; i++)
        tdi_text_append_n(&writer->text, entry->former_paths[i], strlen(entry->former_paths[i]) + 1);
    writer->failed |= writer->records.failed || writer->needs.failed || writer->text.failed;
    return !writer->failed;
}

static bool put_index(tdi_PackWriter *writer) {
    tdi_PackHeader header = {.version = TDI_PACK_VERSION,
                             .record_count = (uint32_t)writer->ids.keys.count,
                             .index_offset = writer->offset,
                             .need_count = (uint32_t)(writer->needs.length / sizeof(td_Asset)),
                             .text_size = (uint32_t)writer->text.length};
    memcpy(header.magic, TDI_PACK_MAGIC, sizeof header.magic);
    tdi_TextBuilder *index = &writer->records;
    tdi_text_append_n(index, tdi_text_string(&writer->needs), writer->needs.length);
    tdi_text_append_n(index, tdi_text_string(&writer->text), writer->text.length);
    header.checksum = tdi_pack_checksum(&header, index->data, index->length);
    return !index->failed && put(writer, index->data, index->length) &&
           (fseek(writer->file, 0, SEEK_SET) == 0 || tdi_errno_failure("write", writer->path)) &&
           put(writer, &header, sizeof header);
}

// Windows will not replace a file that is mapped, but lets it be moved aside.
static bool put_in_place(const tdi_PackWriter *writer) {
    char aside[TDI_MAX_PATH];
    tdi_FileInfo info;
    if (tdi_file_rename(writer->draft, writer->path))
        return true;
    if (tdi_file_is_absent(writer->path) || !tdi_file_info(writer->path, &info) || info.is_folder ||
        !tdi_path_format(aside, "%s.tmp", writer->draft) || !tdi_file_rename(writer->path, aside))
        return false;
    bool is_in_place = tdi_file_rename(writer->draft, writer->path);
    if (is_in_place)
        tdi_file_remove(aside);
    else
        tdi_file_rename(aside, writer->path);
    return is_in_place;
}

// It does not wait for the disk: the checksums show what a power cut has spoilt.
bool tdi_pack_finish(tdi_PackWriter *writer) {
    bool written = !writer->failed && put_index(writer);
    if (fclose(writer->file) != 0 && written)
        written = tdi_errno_failure("write", writer->path);
    writer->file = NULL;
    written = written && put_in_place(writer);
    if (written)
        end(writer);
    else
        tdi_pack_abandon(writer);
    return written;
}
