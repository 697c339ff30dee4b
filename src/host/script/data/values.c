// Values that scripts build outside the world, and how they take the place of those inside it.
//
// A native that fails for want of memory refuses the call.
#include "host/script/data/data.h"
#include "host/script/vm/natives.h"
#include "sim/types/text_form.h"

#define BYTES_A_TURN 256  // of a loop
#define BYTES_AN_ENTRY 64 // of a set or map, besides its value

void tdi_data_spend(tdi_Vm *vm, size_t bytes) {
    int64_t left = vm->state.fuel - (int64_t)(bytes / BYTES_A_TURN);
    vm->state.fuel = left > 0 ? (int32_t)left : 0;
}

static size_t loan_size(const TypeInfo *type, int count) {
    return sizeof(tdi_Loan) + (size_t)count * type->size;
}

uint8_t *tdi_data_borrow(tdi_Vm *vm, td_Type id, const void *from, int count) {
    const TypeInfo *type = tdi_type(&vm->world, id);
    td_Allocator *allocator = tdi_data_allocator(vm);
    tdi_Loan *loan = td_allocate(allocator, loan_size(type, count), _Alignof(tdi_Loan));
    uint8_t *values = loan ? (uint8_t *)(loan + 1) : NULL;
    for (int i = 0; values && i < count; i++) {
        if (!tdi_value_construct(allocator, type, tdi_at(values, i, type->size),
                                 from ? from : type->initial)) {
            tdi_values_destroy(type, values, i);
            td_release(allocator, loan, loan_size(type, count), _Alignof(tdi_Loan));
            values = NULL;
        }
    }
    if (!values) {
        tdi_escalate(&vm->world);
        return NULL;
    }
    tdi_Loan *head = &tdi_data(vm)->loans;
    *loan = (tdi_Loan){head, head->next, type, count};
    head->next = head->next->previous = loan;
    return values;
}

tdi_Loan *tdi_loan_take(void *values) {
    tdi_Loan *loan = (tdi_Loan *)values - 1;
    loan->previous->next = loan->next;
    loan->next->previous = loan->previous;
    return loan;
}

static void release(const tdi_Vm *vm, tdi_Loan *loan) {
    td_release(tdi_data_allocator(vm), loan, loan_size(loan->type, loan->count), _Alignof(tdi_Loan));
}

void tdi_loan_end(const tdi_Vm *vm, tdi_Loan *loan) {
    tdi_values_destroy(loan->type, loan + 1, loan->count);
    release(vm, loan);
}

void tdi_data_give_back(tdi_Vm *vm, void *values) {
    tdi_loan_end(vm, tdi_loan_take(values));
}

void tdi_data_move(tdi_Vm *vm, void *place, void *borrowed) {
    tdi_Loan *loan = tdi_loan_take(borrowed);
    tdi_values_destroy(loan->type, place, loan->count);
    memcpy(place, borrowed, (size_t)loan->count * loan->type->size);
    release(vm, loan);
}

// Roughly the bytes of `count` values and their collections. Capacities are not state, so they play no part.
static size_t bulk(const TypeInfo *type, const uint8_t *values, int count) {
    size_t bytes = (size_t)count * type->size;
    for (const uint8_t *value = values; type->owns && count--; value += type->size) {
        if (type->kind == KIND_RECORD) {
            for (const Field *field = type->fields; field < type->fields + type->count; field++)
                bytes += bulk(field->type, value + field->offset, field->type->owns);
        } else if (type->kind == KIND_OPTIONAL || type->kind == KIND_ARRAY) {
            bytes += bulk(type->element, value,
                          type->kind == KIND_ARRAY ? type->count : *tdi_optional_flag(type, value));
        } else if (type->key) {
            for (td_MapCursor entry = {0}; tdi_map_next(type, (const td_Map *)value, &entry);)
                bytes += BYTES_AN_ENTRY + (type->element ? bulk(type->element, entry.value, 1) : 0);
        } else {
            bytes += bulk(type->element, ((const Sequence *)value)->items, ((const Sequence *)value)->count);
        }
    }
    return bytes;
}

static void swap(uint8_t *a, uint8_t *b, size_t size) {
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = a[i];
        a[i] = b[i];
        b[i] = byte;
    }
}

// Like tdi_data_move(), for what references may point at: the loan keeps the old value for them. `type` is
// that of a reference to `place`.
static void tdi_data_overwrite(tdi_Vm *vm, td_Type type, void *place, void *borrowed, double root,
                               double entity, double offset) {
    tdi_Change change = tdi_change_at(TDI_CHANGE_OVERWRITTEN, place, root, entity, offset);
    change.grave = tdi_loan_take(borrowed);
    change.to = borrowed;
    change.size = (size_t)change.grave->count * change.grave->type->size;
    change.depth = tdi_type(&vm->world, type)->depth;
    swap(place, borrowed, change.size);
    tdi_changes_make_room(vm, bulk(change.grave->type, borrowed, change.grave->count));
    tdi_changes_begin(vm, true);
    tdi_changes_add_contents(vm, TDI_CHANGE_OVERWRITTEN, change.grave->type, borrowed, change.grave->count);
    tdi_changes_add(vm, change);
}

