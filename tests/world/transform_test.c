#include "tandem/past.h"
#include "world/kit.h"

static td_Entity spawn_at(td_World *world, td_Transform transform, td_Entity parent) {
    td_Entity entity = td_spawn(world, 0);
    assert_ok(td_set_parent(world, entity, parent) && td_add(world, entity, TD_TRANSFORM, &transform));
    return entity;
}

static void assert_at(const td_Transform *transform, float x, float y) {
    assert_ok(transform);
    assert_float_equal(transform->position.x, x, 1e-5);
    assert_float_equal(transform->position.y, y, 1e-5);
}

SYSTEM(move_roots) {
    td_Transform *transforms = td_column_mut(batch, TD_TRANSFORM);
    for (int i = 0; i < batch->count; i++)
        transforms[i].position.x += 1;
}

SYSTEM(note_child) {
    Score *score = td_singleton_mut(world, SCORE);
    score->total = td_world_transform(world, score->last)->position.x;
}

static void check_children_follow(td_World *world) {
    td_Entity root = spawn_at(world, (td_Transform){{10, 0}, TD_PIF / 2, {2, 2}}, 0);
    td_Entity arm = spawn_at(world, (td_Transform){{1, 0}, TD_PIF / 2, {1, -1}}, root);
    td_Entity hand = spawn_at(world, (td_Transform){{3, 1}, 0.25F, {1, 1}}, arm);
    assert_at(td_world_transform(world, arm), 10, 2);
    assert_at(td_world_transform(world, hand), 4, 4);
    assert_float_equal(td_world_transform(world, hand)->angle, TD_PI - 0.25, 1e-5);

    ((Score *)td_singleton_mut(world, SCORE))->last = hand;
    add_system(world, "walk", move_roots, .each = {td_write(TD_TRANSFORM), td_without(TD_PARENT)});
    add_system(world, "look", note_child, .stage = TD_PHYSICS, .reads = {TD_TRANSFORM, TD_WORLD_TRANSFORM},
               .writes = {SCORE});
    add_system(world, "fall", move_roots, .stage = TD_PHYSICS,
               .each = {td_write(TD_TRANSFORM), td_without(TD_PARENT)});
    step(world, 1);
    assert_float_equal(score_of(world)->total, 5, 1e-5);
    assert_at(td_world_transform(world, hand), 6, 4);
    assert_ok(td_set_parent(world, hand, 0));
    assert_at(td_world_transform(world, hand), 3, 1);
}

TEST(children_follow_before_and_after_physics) {
    on_every_schedule(check_children_follow);
}

TEST(a_3d_child_agrees_with_the_product_of_matrices) {
    td_World *world = kit_world(NULL);
    td_Transform3 poses[] = {{{1, 2, 3}, td_quat_from_euler(0.3F, 1, -2), {-2, 2, 2}},
                             {{0, -1, 4}, td_quat_from_euler(2, 0.1F, 0.7F), {0.5F, 0.5F, 0.5F}},
                             {{3, 0, 1}, td_quat_from_euler(-1, 0, 0.2F), {1, 2, 3}}};
    td_Mat4 product = td_mat4_identity();
    td_Entity entity = 0;
    for (int i = 0; i < TD_COUNT(poses); i++) {
        td_Entity child = td_spawn(world, 0);
        assert_ok(td_add(world, child, TD_TRANSFORM3, &poses[i]) && td_set_parent(world, child, entity));
        product =
            td_mat4_mul(product, td_mat4_from_pose(poses[i].position, poses[i].rotation, poses[i].scale));
        entity = child;
    }
    step(world, 1);
    const td_Transform3 *lifted = td_world_transform3(world, entity);
    td_Vec3 point = {1, -2, 0.5F};
    td_Vec3 found =
        td_mat4_point(td_mat4_from_pose(lifted->position, lifted->rotation, lifted->scale), point);
    assert_true(td_vec3_distance(found, td_mat4_point(product, point)) < 1e-4F);
    td_world_destroy(world);
}

TEST(a_parent_takes_its_children_with_it_and_cycles_are_refused) {
    td_World *world = kit_world(NULL);
    td_Entity chain[TD_MAX_DEPTH + 2];
    spawn_monsters(world, TD_COUNT(chain), chain);
    for (int i = 1; i <= TD_MAX_DEPTH; i++)
        assert_ok(td_set_parent(world, chain[i], chain[i - 1]));
    uint64_t hash = td_world_hash(world);
    assert_refused(td_set_parent(world, chain[0], chain[5]),
                   "making #5.1 the parent of #0.1 would close a cycle");
    assert_refused(td_set_parent(world, chain[0], chain[0]), "cycle");
    assert_refused(td_set_parent(world, chain[0], chain[TD_MAX_DEPTH + 1]), "65 ancestors");
    assert_int_equal(td_world_hash(world), hash);
    assert_ok(td_set_parent(world, chain[10], chain[0]) && td_set_parent(world, chain[20], chain[0]) &&
              td_despawn(world, chain[10]));
    assert_string_equal(text_of(world, TD_CHILDREN, td_get(world, chain[0], TD_CHILDREN)),
                        "{entities: [#1.1, #20.1]}");
    assert_int_equal(td_entity_count(world), TD_COUNT(chain) - 10);
    assert_ok(td_despawn(world, chain[0]));
    assert_int_equal(td_entity_count(world), 1);
    td_world_destroy(world);
}

static void run_frame(td_World *world, td_Past *past, int ticks) {
    while (ticks-- > 0)
        assert_ok(td_world_step(world) && td_past_note_tick(past, ticks));
    assert_ok(td_past_publish(past));
}

