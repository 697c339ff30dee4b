#include "sim/physics/geometry/manifold_kernel.h"

#include "base/simd/lanes.h"

#include <float.h>
#include <stddef.h>

_Static_assert(offsetof(tdi_Convex, half) == 16 && offsetof(tdi_Convex, kind) == 28, "read as two quads");
_Static_assert(offsetof(tdi_Manifold, points) == 16 && offsetof(tdi_Manifold, features) == 32 &&
                   sizeof(tdi_Manifold) == 36 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "written as two quads and a word");

typedef struct Vectors {
    tdi_Floats x, y;
} Vectors;

typedef struct Shapes {
    Vectors position, axis, half;
    tdi_Floats radius;
    tdi_Ints kind;
} Shapes;

typedef struct Manifolds {
    Vectors normal, points[2];
    tdi_Floats separations[2];
    tdi_Ints tail; // the features and the count
} Manifolds;

enum {
    ONE_POINT = 1 << 16
};

TDI_LANE_FUNCTION Vectors choose(tdi_Ints mask, Vectors yes, Vectors no) {
    return (Vectors){tdi_select(mask, yes.x, no.x), tdi_select(mask, yes.y, no.y)};
}

TDI_LANE_FUNCTION tdi_Floats negated_if(tdi_Ints mask, tdi_Floats value) {
    return (tdi_Floats)((tdi_Ints)value ^ (mask & INT32_MIN));
}

TDI_LANE_FUNCTION Vectors reversed_if(tdi_Ints mask, Vectors v) {
    return (Vectors){negated_if(mask, v.x), negated_if(mask, v.y)};
}

TDI_LANE_FUNCTION Vectors turned(Vectors axis, Vectors v) {
    return (Vectors){axis.x * v.x - axis.y * v.y, axis.y * v.x + axis.x * v.y};
}

TDI_LANE_FUNCTION Vectors unturned(Vectors axis, Vectors v) {
    return (Vectors){axis.x * v.x + axis.y * v.y, axis.x * v.y - axis.y * v.x};
}

TDI_LANE_FUNCTION Vectors between(const Shapes *a, const Shapes *b) {
    return (Vectors){b->position.x - a->position.x, b->position.y - a->position.y};
}

// Gives each segment the frame in which it lies along x.
TDI_LANE_FUNCTION void lay_segments_flat(const tdi_Convex *const *convexes, const uint8_t *places,
                                         Shapes *shapes) {
    static const tdi_Hull no_hull;
    const void *vertex_rows[TDI_LANES], *normal_rows[TDI_LANES];
    for (int lane = 0; lane < TDI_LANES; lane++) {
        const tdi_Convex *convex = convexes[places[lane]];
        const tdi_Hull *hull = convex->kind == TDI_SEGMENT ? convex->hull : &no_hull;
        vertex_rows[lane] = hull->vertices;
        normal_rows[lane] = hull->normals;
    }
    tdi_Floats vertex[4], normal[4];
    tdi_gather_members(vertex_rows, vertex);
    tdi_gather_members(normal_rows, normal);
    const tdi_Ints is_segment = shapes->kind == TDI_SEGMENT;
    const Vectors half = {tdi_floats_abs(vertex[0] * normal[1] - vertex[1] * normal[0]), tdi_floats(0)};
    shapes->axis = choose(is_segment, turned(shapes->axis, (Vectors){normal[1], -normal[0]}), shapes->axis);
    shapes->half = choose(is_segment, half, shapes->half);
}

TDI_LANE_FUNCTION Shapes load_shapes(const tdi_Convex *const *convexes, const uint8_t *places,
                                     bool segments) {
    const void *pose_rows[TDI_LANES], *size_rows[TDI_LANES];
#pragma GCC unroll 16
    for (int lane = 0; lane < TDI_LANES; lane++) {
        pose_rows[lane] = convexes[places[lane]];
        size_rows[lane] = (const char *)pose_rows[lane] + offsetof(tdi_Convex, half);
    }
    tdi_Floats pose[4], size[4];
    tdi_gather_members(pose_rows, pose);
    tdi_gather_members(size_rows, size);
    Shapes shapes = {{pose[0], pose[1]}, {pose[2], pose[3]}, {size[0], size[1]}, size[2], (tdi_Ints)size[3]};
    if (segments)
        lay_segments_flat(convexes, places, &shapes);
    return shapes;
}

