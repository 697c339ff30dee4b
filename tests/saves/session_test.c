// What rules ask for, and what they are told.
#include "kit.h"

static void save_a(td_World *world) {
    td_save(world, "a", "first camp");
}

static void load_a(td_World *world) {
    td_load(world, "a");
}

static void restart_twice(td_World *world) {
    td_restart(world);
    td_restart(world);
}

TEST(a_load_brings_back_the_state_that_the_saving_tick_ended_with) {
    open_game();
    assert_string_equal(step(load_a), "");
    assert_string_equal(step(save_a), "loaded a: nothing is saved in this slot;");
    uint64_t hash = td_world_hash(game.world);
    assert_string_equal(step(NULL), "saved a;");
    assert_ok(close_game());

    open_game();
    td_SaveList list = td_saves_list(game.saves);
    assert_int_equal(list.count, 1);
    assert_string_equal(list.slots[0].note, "first camp");
    assert_true(list.slots[0].time == 2.0 / 60 && list.slots[0].date > 1.7e9);
    assert_int_equal(strlen(list.slots[0].date_text), strlen("2031-05-17 21:04"));
    step(load_a);
    assert_int_equal(td_world_hash(game.world), hash);
    assert_string_equal(step(NULL), "loaded a;");
    assert_int_equal(run_state()->ticks, 3);
    assert_string_equal(game.log, "");
}

static void juggle(td_World *world) {
    td_save(world, "a", NULL);
    td_save(world, "a", NULL);
    td_save(world, "b", NULL);
    td_save(world, "c", NULL);
    td_delete_save(world, "a");
    td_delete_save(world, "c");
    td_save(world, "a", NULL);
    td_list_saves(world);
    td_quit(world);
}

TEST(what_is_asked_for_is_done_in_order_on_disk_and_in_memory) {
    for (int in_memory = 1; in_memory >= 0; in_memory--) {
        td_SavesOptions options = usual_options();
        options.in_memory = in_memory;
        open_game_with(options);
        assert_false(td_saves_quitting(game.saves));
        step(juggle);
        assert_true(td_saves_quitting(game.saves));
        assert_string_equal(step(NULL), "saved a;saved b;saved c;saved a;deleted a;deleted c;slots a b;");
        assert_ok(close_game());
        assert_string_equal(files(), in_memory ? "" : "slot-a.tdsave slot-b.tdsave ");
    }
}

static void save_and_then_fail(td_World *world) {
    td_save(world, "a", NULL);
    if (td_tick(world) == 2) {
        td_quit(world);
        td_fail(world, "planted");
    }
}

// Undoing the second tick runs the first again.
TEST(a_tick_that_fails_or_is_run_again_asks_for_nothing) {
    open_game();
    step(save_and_then_fail);
    assert_ok(tdi_file_remove(IN_SCRATCH("slot-a.tdsave")));
    game.rule = save_and_then_fail;
    assert_refused(td_world_step(game.world), "planted");
    assert_ok(td_saves_serve(game.saves, game.world));
    assert_string_equal(files(), "");
    assert_false(td_saves_quitting(game.saves));
}

TEST(what_is_asked_for_outside_a_tick_comes_first_in_the_next) {
    open_game();
    assert_ok(td_save(game.world, "early", NULL) && td_saves_serve(game.saves, game.world));
    assert_string_equal(files(), "");
    td_Snapshot *before = td_snapshot_create(game.world);
    assert_ok(td_world_step(game.world) && td_world_restore(game.world, before));
    td_snapshot_destroy(before);
    step(save_a);
    assert_string_equal(step(NULL), "saved early;saved a;");
    assert_string_equal(step(NULL), "");
}

static void save_each(td_World *world, const td_Batch *batch) {
    for (int i = 0; i < batch->count && td_tick(world) == 1; i++) {
        char slot[16];
        snprintf(slot, sizeof slot, "%d",
                 (int)((const td_Transform *)td_column(batch, TD_TRANSFORM))[i].angle);
        td_save(world, slot, NULL);
    }
}

static void open_crowd(td_Jobs *jobs, int per_slot) {
    td_SavesOptions options = usual_options();
    options.in_memory = true;
    open_game_with(options);
    assert_ok(td_world_set_schedule(game.world, jobs, TD_SCHEDULE_GRAPH) &&
              td_system(game.world, &(td_SystemDef){"each", save_each, .each = {td_read(TD_TRANSFORM)},
                                                    .batch_rows = 4}));
    for (int i = 0, slot = 0; i < 400; i++, slot = i / per_slot)
        assert_ok(
            td_add(game.world, td_spawn(game.world, 0), TD_TRANSFORM, &(td_Transform){.angle = (float)slot}));
}

TEST(parallel_systems_ask_in_serial_order_and_within_a_limit) {
    td_Jobs *jobs = td_jobs_create(3);
    open_crowd(jobs, 100);
    step(NULL);
    assert_string_equal(step(NULL), "saved 0;saved 1;saved 2;saved 3;");
    assert_ok(close_game());
    open_crowd(jobs, 1);
    assert_refused(td_world_step(game.world), "system 'each': over 64 different saves");
    assert_ok(close_game());
    td_jobs_destroy(jobs);
}

static Run play_two_games(void) {
    open_game();
    assert_ok(td_world_command(game.world, 2, TD_PLAYER_JOINED, NULL));
    int first_roll = run_state()->roll;
    td_Entity old = td_spawn(game.world, 0);
    unlocks()->level = 4;
    step(restart_twice);
    Run second = *run_state();
    assert_true(second.ticks == 0 && second.roll != first_roll && second.unlocked_at_start == 4);
    assert_true(td_tick(game.world) == 0 && !td_alive(game.world, old));
    step(restart_twice);
    assert_true(run_state()->roll != second.roll && run_state()->roll != first_roll);
    step(NULL);
    assert_true(td_player_present(game.world, 2) && !td_player_present(game.world, 0));
    assert_ok(close_game());
    return second;
}

