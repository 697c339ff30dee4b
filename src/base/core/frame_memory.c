// Each worker has a reservation of its own, made when it first allocates and committed as it goes.
#include "base/core/allocator.h"
#include "base/core/bits.h"
#include "base/core/check.h"
#include "base/core/memory.h"
#include "base/platform/virtual_memory.h"

// A step is a whole number of pages on every system.
enum {
    MAX_WORKERS = 1024,
    COMMIT_STEP = 64 << 10
};

typedef struct Arena Arena;
struct Arena {
    _Alignas(TDI_FALSE_SHARING_RANGE) td_Allocator allocator;
    char *base;
    size_t used, usable, committed;
    td_FrameMemory *frame;
    Arena *next_started;
};

struct td_FrameMemory {
    tdi_Tag *tag;
    td_FrameMemory *next; // of the same td_Memory
    size_t bytes_each;
    int workers;
    _Atomic(Arena *) started;
    Arena arenas[];
};

static size_t frame_size(int workers) {
    return sizeof(td_FrameMemory) + (size_t)workers * sizeof(Arena);
}

static bool start_arena(Arena *arena) {
    arena->base = tdi_virtual_reserve(tdi_round_up(arena->frame->bytes_each, COMMIT_STEP));
    if (arena->base)
        arena->next_started = atomic_exchange(&arena->frame->started, arena);
    return arena->base;
}

__attribute__((noinline)) static bool extend_arena(Arena *arena, size_t end, size_t asked) {
    const td_FrameMemory *frame = arena->frame;
    if (end > frame->bytes_each)
        return td_error_set(
            "out of memory: '%s' asked for %zu bytes with %zu of a worker's limit of %zu in use",
            frame->tag->name, asked, arena->used, frame->bytes_each);
    size_t more = tdi_round_up(end, COMMIT_STEP) - arena->committed;
    if ((!arena->base && !start_arena(arena)) || !tdi_memory_charge(frame->tag, more, asked))
        return false;
    if (!tdi_virtual_commit(arena->base + arena->committed, more)) {
        tdi_memory_refund(frame->tag, more);
        return false;
    }
    TDI_POISON(arena->base + arena->committed, more);
    arena->committed += more;
    arena->usable = arena->committed < frame->bytes_each ? arena->committed : frame->bytes_each;
    return true;
}

static void *arena_allocate(td_Allocator *self, size_t size, size_t alignment) {
    Arena *arena = (Arena *)self;
    size_t start = tdi_round_up(arena->used, alignment);
    if (TD_UNLIKELY(start + size > arena->usable) && !extend_arena(arena, start + size, size))
        return NULL;
    arena->used = start + size;
    TDI_UNPOISON(arena->base + start, size);
    return arena->base + start;
}

static void arena_release(td_Allocator *self, void *block, size_t size, size_t alignment) {
    (void)self;
    (void)block;
    (void)size;
    (void)alignment;
}

td_FrameMemory *td_frame_memory_create(td_Memory *memory, const char *tag, int workers, size_t bytes_each) {
    if (workers < 1 || workers > MAX_WORKERS) {
        td_error_set("%s: workers is %d; expected 1 to %d", __func__, workers, MAX_WORKERS);
        return NULL;
    }
    tdi_Tag *owner =
        tdi_check_request(__func__, bytes_each, 1) ? tdi_memory_tag(__func__, memory, tag) : NULL;
    if (!owner)
        return NULL;
    td_FrameMemory *frame = td_allocate(td_system_allocator(), frame_size(workers), _Alignof(td_FrameMemory));
    if (!frame)
        return NULL;
    *frame = (td_FrameMemory){.tag = owner, .bytes_each = bytes_each, .workers = workers};
    for (int worker = 0; worker < workers; worker++)
        frame->arenas[worker] = (Arena){.allocator = {arena_allocate, arena_release}, .frame = frame};
    tdi_mutex_lock(&memory->lock);
    frame->next = memory->frames;
    memory->frames = frame;
    tdi_mutex_unlock(&memory->lock);
    return frame;
}

void td_frame_memory_destroy(td_FrameMemory *frame) {
    if (!frame)
        return;
    for (Arena *arena = frame->started; arena; arena = arena->next_started) {
        TDI_UNPOISON(arena->base, arena->committed);
        tdi_virtual_release(arena->base, tdi_round_up(frame->bytes_each, COMMIT_STEP));
        tdi_memory_refund(frame->tag, arena->committed);
    }
    td_Memory *memory = frame->tag->memory;
    tdi_mutex_lock(&memory->lock);
    td_FrameMemory **link = &memory->frames;
    while (*link != frame)
        link = &(*link)->next;
    *link = frame->next;
    tdi_mutex_unlock(&memory->lock);
    td_release(td_system_allocator(), frame, frame_size(frame->workers), _Alignof(td_FrameMemory));
}

td_Allocator *td_frame_memory_allocator(td_FrameMemory *frame, int worker) {
    if (!TDI_GIVEN(frame))
        return NULL;
    if (worker >= 0 && worker < frame->workers)
        return &frame->arenas[worker].allocator;
    td_error_set("%s: worker is %d; expected 0 to %d", __func__, worker, frame->workers - 1);
    return NULL;
}

void td_frame_memory_reset(td_FrameMemory *frame) {
    if (!TDI_GIVEN(frame))
        return;
    for (Arena *arena = frame->started; arena; arena = arena->next_started) {
        // Not writing to an idle worker's arena leaves it in that worker's cache.
        if (arena->used > 0) {
            TDI_POISON(arena->base, arena->used);
            arena->used = 0;
        }
    }
}
