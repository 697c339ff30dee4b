#include "sim/physics/narrow_kernel.h"

#include "base/simd/lanes.h"

#include <float.h>

typedef struct Vectors {
    tdi_Floats x, y;
} Vectors;

typedef struct Boxes {
    Vectors half, axis;
} Boxes;

TDI_LANE_FUNCTION Vectors load(const tdi_PairColumn columns[2], int i) {
    return (Vectors){tdi_floats_load(columns[0] + i), tdi_floats_load(columns[1] + i)};
}

TDI_LANE_FUNCTION void store(tdi_PairColumn columns[2], int i, Vectors v) {
    tdi_floats_store(columns[0] + i, v.x);
    tdi_floats_store(columns[1] + i, v.y);
}

TDI_LANE_FUNCTION Vectors add(Vectors a, Vectors b) {
    return (Vectors){a.x + b.x, a.y + b.y};
}

TDI_LANE_FUNCTION Vectors scale(Vectors v, tdi_Floats factor) {
    return (Vectors){v.x * factor, v.y * factor};
}

TDI_LANE_FUNCTION tdi_Floats dot(Vectors a, Vectors b) {
    return a.x * b.x + a.y * b.y;
}

TDI_LANE_FUNCTION Vectors perpendicular(Vectors v) {
    return (Vectors){-v.y, v.x};
}

TDI_LANE_FUNCTION Vectors choose(tdi_Ints mask, Vectors yes, Vectors no) {
    return (Vectors){tdi_select(mask, yes.x, no.x), tdi_select(mask, yes.y, no.y)};
}

// On the axes of a frame whose x axis is `axis`.
TDI_LANE_FUNCTION Vectors into_frame(Vectors axis, Vectors v) {
    return (Vectors){dot(axis, v), dot(perpendicular(axis), v)};
}

TDI_LANE_FUNCTION Vectors out_of_frame(Vectors axis, Vectors v) {
    return add(scale(axis, v.x), scale(perpendicular(axis), v.y));
}

// The one point of a circle `a`.
TDI_LANE_FUNCTION void store_round(tdi_Touches *touches, int i, Vectors normal, tdi_Floats radius,
                                   tdi_Floats separation) {
    store(touches->normal, i, normal);
    store(touches->anchor[0], i, scale(normal, radius + separation * 0.5f));
    tdi_floats_store(touches->separation[0] + i, separation);
    tdi_floats_store(touches->separation[1] + i, tdi_floats(FLT_MAX));
}

TDI_LANE_FUNCTION void touch_circles(const tdi_ShapePairs *shapes, int i, tdi_Touches *touches) {
    Vectors offset = load(shapes->offset, i);
    tdi_Floats radius = tdi_floats_load(shapes->half[0][0] + i);
    tdi_Floats distance = tdi_floats_sqrt(dot(offset, offset));
    store_round(touches, i, (Vectors){offset.x / distance, offset.y / distance}, radius,
                distance - (radius + tdi_floats_load(shapes->half[1][0] + i)));
}

TDI_LANE_FUNCTION void touch_circle_box(const tdi_ShapePairs *shapes, int i, tdi_Touches *touches) {
    Boxes box = {load(shapes->half[1], i), load(shapes->axis[1], i)};
    Vectors to_centre = into_frame(box.axis, load(shapes->offset, i));
    Vectors to_surface = {to_centre.x - tdi_floats_limit(to_centre.x, box.half.x),
                          to_centre.y - tdi_floats_limit(to_centre.y, box.half.y)};
    tdi_Floats distance = tdi_floats_sqrt(dot(to_surface, to_surface));
    tdi_Ints outside = distance > 1e-12f;
    tdi_Floats divisor = tdi_select(outside, distance, tdi_floats(1));

    // A centre that is inside leaves by the nearest side.
    Vectors gap = {tdi_floats_abs(to_centre.x) - box.half.x, tdi_floats_abs(to_centre.y) - box.half.y};
    Vectors side = choose(gap.x > gap.y, (Vectors){tdi_floats_sign(to_centre.x), tdi_floats(0)},
                          (Vectors){tdi_floats(0), tdi_floats_sign(to_centre.y)});

    Vectors normal = choose(outside, (Vectors){to_surface.x / divisor, to_surface.y / divisor}, side);
    tdi_Floats radius = tdi_floats_load(shapes->half[0][0] + i);
    store_round(touches, i, out_of_frame(box.axis, normal), radius,
                tdi_select(outside, distance, tdi_floats_max(gap.x, gap.y)) - radius);
}

