// What the engine tells an author about going parallel, and about falling out of the JIT.
#include "script/kit.h"

#include <stdio.h>

#define TYPES                                                               \
    "local Health = td.component('Health', { hp = 3 }) "                    \
    "local Enemy = td.component('Enemy') "                                  \
    "local Game = td.singleton('Game', { kills = 0, hero = td.entity() }) " \
    "local Level = td.state { time = 0 } "                                  \
    "local Damage = td.message('Damage') "                                  \
    "local Bat = td.prefab('Bat', { td.Transform, Health, Enemy }) "        \
    "td.start(function() Game.hero = td.spawn { td.Transform, Health } td.spawn_many(Bat, 1000) end)\n"

static void explain(Game *game, const char *options, const char *rule) {
    char sim[2048];
    snprintf(sim, sizeof sim, TYPES "td.system('s', %s, function(e, health)\n%s\nend)", options, rule);
    assert_ok(game_open(game, &(GameSetup){sim, .threads = 3, .explain = true}) && game_step(game, 3));
    tdi_lua_explain(game->lua);
}

static uint64_t hash_with(const char *options, const char *rule) {
    Game game;
    explain(&game, options, rule);
    uint64_t hash = td_world_hash(game.world);
    game_close(&game);
    return hash;
}

TEST(the_observed_declaration_is_enough_to_go_parallel) {
    static const char alone[] = "{ each = { Health, td.with(Enemy) }, alone = true }";
    static const char rule[] = "health.hp = health.hp + td.get(Game.hero, td.Transform).scale.x\n"
                               "td.send(e, Damage)";
    static const char declared[] =
        "{ each = { td.write(Health), td.with(Enemy) }, reads = { Game, td.Transform }, sends = { Damage } }";
    Game game;
    explain(&game, alone, rule);
    assert_contains(game_printed(&game),
                    "sim.lua:2: system 's' runs alone.\n  With this it would run on every core:");
    assert_contains(game_printed(&game), declared);
    game_close(&game);
    assert_int_equal(hash_with(alone, rule), hash_with(declared, rule));
}

TEST(helpers_reach_the_own_entity_alike_on_every_core) {
    static const char rule[] =
        "health.hp = health.hp * 2 td.get(e, Health).hp = td.get(e, Health).hp + e % 7\n"
        "assert(td.get(e, Health) == health and td.get(e, td.Transform).scale.x == 1)";
    static const char declared[] = "{ each = { td.write(Health), td.Transform } }";
    Game game;
    explain(&game, "{ each = { Health, td.Transform }, alone = true }", rule);
    assert_contains(game_printed(&game), declared);
    uint64_t hash = td_world_hash(game.world);
    game_close(&game);
    assert_int_equal(hash_with(declared, rule), hash);
    assert_int_equal(hash_with("{ each = { td.write(Health), td.Transform }, reads = Health }", rule), hash);
}

TEST(each_obstacle_has_its_line) {
    static const char *const cases[][3] = {
        {"{ each = Health, alone = true }", "local _ = health.hp\nGame.kills = Game.kills + 1",
         "sim.lua:4: it writes the singleton Game"},
        {"{ each = { Health, Enemy }, alone = true }", "health.hp = 1\ntd.get(Game.hero, Health).hp = 2",
         "sim.lua:4: it writes the Health of another entity"},
        {"{}", "for _, h in td.query(Health) do h.hp = 1 end\nfor _ in td.query(Enemy) do end",
         "sim.lua:4: it has a second loop"},
        {"{}", "for _, h in td.query(Health, td.without(Enemy)) do h.hp = Game.kills end",
         "every core:\n    { each = { td.write(Health), td.without(Enemy) }, reads = { Game } }"},
        {"{}", "Game.kills = td.get(Game.hero, Health).hp\ntd.spawn(Bat)",
         "beside other systems:\n    { reads = { Health }, writes = { Game } }\n  sim.lua:4: its spawn would "
         "take"},
        {"{}", "Level.time = 1", "{ writes = { Level } }"},
        {"{ each = Enemy, alone = true }", "local bat = td.spawn(Bat)\ntd.get(bat, Health).hp = 1",
         "sim.lua:4: it uses an entity that it has just spawned"},
        {"{ each = { Health, Enemy }, alone = true }", "health.hp =\ntd.get(Game.hero, Health).hp",
         "sim.lua:4: it would see the Health of other entities as it was before"},
        {"{}", "for _, h in td.query(Health) do h.hp = 1 break end", "sim.lua:3: the body of this loop"},
        {"{ when = function() return false end }", "", "It was never called."},
        {"{ each = Health }", "", "No Lua system runs alone."},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        Game game;
        explain(&game, cases[i][0], cases[i][1]);
        assert_contains(game_printed(&game), cases[i][2]);
        game_close(&game);
    }
}

