// Asset fields in Lua and in the text form.
#include "script/kit.h"

#include "host/console/edit.h"
#include "sim/types/text_form.h"
#include "sim/world/world.h"
#include "support/assets.h"
#include "tandem/tandem.h"

#include <stdio.h>

static const TestAsset ASSETS[] = {
    {"assets/a.png", TD_ASSET_IMAGE, .former_path = "assets/old.png"},
    {"assets/größe b.png", TD_ASSET_IMAGE},
    {"assets/note.txt", TD_ASSET_BYTES, "hi\0there", 8},
};

// The first of those, after its file has moved.
static void mount_moved(td_Assets *assets) {
    const TestAsset moved = {"art/a.png", TD_ASSET_IMAGE, .former_path = "assets/a.png",
                             .id = test_asset_id("assets/a.png")};
    test_assets_mount(assets, &moved, 1, NULL);
}

TEST(assets_are_paths_wherever_a_value_can_be) {
    td_Assets *assets = test_assets(NULL, ASSETS, TD_COUNT(ASSETS));
    assert_plays_alike(
        &(GameSetup){.folder = TANDEM_SOURCE_DIR "/tests/script/asset_fields", .assets = assets}, 3,
        "assets/a.png\nassets/größe b.png\nassets/note.txt\t8\t0\nassets/a.png\n");
    tdi_assets_destroy(assets);
}

TEST(a_move_changes_what_a_field_reads_as_but_not_the_hash) {
    const char *sim = "local G = td.state { image = td.asset('assets/a.png') }\n"
                      "td.system('s', function() G.image = 'assets/a.png' print(G.image) end)";
    td_Assets *assets = test_assets(NULL, ASSETS, TD_COUNT(ASSETS));
    uint64_t hash =
        assert_plays_alike(&(GameSetup){sim, .assets = assets}, 2, "assets/a.png\nassets/a.png\n");
    Game game;
    assert_ok(game_open(&game, &(GameSetup){sim, .assets = assets}) && game_step(&game, 1));
    mount_moved(assets);
    assert_ok(game_step(&game, 1));
    assert_string_equal(game_printed(&game), "assets/a.png\nart/a.png\n");
    assert_int_equal(td_world_hash(game.world), hash);
    game_close(&game);
    tdi_assets_destroy(assets);
}

TEST(a_default_that_is_not_included_is_refused) {
    assert_game_fails("\ntd.component('Skin', { image = td.asset('assets/a.png') })", 2,
                      "the default of Skin.image: there is no asset \"assets/a.png\"");
}

TEST(the_text_form_has_paths_and_ids) {
    td_WorldOptions options = td_world_defaults();
    options.assets = test_assets(NULL, ASSETS, TD_COUNT(ASSETS));
    td_World *world = td_world_create(&options);
    assert_ptr_equal(td_world_assets(world), options.assets);
    td_Type list = td_array_of(world, TD_ASSET, 4);
    td_Asset ids[4] = {0};
    assert_ok(td_value_parse(world, list, "[\"assets/old.png\", @1f, \"\", @0]", ids));
    assert_memory_equal(ids, ((td_Asset[]){test_asset_id("assets/a.png"), 0x1f, 0, 0}), sizeof ids);
    char text[100];
    td_value_format(world, list, ids, text, sizeof text);
    assert_string_equal(text, "[\"assets/a.png\", @1f, @0, @0]");

    tdi_TextBuilder stored = {.allocator = td_system_allocator()};
    tdi_value_format_with(&stored, tdi_type(world, TD_ASSET), ids, TEXT_NAMES);
    snprintf(text, sizeof text, "@%llx", (unsigned long long)ids[0]);
    assert_string_equal(stored.data, text);
    tdi_text_free(&stored);

    assert_refused(td_value_parse(world, list, "[@0, \"assets/b.png\", @0, @0]", ids),
                   "column 6: there is no asset \"assets/b.png\"; did you mean \"assets/a.png\"?");
    td_Field fields[] = {{.name = "image", .type = TD_ASSET, .initial = "\"assets/a.png\""}, {0}};
    td_Asset initial = 0;
    assert_ok(
        td_value_init(world, td_record(world, &(td_TypeDef){.name = "Skin", .fields = fields}), &initial));
    assert_int_equal(initial, ids[0]);
    td_world_destroy(world);
    td_assets_close(options.assets);
}

TEST(a_console_line_takes_a_path_and_is_recorded_with_the_id) {
    td_Assets *assets = test_assets(NULL, ASSETS, TD_COUNT(ASSETS));
    Game game;
    assert_ok(game_open(
        &game, &(GameSetup){"td.singleton('Art', { all = td.list_of(td.asset) })", .assets = assets}));
    tdi_TextBuilder canonical = {.allocator = td_system_allocator()}, outcome = canonical;
    assert_ok(tdi_edit_run(game.world, "set Art.all [\"assets/größe b.png\"]", &canonical, &outcome));
    assert_contains(outcome.data, "[\"assets/größe b.png\"]");
    char line[100];
    snprintf(line, sizeof line, "set Art.all [@%llx]", (unsigned long long)test_asset_id(ASSETS[1].path));
    assert_string_equal(canonical.data, line);
    tdi_text_free(&canonical);
    tdi_text_free(&outcome);
    game_close(&game);
    tdi_assets_destroy(assets);
}

TEST(a_migration_reads_old_assets_as_todays_paths) {
    td_Assets *assets = test_assets(NULL, ASSETS, TD_COUNT(ASSETS));
    Game old, game;
    assert_ok(
        game_open(&old, &(GameSetup){"td.singleton('Art', { a = td.asset('assets/a.png'), b = td.asset })",
                                     .assets = assets}));
    td_Snapshot *snapshot = td_snapshot_create(old.world);
    mount_moved(assets);
    const char *sim = "local Name = td.singleton('Name', { text = '' })\n"
                      "td.migration(2, function(old)\n"
                      "    Name.text = old.singleton('Art').a .. ' ' .. tostring(old.singleton('Art').b)\n"
                      "end)\n"
                      "td.system('s', function() print(Name.text) end)";
    assert_ok(game_open(&game, &(GameSetup){sim, .assets = assets}) &&
              td_world_restore(game.world, snapshot) && game_step(&game, 1));
    assert_string_equal(game_printed(&game), "art/a.png nil\n");
    td_snapshot_destroy(snapshot);
    game_close(&old);
    game_close(&game);
    tdi_assets_destroy(assets);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(assets_are_paths_wherever_a_value_can_be),
        cmocka_unit_test(a_move_changes_what_a_field_reads_as_but_not_the_hash),
        cmocka_unit_test(a_default_that_is_not_included_is_refused),
        cmocka_unit_test(a_console_line_takes_a_path_and_is_recorded_with_the_id),
        cmocka_unit_test(a_migration_reads_old_assets_as_todays_paths),
        cmocka_unit_test(the_text_form_has_paths_and_ids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
