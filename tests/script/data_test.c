// Types that Lua declares or shares with C, and references over time. The files cases/data_*.lua test the
// rest.
#include "script/kit.h"

#include "host/script/vm/game.h"
#include "tandem/tandem.h"

#include <lua.h>

static void random_programs_treat_state_as_tables(void **state) {
    (void)state;
    assert_plays_alike(&(GameSetup){.folder = TANDEM_SOURCE_DIR "/tests/script/data_model"}, 2, "");
}

// A rule's fuel bounds its work, so this would be refused if each write cost as much as the whole value.
static void a_write_to_an_any_costs_what_is_written(void **state) {
    (void)state;
    assert_plays_alike(&(GameSetup){.sim = "local G = td.state { q = td.any() }\n"
                                           "td.system('s', function()\n"
                                           "    for i = 1, 4000 do G.q[#G.q + 1] = { x = i, hp = 3 } end\n"
                                           "    for _, p in ipairs(G.q) do p.x = p.x * 10 end\n"
                                           "    print(#G.q, td.copy(G).q[4000].x)\n"
                                           "end)"},
                       1, "4000\t40000\n");
    assert_game_fails("local G = td.state { l = td.any() }\n"
                      "td.system('s', function() while true do G.l[#G.l + 1] = 1 end end)",
                      2, "loop");
}

static void count_line(td_LogLevel level, const char *line, void *user) {
    (void)level, (void)line;
    ++*(int *)user;
}

static void a_dead_owner_is_an_error_without_a_warning(void **state) {
    (void)state;
    int warnings = 0;
    td_log_redirect(TD_LOG_WARNING, count_line, &warnings);
    assert_game_fails("local A = td.component('A', { n = 0 })\n"
                      "td.system('s', function()\n"
                      "    local e = td.spawn { A = {} } local a = td.get(e, A) td.despawn(e) a.n = 1\n"
                      "end)",
                      3, "has been despawned");
    td_log_redirect(TD_LOG_INFO, NULL, NULL);
    assert_int_equal(warnings, 0);
}

static void bad_declarations_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"td.component(5)", "td.component: the name is 5"},
        {"td.component('A b')", "the name is 'A b'; expected up to 63 letters"},
        {"td.component('A'); td.message('A')", "already a type named 'A'"},
        {"td.component('vec2')", "call td.type_find('vec2')"},
        {"td.component('A', 5)", "the fields of A are 5"},
        {"td.component('A', { 1, 2 })", "A has a key that is no name"},
        {"td.component('A', { ['a b'] = 1 })", "A has a field named 'a b'"},
        {"td.component('A', { __a = 1 })", "A has a field named '__a'"},
        {"td.component('A', {}, { track_change = true })", "did you mean 'track_changes'?"},
        {"td.component('A', { items = {} })", "A.items is {}, which does not say what it will hold"},
        {"td.component('A', { use = print })", "Functions belong in td.defs()"},
        {"td.component('A', { best = math.huge })", "the default of A.best is inf"},
        {"td.component('A', { hp = td.i32(2.5) })", "the default of A.hp is 2.5; expected a whole number"},
        {"td.component('A', { hp = td.i32(5, { max = 3 }) })", "is 5; expected 3 or less"},
        {"td.i32(5, { mxa = 3 })", "td.i32 has no limit 'mxa'"},
        {"td.f32(5, { min = 4, max = 3 })", "min no more than max"},
        {"td.component('A', { l = { 1, 'two' } })", "the default of A.l[2] is 'two'"},
        {"td.component('A', { s = td.set_of(td.f32) })", "A.s: set<f32>: f32 is no key"},
        {"td.component('A', { s = td.array_of(0, 10000) })", "at most 65536 bytes"},
        {"td.component('A', { t = td.component('Tag') })", "Tag has no fields"},
        {"local t = { n = 1 }; t.t = t; td.component('A', t)", "nests more than 16 deep"},
        {"td.enum('E', { 'a', 'a' })", "enum E has 'a' twice"},
        {"td.enum('E', { 'a', 5 })", "E has the value 5"},
        {"td.ref({})", "expected what td.defs() returned"},
        {"td.defs('D', { a = 5 })", "D.a is 5; expected a table"},
        {"td.defs('D', {}); td.defs('D', {})", "the name 'D' is taken"},
        {"td.state { d = td.ref(td.defs('D', { axe = {} }), 'ax') }", "did you mean 'axe'?"},
        {"td.type_find('Transfrom')", "did you mean 'Transform'?"},
        {"local _ = td.Velocty", "did you mean 'Velocity'?"},
        {"local G = td.state { n = 0 }; G.n = 1", "td.start"},
        {"local G = td.state { n = 0 }; print(G.n)", "td.start"},
        {"td.system('s', function() td.component('A') end)", "only while sim.lua loads"},
        {"local D = td.defs('D', { a = { n = 1 } }); td.system('s', function() D.a.n = 2 end)", "td.state"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++)
        assert_game_fails(cases[i][0], 1, cases[i][1]);
}

