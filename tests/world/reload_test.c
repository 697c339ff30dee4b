// Restoring a snapshot into a world that newer code has declared.
#include "world/kit.h"

#include <stdio.h>

#define FIELDS(...) ((const td_Field[]){__VA_ARGS__, {0}})

static void reload(td_World *fresh, td_World *old) {
    td_Snapshot *snapshot = td_snapshot_create(old);
    td_world_destroy(old);
    assert_ok(td_world_restore(fresh, snapshot));
    td_snapshot_destroy(snapshot);
}

static td_Entity spawn_with(td_World *world, td_Type type, const char *text) {
    td_Entity entity = td_spawn(world, 0);
    assert_ok(td_add(world, entity, type, NULL));
    assert_ok(td_value_parse(world, type, text, td_get_mut(world, entity, type)));
    return entity;
}

static void assert_holds(const td_World *world, td_Entity entity, td_Type type, const char *text) {
    assert_string_equal(text_of(world, type, td_get(world, entity, type)), text);
}

static td_Type declare_hero(td_World *world, bool newer) {
    td_Type mood =
        td_enum(world, "Mood", (const char *[]){newer ? "glad" : "sad", newer ? "sad" : "glad", NULL});
    td_Type stats = td_record(world, &(td_TypeDef){"Stats", 0,
                                                   FIELDS({"wit", .type = TD_I32, newer ? "2" : "1"},
                                                          {"luck", .type = TD_I32, newer ? "6" : "5"})});
    const td_Field *fields =
        FIELDS({"speed", .type = newer ? TD_F64 : TD_I32, newer ? "4.5" : "4"},
               {"home", .type = TD_VEC2, newer ? "<3, 3>" : "<1, 1>"}, {"mood", .type = mood},
               {"name", .type = TD_TEXT, newer ? "\"Bo\"" : "\"Al\""},
               {"stats", .type = stats, newer ? "{luck: 9}" : "{luck: 7}"},
               {"scores", .type = td_list_of(world, TD_I32), newer ? "[1]" : "[]"});
    return td_component(world, &(td_TypeDef){"Hero", 0, fields});
}

TEST(a_field_at_its_old_default_takes_the_new_one_but_not_from_a_save) {
    td_World *old = td_world_create(NULL), *fresh = td_world_create(NULL);
    td_Type hero = declare_hero(old, false);
    td_Entity untouched = spawn_with(old, hero, "{}");
    td_Entity changed = spawn_with(
        old, hero, "{speed: 3, home: <1, 2>, mood: glad, name: \"Cy\", stats: {luck: 5}, scores: [0]}");
    // Its table is joined to the others'.
    td_Entity tagged = spawn_with(old, hero, "{speed: 8}");
    assert_ok(td_add(old, tagged, td_component(old, &(td_TypeDef){"Gone"}), NULL));
    size_t size = 0;
    void *save = td_world_save(old, td_system_allocator(), &size);

    hero = declare_hero(fresh, true);
    reload(fresh, old);
    assert_holds(fresh, untouched, hero,
                 "{speed: 4.5, home: <3, 3>, mood: glad, name: \"Bo\", stats: {wit: 2, luck: 9}, "
                 "scores: [1]}");
    assert_holds(fresh, changed, hero,
                 "{speed: 3, home: <1, 2>, mood: glad, name: \"Cy\", stats: {wit: 2, luck: 5}, "
                 "scores: [0]}");
    assert_contains(text_of(fresh, hero, td_get(fresh, tagged, hero)), "speed: 8, home: <3, 3>");

    assert_ok(td_world_load(fresh, save, size));
    assert_holds(fresh, untouched, hero,
                 "{speed: 4, home: <1, 1>, mood: sad, name: \"Al\", stats: {wit: 1, luck: 7}, "
                 "scores: []}");
    td_release(td_system_allocator(), save, size, 1);
    td_world_destroy(fresh);
}

static td_Type declare_chest(td_World *world, bool newer) {
    td_Type item =
        td_record(world, &(td_TypeDef){"Item", 0, FIELDS({"n", .type = TD_I32, newer ? "2" : "1"})});
    const td_Field *fields =
        FIELDS({"list", .type = td_list_of(world, item)},
               {"row", .type = newer ? td_array_of(world, item, 2) : td_list_of(world, item)},
               {"map", .type = td_map_of(world, TD_I32, item)},
               {"maybe", .type = newer ? td_optional_of(world, item) : item},
               {"odd", .type = newer ? td_list_of(world, item) : TD_VEC2},
               {"capped", .type = td_list_of(world, TD_VEC2), .range = newer ? "0..3" : NULL});
    return td_singleton(world, &(td_TypeDef){"Chest", 0, fields});
}

