// The broad phase: every pair of bodies whose bounds overlap or touch, once, unless both are fixed.
//
// Each chunk deals its bodies into the bands that they reach. Each band then sorts its bodies along its
// length and sweeps them. A body costs as much as it has bands and neighbours, whatever its size.
#pragma once

#include "base/platform/atomic.h"
#include "sim/physics/bands.h"
#include "sim/physics/move.h"

// If one is fixed, it is `b`.
typedef struct tdi_Pair {
    tdi_BodyId a, b;
} tdi_Pair;

typedef struct tdi_PairList {
    tdi_Buffer pairs;
    int count;
} tdi_PairList;

typedef struct tdi_Pairs {
    tdi_PairList dynamic; // neither is fixed
    tdi_PairList fixed;
} tdi_Pairs;

// What one band found. The `local` pairs of bands that are not neighbours have only fixed bodies in common.
typedef struct tdi_BandPairs {
    _Alignas(TDI_FALSE_SHARING_RANGE) tdi_Pairs local;
    tdi_Pairs tall;  // with a TDI_BODY_TALL
    bool sifted;     // so that the next two hold: see sift.h
    tdi_Pairs deep;  // the local pairs that may stop a body short
    tdi_Pairs close; // those that may become contacts, if none is stopped
    int body_count;
} tdi_BandPairs;

typedef struct tdi_Broad {
    td_Allocator *allocator;
    td_Simd simd;
    tdi_Bands bands;
    int chunk_count;
    tdi_Buffer deals;   // one for each chunk
    tdi_Buffer proxies; // room for each chunk's, in one block so that it can lie in huge pages
    tdi_BandPairs found[TDI_MAX_BANDS];
} tdi_Broad;

// All these give false if memory runs out. Each must be done with all chunks or bands before the next
// begins; within that they may run in parallel, each thread with its own `scratch`.

bool tdi_broad_begin(tdi_Broad *broad, const tdi_Bodies *bodies, td_Allocator *allocator, td_Simd simd);
bool tdi_broad_deal(tdi_Broad *broad, int chunk, const tdi_Bounds *bounds, int count);
bool tdi_broad_find(tdi_Broad *broad, int band, tdi_Buffer *scratch);
