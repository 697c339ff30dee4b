// What is included, what is compiled again, and what is said.
#include "cook/toy.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define assert_compiles(game, roots, expected) \
    (toy_cook(game, roots), assert_string_equal(toy_compiled(), expected))

static bool has(const TestGame *game, const char *path) {
    return tdi_assets_known(game->assets, path) != 0;
}

static bool is_input(const TestGame *game, const char *path) {
    for (int i = 0; i < game->result->input_count; i++)
        if (strcmp(game->result->inputs[i], path) == 0)
            return true;
    return false;
}

TEST(only_what_is_reached_ships) {
    TestGame *game = toy_game();
    game_write(game, "a.TOY", "need art/b.toy\nship c.txt\ntext d.txt\ntext Hello. Bye\nread set");
    game_write(game, "art/b.toy", "need ..\\a.TOY");
    game_write(game, "set", "need e.txt");
    const char *const plain[] = {"c.txt", "d.txt", "e.txt", "unused.txt"};
    for (int i = 0; i < TD_COUNT(plain); i++)
        game_write(game, plain[i], i ? plain[i] : "");
    assert_cooks(game, "a.TOY");
    assert_int_equal(game->result->asset_count, 5);
    assert_string_equal(toy_text(game, "c.txt"), "");
    assert_string_equal(toy_text(game, "d.txt"), "d.txt");
    assert_false(has(game, "unused.txt") || has(game, "set"));
    const tdi_AssetEntry *entry = tdi_assets_entry(game->assets, game_id(game, "a.TOY"));
    assert_int_equal(entry->need_count, 2);
    assert_int_equal(entry->needs[0], game_id(game, "art/b.toy"));
    assert_int_equal(entry->needs[1], game_id(game, "e.txt"));
    assert_cooks(game, "");
    assert_false(has(game, "c.txt"));
    game_destroy(game);
}

static bool claims_maps(const tdi_Input *input) {
    return input->bytes[0] == 'm';
}

static bool emit_text(tdi_Cooking *cooking, const char *text) {
    return tdi_cooking_emit(cooking, &(tdi_Product){NULL, TD_ASSET_BYTES, text, strlen(text)});
}

static bool compile_map(tdi_Cooking *cooking, const tdi_Input *input) {
    return input && emit_text(cooking, "map");
}

static bool compile_long(tdi_Cooking *cooking, const tdi_Input *input) {
    return input && emit_text(cooking, "long");
}

TEST(the_longest_ending_wins_and_then_a_claim) {
    const tdi_Rule map = {"map", 1, toy_rule.endings, claims_maps, .compile = compile_map};
    const tdi_Rule longer = {"long", 1, (const char *[]){".long.toy", NULL}, .compile = compile_long};
    TestGame *game = game_create();
    game->options.rules = (const tdi_Rule *[]){&toy_rule, &map, &longer, NULL};
    game_write(game, "a.toy", "m");
    game_write(game, "b.toy", "x");
    game_write(game, "c.Long.toy", "m");
    assert_cooks(game, "a.toy\nb.toy\nc.Long.toy");
    assert_string_equal(toy_text(game, "a.toy"), "map");
    assert_string_equal(toy_text(game, "b.toy"), "x");
    assert_string_equal(toy_text(game, "c.Long.toy"), "long");
    game_destroy(game);
}

TEST(a_change_compiles_only_what_depends_on_it) {
    TestGame *game = toy_game();
    game_write(game, "a.toy", "need b.toy\nneed c.toy\nread set");
    game_write(game, "b.toy", "read set\ntry extra");
    game_write(game, "c.toy", "text d.txt");
    game_write(game, "set", "one");
    assert_compiles(game, "a.toy", "a.toy b.toy c.toy ");
    assert_true(is_input(game, "extra") && is_input(game, "d.txt") && is_input(game, "a.toy.settings"));
    game_write(game, "set", "one");
    assert_compiles(game, "a.toy", "");
    game_write(game, "set", "two");
    assert_compiles(game, "a.toy", "a.toy b.toy ");
    assert_contains(toy_text(game, "b.toy"), "two");
    game_write(game, "c.toy", "text d.txt\n");
    assert_compiles(game, "a.toy", "c.toy ");
    game_write(game, "extra", "new");
    assert_compiles(game, "a.toy", "b.toy ");
    game_write(game, "d.txt", "");
    assert_compiles(game, "a.toy", "c.toy ");
    assert_true(has(game, "d.txt"));
    toy_rule.version++;
    assert_compiles(game, "a.toy", "a.toy b.toy c.toy ");
    assert_int_equal(game->result->compiled_count, 3);
    game_destroy(game);
}

