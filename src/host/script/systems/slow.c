// Finding the systems that have fallen out of the JIT. Compiled code runs no hooks, so a count hook samples
// exactly the interpreter, whatever sent the code there.
#include "host/script/systems/system.h"

#include <lua.h>

// A hook ends the recording of a trace, so it must be rare.
#define INSTRUCTIONS_A_SAMPLE 50000
// Even a compiled system returns to C through the interpreter, and a handler does so for each message.
#define INSTRUCTIONS_AN_ENTRY 8
#define WINDOW_TICKS 30
// About 500 entities of a small rule that makes a closure.
#define SLOW_SAMPLES 10

static void take_sample(lua_State *lua, lua_Debug *event) {
    (void)event;
    void *user;
    lua_getallocf(lua, &user);
    tdi_Vm *vm = user;
    vm->samples += vm->system && vm->entries < INSTRUCTIONS_A_SAMPLE / INSTRUCTIONS_AN_ENTRY;
    vm->entries = 0;
}

void tdi_lua_watch_interpreter(tdi_Vm *vm) {
    lua_sethook(vm->lua, take_sample, LUA_MASKCOUNT, INSTRUCTIONS_A_SAMPLE);
}

// It must be slow in two windows running, which leaves out warming up and one-off work.
void tdi_lua_judge_speed(tdi_Vm *vm, tdi_LuaSystem *system, const td_World *world) {
    uint64_t window = tdi_clock(world)->tick / WINDOW_TICKS, last = atomic_exchange(&system->window, window);
    if (window != last)
        atomic_store(&system->was_slow,
                     atomic_exchange(&system->samples, 0) >= SLOW_SAMPLES && window == last + 1);
    int samples = atomic_fetch_add(&system->samples, vm->samples) + vm->samples;
    vm->samples = 0;
    if (samples >= SLOW_SAMPLES && atomic_load(&system->was_slow) &&
        !atomic_exchange(&system->reported, true))
        tdi_vm_call(vm, NULL, "systems.slow", "report", NULL);
}