// The gaps between two boxes along the axes of the first.
TDI_LANE_FUNCTION Vectors gaps_along(Boxes box, Boxes other, Vectors offset) {
    Vectors apart = into_frame(box.axis, offset), turn = into_frame(box.axis, other.axis);
    tdi_Floats cosine = tdi_floats_abs(turn.x), sine = tdi_floats_abs(turn.y);
    return (Vectors){tdi_floats_abs(apart.x) - box.half.x - (cosine * other.half.x + sine * other.half.y),
                     tdi_floats_abs(apart.y) - box.half.y - (sine * other.half.x + cosine * other.half.y)};
}

// The same box, described so that its y axis becomes its x axis where `mask` is set.
TDI_LANE_FUNCTION Boxes swap_axes(tdi_Ints mask, Boxes box) {
    return (Boxes){choose(mask, (Vectors){box.half.y, box.half.x}, box.half),
                   choose(mask, perpendicular(box.axis), box.axis)};
}

TDI_LANE_FUNCTION Boxes choose_boxes(tdi_Ints mask, Boxes yes, Boxes no) {
    return (Boxes){choose(mask, yes.half, no.half), choose(mask, yes.axis, no.axis)};
}

// The side with the widest gap is the reference. The other box's side that faces it is cut to its length.
TDI_LANE_FUNCTION void touch_boxes(const tdi_ShapePairs *shapes, int i, tdi_Touches *touches) {
    Boxes a = {load(shapes->half[0], i), load(shapes->axis[0], i)};
    Boxes b = {load(shapes->half[1], i), load(shapes->axis[1], i)};
    Vectors offset = load(shapes->offset, i);
    Vectors gaps_a = gaps_along(a, b, offset), gaps_b = gaps_along(b, a, offset);
    tdi_Ints on_b = tdi_floats_max(gaps_b.x, gaps_b.y) > tdi_floats_max(gaps_a.x, gaps_a.y);
    Vectors gaps = choose(on_b, gaps_b, gaps_a);
    Boxes reference = swap_axes(gaps.y > gaps.x, choose_boxes(on_b, b, a));
    tdi_Floats towards = tdi_select(on_b, tdi_floats(-1), tdi_floats(1));
    Vectors outward = scale(reference.axis, towards * tdi_floats_sign(dot(reference.axis, offset)));

    // From here on x is along `outward` and y along the reference side.
    Boxes other = choose_boxes(on_b, a, b);
    other.axis = into_frame(outward, other.axis);
    other = swap_axes(tdi_floats_abs(other.axis.y) > tdi_floats_abs(other.axis.x), other);
    Vectors middle = add(into_frame(outward, scale(offset, towards)),
                         scale(other.axis, -tdi_floats_sign(other.axis.x) * other.half.x));
    tdi_Floats slope = -other.axis.y / other.axis.x, reach = tdi_floats_abs(other.axis.x) * other.half.y;
    tdi_Floats ends[2] = {tdi_floats_max(middle.y - reach, -reference.half.y),
                          tdi_floats_min(middle.y + reach, reference.half.y)};

    store(touches->normal, i, scale(outward, towards));
    Vectors origin = choose(on_b, offset, (Vectors){tdi_floats(0), tdi_floats(0)});
    for (int point = 0; point < 2; point++) {
        tdi_Floats separation = middle.x - reference.half.x + slope * (ends[point] - middle.y);
        Vectors local = {reference.half.x + separation * 0.5f, ends[point]};
        store(touches->anchor[point], i, add(origin, out_of_frame(outward, local)));
        tdi_floats_store(touches->separation[point] + i,
                         tdi_select(ends[0] <= ends[1], separation, tdi_floats(FLT_MAX)));
    }
}

void TDI_KERNEL(tdi_touch)(tdi_PairKind kind, const tdi_ShapePairs *shapes, int count, tdi_Touches *touches) {
    for (int i = 0; i < count; i += TDI_LANES) {
        if (kind == TDI_CIRCLES)
            touch_circles(shapes, i, touches);
        else if (kind == TDI_CIRCLE_BOX)
            touch_circle_box(shapes, i, touches);
        else
            touch_boxes(shapes, i, touches);
    }
}