static void access_follows_the_declaration(void **state) {
    (void)state;
    assert_game_fails("local G = td.state { l = { 1 } }\n"
                      "td.system('s', { reads = { G } }, function()\n"
                      "    for i = 1, 300 do if G.l[1] + i > 300 then G.l[1] = 2 end end\n"
                      "end)",
                      3, "add it to `writes`");
    assert_game_fails(
        "local G = td.state { e = td.entity() }\n"
        "td.start(function() G.e = td.spawn({ Velocity = {} }) end)\n"
        "td.system('free', function() for _ = 1, 300 do td.get(G.e, td.Velocity).angular = 1 end end)\n"
        "td.system('s', { reads = { G, td.Velocity } }, function()\n"
        "    td.get(G.e, td.Velocity).angular = 2\n"
        "end)",
        5, "add it to `writes`");
}

typedef struct Odd {
    uint8_t undescribed;
    bool flag;
    TD_OPTIONAL(int16_t) maybe;
    uint64_t mask;
    td_List points;
    float corners[2];
    td_Text name;
    td_StringId kind;
} Odd;

static bool declare_odd(td_World *world) {
    td_Type type = td_singleton(
        world, &(td_TypeDef){TD_STRUCT(Odd, TD_FIELD(Odd, name, TD_TEXT), TD_FIELD(Odd, kind, TD_STRING_ID),
                                       TD_FIELD(Odd, corners, td_array_of(world, TD_F32, 2)),
                                       TD_FIELD(Odd, points, td_list_of(world, TD_VEC2), .range = "0..9"),
                                       TD_FIELD(Odd, maybe, td_optional_of(world, TD_I16)),
                                       TD_FIELD(Odd, mask, TD_U64), TD_FIELD(Odd, flag, TD_BOOL))});
    Odd *odd = type ? td_singleton_mut(world, type) : NULL;
    if (odd)
        *odd = (Odd){.undescribed = 77, .mask = UINT64_MAX - 1, .kind = TD_ID("never spelt out")};
    return odd;
}

static void lua_shares_a_struct_of_any_layout(void **state) {
    (void)state;
    const char *sim = "local Odd = td.type_find('Odd')\n"
                      "local G = td.state { mask = td.u64, kind = td.string_id }\n"
                      "td.start(function()\n"
                      "    G.mask, G.kind = Odd.mask, Odd.kind\n"
                      "    Odd.mask, Odd.kind = 0, ''\n"
                      "    Odd.mask, Odd.kind = G.mask, G.kind\n"
                      "    Odd.flag, Odd.maybe, Odd.name, Odd.corners[2] = true, -3, 'Ann', 0.5\n"
                      "    table.insert(Odd.points, td.vec2(1, 9))\n"
                      "    assert(not pcall(table.insert, Odd.points, td.vec2(1, 10)))\n"
                      "    local before = tostring(Odd.kind)\n"
                      "    assert(Odd.kind == 'never spelt out' and tostring(Odd.kind) == before)\n"
                      "end)";
    Game game;
    assert_ok(game_open(&game, &(GameSetup){sim, .declare = declare_odd}));
    const Odd *odd = td_singleton_get(game.world, td_type_find(game.world, "Odd"));
    assert_true(odd->undescribed == 77 && odd->flag && odd->maybe.present && odd->maybe.value == -3);
    assert_true(odd->mask == UINT64_MAX - 1 && odd->kind == TD_ID("never spelt out"));
    assert_true(odd->corners[0] == 0 && odd->corners[1] == 0.5F);
    assert_true(odd->points.count == 1 && ((const td_Vec2 *)odd->points.items)->y == 9);
    assert_string_equal(td_text(&odd->name), "Ann");
    game_close(&game);
}

