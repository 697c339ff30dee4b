// The log of changes that references replay, and the old values that it keeps for them.
#include "host/script/data/data.h"

#include <limits.h>

// A reference outlives about so many changes without being used, and an overwritten value at least so many
// bytes of others.
#define REMEMBERED_CHANGES 500000
#define REMEMBERED_BYTES (32 << 20)

// Ends the old values of the changes up to and including that epoch, and returns the number of those changes.
static int decay(tdi_Vm *vm, double epoch) {
    tdi_Data *data = tdi_data(vm);
    int count = 0;
    for (; count < data->change_count && data->changes[count].epoch <= epoch; count++) {
        tdi_Change *change = &data->changes[count];
        if (change->grave) {
            tdi_loan_end(vm, change->grave);
            data->decayed = change->epoch;
        }
        change->grave = NULL;
    }
    return count;
}

void tdi_changes_drop(tdi_Vm *vm, double epoch) {
    tdi_Data *data = tdi_data(vm);
    int count = decay(vm, epoch);
    if (!count)
        return;
    data->dropped = data->changes[count - 1].epoch;
    data->change_count -= count;
    memmove(data->changes, data->changes + count, data->change_count * sizeof(tdi_Change));
}

// Rules keep nothing from one row to the next, so no limit depends on where a batch begins.
static void follow_rows(tdi_Vm *vm) {
    tdi_Data *data = tdi_data(vm);
    if (data->row == vm->state.row || vm->role > TDI_VM_WORKER)
        return;
    tdi_changes_drop(vm, vm->state.epoch);
    data->row = vm->state.row;
    data->recent_changes.used = data->recent_graves.used = 0;
}

// Returns the epoch up to which things are to be forgotten, or 0.
static double fill_window(tdi_Window *window, size_t amount, size_t limit, double epoch) {
    double expired = window->used >= limit ? window->since : 0;
    if (window->used >= limit || !window->used)
        *window = (tdi_Window){epoch};
    window->used += amount;
    return expired;
}

void tdi_changes_make_room(tdi_Vm *vm, size_t bytes) {
    follow_rows(vm);
    decay(vm, fill_window(&tdi_data(vm)->recent_graves, bytes, REMEMBERED_BYTES, vm->state.epoch));
}

void tdi_changes_begin(tdi_Vm *vm, bool visible) {
    follow_rows(vm);
    tdi_Data *data = tdi_data(vm);
    double epoch = ++vm->state.epoch;
    double expired = visible ? fill_window(&data->recent_changes, 1, REMEMBERED_CHANGES, epoch) : 0;
    if (expired > data->dropped) {
        tdi_changes_drop(vm, expired);
        data->dropped = expired; // whatever the log held, since some of that depends on capacities
    }
}

void tdi_changes_add(tdi_Vm *vm, tdi_Change change) {
    tdi_Data *data = tdi_data(vm);
    change.epoch = vm->state.epoch;
    data->shared.relocations += change.kind == TDI_CHANGE_RELOCATED;
    if (tdi_reserve(vm->world.foundation->general, &data->changes, &data->change_capacity, data->change_count,
                    data->change_count + 1, sizeof change)) {
        data->changes[data->change_count++] = change;
        return;
    }
    tdi_changes_drop(vm, change.epoch);
    data->dropped = data->decayed = change.epoch;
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
