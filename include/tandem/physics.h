// Rigid bodies in 2D. See docs/physics.md; joints, queries and the character mover have headers of their own.
//
// What an entity with a TD_TRANSFORM does follows from its other components:
//
//   TD_VELOCITY                                moves, and touches nothing
//   TD_COLLIDER                                static: only the game moves it
//   TD_COLLIDER, TD_VELOCITY                   dynamic: falls, and is pushed
//   TD_COLLIDER, TD_VELOCITY, TD_KINEMATIC     moves and pushes dynamic bodies, but is never pushed
//
// The colliders of a body's descendants are part of it, and with a TD_BODY it needs none of its own.
// A value outside its range fails the tick with a message that names the entity and the field.
#pragma once

#include "tandem/collections.h"
#include "tandem/maths.h"
#include "tandem/types.h"

#define TD_MIN_COLLIDER_SIZE 0.005f ///< metres, of a radius, a side or an edge
#define TD_MAX_COLLIDER_SIZE 2e4f   ///< metres, of a radius or a side, and from a collider to its points
#define TD_MAX_DENSITY 1e9f
#define TD_MAX_DISTANCE 1e5f ///< of a collider: metres from the origin, along each axis
#define TD_MAX_SPEED 1e4f    ///< of a body: metres a second along each axis, and radians a second

/// The component TD_VELOCITY. A body's is that of its centre of mass. A child's is local to its parent, and
/// such a child cannot have a collider.
typedef struct td_Velocity {
    td_Vec2 linear; ///< metres a second
    float angular;  ///< radians a second, anticlockwise; the angle that it turns is kept from -pi to pi
} td_Velocity;

typedef enum td_ColliderShape {
    TD_COLLIDER_CIRCLE,
    TD_COLLIDER_BOX,
    TD_COLLIDER_CAPSULE,  ///< upright
    TD_COLLIDER_POLYGON,  ///< the inside of its TD_OUTLINE, convex or not, in either direction
    TD_COLLIDER_SEGMENTS, ///< lines through the points of its TD_OUTLINE, solid from both sides
    TD_COLLIDER_CHAIN,    ///< the same without snags, solid from the left: ground runs from left to right
    TD_COLLIDER_LOOP,     ///< a closed chain: clockwise keeps bodies out, and anticlockwise keeps them in
    TD_COLLIDER_TILES,    ///< its TD_TILES
    TD_COLLIDER_MAP,      ///< what is solid in its TD_TILE_MAP; always static
} td_ColliderShape;

/// The component TD_COLLIDER. It moves and turns with the transform, but ignores its scale.
typedef struct td_Collider {
    td_ColliderShape shape; ///< default TD_COLLIDER_CIRCLE
    float radius;           ///< of a circle or capsule; default 0.5
    td_Vec2 size;           ///< the full size of a box or a tile; `y` is a capsule's height; default <1, 1>
    td_Vec2 offset;         ///< from the entity's origin
    float density;          ///< kilograms a square metre; default 1
    float friction;         ///< a contact uses the geometric mean; default 0.6
    float restitution;      ///< 0 (no bounce, the default) to 1 (no loss); a contact uses the greater
    float conveyor_speed;   ///< metres a second at which its surface carries things, clockwise
    uint64_t layer;         ///< the layers that it is in, a bit each; default 1
    uint64_t mask;          ///< the layers that it meets, if they meet it too; default all
} td_Collider;

/// A collider of that shape, with the defaults otherwise.
static inline td_Collider td_collider(td_ColliderShape shape) {
    return (td_Collider){shape, 0.5f, {1, 1}, {0, 0}, 1, 0.6f, 0, 0, 1, UINT64_MAX};
}

/// A circle, with the defaults otherwise.
static inline td_Collider td_collider_circle(float radius) {
    td_Collider collider = td_collider(TD_COLLIDER_CIRCLE);
    collider.radius = radius;
    return collider;
}

/// A box, with the defaults otherwise.
static inline td_Collider td_collider_box(float width, float height) {
    td_Collider collider = td_collider(TD_COLLIDER_BOX);
    collider.size = td_vec2(width, height);
    return collider;
}

/// A capsule, with the defaults otherwise. `height` includes both caps.
static inline td_Collider td_collider_capsule(float radius, float height) {
    td_Collider collider = td_collider(TD_COLLIDER_CAPSULE);
    collider.radius = radius;
    collider.size.y = height;
    return collider;
}

/// The component TD_OUTLINE, for a collider that is a polygon, segments, a chain or a loop.
typedef struct td_Outline {
    td_List points; ///< of td_Vec2, in the entity's own frame
} td_Outline;

