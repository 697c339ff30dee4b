#pragma once

#include <stdint.h>

#define TDI_MAX_DIGIT_BITS 12

// Sorts items by a key in their upper half, which is below 2^(digit_bits * digits). Equal keys keep their
// order. Returns whichever of `items` and `spare` holds the result.
uint64_t *tdi_radix_sort(uint64_t *items, uint64_t *spare, int count, int digit_bits, int digits);
