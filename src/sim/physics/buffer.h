// Working memory that is kept from step to step for its size alone, so that a steady tick allocates nothing.
#pragma once

#include "tandem/memory.h"

// Zero is empty. The memory goes with the allocator.
typedef struct tdi_Buffer {
    void *data;
    size_t capacity;
} tdi_Buffer;

void *tdi_buffer_grow(tdi_Buffer *buffer, td_Allocator *allocator, size_t size);

// At least `size` bytes on cache lines of their own, with the old contents; null if memory has run out.
static inline void *tdi_buffer_reserve(tdi_Buffer *buffer, td_Allocator *allocator, size_t size) {
    return size < buffer->capacity ? buffer->data : tdi_buffer_grow(buffer, allocator, size);
}
