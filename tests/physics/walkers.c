#include "walkers.h"

td_Collider walker_shape(int shape) {
    td_Collider collider = shape == 0   ? td_collider_capsule(0.3f, 1.6f)
                           : shape == 1 ? td_collider_box(0.6f, 1.6f)
                                        : td_collider_circle(0.3f);
    collider.offset.y = shape == 2 ? 0.3f : 0.8f;
    return collider;
}

td_Entity spawn_walker(td_World *world, int shape, td_Vec2 position) {
    td_Entity entity = spawn_dynamic(world, walker_shape(shape), position, td_vec2(0, 0));
    assert_ok(td_add(world, entity, TD_MOVER, NULL));
    return entity;
}

td_Entity spawn_block(td_World *world, float left, float bottom, float right, float top) {
    return spawn_static(world, td_collider_box(right - left, top - bottom),
                        td_vec2((left + right) / 2, (bottom + top) / 2), 0);
}

td_Entity spawn_outline(td_World *world, td_ColliderShape shape, const td_Vec2 *points, int count) {
    td_Entity entity = spawn_static(world, td_collider(shape), td_vec2(0, 0), 0);
    assert_ok(td_add(world, entity, TD_OUTLINE, NULL));
    td_Outline *outline = td_get_mut(world, entity, TD_OUTLINE);
    for (int i = 0; i < count; i++)
        assert_ok(td_list_push(world, &outline->points, &points[i]));
    return entity;
}

td_Entity set_going(td_World *world, td_Entity entity, td_Vec2 velocity, float spin) {
    assert_ok(td_add(world, entity, TD_VELOCITY, &(td_Velocity){velocity, spin}));
    assert_ok(td_add(world, entity, TD_KINEMATIC, NULL));
    return entity;
}

td_Mover *mover_of(td_World *world, td_Entity entity) {
    return td_get_mut(world, entity, TD_MOVER);
}

td_Footing footing_of(const td_World *world, td_Entity entity) {
    return *(const td_Footing *)td_get(world, entity, TD_FOOTING);
}

td_Vec2 *steer(td_World *world, td_Entity entity) {
    return &((td_Velocity *)td_get_mut(world, entity, TD_VELOCITY))->linear;
}

int walk(td_World *world, td_Entity entity, float speed, int ticks) {
    int airborne = 0;
    for (int i = 0; i < ticks; i++) {
        steer(world, entity)->x = speed;
        run_ticks(world, 1);
        airborne += !footing_of(world, entity).ground;
    }
    return airborne;
}
