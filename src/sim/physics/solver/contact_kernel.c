// Contacts as soft constraints, one to a lane.
//
// Normals and levers are fixed through a step, and separations follow the bodies to first order, which is
// exact for a rolling circle. Both points lie on one line, so one row of friction serves them.
#include "base/simd/cache.h"
#include "sim/physics/geometry/manifold.h"
#include "sim/physics/solver/slots.h"

#define STIFFNESS \
    (1.0f / 7) // the frequency of a contact, as a part of the rate of sub-steps; twice this for a fixed one
#define DAMPING_RATIO 10.0f
#define PUSH_SPEED 3.0f // the most at which an overlap is pushed apart
#define BATCHES_AHEAD (1 + 16 / TDI_LANES)

// One direction at one point.
typedef struct Row {
    tdi_Floats lever_a, lever_b, mass, impulse;
} Row;

typedef struct Point {
    Row row;
    tdi_Floats first_gap, gap;
    tdi_Floats total; // of its impulses in the step
} Point;

typedef struct Batch {
    uint32_t a[TDI_LANES], b[TDI_LANES];
    tdi_Floats normal_x, normal_y, mass_a, mass_b, inertia_a, inertia_b; // the last four are inverses
    Row friction;
    tdi_Floats friction_ratio, conveyor_speed;
    Point points[2];
    tdi_Floats coupling; // the speed that an impulse at one point gives the other
    bool two_points, fixed, bounces;
    tdi_Floats rebounds[2];  // the squared speed with which each should leave from a gap of 0
    tdi_Floats kicks[2];     // the impulses of the bounce
    tdi_Floats closing_pull; // the acceleration with which they are drawn together
} Batch;

_Static_assert(sizeof(Batch) <= TDI_CONTACT_LANE_BYTES * TDI_LANES, "a batch must fit its room");

int TDI_KERNEL(tdi_lane_count)(void) {
    return TDI_LANES;
}

// The velocities of a batch's bodies while its rows are solved. Linear changes are summed, and applied once.
typedef struct Pair {
    tdi_Triples a, b;
    tdi_Floats parting, pushed; // the centres' speed along the normal, and the impulse along it so far
} Pair;

TDI_LANE_FUNCTION tdi_Floats along_normal(const Batch *batch, tdi_Triples a, tdi_Triples b) {
    return (b.x - a.x) * batch->normal_x + (b.y - a.y) * batch->normal_y;
}

TDI_LANE_FUNCTION Pair load_pair(const tdi_Triple *velocities, const Batch *batch) {
    const tdi_Triples a = tdi_slots_load(velocities, batch->a), b = tdi_slots_load(velocities, batch->b);
    return (Pair){a, b, along_normal(batch, a, b), tdi_floats(0)};
}

// `slid` is the impulse of friction, along the normal turned clockwise.
TDI_LANE_FUNCTION void store_pair(tdi_Triple *velocities, const Batch *batch, Pair pair,
                                  const tdi_Floats *slid) {
    tdi_Floats x = pair.pushed * batch->normal_x, y = pair.pushed * batch->normal_y;
    if (slid) {
        x += *slid * batch->normal_y;
        y -= *slid * batch->normal_x;
    }
    tdi_slots_store(velocities, batch->a,
                    (tdi_Triples){pair.a.x - batch->mass_a * x, pair.a.y - batch->mass_a * y, pair.a.angle});
    tdi_slots_store(velocities, batch->b,
                    (tdi_Triples){pair.b.x + batch->mass_b * x, pair.b.y + batch->mass_b * y, pair.b.angle});
}

TDI_LANE_FUNCTION tdi_Floats speed_of(const Pair *pair, const Row *row, tdi_Floats linear) {
    return linear + (pair->b.angle * row->lever_b - pair->a.angle * row->lever_a);
}

TDI_LANE_FUNCTION void twist(const Batch *batch, Pair *pair, const Row *row, tdi_Floats impulse) {
    pair->a.angle -= batch->inertia_a * row->lever_a * impulse;
    pair->b.angle += batch->inertia_b * row->lever_b * impulse;
}

TDI_LANE_FUNCTION void push(const Batch *batch, Pair *pair, const Row *row, tdi_Floats impulse) {
    twist(batch, pair, row, impulse);
    pair->parting += (batch->mass_a + batch->mass_b) * impulse;
    pair->pushed += impulse;
}

// Changes a normal row's impulse to `wanted`, or to 0 if that would pull.
TDI_LANE_FUNCTION void press(const Batch *batch, Pair *pair, Row *row, tdi_Floats wanted) {
    const tdi_Floats impulse = tdi_floats_max(wanted, tdi_floats(0));
    push(batch, pair, row, impulse - row->impulse);
    row->impulse = impulse;
}