TDI_LANE_FUNCTION void store_manifolds(tdi_Manifold *to, const uint8_t *places, const Manifolds *from) {
    void *head_rows[TDI_LANES], *point_rows[TDI_LANES];
    uint32_t tails[TDI_LANES];
    tdi_ints_store(tails, from->tail);
#pragma GCC unroll 16
    for (int lane = 0; lane < TDI_LANES; lane++) {
        char *manifold = (char *)&to[places[lane]];
        head_rows[lane] = manifold;
        point_rows[lane] = manifold + offsetof(tdi_Manifold, points);
        memcpy(manifold + offsetof(tdi_Manifold, features), &tails[lane], sizeof *tails);
    }
    const tdi_Floats head[4] = {from->normal.x, from->normal.y, from->separations[0], from->separations[1]};
    const tdi_Floats points[4] = {from->points[0].x, from->points[0].y, from->points[1].x, from->points[1].y};
    tdi_scatter_members(head_rows, head);
    tdi_scatter_members(point_rows, points);
}

TDI_LANE_FUNCTION Manifolds one_point(Vectors normal, Vectors point, tdi_Floats separation,
                                      tdi_Floats margin) {
    return (Manifolds){normal, {point, point}, {separation, separation}, (separation <= margin) & ONE_POINT};
}

TDI_LANE_FUNCTION Manifolds collide_circles(const Shapes *a, const Shapes *b, tdi_Floats margin) {
    const Vectors apart = between(a, b);
    const tdi_Floats distance = tdi_floats_sqrt(apart.x * apart.x + apart.y * apart.y);
    const tdi_Floats inverse = 1 / tdi_floats_max(distance, tdi_floats(TDI_SAME_POINT));
    const Vectors normal = choose(distance > TDI_SAME_POINT, (Vectors){apart.x * inverse, apart.y * inverse},
                                  (Vectors){tdi_floats(0), tdi_floats(1)});
    const tdi_Floats separation = distance - (a->radius + b->radius), reach = a->radius + separation * 0.5f;
    return one_point(normal, (Vectors){normal.x * reach, normal.y * reach}, separation, margin);
}

// A box is its own image through its centre, so the way from `a` to `b` serves whichever of them it is.
TDI_LANE_FUNCTION Manifolds collide_circle_and_box(const Shapes *a, const Shapes *b, tdi_Floats margin) {
    const tdi_Ints circle_first = a->kind == TDI_CIRCLE;
    const Vectors axis = choose(circle_first, b->axis, a->axis),
                  half = choose(circle_first, b->half, a->half);
    const Vectors apart = between(a, b), centre = unturned(axis, apart);
    const Vectors gap = {tdi_floats_abs(centre.x) - half.x, tdi_floats_abs(centre.y) - half.y};
    const tdi_Floats zero = tdi_floats(0), one = tdi_floats(1);

    const tdi_Ints at_corner = (gap.x > 0) & (gap.y > 0) & (gap.x + gap.y > TDI_SAME_POINT);
    const tdi_Floats to_corner = tdi_select(at_corner, tdi_floats_sqrt(gap.x * gap.x + gap.y * gap.y), one);
    const tdi_Floats inverse = 1 / to_corner;
    const Vectors face = choose(gap.x > gap.y, (Vectors){one, zero}, (Vectors){zero, one});
    const Vectors way = choose(at_corner, (Vectors){gap.x * inverse, gap.y * inverse}, face);
    const Vectors normal =
        turned(axis, (Vectors){negated_if(centre.x < 0, way.x), negated_if(centre.y < 0, way.y)});

    const tdi_Floats separation =
        tdi_select(at_corner, to_corner, tdi_floats_max(gap.x, gap.y)) - (a->radius + b->radius);
    const tdi_Floats reach = tdi_select(circle_first, a->radius, b->radius) + separation * 0.5f;
    const Vectors arm = {normal.x * reach, normal.y * reach};
    const Vectors point = choose(circle_first, arm, (Vectors){apart.x - arm.x, apart.y - arm.y});
    return one_point(normal, point, separation, margin);
}

