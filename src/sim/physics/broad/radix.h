// Sorting without comparisons.
#pragma once

#include "tandem/core.h"

// Sorts by the `bits` bits from bit `low` up, keeping ties in order. `spare` is as long as `items`. Gives
// whichever of the two holds the result.
uint64_t *tdi_radix_sort(uint64_t *items, uint64_t *spare, size_t count, int low, int bits);

// One pass of that. It leaves in `places` where the items with each of the 2^bits values end.
void tdi_radix_deal(const uint64_t *from, uint64_t *to, size_t count, int low, int bits, uint32_t *places);
