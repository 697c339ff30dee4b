#include "sim/physics/bands.h"

#include "base/core/assert.h"
#include "base/core/bits.h"
#include "sim/physics/radix.h"

#include <float.h>
#include <string.h>

enum {
    SAMPLES_A_BAND = 16,
    MAX_SAMPLES = TDI_MAX_BANDS * SAMPLES_A_BAND,
    LEAST_BODIES_A_BAND = 256,
    // In a square crowd a band is this many bodies high, so that one vector holds a body's candidates.
    BODIES_ACROSS_A_BAND = 6,
    // A band is at least this many times as high as all but the largest eighth of the bodies.
    LEAST_HEIGHT = 3,
    SIZE_SAMPLES = 16,
};

typedef struct Sample {
    const tdi_Chunk *chunk;
    int row;
} Sample;

// One body from each of `count` equal runs of rows, at uneven places lest they fall in step with a lattice.
static void choose_samples(const tdi_Bodies *bodies, Sample *samples, int count) {
    const tdi_Chunk *chunk = bodies->chunks;
    uint64_t run = ((uint64_t)bodies->count << 16) / count;
    for (int i = 0; i < count; i++) {
        uint64_t place = (uint64_t)i << 16 | (uint32_t)i * (uint32_t)i * 0x9E3779B9u >> 16;
        int body = (int)(place * run >> 32);
        while (body >= chunk->first + chunk->count)
            chunk++;
        samples[i] = (Sample){chunk, body - chunk->first};
        tdi_cache_expect(&chunk->transforms[samples[i].row]);
    }
}

static float typical_size(const Sample *samples, int count, float dt) {
    float largest[SIZE_SAMPLES / 8 + 1] = {0};
    for (int i = 0; i < SIZE_SAMPLES; i++) {
        Sample sample = samples[(2 * i + 1) * count / (2 * SIZE_SAMPLES)];
        td_Vec2 half = tdi_collider_half_size(&sample.chunk->colliders[sample.row]);
        float size = half.x + half.y;
        if (sample.chunk->velocities)
            size += td_vec2_length(sample.chunk->velocities[sample.row].linear) * dt;
        for (int rank = 0; rank < TD_COUNT(largest); rank++) {
            float smaller = td_minf(size, largest[rank]);
            largest[rank] = td_maxf(size, largest[rank]);
            size = smaller;
        }
    }
    return largest[TD_COUNT(largest) - 1];
}

static td_Vec2 position_of(Sample sample) {
    return sample.chunk->transforms[sample.row].position;
}

// Cutting across the longer side gives room for the most bands. Rows win a near tie.
static int longer_axis(const Sample *samples, int count) {
    int wide = 0;
    for (int i = 0; i < count / 2; i++) {
        td_Vec2 apart = td_vec2_sub(position_of(samples[i]), position_of(samples[i + count / 2]));
        wide += td_absf(apart.x) > 2 * td_absf(apart.y);
    }
    return wide > count / 4 ? 0 : 1;
}

static float coordinate(Sample sample, int axis) {
    return axis ? position_of(sample).y : position_of(sample).x;
}

// Rises as the number does.
static uint32_t ordered_bits(float value) {
    uint32_t bits = tdi_f32_bits(value);
    return bits ^ (bits >> 31 ? UINT32_MAX : 1u << 31);
}

static void choose_cuts(tdi_Bands *bands, const tdi_Bodies *bodies, int wanted) {
    int count = wanted * SAMPLES_A_BAND;
    TD_ASSERT(count >= SIZE_SAMPLES && count <= MAX_SAMPLES);
    Sample samples[MAX_SAMPLES];
    choose_samples(bodies, samples, count);
    int axis = bands->axis = longer_axis(samples, count);

    uint32_t keys[MAX_SAMPLES], work[4 * MAX_SAMPLES];
    for (int i = 0; i < count; i++)
        keys[i] = ordered_bits(coordinate(samples[i], axis));
    const uint32_t *order = tdi_sort_keys(keys, count, 8, 4, work);

    float height = LEAST_HEIGHT * typical_size(samples, count, bodies->dt);
    float last = coordinate(samples[order[0]], axis);
    for (int band = 1; band < wanted; band++) {
        float cut = coordinate(samples[order[band * SAMPLES_A_BAND]], axis);
        if (cut > last + td_maxf(height, 0) && td_absf(cut) <= TD_MAX_DISTANCE)
            last = bands->cuts[bands->count++ - 1] = cut;
    }
}

static void fill_cells(tdi_Bands *bands) {
    int cuts = bands->count - 1;
    float first = cuts > 0 ? bands->cuts[0] : 0, length = cuts > 0 ? bands->cuts[cuts - 1] - first : 0;
    float spare = td_maxf(length / (float)bands->count, 1);
    bands->ruler = tdi_ruler(first - spare, length + 2 * spare, TDI_BAND_CELLS);
    for (int band = 0, cell = 0; band < bands->count; band++) {
        int end = band < cuts ? tdi_ruler_cell(bands->ruler, bands->cuts[band]) + 1 : TDI_BAND_CELLS;
        memset(bands->earliest + cell, band, end - cell);
        cell = end;
    }
}

void tdi_bands_plan(tdi_Bands *bands, const tdi_Bodies *bodies) {
    int wanted = (int)td_sqrtf((float)bodies->count) / BODIES_ACROSS_A_BAND;
    if (wanted > bodies->count / LEAST_BODIES_A_BAND)
        wanted = bodies->count / LEAST_BODIES_A_BAND;
    bands->count = 1;
    bands->axis = 1;
    if (wanted > 1)
        choose_cuts(bands, bodies, wanted < TDI_MAX_BANDS ? wanted : TDI_MAX_BANDS);
    bands->cuts[bands->count - 1] = FLT_MAX;
    fill_cells(bands);
}
