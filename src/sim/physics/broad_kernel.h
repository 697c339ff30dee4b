// The broad phase's inner loops.
#pragma once

#include "sim/physics/broad.h"

// Gives the band that holds all of each body. For one that crosses a cut, and for a few that are merely close
// to one, it gives the number of bands.
typedef void tdi_LocateKernel(const tdi_Bands *bands, const tdi_Bounds *bounds, int count, uint16_t *homes);
TDI_KERNEL_DECLARE(tdi_LocateKernel, tdi_locate);

// A body in one band.
typedef struct tdi_Proxy {
    float min[2], max[2];
    tdi_BodyId id;
    tdi_Disc disc;
} tdi_Proxy;

// The arrays of sorting and sweeping have this many elements to spare.
#define TDI_SWEEP_PADDING (TDI_MAX_LANES + 1)

// A band's bodies in the order of their keys, and how far the sweep has come.
typedef struct tdi_Sweep {
    int count;
    float *start, *end; // along the sweep
    float *low, *high;  // across it
    tdi_BodyId *ids;
    uint32_t *keys, *end_keys; // `start` and `end` on a coarser scale
    const tdi_Proxy *proxies;
    const uint32_t *order; // of the proxies
    int body, candidate;
} tdi_Sweep;

// Fills the sweep's arrays from `count` proxies, 1 or more, and rewinds it. `work` holds 4 elements a proxy,
// and its first half then holds the order.
typedef void tdi_SortKernel(tdi_Proxy *proxies, uint32_t *work, tdi_Sweep *sweep);
TDI_KERNEL_DECLARE(tdi_SortKernel, tdi_sort_proxies);

// A pair, by its places in the sweep.
typedef struct tdi_Places {
    uint32_t a, b;
} tdi_Places;

#define TDI_SWEEP_BATCH (64 * TDI_MAX_LANES)

// Gives the next pairs, at most TDI_SWEEP_BATCH and perhaps none. It is done when `body` reaches `count`.
typedef int tdi_SweepKernel(tdi_Sweep *sweep, tdi_Places *pairs);
TDI_KERNEL_DECLARE(tdi_SweepKernel, tdi_sweep);
