#include "console/desk.h"

#define assert_line_refused(line, part) assert_refused(tdi_console_run(desk.console, line), part)

TEST(inspecting_answers_and_leaves_no_trace) {
    static const char *const answers[][2] = {
        {"get Game.levels", "Game.levels = [4, 5]"},
        {"Game.board[0, 1]", "Game.board[0, 1] = 4"},
        {"#0", "#0.1\n  Health {hp: 7, most: 8}\n  Hero {stats: {might: 2, luck: 0}}\n  Children {entities: "
               "[#3.1]}"},
        {"get Hero.Children.entities[0].Transform.position.x", "#3.1.Transform.position.x = 1"},
        {"entities Health 1", "3 entities, of which these are the first 1"},
        {"entities Hero Health",
         "#0.1      Hero {stats: {might: 2, luck: 0}} Health {hp: 7, most: 8}\n1 entity"},
        {"singletons", "Purse = {coins: 0}"},
        {"types", "messages    Damage, ContactBegin, ContactEnd, Hit, OutOfBounds, JointBroke, "},
        {"types Health", "most            i32             default 3, range 1.."},
        {"types Mood", "Mood is an enum: calm, angry"},
        {"systems", "for each; on Damage; writes Health"},
        {"prefabs", "Health Transform"},
        {"tick", "tick 6"},
        {"lua td.log_bus 'Damage'", ""},
        {"log", "log Damage"},
        {"physics", "physics colliders contacts joints centres"},
        {"physics", "physics off"},
        {"physics bounds joints", "physics joints bounds"},
        {"help", "The game's own commands:\nPay {coins: 0}"},
        {"help step", "step [N]\n"},
        {"= td.get(entity 'Hero', Health)", "{hp = 7, most = 8}"},
        {"lua for _, health in td.query(Health) do total = (total or 0) + health.hp end return total", "21"},
        {"= Game.levels, 'a\\27', entity '#1'", "{4, 5}, \"a\\x1b\", 4294967297 (#1.1)"},
    };
    pass_frame();
    char expected[64];
    snprintf(expected, sizeof expected, "tick 6 hash %016llx", (unsigned long long)td_world_hash(desk.world));
    for (int i = 0; i < TD_COUNT(answers); i++)
        assert_contains(ask(answers[i][0]), answers[i][1]);
    assert_string_equal(ask("hash"), expected);
    assert_int_equal(desk.jumps, 0);
}

TEST(bad_lines_are_explained) {
    assert_line_refused("spwan monster", "did you mean 'spawn'?");
    assert_line_refused("Gmae.score", "did you mean 'Game'?");
    assert_line_refused("Damage {amount: 1}", "write: send Damage {amount: 1}");
    assert_line_refused("step 0", "expected a number of ticks, 1 to");
    assert_line_refused("speed 100", "the speed is 100; expected 0.001 to 64");
    assert_line_refused("schedule forkjoin", "did you mean 'fork-join'?");
    assert_line_refused("quit now", "expected the end of the line");
    assert_line_refused("log Damge", "did you mean 'Damage'?");
    assert_line_refused("physics joint", "did you mean 'joints'?");
    assert_line_refused("log #0", "'#0' is no entity");
    assert_line_refused("Game.levels[7]", "found '7'; expected an index");
    assert_line_refused("get \033[2J", "byte 5 of the line is 0x1b");
    assert_line_refused("= 1 +* 2", "near '*'");
    assert_line_refused("lua error '\\27[2J\\255'", "lua:1: \\x1b[2J\\xff");
    assert_line_refused("lua if true than", "'then' expected");
    assert_false(td_engine_quitting(desk.run.engine));
    assert_string_equal(ask("  # a comment"), "");
    assert_string_equal(ask("-- another"), "");
}

TEST(an_edit_is_told_as_its_canonical_line) {
    assert_string_equal(ask("set Hero.Health.hp = 2"), "#0.1.Health.hp = 2");
    assert_true(desk.jumps == 1 && desk.jump_kind == TDI_JUMP_EDIT);
    assert_string_equal(desk.jump_text, "set #0.1.Health.hp 2");
    assert_line_refused("set Hero.Health.most 0", "expected 1 or more");
    assert_int_equal(desk.jumps, 1);
}

TEST(an_edit_shows_whole_while_paused) {
    pass_frame();
    ask("pause");
    ask("set Hero.Transform.position.x 10");
    pass_frame();
    assert_true(desk.hero_x > 9.999f);
}

TEST(commands_and_events_are_injected) {
    ask("Pay {coins: 2}");
    ask("send Pay {coins: 3} from 1");
    ask("send Cheer");
    pass_frame();
    pass_frame();
    assert_string_equal(shop_text(desk.world, 0, "Purse"), "{coins: 105}");
    assert_true(desk.cheers == 1 && desk.jumps == 0);
}

