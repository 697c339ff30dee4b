// Scripts that are waiting while their code changes.
#include "script/kit.h"

#include "tandem/snapshot.h"

#include <stdio.h>

static const char format[] = "local function say(...) print(td.tick(), ...) end\n"
                             "%s\n"
                             "td.start(function() for _ = 1, %d do td.add(td.spawn({}), S) end end)\n";

#define SCRIPT(body) "local S = td.script('S', { n = 0 }, function(e, s) " body " end)\n"

typedef struct Edit {
    const char *before, *after;
    int tick;            // the last that the old code plays
    const char *printed; // by the new code, up to tick 40
    const char *warning; // a part of the only one, or null for none
    int entities;        // default 1
} Edit;

typedef struct Warnings {
    int count;
    char last[TD_MAX_ERROR];
} Warnings;

static void keep_warning(td_LogLevel level, const char *line, void *user) {
    (void)level;
    Warnings *warnings = user;
    if (!strstr(line, "lost its place"))
        return;
    warnings->count++;
    snprintf(warnings->last, sizeof warnings->last, "%s", line);
}

static void check(const Edit *edit) {
    char before[2048], after[2048];
    snprintf(before, sizeof before, format, edit->before, edit->entities ? edit->entities : 1);
    snprintf(after, sizeof after, format, edit->after, 0);
    Game old, new;
    assert_ok(game_open(&old, &(GameSetup){before}) && game_step(&old, edit->tick));
    assert_ok(game_open(&new, &(GameSetup){after, .threads = 3, .no_start = true}));
    td_Snapshot *snapshot = td_snapshot_create(old.world);
    assert_ok(td_world_restore(new.world, snapshot));
    td_snapshot_destroy(snapshot);
    game_close(&old);

    Warnings warnings = {0};
    td_log_redirect(TD_LOG_WARNING, keep_warning, &warnings);
    bool played = game_step(&new, 40 - edit->tick);
    td_log_redirect(TD_LOG_INFO, NULL, NULL);
    assert_ok(played);
    assert_string_equal(game_printed(&new), edit->printed);
    assert_int_equal(warnings.count, edit->warning != NULL);
    if (edit->warning)
        assert_contains(warnings.last, edit->warning);
    game_close(&new);
}

TEST(waits_loops_and_comments_may_be_inserted_elsewhere) {
    check(&(Edit){SCRIPT("for i = 1, 3 do td.wait(0.1) say(i) end"),
                  "\n\n" SCRIPT("td.wait(5) for i = 7, 9 do td.wait(1) end\n"
                                "for i = 1, 3 do td.wait( --[[ six ticks ]] 0.1 ) say(i) td.wait() end"),
                  9, "13\t2\n20\t3\n"});
}

TEST(a_wait_that_reads_the_same_may_be_inserted_before) {
    check(&(Edit){SCRIPT("say('a') td.wait(0.1) say('b') td.wait(0.1) say('c')"),
                  SCRIPT("say('new') td.wait(0.1) say('a') td.wait(0.1) say('b') td.wait(0.1) say('c')"), 9,
                  "13\tc\n"});
}

TEST(waits_that_nothing_tells_apart_go_by_their_order) {
    check(&(Edit){SCRIPT("say('a') td.wait(0.1) say('a') td.wait(0.1) say('c')"),
                  SCRIPT("say('a') td.wait(0.1) say('b') td.wait(0.1) say('c')"), 9, "13\tc\n"});
}

#define INNER \
    "local Inner = td.script('Inner', {}, function() for i = 1, 2 do td.wait(0.1) end return 7 end)\n"
#define OUTER "S = td.script('S', {}, function() local got = td.call(scripts.Inner) say(got) end)\n"

TEST(scripts_may_be_reordered) {
    check(&(Edit){"local scripts, S = {}\n" INNER OUTER "scripts.Inner = Inner",
                  "local scripts, S = {}\n" OUTER INNER "scripts.Inner = Inner", 9, "13\t7\n"});
}

TEST(a_running_loop_keeps_its_bounds_and_outlives_one_around_it) {
    check(&(Edit){SCRIPT("for round = 1, 9 do for i = 1, 3 do td.wait(0.1) say(i) end end"),
                  SCRIPT("for i = 1, 9 do td.wait(0.1) say(i) end"), 9, "13\t2\n19\t3\n"});
}

TEST(a_sleeper_notices_a_new_during_at_once) {
    check(&(Edit){SCRIPT("while true do td.wait(60) end"),
                  SCRIPT("while td.during(td.tick() < 12) do td.wait(60) end say('left')"), 9, "12\tleft\n"});
}

