// Gradient noise: each whole-numbered point has a slope drawn from a hash, and a quintic curve blends them.
#include "base/core/bits.h"
#include "base/core/text.h"
#include "tandem/random.h"

// Where a coordinate lies on one axis.
typedef struct Axis {
    uint64_t hashes[2]; // of the whole numbers below and above
    float offset, blend;
} Axis;

static inline Axis axis_at(float x, uint64_t stride) {
    // Far out, where floats have no fraction left, every coordinate counts as 0.
    if (!(td_absf(x) < 0x1p30f))
        x = 0;
    int cell = (int)x - (x < (float)(int)x);
    float t = x - (float)cell;
    uint64_t below = (uint64_t)cell * stride;
    return (Axis){{below, below + stride}, t, t * t * t * (t * (t * 6 - 15) + 10)};
}

// Unrelated odd numbers: 2^64 times the fractions of the square roots of 2, 3 and 5.
#define X_STRIDE UINT64_C(0x6a09e667f3bcc909)
#define Y_STRIDE UINT64_C(0xbb67ae8584caa73b)
#define Z_STRIDE UINT64_C(0x3c6ef372fe94f82b)

float td_noise1(uint64_t seed, float x) {
    uint64_t key = td_random_stream(seed).key;
    Axis u = axis_at(x, X_STRIDE);
    float heights[2];
    for (int i = 0; i < 2; i++)
        heights[i] = (float)(int32_t)(tdi_mix64(key + u.hashes[i]) >> 32) * 0x1p-31f * (u.offset - (float)i);
    return td_clampf(2 * td_lerpf(heights[0], heights[1], u.blend), -1, 1);
}

static inline float height2(uint64_t point, float x, float y) {
    // The sines of 16 even steps, and 4 more for their cosines. None lies along an axis, to hide the grid.
    static const float sines[] = {
        0.19509032f,  0.55557023f,  0.83146961f,  0.98078528f,  0.98078528f,  0.83146961f,  0.55557023f,
        0.19509032f,  -0.19509032f, -0.55557023f, -0.83146961f, -0.98078528f, -0.98078528f, -0.83146961f,
        -0.55557023f, -0.19509032f, 0.19509032f,  0.55557023f,  0.83146961f,  0.98078528f,
    };
    uint64_t step = tdi_mix64(point) >> 60;
    return sines[step + 4] * x + sines[step] * y;
}

float td_noise2(uint64_t seed, float x, float y) {
    if (!__builtin_isfinite(x) || !__builtin_isfinite(y))
        return 0;
    uint64_t key = td_random_stream(seed).key;
    Axis u = axis_at(x, X_STRIDE), v = axis_at(y, Y_STRIDE);
    float rows[2];
    for (int j = 0; j < 2; j++) {
        uint64_t row = key + v.hashes[j];
        float dy = v.offset - (float)j;
        rows[j] = td_lerpf(height2(row + u.hashes[0], u.offset, dy),
                           height2(row + u.hashes[1], u.offset - 1, dy), u.blend);
    }
    // Slopes of 1 reach at most half the cell's diagonal.
    return td_clampf(1.41421356f * td_lerpf(rows[0], rows[1], v.blend), -1, 1);
}

static inline float height3(uint64_t point, float x, float y, float z) {
    static const td_Vec3 cube_edges[] = {{1, 1, 0}, {-1, 1, 0}, {1, -1, 0}, {-1, -1, 0},
                                         {1, 0, 1}, {-1, 0, 1}, {1, 0, -1}, {-1, 0, -1},
                                         {0, 1, 1}, {0, -1, 1}, {0, 1, -1}, {0, -1, -1}};
    return td_vec3_dot(cube_edges[(tdi_mix64(point) >> 32) * TD_COUNT(cube_edges) >> 32], td_vec3(x, y, z));
}

float td_noise3(uint64_t seed, float x, float y, float z) {
    if (!__builtin_isfinite(x) || !__builtin_isfinite(y) || !__builtin_isfinite(z))
        return 0;
    uint64_t key = td_random_stream(seed).key;
    Axis u = axis_at(x, X_STRIDE), v = axis_at(y, Y_STRIDE), w = axis_at(z, Z_STRIDE);
    float layers[2];
    for (int k = 0; k < 2; k++) {
        float rows[2], dz = w.offset - (float)k;
        for (int j = 0; j < 2; j++) {
            uint64_t row = key + w.hashes[k] + v.hashes[j];
            float dy = v.offset - (float)j;
            rows[j] = td_lerpf(height3(row + u.hashes[0], u.offset, dy, dz),
                               height3(row + u.hashes[1], u.offset - 1, dy, dz), u.blend);
        }
        layers[k] = td_lerpf(rows[0], rows[1], v.blend);
    }
    // These slopes reach about 1.04.
    return td_clampf(0.96f * td_lerpf(layers[0], layers[1], w.blend), -1, 1);
}

static float fractal(const char *caller, int dimensions, uint64_t seed, td_Vec3 point, int octaves,
                     float gain) {
    if (octaves < 1 || octaves > TD_MAX_OCTAVES)
        return td_error_set("%s: octaves is %d; expected 1 to %d", caller, octaves, TD_MAX_OCTAVES);
    if (!(gain >= 0 && gain <= 1))
        return td_error_set("%s: gain is %s; expected 0 to 1", caller, TDI_F32_TEXT(gain));
    float sum = 0, strength = 1, total_strength = 0;
    for (int octave = 0; octave < octaves; octave++) {
        sum += strength * (dimensions == 1   ? td_noise1(seed, point.x)
                           : dimensions == 2 ? td_noise2(seed, point.x, point.y)
                                             : td_noise3(seed, point.x, point.y, point.z));
        total_strength += strength;
        strength *= gain;
        // Each layer has its own slopes, and is shifted so that the layers are not all 0 in the same places.
        seed += TDI_GOLDEN;
        point = td_vec3_add(td_vec3_scale(point, 2), td_vec3(0.414f, 0.732f, 0.236f));
    }
    return sum / total_strength;
}

float td_fractal_noise1(uint64_t seed, float x, int octaves, float gain) {
    return fractal(__func__, 1, seed, td_vec3(x, 0, 0), octaves, gain);
}

float td_fractal_noise2(uint64_t seed, float x, float y, int octaves, float gain) {
    return fractal(__func__, 2, seed, td_vec3(x, y, 0), octaves, gain);
}

float td_fractal_noise3(uint64_t seed, float x, float y, float z, int octaves, float gain) {
    return fractal(__func__, 3, seed, td_vec3(x, y, z), octaves, gain);
}
