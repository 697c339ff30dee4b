#include "tandem/physics.h"

#include "base/core/check.h"
#include "sim/physics/check.h"
#include "sim/physics/step.h"
#include "tandem/system.h"
#include "tandem/world.h"

enum {
    MAX_SUBSTEPS = 64,
    MAX_ITERATIONS = 64
};

static void move(td_World *world, const td_Batch *batch) {
    td_Transform *transforms = td_column_mut(batch, TD_TRANSFORM);
    const td_Velocity *velocities = td_column(batch, TD_VELOCITY);
    const float dt = batch->dt;
    for (int i = 0; i < batch->count; i++) {
        td_Velocity velocity = velocities[i];
        float total = td_absf(velocity.linear.x) + td_absf(velocity.linear.y) + td_absf(velocity.angular);
        if (!(total <= TD_MAX_SPEED) &&
            !tdi_physics_check(world, batch->entities[i], NULL, &velocity, NULL)) {
            td_fail(world, "%s", td_error());
            return;
        }
        transforms[i].position = td_vec2_add(transforms[i].position, td_vec2_scale(velocity.linear, dt));
        tdi_turn(&transforms[i], velocity.angular * dt);
    }
}

static void collide(td_World *world, const td_Batch *batch) {
    tdi_Step *step = batch->user;
    if (td_query_count(world, &(td_Query){{td_with(TD_COLLIDER)}}) == 0)
        return;
    if (!tdi_step_find_pairs(step, world, batch->dt) || !tdi_step_respond(step, world))
        td_fail(world, "%s", td_error());
}

td_PhysicsOptions td_physics_defaults(void) {
    return (td_PhysicsOptions){.substeps = 1, .iterations = 4};
}

static bool check_option(const char *name, int value, int most) {
    return (value >= 1 && value <= most) ||
           td_error_set("td_physics_install: %s is %d; expected 1 to %d", name, value, most);
}

bool td_physics_install(td_World *world, const td_PhysicsOptions *options) {
    td_PhysicsOptions chosen = options ? *options : td_physics_defaults();
    if (!TDI_GIVEN(world) || !check_option("substeps", chosen.substeps, MAX_SUBSTEPS) ||
        !check_option("iterations", chosen.iterations, MAX_ITERATIONS))
        return false;
    td_Allocator *allocator = td_memory_allocator(td_world_memory(world), "physics");
    tdi_Step *step = allocator ? tdi_step_create(allocator, chosen.iterations) : NULL;
    if (!step)
        return false;

    const td_SystemDef mover = {
        .name = "physics_move",
        .run = move,
        .stage = TD_PHYSICS,
        .each = {td_write(TD_TRANSFORM), td_read(TD_VELOCITY), td_without(TD_COLLIDER)},
        .batch_rows = 1024,
        .subsystem = "physics",
    };
    const td_SystemDef collider = {
        .name = "physics_collide",
        .run = collide,
        .user = step,
        .stage = TD_PHYSICS,
        .reads = {TD_COLLIDER, TD_REPORT_HITS, TD_WORLD_TRANSFORM},
        .writes = {TD_TRANSFORM, TD_VELOCITY},
        .sends = {TD_HIT},
        .substeps = chosen.substeps,
        .subsystem = "physics",
    };
    if (td_system(world, &mover) && td_system(world, &collider))
        return true;
    td_release(allocator, step, sizeof *step, _Alignof(tdi_Step));
    return false;
}
