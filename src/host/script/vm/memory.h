// Holds a VM to its `memory_limit`.
#pragma once

#include "host/script/vm/vm.h"

// For a new state. Afterwards lua_getallocf() gives the VM.
void tdi_vm_limit_memory(tdi_Vm *vm);

// After a call that ran out of memory, once its thread has been replaced.
void tdi_vm_recover_memory(tdi_Vm *vm);

// Closes the state.
void tdi_vm_close_state(tdi_Vm *vm);
