// Systems, queries, entities, messages and input, as Lua uses them.
#include "script/kit.h"

#include "tandem/tandem.h"

#include <stdio.h>

#define TYPES                                                                         \
    "local Health = td.component('Health', { hp = td.i32(3) }) "                      \
    "local Enemy = td.component('Enemy') "                                            \
    "local Game = td.singleton('Game', { kills = 0, best = 0, hero = td.entity() }) " \
    "local Damage = td.message('Damage', { amount = td.i32(1) }) "                    \
    "local Bat = td.prefab('Bat', { Transform = {}, Health = { hp = 2 }, Enemy }) "   \
    "td.start(function() Game.hero = td.spawn(Bat) td.spawn(Bat) end)\n"

TEST(one_line_is_a_game) {
    assert_plays_alike(&(GameSetup){"td.system(\"hello\", function() print(1 + 1) end)"}, 3, "2\n2\n2\n");
}

TEST(parallel_systems_print_in_serial_order) {
    tdi_TextBuilder expected = {.allocator = td_system_allocator()};
    tdi_text_append(&expected, "loaded\n");
    for (int system = 0; system < 2; system++)
        for (int i = 1; i <= 1000; i++)
            tdi_text_printf(&expected, "%c\t%d\n", 'a' + system, i);
    assert_plays_alike(
        &(GameSetup){"local N = td.component('N', { n = 0 })\n"
                     "print('loaded')\n"
                     "td.start(function() for i = 1, 1000 do td.spawn { N = { n = i } } end end)\n"
                     "for _, name in ipairs { 'a', 'b' } do\n"
                     "  td.system(name, { each = N, batch_rows = 7 }, function(_, n) print(name, n.n) end)\n"
                     "end"},
        1, tdi_text_string(&expected));
    tdi_text_free(&expected);
}

TEST(a_game_may_take_the_name_of_a_built_in_type) {
    assert_plays_alike(&(GameSetup){"local Velocity = td.component('Velocity', { dx = 1 })\n"
                                    "td.start(function() td.spawn { Velocity = { dx = 2 }, Transform = {},\n"
                                    "  [td.Velocity] = { linear = td.vec2(60, 0) } } end)\n"
                                    "td.system('s', { each = { Velocity, td.Transform } },\n"
                                    "  function(_, own, at) print(own.dx, td.round(at.position.x)) end)"},
                       2, "2\t0\n2\t1\n");
}

