// One scene has one hash, however it is run.
#include "scenes.h"
#include "tandem/snapshot.h"

enum {
    TICKS = 12
};

// Makes the order of the hits, and a stream of spawns and despawns, part of the state.
static void react(td_World *world, const td_Batch *batch) {
    const td_Hit *hit = batch->message;
    if (hit->speed > 8 && td_has(world, hit->other, TD_VELOCITY)) {
        td_despawn(world, hit->other);
        spawn_dynamic(world, td_collider_circle(0.3f), hit->point, hit->normal);
    }
}

static td_World *empty_world(const td_WorldOptions *options) {
    td_World *world = physics_world(options);
    assert_ok(td_system(
        world, &(td_SystemDef){
                   .name = "react", .run = react, .stage = TD_POST_UPDATE, .on = TD_HIT, .alone = true}));
    return world;
}

static td_World *busy_world(const td_WorldOptions *options) {
    td_World *world = empty_world(options);
    td_Random random = td_random_stream(7);
    spawn_walls(world, 35, 1);
    spawn_medley(world, &random, 2200, td_vec2(0, 0), 33);
    for (int i = 0; i < 100; i++) {
        td_Collider collider = random_collider(&random, 0.5f);
        td_Vec2 position = i < 60 ? td_vec2(1, 1) : random_point(&random, 30);
        assert_ok(
            td_add(world, spawn_dynamic(world, collider, position, td_vec2(12, 0)), TD_REPORT_HITS, NULL));
    }
    return world;
}

static uint64_t finish(td_World *world, int ticks) {
    run_ticks(world, ticks);
    uint64_t hash = td_world_hash(world);
    td_world_destroy(world);
    return hash;
}

TEST(every_instruction_set) {
    uint64_t expected = finish(busy_world(NULL), TICKS);
    td_WorldOptions options = td_world_defaults();
    for (options.simd = 0; td_simd_name(options.simd); options.simd++)
        if (td_simd_supported(options.simd))
            assert_int_equal(finish(busy_world(&options), TICKS), expected);
}

TEST(every_thread_count_and_schedule) {
    uint64_t expected = finish(busy_world(NULL), TICKS);
    static const int thread_counts[] = {1, 2, 3, 8};
    for (int i = 0; i < TD_COUNT(thread_counts); i++) {
        td_WorldOptions options = td_world_defaults();
        assert_ok(options.jobs = td_jobs_create(thread_counts[i]));
        options.split_seed = i;
        for (options.schedule = 0; td_schedule_name(options.schedule); options.schedule++)
            assert_int_equal(finish(busy_world(&options), TICKS), expected);
        td_jobs_destroy(options.jobs);
    }
}

TEST(after_a_restore_and_in_a_world_that_loaded_a_save) {
    td_World *world = busy_world(NULL), *loaded = empty_world(NULL);
    run_ticks(world, TICKS / 2);
    td_Snapshot *snapshot = td_snapshot_create(world);
    size_t size;
    void *save = td_world_save(world, td_system_allocator(), &size);
    assert_ok(snapshot && save && td_world_load(loaded, save, size));
    td_release(td_system_allocator(), save, size, 1);

    run_ticks(world, TICKS / 2);
    uint64_t expected = td_world_hash(world);
    assert_ok(td_world_restore(world, snapshot));
    td_snapshot_destroy(snapshot);
    assert_int_equal(finish(world, TICKS / 2), expected);
    assert_int_equal(finish(loaded, TICKS / 2), expected);
}

// Pinned, so that another compiler or processor is held to it. It sums up the bodies alone, and so changes
// only when the rules of collision do.
TEST(every_compiler_and_processor) {
    td_World *world = busy_world(NULL);
    run_ticks(world, TICKS);
    uint64_t digest = 0;
    td_Query query = {{td_read(TD_TRANSFORM)}};
    for (td_Batch batch; td_query_next(world, &query, &batch);) {
        const unsigned char *bytes = td_column(&batch, TD_TRANSFORM);
        for (size_t i = 0; i < batch.count * sizeof(td_Transform); i++)
            digest = digest * 1099511628211u + bytes[i];
    }
    td_world_destroy(world);
    assert_int_equal(digest, 0x727911015372c002);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set),
        cmocka_unit_test(every_thread_count_and_schedule),
        cmocka_unit_test(after_a_restore_and_in_a_world_that_loaded_a_save),
        cmocka_unit_test(every_compiler_and_processor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
