#include "support/comma_locale.h"
#include "world/kit.h"

#include <math.h>

typedef struct Everything {
    int64_t i64;
    uint64_t u64;
    double f64;
    td_Entity entity;
    td_Asset asset;
    td_StringId id;
    td_Random random;
    td_Text text;
    td_List list;
    td_Grid grid;
    td_Set set;
    td_Map map;
    td_Vec2 vec2;
    td_Vec3 vec3;
    td_Vec4 vec4;
    td_Quat quat;
    td_Colour colour;
    float f32;
    int32_t i32;
    uint32_t u32;
    int32_t mood;
    Health record;
    TD_OPTIONAL(float) maybe;
    int16_t array[2];
    uint16_t u16;
    int8_t i8;
    bool flag;
} Everything;

#define FIELD(...) TD_FIELD(Everything, __VA_ARGS__)

static td_Type declare_everything(td_World *world) {
    td_Type mood = td_enum(world, "Mood", (const char *[]){"calm", "angry", NULL});
    td_Type type = td_singleton(
        world,
        &(td_TypeDef){TD_STRUCT(
            Everything, FIELD(i64, TD_I64), FIELD(u64, TD_U64), FIELD(f64, TD_F64), FIELD(entity, TD_ENTITY),
            FIELD(asset, TD_ASSET), FIELD(id, TD_STRING_ID), FIELD(random, TD_RANDOM), FIELD(text, TD_TEXT),
            FIELD(list, td_list_of(world, td_list_of(world, TD_U8))), FIELD(grid, td_grid_of(world, mood)),
            FIELD(set, td_set_of(world, TD_TEXT)), FIELD(map, td_map_of(world, TD_ENTITY, BAG)),
            FIELD(vec2, TD_VEC2), FIELD(vec3, TD_VEC3), FIELD(vec4, TD_VEC4), FIELD(quat, TD_QUAT),
            FIELD(colour, TD_COLOUR), FIELD(f32, TD_F32), FIELD(i32, TD_I32), FIELD(u32, TD_U32),
            FIELD(mood, mood), FIELD(record, HEALTH), FIELD(maybe, td_optional_of(world, TD_F32)),
            FIELD(array, td_array_of(world, TD_I16, 2)), FIELD(u16, TD_U16), FIELD(i8, TD_I8),
            FIELD(flag, TD_BOOL))});
    assert_ok(type);
    return type;
}

static const char full_text[] =
    "{i64: -9223372036854775808, u64: 18446744073709551615, f64: 0.1, entity: #12.3, asset: @1f, id: "
    "\"tank\", "
    "random: <7, 2>, text: \"a \\\"b\\\"\\n\\xff\\x00\xc3\xa9\", list: [[1, 2], []], "
    "grid: [[calm, angry], [angry, angry], [calm, calm]], set: [\"z\", \"a\"], map: {#1.1: {items: [5]}}, "
    "vec2: <1.5, -2>, vec3: <-0, inf, 1e-7>, vec4: <1, 2, 3, 4>, quat: <0, 1, 0, 0>, colour: <1, 0.5, 0, 1>, "
    "f32: 0.1, i32: -7, u32: 4294967295, mood: angry, record: {hp: 9}, maybe: 2.5, array: [-32768, 32767], "
    "u16: 65535, i8: -128, flag: true}";

static void check_round_trip(void) {
    td_World *world = kit_world(NULL);
    td_Type type = declare_everything(world);
    Everything *value = td_singleton_mut(world, type);
    assert_ok(td_value_parse(world, type, full_text, value));
    assert_true(value->i64 == INT64_MIN && value->f64 == 0.1 && value->f32 == 0.1F && value->vec2.x == 1.5F);
    assert_true(value->id == TD_ID("tank") && value->maybe.present && value->maybe.value == 2.5F);
    assert_true(value->grid.width == 2 && value->grid.height == 3 && ((int32_t *)value->grid.cells)[2] == 1);
    assert_int_equal(value->text.length, 10);
    assert_string_equal(text_of(world, type, value), full_text);

    // The same again through a save, in another world.
    size_t size;
    void *save = td_world_save(world, td_system_allocator(), &size);
    td_World *other = kit_world(NULL);
    declare_everything(other);
    assert_ok(td_world_load(other, save, size));
    assert_string_equal(text_of(other, type, td_singleton_get(other, type)), full_text);
    assert_int_equal(td_world_hash(other), td_world_hash(world));
    td_release(td_system_allocator(), save, size, 1);
    td_world_destroy(other);
    td_world_destroy(world);
}

