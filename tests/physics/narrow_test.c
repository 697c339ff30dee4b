// Manifolds against a reference that treats boxes as general polygons, in double precision.
#include "scenes.h"
#include "sim/physics/narrow.h"

#include <math.h>

#define TOLERANCE 2e-5

typedef struct Point {
    double x, y;
} Point;

typedef struct Shape {
    Point corners[4]; // anticlockwise; a circle has one
    int count;
    double radius, inner_radius;
} Shape;

static Point minus(Point a, Point b) {
    return (Point){a.x - b.x, a.y - b.y};
}

static double dot(Point a, Point b) {
    return a.x * b.x + a.y * b.y;
}

static Point along(Point from, Point direction, double distance) {
    return (Point){from.x + direction.x * distance, from.y + direction.y * distance};
}

static Shape shape_of(const td_Collider *collider, const td_Transform *transform) {
    Point centre = {transform->position.x, transform->position.y};
    if (collider->shape == TD_COLLIDER_CIRCLE)
        return (Shape){{centre}, 1, collider->radius, collider->radius};
    double angle = transform->angle, w = collider->size.x / 2, h = collider->size.y / 2;
    Point x = {cos(angle), sin(angle)}, y = {-x.y, x.x};
    Shape shape = {.count = 4, .inner_radius = fmin(w, h)};
    for (int i = 0; i < 4; i++)
        shape.corners[i] = along(along(centre, x, i == 0 || i == 3 ? w : -w), y, i < 2 ? h : -h);
    return shape;
}

static Point side_normal(const Shape *box, int side) {
    Point edge = minus(box->corners[(side + 1) % 4], box->corners[side]);
    return (Point){edge.y / hypot(edge.x, edge.y), -edge.x / hypot(edge.x, edge.y)};
}

// From the surface; negative inside.
static double distance_to(const Shape *shape, Point point) {
    Point away = minus(point, shape->corners[0]);
    if (shape->count == 1)
        return hypot(away.x, away.y) - shape->radius;
    double nearest = INFINITY;
    bool inside = true;
    for (int side = 0; side < 4; side++) {
        Point edge = minus(shape->corners[(side + 1) % 4], shape->corners[side]);
        away = minus(point, shape->corners[side]);
        inside &= dot(away, side_normal(shape, side)) < 0;
        away = along(away, edge, -fmax(0, fmin(1, dot(away, edge) / dot(edge, edge))));
        nearest = fmin(nearest, hypot(away.x, away.y));
    }
    return inside ? -nearest : nearest;
}

static double gap_along(const Shape *a, const Shape *b, Point normal) {
    double end = -INFINITY, start = INFINITY;
    for (int i = 0; i < a->count; i++)
        end = fmax(end, dot(a->corners[i], normal) + a->radius);
    for (int i = 0; i < b->count; i++)
        start = fmin(start, dot(b->corners[i], normal) - b->radius);
    return start - end;
}

// Exact with a circle, and by separating axes for two boxes.
static double gap_between(const Shape *a, const Shape *b) {
    if (a->count == 1)
        return distance_to(b, a->corners[0]) - a->radius;
    if (b->count == 1)
        return distance_to(a, b->corners[0]) - b->radius;
    double gap = -INFINITY;
    for (int side = 0; side < 4; side++)
        gap = fmax(gap, fmax(gap_along(a, b, side_normal(a, side)), gap_along(b, a, side_normal(b, side))));
    return gap;
}

// Two dynamic bodies, without a world.
typedef struct Couple {
    td_Collider colliders[2];
    td_Transform transforms[2];
} Couple;

static int collide(Couple *couple, td_Simd simd, tdi_Manifold manifolds[1]) {
    td_Vec2 axes[2];
    tdi_BodyId ids[2];
    for (int i = 0; i < 2; i++) {
        axes[i] = td_vec2_from_angle(couple->transforms[i].angle);
        ids[i] = i | (couple->colliders[i].shape == TD_COLLIDER_BOX ? TDI_BODY_BOX : 0);
    }
    tdi_Chunk chunk = {
        .transforms = couple->transforms, .colliders = couple->colliders, .axes = axes, .count = 2};
    tdi_Bodies bodies = {.chunks = &chunk, .chunk_count = 1, .count = 2};
    return tdi_narrow_collide(&bodies, simd, &(tdi_Pair){ids[0], ids[1]}, 1, manifolds);
}

