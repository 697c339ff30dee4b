// Every misuse of td.script names its line, and what to do.
#include "script/kit.h"

// The body begins on line 3.
#define SCRIPT(body)                                                                 \
    "local Ping, Idle = td.message('Ping'), td.script('Idle', {}, function() end)\n" \
    "local S = td.script('S', { n = 0 }, function(e, s)\n" body "\nend)\n"           \
    "td.start(function() td.add(td.spawn({}), S) end)\n"

static void assert_plays(const char *sim) {
    Game game;
    assert_ok(game_open(&game, &(GameSetup){sim}) && game_step(&game, 10));
    game_close(&game);
}

TEST(waits_outside_a_script) {
    assert_game_fails("local function pause()\n td.wait(1)\nend", 2, "td.wait works only directly in");
    assert_game_fails("td.system('a', function()\n\n if false then td.call(S) end end)", 3,
                      "make these steps a script");
    assert_game_fails("local w = td.wait_until\nlocal function f() w(true) end", 2,
                      "td.wait_until works only");
    assert_game_fails("local function f()\n while td.during(true) do end end", 2, "td.during works only");
    assert_game_fails("local t = {\n td.receive }", 2, "td.receive cannot be stored or passed on");
    assert_game_fails("local name = 'wa' .. 'it'\ntd.system('a', function() td[name](1) end)", 2,
                      "written as td.wait(");
}

TEST(waits_in_the_wrong_place_in_a_script) {
    assert_game_fails(SCRIPT("pcall(function()\n td.wait(1) end)"), 4, "in a function inside the script");
    assert_game_fails(SCRIPT("s.n = 1 +\n td.call(Idle)"), 4, "td.call is inside an expression");
    assert_game_fails(SCRIPT("local a, b = 1, td.call(Idle)"), 3, "Write `local value = td.call(...)` first");
    assert_game_fails(SCRIPT("td.wait(td.call(Idle))"), 3, "td.call is inside an expression");
    assert_game_fails(SCRIPT("while td.receive(Ping) do end"), 3, "td.receive is inside an expression");
    assert_game_fails(SCRIPT("if s.n > 0 then\nelseif td.call(Idle) then end"), 4, "inside an expression");
    assert_game_fails(SCRIPT("if td.during(true) then end"), 3, "the whole condition of a loop");
    assert_game_fails(SCRIPT("while td.during(true) and true do end"), 3, "the whole condition of a loop");
    assert_game_fails(SCRIPT("for k in pairs({}) do\n td.wait() end"), 3, "use ipairs or a numeric for");
    assert_game_fails(SCRIPT("td.script('T', {}, function() end)"), 3, "inside another script");
}

TEST(a_list_that_would_be_made_again_after_each_wait) {
    assert_game_fails(SCRIPT("for _ in ipairs(enemies()) do\n td.wait() end"), 3, "use ipairs(s.list)");
    assert_game_fails(SCRIPT("for _ in ipairs { 1,\n math.random() } do td.wait() end"), 4, "made again");
    assert_game_fails(SCRIPT("for _ in ipairs(td.get(s.dice:int(1, 2), Idle)) do td.wait() end"), 3,
                      "made again");
    assert_plays(SCRIPT("for _ in ipairs { td.vec2(1, 2), td.get(e, Idle) } do td.wait() end"));
    assert_plays(SCRIPT("for _ in ipairs { function() print() end } do td.wait() end"));
    assert_plays(SCRIPT("for _ in ipairs { math.random() } do s.n = 1 end td.wait()"));
}

TEST(more_than_one_result) {
    assert_game_fails(SCRIPT("if s.n > 0 then\n return 1, 2 end"), 4, "a script can return only one");
    assert_game_fails(SCRIPT("local a, b = td.call(Idle)"), 3, "td.call gives only one");
    assert_game_fails(SCRIPT("s.n, s.n = td.call(Idle)"), 3, "td.call gives only one");
    assert_plays(SCRIPT("local function two() return 1, 2 end two() local a, b = td.receive(Ping, 0)"));
}

TEST(locals_that_live_across_a_wait) {
    assert_game_fails(SCRIPT("local goal = 1\ntd.wait(1)\nprint(goal)"), 4,
                      "the local 'goal' is needed on line 5 after this td.wait has waited");
    assert_game_fails(SCRIPT("local n = 0\nwhile true do n = n + 1\ntd.wait() end"), 5, "use s.n");
    assert_game_fails(SCRIPT("local n = 0 ::top:: print(n)\ntd.wait()\ngoto top"), 4, "use s.n");
    assert_game_fails(SCRIPT("local t = td.tick()\ntd.wait_until(td.tick() > t)"), 4, "use s.t");
    assert_game_fails(SCRIPT("local on = true\nwhile td.during(on) do\ntd.wait() break end"), 5, "use s.on");
    assert_game_fails(SCRIPT("local x = 1\nwhile td.during(s.n) do\ntd.wait() x = 2 end print(x)"), 5,
                      "use s.x");
    assert_game_fails(SCRIPT("local list = { 1 }\nfor _ in ipairs(list) do\ntd.wait() end"), 5, "use s.list");
    assert_game_fails(SCRIPT("local t = {}\nt.x = td.call(Idle)"), 4, "use s.t");
    assert_game_fails(SCRIPT("local x = 1 td.wait()\nif s.n > 0 then x = 2 end print(x)"), 3, "use s.x");
    assert_game_fails(SCRIPT("repeat local done = true\ntd.wait() until done"), 4, "use s.done");
    assert_game_fails(SCRIPT("for i = 1, 2 do i = i * 2\ntd.wait() print(i) end"), 4, "use s.i");
    assert_game_fails(SCRIPT("e = nil\ntd.wait() print(e)"), 4, "the local 'e'");
    assert_game_fails(SCRIPT("local function f() end\ntd.wait() f()"), 4, "define the function outside");
}

