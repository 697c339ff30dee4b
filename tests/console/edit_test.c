#include "console/shop.h"
#include "host/console/edit.h"
#include "support/fuzz.h"
#include "support/test.h"
#include "tandem/tandem.h"

#include <stdio.h>

// Each edit goes to `world` as it was typed, and to `twin` as its canonical line.
static td_World *world, *twin;
static tdi_TextBuilder canonical, outcome;

static int set_up(void **state) {
    (void)state;
    canonical = outcome = (tdi_TextBuilder){.allocator = td_system_allocator()};
    world = shop_create();
    twin = shop_create();
    return !world || !twin;
}

static int tear_down(void **state) {
    (void)state;
    tdi_text_free(&canonical);
    tdi_text_free(&outcome);
    td_world_destroy(world);
    td_world_destroy(twin);
    return 0;
}

static bool edit(const char *line) {
    uint64_t before = td_world_hash(world);
    tdi_text_clear(&canonical);
    tdi_text_clear(&outcome);
    if (!tdi_edit_run(world, line, &canonical, &outcome)) {
        if (td_world_hash(world) != before || !td_error()[0])
            fail_msg("'%s' failed, but changed the world or left no message", line);
        return false;
    }
    if (!tdi_edit_apply(twin, canonical.data) || td_world_hash(twin) != td_world_hash(world))
        fail_msg("'%s' is not repeated by '%s': %s", line, canonical.data, td_error());
    return true;
}

#define assert_game(part) assert_contains(shop_text(world, 0, "Game"), part)

TEST(fields_of_every_shape_are_set) {
    static const char *const lines[] = {
        "set Game.score = 12",         "set Game.mood angry",
        "set Game.leader Hero",        "set Game.title \"a \\\"b\\\", }\"",
        "set Game.boss {luck: 0.5}",   "set Game.boss.might 9",
        "set Game.levels[0] 1",        "set Game.levels[2] 7",
        "add Game.levels 8",           "remove Game.levels[1]",
        "set Game.board[2, 1] -1",     "set Game.stock[\"rope\"] {luck: 1}",
        "set Game.stock[\"lamp\"] {}", "set Game.stock[\"rope\"].might 5",
        "remove Game.stock[\"lamp\"]", "add Game.seen #1",
        "add Game.seen Hero",          "remove Game.seen[#1]",
    };
    for (int i = 0; i < TD_COUNT(lines); i++)
        assert_ok(edit(lines[i]));
    assert_string_equal(shop_text(world, 0, "Game"),
                        "{score: 12, mood: angry, leader: #0.1, title: \"a \\\"b\\\", }\", "
                        "boss: {might: 9, luck: 0.5}, levels: [1, 7, 8], board: [[1, 2, 3], [4, 5, -1]], "
                        "stock: {\"rope\": {might: 5, luck: 1}}, seen: [#0.1]}");
}

TEST(a_record_changes_only_in_the_fields_that_are_named) {
    assert_ok(edit("set #1.1.Health {most: 20}"));
    assert_string_equal(shop_text(world, ENTITY(1), "Health"), "{hp: 7, most: 20}");
    assert_ok(edit("set Game.boss {might: 4}") && edit("set Game.boss nil") && edit("set Game.boss {}"));
    assert_game("boss: {might: 2, luck: 0}");
}

TEST(entities_are_named_in_many_ways) {
    assert_ok(edit("set Hero.Health.hp 1"));
    assert_string_equal(canonical.data, "set #0.1.Health.hp 1");
    assert_ok(edit("set Hero.stats.luck 0.25"));
    assert_string_equal(outcome.data, "#0.1.Hero.stats.luck = 0.25");
    assert_ok(edit("set Game {leader: #2}") && edit("set Game.leader.td.Transform.position.y 3"));
    assert_string_equal(canonical.data, "set #2.1.Transform.position.y 3");
    assert_ok(edit("despawn Health[2]"));
    assert_string_equal(canonical.data, "despawn #2.1");
    assert_refused(edit("set Game.leader.Health.hp 1"), "Game.leader: no living entity is #2.1");
}

TEST(spawns_start_from_the_prefab) {
    assert_ok(edit("spawn monster Health {hp: 1} Frozen Transform.position <2, 3>"));
    assert_string_equal(outcome.data, "spawned #4.1");
    assert_string_equal(shop_text(world, ENTITY(4), "Health"), "{hp: 1, most: 8}");
    assert_contains(shop_text(world, ENTITY(4), "Transform"), "position: <2, 3>");
    assert_ok(edit("remove Frozen Frozen") && edit("add #4 Health {most: 5}") && edit("add #4 Frozen"));
    assert_string_equal(shop_text(world, ENTITY(4), "Health"), "{hp: 3, most: 5}");
    assert_true(td_has(world, ENTITY(4), td_type_find(world, "Frozen")));
    assert_ok(edit("spawn Hero"));
    assert_int_equal(td_entity_count(world), 6);
}