TDI_LANE_FUNCTION Row make_row(const Batch *batch, tdi_Floats lever_a, tdi_Floats lever_b,
                               tdi_Floats impulse) {
    const tdi_Floats give = batch->mass_a + batch->mass_b + batch->inertia_a * lever_a * lever_a +
                            batch->inertia_b * lever_b * lever_b;
    return (Row){lever_a, lever_b, 1 / tdi_select(give > 0, give, tdi_floats(1)), impulse};
}

// A bounce keeps the energy that it would have had at the surface, wherever within the step that was met.
TDI_LANE_FUNCTION void prepare_bounce(const tdi_Group *group, Batch *batch, tdi_Floats restitution) {
    const Pair pair = load_pair(group->velocities, batch);
    batch->closing_pull = -group->inverse_h * along_normal(batch, tdi_slots_load(group->pulls, batch->a),
                                                           tdi_slots_load(group->pulls, batch->b));
    // What gravity adds in two steps is no blow, however strong it is.
    const tdi_Floats least = tdi_floats_max(tdi_floats(group->step->settings.bounce_speed),
                                            2 * group->step->dt * batch->closing_pull);
    for (int i = 0; i < 2; i++) {
        const Point *point = &batch->points[i];
        const tdi_Floats closing = -speed_of(&pair, &point->row, pair.parting);
        const tdi_Floats squared = closing * closing + 2 * batch->closing_pull * point->first_gap;
        batch->kicks[i] = tdi_floats(0);
        batch->rebounds[i] = tdi_select(closing > least, restitution * restitution * squared, tdi_floats(0));
    }
}

// A colour's contacts lie scattered among the others.
TDI_LANE_FUNCTION void expect_contacts(const tdi_Group *group, const tdi_Seat *seats) {
    for (int lane = 0; lane < TDI_LANES && seats[lane].constraint >= 0; lane++) {
        tdi_cache_expect(&group->step->contacts.at[seats[lane].constraint]);
        tdi_cache_expect(&group->step->contacts.at[seats[lane].constraint].flags);
    }
}

TDI_LANE_FUNCTION void prepare(const tdi_Group *group, Batch *batch, const tdi_Seat *seats,
                               bool more_follow) {
    if (more_follow)
        expect_contacts(group, seats + (size_t)BATCHES_AHEAD * TDI_LANES);
    static const tdi_Contact unused;
    const tdi_Contact *contacts[TDI_LANES];
    for (int lane = 0; lane < TDI_LANES; lane++) {
        contacts[lane] =
            seats[lane].constraint < 0 ? &unused : &group->step->contacts.at[seats[lane].constraint];
        batch->a[lane] = seats[lane].a;
        batch->b[lane] = seats[lane].b;
    }
    tdi_Floats members[4][4], conveyor_speed = {0};
    for (int quad = 0; quad < 4; quad++) {
        const void *rows[TDI_LANES];
        for (int lane = 0; lane < TDI_LANES; lane++)
            rows[lane] = (const float *)contacts[lane] + 4 * quad;
        tdi_gather_members(rows, members[quad]);
    }
    for (int lane = 0; lane < TDI_LANES; lane++)
        conveyor_speed[lane] = contacts[lane]->conveyor_speed;
    const tdi_Floats x = members[0][0], y = members[0][1], *anchors = members[1], *gaps = members[2],
                     *forces = members[3];
    const tdi_Triples a = tdi_slots_load(group->masses, batch->a),
                      b = tdi_slots_load(group->masses, batch->b);
    batch->normal_x = x;
    batch->normal_y = y;
    batch->mass_a = a.x;
    batch->mass_b = b.x;
    batch->inertia_a = a.angle;
    batch->inertia_b = b.angle;
    batch->friction_ratio = members[0][2];
    batch->conveyor_speed = conveyor_speed;
    const tdi_Floats across = gaps[2] * y - gaps[3] * x, apart = gaps[2] * x + gaps[3] * y;
    for (int i = 0; i < 2; i++) {
        const tdi_Floats lever = anchors[2 * i] * y - anchors[2 * i + 1] * x;
        batch->points[i] = (Point){make_row(batch, lever, lever - across, forces[i] * group->h), gaps[i],
                                   gaps[i], tdi_floats(0)};
    }
    const tdi_Floats lever = -0.5f * ((anchors[0] + anchors[2]) * x + (anchors[1] + anchors[3]) * y);
    batch->friction = make_row(batch, lever, lever + apart, forces[2] * group->h);
    const Row *first = &batch->points[0].row, *second = &batch->points[1].row;
    batch->coupling =
        a.x + b.x + a.angle * first->lever_a * second->lever_a + b.angle * first->lever_b * second->lever_b;
    batch->two_points = contacts[0]->features[1] != TDI_NO_FEATURE;
    batch->fixed = group->step->links.at[seats[0].constraint].b < 0;
    batch->bounces = tdi_mask_bits(members[0][3] > 0) != 0;
    if (batch->bounces)
        prepare_bounce(group, batch, members[0][3]);
}