TEST(every_kind_of_field_reads_back_exactly) {
    check_round_trip();
}

TEST(a_decimal_comma_changes_no_text) {
    enter_comma_locale();
    check_round_trip();
    leave_comma_locale();
}

TEST(every_field_is_in_the_hash) {
    static const char *const changes[] = {
        "{}",
        "{i64: 1}",
        "{u64: 1}",
        "{f64: -0}",
        "{entity: #0.1}",
        "{asset: @1}",
        "{id: \"a\"}",
        "{random: <0, 1>}",
        "{text: \"a\"}",
        "{list: [[]]}",
        "{list: [[0]]}",
        "{grid: [[calm, calm]]}",
        "{grid: [[calm], [calm]]}",
        "{set: [\"a\", \"b\"]}",
        "{set: [\"b\", \"a\"]}",
        "{map: {#0: {}}}",
        "{map: {#0: {items: [0]}}}",
        "{vec2: <0, 1>}",
        "{f32: nan}",
        "{mood: angry}",
        "{record: {hp: 0}}",
        "{maybe: 0}",
        "{array: [0, 1]}",
        "{flag: true}",
    };
    td_World *world = kit_world(NULL);
    td_Type type = declare_everything(world);
    uint64_t hashes[TD_COUNT(changes)];
    for (int i = 0; i < TD_COUNT(changes); i++) {
        assert_ok(td_value_parse(world, type, changes[i], td_singleton_mut(world, type)));
        hashes[i] = td_world_hash(world);
        for (int j = 0; j < i; j++)
            assert_int_not_equal(hashes[i], hashes[j]);
    }
    td_world_destroy(world);
}

TEST(padding_nan_bits_and_absent_values_are_not_in_the_hash) {
    td_World *world = kit_world(NULL);
    td_Type type = declare_everything(world);
    Everything *value = td_singleton_mut(world, type);
    value->f64 = value->vec2.y = NAN;
    uint64_t hash = td_world_hash(world);
    value->f64 = value->vec2.y = -NAN;
    value->maybe.value = 5;
    ((char *)&value->maybe)[sizeof value->maybe - 1] = 77;
    assert_int_equal(td_world_hash(world), hash);
    td_world_destroy(world);
}

TEST(bad_text_names_the_place_and_changes_nothing) {
    static const char *const cases[][2] = {
        {"{i8: 128}", "column 6: found '128'; expected a whole number from -128 to 127"},
        {"{u32: -1}", "from 0 to 4294967295"},
        {"{i32: 1.5}", "found '1.5'"},
        {"{f32: 1e39}", "fits an f32"},
        {"{f64: 0,5}", "has no field '5'"},
        {"{mood: angri}", "did you mean 'angry'"},
        {"{moood: calm}", "did you mean 'mood'"},
        {"{vec2: <1>}", "found 1 values; vec2 has 2"},
        {"{vec2: <1, 2, 3>}", "since vec2 has 2 values"},
        {"{text: \"open}", "the text ends"},
        {"{text: \"\\q\"}", "expected one of"},
        {"{grid: [[calm], [calm, calm]]}", "this row has 2 cells; the first has 1"},
        {"{set: [\"a\", \"a\"]}", "column 13: this key is given twice"},
        {"{flag: true, flag: true}", "Everything.flag is given twice"},
        {"{flag: 1}", "true or false"},
        {"{entity: 5}", "an entity"},
        {"{asset: @xyz}", "an asset id"},
        {"{} {}", "the end of the text"},
        {"", "the text ends"},
    };
    td_World *world = kit_world(NULL);
    td_Type type = declare_everything(world);
    void *value = td_singleton_mut(world, type);
    assert_ok(td_value_parse(world, type, full_text, value));
    for (int i = 0; i < TD_COUNT(cases); i++)
        assert_refused(td_value_parse(world, type, cases[i][0], value), cases[i][1]);
    assert_string_equal(text_of(world, type, value), full_text);
    td_world_destroy(world);
}

