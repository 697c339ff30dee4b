// Every slot of the array counts as one of its items, so that growing carries them all over.
#include "base/core/items.h"

static char *slot_of(const td_Ring *ring, int index) {
    int slot = ring->first + index;
    return tdi_item(&ring->slots, slot < ring->slots.count ? slot : slot - ring->slots.count);
}

static bool grow(const char *caller, td_Ring *ring, int capacity, const void **follow) {
    td_Array *slots = &ring->slots;
    if (!tdi_array_grow(caller, slots, capacity, follow))
        return false;
    int gained = slots->capacity - slots->count, before_wrap = slots->count - ring->first;
    if (gained > 0 && ring->count > before_wrap) {
        char *oldest = tdi_item(slots, ring->first);
        size_t moved = (size_t)before_wrap * slots->item_size, distance = (size_t)gained * slots->item_size;
        memmove(oldest + distance, oldest, moved);
        if (follow && (uintptr_t)*follow - (uintptr_t)oldest < moved)
            *follow = (const char *)*follow + distance;
        ring->first += gained;
    }
    slots->count = slots->capacity;
    return true;
}

td_Ring td_ring(td_Allocator *allocator, size_t item_size) {
    return (td_Ring){.slots = td_array(allocator, item_size)};
}

void td_ring_free(td_Ring *ring) {
    if (!ring)
        return;
    td_array_free(&ring->slots);
    td_ring_clear(ring);
}

void td_ring_clear(td_Ring *ring) {
    if (TDI_GIVEN(ring))
        ring->first = ring->count = 0;
}

bool td_ring_reserve(td_Ring *ring, int capacity) {
    return TDI_GIVEN(ring) && grow(__func__, ring, capacity, NULL);
}

void *td_ring_at(const td_Ring *ring, int index) {
    return TDI_GIVEN(ring) && tdi_check_index(__func__, index, ring->count) ? slot_of(ring, index) : NULL;
}

void *td_ring_push(td_Ring *ring, const void *item) {
    if (!TDI_GIVEN(ring) ||
        (ring->count == ring->slots.count && !grow(__func__, ring, ring->count + 1, &item)))
        return NULL;
    return tdi_item_fill(slot_of(ring, ring->count++), item, ring->slots.item_size);
}

bool td_ring_pop(td_Ring *ring, void *item) {
    if (!TDI_GIVEN(ring) || ring->count == 0)
        return false;
    if (item)
        tdi_item_copy(item, slot_of(ring, 0), ring->slots.item_size);
    ring->first = ring->first + 1 < ring->slots.count ? ring->first + 1 : 0;
    ring->count--;
    return true;
}
