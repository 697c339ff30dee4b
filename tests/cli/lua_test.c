// Games in Lua, and in both languages, through `tandem run`.
#include "command.h"

#include "base/scratch_folder.h"

#include <stdio.h>

#define HELLO "td.system(\"hello\", function() print(1 + 1) end)"
#define play(status, ...) tandem(status, "run", scratch, "--headless", "--ticks", __VA_ARGS__)

TEST(a_folder_with_only_a_sim_lua_is_a_game) {
    put_text("sim.lua", HELLO);
    assert_string_equal(play(0, "3"), "2\n2\n2\n");
    assert_string_equal(tandem(0, "run", IN_SCRATCH("sim.lua"), "--headless", "--ticks", "1"), "2\n");
    tdi_FolderList list;
    assert_ok(tdi_folder_list(scratch, &list));
    assert_int_equal(list.count, 1);
    tdi_folder_list_free(&list);
}

TEST(the_hash_is_the_last_line_and_no_flag_changes_it) {
    put_text("sim.lua",
             "local G = td.state { sum = 0 }\n"
             "td.system('add', function() G.sum = G.sum + math.random() + td.input.move.x end)\n" HELLO);
    char plain[100];
    snprintf(plain, sizeof plain, "%s", play(0, "2", "--hash", "--input", "random"));
    assert_memory_equal(plain, "2\n2\ntick 2 hash ", 16);
    assert_string_equal(play(0, "2", "--hash", "--input", "random", "--no-jit", "--threads", "3"), plain);
    const char *explained = play(0, "2", "--hash", "--input", "random", "--explain");
    assert_contains(explained, "add");
    assert_contains(explained, "writes");
    assert_string_equal(explained + strlen(explained) - strlen(plain + 4), plain + 4);
}

TEST(the_bus_is_logged_by_a_flag_or_by_the_game) {
    put_text("sim.lua", "local Hurt = td.message('Hurt', { by = 0.5 })\n"
                        "td.start(function() td.spawn({ Transform = {} }) end)\n"
                        "td.system('hurt', { each = { td.Transform }, sends = { Hurt } }, function(e)\n"
                        "    td.send(e, Hurt); print('sent'); td.send(Hurt, { by = 2 })\n"
                        "end)\n"
                        "td.log_bus('#0.1')\n");
    const char *hurt = "tick 1 message Hurt {by: 0.5} to #0.1 from system hurt\nsent\n";
    assert_string_equal(play(0, "1"), hurt);
    const char *all = play(0, "1", "--log", "all");
    assert_contains(all, "tick 1 command td.PlayerJoined from slot 0\n");
    assert_contains(all, "sent\ntick 1 message Hurt {by: 2} from system hurt\n");
    assert_contains(play(1, "1", "--log", "Hrut"), "did you mean 'Hurt'");
}

TEST(actions_have_the_shapes_that_the_manifest_gives) {
    put_text("game.json", "{\"tick_rate\": 4, \"actions\": {\"jump\": {\"button\": \"w\"},"
                          "\"turn\": {\"negative\": \"a\"}, \"aim\": {\"up\": \"i\"}}}");
    put_text("sim.lua",
             "td.system('show', function() print(td.dt, td.input.jump, td.input.turn, td.input.aim.y) end)");
    assert_string_equal(
        play(0, "1", "--input", SCRATCH_FILE("in.txt", "1 press jump\n1 set turn -1\n1 set aim 0 1")),
        "0.25\ttrue\t-1\t1\n");
}

TEST(c_comes_before_lua) {
    put_text("game.json", "{\"c\": {\"sim\": \"sim.c\"}}");
    put_text("sim.c",
             "#include <tandem/tandem.h>\n"
             "static void run(td_World *world, const td_Batch *batch) { td_print(world, \"C tick\"); }\n"
             "bool td_game_declare(td_World *world) {\n"
             "    return td_system(world, &(td_SystemDef){.name = \"c\", .run = run});\n"
             "}\n"
             "bool td_game_start(td_World *world) { return td_print(world, \"C start\"); }\n");
    put_text("sim.lua", "td.start(function() print 'Lua start' end)\n"
                        "td.system('lua', function() print 'Lua tick' end)\n");
    assert_string_equal(play(0, "1"), "C start\nLua start\nC tick\nLua tick\n");
    put_text("sim.c", "int nothing_to_declare;\n");
    assert_string_equal(play(0, "1"), "Lua start\nLua tick\n");
}

TEST(the_manifest_limits_the_memory_of_scripts) {
    put_text("sim.lua", "td.system('grow', function()\n"
                        "    local rows = {}\n"
                        "    for i = 1, 40 do rows[i] = string.rep('x', 1000000) .. i end\n"
                        "end)\n");
    assert_string_equal(play(0, "1"), "");
    put_text("game.json", "{\"limits\": {\"lua_memory_mib\": 16}}");
    const char *output = play(1, "1");
    assert_contains(output, "sim.lua:3:");
    assert_contains(output, "memory");
    put_text("sim.lua", "td.system('litter', function()\n"
                        "    local kept = string.rep('x', 6000000)\n"
                        "    for i = 1, 5 do assert(#(kept .. i) > #kept) end\n"
                        "end)\n");
    put_text("game.json", "{\"limits\": {\"lua_memory_mib\": 24}}");
    assert_string_equal(play(0, "1"), "");
}

TEST(a_misnamed_file_is_pointed_out) {
    assert_contains(play(1, "1"), "it has no sim.lua and no game.json\n");
    put_text("main.lua", HELLO);
    assert_contains(play(1, "1"), "if main.lua holds the rules, rename it to sim.lua");
    put_text("game.json", "{}");
    assert_contains(play(1, "1"), "if main.lua holds the rules, rename it to sim.lua");
    put_text("Sim.lua", HELLO);
    assert_contains(play(1, "1"),
                    "Sim.lua would be ignored, since letter case matters; rename it to sim.lua");
    assert_ok(tdi_file_rename(IN_SCRATCH("Sim.lua"), IN_SCRATCH("sim.lua")));
    put_text("View.lua", "");
    assert_contains(play(1, "1"), "rename it to view.lua");
}

TEST(a_headless_run_checks_the_syntax_of_the_view_without_running_it) {
    put_text("sim.lua", HELLO);
    put_text("view.lua", "error('never run')");
    assert_string_equal(play(0, "1"), "2\n");
    put_text("view.lua", "\nlocal = 1");
    assert_contains(play(1, "1"), "view.lua:2:");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_folder_with_only_a_sim_lua_is_a_game),
        SCRATCH_TEST(the_hash_is_the_last_line_and_no_flag_changes_it),
        SCRATCH_TEST(the_bus_is_logged_by_a_flag_or_by_the_game),
        SCRATCH_TEST(actions_have_the_shapes_that_the_manifest_gives),
        SCRATCH_TEST(c_comes_before_lua),
        SCRATCH_TEST(the_manifest_limits_the_memory_of_scripts),
        SCRATCH_TEST(a_misnamed_file_is_pointed_out),
        SCRATCH_TEST(a_headless_run_checks_the_syntax_of_the_view_without_running_it),
    };
    return cmocka_run_group_tests(tests, isolate, end_isolation);
}