// The face of a box that parts it most from another.
typedef struct Faces {
    tdi_Floats separation;
    tdi_Ints along_y, backwards;
} Faces;

// `lean` is the cosine and sine of the angle between the boxes, without signs.
TDI_LANE_FUNCTION Faces best_faces(const Shapes *box, Vectors other_half, Vectors apart, Vectors lean,
                                   bool segments) {
    const Vectors centre = unturned(box->axis, apart);
    tdi_Floats x = tdi_floats_abs(centre.x) - box->half.x - (lean.x * other_half.x + lean.y * other_half.y);
    const tdi_Floats y =
        tdi_floats_abs(centre.y) - box->half.y - (lean.y * other_half.x + lean.x * other_half.y);
    if (segments)
        x = tdi_select(box->kind == TDI_SEGMENT, tdi_floats(-FLT_MAX), x);
    const tdi_Ints along_y = y >= x;
    return (Faces){tdi_floats_max(x, y), along_y, tdi_select(along_y, centre.y, centre.x) < 0};
}

// Keeps the points that count, first in the manifold. `faces` is their features but for the lowest bit.
TDI_LANE_FUNCTION void keep_points(Manifolds *manifolds, tdi_Ints first, tdi_Ints second, tdi_Ints faces) {
    manifolds->points[0] = choose(first, manifolds->points[0], manifolds->points[1]);
    manifolds->separations[0] = tdi_select(first, manifolds->separations[0], manifolds->separations[1]);
    manifolds->tail = (faces | (~first & 1) | (faces | 1) << 8) + (first & ONE_POINT) + (second & ONE_POINT);
}

