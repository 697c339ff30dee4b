// Runs this folder's Lua files beside the engine's own Lua, where they have both plain LuaJIT and the guards.
#pragma once

#include "support/test.h"

// Runs tests/rewrite/NAME.lua in the first VM of an empty game, and fails the test if it raises an error. It
// may require its neighbours, and gets `argument` as `...`. The module "rewrite" is a function from a source
// to the rewritten text, or to nil and the message; the file is called "t.lua".
void run_engine_lua(const char *name, const char *argument);