static void keep_line(td_LogLevel level, const char *line, void *lines) {
    (void)level;
    tdi_text_printf(lines, "%s\n", line);
}

static void assert_warns(const char *rule, const char *warning) {
    char sim[2048];
    snprintf(sim, sizeof sim,
             TYPES
             "td.system('think', { each = td.write(Health), sends = Damage }, function(e, health)\n%s\nend)",
             rule);
    tdi_TextBuilder lines = {.allocator = td_system_allocator()};
    td_log_redirect(TD_LOG_INFO, keep_line, &lines);
    Game game;
    bool played = game_open(&game, &(GameSetup){sim}) && game_step(&game, 190);
    td_log_redirect(TD_LOG_INFO, NULL, NULL);
    assert_ok(played);
    if (warning) {
        assert_contains(tdi_text_string(&lines), warning);
        assert_ptr_equal(strchr(lines.data, '\n') + 1, lines.data + lines.length);
    } else {
        assert_string_equal(tdi_text_string(&lines), "");
    }
    game_close(&game);
    tdi_text_free(&lines);
}

TEST(a_system_that_falls_out_of_the_jit_is_named_once) {
    if (!TD_DEVELOPMENT)
        skip();
    assert_warns(
        "local step = 1\nlocal function add() health.hp = health.hp + step end\nadd()",
        "sim.lua:4: system 'think' is not fully compiled, which can make it many times slower: it makes "
        "a function");
    assert_warns(
        "health.hp = 0\nfor _ in ('a b'):gmatch('%a') do health.hp = health.hp + 1 end",
        "sim.lua:4: system 'think' is not fully compiled, which can make it many times slower: LuaJIT "
        "does not compile this call of `gmatch`");
    assert_warns("td.send(e, Damage) end) td.system('h', { on = Damage, each = Health }, function()", NULL);
    assert_warns("end) td.system('loop', function() for _, h in td.query(Health) do h.hp = h.hp + 1 end",
                 NULL);
    assert_warns("for i = 1, 3 do health.hp = health.hp + (e % 2 == 0 and i or 1) end", NULL);
}

TEST(going_through_state_and_sorting_it_are_compiled) {
    if (!TD_DEVELOPMENT)
        skip();
    static const char *const rules[] = {
        "for _, v in pairs(bag.stats) do bag.sum = bag.sum + v end",
        "for k, v in pairs(bag.counts) do bag.counts[k] = v + 1 end",
        "bag.items[1] = math.random() table.sort(bag.items)",
    };
    for (int i = 0; i < TD_COUNT(rules); i++) {
        char rule[1024];
        snprintf(rule, sizeof rule,
                 "end) local Bag = td.component('Bag', { sum = 0, stats = { a = 1, b = 2, c = 3 }, "
                 "counts = td.map_of('', 0, { a = 1, b = 2 }), items = { 1, 2, 3, 4 } }) "
                 "local Sack = td.prefab('Sack', { Bag }) "
                 "td.system('fill', function() if td.tick() == 1 then td.spawn_many(Sack, 1000) end end) "
                 "td.system('use', { each = td.write(Bag) }, function(_, bag) %s",
                 rules[i]);
        assert_warns(rule, NULL);
    }
}

// The closure gets the system blacklisted, and is gone long before the warning would come.
TEST(a_system_that_was_slow_for_a_while_is_compiled_again) {
    if (!TD_DEVELOPMENT)
        skip();
    assert_warns("end) "
                 "local function slowly(x) return (function() return x end)() end "
                 "td.system('t', { each = td.write(Health) }, function(_, h) "
                 "for _ = 1, 4 do h.hp = td.tick() < 70 and slowly(h.hp) or h.hp + 1 end",
                 NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_observed_declaration_is_enough_to_go_parallel),
        cmocka_unit_test(helpers_reach_the_own_entity_alike_on_every_core),
        cmocka_unit_test(each_obstacle_has_its_line),
        cmocka_unit_test(a_system_that_falls_out_of_the_jit_is_named_once),
        cmocka_unit_test(going_through_state_and_sorting_it_are_compiled),
        cmocka_unit_test(a_system_that_was_slow_for_a_while_is_compiled_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
