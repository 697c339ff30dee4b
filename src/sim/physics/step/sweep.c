// A body that flies into something stops there with its velocity unchanged, and the next step's solver makes
// the blow. One that is pressed against a surface, or follows one round a bend, slides on instead.
#include "sim/physics/step/sweep.h"

#include "base/profile/zone.h"
#include "sim/physics/limits.h"
#include "sim/physics/step/maps.h"
#include "sim/physics/step/sweep_leg.h"

#define BEND_COSINE 0.8f    // a sharper bend than this is a wall
#define FLAT_COSINE 0.9999f // and a gentler one is none
#define SAME_SLOPE_COSINE 0.95f
#define GRAZE_SINE 0.5f

enum {
    MOST_LEGS = 16,
    GRAIN = 64,
};

struct tdi_SweepWork {
    tdi_Paths moving;
};

typedef struct Round {
    tdi_Step *step;
    const uint32_t *fast;
    uint32_t bullet; // TDI_BODY_BULLET or 0: whose turn it is
} Round;

// Of the surfaces along which the body set out, gives the normal that is most like `face`, or else zero.
static td_Vec2 track_of(const tdi_Step *step, uint32_t body, td_Vec2 face) {
    const tdi_Run run = step->owned.at[body];
    const td_Vec2 shift = step->motions.at[body].shift;
    td_Vec2 track = {0, 0};
    for (uint32_t i = run.first; i < run.first + run.count; i++) {
        const tdi_Contact *contact = &step->contacts.at[i];
        const float most_lift = contact->restitution > 0 ? TDI_SPECULATIVE : td_vec2_length(shift) / 4;
        if (!(tdi_step_piece(step, contact->b)->flags & TDI_PIECE_DYNAMIC) &&
            td_minf(contact->separations[0], contact->separations[1]) < TDI_SPECULATIVE &&
            -td_vec2_dot(shift, contact->normal) < most_lift &&
            td_vec2_dot(contact->normal, face) > td_vec2_dot(track, face))
            track = contact->normal;
    }
    return track;
}

static td_Vec2 without_part_along(td_Vec2 v, td_Vec2 normal, float spare) {
    return td_vec2_sub(v, td_vec2_scale(normal, td_maxf(td_vec2_dot(v, normal) + spare, 0)));
}

// What is left of a shift along an obstacle. It leads away by a hair, so that rounding never lets it in.
static td_Vec2 slid(const tdi_Step *step, const tdi_Leg *leg, td_Vec2 normal, const tdi_Obstacle *obstacle) {
    const td_Vec2 relative = td_vec2_sub(leg->shift, obstacle->drift),
                  place = step->bodies.at[leg->body].centre;
    const float hair = 1e-6f * td_vec2_length(relative) + 1e-7f * (td_absf(place.x) + td_absf(place.y));
    return td_vec2_add(obstacle->drift, without_part_along(relative, normal, hair + obstacle->clearance));
}

static void advance(tdi_Leg *leg, float fraction) {
    leg->time += (1 - leg->time) * fraction;
    leg->centre = td_vec2_add(leg->centre, td_vec2_scale(leg->shift, fraction));
    leg->turned += leg->turn * fraction;
    leg->shift = td_vec2_scale(leg->shift, 1 - fraction);
    leg->turn = 0;
}

// Slides along all that it meets.
static void press_on(const tdi_Step *step, tdi_Leg *leg) {
    for (int i = 0; i < MOST_LEGS && leg->time < 1; i++) {
        const tdi_Obstacle obstacle = tdi_leg_obstacle(step, &step->sweep_work->moving, leg);
        advance(leg, obstacle.fraction);
        if (!obstacle.piece)
            return;
        leg->shift = slid(step, leg, obstacle.normal, &obstacle);
    }
}

// Whether the next step will find it on the same surface.
static bool rests_on(const tdi_Step *step, tdi_Leg leg, const tdi_Obstacle *surface) {
    leg.shift = td_vec2_scale(surface->face, step->bodies.at[leg.body].inner / 2 + TDI_SPECULATIVE);
    const tdi_Obstacle below = tdi_leg_obstacle(step, &step->sweep_work->moving, &leg);
    return below.touching && below.piece->entity == surface->piece->entity &&
           td_vec2_dot(below.face, surface->face) > SAME_SLOPE_COSINE;
}

