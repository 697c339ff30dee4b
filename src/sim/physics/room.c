#include "sim/physics/room.h"

#include "base/platform/atomic.h"

#include <string.h>

enum {
    LEAST_ITEMS = 16
};

void tdi_room_free(void *items_pointer, size_t *capacity, td_Allocator *allocator, size_t size) {
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    td_release(allocator, items, *capacity * size, TDI_FALSE_SHARING_RANGE);
    memset(items_pointer, 0, sizeof items);
    *capacity = 0;
}

bool tdi_room_grow(void *items_pointer, size_t *capacity, td_Allocator *allocator, size_t count,
                   size_t size) {
    const size_t grown = count + count / 2 + LEAST_ITEMS, kept = *capacity * size;
    char *old, *items = td_allocate(allocator, grown * size, TDI_FALSE_SHARING_RANGE);
    if (!items)
        return false;
    memcpy(&old, items_pointer, sizeof old);
    if (kept)
        memcpy(items, old, kept);
    memset(items + kept, 0, grown * size - kept);
    tdi_room_free(items_pointer, capacity, allocator, size);
    memcpy(items_pointer, &items, sizeof items);
    *capacity = grown;
    return true;
}
