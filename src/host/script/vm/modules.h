// The engine's own Lua, which is compiled into the program.
#pragma once

struct lua_State;

// Gives a new state a `require` that loads the engine's modules, and the module "host": see lua/boot.lua.
// It raises Lua errors.
void tdi_modules_install(struct lua_State *lua, void *vm);
