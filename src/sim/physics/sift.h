// Picks out, from a band's own proxies, the pairs that later passes could make something of.
//
// In a sparse scene that is one pair in four. Fetching the bodies of the others, which are scattered through
// the world's columns, would cost far more than this.
#pragma once

#include "sim/physics/broad_kernel.h"

typedef struct tdi_Sieve {
    tdi_Places *pairs; // with TDI_MAX_LANES to spare
    int count;
    tdi_Places *deep; // with room for as many
    int deep_count;
    uint32_t *tally; // an element for each body
    bool *gaps;      // one for each pair, and one more
} tdi_Sieve;

// Lists in `deep` the pairs in which a centre's path may come within the skin of a fixed body. Then leaves
// out of `pairs` those that are too far apart where their paths end, and the gaps between circles that are
// near nothing else, as tdi_drop_lone_gaps() would. Both lists keep their order.
typedef void tdi_SiftKernel(const tdi_Sweep *sweep, tdi_Sieve *sieve);
TDI_KERNEL_DECLARE(tdi_SiftKernel, tdi_sift);
