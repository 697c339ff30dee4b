// Two things end a leg. A piece may sink only a little further into an obstacle, which lets it graze, and
// leaves the solver a contact for the next step. Its core, a disc about its middle, may not sink in at all.
#include "sim/physics/step/sweep_leg.h"

#include "sim/physics/joints/joints.h"
#include "sim/physics/limits.h"
#include "sim/physics/step/sweep.h"
#include "sim/physics/step/sweep_time.h"

typedef struct Search {
    const tdi_Step *step;
    const tdi_Leg *leg;
    td_Vec2 origin;
    const tdi_Piece *piece, *among; // the body's own, and what the leaves stand for
    tdi_Course course;
    float inner;
    float span; // about the line of its middle, holds all that it passes over
    tdi_Obstacle first;
} Search;

static tdi_Course course_of(const Search *search, const tdi_Piece *piece) {
    tdi_Course course = {piece->convex};
    course.centre = course.convex.position = td_vec2_sub(piece->convex.position, search->origin);
    if (piece->body == TDI_STILL_BODY)
        return course;
    const tdi_StepBody *body = &search->step->bodies.at[piece->body];
    const tdi_Motion *motion = &search->step->motions.at[piece->body];
    const float time = search->leg->time;
    course.centre = td_vec2_sub(body->centre, search->origin);
    course.shift = motion->shift;
    course.turn = body->flags & TDI_BODY_ROUND ? 0 : motion->turn;
    return (tdi_Course){tdi_course_at(&course, time),
                        td_vec2_add(course.centre, td_vec2_scale(course.shift, time)),
                        td_vec2_scale(course.shift, 1 - time), course.turn * (1 - time)};
}

// A quick test of the piece's path against the other's box.
static bool passes_by(const Search *search, const tdi_Course *other) {
    const tdi_Convex *box = &other->convex;
    const float rim = search->span + box->radius + tdi_course_swing(other);
    const td_Vec2 from = tdi_unturned(box->axis, td_vec2_sub(search->course.convex.position, box->position));
    const td_Vec2 path = tdi_unturned(box->axis, td_vec2_sub(search->course.shift, other->shift));
    const td_Vec2 half = {box->half.x + rim, box->half.y + rim}, to = td_vec2_add(from, path);
    const td_Vec2 low = td_vec2_min(from, to), high = td_vec2_max(from, to);
    return (low.x > half.x) | (low.y > half.y) | (high.x < -half.x) | (high.y < -half.y) |
           (td_absf(td_vec2_cross(from, path)) > half.x * td_absf(path.y) + half.y * td_absf(path.x));
}

static td_Vec2 face_of(const tdi_Convex *link) {
    return tdi_turned(link->axis, link->hull->normals[0]);
}

static float height_over(const tdi_Convex *link, td_Vec2 point) {
    return td_vec2_dot(face_of(link), td_vec2_sub(point, link->position));
}

// Whether the piece is behind a link, leaves it, or runs along it. Its ends are no obstacle then.
static bool clears_link(const Search *search, const tdi_Course *link) {
    const tdi_Course *own = &search->course;
    const float height = height_over(&link->convex, own->convex.position);
    const float descent = td_vec2_dot(face_of(&link->convex), td_vec2_sub(link->shift, own->shift)) +
                          tdi_course_swing(own) + tdi_course_swing(link);
    return height < 0 || descent <= td_clampf(height - search->inner / 2, 0, search->inner / 8);
}

static bool has_contact(const tdi_Step *step, const tdi_Piece *piece, const tdi_Piece *other) {
    const tdi_Piece *ends[] = {piece, other};
    for (int end = 0; end < 2 && ends[end]->body != TDI_STILL_BODY; end++) {
        const tdi_Run run = step->owned.at[ends[end]->body];
        for (uint32_t i = run.first; i < run.first + run.count; i++) {
            const tdi_Contact *contact = &step->contacts.at[i];
            if (&step->pieces.at[contact->a] == ends[end] && tdi_step_piece(step, contact->b) == ends[!end])
                return true;
        }
    }
    return false;
}

