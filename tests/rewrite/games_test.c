// The guards in whole games, with the engine's own references and the host's way of reporting.
#include "script/kit.h"

#define BODY "local Body = td.component('Body', { pos = td.vec2(1, 2), n = 0 })\n"
#define SPAWN "td.start(function() for _ = 1, 300 do td.spawn { Body = {} } end end)\n"

TEST(parts_of_vectors_are_set_through_references) {
    const char *sim =
        BODY SPAWN "local G = td.state { pos = td.vec2(0, 5) }\n"
                   "td.system('turn', { each = { td.write(Body) } }, function(e, body)\n"
                   "    body.pos.x, body.pos.y = body.pos.y % 7, body.pos.x ^ 2\n"
                   "end)\n"
                   "td.system('show', function()\n"
                   "    for _, body in td.query(Body) do G.pos.x = body.pos.x + body.pos.y end\n"
                   "    print(G.pos)\n"
                   "end)\n";
    // (1, 2), (2, 1), (1, 4), (4, 1), (1, 16)
    assert_plays_alike(&(GameSetup){sim}, 4, "<3, 5>\n<5, 5>\n<5, 5>\n<17, 5>\n");
}

TEST(copies_from_the_world_have_the_scripts_length) {
    const char *sim = "local G = td.state { any = td.any() }\n"
                      "td.start(function() G.any = { 1, 2, nil, 4, 5, 6, 7, 8 } end)\n"
                      "td.system('show', function() print(#G.any, #td.copy(G).any) end)\n";
    assert_plays_alike(&(GameSetup){sim}, 1, "2\t2\n");
}

TEST(faults_name_their_line) {
    assert_game_fails("local n = 0\ntd.system('s', function()\nn = n + 1\nend)", 3, "'n', a variable");
    assert_game_fails("td.system('s', function()\nscore = 1\nend)", 2, "td.state");
    assert_game_fails("local seen = {}\ntd.start(function()\nseen[1] = true\nend)", 3, "seen[1]");
    assert_game_fails(BODY SPAWN "local last\n"
                                 "td.system('s', { each = { Body } }, function(e, body) last = body end)",
                      4, "a reference cannot be kept past its system");
    assert_game_fails("td.system('s', function()\nwhile true do end\nend)", 2, "endless loop");
    assert_game_fails("\nwhile true do end", 2, "endless loop");
    assert_game_fails("local function f()\nreturn f() end\ntd.system('s', f)", 1, "recursion");
    assert_game_fails("td.system('s', function()\nreturn td.spawn { Nothing = {} }\nend)", 2, "Nothing");
    assert_game_fails("\xef\xbb\xbflocal a = 1\r\n\r\nif a != 2 then end\r\n", 3, "'~='");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_of_vectors_are_set_through_references),
        cmocka_unit_test(copies_from_the_world_have_the_scripts_length),
        cmocka_unit_test(faults_name_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
