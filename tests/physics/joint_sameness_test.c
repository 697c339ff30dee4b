// Joints give the same bits however they are run.
#include "joint_scenes.h"

#include "tandem/snapshot.h"

#define TANGLE 90

static td_Joint random_joint(td_Random *random, td_Entity a, td_Entity b) {
    td_Joint joint = td_joint((td_JointKind)td_random_int(random, 0, TD_JOINT_MOUSE), a, b);
    const int options = (int)td_random_int(random, 0, 63);
    if (options % 4 == 0)
        joint = with_limit(joint, 0, td_random_range(random, 0.5f, 8));
    if (options / 4 % 4 == 0)
        joint = with_motor(joint, td_random_range(random, -3, 3), 20);
    if (options / 16 == 0)
        joint = with_spring(joint, td_random_range(random, 0, 30), 0.3f);
    joint.break_force = options % 5 == 0 ? 150 : 0;
    joint.axis = td_random_direction(random);
    return joint;
}

// Chains of every kind of joint, in one order or another, that swing into each other.
static td_World *tangled_world(td_WorldOptions options) {
    td_World *world = physics_world(&options);
    td_Random random = td_random_stream(7);
    spawn_static(world, td_collider_box(60, 1), td_vec2(0, -4), 0);
    td_Entity previous = 0;
    for (int i = 0; i < TANGLE; i++) {
        const int row = i / 10;
        const td_Vec2 at = td_vec2(1.2f * (i % 10), 1.5f * row);
        const td_Entity body = spawn_dynamic(world, random_collider(&random, 0.4f), at, ORIGIN);
        const td_Joint joint = random_joint(&random, i % 10 ? previous : 0, body);
        const td_Vec2 point = td_vec2(at.x - 0.6f, at.y);
        join_between(world, joint, point, joint.kind == TD_JOINT_DISTANCE ? at : point);
        previous = body;
    }
    return world;
}

TEST(every_instruction_set_and_thread_count_gives_the_same_bits) {
    td_Jobs *jobs = td_jobs_create(3);
    uint64_t first = 0;
    for (td_Simd simd = TD_SIMD_SCALAR; simd <= TD_SIMD_NEON; simd++) {
        if (!td_simd_supported(simd))
            continue;
        td_WorldOptions options = td_world_defaults();
        options.simd = simd;
        options.jobs = simd == td_simd_best() ? jobs : NULL;
        options.split_seed = options.jobs ? 5 : 0;
        td_World *world = tangled_world(options);
        run_ticks(world, 100);
        assert_true(td_entity_count(world) < 1 + 2 * TANGLE && totals_of(world).farthest < 50);
        first = first ? first : td_world_hash(world);
        assert_int_equal(td_world_hash(world), first);
        td_world_destroy(world);
    }
    td_jobs_destroy(jobs);
}

static void fail_once(td_World *world, const td_Batch *batch) {
    int *calls_left = batch->user;
    if (--*calls_left == 0)
        td_fail(world, "on purpose");
}

TEST(a_restored_loaded_or_undone_world_goes_on_the_same) {
    td_World *world = tangled_world(td_world_defaults()), *loaded = physics_world(NULL);
    td_World *undone = tangled_world(td_world_defaults());
    td_Snapshot *start = td_snapshot_create(world);
    run_ticks(world, 30);
    td_Snapshot *middle = td_snapshot_create(world);
    size_t size;
    void *bytes = td_world_save(world, td_system_allocator(), &size);
    assert_ok(start && middle && bytes);
    run_ticks(world, 30);
    const uint64_t hash = td_world_hash(world);
    assert_ok(td_world_restore(world, middle) && td_world_load(loaded, bytes, size));
    run_ticks(world, 30);
    run_ticks(loaded, 30);
    assert_int_equal(td_world_hash(world), hash);
    assert_int_equal(td_world_hash(loaded), hash);
    assert_ok(td_world_restore(world, start) && td_world_load(loaded, bytes, size));
    run_ticks(world, 60);
    run_ticks(loaded, 30);
    assert_int_equal(td_world_hash(world), hash);
    assert_int_equal(td_world_hash(loaded), hash);

    int fail_in = 20;
    assert_ok(td_system(undone, &(td_SystemDef){"fail", fail_once, &fail_in, .stage = TD_POST_UPDATE}));
    run_ticks(undone, 19);
    assert_refused(td_world_step(undone), "on purpose");
    run_ticks(undone, 41);
    assert_int_equal(td_world_hash(undone), hash);

    td_release(td_system_allocator(), bytes, size, 1);
    td_snapshot_destroy(start);
    td_snapshot_destroy(middle);
    td_world_destroy(world);
    td_world_destroy(loaded);
    td_world_destroy(undone);
}

