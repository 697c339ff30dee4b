// Sorting that gives one result on every system, which qsort() does not.
#pragma once

#include "tandem/core.h"

/// Less than 0 if `a` comes before `b`, more than 0 if after, and 0 if they tie.
typedef int td_Compare(const void *a, const void *b, void *user);

/// Sorts in place, keeping tied items in their order. It allocates nothing, and fails only on wrong
/// arguments. A comparison that contradicts itself, as NaN does, leaves some order of the same items.
TD_API bool td_sort(void *items, int count, size_t item_size, td_Compare *compare, void *user);
