// When an allocation is refused, LuaJIT may write its message over a live frame of the stack. So one
// that passes the limit is granted, and sets a hook, which looks into it at the script's next instruction.
// Compiled code runs no hooks, but returns to the interpreter in each cycle of the collector.
#include "host/script/vm/memory.h"

#include "host/script/vm/game.h"
#include "host/script/vm/zones.h"

#include <luajit.h>

// Beyond this it is safer to refuse.
static size_t ceiling_for(size_t limit) {
    return 4 * limit + ((size_t)512 << 20);
}

// The gap keeps a script that lives close to its limit from collecting at every step.
static size_t alarm_for(size_t limit) {
    return limit + limit / 8;
}

// The engine's own Lua is left to finish what it is doing.
static void check_memory(lua_State *lua, lua_Debug *event) {
    void *user;
    lua_getallocf(lua, &user);
    tdi_Vm *vm = user;
    if (!lua_getinfo(lua, "Sl", event) || event->source[0] != '@')
        return;
    lua_gc(lua, LUA_GCCOLLECT, 0);
    lua_sethook(lua, vm->usual_hook.function, vm->usual_hook.mask, vm->usual_hook.count);
    if (vm->memory_used <= vm->memory_limit)
        return;
    vm->state.starved = vm->state.fatal = true;
    lua_pushfstring(lua, "%s:%d: not enough memory", event->source + 1, event->currentline);
    lua_error(lua);
}

// lua_sethook() may be called at any moment, even from a signal handler.
static void raise_alarm(tdi_Vm *vm) {
    lua_State *lua = vm->lua;
    if (lua_gethook(lua) == check_memory)
        return;
    vm->usual_hook.function = lua_gethook(lua);
    vm->usual_hook.mask = lua_gethookmask(lua);
    vm->usual_hook.count = lua_gethookcount(lua);
    lua_sethook(lua, check_memory, LUA_MASKCOUNT, 1);
}

static void *allocate_within_limit(void *user, void *block, size_t old_size, size_t size) {
    tdi_Vm *vm = user;
    size_t used = vm->memory_used - old_size + size;
    bool is_over = size > old_size && used > alarm_for(vm->memory_limit);
    bool allowed = !is_over || used <= ceiling_for(vm->memory_limit);
    void *result = allowed ? vm->allocate(vm->heap, block, old_size, size) : NULL;
    if (!result && size) {
        vm->state.starved = vm->state.fatal = vm->was_refused = true;
        return NULL;
    }
    vm->memory_used = used;
    if (TD_UNLIKELY(vm->state.profiled))
        tdi_vm_zones_watch_heap(vm, size == 0);
    if (TD_UNLIKELY(is_over))
        raise_alarm(vm);
    return result;
}

void tdi_vm_limit_memory(tdi_Vm *vm) {
    vm->allocate = lua_getallocf(vm->lua, &vm->heap);
    vm->memory_used =
        (size_t)lua_gc(vm->lua, LUA_GCCOUNT, 0) * 1024 + (size_t)lua_gc(vm->lua, LUA_GCCOUNTB, 0);
    lua_setallocf(vm->lua, allocate_within_limit, vm);
}

// A failed tick is run again for its message, and only the interpreter is sure to reach the hook in time.
void tdi_vm_recover_memory(tdi_Vm *vm) {
    luaJIT_setmode(vm->lua, 0, LUAJIT_MODE_ENGINE | LUAJIT_MODE_FLUSH);
    luaJIT_setmode(vm->lua, 0, LUAJIT_MODE_ENGINE | LUAJIT_MODE_OFF);
    if (vm->game->options.jit && !vm->was_refused)
        luaJIT_setmode(vm->lua, 0, LUAJIT_MODE_ENGINE | LUAJIT_MODE_ON);
    vm->was_refused = false;
    lua_gc(vm->lua, LUA_GCCOLLECT, 0);
}

void tdi_vm_close_state(tdi_Vm *vm) {
    // LuaJIT frees its heap in one go only if it finds its own allocator.
    lua_setallocf(vm->lua, vm->allocate, vm->heap);
    lua_close(vm->lua);
}
