#include "support/test.h"
#include "tandem/camera.h"

#include <math.h>

static void assert_near(td_Vec2 found, float x, float y) {
    assert_float_equal(found.x, x, 1e-3);
    assert_float_equal(found.y, y, 1e-3);
}

TEST(the_default_view_fills_a_wide_screen) {
    td_Camera camera = td_camera_defaults();
    td_Vec2 screen = {1280, 720};
    assert_float_equal(td_camera_scale(camera, screen), 80, 0);
    assert_near(td_camera_to_screen(camera, screen, td_vec2(-8, 4.5f)), 0, 0);
    assert_near(td_camera_to_world(camera, screen, screen), 8, -4.5f);
}

TEST(another_shape_of_screen_shows_more) {
    td_Camera camera = {{10, 20}, {16, 9}};
    assert_near(td_camera_to_world(camera, td_vec2(160, 1000), td_vec2(0, 0)), 2, 70);
    assert_near(td_camera_to_world(camera, td_vec2(1000, 90), td_vec2(0, 0)), -40, 24.5f);
}

TEST(a_turned_camera_turns_the_world_the_other_way) {
    td_Camera camera = {{1, 2}, {10, 10}, TD_PIF / 2};
    td_Vec2 screen = {100, 100};
    assert_near(td_camera_to_screen(camera, screen, td_vec2(1, 5)), 80, 50);
    assert_near(td_camera_to_screen(camera, screen, td_vec2(3, 2)), 50, 70);
    assert_near(td_camera_to_world(camera, screen, td_vec2(80, 70)), 3, 5);
}

TEST(an_empty_view_is_refused) {
    td_Vec2 one = {1, 1};
    assert_refused(td_camera_scale((td_Camera){0}, one) != 0,
                   "camera.size.x is 0; expected a finite number above 0");
    assert_refused(td_camera_to_world(td_camera_defaults(), td_vec2(1, -1), one).x != 0, "screen.y is -1");
    assert_refused(td_camera_to_screen((td_Camera){one, one, NAN}, one, one).x != 0, "camera.angle is nan");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_view_fills_a_wide_screen),
        cmocka_unit_test(another_shape_of_screen_shows_more),
        cmocka_unit_test(a_turned_camera_turns_the_world_the_other_way),
        cmocka_unit_test(an_empty_view_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
