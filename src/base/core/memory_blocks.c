// A td_Memory's blocks: small ones from slabs of one size class each, large ones as spans of their own.
#include "base/core/allocator.h"
#include "base/core/assert.h"
#include "base/core/bits.h"
#include "base/core/memory.h"
#include "base/platform/clock.h"
#include "base/platform/virtual_memory.h"

enum {
    BIG_UNITS = (1 << 20) / TDI_SPAN_UNIT, // from this size a released span's pages go back to the system
    RELEASES_TO_KEEP = 3,                  // unless the very same span has been released this often
    STAGGER_RANGE = 4096,
    STAGGER_STEP = 9 * TDI_CACHE_LINE,
    LEAST_BLOCKS_A_SLAB = 4,
    SPINS_BEFORE_SLEEP = 500,
    MAX_TALLY = 32 << 10, // how far a shard's tally may stray before it goes into the shared totals
};

static int own_shard(void) {
    static atomic_uint threads_seen;
    static _Thread_local int shard = -1;
    if (TD_UNLIKELY(shard < 0))
        shard = (int)(atomic_fetch_add(&threads_seen, 1) % TDI_SHARDS);
    return shard;
}

// A shard is nearly always free, and this costs half the atomic operations of a tdi_Mutex. The sleep lets a
// holder of lower priority finish.
static inline void lock_shard(tdi_Shard *shard) {
    while (TD_UNLIKELY(atomic_exchange_explicit(&shard->locked, true, memory_order_acquire))) {
        for (int64_t spins = 0; atomic_load_explicit(&shard->locked, memory_order_relaxed); spins++) {
            if (spins < SPINS_BEFORE_SLEEP)
                tdi_spin_pause();
            else
                tdi_sleep_ns(1000);
        }
    }
}

static inline void unlock_shard(tdi_Shard *shard) {
    atomic_store_explicit(&shard->locked, false, memory_order_release);
}

// Adds to the tag's bytes in use. Hold the shard's lock.
static inline void count_bytes(tdi_Tag *tag, int shard, int64_t bytes) {
    tdi_Tally *tally = &tag->tallies[shard];
    int64_t change = atomic_load_explicit(&tally->change, memory_order_relaxed) + bytes;
    int64_t highest = atomic_load_explicit(&tally->highest_change, memory_order_relaxed);
    highest = change > highest ? change : highest;
    if (TD_UNLIKELY(highest > MAX_TALLY || change < -MAX_TALLY)) {
        int64_t reached = atomic_fetch_add(&tag->used, change) + highest, peak = tag->peak;
        while (peak < reached && !atomic_compare_exchange_weak(&tag->peak, &peak, reached))
            continue;
        change = highest = 0;
    }
    atomic_store_explicit(&tally->change, change, memory_order_relaxed);
    atomic_store_explicit(&tally->highest_change, highest, memory_order_relaxed);
}

static void count_in_own_shard(tdi_Tag *tag, int64_t bytes) {
    int shard = own_shard();
    lock_shard(&tag->memory->shards[shard]);
    count_bytes(tag, shard, bytes);
    unlock_shard(&tag->memory->shards[shard]);
}

// Hold the heap's lock for the next five.

static bool has_room(const td_Memory *memory, size_t bytes) {
    return bytes <= memory->limit - memory->charged;
}

static bool refuse(const tdi_Tag *tag, size_t asked, const char *reason) {
    return td_error_set("out of memory: '%s' asked for %zu bytes with %zu of the limit of %zu in use%s%s",
                        tag->name, asked, tag->memory->charged, tag->memory->limit, *reason ? "; " : "",
                        reason);
}

static void give_span(td_Memory *memory, tdi_Span *span) {
    memory->charged -= span->units * TDI_SPAN_UNIT;
    tdi_span_give(&memory->heap, span);
}

static void forget_recent(td_Memory *memory, tdi_RecentSpan *recent) {
    if (recent->kept && tdi_span_purge(&memory->heap, recent->span))
        give_span(memory, recent->span);
    *recent = (tdi_RecentSpan){0};
}

// Notes the release of a big span, and says whether it has been kept.
static bool keep_if_recurring(td_Memory *memory, tdi_Span *span) {
    tdi_RecentSpan *match = NULL, *oldest = memory->recent;
    for (tdi_RecentSpan *recent = memory->recent; recent < memory->recent + TDI_RECENT_SPANS; recent++) {
        if (recent->span == span && recent->units == span->units)
            match = recent;
        if (recent->last_release < oldest->last_release)
            oldest = recent;
    }
    if (!match) {
        forget_recent(memory, oldest);
        match = oldest;
        *match = (tdi_RecentSpan){.span = span, .units = span->units};
    }
    match->last_release = ++memory->big_releases;
    match->releases += match->releases < RELEASES_TO_KEEP;
    match->kept = match->releases == RELEASES_TO_KEEP;
    return match->kept;
}

// Slabs

