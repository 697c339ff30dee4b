#include "sim/physics/response.h"

#include "base/core/bits.h"
#include "sim/physics/barrier.h"
#include "tandem/messages.h"

#include <string.h>

#define SLOP 0.01f    // of the smaller inner radius
#define MAX_TURN 0.2f // radians that a push may turn a body in one step

enum {
    BURIED_CONTACTS = 16,
    MOVER_BITS = 24,
    TALLY_BITS = 10,
    CLOSING_BATCH = 64
};

// A contact that somebody wants to hear of.
typedef struct Report {
    int bounce;
    tdi_BodyId a, b;
    td_Vec2 point;
} Report;

typedef struct Copy {
    uint32_t stamp;
    uint32_t group : 8, index : MOVER_BITS;
} Copy;

// One body's rows.
typedef struct Body {
    const tdi_Chunk *chunk;
    int row;
} Body;

static Body body_of(const tdi_Response *response, tdi_BodyId id) {
    return (Body){tdi_body_chunk(response->bodies, id), tdi_body_row(id)};
}

static Copy *copy_of(const tdi_Response *response, Body body) {
    return (Copy *)response->copies.data + body.chunk->first + body.row;
}

// Null if the body has had no contact yet.
static tdi_Mover *mover_of(const tdi_Response *response, Body body) {
    Copy copy = *copy_of(response, body);
    if (copy.stamp != response->stamp)
        return NULL;
    return (tdi_Mover *)response->groups[copy.group].movers.data + copy.index;
}

bool tdi_response_begin(tdi_Response *response, const tdi_Bodies *bodies, td_Allocator *allocator) {
    size_t old = response->copies.capacity;
    char *copies = tdi_buffer_reserve(&response->copies, allocator, bodies->count * sizeof(Copy));
    if (!copies)
        return false;
    if (++response->stamp == 0) {
        response->stamp = 1;
        old = 0;
    }
    memset(copies + old, 0, response->copies.capacity - old);
    response->bodies = bodies;
    response->allocator = allocator;
    return true;
}

bool tdi_response_open(tdi_Response *response, int index, int most_bodies) {
    tdi_Group *group = &response->groups[index];
    group->mover_count = group->bounce_count = group->report_count = 0;
    group->fixed = (tdi_Mover){.group = (uint8_t)index};
    return most_bodies <= 1 << MOVER_BITS &&
           tdi_buffer_reserve(&group->movers, response->allocator, most_bodies * sizeof(tdi_Mover));
}

bool tdi_response_buried(const tdi_Response *response, tdi_Pair pair) {
    const tdi_Mover *a = mover_of(response, body_of(response, pair.a));
    if (!a || a->contacts < BURIED_CONTACTS)
        return false;
    const tdi_Mover *b = mover_of(response, body_of(response, pair.b));
    return b && b->contacts >= BURIED_CONTACTS;
}

static uint32_t tally_slot(tdi_BodyId id) {
    return (id & TDI_BODY_PLACE) * (uint32_t)(TDI_GOLDEN >> 32) >> (32 - TALLY_BITS);
}

int tdi_drop_lone_gaps(tdi_Manifold *manifolds, int count) {
    // Bodies that share a slot only keep a manifold that they could have done without.
    uint16_t tally[1 << TALLY_BITS] = {0};
    for (int i = 0; i < count; i++) {
        uint32_t a = tally_slot(manifolds[i].a), b = tally_slot(manifolds[i].b);
        tally[a]++;
        tally[b]++;
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const tdi_Manifold *manifold = &manifolds[i];
        float gap = td_minf(manifold->points[0].separation, manifold->points[manifold->count - 1].separation);
        bool needed = (gap <= 0) | (tally[tally_slot(manifold->a)] + tally[tally_slot(manifold->b)] > 2);
        manifolds[kept] = *manifold;
        kept += needed;
    }
    return kept;
}

static tdi_Mover new_mover(Body body, tdi_BodyId id, int group) {
    const td_Collider *collider = &body.chunk->colliders[body.row];
    const td_Velocity *velocity = &body.chunk->velocities[body.row];
    tdi_Mover mover = {.velocity = velocity->linear,
                       .spin = velocity->angular,
                       .inner_radius = tdi_collider_inner_radius(collider),
                       .group = (uint8_t)group,
                       .id = id};
    if (id & TDI_BODY_BOX) {
        mover.inverse_mass = 1 / (collider->density * collider->size.x * collider->size.y);
        mover.inverse_inertia = 12 * mover.inverse_mass / td_vec2_length_squared(collider->size);
    } else {
        // Without friction nothing turns a circle.
        mover.inverse_mass = 1 / (collider->density * TD_PIF * collider->radius * collider->radius);
    }
    return mover;
}

