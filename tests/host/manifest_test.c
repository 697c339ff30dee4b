#include "base/scratch_folder.h"
#include "host/game/manifest.h"
#include "support/comma_locale.h"

#include <stdio.h>

#define SIM "\"c\": {\"sim\": \"sim.c\"}"

static tdi_Manifest *read_text(const char *text) {
    put_text("sim.c", "");
    put_text("view.c", "");
    put_text("game.json", text);
    return tdi_manifest_read(scratch);
}

TEST(only_the_simulation_is_required) {
    tdi_Manifest *manifest = read_text("{" SIM "}");
    assert_ok(manifest);
    assert_string_equal(manifest->name, strrchr(scratch, '/') + 1);
    assert_int_equal(manifest->width, 1280);
    assert_int_equal(manifest->world.tick_rate, 60);
    assert_int_equal(manifest->engine.players, 1);
    assert_int_equal(manifest->action_count, 4);
    assert_string_equal(manifest->actions[0].name, "move");
    assert_int_equal(manifest->actions[0].shape, TDI_ACTION_VECTOR);
    tdi_manifest_free(manifest);

    assert_ok(manifest = tdi_manifest_read(IN_SCRATCH("game.json")));
    assert_string_equal(manifest->folder, scratch);
    tdi_manifest_free(manifest);
}

TEST(every_key_is_read_through_a_byte_order_mark_and_crlf) {
    tdi_Manifest *manifest =
        read_text("\xef\xbb\xbf{\"format\": 1, \"name\": \"Дуэль\", \"tick_rate\": 120.0, \"players\": 2,\r\n"
                  "\"window\": {\"width\": 640, \"height\": 480, \"vsync\": false, \"frame_cap\": 0},\r\n"
                  "\"limits\": {\"entities\": 1e3, \"messages\": 50, \"memory_mib\": 64},\r\n"
                  "\"actions\": {\"idle\": {}, \"steer\": [{}, {\"negative\": [\"a\", \"left\"], "
                  "\"positive\": \"d\"}]},\r\n"
                  "\"c\": {\"view\": [\"view.c\"], \"sim\": [\"./sim.c\"]}}\r\n");
    assert_ok(manifest);
    assert_string_equal(manifest->name, "Дуэль");
    assert_true(manifest->width == 640 && manifest->height == 480 && !manifest->vsync);
    assert_true(manifest->engine.players == 2 && manifest->engine.frame_cap == 0);
    assert_true(manifest->world.tick_rate == 120 && manifest->world.max_entities == 1000);
    assert_true(manifest->world.max_messages == 50 && manifest->world.max_memory == 64 << 20);
    assert_true(manifest->action_count == 2 && manifest->actions[1].shape == TDI_ACTION_AXIS);
    assert_int_equal(manifest->binding_count, 3);
    tdi_Binding binding = manifest->bindings[1];
    assert_true(binding.player == 1 && binding.action == 1 && binding.key == TD_KEY_LEFT &&
                binding.push.x == -1);
    assert_true(manifest->source_count == 2 && !manifest->sources[0].is_view && manifest->sources[1].is_view);
    tdi_manifest_free(manifest);
}

