#include "base/platform/clock.h"
#include "tandem/input.h"
#include "world/kit.h"

#include <stdio.h>

SYSTEM(send_tick) {
    td_send(world, 0, DAMAGE, &(Damage){(int32_t)td_tick(world)});
}

// Appends "tick:amount " to its own text.
SYSTEM(log_message) {
    char *log = batch->user;
    sprintf(log + strlen(log), "%d:%d ", (int)td_tick(world), ((const Damage *)batch->message)->amount);
}

static void check_each_sees_once(td_World *world) {
    char early[100] = "", late[100] = "";
    add_system(world, "early", log_message, early, .on = DAMAGE, .reads = {SCORE});
    add_system(world, "send", send_tick, .sends = {DAMAGE});
    add_system(world, "late", log_message, late, .on = DAMAGE, .reads = {SCORE});
    step(world, 2);
    size_t size;
    void *save = td_world_save(world, td_system_allocator(), &size);
    assert_ok(td_world_load(world, save, size) && td_send(world, 0, DAMAGE, &(Damage){9}));
    step(world, 1);
    assert_string_equal(early, "2:1 3:2 3:9 ");
    assert_string_equal(late, "1:1 2:2 3:9 3:3 ");
    td_release(td_system_allocator(), save, size, 1);
}

TEST(a_handler_sees_each_message_once_and_next_tick_if_it_has_run) {
    on_every_schedule(check_each_sees_once);
}

SYSTEM(hit_five_times) {
    for (int i = 0; i < 5 * batch->count; i++)
        td_send(world, batch->entities[i % batch->count], DAMAGE, NULL);
}

SYSTEM(take_damage) {
    Health *health = td_column_mut(batch, HEALTH);
    health->hp -= ((const Damage *)batch->message)->amount;
    if (health->hp > 0)
        return;
    td_fold(world, 0, 1);
    td_emit(world, DIED, &(Damage){(int32_t)(uint32_t)batch->target});
    td_despawn(world, batch->entities[0]);
}

static void check_dies_once(td_World *world) {
    spawn_monsters(world, 700, NULL);
    add_system(world, "hit", hit_five_times, .each = {td_with(HEALTH)}, .sends = {DAMAGE}, .batch_rows = 20);
    for (int i = 0; i < 2; i++)
        add_system(world, i ? "burn" : "bleed", take_damage, .on = DAMAGE, .each = {td_write(HEALTH)},
                   .batch_rows = 9, .folds = {{TD_SUM, SCORE, "count"}});
    step(world, 1);
    assert_int_equal(score_of(world)->count, 700);
    assert_int_equal(td_entity_count(world), 0);
    td_Events deaths = td_events(world, DIED);
    assert_int_equal(deaths.count, 700);
    for (int i = 0; i < deaths.count; i++)
        assert_true(((const Damage *)deaths.values)[i].amount == i && deaths.ticks[i] == 1);
    step(world, 1);
    assert_int_equal(td_events(world, DIED).count, 0);
}

TEST(an_entity_that_has_despawned_itself_gets_no_more_calls) {
    on_every_schedule(check_dies_once);
}

TEST(timers_follow_the_game_clock_and_posts_follow_ticks) {
    td_World *world = kit_world(NULL);
    char log[200] = "";
    add_system(world, "log", log_message, log, .on = DAMAGE);
    assert_ok(td_send_after(world, 0.1, 0, DAMAGE, &(Damage){1}) &&
              td_send_after(world, 0.1, 0, DAMAGE, &(Damage){2}));
    assert_ok(td_send_after(world, 0, 0, DAMAGE, &(Damage){3}) &&
              td_send_at(world, 5, 0, DAMAGE, &(Damage){4}));
    step(world, 2);
    assert_ok(td_clock_set_scale(world, 0));
    step(world, 10);
    assert_ok(td_clock_set_scale(world, 0.5));
    step(world, 20);
    // Of the six ticks in 0.1 s, two pass before the pause and four at half speed after it.
    assert_string_equal(log, "1:3 5:4 20:1 20:2 ");
    assert_true(td_clock_time(world) == 12 / 60.0 && td_tick(world) == 32);
    assert_refused(td_send_at(world, 32, 0, PING, NULL), "expected one after 32");
    assert_refused(td_send_after(world, -1, 0, PING, NULL), "is -1 seconds");
    assert_refused(td_clock_set_scale(world, -1), "expected 0 to 64");
    assert_refused(td_emit(world, DIED, NULL), "from a system");
    td_world_destroy(world);
}

