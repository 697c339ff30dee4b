// Random Lua programs that use what LuaJIT treats differently from one machine, or one moment, to the next.
#pragma once

#include "base/core/text.h"

// Appends a sim.lua that holds the programs of `count` seeds. Each tick it runs every program for a few
// entities, folds all that the program computed into a component, and prints "SEED DIGEST" from there. The
// text depends on nothing but the arguments.
void write_random_game(tdi_TextBuilder *out, uint32_t first_seed, int count);

// The same, but with one program for each operator and library call, which tries all pairs of awkward
// numbers.
void write_sweep_game(tdi_TextBuilder *out);
