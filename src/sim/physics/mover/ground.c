// A mover on the ground: riding it, walking along it, and steps up and down.
#include "sim/physics/mover/move.h"

#define MAX_STRIDES 16
#define PLUNGE 3      // metres a second
#define UPRIGHT 0.02f // the rise of a normal up to which it is a plain wall's
#define SHEER 0.3f    // and below which a step needs a run-up to get a hold on

// Where a collider is now. False if it has gone.
static bool pose_of(const tdi_Movers *all, td_Entity collider, tdi_Pose *pose) {
    const td_World *world = all->world;
    const tdi_BodyState *state =
        tdi_store_get(world->store, collider, world->foundation->physics.body_state->id);
    if (!state)
        return false;
    *pose = (tdi_Pose){state->position, state->angle};
    const int mover = tdi_movers_find(all, collider);
    if (mover >= 0)
        pose->position = td_vec2_add(pose->position, all->shifts[mover]);
    return true;
}

// The same sum gives `ground_point` and, a tick later, where that has gone: ground that is still carries by
// 0.
static td_Vec2 anchor_in_world(tdi_Pose pose, td_Vec2 anchor) {
    return td_vec2_add(pose.position, tdi_turned(tdi_axis_of(pose.angle), anchor));
}

void tdi_move_stand(tdi_Move *move, const tdi_Block *block) {
    td_Footing *footing = &move->footing;
    tdi_Pose pose = {0};
    pose_of(move->all, block->collider, &pose);
    const td_Vec2 offset = td_vec2_add(td_vec2_sub(move->origin, pose.position), block->point);
    footing->ground = block->collider;
    footing->ground_normal = block->normal;
    footing->ground_anchor = tdi_unturned(tdi_axis_of(pose.angle), offset);
    footing->ground_point = anchor_in_world(pose, footing->ground_anchor);
    move->on_dynamic = block->flags & TDI_PIECE_DYNAMIC;
}

// The furthest that a point of a body can have come in this tick without the game putting it elsewhere.
static float longest_ride(const tdi_Move *move, td_Entity root, td_Vec2 point) {
    const Store *store = move->all->world->store;
    const td_Velocity *velocity = tdi_store_get(store, root, TD_VELOCITY);
    const td_Transform *transform = tdi_store_get(store, root, TD_TRANSFORM);
    const float size = 2 * (td_vec2_length(move->shape.half) + move->shape.radius);
    if (!velocity || !transform)
        return size;
    const float swing = td_absf(velocity->angular) * td_vec2_distance(point, transform->position);
    return size + 2 * (td_vec2_length(velocity->linear) + swing) * move->all->dt;
}

// Its own weight drives a loose body down faster than it could fall itself. Slower sinking, as of a bridge,
// it follows all the same, so as to keep its footing.
static bool falls_away(const tdi_Move *move, td_Entity root, float rises, float rose) {
    tdi_Columns columns;
    return rises < -PLUNGE && rises - rose < 1.1f * tdi_move_height(move, move->gravity) * move->all->dt &&
           tdi_columns_find(move->all->world, root, &columns) >= 0 && columns.role == TDI_ROLE_DYNAMIC;
}

void tdi_move_ride(tdi_Move *move) {
    td_Footing *footing = &move->footing;
    const float rose = tdi_move_height(move, footing->ground_velocity);
    tdi_Pose pose;
    footing->ground_velocity = td_vec2(0, 0);
    if (!pose_of(move->all, footing->ground, &pose))
        return;
    const td_Vec2 point = anchor_in_world(pose, footing->ground_anchor);
    const td_Vec2 ride = td_vec2_sub(point, footing->ground_point);
    if (ride.x == 0 && ride.y == 0)
        return;
    const td_Entity root = tdi_root_of(move->all->world->store, footing->ground, &pose);
    if (!(td_vec2_length(ride) <= longest_ride(move, root, point))) {
        footing->ground = 0;
        return;
    }
    const td_Vec2 velocity = td_vec2_scale(ride, 1 / move->all->dt);
    if (falls_away(move, root, tdi_move_height(move, velocity), rose)) {
        footing->ground = 0;
        footing->ground_velocity = tdi_flattened(velocity, move->settings.up);
        move->velocity = tdi_along(move->velocity, move->settings.up,
                                   td_minf(rose, 0) * (tdi_move_height(move, move->velocity) <= 0));
        return;
    }
    tdi_move_shove(move, ride, root);
    footing->ground_point = point;
    footing->ground_velocity = velocity;
}

// The height of what is under its lowest point, or would be.
static float sole_of(const tdi_Move *move) {
    return tdi_move_height(move, td_vec2_add(move->at, move->shape.position)) -
           tdi_move_extent(move, move->settings.up) - move->skin;
}

// The highest that it can step. A round foot may stand on a corner that is above its sole.
static float highest_step(const tdi_Move *move) {
    const float ground = tdi_move_height(move, td_vec2_sub(move->footing.ground_point, move->origin));
    return td_maxf(sole_of(move), ground) + move->settings.step_height;
}

// A round foot meets the corner of a step at a steep angle, though the step's top is level. If so, the block
// takes the normal of the top.
static bool is_on_corner(const tdi_Move *move, tdi_Block *block) {
    if (tdi_move_height(move, block->normal) <= UPRIGHT)
        return false;
    const float inwards = td_vec2_dot(block->normal, move->right) > 0 ? -move->skin : move->skin;
    const td_Vec2 above =
        tdi_along(tdi_along(block->point, move->right, inwards), move->settings.up, 4 * move->skin);
    td_Vec2 top;
    if (!tdi_move_sound(move, above, 8 * move->skin, &top))
        return false;
    block->normal = top;
    return true;
}

