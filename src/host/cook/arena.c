#include "host/cook/arena.h"

#include "base/core/allocator.h"
#include "base/core/bits.h"
#include "base/platform/virtual_memory.h"

#include <stdlib.h>

enum {
    LEAST_BLOCK = 16 << 10,
    MOST_SHARED_BLOCK = 1 << 20,
    HUGE_PAGE = 2 << 20,
    ALIGNMENT = 16,
};

struct tdi_ArenaBlock {
    _Alignas(ALIGNMENT) tdi_ArenaBlock *next;
};

static size_t padding(const char *at, size_t alignment) {
    return tdi_round_up((uintptr_t)at, alignment) - (uintptr_t)at;
}

static char *add_block(tdi_Arena *arena, size_t size) {
    if (size > arena->limit - arena->taken) {
        td_error_set("it needs more than %llu MB of memory to cook",
                     (unsigned long long)(arena->limit >> 20));
        return NULL;
    }
    tdi_ArenaBlock *block = malloc(sizeof *block + size);
    if (!block) {
        td_error_set("out of memory: cannot get %zu bytes", size);
        return NULL;
    }
    // Faults on small pages took a third of the time to cook a big picture.
    size_t skipped = padding((char *)block, HUGE_PAGE);
    if (size >= skipped + HUGE_PAGE)
        tdi_virtual_prefer_huge_pages((char *)block + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE);
    block->next = arena->blocks;
    arena->blocks = block;
    arena->taken += size;
    TDI_POISON(block + 1, size);
    return (char *)(block + 1);
}

static void *allocate(td_Allocator *self, size_t size, size_t alignment) {
    tdi_Arena *arena = (tdi_Arena *)self;
    if (!tdi_check_request("the cook", size, alignment))
        return NULL;
    char *place = arena->at;
    if (!place || padding(place, alignment) + size > (size_t)(arena->end - place)) {
        size_t shared = arena->taken < MOST_SHARED_BLOCK ? LEAST_BLOCK + arena->taken : MOST_SHARED_BLOCK;
        bool is_alone = size + alignment > shared / 4;
        if (!(place = add_block(arena, is_alone ? size + alignment : shared)))
            return NULL;
        if (!is_alone) {
            arena->at = place;
            arena->end = place + shared;
        }
    }
    char *block = place + padding(place, alignment);
    if (place == arena->at)
        arena->at = block + size;
    TDI_UNPOISON(block, size);
    return block;
}

static void release(td_Allocator *self, void *block, size_t size, size_t alignment) {
    (void)self, (void)block, (void)size, (void)alignment;
}

tdi_Arena tdi_arena(uint64_t limit) {
    return (tdi_Arena){{allocate, release}, .limit = limit};
}

void tdi_arena_free(tdi_Arena *arena) {
    for (tdi_ArenaBlock *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    *arena = tdi_arena(arena->limit);
}

static void *copy_aligned(tdi_Arena *arena, const void *bytes, size_t size, size_t alignment) {
    char *copy = allocate(&arena->allocator, size + 1, alignment);
    if (!copy)
        return NULL;
    copy[size] = 0;
    return size ? memcpy(copy, bytes, size) : copy;
}

void *tdi_arena_copy(tdi_Arena *arena, const void *bytes, size_t size) {
    return copy_aligned(arena, bytes, size, ALIGNMENT);
}

char *tdi_arena_text(tdi_Arena *arena, const char *text) {
    return copy_aligned(arena, text, strlen(text), 1);
}

void *tdi_arena_zeroed(tdi_Arena *arena, size_t count, size_t size) {
    void *items = allocate(&arena->allocator, count * size + 1, ALIGNMENT);
    return items ? memset(items, 0, count * size) : NULL;
}
