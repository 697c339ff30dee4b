// What scripts do: starting and stopping, time, messages and calls. Games print "tick what".
#include "script/kit.h"

#include "host/script/vm/vm.h"
#include "tandem/messages.h"

#include <stdio.h>

#define PRELUDE                                                                                           \
    "local function say(...) print(td.tick(), ...) end\n"                                                 \
    "local G = td.state { e = td.entity(), flag = false }\n"                                              \
    "local Ping = td.message('Ping', { n = 0 })\n"                                                        \
    "local function at(tick, fn) td.system('at ' .. tick, { stage = 'pre_update', real_clock = true },\n" \
    "    function() if td.tick() == tick then fn() end end) end\n"                                        \
    "local function start(S) td.start(function() G.e = td.spawn({}) td.add(G.e, S) end) end\n"

#define assert_prints(sim, ticks, printed) assert_plays_alike(&(GameSetup){PRELUDE sim}, ticks, printed)

TEST(it_starts_by_add_spawn_and_prefab_and_is_removed_when_it_returns) {
    assert_prints("local S = td.script('S', { n = 1 }, function(e, s) td.wait() say(s.n) end)\n"
                  "local P = td.prefab('P', { S = { n = 3 } })\n"
                  "start(S)\n"
                  "at(2, function() td.spawn { S = { n = 2 } } end)\n"
                  "at(3, function() td.spawn(P) say(td.has(G.e, S), td.alive(G.e)) end)\n",
                  9, "2\t1\n3\tfalse\ttrue\n3\t2\n4\t3\n");
}

TEST(its_progress_is_not_among_its_fields) {
    assert_prints("start(td.script('S', { wake = 1, point = 2 }, function(e, s)\n"
                  "    for i = 1, 1 do td.wait() end\n"
                  "    for key, value in pairs(s) do say(key, value) end\n"
                  "    say(s)\n"
                  "end))\n",
                  3, "2\tpoint\t2\n2\twake\t1\n2\t{point: 2, wake: 1}\n");
}

TEST(adding_it_again_starts_it_again_also_from_inside) {
    assert_prints("local S\n"
                  "S = td.script('S', { again = true }, function(e, s)\n"
                  "    say('top') td.wait(0.05)\n"
                  "    if s.again then td.add(e, S, { again = false }) end\n"
                  "    td.wait(0.05) say('end')\n"
                  "end)\n"
                  "start(S) at(3, function() td.add(G.e, S) end)\n",
                  20, "1\ttop\n3\ttop\n7\ttop\n13\tend\n");
}

#define AGAIN(OPTIONS)                                                \
    "local S\n"                                                       \
    "S = td.script('S', { n = 1 }, { " OPTIONS " }, function(e, s)\n" \
    "    say(s.n) td.wait()\n"                                        \
    "    if s.n < 3 then td.add(e, S, { n = s.n + 1 }) end\n"         \
    "end)\n"                                                          \
    "start(S) at(8, function() say(td.has(G.e, S)) end)\n"

TEST(it_may_add_itself_again_and_return) {
    assert_prints(AGAIN("alone = true"), 9, "1\t1\n3\t2\n5\t3\n8\tfalse\n");
    assert_prints(AGAIN("sends = { Ping }"), 9, "1\t1\n3\t2\n5\t3\n8\tfalse\n");
}

TEST(a_copy_of_its_fields_starts_from_the_top) {
    assert_prints(
        "local S = td.script('S', { n = 0 }, function(e, s) s.n = s.n + 1 say(s.n) td.wait(9) end)\n"
        "start(S) at(3, function() td.add(td.spawn({}), S, td.get(G.e, S)) end)\n",
        5, "1\t1\n3\t2\n");
}

#define NESTED                                                                            \
    "local C = td.script('C', {}, function() while true do say('C') td.wait() end end)\n" \
    "local B = td.script('B', {}, function() td.call(C) end)\n"                           \
    "local A = td.script('A', {}, function() td.call(B) say('unreachable') end)\n"        \
    "start(A) at(2, function() say(td.entity_count()) end) at(4, function() say(td.entity_count()) end)\n"

