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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_and_thread_count_gives_the_same_bits),
        cmocka_unit_test(a_restored_loaded_or_undone_world_goes_on_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