TEST(a_restart_is_another_game_but_the_same_one_each_time) {
    assert_int_equal(play_two_games().roll, play_two_games().roll);
}

TEST(a_restart_that_fails_leaves_the_game_as_it_was) {
    open_game();
    step(NULL);
    uint64_t hash = td_world_hash(game.world);
    game.start_fails = true;
    assert_ok(td_saves_restart(game.saves) && td_saves_save(game.saves, "a", NULL));
    assert_refused(td_saves_serve(game.saves, game.world), "the restart failed: no start today");
    assert_int_equal(td_world_hash(game.world), hash);
    assert_string_equal(step(NULL), "saved a;");
}

TEST(a_load_seats_those_who_play_now) {
    open_game();
    assert_ok(td_world_command(game.world, 0, TD_PLAYER_JOINED, NULL));
    step(save_a);
    assert_ok(td_world_command(game.world, 0, TD_PLAYER_LEFT, NULL) &&
              td_world_command(game.world, 1, TD_PLAYER_JOINED, NULL));
    step(load_a);
    step(NULL);
    assert_true(!td_player_present(game.world, 0) && td_player_present(game.world, 1));
}

TEST(any_plain_text_names_a_slot_of_its_own) {
    static const char *const slots[] = {"a",
                                        "A",
                                        "%41",
                                        "../up",
                                        "CON",
                                        "con",
                                        ".",
                                        "x.tdsave",
                                        " ",
                                        "c:\\*?",
                                        "存档 🎲",
                                        "%s%n",
                                        "ЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖЖ"};
    open_game();
    for (int i = 0; i < TD_COUNT(slots); i++) {
        run_state()->ticks = i;
        assert_string_equal(save(slots[i]), "");
    }
    assert_int_equal(strspn(files(), "abcdefghijklmnopqrstuvwxyz0123456789%-. "), strlen(files()));
    put_text("slot-%61.tdsave", "no slot has this name");
    put_text("slot-%1b.tdsave", "nor this");
    assert_int_equal(td_saves_list(game.saves).count, TD_COUNT(slots));
    for (int i = 0; i < TD_COUNT(slots); i++) {
        assert_string_equal(td_saves_list(game.saves).slots[TD_COUNT(slots) - 1 - i].slot, slots[i]);
        assert_string_equal(load(slots[i]), "");
        assert_int_equal(run_state()->ticks, i);
    }
}

TEST(bad_names_and_notes_are_refused) {
    char long_text[300] = {0};
    memset(long_text, 'x', 256);
    open_game();
    assert_refused(td_save(game.world, "", NULL), "td_save: the slot's name has 0 bytes; expected 1 to 64");
    assert_refused(td_load(game.world, long_text + 191), "has 65 bytes");
    assert_refused(td_load(game.world, NULL), "is null");
    assert_refused(td_delete_save(game.world, "\033[2J"), "control character U+001B");
    assert_refused(td_saves_save(game.saves, "\xff", NULL), "the byte 0xff; expected UTF-8");
    assert_refused(td_saves_save(game.saves, "a", long_text), "the note has 256 bytes; expected 0 to 255");
    assert_refused(td_saves_open(&(td_SavesOptions){"../x"}), "the game's id is '../x'; expected");
    assert_refused(td_saves_open(&(td_SavesOptions){"x", SCRATCH_FILE("file", "")}), "is a file");
}

static void save_in_tick_three(td_World *world) {
    if (td_tick(world) == 3)
        td_save(world, "a", NULL);
    if (td_tick(world) == 6)
        td_quit(world);
}

TEST(an_engine_ends_its_frame_at_a_tick_that_asks) {
    open_game();
    td_Engine *engine = td_engine_create(game.world, NULL);
    assert_refused(td_engine_saves(engine), "has no saves");
    assert_ok(td_engine_use_saves(engine, game.saves));
    assert_ptr_equal(td_engine_saves(engine), game.saves);
    game.rule = save_in_tick_three;
    assert_ok(td_engine_advance(engine, 100));
    assert_true(td_saves_list(game.saves).slots[0].time == 3.0 / 60 && !td_engine_quitting(engine));
    assert_ok(td_engine_advance(engine, 100));
    assert_true(td_tick(game.world) == 6 && td_engine_quitting(engine));
    assert_string_equal(game.heard, "saved a;");
    td_engine_destroy(engine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(a_load_brings_back_the_state_that_the_saving_tick_ended_with),
        GAME_TEST(what_is_asked_for_is_done_in_order_on_disk_and_in_memory),
        GAME_TEST(a_tick_that_fails_or_is_run_again_asks_for_nothing),
        GAME_TEST(what_is_asked_for_outside_a_tick_comes_first_in_the_next),
        GAME_TEST(parallel_systems_ask_in_serial_order_and_within_a_limit),
        GAME_TEST(a_restart_is_another_game_but_the_same_one_each_time),
        GAME_TEST(a_restart_that_fails_leaves_the_game_as_it_was),
        GAME_TEST(a_load_seats_those_who_play_now),
        GAME_TEST(any_plain_text_names_a_slot_of_its_own),
        GAME_TEST(bad_names_and_notes_are_refused),
        GAME_TEST(an_engine_ends_its_frame_at_a_tick_that_asks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
