#include "world/kit.h"

#include "tandem/shape.h"
#include "tandem/tween.h"

#include <math.h>

#define tween(world, ...) td_tween(world, &(td_TweenDef){__VA_ARGS__})
#define TICKS(count) ((count) / 60.0)

static td_Entity spawn_placed(td_World *world) {
    td_Entity entity = td_spawn(world, MONSTER);
    assert_ok(td_add(world, entity, TD_TRANSFORM, NULL));
    return entity;
}

static void assert_at(const td_World *world, td_Entity entity, const char *position) {
    assert_string_equal(text_of(world, TD_VEC2, td_get(world, entity, TD_TRANSFORM)), position);
}

SYSTEM(note_damage) {
    Score *score = td_singleton_mut(world, SCORE);
    score->count =
        score->count * 1000 + (int64_t)td_tick(world) * 10 + ((const Damage *)batch->message)->amount;
    score->last = batch->target;
}

// Score.count gathers three digits for each Damage: its tick and its amount.
static td_World *listening_world(void) {
    td_World *world = kit_world(NULL);
    add_system(world, "note", note_damage, .on = DAMAGE);
    return world;
}

TEST(easings_follow_their_formulas) {
    const struct {
        td_Ease ease;
        double t, expected;
    } cases[] = {
        {TD_EASE_LINEAR, 0.3, 0.3},
        {TD_EASE_IN_QUAD, 0.5, 0.25},
        {TD_EASE_OUT_QUAD, 0.5, 0.75},
        {TD_EASE_IN_OUT_CUBIC, 0.25, 0.0625},
        {TD_EASE_IN_OUT_QUART, 0.75, 0.96875},
        {TD_EASE_OUT_SINE, 1.0 / 3, 0.5},
        {TD_EASE_IN_EXPO, 0.5, 31.0 / 1023},
        {TD_EASE_IN_CIRC, 0.6, 0.2},
        {TD_EASE_IN_BACK, 0.42, -0.1},
        {TD_EASE_IN_ELASTIC, 0.7, 127.0 / 1023},
        {TD_EASE_OUT_BOUNCE, 2.0 / 11, 0.25},
        {TD_EASE_OUT_BOUNCE, 4.0 / 11, 1},
        {TD_EASE_OUT_BOUNCE, 6.0 / 11, 0.75},
        {TD_EASE_OUT_BOUNCE, 9.0 / 11, 0.9375},
        {TD_EASE_OUT_BOUNCE, 10.5 / 11, 0.984375},
    };
    for (int i = 0; i < TD_COUNT(cases); i++)
        assert_true(fabs(td_ease(cases[i].ease, cases[i].t) - cases[i].expected) < 1e-5);
    for (td_Ease ease = 0; ease <= TD_EASE_IN_OUT_BOUNCE; ease++) {
        assert_true(td_ease(ease, -1) == 0 && td_ease(ease, NAN) == 0 && td_ease(ease, 1) == 1);
        for (int i = 0; i < 10000; i++)
            assert_true(fabs(td_ease(ease, (i + 1) / 10000.0) - td_ease(ease, i / 10000.0)) < 0.02);
    }
}

TEST(a_tween_ends_exactly_on_its_target_and_leaves_no_trace) {
    td_World *world = kit_world(NULL), *still = kit_world(NULL);
    td_Entity entity = spawn_placed(world);
    assert_ok(tween(world, entity, TD_TRANSFORM, "position", {8, -0.1}, TICKS(4), TD_EASE_IN_QUAD));
    assert_ok(tween(world, 0, SCORE, "total", {0.3}, 0));
    assert_at(world, entity, "<0, 0>");
    step(world, 2);
    assert_at(world, entity, "<2, -0.025>");
    assert_true(td_tweening(world, entity, 0, NULL) &&
                td_tweening(world, entity, TD_TRANSFORM, "position.y"));
    assert_false(td_tweening(world, entity, TD_TRANSFORM, "angle") || td_tweening(world, 0, SCORE, NULL));
    step(world, 2);

    td_Transform end = td_transform_at(td_vec2(8, -0.1F));
    assert_ok(td_add(still, spawn_placed(still), TD_TRANSFORM, &end));
    ((Score *)td_singleton_mut(still, SCORE))->total = 0.3;
    step(still, 4);
    assert_int_equal(td_world_hash(world), td_world_hash(still));
    td_world_destroy(world);
    td_world_destroy(still);
}

TEST(it_follows_the_game_clock_and_sets_out_after_its_delay) {
    td_World *world = listening_world();
    td_Entity entity = spawn_placed(world);
    assert_ok(tween(world, entity, HEALTH, "hp", {20}, TICKS(2), .delay = TICKS(2), .done = DAMAGE,
                    .done_value = &(Damage){7}));
    step(world, 2);
    assert_ok(td_send_cancel(world, entity, DAMAGE));
    assert_ok(td_add(world, entity, HEALTH, &(Health){10}) && td_clock_set_scale(world, 0));
    step(world, 5);
    assert_int_equal(hp_of(world, entity), 10);
    assert_ok(td_clock_set_scale(world, 0.5));
    const int expected[] = {13, 15, 18, 20, 20};
    for (int i = 0; i < TD_COUNT(expected); i++) {
        step(world, 1);
        assert_int_equal(hp_of(world, entity), expected[i]);
    }
    assert_int_equal(score_of(world)->count, 117);
    assert_int_equal(score_of(world)->last, entity);
    td_world_destroy(world);
}