static void state_outlives_an_edit(void **state) {
    (void)state;
    const char *before = "local Item = td.defs('Item', { cup = {}, rope = {}, sword = {} })\n"
                         "local G = td.state { held = td.ref(Item), bag = td.map_of(td.ref(Item), 0),\n"
                         "                     loose = td.any(), deep = { n = 0 }, lost = td.ref(Item) }\n"
                         "td.start(function()\n"
                         "    G.held, G.bag.rope, G.loose.prize, G.deep.n = Item.sword, 3, Item.rope, 4\n"
                         "    G.lost, G.bag.cup, G.loose.lost = Item.cup, 1, Item.cup\n"
                         "end)";
    const char *after =
        "local Item = td.defs('Item', { axe = {}, rope = {}, shield = {}, sword = {} })\n"
        "local Earlier = td.state { held = 5 }\n"
        "local G = td.state { held = td.ref(Item), bag = td.map_of(td.ref(Item), 0),\n"
        "                     loose = td.any(), deep = { m = 1, n = 0 }, lost = td.ref(Item) }\n"
        "td.system('s', function()\n"
        "    print(Earlier.held, G.held, G.bag, G.loose.prize, G.deep, G.lost, G.loose.lost)\n"
        "end)";
    Game old, edited;
    assert_ok(game_open(&old, &(GameSetup){before}));
    assert_ok(game_open(&edited, &(GameSetup){after, .no_start = true}));
    td_Snapshot *snapshot = td_snapshot_create(old.world);
    assert_ok(snapshot && td_snapshot_update(snapshot, old.world) &&
              td_world_restore(edited.world, snapshot));
    assert_ok(game_step(&edited, 1));
    assert_string_equal(game_printed(&edited),
                        "5\tItem.sword\t{rope: 3}\tItem.rope\t{m: 1, n: 4}\tnil\tnil\n");
    td_snapshot_destroy(snapshot);
    game_close(&edited);
    game_close(&old);
}

// A snapshot copies only the columns that are marked as written, which compiled code does by itself.
static void writes_reach_snapshots(void **state) {
    (void)state;
    const char *sim = "local G = td.state { all = td.list_of(td.entity) }\n"
                      "local Tag = td.component('Tag')\n"
                      "td.start(function()\n"
                      "    for i = 1, 200 do G.all[i] = td.spawn({ Velocity = {} }) end\n"
                      "    td.add(G.all[200], Tag)\n"
                      "end)\n"
                      "td.system('s', { reads = { G }, writes = { td.Velocity } }, function()\n"
                      "    for _, e in ipairs(G.all) do td.get(e, td.Velocity).angular = td.tick() end\n"
                      "end)";
    Game game;
    assert_ok(game_open(&game, &(GameSetup){sim}));
    td_Snapshot *snapshot = td_snapshot_create(game.world);
    assert_ok(snapshot && game_step(&game, 2) && td_snapshot_update(snapshot, game.world));
    uint64_t hash = td_world_hash(game.world);
    assert_ok(game_step(&game, 2) && td_world_restore(game.world, snapshot));
    assert_true(td_world_hash(game.world) == hash);
    td_snapshot_destroy(snapshot);
    game_close(&game);
}

static void only_writes_count_as_changes(void **state) {
    (void)state;
    const char *sim = "local Bag = td.component('Bag', { l = { { n = 0 } } }, { track_changes = true })\n"
                      "local G = td.state { all = td.list_of(td.entity), changed = 0 }\n"
                      "td.start(function() for i = 1, 200 do G.all[i] = td.spawn({ Bag = {} }) end end)\n"
                      "td.system('write', function()\n"
                      "    for i, e in ipairs(G.all) do\n"
                      "        local element = td.get(e, Bag).l[1]\n"
                      "        if element.n + i > 150 then element.n = 0 end\n"
                      "    end\n"
                      "end)\n"
                      "td.system('count', { each = { td.changed(Bag) }, alone = true }, function()\n"
                      "    G.changed = G.changed + 1\n"
                      "end)\n"
                      "td.system('say', function() print(G.changed); G.changed = 0 end)";
    assert_plays_alike(&(GameSetup){sim}, 3, "200\n50\n50\n");
}

static void the_log_of_changes_is_bounded(void **state) {
    (void)state;
    const char *sim = "local G = td.state { l = { { n = 1 }, { n = 2 }, { n = 3 } } }\n"
                      "td.start(function()\n"
                      "    td.limit_loops(1e8)\n"
                      "    local l, used, unused = G.l, G.l[3], G.l[3]\n"
                      "    for _ = 1, 500001 do\n"
                      "        l[1], l[2] = l[2], l[1]\n"
                      "        used.n = used.n + 1\n"
                      "    end\n"
                      "    assert(l[1].n == 2 and l[2].n == 1 and l[3].n == 500004)\n"
                      "    print(unused.n)\n"
                      "end)";
    assert_game_fails(sim, 10, "was last used half a million changes ago");
}

static void old_values_are_bounded(void **state) {
    (void)state;
    const char *sim = "local G = td.state { a = td.list_of(0), b = td.list_of(0), other = { n = 1 } }\n"
                      "td.start(function()\n"
                      "    td.list_resize(G.a, 20000)\n"
                      "    td.list_resize(G.b, 20001)\n"
                      "    local first, other = G.a, G.other\n"
                      "    for _ = 1, 301 do G.a, G.b = G.b, G.a end\n"
                      "    assert(#G.a == 20001 and #G.b == 20000 and other.n == 1)\n"
                      "    print(#first)\n"
                      "end)";
    assert_game_fails(sim, 8, "overwritten too long ago");
}

