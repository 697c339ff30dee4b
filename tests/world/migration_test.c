// Conversions, former names, migrations and persistent singletons, from C.
#include "sim/types/encode.h"
#include "sim/world/persistent.h"
#include "tandem/migration.h"
#include "world/kit.h"

#include <stdio.h>

static char warnings[4096];

static void keep_warning(td_LogLevel level, const char *line, void *user) {
    (void)level, (void)user;
    size_t used = strlen(warnings);
    snprintf(warnings + used, sizeof warnings - used, "%s\n", line);
}

static bool carry(td_World *from, td_World *to) {
    size_t size;
    void *bytes = td_world_save(from, td_system_allocator(), &size);
    warnings[0] = '\0';
    bool loaded = bytes && td_world_load(to, bytes, size);
    td_release(td_system_allocator(), bytes, size, 1);
    return loaded;
}

// A type from words such as "list i32" or "map text bool".
static td_Type parse_type(td_World *world, const char **words) {
    char word[32] = "";
    size_t length = strcspn(*words, " ");
    memcpy(word, *words, length);
    *words += length + ((*words)[length] == ' ');
    if (strcmp(word, "map") == 0) {
        td_Type key = parse_type(world, words);
        return td_map_of(world, key, parse_type(world, words));
    }
    if (strcmp(word, "pair") == 0)
        return td_array_of(world, parse_type(world, words), 2);
    td_Type (*wrap)(td_World *, td_Type) = strcmp(word, "list") == 0    ? td_list_of
                                           : strcmp(word, "set") == 0   ? td_set_of
                                           : strcmp(word, "grid") == 0  ? td_grid_of
                                           : strcmp(word, "maybe") == 0 ? td_optional_of
                                                                        : NULL;
    return wrap ? wrap(world, parse_type(world, words)) : td_type_find(world, word);
}

static td_Type declare_box(td_World *world, const char *words) {
    td_enum(world, "Mood", (const char *[]){"calm", "sad", NULL});
    td_record(world,
              &(td_TypeDef){"Spot", 0, (td_Field[]){{"y", .type = TD_I32}, {"x", .type = TD_I32}, {0}}});
    const td_Field fields[] = {{"v", .type = parse_type(world, &words)}, {0}};
    return td_singleton(world, &(td_TypeDef){"Box", 0, fields});
}

