// Making a VM, and calling into it.
#include "base/assets/manager.h"
#include "host/script/systems/staging.h"
#include "host/script/systems/system.h"
#include "host/script/vm/memory.h"
#include "host/script/vm/modules.h"
#include "host/script/vm/zones.h"
#include "sim/world/sim.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdlib.h>

// Lets an error be described after memory has run out.
#define MEMORY_FOR_ERRORS ((size_t)32 << 20)

static int renew_thread(lua_State *lua) {
    tdi_Vm *vm = lua_touserdata(lua, 1);
    lua_State *thread = lua_newthread(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, "thread");
    vm->thread = thread;
    return 0;
}

static void push_function(lua_State *lua, const char *module, const char *function) {
    lua_getglobal(lua, "require");
    lua_pushstring(lua, module);
    lua_call(lua, 1, 1);
    lua_getfield(lua, -1, function);
    lua_remove(lua, -2);
}

static int boot(lua_State *lua) {
    luaL_openlibs(lua);
    tdi_modules_install(lua, lua_touserdata(lua, 1));
    push_function(lua, "boot", "prepare");
    lua_call(lua, 0, 0);
    return renew_thread(lua);
}

static bool protect(tdi_Vm *vm, lua_CFunction function, void *argument) {
    if (lua_cpcall(vm->lua, function, argument) == 0)
        return true;
    td_error_set("in the engine's Lua: %s",
                 lua_isstring(vm->lua, -1) ? lua_tostring(vm->lua, -1) : "an error");
    lua_pop(vm->lua, 1);
    return false;
}

tdi_Vm *tdi_vm_create(tdi_LuaGame *game, tdi_VmRole role) {
    tdi_Vm *vm = td_allocate(td_system_allocator(), sizeof *vm, _Alignof(tdi_Vm));
    if (!vm)
        return NULL;
    *vm = (tdi_Vm){
        .game = game, .role = role, .lua = luaL_newstate(), .memory_limit = game->options.max_memory};
    if (!vm->lua) {
        td_error_set("%s: no memory for a Lua state", game->options.folder);
        tdi_vm_destroy(vm);
        return NULL;
    }
    tdi_vm_limit_memory(vm);
    tdi_vm_set_world(vm, NULL);
    vm->state.fuel = TDI_VM_FUEL;
    if (!protect(vm, boot, vm) || !tdi_vm_call(vm, NULL, "boot", "load", NULL)) {
        tdi_vm_destroy(vm);
        return NULL;
    }
    if (TD_DEVELOPMENT && game->options.jit && role <= TDI_VM_WORKER)
        tdi_lua_watch_interpreter(vm);
    return vm;
}

void tdi_vm_destroy(tdi_Vm *vm) {
    if (!vm)
        return;
    if (vm->data.end_vm)
        vm->data.end_vm(vm);
    if (vm->lua)
        tdi_vm_close_state(vm);
    td_release(td_system_allocator(), vm, sizeof *vm, _Alignof(tdi_Vm));
}

void tdi_vm_set_world(tdi_Vm *vm, const td_World *world) {
    if (world)
        vm->world = *world;
    else
        vm->world =
            (td_World){.access = tdi_no_access, .mode = MODE_TASK, .foundation = vm->game->world->foundation};
    vm->world.refused = &vm->state.refused;
    vm->state.world = &vm->world;
    vm->state.epoch++;
    const td_Assets *assets = vm->world.foundation->assets;
    vm->state.mounts = assets ? tdi_assets_generation(assets) : 0;
    const Sim *sim = vm->world.sim;
    vm->state.input = !sim ? NULL : vm->world.call ? sim->tick.input : sim->input;
    vm->state.later_substep = sim && vm->world.call && sim->tick.substep;
}

static int describe_failure(lua_State *lua) {
    tdi_Vm *vm = lua_touserdata(lua, 1);
    push_function(lua, "explain", "failure");
    lua_getfield(lua, LUA_REGISTRYINDEX, "thread");
    if (lua_status(vm->thread) == LUA_YIELD)
        lua_pushliteral(lua, "coroutine.yield() was called outside a coroutine; to wait, use td.script()");
    else if (lua_status(vm->thread) == 0)
        lua_getfield(lua, LUA_REGISTRYINDEX, "fatal");
    else
        lua_xmove(vm->thread, lua, 1);
    lua_call(lua, 2, 1);
    td_error_set("%s", lua_tostring(lua, -1));
    return 0;
}

static __attribute__((cold, noinline)) bool report_failure(tdi_Vm *vm) {
    bool starved = vm->state.starved;
    size_t limit = vm->memory_limit;
    vm->memory_limit = (vm->memory_used > limit ? vm->memory_used : limit) + MEMORY_FOR_ERRORS;
    if (vm->was_refused)
        td_error_set("%s: out of memory: scripts may use %zu MiB, and one step asked for far more",
                     vm->game->options.folder, limit >> 20);
    else if (protect(vm, describe_failure, vm))
        tdi_lua_place_error(vm->game);
    if (!protect(vm, renew_thread, vm))
        vm->thread = NULL;
    if (starved)
        tdi_vm_recover_memory(vm);
    vm->memory_limit = limit;
    return false;
}

// Runs the function that is on the thread's stack.
static bool resume(tdi_Vm *vm, const td_World *world, const td_Batch *batch, int arguments, bool *result) {
    tdi_VmState *state = &vm->state;
    tdi_vm_set_world(vm, world);
    state->batch = batch;
    state->call = state->epoch;
    state->row = 0;
    state->fuel = TDI_VM_FUEL;
    state->refused = state->fatal = state->starved = false;
    tdi_staging_begin(vm);
    if (TDI_PROFILING)
        tdi_vm_zones_enter(vm);
    bool ok = lua_resume(vm->thread, arguments) == 0 && !state->fatal;
    if (TD_UNLIKELY(state->profiled))
        tdi_vm_zones_leave(vm);
    if (TD_LIKELY(ok)) {
        if (result)
            *result = lua_gettop(vm->thread) > 0 && lua_toboolean(vm->thread, 1);
        lua_settop(vm->thread, 0);
        ok = state->staged_end == state->staged || tdi_staging_flush(vm);
    } else {
        report_failure(vm);
    }
    if (vm->data.end_call)
        vm->data.end_call(vm);
    state->batch = NULL;
    return ok;
}

static bool check_thread(tdi_Vm *vm) {
    return TD_LIKELY(vm->thread) || protect(vm, renew_thread, vm);
}

bool tdi_vm_enter(tdi_Vm *vm, const td_World *world, const td_Batch *batch, int entry, bool *result) {
    if (!check_thread(vm))
        return false;
    lua_rawgeti(vm->thread, LUA_REGISTRYINDEX, entry);
    return resume(vm, world, batch, 0, result);
}

typedef struct NamedCall {
    tdi_Vm *vm;
    const char *module, *function;
    void *argument;
} NamedCall;

static int push_named_call(lua_State *lua) {
    const NamedCall *call = lua_touserdata(lua, 1);
    push_function(lua, call->module, call->function);
    lua_pushlightuserdata(lua, call->argument);
    lua_xmove(lua, call->vm->thread, 2);
    return 0;
}

bool tdi_vm_call(tdi_Vm *vm, const td_World *world, const char *module, const char *function,
                 void *argument) {
    if (!check_thread(vm) || !protect(vm, push_named_call, &(NamedCall){vm, module, function, argument}))
        return false;
    tdi_FloatMode mode = tdi_float_mode_standard();
    bool ok = resume(vm, world, NULL, 1, NULL);
    tdi_float_mode_restore(mode);
    return ok;
}
