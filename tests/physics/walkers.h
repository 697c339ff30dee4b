// Movers and levels for the tests of the character mover.
#pragma once

#include "scenes.h"
#include "tandem/collections.h"
#include "tandem/mover.h"

#define SKIN 0.004 // that docs/mover.md states
#define SHAPE_COUNT 3

// A capsule, a box or a circle, whose lowest point is its position.
td_Collider walker_shape(int shape);
td_Entity spawn_walker(td_World *world, int shape, td_Vec2 position);

// A static box, by its edges.
td_Entity spawn_block(td_World *world, float left, float bottom, float right, float top);
td_Entity spawn_outline(td_World *world, td_ColliderShape shape, const td_Vec2 *points, int count);

// Makes a static collider kinematic.
td_Entity set_going(td_World *world, td_Entity entity, td_Vec2 velocity, float spin);

td_Mover *mover_of(td_World *world, td_Entity entity);
td_Footing footing_of(const td_World *world, td_Entity entity);
td_Vec2 *steer(td_World *world, td_Entity entity);

// Sets its speed to the right before each tick, as games do. Gives the ticks that ended in the air.
int walk(td_World *world, td_Entity entity, float speed, int ticks);