TEST(settings_come_from_the_file_then_from_the_last_pattern) {
    TestGame *game = toy_game();
    const char *roots = "a.toy\nui/b.toy\nui/c.toy";
    game_write(game, "a.toy", "setting colour\nscale");
    game_write(game, "ui/b.toy", "setting colour\nsetting mood");
    game_write(game, "ui/c.toy", "setting colour\nscale");
    game_write(game, "ui/c.toy.settings", "\xef\xbb\xbf{\"colour\": \"own\",\r\n\"pixels_per_metre\": 2.5}");
    assert_cooks(game, roots);
    assert_contains(toy_text(game, "a.toy"), "=none=16");
    game_set_settings(game, "{\"pixels_per_metre\": 8, \"settings\": {\"*.toy\": {\"colour\": \"red\", "
                            "\"mood\": \"calm\"}, \"ui/*\": {\"colour\": \"blue\"}}}");
    assert_compiles(game, roots, "a.toy ui/b.toy ");
    assert_contains(toy_text(game, "a.toy"), "=red=8");
    assert_contains(toy_text(game, "ui/b.toy"), "=blue=calm");
    assert_contains(toy_text(game, "ui/c.toy"), "=own=2.5");
    game_set_settings(game, "\n\n{\"pixels_per_metre\": 8, \"settings\": {\"*.toy\": {\"colour\": \"red\", "
                            "\"mood\": \"wild\"}, \"ui/*\": {\"colour\": \"blue\"}}}");
    assert_compiles(game, roots, "ui/b.toy ");
    game_remove(game, "ui/c.toy.settings");
    assert_compiles(game, roots, "ui/c.toy ");
    assert_contains(toy_text(game, "ui/c.toy"), "=blue=8");
    game_destroy(game);
}

TEST(wrong_settings_are_refused_and_idle_ones_warned_of) {
    static const char *const cases[][2] = {
        {"{\"settings\": {\"*.toy\":\n{\"color\": 1}}}",
         "game.json:2: *.toy has the unknown key \"color\"; did"},
        {"{\"settings\": []}", "expected an object"},
        {"{\"settings\": {\"../*\": {}}}", "game.json:1: "},
        {"{\"pixels_per_metre\": 0}", "pixels_per_metre is 0; expected a number from 0.001"},
        {"{\"profiles\": {\"x\": {\"texture_scale\": 2}}}", "texture_scale is 2"},
        {"{\"profiles\": {\"x\": {\"sound_rate\": 1.5}}}", "sound_rate is 1.5; expected a whole number"},
        {"{\"profiles\": {\"x\": {\"size\": 1}}}", "unknown key \"size\""},
        {"{\"rules\": {}}", "expected a list"},
        {"{\"rules\": [{\"match\": \".x\", \"output\": \".y\"}]}", "the rule has no \"run\""},
        {"{\"rules\": [{\"match\": \".x\", \"output\": \".y\", \"run\": \"a b\"}]}", "there is no shell"},
        {"{\"rules\": [{\"match\": \".x\", \"output\": \"y\", \"run\": [\"a\"]}]}", "output is \"y\""},
    };
    TestGame *game = toy_game();
    game_write(game, "a.toy", "");
    for (int i = 0; i < TD_COUNT(cases); i++) {
        game_set_settings(game, cases[i][0]);
        assert_cook_fails(game, "a.toy", cases[i][1]);
    }
    game_set_settings(game, "{\"settings\": {\"ui/*\": {}}}");
    game_write(game, "a.settings", "{}");
    assert_true(game_cook(game, "a.toy"));
    assert_contains(game_problems(game), "warning: a.settings: there is no a beside it");
    assert_contains(game_problems(game), "warning: game.json:1: the settings for \"ui/*\" match no file");
    game_write(game, "a.toy.settings", "{\n\"mod\": 1}");
    assert_cook_fails(game, "a.toy",
                      "a.toy.settings:2: the file has the unknown key \"mod\"; did you mean 'mood'");
    game_write(game, "a.toy.settings", "{");
    assert_cook_fails(game, "a.toy", "error: a.toy.settings:1");
    game_destroy(game);
}

static uint64_t hash_of(const TestGame *game, const char *path) {
    return tdi_assets_entry(game->assets, game_id(game, path))->hash;
}

