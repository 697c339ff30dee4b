// The C library's heap, with a message when it runs out. free() what these give.
#pragma once

#include "tandem/core.h"

#include <stdlib.h>

static inline void *tdi_assets_checked(void *block, size_t size) {
    if (!block)
        td_error_set("there is no memory for %zu bytes of assets", size);
    return block;
}

static inline void *tdi_assets_zeroed(size_t count, size_t size) {
    return tdi_assets_checked(calloc(count ? count : 1, size), count * size);
}

// With a zero byte after them.
static inline void *tdi_assets_bytes(size_t size) {
    char *bytes = tdi_assets_checked(malloc(size + 1), size);
    if (bytes)
        bytes[size] = 0;
    return bytes;
}
