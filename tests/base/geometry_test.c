// Vectors, quaternions and matrices, against worked examples and the laws that tie them together.
#include "support/test.h"

#include "tandem/random.h"

#include <math.h>

static void check_near(const void *got, const void *expected, size_t size, int line) {
    float a[16], b[16];
    memcpy(a, got, size);
    memcpy(b, expected, size);
    for (size_t i = 0; i < size / sizeof(float); i++)
        if (!(fabsf(a[i] - b[i]) <= 5e-5f))
            fail_msg("line %d: component %d is %g, not %g", line, (int)i, a[i], b[i]);
}

// For anything that is made of floats.
#define assert_near(got, expected) \
    check_near((__typeof__(got)[]){got}, (__typeof__(got)[]){expected}, sizeof(got), __LINE__)

static const td_Vec3 x_axis = {1, 0, 0}, y_axis = {0, 1, 0}, z_axis = {0, 0, 1};

static td_Quat any_rotation(td_Random *random) {
    td_Vec3 axis = td_random_direction3(random);
    return td_quat_from_axis_angle(axis, td_random_range(random, -7, 7));
}

static td_Vec3 any_scale(td_Random *random) {
    return td_vec3_add(td_random_direction3(random), td_vec3(1.5f, -1.5f, 1.5f));
}

TEST(scalars) {
    assert_true(td_clampf(5, 0, 2) == 2 && td_clampf(-1, 0, 2) == 0 && td_clampf(NAN, 1, 2) == 1);
    assert_near(td_lerpf(2, 4, 1.5f), 5);
    assert_near(td_lerp_angle(3, -3, 0.5f), TD_PIF);
    assert_true(td_pow(10, 15) == 1e15 && td_pow(-2, 63) == -0x1p63 && td_powf(3, 5) == 243);
    td_Random random = td_random_stream(1);
    for (int i = 0; i < 2000; i++) {
        float angle = ldexpf(td_random_range(&random, -8, 8), i % 25), sine, cosine;
        td_sincosf(angle, &sine, &cosine);
        assert_true(sine == td_sinf(angle) && cosine == td_cosf(angle));
        assert_near(td_wrap_angle(angle), (float)remainder(angle, 2 * TD_PI));
    }
}

TEST(vectors) {
    td_Vec2 a = {3, 4}, b = {-1, 2};
    assert_true(td_vec2_dot(a, b) == 5 && td_vec2_cross(a, b) == 10 && td_vec2_length(a) == 5);
    assert_near(td_vec2_distance(a, b), sqrtf(20));
    assert_near(td_vec2_normalized(a), td_vec2(0.6f, 0.8f));
    assert_near(td_vec2_normalized(td_vec2(0, 0)), td_vec2(0, 0));
    assert_near(td_vec2_rotate(a, TD_PIF / 2), td_vec2(-4, 3));
    assert_near(td_vec2_lerp(a, b, 0.25f), td_vec2(2, 3.5f));
    assert_near(td_vec2_mul(td_vec2_min(a, b), td_vec2_max(a, b)), td_vec2(-3, 8));
    assert_near(td_vec2_angle(td_vec2_from_angle(-2)), -2);
    td_Vec3 c = {2, 3, 6}, d = {1, -1, 4};
    assert_true(td_vec3_dot(c, d) == 23 && td_vec3_length(c) == 7);
    assert_near(td_vec3_cross(c, d), td_vec3(18, -2, -5));
    assert_near(td_vec3_normalized(td_vec3(0, 0, 0)), td_vec3(0, 0, 0));
    assert_near(td_vec3_lerp(c, d, 0.5f), td_vec3(1.5f, 1, 5));
    assert_near(td_vec4_length(td_vec4_sub(td_vec4(2, 3, 3, 5), td_vec4(1, 1, 1, 1))), 5);
    assert_near(td_colour_lerp(td_colour(0, 1, 0, 1), td_colour(1, 0, 0, 0), 0.25f),
                td_colour(0.25f, 0.75f, 0, 0.75f));
}

