// What an author is told after misusing the standard library, or making an ordinary mistake in Lua.
#include "script/kit.h"

#include <stdio.h>

typedef struct Mistake {
    const char *code;   // one line, in a system
    const char *part;   // of the message
    const char *before; // one line, at load
} Mistake;

static bool has_leak(const char *message) {
    static const char *const leaks[] = {"engine/", "cdata", "struct ", "hidden", "builtin", "[C]"};
    for (int i = 0; i < TD_COUNT(leaks); i++)
        if (strstr(message, leaks[i]))
            return true;
    for (const char *at = message; *at; at++)
        if (at[0] == 'h' && strspn(at + 1, "0123456789abcdef") >= 20)
            return true;
    return false;
}

// Leaves the message in td_error().
static bool plays(const char *sim, bool no_jit) {
    Game game;
    GameSetup setup = {sim, .no_jit = no_jit, .max_memory = 32 << 20};
    bool played = game_open(&game, &setup) && game_step(&game, 1);
    char message[TD_MAX_ERROR];
    snprintf(message, sizeof message, "%s", played ? "no error" : td_error());
    game_close(&game);
    const char *place = strstr(message, "sim.lua:");
    td_error_set("%s", place ? place : message);
    return played;
}

static void assert_reported(const Mistake *mistakes, int count, bool also_without_jit) {
    int wrong = 0;
    for (int i = 0; i < count; i++) {
        char sim[1000];
        snprintf(sim, sizeof sim, "%s\ntd.system('rule', function() td.limit_loops(1e6)\n%s\nend)",
                 mistakes[i].before ? mistakes[i].before : "", mistakes[i].code);
        for (int no_jit = 0; no_jit <= also_without_jit; no_jit++) {
            if (!plays(sim, no_jit) && strncmp(td_error(), "sim.lua:3: ", strlen("sim.lua:3: ")) == 0 &&
                strstr(td_error(), mistakes[i].part) && !has_leak(td_error()))
                continue;
            print_error("%s\n  expected: %s\n  got: %s\n", mistakes[i].code, mistakes[i].part, td_error());
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

static void a_misspelt_name_gets_a_suggestion(void **state) {
    (void)state;
    static const Mistake mistakes[] = {
        {"pritn(1)", "attempt to call global 'pritn' (a nil value); did you mean 'print'?"},
        {"local x = math.flor(1.5)", "did you mean 'floor'?"},
        {"local health = 3 local x = helth - 1", "global 'helth' (a nil value); did you mean 'health'?"},
        {"local x = helth - 1", "did you mean 'health'?", "local armour, health = 1, 3"},
        {"local x = 7 % helth", "did you mean 'health'?", "local health = 3"},
        {"local x = 2 ^ helth", "did you mean 'health'?", "health = 3"},
        {"local x = 'hp ' .. helth", "did you mean 'health'?", "health = 3"},
        {"local enemies = {} local x = #enemys", "did you mean 'enemies'?"},
        {"local player = {} plyer.x = 1", "did you mean 'player'?"},
        {"local speed = 1 local x = math.ceil(sped)", "got nil); 'sped' is nil; did you mean 'speed'?"},
        {"for _ in pairs(ITMES) do end", "did you mean 'ITEMS'?", "local ITEMS = {}"},
        {"local x = RULES.bat.sped * 2", "did you mean 'speed'?", "local RULES = {bat = {speed = 1}}"},
        {"local x = RULES.bta.speed", "did you mean 'bat'?", "local RULES = {bat = {speed = 1}}"},
        {"local name = 'a' name:uper()", "did you mean 'upper'?"},
        {"local x = ('a'):uper()", "did you mean 'upper'?"},
        {"local bat = setmetatable({}, Bat) bat:fyl()", "did you mean 'fly'?",
         "local Bat = {fly = print} Bat.__index = Bat"},
        {"local x = td.vec2(1, 2):lenght()", "did you mean 'length'?"},
    };
    assert_reported(mistakes, TD_COUNT(mistakes), false);
}

static void what_is_missing_says_why(void **state) {
    (void)state;
    static const Mistake mistakes[] = {
        {"math.randomseed(os.time())", "'os' is not available: scripts cannot reach the system or its clock"},
        {"io.write('x')", "'io' is not available"},
        {"local x = io.open('x')", "'io' is not available", "local io = io"},
        {"debug.traceback()", "'debug' is not available"},
        {"ffi.new('int')", "'ffi' is not available"},
        {"jit.off()", "'jit' is not available"},
        {"package.path = ''", "'package' is not available"},
        {"loadstring('return 1')()", "'loadstring' is not available"},
        {"dofile 'x.lua'", "use require"},
        {"setfenv(1, {})", "'setfenv' is not available"},
        {"newproxy(true)", "'newproxy' is not available"},
        {"string.dump(print)", "'string.dump' is not available"},
        {"collectgarbage('count')", "the use of memory differs"},
        {"string.format('%p', {})", "has no '%p'"},
    };
    assert_reported(mistakes, TD_COUNT(mistakes), false);
}

static void a_bad_argument_is_named(void **state) {
    (void)state;
    static const Mistake mistakes[] = {
        {"math.sin('wide')", "bad argument #1 to 'math.sin' (number expected, got string)"},
        {"math.floor(td.vec2(1, 2))", "bad argument #1 to 'floor'"},
        {"math.max(1, td.vec2(1, 2))", "bad argument #2 to 'math.max' (number expected, got vec2)"},
        {"math.random(0)", "interval is empty: 1 to 0"},
        {"math.random(1, 1e300)", "interval is too large"},
        {"math.random(0 / 0)", "math.random"},
        {"bit.band(1, {})", "bad argument #2 to 'bit.band'"},
        {"string.format('%d', 1e300)", "bad argument #2 to 'string.format' (number has no integer"},
        {"string.format('100%')", "write '%%' for a per cent sign"},
        {"string.sub('a', 0 / 0)", "number has no integer representation"},
        {"string.char(256)", "expected 0 to 255"},
        {"string.find('a', '[a')", "malformed pattern (missing ']'): '[a'"},
        {"string.gsub('a', 'a', '50%')", "invalid use of '%'"},
        {"string.match(('a'):rep(300), ('a?'):rep(300))", "pattern too complex"},
        {"table.concat({1, {}})", "invalid value (a table) at index 2"},
        {"table.concat({1}, '', 1, 1e18)", "invalid value (nil) at index 2"},
        {"unpack({}, 1, 1e9)", "too many results to unpack"},
        {"table.sort({{}, {}})", "attempt to compare two table values"},
        {"for _ in ipairs(td.vec2(1, 2)) do end", "table expected, got vec2"},
        {"for _ in pairs({[{}] = 1}) do end", "their order would differ from run to run"},
        {"local key = next({[print] = 1, a = 1})", "their order would differ from run to run"},
        {"tostring(setmetatable({}, {__tostring = function() end}))", "must return a string, not nil"},
        {"local x = 0 for _ = 1, x / x do end", "'for' limit is NaN"},
        {"coroutine.yield()", "use td.script"},
        {"error()", "an error was raised with nil instead of a message"},
        {"error({code = 1})", "raised with a table { code = 1 } instead"},
        {"error({message = 'no gold'})", "no gold"},
        {"error(setmetatable({}, {__tostring = function() return 'mine' end}))", "mine"},
        {"error(setmetatable({}, {__tostring = function() while true do end end}))", "raised with a table"},
        {"error('100% %s', 0)", "100% %s"},
        {"assert(false)", "assertion failed!"},
    };
    assert_reported(mistakes, TD_COUNT(mistakes), false);
}

static void a_misuse_of_the_world_says_what_to_write(void **state) {
    (void)state;
    static const char *const types =
        "local Health = td.component('Health', {hp = 0}) "
        "local G = td.state {list = {{n = 1}, {n = 2}}, moods = td.set_of(td.enum('Mood', {'calm'}))}";
    const Mistake mistakes[] = {
        {"td.spawn {Transfrom = {}}",
         "td.spawn: there is no component 'Transfrom'; did you mean 'Transform'?"},
        {"local t = {Helth = {}} td.spawn(t)", "no component 'Helth'; did you mean 'Health'?", types},
        {"td.spawn {Shape = {colour = 'gld'}}", "did you mean 'gold'?"},
        {"td.get(td.spawn(), Helth)", "did you mean 'Health'?", types},
        {"td.get(td.spawn(), Health).hp = 1", "td.get gives nil for an entity that", types},
        {"local h = td.get(nil, Health) h.hp = 1", "td.get gives nil for an entity that", types},
        {"td.after(1, function() end)", "td.after: expected a message, not a function. A function cannot"},
        {"local function move(dt) return dt * 2 end move()", "the time step is td.dt"},
        {"table.sort(G.list)", "has no order; compare its parts", types},
        {"local x = G.moods.clam", "did you mean 'calm'?", types},
    };
    assert_reported(mistakes, TD_COUNT(mistakes), false);
}

static void a_parallel_system_is_told_what_it_cannot_do(void **state) {
    (void)state;
    static const Mistake mistakes[] = {
        {"u.n = td.spawn {Unit = {}}", "Unit.n is given an entity whose spawn has not landed yet"},
        {"for _ = 1, 9 do u.e = td.spawn {Unit = {}} end u.n = u.e", "declare it with td.entity()"},
        {"u.wide = td.spawn()", "declare it with td.entity()"},
        {"td.spawn {Unit = {n = td.spawn()}}", "declare it with td.entity()"},
        {"local n = td.get(td.spawn {Unit = {}}, Unit).n", "that includes what it has just spawned"},
        {"td.get(e, td.Transform).angle = 1", "put td.write(td.Transform) in `each`"},
        {"u.e = td.spawn() u.n = u.e + 1000 u.wide = 2 ^ 52 + 2 ^ 51", "no error"},
    };
    for (int i = 0; i < TD_COUNT(mistakes); i++) {
        char sim[1000];
        snprintf(sim, sizeof sim,
                 "local Unit = td.component('Unit', {n = 0, wide = td.i64(), e = td.entity()})\n"
                 "td.start(function() td.spawn {Unit = {}, Transform = {}} end)\n"
                 "td.system('rule', {each = {td.write(Unit)}, reads = {Unit}}, function(e, u)\n%s\nend)",
                 mistakes[i].code);
        plays(sim, false);
        if (!strstr(td_error(), mistakes[i].part))
            fail_msg("%s: %s", mistakes[i].code, td_error());
    }
}

static void the_library_hides_no_state(void **state) {
    (void)state;
    static const Mistake mistakes[] = {
        {"table.insert(t, 1)", "td.state", "local t = {}"},
        {"table.remove(t)", "td.state", "local t = {1}"},
        {"table.sort(t)", "td.state", "local t = {2, 1}"},
        {"table.move({1}, 1, 1, 1, t)", "td.state", "local t = {}"},
        {"rawset(t, 'x', 1)", "td.state", "local t = {}"},
        {"rawset(_G, 'x', 1)", "td.state"},
        {"setmetatable(t, {})", "td.state", "local t = {}"},
        {"math.pi = 3", "td.state"},
        {"getmetatable('').__index.count = 1", "td.state"},
        {"getmetatable('').__index = {}", "cannot"},
        {"require('string').count = 1", "td.state"},
        {"local m = {} setmetatable({}, m) m.__mode = 'k'", "weak"},
        {"word()", "gmatch iterator was made while the scripts loaded", "local word = ('a b'):gmatch('%a')"},
        {"turn()", "coroutine was made while the scripts loaded", "local turn = coroutine.wrap(print)"},
        {"coroutine.resume(co)", "coroutine was made while", "local co = coroutine.create(print)"},
    };
    assert_reported(mistakes, TD_COUNT(mistakes), false);
}

static void nothing_hangs_and_no_limit_can_be_caught(void **state) {
    (void)state;
    static const Mistake mistakes[] = {
        {"pcall(string.find, ('a'):rep(200), '.-.-.-.-.-.-.-b')", "matching the pattern '.-.-.-.-.-.-.-b'"},
        {"local s = ('a'):rep(1e6) s:find(s:sub(5e5) .. 'b', 1, true)", "matching the pattern"},
        {"local s = ('a'):rep(1e6) while true do s:upper() end", "has run too long"},
        {"pcall(string.rep, 'ab', 1e18)", "out of memory"},
        {"table.insert({}, -1e18, 1)", "has run too long"},
        {"table.move({}, 1, 1e18, 2)", "has run too long"},
        {"while true do print(('x'):rep(200)) end", "has run too long"},
        {"while true do pcall(function() while true do end end) end", "has run too long"},
        {"xpcall(function() while true do end end, print)", "has run too long"},
        {"coroutine.resume(coroutine.create(function() while true do end end))", "has run too long"},
        {"local function f() return 1 + f() end f()", "stack overflow: calls are nested too deeply"},
        {"local function f() return 1 + f() end pcall(f)", "stack overflow"},
        {"local function f() pcall(f) end f()", "stack overflow"},
        {"local function f() xpcall(f, f) end f()", "stack overflow"},
        {"local function f() coroutine.wrap(f)() end f()", "stack overflow"},
        {"local function f() return 1 + f() end coroutine.resume(coroutine.create(f))", "stack overflow"},
        {"local function f() string.gsub('a', 'a', f) end f()", "stack overflow"},
        {"local t = setmetatable({}, {__tostring = function(t) return tostring(t) .. '' end}) print(t)",
         "stack overflow"},
        {"local t = {} for i = 1, 1e9 do t[i] = {i} end", "out of memory: scripts may use 32 MiB"},
        {"pcall(function() local s = 'a' while true do s = s .. s end end)", "out of memory"},
    };
    assert_reported(mistakes, TD_COUNT(mistakes), true);
}

static void print_shows_every_digit_of_an_entity(void **state) {
    (void)state;
    Game game;
    assert_ok(game_open(&game, &(GameSetup){"td.system('rule', function() print(2 ^ 52 + 1, 2 ^ 60) end)"}));
    assert_ok(game_step(&game, 1));
    assert_non_null(strstr(game_printed(&game), "4503599627370497\t1.1529215046068e+18"));
    game_close(&game);
}

static void the_traceback_lists_the_scripts_calls(void **state) {
    (void)state;
    assert_false(plays("local function compare(a, b)\n"
                       "    return a.hp < b.hp\n"
                       "end\n"
                       "local function rank(list)\n"
                       "    table.sort(list, compare)\n"
                       "end\n"
                       "td.system('rule', function()\n"
                       "    rank({{hp = 1}, 2})\n"
                       "end)",
                       false));
    const char *expected = "sim.lua:2: attempt to index local 'a' (a number value)\n"
                           "    at sim.lua:2\n"
                           "    at sim.lua:5 in rank\n"
                           "    at sim.lua:8";
    assert_string_equal(td_error(), expected);
}

static void a_caught_message_names_only_the_script(void **state) {
    (void)state;
    assert_plays_alike(&(GameSetup){"td.system('rule', function()\n"
                                    "    print(pcall(function() table.sort({1, 'a'}) end))\n"
                                    "    print(coroutine.resume(coroutine.create(function()\n"
                                    "        table.sort({{}, {}})\n"
                                    "    end)))\n"
                                    "end)"},
                       1,
                       "false\tsim.lua:2: attempt to compare string with number\n"
                       "false\tsim.lua:4: attempt to compare two table values\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_misspelt_name_gets_a_suggestion),
        cmocka_unit_test(what_is_missing_says_why),
        cmocka_unit_test(a_bad_argument_is_named),
        cmocka_unit_test(print_shows_every_digit_of_an_entity),
        cmocka_unit_test(the_traceback_lists_the_scripts_calls),
        cmocka_unit_test(a_caught_message_names_only_the_script),
        cmocka_unit_test(a_misuse_of_the_world_says_what_to_write),
        cmocka_unit_test(a_parallel_system_is_told_what_it_cannot_do),
        cmocka_unit_test(the_library_hides_no_state),
        cmocka_unit_test(nothing_hangs_and_no_limit_can_be_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
