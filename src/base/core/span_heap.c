#include "base/core/span_heap.h"

#include "base/core/allocator.h"
#include "base/core/bits.h"
#include "base/platform/virtual_memory.h"

enum {
    GROWTH_UNITS = TDI_HUGE_PAGE / TDI_SPAN_UNIT,
    BINS_A_DOUBLING = 8,
    MOST_TRIED_IN_A_BIN = 16
};

static int bin_of(uint32_t units) {
    if (units < BINS_A_DOUBLING)
        return (int)units;
    int shift = tdi_log2(units) - tdi_log2(BINS_A_DOUBLING);
    return shift * BINS_A_DOUBLING + (int)(units >> shift);
}

// The first bin from `bin` up that holds a span, or -1.
static int next_filled_bin(const tdi_SpanHeap *heap, int bin) {
    for (; bin < TDI_SPAN_BINS; bin = (bin | 63) + 1) {
        uint64_t filled = heap->filled_bins[bin / 64] >> bin % 64;
        if (filled)
            return bin + __builtin_ctzll(filled);
    }
    return -1;
}

static void describe(tdi_Span *span, uint32_t units, tdi_SpanState state) {
    tdi_Span *last = span + units - 1;
    span->units = units;
    span->state = state;
    span->first = last->first = span;
    span->is_free_end = last->is_free_end = state == TDI_SPAN_FREE;
}

static void add_free(tdi_SpanHeap *heap, tdi_Span *span, uint32_t units) {
    if (units == 0)
        return;
    int bin = bin_of(units);
    describe(span, units, TDI_SPAN_FREE);
    tdi_span_link(&heap->bins[bin], span);
    heap->filled_bins[bin / 64] |= UINT64_C(1) << bin % 64;
}

static uint32_t remove_free(tdi_SpanHeap *heap, tdi_Span *span) {
    int bin = bin_of(span->units);
    tdi_span_unlink(&heap->bins[bin], span);
    if (!heap->bins[bin])
        heap->filled_bins[bin / 64] &= ~(UINT64_C(1) << bin % 64);
    span->state = TDI_SPAN_NONE;
    span->is_free_end = span[span->units - 1].is_free_end = false;
    return span->units;
}

void tdi_span_give(tdi_SpanHeap *heap, tdi_Span *span) {
    uint32_t units = span->units;
    span->state = TDI_SPAN_NONE;
    if (span + units < heap->spans + heap->committed && span[units].is_free_end)
        units += remove_free(heap, span + units);
    if (span > heap->spans && span[-1].is_free_end) {
        span = span[-1].first;
        units += remove_free(heap, span);
    }
    add_free(heap, span, units);
}

static uint32_t units_to_skip(const tdi_SpanHeap *heap, const tdi_Span *span, uint32_t alignment) {
    return (uint32_t)(heap->spans - span) & (alignment - 1);
}

static tdi_Span *find_free(const tdi_SpanHeap *heap, uint32_t units, uint32_t alignment, int most_tried) {
    for (int bin = bin_of(units); (bin = next_filled_bin(heap, bin)) >= 0; bin++) {
        tdi_Span *span = heap->bins[bin];
        for (int tried = 0; span && tried < most_tried; span = span->next, tried++)
            if (span->units >= units + units_to_skip(heap, span, alignment))
                return span;
    }
    return NULL;
}

// Commits enough that the last span is free and can serve the request, and returns that span.
static tdi_Span *grow(tdi_SpanHeap *heap, uint32_t units, uint32_t alignment) {
    uint32_t old_end = heap->committed;
    tdi_Span *fresh = heap->spans + old_end;
    tdi_Span *last = old_end > 0 && fresh[-1].is_free_end ? fresh[-1].first : fresh;
    size_t end = tdi_round_up(tdi_round_up((size_t)(last - heap->spans), alignment) + units, GROWTH_UNITS);
    if (end <= old_end)
        return last;
    if (end > heap->unit_count) {
        td_error_set("the free memory is in pieces that are too small");
        return NULL;
    }
    size_t page = tdi_page_size(), described = old_end * sizeof(tdi_Span) / page * page;
    if (!tdi_virtual_commit(heap->reservation + described,
                            tdi_round_up(end * sizeof(tdi_Span), page) - described) ||
        !tdi_virtual_commit(tdi_span_address(heap, fresh), (end - old_end) * TDI_SPAN_UNIT))
        return NULL;
    heap->committed = (uint32_t)end;
    fresh->units = (uint32_t)end - old_end;
    tdi_span_give(heap, fresh);
    return last;
}

tdi_Span *tdi_span_take(tdi_SpanHeap *heap, uint32_t units, uint32_t alignment) {
    tdi_Span *hole = find_free(heap, units, alignment, MOST_TRIED_IN_A_BIN);
    if (!hole)
        hole = grow(heap, units, alignment);
    if (!hole)
        hole = find_free(heap, units, alignment, INT32_MAX);
    if (!hole)
        return NULL;
    uint32_t before = units_to_skip(heap, hole, alignment);
    uint32_t after = remove_free(heap, hole) - before - units;
    add_free(heap, hole, before);
    add_free(heap, hole + before + units, after);
    describe(hole + before, units, TDI_SPAN_TAKEN);
    return hole + before;
}

bool tdi_span_purge(const tdi_SpanHeap *heap, const tdi_Span *span) {
    // A page may be larger than a unit.
    size_t page = tdi_page_size(), offset = (size_t)(tdi_span_address(heap, span) - heap->base);
    size_t begin = tdi_round_up(offset, page), end = (offset + span->units * TDI_SPAN_UNIT) / page * page;
    if (begin >= end)
        return true;
    tdi_virtual_decommit(heap->base + begin, end - begin);
    return tdi_virtual_commit(heap->base + begin, end - begin);
}

void tdi_span_heap_purge_free(tdi_SpanHeap *heap) {
    for (int bin = 0; bin < TDI_SPAN_BINS; bin++) {
        for (tdi_Span *span = heap->bins[bin], *next; span; span = next) {
            next = span->next;
            if (!tdi_span_purge(heap, span))
                describe(span, remove_free(heap, span), TDI_SPAN_TAKEN);
        }
    }
}

bool tdi_span_heap_create(tdi_SpanHeap *heap, size_t bytes) {
    bytes = tdi_round_up(bytes, TDI_HUGE_PAGE);
    heap->unit_count = (uint32_t)(bytes / TDI_SPAN_UNIT);
    size_t record_bytes = tdi_round_up(heap->unit_count * sizeof(tdi_Span), tdi_page_size());
    heap->reserved_bytes = record_bytes + TDI_HUGE_PAGE + bytes;
    heap->reservation = tdi_virtual_reserve(heap->reserved_bytes);
    if (!heap->reservation)
        return false;
    heap->spans = (tdi_Span *)heap->reservation;
    char *after_records = heap->reservation + record_bytes;
    heap->base = after_records + (-(uintptr_t)after_records & (TDI_HUGE_PAGE - 1));
    return true;
}

void tdi_span_heap_destroy(tdi_SpanHeap *heap) {
    TDI_UNPOISON(heap->base, heap->committed * TDI_SPAN_UNIT);
    tdi_virtual_release(heap->reservation, heap->reserved_bytes);
}
