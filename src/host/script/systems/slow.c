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
// How often a slow system is compiled anew before the warning.
#define FRESH_STARTS 2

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
        atomic_store(&system->was_slow, atomic_exchange(&system->samples, 0) >= SLOW_SAMPLES &&
                                            window == last + 1 &&
                                            window != atomic_load(&system->fresh_window));
    int samples = atomic_fetch_add(&system->samples, vm->samples) + vm->samples;
    vm->samples = 0;
    if (samples >= SLOW_SAMPLES && atomic_exchange(&system->was_slow, false)) {
        int verdicts = atomic_fetch_add(&system->verdicts, 1);
        if (verdicts < FRESH_STARTS)
            atomic_store(&system->fresh_window, window + 1);
        else if (verdicts == FRESH_STARTS)
            tdi_vm_call(vm, NULL, "systems.slow", "report", NULL);
    }
    // Each VM has its own code. One fresh start serves all the systems that are found slow in a window.
    uint64_t fresh_window = atomic_load(&system->fresh_window);
    if (fresh_window == window + 1 && vm->fresh_window != fresh_window) {
        vm->fresh_window = fresh_window;
        tdi_vm_call(vm, NULL, "systems.traces", "start_afresh", NULL);
    }
}