TDI_LANE_FUNCTION void warm(tdi_Triple *velocities, const Batch *batch, int count) {
    Pair pair = load_pair(velocities, batch);
    for (int i = 0; i < count; i++)
        push(batch, &pair, &batch->points[i].row, batch->points[i].row.impulse);
    twist(batch, &pair, &batch->friction, batch->friction.impulse);
    store_pair(velocities, batch, pair, &batch->friction.impulse);
}

// Solves a batch's points together, where each alone would want `scale * impulse - mass * (scale * speed +
// bias)`. A guess at the second's change, exact but for what keeps it finite, lets one round settle both.
TDI_LANE_FUNCTION void press_points(Batch *batch, Pair *pair, int count, const tdi_Floats scales[2],
                                    const tdi_Floats biases[2]) {
    Row *first = &batch->points[0].row, *second = &batch->points[1].row;
    const tdi_Floats zero = tdi_floats(0);
    const tdi_Floats alone =
        scales[0] * (first->impulse - first->mass * speed_of(pair, first, pair->parting)) -
        first->mass * biases[0];
    if (count == 1) {
        press(batch, pair, first, alone);
        return;
    }
    const tdi_Floats other =
        scales[1] * (second->impulse - second->mass * speed_of(pair, second, pair->parting)) -
        second->mass * biases[1];
    const tdi_Floats on_first = scales[0] * first->mass * batch->coupling,
                     on_second = scales[1] * second->mass * batch->coupling;
    const tdi_Floats guess =
        (other - second->impulse - on_second * (alone - first->impulse)) / (1.001f - on_first * on_second);
    const tdi_Floats impulse =
        tdi_floats_max(alone - on_first * tdi_floats_max(guess, -second->impulse), zero);
    const tdi_Floats change = impulse - first->impulse;
    press(batch, pair, first, impulse);
    press(batch, pair, second, other - on_second * change);
}

// Gives the change in the impulse of friction.
TDI_LANE_FUNCTION tdi_Floats rub(Batch *batch, Pair *pair, int count) {
    const tdi_Floats sliding =
        (pair->b.x - pair->a.x) * batch->normal_y - (pair->b.y - pair->a.y) * batch->normal_x;
    const tdi_Floats load = count == 1 ? batch->points[0].row.impulse
                                       : batch->points[0].row.impulse + batch->points[1].row.impulse;
    Row *row = &batch->friction;
    const tdi_Floats wanted = row->impulse - row->mass * speed_of(pair, row, sliding - batch->conveyor_speed);
    const tdi_Floats impulse = tdi_floats_limit(wanted, batch->friction_ratio * load),
                     slid = impulse - row->impulse;
    row->impulse = impulse;
    twist(batch, pair, row, slid);
    return slid;
}

// Points that are apart may close by their gap, and those that overlap are pushed apart by a spring.
TDI_LANE_FUNCTION void solve(tdi_Triple *velocities, Batch *batch, int count, tdi_Softness soft,
                             float inverse_h) {
    Pair pair = load_pair(velocities, batch);
    tdi_Floats scales[2], biases[2];
    for (int i = 0; i < count; i++) {
        const tdi_Floats gap = batch->points[i].gap;
        biases[i] = tdi_select(gap > 0, gap * inverse_h,
                               tdi_floats_max(gap * (soft.mass_scale * soft.rate), tdi_floats(-PUSH_SPEED)));
        scales[i] = tdi_select(gap > 0, tdi_floats(1), tdi_floats(soft.mass_scale));
    }
    press_points(batch, &pair, count, scales, biases);
    const tdi_Floats slid = rub(batch, &pair, count);
    store_pair(velocities, batch, pair, &slid);
}

TDI_LANE_FUNCTION void relax(tdi_Triple *velocities, const tdi_Triple *shifts, Batch *batch, int count,
                             float inverse_h) {
    const Pair moved = load_pair(shifts, batch);
    Pair pair = load_pair(velocities, batch);
    tdi_Floats biases[2];
    for (int i = 0; i < count; i++) {
        Point *point = &batch->points[i];
        point->gap = point->first_gap + speed_of(&moved, &point->row, moved.parting);
        biases[i] = tdi_floats_max(point->gap, tdi_floats(0)) * inverse_h;
    }
    press_points(batch, &pair, count, (tdi_Floats[2]){tdi_floats(1), tdi_floats(1)}, biases);
    for (int i = 0; i < count; i++)
        batch->points[i].total += batch->points[i].row.impulse;
    const tdi_Floats slid = rub(batch, &pair, count);
    store_pair(velocities, batch, pair, &slid);
}

