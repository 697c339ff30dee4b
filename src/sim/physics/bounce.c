#include "sim/physics/bounce.h"

// Two bodies with this many contacts each are in a crowd. Without bounce, support creeps through a crowd as
// heat does through a wall, and a deep one is crushed before it arrives; with bounce it travels as sound
// does. So contacts there are elastic, except in calming passes.
enum {
    CROWD_CONTACTS = 3
};

// The part of an overlap in a crowd that one pass removes. Removing all of it makes the crowd tremble.
#define CROWD_FIRMNESS 0.8f

typedef struct Rule {
    float dt;
    float bounce;   // the change in speed over the closing speed: 1 to 2
    float firmness; // the part of an overlap to remove
} Rule;

// How far a point should move apart. Bodies have already moved for the whole step, so a bounce also undoes
// the travel since they met, and adds what they would have travelled back.
static float wanted_shift(const tdi_Bounce *contact, Rule rule, float depth, float closing) {
    float rebound = (1 + contact->restitution) * td_minf(depth, closing * rule.dt);
    return td_maxf(rebound, rule.firmness * (depth - contact->slop));
}

static float parting(const tdi_Bounce *contact, td_Vec2 a, td_Vec2 b) {
    return td_vec2_dot(contact->normal, td_vec2_sub(b, a));
}

static void push_apart(tdi_Bounce *contact, float closing, float impulse, float push) {
    tdi_Mover *a = contact->a, *b = contact->b;
    td_Vec2 along_a = td_vec2_scale(contact->normal, a->inverse_mass);
    td_Vec2 along_b = td_vec2_scale(contact->normal, b->inverse_mass);
    a->velocity = td_vec2_sub(a->velocity, td_vec2_scale(along_a, impulse));
    a->shift = td_vec2_sub(a->shift, td_vec2_scale(along_a, push));
    b->velocity = td_vec2_add(b->velocity, td_vec2_scale(along_b, impulse));
    b->shift = td_vec2_add(b->shift, td_vec2_scale(along_b, push));
    a->struck = b->struck = true;
    contact->speed = td_maxf(contact->speed, closing);
    contact->impulse += impulse;
}

// This and the next return how far the contact moved, or will in a step.
static float bounce_without_turning(tdi_Bounce *contact, Rule rule) {
    const tdi_BouncePoint *point = contact->points;
    float depth = -(point->separation + parting(contact, contact->a->shift, contact->b->shift));
    if (depth < 0)
        return 0;
    float closing =
        td_maxf(-(point->carried + parting(contact, contact->a->velocity, contact->b->velocity)), 0);
    float shift = wanted_shift(contact, rule, depth, closing);
    push_apart(contact, closing, rule.bounce * closing * contact->mass, shift * contact->mass);
    return shift + closing * rule.dt;
}

// The impulses, none negative, that change the points' parting by `wanted`, given how much each gives way
// to an impulse on itself (`give`) and on the other (`coupling`). Taking both at once lets a box that lands
// flat rise flat. Where that would take a pull, only the point that wants more is served.
static void share_out(const float wanted[2], const float give[2], float coupling, float impulses[2]) {
    float alone[2] = {wanted[0] / give[0], wanted[1] / give[1]};
    if (wanted[0] > 0 && wanted[1] > 0) {
        float spill[2] = {coupling / give[0], coupling / give[1]}, independence = 1 - spill[0] * spill[1];
        if (independence > 1e-3f) {
            impulses[0] = (alone[0] - spill[0] * alone[1]) / independence;
            impulses[1] = (alone[1] - spill[1] * alone[0]) / independence;
            if (impulses[0] >= 0 && impulses[1] >= 0)
                return;
        }
    }
    bool second = wanted[1] > wanted[0];
    impulses[0] = second ? 0 : alone[0];
    impulses[1] = second ? alone[1] : 0;
}

static float coupling_of(const tdi_Bounce *contact, const tdi_BouncePoint *p, const tdi_BouncePoint *q) {
    return contact->a->inverse_mass + contact->b->inverse_mass +
           contact->a->inverse_inertia * p->arm_a * q->arm_a +
           contact->b->inverse_inertia * p->arm_b * q->arm_b;
}

static float bounce_with_turning(tdi_Bounce *contact, Rule rule) {
    tdi_Mover *a = contact->a, *b = contact->b;
    const tdi_BouncePoint *points = contact->points;
    float shifted = parting(contact, a->shift, b->shift), moving = parting(contact, a->velocity, b->velocity);
    float speeds[2] = {0}, shifts[2] = {0}, give[2] = {1, 1}, fastest = 0;
    for (int i = 0; i < contact->count; i++) {
        float depth =
            -(points[i].separation + shifted + (b->turn * points[i].arm_b - a->turn * points[i].arm_a));
        if (depth < 0)
            continue;
        float spinning = b->spin * points[i].arm_b - a->spin * points[i].arm_a;
        float closing = td_maxf(-(points[i].carried + moving + spinning), 0);
        fastest = td_maxf(fastest, closing);
        speeds[i] = rule.bounce * closing;
        shifts[i] = wanted_shift(contact, rule, depth, closing);
        give[i] = coupling_of(contact, &points[i], &points[i]);
    }
    float moved = td_maxf(shifts[0], shifts[1]) + fastest * rule.dt;
    if (moved == 0)
        return 0;

    float coupling = contact->count == 2 ? coupling_of(contact, &points[0], &points[1]) : 0;
    float impulses[2], pushes[2];
    share_out(speeds, give, coupling, impulses);
    share_out(shifts, give, coupling, pushes);
    push_apart(contact, fastest, impulses[0] + impulses[1], pushes[0] + pushes[1]);
    a->spin -= a->inverse_inertia * (impulses[0] * points[0].arm_a + impulses[1] * points[1].arm_a);
    b->spin += b->inverse_inertia * (impulses[0] * points[0].arm_b + impulses[1] * points[1].arm_b);
    a->turn -= a->inverse_inertia * (pushes[0] * points[0].arm_a + pushes[1] * points[1].arm_a);
    b->turn += b->inverse_inertia * (pushes[0] * points[0].arm_b + pushes[1] * points[1].arm_b);
    return moved;
}

unsigned tdi_bounce_all(tdi_Bounce *bounces, int count, tdi_Pass pass) {
    const float elastic[2] = {0, pass.calming ? 0 : 1}, firmness[2] = {1, CROWD_FIRMNESS};
    unsigned moved = 0;
    for (int i = 0; i < count; i++) {
        tdi_Bounce *contact = &bounces[pass.backwards ? count - 1 - i : i];
        bool crowded = (contact->a->contacts >= CROWD_CONTACTS) & (contact->b->contacts >= CROWD_CONTACTS);
        Rule rule = {pass.dt, 1 + td_maxf(contact->restitution, elastic[crowded]), firmness[crowded]};
        float distance =
            contact->count == 0 ? bounce_without_turning(contact, rule) : bounce_with_turning(contact, rule);
        unsigned what = TDI_MOVED_ANY | ((contact->a->shared | contact->b->shared) ? TDI_MOVED_SHARED : 0);
        moved |= distance > 0.1f * contact->slop ? what : 0;
    }
    return moved;
}
