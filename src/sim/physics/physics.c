// The systems of physics.
#include "tandem/physics.h"

#include "base/core/check.h"
#include "sim/physics/check.h"
#include "tandem/system.h"
#include "tandem/world.h"

// Without a collider, a game may count in pixels.
#define MAX_FREE_SPEED 1e6f

static void move(td_World *world, const td_Batch *batch) {
    td_Transform *transforms = td_column_mut(batch, TD_TRANSFORM);
    const td_Velocity *velocities = td_column(batch, TD_VELOCITY);
    const float dt = batch->dt;
    for (int i = 0; i < batch->count; i++) {
        td_Velocity velocity = velocities[i];
        float total = td_absf(velocity.linear.x) + td_absf(velocity.linear.y) + td_absf(velocity.angular);
        if (!(total <= MAX_FREE_SPEED) && !tdi_check_velocity(batch->entities[i], &velocity, MAX_FREE_SPEED)) {
            td_fail(world, "%s", td_error());
            return;
        }
        transforms[i].position = td_vec2_add(transforms[i].position, td_vec2_scale(velocity.linear, dt));
        if (velocity.angular != 0)
            transforms[i].angle = td_wrap_angle(transforms[i].angle + velocity.angular * dt);
    }
}

bool td_physics_install(td_World *world) {
    if (!TDI_GIVEN(world))
        return false;
    const td_SystemDef mover = {
        .name = "physics_move",
        .run = move,
        .stage = TD_PHYSICS,
        .each = {td_write(TD_TRANSFORM), td_read(TD_VELOCITY), td_without(TD_COLLIDER), td_without(TD_BODY),
                 td_without(TD_PHYSICS_OFF)},
        .batch_rows = 1024,
        .subsystem = "physics",
    };
    return td_system(world, &mover);
}
