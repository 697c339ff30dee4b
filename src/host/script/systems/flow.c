// The native behind td.save() and the rest, outside the view.
#include "host/script/vm/natives.h"
#include "sim/world/asks.h"

static void tdi_lua_ask(tdi_Vm *vm, int kind, const char *slot, const char *note) {
    tdi_ask(&vm->world, (AskKind)kind, slot, note);
}

TDI_NATIVES(flow) = {
    TDI_NATIVE(void, tdi_lua_ask, tdi_Vm *, int, const char *, const char *),
    {0},
};