TEST(records_in_collections_follow_and_numbers_keep_their_new_range) {
    td_World *old = td_world_create(NULL), *fresh = td_world_create(NULL);
    td_Type chest = declare_chest(old, false);
    assert_ok(td_value_parse(old, chest,
                             "{list: [{}, {n: 5}], row: [{n: 6}, {}, {}], map: {4: {}, 3: {n: 7}}, "
                             "maybe: {n: 8}, odd: <1, 2>, capped: [<-1, 2>, <9, 3>]}",
                             td_singleton_mut(old, chest)));
    chest = declare_chest(fresh, true);
    reload(fresh, old);
    assert_string_equal(text_of(fresh, chest, td_singleton_get(fresh, chest)),
                        "{list: [{n: 2}, {n: 5}], row: [{n: 6}, {n: 2}], map: {4: {n: 2}, 3: {n: 7}}, "
                        "maybe: {n: 8}, odd: [], capped: [<0, 2>, <3, 3>]}");
    td_world_destroy(fresh);
}

static char heard[256];
static td_Type SHOUT;

SYSTEM(hear) {
    char value[64];
    td_value_format(world, SHOUT, batch->message, value, sizeof value);
    snprintf(heard + strlen(heard), sizeof heard - strlen(heard), "%s %d %s; ", (const char *)batch->user,
             (int)td_tick(world), value);
}

SYSTEM(shout_once) {
    if (td_tick(world) == 1)
        td_send(world, 0, SHOUT, &(int32_t){7});
}

SYSTEM(count_changes) {
    *(int *)batch->user += batch->count;
}

TEST(pending_mail_meets_the_new_handlers) {
    td_World *old = td_world_create(NULL), *fresh = td_world_create(NULL);
    td_Type gone = td_message(old, &(td_TypeDef){"Gone"}), turned = td_message(old, &(td_TypeDef){"Turned"});
    SHOUT = td_message(old, &(td_TypeDef){"Shout", 0, FIELDS({"n", .type = TD_I32, "1"})});
    td_Entity entity = td_spawn(old, 0);
    assert_ok(td_add(old, entity, td_component(old, &(td_TypeDef){"Heat", 0, FIELDS({"n", .type = TD_I32})}),
                     NULL));
    add_system(old, "early", hear, "early", .on = SHOUT);
    add_system(old, "removed", hear, "removed", .on = SHOUT);
    add_system(old, "shout", shout_once);
    add_system(old, "late", hear, "late", .on = SHOUT);
    assert_ok(td_send_at(old, 3, 0, SHOUT, NULL) && td_send_every(old, 0.01, 0, gone, NULL) &&
              td_send_at(old, 3, entity, turned, NULL));
    step(old, 1);
    assert_string_equal(heard, "late 1 {n: 7}; ");

    heard[0] = '\0';
    int changes = 0;
    assert_ok(td_event(fresh, &(td_TypeDef){"Turned"}));
    td_Type heat = td_component(fresh, &(td_TypeDef){"Heat", 0, FIELDS({"n", .type = TD_I32}), true});
    SHOUT = td_message(fresh, &(td_TypeDef){"Shout", 0, FIELDS({"n", .type = TD_F32, "1.5"})});
    add_system(fresh, "late", hear, "late", .on = SHOUT);
    add_system(fresh, "early", hear, "early", .on = SHOUT);
    add_system(fresh, "added", hear, "added", .on = SHOUT);
    add_system(fresh, "observer", count_changes, &changes, .each = {td_changed(heat)}, .alone = true);
    reload(fresh, old);
    step(fresh, 3);
    assert_string_equal(heard, "early 2 {n: 7}; added 2 {n: 7}; "
                               "late 3 {n: 1.5}; early 3 {n: 1.5}; added 3 {n: 1.5}; ");
    assert_int_equal(changes, 1);
    td_world_destroy(fresh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_field_at_its_old_default_takes_the_new_one_but_not_from_a_save),
        cmocka_unit_test(records_in_collections_follow_and_numbers_keep_their_new_range),
        cmocka_unit_test(pending_mail_meets_the_new_handlers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