TEST(a_profile_reaches_only_pictures_and_sounds) {
    TestGame *game = toy_game();
    game_write(game, "a.toy", "need b.toy#s");
    game_write(game, "b.toy", "sound s");
    game_set_settings(game, "{\"profiles\": {\"phone\": {\"sound_rate\": 22050}}}");
    assert_cooks(game, "a.toy");
    uint64_t simulated = tdi_assets_simulated_hash(game->assets), full = hash_of(game, "b.toy#s");
    game->options.profile = "draft";
    assert_cooks(game, "a.toy");
    assert_int_equal(game->result->compiled_count, 1);
    assert_int_equal(tdi_assets_simulated_hash(game->assets), simulated);
    uint64_t draft = hash_of(game, "b.toy#s");
    assert_int_not_equal(draft, full);
    game->options.profile = "phone";
    assert_cooks(game, "a.toy");
    assert_int_equal(hash_of(game, "b.toy#s"), draft);
    game->options.profile = NULL;
    assert_compiles(game, "a.toy", "");
    assert_int_equal(hash_of(game, "b.toy#s"), full);
    game->options.profile = "phon";
    assert_cook_fails(game, "a.toy",
                      "unknown profile 'phon'; did you mean 'phone'? Valid: default, draft, phone");
    game->options.profile = "draft";
    game_write(game, "a.toy", "cheat");
    assert_cook_fails(game, "a.toy", "a.toy: the profile 'draft' changes what the simulation reads");
    game_destroy(game);
}

TEST(every_problem_is_told_with_its_chain_also_from_the_cache) {
    TestGame *game = toy_game();
    game_write(game, "a.toy", "\nread set\nneed c.toy\nneed c.toy#t\nneed ../out");
    game_write(game, "set", "\n\nneed b.toy");
    game_write(game, "b.toy", "fail one %s\nfail two\nneed gone.txt");
    game_write(game, "c.toy", "sound s\nwarn mood\ntext lost.toy");
    for (int round = 0; round < 2; round++) {
        assert_false(game_cook(game, "a.toy\nA.toy"));
        const char *text = game_problems(game);
        assert_contains(text, "error: sim.lua:2: \"A.toy\" is in the wrong letter case");
        assert_contains(text, "error: b.toy:1: one %s (from set:3, from a.toy:2, from sim.lua:1)\n");
        assert_contains(text, "error: b.toy:2: two (from");
        assert_contains(text, "error: b.toy:3: cannot find \"gone.txt\" (from set:3");
        assert_contains(text, "error: a.toy:4: c.toy has no part 't'");
        assert_contains(text, "error: a.toy:5: \"../out\" leaves the game's folder");
        assert_contains(text, "warning: c.toy:2: beware of mood (from a.toy:3, from sim.lua:1)\n");
        assert_contains(text, "warning: c.toy:3: cannot find \"lost.toy\"");
        assert_int_equal(game->result->error_count, 6);
        assert_true(has(game, "a.toy") && has(game, "c.toy") && !has(game, "b.toy"));
    }
    assert_int_equal(game->result->compiled_count, 1);
    for (int line = 1; line <= 2; line++) {
        game_set_settings(game, &"\n{\"settings\": {\"c.toy\": {\"mood\": \"x\"}}}"[2 - line]);
        game_cook(game, "c.toy");
        assert_contains(game_problems(game), line == 1 ? "game.json:1: beware" : "game.json:2: beware");
    }
    game_destroy(game);
}

TEST(an_absent_file_with_a_placeholder_may_be_forgiven) {
    TestGame *game = toy_game();
    game_write(game, "a.toy", "need b.toy");
    toy_rule.has_placeholder = true;
    assert_cook_fails(game, "a.toy", "error: a.toy:1: cannot find");
    game->options.forgives_missing = true;
    assert_true(game_cook(game, "a.toy"));
    assert_contains(game_problems(game), "warning: a.toy:1: cannot find");
    assert_cook_fails(game, "A.toy", "letter case");
    toy_rule.has_placeholder = false;
    assert_cook_fails(game, "a.toy", "error: a.toy:1: cannot find");
    game_destroy(game);
}

