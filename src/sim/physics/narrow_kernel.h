// The narrow phase's geometry, on pairs of one kind, with a pair in each lane.
#pragma once

#include "sim/physics/narrow.h"

// The number of boxes in the pair. A lone box is `b`.
typedef enum tdi_PairKind {
    TDI_CIRCLES,
    TDI_CIRCLE_BOX,
    TDI_BOXES,
    TDI_PAIR_KINDS
} tdi_PairKind;

typedef float tdi_PairColumn[TDI_NARROW_BATCH + TDI_MAX_LANES];

// The first index is 0 for `a` and 1 for `b`, and the last that of x or y. A circle's half size is its
// radius.
typedef struct tdi_ShapePairs {
    _Alignas(TDI_CACHE_LINE) tdi_PairColumn offset[2]; // from `a` to `b`; not zero
    tdi_PairColumn half[2][2];
    tdi_PairColumn axis[2][2]; // of boxes
} tdi_ShapePairs;

// The first index is that of the point. One that does not exist has a separation of FLT_MAX.
typedef struct tdi_Touches {
    _Alignas(TDI_CACHE_LINE) tdi_PairColumn normal[2];
    tdi_PairColumn anchor[2][2];
    tdi_PairColumn separation[2];
} tdi_Touches;

// Reads and writes whole vectors, so the shapes after the last must be set.
typedef void tdi_TouchKernel(tdi_PairKind kind, const tdi_ShapePairs *shapes, int count,
                             tdi_Touches *touches);
TDI_KERNEL_DECLARE(tdi_TouchKernel, tdi_touch);
