#include "base/core/fill.h"

#include <string.h>

#define STACK_BYTES 8192

// Zeros are for the many processes that must merely agree, and fresh pages hold them anyway.
#define MOST_ZEROS ((size_t)256 << 10)
#define MOST_OF_A_PATTERN ((size_t)16 << 20)

bool tdi_fills;
static uint8_t filling;

void tdi_fill_with(uint8_t byte) {
    tdi_fills = true;
    filling = byte;
}

// With a guard or a sanitizer's margins above the array, the nearest bytes would be missed.
__attribute__((noinline, no_sanitize("address"), no_stack_protector)) void tdi_fill_stack(void) {
    char stack[STACK_BYTES];
    if (tdi_fills)
        memset(stack, filling, sizeof stack);
    __asm__ volatile("" : : "r"(stack) : "memory");
}

void *tdi_fill_block(void *block, size_t size) {
    size_t most = filling ? MOST_OF_A_PATTERN : MOST_ZEROS;
    return block ? memset(block, filling, size < most ? size : most) : NULL;
}