static tdi_Mover *claim(tdi_Response *response, int index, Body body, tdi_BodyId id) {
    tdi_Group *group = &response->groups[index];
    if (id & TDI_BODY_FIXED)
        return &group->fixed;
    tdi_Mover *mover = mover_of(response, body);
    if (!mover) {
        *copy_of(response, body) = (Copy){response->stamp, index, group->mover_count};
        mover = (tdi_Mover *)group->movers.data + group->mover_count++;
        *mover = new_mover(body, id, index);
    }
    mover->shared |= mover->group != index;
    mover->contacts += mover->contacts < UINT8_MAX;
    return mover;
}

// The speed along the normal of a kinematic body's point.
static float carrying(Body body, td_Vec2 normal, float arm) {
    if (!body.chunk->fixed || !body.chunk->velocities)
        return 0;
    const td_Velocity *velocity = &body.chunk->velocities[body.row];
    return td_vec2_dot(normal, velocity->linear) + velocity->angular * arm;
}

static td_Vec2 position_of(Body body) {
    return body.chunk->transforms[body.row].position;
}

static void prepare(tdi_Response *response, int group, const tdi_Manifold *manifold, tdi_Bounce *bounce) {
    Body a = body_of(response, manifold->a), b = body_of(response, manifold->b);
    const td_Collider *collider_a = &a.chunk->colliders[a.row], *collider_b = &b.chunk->colliders[b.row];
    tdi_Mover *mover_a = claim(response, group, a, manifold->a);
    tdi_Mover *mover_b = claim(response, group, b, manifold->b);
    bool turns = mover_a->inverse_inertia > 0 || mover_b->inverse_inertia > 0;
    *bounce = (tdi_Bounce){
        .a = mover_a,
        .b = mover_b,
        .normal = manifold->normal,
        .mass = 1 / (mover_a->inverse_mass + mover_b->inverse_mass),
        .restitution = td_maxf(collider_a->restitution, collider_b->restitution),
        .slop = SLOP * td_minf(tdi_collider_inner_radius(collider_a), tdi_collider_inner_radius(collider_b)),
        .count = turns ? manifold->count : 0,
    };
    td_Vec2 offset = td_vec2_sub(position_of(b), position_of(a));
    for (int i = 0; i < manifold->count; i++) {
        tdi_BouncePoint *point = &bounce->points[i];
        td_Vec2 anchor = manifold->points[i].anchor;
        point->separation = manifold->points[i].separation;
        point->arm_a = td_vec2_cross(anchor, manifold->normal);
        point->arm_b = td_vec2_cross(td_vec2_sub(anchor, offset), manifold->normal);
        point->carried =
            carrying(b, manifold->normal, point->arm_b) - carrying(a, manifold->normal, point->arm_a);
    }
}

static bool note_report(tdi_Response *response, tdi_Group *group, const tdi_Manifold *manifold) {
    Report *reports = tdi_buffer_reserve(&group->reports, response->allocator,
                                         (group->report_count + (size_t)1) * sizeof *reports);
    if (!reports)
        return false;
    td_Vec2 anchor =
        td_vec2_lerp(manifold->points[0].anchor, manifold->points[manifold->count - 1].anchor, 0.5f);
    td_Vec2 point = td_vec2_add(position_of(body_of(response, manifold->a)), anchor);
    reports[group->report_count++] = (Report){group->bounce_count, manifold->a, manifold->b, point};
    return true;
}

static inline void fetch(const tdi_Response *response, tdi_BodyId id) {
    Body body = body_of(response, id);
    const Copy *copy = copy_of(response, body);
    tdi_cache_claim(copy);
    tdi_cache_load(copy);
    tdi_cache_load(body.chunk->velocities ? (const void *)&body.chunk->velocities[body.row] : copy);
}

bool tdi_response_add(tdi_Response *response, int index, const tdi_Manifold *manifolds, int count) {
    tdi_Group *group = &response->groups[index];
    tdi_Bounce *bounces = tdi_buffer_reserve(&group->bounces, response->allocator,
                                             (group->bounce_count + (size_t)count) * sizeof *bounces);
    if (!bounces)
        return false;
    for (int i = 0; i < count; i++) {
        fetch(response, manifolds[i].a);
        fetch(response, manifolds[i].b);
    }
    for (const tdi_Manifold *manifold = manifolds; manifold < manifolds + count; manifold++) {
        prepare(response, index, manifold, &bounces[group->bounce_count]);
        bool wanted =
            body_of(response, manifold->a).chunk->reports || body_of(response, manifold->b).chunk->reports;
        if (wanted && !note_report(response, group, manifold))
            return false;
        group->bounce_count++;
    }
    return true;
}

