#include "sim/physics/broad_kernel.h"

#include "base/simd/lanes.h"
#include "sim/physics/radix.h"

#include <float.h>

enum {
    MAX_KEY_BITS = 24
};

// As tdi_ruler_cell().
TDI_LANE_FUNCTION tdi_Ints cells_of(tdi_Ruler ruler, tdi_Floats coordinates) {
    tdi_Floats cells = tdi_floats_max((coordinates - ruler.origin) * ruler.cells_a_metre, tdi_floats(0));
    return __builtin_convertvector(tdi_floats_min(cells, tdi_floats(ruler.last_cell)), tdi_Ints);
}

void TDI_KERNEL(tdi_locate)(const tdi_Bands *bands, const tdi_Bounds *bounds, int count, uint16_t *homes) {
    const float *min = bounds->min[bands->axis], *max = bounds->max[bands->axis];
    const tdi_Ruler ruler = bands->ruler;
    const uint32_t elsewhere = bands->count;
    uint32_t cells[TDI_BOUNDS_ROWS];
    for (int i = 0; i < count; i += TDI_LANES)
        tdi_ints_store(cells + i, cells_of(ruler, tdi_floats_load(min + i)));
    for (int i = 0; i < count; i++) {
        uint32_t band = bands->earliest[cells[i]], beyond = -(uint32_t)(max[i] >= bands->cuts[band]);
        homes[i] = (uint16_t)(band + ((elsewhere - band) & beyond));
    }
}

// How a band is sorted: by `digits` digits of the cell that holds a proxy's start along `axis`.
typedef struct Scale {
    int axis, digit_bits, digits;
    tdi_Ruler ruler;
} Scale;

// Sweeps along the longer side, with cells no wider than the smallest body.
static Scale choose_scale(const tdi_Proxy *proxies, int count) {
    tdi_Floats last_starts[2] = {tdi_floats(-FLT_MAX), tdi_floats(-FLT_MAX)};
    tdi_Floats first_ends[2] = {tdi_floats(FLT_MAX), tdi_floats(FLT_MAX)}, widths = tdi_floats(FLT_MAX);
    for (int i = 0; i < count; i += TDI_LANES) {
        tdi_Floats bounds[4];
        tdi_load_members(proxies + i, sizeof *proxies, bounds);
        for (int axis = 0; axis < 2; axis++) {
            last_starts[axis] = tdi_floats_max(last_starts[axis], bounds[axis]);
            first_ends[axis] = tdi_floats_min(first_ends[axis], bounds[2 + axis]);
        }
        widths = tdi_floats_min(widths, bounds[2] - bounds[0]);
    }
    // From the first end to the last start, which a long wall does not stretch.
    float from[2], to[2], smallest = tdi_floats_least(widths);
    for (int axis = 0; axis < 2; axis++) {
        from[axis] = tdi_floats_least(first_ends[axis]);
        to[axis] = -tdi_floats_least(-last_starts[axis]);
    }

    Scale scale = {.axis = to[1] - from[1] > to[0] - from[0], .digit_bits = 4, .digits = 1};
    while (scale.digit_bits < TDI_MAX_DIGIT_BITS && 2 << scale.digit_bits < count)
        scale.digit_bits++;
    float length = to[scale.axis] - from[scale.axis];
    while (scale.digit_bits * (scale.digits + 1) <= MAX_KEY_BITS &&
           length > smallest * (float)(1 << scale.digit_bits * scale.digits))
        scale.digits++;
    scale.ruler = tdi_ruler(from[scale.axis], length, 1 << scale.digit_bits * scale.digits);
    return scale;
}

