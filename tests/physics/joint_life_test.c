// Joints that break, sleep, are edited or are wrong.
#include "joint_scenes.h"

typedef struct Breaks {
    int count;
    td_JointBroke last;
} Breaks;

static void hear_break(td_World *world, const td_Batch *batch) {
    (void)world;
    Breaks *breaks = batch->user;
    breaks->count++;
    breaks->last = *(const td_JointBroke *)batch->message;
}

static td_World *listening_world(Breaks *breaks) {
    td_World *world = physics_world(NULL);
    assert_ok(td_system(world, &(td_SystemDef){"hear", hear_break, breaks, .stage = TD_POST_UPDATE,
                                               .on = TD_JOINT_BROKE, .alone = true}));
    return world;
}

TEST(a_joint_breaks_just_above_its_strength) {
    // A beam of 40 N, whose middle is 2 m out unless it hangs.
    const struct {
        td_JointKind kind;
        float x, force, torque;
    } cases[] = {
        {TD_JOINT_REVOLUTE, 2, 40, 0},  {TD_JOINT_DISTANCE, 2, 40, 0}, {TD_JOINT_WELD, 0, 0, 80},
        {TD_JOINT_PRISMATIC, 0, 0, 80}, {TD_JOINT_WHEEL, 2, 40, 0},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        Breaks breaks = {0};
        td_World *world = listening_world(&breaks);
        const td_Entity beam = spawn_block(world, 4, 1, 2, 0);
        td_Joint joint = td_joint(cases[i].kind, 0, beam);
        joint.axis = td_vec2(1, 0);
        const td_Entity entity = join_between(
            world, joint, td_vec2(cases[i].x, joint.kind == TD_JOINT_DISTANCE), td_vec2(cases[i].x, 0));
        run_ticks(world, 60);
        joint_in(world, entity)->break_force = cases[i].force * 1.01f;
        joint_in(world, entity)->break_torque = cases[i].torque * 1.01f;
        run_ticks(world, 60);
        assert_int_equal(breaks.count, 0);
        joint_in(world, entity)->break_force = cases[i].force * 0.99f;
        joint_in(world, entity)->break_torque = cases[i].torque * 0.99f;
        run_ticks(world, 1);
        assert_int_equal(breaks.count, 1);
        assert_true(breaks.last.joint == entity && breaks.last.a == 0 && breaks.last.b == beam);
        assert_close(breaks.last.force, 40, 0.1);
        assert_close(breaks.last.torque, cases[i].torque, 0.2);
        assert_false(td_alive(world, entity));
        run_ticks(world, 60);
        assert_close(velocity_of(world, beam).linear.y, -10, 0.01);
        assert_int_equal(breaks.count, 1);
        td_world_destroy(world);
    }
}

TEST(a_blow_breaks_a_joint_and_leaves_the_rest_of_its_entity) {
    Breaks breaks = {0};
    td_World *world = listening_world(&breaks);
    const td_Entity block = spawn_block(world, 1, 1, 0, 0);
    td_Joint joint = td_joint(TD_JOINT_WELD, 0, block);
    joint.break_force = 1000;
    assert_ok(td_add(world, block, TD_JOINT, &joint));
    run_ticks(world, 5);
    set_moving(world, block, 10, 0, 0);
    run_ticks(world, 1);
    assert_close(breaks.last.force, 10 * 240, 1); // all its momentum in one sub-step
    assert_true(td_alive(world, block) && !td_has(world, block, TD_JOINT));
    td_world_destroy(world);
}

TEST(a_body_does_not_sleep_in_the_air_when_its_joint_breaks) {
    for (int tick = 25; tick < 35; tick++) {
        td_World *world = physics_world(NULL);
        const td_Entity block = spawn_block(world, 1, 1, 0, 0);
        const td_Entity weld = join_at(world, td_joint(TD_JOINT_WELD, 0, block), 0, 0);
        run_ticks(world, tick);
        joint_in(world, weld)->break_force = 1;
        run_ticks(world, 7);
        assert_close(velocity_of(world, block).linear.y, -1, 0.01);
        td_world_destroy(world);
    }
}

// `upper` hangs from `hook`, and `lower` from that.
typedef struct Mobile {
    td_World *world;
    td_Entity hook, upper, lower, top, link;
} Mobile;