// `outwards` is the normal of a contact, away from the piece.
static bool lets_through(const tdi_Piece *piece, td_Vec2 outwards) {
    return piece->flags & TDI_PIECE_ONE_WAY &&
           td_vec2_dot(td_vec2_perpendicular(piece->convex.axis), outwards) < TDI_ONE_WAY_COSINE;
}

static bool comes_first(const Search *search, const tdi_Piece *other, float fraction) {
    const tdi_Obstacle *first = &search->first;
    if (!first->piece || fraction != first->fraction)
        return fraction <= first->fraction;
    return other != first->piece ? tdi_piece_key(other) < tdi_piece_key(first->piece)
                                 : tdi_piece_key(search->piece) < first->own_key;
}

// The same as tdi_time_of_approach() of the piece's core, unless the middle is inside already.
static float core_time(const Search *search, const tdi_Course *other, float limit, tdi_Gap *gap) {
    tdi_Course core = search->course;
    core.convex = (tdi_Convex){core.convex.position, {1, 0}, .radius = search->inner / 2, .kind = TDI_CIRCLE};
    *gap = tdi_distance(&core.convex, &other->convex);
    if (gap->distance <= -core.convex.radius)
        return 2;
    return tdi_time_of_approach(&core, other, td_minf(gap->distance, 0), search->inner / 64, limit, gap);
}

static td_Vec2 drift_of(const tdi_Course *course, td_Vec2 point, float time) {
    const td_Vec2 shift = td_vec2_scale(course->shift, 1 - time);
    if (course->turn == 0)
        return shift;
    const td_Vec2 arm = td_vec2_sub(point, td_vec2_add(course->centre, td_vec2_scale(course->shift, time)));
    return td_vec2_add(shift, td_vec2_sub(td_vec2_rotate(arm, course->turn * (1 - time)), arm));
}

static float clearance_of(const Search *search, const tdi_Course *other, float time_left) {
    const float travel = td_vec2_distance(search->course.shift, other->shift);
    const float distance = td_vec2_distance(search->course.centre, other->centre) + travel + search->span;
    return tdi_bend_against(other->turn * time_left, distance, travel * time_left);
}

static void approach(Search *search, const tdi_Piece *other, const tdi_Course *course) {
    const tdi_Piece *piece = search->piece;
    const bool link = other->convex.kind == TDI_LINK,
               one_way = (piece->flags | other->flags) & TDI_PIECE_ONE_WAY;
    tdi_Gap gap = tdi_distance(&search->course.convex, &course->convex), core_gap = gap;
    const bool touching = gap.distance < TDI_SPECULATIVE;
    const bool held = one_way && touching && has_contact(search->step, piece, other);
    if (one_way && !held && gap.distance < -TDI_SLOP)
        return;

    // What lies as deep in one block of a floor as in the last one has not run into it.
    const float sunk = td_maxf(-gap.distance, link ? 0 : search->step->motions.at[search->leg->body].depth);
    const float leeway =
        td_maxf(td_maxf(touching ? search->inner / 4 : 0, TDI_SLOP / 2), search->leg->leeway);
    const float limit = search->first.fraction;
    float fraction = tdi_time_of_approach(&search->course, course, -sunk - leeway, leeway / 4, limit, &gap);
    const float core = sunk + leeway > search->inner / 2 ? core_time(search, course, limit, &core_gap) : 2;
    const bool crushed = core <= fraction;
    fraction = td_minf(fraction, core);
    if (!comes_first(search, other, fraction))
        return;
    const td_Vec2 normal = crushed ? core_gap.normal : gap.normal;
    if (!held && (lets_through(piece, normal) || lets_through(other, td_vec2_negate(normal))))
        return;
    const td_Vec2 point =
        td_vec2_add(tdi_course_at(&search->course, fraction).position, crushed ? core_gap.on_b : gap.on_b);
    search->first = (tdi_Obstacle){
        .piece = other,
        .own_key = tdi_piece_key(piece),
        .fraction = fraction,
        .normal = normal,
        .face = link && !crushed && course->turn == 0 ? td_vec2_negate(face_of(&course->convex)) : normal,
        .drift = drift_of(course, point, fraction),
        .clearance = clearance_of(search, course, 1 - fraction),
        .touching = touching,
        .crushed = crushed,
    };
}

