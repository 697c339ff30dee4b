// The zones of scripts. They lie above a floor, to which the thread returns after each entity and after the
// call, so no error and no missing or extra end can reach the engine's own.
#include "host/script/vm/zones.h"

#include "base/platform/counter.h"
#include "host/script/vm/game.h"
#include "host/script/vm/natives.h"

// LuaJIT does not say when it collects, but nothing else frees this many blocks in a row. The marking that
// comes before cannot be seen.
#define FREES_OF_A_SWEEP 32

static void end_sweep(tdi_Vm *vm) {
    if (TD_UNLIKELY(vm->frees_in_a_row >= 2 * FREES_OF_A_SWEEP))
        tdi_zone_note("Lua garbage sweep", vm->sweep_begin, vm->sweep_end);
    vm->frees_in_a_row = 0;
}

void tdi_vm_zones_watch_heap(tdi_Vm *vm, bool is_free) {
    if (!is_free) {
        end_sweep(vm);
    } else if (++vm->frees_in_a_row % FREES_OF_A_SWEEP == 0) {
        vm->sweep_end = tdi_counter();
        if (vm->frees_in_a_row == FREES_OF_A_SWEEP)
            vm->sweep_begin = vm->sweep_end;
    }
}

void tdi_vm_zones_enter(tdi_Vm *vm) {
    vm->state.profiled = true;
    vm->zone_floor = tdi_zone_depth();
    vm->zone_row = 0;
}

void tdi_vm_zones_leave(tdi_Vm *vm) {
    end_sweep(vm);
    tdi_zone_unwind(vm->zone_floor);
    vm->state.profiled = false;
    if (vm->role == TDI_VM_VIEW)
        vm->game->view_memory = vm->memory_used;
}

static void follow_row(tdi_Vm *vm) {
    end_sweep(vm);
    if (vm->zone_row != vm->state.row)
        tdi_zone_unwind(vm->zone_floor);
    vm->zone_row = vm->state.row;
}

static void tdi_vm_zone_begin(tdi_Vm *vm, const char *name) {
    follow_row(vm);
    td_zone_begin(name);
}

static void tdi_vm_zone_end(tdi_Vm *vm, const char *name) {
    follow_row(vm);
    int depth = name ? tdi_zone_find(name, vm->zone_floor) : tdi_zone_depth() - 1;
    if (depth >= vm->zone_floor)
        tdi_zone_unwind(depth);
}

TDI_NATIVES(zones) = {
    TDI_NATIVE(void, tdi_vm_zone_begin, tdi_Vm *, const char *),
    TDI_NATIVE(void, tdi_vm_zone_end, tdi_Vm *, const char *),
    {0},
};
