// What a mover does to the bodies that it touches.
#include "sim/physics/mover/move.h"
#include "tandem/world.h"

// Of what a body seems to weigh where it is trodden on. More would drive it through what it lies on.
#define MOST_LOAD 10
// Of gravity. Ground that gains speed downwards this fast is falling, and bears nothing.
#define FREE_FALL 0.9f

// A point of a body, in one direction.
typedef struct Response {
    float speed;
    float mass; // the impulse that adds a metre a second
} Response;

static bool respond(const td_World *world, td_Entity body, td_Vec2 point, td_Vec2 direction, Response *response) {
    const td_Transform *transform = tdi_store_get(world->store, body, TD_TRANSFORM);
    const td_Velocity *velocity = tdi_store_get(world->store, body, TD_VELOCITY);
    td_Mass mass;
    if (!td_body_mass(world, body, &mass))
        return false;
    const td_Vec2 arm =
        td_vec2_sub(td_vec2_sub(point, transform->position), tdi_turned(tdi_axis_of(transform->angle), mass.centre));
    const float lever = td_vec2_cross(arm, direction);
    const float turning = mass.inertia > 0 ? mass.mass * lever * lever / mass.inertia : 0;
    *response = (Response){td_vec2_dot(velocity->linear, direction) + velocity->angular * lever,
                           mass.mass / (1 + turning)};
    return true;
}

static bool push(td_World *world, const tdi_Move *move, const tdi_Bump *bump) {
    const td_Vec2 away = td_vec2_negate(bump->normal);
    Response body;
    if (!respond(world, bump->body, bump->point, away, &body))
        return false;
    const float impulse = td_minf((bump->speed - body.speed) * body.mass, move->settings.push_force * move->all->dt);
    if (bump->dynamic && impulse > 0) {
        if (!td_body_push(world, bump->body, td_vec2_scale(away, impulse), bump->point))
            return false;
        body.speed += impulse / body.mass;
    }
    const float lost = td_vec2_dot(bump->lost, away), spare = body.speed - (bump->speed - lost);
    if (lost > 0 && spare > 0) {
        td_Velocity *own = tdi_store_get_mut(world->store, move->entity, TD_VELOCITY);
        own->linear = tdi_along(own->linear, bump->lost, td_minf(spare / lost, 1));
    }
    return true;
}

static bool weigh(td_World *world, const tdi_Move *move) {
    const td_Footing *footing = &move->footing;
    const td_Vec2 down = td_vec2_negate(move->settings.up);
    const float pull = td_vec2_dot(move->gravity, down) * move->all->dt;
    const bool still = move->at.x == 0 && move->at.y == 0 && footing->landing_speed == 0;
    if (still && td_body_asleep(world, move->dynamic_ground))
        return true;
    td_Mass own;
    Response body;
    if (!td_body_mass(world, move->entity, &own) ||
        !respond(world, move->dynamic_ground, footing->ground_point, down, &body))
        return false;
    float impulse = -move->ground_gain < FREE_FALL * pull ? td_minf(own.mass, MOST_LOAD * body.mass) * pull : 0;
    if (footing->landing_speed > td_maxf(body.speed, 0) && own.mass > 0)
        impulse += (footing->landing_speed - body.speed) * body.mass * (own.mass / (own.mass + body.mass));
    return impulse <= 0 ||
           td_body_push(world, move->dynamic_ground, td_vec2_scale(down, impulse), footing->ground_point);
}

bool tdi_move_press(td_World *world, const tdi_Move *move) {
    for (int i = 0; i < move->bump_count; i++)
        if (!push(world, move, &move->bumps[i]))
            return false;
    return !move->dynamic_ground || weigh(world, move);
}