TEST(a_repeat_carries_its_remainder_until_it_is_cancelled_or_its_target_dies) {
    td_World *world = kit_world(NULL);
    char log[200] = "";
    td_Entity a = td_spawn(world, 0), b = td_spawn(world, 0);
    add_system(world, "log", log_message, log, .on = DAMAGE);
    assert_ok(td_send_every(world, 2.5 / 60, a, DAMAGE, &(Damage){1}) &&
              td_send_every(world, 6 / 60.0, b, DAMAGE, &(Damage){2}));
    step(world, 10);
    assert_ok(td_send_cancel(world, a, DAMAGE));
    step(world, 3);
    assert_ok(td_despawn(world, b));
    step(world, 20);
    assert_string_equal(log, "3:1 5:1 6:2 8:1 10:1 12:2 ");
    td_world_destroy(world);
}

SYSTEM(add_dt) {
    for (int i = 0; i < batch->count; i++) {
        ((td_Transform *)td_column_mut(batch, TD_TRANSFORM))[i].position.x += batch->dt;
        td_fold(world, 0, 1);
    }
}

SYSTEM(sum_dt) {
    td_fold(world, 0, batch->dt);
    td_fold(world, 1, td_substep(world));
}

static void check_rates(td_World *world) {
    td_Entity entities[600];
    assert_ok(
        td_spawn_many(world, td_prefab(world, "Thinker", (td_Value[]){{TD_TRANSFORM}, {0}}), 600, entities));
    add_system(world, "think", add_dt, .each = {td_write(TD_TRANSFORM)}, .every = 30,
               .folds = {{TD_SUM, SCORE, "count"}});
    for (int tick = 1; tick <= 60; tick++) {
        step(world, 1);
        assert_int_equal(score_of(world)->count, 20 * tick);
        // A pause must not make any entity miss its turn.
        assert_ok(td_clock_set_scale(world, 0) && td_world_step(world) && td_clock_set_scale(world, 1));
    }
    for (int i = 0; i < 600; i++)
        assert_true(((const td_Transform *)td_get(world, entities[i], TD_TRANSFORM))->position.x == 1);
}

TEST(a_slow_system_spreads_its_entities_over_the_ticks) {
    on_every_schedule(check_rates);
}

TEST(substeps_and_the_real_clock_share_out_time) {
    for (int real = 0; real < 2; real++) {
        td_World *world = kit_world(NULL);
        add_system(world, "fast", sum_dt, .substeps = 20, .real_clock = real,
                   .folds = {{TD_SUM, SCORE, "total"}, {TD_MAX, SCORE, "count"}});
        assert_ok(td_clock_set_scale(world, 0.25));
        step(world, 60);
        assert_ok(td_clock_set_scale(world, 0));
        step(world, 60);
        assert_float_equal(score_of(world)->total, real ? 2 : 0.25, 1e-6);
        assert_int_equal(score_of(world)->count, 19);
        td_world_destroy(world);
    }
}

SYSTEM(log_player) {
    char *log = batch->user;
    sprintf(log + strlen(log), "%d%s ", batch->player,
            batch->player >= 0 && td_player_present(world, batch->player) ? "+" : "");
}

TEST(commands_carry_their_player_and_arrive_while_paused) {
    td_World *world = kit_world(NULL);
    char log[100] = "";
    add_system(world, "log", log_player, log, .on = ORDER);
    assert_ok(td_clock_set_scale(world, 0) && td_world_command(world, 2, TD_PLAYER_JOINED, NULL));
    assert_ok(td_world_command(world, 2, ORDER, NULL) && td_world_command(world, -1, ORDER, NULL));
    step(world, 2);
    assert_ok(td_world_command(world, 2, TD_PLAYER_LEFT, NULL) && td_world_command(world, 2, ORDER, NULL));
    step(world, 1);
    assert_string_equal(log, "2+ -1 2 ");
    assert_refused(td_world_command(world, 8, ORDER, NULL), "is 8; expected -1 to 7");
    assert_refused(td_world_command(world, -1, TD_PLAYER_JOINED, NULL), "expected 0 to 7");
    assert_refused(td_world_command(world, 0, PING, NULL), "expected a command");
    td_world_destroy(world);
}