// Leaves the body in touch with what it has flown into. Where that loses no blow, one that only grazes a
// surface skids on, so that a wheel that lands keeps up with its car.
static void strike(const tdi_Step *step, tdi_Leg *leg, const tdi_Obstacle *obstacle) {
    if (obstacle->piece->body != TDI_STILL_BODY) {
        leg->shift = obstacle->drift;
        press_on(step, leg);
    } else if (!(step->bodies.at[leg->body].flags & TDI_BODY_BULLET) &&
               td_vec2_dot(leg->shift, obstacle->face) < GRAZE_SINE * td_vec2_length(leg->shift)) {
        tdi_Leg skid = *leg;
        skid.shift = slid(step, leg, obstacle->face, obstacle);
        press_on(step, &skid);
        if (rests_on(step, skid, obstacle))
            *leg = skid;
    }
}

static void sweep_body(const tdi_Step *step, uint32_t body) {
    tdi_Motion *motion = &step->motions.at[body];
    const bool round = step->bodies.at[body].flags & TDI_BODY_ROUND;
    tdi_Leg leg = {body, .shift = motion->shift, .turn = round ? 0 : motion->turn};
    // Stopping it would tear it from its fellows, so only its core counts.
    if (step->bodies.at[body].flags & TDI_BODY_JOINTED)
        leg.leeway = step->bodies.at[body].inner / 2;
    td_Vec2 track = {0, 0};
    for (int i = 0; i < MOST_LEGS; i++) {
        const tdi_Obstacle obstacle = tdi_leg_obstacle(step, &step->sweep_work->moving, &leg);
        if (!obstacle.piece && i == 0)
            return;
        advance(&leg, obstacle.fraction);
        if (!obstacle.piece)
            break;
        if (td_vec2_dot(track, obstacle.face) < BEND_COSINE)
            track = track_of(step, body, obstacle.face);
        const float bend = td_vec2_dot(track, obstacle.face);
        const bool follows = bend >= BEND_COSINE && !(obstacle.piece->flags & TDI_PIECE_DYNAMIC);
        if (!follows && !obstacle.touching) {
            strike(step, &leg, &obstacle);
            break;
        }
        const td_Vec2 normal = follows ? obstacle.face : obstacle.normal;
        const bool bends = follows && bend < FLAT_COSINE;
        leg.shift = slid(step, &leg, normal, &obstacle);
        if (obstacle.piece->body == TDI_STILL_BODY && (bends || (obstacle.crushed && obstacle.touching)))
            motion->velocity = without_part_along(motion->velocity, normal, 0);
        if (bends)
            track = normal;
    }
    motion->shift = leg.centre;
    motion->turn = round ? motion->turn * leg.time : leg.turned;
}

static void sweep_range(int begin, int end, void *user) {
    const Round *round = user;
    for (int i = begin; i < end; i++)
        if ((round->step->bodies.at[round->fast[i]].flags & TDI_BODY_BULLET) == round->bullet)
            sweep_body(round->step, round->fast[i]);
}

static bool sweep_round(Round round, int count, int searches) {
    tdi_Step *step = round.step;
    tdi_Paths *moving = &step->sweep_work->moving;
    const uint32_t wanted = TDI_PIECE_KINEMATIC | (round.bullet ? TDI_PIECE_DYNAMIC : 0);
    if (!searches)
        return true;
    if (!tdi_paths_collect(moving, step, wanted, TDI_PIECE_SENSOR | TDI_PIECE_BULLET, searches))
        return false;
    if (!moving->count && !step->fixed.count && !round.bullet)
        return true;
    return td_parallel_for(step->crew.jobs, count, GRAIN, sweep_range, &round);
}

bool tdi_sweep_bodies(tdi_Step *step, const uint32_t *fast, int count) {
    if (!count)
        return true;
    TDI_ZONE("sweep");
    if (!step->sweep_work)
        step->sweep_work = tdi_step_allocate(step, sizeof *step->sweep_work);
    if (!step->sweep_work || !tdi_maps_cover_fast(step, fast, count))
        return false;
    int bullets = 0;
    for (int i = 0; step->piece_flags & TDI_PIECE_BULLET && i < count; i++)
        bullets += (step->bodies.at[fast[i]].flags & TDI_BODY_BULLET) != 0;
    // Bullets go second, since they meet the others where those really go.
    return sweep_round((Round){step, fast, 0}, count, count - bullets) &&
           sweep_round((Round){step, fast, TDI_BODY_BULLET}, count, bullets);
}
