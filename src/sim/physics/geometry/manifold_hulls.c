#include "sim/physics/geometry/manifold_hulls.h"

#include "base/core/assert.h"
#include "sim/physics/geometry/manifold_kernel.h"

#include <float.h>

// The sine of the angle by which a normal may stray from those of a chain's corner.
#define CORNER_TOLERANCE 1e-3f

// A shape less its radius, in the frame of the pair's first shape.
typedef struct Core {
    const td_Vec2 *vertices, *normals;
    int count;
    int faces; // that may be the reference
    float radius;
    bool has_ledge; // it is a link with a corner of a right angle or sharper
} Core;

typedef struct Face {
    int index;
    float separation; // of the cores
} Face;

// A reference face, and the edge of the other core that is turned most towards it.
typedef struct Facing {
    const Core *reference, *incident;
    int face, edge;
    float separation; // of the cores
    bool swapped;     // the reference is the second shape
} Facing;

static int after(const Core *core, int vertex) {
    return vertex + 1 < core->count ? vertex + 1 : 0;
}

static td_Vec2 moved(td_Vec2 point, td_Vec2 direction, float distance) {
    return td_vec2_add(point, td_vec2_scale(direction, distance));
}

static bool is_ledge(const tdi_Hull *link, int end) {
    const td_Vec2 onward =
        tdi_unturned(link->normals[0], td_vec2_sub(link->vertices[2 + end], link->vertices[end]));
    return onward.x < 0 && (end ? onward.y : -onward.y) < -onward.x * TDI_SQUARE_SINE;
}

static Core own_core(const tdi_Convex *convex, tdi_Hull *room) {
    static const td_Vec2 box_normals[] = {{0, 1}, {-1, 0}, {0, -1}, {1, 0}},
                         line_normals[] = {{1, 0}, {-1, 0}};
    const td_Vec2 half = convex->half;
    if (convex->kind == TDI_BOX) {
        room->vertices[0] = half;
        room->vertices[1] = td_vec2(-half.x, half.y);
        room->vertices[2] = td_vec2(-half.x, -half.y);
        room->vertices[3] = td_vec2(half.x, -half.y);
        return (Core){room->vertices, box_normals, 4, 4, 0};
    }
    if (convex->kind == TDI_CAPSULE) {
        room->vertices[0] = td_vec2(0, -half.y);
        room->vertices[1] = td_vec2(0, half.y);
        return (Core){room->vertices, line_normals, 2, 2, convex->radius};
    }
    const tdi_Hull *hull = convex->hull;
    if (convex->kind == TDI_LINK)
        return (Core){hull->vertices, hull->normals, 2, 1, 0, is_ledge(hull, 0) || is_ledge(hull, 1)};
    return (Core){hull->vertices, hull->normals, hull->count, hull->count, 0};
}

static Core placed_core(const tdi_Convex *convex, td_Vec2 position, td_Vec2 axis, tdi_Hull *room) {
    const Core own = own_core(convex, room);
    TD_ASSERT(own.count >= 2);
    for (int i = 0; i < own.count; i++) {
        room->vertices[i] = td_vec2_add(position, tdi_turned(axis, own.vertices[i]));
        room->normals[i] = tdi_turned(axis, own.normals[i]);
    }
    return (Core){room->vertices, room->normals, own.count, own.faces, own.radius};
}

static Face best_face(const Core *core, const Core *other) {
    Face best = {0, -FLT_MAX};
    for (int i = 0; i < core->faces; i++) {
        float least = FLT_MAX;
        for (int j = 0; j < other->count; j++)
            least = td_minf(least, td_vec2_dot(core->normals[i], other->vertices[j]));
        const float separation = least - td_vec2_dot(core->normals[i], core->vertices[i]);
        best.index = separation > best.separation ? i : best.index;
        best.separation = td_maxf(separation, best.separation);
    }
    return best;
}

// The edge is one of the two at the deepest vertex.
static Facing facing_of(const Core *reference, Face face, const Core *incident, bool swapped) {
    const td_Vec2 normal = reference->normals[face.index];
    int edge = 0;
    float least = FLT_MAX;
    for (int i = 0; i < incident->faces; i++) {
        const float alignment = td_vec2_dot(normal, incident->normals[i]);
        edge = alignment < least ? i : edge;
        least = td_minf(alignment, least);
    }
    return (Facing){reference, incident, face.index, edge, face.separation, swapped};
}

