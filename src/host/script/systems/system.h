// A system whose function is Lua. Every VM has the same ones, under the same numbers.
#pragma once

#include "host/script/vm/game.h"

#define TDI_PLACE_SIZE 96

// Something that a system was seen to do. lua/systems/observe.lua gives the kinds their meaning.
typedef struct tdi_Observation {
    char what[TDI_PLACE_SIZE * 4];
    char where[TDI_PLACE_SIZE];
} tdi_Observation;

typedef struct tdi_LuaSystem {
    tdi_LuaGame *game;
    struct tdi_LuaSystem *next;
    int entry;          // of its function in each VM; its condition has the next
    atomic_bool spawns; // it has queued a spawn before

    // How much of it the interpreter has run: see slow.c.
    atomic_int samples, verdicts;
    atomic_uint_least64_t window, fresh_window; // the latter follows the one of its last fresh start
    atomic_bool was_slow;

    tdi_Observation *observations;
    int observation_count, observation_capacity;
} tdi_LuaSystem;

void tdi_lua_free_systems(tdi_LuaGame *game);

// Starts counting the instructions that a VM interprets.
void tdi_lua_watch_interpreter(tdi_Vm *vm);

// After a call in which the interpreter was sampled: if the system keeps running there, has it compiled
// anew, and in the end warns, once.
void tdi_lua_judge_speed(tdi_Vm *vm, tdi_LuaSystem *system, const td_World *world);