// It rolls down off a corner only where there is ground below. Off a cliff it falls.
static bool holds_corner(const tdi_Move *move, td_Vec2 at, float heading, tdi_Block *block) {
    const float drop =
        tdi_move_extent(move, move->settings.up) + move->settings.snap_distance + 2 * move->skin;
    const bool leaving = heading * td_vec2_dot(block->normal, move->right) > 0;
    td_Vec2 below;
    return move->footing.ground && tdi_move_height(move, block->point) <= highest_step(move) + move->skin &&
           (!leaving || tdi_move_sound(move, td_vec2_add(at, move->shape.position), drop, &below)) &&
           is_on_corner(move, block);
}

// Whether something else stops it from sliding down a steep slope at once: the floor, or the other side of a
// cleft. If so, that becomes the block.
static bool is_wedged(const tdi_Move *move, td_Vec2 at, tdi_Block *block) {
    const td_Vec2 downhill =
        td_vec2_normalized(tdi_flattened(td_vec2_negate(move->settings.up), block->normal));
    tdi_Block other;
    if (!tdi_move_cast(move, at, downhill, move->skin, 0, &other))
        return false;
    if (!tdi_move_is_walkable(move, other.normal)) {
        if (td_vec2_dot(other.normal, move->right) * td_vec2_dot(block->normal, move->right) >= 0)
            return false;
        other.normal = move->settings.up;
    }
    *block = other;
    return true;
}

bool tdi_move_settle(tdi_Move *move, float depth, float heading) {
    const td_Vec2 down = td_vec2_negate(move->settings.up);
    tdi_Block block;
    if (!tdi_move_cast(move, move->at, down, depth, 0, &block))
        return false;
    const float closing = tdi_move_height(move, block.normal);
    const td_Vec2 at =
        block.distance * closing > move->skin / 8 ? tdi_along(move->at, down, block.distance) : move->at;
    if (!tdi_move_is_walkable(move, block.normal) && !holds_corner(move, at, heading, &block) &&
        !is_wedged(move, at, &block))
        return false;
    move->at = at;
    tdi_move_stand(move, &block);
    return true;
}

// Goes up, forwards and down again. Gives how far forwards, or 0 if `wall` is no step.
static float step_up(tdi_Move *move, td_Vec2 forwards, float wanted, const tdi_Block *wall) {
    const td_Vec2 up = move->settings.up;
    const float highest = highest_step(move);
    float lift = highest - sole_of(move);
    tdi_Block block;
    if (tdi_move_cast(move, move->at, up, lift, 0, &block))
        lift = block.distance;
    if (lift <= 0)
        return 0;
    const td_Vec2 raised = tdi_along(move->at, up, lift);
    float stride = td_minf(wanted, tdi_move_extent(move, forwards));
    if (tdi_move_height(move, wall->normal) < SHEER)
        stride = td_maxf(stride, 3 * move->skin);
    // A step with a sloping face has its top further on, so longer strides are tried. What can be pushed is
    // not.
    const float longest = wall->flags & TDI_PIECE_DYNAMIC ? 0 : move->settings.step_height;
    for (;;) {
        const bool stopped = tdi_move_cast(move, raised, forwards, stride, 0, &block);
        if (stopped && block.distance < move->skin)
            return 0;
        stride = stopped ? block.distance : stride;
        const td_Vec2 over = tdi_along(raised, forwards, stride);
        if (!tdi_move_cast(move, over, td_vec2_negate(up), lift, 0, &block)) {
            move->at = tdi_along(over, up, -lift);
            return stride;
        }
        if (tdi_move_height(move, block.point) > highest + move->skin / 2)
            return 0;
        if (tdi_move_is_walkable(move, block.normal) || is_on_corner(move, &block)) {
            move->at = tdi_along(over, up, -td_maxf(block.distance, 0));
            tdi_move_stand(move, &block);
            return stride;
        }
        if (stopped || stride >= longest)
            return 0;
        stride = td_maxf(2 * stride, 3 * move->skin);
    }
}

bool tdi_move_walk(tdi_Move *move, float distance) {
    const float heading = distance > 0 ? 1.0f : distance < 0 ? -1.0f : 0;
    float left = td_absf(distance), rise = 0;
    for (int i = 0; i < MAX_STRIDES && left > 0; i++) {
        const td_Vec2 normal = move->footing.ground_normal;
        const td_Vec2 direction = {heading * normal.y, -heading * normal.x};
        tdi_Block block;
        const bool stopped = tdi_move_cast(move, move->at, direction, left, 0, &block);
        const float gone = stopped ? td_maxf(block.distance, 0) : left;
        move->at = tdi_along(move->at, direction, gone);
        rise = td_maxf(tdi_move_height(move, direction) * gone, 0);
        left -= gone;
        if (!stopped)
            break;
        if (tdi_move_is_walkable(move, block.normal)) {
            tdi_move_stand(move, &block);
            continue;
        }
        const bool may_step = move->settings.step_height > 0;
        const float stride = may_step ? step_up(move, td_vec2_scale(move->right, heading), left, &block) : 0;
        if (stride == 0) {
            tdi_move_bump(move, &block);
            break;
        }
        left -= stride;
    }
    // It may have gone on uphill past a crest.
    const float snap = move->settings.snap_distance;
    return tdi_move_settle(move, (snap > 0 ? snap + rise : 0) + move->skin, heading);
}
