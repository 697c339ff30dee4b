#include "sim/physics/buffer.h"

#include "base/core/bits.h"
#include "base/platform/atomic.h"

#include <string.h>

enum {
    PAGE = 4096
};

void *tdi_buffer_grow(tdi_Buffer *buffer, td_Allocator *allocator, size_t size) {
    size_t capacity = tdi_round_up(2 * size + 1, PAGE);
    void *data = td_allocate(allocator, capacity, TDI_FALSE_SHARING_RANGE);
    if (!data)
        return NULL;
    if (buffer->data)
        memcpy(data, buffer->data, buffer->capacity);
    td_release(allocator, buffer->data, buffer->capacity, TDI_FALSE_SHARING_RANGE);
    *buffer = (tdi_Buffer){data, capacity};
    return data;
}
