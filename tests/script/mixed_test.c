// Games in both C and Lua: shared components, and functions that C offers.
#include "script/kit.h"

#include "tandem/tandem.h"

typedef struct Fuel {
    uint8_t grade;
    uint8_t spare[3];
    float litres;
    td_List stops;
} Fuel;

static void burn(td_World *world, const td_Batch *batch) {
    Fuel *fuel = td_column_mut(batch, td_type_find(world, "Fuel"));
    for (int i = 0; i < batch->count; i++)
        fuel[i].litres -= (float)fuel[i].grade;
}

static bool greet(td_World *world, const void *const *arguments, void *result, void *user) {
    for (int i = 0; i < *(const int32_t *)arguments[1]; i++)
        if (!td_text_append(world, result, user) || !td_text_append(world, result, td_text(arguments[0])))
            return false;
    return true;
}

static bool litres_of(td_World *world, const void *const *arguments, void *result, void *user) {
    (void)user;
    const Fuel *fuel = td_get(world, *(const td_Entity *)arguments[0], td_type_find(world, "Fuel"));
    if (!fuel)
        return td_error_set("it has no tank");
    *(float *)result = fuel->litres;
    return true;
}

static bool clear_stops(td_World *world, const void *const *arguments, void *result, void *user) {
    (void)result, (void)user;
    Fuel *fuel = td_get_mut(world, *(const td_Entity *)arguments[0], td_type_find(world, "Fuel"));
    return fuel && td_list_resize(world, &fuel->stops, 0);
}

static bool declare(td_World *world) {
    td_Type stop =
        td_record(world, &(td_TypeDef){"Stop", .fields = (const td_Field[]){{"km", .type = TD_F64}, {0}}});
    td_Type fuel = td_component(
        world, &(td_TypeDef){TD_STRUCT(Fuel, TD_FIELD(Fuel, grade, TD_U8, .initial = "1", .range = "1..3"),
                                       TD_FIELD(Fuel, spare, td_array_of(world, TD_U8, 3)),
                                       TD_FIELD(Fuel, litres, TD_F32, .initial = "50"),
                                       TD_FIELD(Fuel, stops, td_list_of(world, stop)))});
    return td_prefab(world, "Car", (td_Value[]){{fuel, &(Fuel){2, .litres = 40}}, {0}}) &&
           td_system(world, &(td_SystemDef){"burn", burn, .each = {td_write(fuel)}}) &&
           td_offer(world, &(td_Offer){"greet", greet, {TD_TEXT, TD_I32}, TD_TEXT, "hello "}) &&
           td_offer(world, &(td_Offer){"litres", litres_of, {TD_ENTITY}, TD_F32}) &&
           td_offer(world, &(td_Offer){"clear_stops", clear_stops, {TD_ENTITY}});
}

#define START                                                   \
    "local Fuel, Car = td.type_find('Fuel'), td.prefab('Car') " \
    "td.start(function() td.spawn(Car, { Fuel = { stops = { { km = 7 } } } }) end)\n"

TEST(systems_of_both_languages_share_a_component) {
    assert_plays_alike(&(GameSetup){START "td.system('top_up', { each = td.write(Fuel), before = 'burn' },\n"
                                          "  function(_, fuel) fuel.litres = fuel.litres * 2 end)\n"
                                          "td.system('gauge', { each = Fuel, reads = Fuel },\n"
                                          "  function(e, fuel) print(fuel.litres, td.c.litres(e)) end)",
                                    .declare = declare},
                       2, "78\t78\n154\t154\n");
}

TEST(offered_functions_take_and_give_text) {
    assert_plays_alike(&(GameSetup){"print(td.c.greet('Zo\xc3\xab %s ', 2))", .declare = declare}, 1,
                       "hello Zo\xc3\xab %s hello Zo\xc3\xab %s \n");
}

static void assert_rule_fails(const char *options, const char *rule, const char *part) {
    tdi_TextBuilder sim = {.allocator = td_system_allocator()};
    tdi_text_printf(&sim, START "td.system('s', { each = Fuel, %s }, function(e, fuel)\n%s\nend)", options,
                    rule);
    Game game;
    assert_ok(game_open(&game, &(GameSetup){tdi_text_string(&sim), .declare = declare}));
    assert_refused(game_step(&game, 1), part);
    assert_contains(td_error(), "sim.lua:3: ");
    game_close(&game);
    tdi_text_free(&sim);
}

TEST(calls_to_c_are_checked) {
    assert_rule_fails("", "td.c.gret()", "did you mean 'greet'?");
    assert_rule_fails("", "td.c.greet('a', 1.5)", "argument 2 of td.c.greet");
    assert_rule_fails("", "td.c.greet('a', 1, 2)", "takes 2 arguments, not 3");
    assert_rule_fails("reads = Fuel", "td.c.litres(nil)", "td.c.litres: it has no tank");
    assert_rule_fails("", "td.c.litres(e)", "it reads Fuel, which it has not declared");
    assert_rule_fails("alone = true", "fuel.grade = 4", "Fuel.grade");
}

TEST(a_reference_survives_a_call_only_if_c_changed_nothing) {
    assert_plays_alike(&(GameSetup){START "td.system('s', { each = Fuel, alone = true }, function(e, fuel)\n"
                                          "  local stop = fuel.stops[1] td.c.litres(e) print(stop.km)\n"
                                          "end)",
                                    .declare = declare},
                       1, "7\n");
    assert_rule_fails("alone = true", "local stop = fuel.stops[1] td.c.clear_stops(e) print(stop.km)",
                      "reference");
}

TEST(bad_offers_are_refused) {
    td_World *world = td_world_create(NULL);
    assert_ok(declare(world));
    assert_refused(td_offer(world, &(td_Offer){"greet", greet}), "offered already");
    assert_refused(td_offer(world, &(td_Offer){"two words", greet}), "letters, digits");
    assert_refused(td_offer(world, &(td_Offer){"f", greet, {4000}}), "no type 4000");
    assert_refused(td_offer(world, &(td_Offer){"f"}), "`run` is null");
    td_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(systems_of_both_languages_share_a_component),
        cmocka_unit_test(offered_functions_take_and_give_text),
        cmocka_unit_test(calls_to_c_are_checked),
        cmocka_unit_test(a_reference_survives_a_call_only_if_c_changed_nothing),
        cmocka_unit_test(bad_offers_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
