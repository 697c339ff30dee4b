// Spawns, adds, messages and events on their way from Lua to the world.
//
// LuaJIT must really allocate a vector that is still in use after a call to C. So Lua writes these effects to
// a buffer instead, and they are passed on, in order, before any other effect and at the end of the call.
#pragma once

#include "host/script/vm/vm.h"

// Before a call into the VM, once its world is set.
void tdi_staging_begin(tdi_Vm *vm);

// Passes on what is staged, and empties the buffer. False, with a message, if the world refused some of it.
bool tdi_staging_flush(tdi_Vm *vm);