SYSTEM(count_input) {
    Score *score = td_singleton_mut(world, SCORE);
    score->count +=
        td_input_presses(world, 1, TD_ID("move")) * 100 + td_input_releases(world, 1, TD_ID("move"));
    score->total += td_input_down(world, 1, TD_ID("move")) * td_input_axis(world, 1, TD_ID("move")).y *
                    td_input_pointer(world, 1).x;
}

TEST(a_press_reaches_one_substep_of_one_tick_and_a_hold_all) {
    td_World *world = kit_world(NULL);
    assert_true(td_action(world, "jump") == 0 && td_action(world, "move") == 1 &&
                td_action(world, "jump") == 0);
    add_system(world, "count", count_input, .substeps = 2);
    assert_ok(td_world_input(
        world, 1,
        &(td_PlayerInput){.actions[1] = {0, -TD_AXIS_ONE, 2, 1}, .pointer_x = 3 * TD_POINTER_UNIT / 2}));
    step(world, 3);
    assert_int_equal(score_of(world)->count, 201);
    assert_true(score_of(world)->total == 6 * -1.5);
    td_world_destroy(world);
}

static td_Type SQUARE;

static void square_slowly(td_World *world, const void *request, void *reply, void *user) {
    int32_t number = *(const int32_t *)request;
    tdi_sleep_ns(number % 2 ? 3000000 : 0);
    ((Damage *)reply)->amount = number * number;
    if (number == *(int *)user)
        td_entity_count(world);
}

static void check_tasks(td_World *world) {
    static int forbidden = 13;
    char log[200] = "";
    SQUARE = td_task(world, &(td_TaskDef){{"Square", 0, (td_Field[]){{"number", .type = TD_I32}, {0}}},
                                          DAMAGE,
                                          square_slowly,
                                          &forbidden});
    add_system(world, "log", log_message, log, .on = DAMAGE);
    td_Snapshot *empty = td_snapshot_create(world);
    assert_ok(td_request(world, 3, 0, SQUARE, &(int32_t){3}) &&
              td_request(world, 2, 0, SQUARE, &(int32_t){4}));
    step(world, 1);
    td_Snapshot *pending = td_snapshot_create(world);
    step(world, 3);
    assert_ok(td_world_restore(world, pending));
    step(world, 1);
    // Another future deals the same timer numbers to other requests.
    assert_ok(td_world_restore(world, empty) && td_request(world, 3, 0, SQUARE, &(int32_t){5}));
    step(world, 4);
    assert_string_equal(log, "2:16 3:9 2:16 3:25 ");

    assert_ok(td_request(world, 1, 0, SQUARE, &forbidden));
    assert_tick_fails(world, "tick 5: task Square: td_entity_count cannot be called in a task");
    assert_ok(td_send_cancel(world, 0, DAMAGE));
    assert_refused(td_request(world, 0, 0, SQUARE, NULL), "expected 1 or more");
    assert_ok(td_request(world, 9, 0, SQUARE, &(int32_t){7}));
    step(world, 1);
    td_snapshot_destroy(empty);
    td_snapshot_destroy(pending);
}

TEST(background_work_lands_on_its_tick_however_slow) {
    on_every_schedule(check_tasks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_handler_sees_each_message_once_and_next_tick_if_it_has_run),
        cmocka_unit_test(an_entity_that_has_despawned_itself_gets_no_more_calls),
        cmocka_unit_test(timers_follow_the_game_clock_and_posts_follow_ticks),
        cmocka_unit_test(a_repeat_carries_its_remainder_until_it_is_cancelled_or_its_target_dies),
        cmocka_unit_test(a_slow_system_spreads_its_entities_over_the_ticks),
        cmocka_unit_test(substeps_and_the_real_clock_share_out_time),
        cmocka_unit_test(commands_carry_their_player_and_arrive_while_paused),
        cmocka_unit_test(a_press_reaches_one_substep_of_one_tick_and_a_hold_all),
        cmocka_unit_test(background_work_lands_on_its_tick_however_slow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
