#include "sim/physics/step/foresight.h"

#include "base/profile/zone.h"
#include "sim/physics/limits.h"
#include "sim/physics/step/clearing.h"
#include "sim/physics/step/sweep_leg.h"
#include "sim/physics/step/sweep_time.h"

// A body that goes less far than this in a step sinks in too little to matter.
#define LEAST_TRAVEL (3 * TDI_SPECULATIVE)

struct tdi_Foresight {
    tdi_Paths moving;
    TDI_ROOM(uint32_t) lookers;
    TDI_ROOM(float) seconds; // by body, until its meeting
};

static tdi_Motion coasting(const tdi_StepBody *body, float seconds) {
    return (tdi_Motion){.shift = td_vec2_scale(body->velocity, seconds),
                        .turn = body->flags & TDI_BODY_ROUND ? 0 : body->spin * seconds};
}

static bool looks_ahead(const tdi_Step *step, const tdi_StepBody *body) {
    if (!(body->flags & TDI_BODY_JOINTED && body->flags & TDI_BODY_DYNAMIC))
        return false;
    const tdi_Motion motion = coasting(body, step->dt);
    const float left = td_minf(body->inner / 2, LEAST_TRAVEL) - td_absf(motion.turn) * body->reach;
    return left < 0 || td_vec2_length_squared(motion.shift) > left * left;
}

static void look_ahead(const tdi_Step *step, uint32_t number) {
    tdi_StepBody *body = &step->bodies.at[number];
    tdi_Motion *motion = &step->motions.at[number];
    *motion = coasting(body, step->dt);
    if (tdi_clearing_holds(step->clearing, body, motion))
        return;
    step->owned.at[number] = (tdi_Run){0};
    // The next block of a floor that it rolls on is no obstacle.
    const tdi_Leg leg = {number, .shift = motion->shift, .turn = motion->turn, .leeway = 2 * TDI_SLOP};
    const tdi_Obstacle obstacle = tdi_leg_obstacle(step, &step->foresight->moving, &leg);
    if (!obstacle.piece || obstacle.piece->flags & TDI_PIECE_DYNAMIC)
        return;
    body->flags |= TDI_BODY_FORESEES;
    step->foresight->seconds.at[number] = obstacle.fraction * step->dt;
    *motion = coasting(body, obstacle.fraction * step->dt);
    for (uint32_t i = body->first_piece; i < body->first_piece + body->piece_count; i++)
        step->bounds.at[i] = tdi_path_bounds(step, i);
}

static void look_range(int begin, int end, void *user) {
    const tdi_Step *step = user;
    for (int i = begin; i < end; i++)
        look_ahead(step, step->foresight->lookers.at[i]);
}

static void coast_kinematic_bodies(const tdi_Step *step) {
    for (const tdi_Chunk *chunk = step->chunks.at; chunk < step->chunks.at + step->chunk_count; chunk++) {
        if (!(chunk->piece_flags & TDI_PIECE_KINEMATIC))
            continue;
        for (uint32_t i = chunk->bodies.first; i < chunk->bodies.first + chunk->bodies.count; i++) {
            step->motions.at[i] = coasting(&step->bodies.at[i], step->dt);
            step->owned.at[i] = (tdi_Run){0};
        }
    }
}

bool tdi_foresee(tdi_Step *step) {
    if (!step->joints.count || !(step->fixed.count || step->piece_flags & TDI_PIECE_KINEMATIC))
        return true;
    TDI_ZONE("foresight");
    if (!step->foresight)
        step->foresight = tdi_step_allocate(step, sizeof *step->foresight);
    tdi_Foresight *work = step->foresight;
    if (!work || !TDI_ROOM_FOR(work->lookers, step->crew.allocator, step->body_count) ||
        !TDI_ROOM_FOR(work->seconds, step->crew.allocator, step->body_count))
        return false;
    int count = 0;
    for (int i = 0; i < step->body_count; i++)
        if (looks_ahead(step, &step->bodies.at[i]))
            work->lookers.at[count++] = (uint32_t)i;
    if (!count)
        return true;
    coast_kinematic_bodies(step);
    tdi_clearing_draw(step->clearing, step, count);
    return tdi_paths_collect(&work->moving, step, TDI_PIECE_KINEMATIC, TDI_PIECE_SENSOR, count) &&
           td_parallel_for(step->crew.jobs, count, TDI_CHUNK_BODIES, look_range, step);
}

