// Sifting against the passes that it spares: nothing that they would act on may be left out.
#include "pair_oracle.h"
#include "scenes.h"

static struct { int pairs, close, touching, stops; } seen;

static bool listed(const tdi_PairList *list, tdi_Pair pair) {
    const tdi_Pair *pairs = list->pairs.data;
    for (int i = 0; i < list->count; i++)
        if (pairs[i].a == pair.a && pairs[i].b == pair.b)
            return true;
    return false;
}

static void check_contacts(const tdi_Step *step, const tdi_PairList *all, const tdi_PairList *close) {
    const tdi_Pair *pairs = all->pairs.data;
    for (int i = 0; i < all->count; i++) {
        tdi_Manifold manifold;
        int count = tdi_narrow_collide(&step->bodies, step->simd, &pairs[i], 1, &manifold);
        if (!(pairs[i].b & TDI_BODY_FIXED))
            count = tdi_drop_lone_gaps(&manifold, count);
        assert_true(count == 0 || listed(close, pairs[i]));
        seen.touching += count;
    }
    seen.pairs += all->count;
    seen.close += close->count;
}

static void check_stops(const tdi_Step *step, const tdi_PairList *all, const tdi_PairList *deep) {
    const tdi_Pair *pairs = all->pairs.data;
    tdi_Stops stops = {0};
    for (int i = 0; i < all->count; i++) {
        stops.count = 0;
        assert_ok(tdi_barriers_find(&step->bodies, &pairs[i], 1, &stops, step->allocator));
        assert_true(stops.count == 0 || listed(deep, pairs[i]));
        seen.stops += stops.count;
    }
}

static void probe(td_World *world, const td_Batch *batch) {
    tdi_Step *step = batch->user;
    assert_ok(tdi_step_find_pairs(step, world, batch->dt));
    for (int band = 0; band < step->broad.bands.count; band++) {
        const tdi_BandPairs *found = &step->broad.found[band];
        assert_true(found->sifted);
        check_contacts(step, &found->local.dynamic, &found->close.dynamic);
        check_contacts(step, &found->local.fixed, &found->close.fixed);
        check_stops(step, &found->local.fixed, &found->deep.fixed);
    }
    assert_ok(tdi_step_respond(step, world));
}

static td_World *probed_world(td_Simd simd) {
    td_WorldOptions options = td_world_defaults();
    options.simd = simd;
    td_World *world = td_world_create(&options);
    assert_ok(world && install_probe(world, probe, NULL));
    return world;
}

static uint64_t run_sparse_scene(td_Simd simd, td_Vec2 centre) {
    td_World *world = probed_world(simd);
    td_Random random = td_random_stream(3);
    for (int i = 0; i < 2000; i++) {
        td_Collider collider =
            i % 3 ? td_collider_circle(0.3f + 0.1f * (float)(i % 5)) : random_collider(&random, 1);
        td_Vec2 position = td_vec2_add(centre, random_point(&random, 70));
        if (i % 4 == 0)
            spawn_static(world, collider, position, (float)(i % 7));
        else
            spawn_dynamic(world, bouncy(collider, 1), position, random_point(&random, 30));
    }
    run_ticks(world, 10);
    uint64_t hash = td_world_hash(world);
    td_world_destroy(world);
    return hash;
}

static void check_sparse_scene(td_Vec2 centre) {
    seen.pairs = seen.close = seen.touching = seen.stops = 0;
    uint64_t expected = run_sparse_scene(TD_SIMD_SCALAR, centre);
    assert_in_range(seen.touching, 1000, seen.close);
    assert_in_range(seen.stops, 100, seen.pairs);
    assert_true(seen.close < seen.pairs);
    for (td_Simd simd = 1; td_simd_name(simd); simd++)
        if (td_simd_supported(simd))
            assert_int_equal(run_sparse_scene(simd, centre), expected);
}

TEST(every_contact_and_stop_is_kept) {
    check_sparse_scene(td_vec2(0, 0));
}

TEST(even_where_positions_are_coarse) {
    check_sparse_scene(td_vec2(-200000, 70000));
}

// The first circle's path ends far beyond the wall, but it is stopped short, on top of the second.
TEST(a_body_that_is_stopped_meets_what_is_there) {
    td_World *world = probed_world(td_simd_best());
    spawn_static(world, td_collider_box(1, 10), td_vec2(5.5f, 0), 0);
    spawn_dynamic(world, td_collider_circle(0.5f), td_vec2(0, 0), td_vec2(600, 0));
    td_Entity bystander = spawn_dynamic(world, td_collider_circle(0.5f), td_vec2(4.3f, 0.6f), td_vec2(0, 0));
    run_ticks(world, 1);
    assert_true(position_of(world, bystander).y > 0.6f);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_contact_and_stop_is_kept),
        cmocka_unit_test(even_where_positions_are_coarse),
        cmocka_unit_test(a_body_that_is_stopped_meets_what_is_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
