// What a view in Lua may do with the simulation's state.
#include "stage.h"

#define SIM                                                                                        \
    "local G = td.state { list = { { n = 1 } }, kind = td.string_id('tank'), loose = td.any() }\n" \
    "td.system('grow', function() table.insert(G.list, { n = 2 }); G.loose.count = #G.list end)\n" \
    "return G"

TEST(the_view_reads_collections_and_names) {
    open_game(SIM, "local G = require 'sim'\n"
                   "td.draw(function() if #G.list == 3 then print(G.list, G.kind, G.loose.count) end end)");
    show(2);
    assert_string_equal(take_printed(), "[{n: 1}, {n: 2}, {n: 2}]\ttank\t3;");
}

TEST(a_component_stays_the_same_key_from_frame_to_frame) {
    open_game("local Unit = td.component('Unit', { hp = 1 })\n"
              "td.system('breed', function() td.spawn { Unit = {} } end)\n"
              "return Unit",
              "local Unit, seen = require 'sim', {}\n"
              "td.draw(function()\n"
              "    for _, unit in td.query(Unit) do seen[unit] = true end\n"
              "    local count = 0\n"
              "    for unit in pairs(seen) do count = count + unit.hp end\n"
              "    if td.tick() == 4 then print(count) end\n"
              "end)");
    show(4);
    assert_string_equal(take_printed(), "4;");
}

TEST(the_view_neither_keeps_nor_makes_state) {
    assert_fails(SIM,
                 "local G, kept = require 'sim'\n"
                 "td.draw(function() kept = kept or G.list[1]; return kept.n end)",
                 "view.lua:2:", "was kept past its frame");
    assert_fails(SIM, "local G = require 'sim'\ntd.draw(function() G.list[1].n = 5 end)",
                 "view.lua:2:", "read-only");
    assert_fails(SIM, "td.component('Spark')", "view.lua:1:", "sim.lua has not declared this");
    assert_fails(SIM, "local V = td.state { n = 0 }",
                 "view.lua:1:", "keeps its own state in plain variables");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_view_reads_collections_and_names),
        STAGE_TEST(a_component_stays_the_same_key_from_frame_to_frame),
        STAGE_TEST(the_view_neither_keeps_nor_makes_state),
    };
    return cmocka_run_group_tests(tests, open_canvas, close_canvas);
}
