// The broad phase against brute force, with every instruction set.
#include "pair_oracle.h"
#include "scenes.h"

static int fewest_pairs, most_bands;

static void probe(td_World *world, const td_Batch *batch) {
    tdi_Step *step = batch->user;
    int pairs = tdi_step_find_pairs(step, world, batch->dt) ? check_pairs(step) : -1;
    if (pairs < 0 || !tdi_step_respond(step, world))
        td_fail(world, "%s", td_error());
    fewest_pairs = pairs < fewest_pairs ? pairs : fewest_pairs;
    most_bands = step->broad.bands.count > most_bands ? step->broad.bands.count : most_bands;
}

typedef void Scene(td_World *world, td_Random *random);

static void check_scene(Scene *scene, int least_pairs, int least_bands) {
    for (td_Simd simd = 0; td_simd_name(simd); simd++) {
        if (!td_simd_supported(simd))
            continue;
        td_WorldOptions options = td_world_defaults();
        options.simd = simd;
        td_World *world = td_world_create(&options);
        assert_ok(world && install_probe(world, probe, NULL));
        td_Random random = td_random_stream(simd);
        scene(world, &random);
        fewest_pairs = INT32_MAX;
        most_bands = 0;
        run_ticks(world, 2);
        assert_in_range(fewest_pairs, least_pairs, INT32_MAX - 1);
        assert_in_range(most_bands, least_bands, TDI_MAX_BANDS);
        td_world_destroy(world);
    }
}

static void medley(td_World *world, td_Random *random) {
    spawn_medley(world, random, 2500, td_vec2(0, 0), 50);
}

TEST(mixed_sizes) {
    check_scene(medley, 1000, 6);
}

static void giants(td_World *world, td_Random *random) {
    spawn_medley(world, random, 1500, td_vec2(0, 0), 50);
    spawn_dynamic(world, td_collider_circle(40), td_vec2(5, 5), td_vec2(1, 0));
    spawn_static(world, td_collider_box(10000, 1), td_vec2(0, 20), 0);
    spawn_static(world, td_collider_box(1, 10000), td_vec2(20, 0), 0);
    spawn_static(world, td_collider_box(10000, 1), td_vec2(0, 0), 0.5f);
}

TEST(a_huge_body_and_long_walls) {
    check_scene(giants, 2000, 4);
}

static void villages(td_World *world, td_Random *random) {
    for (int i = 0; i < 20; i++)
        spawn_medley(world, random, 80, random_point(random, 5000), 5);
    spawn_dynamic(world, td_collider_circle(1), td_vec2(-9e8f, 9e8f), td_vec2(0, 0));
}

TEST(a_sparse_world_with_a_stray) {
    check_scene(villages, 500, 4);
}

static void line(td_World *world, td_Vec2 step) {
    for (int i = 0; i < 1500; i++)
        spawn_dynamic(world, td_collider_circle(0.5f), td_vec2_scale(step, i), td_vec2(0, 0));
}

static void row(td_World *world, td_Random *random __attribute__((unused))) {
    line(world, td_vec2(1, 0));
}

static void column(td_World *world, td_Random *random __attribute__((unused))) {
    line(world, td_vec2(0, -1));
}

TEST(a_row_and_a_column_are_both_cut_into_bands) {
    check_scene(row, 1499, 4);
    check_scene(column, 1499, 4);
}

static void heap(td_World *world, td_Random *random) {
    for (int i = 0; i < 300; i++)
        spawn_dynamic(world, random_collider(random, 1), td_vec2(3, 3), td_vec2(0, 0));
}

TEST(a_heap_on_one_spot) {
    check_scene(heap, 40000, 1);
}

static int small_count;

static void few(td_World *world, td_Random *random) {
    for (int i = 0; i < small_count; i++)
        spawn_dynamic(world, random_collider(random, 1), random_point(random, 3), td_vec2(1, 0));
}

TEST(every_count_about_a_vectors_width) {
    for (small_count = 0; small_count <= 2 * TDI_MAX_LANES + 1; small_count++)
        check_scene(few, 0, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mixed_sizes),
        cmocka_unit_test(a_huge_body_and_long_walls),
        cmocka_unit_test(a_sparse_world_with_a_stray),
        cmocka_unit_test(a_row_and_a_column_are_both_cut_into_bands),
        cmocka_unit_test(a_heap_on_one_spot),
        cmocka_unit_test(every_count_about_a_vectors_width),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