static void endless_work_on_collections_ends(void **state) {
    (void)state;
    assert_game_fails(
        "local G = td.state { l = td.list_of(0), m = td.list_of(0) }\n"
        "td.start(function() td.limit_loops(1e5); td.list_resize(G.l, 1e4); while true do G.m = G.l end end)",
        2, "endless loop");
}

// Whatever is made, the engine's Lua stays within LuaJIT's limits on one function.
static void the_widest_record_works(void **state) {
    (void)state;
    const char *sim =
        "local fields, makers = {}, { td.i8, td.u8, td.i16, td.u16, td.i32, td.u32, td.i64, td.u64, td.f32,\n"
        "    td.f64, td.bool, td.string, td.string_id, td.entity, td.asset, td.any, td.vec2, td.vec3, "
        "td.vec4,\n"
        "    td.quat, td.colour, td.list_of(0), td.set_of(0), td.grid_of(0, 1, 1), td.random_stream(1) }\n"
        "for i = 1, 128 do\n"
        "    local other = i % 2 == 0 and td.enum('E' .. i, { 'a' }) or { n = i }\n"
        "    fields[('f'):rep(50) .. i] = makers[129 - i] or other\n"
        "end\n"
        "local Wide = td.component('Wide', fields)\n"
        "td.start(function() td.spawn({ Wide = td.value_init(Wide) }) end)\n"
        "td.system('s', { each = { td.write(Wide) } }, function(_, wide)\n"
        "    local count = 0\n"
        "    for name, value in pairs(td.copy(wide)) do wide[name], count = value, count + 1 end\n"
        "    print(count, td.value_equal(wide, {}), wide[('f'):rep(50) .. 7].n)\n"
        "end)";
    assert_plays_alike(&(GameSetup){sim}, 1, "126\ttrue\t7\n");
}

static void access_makes_no_garbage(void **state) {
    (void)state;
    enum {
        COUNT = 2000,
        TICKS = 5
    };
    const char *sim =
        "local T, V = td.Transform, td.Velocity\n"
        "local Unit = td.component('Unit', { foe = td.entity(), stats = { hp = 0 }, path = { 1, 2 } })\n"
        "local G = td.state { all = td.list_of(td.entity), board = td.grid_of({ n = 0 }, 2000, 1) }\n"
        "td.start(function()\n"
        "    for i = 1, 2000 do\n"
        "        G.all[i] = td.spawn({ Transform = {}, Velocity = {}, Unit = { foe = G.all[i - 1] } })\n"
        "    end\n"
        "    td.get(G.all[1], Unit).foe = G.all[2]\n"
        "end)\n"
        "td.system('rows', { each = { td.write(V), td.write(Unit) }, reads = { T, G } }, function(_, v, "
        "unit)\n"
        "    v.linear = td.get(unit.foe, T).position + v.linear * G.board[1][1].n\n"
        "    unit.stats.hp = unit.stats.hp + unit.path[2]\n"
        "end)\n"
        "td.system('query', function()\n"
        "    for _, t, v in td.query(T, V) do t.position = t.position + v.linear * td.dt end\n"
        "end)\n"
        "td.system('cells', function() for _, cell in ipairs(G.board[1]) do cell.n = cell.n / 2 end end)";
    Game game;
    assert_ok(game_open(&game, &(GameSetup){sim}) && game_step(&game, 20));
    tdi_Vm *vm = game.lua->workers[0];
    lua_gc(vm->lua, LUA_GCSTOP, 0);
    int before = lua_gc(vm->lua, LUA_GCCOUNT, 0);
    assert_ok(game_step(&game, TICKS));
    // One vector or reference for each entity would be 32 bytes or more.
    assert_in_range((lua_gc(vm->lua, LUA_GCCOUNT, 0) - before) * 1024 / (COUNT * TICKS), 0, 15);
    game_close(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_programs_treat_state_as_tables),
        cmocka_unit_test(a_write_to_an_any_costs_what_is_written),
        cmocka_unit_test(a_dead_owner_is_an_error_without_a_warning),
        cmocka_unit_test(bad_declarations_are_refused),
        cmocka_unit_test(access_follows_the_declaration),
        cmocka_unit_test(lua_shares_a_struct_of_any_layout),
        cmocka_unit_test(state_outlives_an_edit),
        cmocka_unit_test(writes_reach_snapshots),
        cmocka_unit_test(only_writes_count_as_changes),
        cmocka_unit_test(the_log_of_changes_is_bounded),
        cmocka_unit_test(old_values_are_bounded),
        cmocka_unit_test(endless_work_on_collections_ends),
        cmocka_unit_test(the_widest_record_works),
        cmocka_unit_test(access_makes_no_garbage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
