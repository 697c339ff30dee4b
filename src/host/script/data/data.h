// What a VM keeps so that its scripts can hold references to state.
//
// A reference has an address and the epoch at which that was right. Whatever frees, moves or overwrites
// something that a reference can point at starts a new epoch and is logged, and a reference from an earlier
// epoch replays the log before it is used. lua/data/memory.lua is the other half.
#pragma once

#include "host/script/vm/vm.h"

// What a reference lies in, where that is not the td_Type of a component or singleton.
enum {
    TDI_ROOT_WRITTEN_ROW = 0,
    TDI_ROOT_READ_ROW = -1,
    TDI_ROOT_MESSAGE = -2,
    TDI_ROOT_OVERWRITTEN = -3,
};

// Why a reference could not be used. lua/data/refusals.lua has the words, in this order.
typedef enum tdi_Fault {
    TDI_FAULT_REFUSED, // td_error() says why
    TDI_FAULT_KEPT,
    TDI_FAULT_OWNER_GONE,
    TDI_FAULT_OWNER_REPLACED,
    TDI_FAULT_MOVED,
    TDI_FAULT_FORGOTTEN,
    TDI_FAULT_TOO_OLD,
    TDI_FAULT_READ_ROW,
    TDI_FAULT_MESSAGE,
    TDI_FAULT_OVERWRITTEN,
    TDI_FAULT_DECAYED,
} tdi_Fault;

// Values outside the world, which follow this header.
typedef struct tdi_Loan tdi_Loan;
struct tdi_Loan {
    _Alignas(16) tdi_Loan *previous;
    tdi_Loan *next;
    const TypeInfo *type;
    int count;
};

typedef enum tdi_ChangeKind {
    TDI_CHANGE_RELOCATED,   // references follow it
    TDI_CHANGE_GONE,        // or moved within its collection
    TDI_CHANGE_OVERWRITTEN, // references follow it, and may only read
    TDI_CHANGE_REPLACED,    // a whole component, or with `root` 0 all of an entity's
} tdi_ChangeKind;

typedef struct tdi_Change {
    tdi_ChangeKind kind;
    td_Type root; // if not 0, `start` is an offset in this component of `entity`, or in this singleton
    double entity;
    uintptr_t start;
    size_t size;
    int depth; // a reference to something deeper holds what changed, and is not affected
    uint8_t *to;
    tdi_Loan *grave; // ends with the entry
    double epoch;    // the one that it began
} tdi_Change;

// Lua reads this too: lua/data/memory.lua repeats it.
typedef struct tdi_DataShared {
    Store *const *store;
    double root, entity, offset; // of the reference that was last found
    double relocations;          // how many have been logged
    int32_t fault;
    uint8_t *key, *value;           // of the entry that was last visited
    _Alignas(8) uint8_t scalar[16]; // for a key that is being looked up
    bool may_read, may_write; // the root that was last found, for the rest of the call, without asking again
} tdi_DataShared;

// Limits how much is remembered: when a window is full, what came before it is forgotten and a new one
// begins.
typedef struct tdi_Window {
    double since; // an epoch
    size_t used;
} tdi_Window;

typedef struct tdi_Data {
    _Alignas(TDI_FALSE_SHARING_RANGE) tdi_Loan loans; // the head of a ring
    tdi_Change *changes;
    int change_count, change_capacity;
    int32_t row; // that the changes belong to
    tdi_Window recent_changes, recent_graves;
    double dropped;   // the log holds every change after this epoch
    double decayed;   // and the old values of those after this one
    double forgotten; // references into collections from before this epoch are void
    tdi_DataShared shared;
} tdi_Data;

static inline tdi_Data *tdi_data(const tdi_Vm *vm) {
    return vm->data.self;
}

static inline td_Allocator *tdi_data_allocator(const tdi_Vm *vm) {
    return vm->world.foundation->collections;
}

// Whether scripts get a value of this type by reference.
static inline bool tdi_is_referenced(const TypeInfo *type) {
    if (type->kind == KIND_OPTIONAL)
        type = type->element;
    return type->kind >= KIND_RECORD && !(type->tuple && type->has_float);
}

// Counts work on so many bytes against the limit on loops.
void tdi_data_spend(tdi_Vm *vm, size_t bytes);

// `count` copies of `from`, or defaults, which last until they are given back or the call ends.
uint8_t *tdi_data_borrow(tdi_Vm *vm, td_Type id, const void *from, int count);
void tdi_data_give_back(tdi_Vm *vm, void *values);

// Ends the value at `place`, and moves a borrowed one there.
void tdi_data_move(tdi_Vm *vm, void *place, void *borrowed);

// Takes a loan out of those that end with the call. Its new owner ends it.
tdi_Loan *tdi_loan_take(void *values);
void tdi_loan_end(const tdi_Vm *vm, tdi_Loan *loan);

// Starts an epoch for the changes that are logged next. `visible` says whether rules could know that they
// happen, as they cannot know when a collection runs out of room.
void tdi_changes_begin(tdi_Vm *vm, bool visible);

// Precedes tdi_changes_begin() for a change that keeps an old value of about this size.
void tdi_changes_make_room(tdi_Vm *vm, size_t bytes);

// Where memory runs out the call is refused, and all references are void.
void tdi_changes_add(tdi_Vm *vm, tdi_Change change);

// Logs the fate of all that lies in the collections of `count` values.
void tdi_changes_add_contents(tdi_Vm *vm, tdi_ChangeKind kind, const TypeInfo *type, const void *values,
                              int count);

// Forgets the changes up to and including that epoch.
void tdi_changes_drop(tdi_Vm *vm, double epoch);

// Where the bytes at `place` are for the log: `root`, `entity` and `offset` are as a reference to them has.
tdi_Change tdi_change_at(tdi_ChangeKind kind, const void *place, double root, double entity, double offset);
