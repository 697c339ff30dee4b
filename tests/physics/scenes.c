#include "scenes.h"

#include <math.h>

td_World *physics_world(const td_WorldOptions *options) {
    td_WorldOptions chosen = options ? *options : td_world_defaults();
    // An emulator is slow to reserve the usual amount, and some tests make hundreds of worlds.
    if (IS_SLOW && chosen.max_memory == td_world_defaults().max_memory)
        chosen.max_memory = 128 << 20;
    td_World *world = td_world_create(&chosen);
    assert_ok(world);
    assert_ok(td_physics_install(world));
    return world;
}

void run_ticks(td_World *world, int ticks) {
    for (int i = 0; i < ticks; i++)
        assert_ok(td_world_step(world));
}

td_Collider bouncy(td_Collider collider, float restitution) {
    collider.restitution = restitution;
    return collider;
}

td_Entity spawn_static(td_World *world, td_Collider collider, td_Vec2 position, float angle) {
    td_Entity entity = td_spawn(world, 0);
    assert_ok(td_add(world, entity, TD_TRANSFORM, &(td_Transform){position, angle, {1, 1}}));
    assert_ok(td_add(world, entity, TD_COLLIDER, &collider));
    return entity;
}

td_Entity spawn_dynamic(td_World *world, td_Collider collider, td_Vec2 position, td_Vec2 velocity) {
    td_Entity entity = spawn_static(world, collider, position, 0);
    assert_ok(td_add(world, entity, TD_VELOCITY, &(td_Velocity){velocity}));
    return entity;
}

void spawn_walls(td_World *world, float half, float thickness) {
    float middle = half + thickness / 2, length = 2 * (half + thickness);
    for (int side = -1; side <= 1; side += 2) {
        spawn_static(world, td_collider_box(thickness, length), td_vec2(side * middle, 0), 0);
        spawn_static(world, td_collider_box(length, thickness), td_vec2(0, side * middle), 0);
    }
}

td_Vec2 random_point(td_Random *random, float half) {
    float x = td_random_range(random, -half, half);
    return td_vec2(x, td_random_range(random, -half, half));
}

td_Collider random_collider(td_Random *random, float size) {
    float width = td_random_range(random, size, 2 * size), height = td_random_range(random, size, 2 * size);
    return td_random_chance(random, 0.5f) ? td_collider_circle(width / 2) : td_collider_box(width, height);
}

void spawn_medley(td_World *world, td_Random *random, int count, td_Vec2 centre, float half) {
    for (int i = 0; i < count; i++) {
        float size = i % 200 == 1 ? 15 : td_random_range(random, 0.1f, 0.7f);
        td_Collider collider = random_collider(random, size);
        collider.restitution = td_random_float(random);
        td_Vec2 position = td_vec2_add(centre, random_point(random, half));
        float angle = i % 3 ? td_random_range(random, -3, 3) : 0;
        td_Entity entity = spawn_static(world, collider, position, angle);
        if (i % 7 == 0)
            continue;
        td_Vec2 linear = random_point(random, i % 50 == 2 ? 200 : 5);
        assert_ok(td_add(world, entity, TD_VELOCITY, &(td_Velocity){linear, i % 5 ? 0 : 2}));
        if (i % 41 == 0)
            assert_ok(td_add(world, entity, TD_KINEMATIC, NULL));
    }
}

td_Vec2 position_of(const td_World *world, td_Entity entity) {
    return ((const td_Transform *)td_get(world, entity, TD_TRANSFORM))->position;
}

td_Velocity velocity_of(const td_World *world, td_Entity entity) {
    return *(const td_Velocity *)td_get(world, entity, TD_VELOCITY);
}

Totals totals_of(const td_World *world) {
    Totals totals = {0};
    td_Query query = {{td_read(TD_TRANSFORM), td_read(TD_VELOCITY), td_read(TD_COLLIDER)}};
    for (td_Batch batch; td_query_next(world, &query, &batch);) {
        const td_Transform *transforms = td_column(&batch, TD_TRANSFORM);
        const td_Velocity *velocities = td_column(&batch, TD_VELOCITY);
        const td_Collider *colliders = td_column(&batch, TD_COLLIDER);
        for (int i = 0; i < batch.count; i++) {
            bool box = colliders[i].shape == TD_COLLIDER_BOX;
            double r = colliders[i].radius, w = colliders[i].size.x, h = colliders[i].size.y;
            double mass = colliders[i].density * (box ? w * h : TD_PI * r * r);
            double inertia = mass * (box ? (w * w + h * h) / 12 : r * r / 2);
            double x = velocities[i].linear.x, y = velocities[i].linear.y, spin = velocities[i].angular;
            totals.mass += mass;
            totals.momentum[0] += mass * x;
            totals.momentum[1] += mass * y;
            totals.energy += (mass * (x * x + y * y) + inertia * spin * spin) / 2;
            td_Vec2 at = transforms[i].position;
            totals.farthest = fmax(totals.farthest, td_maxf(td_absf(at.x), td_absf(at.y)));
        }
    }
    return totals;
}