static bool try_leaf(uint32_t leaf, void *user) {
    Search *search = user;
    const tdi_Piece *piece = search->piece, *other = &search->among[leaf];
    if (other->flags & (TDI_PIECE_SENSOR | TDI_PIECE_BULLET) || !tdi_pieces_may_meet(piece, other))
        return true;
    const tdi_Course course = course_of(search, other);
    if (passes_by(search, &course))
        return true;
    const bool link = other->convex.kind == TDI_LINK;
    if (piece->convex.kind == TDI_LINK
            ? link || height_over(&search->course.convex, course.convex.position) < 0
            : link && clears_link(search, &course))
        return true;
    if (!(search->step->bodies.at[piece->body].flags & TDI_BODY_JOINTED) ||
        !tdi_joints_keep_apart(search->step, piece->root, other->root))
        approach(search, other, &course);
    return true;
}

// Gives the bounds of its path, in the world.
static tdi_Bounds set_out(Search *search, const tdi_Piece *piece) {
    const tdi_Leg *leg = search->leg;
    tdi_Course *course = &search->course;
    *course = (tdi_Course){piece->convex, {0, 0}, leg->centre, leg->turned};
    course->convex.position = td_vec2_sub(piece->convex.position, search->origin);
    *course = (tdi_Course){tdi_course_at(course, 1), leg->centre, leg->shift, leg->turn};

    const tdi_Convex *convex = &course->convex;
    const float inner = tdi_convex_inner(convex), size = td_vec2_length(convex->half);
    const float orbit = td_minf(td_absf(leg->turn), 2) * td_vec2_distance(convex->position, leg->centre);
    search->piece = piece;
    search->inner = inner > 0 ? inner : TDI_SPECULATIVE;
    search->span = size + convex->radius + orbit;
    const tdi_Bounds start = tdi_convex_bounds(convex, orbit + td_minf(td_absf(leg->turn), 1) * size);
    const td_Vec2 end = td_vec2_add(search->origin, leg->shift);
    return (tdi_Bounds){td_vec2_add(start.min, td_vec2_min(search->origin, end)),
                        td_vec2_add(start.max, td_vec2_max(search->origin, end))};
}

static void try_still(Search *search, const tdi_Still *still, tdi_Bounds bounds) {
    search->among = still->pieces.at;
    if (still->count > still->sensor_count)
        tdi_tree_overlap(still->tree, bounds, try_leaf, search);
}

tdi_Obstacle tdi_leg_obstacle(const tdi_Step *step, const tdi_Paths *moving, const tdi_Leg *leg) {
    const tdi_StepBody *body = &step->bodies.at[leg->body];
    Search search = {step, leg, body->centre, .first.fraction = 1};
    for (uint32_t i = body->first_piece; i < body->first_piece + body->piece_count; i++) {
        const tdi_Piece *piece = &step->pieces.at[i];
        if (piece->flags & TDI_PIECE_SENSOR)
            continue;
        const tdi_Bounds bounds = set_out(&search, piece);
        try_still(&search, &step->fixed, bounds);
        if (body->flags & TDI_BODY_BULLET)
            try_still(&search, &step->sleeping, bounds);
        search.among = step->pieces.at;
        tdi_paths_overlap(moving, bounds, try_leaf, &search);
    }
    return search.first;
}
