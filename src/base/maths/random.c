#include "tandem/random.h"

#include "base/core/bits.h"
#include "base/core/check.h"
#include "base/core/text.h"

// The key goes in between two mixings of the counter, so no stream is another one shifted along.
static uint64_t draw(td_Random *random) {
    uint64_t mixed = tdi_mix64(random->key + ++random->counter * TDI_GOLDEN);
    return tdi_mix64(mixed ^ random->key);
}

td_Random td_random_stream(uint64_t seed) {
    return (td_Random){.key = tdi_mix64(seed + TDI_GOLDEN)};
}

td_Random td_random_fork(td_Random parent, uint64_t salt) {
    // The complement keeps forks apart from the parent's own draws.
    parent.key = ~parent.key;
    return td_random_stream(draw(&parent) + salt * TDI_GOLDEN);
}

static float draw_float(td_Random *random) {
    return (float)(int32_t)(draw(random) >> 40) * 0x1p-24f;
}

static double draw_double(td_Random *random) {
    return (double)(int64_t)(draw(random) >> 11) * 0x1p-53;
}

uint64_t td_random_u64(td_Random *random) {
    return TDI_GIVEN(random) ? draw(random) : 0;
}

uint32_t td_random_u32(td_Random *random) {
    return TDI_GIVEN(random) ? (uint32_t)(draw(random) >> 32) : 0;
}

float td_random_float(td_Random *random) {
    return TDI_GIVEN(random) ? draw_float(random) : 0;
}

double td_random_double(td_Random *random) {
    return TDI_GIVEN(random) ? draw_double(random) : 0;
}

// Lemire's method: scale a draw to the range, and draw again in the few cases that would favour a value.
int td_random_int(td_Random *random, int low, int high) {
    if (!TDI_GIVEN(random))
        return 0;
    if (high < low) {
        td_error_set("td_random_int: high is %d; expected %d (low) or more", high, low);
        return low;
    }
    uint64_t range = (uint64_t)((int64_t)high - low) + 1;
    unsigned __int128 scaled;
    do
        scaled = (unsigned __int128)draw(random) * range;
    while ((uint64_t)scaled < range && (uint64_t)scaled < -range % range);
    return (int)(low + (int64_t)(scaled >> 64));
}

float td_random_range(td_Random *random, float low, float high) {
    if (!TDI_GIVEN(random))
        return 0;
    if (!__builtin_isfinite(low) || !__builtin_isfinite(high) || high < low) {
        td_error_set("td_random_range: the range is %s to %s; expected finite numbers, the lower first",
                     TDI_F32_TEXT(low), TDI_F32_TEXT(high));
        return low;
    }
    float value = (float)(low + ((double)high - low) * draw_float(random));
    return value < high ? value : low; // rounding can reach `high`
}

bool td_random_chance(td_Random *random, float probability) {
    return TDI_GIVEN(random) && draw_double(random) < probability;
}

// Box and Muller's method.
float td_random_normal(td_Random *random) {
    if (!TDI_GIVEN(random))
        return 0;
    float radius = td_sqrtf(-2 * td_lnf((float)(1 - draw_double(random))));
    return radius * td_cosf(2 * TD_PIF * draw_float(random));
}

td_Vec2 td_random_direction(td_Random *random) {
    return TDI_GIVEN(random) ? td_vec2_from_angle(2 * TD_PIF * draw_float(random)) : td_vec2(0, 0);
}

// Slices of a sphere that are equally thick have equal areas.
td_Vec3 td_random_direction3(td_Random *random) {
    if (!TDI_GIVEN(random))
        return td_vec3(0, 0, 0);
    float z = 2 * draw_float(random) - 1;
    td_Vec2 around = td_vec2_scale(td_random_direction(random), td_sqrtf(1 - z * z));
    return td_vec3(around.x, around.y, z);
}