static void meddle(td_World *world, td_Random *random, td_Entity *bodies, td_Entity *joints, int count) {
    const int one = (int)td_random_int(random, 0, count - 1), slot = (int)td_random_int(random, 0, count - 1);
    const td_Entity other = td_alive(world, bodies[slot]) && slot != one ? bodies[slot] : 0;
    const td_Vec2 at = td_vec2(3.0f * one, (float)td_random_int(random, 0, 1));
    if (!td_alive(world, bodies[one])) {
        bodies[one] = spawn_block(world, 1, 1, at.x, at.y);
        return;
    }
    const td_Entity body = bodies[one];
    if (td_vec2_length(td_world_transform(world, body)->position) > 1e3f) { // flung by joints that conflict
        assert_ok(td_despawn(world, body));
        return;
    }
    const td_Type toggles[] = {TD_PHYSICS_OFF, TD_KINEMATIC, TD_COLLIDER};
    const int choice = (int)td_random_int(random, 0, 11);
    if (choice < TD_COUNT(toggles)) {
        const td_Type type = toggles[choice];
        assert_ok(td_has(world, body, type) ? td_remove(world, body, type) : td_add(world, body, type, NULL));
    } else if (choice == 3) {
        assert_ok(td_add(world, body, TD_TRANSFORM, &(td_Transform){at, 0, {1, 1}}));
    } else if (choice == 4) {
        assert_ok(td_despawn(world, body));
    } else if (choice == 5) {
        assert_ok(td_remove(world, body, TD_VELOCITY) && td_add(world, body, TD_TRANSFORM, NULL));
        if (other && !td_has(world, other, TD_PARENT))
            assert_ok(td_set_parent(world, body, other));
    } else if (choice == 6 && td_alive(world, joints[slot])) {
        assert_ok(td_despawn(world, joints[slot]));
    } else {
        td_Joint joint = random_joint(random, other, body);
        joint.anchor_a = other ? td_vec2(1, 0) : at;
        joint.rest = 1;
        if (td_alive(world, joints[slot]))
            *joint_in(world, joints[slot]) = joint;
        else
            joints[slot] = spawn_joint(world, joint);
    }
}

// One world keeps its caches, and is also taken back; the other is loaded afresh before each tick that
// follows a change.
TEST(nothing_that_is_remembered_of_joints_changes_a_result) {
    const long rounds = fuzz_rounds(1);
    for (long round = 0; round < rounds; round++) {
        td_World *warm = physics_world(NULL), *cold = physics_world(NULL);
        settings_in(warm)->gravity = td_vec2(0, -0.05f); // so that most things sleep
        settings_in(warm)->sleep_speed = 0.5f;
        td_Snapshot *snapshot = td_snapshot_create(warm);
        td_Random random = td_random_stream((uint64_t)round);
        td_Entity bodies[8] = {0}, joints[8] = {0};
        for (int turn = 0; turn < 100; turn++) {
            meddle(warm, &random, bodies, joints, TD_COUNT(bodies));
            const int ticks = td_random_chance(&random, 0.4f) ? 35 : 1;
            size_t size;
            void *bytes = td_world_save(warm, td_system_allocator(), &size);
            assert_ok(bytes && td_world_load(cold, bytes, size) && td_snapshot_update(snapshot, warm));
            td_release(td_system_allocator(), bytes, size, 1);
            run_ticks(cold, ticks);
            if (turn % 3 == 0) {
                td_Entity spare[2][8];
                memcpy(spare[0], bodies, sizeof bodies);
                memcpy(spare[1], joints, sizeof joints);
                run_ticks(warm, 1);
                meddle(warm, &random, spare[0], spare[1], TD_COUNT(bodies));
                run_ticks(warm, 1);
                assert_ok(td_world_restore(warm, snapshot));
            }
            run_ticks(warm, ticks);
            if (td_world_hash(warm) != td_world_hash(cold))
                fail_msg("the worlds part in turn %d of round %ld", turn, round);
        }
        td_snapshot_destroy(snapshot);
        td_world_destroy(warm);
        td_world_destroy(cold);
    }
}

// Such values cannot be solved well, but must leave only numbers that the next tick accepts.
TEST(the_most_extreme_joints_leave_finite_numbers) {
    const float masses[] = {1e-9f, 1, 1e18f}, sizes[] = {0, 1e-30f, 0.01f, 1, 1e4f};
    td_Random random = td_random_stream(3);
    td_World *world = wakeful_world(10);
    td_Entity bodies[200], joints[TD_COUNT(bodies)];
    for (int i = 0; i < TD_COUNT(bodies); i++) {
        td_Collider collider = td_collider_circle(i % 5 ? 0.005f : 100);
        collider.mask = 0;
        bodies[i] = spawn_dynamic(world, collider, random_point(&random, 100), random_point(&random, 100));
        const td_Body body = {masses[td_random_int(&random, 0, 2)], 1, .fixed_rotation = i % 7 == 0};
        assert_ok(td_add(world, bodies[i], TD_BODY, &body));
        td_Joint joint = random_joint(&random, i % 4 ? bodies[i - 1] : 0, bodies[i]);
        float *const fields[] = {&joint.anchor_a.x,    &joint.anchor_b.y,  &joint.hertz,
                                 &joint.damping_ratio, &joint.motor_speed, &joint.base_angle};
        for (int field = 0; field < TD_COUNT(fields); field++)
            *fields[field] = sizes[td_random_int(&random, 0, TD_COUNT(sizes) - 1)];
        joint.axis = td_vec2(i % 2 ? 1e-44f : 3e38f, 0);
        joint.rest = 1;
        joint.motor_force = 3e38f;
        joint.break_force = 0;
        joints[i] = spawn_joint(world, joint);
    }
    run_ticks(world, 30);
    for (int i = 0; i < TD_COUNT(bodies); i++) {
        const td_JointReading reading = reading_of(world, joints[i]);
        assert_true(isfinite(reading.force.x + reading.force.y + reading.torque + reading.angle));
    }
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_and_thread_count_gives_the_same_bits),
        cmocka_unit_test(a_restored_loaded_or_undone_world_goes_on_the_same),
        cmocka_unit_test(nothing_that_is_remembered_of_joints_changes_a_result),
        cmocka_unit_test(the_most_extreme_joints_leave_finite_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
