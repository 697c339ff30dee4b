// Shapes against the area that they truly cover.
#include "picture.h"

#include "tandem/random.h"
#include "view/render/canvas.h"

#include <math.h>

// A straight ramp differs from the true area by up to 0.043 on a diagonal edge, and by 0.25 at a sharp
// corner.
#define SMOOTH 0.08
#define CORNERED 0.26

static bool in_circle(double x, double y) {
    return hypot(x - 70.3, y - 50.8) < 31.4;
}

TEST(circle) {
    begin();
    assert_ok(td_draw_circle(screen, td_vec2(70.3f, 50.8f), 31.4f, WHITE));
    finish();
    assert_covers(in_circle, SMOOTH);
}

static bool in_rings(double x, double y) {
    double distance = hypot(x - 80.5, y - 60.2);
    return fabs(distance - 50) < 2.5 || fabs(distance - 9) < 1.5;
}

TEST(rings_with_and_without_a_cut_hole_are_blended_once) {
    begin();
    assert_ok(td_draw_ring(screen, td_vec2(80.5f, 60.2f), 50, 5, WHITE));
    assert_ok(td_draw_ring(screen, td_vec2(80.5f, 60.2f), 9, 3, WHITE));
    finish();
    assert_covers(in_rings, SMOOTH);
    double opaque = ink();
    begin();
    assert_ok(td_draw_ring(screen, td_vec2(80.5f, 60.2f), 50, 5, td_colour(1, 1, 1, 0.4f)));
    assert_ok(td_draw_ring(screen, td_vec2(80.5f, 60.2f), 9, 3, td_colour(1, 1, 1, 0.4f)));
    finish();
    assert_float_equal(ink(), 0.4 * opaque, 2);
}

static bool in_arc(double x, double y) {
    x -= 80;
    y -= 60;
    double angle = atan2(y, x);
    return (fabs(hypot(x, y) - 45) < 3 && angle > -0.5 && angle < 2) ||
           hypot(x - 45 * cos(-0.5), y - 45 * sin(-0.5)) < 3 || hypot(x - 45 * cos(2), y - 45 * sin(2)) < 3;
}

TEST(arc_in_both_directions_and_both_spaces) {
    for (int way = 0; way < 3; way++) {
        begin();
        if (way < 2) {
            assert_ok(
                td_draw_arc(screen, td_vec2(80, 60), 45, 6, way ? 2 : -0.5f, way ? -2.5f : 2.5f, WHITE));
        } else {
            assert_ok(td_canvas_set_space(screen, TD_SPACE_WORLD));
            assert_ok(td_draw_arc(screen, td_vec2(0, 0), 4.5f, 0.6f, -2, 2.5f, WHITE));
        }
        finish();
        assert_covers(in_arc, 2 * SMOOTH);
    }
}

static bool in_line(double x, double y) {
    double along = fmin(fmax(((x - 20) * 100 + (y - 90) * -70) / (100 * 100 + 70 * 70), 0), 1);
    return hypot(x - 20 - 100 * along, y - 90 + 70 * along) < 3.5;
}

TEST(line_with_round_ends) {
    begin();
    assert_ok(td_draw_line(screen, td_vec2(20, 90), td_vec2(120, 20), 7, WHITE));
    finish();
    assert_covers(in_line, SMOOTH);
}

// Centred on the screen, and turned 0.4 clockwise as it is seen.
static bool in_rounded(double x, double y, double half_x, double half_y, double corner) {
    double u = fabs((x - 80) * cos(0.4) + (y - 60) * sin(0.4)),
           v = fabs((y - 60) * cos(0.4) - (x - 80) * sin(0.4));
    if (u > half_x - corner && v > half_y - corner)
        return hypot(u - half_x + corner, v - half_y + corner) < corner;
    return u < half_x && v < half_y;
}

static bool in_box(double x, double y) {
    return in_rounded(x, y, 50, 30, 0);
}

static bool in_rounded_box(double x, double y) {
    return in_rounded(x, y, 50, 30, 12);
}

static bool in_outline(double x, double y) {
    return in_rounded(x, y, 50, 35, 20) && !in_rounded(x, y, 46, 31, 16);
}

TEST(boxes) {
    begin();
    assert_ok(td_draw_box(screen, td_vec2(80, 60), td_vec2(100, 60), 0.4f, WHITE));
    finish();
    assert_covers(in_box, CORNERED);
    begin();
    assert_ok(td_draw_rounded_box(screen, td_vec2(80, 60), td_vec2(100, 60), 0.4f, 12, WHITE));
    finish();
    assert_covers(in_rounded_box, SMOOTH);
    begin();
    assert_ok(td_draw_boxes(screen,
                            &(td_DrawBox){{80, 60}, {100, 70}, WHITE, 0.4f, .corner = 20, .outline = 4}, 1));
    finish();
    assert_covers(in_outline, SMOOTH);
}