TEST(the_last_good_version_stays_but_is_not_written_out) {
    TestGame *game = toy_game();
    game_write(game, "a.toy", "need b.txt");
    game_write(game, "b.txt", "b");
    assert_cooks(game, "a.toy");
    const char *out = toy_set_out(game, "game.pack");
    game_write(game, "a.toy", "fail half written");
    for (int round = 0; round < 2; round++) {
        assert_cook_fails(game, "a.toy", "a.toy:1: half written");
        assert_contains(toy_text(game, "a.toy"), "need b.txt");
        assert_string_equal(toy_text(game, "b.txt"), "b");
        assert_true(tdi_file_is_absent(out));
    }
    game_write(game, "a.toy", "need b.txt");
    assert_compiles(game, "a.toy", "");
    assert_true(game->result->is_written && tdi_file_info(out, NULL));
    game_destroy(game);
}

TEST(a_long_chain_and_a_flood_of_errors_are_cut_short) {
    TestGame *game = toy_game();
    char name[32], text[32], flood[1100] = "";
    for (int i = 0; i < 20; i++) {
        snprintf(name, sizeof name, "%d.toy", i);
        snprintf(text, sizeof text, "need %d.toy", i + 1);
        game_write(game, name, text);
    }
    for (size_t i = 0; i < 150; i++)
        memcpy(flood + 7 * i, "fail x\n", 8);
    game_write(game, "20.toy", flood);
    assert_cook_fails(game, "0.toy", "from 12.toy:1, ..., from sim.lua:1)");
    assert_contains(game_problems(game), "20.toy: it has more errors than these");
    assert_int_equal(game->result->error_count, 101);
    game_destroy(game);
}

TEST(pipes_and_absurd_sizes_are_refused) {
    TestGame *game = toy_game();
    char path[TDI_MAX_PATH];
    game_write(game, "huge", "");
    assert_ok(tdi_path_format(path, "%s/huge", game->folder) && truncate(path, INT64_C(1) << 36) == 0);
    assert_ok(tdi_path_format(path, "%s/pipe", game->folder) && mkfifo(path, 0600) == 0);
    game_write(game, "a.toy", "read pipe\ngreed");
    assert_cook_fails(game, "huge\npipe\na.toy",
                      "huge: it has 68719476736 bytes; expected at most 1073741824");
    assert_contains(game_problems(game), "error: pipe: it is a folder, a pipe or a device");
    assert_contains(game_problems(game), "a.toy:1: pipe: it is a folder, a pipe or a device");
    assert_contains(game_problems(game), "a.toy: it needs more than 2048 MB");
    game->options.out = path;
    assert_cook_fails(game, "", "expected a place for a pack");
    assert_ok(tdi_path_format(path, "%s/a.toy", game->folder));
    assert_cook_fails(game, "", "is one of the game's files");
    game_destroy(game);
}

TEST(a_patch_holds_only_what_differs) {
    TestGame *game = toy_game();
    toy_write_noise(game, "same", 50000, 1);
    game_write(game, "changed", "old");
    game_write(game, "gone", "gone");
    const char *packs[2] = {toy_set_out(game, "out/1.pack")};
    assert_cooks(game, "same\nchanged\ngone");
    game_write(game, "changed", "new");
    game_write(game, "added", "added");
    game->options.base = packs[0];
    assert_cook_fails(game, "same", "is the pack to be patched");
    packs[1] = toy_set_out(game, "out/2.pack");
    assert_cooks(game, "same\nchanged\nadded");
    assert_int_equal(game->result->written_count, 3);
    uint64_t whole = tdi_assets_simulated_hash(game->assets);
    assert_ok(tdi_assets_mount(game->assets, packs, 2, NULL));
    assert_int_equal(tdi_assets_simulated_hash(game->assets), whole);
    assert_string_equal(toy_text(game, "changed"), "new");
    assert_true(has(game, "same") && has(game, "added") && !has(game, "gone"));
    game_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_is_reached_ships),
        cmocka_unit_test(the_longest_ending_wins_and_then_a_claim),
        cmocka_unit_test(a_change_compiles_only_what_depends_on_it),
        cmocka_unit_test(settings_come_from_the_file_then_from_the_last_pattern),
        cmocka_unit_test(wrong_settings_are_refused_and_idle_ones_warned_of),
        cmocka_unit_test(a_profile_reaches_only_pictures_and_sounds),
        cmocka_unit_test(every_problem_is_told_with_its_chain_also_from_the_cache),
        cmocka_unit_test(an_absent_file_with_a_placeholder_may_be_forgiven),
        cmocka_unit_test(the_last_good_version_stays_but_is_not_written_out),
        cmocka_unit_test(a_long_chain_and_a_flood_of_errors_are_cut_short),
        cmocka_unit_test(pipes_and_absurd_sizes_are_refused),
        cmocka_unit_test(a_patch_holds_only_what_differs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