typedef enum Hook {
    HOOK_PLAIN,
    HOOK_STATIC,
    HOOK_KINEMATIC,
    HOOK_CHILD,
} Hook;

static Mobile sleeping_mobile(Breaks *breaks, Hook hook) {
    td_World *world = listening_world(breaks);
    Mobile mobile = {world, spawn_static(world, td_collider_circle(0.1f), ORIGIN, 0)};
    if (hook == HOOK_PLAIN || hook == HOOK_CHILD)
        assert_ok(td_remove(world, mobile.hook, TD_COLLIDER));
    if (hook == HOOK_KINEMATIC) {
        assert_ok(td_add(world, mobile.hook, TD_KINEMATIC, NULL));
        set_moving(world, mobile.hook, 0, 0, 0);
    }
    td_Entity end = mobile.hook;
    if (hook == HOOK_CHILD) {
        end = td_spawn(world, 0);
        assert_ok(td_add(world, end, TD_TRANSFORM, NULL) && td_set_parent(world, end, mobile.hook));
    }
    mobile.upper = spawn_block(world, 1, 1, 0, -1);
    mobile.lower = spawn_block(world, 1, 1, 0, -3);
    mobile.top = join_at(world, td_joint(TD_JOINT_REVOLUTE, end, mobile.upper), 0, 0);
    mobile.link = join_at(world, td_joint(TD_JOINT_REVOLUTE, mobile.upper, mobile.lower), 0, -2);
    run_ticks(world, 45);
    assert_true(td_body_asleep(world, mobile.upper) && td_body_asleep(world, mobile.lower));
    assert_close(reading_of(world, mobile.top).force.y, 20, 0.01);
    return mobile;
}

static void assert_lower_falls(const Mobile *mobile) {
    run_ticks(mobile->world, 6);
    assert_close(velocity_of(mobile->world, mobile->lower).linear.y, -1, 0.05);
    td_world_destroy(mobile->world);
}

TEST(sleepers_follow_whatever_they_hang_from) {
    for (Hook hook = HOOK_PLAIN; hook <= HOOK_CHILD; hook++) {
        Breaks breaks = {0};
        const Mobile mobile = sleeping_mobile(&breaks, hook);
        td_World *world = mobile.world;
        td_Transform *transform =
            td_get_mut(world, mobile.hook, TD_TRANSFORM); // a write that changes nothing
        assert_ok(transform && joint_in(world, mobile.top));
        run_ticks(world, 1);
        assert_true(td_body_asleep(world, mobile.lower));
        assert_ok(td_add(world, mobile.hook, TD_TRANSFORM, &(td_Transform){{0, 1}, 0, {1, 1}}));
        run_ticks(world, 90);
        assert_close(position_of(world, mobile.lower).y, -2, 0.01);
        assert_true(td_body_asleep(world, mobile.lower));
        if (hook == HOOK_KINEMATIC) {
            set_moving(world, mobile.hook, 0, 0.03f, 0); // slower than what sleeps
            run_ticks(world, 120);
            assert_close(position_of(world, mobile.lower).y, position_of(world, mobile.hook).y - 3, 0.005);
            set_moving(world, mobile.hook, 0, 0, 0);
            run_ticks(world, 45);
        }
        joint_in(world, mobile.top)->hertz = 1; // an edit does not make the loss an error
        assert_ok(td_despawn(world, mobile.hook));
        run_ticks(world, 1);
        assert_int_equal(breaks.count, 1);
        assert_true(breaks.last.joint == mobile.top && breaks.last.force == 0);
        assert_false(td_alive(world, mobile.top));
        assert_true(velocity_of(world, mobile.lower).linear.y < -0.1);
        td_world_destroy(world);
    }
}

TEST(sleepers_fall_however_their_joint_lets_go) {
    for (int way = 0; way < 8; way++) {
        Breaks breaks = {0};
        const Mobile mobile = sleeping_mobile(&breaks, HOOK_PLAIN);
        td_World *world = mobile.world;
        const td_Joint other = td_joint(TD_JOINT_WELD, 0, mobile.hook);
        assert_ok(way == 0   ? td_despawn(world, mobile.link)
                  : way == 1 ? td_remove(world, mobile.link, TD_JOINT)
                  : way == 2 ? td_add(world, mobile.link, TD_PHYSICS_OFF, NULL)
                  : way == 3 ? td_add(world, mobile.upper, TD_PHYSICS_OFF, NULL)
                  : way == 4 ? td_despawn(world, mobile.upper)
                  : way == 5 ? td_add(world, mobile.link, TD_JOINT, &other)
                  : way == 6 ? td_remove(world, mobile.link, TD_JOINT) &&
                                   td_add(world, mobile.link, TD_JOINT, &other)
                             : td_remove(world, mobile.hook, TD_TRANSFORM));
        assert_lower_falls(&mobile);
        assert_int_equal(breaks.count, way == 4 ? 2 : way == 7);
    }
}

