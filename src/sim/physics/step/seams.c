#include "sim/physics/step/seams.h"

#include "sim/physics/limits.h"

#define SAME_SIDE_COSINE 0.99999f

typedef struct Side {
    td_Vec2 normal, point; // in the shape's frame
} Side;

// Its own, or that of the link before or after it if the outline bends away there.
static Side side_of_link(const tdi_Hull *hull, int number) {
    const td_Vec2 normal = hull->normals[0], corner = hull->vertices[number == 2];
    const td_Vec2 onwards = td_vec2_sub(hull->vertices[number + 1], corner);
    if (!number || td_vec2_dot(onwards, normal) > -TDI_SLOP)
        return (Side){normal, corner};
    const td_Vec2 across = td_vec2_normalized(td_vec2_perpendicular(onwards));
    const td_Vec2 back = td_vec2_sub(hull->vertices[number != 2], corner);
    return (Side){td_vec2_dot(across, back) > 0 ? td_vec2_negate(across) : across, corner};
}

static int side_count(const tdi_Convex *convex) {
    return convex->kind == TDI_BOX ? 4 : convex->kind == TDI_LINK ? 3 : convex->hull->count;
}

static Side side_of(const tdi_Convex *convex, int number) {
    if (convex->kind == TDI_LINK)
        return side_of_link(convex->hull, number);
    if (convex->kind != TDI_BOX)
        return (Side){convex->hull->normals[number], convex->hull->vertices[number]};
    static const td_Vec2 normals[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    return (Side){normals[number], td_vec2_mul(normals[number], convex->half)};
}

void tdi_seam_smooth(const tdi_Step *step, const tdi_Piece *a, const tdi_Piece *b, tdi_Manifold *manifold) {
    td_Vec2 velocity = step->bodies.at[a->body].velocity;
    if (b->body != TDI_STILL_BODY)
        velocity = td_vec2_sub(velocity, step->bodies.at[b->body].velocity);
    const td_Vec2 normal = manifold->normal;
    const float radius = a->convex.radius, closing = td_vec2_dot(velocity, normal);
    // The solver brakes up to a sub-step early.
    if (2 * closing * step->dt <= td_maxf(manifold->separations[0], 0))
        return;
    // The centre of the round end, from the position of `a` and then in the frame of `b`.
    const td_Vec2 hub =
        td_vec2_sub(manifold->points[0], td_vec2_scale(normal, radius + manifold->separations[0] / 2));
    const td_Vec2 seen =
        tdi_unturned(b->convex.axis, td_vec2_add(td_vec2_sub(a->convex.position, b->convex.position), hub));
    for (int i = 0; i < side_count(&b->convex); i++) {
        const Side side = side_of(&b->convex, i);
        const td_Vec2 inwards = td_vec2_negate(tdi_turned(b->convex.axis, side.normal));
        const float gap = td_vec2_dot(td_vec2_sub(seen, side.point), side.normal) - radius - b->convex.radius;
        if (gap < -td_minf(TDI_SLOP, radius / 16) || td_vec2_dot(inwards, normal) > SAME_SIDE_COSINE ||
            td_vec2_dot(velocity, inwards) >= closing)
            continue;
        manifold->normal = inwards;
        manifold->separations[0] = td_maxf(gap, td_minf(manifold->separations[0], 0));
        manifold->points[0] = td_vec2_add(hub, td_vec2_scale(inwards, radius + gap / 2));
        return;
    }
}