TEST(values_convert_and_losses_are_named) {
    static const struct {
        const char *from, *value, *to, *expected, *warning;
    } cases[] = {
        {"bool", "true", "f32", "1"},
        {"i32", "5", "bool", "true", "such as 5"},
        {"f64", "0.1", "f32", "0.1"},
        {"i32", "300", "u8", "255", "u8 cannot hold 1"},
        {"i64", "-9007199254740993", "text", "\"-9007199254740993\""},
        {"text", "\"18446744073709551615\"", "u64", "18446744073709551615"},
        {"text", "\"2.5\"", "f32", "2.5"},
        {"text", "\"true\"", "bool", "true"},
        {"text", "\"12 m\"", "i32", "0", "such as '12 m'"},
        {"Mood", "sad", "text", "\"sad\""},
        {"Mood", "sad", "u8", "1"},
        {"i32", "1", "Mood", "sad"},
        {"i32", "2", "maybe Mood", "nil", "Mood has no value"},
        {"f64", "1", "Mood", "calm", "takes its default"},
        {"text", "\"sad\"", "Mood", "sad"},
        {"string_id", "\"sad\"", "Mood", "sad"},
        {"string_id", "\"a b\"", "text", "\"a b\""},
        {"text", "\"a b\"", "string_id", "\"a b\""},
        {"i32", "4", "list f32", "[4]"},
        {"entity", "#0", "list entity", "[]"},
        {"maybe i32", "nil", "list i32", "[]"},
        {"list i32", "[]", "maybe i32", "nil"},
        {"list i32", "[4, 5, 6]", "i32", "4", "no room for 2"},
        {"list i32", "[4, 5, 4]", "set i32", "[4, 5]", "1 of the keys"},
        {"list text", "[\"sad\", \"odd\"]", "set Mood", "[sad]", "such as 'odd'"},
        {"set i32", "[5, 4]", "pair i32", "[5, 4]"},
        {"set i32", "[5]", "map i32 bool", "{5: true}"},
        {"map i32 bool", "{1: false, 2: true}", "list i32", "[2]"},
        {"map i32 f32", "{1: 0, 2: 3}", "set i32", "[1, 2]", "only its keys"},
        {"map Mood i32", "{sad: 3}", "map text list i32", "{\"sad\": [3]}"},
        {"grid u8", "[[1, 2], [3, 4]]", "list list i32", "[[1, 2], [3, 4]]"},
        {"list list u8", "[[1, 2, 9], [3, 4]]", "grid f32", "[[1, 2], [3, 4]]", "no room for 1"},
        {"grid u8", "[[1, 2], [3, 4]]", "list u8", "[1, 2, 3, 4]"},
        {"vec3", "<0.5, 0, 1>", "colour", "<0.5, 0, 1, 1>"},
        {"vec3", "<1, 2, 3>", "vec2", "<1, 2>", "no room for 1"},
        {"vec2", "<1, 2>", "list i32", "[1, 2]"},
        {"vec2", "<1, 2>", "list vec3", "[<1, 2, 0>]"},
        {"pair i32", "[1, 2]", "vec2", "<1, 2>"},
        {"vec2", "<1, 2>", "Spot", "{y: 2, x: 1}"},
        {"f32", "1", "vec2", "<0, 0>", "saved as f32 and is now vec2"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        td_World *old = td_world_create(NULL), *world = td_world_create(NULL);
        td_Type old_box = declare_box(old, cases[i].from), box = declare_box(world, cases[i].to);
        char text[128];
        snprintf(text, sizeof text, "{v: %s}", cases[i].value);
        assert_ok(box && td_value_parse(old, old_box, text, td_singleton_mut(old, old_box)) &&
                  carry(old, world));
        snprintf(text, sizeof text, "{v: %s}", cases[i].expected);
        assert_string_equal(text_of(world, box, td_singleton_get(world, box)), text);
        assert_contains(warnings, cases[i].warning ? cases[i].warning : "");
        assert_true(cases[i].warning ? strncmp(warnings, "Box.v", 5) == 0 : !*warnings);
        td_world_destroy(old);
        td_world_destroy(world);
    }
}

TEST(a_nan_loses_its_payload) {
    td_World *world = td_world_create(NULL);
    td_Type box = declare_box(world, "f64");
    uint64_t marker = 0x4142434445464748, odd = 0xfff9000000001000;
    memcpy(td_singleton_mut(world, box), &marker, sizeof marker);
    size_t size;
    char *save = td_world_save(world, td_system_allocator(), &size);
    assert_ok(save);
    for (size_t at = 0; at + sizeof marker <= size; at++)
        if (memcmp(save + at, &marker, sizeof marker) == 0)
            memcpy(save + at, &odd, sizeof odd);
    memcpy(save + size - 8, &(uint64_t){tdi_hash_bytes(save, size - 8)}, 8);
    assert_ok(td_world_load(world, save, size));
    assert_memory_equal(td_singleton_get(world, box), &(uint64_t){0x7ff8000000000000}, 8);
    td_release(td_system_allocator(), save, size, 1);
    td_world_destroy(world);
}

static td_Type declare_one(td_World *world, const char *name, const char *field, bool persistent) {
    const td_TypeDef def = {name, 0, (td_Field[]){{field, .type = TD_I32}, {0}}, .persistent = persistent};
    return persistent ? td_singleton(world, &def) : td_component(world, &def);
}

TEST(types_merge_and_todays_name_wins) {
    td_World *old = td_world_create(NULL), *world = td_world_create(NULL);
    td_Type orc = declare_one(old, "Orc", "n", false), foe = declare_one(old, "Foe", "hp", false);
    td_Entity first = td_spawn(old, 0), both = td_spawn(old, 0);
    assert_ok(td_add(old, first, orc, &(int){1}) && td_add(old, both, orc, &(int){2}) &&
              td_add(old, both, foe, &(int){3}));
    foe = declare_one(world, "Foe", "hp", false);
    assert_ok(td_renamed(world, foe, NULL, "Orc") && td_renamed(world, foe, "hp", "n") && carry(old, world));
    assert_int_equal(*(const int *)td_get(world, first, foe), 1);
    assert_int_equal(*(const int *)td_get(world, both, foe), 3);
    assert_contains(warnings, "the save has Orc");
    assert_refused(td_renamed(world, TD_TRANSFORM, NULL, "Pose"), "not a type that the game has named");
    td_world_destroy(old);
    td_world_destroy(world);
}

static int letters_seen;

SYSTEM(count_letter) {
    letters_seen++;
}

SYSTEM(send_once) {
    if (td_tick(world) == 1)
        td_send(world, 0, *(td_Type *)batch->user, NULL);
}

// The early handler has yet to see the letter, so it stays pending although the late one has.
static td_World *world_with_message(const char *name, const char *late_handler, td_Type *message) {
    td_World *world = td_world_create(NULL);
    *message = td_message(world, &(td_TypeDef){name});
    add_system(world, "early", count_letter, .on = *message);
    add_system(world, "send", send_once, message, .sends = {*message});
    add_system(world, late_handler, count_letter, .on = *message);
    return world;
}

TEST(a_handler_named_after_a_renamed_message_sees_no_letter_twice) {
    td_Type ping, knock;
    td_World *old = world_with_message("Ping", "on Ping", &ping);
    td_World *world = world_with_message("Knock", "on Knock", &knock);
    step(old, 1);
    assert_int_equal(letters_seen, 1);
    assert_ok(td_renamed(world, knock, NULL, "Ping") && carry(old, world));
    step(world, 2);
    assert_int_equal(letters_seen, 2);
    td_world_destroy(old);
    td_world_destroy(world);
}

// Makes `hp` of each Life, with `user` as the factor.
static bool scale_points(td_World *world, td_Old *old, void *user) {
    int count;
    const td_Entity *entities = td_old_entities(old, "Life", &count);
    for (int i = 0; i < count; i++) {
        double points;
        if (!td_old_get(old, entities[i], "Life.points", TD_F64, &points) ||
            !td_add(world, entities[i], HEALTH, &(Health){(int)(points * *(int *)user)}))
            return false;
    }
    return td_spawn(world, MONSTER) && (*(int *)user || td_old_get(old, entities[0], "Life.odd", 0, NULL));
}

static bool add_one(td_World *world, td_Old *old, void *user) {
    (void)user;
    int count;
    const td_Entity *entities = td_old_entities(old, "Health", &count);
    for (int i = 0; i < count; i++) {
        Health health = {0};
        assert_ok(td_old_get(old, entities[i], "Health", HEALTH, &health));
        ((Health *)td_get_mut(world, entities[i], HEALTH))->hp = health.hp + td_old_version(old);
    }
    return count == 2;
}

TEST(migrations_run_in_order_and_a_failure_changes_nothing) {
    td_World *old = td_world_create(NULL), *world = kit_world(NULL);
    td_Entity hero = td_spawn(old, 0);
    assert_ok(td_add(old, hero, declare_one(old, "Life", "points", false), &(int){7}));
    int factor = 0;
    assert_ok(td_migration(world, 5, add_one, NULL) && td_migration(world, 2, scale_points, &factor));
    spawn_monsters(world, 3, (td_Entity[3]){0});
    td_Snapshot *snapshot = td_snapshot_create(world);
    uint64_t hash = td_world_hash(world);
    assert_refused(carry(old, world), "version 2 failed: td_old_get: Life.odd: the save has no field 'odd'");
    assert_int_equal(td_world_hash(world), hash);

    factor = 10;
    assert_ok(carry(old, world));
    assert_string_equal(warnings, "");
    assert_ok(carry(world, world));
    assert_int_equal(hp_of(world, hero), 7 * 10 + 1);
    assert_refused(carry(world, old), "its data has version 5, and this game reads up to version 1");
    assert_ok(td_world_restore(world, snapshot) && td_world_restore(old, snapshot));
    assert_contains(warnings, "has gone back from 5 to 1");
    assert_int_equal(td_world_hash(world), hash);
    td_snapshot_destroy(snapshot);
    td_world_destroy(old);
    td_world_destroy(world);
}

TEST(progress_passes_through_a_build_that_does_not_know_it) {
    td_World *full = td_world_create(NULL), *other = td_world_create(NULL);
    td_Type coins = declare_one(full, "Coins", "n", true), keys = declare_one(full, "Keys", "n", true);
    td_Type typo = declare_one(other, "Coins", "m", true);
    PersistentWatch watch = {0};
    assert_true(tdi_persistent_changed(full, &watch) && !tdi_persistent_changed(full, &watch));
    *(int *)td_singleton_mut(full, keys) = 4;
    assert_true(tdi_persistent_changed(full, &watch));

    size_t size, next_size;
    bool lossy = false;
    void *bytes = tdi_persistent_save(full, NULL, 0, td_system_allocator(), &size);
    assert_ok(bytes && tdi_persistent_load(other, bytes, size, &lossy) && lossy);
    *(int *)td_singleton_mut(other, typo) = 9;
    void *next = tdi_persistent_save(other, bytes, size, td_system_allocator(), &next_size);
    *(int *)td_singleton_mut(full, keys) = 0;
    td_Entity bystander = td_spawn(full, 0);
    assert_ok(next && td_renamed(full, coins, "n", "m") &&
              tdi_persistent_load(full, next, next_size, &lossy));
    assert_true(!lossy && td_alive(full, bystander));
    assert_int_equal(*(const int *)td_singleton_get(full, keys), 4);
    assert_int_equal(*(const int *)td_singleton_get(full, coins), 9);
    assert_refused(td_component(full, &(td_TypeDef){"Tag", .persistent = true}), "only a singleton");
    td_release(td_system_allocator(), bytes, size, 1);
    td_release(td_system_allocator(), next, next_size, 1);
    td_world_destroy(full);
    td_world_destroy(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_convert_and_losses_are_named),
        cmocka_unit_test(a_nan_loses_its_payload),
        cmocka_unit_test(types_merge_and_todays_name_wins),
        cmocka_unit_test(a_handler_named_after_a_renamed_message_sees_no_letter_twice),
        cmocka_unit_test(migrations_run_in_order_and_a_failure_changes_nothing),
        cmocka_unit_test(progress_passes_through_a_build_that_does_not_know_it),
    };
    td_log_redirect(TD_LOG_WARNING, keep_warning, NULL);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
