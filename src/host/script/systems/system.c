// Declaring systems and tasks that are written in Lua, and running them in the calling thread's VM.
#include "host/script/systems/system.h"

#include "host/script/vm/natives.h"
#include "sim/schedule/system.h"
#include "sim/world/sim.h"
#include "tandem/physics.h"

#include <stdio.h>
#include <stdlib.h>

static bool enter(tdi_LuaSystem *system, const td_World *world, const td_Batch *batch, int entry) {
    tdi_Vm *vm = tdi_lua_take_vm(system->game, world->call ? world->call->worker : -1);
    bool result = false, ok = vm;
    if (TD_LIKELY(vm)) {
        vm->system = system;
        vm->entries++;
        ok = tdi_vm_enter(vm, world, batch, entry, &result);
        if (TD_UNLIKELY(vm->samples) && ok && world->call)
            tdi_lua_judge_speed(vm, system, world);
        vm->system = NULL;
        tdi_lua_return_vm(vm);
    }
    if (TD_UNLIKELY(!ok))
        tdi_escalate(world);
    return result;
}

static void run_system(td_World *world, const td_Batch *batch) {
    tdi_LuaSystem *system = batch->user;
    enter(system, world, batch, system->entry);
}

static bool run_condition(const td_World *world, void *user) {
    tdi_LuaSystem *system = user;
    return enter(system, world, NULL, system->entry + 1);
}

static void run_task(td_World *world, const void *request, void *reply, void *user) {
    tdi_LuaSystem *task = user;
    enter(task, world, &(td_Batch){.message = request, .user = reply}, task->entry);
}

static tdi_LuaSystem *add_system(tdi_LuaGame *game, int entry) {
    tdi_LuaSystem *system = calloc(1, sizeof *system);
    if (!system) {
        td_error_set("out of memory");
        return NULL;
    }
    system->game = game;
    system->entry = entry;
    system->next = game->systems;
    return game->systems = system;
}

static bool tdi_lua_system(tdi_Vm *vm, td_SystemDef *def, int entry, bool has_condition) {
    def->run = run_system;
    def->when = has_condition ? run_condition : NULL;
    def->user = add_system(vm->game, entry);
    return def->user && td_system(vm->game->world, def);
}

static td_Type tdi_lua_task(tdi_Vm *vm, const td_TypeDef *request, td_Type reply, int entry) {
    td_TaskDef def = {*request, reply, run_task, add_system(vm->game, entry)};
    return def.user ? td_task(vm->game->world, &def) : 0;
}

void tdi_lua_free_systems(tdi_LuaGame *game) {
    for (tdi_LuaSystem *system = game->systems, *next; system; system = next) {
        next = system->next;
        tdi_unreserve(td_system_allocator(), system->observations, system->observation_capacity,
                      sizeof *system->observations);
        free(system);
    }
}

// For a system that runs alone, so that no other thread is here.
static void tdi_lua_observe(tdi_Vm *vm, const char *what, const char *where) {
    tdi_LuaSystem *system = vm->system;
    for (int i = 0; i < system->observation_count; i++)
        if (strcmp(system->observations[i].what, what) == 0)
            return;
    if (!tdi_reserve(td_system_allocator(), &system->observations, &system->observation_capacity,
                     system->observation_count, system->observation_count + 1, sizeof *system->observations))
        return;
    tdi_Observation *seen = &system->observations[system->observation_count++];
    snprintf(seen->what, sizeof seen->what, "%s", what);
    snprintf(seen->where, sizeof seen->where, "%s", where);
}

// Null past the last.
static const char *tdi_lua_observation(tdi_Vm *vm, int entry, int index, bool where) {
    const tdi_LuaSystem *system = vm->game->systems;
    while (system && system->entry != entry)
        system = system->next;
    if (!system || index >= system->observation_count)
        return NULL;
    return where ? system->observations[index].where : system->observations[index].what;
}

void tdi_lua_explain(const tdi_LuaGame *game) {
    if (game->workers[0] && !tdi_vm_call(game->workers[0], game->world, "systems.report", "print", NULL))
        td_log(TD_LOG_ERROR, "%s", td_error());
}

// Only where the game has not done it already.
static bool tdi_lua_install_physics(tdi_Vm *vm) {
    td_World *world = vm->game->world;
    return tdi_plan_find(&world->sim->plan, "physics_move") || td_physics_install(world);
}

TDI_NATIVES(systems) = {
    TDI_NATIVE(bool, tdi_lua_system, tdi_Vm *, td_SystemDef *, int, bool),
    TDI_NATIVE(td_Type, tdi_lua_task, tdi_Vm *, const td_TypeDef *, td_Type, int),
    TDI_NATIVE(void, tdi_lua_observe, tdi_Vm *, const char *, const char *),
    TDI_NATIVE(const char *, tdi_lua_observation, tdi_Vm *, int, int, bool),
    TDI_NATIVE(bool, tdi_lua_install_physics, tdi_Vm *),
    TDI_NATIVE(void, td_fold, td_World *, int, double),
    {0},
};
