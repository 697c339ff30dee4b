// Worlds and bodies for the physics tests.
#pragma once

#include "support/fuzz.h"
#include "support/test.h"
#include "tandem/physics.h"
#include "tandem/system.h"
#include "tandem/transform.h"
#include "tandem/world.h"

#define DT (1.0 / 60)

#define assert_close(value, expected, tolerance)                             \
    do {                                                                     \
        double actual_ = (value), wanted_ = (expected);                      \
        if (!(__builtin_fabs(actual_ - wanted_) <= (tolerance)))             \
            fail_msg("%s is %.9g; expected %.9g", #value, actual_, wanted_); \
    } while (0)

// Null options mean the defaults.
td_World *physics_world(const td_WorldOptions *options);
void run_ticks(td_World *world, int ticks);

td_Collider bouncy(td_Collider collider, float restitution);
td_Entity spawn_static(td_World *world, td_Collider collider, td_Vec2 position, float angle);
td_Entity spawn_dynamic(td_World *world, td_Collider collider, td_Vec2 position, td_Vec2 velocity);

// Four walls whose inner faces are `half` from the origin.
void spawn_walls(td_World *world, float half, float thickness);

// Uniform in the square from -half to half.
td_Vec2 random_point(td_Random *random, float half);

// A circle or a box, from `size` to twice that across.
td_Collider random_collider(td_Random *random, float size);

// Static, kinematic and dynamic shapes that turn and overlap, from 0.1 to 30 across, about `centre`.
void spawn_medley(td_World *world, td_Random *random, int count, td_Vec2 centre, float half);

td_Vec2 position_of(const td_World *world, td_Entity entity);
td_Velocity velocity_of(const td_World *world, td_Entity entity);

// Of all bodies that move.
typedef struct Totals {
    double mass, momentum[2], energy;
    double farthest; // from the origin along either axis
} Totals;

Totals totals_of(const td_World *world);
