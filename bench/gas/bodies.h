// Tandem's worlds and bodies for these benchmarks. A failure ends the program.
#pragma once

#include "harness.h"
#include "tandem/physics.h"
#include "tandem/transform.h"
#include "tandem/world.h"

static inline td_World *gas_world(const td_WorldOptions *options) {
    td_World *world = td_world_create(options);
    bench_require(world && td_physics_install(world), "%s", td_error());
    return world;
}

// With restitution 1. Static if `velocity` is null.
static inline td_Entity gas_spawn(td_World *world, td_Collider collider, float x, float y,
                                  const td_Velocity *velocity) {
    td_Transform transform = td_transform_at(td_vec2(x, y));
    collider.restitution = 1;
    td_Entity entity = td_spawn(world, 0);
    bench_require(td_add(world, entity, TD_TRANSFORM, &transform) &&
                      td_add(world, entity, TD_COLLIDER, &collider) &&
                      (!velocity || td_add(world, entity, TD_VELOCITY, velocity)),
                  "%s", td_error());
    return entity;
}
