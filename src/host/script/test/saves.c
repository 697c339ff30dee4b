// The C behind t.save and t.load.
#include "base/platform/file.h"
#include "host/saves/format.h"
#include "host/script/library/files.h"
#include "host/script/vm/game.h"
#include "host/script/vm/natives.h"
#include "sim/store/saved.h"
#include "sim/world/persistent.h"
#include "sim/world/sim.h"
#include "tandem/snapshot.h"

#include <stdlib.h>

static void *tdi_test_save(tdi_Vm *vm, size_t *size) {
    return td_world_save(vm->game->world, td_system_allocator(), size);
}

static void tdi_test_release_save(void *bytes, size_t size) {
    td_release(td_system_allocator(), bytes, size, 1);
}

static bool tdi_test_load(tdi_Vm *vm, const void *bytes, size_t size) {
    bool loaded = td_world_load(vm->game->world, bytes, size);
    tdi_vm_set_world(vm, vm->game->world);
    return loaded;
}

static bool find_file(const tdi_Vm *vm, const char *name, char path[TDI_MAX_PATH]) {
    if (*name == '/' || strstr(name, "..") || strpbrk(name, "\\:"))
        return td_error_set("expected a path within the game's folder, with '/'");
    return tdi_path_format(path, "%s/%s", vm->game->options.folder, name);
}

static bool load_progress(tdi_Vm *vm, const void *bytes, size_t size) {
    td_World *world = vm->game->world;
    bool lossy;
    bool loaded =
        tdi_persistent_check_version(world, bytes, size) && tdi_persistent_load(world, bytes, size, &lossy);
    tdi_vm_set_world(vm, world);
    return loaded;
}

// A player's file is taken whichever game wrote it, so that a copy of a game can use its original's.
static bool load_packed(tdi_Vm *vm, const char *file, size_t file_size) {
    tdi_SaveHeader header = {0};
    memcpy(&header, file, file_size < sizeof header ? file_size : sizeof header);
    header.game[sizeof header.game - 1] = '\0';
    bool is_progress = header.kind == TDI_SAVE_PROGRESS;
    size_t size;
    void *state = tdi_save_unpack(file, file_size, is_progress ? TDI_SAVE_PROGRESS : TDI_SAVE_SLOT,
                                  header.game, vm->game->world->sim->options.max_memory, &size);
    bool loaded = state ? (is_progress ? load_progress : tdi_test_load)(vm, state, size)
                        : td_error_set("the file %s", td_error());
    free(state);
    return loaded;
}

static bool tdi_test_load_file(tdi_Vm *vm, const char *name) {
    char path[TDI_MAX_PATH];
    size_t size;
    char *file = find_file(vm, name, path) ? tdi_file_read(path, &size) : NULL;
    bool loaded =
        file && tdi_game_check_inside(vm->game->options.folder, name) &&
        (strncmp(file, SAVE_MAGIC, 4) == 0 ? tdi_test_load(vm, file, size) : load_packed(vm, file, size));
    free(file);
    return loaded;
}

// 1 if it was written, 0 if there is such a file already, and -1 on failure.
static int tdi_test_keep_file(tdi_Vm *vm, const char *name, const void *bytes, size_t size) {
    char path[TDI_MAX_PATH], folder[TDI_MAX_PATH];
    const char *slash = strrchr(name, '/');
    if (!find_file(vm, name, path) ||
        !tdi_path_format(folder, "%.*s", slash ? (int)(slash - name) : 0, name) ||
        (slash && !tdi_game_check_inside(vm->game->options.folder, folder)))
        return -1;
    return !tdi_file_is_absent(path) ? 0 : tdi_file_write(path, bytes, size) ? 1 : -1;
}

TDI_NATIVES(test_saves) = {
    TDI_NATIVE(void *, tdi_test_save, tdi_Vm *, size_t *),
    TDI_NATIVE(void, tdi_test_release_save, void *, size_t),
    TDI_NATIVE(bool, tdi_test_load, tdi_Vm *, const void *, size_t),
    TDI_NATIVE(bool, tdi_test_load_file, tdi_Vm *, const char *),
    TDI_NATIVE(int, tdi_test_keep_file, tdi_Vm *, const char *, const void *, size_t),
    {0},
};
