// The log of changes that references replay, and the old values that it keeps for them.
#include "host/script/data/data.h"

#include <limits.h>

// A reference outlives at least this many changes without being used, and fewer than twice as many.
#define REMEMBERED_CHANGES 500000

void tdi_changes_drop(tdi_Vm *vm, double epoch) {
    tdi_Data *data = tdi_data(vm);
    int count = 0;
    for (; count < data->change_count && data->changes[count].epoch <= epoch; count++) {
        data->dropped = data->changes[count].epoch;
        if (data->changes[count].grave)
            tdi_loan_end(vm, data->changes[count].grave);
    }
    data->change_count -= count;
    if (count)
        memmove(data->changes, data->changes + count, data->change_count * sizeof(tdi_Change));
}

void tdi_changes_begin(tdi_Vm *vm, bool visible) {
    tdi_Data *data = tdi_data(vm);
    tdi_VmState *state = &vm->state;
    // Rules keep nothing from one row to the next, so nothing here depends on where a batch begins.
    if (data->row != state->row && vm->role <= TDI_VM_WORKER) {
        tdi_changes_drop(vm, state->epoch);
        data->row = state->row;
        data->recent = 0;
    }
    if (visible && data->recent == REMEMBERED_CHANGES) {
        tdi_changes_drop(vm, data->recent_since);
        data->recent = 0;
    }
    if (visible && data->recent++ == 0)
        data->recent_since = state->epoch;
    state->epoch++;
}

void tdi_changes_add(tdi_Vm *vm, tdi_Change change) {
    tdi_Data *data = tdi_data(vm);
    change.epoch = vm->state.epoch;
    if (tdi_reserve(vm->world.foundation->general, &data->changes, &data->change_capacity, data->change_count,
                    data->change_count + 1, sizeof change)) {
        data->changes[data->change_count++] = change;
        return;
    }
    tdi_changes_drop(vm, change.epoch);
    data->dropped = change.epoch;
    if (change.grave)
        tdi_loan_end(vm, change.grave);
    tdi_escalate(&vm->world);
}

tdi_Change tdi_change_at(tdi_ChangeKind kind, const void *place, double root, double entity, double offset) {
    if (root > 0 && offset >= 0)
        return (tdi_Change){kind, (td_Type)root, entity, (uintptr_t)offset};
    return (tdi_Change){kind, .start = (uintptr_t)place};
}

static void add_block(tdi_Vm *vm, tdi_ChangeKind kind, void *start, size_t size) {
    if (size)
        tdi_changes_add(
            vm, (tdi_Change){kind, .start = (uintptr_t)start, .size = size, .depth = INT_MAX, .to = start});
}

static void add_map(tdi_Vm *vm, tdi_ChangeKind kind, const TypeInfo *type, const td_Map *map) {
    if (!tdi_is_referenced(type->element))
        return;
    uint8_t *first = NULL, *last = NULL;
    for (td_MapCursor entry = {0}; tdi_map_next(type, map, &entry);) {
        last = entry.value;
        first = first ? first : last;
        tdi_changes_add_contents(vm, kind, type->element, last, 1);
    }
    if (first)
        add_block(vm, kind, first, (size_t)(last - first) + type->element->size);
}

static void add_contents(tdi_Vm *vm, tdi_ChangeKind kind, const TypeInfo *type, const uint8_t *value) {
    if (type->kind == KIND_RECORD) {
        for (const Field *field = type->fields; field < type->fields + type->count; field++)
            tdi_changes_add_contents(vm, kind, field->type, value + field->offset, 1);
    } else if (type->kind == KIND_OPTIONAL) {
        tdi_changes_add_contents(vm, kind, type->element, value, *tdi_optional_flag(type, value));
    } else if (type->kind == KIND_ARRAY) {
        tdi_changes_add_contents(vm, kind, type->element, value, type->count);
    } else if (type->kind == KIND_MAP) {
        add_map(vm, kind, type, (const td_Map *)value);
    } else if (type->kind == KIND_GRID || (type->kind == KIND_LIST && tdi_is_referenced(type->element))) {
        const Sequence *sequence = (const Sequence *)value;
        add_block(vm, kind, sequence->items, (size_t)sequence->count * type->element->size);
        tdi_changes_add_contents(vm, kind, type->element, sequence->items, sequence->count);
    }
}

void tdi_changes_add_contents(tdi_Vm *vm, tdi_ChangeKind kind, const TypeInfo *type, const void *values,
                              int count) {
    for (int i = 0; type->owns && tdi_is_referenced(type) && i < count; i++)
        add_contents(vm, kind, type, tdi_at(values, i, type->size));
}