// From `origin`.
static tdi_Course course_over(const tdi_Step *step, const tdi_Piece *piece, td_Vec2 origin, float seconds) {
    tdi_Course course = {piece->convex};
    course.convex.position = td_vec2_sub(piece->convex.position, origin);
    if (piece->body == TDI_STILL_BODY)
        return course;
    const tdi_StepBody *body = &step->bodies.at[piece->body];
    const tdi_Motion motion = coasting(body, seconds);
    return (tdi_Course){course.convex, td_vec2_sub(body->centre, origin), motion.shift, motion.turn};
}

// How far the solver, whose levers are fixed, takes the point to have moved by the course's end.
static td_Vec2 moved_at(const tdi_Course *course, td_Vec2 point) {
    const td_Vec2 arm = td_vec2_sub(point, td_vec2_add(course->centre, course->shift));
    return td_vec2_add(course->shift, td_vec2_scale(td_vec2_perpendicular(arm), course->turn));
}

bool tdi_foreseen_manifold(const tdi_Step *step, const tdi_PieceId ids[2], tdi_Manifold *manifold) {
    const tdi_Piece *a = &step->pieces.at[ids[0]], *b = tdi_step_piece(step, ids[1]);
    const tdi_StepBody *body = &step->bodies.at[a->body];
    if (!(body->flags & TDI_BODY_FORESEES) || b->flags & TDI_PIECE_DYNAMIC)
        return false;
    const float seconds = step->foresight->seconds.at[a->body];
    const tdi_Course own = course_over(step, a, body->centre, seconds),
                     other = course_over(step, b, body->centre, seconds);
    const tdi_Convex own_then = tdi_course_at(&own, 1), other_then = tdi_course_at(&other, 1);
    tdi_collide(&own_then, &other_then, TDI_SPECULATIVE, manifold);
    if (!manifold->count)
        return false;
    // Once more, for the other end of a side that it meets at a slant.
    tdi_collide(&own_then, &other_then, TDI_SPECULATIVE + td_vec2_length(body->velocity) * step->dt,
                manifold);
    for (int i = 0; i < manifold->count; i++) {
        const td_Vec2 point = td_vec2_add(own_then.position, manifold->points[i]);
        const td_Vec2 closed = td_vec2_sub(moved_at(&own, point), moved_at(&other, point));
        const float separation = manifold->separations[i] + td_vec2_dot(closed, manifold->normal);
        if (separation < -TDI_SPECULATIVE) // it comes from behind that surface, as into a one-way platform
            return false;
        manifold->separations[i] = td_maxf(separation, 0);
        manifold->points[i] = td_vec2_sub(point, td_vec2_add(own.shift, own.convex.position));
    }
    return manifold->count > 0;
}

td_Vec2 tdi_foreseen_travel(const tdi_Step *step, const tdi_Contact *contact) {
    const tdi_Piece *a = &step->pieces.at[contact->a], *b = tdi_step_piece(step, contact->b);
    const tdi_StepBody *body = &step->bodies.at[a->body];
    if (!(body->flags & TDI_BODY_FORESEES) || b->flags & TDI_PIECE_DYNAMIC ||
        td_minf(contact->separations[0], contact->separations[1]) <= a->margin + b->margin)
        return td_vec2(0, 0);
    return td_vec2_scale(body->velocity, step->foresight->seconds.at[a->body]);
}
