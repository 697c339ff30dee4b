// Fuel counts the turns of a loop, and not what each costs, so an endless loop of slow turns could run for
// hours within it. The clock catches those. Like running out of memory, that can only fail a tick.
#include "base/platform/clock.h"
#include "host/script/vm/game.h"
#include "host/script/vm/natives.h"

enum {
    TEST_PATIENCE = 20, // a test is one call, which holds all the ticks that it runs
};

// Called every few hundred turns. Returns 1 if the running call of a rule has taken too long. The time
// between two looks counts as half the limit at most, since the process may have been stopped meanwhile.
static int tdi_vm_overtime(tdi_Vm *vm) {
    uint64_t now = tdi_clock_ns(), limit = (uint64_t)vm->game->options.max_seconds * 1000000000;
    if (vm->test)
        limit *= TEST_PATIENCE;
    if (vm->stopwatch.call != vm->state.call || vm->stopwatch.row != vm->state.row)
        vm->stopwatch = (tdi_Stopwatch){vm->state.call, vm->state.row, now};
    uint64_t passed = now - vm->stopwatch.last_ns;
    vm->stopwatch.total_ns += passed < limit / 2 ? passed : limit / 2;
    vm->stopwatch.last_ns = now;
    return limit && vm->stopwatch.total_ns >= limit;
}

TDI_NATIVES(overtime) = {
    TDI_NATIVE(int, tdi_vm_overtime, tdi_Vm *),
    {0},
};