TEST(world_space_is_y_up_through_the_camera) {
    begin();
    assert_ok(td_canvas_set_space(screen, TD_SPACE_WORLD));
    // 20 pixels a metre. Turning the box by -0.1 and the camera by 0.3 both look clockwise.
    assert_ok(td_canvas_set_camera(screen, (td_Camera){{1e5f, -7}, {8, 2}, 0.3f}));
    assert_ok(td_draw_rounded_box(screen, td_vec2(1e5f, -7), td_vec2(5, 3), -0.1f, 0.6f, WHITE));
    finish();
    assert_covers(in_rounded_box, SMOOTH);
    begin();
    assert_ok(td_canvas_set_space(screen, TD_SPACE_WORLD));
    assert_ok(td_draw_circle(screen, td_vec2(-0.97f, 0.92f), 3.14f, WHITE));
    finish();
    assert_covers(in_circle, SMOOTH);
}

TEST(straight_edges_cover_exactly) {
    begin();
    assert_ok(td_draw_box(screen, td_vec2(20.25f, 20), td_vec2(10, 10), 0, WHITE));
    finish();
    assert_pixel(14, 20, 0, 0, 0);
    assert_pixel(15, 20, 191, 191, 191);
    assert_pixel(25, 20, 64, 64, 64);
    assert_pixel(20, 15, 255, 255, 255);
    assert_pixel(20, 25, 0, 0, 0);
}

TEST(what_is_thinner_than_a_pixel_keeps_its_weight) {
    begin();
    assert_ok(td_draw_line(screen, td_vec2(10, 10.3f), td_vec2(130, 100.3f), 0.25f, WHITE));
    finish();
    assert_float_equal(ink(), 150 * 0.25, 1);
    begin();
    assert_ok(td_draw_ring(screen, td_vec2(80.3f, 60.1f), 40, 0.25f, WHITE));
    finish();
    assert_float_equal(ink(), 2 * M_PI * 40 * 0.25, 1);
    begin();
    assert_ok(td_draw_circle(screen, td_vec2(80.5f, 60.5f), 0, WHITE));
    assert_ok(td_draw_ring(screen, td_vec2(80, 60), 40, 0, WHITE));
    assert_ok(td_draw_box(screen, td_vec2(80, 60), td_vec2(0, 50), 0, WHITE));
    finish();
    assert_true(ink() == 0);
}

TEST(glow_eases_to_nothing) {
    begin();
    assert_ok(td_draw_glow(screen, td_vec2(80.5f, 60.5f), 40, WHITE));
    finish();
    for (int distance = 0; distance < 45; distance++) {
        double t = fmax(1 - distance / 40.0, 0);
        int expected = (int)lround(255 * t * t * (3 - 2 * t));
        assert_pixel(80 + distance, 60, expected, expected, expected);
    }
}

TEST(blends) {
    begin();
    assert_ok(td_draw_clear(screen, td_colour(0.2f, 0.4f, 0.8f, 0)));
    assert_ok(td_draw_circle(screen, td_vec2(20, 20), 9, td_colour(1, 0, 0, 0.25f)));
    assert_ok(td_draw_circle(screen, td_vec2(60, 20), 9, td_colour(7, -3, 0, 2)));
    assert_ok(td_canvas_set_blend(screen, TD_BLEND_ADD));
    assert_ok(td_draw_circle(screen, td_vec2(40, 20), 9, td_colour(0.8f, 0, 1, 0.5f)));
    finish();
    assert_pixel(0, 0, 51, 102, 204);
    assert_pixel(20, 20, 102, 77, 153);
    assert_pixel(40, 20, 153, 102, 255);
    assert_pixel(60, 20, 255, 0, 0);
    assert_int_equal(td_canvas_counts(screen).draw_calls, 1);
}

TEST(bulk_circles_give_one_picture_by_every_route) {
    static td_DrawCircle circles[600];
    static uint8_t expected[HEIGHT][WIDTH][4];
    td_Random random = td_random_stream(1);
    for (int i = 0; i < TD_COUNT(circles); i++) {
        float values[7];
        for (int k = 0; k < TD_COUNT(values); k++)
            values[k] = td_random_float(&random);
        // Some hang over each edge, some are under a pixel, and one is too large for a point.
        circles[i] = (td_DrawCircle){{values[0] * (WIDTH + 20) - 10, values[1] * (HEIGHT + 20) - 10},
                                     i == 100 ? 70 : 9 * values[2] * values[2],
                                     {values[3], values[4], values[5], 0.5f + values[6]}};
    }
    bool stamping = screen->stamping;
    for (td_Blend blend = TD_BLEND_OVER; blend <= TD_BLEND_ADD; blend++) {
        for (int route = 0; route < 3; route++) {
            screen->stamping = route == 2;
            begin();
            assert_ok(td_draw_box(screen, td_vec2(40, 40), td_vec2(50, 50), 1, BLUE));
            assert_ok(td_canvas_set_blend(screen, blend));
            for (int i = 0; route == 0 && i < TD_COUNT(circles); i++)
                assert_ok(td_draw_circle(screen, circles[i].centre, circles[i].radius, circles[i].colour));
            assert_ok(td_draw_circles(screen, circles, route ? TD_COUNT(circles) : 0));
            assert_ok(td_draw_box(screen, td_vec2(100, 80), td_vec2(20, 20), 1, GREEN));
            finish();
            assert_int_equal(td_canvas_counts(screen).draw_calls, route == 0 ? 1 : route == 1 ? 5 : 3);
            if (route == 0)
                memcpy(expected, picture, sizeof picture);
            // Each of several overlapping circles may round the other way.
            for (size_t i = 0; i < sizeof picture; i++)
                assert_in_range(abs(((uint8_t *)picture)[i] - ((uint8_t *)expected)[i]), 0, 3);
        }
    }
    screen->stamping = stamping;
}

