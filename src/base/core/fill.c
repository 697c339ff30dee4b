#include "base/core/fill.h"

#include <string.h>

#define STACK_BYTES 8192
#define MOST_OF_A_BLOCK ((size_t)256 << 10)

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
    return block ? memset(block, filling, size < MOST_OF_A_BLOCK ? size : MOST_OF_A_BLOCK) : NULL;
}
