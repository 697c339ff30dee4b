#include "base/core/allocator.h"

#include "base/core/check.h"
#include "base/core/fill.h"

#include <stdlib.h>

bool tdi_check_request(const char *caller, size_t size, size_t alignment) {
    if (alignment == 0 || alignment > TDI_MAX_ALIGNMENT || (alignment & (alignment - 1)))
        return td_error_set("%s: alignment is %zu; expected a power of two up to %d", caller, alignment,
                            TDI_MAX_ALIGNMENT);
    if (size > TDI_MAX_BLOCK)
        return td_error_set("%s: size is %zu; expected at most %zu", caller, size, TDI_MAX_BLOCK);
    return true;
}

void tdi_report_wrong_release(const char *tag, const void *block, size_t size) {
    td_error_set("td_release: '%s' has no block of %zu bytes at %p", tag, size, block);
    td_log(TD_LOG_ERROR, "%s", td_error());
}

// An empty block takes a byte, so that it has an address of its own and no allocator sees a size of 0.
void *td_allocate(td_Allocator *allocator, size_t size, size_t alignment) {
    if (!TDI_GIVEN(allocator) || !tdi_check_request(__func__, size, alignment))
        return NULL;
    if (TD_UNLIKELY(tdi_fills))
        return tdi_fill_block(allocator->allocate(allocator, size ? size : 1, alignment), size);
    return allocator->allocate(allocator, size ? size : 1, alignment);
}

void td_release(td_Allocator *allocator, void *block, size_t size, size_t alignment) {
    if (block && TDI_GIVEN(allocator) && tdi_check_request(__func__, size, alignment))
        allocator->release(allocator, block, size ? size : 1, alignment);
}

// Windows has no aligned_alloc(), so a block that needs more than malloc() gives is placed inside a larger
// one, whose address is kept just before it.
enum {
    MALLOC_ALIGNMENT = 16
};

static void *system_allocate(td_Allocator *self, size_t size, size_t alignment) {
    (void)self;
    char *outer = malloc(alignment > MALLOC_ALIGNMENT ? size + alignment : size);
    if (!outer)
        td_error_set("the system is out of memory: asked for %zu bytes", size);
    if (!outer || alignment <= MALLOC_ALIGNMENT)
        return outer;
    void **block = (void **)(outer + alignment - (uintptr_t)outer % alignment);
    block[-1] = outer;
    return block;
}

static void system_release(td_Allocator *self, void *block, size_t size, size_t alignment) {
    (void)self;
    (void)size;
    free(alignment > MALLOC_ALIGNMENT ? ((void **)block)[-1] : block);
}

td_Allocator *td_system_allocator(void) {
    static td_Allocator allocator = {system_allocate, system_release};
    return &allocator;
}
