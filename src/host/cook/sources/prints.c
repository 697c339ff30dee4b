#include "host/cook/sources/prints.h"

#include "base/assets/asset.h"
#include "base/core/bits.h"
#include "base/core/text.h"
#include "base/platform/overwrite.h"
#include "host/assets/names.h"
#include "host/cook/hash.h"

#include <stdlib.h>
#include <string.h>

#define FORMAT 1 // the seed of the checksum that ends the file
#define FILES_A_JOB 32
#define MOST_READ_EARLY (4 << 20) // bytes, so that many threads need little memory
#define MOST_SKETCHED (1 << 18)

typedef struct Row {
    uint64_t key;
    tdi_Print print;
} Row;

typedef struct Look {
    const tdi_Place *file;
    tdi_Print print;
    bool is_early; // it may leave a big file unread
    bool is_taken, is_same;
} Look;

typedef struct Survey {
    const tdi_Prints *prints;
    const tdi_FileTree *tree;
    td_Array looks;
} Survey;

tdi_Prints tdi_prints_read(const char *file) {
    td_HashMap map = td_hash_map(td_system_allocator(), sizeof(uint64_t), sizeof(tdi_Print));
    tdi_Prints prints = {map, map};
    size_t size = 0;
    Row *rows = file ? (Row *)tdi_file_read(file, &size) : NULL;
    size_t count = size / sizeof *rows;
    bool is_whole = rows && size % sizeof *rows == sizeof(uint64_t) &&
                    *(uint64_t *)(rows + count) == tdi_cook_hash(FORMAT, rows, count * sizeof *rows);
    for (size_t i = 0; is_whole && i < count; i++)
        td_hash_map_put(&prints.before, &rows[i].key, &rows[i].print);
    free(rows);
    return prints;
}

void tdi_prints_write(const tdi_Prints *prints, const char *file) {
    if (!prints->has_news)
        return;
    tdi_TextBuilder bytes = {.allocator = td_system_allocator()};
    for (int i = 0; i < prints->now.keys.count; i++) {
        Row row = {((uint64_t *)prints->now.keys.items)[i], ((tdi_Print *)prints->now.values.items)[i]};
        tdi_text_append_n(&bytes, (const char *)&row, sizeof row);
    }
    uint64_t sum = tdi_cook_hash(FORMAT, tdi_text_string(&bytes), bytes.length);
    tdi_text_append_n(&bytes, (const char *)&sum, sizeof sum);
    FILE *stream = bytes.failed ? NULL : tdi_file_overwrite(file);
    if (stream)
        tdi_file_close(stream, file, fwrite(bytes.data, 1, bytes.length, stream) == bytes.length);
    tdi_text_free(&bytes);
}

void tdi_prints_free(tdi_Prints *prints) {
    td_hash_map_free(&prints->before);
    td_hash_map_free(&prints->now);
}

// Git may give text either kind of line end.
static size_t drop_returns(char *bytes, size_t size) {
    if (memchr(bytes, 0, size) || !memchr(bytes, '\r', size))
        return size;
    size_t kept = 0;
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != '\r')
            bytes[kept++] = bytes[i];
    return kept;
}

static void sketch(const char *bytes, size_t size, uint32_t least[TDI_SKETCH_SIZE]) {
    for (size_t at = 0; at + 16 <= size && at < MOST_SKETCHED; at++) {
        uint64_t halves[2];
        memcpy(halves, bytes + at, sizeof halves);
        uint64_t hash = tdi_mix64(halves[0] * UINT64_C(0x9e3779b97f4a7c15) + halves[1]);
        uint32_t *slot = &least[hash % TDI_SKETCH_SIZE], value = (uint32_t)(hash >> 32);
        *slot = *slot && *slot < value ? *slot : value;
    }
}

static bool read_print(const char *full, tdi_Print *print) {
    size_t size;
    // A pipe has no size, and would never open.
    char *bytes = print->size > 0 && print->size <= TDI_MAX_ASSET_SIZE ? tdi_file_read(full, &size) : NULL;
    if (!bytes)
        return false;
    if (!tdi_name_is_opaque(full)) {
        size = drop_returns(bytes, size);
        sketch(bytes, size, print->sketch);
    }
    print->hash = tdi_cook_hash(0, bytes, size);
    free(bytes);
    return true;
}

static uint64_t key_of(const char *path) {
    return tdi_cook_hash(0, path, strlen(path));
}

// It changes nothing, so threads may do it side by side.
static void look(const tdi_Prints *prints, const tdi_FileTree *tree, const uint64_t *hash, Look *at) {
    char full[TDI_MAX_PATH];
    tdi_FileInfo info;
    if (!tdi_file_tree_locate(tree, at->file, full) || !tdi_file_info(full, &info))
        return;
    at->print = (tdi_Print){info.size, (uint64_t)info.modified_ns, info.serial};
    const tdi_Print *known = tdi_prints_earlier(prints, at->file->path);
    at->is_same = known && memcmp(known, &at->print, offsetof(tdi_Print, hash)) == 0;
    at->is_taken = true;
    if (at->is_same)
        at->print = *known;
    else if (hash && tdi_name_is_opaque(full))
        at->print.hash = *hash;
    else
        at->is_taken = !(at->is_early && info.size > MOST_READ_EARLY) && read_print(full, &at->print);
}

static bool keep(tdi_Prints *prints, const Look *at) {
    prints->has_news |= at->is_taken && !at->is_same;
    return at->is_taken && td_hash_map_put(&prints->now, &(uint64_t){key_of(at->file->path)}, &at->print);
}

bool tdi_prints_take(tdi_Prints *prints, const tdi_FileTree *tree, const tdi_Place *file,
                     const uint64_t *hash, tdi_Print *print) {
    const tdi_Print *known = td_hash_map_get(&prints->now, &(uint64_t){key_of(file->path)});
    Look at = {file};
    if (!known)
        look(prints, tree, hash, &at);
    *print = known ? *known : at.print;
    return known || keep(prints, &at);
}

static void look_at_some(int begin, int end, void *user) {
    const Survey *survey = user;
    for (int i = begin; i < end; i++)
        look(survey->prints, survey->tree, NULL, td_array_at(&survey->looks, i));
}

void tdi_prints_take_ahead(tdi_Prints *prints, tdi_Ids *ids, td_Jobs *jobs) {
    Survey survey = {prints, ids->tree, td_array(td_system_allocator(), sizeof(Look))};
    for (int i = 0; i < ids->records.count; i++) {
        Look at = {tdi_file_tree_at(ids->tree, tdi_ids_at(ids, i)->path), .is_early = true};
        if (at.file && !at.file->is_folder)
            td_array_push(&survey.looks, &at);
    }
    td_parallel_for(jobs, survey.looks.count, FILES_A_JOB, look_at_some, &survey);
    for (int i = 0; i < survey.looks.count; i++)
        keep(prints, td_array_at(&survey.looks, i));
    td_array_free(&survey.looks);
}

const tdi_Print *tdi_prints_earlier(const tdi_Prints *prints, const char *path) {
    return td_hash_map_get(&prints->before, &(uint64_t){key_of(path)});
}

int tdi_prints_likeness(const tdi_Print *a, const tdi_Print *b) {
    int same = 0;
    for (int i = 0; i < TDI_SKETCH_SIZE; i++)
        same += a->sketch[i] && a->sketch[i] == b->sketch[i];
    return same;
}