TEST(format_cuts_short_as_snprintf_does) {
    td_World *world = kit_world(NULL);
    char text[5];
    assert_int_equal(td_value_format(world, TD_VEC2, &(td_Vec2){1.5F, -2}, text, sizeof text), 9);
    assert_string_equal(text, "<1.5");
    assert_string_equal(text_of(world, TD_STRING_ID, &(td_StringId){0xabc}), "$abc");
    td_world_destroy(world);
}

TEST(defaults_and_ranges_apply_at_every_depth) {
    td_World *world = kit_world(NULL);
    const td_Field fields[] = {
        {"density", .type = TD_F32, .initial = "0.1", .range = "0..0.1"},
        {"path", .type = td_list_of(world, TD_VEC2), .initial = "[<1, 2>]", .range = "..8"},
        {"hits", .type = td_array_of(world, DAMAGE, 2)},
        {0},
    };
    td_Type body = td_component(world, &(td_TypeDef){"Body", 0, fields});
    td_Entity entity = td_spawn(world, 0);
    assert_ok(td_add(world, entity, body, NULL));
    void *value = td_get_mut(world, entity, body);
    assert_string_equal(text_of(world, body, value),
                        "{density: 0.1, path: [<1, 2>], hits: [{amount: 1}, {amount: 1}]}");
    assert_refused(td_value_parse(world, body, "{density: -2}", value),
                   "Body.density is -2; expected 0 to 0.1");
    assert_refused(td_value_parse(world, body, "{density: nan}", value), "Body.density is nan");
    assert_refused(td_value_parse(world, body, "{path: [<0, 0>, <0, 9>]}", value),
                   "Body.path[1].y is 9; expected 8 or less");
    assert_refused(td_value_parse(world, body, "{hits: [{}, {amount: -1}]}", value),
                   "Body.hits[1].amount is -1; expected 0 or more");
    assert_refused(td_send(world, 0, DAMAGE, &(Damage){-5}), "Damage.amount is -5");
    td_world_destroy(world);
}

static td_Type declare_one(td_World *world, uint32_t size, td_Field first, td_Field second) {
    return td_component(world, &(td_TypeDef){"Thing", size, (td_Field[]){first, second, {0}}});
}