void TDI_KERNEL(tdi_sort_proxies)(tdi_Proxy *proxies, uint32_t *work, tdi_Sweep *state) {
    state->body = 0;
    state->candidate = 1;
    const tdi_Sweep sweep = *state;
    for (int i = 0; i < TDI_LANES; i++)
        proxies[sweep.count + i] = proxies[0];
    const Scale scale = choose_scale(proxies, sweep.count);
    for (int i = 0; i < sweep.count; i += TDI_LANES) {
        tdi_Floats bounds[4];
        tdi_load_members(proxies + i, sizeof *proxies, bounds);
        tdi_ints_store(sweep.keys + i, cells_of(scale.ruler, scale.axis ? bounds[1] : bounds[0]));
    }

    uint32_t *order = tdi_sort_keys(sweep.keys, sweep.count, scale.digit_bits, scale.digits, work);
    memset(order + sweep.count, 0, TDI_LANES * sizeof *order);
    state->proxies = proxies;
    state->order = order;
    for (int i = 0; i < sweep.count; i += TDI_LANES) {
        const void *rows[TDI_LANES];
        for (int lane = 0; lane < TDI_LANES; lane++) {
            rows[lane] = &proxies[order[i + lane]];
            sweep.ids[i + lane] = ((const tdi_Proxy *)rows[lane])->id;
        }
        tdi_Floats bounds[4];
        tdi_gather_members(rows, bounds);
        tdi_Floats start = scale.axis ? bounds[1] : bounds[0], end = scale.axis ? bounds[3] : bounds[2];
        tdi_floats_store(sweep.start + i, start);
        tdi_floats_store(sweep.end + i, end);
        tdi_floats_store(sweep.low + i, scale.axis ? bounds[0] : bounds[1]);
        tdi_floats_store(sweep.high + i, scale.axis ? bounds[2] : bounds[3]);
        tdi_ints_store(sweep.keys + i, cells_of(scale.ruler, start));
        tdi_ints_store(sweep.end_keys + i, cells_of(scale.ruler, end));
    }
    for (int i = sweep.count; i < sweep.count + TDI_SWEEP_PADDING; i++) {
        sweep.start[i] = sweep.end[i] = sweep.low[i] = sweep.high[i] = FLT_MAX;
        sweep.keys[i] = sweep.ids[i] = UINT32_MAX;
    }
}

// Which of the TDI_LANES bodies from `j` on pair with body `i`. Two guests have met in an earlier band.
TDI_LANE_FUNCTION uint32_t partners(const tdi_Sweep *sweep, size_t i, size_t j) {
    tdi_Ints not_both = ((tdi_Ints){0} + (int32_t)sweep->ids[i]) & (int32_t)(TDI_BODY_FIXED | TDI_BODY_GUEST);
    return tdi_mask_bits((tdi_floats_load(sweep->start + j) <= sweep->end[i]) &
                         (tdi_floats_load(sweep->end + j) >= sweep->start[i]) &
                         (tdi_floats_load(sweep->low + j) <= sweep->high[i]) &
                         (tdi_floats_load(sweep->high + j) >= sweep->low[i]) &
                         ((tdi_ints_load(sweep->ids + j) & not_both) == 0));
}

// Most tests find nothing, and which do cannot be predicted. So 64 are noted without a branch, then read.
int TDI_KERNEL(tdi_sweep)(tdi_Sweep *state, tdi_Places *pairs) {
    const tdi_Sweep sweep = *state;
    uint32_t bodies[64], candidates[64], lanes[64];
    int tests = 0;
    size_t i = sweep.body, j = sweep.candidate;
    for (; tests < 64 && i < (size_t)sweep.count; tests++) {
        bodies[tests] = (uint32_t)i;
        candidates[tests] = (uint32_t)j;
        lanes[tests] = partners(&sweep, i, j);
        j += TDI_LANES;
        if (__builtin_expect_with_probability(sweep.keys[j] > sweep.end_keys[i], 1, 0.99))
            j = ++i + 1;
    }
    while (tests < 64)
        lanes[tests++] = 0;
    state->body = (int)i;
    state->candidate = (int)j;

    uint64_t fruitful = 0;
    for (int test = 0; test < 64; test += TDI_LANES)
        fruitful |= (uint64_t)tdi_mask_bits(tdi_ints_load(lanes + test) > 0) << test;
    int count = 0;
    for (; fruitful; fruitful &= fruitful - 1) {
        int test = __builtin_ctzll(fruitful);
        for (uint32_t left = lanes[test]; left; left &= left - 1)
            pairs[count++] = (tdi_Places){bodies[test], candidates[test] + __builtin_ctz(left)};
    }
    return count;
}