TEST(locals_that_do_not_are_fine) {
    assert_plays(SCRIPT("local delay = 0.05 td.wait(delay)"));
    assert_plays(SCRIPT("local x = 1 td.wait() x = 2 assert(x == 2)"));
    assert_plays(SCRIPT("local x = 1 if s.n == 0 then td.wait() return end print(x)"));
    assert_plays(SCRIPT("local n = 2 for i = 1, n do td.wait() end"));
    assert_plays(SCRIPT("local x while true do td.wait() x = 1 if x then break end end assert(x == 1)"));
    assert_plays(
        SCRIPT("for _, row in ipairs { { 1 } } do for _, v in ipairs(row) do td.wait() s.n = v end end"));
    assert_plays(SCRIPT("for k in pairs { a = 1 } do s.n = #k end td.wait(); (assert)(s.n == 1)"));
}

TEST(wrong_arguments) {
    assert_game_fails(SCRIPT("td.wait(1, 2)"), 3, "td.wait has 2 arguments; expected a time in seconds");
    assert_game_fails(SCRIPT("td.wait_until()"), 3, "td.wait_until has 0 arguments");
    assert_game_fails(SCRIPT("\ntd.wait(-1)"), 4, "the time for td.wait is -1; expected 0 to 1e9 seconds");
    assert_game_fails(SCRIPT("td.wait '1'"), 3, "the time for td.wait is '1'");
    assert_game_fails(SCRIPT("for _ = 1, {} do\n td.wait() end"), 3, "'for' limit must be a number");
    assert_game_fails(SCRIPT("td.wait(nil)"), 3, "the time for td.wait is nil");
    assert_game_fails(SCRIPT("td.receive(Ping, 0 / 0)"), 3, "the timeout for td.receive is nan");
    assert_game_fails(SCRIPT("td.wait_until(function() end)"), 3, "write the condition itself");
    assert_game_fails(SCRIPT("while td.during(print) do end"), 3, "td.during was given a function");
    assert_game_fails(SCRIPT("td.receive(s.kind)"), 3, "must know its message when the game loads");
    assert_game_fails(SCRIPT("\ntd.receive(Idle)"), 4, "td.receive was given the component Idle");
    assert_game_fails(SCRIPT("td.call(Ping)"), 3, "td.call was given the message Ping");
    assert_game_fails(SCRIPT("td.call(Idle, { nn = 1 })"), 3, "nn");
    assert_game_fails("td.start(function()\n td.run(3) end)", 2, "td.run was given 3");
}

TEST(wrong_declarations) {
    assert_game_fails("\ntd.script('S', function() end)", 2, "a name, a table of fields and a function");
    assert_game_fails("td.script('S', {}, 4)", 1, "the last argument must be a function, not 4");
    assert_game_fails("td.script('S', {}, { real_clok = true }, function() end)", 1,
                      "did you mean 'real_clock'");
    assert_game_fails("td.script('S', {}, { on = 1 }, function() end)", 1, "unknown option 'on'");
    assert_game_fails("td.system('a', function()\n td.script('S', {}, function() end) end)", 2,
                      "only while sim.lua loads");
}

TEST(a_parallel_script_keeps_to_its_declaration) {
    assert_game_fails("local G = td.state { n = 0 }\n"
                      "local S = td.script('S', {}, { reads = G }, function()\n"
                      "    td.wait()\n"
                      "    G.n = 1\n"
                      "end)\n"
                      "td.start(function() td.run(S) end)\n",
                      4, "writes");
}

TEST(nothing_runs_for_ever) {
    assert_game_fails(SCRIPT("while true do if s.n > 0 then td.wait() end end"), 3, "endless loop");
    assert_game_fails("local S\n"
                      "S = td.script('S', {}, function()\n"
                      "    td.call(S)\n"
                      "end)\n"
                      "td.start(function() td.run(S) end)\n",
                      3, "nested more than 64 deep");
}

TEST(lines_stay_where_they_were) {
    assert_game_fails(
        SCRIPT("for\ni\n=\n1,\n2\ndo local\na,\nb =\ntd\n.receive(\r\nPing, 0\n); ({})[ [[\nn]] ] =\n"
               "td.call(Idle) end\nerror('here')"),
        17, "here");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waits_outside_a_script),
        cmocka_unit_test(waits_in_the_wrong_place_in_a_script),
        cmocka_unit_test(a_list_that_would_be_made_again_after_each_wait),
        cmocka_unit_test(more_than_one_result),
        cmocka_unit_test(locals_that_live_across_a_wait),
        cmocka_unit_test(locals_that_do_not_are_fine),
        cmocka_unit_test(wrong_arguments),
        cmocka_unit_test(wrong_declarations),
        cmocka_unit_test(a_parallel_script_keeps_to_its_declaration),
        cmocka_unit_test(nothing_runs_for_ever),
        cmocka_unit_test(lines_stay_where_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