// Its impulses are not kept to warm the next step, in which the bodies are parting.
TDI_LANE_FUNCTION void bounce(tdi_Triple *velocities, Batch *batch, int count) {
    Pair pair = load_pair(velocities, batch);
    for (int i = 0; i < count; i++) {
        const Point *point = &batch->points[i];
        const tdi_Floats squared = batch->rebounds[i] - 2 * batch->closing_pull * point->gap;
        const tdi_Floats target = tdi_floats_sqrt(tdi_floats_max(squared, tdi_floats(0)));
        const tdi_Floats wanted =
            batch->kicks[i] + point->row.mass * (target - speed_of(&pair, &point->row, pair.parting));
        const tdi_Floats kick = tdi_select((batch->rebounds[i] > 0) & (point->total > 0),
                                           tdi_floats_max(wanted, -point->row.impulse), tdi_floats(0));
        push(batch, &pair, &point->row, kick - batch->kicks[i]);
        batch->kicks[i] = kick;
    }
    store_pair(velocities, batch, pair, NULL);
}

TDI_LANE_FUNCTION void store(const tdi_Group *group, const Batch *batch, const tdi_Seat *seats) {
    tdi_Floats total = batch->points[0].total + batch->points[1].total;
    if (batch->bounces)
        total += batch->kicks[0] + batch->kicks[1];
    tdi_Floats results[4] = {batch->points[0].row.impulse * group->inverse_h,
                             batch->points[1].row.impulse * group->inverse_h,
                             batch->friction.impulse * group->inverse_h, total};
    // This drops the sign of a zero, and whatever has overflowed.
    for (int i = 0; i < 4; i++)
        results[i] = tdi_select(tdi_floats_abs(results[i]) < 1e30f, results[i] + 0, tdi_floats(0));
    float unused[4];
    void *rows[TDI_LANES];
    for (int lane = 0; lane < TDI_LANES; lane++)
        rows[lane] = seats[lane].constraint < 0 ? (void *)unused
                                                : (char *)&group->step->contacts.at[seats[lane].constraint] +
                                                      offsetof(tdi_Contact, forces);
    tdi_scatter_members(rows, results);
}

#define FOR_BATCHES(call)                                              \
    for (int i = first, left = count; left > 0; left--, i += stride) { \
        Batch *batch = &batches[i];                                    \
        call;                                                          \
    }

void TDI_KERNEL(tdi_contact_pass)(const tdi_Group *group, tdi_Pass pass, int begin, int end) {
    Batch *batches = group->contacts.data;
    const tdi_Seat *seats = group->contacts.seats;
    tdi_Triple *velocities = group->velocities;
    const tdi_Triple *shifts = group->shifts;
    const float inverse_h = group->inverse_h;
    const int stride = begin <= end ? 1 : -1, first = begin <= end ? begin : begin - 1,
              count = (end - begin) * stride;
    if (pass == TDI_PASS_PREPARE) {
        FOR_BATCHES(prepare(group, batch, seats + (size_t)i * TDI_LANES, left > BATCHES_AHEAD))
    } else if (pass == TDI_PASS_WARM) {
        FOR_BATCHES(batch->two_points ? warm(velocities, batch, 2) : warm(velocities, batch, 1))
    } else if (pass == TDI_PASS_SOLVE) {
        const tdi_Softness softness[] = {tdi_softness(STIFFNESS * group->rate, DAMPING_RATIO, group->h),
                                         tdi_softness(2 * STIFFNESS * group->rate, DAMPING_RATIO, group->h)};
        FOR_BATCHES(batch->two_points ? solve(velocities, batch, 2, softness[batch->fixed], inverse_h)
                                      : solve(velocities, batch, 1, softness[batch->fixed], inverse_h))
    } else if (pass == TDI_PASS_RELAX) {
        FOR_BATCHES(batch->two_points ? relax(velocities, shifts, batch, 2, inverse_h)
                                      : relax(velocities, shifts, batch, 1, inverse_h))
    } else if (pass == TDI_PASS_BOUNCE) {
        FOR_BATCHES(if (batch->bounces) bounce(velocities, batch, batch->two_points ? 2 : 1))
    } else {
        FOR_BATCHES(store(group, batch, seats + (size_t)i * TDI_LANES))
    }
}
