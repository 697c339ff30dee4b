// The course of a move, and the part of it that is in the air.
#include "sim/physics/mover/move.h"

#include <float.h>

#define MAX_SLIDES 6
#define LEAST_JUMP 1e-3f // metres a second, on top of rounding
#define DROP_SKINS 3     // how far it is put into a one-way platform, which then no longer holds it

static bool has_up(const tdi_Move *move) {
    return move->settings.up.x != 0 || move->settings.up.y != 0;
}

static td_Vec2 from_parts(const tdi_Move *move, float across, float upwards) {
    return tdi_along(td_vec2_scale(move->right, across), move->settings.up, upwards);
}

static float no_more_than(float value, float limit) {
    return td_clampf(value, td_minf(limit, 0), td_maxf(limit, 0));
}

// Games set the speed across anew in each tick. If a slope turned it into speed up or down, that would add
// up, so each part can only shrink. Down a steep slope the speed stays that of a free fall, of which the path
// takes its share.
static td_Vec2 velocity_after(const tdi_Move *move, td_Vec2 velocity, td_Vec2 normal) {
    if (td_vec2_dot(velocity, normal) >= 0)
        return velocity;
    const td_Vec2 flat = tdi_flattened(velocity, normal);
    if (!has_up(move))
        return flat;
    const float across = td_vec2_dot(velocity, move->right), upwards = tdi_move_height(move, velocity);
    if (tdi_move_height(move, normal) >= 0)
        return from_parts(move, across * td_vec2_dot(normal, move->right) < 0 ? 0 : across, upwards);
    return from_parts(move, no_more_than(td_vec2_dot(flat, move->right), across),
                      no_more_than(tdi_move_height(move, flat), upwards));
}

// It gains no height from running at a steep slope.
static td_Vec2 path_after(const tdi_Move *move, td_Vec2 path, td_Vec2 normal) {
    const float rise = tdi_move_height(move, normal), lean = td_vec2_dot(normal, move->right);
    const float across = td_vec2_dot(path, move->right), upwards = tdi_move_height(move, path);
    if (rise <= 0 || tdi_move_is_walkable(move, normal) || across * lean >= 0)
        return tdi_flattened(path, normal);
    return upwards > 0 ? from_parts(move, -upwards * rise / lean, upwards)
                       : tdi_flattened(from_parts(move, 0, upwards), normal);
}

// How fast what it ran into draws back.
static float retreat_of(const tdi_Move *move, const tdi_Block *block) {
    const tdi_Movers *all = move->all;
    const td_Velocity *velocity = tdi_store_get(all->world->store, block->root, TD_VELOCITY);
    const int mover = tdi_movers_find(all, block->root);
    if (!velocity)
        return 0;
    return -td_vec2_dot(mover < 0 ? velocity->linear : td_vec2_scale(all->shifts[mover], 1 / all->dt),
                        block->normal);
}

void tdi_move_bump(tdi_Move *move, const tdi_Block *block) {
    td_Footing *footing = &move->footing;
    const td_Vec2 normal = block->normal;
    if (tdi_move_is_walkable(move, td_vec2_negate(normal))) {
        footing->ceiling = block->collider;
    } else {
        footing->wall = block->collider;
        footing->wall_normal = normal;
        if (block->flags & TDI_PIECE_DYNAMIC)
            return; // the next step pushes it at this speed
    }
    td_Vec2 after = velocity_after(move, move->velocity, normal);
    if (!footing->ground)
        footing->ground_velocity = velocity_after(move, footing->ground_velocity, normal);
    else if (td_vec2_dot(move->velocity, normal) < 0)
        after = td_vec2(0, 0);
    const td_Vec2 lost = td_vec2_sub(move->velocity, after);
    const float spare = retreat_of(move, block) + td_vec2_dot(footing->ground_velocity, normal);
    const float blocked = -td_vec2_dot(lost, normal);
    move->velocity = spare > 0 && blocked > 0 ? tdi_along(after, lost, td_minf(spare / blocked, 1)) : after;
}

// Walks on for the rest of the tick. Ground that moves has done so already, so `drift` still counts.
static void land(tdi_Move *move, td_Vec2 drift, float time_left) {
    move->footing.landing_speed = td_maxf(-tdi_move_height(move, move->velocity), 0);
    move->velocity = from_parts(move, td_vec2_dot(move->velocity, move->right), 0);
    const float speed = td_vec2_dot(td_vec2_add(move->velocity, drift), move->right);
    move->footing.ground_velocity = from_parts(move, 0, move->on_dynamic ? -move->footing.landing_speed : 0);
    if (speed != 0 && !tdi_move_walk(move, speed * time_left)) {
        move->footing.ground = 0;
        move->footing.ground_velocity = drift;
    }
}