// Steps of 16 bytes up to 128, then four to each doubling. Where a size is a multiple of an alignment, so
// is the size of its class.
static int class_of(size_t size) {
    int shift = tdi_log2((size - 1) | 64) - 2;
    return 4 * (shift - 4) + (int)((size - 1) >> shift);
}

static size_t class_size(int size_class) {
    return size_class < 8 ? 16 * (size_t)(size_class + 1)
                          : (size_t)(5 + size_class % 4) << (size_class / 4 + 3);
}

static tdi_Span *take_span(tdi_Tag *tag, uint32_t units, uint32_t alignment, size_t asked) {
    td_Memory *memory = tag->memory;
    tdi_Span *span = NULL;
    tdi_mutex_lock(&memory->lock);
    bool allowed = has_room(memory, units * TDI_SPAN_UNIT);
    if (allowed)
        span = tdi_span_take(&memory->heap, units, alignment);
    if (span)
        memory->charged += units * TDI_SPAN_UNIT;
    else
        refuse(tag, asked, allowed ? td_error() : "");
    tdi_mutex_unlock(&memory->lock);
    return span;
}

static void give_span_locking(td_Memory *memory, tdi_Span *span) {
    tdi_mutex_lock(&memory->lock);
    give_span(memory, span);
    tdi_mutex_unlock(&memory->lock);
}

__attribute__((noinline)) static tdi_Span *add_slab(tdi_Tag *tag, int shard_index, int size_class,
                                                    size_t asked) {
    tdi_Shard *shard = &tag->memory->shards[shard_index];
    tdi_Span *slab = shard->spare[size_class];
    shard->spare[size_class] = NULL;
    if (!slab) {
        size_t bytes = tdi_round_up(LEAST_BLOCKS_A_SLAB * class_size(size_class), TDI_SPAN_UNIT);
        slab = take_span(tag, (uint32_t)(bytes / TDI_SPAN_UNIT), 1, asked);
        if (!slab)
            return NULL;
        for (uint32_t unit = 1; unit + 1 < slab->units; unit++)
            slab[unit].first = slab;
        slab->state = TDI_SPAN_SLAB;
        slab->size_class = (uint8_t)size_class;
        slab->shard = (uint8_t)shard_index;
        slab->block_size = (uint32_t)class_size(size_class);
        slab->capacity = (uint32_t)bytes / slab->block_size;
        TDI_POISON(tdi_span_address(&tag->memory->heap, slab), bytes);
    }
    slab->free_blocks = NULL;
    slab->used = slab->carved = 0;
    tdi_span_link(&shard->slabs[size_class], slab);
    return slab;
}

static void *allocate_small(tdi_Tag *tag, size_t size, int size_class) {
    int shard_index = own_shard();
    tdi_Shard *shard = &tag->memory->shards[shard_index];
    void *block = NULL;
    lock_shard(shard);
    tdi_Span *slab = shard->slabs[size_class];
    if (TD_UNLIKELY(!slab))
        slab = add_slab(tag, shard_index, size_class, size);
    if (slab) {
        if (slab->free_blocks)
            block = tdi_free_list_pop(&slab->free_blocks);
        else
            block = tdi_span_address(&tag->memory->heap, slab) + slab->carved++ * slab->block_size;
        if (++slab->used == slab->capacity)
            tdi_span_unlink(&shard->slabs[size_class], slab);
        count_bytes(tag, shard_index, (int64_t)size);
        TDI_UNPOISON(block, size);
    }
    unlock_shard(shard);
    return block;
}

// The block goes back to the shard that it came from, whichever thread this is.
static bool release_small(tdi_Tag *tag, tdi_Span *slab, void *block, size_t size, int size_class) {
    if (!slab || slab->state != TDI_SPAN_SLAB || slab->size_class != size_class)
        return false;
    int shard_index = slab->shard;
    tdi_Shard *shard = &tag->memory->shards[shard_index];
    lock_shard(shard);
    bool live = slab->used > 0 && block != slab->free_blocks;
    if (live) {
        count_bytes(tag, shard_index, -(int64_t)size);
        tdi_free_list_push(&slab->free_blocks, block, slab->block_size);
        if (slab->used-- == slab->capacity)
            tdi_span_link(&shard->slabs[size_class], slab);
        if (slab->used == 0) {
            tdi_span_unlink(&shard->slabs[size_class], slab);
            if (shard->spare[size_class])
                give_span_locking(tag->memory, slab);
            else
                shard->spare[size_class] = slab;
        }
    }
    unlock_shard(shard);
    return live;
}

// Large blocks

static uint32_t large_units(size_t size) {
    return (uint32_t)(tdi_round_up(size + STAGGER_RANGE, TDI_SPAN_UNIT) / TDI_SPAN_UNIT);
}