TEST(a_joint_that_rested_works_again) {
    Breaks breaks = {0};
    const Mobile mobile = sleeping_mobile(&breaks, HOOK_STATIC);
    td_World *world = mobile.world;
    assert_ok(td_add(world, mobile.lower, TD_PHYSICS_OFF, NULL));
    run_ticks(world, 60);
    assert_close(reading_of(world, mobile.top).force.y, 10, 0.01);
    assert_close(reading_of(world, mobile.link).force.y, 0, 0);
    assert_true(td_body_asleep(world, mobile.upper));
    assert_ok(td_remove(world, mobile.lower, TD_PHYSICS_OFF));
    run_ticks(world, 60);
    assert_close(reading_of(world, mobile.top).force.y, 20, 0.01);
    *joint_in(world, mobile.link) = with_motor(*joint_in(world, mobile.link), 1, 1e3f);
    run_ticks(world, 10);
    assert_close(reading_of(world, mobile.link).angle, 10 * DT, 0.01);
    td_world_destroy(world);
}

static void assert_blamed(td_World *world, td_Entity entity, td_Joint joint, const char *message) {
    *joint_in(world, entity) = joint;
    assert_refused(td_world_step(world), message);
    assert_contains(td_error(), "entity #3");
}

#define ASSERT_BLAMED(joint_kind, change, message)         \
    do {                                                   \
        td_Joint joint = td_joint(joint_kind, one, other); \
        change;                                            \
        assert_blamed(world, entity, joint, message);      \
    } while (0)

