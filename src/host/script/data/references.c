// Finding the memory of a reference again.
#include "host/script/data/data.h"
#include "host/script/vm/game.h"
#include "host/script/vm/natives.h"
#include "sim/world/query.h"

#include <math.h>

// lua/data/memory.lua finds components without calling C.
_Static_assert(offsetof(Store, tables) == 8 && offsetof(Store, slot_count) == 16 &&
                   offsetof(Store, clock) == 72,
               "memory.lua repeats Store");
_Static_assert(offsetof(Table, column_of) == 16 && offsetof(Table, column_of_end) == 32 &&
                   offsetof(Table, columns) == 328,
               "memory.lua repeats Table");
_Static_assert(offsetof(Column, data) == 0 && offsetof(Column, stamp) == 24 && sizeof(Column) == 32,
               "memory.lua repeats Column");
_Static_assert(ROW_BITS == 28 && TABLE_BITS == 16, "memory.lua takes a Slot apart");

static void end_call(tdi_Vm *vm) {
    tdi_Data *data = tdi_data(vm);
    while (data->loans.next != &data->loans)
        tdi_data_give_back(vm, data->loans.next + 1);
    data->recent_changes.used = data->recent_graves.used = 0;
    if (!data->changes)
        return;
    tdi_changes_drop(vm, INFINITY);
    tdi_unreserve(vm->world.foundation->general, data->changes, data->change_capacity, sizeof(tdi_Change));
    data->changes = NULL;
    data->change_capacity = 0;
}

static void end_vm(tdi_Vm *vm) {
    td_release(td_system_allocator(), tdi_data(vm), sizeof(tdi_Data), _Alignof(tdi_Data));
}

static tdi_DataShared *tdi_data_open(tdi_Vm *vm) {
    tdi_Data *data = td_allocate(td_system_allocator(), sizeof *data, _Alignof(tdi_Data));
    if (!data)
        return NULL;
    memset(data, 0, sizeof *data);
    data->loans.previous = data->loans.next = &data->loans;
    data->shared.store = &vm->world.store;
    vm->data.self = data;
    vm->data.end_call = end_call;
    vm->data.end_vm = end_vm;
    return &data->shared;
}

// Compiled code does without C once the engine has agreed, since a call into C makes LuaJIT allocate every
// vector and reference that is in use. Interpreted code is faster with C.
static void grant(tdi_Vm *vm, td_Type type, bool writing) {
    const td_World *world = &vm->world;
    const tdi_LuaOptions *options = &vm->game->options;
    bool direct = options->jit && !options->explain && world->mode != MODE_OWNER;
    tdi_DataShared *shared = &tdi_data(vm)->shared;
    shared->may_read = direct && (world->access[type] & ACCESS_GET);
    shared->may_write = direct && writing &&
                        (world->access[type] & (ACCESS_GET_MUT | ACCESS_SINGLETON_MUT)) &&
                        !tdi_type(world, type)->marks;
}

// A parallel system that asks for a component of its own entity, and has a term for it, gets that row. So a
// helper that takes an entity works as it does in a system that runs alone.
static uint8_t *own_row(tdi_Vm *vm, td_Type type, double entity) {
    const td_Batch *batch = vm->state.batch;
    if (vm->world.mode != MODE_EACH || (vm->world.access[type] & ACCESS_GET) ||
        batch->entities[vm->state.row] != tdi_entity_from_lua(entity))
        return NULL;
    const td_Term *terms = batch->source.terms;
    for (int i = 0; i < TD_MAX_TERMS && terms[i].type; i++) {
        if (terms[i].type != type || !tdi_term_has_column(terms[i]))
            continue;
        uint8_t *column = batch->source.columns[i];
        tdi_DataShared *shared = &tdi_data(vm)->shared;
        shared->root = terms[i].access == TD_WRITE ? TDI_ROOT_WRITTEN_ROW : TDI_ROOT_READ_ROW;
        shared->may_read = shared->may_write = false;
        return column ? column + (size_t)vm->state.row * tdi_type(&vm->world, type)->size : NULL;
    }
    return NULL;
}

// Leaves what the value lies in, which is mostly `type`, in the shared `root`.
static uint8_t *tdi_data_root(tdi_Vm *vm, td_Type type, double entity, bool writing) {
    tdi_DataShared *shared = &tdi_data(vm)->shared;
    shared->root = type;
    uint8_t *row = own_row(vm, type, entity);
    if (shared->root <= 0)
        return row;
    uint8_t *value = tdi_vm_root(vm, type, entity, writing);
    if (!vm->state.refused)
        grant(vm, type, writing);
    return value;
}

static uint8_t *fault(tdi_Data *data, tdi_Fault cause) {
    data->shared.fault = cause;
    return NULL;
}

