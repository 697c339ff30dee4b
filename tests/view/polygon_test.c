// Polygons and capsules against the area that they truly cover.
#include "picture.h"

#include "tandem/random.h"
#include "view/render/canvas.h"

#include <math.h>

#define SMOOTH 0.08
#define CORNERED 0.36 // the fringe runs on a little past a sharp corner

static const td_Vec2 origin = {0, 0};
static td_Vec2 outline[TD_MAX_POLYGON_POINTS];
static int corners;

// By counting the edges that a ray crosses.
static bool in_outline(double x, double y) {
    bool inside = false;
    for (int i = 0, j = corners - 1; i < corners; j = i++) {
        td_Vec2 a = outline[i], b = outline[j];
        if ((a.y > y) != (b.y > y) && x < a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x))
            inside = !inside;
    }
    return inside;
}

static double ink_of(const td_Vec2 *points, int count, float alpha) {
    begin();
    assert_ok(td_draw_polygon(screen, points, count, origin, 0, td_colour(1, 1, 1, alpha)));
    finish();
    return ink();
}

static void expect_covered(const td_Vec2 *points, int count) {
    memcpy(outline, points, (size_t)count * sizeof *points);
    corners = count;
    ink_of(points, count, 1);
    assert_covers(in_outline, CORNERED);
}

TEST(convex_and_concave_in_either_direction) {
    expect_covered((td_Vec2[]){{20.3f, 10}, {140, 30.6f}, {150, 80}, {90.2f, 110}, {12, 70}}, 5);
    expect_covered((td_Vec2[]){{10, 10}, {14, 110}, {150, 104}, {150, 70}, {60.5f, 75}, {50, 12}}, 6);
}

TEST(a_turned_polygon_is_the_box_with_its_corners) {
    const td_Vec2 points[] = {{-3, -1}, {0, -1}, {3, -1}, {3, 1}, {3, 1}, {-3, 1}, {-3, -1}};
    static uint8_t box[HEIGHT][WIDTH][4];
    for (int way = 0; way < 2; way++) {
        begin();
        assert_ok(td_canvas_set_space(screen, TD_SPACE_WORLD));
        assert_ok(way ? td_draw_polygon(screen, points, TD_COUNT(points), td_vec2(1, 2), 0.5f, WHITE)
                      : td_draw_box(screen, td_vec2(1, 2), td_vec2(6, 2), 0.5f, WHITE));
        finish();
        if (!way)
            memcpy(box, picture, sizeof box);
    }
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            assert_true(abs(box[y][x][0] - picture[y][x][0]) < 45);
}

// Overlapping triangles would give more ink, and gaps less.
TEST(random_stars_and_a_slit_ring_are_blended_once) {
    td_Random random = td_random_stream(5);
    for (int round = 0; round < 20; round++) {
        corners = td_random_int(&random, 4, 40);
        for (int i = 0; i < corners; i++) {
            td_Vec2 out = td_vec2_from_angle((round % 2 ? -2 : 2) * TD_PIF * (float)i / (float)corners);
            outline[i] = td_vec2_add(td_vec2(80, 60), td_vec2_scale(out, td_random_range(&random, 25, 55)));
        }
        double area = 0;
        for (int i = 0, j = corners - 1; i < corners; j = i++)
            area += ((double)outline[j].x * outline[i].y - (double)outline[i].x * outline[j].y) / 2;
        assert_float_equal(ink_of(outline, corners, 0.4f) / fabs(area), 0.4, 0.003);
    }
    const td_Vec2 ring[] = {{10, 10}, {110, 10}, {110, 110}, {10, 110}, {10, 10},
                            {40, 40}, {40, 80},  {80, 80},   {80, 40},  {40, 40}};
    assert_float_equal(ink_of(ring, TD_COUNT(ring), 0.4f), 0.4 * (100 * 100 - 40 * 40), 10);
    assert_pixel(60, 60, 0, 0, 0);
}

TEST(thin_ones_fade_and_flat_ones_vanish) {
    assert_float_equal(ink_of((td_Vec2[]){{10, 20}, {110, 50}, {110, 50.3f}, {10, 20.3f}}, 4, 1), 30, 3);
    assert_float_equal(ink_of((td_Vec2[]){{10, 20}, {60, 20}, {110, 20}}, 3, 1), 0, 0);
    assert_float_equal(ink_of((td_Vec2[]){{10, 20}, {10, 20}, {10, 20}}, 3, 1), 0, 0);
}

static bool in_capsule(double x, double y) {
    double across = (x - 80) * cos(0.4) + (y - 60) * sin(0.4), up = (y - 60) * cos(0.4) - (x - 80) * sin(0.4);
    return hypot(across, fmax(fabs(up) - 30, 0)) < 15;
}

TEST(capsules_and_polygons_share_the_batch_of_shapes) {
    begin();
    assert_ok(td_draw_capsule(screen, td_vec2(80, 60), 15, 90, 0.4f, WHITE));
    assert_ok(td_draw_polygon(screen, (td_Vec2[]){{0, 0}, {5, 0}, {0, 5}}, 3, td_vec2(80, 60), 0, WHITE));
    assert_ok(td_draw_polygon(screen, (td_Vec2[]){{0, 0}, {5, 0}, {0, 5}}, 3, td_vec2(-9, 60), 0, WHITE));
    finish();
    assert_covers(in_capsule, SMOOTH);
    td_DrawCounts counts = td_canvas_counts(screen);
    assert_true(counts.draw_calls == 1 && counts.drawn == 2 && counts.culled == 1);
}

TEST(refusals) {
    const td_Vec2 bow[] = {{10, 10}, {90, 90}, {90, 10}, {10, 90}};
    const td_Vec2 star[] = {{50, 10}, {74, 82}, {12, 38}, {88, 38}, {26, 82}};
    begin();
    assert_refused(td_draw_polygon(screen, bow, 2, origin, 0, WHITE), "it has 2 points; expected 3 to 1024");
    assert_refused(td_draw_polygon(screen, outline, 1025, origin, 0, WHITE), "it has 1025 points");
    assert_refused(td_draw_polygon(screen, NULL, 3, origin, 0, WHITE), "points is null");
    assert_refused(td_draw_polygon(screen, (td_Vec2[]){{0, 0}, {1, NAN}, {0, 1}}, 3, origin, 0, WHITE),
                   "points[1].y is nan");
    assert_refused(td_draw_polygon(screen, bow, 3, origin, INFINITY, WHITE), "angle is inf");
    assert_refused(td_draw_polygon(screen, bow, 4, origin, 0, WHITE),
                   "from <10, 10> and from <90, 10> cross");
    assert_refused(td_draw_polygon(screen, star, 5, origin, 0, WHITE), "does not cross itself");
    assert_refused(td_draw_capsule(screen, origin, -1, 2, 0, WHITE), "td_draw_capsule: radius is -1");
    finish();
    assert_float_equal(ink(), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(convex_and_concave_in_either_direction),
        cmocka_unit_test(a_turned_polygon_is_the_box_with_its_corners),
        cmocka_unit_test(random_stars_and_a_slit_ring_are_blended_once),
        cmocka_unit_test(thin_ones_fade_and_flat_ones_vanish),
        cmocka_unit_test(capsules_and_polygons_share_the_batch_of_shapes),
        cmocka_unit_test(refusals),
    };
    return cmocka_run_group_tests(tests, open_canvas, close_canvas);
}
