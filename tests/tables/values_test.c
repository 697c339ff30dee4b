// Data read into values of described types.
#include "cook/kit.h"
#include "tandem/tandem.h"

#include <stdio.h>

static TestGame *game;

// Reads the JSON over the default of a type with a field of every kind, and gives the text form of `field`,
// or the message.
static const char *read_field(const char *field, const char *json) {
    static char text[TD_MAX_ERROR];
    snprintf(text, sizeof text, "{\n\"%s\": %s}", field, json);
    game_write(game, "t.json", text);
    assert_cooks(game, "t.json");
    td_WorldOptions options = td_world_defaults();
    options.assets = game->assets;
    options.max_memory = 1 << 24;
    td_World *world = td_world_create(&options);
    td_Type pair = td_record(
        world,
        &(td_TypeDef){"Pair", 0, (td_Field[]){{"a", .type = TD_I32, "5"}, {"b", .type = TD_TEXT}, {0}}});
    const td_Field all[] = {
        {"flag", .type = TD_BOOL},
        {"count", .type = TD_U8},
        {"big", .type = TD_I64},
        {"density", .type = TD_F32, .range = "0.."},
        {"size", .type = TD_VEC2, "<1, 1>", "0..9"},
        {"colour", .type = TD_COLOUR},
        {"mood", .type = td_enum(world, "Mood", (const char *[]){"calm", "angry", NULL})},
        {"kind", .type = TD_STRING_ID},
        {"file", .type = TD_ASSET},
        {"friend", .type = TD_ENTITY},
        {"maybe", .type = td_optional_of(world, pair)},
        {"three", .type = td_array_of(world, TD_I8, 3)},
        {"pairs", .type = td_list_of(world, pair)},
        {"grid", .type = td_grid_of(world, TD_U8)},
        {"tags", .type = td_set_of(world, TD_TEXT)},
        {"prices", .type = td_map_of(world, TD_I32, TD_F64)},
    };
    td_Field one[2] = {all[0]};
    for (int i = 0; i < TD_COUNT(all); i++)
        one[0] = strcmp(all[i].name, field) == 0 ? all[i] : one[0];
    td_Type type = td_record(world, &(td_TypeDef){"Thing", 0, one});
    _Alignas(8) char value[64], before[64];
    assert_ok(td_value_init(world, type, value) && td_value_init(world, type, before));
    if (td_data_read(world, td_data(world, game_id(game, "t.json")), type, value)) {
        td_value_format(world, one[0].type, value, text, sizeof text);
    } else {
        snprintf(text, sizeof text, "%s", td_error());
        assert_true(td_value_equal(world, type, value, before));
    }
    td_world_destroy(world);
    return text;
}

TEST(every_type_has_its_forms) {
    static const char *const cases[][3] = {
        {"flag", "true", "true"},
        {"count", "2.0", "2"},
        {"big", "-9007199254740993", "-9007199254740993"},
        {"density", "0.1", "0.1"},
        {"size", "[1.5, 2]", "<1.5, 2>"},
        {"size", "{\"y\": 3}", "<1, 3>"},
        {"size", "\"<4, 5>\"", "<4, 5>"},
        {"colour", "\"#FF3300\"", "<1, 0.2, 0, 1>"},
        {"colour", "\"#0000ff66\"", "<0, 0, 1, 0.4>"},
        {"colour", "[1, 0.5, 0]", "<1, 0.5, 0, 1>"},
        {"mood", "\"angry\"", "angry"},
        {"kind", "\"tank\"", "\"tank\""},
        {"file", "\"t.json\"", "\"t.json\""},
        {"file", "null", "@0"},
        {"maybe", "{\"b\": \"x\"}", "{a: 5, b: \"x\"}"},
        {"maybe", "null", "nil"},
        {"three", "[1, -2, 3]", "[1, -2, 3]"},
        {"pairs", "[{\"a\": 1}, {}]", "[{a: 1, b: \"\"}, {a: 5, b: \"\"}]"},
        {"grid", "[[1, 2], [3, 4], [5, 6]]", "[[1, 2], [3, 4], [5, 6]]"},
        {"tags", "[\"z\", \"a\"]", "[\"z\", \"a\"]"},
        {"prices", "{\"7\": 0.5, \"-1\": 2}", "{7: 0.5, -1: 2}"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++)
        assert_string_equal(read_field(cases[i][0], cases[i][1]), cases[i][2]);
}

TEST(a_mistake_names_its_place_and_changes_nothing) {
    static const char *const cases[][3] = {
        {"density", "-2", "t.json:2: Thing.density is -2; expected 0 or more"},
        {"density", "1e39", "expected a number that fits an f32"},
        {"density", "\"heavy\"", "Thing.density is \"heavy\"; expected a number"},
        {"count", "256", "Thing.count is 256; expected a whole number from 0 to 255"},
        {"count", "1.5", "Thing.count is 1.5; expected a whole number"},
        {"flag", "1", "Thing.flag is 1; expected true or false"},
        {"size", "[2,\n10]", "t.json:3: Thing.size.y is 10; expected 0 to 9"},
        {"size", "\"<2, 10>\"", "expected 0 to 9"},
        {"size", "[1]", "is a list of 1; expected a list of 2 numbers"},
        {"colour", "\"#12345\"", "expected a colour such as"},
        {"mood", "\"angy\"", "did you mean 'angry'"},
        {"file", "3", "t.json:2: Thing.file: found 3; expected a path"},
        {"friend", "\"door\"", "only a scene can name an entity"},
        {"pairs", "[{}, {\"b\": 1}]", "Thing.pairs[1].b is 1; expected text"},
        {"grid", "[[1, 2], [3]]", "Thing.grid[1] is a list of 1; expected a list of 2"},
        {"tags", "[\"a\", \"a\"]", "expected each key once"},
        {"flog", "true", "did you mean 'flag'"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        const char *message = read_field(cases[i][0], cases[i][1]);
        assert_contains(message, cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_has_its_forms),
        cmocka_unit_test(a_mistake_names_its_place_and_changes_nothing),
    };
    game = game_create();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    game_destroy(game);
    return failures;
}
