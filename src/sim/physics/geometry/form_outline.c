// Checks and tidies the points of an outline, and makes lines of them.
#include "sim/physics/check.h"
#include "sim/physics/geometry/form_draft.h"

#include <stdio.h>

// Metres. A little under the stated size, which a float may have rounded down.
#define SHORTEST_EDGE (0.99 * TD_MIN_COLLIDER_SIZE)
// Metres. A point this near to the line between its neighbours is no corner.
#define STRAIGHT 1e-4

typedef struct Path {
    tdi_Spot *spots;
    int *numbers; // of each in the outline
    int count;
    bool closed;
} Path;

static const char *name_of(td_ColliderShape shape) {
    return shape == TD_COLLIDER_POLYGON    ? "polygon"
           : shape == TD_COLLIDER_SEGMENTS ? "segments"
           : shape == TD_COLLIDER_CHAIN    ? "chain"
                                           : "loop";
}

static bool check_points(const tdi_FormSource *source) {
    const char *name = name_of(source->collider->shape);
    if (!source->outline)
        return tdi_physics_blame(
            source->entity, "Collider.shape is \"%s\", but it has no Outline; expected one with the points",
            name);
    const td_List *list = &source->outline->points;
    const int most =
        source->collider->shape == TD_COLLIDER_POLYGON ? TDI_MAX_POLYGON_POINTS : TDI_MAX_LINE_POINTS;
    if (list->count > most)
        return tdi_physics_blame(source->entity,
                                 "Outline.points has %d points; expected at most %d for the shape \"%s\"",
                                 list->count, most, name);
    const td_Vec2 *points = list->items;
    for (int i = 0; i < list->count; i++) {
        if (td_absf(points[i].x) <= TD_MAX_COLLIDER_SIZE && td_absf(points[i].y) <= TD_MAX_COLLIDER_SIZE)
            continue;
        char field[64];
        snprintf(field, sizeof field, "Outline.points[%d]", i);
        return tdi_check_vec2(source->entity, field, points[i], -TD_MAX_COLLIDER_SIZE, TD_MAX_COLLIDER_SIZE);
    }
    return true;
}

static bool coincide(tdi_Spot a, tdi_Spot b) {
    return tdi_spot_squared_distance(a, b) < SHORTEST_EDGE * SHORTEST_EDGE;
}

static void drop_repeats(const td_List *list, Path *path) {
    const td_Vec2 *points = list->items;
    for (int i = 0; i < list->count; i++) {
        const tdi_Spot spot = {points[i].x, points[i].y};
        if (path->count > 0 && coincide(spot, path->spots[path->count - 1]))
            continue;
        path->spots[path->count] = spot;
        path->numbers[path->count++] = i;
    }
    while (path->count > (path->closed ? 1 : 3) && coincide(path->spots[0], path->spots[path->count - 1])) {
        path->count--;
        path->closed = true;
    }
}

static bool lies_between(tdi_Spot from, tdi_Spot spot, tdi_Spot to) {
    const double turn = tdi_spot_turn(from, spot, to);
    return turn * turn <= STRAIGHT * STRAIGHT * tdi_spot_squared_distance(from, to) &&
           tdi_spot_dot(tdi_spot_sub(spot, from), tdi_spot_sub(to, spot)) > 0;
}

static void drop_straight_points(Path *path) {
    tdi_Spot *spots = path->spots;
    int kept = 1, last = 0;
    for (int i = 1; i < path->count; i++) {
        const tdi_Spot next = spots[(i + 1) % path->count];
        // The middle of the run is tried too, or a gentle curve would go point by point.
        if ((path->closed || i + 1 < path->count) && lies_between(spots[kept - 1], spots[i], next) &&
            lies_between(spots[kept - 1], spots[(last + i + 1) / 2], next))
            continue;
        spots[kept] = spots[i];
        path->numbers[kept++] = path->numbers[i];
        last = i;
    }
    path->count = kept;
    if (path->closed && kept > 2 && lies_between(spots[kept - 1], spots[0], spots[1])) {
        path->spots++;
        path->numbers++;
        path->count--;
    }
}

static bool spans_overlap(double a, double b, double c, double d) {
    return !((a < c && a < d && b < c && b < d) || (a > c && a > d && b > c && b > d));
}

static bool edges_meet(tdi_Spot a, tdi_Spot b, tdi_Spot c, tdi_Spot d) {
    return spans_overlap(a.x, b.x, c.x, d.x) && spans_overlap(a.y, b.y, c.y, d.y) &&
           tdi_spot_turn(a, b, c) * tdi_spot_turn(a, b, d) <= 0 &&
           tdi_spot_turn(c, d, a) * tdi_spot_turn(c, d, b) <= 0;
}