unsigned tdi_response_solve(tdi_Response *response, int index, bool calming) {
    tdi_Group *group = &response->groups[index];
    // There and back, so that neither side is favoured. Fixed bodies were added last, and have the last word.
    tdi_Pass pass = {.dt = response->bodies->dt, .backwards = true};
    unsigned there = tdi_bounce_all(group->bounces.data, group->bounce_count, pass);
    if (!there)
        return 0;
    pass.backwards = false;
    pass.calming = calming;
    return tdi_bounce_all(group->bounces.data, group->bounce_count, pass) | (there & TDI_MOVED_SHARED);
}

// Cuts a shift down so that the body ends within `most` of the path that it took to `end`.
static td_Vec2 limit_shift(td_Vec2 shift, const td_Vec2 *start, td_Vec2 end, float most) {
    if (td_vec2_length_squared(shift) <= most * most)
        return shift;
    td_Vec2 back = td_vec2_sub(*start, end);
    float part = td_clampf(td_vec2_dot(shift, back) / td_vec2_length_squared(back), 0, 1);
    td_Vec2 along = td_vec2_scale(back, part), aside = td_vec2_sub(shift, along);
    return td_vec2_add(along, td_vec2_scale(aside, td_minf(most / td_vec2_length(aside), 1)));
}

static float limit(float value, float most) {
    return td_clampf(value, -most, most);
}

static void write_back(const tdi_Mover *mover, Body body) {
    body.chunk->velocities[body.row] =
        (td_Velocity){{limit(mover->velocity.x, TD_MAX_SPEED), limit(mover->velocity.y, TD_MAX_SPEED)},
                      limit(mover->spin, TD_MAX_SPEED)};
    td_Transform *transform = &body.chunk->transforms[body.row];
    float most = TDI_MAX_PUSH * mover->inner_radius;
    td_Vec2 shift = limit_shift(mover->shift, &body.chunk->starts[body.row], transform->position, most);
    transform->position = td_vec2_add(transform->position, shift);
    tdi_turn(transform, limit(mover->turn, MAX_TURN));
}

void tdi_response_close(tdi_Response *response, int index) {
    const tdi_Group *group = &response->groups[index];
    const tdi_Mover *movers = group->movers.data;
    for (int first = 0; first < group->mover_count; first += CLOSING_BATCH) {
        const tdi_Mover *struck[CLOSING_BATCH];
        int count = 0;
        for (int i = first; i < group->mover_count && i < first + CLOSING_BATCH; i++) {
            struck[count] = &movers[i];
            count += movers[i].struck;
        }
        for (int i = 0; i < count; i++) {
            Body body = body_of(response, struck[i]->id);
            tdi_cache_claim(&body.chunk->transforms[body.row]);
            tdi_cache_claim(&body.chunk->velocities[body.row]);
        }
        for (int i = 0; i < count; i++)
            write_back(struck[i], body_of(response, struck[i]->id));
    }
}

int tdi_response_keep_struck(const tdi_Response *response, const tdi_Pair *pairs, int count, tdi_Pair *kept) {
    for (int i = 0; i < count; i++)
        tdi_cache_load(copy_of(response, body_of(response, pairs[i].a)));
    int kept_count = 0;
    for (int i = 0; i < count; i++) {
        const tdi_Mover *mover = mover_of(response, body_of(response, pairs[i].a));
        kept[kept_count] = pairs[i];
        kept_count += mover && mover->struck;
    }
    return kept_count;
}

static bool tell(td_World *world, Body body, Body other, td_Hit hit) {
    if (!body.chunk->reports || hit.speed < body.chunk->reports[body.row].min_speed)
        return true;
    hit.other = other.chunk->entities[other.row];
    return td_send(world, body.chunk->entities[body.row], TD_HIT, &hit);
}

bool tdi_response_report(const tdi_Response *response, int index, td_World *world) {
    const tdi_Group *group = &response->groups[index];
    const Report *reports = group->reports.data;
    for (int i = 0; i < group->report_count; i++) {
        const tdi_Bounce *bounce = (const tdi_Bounce *)group->bounces.data + reports[i].bounce;
        if (bounce->impulse == 0)
            continue;
        Body a = body_of(response, reports[i].a), b = body_of(response, reports[i].b);
        td_Hit to_b = {0, reports[i].point, bounce->normal, bounce->speed, bounce->impulse}, to_a = to_b;
        to_a.normal = td_vec2_negate(bounce->normal);
        if (!tell(world, a, b, to_a) || !tell(world, b, a, to_b))
            return false;
    }
    return true;
}