TEST(removing_or_despawning_cancels_what_it_called) {
    assert_prints(NESTED "at(3, function() td.remove(G.e, A) end)", 6, "1\tC\n2\t3\n2\tC\n4\t1\n");
    assert_prints(NESTED "at(3, function() td.despawn(G.e) end)", 6, "1\tC\n2\t3\n2\tC\n4\t0\n");
    assert_prints(NESTED "at(3, function() td.add(G.e, A) end)", 4, "1\tC\n2\t3\n2\tC\n3\tC\n4\t3\n4\tC\n");
}

TEST(a_callee_may_despawn_its_callers_entity) {
    assert_prints("local Die = td.script('Die', {}, function(e) td.wait() td.despawn(e) say('gone') end)\n"
                  "start(td.script('S', {}, function() td.call(Die) say('unreachable') end))\n"
                  "at(3, function() say(td.entity_count()) end)\n",
                  4, "2\tgone\n3\t0\n");
}

TEST(a_call_gives_nil_if_its_holder_is_despawned) {
    assert_prints("local Long = td.script('Long', {}, function() td.wait(0.1) return 1 end)\n"
                  "start(td.script('S', {}, function() local got = td.call(Long) say(got) end))\n"
                  "at(3, function() for holder in td.query(Long) do td.despawn(holder) end end)\n",
                  9, "7\tnil\n");
}

TEST(a_script_may_call_itself_and_return_its_own_fields) {
    assert_prints("local Fib\n"
                  "Fib = td.script('Fib', { n = 0, parts = td.list_of(0) }, function(e, s)\n"
                  "    if s.n < 2 then td.wait() return { s.n, 0 } end\n"
                  "    for i = 1, 2 do\n"
                  "        local parts = td.call(Fib, { n = s.n - i })\n"
                  "        s.parts[i] = parts[1] + parts[2]\n"
                  "    end\n"
                  "    return s.parts\n"
                  "end)\n"
                  "start(td.script('S', {}, function()\n"
                  "    local parts = td.call(Fib, { n = 7 }) say(parts[1] + parts[2], td.entity_count())\n"
                  "end))\n",
                  30, "22\t13\t1\n");
}

TEST(a_callee_that_is_declared_later_hears_messages) {
    assert_prints(
        "local scripts = {}\n"
        "start(td.script('S', {}, function() local n = td.call(scripts.Hear) say(n) end))\n"
        "scripts.Hear = td.script('Hear', {}, function() local m = td.receive(Ping) return m.n end)\n"
        "at(3, function() td.send(G.e, Ping, { n = 5 }) end)\n",
        5, "3\t5\n");
}

TEST(waits_do_not_drift) {
    assert_prints("start(td.script('S', {}, function() for _ = 1, 1000 do td.wait(0.1) end say('done') end))",
                  6002, "6001\tdone\n");
}

TEST(waits_follow_the_game_clock_unless_they_ask_for_the_real_one) {
    assert_prints(
        "start(td.script('Game', {}, function() td.wait(0.1) say('game') end))\n"
        "start(td.script('Real', {}, { real_clock = true }, function() td.wait(0.1) say('real') end))\n"
        "at(3, function() td.clock_set_scale(0) end) at(10, function() td.clock_set_scale(0.5) end)\n",
        30, "7\treal\n18\tgame\n");
}

TEST(a_condition_counts_at_once_but_not_twice_running) {
    assert_prints(
        "start(td.script('S', {}, function()\n"
        "    td.wait_until(true) say('at once')\n"
        "    for _, page in ipairs { 'a', 'b' } do td.wait_until(td.tick() % 3 == 0) say(page) end\n"
        "end))\n",
        9, "1\tat once\n3\ta\n6\tb\n");
}

