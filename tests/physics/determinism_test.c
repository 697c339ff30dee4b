// Each scene has one hash, however and wherever it is run. tests/proof/repin.sh rewrites the pinned ones.
#include "layout_world.h"
#include "medley.h"
#include "tandem/clock.h"
#include "tandem/snapshot.h"

#include <inttypes.h>
#include <stdio.h>

#define PINS TANDEM_SOURCE_DIR "/tests/physics/pinned.hash"

typedef struct Scene {
    const char *name;
    LayoutMaker *make; // null for the medley
    float scale;
    int ticks;
} Scene;

// Large enough to be split among threads, and run until things have collided or, in the medley, slept.
static const Scene scenes[] = {
    {"gas", layout_gas, 0.2f, 25},
    {"large_pyramid", layout_large_pyramid, 0.4f, 8},
    {"many_pyramids", layout_many_pyramids, 0.2f, 6},
    {"tumbler", layout_tumbler, 0.3f, 50},
    {"smash", layout_smash, 0.2f, 24},
    {"joint_grid", layout_joint_grid, 0.32f, 8},
    {"medley", NULL, 1, 150},
};

static td_World *build(const Scene *scene, const td_WorldOptions *options) {
    if (!scene->make) {
        td_World *world = medley_world(options);
        td_Random random = td_random_stream(7);
        medley_populate(world, &random);
        return world;
    }
    td_World *world = physics_world(options);
    Layout *layout = scene->make(scene->scale);
    td_Entity *entities = calloc(layout->body_count, sizeof *entities);
    assert_ok(entities && layout_build(world, layout, entities));
    free(entities);
    layout_destroy(layout);
    return world;
}

static uint64_t hash_of(const Scene *scene, const td_WorldOptions *options) {
    td_World *world = build(scene, options);
    run_ticks(world, scene->ticks);
    uint64_t hash = td_world_hash(world);
    td_world_destroy(world);
    return hash;
}

static uint64_t plain_hash(int scene) {
    static uint64_t hashes[TD_COUNT(scenes)];
    if (!hashes[scene])
        hashes[scene] = hash_of(&scenes[scene], NULL);
    return hashes[scene];
}

static void expect_plain_hashes(const td_WorldOptions *options) {
    for (int i = 0; i < TD_COUNT(scenes); i++)
        if (hash_of(&scenes[i], options) != plain_hash(i))
            fail_msg("%s ends differently with %s, %d threads, the schedule %s and split seed %u",
                     scenes[i].name, td_simd_name(options->simd),
                     options->jobs ? td_jobs_thread_count(options->jobs) : 1,
                     td_schedule_name(options->schedule), options->split_seed);
}

static void print_pins(char *text, size_t size) {
    for (int i = 0, length = 0; i < TD_COUNT(scenes); i++)
        length +=
            snprintf(text + length, size - length, "%s %016" PRIx64 "\n", scenes[i].name, plain_hash(i));
}

TEST(every_compiler_and_processor) {
    char pinned[512] = "", actual[512];
    FILE *file = fopen(PINS, "r");
    assert_ok(file);
    assert_true(fread(pinned, 1, sizeof pinned - 1, file) > 0);
    fclose(file);
    print_pins(actual, sizeof actual);
    assert_string_equal(actual, pinned);
}

TEST(every_instruction_set) {
#ifdef __SANITIZE_THREAD__
    skip(); // it has one thread
#endif
    td_WorldOptions options = td_world_defaults();
    for (options.simd = 0; td_simd_name(options.simd); options.simd++)
        if (td_simd_supported(options.simd) && options.simd != td_simd_best())
            expect_plain_hashes(&options);
}

TEST(every_thread_count_schedule_and_split) {
    static const struct {
        int threads;
        td_Schedule schedule;
        uint32_t split_seed;
    } ways[] = {
        {3, TD_SCHEDULE_GRAPH, 3},  {2, TD_SCHEDULE_GRAPH, 0},     {2, TD_SCHEDULE_SINGLE, 0},
        {2, TD_SCHEDULE_PINNED, 1}, {5, TD_SCHEDULE_FORK_JOIN, 2},
    };
    for (int i = 0; i < (IS_SLOW ? 1 : TD_COUNT(ways)); i++) {
        td_WorldOptions options = td_world_defaults();
        assert_ok(options.jobs = td_jobs_create(ways[i].threads));
        options.schedule = ways[i].schedule;
        options.split_seed = ways[i].split_seed;
        expect_plain_hashes(&options);
        td_jobs_destroy(options.jobs);
    }
}

static uint64_t finish(td_World *world, const Scene *scene) {
    run_ticks(world, scene->ticks - (int)td_tick(world));
    return td_world_hash(world);
}

TEST(after_a_restore_and_in_a_world_that_loaded_a_save) {
    for (int i = IS_SLOW ? TD_COUNT(scenes) - 1 : 0; i < TD_COUNT(scenes); i++) {
        const Scene *scene = &scenes[i];
        td_World *world = build(scene, NULL),
                 *loaded = scene->make ? physics_world(NULL) : medley_world(NULL);
        run_ticks(world, scene->ticks * 3 / 4);
        td_Snapshot *snapshot = td_snapshot_create(world);
        size_t size;
        void *save = td_world_save(world, td_system_allocator(), &size);
        assert_ok(snapshot && save && td_world_load(loaded, save, size));
        td_release(td_system_allocator(), save, size, 1);

        assert_int_equal(finish(loaded, scene), plain_hash(i));
        assert_int_equal(finish(world, scene), plain_hash(i));
        assert_ok(td_world_restore(world, snapshot));
        assert_int_equal(finish(world, scene), plain_hash(i));
        td_snapshot_destroy(snapshot);
        td_world_destroy(loaded);
        td_world_destroy(world);
    }
}

// Otherwise its hash would prove less than it seems to.
TEST(everything_happens_in_the_medley) {
    const Scene *medley = &scenes[TD_COUNT(scenes) - 1];
    td_World *world = build(medley, NULL);
    run_ticks(world, medley->ticks);
    const MedleyDiary *diary = medley_diary(world);
    assert_true(diary->begins > 0 && diary->ends > 0 && diary->hits > 0);
    assert_true(diary->breaks > 0 && diary->finds > 0);
    int asleep = 0, awake = 0;
    td_Query query = {{td_with(TD_VELOCITY)}};
    for (td_Batch batch; td_query_next(world, &query, &batch);)
        for (int i = 0; i < batch.count; i++)
            ++*(td_body_asleep(world, batch.entities[i]) ? &asleep : &awake);
    assert_true(asleep >= 10 && awake >= 10);
    td_world_destroy(world);
}

int main(int argc, char **argv) {
    if (argc > 1 && strcmp(argv[1], "--print-pins") == 0) {
        char pins[512];
        print_pins(pins, sizeof pins);
        return fputs(pins, stdout) < 0;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_compiler_and_processor),
        cmocka_unit_test(every_instruction_set),
        cmocka_unit_test(every_thread_count_schedule_and_split),
        cmocka_unit_test(after_a_restore_and_in_a_world_that_loaded_a_save),
        cmocka_unit_test(everything_happens_in_the_medley),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