// The same whichever face is the reference, and whichever vertex cuts that end short.
static uint8_t feature_of(const Facing *facing, int end) {
    return (uint8_t)(facing->swapped ? facing->edge << 4 | facing->face << 1 | (end ^ 1)
                                     : facing->face << 4 | facing->edge << 1 | end);
}

static void add_point(tdi_Manifold *manifold, td_Vec2 point, float separation, uint8_t feature) {
    manifold->points[manifold->count] = point;
    manifold->separations[manifold->count] = separation;
    manifold->features[manifold->count++] = feature;
}

// Whether sharp shapes meet at no more than their corners. `ends` are those of the incident edge in the frame
// of the reference face: x is the height above it, and y runs along it from 0 to `width`.
static bool only_graze(const Facing *facing, const td_Vec2 ends[2], float width) {
    const td_Vec2 lean =
        tdi_unturned(facing->reference->normals[facing->face], facing->incident->normals[facing->edge]);
    float graze = td_minf(TDI_SLOP, width / 4), low = ends[0].y, high = ends[1].y;
    if (td_absf(lean.y) < TDI_SQUARE_SINE)
        graze = td_minf(graze, td_absf(high - low) / 4);
    else if (td_absf(lean.x) < TDI_SQUARE_SINE)
        low = high = ends[ends[1].x < ends[0].x].y;
    else if (!facing->reference->has_ledge && !facing->incident->has_ledge)
        return false;
    return facing->separation >= -graze && td_minf(td_maxf(low, high), width - td_minf(low, high)) < graze;
}

// Cuts the incident edge to the reference face, made longer by `spare` at each end. Gives the least
// separation of what is left, within the margin or not; FLT_MAX if nothing is.
static float clip(const Facing *facing, float spare, float margin, tdi_Manifold *manifold) {
    const Core *reference = facing->reference, *incident = facing->incident;
    const td_Vec2 normal = reference->normals[facing->face], origin = reference->vertices[facing->face];
    const float width =
        td_vec2_cross(normal, td_vec2_sub(reference->vertices[after(reference, facing->face)], origin));
    const float radii = reference->radius + incident->radius;
    const td_Vec2 ends[2] = {
        tdi_unturned(normal, td_vec2_sub(incident->vertices[after(incident, facing->edge)], origin)),
        tdi_unturned(normal, td_vec2_sub(incident->vertices[facing->edge], origin)),
    };
    manifold->count = 0;
    manifold->normal = facing->swapped ? td_vec2_negate(normal) : normal;
    if (td_maxf(ends[0].y, ends[1].y) < -spare || td_minf(ends[0].y, ends[1].y) > width + spare ||
        (radii == 0 && only_graze(facing, ends, width)))
        return FLT_MAX;

    td_Vec2 cut[2] = {ends[0], ends[1]};
    for (int end = 0; end < 2; end++) {
        cut[end].y = td_clampf(ends[end].y, -spare, width + spare);
        if (cut[end].y != ends[end].y)
            cut[end].x += (ends[1].x - ends[0].x) * ((cut[end].y - ends[end].y) / (ends[1].y - ends[0].y));
    }
    const bool distinct = td_absf(cut[1].x - cut[0].x) + td_absf(cut[1].y - cut[0].y) > TDI_SAME_POINT;
    for (int i = 0; i < 2; i++) {
        const int end = i ^ facing->swapped;
        const float separation = cut[end].x - radii;
        const td_Vec2 point = {reference->radius + separation / 2, cut[end].y};
        if (separation <= margin && (distinct || manifold->count == 0))
            add_point(manifold, td_vec2_add(origin, tdi_turned(normal, point)), separation,
                      feature_of(facing, end));
    }
    return td_minf(cut[0].x, cut[1].x) - radii;
}

// The way from the nearest point of an edge to `point`.
static td_Vec2 from_edge(const Core *core, int edge, td_Vec2 point) {
    const td_Vec2 normal = core->normals[edge], from_start = td_vec2_sub(point, core->vertices[edge]);
    const td_Vec2 from_end = td_vec2_sub(point, core->vertices[after(core, edge)]);
    if (td_vec2_cross(normal, from_start) < 0)
        return from_start;
    if (td_vec2_cross(normal, from_end) > 0)
        return from_end;
    return td_vec2_scale(normal, td_vec2_dot(normal, from_start));
}

