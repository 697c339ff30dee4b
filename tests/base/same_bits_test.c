// Pins the results of the maths, so that every compiler and processor is held to the same bits. The other
// tests say that the results are right. Changing one of these hashes breaks every recorded replay.
#include "support/test.h"

#include "base/core/bits.h"
#include "base/core/text.h"
#include "elementary.h"

static uint64_t hash;

static void add_bytes(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3; // FNV-1a's step
}

#define ADD(value) add_bytes((__typeof__(value)[]){value}, sizeof(value))

static void assert_hash(uint64_t expected) {
    uint64_t got = hash;
    hash = 0;
    assert_int_equal(got, expected);
}

TEST(elementary_functions) {
    for (Elementary function = 0; function < ELEMENTARY_COUNT; function++) {
        for (int single = 0; single < 2; single++) {
            td_Random random = td_random_stream(function);
            for (int index = 0; index < 20000; index++)
                ADD(elementary_call(function, single, elementary_case(function, single, index, &random)));
        }
    }
    assert_hash(0xf223b5214f639d10);
}

TEST(random_draws) {
    td_Random random = td_random_stream(1);
    for (int i = 0; i < 10000; i++) {
        ADD(td_random_u64(&random));
        ADD(td_random_u32(&random));
        ADD(td_random_float(&random));
        ADD(td_random_double(&random));
        ADD(td_random_int(&random, -i, 3 * i));
        ADD(td_random_range(&random, -0.3f, (float)i));
        ADD(td_random_chance(&random, 0.3f));
        ADD(td_random_normal(&random));
        ADD(td_random_direction(&random));
        ADD(td_random_direction3(&random));
        random = td_random_fork(random, (uint64_t)i);
    }
    assert_hash(0xc844804ca920a347);
}

TEST(noise) {
    td_Random random = td_random_stream(2);
    for (uint64_t seed = 0; seed < 10000; seed++) {
        td_Vec3 p = td_vec3_scale(td_random_direction3(&random), (float)(seed * seed) / 1000);
        ADD(td_noise1(seed, p.x));
        ADD(td_noise2(seed, p.x, p.y));
        ADD(td_noise3(seed, p.x, p.y, p.z));
        ADD(td_fractal_noise1(seed, p.x, 24, 0.9f));
        ADD(td_fractal_noise2(seed, p.x, p.y, 4, 0.5f));
        ADD(td_fractal_noise3(seed, p.x, p.y, p.z, 3, 0.4f));
    }
    assert_hash(0xa8e4a16fa6d4021c);
}

TEST(geometry) {
    td_Random random = td_random_stream(3);
    for (int i = 0; i < 5000; i++) {
        td_Vec3 u = td_random_direction3(&random), v = td_random_direction3(&random);
        float t = td_random_range(&random, 0.1f, 1);
        td_Quat a = td_quat_from_axis_angle(u, (float)i), b = td_quat_from_euler(v.x, v.y, v.z);
        td_Affine flat = td_affine_from_pose(td_vec2(u.x, u.y), (float)i, td_vec2(t, 2));
        td_Mat3 m3 = td_mat3_mul(td_mat3_from_quat(a), td_mat3_from_quat(td_quat_between(u, v)));
        td_Mat4 m4 =
            td_mat4_mul(td_mat4_perspective(t, 1.5f, t, 100), td_mat4_look_at(u, v, td_vec3(0, 1, 0)));
        assert_true(td_affine_invert(flat, &flat) && td_mat3_invert(m3, &m3) && td_mat4_invert(m4, &m4));
        ADD(td_lerp_angle(t, (float)i, t));
        ADD(td_vec2_normalized(td_vec2_rotate(flat.origin, t)));
        ADD(td_quat_rotate(td_quat_slerp(a, b, t), td_vec3_lerp(u, v, t)));
        ADD(td_quat_nlerp(a, td_quat_from_mat3(m3), t));
        ADD(td_affine_mul(flat, flat));
        ADD(td_mat3_determinant(m3));
        ADD(td_mat4_mul(m4, td_mat4_from_pose(u, b, v)));
        ADD(td_mat4_point(td_mat4_orthographic(-t, 2, -3, t, t, 50), u));
    }
    assert_hash(0x6d4e9debb3855f74);
}

TEST(number_text) {
    td_Random random = td_random_stream(4);
    for (int i = 0; i < 2000; i++) {
        char text[TDI_NUMBER_SIZE];
        add_bytes(text, strlen(tdi_format_f64(tdi_f64_from_bits(td_random_u64(&random)), text)));
        add_bytes(text, strlen(tdi_format_f32(tdi_f32_from_bits(td_random_u32(&random)), text)));
    }
    assert_hash(0x21af999aa8673d87);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elementary_functions),
        cmocka_unit_test(random_draws),
        cmocka_unit_test(noise),
        cmocka_unit_test(geometry),
        cmocka_unit_test(number_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
