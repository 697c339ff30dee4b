// The broad phase's inner loops.
#pragma once

#include "sim/physics/bands.h"
#include "sim/physics/move.h"

// Gives the first and the last band that each body reaches, as first | last << 16.
typedef void tdi_LocateKernel(const tdi_Bands *bands, const tdi_Bounds *bounds, int count, uint32_t *spans);
TDI_KERNEL_DECLARE(tdi_LocateKernel, tdi_locate);

// A band's bodies in the order of their keys. Each array has TDI_MAX_LANES + 1 more elements, whose key and
// `start` exceed all others.
typedef struct tdi_Sorted {
    int count;
    float *start, *end; // along the sweep
    float *low, *high;  // across it
    tdi_BodyId *ids;
    uint32_t *keys, *end_keys; // `start` and `end` on a coarser scale
} tdi_Sorted;

// Bit i of `lanes` says that `body` pairs with `first` + i.
typedef struct tdi_Overlaps {
    int body, first;
    uint32_t lanes;
} tdi_Overlaps;

// Sweeps from `*body` on, and advances it, until `overlaps` holds `enough`. A body may add up to `count`
// beyond that. Returns how many it holds.
typedef int tdi_SweepKernel(const tdi_Sorted *sorted, int *body, tdi_Overlaps *overlaps, int enough);
TDI_KERNEL_DECLARE(tdi_SweepKernel, tdi_sweep);