TEST(a_wait_keeps_what_is_left_of_it_on_another_clock) {
    check(
        &(Edit){"local S = td.script('S', {}, function() td.clock_set_scale(0.5) td.wait(0.2) say('up') end)",
                "local S = td.script('S', {}, { real_clock = true }, function() td.wait(0.2) say('up') end)",
                9, "18\tup\n"});
}

TEST(an_edited_wait_starts_again_at_its_label_at_once_and_keeps_its_fields) {
    check(&(Edit){
        SCRIPT("say('top') s.n = 5 ::rest:: say('rest', s.n) td.wait(60) say('up')"),
        SCRIPT("say('top') s.n = 6 ::rest:: say('rest', s.n) td.wait(0.1) say('up')"), 9,
        "10\trest\t5\n16\tup\n",
        "sim.lua:2: the script S has lost its place (::rest:: td.wait(60)), and starts again at ::rest::"});
}

TEST(a_label_inside_a_loop_keeps_the_counter) {
    check(&(Edit){SCRIPT("for i = 1, 3 do ::turn:: say(i) td.wait(0.1) end"),
                  SCRIPT("for i = 1, 3 do ::turn:: say(i) td.wait(0.05) end"), 9, "10\t2\n13\t3\n",
                  "::turn::"});
}

TEST(without_its_label_it_starts_again_at_the_top) {
    check(&(Edit){SCRIPT("say('top') ::rest:: td.wait(60)"), SCRIPT("say('top') td.wait(60)"), 9, "10\ttop\n",
                  "starts again at the top"});
}

TEST(a_label_that_needs_a_local_is_not_used) {
    check(&(Edit){SCRIPT("local x = 4 ::rest:: say(x) td.wait(60)"),
                  SCRIPT("local x = 4 ::rest:: say(x) td.wait(61)"), 9, "10\t4\n",
                  "starts again at the top"});
}

TEST(a_new_loop_around_the_wait_starts_it_again) {
    check(&(Edit){SCRIPT("::go:: td.wait(0.2)"), SCRIPT("::go:: for i = 1, 2 do td.wait(0.2) say(i) end"), 9,
                  "22\t1\n34\t2\n", "at ::go::"});
}

TEST(a_lost_call_is_cancelled) {
    check(
        &(Edit){INNER SCRIPT("td.call(Inner)"), INNER SCRIPT("say(td.entity_count())"), 9, "10\t1\n", "top"});
}

#define PARALLEL(body) "local S = td.script('S', {}, { reads = td.Transform }, function() " body " end)\n"

TEST(a_parallel_script_may_lose_its_only_call) {
    check(&(Edit){INNER PARALLEL("td.call(Inner)"), INNER PARALLEL("td.wait() say(td.entity_count())"), 9,
                  "11\t1\n", "top"});
}

TEST(a_sleeping_caller_notices_an_edit_to_its_callee) {
    check(
        &(Edit){"local C = td.script('C', {}, function() td.wait(60) end)\n" SCRIPT("td.call(C) say('back')"),
                "local C = td.script('C', {}, function() td.wait() end)\n" SCRIPT("td.call(C) say('back')"),
                9, "11\tback\n", "the script C"});
}

TEST(many_entities_on_many_threads_warn_once) {
    check(&(Edit){"local S = td.script('S', {}, function() td.wait(60) end)",
                  "local S = td.script('S', {}, { reads = td.Transform }, function() td.wait(61) end)", 9, "",
                  "top", 2000});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waits_loops_and_comments_may_be_inserted_elsewhere),
        cmocka_unit_test(a_wait_that_reads_the_same_may_be_inserted_before),
        cmocka_unit_test(waits_that_nothing_tells_apart_go_by_their_order),
        cmocka_unit_test(scripts_may_be_reordered),
        cmocka_unit_test(a_running_loop_keeps_its_bounds_and_outlives_one_around_it),
        cmocka_unit_test(a_sleeper_notices_a_new_during_at_once),
        cmocka_unit_test(a_wait_keeps_what_is_left_of_it_on_another_clock),
        cmocka_unit_test(an_edited_wait_starts_again_at_its_label_at_once_and_keeps_its_fields),
        cmocka_unit_test(a_label_inside_a_loop_keeps_the_counter),
        cmocka_unit_test(without_its_label_it_starts_again_at_the_top),
        cmocka_unit_test(a_label_that_needs_a_local_is_not_used),
        cmocka_unit_test(a_new_loop_around_the_wait_starts_it_again),
        cmocka_unit_test(a_lost_call_is_cancelled),
        cmocka_unit_test(a_parallel_script_may_lose_its_only_call),
        cmocka_unit_test(a_sleeping_caller_notices_an_edit_to_its_callee),
        cmocka_unit_test(many_entities_on_many_threads_warn_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
