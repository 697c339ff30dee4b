// A lone stack is the low end of a pair whose high end is never used.
#include "base/core/allocator.h"
#include "base/core/bits.h"
#include "base/core/check.h"
#include "base/core/memory.h"

enum {
    GRAIN = 16
};

struct td_Stack {
    td_Allocator allocator;
    td_DoubleStack *pair;
    size_t used, peak;
};

struct td_DoubleStack {
    td_Stack low, high;
    tdi_Tag *tag;
    size_t capacity;
    bool lone;
    _Alignas(GRAIN) char bytes[];
};

static bool is_high(const td_Stack *stack) {
    return stack == &stack->pair->high;
}

// The lowest address of the bytes between two marks.
static char *between(const td_Stack *stack, size_t older, size_t newer) {
    return stack->pair->bytes + (is_high(stack) ? stack->pair->capacity - newer : older);
}

static void *stack_allocate(td_Allocator *self, size_t size, size_t alignment) {
    td_Stack *stack = (td_Stack *)self;
    td_DoubleStack *pair = stack->pair;
    size_t taken = tdi_round_up(size, GRAIN), in_use = pair->low.used + pair->high.used;
    uintptr_t edge = (uintptr_t)between(stack, stack->used, stack->used);
    size_t padding = (is_high(stack) ? edge - taken : -edge) & (alignment - 1);
    if (padding + taken > pair->capacity - in_use) {
        td_error_set("out of memory: the stack '%s' was asked for %zu bytes with %zu of its %zu in use",
                     pair->tag->name, size, in_use, pair->capacity);
        return NULL;
    }
    stack->used += padding + taken;
    stack->peak = stack->used > stack->peak ? stack->used : stack->peak;
    char *block = between(stack, stack->used - taken, stack->used);
    TDI_UNPOISON(block, size);
    return block;
}

static void stack_release(td_Allocator *self, void *block, size_t size, size_t alignment) {
    (void)alignment;
    td_Stack *stack = (td_Stack *)self;
    size_t taken = tdi_round_up(size, GRAIN);
    if (taken <= stack->used && block == between(stack, stack->used - taken, stack->used))
        td_stack_rewind(stack, stack->used - taken);
}

static td_DoubleStack *create_pair(const char *caller, td_Memory *memory, const char *name, size_t capacity,
                                   bool lone) {
    tdi_Tag *tag = tdi_check_request(caller, capacity, GRAIN) ? tdi_memory_tag(caller, memory, name) : NULL;
    capacity = tdi_round_up(capacity, GRAIN);
    td_DoubleStack *pair = tag ? td_allocate(&tag->allocator, sizeof *pair + capacity, GRAIN) : NULL;
    if (!pair)
        return NULL;
    td_Stack end = {.allocator = {stack_allocate, stack_release}, .pair = pair};
    *pair = (td_DoubleStack){.low = end, .high = end, .tag = tag, .capacity = capacity, .lone = lone};
    TDI_POISON(pair->bytes, capacity);
    return pair;
}

td_DoubleStack *td_double_stack_create(td_Memory *memory, const char *tag, size_t capacity) {
    return create_pair(__func__, memory, tag, capacity, false);
}

void td_double_stack_destroy(td_DoubleStack *stacks) {
    if (stacks)
        td_release(&stacks->tag->allocator, stacks, sizeof *stacks + stacks->capacity, GRAIN);
}

td_Stack *td_double_stack_low(td_DoubleStack *stacks) {
    return TDI_GIVEN(stacks) ? &stacks->low : NULL;
}

td_Stack *td_double_stack_high(td_DoubleStack *stacks) {
    return TDI_GIVEN(stacks) ? &stacks->high : NULL;
}

td_Stack *td_stack_create(td_Memory *memory, const char *tag, size_t capacity) {
    td_DoubleStack *pair = create_pair(__func__, memory, tag, capacity, true);
    return pair ? &pair->low : NULL;
}

void td_stack_destroy(td_Stack *stack) {
    if (stack && stack->pair->lone)
        td_double_stack_destroy(stack->pair);
    else if (stack)
        td_error_set("td_stack_destroy: '%s' is one end of a pair; use td_double_stack_destroy()",
                     stack->pair->tag->name);
}

td_Allocator *td_stack_allocator(td_Stack *stack) {
    return TDI_GIVEN(stack) ? &stack->allocator : NULL;
}

size_t td_stack_mark(const td_Stack *stack) {
    return TDI_GIVEN(stack) ? stack->used : 0;
}

bool td_stack_rewind(td_Stack *stack, size_t mark) {
    if (!TDI_GIVEN(stack))
        return false;
    if (mark > stack->used || mark % GRAIN != 0)
        return td_error_set(
            "td_stack_rewind: mark is %zu; expected one from td_stack_mark() on '%s', up to %zu", mark,
            stack->pair->tag->name, stack->used);
    TDI_POISON(between(stack, mark, stack->used), stack->used - mark);
    stack->used = mark;
    return true;
}

td_MemoryUse td_stack_use(const td_Stack *stack) {
    if (!TDI_GIVEN(stack))
        return (td_MemoryUse){.tag = ""};
    return (td_MemoryUse){stack->pair->tag->name, stack->used, stack->peak};
}