TEST(it_takes_its_place_among_systems) {
    assert_prints("td.system('a', function() if td.tick() == 4 then say('a') G.flag = true end end)\n"
                  "local function body(_, s) say(s.name) end\n"
                  "local When = td.script('When', { name = 'when' }, { reads = G, alone = true,\n"
                  "    when = function() return G.flag end, stage = 'post_update' }, body)\n"
                  "local Early = td.script('Early', {}, { before = 'a' }, function()\n"
                  "    td.receive(Ping) say('early')\n"
                  "end)\n"
                  "start(When) start(Early) at(4, function() td.send(Ping) end)\n",
                  6, "4\tearly\n4\ta\n4\twhen\n");
}

TEST(explain_gives_a_declaration_without_what_it_calls) {
    Game game;
    const char *sim = "local Hp, Score = td.component('Hp', { n = 0 }), td.singleton('Score', { n = 0 })\n"
                      "local Win = td.script('Win', { by = 1 }, function(e, s) Score.n = s.by end)\n"
                      "td.script('S', { n = 0 }, { each = Hp, alone = true }, function(e, s, hp)\n"
                      "    s.n = 1 td.call(Win) hp.n = s.n\n"
                      "end)\n"
                      "td.start(function() td.spawn { S = {}, Hp = {} } end)\n";
    assert_ok(game_open(&game, &(GameSetup){sim, .explain = true}) && game_step(&game, 2));
    tdi_lua_explain(game.lua);
    assert_contains(game_printed(&game), "on every core:\n    { each = { td.write(Hp) } }\n");
    assert_null(strstr(game_printed(&game), "orphans"));
    game_close(&game);
}

TEST(messages_come_one_by_one_and_only_to_their_target) {
    assert_prints("start(td.script('S', {}, function()\n"
                  "    for _ = 1, 3 do local m = td.receive(Ping) say(m.n) end\n"
                  "    td.wait()\n"
                  "    if not td.receive(Ping, 0.05) then say('timeout') end\n"
                  "end))\n"
                  "at(2, function()\n"
                  "    td.send(td.spawn({}), Ping, { n = 9 })\n"
                  "    td.send(G.e, Ping, { n = 1 }) td.send(Ping, { n = 2 })\n"
                  "    td.send(G.e, Ping, { n = 3 }) td.send(G.e, Ping, { n = 4 })\n"
                  "end)\n",
                  9, "2\t1\n2\t2\n2\t3\n6\ttimeout\n");
}

TEST(a_command_comes_with_its_player) {
    Game game;
    assert_ok(game_open(&game, &(GameSetup){PRELUDE "local Go = td.command('Go')\n"
                                                    "start(td.script('S', {}, function()\n"
                                                    "    local go, player = td.receive(Go)\n"
                                                    "    say(go ~= nil, player)\n"
                                                    "end))\n"}));
    assert_ok(game_step(&game, 2) && td_world_command(game.world, 1, td_type_find(game.world, "Go"), NULL));
    assert_ok(game_step(&game, 2));
    assert_string_equal(game_printed(&game), "3\ttrue\t2\n");
    game_close(&game);
}

#define COUNTERS(options)                                                                                 \
    "local Count, Frozen = td.component('Count', { n = 0 }), td.component('Frozen')\n"                    \
    "local Total = td.singleton('Total', { n = 0 })\n"                                                    \
    "local Rest = td.script('Rest', {}, { each = td.write(Count) }, function(e, s, count)\n"              \
    "    td.wait(0.05) count.n = count.n + 100\n"                                                         \
    "end)\n"                                                                                              \
    "td.script('S', {}, { each = { td.write(Count), td.without(Frozen) }, sends = Ping, " options " },\n" \
    "function(e, s, count)\n"                                                                             \
    "    for i = 1, 3 do td.wait(math.random(3) / 60) count.n = count.n + i end\n"                        \
    "    td.call(Rest)\n"                                                                                 \
    "    td.wait()\n"                                                                                     \
    "    td.send(Ping, { n = count.n })\n"                                                                \
    "end)\n"                                                                                              \
    "td.on(Ping, function(ping) Total.n = Total.n + ping.n end)\n"                                        \
    "td.start(function()\n"                                                                               \
    "    for _ = 1, 600 do td.spawn { Count = {}, S = {} } end\n"                                         \
    "    G.e = td.spawn { Count = {}, S = {}, Frozen = {} }\n"                                            \
    "end)\n"                                                                                              \
    "at(20, function() say(Total.n) td.remove(G.e, Frozen) end) at(40, function() say(Total.n) end)\n"