TEST(a_wrong_description_is_refused_with_its_cause) {
    td_World *world = kit_world(NULL);
    td_Field none = {0}, a = {"a", 0, 4, TD_F32};
    assert_refused(declare_one(world, 8, (td_Field){"a", 0, 8, TD_F32}, none),
                   "Thing.a: the member has 8 bytes, but f32 has 4");
    assert_refused(declare_one(world, 8, a, a), "Thing.a: it is described twice");
    assert_refused(declare_one(world, 8, a, (td_Field){"b", 2, 0, TD_U8}), "overlaps 'a'");
    assert_refused(declare_one(world, 8, (td_Field){"a", 2, 0, TD_F32}, none), "a multiple of 4");
    assert_refused(declare_one(world, 4, (td_Field){"a", 4, 0, TD_F32}, none), "of a struct of 4");
    assert_refused(declare_one(world, 0, (td_Field){"a", .type = 5000}, none), "has not declared");
    assert_refused(declare_one(world, 0, (td_Field){"a b", .type = TD_F32}, none), "'a b'");
    assert_refused(declare_one(world, 0, (td_Field){"a", .type = ENEMY}, none), "Enemy has no fields");
    assert_refused(declare_one(world, 0, (td_Field){"a", .type = TD_F32, .range = "3..1"}, none),
                   "its range is '3..1'");
    assert_refused(declare_one(world, 0, (td_Field){"a", .type = TD_TEXT, .range = "0.."}, none),
                   "holds no numbers");
    assert_refused(declare_one(world, 0, (td_Field){"a", .type = TD_F32, .range = "1.."}, none),
                   "by default Thing.a is 0");
    assert_refused(declare_one(world, 0, (td_Field){"a", .type = TD_F32, .initial = "x"}, none),
                   "the default of Thing.a");
    assert_refused(declare_one(world, 4, none, none), "no fields");
    assert_refused(td_message(world, &(td_TypeDef){"Health"}), "already a type named 'Health'");
    assert_refused(td_message(world, &(td_TypeDef){"News", .track_changes = true}), "only a component");
    assert_refused(td_set_of(world, TD_VEC2), "vec2 is no key");
    assert_refused(td_array_of(world, TD_F32, 0), "a length of 1 or more");
    assert_refused(td_array_of(world, TD_F32, 1 << 20), "at most 65536 bytes");
    assert_refused(td_optional_of(world, td_optional_of(world, TD_U8)), "cannot hold an optional");
    assert_refused(td_enum(world, "Two", (const char *[]){"a", "a", NULL}), "'a' twice");
    assert_refused(td_type_find(world, "Helth"), "did you mean 'Health'");
    td_Type deep = TD_U8;
    for (int i = 0; i < TD_MAX_NESTING; i++)
        deep = td_list_of(world, deep);
    assert_ok(deep);
    assert_refused(td_list_of(world, deep), "nest at most 16");

    assert_ok(declare_one(world, 4, a, none));
    assert_int_equal(td_list_of(world, TD_I32), td_list_of(world, TD_I32));
    assert_int_equal(td_type_find(world, "Hit"), TD_HIT);
    assert_string_equal(td_type_name(world, TD_PLAYER_LEFT), "td.PlayerLeft");
    assert_int_equal(td_type_size(world, TD_TRANSFORM3), sizeof(td_Transform3));
    td_world_destroy(world);
}

static void keep_warning(td_LogLevel level, const char *line, void *kept) {
    if (level == TD_LOG_WARNING)
        snprintf(kept, TD_MAX_ERROR, "%s", line);
}

TEST(padding_in_a_component_is_reported) {
    typedef struct Loose {
        int32_t count;
        bool flag;
        double weight;
    } Loose;
    char warning[TD_MAX_ERROR] = "";
    td_log_redirect(TD_LOG_INFO, keep_warning, warning);
    td_World *world = kit_world(NULL);
    assert_string_equal(warning, "");
    td_component(world,
                 &(td_TypeDef){TD_STRUCT(Loose, TD_FIELD(Loose, count, TD_I32),
                                         TD_FIELD(Loose, flag, TD_BOOL), TD_FIELD(Loose, weight, TD_F64))});
    td_log_redirect(TD_LOG_INFO, NULL, NULL);
    assert_contains(warning, TD_DEVELOPMENT ? "Loose: 3 of its 16 bytes are padding" : "");
    assert_contains(warning, TD_DEVELOPMENT ? "after 'flag'" : "");
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_field_reads_back_exactly),
        cmocka_unit_test(a_decimal_comma_changes_no_text),
        cmocka_unit_test(every_field_is_in_the_hash),
        cmocka_unit_test(padding_nan_bits_and_absent_values_are_not_in_the_hash),
        cmocka_unit_test(bad_text_names_the_place_and_changes_nothing),
        cmocka_unit_test(format_cuts_short_as_snprintf_does),
        cmocka_unit_test(defaults_and_ranges_apply_at_every_depth),
        cmocka_unit_test(a_wrong_description_is_refused_with_its_cause),
        cmocka_unit_test(padding_in_a_component_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
