// Deals out one reservation in spans of whole units, and joins them again when they come back. The records
// are kept apart from the memory, so an unused span is never touched. Its user does the locking.
#pragma once

#include "tandem/core.h"

#define TDI_SPAN_UNIT ((size_t)16 << 10)
#define TDI_HUGE_PAGE ((size_t)2 << 20)
#define TDI_SPAN_BINS 256

typedef enum tdi_SpanState {
    TDI_SPAN_NONE, // no span starts at this unit
    TDI_SPAN_FREE,
    TDI_SPAN_TAKEN,
    TDI_SPAN_SLAB,  // taken, and divided into small blocks
    TDI_SPAN_BLOCK, // taken, and in use as one block
} tdi_SpanState;

// One for each unit. That of a span's first unit describes the span.
typedef struct tdi_Span tdi_Span;
struct tdi_Span {
    _Alignas(64) tdi_Span *next; // in a bin while free, and in its shard's list while a slab with room
    tdi_Span *previous;
    tdi_Span *first; // set in a span's first and last units, and in every unit of a slab
    uint32_t units;
    uint8_t state;
    bool is_free_end; // set in both end units of a free span: all that its neighbours read

    // Of a slab.
    uint8_t size_class, shard;
    void *free_blocks;
    uint32_t block_size, used, carved, capacity;
};

typedef struct tdi_SpanHeap {
    char *reservation;
    size_t reserved_bytes;
    tdi_Span *spans;
    char *base;
    uint32_t unit_count;
    _Atomic uint32_t committed; // the units below this are usable
    uint64_t filled_bins[TDI_SPAN_BINS / 64];
    tdi_Span *bins[TDI_SPAN_BINS];
} tdi_SpanHeap;

// `heap` starts zeroed.
bool tdi_span_heap_create(tdi_SpanHeap *heap, size_t bytes);
void tdi_span_heap_destroy(tdi_SpanHeap *heap);

// A span whose address is a multiple of `alignment` units, a power of two; or null with a message.
tdi_Span *tdi_span_take(tdi_SpanHeap *heap, uint32_t units, uint32_t alignment);
void tdi_span_give(tdi_SpanHeap *heap, tdi_Span *span);

// Gives a span's pages back to the system, leaving it usable; needs no lock if the span is taken. False if
// the system would not promise the pages again, when the span must never be used.
bool tdi_span_purge(const tdi_SpanHeap *heap, const tdi_Span *span);

void tdi_span_heap_purge_free(tdi_SpanHeap *heap);

static inline char *tdi_span_address(const tdi_SpanHeap *heap, const tdi_Span *span) {
    return heap->base + (size_t)(span - heap->spans) * TDI_SPAN_UNIT;
}

// The record of the unit that holds an address, or null if the heap has never dealt it out.
static inline tdi_Span *tdi_span_unit_at(const tdi_SpanHeap *heap, const void *address) {
    size_t unit = ((uintptr_t)address - (uintptr_t)heap->base) / TDI_SPAN_UNIT;
    return unit < heap->committed ? &heap->spans[unit] : NULL;
}

static inline void tdi_span_link(tdi_Span **list, tdi_Span *span) {
    span->previous = NULL;
    span->next = *list;
    if (*list)
        (*list)->previous = span;
    *list = span;
}

static inline void tdi_span_unlink(tdi_Span **list, tdi_Span *span) {
    *(span->previous ? &span->previous->next : list) = span->next;
    if (span->next)
        span->next->previous = span->previous;
}