// Replaces the manifold of two faces if their rounded ends are nearer than `clipped`.
static void try_ends(const Facing *facing, float clipped, float margin, tdi_Manifold *manifold) {
    const Core *reference = facing->reference, *incident = facing->incident;
    const td_Vec2 corners[2] = {reference->vertices[facing->face],
                                reference->vertices[after(reference, facing->face)]};
    td_Vec2 way = {0, 0};
    float least = FLT_MAX;
    int nearest = 0;
    for (int end = 0; end < 2; end++) {
        const td_Vec2 candidate = td_vec2_negate(from_edge(incident, facing->edge, corners[end]));
        if (td_vec2_length_squared(candidate) < least) {
            least = td_vec2_length_squared(candidate);
            way = candidate;
            nearest = end;
        }
    }
    const float distance = td_sqrtf(least), separation = distance - reference->radius - incident->radius;
    if (clipped <= separation + TDI_FACE_PREFERENCE)
        return;
    const td_Vec2 normal =
        distance > TDI_SAME_POINT ? td_vec2_scale(way, 1 / distance) : reference->normals[facing->face];
    manifold->count = 0;
    manifold->normal = facing->swapped ? td_vec2_negate(normal) : normal;
    if (separation <= margin)
        add_point(manifold, moved(corners[nearest], normal, reference->radius + separation / 2), separation,
                  feature_of(facing, nearest));
}

// Gives the separation along the best face, or FLT_MAX if that is beyond the margin.
static float collide_cores(const Core *a, const Core *b, float margin, tdi_Manifold *manifold) {
    const float radii = a->radius + b->radius;
    const Face of_a = best_face(a, b);
    if (of_a.separation - radii > margin)
        return FLT_MAX;
    const Face of_b = best_face(b, a);
    if (of_b.separation - radii > margin)
        return FLT_MAX;
    const bool swapped = of_b.separation > of_a.separation + TDI_FACE_PREFERENCE;
    Facing facing = swapped ? facing_of(b, of_b, a, true) : facing_of(a, of_a, b, false);
    float clipped = clip(&facing, 0, margin, manifold);
    // A face that won by preference alone may lie beside the deepest point.
    if (!swapped && of_b.separation > of_a.separation &&
        clipped > of_b.separation - radii + TDI_FACE_PREFERENCE) {
        facing = facing_of(b, of_b, a, true);
        clipped = clip(&facing, 0, margin, manifold);
    }
    if (radii > 0 && clipped > facing.separation - radii + TDI_FACE_PREFERENCE)
        try_ends(&facing, clipped, margin, manifold);
    return facing.separation - radii;
}

// `distance` is that of the centre from the surface, along the normal.
static void touch_circle(td_Vec2 centre, float radius, td_Vec2 normal, float distance, float margin,
                         tdi_Manifold *manifold) {
    manifold->count = 0;
    manifold->normal = normal;
    if (distance - radius <= margin)
        add_point(manifold, moved(centre, normal, -(radius + distance) / 2), distance - radius, 0);
}

static void collide_circle(const Core *core, td_Vec2 centre, float radius, float margin,
                           tdi_Manifold *manifold) {
    const Face face = best_face(core, &(Core){.vertices = &centre, .count = 1});
    if (face.separation - radius > margin)
        return;
    const td_Vec2 normal = core->normals[face.index], way = from_edge(core, face.index, centre);
    const bool at_corner =
        (face.separation > 0 || core->count == 2) && td_absf(td_vec2_cross(normal, way)) > TDI_SAME_POINT;
    const float distance = at_corner ? td_vec2_length(way) : face.separation;
    touch_circle(centre, radius, at_corner ? td_vec2_scale(way, 1 / distance) : normal, distance, margin,
                 manifold);
}

// Where a link meets the next.
typedef struct Bend {
    td_Vec2 next[2], onward, next_normal;
    bool convex;
} Bend;

static Bend bend_at(const tdi_Hull *link, int end) {
    const td_Vec2 own = link->normals[0], vertex = link->vertices[end];
    const td_Vec2 onward = td_vec2_normalized(td_vec2_sub(link->vertices[2 + end], vertex));
    const td_Vec2 next_normal = td_vec2_scale(td_vec2_perpendicular(onward), end ? -1 : 1);
    const bool doubles_back = td_vec2_dot(own, next_normal) < 0;
    return (Bend){{vertex, link->vertices[2 + end]},
                  onward,
                  next_normal,
                  td_vec2_dot(own, onward) < (doubles_back ? CORNER_TOLERANCE : 0)};
}