__attribute__((noinline)) static void *allocate_large(tdi_Tag *tag, size_t size, size_t alignment) {
    td_Memory *memory = tag->memory;
    uint32_t units = large_units(size);
    tdi_Span *span = NULL;
    tdi_mutex_lock(&memory->lock);
    // Columns that are walked together would otherwise compete for the same sets of the cache.
    size_t offset = (memory->large_blocks++ * STAGGER_STEP % STAGGER_RANGE) & ~(alignment - 1);
    for (int i = 0; units >= BIG_UNITS && i < TDI_RECENT_SPANS && !span; i++) {
        if (memory->recent[i].kept && memory->recent[i].units == units) {
            memory->recent[i].kept = false;
            span = memory->recent[i].span;
        }
    }
    tdi_mutex_unlock(&memory->lock);
    if (!span) {
        // Only whole huge pages are asked for, so the end of a block costs no more than it uses.
        size_t huge_bytes = units * TDI_SPAN_UNIT / TDI_HUGE_PAGE * TDI_HUGE_PAGE;
        span = take_span(tag, units, huge_bytes ? TDI_HUGE_PAGE / TDI_SPAN_UNIT : 1, size);
        if (!span)
            return NULL;
        if (huge_bytes)
            tdi_virtual_prefer_huge_pages(tdi_span_address(&memory->heap, span), huge_bytes);
    }
    span->state = TDI_SPAN_BLOCK;
    count_in_own_shard(tag, (int64_t)size);
    char *start = tdi_span_address(&memory->heap, span);
    TDI_POISON(start, units * TDI_SPAN_UNIT);
    TDI_UNPOISON(start + offset, size);
    return start + offset;
}

__attribute__((noinline)) static bool release_large(tdi_Tag *tag, tdi_Span *span, void *block, size_t size) {
    if (span->state != TDI_SPAN_BLOCK || span->units != large_units(size))
        return false;
    td_Memory *memory = tag->memory;
    span->state = TDI_SPAN_TAKEN;
    TDI_POISON(block, size);
    count_in_own_shard(tag, -(int64_t)size);
    if (span->units >= BIG_UNITS) {
        tdi_mutex_lock(&memory->lock);
        bool kept = keep_if_recurring(memory, span);
        tdi_mutex_unlock(&memory->lock);
        if (kept || !tdi_span_purge(&memory->heap, span))
            return true;
    }
    give_span_locking(memory, span);
    return true;
}

// Both kinds

static inline void *try_allocate(tdi_Tag *tag, size_t size, size_t alignment) {
    if (size > TDI_LARGEST_SMALL)
        return allocate_large(tag, size, alignment);
    return allocate_small(tag, size, class_of(tdi_round_up(size, alignment)));
}

void *tdi_memory_allocate(td_Allocator *self, size_t size, size_t alignment) {
    tdi_Tag *tag = (tdi_Tag *)self;
    void *block = try_allocate(tag, size, alignment);
    if (TD_LIKELY(block))
        return block;
    tdi_memory_reclaim(tag->memory);
    return try_allocate(tag, size, alignment);
}

void tdi_memory_release(td_Allocator *self, void *block, size_t size, size_t alignment) {
    tdi_Tag *tag = (tdi_Tag *)self;
    tdi_Span *unit = tdi_span_unit_at(&tag->memory->heap, block);
    bool released =
        unit && (size > TDI_LARGEST_SMALL
                     ? release_large(tag, unit, block, size)
                     : release_small(tag, unit->first, block, size, class_of(tdi_round_up(size, alignment))));
    if (!released)
        tdi_report_wrong_release(tag->name, block, size);
}

void tdi_memory_reclaim(td_Memory *memory) {
    for (tdi_Shard *shard = memory->shards; shard < memory->shards + TDI_SHARDS; shard++) {
        lock_shard(shard);
        for (int size_class = 0; size_class < TDI_SIZE_CLASSES; size_class++) {
            if (shard->spare[size_class])
                give_span_locking(memory, shard->spare[size_class]);
            shard->spare[size_class] = NULL;
        }
        unlock_shard(shard);
    }
    tdi_mutex_lock(&memory->lock);
    for (int i = 0; i < TDI_RECENT_SPANS; i++)
        forget_recent(memory, &memory->recent[i]);
    tdi_mutex_unlock(&memory->lock);
}

static bool try_charge(tdi_Tag *tag, size_t bytes, size_t asked) {
    td_Memory *memory = tag->memory;
    tdi_mutex_lock(&memory->lock);
    bool allowed = has_room(memory, bytes) || refuse(tag, asked, "");
    memory->charged += allowed ? bytes : 0;
    tdi_mutex_unlock(&memory->lock);
    if (allowed)
        count_in_own_shard(tag, (int64_t)bytes);
    return allowed;
}

bool tdi_memory_charge(tdi_Tag *tag, size_t bytes, size_t asked) {
    if (try_charge(tag, bytes, asked))
        return true;
    tdi_memory_reclaim(tag->memory);
    return try_charge(tag, bytes, asked);
}

void tdi_memory_refund(tdi_Tag *tag, size_t bytes) {
    tdi_mutex_lock(&tag->memory->lock);
    tag->memory->charged -= bytes;
    tdi_mutex_unlock(&tag->memory->lock);
    count_in_own_shard(tag, -(int64_t)bytes);
}