TEST(a_message_reaches_its_handler) {
    assert_ok(edit("send Damage {amount: 2} to Hero") && td_world_step(world));
    assert_string_equal(shop_text(world, ENTITY(0), "Health"), "{hp: 5, most: 8}");
}

TEST(children_follow_at_once) {
    assert_ok(edit("set Hero.Transform.position <10, 0>"));
    assert_true(td_world_transform(world, ENTITY(3))->position.x == 11);
}

TEST(an_edit_counts_as_a_change_of_that_entity_alone) {
    td_Query changed = {{td_changed(td_type_find(world, "Health"))}};
    for (int i = 0; i < 3; i++)
        assert_ok(td_world_step(world) && td_world_step(twin));
    assert_false(edit("set #1.Health.most 0"));
    assert_int_equal(td_query_count(world, &changed), 0);
    assert_ok(edit("set #1.Health.most 1"));
    assert_int_equal(td_query_count(world, &changed), 1);
}

static const char *const bad_lines[][2] = {
    {"sett Game.score 1", "did you mean 'set'?"},
    {"set Gmae.score 1", "did you mean 'Game'?"},
    {"set Game.scroe 1", "did you mean 'score'?"},
    {"set Game.score 100", "Game.score is 100; expected 0 to 99"},
    {"set Game.score", "the line ends; expected a value of type i32"},
    {"set Game.score 1 2", "found '2'; expected the end of the line"},
    {"set Game.mood angyr", "did you mean 'angry'?"},
    {"set Game {score: 1, levels: [1, 0]}", "Game.levels[1] is 0; expected 1 to 9"},
    {"set Game {score: 1, score: 2}", "Game.score is given twice"},
    {"set Game.levels[3] 1", "expected an index, 0 to 2"},
    {"add Game.levels 10", "expected 1 to 9"},
    {"set Game.board[3, 0] 1", "expected x, 0 to 2"},
    {"set Game.boss.might 1", "Game.boss is nil"},
    {"set Game.stock[\"x\"].might 1", "there is no such key"},
    {"set Game.score[0] 1", "Game.score is no collection"},
    {"set Health.hp 1", "3 entities have Health; choose one"},
    {"set Hero.Helth.hp 1", "did you mean 'Health'?"},
    {"set #3.Parent.entity #1", "kept by the engine"},
    {"set #1.2.Health.hp 1", "no living entity is #1.2"},
    {"despawn #9", "no entity lives in slot 9"},
    {"despawn Frozen", "no entity has Frozen"},
    {"despawn Game.score", "is not an entity"},
    {"spawn monstr", "did you mean 'monster'?"},
    {"spawn monster Frozen Health.most 0", "Health.most is 0; expected 1 or more"},
    {"add Hero Game", "Game is a singleton; expected a component"},
    {"remove Hero Frozen", "#0.1 has no Frozen"},
    {"send Pay", "Pay is a command; expected a message"},
    {"send Damage from 0", "only a command comes from a player"},
};

TEST(a_bad_line_says_why_and_changes_nothing) {
    for (int i = 0; i < TD_COUNT(bad_lines); i++)
        assert_refused(edit(bad_lines[i][0]), bad_lines[i][1]);
}

// edit() checks each: it is repeated exactly, or it changes nothing.
TEST(random_lines_hold_to_the_contract) {
    static const char *const starts[] = {"set Game",       "set Hero",     "set #1",       "add Game",
                                         "add Health[0] ", "remove Game",  "remove Hero ", "spawn ",
                                         "spawn monster ", "send Damage ", "despawn #"};
    static const char *const parts[] = {
        ".levels", ".seen", ".stock", ".boss",  ".leader", ".board", ".stats",   ".luck",
        ".Health", ".hp",   "Health", "Frozen", "Hero",    "[0]",    "[1, 1]",   "[\"a\"]",
        "[Hero]",  " 1",    " 1",     " {}",    " nil",    " #1",    " to Hero", " ",
        "{",       "}",     "[",      "\"",     "\\",      "\xff",   "4",        "."};
    uint64_t random = 1;
    int accepted = 0;
    for (long left = fuzz_rounds(4000); left > 0; left--) {
        char line[128];
        random = random * 6364136223846793005U + 1442695040888963407U;
        int length = snprintf(line, sizeof line, "%s", starts[(random >> 56) % TD_COUNT(starts)]);
        for (unsigned i = 0; i <= (random >> 54 & 3); i++)
            length += snprintf(line + length, sizeof line - length, "%s",
                               parts[(random >> (24 + 7 * i) & 127) % TD_COUNT(parts)]);
        accepted += strcmp(line, "spawn Hero") != 0 && edit(line);
    }
    assert_true(accepted > 20);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(fields_of_every_shape_are_set),
        CASE(a_record_changes_only_in_the_fields_that_are_named),
        CASE(entities_are_named_in_many_ways),
        CASE(spawns_start_from_the_prefab),
        CASE(a_message_reaches_its_handler),
        CASE(children_follow_at_once),
        CASE(an_edit_counts_as_a_change_of_that_entity_alone),
        CASE(a_bad_line_says_why_and_changes_nothing),
        CASE(random_lines_hold_to_the_contract),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