// Cuts the incident face to the width of the reference face, in a frame whose x is the normal. Where `b` has
// the reference face it works on the pair's image through a point, in which the boxes have changed places.
TDI_LANE_FUNCTION Manifolds collide_boxes(const Shapes *a, const Shapes *b, tdi_Floats margin,
                                          bool segments) {
    const Vectors apart = between(a, b), turn = unturned(a->axis, b->axis);
    const Vectors lean = {tdi_floats_abs(turn.x), tdi_floats_abs(turn.y)};
    const Faces of_a = best_faces(a, b->half, apart, lean, segments);
    const Faces of_b = best_faces(b, a->half, apart, lean, segments);
    const tdi_Ints swapped = of_b.separation > of_a.separation + TDI_FACE_PREFERENCE;
    const tdi_Floats separation = tdi_select(swapped, of_b.separation, of_a.separation);
    const tdi_Ints along_y = (swapped & of_b.along_y) | (~swapped & of_a.along_y);
    const tdi_Ints backwards = (swapped & of_b.backwards) | (~swapped & of_a.backwards);

    const Vectors axis = choose(swapped, b->axis, a->axis), half = choose(swapped, b->half, a->half);
    const Vectors normal = reversed_if(backwards, choose(along_y, (Vectors){-axis.y, axis.x}, axis));
    const tdi_Floats depth = tdi_select(along_y, half.y, half.x), width = tdi_select(along_y, half.x, half.y);

    const Vectors other_axis = unturned(normal, choose(swapped, a->axis, b->axis));
    const Vectors other_half = choose(swapped, a->half, b->half), centre = unturned(normal, apart);
    const tdi_Ints other_y = tdi_floats_abs(other_axis.y) >= tdi_floats_abs(other_axis.x);
    const Vectors facing = choose(other_y, (Vectors){-other_axis.y, other_axis.x}, other_axis);
    const tdi_Ints other_backwards = facing.x < 0;
    const Vectors inward = reversed_if(other_backwards, facing);
    const tdi_Floats other_depth = tdi_select(other_y, other_half.y, other_half.x);
    const tdi_Floats other_width = tdi_select(other_y, other_half.x, other_half.y);

    const tdi_Floats height = centre.x - depth - inward.x * other_depth;
    const tdi_Floats middle = centre.y - inward.y * other_depth, reach = other_width * inward.x;
    const tdi_Floats slope = inward.y / inward.x, end = negated_if(swapped, width);
    const tdi_Floats low = middle - reach, high = middle + reach;
    const tdi_Floats sides[2] = {tdi_floats_min(tdi_floats_max(-end, low), high),
                                 tdi_floats_min(tdi_floats_max(end, low), high)};

    Manifolds manifolds = {.normal = normal};
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        manifolds.separations[i] = height - (sides[i] - middle) * slope;
        const Vectors point = turned(normal, (Vectors){depth + manifolds.separations[i] * 0.5f, sides[i]});
        manifolds.points[i] = choose(swapped, (Vectors){apart.x - point.x, apart.y - point.y}, point);
    }

    const tdi_Floats narrower =
        tdi_floats_min(width, segments ? tdi_select(other_width > 0, other_width, width) : other_width);
    const tdi_Floats graze = tdi_floats_min(narrower * 0.5f, tdi_floats(TDI_SLOP));
    const tdi_Floats least_shared =
        tdi_select(tdi_floats_abs(inward.y) < TDI_SQUARE_SINE, graze, tdi_floats(0));
    const tdi_Ints meet = (width + reach - tdi_floats_abs(middle) >= least_shared) | (separation < -graze);
    const tdi_Ints first = meet & (manifolds.separations[0] <= margin);
    const tdi_Ints distinct = tdi_floats_abs(sides[1] - sides[0]) > TDI_SAME_POINT;
    const tdi_Ints second = meet & (manifolds.separations[1] <= margin) & (distinct | ~first);

    const tdi_Ints face = (along_y & 1) | (backwards & 2), other_face = (other_y & 1) | (other_backwards & 2);
    keep_points(&manifolds, first, second,
                (swapped & (other_face << 4 | face << 1)) | (~swapped & (face << 4 | other_face << 1)));
    return manifolds;
}

TDI_LANE_FUNCTION void collide_all(tdi_PairKind kind, tdi_PairBatch batch, const uint8_t *places, int count) {
    const bool segments = kind == TDI_PAIR_CIRCLE_SEGMENT || kind == TDI_PAIR_BOX_SEGMENT;
    for (const uint8_t *end = places + count; places < end; places += TDI_LANES) {
        const Shapes a = load_shapes(batch.a, places, segments), b = load_shapes(batch.b, places, segments);
        tdi_Floats margin = {0};
#pragma GCC unroll 16
        for (int lane = 0; lane < TDI_LANES; lane++)
            margin[lane] = batch.margins[places[lane]];
        const Manifolds manifolds = kind == TDI_PAIR_CIRCLES ? collide_circles(&a, &b, margin)
                                    : kind < TDI_PAIR_BOXES  ? collide_circle_and_box(&a, &b, margin)
                                                             : collide_boxes(&a, &b, margin, segments);
        store_manifolds(batch.manifolds, places, &manifolds);
    }
}

void TDI_KERNEL(tdi_collide_lanes)(tdi_PairKind kind, const tdi_PairBatch *batch, const uint8_t *places,
                                   int count) {
    if (kind == TDI_PAIR_CIRCLES)
        collide_all(TDI_PAIR_CIRCLES, *batch, places, count);
    else if (kind == TDI_PAIR_CIRCLE_BOX)
        collide_all(TDI_PAIR_CIRCLE_BOX, *batch, places, count);
    else if (kind == TDI_PAIR_CIRCLE_SEGMENT)
        collide_all(TDI_PAIR_CIRCLE_SEGMENT, *batch, places, count);
    else if (kind == TDI_PAIR_BOXES)
        collide_all(TDI_PAIR_BOXES, *batch, places, count);
    else
        collide_all(TDI_PAIR_BOX_SEGMENT, *batch, places, count);
}
