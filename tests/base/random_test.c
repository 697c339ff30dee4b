// Limits are about five standard deviations, and the seeds are fixed.
#include "support/test.h"

#include "tandem/random.h"

#include <limits.h>
#include <math.h>

enum {
    DRAWS = 100000,
    BINS = 100
};

// Pearson's test: with 99 degrees of freedom the statistic has mean 99 and deviation 14.
static void assert_uniform(double (*sample)(td_Random *, int)) {
    td_Random random = td_random_stream(7);
    int counts[BINS] = {0};
    for (int i = 0; i < DRAWS; i++) {
        double value = sample(&random, i);
        assert_ok(value >= 0 && value < 1);
        counts[(int)(value * BINS)]++;
    }
    double statistic = 0, expected = (double)DRAWS / BINS;
    for (int i = 0; i < BINS; i++)
        statistic += (counts[i] - expected) * (counts[i] - expected) / expected;
    assert_in_range((int)statistic, 45, 175);
}

#define SAMPLE(name) \
    static double name(td_Random *random __attribute__((unused)), int i __attribute__((unused)))

// Uniform only if the two are independent.
static double pair(td_Random a, td_Random b) {
    return (td_random_int(&a, 0, 9) + td_random_double(&b)) / 10;
}

SAMPLE(floats) {
    return td_random_float(random);
}

SAMPLE(low_bits) {
    return (double)(td_random_u64(random) % BINS) / BINS + 0.001;
}

SAMPLE(words) {
    return td_random_u32(random) * 0x1p-32;
}

SAMPLE(ints) {
    return (td_random_int(random, -50, 49) + 50.5) / BINS;
}

SAMPLE(all_ints) {
    return td_random_int(random, INT_MIN, INT_MAX) * 0x1p-32 + 0.5;
}

SAMPLE(ranges) {
    return td_random_range(random, -0x1p127f, 0x1p127f) * 0x1p-128 + 0.5;
}

SAMPLE(normals) {
    return erfc(td_random_normal(random) / sqrt(2)) / 2;
}

SAMPLE(directions) {
    td_Vec2 v = td_random_direction(random);
    assert_float_equal(td_vec2_length(v), 1, 1e-6);
    return fmod(atan2(v.y, (double)v.x) / (2 * TD_PI) + 1, 1);
}

// On a sphere, the height along any axis is uniform.
SAMPLE(directions3) {
    td_Vec3 v = td_random_direction3(random);
    assert_float_equal(td_vec3_length(v), 1, 1e-6);
    return (2.0 * v.x + 3.0 * v.y + 6.0 * v.z) / 14.0001 + 0.5;
}

SAMPLE(next_draws) {
    return pair((td_Random){0, 2 * (uint64_t)i}, (td_Random){0, 2 * (uint64_t)i + 1});
}

SAMPLE(next_seeds) {
    return pair(td_random_stream((uint64_t)i), td_random_stream((uint64_t)i + 1));
}

SAMPLE(next_salts) {
    return pair(td_random_fork(*random, (uint64_t)i), td_random_fork(*random, (uint64_t)i + 1));
}

SAMPLE(parent_and_child) {
    td_random_u32(random);
    return pair(*random, td_random_fork(*random, 0));
}

SAMPLE(swapped_salts) {
    td_Random one_way = td_random_fork(td_random_fork(*random, (uint64_t)i + 1), 0);
    return pair(one_way, td_random_fork(td_random_fork(*random, 0), (uint64_t)i + 1));
}

TEST(draws_have_their_distributions) {
    assert_uniform(floats);
    assert_uniform(low_bits);
    assert_uniform(words);
    assert_uniform(ints);
    assert_uniform(all_ints);
    assert_uniform(ranges);
    assert_uniform(normals);
    assert_uniform(directions);
    assert_uniform(directions3);
    td_Random random = td_random_stream(1);
    int hits = 0;
    for (int i = 0; i < DRAWS; i++)
        hits += td_random_chance(&random, 0.25f);
    assert_in_range(hits, 24300, 25700);
}

TEST(neighbouring_streams_are_unrelated) {
    assert_uniform(next_draws);
    assert_uniform(next_seeds);
    assert_uniform(next_salts);
    assert_uniform(parent_and_child);
    assert_uniform(swapped_salts);
}

