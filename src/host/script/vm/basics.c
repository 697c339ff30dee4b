// The natives that every part of the engine's Lua builds on.
#include "base/core/text.h"
#include "host/script/vm/game.h"
#include "host/script/vm/natives.h"
#include "sim/world/remarks.h"

void *tdi_vm_root(tdi_Vm *vm, td_Type type, double entity, bool writing) {
    td_World *world = &vm->world;
    void *value;
    if (entity == 0)
        value = writing ? td_singleton_mut(world, type) : (void *)td_singleton_get(world, type);
    else if (writing)
        value = td_get_mut(world, tdi_entity_from_lua(entity), type);
    else
        value = (void *)td_get(world, tdi_entity_from_lua(entity), type);
    return TD_UNLIKELY(vm->state.refused) ? NULL : value;
}

// Rules start a stream for each entity. While scripts load it is one fixed stream, so that every VM makes the
// same constants; the view, tests and the console go on with theirs.
static td_Random *tdi_vm_stream(tdi_Vm *vm) {
    const tdi_VmState *state = &vm->state;
    if (TD_LIKELY(vm->random_call == state->call && vm->random_row == state->row))
        return &vm->random;
    if (vm->world.mode <= MODE_CONDITION && vm->role != TDI_VM_CONSOLE) {
        const td_Batch *batch = state->batch;
        vm->random = td_random_for(&vm->world, batch && batch->entities ? batch->entities[state->row] : 0);
    } else if ((vm->role != TDI_VM_VIEW && vm->role != TDI_VM_CONSOLE) || vm->random_call == 0) {
        vm->random = td_random_stream(0);
    }
    vm->random_call = state->call;
    vm->random_row = state->row;
    return &vm->random;
}

static double tdi_vm_random(tdi_Vm *vm) {
    return td_random_double(tdi_vm_stream(vm));
}

static const char *tdi_vm_choices(const char *wrong, const char *const *names, int count) {
    td_error_clear();
    tdi_error_add_choices(wrong, names, count);
    return td_error();
}

static void tdi_vm_log(int level, const char *line) {
    td_log((td_LogLevel)level, "%s", line);
}

static void tdi_vm_print(tdi_Vm *vm, const char *text, size_t length) {
    const td_World *world = &vm->world;
    if (world->store || world->task)
        tdi_print_text(world, text, length);
    else if (!tdi_print_at_once(world->foundation, text, length, 0)) // scripts are loading
        tdi_escalate(world);
}

static const char *tdi_vm_folder(tdi_Vm *vm) {
    return vm->game->options.folder;
}

static int tdi_vm_tick_rate(tdi_Vm *vm) {
    return vm->world.foundation->tick_rate;
}

TDI_NATIVES(vm) = {
    TDI_NATIVE(int, tdi_vm_tick_rate, tdi_Vm *),
    TDI_NATIVE(const char *, td_error, void),
    TDI_NATIVE(char *, tdi_format_f32, float, char *),
    TDI_NATIVE(char *, tdi_format_f64, double, char *),
    TDI_NATIVE(void *, tdi_vm_root, tdi_Vm *, td_Type, double, bool),
    TDI_NATIVE(td_Random *, tdi_vm_stream, tdi_Vm *),
    TDI_NATIVE(double, tdi_vm_random, tdi_Vm *),
    TDI_NATIVE(const char *, tdi_vm_choices, const char *, const char *const *, int),
    TDI_NATIVE(void, tdi_vm_log, int, const char *),
    TDI_NATIVE(void, tdi_vm_print, tdi_Vm *, const char *, size_t),
    TDI_NATIVE(const char *, tdi_vm_folder, tdi_Vm *),
    TDI_NATIVE(const char *, tdi_lua_source, tdi_Vm *, const char *, size_t *),
    TDI_NATIVE(bool, tdi_lua_source_exists, tdi_Vm *, const char *),
    {0},
};