TEST(with_each_it_runs_in_parallel_or_alone) {
    assert_prints(COUNTERS(""), 40, "20\t63600\n40\t63706\n");
    assert_prints(COUNTERS("alone = true"), 40, "20\t63600\n40\t63706\n");
}

TEST(it_folds_wherever_it_goes_on) {
    assert_prints("local Sum = td.singleton('Sum', { n = 0 })\n"
                  "local Rest = td.script('Rest', {}, function() td.wait() end)\n"
                  "td.script('S', {}, { folds = td.sum(Sum, 'n') }, function()\n"
                  "    td.fold(Sum, 'n', 1) td.call(Rest)\n"
                  "    td.fold(Sum, 'n', 10) td.receive(Ping)\n"
                  "    td.fold(Sum, 'n', 100)\n"
                  "end)\n"
                  "td.start(function() for _ = 1, 3 do td.spawn { S = {} } end end)\n"
                  "at(4, function() td.send(Ping) end) at(5, function() say(Sum.n) end)\n",
                  5, "5\t333\n");
}

TEST(aliases_and_functions_from_elsewhere_work) {
    assert_prints("local wait, script = td.wait, td.script\n"
                  "local function once(e, s) say(s.n) end\n"
                  "local Once = td.script('Once', { n = 4 }, once)\n"
                  "start(script('S', {}, function() wait(0.05) td.call(Once) end))\n",
                  5, "4\t4\n");
}

TEST(other_vms_load_it_and_run_nothing) {
    Game game;
    assert_ok(game_open(&game, &(GameSetup){PRELUDE NESTED}));
    for (tdi_VmRole role = TDI_VM_VIEW; role <= TDI_VM_TEST; role++) {
        tdi_Vm *vm = tdi_vm_create(game.lua, role);
        assert_ok(vm);
        tdi_vm_destroy(vm);
    }
    assert_string_equal(game_printed(&game), "");
    game_close(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_starts_by_add_spawn_and_prefab_and_is_removed_when_it_returns),
        cmocka_unit_test(its_progress_is_not_among_its_fields),
        cmocka_unit_test(adding_it_again_starts_it_again_also_from_inside),
        cmocka_unit_test(it_may_add_itself_again_and_return),
        cmocka_unit_test(a_copy_of_its_fields_starts_from_the_top),
        cmocka_unit_test(removing_or_despawning_cancels_what_it_called),
        cmocka_unit_test(a_callee_may_despawn_its_callers_entity),
        cmocka_unit_test(a_call_gives_nil_if_its_holder_is_despawned),
        cmocka_unit_test(a_script_may_call_itself_and_return_its_own_fields),
        cmocka_unit_test(a_callee_that_is_declared_later_hears_messages),
        cmocka_unit_test(waits_do_not_drift),
        cmocka_unit_test(waits_follow_the_game_clock_unless_they_ask_for_the_real_one),
        cmocka_unit_test(a_condition_counts_at_once_but_not_twice_running),
        cmocka_unit_test(it_takes_its_place_among_systems),
        cmocka_unit_test(explain_gives_a_declaration_without_what_it_calls),
        cmocka_unit_test(messages_come_one_by_one_and_only_to_their_target),
        cmocka_unit_test(a_command_comes_with_its_player),
        cmocka_unit_test(with_each_it_runs_in_parallel_or_alone),
        cmocka_unit_test(it_folds_wherever_it_goes_on),
        cmocka_unit_test(aliases_and_functions_from_elsewhere_work),
        cmocka_unit_test(other_vms_load_it_and_run_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