TEST(a_draw_depends_only_on_key_and_counter) {
    td_Random walked = td_random_stream(5), jumped = {walked.key, 1000};
    for (int i = 0; i < 1000; i++)
        td_random_float(&walked);
    assert_int_equal(td_random_u64(&walked), td_random_u64(&jumped));
}

TEST(narrow_ranges_keep_their_ends) {
    td_Random random = td_random_stream(2);
    for (int i = 0; i < 100; i++) {
        assert_true(td_random_range(&random, 1, 1 + 0x1p-23f) == 1 && td_random_range(&random, 3, 3) == 3);
        assert_int_equal(td_random_int(&random, INT_MAX, INT_MAX), INT_MAX);
        assert_true(td_random_chance(&random, 1) && !td_random_chance(&random, 0));
    }
}

static float noise(int dimensions, uint64_t seed, td_Vec3 p, int octaves) {
    return dimensions == 1   ? td_fractal_noise1(seed, p.x, octaves, 0.5f)
           : dimensions == 2 ? td_fractal_noise2(seed, p.x, p.y, octaves, 0.5f)
                             : td_fractal_noise3(seed, p.x, p.y, p.z, octaves, 0.5f);
}

TEST(noise_is_smooth_centred_and_seeded) {
    td_Random random = td_random_stream(3);
    for (int dimensions = 1; dimensions <= 3; dimensions++) {
        for (int octaves = 1; octaves <= 4; octaves += 3) {
            // A walk in small steps, which crosses many cells on both sides of 0.
            td_Vec3 point = td_vec3(-200, -100, 100);
            double sum = 0, squares = 0, across_seeds = 0;
            float last = noise(dimensions, 1, point, octaves);
            for (int i = 0; i < 40000; i++) {
                point = td_vec3_add(point, td_vec3(0.01f, td_random_float(&random) / 100, -0.004f));
                float value = noise(dimensions, 1, point, octaves);
                assert_true(fabsf(value) < 1 && fabsf(value - last) < 0.05f * (float)octaves);
                sum += value;
                squares += value * value;
                across_seeds += value * noise(dimensions, 2, point, octaves);
                last = value;
            }
            assert_true(fabs(sum) / 40000 < 0.05 && squares / 40000 > 0.015 &&
                        fabs(across_seeds) < squares / 5);
        }
    }
}

TEST(noise_is_zero_at_whole_and_unusable_coordinates) {
    static const float places[] = {0, -3, 17, 0x1p24f, -1e30f, INFINITY, NAN};
    for (int i = 0; i < TD_COUNT(places); i++)
        assert_true(td_noise1(1, places[i]) == 0 && td_noise2(1, 2, places[i]) == 0 &&
                    td_noise3(1, places[i], 5, -1) == 0);
    assert_true(td_noise2(1, 0.3f, NAN) == 0 && td_noise3(1, 0.3f, 0.3f, INFINITY) == 0);
    assert_true(td_fractal_noise2(9, 0.3f, 0.6f, 5, 0) == td_noise2(9, 0.3f, 0.6f));
}

TEST(misuse_is_refused_and_draws_nothing) {
    td_Random random = td_random_stream(4);
    assert_refused(td_random_u64(NULL), "td_random_u64: random is null");
    assert_refused(td_random_int(&random, 5, 4) != 5, "high is 4; expected 5 (low) or more");
    assert_refused(td_random_range(&random, 2, 1.5f) != 2, "the range is 2 to 1.5");
    assert_refused(td_random_range(&random, 2, INFINITY) != 2, "the range is 2 to inf");
    assert_int_equal(random.counter, 0);
    assert_refused(td_fractal_noise1(0, 0.5f, 0, 0.5f) != 0, "octaves is 0; expected 1 to 24");
    assert_refused(td_fractal_noise3(0, 0.5f, 0, 0, 2, NAN) != 0, "td_fractal_noise3: gain is nan");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(draws_have_their_distributions),
        cmocka_unit_test(neighbouring_streams_are_unrelated),
        cmocka_unit_test(a_draw_depends_only_on_key_and_counter),
        cmocka_unit_test(narrow_ranges_keep_their_ends),
        cmocka_unit_test(noise_is_smooth_centred_and_seeded),
        cmocka_unit_test(noise_is_zero_at_whole_and_unusable_coordinates),
        cmocka_unit_test(misuse_is_refused_and_draws_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
