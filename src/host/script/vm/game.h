// What the VMs of one game share.
#pragma once

#include "base/platform/thread.h"
#include "host/script/script.h"
#include "host/script/vm/vm.h"

typedef struct tdi_LuaSource {
    char *name;
    char *text; // rewritten; null until it has been read
    size_t size;
    char *original; // as its author wrote it
    bool of_simulation;
} tdi_LuaSource;

struct tdi_LuaGame {
    tdi_LuaOptions options;
    td_World *world;
    struct tdi_LuaSystem *systems;

    tdi_Vm *workers[TD_MAX_THREADS]; // each is its worker's alone; the first VM is worker 0's
    tdi_Mutex lock;                  // for the rest
    tdi_Vm *spares;                  // idle VMs for tasks, and for a worker whose own is busy
    atomic_size_t view_memory;       // of the view's VM, after its last frame
    tdi_LuaSource *sources;
    int source_count, source_capacity;
    td_StringId script_warnings[64]; // the latest that td.script has logged
    unsigned script_warning_count;
};

// A VM that may run rules on the calling thread, which is `worker`, or -1 for a background thread.
tdi_Vm *tdi_lua_take_vm(tdi_LuaGame *game, int worker);
void tdi_lua_return_vm(tdi_Vm *vm);

// The rewritten text of a file of the game. Each is read once, so that all VMs load the same. `name` is
// relative to the folder, and the caller has checked that it stays inside. Null, with a message, on failure.
const char *tdi_lua_source(tdi_Vm *vm, const char *name, size_t *size);
bool tdi_lua_source_exists(tdi_Vm *vm, const char *name);
void tdi_lua_free_sources(tdi_LuaGame *game);

// A line, from 1, of a file that has been read, as its author wrote it and without its end. Null if none.
const char *tdi_lua_source_line(tdi_Vm *vm, const char *name, int line, size_t *size);

// Puts the game's folder in front of this thread's message, if that begins with one of its files.
bool tdi_lua_place_error(tdi_LuaGame *game);
