// The character mover. See docs/mover.md.
//
// An entity with TD_TRANSFORM, TD_VELOCITY, TD_MOVER and a TD_COLLIDER that is a capsule, box or circle goes
// where its velocity says, and slides along what is in the way. The game writes the velocity; physics adds
// gravity and takes out what was blocked. Of a TD_BODY, `mass` and `gravity_scale` count.
#pragma once

#include "tandem/maths.h"
#include "tandem/types.h"

/// The component TD_MOVER. On the ground, its velocity across `up` is its speed along the surface, and any
/// velocity along `up` is a jump.
typedef struct td_Mover {
    td_Vec2 up;          ///< default <0, 1>; <0, 0> for a game seen from above, without ground or gravity
    float max_slope;     ///< radians, up to 1.5; steeper ground is a wall. Default 0.8, just over 45 degrees
    float step_height;   ///< of the highest ledge that it walks onto; default 0.25
    float snap_distance; ///< of the deepest drop that it follows without leaving the ground; default 0.25
    float push_force;    ///< the most newtons with which it pushes dynamic bodies; default 50
    bool drop_through;   ///< one-way platforms do not hold it; one tick is enough to leave one
} td_Mover;

static inline td_Mover td_mover_defaults(void) {
    return (td_Mover){{0, 1}, 0.8f, 0.25f, 0.25f, 50, false};
}

/// The component TD_FOOTING, which the engine keeps for each mover: what its last move found. Normals point
/// at the mover.
typedef struct td_Footing {
    td_Entity ground;  ///< the collider that it stands on, or none
    td_Entity wall;    ///< the last that it ran into sideways, or none
    td_Entity ceiling; ///< the same overhead
    td_Vec2 ground_normal;
    td_Vec2 wall_normal;
    td_Vec2 ground_velocity; ///< at which it is carried, on top of its own; a jump keeps it until it lands
    td_Vec2 ground_point;    ///< where it stands, in the world
    td_Vec2 ground_anchor;   ///< the same in the frame of `ground`
    td_Vec2 position;        ///< where the move left it
    float air_time;          ///< seconds since it last stood
    float landing_speed;     ///< in the tick in which it lands, how fast it fell; otherwise 0
    bool crushed;            ///< it is inside something, and found no way out
} td_Footing;