TEST(rotations_are_right_handed_and_compose_from_the_right) {
    td_Quat about_z = td_quat_from_axis_angle(td_vec3(0, 0, 9), TD_PIF / 2);
    td_Quat about_x = td_quat_from_axis_angle(x_axis, TD_PIF / 2);
    assert_near(td_quat_rotate(about_z, x_axis), y_axis);
    assert_near(td_quat_rotate(td_quat_mul(about_x, about_z), x_axis), z_axis);
    assert_near(td_quat_from_euler(1, 2, 3), td_quat_mul(td_quat_from_axis_angle(y_axis, 1),
                                                         td_quat_mul(td_quat_from_axis_angle(x_axis, 2),
                                                                     td_quat_from_axis_angle(z_axis, 3))));
    assert_near(td_quat_from_axis_angle(td_vec3(0, 0, 0), 1), td_quat_identity());
    assert_near(td_quat_normalized(td_quat(0, 0, 0, 0)), td_quat_identity());
    assert_near(td_quat_between(td_vec3(0, 0, 0), x_axis), td_quat_identity());
}

TEST(quaternions_and_matrices_agree) {
    td_Random random = td_random_stream(2);
    for (int i = 0; i < 1000; i++) {
        td_Quat a = any_rotation(&random), b = any_rotation(&random);
        td_Vec3 v = td_random_direction3(&random);
        td_Mat3 m = td_mat3_from_quat(a);
        assert_near(td_mat3_vector(m, v), td_quat_rotate(a, v));
        assert_near(td_mat3_mul(m, td_mat3_from_quat(b)), td_mat3_from_quat(td_quat_mul(a, b)));
        assert_near(td_mat3_transposed(m), td_mat3_from_quat(td_quat_conjugate(a)));
        assert_near(td_absf(td_quat_dot(td_quat_from_mat3(m), a)), 1);
        assert_near(td_mat3_determinant(m), 1);
    }
}

TEST(the_rotation_between_directions_holds_when_they_are_opposite) {
    td_Random random = td_random_stream(3);
    for (int i = 0; i < 3000; i++) {
        td_Vec3 from = td_random_direction3(&random);
        td_Vec3 stray = td_vec3_scale(td_random_direction3(&random), ldexpf(8, -(i % 32)));
        td_Vec3 to = td_vec3_normalized(td_vec3_sub(stray, from));
        assert_near(td_quat_rotate(td_quat_between(td_vec3_scale(from, 3), to), from), to);
    }
}

TEST(slerp_turns_the_short_way_at_a_steady_rate) {
    td_Random random = td_random_stream(4);
    for (int i = 0; i < 1000; i++) {
        td_Quat start = any_rotation(&random);
        td_Vec3 axis = td_random_direction3(&random);
        float angle = ldexpf(td_random_range(&random, 0, 3.1f), -(i % 30)), t = td_random_float(&random);
        td_Quat end = td_quat_mul(td_quat_from_axis_angle(axis, i % 7 ? angle : angle - 2 * TD_PIF), start);
        assert_near(td_quat_slerp(start, end, t),
                    td_quat_mul(td_quat_from_axis_angle(axis, angle * t), start));
        assert_near(td_quat_nlerp(start, end, 0.5f), td_quat_slerp(start, end, 0.5f));
    }
}

TEST(a_pose_scales_then_rotates_then_moves) {
    td_Affine flat = td_affine_from_pose(td_vec2(10, 20), TD_PIF / 2, td_vec2(2, 3));
    assert_near(td_affine_point(flat, td_vec2(1, 1)), td_vec2(7, 22));
    assert_near(td_affine_vector(flat, td_vec2(1, 1)), td_vec2(-3, 2));
    td_Mat4 m =
        td_mat4_from_pose(td_vec3(10, 20, 30), td_quat_from_axis_angle(z_axis, TD_PIF / 2), td_vec3(2, 3, 4));
    assert_near(td_mat4_point(m, td_vec3(1, 1, 1)), td_vec3(7, 22, 34));
    assert_near(td_mat4_vector(m, td_vec3(1, 1, 1)), td_vec3(-3, 2, 4));
    assert_near(td_mat4_transposed(m).x, td_vec4(0, -3, 0, 10));
}