TEST(a_wrong_joint_fails_the_tick_and_names_its_field) {
    td_World *world = physics_world(NULL);
    const td_Entity one = spawn_block(world, 1, 1, 0, 0), other = spawn_block(world, 1, 1, 2, 0);
    const td_Entity bare = td_spawn(world, 0),
                    entity = spawn_joint(world, td_joint(TD_JOINT_WELD, one, other));
    const td_Entity dead = td_spawn(world, 0);
    assert_ok(td_despawn(world, dead));
    run_ticks(world, 1);
    ASSERT_BLAMED(TD_JOINT_WELD, joint.b = dead, "Joint.b is #4.1, which is dead");
    ASSERT_BLAMED(TD_JOINT_WELD, joint.a = dead, "Joint.a is #4.1, which is dead");
    ASSERT_BLAMED(TD_JOINT_WELD, joint.a = bare, "Joint.a is #2.1, which has none; expected a living entity");
    ASSERT_BLAMED(TD_JOINT_WELD, joint.b = 0, "Joint.b is not set");
    ASSERT_BLAMED(TD_JOINT_WELD, joint.b = one, "Joint.a and Joint.b are both");
    ASSERT_BLAMED((td_JointKind)6, (void)0, "Joint.kind is 6");
    ASSERT_BLAMED(TD_JOINT_WELD, joint.anchor_a.y = NAN, "Joint.anchor_a.y is nan");
    ASSERT_BLAMED(TD_JOINT_WELD, joint.anchor_b.x = 1e6f, "Joint.anchor_b.x is 1000000; expected -100000 to");
    ASSERT_BLAMED(TD_JOINT_WHEEL, joint.axis = ORIGIN, "Joint.axis is <0, 0>; expected a direction");
    ASSERT_BLAMED(TD_JOINT_WHEEL, joint.axis.x = INFINITY, "Joint.axis.x is inf");
    ASSERT_BLAMED(TD_JOINT_WELD, joint.base_angle = NAN, "Joint.base_angle is nan");
    ASSERT_BLAMED(TD_JOINT_DISTANCE, joint.rest = -1, "Joint.rest is -1; expected 0 to");
    ASSERT_BLAMED(TD_JOINT_DISTANCE, joint.rest = 0, "Joint.rest, the length of a rod, is 0; expected 0.005");
    ASSERT_BLAMED(TD_JOINT_DISTANCE, joint.limit = true, "Joint.upper, the length of a rope, is 0");
    ASSERT_BLAMED(TD_JOINT_DISTANCE, joint.lower = -1, "Joint.lower is -1");
    ASSERT_BLAMED(TD_JOINT_REVOLUTE, joint.upper = INFINITY, "Joint.upper is inf");
    ASSERT_BLAMED(TD_JOINT_REVOLUTE, joint.lower = 1,
                  "Joint.lower, which may not be above Joint.upper, is 1");
    ASSERT_BLAMED(TD_JOINT_REVOLUTE, joint.motor_speed = 1e5f, "Joint.motor_speed is 100000");
    ASSERT_BLAMED(TD_JOINT_REVOLUTE, joint.motor_force = -1, "Joint.motor_force is -1");
    ASSERT_BLAMED(TD_JOINT_REVOLUTE, joint.hertz = -1, "Joint.hertz is -1");
    ASSERT_BLAMED(TD_JOINT_REVOLUTE, joint.damping_ratio = NAN, "Joint.damping_ratio is nan");
    ASSERT_BLAMED(TD_JOINT_REVOLUTE, joint.break_force = -1, "Joint.break_force is -1");
    ASSERT_BLAMED(TD_JOINT_REVOLUTE, joint.break_torque = INFINITY, "Joint.break_torque is inf");

    *joint_in(world, entity) = td_joint(TD_JOINT_WELD, bare, other);
    assert_ok(td_add(world, bare, TD_TRANSFORM, &(td_Transform){{1e9f, 0}}));
    assert_refused(td_world_step(world), "entity #2.1: Transform.position.x is 1000000000");
    assert_ok(td_add(world, bare, TD_TRANSFORM, NULL));
    run_ticks(world, 1);

    td_Joint joint = td_joint(TD_JOINT_WELD, one, dead);
    td_JointReading reading;
    assert_refused(td_joint_at(world, &joint, ORIGIN, ORIGIN), "td_joint_at: Joint.b is #4.1, which is dead");
    joint = td_joint(TD_JOINT_DISTANCE, one, other);
    assert_refused(td_joint_at(world, &joint, ORIGIN, ORIGIN), "the length of a rod, is 0");
    assert_refused(td_joint_at(world, &joint, ORIGIN, td_vec2(NAN, 0)), "point_b.x is nan");
    assert_refused(td_joint_at(world, NULL, ORIGIN, ORIGIN), "joint is null");
    assert_refused(td_joint_at(NULL, &joint, ORIGIN, ORIGIN), "world is null");
    assert_refused(td_joint_read(world, one, &reading), "entity #0.1 has no Joint");
    assert_refused(td_joint_read(world, entity, NULL), "reading is null");
    td_world_destroy(world);
}

static void read_joint(td_World *world, const td_Batch *batch) {
    td_JointReading reading;
    td_joint_read(world, *(const td_Entity *)batch->user, &reading);
}

TEST(a_system_must_declare_what_reading_a_joint_reads) {
    const td_Type types[] = {TD_JOINT, TD_TRANSFORM};
    for (int i = 0; i < 2; i++) {
        td_World *world = physics_world(NULL);
        td_Entity joint = join_at(world, td_joint(TD_JOINT_WELD, 0, spawn_block(world, 1, 1, 0, 0)), 0, 0);
        assert_ok(td_system(world, &(td_SystemDef){"peek", read_joint, &joint, .reads = {types[i]}}));
        assert_refused(td_world_step(world), i ? "reads td.Joint" : "reads td.Transform");
        td_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_joint_breaks_just_above_its_strength),
        cmocka_unit_test(a_blow_breaks_a_joint_and_leaves_the_rest_of_its_entity),
        cmocka_unit_test(a_body_does_not_sleep_in_the_air_when_its_joint_breaks),
        cmocka_unit_test(sleepers_follow_whatever_they_hang_from),
        cmocka_unit_test(sleepers_fall_however_their_joint_lets_go),
        cmocka_unit_test(a_joint_that_rested_works_again),
        cmocka_unit_test(a_wrong_joint_fails_the_tick_and_names_its_field),
        cmocka_unit_test(a_system_must_declare_what_reading_a_joint_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