static void check_manifold(const Couple *couple, const Shape shapes[2], const tdi_Manifold *manifold) {
    const Shape *a = &shapes[tdi_body_row(manifold->a)], *b = &shapes[tdi_body_row(manifold->b)];
    td_Vec2 centre = couple->transforms[tdi_body_row(manifold->a)].position;
    Point normal = {manifold->normal.x, manifold->normal.y};
    double gap = gap_between(a, b), deepest = INFINITY;
    assert_close(hypot(normal.x, normal.y), 1, 1e-6);
    assert_close(gap_along(a, b, normal), gap, TOLERANCE);
    for (int i = 0; i < manifold->count; i++) {
        const tdi_ContactPoint *point = &manifold->points[i];
        Point middle = {(double)centre.x + point->anchor.x, (double)centre.y + point->anchor.y};
        assert_close(distance_to(a, along(middle, normal, -point->separation / 2)), 0, TOLERANCE);
        assert_close(distance_to(b, along(middle, normal, point->separation / 2)), 0, TOLERANCE);
        deepest = fmin(deepest, point->separation);
    }
    // The deepest corner of a box may lie beyond the end of the other's side.
    assert_true(deepest >= gap - TOLERANCE);
    assert_true(gap > -TOLERANCE || deepest < TOLERANCE);
    if (a->count == 1 || b->count == 1)
        assert_close(deepest, gap, TOLERANCE);
}

TEST(random_couples_agree_with_the_reference) {
    for (td_Simd simd = 0; td_simd_name(simd); simd++) {
        td_Random random = td_random_stream(simd);
        int by_points[3] = {0};
        for (int trial = 0; trial < 20000 && td_simd_supported(simd); trial++) {
            Couple couple;
            Shape shapes[2];
            for (int i = 0; i < 2; i++) {
                couple.colliders[i] = random_collider(&random, td_random_range(&random, 0.2f, 2));
                couple.transforms[i] = td_transform_at(random_point(&random, 1.5f));
                couple.transforms[i].angle = trial % 4 ? td_random_range(&random, -4, 4) : 0;
                shapes[i] = shape_of(&couple.colliders[i], &couple.transforms[i]);
            }
            double gap = gap_between(&shapes[0], &shapes[1]);
            double margin = TDI_CONTACT_MARGIN * fmin(shapes[0].inner_radius, shapes[1].inner_radius);
            tdi_Manifold manifold;
            if (collide(&couple, simd, &manifold)) {
                assert_true(gap < margin + TOLERANCE);
                check_manifold(&couple, shapes, &manifold);
                by_points[manifold.count]++;
            } else {
                bool boxes = shapes[0].count + shapes[1].count == 8;
                assert_true(gap > (boxes ? 0 : margin) - TOLERANCE);
                by_points[0]++;
            }
        }
        for (int count = 0; count < 3 && td_simd_supported(simd); count++)
            assert_in_range(by_points[count], 1000, 20000);
    }
}

TEST(a_box_on_a_ledge_touches_where_they_overlap) {
    Couple couple = {{td_collider_box(4, 2), td_collider_box(2, 2)},
                     {td_transform_at(td_vec2(0, 0)), td_transform_at(td_vec2(1.5f, 1.75f))}};
    tdi_Manifold manifold;
    assert_int_equal(collide(&couple, td_simd_best(), &manifold), 1);
    assert_int_equal(manifold.count, 2);
    assert_close(manifold.normal.y, 1, 0);
    assert_close(td_minf(manifold.points[0].anchor.x, manifold.points[1].anchor.x), 0.5, 0);
    assert_close(td_maxf(manifold.points[0].anchor.x, manifold.points[1].anchor.x), 2, 0);
    for (int i = 0; i < 2; i++) {
        assert_close(manifold.points[i].anchor.y, 0.875, 0);
        assert_close(manifold.points[i].separation, -0.25, 0);
    }
}

TEST(shapes_on_one_spot_still_get_a_direction) {
    const td_Collider colliders[] = {td_collider_circle(0.5f), td_collider_box(1, 1)};
    for (int kinds = 0; kinds < 4; kinds++) {
        Couple couple = {{colliders[kinds / 2], colliders[kinds % 2]}};
        tdi_Manifold manifold;
        assert_int_equal(collide(&couple, td_simd_best(), &manifold), 1);
        assert_close(td_vec2_length(manifold.normal), 1, 1e-6);
        assert_close(manifold.points[0].separation, -1, 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_couples_agree_with_the_reference),
        cmocka_unit_test(a_box_on_a_ledge_touches_where_they_overlap),
        cmocka_unit_test(shapes_on_one_spot_still_get_a_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