TEST(a_new_tween_replaces_only_the_numbers_that_it_moves) {
    td_World *world = listening_world();
    td_Entity part = spawn_placed(world), whole = spawn_placed(world);
    assert_ok(tween(world, part, TD_TRANSFORM, "position", {4, 4}, TICKS(4), .done = DAMAGE));
    assert_ok(tween(world, whole, TD_TRANSFORM, "position.x", {4}, TICKS(4), .done = DAMAGE, &(Damage){2}));
    step(world, 1);
    assert_ok(tween(world, part, TD_TRANSFORM, "position.y", {-1}, TICKS(1), .done = DAMAGE, &(Damage){3}));
    assert_ok(tween(world, whole, TD_TRANSFORM, "position", {9, 9}, TICKS(2)));
    step(world, 9);
    assert_at(world, part, "<4, -1>");
    assert_at(world, whole, "<9, 9>");
    assert_int_equal(score_of(world)->count, 23041);
    td_world_destroy(world);
}

TEST(one_that_ends_early_stays_where_it_is_and_sends_nothing) {
    td_World *world = listening_world();
    td_Entity e[6];
    for (int i = 0; i < TD_COUNT(e); i++) {
        e[i] = spawn_placed(world);
        assert_ok(
            tween(world, e[i], TD_TRANSFORM, "position", {4, 4}, TICKS(4), .done = DAMAGE, &(Damage){i}));
    }
    step(world, 1);
    assert_ok(td_tween_cancel(world, e[0], TD_TRANSFORM, "position") &&
              td_tween_cancel(world, e[1], 0, NULL));
    assert_ok(td_tween_cancel(world, e[2], TD_TRANSFORM, NULL) && td_remove(world, e[3], TD_TRANSFORM));
    assert_ok(td_tween_cancel(world, e[5], HEALTH, NULL) && td_despawn(world, e[4]));
    assert_false(td_tweening(world, e[3], TD_TRANSFORM, NULL) || td_tweening(world, e[4], 0, NULL));
    e[4] = spawn_placed(world);
    step(world, 1);
    assert_ok(td_add(world, e[3], TD_TRANSFORM, NULL));
    step(world, 5);
    for (int i = 0; i < TD_COUNT(e); i++)
        assert_at(world, e[i], i < 3 ? "<1, 1>" : (i < 5 ? "<0, 0>" : "<4, 4>"));
    assert_int_equal(score_of(world)->count, 45);
    td_world_destroy(world);
}

TEST(an_overshoot_keeps_the_range) {
    td_World *world = kit_world(NULL);
    td_Entity entity = td_spawn(world, 0);
    assert_ok(td_add(world, entity, TD_SHAPE, NULL));
    assert_ok(tween(world, entity, TD_SHAPE, "size", {0, 2}, TICKS(10), TD_EASE_OUT_BACK));
    assert_ok(tween(world, entity, TD_SHAPE, "colour", {0, 0.5, 1, 0}, TICKS(12)));
    step(world, 6);
    const td_Shape *shape = td_get(world, entity, TD_SHAPE);
    assert_true(shape->size.x == 0 && shape->size.y > 2.09F);
    assert_string_equal(text_of(world, TD_COLOUR, &shape->colour), "<0.5, 0.75, 1, 0.5>");
    td_world_destroy(world);
}

SYSTEM(throw_spark) {
    for (int i = 0; td_tick(world) == 1 && i < batch->count; i++) {
        td_Entity spark = td_spawn(world, 0);
        td_add(world, spark, HEAT, NULL);
        tween(world, spark, HEAT, "hp", {9}, TICKS(3), .done = DAMAGE);
        tween(world, 0, SCORE, "total", {(uint32_t)batch->entities[i]}, TICKS(1));
        tween(world, 0, HEAT, "hp", {9}, TICKS(3), .done = DAMAGE);
    }
}

SYSTEM(count_rows) {
    td_fold(world, 0, batch->count);
}

SYSTEM(burn_out) {
    if (((const Health *)td_column(batch, HEAT))->hp == 9)
        td_despawn(world, batch->entities[0]);
}

static void check_parallel(td_World *world) {
    spawn_monsters(world, 50, NULL);
    add_system(world, "throw", throw_spark, .each = {td_with(HEALTH)}, .batch_rows = 2);
    add_system(world, "count", count_rows, .each = {td_changed(HEAT)}, .folds = {{TD_SUM, SCORE, "count"}});
    add_system(world, "burn", burn_out, .on = DAMAGE, .each = {td_read(HEAT)});
    step(world, 3);
    assert_int_equal(td_entity_count(world), 100);
    step(world, 1);
    assert_int_equal(td_entity_count(world), 50);
    assert_int_equal(score_of(world)->count, 3 * 50);
    assert_true(score_of(world)->total == 49);
}