// Whether the next link is the nearer way out for a shape that is `separation` from this one's line.
static bool belongs_to_next(const Bend *bend, const Core *shape, float separation) {
    const Core next = {bend->next, &bend->next_normal, 2, 1, 0};
    return bend->convex && best_face(&next, shape).separation > separation + TDI_FACE_PREFERENCE;
}

// Collides as a segment, and where that gives a normal that the chain does not have, uses the link's own.
static void collide_link(const tdi_Hull *link, const Core *a, const Core *b, td_Vec2 centre, float margin,
                         tdi_Manifold *manifold) {
    const td_Vec2 normal = link->normals[0];
    const float height = td_vec2_dot(normal, td_vec2_sub(centre, link->vertices[0]));
    if (height < 0)
        return;
    float separation = FLT_MAX;
    if (b->count == 1)
        collide_circle(a, centre, b->radius, margin, manifold);
    else
        separation = collide_cores(a, b, margin, manifold);
    if (manifold->count > 0)
        separation = td_minf(manifold->separations[0], manifold->separations[manifold->count - 1]);
    const td_Vec2 lean = tdi_unturned(normal, manifold->normal);
    if (separation > margin || (lean.x > 0 && td_absf(lean.y) <= CORNER_TOLERANCE))
        return;
    const Bend bend = bend_at(link, lean.y > 0);
    if (bend.convex && td_vec2_dot(manifold->normal, bend.onward) <= CORNER_TOLERANCE)
        return;

    manifold->count = 0;
    const Face face = best_face(a, b);
    // A sharp tip may pierce this link and come near the next from within, without touching it.
    const bool pierces =
        separation < 0 && best_face(b, &(Core){.vertices = bend.next, .count = 2}).separation > b->radius;
    if (!pierces && belongs_to_next(&bend, b, face.separation))
        return;
    // Except at a ledge, links overlap a little, so that rounding leaves no crack between them.
    const float spare = td_vec2_dot(normal, bend.onward) < -TDI_SQUARE_SINE ? 0 : TDI_SLOP;
    if (b->count > 1) {
        const Facing facing = facing_of(a, face, b, false);
        // What is apart from the link but below its line passes behind it.
        if (clip(&facing, spare, margin, manifold) < 0 && separation >= 0)
            manifold->count = 0;
    } else if (td_absf(td_vec2_cross(normal, from_edge(a, 0, centre))) <= spare) {
        touch_circle(centre, b->radius, normal, height, margin, manifold);
    }
}

// In the frame of `a`, which is no circle; `b` is no link.
static void collide_in_frame(const tdi_Convex *a, const tdi_Convex *b, td_Vec2 centre, float margin,
                             tdi_Manifold *manifold) {
    tdi_Hull rooms[2];
    const Core first = own_core(a, &rooms[0]);
    const Core second = b->kind == TDI_CIRCLE
                            ? (Core){&centre, NULL, 1, 0, b->radius}
                            : placed_core(b, centre, tdi_unturned(a->axis, b->axis), &rooms[1]);
    if (a->kind == TDI_LINK)
        collide_link(a->hull, &first, &second, centre, margin, manifold);
    else if (b->kind == TDI_CIRCLE)
        collide_circle(&first, centre, b->radius, margin, manifold);
    else
        collide_cores(&first, &second, margin, manifold);
}

void tdi_collide_hulls(const tdi_Convex *a, const tdi_Convex *b, float margin, tdi_Manifold *manifold) {
    *manifold = (tdi_Manifold){.normal = {0, 1}};
    if (a->kind == TDI_LINK && b->kind == TDI_LINK)
        return;
    const bool swapped = a->kind == TDI_CIRCLE || b->kind == TDI_LINK;
    const tdi_Convex *first = swapped ? b : a, *second = swapped ? a : b;
    const td_Vec2 apart = td_vec2_sub(second->position, first->position);
    collide_in_frame(first, second, tdi_unturned(first->axis, apart), margin, manifold);
    const td_Vec2 normal = tdi_turned(first->axis, manifold->normal);
    manifold->normal = swapped ? td_vec2_negate(normal) : normal;
    for (int i = 0; i < manifold->count; i++) {
        const td_Vec2 point = tdi_turned(first->axis, manifold->points[i]);
        manifold->points[i] = swapped ? td_vec2_sub(point, apart) : point;
    }
}