static bool check_simple(td_Entity entity, const Path *path) {
    const tdi_Spot *spots = path->spots;
    for (int i = 0; i + 2 < path->count; i++)
        for (int j = i + 2; j < path->count - (i == 0); j++) {
            const int end = j + 1 < path->count ? j + 1 : 0;
            if (edges_meet(spots[i], spots[i + 1], spots[j], spots[end]))
                return tdi_physics_blame(
                    entity,
                    "Outline.points crosses itself: the edge from point %d to %d meets that "
                    "from %d to %d, counting from 0; expected edges that do not touch",
                    path->numbers[i], path->numbers[i + 1], path->numbers[j], path->numbers[end]);
        }
    return true;
}

static void reverse(Path *path) {
    for (int i = 0, j = path->count - 1; i < j; i++, j--) {
        const tdi_Spot spot = path->spots[i];
        path->spots[i] = path->spots[j];
        path->spots[j] = spot;
    }
}

static bool draft_polygon(tdi_FormDraft *draft, Path *path) {
    if (!check_simple(draft->source->entity, path))
        return false;
    const double area = tdi_polygon_moments(path->spots, path->count).amount;
    double perimeter = 0;
    for (int i = 0; i < path->count; i++)
        perimeter +=
            __builtin_sqrt(tdi_spot_squared_distance(path->spots[i], path->spots[(i + 1) % path->count]));
    // The smallest right triangle that the least size allows is just thick enough.
    if (__builtin_fabs(area) < perimeter * SHORTEST_EDGE / 7)
        return tdi_physics_blame(draft->source->entity,
                                 "Outline.points encloses next to no area; expected a polygon at least 0.005 "
                                 "thick, or the shape \"segments\"");
    if (area < 0)
        reverse(path);
    return tdi_draft_split(draft, path->spots, path->count);
}

// An open chain ends as a ledge does, with a right angle.
static tdi_Spot spot_at(const Path *path, int index) {
    if (path->closed || (index >= 0 && index < path->count))
        return path->spots[(index + path->count) % path->count];
    const int first = index < 0 ? 0 : path->count - 2;
    const tdi_Spot edge = tdi_spot_sub(path->spots[first + 1], path->spots[first]);
    const tdi_Spot end = path->spots[index < 0 ? 0 : path->count - 1];
    return (tdi_Spot){end.x + edge.y, end.y - edge.x};
}

static bool draft_lines(tdi_FormDraft *draft, const Path *path) {
    const bool two_sided = draft->source->collider->shape == TD_COLLIDER_SEGMENTS;
    for (int i = 0; i < path->count - !path->closed; i++) {
        // A chain is solid from the left and a hull from the right.
        const tdi_Spot back[4] = {spot_at(path, i + 2), spot_at(path, i + 1), spot_at(path, i),
                                  spot_at(path, i - 1)};
        if (!(two_sided ? tdi_draft_segment(draft, back[2], back[1]) : tdi_draft_link(draft, back, false)))
            return false;
    }
    return true;
}

static bool draft_path(tdi_FormDraft *draft, Path path) {
    const tdi_FormSource *source = draft->source;
    const int least = path.closed ? 3 : 2;
    drop_repeats(&source->outline->points, &path);
    if (path.count < least)
        return tdi_physics_blame(
            source->entity,
            "Outline.points has %d distinct point%s; expected at least %d, 0.005 or more "
            "apart, for the shape \"%s\"",
            path.count, path.count == 1 ? "" : "s", least, name_of(source->collider->shape));
    drop_straight_points(&path);
    if (path.count < least)
        return tdi_physics_blame(source->entity,
                                 "Outline.points are all on one line; expected an area for the shape \"%s\"",
                                 name_of(source->collider->shape));
    return source->collider->shape == TD_COLLIDER_POLYGON ? draft_polygon(draft, &path)
                                                          : draft_lines(draft, &path);
}

bool tdi_draft_outline(tdi_FormDraft *draft) {
    if (!check_points(draft->source))
        return false;
    const td_ColliderShape shape = draft->source->collider->shape;
    const size_t room = (size_t)draft->source->outline->points.count + 1;
    const size_t size = room * (sizeof(tdi_Spot) + sizeof(int));
    tdi_Spot *spots = td_allocate(draft->allocator, size, _Alignof(tdi_Spot));
    const bool closed = shape == TD_COLLIDER_POLYGON || shape == TD_COLLIDER_LOOP;
    const bool drafted = spots && draft_path(draft, (Path){spots, (int *)(spots + room), 0, closed});
    td_release(draft->allocator, spots, size, _Alignof(tdi_Spot));
    return drafted;
}
