// Cuts the plane into parallel bands that hold about as many members each, however they are spread.
#include "base/core/bits.h"
#include "sim/physics/broad/radix.h"
#include "sim/physics/broad/search.h"

enum {
    SAMPLES_A_BAND = 12,
    MAX_SAMPLES = TDI_MAX_BANDS * SAMPLES_A_BAND,
    LEAST_MEMBERS_A_BAND = 192,
    // In a square crowd a band is this many members high, so that one test covers a member's neighbours.
    MEMBERS_ACROSS_A_BAND = 8,
    // A band is at least this many times as high as all but the largest eighth of the members.
    LEAST_HEIGHT = 3,
    SIZE_SAMPLES = 16,
};

// One member from each of `wanted` equal runs, at uneven places lest they fall in step with a lattice.
static int take_samples(const tdi_PairSearch *search, tdi_Bounds *samples, int wanted) {
    const uint64_t run = ((uint64_t)search->member_count << 16) / wanted;
    int count = 0;
    for (uint32_t i = 0; i < (uint32_t)wanted; i++) {
        const uint32_t member = (uint32_t)(((uint64_t)i << 16 | i * i * 0x9E3779B9u >> 16) * run >> 32);
        if (member < search->count)
            samples[count++] = search->bounds[member];
        else if (search->fixed->pieces.at[member - search->count].entity)
            samples[count++] = search->fixed->bounds.at[member - search->count];
    }
    return count;
}

static float along(td_Vec2 point, int axis) {
    return axis ? point.y : point.x;
}

static float typical_size(const tdi_Bounds *samples, int count, int axis) {
    float largest[SIZE_SAMPLES / 8 + 1] = {0};
    for (int i = 0; i < SIZE_SAMPLES; i++) {
        const tdi_Bounds sample = samples[(2 * i + 1) * count / (2 * SIZE_SAMPLES)];
        float size = along(td_vec2_sub(sample.max, sample.min), axis);
        for (int rank = 0; rank < TD_COUNT(largest); rank++) {
            const float smaller = td_minf(size, largest[rank]);
            largest[rank] = td_maxf(size, largest[rank]);
            size = smaller;
        }
    }
    return largest[TD_COUNT(largest) - 1];
}

// Cutting across the longer side gives room for the most bands. Rows win a near tie.
static int longer_axis(const tdi_Bounds *samples, int count) {
    int wide = 0;
    for (int i = 0; i < count / 2; i++) {
        const td_Vec2 apart = td_vec2_sub(samples[i].min, samples[i + count / 2].min);
        wide += td_absf(apart.x) > 2 * td_absf(apart.y);
    }
    return wide > count / 4 ? 0 : 1;
}

// Rises as the number does.
static uint32_t ordered_bits(float value) {
    const uint32_t bits = tdi_f32_bits(value);
    return bits ^ (bits >> 31 ? UINT32_MAX : 1u << 31);
}

static int choose_cuts(tdi_PairSearch *search, int wanted, float *cuts) {
    tdi_Bounds samples[MAX_SAMPLES];
    const int count = take_samples(search, samples, wanted * SAMPLES_A_BAND);
    if (count < SIZE_SAMPLES)
        return 0;
    const int axis = search->bands.axis = longer_axis(samples, count);
    uint64_t items[2 * MAX_SAMPLES];
    for (int i = 0; i < count; i++)
        items[i] = (uint64_t)ordered_bits(along(samples[i].min, axis)) << 32 | (uint32_t)i;
    const uint64_t *sorted = tdi_radix_sort(items, items + count, count, 36, 28);

    const float height = LEAST_HEIGHT * typical_size(samples, count, axis);
    float last = along(samples[(uint32_t)sorted[0]].min, axis);
    int cut_count = 0;
    for (int i = SAMPLES_A_BAND; i < count; i += SAMPLES_A_BAND) {
        const float cut = along(samples[(uint32_t)sorted[i]].min, axis);
        if (cut > last + height)
            last = cuts[cut_count++] = cut;
    }
    return cut_count;
}

void tdi_bands_plan(tdi_PairSearch *search) {
    tdi_Bands *bands = &search->bands;
    const int most = (int)search->member_count / LEAST_MEMBERS_A_BAND;
    int wanted = (int)td_sqrtf((float)search->member_count) / MEMBERS_ACROSS_A_BAND;
    wanted = wanted < most ? wanted : most;
    float cuts[TDI_MAX_BANDS];
    const int cut_count =
        wanted > 1 ? choose_cuts(search, wanted < TDI_MAX_BANDS ? wanted : TDI_MAX_BANDS, cuts) : 0;
    bands->count = cut_count + 1;
    bands->ruler = tdi_ruler(0, 1, 1);
    bands->of_cell[0] = 0;
    if (cut_count == 0)
        return;

    const float length = cuts[cut_count - 1] - cuts[0], spare = length / (float)bands->count + 0.1f;
    const tdi_Ruler ruler = bands->ruler = tdi_ruler(cuts[0] - spare, length + 2 * spare, TDI_BAND_CELLS);
    for (int band = 0, cell = 0; band < bands->count; band++) {
        const int end = band < cut_count ? (int)td_clampf((cuts[band] - ruler.origin) * ruler.cells_a_metre,
                                                          0, ruler.last_cell)
                                         : TDI_BAND_CELLS;
        memset(bands->of_cell + cell, band, end - cell);
        cell = end;
    }
}