TEST(parallel_systems_start_them_on_provisional_handles) {
    on_every_schedule(check_parallel);
}

TEST(tweens_survive_a_save_and_a_change_of_types) {
    td_World *old = td_world_create(NULL), *fresh = td_world_create(NULL);
    const td_Field before[] = {{"gone", .type = TD_F32}, {"level", .type = TD_F32}, {0}};
    const td_Field after[] = {{"added", .type = TD_F64}, {"level", .type = TD_U8, .range = "..50"}, {0}};
    td_Type lamp = td_singleton(old, &(td_TypeDef){"Lamp", 0, before});
    assert_ok(tween(old, 0, lamp, "level", {80}, TICKS(4)) && tween(old, 0, lamp, "gone", {1}, TICKS(4)));
    step(old, 1);
    size_t size = 0;
    void *save = td_world_save(old, td_system_allocator(), &size);
    assert_ok(td_singleton(fresh, &(td_TypeDef){"First", 0, before}));
    lamp = td_singleton(fresh, &(td_TypeDef){"Lamp", 0, after});
    assert_ok(td_world_load(fresh, save, size));
    step(fresh, 1);
    assert_contains(text_of(fresh, lamp, td_singleton_get(fresh, lamp)), "level: 40");
    step(fresh, 2);
    assert_contains(text_of(fresh, lamp, td_singleton_get(fresh, lamp)), "added: 0, level: 50");
    td_release(td_system_allocator(), save, size, 1);
    td_world_destroy(old);
    td_world_destroy(fresh);
}

TEST(misuse_is_refused_and_changes_nothing) {
    td_World *world = kit_world(NULL);
    td_Entity e = spawn_placed(world), dead = spawn_placed(world);
    assert_ok(td_despawn(world, dead));
    uint64_t hash = td_world_hash(world);
    assert_refused(tween(world, e, TD_TRANSFORM, "positon"), "did you mean 'position'?");
    assert_refused(tween(world, e, TD_TRANSFORM, "position.z"), "vec2 has no field 'z'");
    assert_refused(tween(world, e, TD_TRANSFORM, NULL), "the field of td.Transform is null");
    assert_refused(tween(world, 0, SCORE, "last"), "Score.last is of the type entity; expected a number");
    assert_refused(tween(world, e, TD_TRANSFORM3, "rotation"), "is of the type quat");
    assert_refused(tween(world, e, TD_WORLD_TRANSFORM, "angle"), "kept by the engine");
    assert_refused(tween(world, e, SCORE, "total"), "Score is a singleton, so it takes no entity");
    assert_refused(tween(world, 0, HEALTH, "hp"), "is null");
    assert_refused(tween(world, dead, HEALTH, "hp"), "is dead");
    assert_refused(tween(world, e, HEAT, "hp"), "has no Heat");
    assert_refused(tween(world, e, HEALTH, "hp", {1.5}), "Health.hp is 1.5; expected a whole number");
    assert_refused(tween(world, e, HEALTH, "hp", {3e9}), "-2147483648 to 2147483647");
    assert_refused(tween(world, e, TD_TRANSFORM, "position", {1, NAN}), "is nan; expected a finite f32");
    assert_refused(tween(world, e, TD_TRANSFORM, "angle", {1e39}), "expected a finite f32");
    assert_refused(tween(world, e, TD_SHAPE, "size", {1, -1}), "Shape.size is -1; expected 0 or more");
    assert_refused(tween(world, e, HEALTH, "hp", {1}, -1), "the time is -1 seconds");
    assert_refused(tween(world, e, HEALTH, "hp", .delay = INFINITY), "the delay is inf seconds");
    assert_refused(tween(world, e, HEALTH, "hp", .ease = 99), "the easing is 99");
    assert_refused(tween(world, e, HEALTH, "hp", .done = DIED), "expected a message");
    assert_refused(tween(world, e, HEALTH, "hp", .done = DAMAGE, &(Damage){-1}), "Damage.amount is -1");
    assert_refused(td_tween_cancel(world, e, 0, "hp"), "the field 'hp' comes with no type");
    assert_int_equal(td_world_hash(world), hash);
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(easings_follow_their_formulas),
        cmocka_unit_test(a_tween_ends_exactly_on_its_target_and_leaves_no_trace),
        cmocka_unit_test(it_follows_the_game_clock_and_sets_out_after_its_delay),
        cmocka_unit_test(a_new_tween_replaces_only_the_numbers_that_it_moves),
        cmocka_unit_test(one_that_ends_early_stays_where_it_is_and_sends_nothing),
        cmocka_unit_test(an_overshoot_keeps_the_range),
        cmocka_unit_test(parallel_systems_start_them_on_provisional_handles),
        cmocka_unit_test(tweens_survive_a_save_and_a_change_of_types),
        cmocka_unit_test(misuse_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
