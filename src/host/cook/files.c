// Source files are known by the hash of their contents. A stamp that is unchanged, and was settled when the
// file was read, saves reading it again.
#include "base/platform/stamp.h"
#include "host/cook/hash.h"
#include "host/cook/state.h"
#include "tandem/sort.h"

enum {
    READ_ATTEMPTS = 4
};

typedef struct Reading {
    uint64_t mark, hash; // a mark of 0 proves nothing
} Reading;

typedef struct File {
    const char *path;
    Reading stored, latest;
    bool is_input, is_current;
} File;

// Under the lock. Null for want of memory.
static File *file_at(tdi_Cook *cook, const char *path) {
    if (!cook->files.keys.item_size)
        cook->files = td_hash_map(&cook->files_arena.allocator, sizeof(uint64_t), sizeof(File));
    uint64_t key = tdi_cook_hash_text(0, path);
    File *file = td_hash_map_get(&cook->files, &key);
    if (file)
        return file;
    File fresh = {tdi_arena_text(&cook->files_arena, path)};
    return tdi_cook_got(cook, fresh.path ? td_hash_map_put(&cook->files, &key, &fresh) : NULL);
}

static void load_row(const tdi_DatabaseRow *row, void *cook) {
    File *file = row->size == sizeof(Reading) ? file_at(cook, row->name) : NULL;
    if (file)
        memcpy(&file->stored, row->bytes, sizeof(Reading));
}

void tdi_cook_files_load(tdi_Cook *cook) {
    tdi_database_visit(cook->database, TDI_TABLE_FILES, load_row, cook);
}

// Makes it an input, and gives what is known. `reading` may be null.
static File visit(tdi_Cook *cook, const char *path, const Reading *reading) {
    tdi_mutex_lock(&cook->files_lock);
    File *file = file_at(cook, path), copy = {0};
    if (file) {
        file->is_input = true;
        if (reading) {
            file->latest = *reading;
            file->is_current = true;
        }
        copy = *file;
    }
    tdi_mutex_unlock(&cook->files_lock);
    return copy;
}

void tdi_cook_file_look_for(tdi_Cook *cook, const char *path) {
    visit(cook, path, NULL);
}

// The system's message names the whole path, which differs between machines.
static bool keep_only_reason(void) {
    const char *colon = strrchr(td_error(), ':');
    return td_error_set("it cannot be read%s", colon ? colon : "");
}

static bool stamp_of(const tdi_Cook *cook, const char *path, char whole[TDI_MAX_PATH], tdi_FileStamp *stamp) {
    return tdi_sources_locate(cook->sources, path, whole) && tdi_file_stamp(whole, stamp);
}

bool tdi_cook_file_exists(tdi_Cook *cook, const char *path) {
    visit(cook, path, NULL);
    return tdi_sources_has(cook->sources, path);
}

uint64_t tdi_cook_file_size(const tdi_Cook *cook, const char *path) {
    char whole[TDI_MAX_PATH];
    tdi_FileStamp stamp;
    return stamp_of(cook, path, whole, &stamp) ? stamp.size : 0;
}

static bool check_stamp(const tdi_FileStamp *stamp) {
    if (!stamp->is_regular)
        return td_error_set("it is a folder, a pipe or a device; expected a file");
    return stamp->size <= TDI_MAX_SOURCE_SIZE ||
           td_error_set("it has %llu bytes; expected at most %llu", (unsigned long long)stamp->size,
                        (unsigned long long)TDI_MAX_SOURCE_SIZE);
}

static bool read_whole(tdi_Cook *cook, tdi_Input *input, tdi_Arena *arena, Reading *reading) {
    for (int attempt = 0; attempt < READ_ATTEMPTS; attempt++) {
        char whole[TDI_MAX_PATH];
        tdi_FileStamp stamp;
        uint64_t size;
        if (!stamp_of(cook, input->path, whole, &stamp))
            return keep_only_reason();
        uint8_t *bytes = check_stamp(&stamp) ? td_allocate(&arena->allocator, stamp.size + 1, 16) : NULL;
        if (!bytes)
            return false;
        if (!tdi_file_peek(whole, bytes, stamp.size + 1, &size))
            return keep_only_reason();
        if (size != stamp.size)
            continue;
        bytes[size] = 0;
        input->bytes = bytes;
        input->size = size;
        *reading = (Reading){stamp.is_settled ? stamp.mark : 0, tdi_cook_hash(0, bytes, size)};
        return true;
    }
    return td_error_set("it keeps changing while it is read");
}

const tdi_Input *tdi_cook_file_read(tdi_Cook *cook, const char *path, tdi_Arena *arena, uint64_t *hash) {
    visit(cook, path, NULL);
    tdi_Input input = {tdi_arena_text(arena, path)};
    Reading reading = {0};
    if (!input.path)
        return NULL;
    if (cook->stand_in && strcmp(cook->stand_in->path, path) == 0) {
        input.size = cook->stand_in->size;
        if (!(input.bytes = tdi_arena_copy(arena, cook->stand_in->bytes, input.size)))
            return NULL;
    } else if (!read_whole(cook, &input, arena, &reading)) {
        return NULL;
    }
    *hash = visit(cook, path, &reading).latest.hash;
    return tdi_arena_copy(arena, &input, sizeof input);
}

bool tdi_cook_file_hash(tdi_Cook *cook, const char *path, uint64_t *hash) {
    File file = visit(cook, path, NULL);
    char whole[TDI_MAX_PATH];
    tdi_FileStamp stamp;
    if (!file.is_current && file.stored.mark && stamp_of(cook, path, whole, &stamp) &&
        stamp.mark == file.stored.mark)
        file = visit(cook, path, &file.stored);
    *hash = file.latest.hash;
    if (file.is_current)
        return true;
    tdi_Arena arena = tdi_arena(TDI_MAX_COOKING_MEMORY);
    bool ok = tdi_cook_file_read(cook, path, &arena, hash);
    tdi_arena_free(&arena);
    return ok;
}

static int compare_paths(const void *a, const void *b, void *user) {
    (void)user;
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void store_file(tdi_Cook *cook, const File *file) {
    if (file->latest.mark && memcmp(&file->latest, &file->stored, sizeof(Reading)) != 0)
        tdi_database_put(cook->database, TDI_TABLE_FILES,
                         &(tdi_DatabaseRow){file->path, 0, &file->latest, sizeof(Reading)});
    else if (!file->latest.mark && file->stored.mark)
        tdi_database_remove(cook->database, TDI_TABLE_FILES, file->path, 0);
}

void tdi_cook_files_finish(tdi_Cook *cook) {
    const File *files = cook->files.values.items;
    int count = 0, known = cook->files.values.count;
    const char **inputs = tdi_cook_got(cook, tdi_arena_zeroed(&cook->arena, (size_t)known, sizeof *inputs));
    for (int i = 0; inputs && i < known; i++) {
        store_file(cook, &files[i]);
        if (files[i].is_input)
            inputs[count++] = files[i].path;
        if (files[i].is_current && tdi_cook_index(&cook->link_by_path, files[i].path) >= 0)
            tdi_sources_note(cook->sources, files[i].path, files[i].latest.hash);
    }
    td_sort(inputs, count, sizeof *inputs, compare_paths, NULL);
    cook->result.inputs = inputs;
    cook->result.input_count = count;
}
