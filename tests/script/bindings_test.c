// Misuse of vectors, matrices, streams and the generated bindings. cases/ holds their proper use.
#include "script/kit.h"

#include <stdio.h>

typedef struct Misuse {
    const char *statement, *message;
} Misuse;

static void assert_misuses(const Misuse *misuses, int count) {
    for (int i = 0; i < count; i++) {
        char sim[512];
        snprintf(sim, sizeof sim, "local v, _ = td.vec2(1, 2)\n%s\n", misuses[i].statement);
        assert_game_fails(sim, 2, misuses[i].message);
    }
}

TEST(vectors_refuse_wrong_operands) {
    static const Misuse misuses[] = {
        {"_ = v + 1", "cannot work out a vec2 + 1: both sides must be of one type"},
        {"_ = td.vec3() - v", "cannot work out a vec3 - a vec2"},
        {"_ = v * nil", "a vec2 * nil: a vec2 goes with a number or another vec2"},
        {"_ = '2' * v", "cannot work out '2' * a vec2"},
        {"_ = v / {}", "cannot work out a vec2 / a table"},
        {"_ = v < v", "compare parts or lengths instead"},
        {"_ = v % 2", "a vec2 has no such operator"},
        {"_ = #v", "use v:length()"},
        {"_ = v .. {}", "cannot join a vec2 and a table"},
        {"v()", "a vec2 cannot be called"},
        {"_ = td.quat() * v", "a quat goes with a quat, a vec3 or a number"},
    };
    assert_misuses(misuses, TD_COUNT(misuses));
}

TEST(vectors_refuse_wrong_names_and_arguments) {
    static const Misuse misuses[] = {
        {"_ = v.z", "a vec2 has no part or method 'z'"},
        {"_ = v[1]", "a vec2 has no part or method 1"},
        {"_ = v.hidden_x", "has no part or method 'hidden_x'"},
        {"_ = v:normalised()", "did you mean 'normalized'?"},
        {"v.x = 1", "a vec2 is a value"},
        {"_ = v.length()", "call a method with a colon, as in v:length()"},
        {"_ = v:distance(3)", "vec2:distance: 'other' must be a vec2, not 3"},
        {"_ = td.vec2(1)", "td.vec2: 'y' must be a number, not nil"},
        {"_ = td.vec3(1, '2', 3)", "td.vec3: 'y' must be a number, not '2'"},
        {"_ = td.colour('glod')", "did you mean 'gold'?"},
        {"_ = td.colour('#12345g')", "not '#12345g'"},
        {"_ = td.colour({1, 2})", "must be a colour"},
        {"_ = td.lerp(nil, 1, 0)", "'a' must be a number, a vector or a colour, not nil"},
        {"_ = td.clamp(1, 2)", "td.clamp: 'high' must be a number, not nil"},
    };
    assert_misuses(misuses, TD_COUNT(misuses));
}

TEST(bindings_check_their_arguments) {
    static const Misuse misuses[] = {
        {"_ = td.noise1(0.5, 1)",
         "td.noise1: 'seed' must be a whole number from 0 to 9007199254740991, not 0.5"},
        {"_ = td.noise1(1, 0 / 0)", "td.noise1: 'x' must be a finite number"},
        {"_ = td.noise1(1, 1e39)", "not 1e+39"},
        {"_ = td.fractal_noise1(1, 1, 25, 0.5)", "td.fractal_noise1: "},
        {"_ = td.random_int(2, 1)", "td.random_int: "},
        {"_ = td.random_int(0, 2 ^ 31)", "'high' must be a whole number from -2147483648 to 2147483647"},
        {"_ = td.input_down(0, 'confirm')", "'player' must be a whole number from 1 to 8, not 0"},
        {"_ = td.input_down(1, 5)", "'action' must be a string, not 5"},
        {"td.teleport('hero')", "'entity' must be an entity, not 'hero'"},
        {"_ = td.entity_count()", "do this in td.start"},
        {"_ = td.quat_between(v, v)", "td.quat_between: 'from' must be a vec3, not a vec2"},
        {"_ = td.affine_identity() * (v / 0)", "must be a finite number"},
        {"_ = td.mat3_identity() * v", "cannot work out a mat3 * a vec2"},
        {"_ = td.mat3_identity():mul(td.mat4_identity())", "'b' must be a mat3, not a mat4"},
        {"_ = td.mat4_identity():inverse()", "did you mean 'invert'?"},
        {"_ = td.mat3_identity() + 1", "a mat3 has no such operator"},
        {"td.random_stream(1)()", "a random stream cannot be called"},
        {"_ = td.random_stream(1).int(1, 6)", "call a method with a colon"},
        {"_ = td.random_stream(1):rnage(1, 6)", "did you mean 'range'?"},
    };
    assert_misuses(misuses, TD_COUNT(misuses));
}

TEST(rules_cannot_misuse_bindings) {
    static const Misuse misuses[] = {
        {"stream:int(1, 6)", "this random stream was made while scripts loaded"},
        {"td.input_down(1, 'confrim')", "confirm"},
        {"G.at.z = 1", "a vec2 has no part 'z'"},
        {"G.at.x = 'far'", "part 'x' of a vec2 must be a number, not 'far'"},
        {"td.clock_set_scale(65)", "65"},
        {"td.world_transform(G.e)", "Transform"},
    };
    for (int i = 0; i < TD_COUNT(misuses); i++) {
        char sim[512];
        snprintf(
            sim, sizeof sim,
            "local stream, G = td.random_stream(1), td.singleton('G', {e = td.entity(), at = td.vec2()})\n"
            "td.system('rule', {writes = {G}}, function()\n%s\nend)\n"
            "td.start(function() G.e = td.spawn({Transform = {}}) end)\n",
            misuses[i].statement);
        assert_game_fails(sim, 3, misuses[i].message);
    }
}

TEST(the_annotations_declare_every_member_of_td) {
    char *annotations = tdi_file_read(TANDEM_SOURCE_DIR "/src/host/script/editor/td.lua", NULL);
    assert_ok(annotations);
    Game game;
    assert_ok(game_open(&game, &(GameSetup){"for name in pairs(td) do print(name) end"}));
    int count = 0;
    for (const char *name = game_printed(&game); *name; name = strchr(name, '\n') + 1, count++) {
        char function[128], value[128];
        int length = (int)strcspn(name, "\n");
        snprintf(function, sizeof function, "\nfunction td.%.*s(", length, name);
        snprintf(value, sizeof value, "\ntd.%.*s = ", length, name);
        if (!strstr(annotations, function) && !strstr(annotations, value))
            fail_msg("td.%.*s needs a --- comment, and ./dev apigen", length, name);
    }
    assert_true(count > 100);
    game_close(&game);
    free(annotations);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_refuse_wrong_operands),
        cmocka_unit_test(vectors_refuse_wrong_names_and_arguments),
        cmocka_unit_test(bindings_check_their_arguments),
        cmocka_unit_test(rules_cannot_misuse_bindings),
        cmocka_unit_test(the_annotations_declare_every_member_of_td),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
