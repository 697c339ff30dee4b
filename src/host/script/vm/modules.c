#include "host/script/vm/modules.h"

#include "base/core/bits.h"
#include "base/core/text.h"
#include "base/platform/clock.h"
#include "host/files/embedded.h"
#include "host/script/vm/game.h"
#include "host/script/vm/natives.h"

#include <lauxlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const tdi_Embedded tdi_engine_lua[];

// What stands for "hidden_" in the engine's Lua. The members of a C struct can be reached by any script that
// can spell them, so their names are drawn afresh in each process. Nothing else depends on them.
static const char *hidden_prefix(void) {
    static tdi_Mutex lock;
    static char prefix[40];
    tdi_mutex_lock(&lock);
    if (!prefix[0]) {
        unsigned long long first = tdi_mix64(tdi_clock_ns() ^ (uintptr_t)&lock);
        unsigned long long second = tdi_mix64(first ^ (uintptr_t)&first);
        snprintf(prefix, sizeof prefix, "h%016llx%08llx_", first, second >> 32);
    }
    tdi_mutex_unlock(&lock);
    return prefix;
}

static void push_module_name(lua_State *lua, const char *file) {
    lua_pushlstring(lua, file, strlen(file) - strlen(".lua"));
    luaL_gsub(lua, lua_tostring(lua, -1), "/", ".");
    lua_remove(lua, -2);
}

// Parsing is most of what a VM takes to boot, so each module's bytecode is kept for the rest of the process.
typedef struct Bytecode {
    struct Bytecode *next;
    const tdi_Embedded *file;
    tdi_TextBuilder bytes;
} Bytecode;

static _Atomic(Bytecode *) kept_bytecode;

static int append_bytes(lua_State *lua, const void *bytes, size_t size, void *user) {
    (void)lua;
    tdi_text_append_n(user, bytes, size);
    return 0;
}

// Of the function on top of the stack. Two threads may keep the same module, which does no harm.
static void keep_bytecode(lua_State *lua, const tdi_Embedded *file) {
    tdi_TextBuilder bytes = {.allocator = td_system_allocator()};
    Bytecode *code = lua_dump(lua, append_bytes, &bytes) == 0 && !bytes.failed ? malloc(sizeof *code) : NULL;
    if (!code) {
        tdi_text_free(&bytes);
        return;
    }
    *code = (Bytecode){atomic_load(&kept_bytecode), file, bytes};
    while (!atomic_compare_exchange_weak(&kept_bytecode, &code->next, code)) {
    }
}

static int load_module(lua_State *lua) {
    const tdi_Embedded *file = lua_touserdata(lua, lua_upvalueindex(1));
    const char *name = lua_pushfstring(lua, "=engine/%s", file->name);
    const Bytecode *code = atomic_load(&kept_bytecode);
    while (code && code->file != file)
        code = code->next;
    const char *text = code ? code->bytes.data : luaL_gsub(lua, file->text, "hidden_", hidden_prefix());
    if (luaL_loadbufferx(lua, text, code ? code->bytes.length : strlen(text), name, code ? "b" : "t"))
        return lua_error(lua);
    if (!code)
        keep_bytecode(lua, file);
    lua_call(lua, 0, 1);
    return 1;
}

static void set_pointer(lua_State *lua, const char *name, void *pointer) {
    lua_pushlightuserdata(lua, pointer);
    lua_setfield(lua, -2, name);
}

static void push_host(lua_State *lua, tdi_Vm *vm) {
    static const char *const roles[] = {"first", "worker", "view", "test", "console"};
    lua_newtable(lua);
    set_pointer(lua, "vm", vm);
    set_pointer(lua, "owner", vm->game->world);
    set_pointer(lua, "find_native", (void *)tdi_native_find);
    lua_pushstring(lua, roles[vm->role]);
    lua_setfield(lua, -2, "role");
    lua_pushboolean(lua, vm->game->options.jit);
    lua_setfield(lua, -2, "jit");
    lua_pushboolean(lua, vm->game->options.explain);
    lua_setfield(lua, -2, "explain");
    lua_pushnumber(lua, TDI_VM_FUEL);
    lua_setfield(lua, -2, "fuel");
    lua_pushnumber(lua, (double)vm->memory_limit);
    lua_setfield(lua, -2, "max_memory");
    lua_pushvalue(lua, LUA_REGISTRYINDEX);
    lua_setfield(lua, -2, "registry");
}

void tdi_modules_install(lua_State *lua, void *vm) {
    lua_getglobal(lua, "package");
    lua_getfield(lua, -1, "loaded");
    lua_getfield(lua, -2, "preload");
    push_host(lua, vm);
    lua_newtable(lua);
    for (int i = 0; tdi_engine_lua[i].name; i++) {
        push_module_name(lua, tdi_engine_lua[i].name);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, -3, i + 1);
        lua_pushlightuserdata(lua, (void *)&tdi_engine_lua[i]);
        lua_pushcclosure(lua, load_module, 1);
        lua_rawset(lua, -5);
    }
    lua_setfield(lua, -2, "modules");
    lua_setfield(lua, -3, "host");
    lua_pop(lua, 2);

    // Nothing may be found on the machine.
    lua_pushliteral(lua, "");
    lua_setfield(lua, -2, "path");
    lua_pushliteral(lua, "");
    lua_setfield(lua, -2, "cpath");
    lua_pop(lua, 1);
}