TEST(mistakes_in_a_declaration_name_their_line) {
    static const char *const cases[][2] = {
        {"td.system(function() end)", "it needs a name first"},
        {"td.system('s', { each = { Health } })", "must be a function, not nil"},
        {"td.system('s', { Health }, print)", "its options need names"},
        {"td.system('s', { eech = { Health } }, print)", "did you mean 'each'?"},
        {"td.system('s', { each = { Helth } }, print)", "misspelt"},
        {"td.system('s', { each = { Helth, Enemy } }, print)", "misspelt"},
        {"td.system('s', { each = { Game } }, print)", "expected a component, not the singleton Game"},
        {"td.system('s', { sends = { Health } }, print)", "expected a message"},
        {"td.system('s', { stage = 'post_updat' }, print)", "did you mean 'post_update'?"},
        {"td.system('s', { every = 0.5 }, print)", "whole number"},
        {"td.system('s', { each = Health, writes = Game }, print)", "both `each` and `writes`"},
        {"td.system('s', { folds = td.sum(Game, 'kils') }, print)", "did you mean 'kills'?"},
        {"td.system('s', print) td.system('s', print)", "'s'"},
        {"td.sistem('s', print)", "did you mean 'system'?"},
        {"td.prefab('Rat', { Helth = {} })", "did you mean 'Health'?"},
        {"td.prefab('Rat', { Health = { hq = 1 } })", "did you mean 'hp'?"},
        {"td.prefab('Bta')", "did you mean 'Bat'?"},
        {"td.component('Transform', { x = 0 })", "has meant the engine's td.Transform"},
        {"td.spawn(Bat)", "td.start"},
        {"for _ in td.query(Health) do end", "td.start"},
        {"td.system('s', function() td.system('t', print) end)", "only while sim.lua loads"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        char sim[1024];
        snprintf(sim, sizeof sim, TYPES "%s", cases[i][0]);
        assert_game_fails(sim, 2, cases[i][1]);
    }
}

TEST(mistakes_in_a_rule_name_their_line) {
    static const char *const cases[][3] = {
        {"each = Health", "h.hp = 1", "td.write"},
        {"each = Health", "local _ = Game.kills", "it reads Game, which it has not declared"},
        {"each = Health, reads = Game", "Game.kills = 1", "folds"},
        {"each = Health, reads = Health", "td.get(e, Health).hp = 1", "outside its own rows"},
        {"each = Health", "td.get(e, Health).hp = 1", "td.write"},
        {"each = Health", "td.send(e, Damage)", "add it to `sends`"},
        {"each = Health", "pcall(td.send, e, Damage)", "add it to `sends`"},
        {"each = Health", "for _ in td.query(td.Transform) do end", "it reads td.Transform"},
        {"each = Health", "td.fold(Game, 'kills', 1)", "add td.sum(Game, 'kills')"},
        {"each = Health", "td.add(e, td.Parent)", "td.set_parent"},
        {"", "td.send(Damage, { amount = 0.5 })", "Damage.amount"},
        {"", "td.send(Damage, { amuont = 1 })", "did you mean 'amount'?"},
        {"", "td.send('hero', Damage)", "must be an entity"},
        {"", "td.emit(Damage)", "expected an event, not the message Damage"},
        {"", "td.spawn(Health)", "td.spawn { Health = {} }"},
        {"", "td.spawn(Bta)", "misspelt"},
        {"", "td.spawn(Bat, { Transform = { position = 1 } })", "Transform.position"},
        {"", "td.spawn(Bat, { Health, Health = {} })", "Health twice"},
        {"", "for _ in td.query(Health, Enmey) do end", "misspelt"},
        {"", "td.after(-1, Damage)", "expected 0 to"},
        {"", "local _ = td.input.mvoe", "did you mean 'move'?"},
        {"", "local _ = td.player(0)", "from 1 to 8"},
        {"", "td.fail('the hero is missing')", "the hero is missing"},
        {"", "pcall(td.fail, '100% gone')", "100% gone"},
        {"", "while true do td.limit_loops(2e7) end", "the limit is 20000000"},
        {"", "while true do td.send(Damage) end", "max_messages"},
        {"", "td.c.unlock()", "offers no function 'unlock'"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        char sim[1024];
        snprintf(sim, sizeof sim, TYPES "td.system('s', { %s }, function(e, h)\n%s\nend)", cases[i][0],
                 cases[i][1]);
        assert_game_fails(sim, 3, cases[i][2]);
    }
}

TEST(a_failed_tick_is_undone_and_the_vm_goes_on) {
    Game game;
    assert_ok(game_open(&game,
                        &(GameSetup){TYPES "td.system('s', { each = td.write(Health) }, function(_, health)\n"
                                           "  health.hp = health.hp + 1\n"
                                           "  td.spawn { Enemy = {} }\n"
                                           "  assert(not td.input.confirm, 'pressed')\n"
                                           "end)",
                                     .threads = 3}));
    assert_ok(game_step(&game, 5));
    uint64_t hash = td_world_hash(game.world);
    assert_ok(td_world_input(game.world, 0, &(td_PlayerInput){.actions[2].x = 1}));
    assert_refused(game_step(&game, 1), "sim.lua:5: pressed");
    assert_int_equal(td_world_hash(game.world), hash);
    assert_ok(td_world_input(game.world, 0, &(td_PlayerInput){0}) && game_step(&game, 1));
    assert_int_equal(td_entity_count(game.world), 2 + 2 * 6);
    game_close(&game);
}

TEST(input_and_commands_reach_rules) {
    Game game;
    assert_ok(game_open(
        &game,
        &(GameSetup){"local Buy = td.command('Buy', { count = 1 })\n"
                     "td.on(Buy, function(buy, player) print('buy', buy.count, player) end)\n"
                     "td.system('s', { substeps = 2 }, function()\n"
                     "  local p = td.player(2)\n"
                     "  print(p.move, p.turn, p.confirm, p.pressed.confirm, p.released.turn, p.pointer,\n"
                     "    p.present, td.input.confirm)\n"
                     "end)"}));
    td_PlayerInput input = {{{TD_AXIS_ONE, INT16_MIN}, {-TD_AXIS_ONE}, {1, .presses = 1}}, 1536, -512};
    assert_ok(td_world_input(game.world, 1, &input) &&
              td_world_command(game.world, 1, TD_PLAYER_JOINED, NULL) &&
              td_world_command(game.world, 1, td_type_find(game.world, "Buy"), &(double){4}) &&
              game_step(&game, 1));
    assert_string_equal(game_printed(&game), "buy\t4\t2\n"
                                             "<1, -1>\t-1\ttrue\ttrue\tfalse\t<1.5, -0.5>\ttrue\tfalse\n"
                                             "<1, -1>\t-1\ttrue\tfalse\tfalse\t<1.5, -0.5>\ttrue\tfalse\n");
    game_close(&game);
}

static uint64_t hash_after(const char *rule, uint64_t seed) {
    char sim[2048];
    snprintf(sim, sizeof sim,
             TYPES
             "td.start(function() td.spawn_many(Bat, 3000) end)\n"
             "local Link = td.component('Link', { to = td.entity(), name = '' })\n"
             "td.on(Damage, function(d, e) Game.kills = (Game.kills * 31 + d.amount + e) %% 1000003 end)\n"
             "td.system('s', { each = Enemy, sends = Damage }, function(e)\n%s\nend)",
             rule);
    return assert_plays_alike(&(GameSetup){sim, .seed = seed}, 2, "");
}

// Literal tables are staged and passed on late; tables in variables with text in them go to the world at
// once.
TEST(held_back_effects_keep_their_order_and_handles) {
    uint64_t staged = hash_after("local a = td.spawn { Health = { hp = math.random(9) } }\n"
                                 "td.send(a, Damage, { amount = 1 }) td.send(e, Damage, { amount = 2 })\n"
                                 "td.set_parent(a, e) td.add(a, Health, { hp = 20 })\n"
                                 "local b = td.spawn { Link = { to = a } } td.remove(b, Link)\n"
                                 "td.add(e, Link, { to = td.spawn { Health = {} } })",
                                 1);
    uint64_t direct =
        hash_after("local function at_once(...) td.send_cancel(Damage) return ... end\n"
                   "local t = { Health = { hp = math.random(9) } } local a = at_once(td.spawn(t))\n"
                   "t = { amount = 1 } at_once(td.send(a, Damage, t))\n"
                   "t.amount = 2 at_once(td.send(e, Damage, t))\n"
                   "td.set_parent(a, e) t = { hp = 20 } at_once(td.add(a, Health, t))\n"
                   "t = { [Link] = { to = a } } td.remove(td.spawn(t), Link)\n"
                   "t = { to = at_once(td.spawn { Health }) } td.add(e, Link, t)",
                   1);
    assert_int_equal(staged, direct);
}

static float draw_in_c;

static void note_draw(td_World *world, const td_Batch *batch) {
    td_Random random = td_random_for(world, batch->entities[batch->count - 1]);
    td_random_double(&random);
    draw_in_c = (float)td_random_double(&random);
}

TEST(math_random_is_the_stream_that_c_gets) {
    static const char types[] = "local R = td.component('R', { r = td.f32(0) })\n"
                                "td.start(function() td.spawn { R } td.spawn { R } end)\n";
    Game in_c, in_lua;
    assert_ok(game_open(&in_c, &(GameSetup){types, .seed = 9}));
    td_Type type = td_type_find(in_c.world, "R");
    assert_ok(td_system(in_c.world, &(td_SystemDef){"roll", note_draw, .each = {td_read(type)}}));
    char sim[512];
    snprintf(
        sim, sizeof sim,
        "%s td.system('roll', { each = td.write(R) }, function(_, r) math.random() r.r = math.random() end)",
        types);
    assert_ok(game_open(&in_lua, &(GameSetup){sim, .seed = 9}) && game_step(&in_c, 3) &&
              game_step(&in_lua, 3));
    td_Batch batch;
    td_Query query = {{td_read(type)}};
    assert_ok(td_query_next(in_lua.world, &query, &batch));
    const float *draws = td_column(&batch, type);
    assert_true(draws[1] == draw_in_c && draws[0] != draws[1]);
    game_close(&in_c);
    game_close(&in_lua);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_line_is_a_game),
        cmocka_unit_test(parallel_systems_print_in_serial_order),
        cmocka_unit_test(a_game_may_take_the_name_of_a_built_in_type),
        cmocka_unit_test(mistakes_in_a_declaration_name_their_line),
        cmocka_unit_test(mistakes_in_a_rule_name_their_line),
        cmocka_unit_test(a_failed_tick_is_undone_and_the_vm_goes_on),
        cmocka_unit_test(input_and_commands_reach_rules),
        cmocka_unit_test(held_back_effects_keep_their_order_and_handles),
        cmocka_unit_test(math_random_is_the_stream_that_c_gets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