TEST(mistakes_give_line_path_and_cause) {
    static const char *const cases[][2] = {
        {"", "game.json:1: the file is empty"},
        {"[]", "game.json:1: the file is an empty list; expected an object"},
        {"{\n" SIM ",\n}",
         "game.json:3:1: string or '}' expected near '}' (no comma may follow the last item)"},
        {"{\n// sim\n}", "(JSON has no comments)"},
        {"{'name': 1}", "(text goes in straight double quotes)"},
        {"{\"name\": \"a\",\n\"name\": \"b\"}", "game.json:2:6: duplicate object key"},
        {"{\n\"name\": \"caf\xe9\"}", "game.json:2: the byte 0xe9 is not UTF-8"},
        {"\xff\xfe{", "the file is UTF-16"},
        {"{\"novelty\": 1,\n\"format\": 2}",
         "game.json:2: format is 2; expected at most 1: the file is for a newer"},
        {"{\r\r\"tickrate\":\r60}",
         "game.json:3: unknown key 'tickrate'; did you mean 'tick_rate'? Valid: format,"},
        {"{\"name\": \"a\\\"},[\\\\\",\n\"window\": {\"height\": 99,\n\"width\":\n-2}}",
         "game.json:4: window.width is -2; expected a whole number from 16 to 16384"},
        {"{\"tick_rate\": 59.94}", "tick_rate is 59.94; expected a whole number"},
        {"{\"tick_rate\": \"60\"}", "tick_rate is \"60\"; expected a whole number"},
        {"{\"tick_rate\": 59,94}", "game.json:1:"},
        {"{\"name\": null}", "name is null; expected some text"},
        {"{\"window\": {\"vsync\": 1}}", "window.vsync is 1; expected true or false"},
        {"{\"window\": {\"frame_cap\": 5}}", "frame_cap is 5; expected a whole number from 10 to 1000, or 0"},
        {"{\"limits\": {\"entites\": 5}}", "limits: unknown key 'entites'; did you mean 'entities'?"},
        {"{\"actions\": [\"jump\"]}", "actions is a list; expected an object"},
        {"{\"actions\": {\"jump\": \"space\"}}", "actions.jump is \"space\"; expected an object such as"},
        {"{\"actions\": {\"high jump\": {}}}", "actions.high jump: an action's name is"},
        {"{\"actions\": {\"jump\": [{},\n{\"button\": [\"a\",\n\"Space\"]}]}}",
         "game.json:3: actions.jump[1].button[1]: unknown key 'Space'; did you mean 'space'?"},
        {"{\"actions\": {\"jump\": {\"button\": 1}}}", "button is 1; expected a key's name in quotes"},
        {"{\"actions\": {\"go\": {\"button\": \"a\", \"up\": \"w\"}}}",
         "part of a vector, but 'go' is already a button"},
        {"{\"actions\": {\"go\": [{},{},{},{},{},{},{},{},{}]}}", "at most 8 player slots"},
        {"{}", "game.json:1: c.sim is missing; expected the simulation's files"},
        {"{\"c\": {\"sim\": [\"Sim.c\"]}}", "has no 'Sim.c'; did you mean 'sim.c'?"},
        {"{\"c\": {\"sim\": [\"src/sim.c\"]}}", "has no 'src'"},
        {"{\"c\": {\"sim\": [\"src\\\\sim.c\"]}}",
         "expected a .c file's path from the game's folder, with /"},
        {"{\"c\": {\"sim\": \"sim.c\", \"view\": \"sim.c\"}}",
         "c.view is \"sim.c\"; expected each file once"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++)
        assert_refused(read_text(cases[i][0]), cases[i][1]);
}

TEST(a_decimal_comma_changes_nothing) {
    enter_comma_locale();
    tdi_Manifest *manifest = read_text("{\"tick_rate\": 1.25e2, " SIM "}");
    assert_ok(manifest);
    assert_int_equal(manifest->world.tick_rate, 125);
    tdi_manifest_free(manifest);
    assert_refused(read_text("{\"tick_rate\": 59.94}"), "tick_rate is 59.94;");
    leave_comma_locale();
}

TEST(too_many_actions_are_refused) {
    char text[1000] = "{\"actions\": {\"a\": {}";
    for (int i = 1; i <= TD_MAX_ACTIONS; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), ",\n\"a%d\": {}%s", i,
                 i == TD_MAX_ACTIONS ? "}}" : "");
    assert_refused(read_text(text), "game.json:33: actions.a32: too many actions; the most is 32");
}

TEST(what_is_no_game_is_refused) {
    assert_refused(tdi_manifest_read(IN_SCRATCH("absent")), "there is no game at");
    assert_refused(tdi_manifest_read(scratch), "it has no sim.lua and no game.json");
    assert_refused(tdi_manifest_read(SCRATCH_FILE("sim.c", "")), "sim.c is not a game");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(only_the_simulation_is_required),
        SCRATCH_TEST(every_key_is_read_through_a_byte_order_mark_and_crlf),
        SCRATCH_TEST(mistakes_give_line_path_and_cause),
        SCRATCH_TEST(a_decimal_comma_changes_nothing),
        SCRATCH_TEST(too_many_actions_are_refused),
        SCRATCH_TEST(what_is_no_game_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