TEST(bad_numbers_are_refused_and_draw_nothing) {
    td_Vec2 at = {50, 50};
    begin();
    assert_refused(td_draw_circle(screen, at, -1, WHITE),
                   "td_draw_circle: radius is -1; expected a finite number, 0 or more");
    assert_refused(td_draw_glow(screen, td_vec2(0, NAN), 1, WHITE), "td_draw_glow: centre.y is nan");
    assert_refused(td_draw_ring(screen, at, 5, -2, WHITE), "thickness is -2");
    assert_refused(td_draw_arc(screen, at, 5, 2, 0, INFINITY, WHITE), "sweep is inf");
    assert_refused(td_draw_line(screen, at, td_vec2(-INFINITY, 0), 1, WHITE), "to.x is -inf");
    assert_refused(td_draw_box(screen, at, td_vec2(4, -4), 0, WHITE), "td_draw_box: size.y is -4");
    assert_refused(td_draw_rounded_box(screen, at, at, 0, -1, WHITE), "corner is -1");
    assert_refused(td_draw_clear(screen, td_colour(1, NAN, 1, 1)), "colour.g is nan");
    assert_refused(td_draw_circles(screen, (td_DrawCircle[]){{at, 9, WHITE}, {at, NAN, WHITE}}, 2),
                   "td_draw_circles: circles[1].radius is nan");
    assert_refused(td_draw_boxes(screen, (td_DrawBox[]){{at, at, WHITE}, {.blur = -3}}, 2),
                   "boxes[1].blur is -3");
    assert_refused(td_draw_circles(screen, NULL, 2), "circles is null; expected 2 of them");
    assert_refused(td_draw_boxes(screen, NULL, -1), "count is -1");
    finish();
    assert_true(ink() == 0);
}

TEST(extreme_numbers_do_no_harm) {
    static const float values[] = {0, 1e-38f, 1, 1e10f, 3e38f};
    static td_DrawCircle circles[64];
    begin();
    assert_ok(td_canvas_set_space(screen, TD_SPACE_WORLD));
    for (int i = 0; i < 125; i++) {
        float a = values[i % 5], b = values[i / 5 % 5], c = values[i / 25];
        circles[0] = (td_DrawCircle){{a, -c}, b, WHITE};
        assert_ok(td_draw_circles(screen, circles, TD_COUNT(circles)));
        assert_ok(td_draw_ring(screen, td_vec2(a, 0), b, c, WHITE));
        assert_ok(td_draw_arc(screen, td_vec2(0, 0), b, c, a, 1, WHITE));
        assert_ok(td_draw_line(screen, td_vec2(-a, 0), td_vec2(b, b), c, WHITE));
        assert_ok(td_draw_rounded_box(screen, td_vec2(0, 0), td_vec2(a, b), c, c, WHITE));
    }
    assert_ok(td_draw_box(screen, td_vec2(0, 0), td_vec2(1, 1), 0, GREEN));
    finish();
    assert_pixel(80, 60, 0, 255, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(circle),
        cmocka_unit_test(rings_with_and_without_a_cut_hole_are_blended_once),
        cmocka_unit_test(arc_in_both_directions_and_both_spaces),
        cmocka_unit_test(line_with_round_ends),
        cmocka_unit_test(boxes),
        cmocka_unit_test(world_space_is_y_up_through_the_camera),
        cmocka_unit_test(straight_edges_cover_exactly),
        cmocka_unit_test(what_is_thinner_than_a_pixel_keeps_its_weight),
        cmocka_unit_test(glow_eases_to_nothing),
        cmocka_unit_test(blends),
        cmocka_unit_test(bulk_circles_give_one_picture_by_every_route),
        cmocka_unit_test(bad_numbers_are_refused_and_draw_nothing),
        cmocka_unit_test(extreme_numbers_do_no_harm),
    };
    return cmocka_run_group_tests(tests, open_canvas, close_canvas);
}