// Half of gravity comes before the move and half after, so that a jump is the same parabola at any tick rate.
static void fly(tdi_Move *move) {
    const float dt = move->all->dt;
    move->velocity = tdi_along(move->velocity, move->gravity, dt / 2);
    td_Vec2 path = td_vec2_scale(td_vec2_add(move->velocity, move->footing.ground_velocity), dt);
    td_Vec2 last_normal = {0, 0};
    float time_left = dt;
    for (int i = 0; i < MAX_SLIDES; i++) {
        const float length = td_vec2_length(path);
        if (length < FLT_EPSILON)
            break;
        const td_Vec2 direction = td_vec2_scale(path, 1 / length);
        tdi_Block block;
        if (!tdi_move_cast(move, move->at, direction, length, 0, &block)) {
            move->at = td_vec2_add(move->at, path);
            break;
        }
        const float gone = td_maxf(block.distance, 0);
        move->at = tdi_along(move->at, direction, gone);
        time_left *= 1 - gone / length;
        const bool falling = tdi_move_height(move, move->velocity) <= 0;
        const bool walkable = tdi_move_is_walkable(move, block.normal);
        if (falling && walkable)
            tdi_move_stand(move, &block);
        else if (falling && tdi_move_height(move, block.normal) > 0.01f)
            tdi_move_settle(move, move->skin, 0);
        if (move->footing.ground) {
            land(move, move->footing.ground_velocity, time_left);
            return;
        }
        if (!walkable)
            tdi_move_bump(move, &block);
        path = path_after(move, td_vec2_scale(direction, length - gone), block.normal);
        if (td_vec2_dot(path, last_normal) < -1e-4f * length) {
            // In a corner.
            if (!has_up(move) || !falling)
                move->velocity = td_vec2(0, 0);
            break;
        }
        last_normal = block.normal;
    }
    move->velocity = tdi_along(move->velocity, move->gravity, dt / 2);
}

// Of the ground's speed, the part along `up` becomes its own, as far as it is within these bounds.
static void leave_ground(tdi_Move *move, td_Vec2 carried, float least, float most) {
    move->footing.ground = 0;
    move->footing.ground_velocity = from_parts(move, td_vec2_dot(carried, move->right), 0);
    move->velocity =
        tdi_along(move->velocity, move->settings.up, td_clampf(tdi_move_height(move, carried), least, most));
}

static void jump(tdi_Move *move, float belt) {
    // It has been carried for this tick already, except by a belt.
    const td_Vec2 carried = move->footing.ground_velocity, drift = from_parts(move, belt, 0);
    move->footing.ground = 0;
    move->footing.ground_velocity = drift;
    fly(move);
    if (!move->footing.ground && !move->footing.ceiling)
        leave_ground(move, carried, 0, FLT_MAX);
}

// False if what it stands on is not one-way.
static bool drop(tdi_Move *move) {
    const float depth = DROP_SKINS * move->skin / tdi_move_height(move, move->footing.ground_normal);
    tdi_Block block;
    if (tdi_move_cast(move, move->at, td_vec2_negate(move->settings.up), depth, 0, &block))
        return false;
    move->at = tdi_along(move->at, move->settings.up, -depth);
    return true;
}

static void move_on_ground(tdi_Move *move) {
    td_Footing *footing = &move->footing;
    const td_Collider *ground = tdi_store_get(move->all->world->store, footing->ground, TD_COLLIDER);
    const float belt = ground && td_absf(ground->conveyor_speed) <= TD_MAX_SPEED ? ground->conveyor_speed : 0;
    const td_Vec2 tangent = {footing->ground_normal.y, -footing->ground_normal.x};
    const float across = td_vec2_dot(move->velocity, move->right);
    footing->ground_velocity = tdi_along(footing->ground_velocity, tangent, belt);
    if (tdi_move_height(move, move->velocity) > LEAST_JUMP + 1e-5f * td_absf(across) ||
        tdi_move_height(move, move->gravity) > 0) {
        jump(move, belt * td_vec2_dot(tangent, move->right));
        return;
    }
    move->velocity = from_parts(move, across, 0);
    if (tdi_move_walk(move, (across + belt) * move->all->dt))
        return;
    const bool dropped = move->settings.drop_through && drop(move);
    leave_ground(move, footing->ground_velocity, -FLT_MAX, dropped ? 0 : FLT_MAX);
}

void tdi_move_run(tdi_Move *move) {
    td_Footing *footing = &move->footing;
    if (footing->ground && !tdi_move_is_walkable(move, footing->ground_normal))
        footing->ground = 0;
    if (footing->ground)
        tdi_move_ride(move);
    if (!footing->ground && move->all->has_maps)
        tdi_move_unbury(move);
    tdi_move_get_clear(move);
    if (footing->ground)
        move_on_ground(move);
    else
        fly(move);
    footing->air_time = footing->ground || !has_up(move) ? 0 : footing->air_time + move->all->dt;
    if (!footing->ground)
        footing->ground_normal = footing->ground_point = footing->ground_anchor = td_vec2(0, 0);
}
