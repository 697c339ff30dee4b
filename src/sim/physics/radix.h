// Sorting by small keys. Both calls give the indices in sorted order, with equal keys as they came.
#pragma once

#include <stdint.h>

#define TDI_MAX_DIGIT_BITS 12

// Digits are below `digit_count`. `starts` receives where each begins in `order`, and then `count`. `work`
// holds `count` elements.
void tdi_sort_digits(const uint16_t *digits, int count, int digit_count, uint32_t *starts, uint32_t *work,
                     uint32_t *order);

// Keys are below 2^(digit_bits * digits). `work` holds 4 * `count` elements, and its first half then holds
// the result.
uint32_t *tdi_sort_keys(const uint32_t *keys, int count, int digit_bits, int digits, uint32_t *work);