static const tdi_Change *first_after(const tdi_Data *data, double epoch) {
    int low = 0, high = data->change_count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (data->changes[middle].epoch <= epoch)
            low = middle + 1;
        else
            high = middle;
    }
    return data->changes + low;
}

// Follows the reference that `data->shared` describes through the changes after `epoch`.
static uint8_t *replay(tdi_Data *data, uint8_t *address, double epoch, int depth) {
    tdi_DataShared *found = &data->shared;
    if (epoch < data->dropped)
        return fault(data, TDI_FAULT_TOO_OLD);
    if (!data->change_count)
        return address;
    tdi_Change place = tdi_change_at(TDI_CHANGE_GONE, address, found->root, found->entity, found->offset);
    const tdi_Change *end = data->changes + data->change_count;
    for (const tdi_Change *change = first_after(data, epoch); change < end; change++) {
        if (change->kind == TDI_CHANGE_REPLACED) {
            if (found->offset < 0 && change->entity == found->entity &&
                (!change->root || change->root == found->root))
                return fault(data, TDI_FAULT_OWNER_REPLACED);
            continue;
        }
        uintptr_t within = place.start - change->start;
        if (within >= change->size || change->root != place.root || change->entity != place.entity ||
            depth > change->depth)
            continue;
        if (change->kind == TDI_CHANGE_GONE)
            return fault(data, TDI_FAULT_MOVED);
        address = change->to + within;
        place.start = (uintptr_t)address;
        if (change->kind == TDI_CHANGE_OVERWRITTEN) {
            // From here on `entity` says which entry of the log keeps the value.
            found->root = TDI_ROOT_OVERWRITTEN;
            found->entity = change->epoch;
            found->offset = -INFINITY;
            break;
        }
    }
    return address;
}

// The present address of a reference that was right at `epoch`, or null with `fault` set. `offset` is where
// it lies in its root, or negative if that is in one of the root's collections.
static uint8_t *tdi_data_find(tdi_Vm *vm, uint8_t *address, td_Type type, double epoch, double root,
                              double entity, double offset, bool writing) {
    tdi_Data *data = tdi_data(vm);
    tdi_DataShared *found = &data->shared;
    found->root = root, found->entity = entity, found->offset = offset;
    bool whole = root == type, in_place = root > 0 && offset >= 0;
    if (epoch < vm->state.call && !(whole && entity == 0) && !(in_place && vm->role >= TDI_VM_TEST))
        return fault(data, TDI_FAULT_KEPT);
    // The owner comes first: once it has gone, its memory may turn up in the log as something else.
    if (root > 0) {
        if (writing && entity != 0 && !td_alive(&vm->world, tdi_entity_from_lua(entity)))
            return fault(data, TDI_FAULT_OWNER_GONE); // without the engine's warning
        uint8_t *owner = tdi_data_root(vm, (td_Type)root, entity, writing);
        if (!owner)
            return fault(data, vm->state.refused ? TDI_FAULT_REFUSED : TDI_FAULT_OWNER_GONE);
        if (whole)
            return owner;
        address = in_place ? owner + (size_t)offset : address;
    }
    if (root != TDI_ROOT_OVERWRITTEN) {
        if (offset < 0 && epoch < data->forgotten)
            return fault(data, TDI_FAULT_FORGOTTEN);
        address = replay(data, address, epoch, tdi_type(&vm->world, type)->depth);
    }
    if (found->root == TDI_ROOT_OVERWRITTEN && found->entity <= data->decayed)
        return fault(data, TDI_FAULT_DECAYED);
    if (!address || !writing || found->root >= 0)
        return address;
    if (found->root == TDI_ROOT_OVERWRITTEN)
        return fault(data, TDI_FAULT_OVERWRITTEN);
    return fault(data, root == TDI_ROOT_MESSAGE ? TDI_FAULT_MESSAGE : TDI_FAULT_READ_ROW);
}

static void tdi_data_forget(tdi_Vm *vm, double entity, td_Type type) {
    tdi_changes_begin(vm, true);
    tdi_changes_add(vm, (tdi_Change){TDI_CHANGE_REPLACED, type, entity});
}

static void tdi_data_forget_all(tdi_Vm *vm) {
    tdi_data(vm)->forgotten = ++vm->state.epoch;
}

TDI_NATIVES(data_references) = {
    TDI_NATIVE(tdi_DataShared *, tdi_data_open, tdi_Vm *),
    TDI_NATIVE(uint8_t *, tdi_data_root, tdi_Vm *, td_Type, double, bool),
    TDI_NATIVE(uint8_t *, tdi_data_find, tdi_Vm *, uint8_t *, td_Type, double, double, double, double, bool),
    TDI_NATIVE(void, tdi_data_forget, tdi_Vm *, double, td_Type),
    TDI_NATIVE(void, tdi_data_forget_all, tdi_Vm *),
    {0},
};
