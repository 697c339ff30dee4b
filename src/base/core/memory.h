// The inside of td_Memory.
//
// Each thread works in one of many shards, which has its own lock, slabs and counts, so threads seldom meet.
// Lock a shard before the heap, and never two shards.
#pragma once

#include "base/core/span_heap.h"
#include "base/platform/thread.h"
#include "tandem/memory.h"

enum {
    TDI_SHARDS = 64,
    TDI_SIZE_CLASSES = 40,
    TDI_LARGEST_SMALL = 32 << 10,
    TDI_RECENT_SPANS = 32,
};

typedef struct tdi_Shard {
    _Alignas(TDI_FALSE_SHARING_RANGE) atomic_bool locked;
    tdi_Span *slabs[TDI_SIZE_CLASSES]; // those with room
    tdi_Span *spare[TDI_SIZE_CLASSES]; // an empty one, so that a count hovering at a slab's end stays cheap
} tdi_Shard;

// What a shard has yet to add to its tag's totals. Written under the shard's lock.
typedef struct tdi_Tally {
    _Alignas(TDI_FALSE_SHARING_RANGE) _Atomic int64_t change;
    _Atomic int64_t highest_change;
} tdi_Tally;

typedef struct tdi_Tag tdi_Tag;
struct tdi_Tag {
    td_Allocator allocator;
    td_Memory *memory;
    _Atomic(tdi_Tag *) next;
    _Alignas(TDI_FALSE_SHARING_RANGE) _Atomic int64_t used;
    _Atomic int64_t peak;
    tdi_Tally tallies[TDI_SHARDS];
    char name[];
};

// A big span that was released lately. One that keeps coming back is kept warm instead of being purged.
typedef struct tdi_RecentSpan {
    tdi_Span *span;
    uint32_t units, releases;
    bool kept;
    uint64_t last_release;
} tdi_RecentSpan;

struct td_Memory {
    tdi_Shard shards[TDI_SHARDS];
    size_t limit;
    tdi_SpanHeap heap;

    _Alignas(TDI_FALSE_SHARING_RANGE) tdi_Mutex lock; // for the heap and all below
    size_t charged;
    uint32_t large_blocks;
    uint64_t big_releases;
    tdi_RecentSpan recent[TDI_RECENT_SPANS];
    _Atomic(tdi_Tag *) tags;
    td_FrameMemory *frames;
};

// td_memory_allocator(), with the name of the public call for its messages.
tdi_Tag *tdi_memory_tag(const char *caller, td_Memory *memory, const char *name);

// Counts memory from outside the heap under a tag and against the limit. `asked` is for the message.
bool tdi_memory_charge(tdi_Tag *tag, size_t bytes, size_t asked);
void tdi_memory_refund(tdi_Tag *tag, size_t bytes);

// A tag's td_Allocator.
void *tdi_memory_allocate(td_Allocator *self, size_t size, size_t alignment);
void tdi_memory_release(td_Allocator *self, void *block, size_t size, size_t alignment);

// Returns spare slabs and kept spans to the heap. Hold no lock.
void tdi_memory_reclaim(td_Memory *memory);