/// What a cell of TD_TILES holds. A slope is the half of the cell that has the named corner.
typedef enum td_Tile {
    TD_TILE_EMPTY,
    TD_TILE_SOLID,
    TD_TILE_ONE_WAY, ///< its top edge, solid from above
    TD_TILE_BOTTOM_LEFT,
    TD_TILE_BOTTOM_RIGHT,
    TD_TILE_TOP_LEFT,
    TD_TILE_TOP_RIGHT,
} td_Tile;

/// The component TD_TILES. Cells run right and up from the entity's origin, which is the first one's corner.
typedef struct td_Tiles {
    td_Grid cells; ///< of uint8_t, each a td_Tile
} td_Tiles;

/// The component TD_BODY: what a body may want beyond the defaults.
typedef struct td_Body {
    float mass;            ///< kilograms; default 0, for that of its colliders
    float gravity_scale;   ///< default 1
    float linear_damping;  ///< the part of its speed that it loses a second, 0 or more
    float angular_damping; ///< the same of its spin
    int32_t rate;          ///< the fewest sub-steps a second for it and all that it touches, up to 1,000
    bool fixed_rotation;
    bool bullet;       ///< never passes through dynamic bodies either, except other bullets
    bool never_sleep;  ///< nor does what it touches
    bool start_asleep; ///< counts in its first step only
} td_Body;

static inline td_Body td_body_defaults(void) {
    return (td_Body){.gravity_scale = 1};
}

/// The component TD_FORCE. It acts on a dynamic body until it is changed or removed.
typedef struct td_Force {
    td_Vec2 linear; ///< newtons, at the centre of mass
    float torque;   ///< newton metres, anticlockwise
} td_Force;

/// The singleton TD_PHYSICS_SETTINGS.
typedef struct td_PhysicsSettings {
    td_Vec2 gravity;    ///< default <0, -10>
    int32_t substeps;   ///< of the solver in a tick, 1 to 64; default 4. More make piles and chains stiffer
    float bounce_speed; ///< slower hits do not bounce; default 0.5
    float sleep_speed;  ///< bodies slower than this for half a second sleep; default 0.05, and 0 for never
} td_PhysicsSettings;

/// The message TD_CONTACT_BEGIN, to both entities if either has TD_SENSOR or TD_REPORT_CONTACTS. A handler in
/// TD_POST_UPDATE gets it in the same tick.
typedef struct td_ContactBegin {
    td_Entity other;
    td_Vec2 point;  ///< in the world
    td_Vec2 normal; ///< of length 1, from `other` towards the entity that is told
} td_ContactBegin;

/// The message TD_CONTACT_END: exactly one for each TD_CONTACT_BEGIN, whatever ends the contact.
typedef struct td_ContactEnd {
    td_Entity other; ///< may be dead
} td_ContactEnd;

/// The component TD_REPORT_HITS: its entity is sent a TD_HIT for each blow.
typedef struct td_ReportHits {
    float min_speed; ///< slower hits go unreported; default 1
} td_ReportHits;

/// The message TD_HIT. A handler in TD_POST_UPDATE gets it in the same tick.
typedef struct td_Hit {
    td_Entity other;
    td_Vec2 point;  ///< in the world
    td_Vec2 normal; ///< of length 1, from `other` towards the entity that is told
    float speed;    ///< at which they closed along the normal, in metres a second
    float impulse;  ///< newton seconds
} td_Hit;

/// Declares the systems "physics_move" and "physics_step" in the stage TD_PHYSICS and the subsystem
/// "physics". Once a world, outside a tick.
TD_API bool td_physics_install(td_World *world);

typedef struct td_Mass {
    float mass;     ///< kilograms
    float inertia;  ///< kilogram square metres, about the centre; 0 for a body that cannot turn
    td_Vec2 centre; ///< in the body's own frame
} td_Mass;

// The next four take a body or any collider that is part of it. A system needs TD_COLLIDER in `reads` for
// them, and for the last two it must run alone or have TD_VELOCITY in `writes`.

/// What a body weighs, or would if it were dynamic.
TD_API bool td_body_mass(const td_World *world, td_Entity body, td_Mass *mass);

/// False also for anything that is no body.
TD_API bool td_body_asleep(const td_World *world, td_Entity body);

/// Changes a dynamic body's velocity by a blow, in newton seconds, at a point in the world. Others ignore it.
TD_API bool td_body_push(td_World *world, td_Entity body, td_Vec2 impulse, td_Vec2 point);

/// Any change to a body's components wakes it too.
TD_API bool td_body_wake(td_World *world, td_Entity body);
