// Moving and colliding circles and boxes. See docs/collision.md.
//
// What an entity with a TD_TRANSFORM does follows from its other components:
//
//   TD_VELOCITY                                moves, and touches nothing
//   TD_COLLIDER                                static: never moves, and nothing tunnels through it
//   TD_COLLIDER, TD_VELOCITY                   dynamic: moves and bounces
//   TD_COLLIDER, TD_VELOCITY, TD_KINEMATIC     moves and pushes dynamic bodies, but is never pushed
//
// A value outside its range fails the tick with a message that names the entity and the field.
#pragma once

#include "tandem/maths.h"
#include "tandem/types.h"

#define TD_MIN_COLLIDER_SIZE 1e-4f ///< metres, of a radius or a side
#define TD_MAX_COLLIDER_SIZE 1e6f  ///< metres, of a radius or a side
#define TD_MIN_DENSITY 1e-6f
#define TD_MAX_DENSITY 1e9f
#define TD_MAX_DISTANCE 1e9f ///< metres from the origin, along each axis
#define TD_MAX_SPEED 1e6f    ///< metres a second along each axis, and radians a second

/// The component TD_VELOCITY. A child's is local to its parent, and such a child cannot have a collider.
typedef struct td_Velocity {
    td_Vec2 linear; ///< metres a second
    float angular;  ///< radians a second, anticlockwise; the angle that it turns is kept from -pi to pi
} td_Velocity;

typedef enum td_ColliderShape {
    TD_COLLIDER_CIRCLE,
    TD_COLLIDER_BOX,
} td_ColliderShape;

/// The component TD_COLLIDER. It is centred on the transform and turns with it, but ignores its scale.
typedef struct td_Collider {
    td_ColliderShape shape; ///< default TD_COLLIDER_CIRCLE
    float radius;           ///< of a circle; default 0.5
    td_Vec2 size;           ///< of a box: its full width and height; default <1, 1>
    float density;          ///< kilograms a square metre; default 1
    float restitution;      ///< 0 (no bounce, the default) to 1 (no loss); a contact uses the greater
    uint64_t layer;         ///< the layers that it is in, a bit each; default 1
    uint64_t mask;          ///< the layers that it hits, if they hit it too; default all
} td_Collider;

/// A circle, with the defaults otherwise.
static inline td_Collider td_collider_circle(float radius) {
    return (td_Collider){TD_COLLIDER_CIRCLE, radius, {1, 1}, 1, 0, 1, UINT64_MAX};
}

/// A box, with the defaults otherwise.
static inline td_Collider td_collider_box(float width, float height) {
    return (td_Collider){TD_COLLIDER_BOX, 0.5f, {width, height}, 1, 0, 1, UINT64_MAX};
}

/// The component TD_REPORT_HITS: its entity is sent a TD_HIT for each bounce.
typedef struct td_ReportHits {
    float min_speed; ///< slower hits go unreported; default 0, which reports a resting contact every tick
} td_ReportHits;

/// The message TD_HIT. A handler in TD_POST_UPDATE gets it in the same tick, in an order that is the same
/// on every machine.
typedef struct td_Hit {
    td_Entity other;
    td_Vec2 point;  ///< in the world
    td_Vec2 normal; ///< of length 1, from `other` towards the entity that is told
    float speed;    ///< at which they closed along the normal, in metres a second
    float impulse;  ///< newton seconds
} td_Hit;

typedef struct td_PhysicsOptions {
    int substeps;   ///< whole steps a tick, 1 to 64; default 1. For bodies that are fast for their size
    int iterations; ///< the most rounds over the contacts in a step, 1 to 64; default 4. For deep crowds
} td_PhysicsOptions;

TD_API td_PhysicsOptions td_physics_defaults(void);

/// Declares the systems "physics_move" and "physics_collide" in the stage TD_PHYSICS and the subsystem
/// "physics". Once a world, outside a tick. Null options mean the defaults.
TD_API bool td_physics_install(td_World *world, const td_PhysicsOptions *options);