TEST(steps_are_exact_and_settings_hold) {
    ask("step 5000");
    while (tdi_console_steps_left(desk.console))
        pass_frame();
    pass_frame();
    assert_string_equal(desk.said, "tick 5000");
    assert_int_equal(td_tick(desk.world), 5000);
    assert_string_equal(ask("speed 0.5"), "speed 0.5");
    assert_string_equal(ask("threads 2"), "threads 2");
    assert_string_equal(ask("schedule fork-join"), "schedule fork-join");
    assert_string_equal(ask("frame_cap 30"), "frame_cap 30");
    ask("resume");
    pass_frame();
    assert_int_equal(td_tick(desk.world), 5004); // 3.15 ticks, and the whole one that a step leaves over
}

TEST(lua_changes_the_world_whole_or_not_at_all) {
    uint64_t hash = td_world_hash(desk.world);
    assert_line_refused("lua Game.score = 1 td.spawn(td.prefab 'monster') error 'halfway'", "lua:1: halfway");
    assert_line_refused("lua Game.score = 1 while true do end", "endless loop");
    assert_true(td_world_hash(desk.world) == hash && desk.jumps == 0);
    ask("lua local gain = 4");
    ask("lua for i = 1, 2 do");
    assert_true(tdi_console_is_unfinished(desk.console));
    ask("    Game.score = Game.score + gain -- a comment");
    ask("end");
    assert_contains(shop_text(desk.world, 0, "Game"), "score: 8");
    assert_true(desk.jumps == 1 && desk.jump_kind == TDI_JUMP_SCRIPT);
}

TEST(plain_variables_outlast_a_reload) {
    ask("lua kept = { 0.1, name = 'a\\n\"', at = td.vec2(1, 2) } function lost() end");
    assert_ok(tdi_engine_jumped(desk.run.engine, (tdi_Jump){TDI_JUMP_RELOAD}));
    assert_contains(ask("= kept, lost"),
                    "these are nil now: lost\n{0.1, at = <1, 2>, name = \"a\\n\\\"\"}, nil");
}

TEST(large_and_circular_results_are_cut) {
    assert_contains(ask("lua t = {} for i = 1, 1000 do t[i] = i end return t"), "49, 50, and 950 more}");
    assert_string_equal(ask("lua t = {} t.self = t return t"), "{self = {...}}");
}

static const char *candidates(const char *line) {
    static char text[1024];
    tdi_Completion completion = tdi_completion();
    tdi_console_complete(desk.console, line, &completion);
    text[0] = '\0';
    for (int i = 0; i < completion.candidates.count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%s", i ? " " : "",
                 tdi_completion_at(&completion, i)->text);
    tdi_completion_free(&completion);
    return text;
}

TEST(completion_follows_the_grammar) {
    static const char *const cases[][2] = {
        {"sp", "spawn speed"},
        {"Pa", "Parent pause Pay"},
        {"get h", "Health Hero"},
        {"get #", "#0.1 #1.1 #2.1 #3.1"},
        {"get #1.1.", "Health Transform"},
        {"get Hero.s", "stats"},
        {"Hero.Transform.position.", "x y"},
        {"set Game.mood ", "angry calm"},
        {"set Game.leader Her", "Hero"},
        {"set Game {score: 1, boss: {l", "luck"},
        {"set Game {boss: {luck: 1}, mood: a", "angry"},
        {"spawn mo", "monster Mover"},
        {"spawn monster Health.m", "most"},
        {"spawn monster Health {hp: 1} Fr", "Frozen"},
        {"add Hero Shape {kind: ", "box circle"},
        {"remove #1 ", "Health Transform"},
        {"send Ch", "Cheer"},
        {"send Damage {amount: 1} to Her", "Hero"},
        {"Pay {", "coins"},
        {"schedule f", "fork-join"},
        {"log Dam", "Damage"},
        {"= td.desp", "despawn"},
        {"lua x = 1 + Game.s", "score seen stock"},
        {"= math.fl", "floor"},
        {"= Purs", "Purse"},
        {"get Nothing.", ""},
    };
    uint64_t hash = td_world_hash(desk.world);
    for (int i = 0; i < TD_COUNT(cases); i++) {
        if (strcmp(candidates(cases[i][0]), cases[i][1]) != 0)
            fail_msg("'%s' gives '%s'; expected '%s'", cases[i][0], candidates(cases[i][0]), cases[i][1]);
        for (char begun[64] = ""; strlen(begun) < strlen(cases[i][0]);
             begun[strlen(begun)] = cases[i][0][strlen(begun)])
            candidates(begun);
    }
    assert_true(td_world_hash(desk.world) == hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DESK_TEST(inspecting_answers_and_leaves_no_trace),    DESK_TEST(bad_lines_are_explained),
        DESK_TEST(an_edit_is_told_as_its_canonical_line),     DESK_TEST(an_edit_shows_whole_while_paused),
        DESK_TEST(commands_and_events_are_injected),          DESK_TEST(steps_are_exact_and_settings_hold),
        DESK_TEST(lua_changes_the_world_whole_or_not_at_all), DESK_TEST(plain_variables_outlast_a_reload),
        DESK_TEST(large_and_circular_results_are_cut),        DESK_TEST(completion_follows_the_grammar),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