TEST(inverses_undo) {
    td_Random random = td_random_stream(5);
    for (int i = 0; i < 1000; i++) {
        td_Vec3 position = td_random_direction3(&random), scale = any_scale(&random);
        td_Affine flat = td_affine_from_pose(td_vec2(position.x, position.y), (float)i,
                                             td_vec2(scale.x, scale.y)),
                  flat_back;
        assert_ok(td_affine_invert(flat, &flat_back));
        assert_near(td_affine_mul(flat_back, flat), td_affine_identity());
        td_Mat3 turn = td_mat3_from_quat(any_rotation(&random)), turn_back;
        assert_ok(td_mat3_invert(turn, &turn_back));
        assert_near(turn_back, td_mat3_transposed(turn));
        td_Mat4 m = td_mat4_mul(td_mat4_perspective(1, 1.5f, 1, 10),
                                td_mat4_from_pose(position, any_rotation(&random), scale)),
                back;
        assert_ok(td_mat4_invert(m, &back));
        assert_near(td_mat4_mul(back, m), td_mat4_identity());
    }
    td_Mat3 tiny = {{1e-20f, 0, 0}, {0, 0, 1e-20f}, {0, 1e-20f, 0}}, huge;
    assert_ok(td_mat3_invert(tiny, &huge));
    assert_near(td_mat3_mul(tiny, huge), td_mat3_identity());
}

TEST(what_has_no_inverse_is_refused) {
    td_Affine flat = td_affine_identity();
    td_Mat3 m3 = td_mat3_identity();
    td_Mat4 m4 = td_mat4_identity();
    assert_refused(td_affine_invert((td_Affine){{1, 2}, {2, 4}}, &flat),
                   "td_affine_invert: the matrix has no inverse");
    assert_refused(td_mat3_invert((td_Mat3){{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}, &m3), "no inverse");
    assert_refused(td_mat3_invert((td_Mat3){{1e-40f, 0, 0}, {0, 1, 0}, {0, 0, 1}}, &m3),
                   "that floats can hold");
    assert_refused(td_mat4_invert(td_mat4_from_pose(x_axis, td_quat_identity(), td_vec3(1, 0, 1)), &m4),
                   "no inverse");
    assert_refused(
        td_mat4_invert(td_mat4_from_pose(td_vec3(NAN, 0, 0), td_quat_identity(), td_vec3(1, 1, 1)), &m4),
        "no inverse");
    assert_refused(td_mat4_invert(m4, NULL), "inverse is null");
    assert_near(flat, td_affine_identity());
    assert_near(m3, td_mat3_identity());
    assert_near(m4, td_mat4_identity());
}

static td_Vec3 projected(td_Mat4 m, td_Vec3 point) {
    return td_vec3_scale(td_mat4_point(m, point),
                         1 / td_mat4_apply(m, td_vec4(point.x, point.y, point.z, 1)).w);
}

TEST(cameras_look_down_minus_z) {
    td_Mat4 view = td_mat4_look_at(td_vec3(5, 1, 0), td_vec3(0, 1, 0), y_axis);
    assert_near(td_mat4_point(view, td_vec3(0, 3, -1)), td_vec3(1, 2, -5));
    td_Mat4 from_above = td_mat4_look_at(td_vec3(0, 5, 0), td_vec3(0, 0, 0), y_axis);
    assert_near(td_mat4_point(from_above, x_axis), td_vec3(1, 0, -5));
    td_Mat4 perspective = td_mat4_perspective(TD_PIF / 2, 2, 1, 10);
    assert_near(projected(perspective, td_vec3(2, 1, -1)), td_vec3(1, 1, -1));
    assert_near(projected(perspective, td_vec3(-20, 5, -10)), td_vec3(-1, 0.5f, 1));
    td_Mat4 box = td_mat4_orthographic(1, 5, 2, 4, 1, 10);
    assert_near(projected(box, td_vec3(1, 2, -1)), td_vec3(-1, -1, -1));
    assert_near(projected(box, td_vec3(5, 4, -10)), td_vec3(1, 1, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars),
        cmocka_unit_test(vectors),
        cmocka_unit_test(rotations_are_right_handed_and_compose_from_the_right),
        cmocka_unit_test(quaternions_and_matrices_agree),
        cmocka_unit_test(the_rotation_between_directions_holds_when_they_are_opposite),
        cmocka_unit_test(slerp_turns_the_short_way_at_a_steady_rate),
        cmocka_unit_test(a_pose_scales_then_rotates_then_moves),
        cmocka_unit_test(inverses_undo),
        cmocka_unit_test(what_has_no_inverse_is_refused),
        cmocka_unit_test(cameras_look_down_minus_z),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
