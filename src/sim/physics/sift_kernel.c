#include "sim/physics/sift.h"

#include "base/simd/lanes.h"
#include "sim/physics/barrier.h"

// Covers the rounding of bounds and discs, as a part of the size of their coordinates.
#define ROUNDING 0x1p-20f

// Parts of a circle's reach. A skin is deepest at the corner of a box.
#define RADIUS (1 / (1 + TDI_CONTACT_MARGIN / 2))
#define DEEPEST_SKIN (1.415f * TDI_BARRIER_SKIN * RADIUS)

typedef struct Boxes {
    tdi_Floats min[2], max[2];
} Boxes;

// A shape and its margin stay within `reach` of `path`, and end within that of `end`. For a circle those hold
// its centre. For a box they are its bounds, and the reach is 0.
typedef struct Cores {
    Boxes path, end;
    tdi_Floats reach, error;
    tdi_Ints fixed;
} Cores;

TDI_LANE_FUNCTION Cores cores_of(const tdi_Sweep *sweep, const tdi_Places *pairs, bool second) {
    _Static_assert(offsetof(tdi_Proxy, disc) == offsetof(tdi_Proxy, max) + 12,
                   "members are loaded four at a time");
    const void *heads[TDI_LANES], *tails[TDI_LANES];
    for (int lane = 0; lane < TDI_LANES; lane++) {
        const tdi_Proxy *proxy = &sweep->proxies[sweep->order[second ? pairs[lane].b : pairs[lane].a]];
        heads[lane] = proxy;
        tails[lane] = (const char *)proxy + offsetof(tdi_Proxy, max);
    }
    tdi_Floats bounds[4], tail[4];
    tdi_gather_members(heads, bounds);
    tdi_gather_members(tails, tail);
    tdi_Ints ids = (tdi_Ints)tail[2], disc = (tdi_Ints)tail[3];

    Cores cores;
    cores.reach = (tdi_Floats)(disc & ~TDI_DISC_ENDS);
    cores.error = tdi_floats(0);
    cores.fixed = (ids & (int32_t)TDI_BODY_FIXED) != 0;
    for (int axis = 0; axis < 2; axis++) {
        tdi_Floats min = cores.path.min[axis] = bounds[axis] + cores.reach;
        tdi_Floats max = cores.path.max[axis] = bounds[2 + axis] - cores.reach;
        cores.end.min[axis] = tdi_select((disc & 1 << axis) != 0, max, min);
        cores.end.max[axis] = tdi_select(disc == 0, max, cores.end.min[axis]);
        cores.error += tdi_floats_max(-bounds[axis], bounds[2 + axis]) * ROUNDING;
    }
    return cores;
}

TDI_LANE_FUNCTION tdi_Floats distance_squared(const Boxes *a, const Boxes *b) {
    tdi_Floats squared = {0};
    for (int axis = 0; axis < 2; axis++) {
        tdi_Floats apart = tdi_floats_max(a->min[axis] - b->max[axis], b->min[axis] - a->max[axis]);
        apart = tdi_floats_max(apart, tdi_floats(0));
        squared += apart * apart;
    }
    return squared;
}

// A bit for each lane.
typedef struct Verdicts {
    uint32_t deep;
    uint32_t close; // within their margins, perhaps
    uint32_t gap;   // dynamic circles that do not touch
} Verdicts;

TDI_LANE_FUNCTION Verdicts judge(const tdi_Sweep *sweep, const tdi_Places *pairs) {
    Cores a = cores_of(sweep, pairs, false), b = cores_of(sweep, pairs, true);
    tdi_Ints fixed = a.fixed | b.fixed, circles = (a.reach > 0) & (b.reach > 0);
    tdi_Floats reach = a.reach + b.reach, error = a.error + b.error;
    tdi_Floats skin =
        tdi_select(a.fixed, a.reach + DEEPEST_SKIN * b.reach, b.reach + DEEPEST_SKIN * a.reach) + error;
    tdi_Floats outer = reach + error, inner = RADIUS * reach + error;
    tdi_Floats at_end = distance_squared(&a.end, &b.end);
    return (Verdicts){tdi_mask_bits(fixed & (distance_squared(&a.path, &b.path) <= skin * skin)),
                      tdi_mask_bits(at_end <= outer * outer),
                      tdi_mask_bits(~fixed & circles & (at_end > inner * inner))};
}

static void keep_close(const tdi_Sweep *sweep, tdi_Sieve *state) {
    const tdi_Sieve sieve = *state;
    memset(sieve.pairs + sieve.count, 0, TDI_LANES * sizeof *sieve.pairs);
    int kept = 0, deep_count = 0;
    for (int i = 0; i < sieve.count; i += TDI_LANES) {
        Verdicts verdicts = judge(sweep, sieve.pairs + i);
        uint32_t lanes = sieve.count - i < TDI_LANES ? (1u << (sieve.count - i)) - 1 : UINT32_MAX;
        for (uint32_t left = verdicts.deep & lanes; left; left &= left - 1)
            sieve.deep[deep_count++] = sieve.pairs[i + __builtin_ctz(left)];
        for (int lane = 0; lane < TDI_LANES; lane++) {
            sieve.pairs[kept] = sieve.pairs[i + lane];
            sieve.gaps[kept] = verdicts.gap >> lane & 1;
            kept += (int)((verdicts.close & lanes) >> lane & 1);
        }
    }
    state->count = kept;
    state->deep_count = deep_count;
}

void TDI_KERNEL(tdi_sift)(const tdi_Sweep *sweep, tdi_Sieve *state) {
    keep_close(sweep, state);
    const tdi_Sieve sieve = *state;
    memset(sieve.tally, 0, sweep->count * sizeof *sieve.tally);
    for (int i = 0; i < sieve.count; i++) {
        tdi_Places pair = sieve.pairs[i];
        bool dynamic = !((sweep->ids[pair.a] | sweep->ids[pair.b]) & TDI_BODY_FIXED);
        sieve.tally[pair.a] += dynamic;
        sieve.tally[pair.b] += dynamic;
    }
    int kept = 0;
    for (int i = 0; i < sieve.count; i++) {
        tdi_Places pair = sieve.pairs[i];
        sieve.pairs[kept] = pair;
        kept += !sieve.gaps[i] | (sieve.tally[pair.a] + sieve.tally[pair.b] > 2);
    }
    state->count = kept;
}