// For a `place` that no reference points into. Null stands for the default.
static bool tdi_data_assign(tdi_Vm *vm, td_Type id, void *place, const void *from) {
    const TypeInfo *type = tdi_type(&vm->world, id);
    from = from ? from : type->initial;
    tdi_data_spend(vm, bulk(type, from, 1));
    return place == from || tdi_value_assign(tdi_data_allocator(vm), type, place, from) ||
           tdi_escalate(&vm->world);
}

static bool tdi_data_set_text(tdi_Vm *vm, void *place, const char *chars, size_t length) {
    const TypeInfo *type = tdi_type(&vm->world, TD_TEXT);
    if (!((Sequence *)place)->type)
        tdi_value_disown(type, place);
    tdi_data_spend(vm, length);
    return tdi_sequence_splice_text(tdi_data_allocator(vm), type, place, 0, chars, length) ||
           tdi_escalate(&vm->world);
}

// Replaces `removed` bytes of a text, and of a `copy` of it that has room for the result. It spends no fuel.
static bool tdi_data_splice_text(tdi_Vm *vm, void *place, char *copy, int at, int removed, const char *chars,
                                 size_t length) {
    const TypeInfo *type = tdi_type(&vm->world, TD_TEXT);
    Sequence *text = place;
    size_t tail = (size_t)(text->count - at - removed);
    if (length != (size_t)removed)
        memmove(copy + at + length, copy + at + removed, tail);
    memcpy(copy + at, chars, length);
    size_t count = (size_t)at + length + tail;
    if (!text->type) {
        tdi_value_disown(type, text);
        at = 0;
    } else if (length == (size_t)removed) {
        memcpy((char *)text->items + at, chars, length);
        return true;
    }
    return tdi_sequence_splice_text(tdi_data_allocator(vm), type, text, at, copy + at, count - (size_t)at) ||
           tdi_escalate(&vm->world);
}

static bool tdi_data_same_bytes(const void *a, const void *b, size_t size) {
    return !size || !memcmp(a, b, size);
}

static bool tdi_data_equal(tdi_Vm *vm, td_Type type, const void *a, const void *b) {
    return tdi_value_equal(tdi_type(&vm->world, type), a, b);
}

// Puts the text form in a borrowed text. Rules get string ids as numbers, whatever the process knows of them.
static bool tdi_data_format(tdi_Vm *vm, td_Type type, const void *value, void *text) {
    tdi_TextBuilder builder = {.allocator = vm->world.foundation->general};
    tdi_value_format_with(&builder, tdi_type(&vm->world, type), value,
                          vm->role <= TDI_VM_WORKER ? TEXT_PATHS : TEXT_PATHS | TEXT_NAMES);
    bool done = builder.failed ? tdi_escalate(&vm->world)
                               : tdi_data_set_text(vm, text, tdi_text_string(&builder), builder.length);
    tdi_text_free(&builder);
    return done;
}

static bool tdi_data_parse(tdi_Vm *vm, td_Type type, const char *text, void *value) {
    return tdi_value_parse(tdi_data_allocator(vm), tdi_type(&vm->world, type), text, value);
}

static double tdi_data_id(const char *text, size_t length) {
    return (double)td_id_n(text, length);
}

static const char *tdi_data_id_text(double id) {
    return td_id_text((td_StringId)id);
}

// Whether spawns are queued, so that there may be provisional handles.
static bool tdi_data_queues(tdi_Vm *vm) {
    return vm->world.mode == MODE_ONCE || vm->world.mode == MODE_EACH;
}

TDI_NATIVES(data_values) = {
    TDI_NATIVE(uint8_t *, tdi_data_borrow, tdi_Vm *, td_Type, const void *, int),
    TDI_NATIVE(void, tdi_data_give_back, tdi_Vm *, void *),
    TDI_NATIVE(void, tdi_data_move, tdi_Vm *, void *, void *),
    TDI_NATIVE(void, tdi_data_overwrite, tdi_Vm *, td_Type, void *, void *, double, double, double),
    TDI_NATIVE(bool, tdi_data_assign, tdi_Vm *, td_Type, void *, const void *),
    TDI_NATIVE(bool, tdi_data_set_text, tdi_Vm *, void *, const char *, size_t),
    TDI_NATIVE(bool, tdi_data_splice_text, tdi_Vm *, void *, char *, int, int, const char *, size_t),
    TDI_NATIVE(bool, tdi_data_same_bytes, const void *, const void *, size_t),
    TDI_NATIVE(bool, tdi_data_equal, tdi_Vm *, td_Type, const void *, const void *),
    TDI_NATIVE(bool, tdi_data_format, tdi_Vm *, td_Type, const void *, void *),
    TDI_NATIVE(bool, tdi_data_parse, tdi_Vm *, td_Type, const char *, void *),
    TDI_NATIVE(double, tdi_data_id, const char *, size_t),
    TDI_NATIVE(const char *, tdi_data_id_text, double),
    TDI_NATIVE(bool, tdi_data_queues, tdi_Vm *),
    {0},
};
