// Manifolds against a search, in doubles, of every direction that could part two shapes.
#include "scenes.h"
#include "shapes_kit.h"
#include "sim/physics/geometry/manifold.h"
#include "sim/physics/limits.h"

#include <math.h>

#define ROUNDING 3e-5
#define PREFERENCE (0.1 * TDI_SLOP + ROUNDING)

#define expect(condition)                                    \
    do {                                                     \
        if (!(condition))                                    \
            fail_msg("round %d: not %s", round, #condition); \
    } while (0)

typedef struct Pair {
    tdi_Convex a, b;
    tdi_Hull hulls[2];
    float margin;
} Pair;

static tdi_Manifold collide(tdi_Convex a, tdi_Convex b, float margin) {
    tdi_Manifold manifold;
    tdi_collide(&a, &b, margin, &manifold);
    return manifold;
}

static double deepest(const tdi_Manifold *manifold) {
    return manifold->count ? fminf(manifold->separations[0], manifold->separations[manifold->count - 1])
                           : INFINITY;
}

static Dot normal_of(const tdi_Manifold *manifold) {
    return (Dot){manifold->normal.x, manifold->normal.y};
}

// Half are square to the axes, or very nearly, and some of those on a lattice: that is where ties are.
static void scatter(td_Random *random, tdi_Convex *convex, int style) {
    convex->position = td_vec2_scale(td_random_direction(random), td_random_float(random));
    convex->axis = td_random_direction(random);
    if (style < 2)
        for (convex->axis = tdi_axis_of(style ? td_random_range(random, -0.01f, 0.01f) : 0);
             td_random_chance(random, 0.6f);)
            convex->axis = td_vec2_perpendicular(convex->axis);
    if (style == 0)
        convex->position = td_vec2(roundf(convex->position.x * 2) / 2, roundf(convex->position.y * 2) / 2);
}

static void random_pair(td_Random *random, Pair *pair) {
    const int style = td_random_int(random, 0, 3);
    pair->a = random_convex(random, td_random_int(random, TDI_CIRCLE, TDI_SEGMENT), &pair->hulls[0]);
    pair->b = random_convex(random, td_random_int(random, TDI_CIRCLE, TDI_SEGMENT), &pair->hulls[1]);
    if (td_random_chance(random, 0.1f))
        pair->b = pair->a;
    scatter(random, &pair->a, style);
    scatter(random, &pair->b, style);
    pair->margin = td_random_chance(random, 0.5f) ? TDI_SPECULATIVE : td_random_range(random, 0, 3);
}

// A rounded shape's point may be within it, where its line leans away from the normal.
static bool is_on(const Figure *figure, td_Vec2 origin, const tdi_Manifold *manifold, int i, double side) {
    const double reach = side * manifold->separations[i] / 2;
    const double gap =
        gap_to_dot(figure, (Dot){origin.x + manifold->points[i].x + manifold->normal.x * reach,
                                 origin.y + manifold->points[i].y + manifold->normal.y * reach});
    return gap <= ROUNDING && (gap >= -ROUNDING || figure->radius > 0);
}

TEST(every_pair_of_kinds_agrees_with_the_reference) {
    td_Random random = td_random_stream(1);
    const int rounds = fuzz_rounds(20000);
    int touching = 0;
    for (int round = 0; round < rounds; round++) {
        Pair pair;
        random_pair(&random, &pair);
        const Figure a = figure_of(&pair.a), b = figure_of(&pair.b);
        const tdi_Manifold manifold = collide(pair.a, pair.b, pair.margin);
        const double gap = gap_between(&a, &b);
        const bool rounded = a.radius + b.radius > 0;
        if (gap < (rounded ? pair.margin - PREFERENCE : -TDI_SLOP - PREFERENCE)) {
            expect(manifold.count > 0);
            expect(fabs(deepest(&manifold) - gap) <= 2 * PREFERENCE);
            expect(gap_along(&a, &b, normal_of(&manifold)) >=
                   gap - 0.02 * fabs(gap + a.radius + b.radius) - 0.002);
            touching++;
        }
        for (int i = 0; i < manifold.count; i++) {
            expect(fabsf(td_vec2_length(manifold.normal) - 1) < 1e-5f);
            expect(manifold.separations[i] <= pair.margin && manifold.separations[i] >= gap - 2 * PREFERENCE);
            expect(is_on(&a, pair.a.position, &manifold, i, -1) &&
                   is_on(&b, pair.a.position, &manifold, i, 1));
            expect(manifold.features[i] != TDI_NO_FEATURE &&
                   (i == 0 || manifold.features[0] != manifold.features[1]));
        }
    }
    assert_true(touching > rounds / 3);
}

// Only a meeting of corners may go without: one that a small move to either side makes a miss.
TEST(a_face_that_is_approached_has_a_point_at_the_true_distance) {
    td_Random random = td_random_stream(2);
    const int rounds = fuzz_rounds(20000);
    int seen = 0;
    for (int round = 0; round < rounds; round++) {
        Pair pair;
        random_pair(&random, &pair);
        const Figure a = figure_of(&pair.a);
        Figure b = figure_of(&pair.b);
        const double gap = gap_between(&a, &b);
        bool facing = gap > 0 && gap < 3;
        for (int way = 0; way < 8 && facing; way++) {
            tdi_Convex moved = pair.b;
            const td_Vec2 direction = td_vec2_from_angle((float)way * TD_PIF / 4);
            moved.position = td_vec2_add(moved.position, td_vec2_scale(direction, 2 * TDI_SLOP));
            b = figure_of(&moved);
            facing = gap_between(&a, &b) - gap_of_faces(&a, &b) < 1e-9;
        }
        if (!facing)
            continue;
        const tdi_Manifold manifold = collide(pair.a, pair.b, 3.1f);
        expect(fabs(deepest(&manifold) - gap) <= 2 * PREFERENCE);
        seen++;
    }
    assert_true(seen > rounds / 20);
}

static void assert_same_bits(const tdi_Manifold *got, const tdi_Manifold *wanted) {
    assert_int_equal(got->count, wanted->count);
    if (wanted->count == 0)
        return;
    assert_memory_equal(&got->normal, &wanted->normal, sizeof got->normal);
    assert_memory_equal(got->separations, wanted->separations, wanted->count * sizeof(float));
    assert_memory_equal(got->points, wanted->points, wanted->count * sizeof(td_Vec2));
    assert_memory_equal(got->features, wanted->features, wanted->count);
}

TEST(every_instruction_set_gives_the_bits_of_a_single_call) {
    td_Random random = td_random_stream(3);
    static Pair pairs[TDI_COLLIDE_BATCH];
    for (int round = 0; round < 40; round++) {
        const int count = round < 20 ? round : TDI_COLLIDE_BATCH + 20 - round;
        const tdi_Convex *a[TDI_COLLIDE_BATCH], *b[TDI_COLLIDE_BATCH];
        float margins[TDI_COLLIDE_BATCH];
        for (int i = 0; i < count; i++) {
            random_pair(&random, &pairs[i]);
            a[i] = &pairs[i].a;
            b[i] = &pairs[i].b;
            margins[i] = pairs[i].margin;
        }
        for (td_Simd simd = TD_SIMD_SCALAR; simd <= TD_SIMD_NEON; simd++) {
            if (!td_simd_supported(simd))
                continue;
            tdi_Manifold manifolds[TDI_COLLIDE_BATCH + 1];
            manifolds[count].count = 99;
            tdi_collide_many(simd, a, b, margins, count, manifolds);
            assert_int_equal(manifolds[count].count, 99);
            for (int i = 0; i < count; i++) {
                const tdi_Manifold single = collide(*a[i], *b[i], margins[i]);
                assert_same_bits(&manifolds[i], &single);
            }
        }
    }
}

TEST(distance_from_the_origin_changes_nothing) {
    td_Random random = td_random_stream(4);
    for (int round = 0; round < 500; round++) {
        Pair pair;
        random_pair(&random, &pair);
        pair.a.position = td_vec2(0, 0);
        pair.b.position = td_vec2(0.25f, 0.5f);
        const tdi_Manifold near = collide(pair.a, pair.b, pair.margin);
        pair.a.position = td_vec2(90000, -90000);
        pair.b.position = td_vec2(90000.25f, -89999.5f);
        const tdi_Manifold far = collide(pair.a, pair.b, pair.margin);
        assert_same_bits(&far, &near);
    }
}

// A box, a polygon and a lying capsule, each 1 high with a flat top and bottom 1 wide.
static tdi_Convex brick(int kind, const tdi_Form *square, td_Vec2 position, float angle) {
    return kind == 0   ? convex_at(td_collider_box(1, 1), position, angle)
           : kind == 1 ? tdi_convex_placed(square->convexes[0], position, tdi_axis_of(angle))
                       : convex_at(td_collider_capsule(0.5f, 2), position, angle + TD_PIF / 2);
}

static tdi_Form *unit_square(void) {
    return outline_form(TD_COLLIDER_POLYGON,
                        (td_Vec2[]){{-0.5f, -0.5f}, {0.5f, -0.5f}, {0.5f, 0.5f}, {-0.5f, 0.5f}}, 4);
}

TEST(a_rocking_stack_keeps_two_points_and_their_names) {
    td_Random random = td_random_stream(5);
    tdi_Form *square = unit_square();
    for (int kinds = 0; kinds < 9; kinds++) {
        const tdi_Manifold still = collide(brick(kinds / 3, square, td_vec2(0, 0), 0),
                                           brick(kinds % 3, square, td_vec2(0, 1), 0), 0.02f);
        assert_int_equal(still.count, 2);
        for (int round = 0; round < 300; round++) {
            const float below = td_random_range(&random, -0.005f, 0.005f);
            const float above = td_random_range(&random, -0.005f, 0.005f);
            const td_Vec2 place = {td_random_range(&random, -1, 1) * (round % 2 ? 0.6f : 0.001f), 0.999f};
            const tdi_Manifold rocked = collide(brick(kinds / 3, square, td_vec2(0, 0), below),
                                                brick(kinds % 3, square, place, above), 0.02f);
            expect(rocked.count == 2 && rocked.normal.y > 0.9999f);
            expect(rocked.features[0] == still.features[0] && rocked.features[1] == still.features[1]);
            expect((rocked.points[0].x < rocked.points[1].x) == (still.points[0].x < still.points[1].x));
        }
    }
    free_form(square);
}

TEST(the_edge_of_a_level_neighbour_does_not_trip_a_box) {
    tdi_Form *square = unit_square();
    tdi_Form *line = outline_form(TD_COLLIDER_SEGMENTS, (td_Vec2[]){{-0.5f, 0.5f}, {0.5f, 0.5f}}, 2);
    tdi_Form *ledge = outline_form(TD_COLLIDER_CHAIN, (td_Vec2[]){{-0.5f, 0.5f}, {0.5f, 0.5f}}, 2);
    const tdi_Convex floors[] = {brick(0, square, td_vec2(0, 0), 0), square->convexes[0], line->convexes[0],
                                 ledge->convexes[0]};
    for (int kinds = 0; kinds < 2 * TD_COUNT(floors); kinds++) {
        for (int round = 0; round < 600; round++) {
            const td_Vec2 place = {-1.03f + 0.0001f * (float)round, 0.997f + 0.001f * (float)(round % 7)};
            const tdi_Convex box = brick(kinds % 2, square, place, 0.001f * (float)(round % 3 - 1));
            const tdi_Manifold forth = collide(floors[kinds / 2], box, 0.02f);
            const tdi_Manifold back = collide(box, floors[kinds / 2], 0.02f);
            expect(forth.count == 0 || forth.normal.y > 0.999f);
            expect(back.count == 0 || back.normal.y < -0.999f);
            expect(place.x < -0.99f || (forth.count == 2 && back.count == 2));
        }
        const tdi_Manifold kerb =
            collide(floors[kinds / 2], brick(kinds % 2, square, td_vec2(-1.01f, 0.99f), 0), 0.02f);
        assert_true(kerb.count > 0 && kerb.normal.x < -0.999f);
    }
    free_form(square);
    free_form(line);
    free_form(ledge);
}

TEST(nor_does_the_underside_of_a_pointed_ledge) {
    tdi_Form *ledge = outline_form(TD_COLLIDER_LOOP, (td_Vec2[]){{0, 0}, {1, 0}, {1, -1}}, 3);
    for (int round = 0; round < 600; round++) {
        const td_Vec2 place = {-0.53f + 0.0001f * (float)round, 0.498f + 0.001f * (float)(round % 5)};
        for (int i = 0; i < ledge->count; i++) {
            const tdi_Manifold manifold =
                collide(ledge->convexes[i], convex_at(td_collider_box(1, 1), place, 0), 0.02f);
            expect(manifold.count == 0 || manifold.normal.y > 0.999f);
        }
    }
    free_form(ledge);
}

TEST(the_smallest_box_rests_on_its_like_and_on_the_largest) {
    const float least = TD_MIN_COLLIDER_SIZE, most = TD_MAX_COLLIDER_SIZE;
    const tdi_Convex small = convex_at(td_collider_box(least, least), td_vec2(0, least / 2), 0);
    const tdi_Convex floors[] = {convex_at(td_collider_box(least, least), td_vec2(0, -least / 2), 0),
                                 convex_at(td_collider_box(most, 1), td_vec2(9000, -0.5f), 0)};
    for (int i = 0; i < 2; i++) {
        assert_int_equal(collide(small, floors[i], 0.02f).count, 2);
        assert_int_equal(collide(floors[i], small, 0.02f).count, 2);
    }
}

// Puts `shape` at `gap` from `solid`, on a random side.
static void bring_near(td_Random *random, const Figure *solid, tdi_Convex *shape, double gap) {
    const td_Vec2 direction = td_random_direction(random);
    shape->axis = td_random_direction(random);
    for (float distance = 4, step = 2; step > 1e-4f; step /= 2) {
        shape->position = td_vec2_scale(direction, distance);
        const Figure figure = figure_of(shape);
        distance += gap_between(solid, &figure) > gap ? -step : step;
    }
}

TEST(a_loop_is_as_solid_as_its_polygon_and_has_no_other_normals) {
    td_Random random = td_random_stream(6);
    for (int round = 0, rounds = fuzz_rounds(1500); round < rounds; round++) {
        tdi_Hull hulls[2];
        const tdi_Convex polygon = random_convex(&random, TDI_POLYGON, &hulls[0]);
        if (hulls[0].inner < 0.05f)
            continue;
        td_Vec2 points[TDI_MAX_VERTICES];
        for (int i = 0; i < hulls[0].count; i++)
            points[i] = hulls[0].vertices[hulls[0].count - 1 - i];
        tdi_Form *loop = outline_form(TD_COLLIDER_LOOP, points, hulls[0].count);
        tdi_Convex shape = random_convex(&random, td_random_int(&random, TDI_CIRCLE, TDI_POLYGON), &hulls[1]);
        const Figure solid = figure_of(&polygon);
        bring_near(&random, &solid, &shape, td_random_range(&random, -0.02f, 0.02f));
        const Figure figure = figure_of(&shape);
        const double gap = gap_between(&solid, &figure);
        double least = INFINITY;
        for (int i = 0; i < loop->count; i++) {
            const tdi_Manifold forth = collide(loop->convexes[i], shape, 0.03f);
            const tdi_Manifold back = collide(shape, loop->convexes[i], 0.03f);
            expect(deepest(&forth) == deepest(&back));
            if (forth.count == 0)
                continue;
            const Figure link = figure_of(&loop->convexes[i]);
            expect(td_vec2_dot(forth.normal, back.normal) < -0.9999f);
            expect(gap_along(&solid, &figure, normal_of(&forth)) >=
                   gap_along(&link, &figure, normal_of(&forth)) - 0.003);
            least = fmin(least, deepest(&forth));
        }
        // A sharp tip leaves by the link that it has pierced, though another may be nearer.
        if (gap < -TDI_SLOP - PREFERENCE || figure.radius > 0)
            expect(least < gap + 0.003 && least > (shape.kind == TDI_POLYGON ? 2 * gap : gap) - 0.003);
        free_form(loop);
    }
}

TEST(a_nearly_level_chain_gives_only_level_normals_and_has_no_cracks) {
    td_Random random = td_random_stream(7);
    td_Vec2 points[41];
    for (int i = 0; i < TD_COUNT(points); i++)
        points[i] = td_vec2((float)(i - 20) / 4, td_random_range(&random, 0, 0.001f));
    tdi_Form *chain = outline_form(TD_COLLIDER_CHAIN, points, TD_COUNT(points));
    const Figure ground = {{{0, 0}}, 1, 0};
    assert_true(chain->count > 20);
    for (int round = 0, rounds = fuzz_rounds(2000); round < rounds; round++) {
        tdi_Hull hull;
        tdi_Convex shape = random_convex(&random, td_random_int(&random, TDI_CIRCLE, TDI_POLYGON), &hull);
        const double depth = td_random_range(&random, 0, 0.9f) * td_minf(tdi_convex_inner(&shape), 0.05f);
        shape.axis = round % 2 ? td_random_direction(&random) : td_vec2(1, 0);
        const Figure figure = figure_of(&shape);
        shape.position.x = round % 4 ? td_random_range(&random, -2, 2) : points[round / 4 % 16 + 12].x;
        shape.position.y = (float)(-gap_along(&ground, &figure, (Dot){0, 1}) - depth);
        double least = INFINITY;
        for (int i = 0; i < chain->count; i++) {
            const tdi_Manifold manifold = collide(chain->convexes[i], shape, 0.02f);
            expect(manifold.count == 0 || manifold.normal.y > 0.9999f);
            least = fmin(least, deepest(&manifold));
        }
        // A slanting tip is held where it crosses the chain, and a corner may graze a seam.
        expect(least > -depth - 0.001 && (depth < TDI_SLOP || least < 0));
        expect(shape.kind == TDI_POLYGON || least < -depth + 0.003);
    }
    free_form(chain);
}

TEST(a_link_ignores_what_is_behind_it_and_other_links) {
    tdi_Form *chain = outline_form(TD_COLLIDER_CHAIN, (td_Vec2[]){{-2, 0}, {2, 0}}, 2);
    const td_Collider colliders[] = {td_collider_circle(0.5f), td_collider_box(1, 1),
                                     td_collider_capsule(0.3f, 1)};
    for (int i = 0; i < TD_COUNT(colliders); i++) {
        assert_int_equal(collide(chain->convexes[0], convex_at(colliders[i], td_vec2(0, -0.01f), 0), 1).count,
                         0);
        const tdi_Manifold sunk = collide(chain->convexes[0], convex_at(colliders[i], td_vec2(0, 0), 0), 0);
        assert_close(deepest(&sunk), -0.5, ROUNDING);
        assert_close(sunk.normal.y, 1, ROUNDING);
    }
    assert_int_equal(collide(chain->convexes[0], chain->convexes[0], 1).count, 0);
    free_form(chain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pair_of_kinds_agrees_with_the_reference),
        cmocka_unit_test(a_face_that_is_approached_has_a_point_at_the_true_distance),
        cmocka_unit_test(every_instruction_set_gives_the_bits_of_a_single_call),
        cmocka_unit_test(distance_from_the_origin_changes_nothing),
        cmocka_unit_test(a_rocking_stack_keeps_two_points_and_their_names),
        cmocka_unit_test(the_edge_of_a_level_neighbour_does_not_trip_a_box),
        cmocka_unit_test(nor_does_the_underside_of_a_pointed_ledge),
        cmocka_unit_test(the_smallest_box_rests_on_its_like_and_on_the_largest),
        cmocka_unit_test(a_loop_is_as_solid_as_its_polygon_and_has_no_other_normals),
        cmocka_unit_test(a_nearly_level_chain_gives_only_level_normals_and_has_no_cracks),
        cmocka_unit_test(a_link_ignores_what_is_behind_it_and_other_links),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
