// Sorting without comparisons.
#pragma once

#include "tandem/core.h"

// Sorts by the `bits` bits from bit `low` up, keeping ties in order. `spare` is as long as `items`. Gives
// whichever of the two holds the result.
uint64_t *tdi_radix_sort(uint64_t *items, uint64_t *spare, size_t count, int low, int bits);