static const td_Transform *halfway(const td_Past *past, td_Entity entity) {
    static td_Transform blended;
    assert_ok(td_past_blend(past, &entity, 1, 0.5F, &blended));
    return &blended;
}

SYSTEM(emit_tick) {
    td_emit(world, DIED, &(Damage){(int32_t)td_tick(world)});
}

TEST(the_past_holds_the_last_two_ticks_and_all_events_between) {
    td_World *world = kit_world(NULL);
    td_Entity entity = spawn_at(world, td_transform_at(td_vec2(0, 0)), 0);
    add_system(world, "walk", move_roots, .each = {td_write(TD_TRANSFORM)});
    add_system(world, "emit", emit_tick);
    td_Past *past = td_past_create(world);
    assert_ok(td_past_watch(past, TD_TRANSFORM) && td_past_publish(past));
    static const int frames[] = {1, 0, 3, 1, 1, 2, 0, 0, 2, 5, 1};
    int tick = 0;
    for (int i = 0; i < TD_COUNT(frames); i++) {
        run_frame(world, past, frames[i]);
        td_Events events = td_events(td_past_latest(past), DIED);
        assert_int_equal(events.count, frames[i]);
        for (int e = 0; e < events.count; e++)
            assert_true(((const Damage *)events.values)[e].amount == ++tick &&
                        events.ticks[e] == (uint64_t)tick);
        assert_int_equal(td_tick(td_past_previous(past)), tick - 1);
        assert_at(halfway(past, entity), (float)tick - 0.5F, 0);
    }
    // It stands still while the world goes on.
    assert_ok(td_world_step(world) && td_past_note_tick(past, 1));
    assert_at(halfway(past, entity), (float)tick - 0.5F, 0);
    td_past_destroy(past);
    td_world_destroy(world);
}

TEST(the_past_is_read_only_and_holds_what_was_asked_for) {
    td_World *world = kit_world(NULL);
    td_Entity entity = td_spawn(world, MONSTER);
    td_Past *past = td_past_create(world);
    td_World *latest = (td_World *)td_past_latest(past);
    assert_true(td_has(latest, entity, HEALTH));
    assert_refused(td_get(latest, entity, HEALTH), "the past does not hold Health");
    assert_refused(td_past_blend(past, &entity, 1, 0, &(td_Transform){0}), "does not hold td.Transform");
    assert_refused(td_past_watch(past, PING), "Ping is a message");
    assert_ok(td_past_watch(past, HEALTH) && td_past_watch(past, SCORE) && td_past_publish(past));
    assert_true(hp_of(latest, entity) == 3 && hp_of(td_past_previous(past), entity) == 3 &&
                score_of(latest)->count == 0);
    assert_refused(td_get_mut(latest, entity, HEALTH), "read-only");
    assert_refused(td_despawn(latest, entity), "read-only");
    assert_refused(td_world_step(latest), "read-only");
    assert_int_equal(td_query_count(latest, &(td_Query){{td_write(HEALTH)}}), -1);
    td_past_destroy(past);
    td_world_destroy(world);
}

SYSTEM(jump_and_respawn) {
    Score *score = td_singleton_mut(world, SCORE);
    if (td_tick(world) != 2)
        return;
    td_Entity *jumper = batch->user;
    ((td_Transform *)td_get_mut(world, *jumper, TD_TRANSFORM))->position.x = 100;
    td_teleport(world, *jumper);
    td_despawn(world, score->last);
    score->last = spawn_at(world, td_transform_at(td_vec2(50, 0)), 0);
}

TEST(what_spawns_or_teleports_is_never_drawn_on_the_way) {
    td_World *world = kit_world(NULL);
    td_Entity jumper = spawn_at(world, td_transform_at(td_vec2(0, 0)), 0);
    td_Entity rider = spawn_at(world, td_transform_at(td_vec2(0, 1)), jumper);
    ((Score *)td_singleton_mut(world, SCORE))->last = spawn_at(world, td_transform_at(td_vec2(-9, 0)), 0);
    add_system(world, "walk", move_roots, .each = {td_write(TD_TRANSFORM), td_without(TD_PARENT)});
    add_system(world, "jump", jump_and_respawn, &jumper);
    td_Past *past = td_past_create(world);
    assert_ok(td_past_watch(past, TD_TRANSFORM) && td_past_publish(past));
    run_frame(world, past, 2);
    assert_at(halfway(past, jumper), 100, 0);
    assert_at(halfway(past, rider), 100, 1);
    assert_at(halfway(past, score_of(world)->last), 50, 0);
    run_frame(world, past, 1);
    assert_at(halfway(past, rider), 100.5F, 1);

    // From outside a tick, and by a restore.
    td_Snapshot *snapshot = td_snapshot_create(world);
    assert_ok(td_add(world, jumper, TD_TRANSFORM, NULL) && td_teleport(world, jumper));
    run_frame(world, past, 0);
    assert_at(halfway(past, jumper), 0, 0);
    run_frame(world, past, 1);
    assert_at(halfway(past, jumper), 1, 0);
    assert_ok(td_world_restore(world, snapshot));
    run_frame(world, past, 0);
    assert_at(halfway(past, jumper), 101, 0);
    td_snapshot_destroy(snapshot);
    td_past_destroy(past);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(children_follow_before_and_after_physics),
        cmocka_unit_test(a_3d_child_agrees_with_the_product_of_matrices),
        cmocka_unit_test(a_parent_takes_its_children_with_it_and_cycles_are_refused),
        cmocka_unit_test(the_past_holds_the_last_two_ticks_and_all_events_between),
        cmocka_unit_test(the_past_is_read_only_and_holds_what_was_asked_for),
        cmocka_unit_test(what_spawns_or_teleports_is_never_drawn_on_the_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
