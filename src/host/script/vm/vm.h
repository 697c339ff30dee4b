// One LuaJIT state with a game's scripts loaded. One thread at a time may use it.
#pragma once

#include "base/simd/cache.h"
#include "host/script/script.h"
#include "sim/world/world.h"

// Loop turns and function calls that one call of a rule may take, unless it asks for more.
#define TDI_VM_FUEL 10000000

typedef enum tdi_VmRole {
    TDI_VM_FIRST,  // declares to the world, and then serves worker 0
    TDI_VM_WORKER, // this and the rest find what the first declared
    TDI_VM_VIEW,
    TDI_VM_TEST, // this and the next work on the live world, between ticks
    TDI_VM_CONSOLE,
} tdi_VmRole;

// Lua reads and writes this too: lua/vm.lua repeats it.
typedef struct tdi_VmState {
    td_World *world;       // of the running call; while scripts load, one that knows types but has no state
    const td_Batch *batch; // in a system
    double epoch;          // moves on with each call, and whenever the world's memory may have moved
    double call;           // the epoch with which this call into the VM began
    int32_t row;           // of the batch
    int32_t fuel;
    bool refused;       // the engine has refused a call, and td_error() says why
    bool fatal;         // an error is under way that no pcall may swallow; also set when memory runs out
    bool starved;       // memory has run out
    bool later_substep; // so presses and releases have been seen already
    bool profiled;      // the running call records its zones
    const td_PlayerInput *input;  // of every player; null for the view
    uint8_t *staged, *staged_end; // see systems/staging.h; Lua owns the buffer
    double next_spawn, spawn_end; // the provisional handles that Lua may deal to the spawns that it stages
    uint32_t mounts;              // of the assets, so that lua/data/assets.lua knows when to forget paths
} tdi_VmState;

// Of one call of a rule: see overtime.c.
typedef struct tdi_Stopwatch {
    double call;
    int32_t row;
    uint64_t last_ns, total_ns;
} tdi_Stopwatch;

typedef struct tdi_Vm tdi_Vm;
struct lua_Debug;

struct tdi_Vm {
    _Alignas(TDI_FALSE_SHARING_RANGE) tdi_VmState state; // it is written for every entity
    td_World world; // a copy of the caller's, which reports refusals through `state`
    tdi_LuaGame *game;
    tdi_VmRole role;
    bool busy, spare;
    tdi_Vm *next_spare;
    struct tdi_LuaSystem *system; // the running one
    int samples;                  // of the interpreter, during it
    uint64_t entries;             // calls of systems since the last sample
    uint64_t fresh_window;        // see systems/slow.c

    struct lua_State *lua, *thread; // calls run on `thread`, whose stack survives an error
    void *(*allocate)(void *heap, void *block, size_t old_size, size_t size);
    void *heap;
    size_t memory_used, memory_limit;
    bool was_refused; // an allocation was, so the stack of `thread` cannot be trusted
    struct {
        void (*function)(struct lua_State *lua, struct lua_Debug *event);
        int mask, count;
    } usual_hook; // while vm/memory.c has its own in place

    tdi_Stopwatch stopwatch;

    // See zones.c.
    int zone_floor, zone_row;
    unsigned frees_in_a_row;
    uint64_t sweep_begin, sweep_end;

    td_Random random;
    double random_call;
    int32_t random_row;

    // What other parts keep for each VM. `end_call` runs after every call, also a failed one, while it is not
    // null; `end_vm` when the VM is destroyed.
    struct {
        void *self;
        void (*end_call)(tdi_Vm *vm);
        void (*end_vm)(tdi_Vm *vm);
    } data;
    void *view, *test;
    struct tdi_LuaConsole *console;
};

// Boots a VM and runs sim.lua in it. In the view's VM that is all: the caller goes on to load view.lua.
tdi_Vm *tdi_vm_create(tdi_LuaGame *game, tdi_VmRole role);
void tdi_vm_destroy(tdi_Vm *vm);

// Calls require(module)[function](argument), where `argument` is a light userdata. A null `world` is one
// without state. A failure leaves "GAME/file.lua:LINE: cause".
bool tdi_vm_call(tdi_Vm *vm, const td_World *world, const char *module, const char *function, void *argument);

// Calls the function that lua/vm.lua's `entries` holds at `entry`. `result` receives whether it returned a
// true value, and may be null.
bool tdi_vm_enter(tdi_Vm *vm, const td_World *world, const td_Batch *batch, int entry, bool *result);

// Replaces the world of the running call, as after a test has made a new one or stepped it.
void tdi_vm_set_world(tdi_Vm *vm, const td_World *world);

// The memory of an entity's component, or with entity 0 of a singleton, if the running call may read or write
// it. Null where the entity is dead or lacks it, or with `state.refused` set.
void *tdi_vm_root(tdi_Vm *vm, td_Type type, double entity, bool writing);

// A number that is no handle gives one that is never alive.
static inline td_Entity tdi_entity_from_lua(double entity) {
    return entity >= 0 && entity < 0x1p53 && entity == (double)(int64_t)entity ? (td_Entity)(int64_t)entity
                                                                               : UINT32_MAX;
}
