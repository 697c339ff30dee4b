// What the tests of joints share.
#pragma once

#include "scenes.h"
#include "tandem/joints.h"

#include <math.h>

#define ORIGIN td_vec2(0, 0)

static inline td_PhysicsSettings *settings_in(td_World *world) {
    return td_singleton_mut(world, TD_PHYSICS_SETTINGS);
}

// Nothing sleeps in it.
static inline td_World *wakeful_world(float gravity) {
    td_World *world = physics_world(NULL);
    settings_in(world)->gravity = td_vec2(0, -gravity);
    settings_in(world)->sleep_speed = 0;
    return world;
}

// Its mass is its area.
static inline td_Entity spawn_block(td_World *world, float width, float height, float x, float y) {
    return spawn_dynamic(world, td_collider_box(width, height), td_vec2(x, y), ORIGIN);
}

static inline td_Entity spawn_joint(td_World *world, td_Joint joint) {
    const td_Entity entity = td_spawn(world, 0);
    assert_ok(td_add(world, entity, TD_JOINT, &joint));
    return entity;
}

static inline td_Entity join_between(td_World *world, td_Joint joint, td_Vec2 point_a, td_Vec2 point_b) {
    assert_ok(td_joint_at(world, &joint, point_a, point_b));
    return spawn_joint(world, joint);
}

static inline td_Entity join_at(td_World *world, td_Joint joint, float x, float y) {
    return join_between(world, joint, td_vec2(x, y), td_vec2(x, y));
}

static inline td_Joint *joint_in(td_World *world, td_Entity entity) {
    td_Joint *joint = td_get_mut(world, entity, TD_JOINT);
    assert_ok(joint);
    return joint;
}

static inline td_JointReading reading_of(const td_World *world, td_Entity entity) {
    td_JointReading reading;
    assert_ok(td_joint_read(world, entity, &reading));
    return reading;
}

static inline td_Joint with_limit(td_Joint joint, float lower, float upper) {
    joint.limit = true;
    joint.lower = lower;
    joint.upper = upper;
    return joint;
}

static inline td_Joint with_motor(td_Joint joint, float speed, float force) {
    joint.motor = true;
    joint.motor_speed = speed;
    joint.motor_force = force;
    return joint;
}

static inline td_Joint with_spring(td_Joint joint, float hertz, float damping_ratio) {
    joint.spring = true;
    joint.hertz = hertz;
    joint.damping_ratio = damping_ratio;
    return joint;
}

static inline void set_moving(td_World *world, td_Entity body, float x, float y, float spin) {
    assert_ok(td_add(world, body, TD_VELOCITY, &(td_Velocity){{x, y}, spin}));
}
