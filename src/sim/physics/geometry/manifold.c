#include "sim/physics/geometry/manifold.h"

#include "sim/physics/geometry/manifold_hulls.h"
#include "sim/physics/geometry/manifold_kernel.h"

#include <string.h>

_Static_assert(TDI_COLLIDE_BATCH <= UINT8_MAX + 1, "a place is a byte");

static tdi_PairKind kind_of_pair(const tdi_Convex *a, const tdi_Convex *b) {
    enum {
        CC = TDI_PAIR_CIRCLES,
        CB = TDI_PAIR_CIRCLE_BOX,
        CS = TDI_PAIR_CIRCLE_SEGMENT,
        BB = TDI_PAIR_BOXES,
        BS = TDI_PAIR_BOX_SEGMENT,
        HH = TDI_PAIR_HULLS,
    };
    static const uint8_t kinds[][8] = {
        [TDI_CIRCLE] = {CC, CB, CB, HH, CS, HH},  [TDI_BOX] = {CB, BB, HH, HH, BS, HH},
        [TDI_CAPSULE] = {CB, HH, HH, HH, HH, HH}, [TDI_POLYGON] = {HH, HH, HH, HH, HH, HH},
        [TDI_SEGMENT] = {CS, BS, HH, HH, BS, HH}, [TDI_LINK] = {HH, HH, HH, HH, HH, HH},
    };
    return kinds[a->kind][b->kind];
}

void tdi_collide(const tdi_Convex *a, const tdi_Convex *b, float margin, tdi_Manifold *manifold) {
    const tdi_PairKind kind = kind_of_pair(a, b);
    if (kind == TDI_PAIR_HULLS)
        tdi_collide_hulls(a, b, margin, manifold);
    else
        tdi_collide_lanes_scalar(kind, &(tdi_PairBatch){&a, &b, &margin, manifold}, &(uint8_t){0}, 1);
}

void tdi_collide_many(td_Simd simd, const tdi_Convex *const *a, const tdi_Convex *const *b,
                      const float *margins, int count, tdi_Manifold *manifolds) {
    uint8_t places[TDI_PAIR_HULLS + 1][TDI_COLLIDE_BATCH + TDI_MAX_LANES];
    int counts[TDI_PAIR_HULLS + 1] = {0};
    // Most pairs are of the same kinds as the one before.
    for (int i = 0; i < count;) {
        const tdi_ConvexKind first = a[i]->kind, second = b[i]->kind;
        const tdi_PairKind kind = kind_of_pair(a[i], b[i]);
        uint8_t *next = places[kind] + counts[kind];
        do
            *next++ = (uint8_t)i++;
        while (i < count && a[i]->kind == first && b[i]->kind == second);
        counts[kind] = (int)(next - places[kind]);
    }
    const tdi_PairBatch batch = {a, b, margins, manifolds};
    for (tdi_PairKind kind = 0; kind < TDI_PAIR_HULLS; kind++) {
        if (counts[kind] == 0)
            continue;
        memset(places[kind] + counts[kind], places[kind][counts[kind] - 1], TDI_MAX_LANES);
        TDI_KERNEL_FOR(tdi_collide_lanes, simd)(kind, &batch, places[kind], counts[kind]);
    }
    for (int i = 0; i < counts[TDI_PAIR_HULLS]; i++) {
        const int place = places[TDI_PAIR_HULLS][i];
        tdi_collide_hulls(a[place], b[place], margins[place], &manifolds[place]);
    }
}
