// What the profiler sees of a VM.
#pragma once

#include "base/profile/zone.h"
#include "host/script/vm/vm.h"

// These surround a call into the VM on a thread that is profiled.
void tdi_vm_zones_enter(tdi_Vm *vm);
void tdi_vm_zones_leave(tdi_Vm *vm);

// For each use of the VM's allocator in between.
void tdi_vm_zones_watch_heap(tdi_Vm *vm, bool is_free);
