// Mistakes in a game's Lua: each ends a headless run with status 1, and names its place and its cause.
#include "command.h"

#include "base/scratch_folder.h"

#include <stdio.h>

// Four lines, so that a mistake is on the fifth.
#define TYPES                                                                            \
    "local Health = td.component('Health', { hp = td.i32(3), speed = 1.5 })\n"           \
    "local G = td.state { score = 0, bag = td.list_of(td.i32()), hero = td.entity() }\n" \
    "local TABLE, count = { 1 }, 0\n"                                                    \
    "td.start(function() G.hero = td.spawn { Health = {}, Transform = {} } end)\n"
#define ALONE(body) "td.system('s', function() " body " end)\n"
#define EACH(terms, body) "td.system('s', { each = { " terms " } }, function(e, health) " body " end)\n"

static const struct {
    const char *code, *cause;
} mistakes[] = {
    {"local x = = 1", "near '='"},
    {"td.sytem('s', print)", "did you mean 'system'?"},
    {ALONE("G.scroe = 1"), "did you mean 'score'?"},
    {EACH("Health", "print(health.sped)"), "did you mean 'speed'?"},
    {ALONE("td.despwan(G.hero)"), "did you mean 'despawn'?"},
    {ALONE("math.flor(1.5)"), "did you mean 'floor'?"},
    {ALONE("prnit(1)"), "did you mean 'print'?"},
    {ALONE("G.score = 'ten'"), "number"},
    {EACH("td.write(Health)", "health.hp = 1.5"), "whole number"},
    {ALONE("G.score = 0 / 0"), "finite"},
    {EACH("td.write(Health)", "health.speed = math.sqrt(-health.speed)"), "finite"},
    {ALONE("G.bag[1000000] = 1"), "1000000"},
    {EACH("Health", "health.hp = 1"), "td.write()"},
    {EACH("Health", "G.score = 1"), "writ"},
    {ALONE("lives = 3"), "td.state"},
    {ALONE("count = count + 1"), "td.state"},
    {ALONE("TABLE[1] = 2"), "td.state"},
    {"local kept " EACH("td.write(Health)", "kept = kept or health; kept.hp = 1"), "'kept'"},
    {ALONE("local health = td.get(G.hero, Health); td.despawn(G.hero); health.hp = 1"), "Health"},
    {"while true do end", "endless loop"},
    {ALONE("local s = '' while true do s = s .. 'x' end"), "endless loop"},
    {ALONE("repeat until false"), "endless loop"},
    {ALONE("::again:: goto again"), "endless loop"},
    {ALONE("while true do pcall(function() while true do end end) end"), "endless loop"},
    {"local function f() return f() end " ALONE("f()"), "recursion"},
    {"local function f() return 1 + f() end " ALONE("f()"), "recursion"},
    {ALONE("local s = 'x' while true do s = s .. s end"), "memory"},
    {ALONE("local t = {} while true do t[#t + 1] = { t, t, t } end"), "memory"},
    {ALONE("local t = {} for i = 1, 400 do t[i] = ('x'):rep(1e6) .. i end"), "memory"},
    {ALONE("os.time()"), "os"},
    {ALONE("io.write('x')"), "io"},
    {ALONE("debug.traceback()"), "debug"},
    {"require 'ffi'", "ffi"},
    {"string.dump(function() end)", "dump"},
    {"loadstring('return 1')", "loadstring"},
    {"dofile('outside.lua')", "dofile"},
    {"require '../outside'", "../outside"},
};

static void write_game(const char *code) {
    char text[1000];
    snprintf(text, sizeof text, "%s%s", TYPES, code);
    put_text("game/sim.lua", text);
}

#define play(status, ...) tandem(status, "run", IN_SCRATCH("game"), "--headless", "--ticks", "3", __VA_ARGS__)

TEST(each_mistake_gives_status_1_its_place_and_its_cause) {
    put_text("outside.lua", "print 'outside the game'");
    put_text("game/game.json", "{\"limits\": {\"lua_memory_mib\": 16}}");
    int wrong = 0;
    for (int i = 0; i < TD_COUNT(mistakes); i++) {
        write_game(mistakes[i].code);
        const char *output = play(1, "--hash"), *place = strstr(output, "/game/sim.lua:5: ");
        if (place && strstr(place, mistakes[i].cause) && !strstr(output, " hash ") &&
            !strstr(output, "outside the game\n"))
            continue;
        print_error("%s\nexpected sim.lua:5 and \"%s\" in:\n%s\n", mistakes[i].code, mistakes[i].cause,
                    output);
        wrong++;
    }
    assert_int_equal(wrong, 0);
}

TEST(bytecode_is_refused) {
    put_text("game/sim.lua", "\x1bLJ\x02\x02");
    assert_contains(play(1, "--hash"), "/game/sim.lua:1: ");
}

#define LONG_LOOP "for i = 1, 1.1e7 do end print 'made'"

TEST(a_level_generator_may_raise_its_loop_limit) {
    write_game("td.start(function() " LONG_LOOP " end)");
    assert_contains(play(1, "--hash"), "td.limit_loops");
    write_game("td.start(function() td.limit_loops(2e7) " LONG_LOOP " end)");
    assert_contains(play(0, "--hash"), "made\n");
}

TEST(a_byte_order_mark_and_crlf_change_nothing) {
    put_text("game/part.lua", "\xef\xbb\xbfreturn [[one\r\ntwo]]\r\n");
    put_text("game/sim.lua", "\xef\xbb\xbf-- A comment.\r\nlocal text = require 'part'\r\n"
                             "td.system('s', function()\r\n  print(#text)\r\n"
                             "  assert(td.tick() < 2, 'late')\r\nend)\r\n");
    const char *output = play(1, "--hash");
    assert_memory_equal(output, "7\n7\n", 4);
    assert_contains(output, "/game/sim.lua:5: late");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(each_mistake_gives_status_1_its_place_and_its_cause),
        SCRATCH_TEST(bytecode_is_refused),
        SCRATCH_TEST(a_level_generator_may_raise_its_loop_limit),
        SCRATCH_TEST(a_byte_order_mark_and_crlf_change_nothing),
    };
    return cmocka_run_group_tests(tests, isolate, end_isolation);
}
