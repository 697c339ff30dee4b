// A game's Lua: its life, and the VMs that run its rules.
#include "host/script/vm/game.h"

#include "host/script/systems/system.h"

#include <stdlib.h>
#include <string.h>

tdi_LuaOptions tdi_lua_defaults(void) {
    return (tdi_LuaOptions){.folder = ".", .jit = true, .max_memory = (size_t)256 << 20};
}

tdi_LuaGame *tdi_lua_create(const tdi_LuaOptions *options) {
    size_t size = strlen(options->folder) + 1;
    tdi_LuaGame *game = calloc(1, sizeof *game + size);
    if (!game) {
        td_error_set("%s: out of memory", options->folder);
        return NULL;
    }
    game->options = *options;
    game->options.folder = memcpy(game + 1, options->folder, size);
    return game;
}

void tdi_lua_destroy(tdi_LuaGame *game) {
    if (!game)
        return;
    for (int i = 0; i < TD_MAX_THREADS; i++)
        tdi_vm_destroy(game->workers[i]);
    for (tdi_Vm *vm = game->spares, *next; vm; vm = next) {
        next = vm->next_spare;
        tdi_vm_destroy(vm);
    }
    tdi_lua_free_systems(game);
    tdi_lua_free_sources(game);
    free(game);
}

bool tdi_lua_declare(tdi_LuaGame *game, td_World *world) {
    game->world = world;
    game->workers[0] = tdi_vm_create(game, TDI_VM_FIRST);
    return game->workers[0];
}

bool tdi_lua_start(tdi_LuaGame *game) {
    return tdi_vm_call(game->workers[0], game->world, "boot", "start", NULL);
}

bool tdi_lua_has_worker(const tdi_LuaGame *game, int worker) {
    return game->workers[worker];
}

void tdi_lua_prepare_worker(tdi_LuaGame *game, int worker) {
    if (!game->workers[worker])
        game->workers[worker] = tdi_vm_create(game, TDI_VM_WORKER);
}

static tdi_Vm *take_spare(tdi_LuaGame *game) {
    tdi_mutex_lock(&game->lock);
    tdi_Vm *vm = game->spares;
    game->spares = vm ? vm->next_spare : NULL;
    tdi_mutex_unlock(&game->lock);
    vm = vm ? vm : tdi_vm_create(game, TDI_VM_WORKER);
    if (vm)
        vm->spare = true;
    return vm;
}

// A worker's own VM is busy when a rule has called the game's C, and that runs other jobs while it waits.
tdi_Vm *tdi_lua_take_vm(tdi_LuaGame *game, int worker) {
    if (TD_UNLIKELY(worker >= 0 && !game->workers[worker])) {
        game->workers[worker] = tdi_vm_create(game, TDI_VM_WORKER);
        if (!game->workers[worker])
            return NULL;
    }
    if (TD_UNLIKELY(worker < 0 || game->workers[worker]->busy))
        return take_spare(game);
    game->workers[worker]->busy = true;
    return game->workers[worker];
}

void tdi_lua_return_vm(tdi_Vm *vm) {
    vm->busy = false;
    if (TD_LIKELY(!vm->spare))
        return;
    tdi_LuaGame *game = vm->game;
    tdi_mutex_lock(&game->lock);
    vm->next_spare = game->spares;
    game->spares = vm;
    tdi_mutex_unlock(&game->lock);
}

tdi_LuaMemory tdi_lua_memory(tdi_LuaGame *game) {
    tdi_LuaMemory memory = {.view = game->view_memory};
    for (int i = 0; i < TD_MAX_THREADS; i++)
        memory.rules += game->workers[i] ? game->workers[i]->memory_used : 0;
    tdi_mutex_lock(&game->lock);
    for (const tdi_Vm *vm = game->spares; vm; vm = vm->next_spare)
        memory.rules += vm->memory_used;
    tdi_mutex_unlock(&game->lock);
    return memory;
}
