// The systems of physics.
#include "tandem/physics.h"

#include "base/core/check.h"
#include "sim/physics/check.h"
#include "sim/physics/mover/movers.h"
#include "sim/physics/step/step.h"
#include "tandem/clock.h"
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
        if (!(total <= MAX_FREE_SPEED) &&
            !tdi_check_velocity(batch->entities[i], &velocity, MAX_FREE_SPEED)) {
            td_fail(world, "%s", td_error());
            return;
        }
        transforms[i].position = td_vec2_add(transforms[i].position, td_vec2_scale(velocity.linear, dt));
        if (velocity.angular != 0)
            transforms[i].angle = td_wrap_angle(transforms[i].angle + velocity.angular * dt);
    }
}

static bool has_work(const td_World *world, const tdi_Step *step) {
    if (step->roster)
        return true;
    const tdi_PhysicsTypes *types = step->types;
    for (int i = 0; i < world->store->table_count; i++) {
        const Table *table = world->store->tables[i];
        if (tdi_table_place(table, types->body_state->id) || tdi_table_place(table, types->joint_state->id))
            return true;
    }
    // A save may have been made just as the last collider went.
    const TypeInfo *kept[] = {types->contacts, types->sleepers, types->touches};
    for (int i = 0; i < TD_COUNT(kept); i++)
        if (((const td_List *)tdi_store_singleton(world->store, kept[i]))->count)
            return true;
    return false;
}

// A game clock that runs fast takes more steps, not longer ones.
static void take_steps(td_World *world, const td_Batch *batch) {
    tdi_Step *step = batch->user;
    step->settings = *(const td_PhysicsSettings *)td_singleton_get(world, TD_PHYSICS_SETTINGS);
    if (!tdi_check_settings(&step->settings)) {
        td_fail(world, "%s", td_error());
        return;
    }
    if (!has_work(world, step))
        return;
    step->world = world;
    step->store = world->store;
    step->crew.simd = td_world_simd(world);
    step->tick_rate = td_tick_rate(world);
    const int count = 1 + (int)(batch->dt * (float)step->tick_rate * 0.999f);
    step->dt = batch->dt / (float)count;
    for (int i = 0; i < count; i++) {
        if (!tdi_step_run(step)) {
            td_fail(world, "%s", td_error());
            return;
        }
    }
}

bool td_physics_install(td_World *world) {
    if (!TDI_GIVEN(world))
        return false;
    td_Allocator *allocator = td_memory_allocator(td_world_memory(world), "physics");
    tdi_Step *step = allocator ? td_allocate(allocator, sizeof *step, _Alignof(tdi_Step)) : NULL;
    if (!step)
        return false;
    *step = (tdi_Step){.types = &world->foundation->physics, .crew = {allocator}};
    const td_SystemDef stepper = {
        .name = "physics_step",
        .run = take_steps,
        .user = step,
        .stage = TD_PHYSICS,
        .alone = true,
        .subsystem = "physics",
    };
    const td_SystemDef mover = {
        .name = "physics_move",
        .run = move,
        .stage = TD_PHYSICS,
        .each = {td_write(TD_TRANSFORM), td_read(TD_VELOCITY), td_without(TD_COLLIDER), td_without(TD_BODY),
                 td_without(TD_PHYSICS_OFF)},
        .batch_rows = 1024,
        .subsystem = "physics",
    };
    const td_SystemDef characters = {
        .name = "physics_movers",
        .run = tdi_movers_run,
        .stage = TD_PHYSICS,
        .alone = true,
        .subsystem = "physics",
    };
    if (td_system(world, &mover) && td_system(world, &stepper))
        return td_system(world, &characters);
    td_release(allocator, step, sizeof *step, _Alignof(tdi_Step));
    return false;
}
