#include "sim/physics/mover/press.h"

#include "sim/physics/geometry/form.h"
#include "sim/physics/limits.h"
#include "tandem/mover.h"

// Of what a body seems to weigh where it is trodden on. More would drive it into what it lies on.
#define MOST_LOAD 10
#define LEAST_LIFT 0.1f   // metres a second
#define OUT_OF_REACH 1e3f // metres

// A point of a body, in one direction.
typedef struct Handle {
    td_Vec2 direction;
    float lever;
    float speed;
    float mass; // the impulse that adds a metre a second
} Handle;

static Handle handle_at(const tdi_StepBody *body, td_Vec2 arm, td_Vec2 direction) {
    const float lever = td_vec2_cross(arm, direction);
    return (Handle){direction, lever, td_vec2_dot(body->velocity, direction) + body->spin * lever,
                    1 / (body->inverse_mass + body->inverse_inertia * lever * lever)};
}

// The movers' own system has not yet checked the numbers that a force comes from, so NaN must do nothing.
static void apply(tdi_StepBody *body, Handle handle, float force, float dt) {
    if (!(force > 0))
        return;
    force = td_minf(force, handle.mass * TD_MAX_SPEED / dt);
    body->acceleration =
        td_vec2_add(body->acceleration, td_vec2_scale(handle.direction, force * body->inverse_mass));
    body->angular_acceleration += force * handle.lever * body->inverse_inertia;
}

static float mass_of(const Store *store, td_Entity mover) {
    const td_Body *options = tdi_store_get(store, mover, TD_BODY);
    const td_Collider *collider = tdi_store_get(store, mover, TD_COLLIDER);
    if (options && options->mass > 0)
        return options->mass;
    if (!collider)
        return 0;
    const tdi_Convex shape = tdi_plain_convex(collider);
    return collider->density * tdi_plain_extent(&shape).area;
}

static void weigh(const tdi_Step *step, tdi_StepBody *body, td_Entity mover, const td_Footing *footing) {
    const td_Body *options = tdi_store_get(step->store, mover, TD_BODY);
    const td_Vec2 up = ((const td_Mover *)tdi_store_get(step->store, mover, TD_MOVER))->up;
    const td_Vec2 arm = td_vec2_sub(footing->ground_point, body->centre);
    if (!(td_vec2_length(arm) <= 2 * body->reach && td_vec2_length(up) <= 2 * TDI_MAX_FACTOR))
        return;
    const Handle ground = handle_at(body, arm, td_vec2_negate(td_vec2_normalized(up)));
    const float mass = mass_of(step->store, mover);
    const float pull =
        td_vec2_dot(step->settings.gravity, ground.direction) * (options ? options->gravity_scale : 1);
    apply(body, ground, td_minf(mass, MOST_LOAD * ground.mass) * pull, step->dt);
    if (footing->landing_speed > 0)
        apply(body, ground,
              (footing->landing_speed - ground.speed) * ground.mass * (mass / (mass + ground.mass)) /
                  step->dt,
              step->dt);
}

// The force that would bring the body to the speed that the game wants of the mover.
static bool push(const tdi_Step *step, tdi_StepBody *body, const tdi_Contact *contact, td_Entity mover,
                 const td_Footing *footing) {
    const td_Velocity *own = tdi_store_get(step->store, mover, TD_VELOCITY);
    const td_Mover *settings = tdi_store_get(step->store, mover, TD_MOVER);
    const Handle side = handle_at(body, td_vec2_lerp(contact->anchors[0], contact->anchors[1], 0.5f),
                                  td_vec2_negate(contact->normal));
    const float speed = td_vec2_dot(td_vec2_add(own->linear, footing->ground_velocity), side.direction);
    const float gap = td_maxf(td_minf(contact->separations[0], contact->separations[1]) - TDI_SLOP, 0);
    const float closing = speed - gap / step->dt - td_maxf(side.speed, 0);
    if (!(closing > 0 && settings->push_force > 0))
        return false;
    apply(body, side, td_minf(closing * side.mass / step->dt, settings->push_force), step->dt);
    return true;
}

// A mover stands still in the step, but must not hold down a lift or a seesaw that carries it.
// One that it has just stopped has no speed left, but it has risen by the mover's skin.
static void give_way(const tdi_StepBody *body, tdi_Contact *contact, const td_Footing *footing) {
    if (td_vec2_dot(footing->ground_velocity, contact->normal) <= LEAST_LIFT &&
        handle_at(body, contact->anchors[0], contact->normal).speed <= LEAST_LIFT)
        return;
    contact->separations[0] = contact->separations[1] = OUT_OF_REACH;
    contact->forces[0] = contact->forces[1] = contact->forces[2] = 0;
}

// A mover acts once on a body, however many of its pieces it touches. Past this many movers, it may act
// again.
#define REMEMBERED 16

typedef struct Actors {
    td_Entity movers[REMEMBERED];
    int count;
} Actors;

static bool has_acted(const Actors *actors, td_Entity mover) {
    for (int i = 0; i < actors->count && i < REMEMBERED; i++)
        if (actors->movers[i] == mover)
            return true;
    return false;
}

static void press_body(const tdi_Step *step, uint32_t index) {
    tdi_StepBody *body = &step->bodies.at[index];
    const tdi_Run owned = step->owned.at[index];
    Actors actors;
    actors.count = 0;
    for (uint32_t i = owned.first; i < owned.first + owned.count; i++) {
        const int32_t other = tdi_link_flip(step->links.at[i].b);
        if (other < 0 || !(step->bodies.at[other].flags & TDI_BODY_HELD))
            continue;
        tdi_Contact *contact = &step->contacts.at[i];
        const td_Entity mover = step->entities.at[other];
        const td_Footing *footing = tdi_store_get(step->store, mover, TD_FOOTING);
        const bool stands = footing->ground == step->pieces.at[contact->a].entity;
        if (!has_acted(&actors, mover) && (stands || push(step, body, contact, mover, footing))) {
            actors.movers[actors.count++ % REMEMBERED] = mover;
            if (stands)
                weigh(step, body, mover, footing);
        }
        if (stands)
            give_way(body, contact, footing);
    }
}

void tdi_movers_press(const tdi_Step *step, const tdi_Chunk *chunk) {
    for (uint32_t i = 0; i < chunk->bodies.count; i++)
        press_body(step, chunk->bodies.first + i);
}
