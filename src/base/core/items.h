// What the containers share about items whose size is known only at run time.
#pragma once

#include "base/core/allocator.h"
#include "base/core/check.h"
#include "tandem/containers.h"

#include <string.h>

// A type's alignment divides its size.
static inline size_t tdi_item_alignment(size_t size) {
    size |= TDI_MAX_ALIGNMENT;
    return size & -size;
}

static inline char *tdi_item(const td_Array *array, int index) {
    return (char *)array->items + (size_t)index * array->item_size;
}

// The common sizes need no call.
static inline void *tdi_item_copy(void *to, const void *from, size_t size) {
    if (size == 4)
        return memmove(to, from, 4);
    if (size == 8)
        return memmove(to, from, 8);
    if (size == 16)
        return memmove(to, from, 16);
    return memmove(to, from, size);
}

// Copies, or with null zeroes.
static inline void *tdi_item_fill(void *to, const void *from, size_t size) {
    return from ? tdi_item_copy(to, from, size) : memset(to, 0, size);
}

static inline void tdi_bytes_swap(char *a, char *b, size_t size) {
    for (uint64_t held; size >= sizeof held; a += sizeof held, b += sizeof held, size -= sizeof held) {
        memcpy(&held, a, sizeof held);
        memcpy(a, b, sizeof held);
        memcpy(b, &held, sizeof held);
    }
    for (size_t i = 0; i < size; i++) {
        char held = a[i];
        a[i] = b[i];
        b[i] = held;
    }
}

// These leave a message that names `caller`.

static inline bool tdi_check_index(const char *caller, int index, int end) {
    if (TD_LIKELY(index >= 0 && index < end))
        return true;
    if (end == 0)
        td_error_set("%s: index is %d, but there are no items", caller, index);
    else
        td_error_set("%s: index is %d; expected 0 to %d", caller, index, end - 1);
    return false;
}

bool tdi_check_items(const char *caller, int count, size_t item_size);

// Makes room for `capacity` items, at least doubling. If `*follow` points into the array, it moves with it.
bool tdi_array_grow(const char *caller, td_Array *array, int capacity, const void **follow);
