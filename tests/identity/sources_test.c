// Paths, patterns, literals and ids. TANDEM_FUZZ_ROUNDS lengthens the random parts.
#include "host/saving.h"
#include "support/fuzz.h"

#include "base/assets/path.h"
#include "base/core/text.h"
#include "host/assets/literals.h"
#include "host/cook/hash.h"
#include "host/cook/pattern.h"
#include "host/cook/sources.h"
#include "host/cook/sources/ids.h"

#include <inttypes.h>
#include <unistd.h>

#define GAME(name) IN_SCRATCH("game/" name)
#define LIST "game/" TDI_ID_LIST
#define LONG_TEXT(middle)                                                                              \
    "It lists the rooms of the first floor, the doors between them and the keys that open each door. " \
    "Nobody goes to the cellar without a lamp. " middle " The stairs creak on the third and ninth step."

static tdi_Found found;
static char logged[4096];

static void keep_log(td_LogLevel level, const char *line, void *user) {
    (void)level, (void)user;
    snprintf(logged + strlen(logged), sizeof logged - strlen(logged), "%s\n", line);
}

static tdi_Sources *open_game(void) {
    logged[0] = 0;
    tdi_Sources *sources = tdi_sources_open(IN_SCRATCH("game"), IN_SCRATCH("cache"), false);
    assert_ok(sources);
    return sources;
}

// One whole cook of one mention. With a `holder` the text is relative to that.
static bool seek_from(const char *holder, const char *text) {
    tdi_Sources *sources = open_game();
    tdi_Mention mention = {{holder ? holder : "sim.lua", 7}, text, holder != NULL};
    bool ok = tdi_sources_find(sources, mention, &found);
    char error[TD_MAX_ERROR], full[TDI_MAX_PATH];
    snprintf(error, sizeof error, "%s", td_error());
    if (ok) {
        size_t size;
        char *bytes = tdi_sources_locate(sources, found.path, full) ? tdi_file_read(full, &size) : NULL;
        assert_ok(bytes);
        tdi_sources_note(sources, found.path, tdi_cook_hash(0, bytes, size));
        free(bytes);
    }
    assert_ok(tdi_sources_close(sources));
    td_error_set("%s", error);
    return ok;
}

static td_Asset id_of(const char *text) {
    assert_ok(seek_from(NULL, text));
    return found.id;
}

static td_Asset add(const char *path, const char *contents) {
    char name[TDI_MAX_PATH];
    snprintf(name, sizeof name, "game/%s", path);
    save_by_rename(name, contents);
    return id_of(path);
}

static void move(const char *from, const char *to) {
    char source[TDI_MAX_PATH], target[TDI_MAX_PATH];
    assert_ok(tdi_path_format(source, "%s/game/%s", scratch, from) &&
              tdi_path_format(target, "%s/game/%s", scratch, to));
    char *slash = strrchr(target, '/');
    *slash = 0;
    assert_ok(tdi_folder_make(target));
    *slash = '/';
    assert_ok(tdi_file_rename(source, target));
}

static void expect_at(const char *text, td_Asset id, const char *path) {
    assert_int_equal(id_of(text), id);
    assert_string_equal(found.path, path);
    assert_int_equal(found.has_moved, strcmp(text, path) != 0);
}

TEST(every_spelling_of_a_path_finds_the_one_file) {
    td_Asset id = add("my art/герой 英雄.png", "a");
    assert_int_equal(id, tdi_asset_id_for("my art/герой 英雄.png", 0));
    assert_int_equal(id_of(".\\my art\\герой 英雄.png"), id);
    assert_int_equal(id_of("maps/../my art//./герой 英雄.png"), id);
    assert_ok(seek_from("maps/deep/a.tmx", "..\\..\\my art/герой 英雄.png"));
    assert_true(found.id == id && !found.has_moved);
    char text[32];
    snprintf(text, sizeof text, "@%" PRIx64, id);
    assert_int_equal(id_of(text), id);
}

TEST(accents_that_macos_has_taken_apart_are_the_same_name) {
    const char *apart = "e\u0302\u0301/\u304b\u3099\u1112\u1161\u11ab.png",
               *whole = "\u1ebf/\u304c\ud55c.png";
    assert_int_equal(add(apart, "a"), tdi_asset_id_for(whole, 0));
    expect_at(whole, tdi_asset_id_for(whole, 0), whole);
    add("caf\u00e9.png", "b");
    assert_int_equal(id_of("cafe\u0301.png"), tdi_asset_id_for("caf\u00e9.png", 0));
}

TEST(wrong_case_and_slips_are_told_the_right_spelling) {
    put_text("game/Art/Ёж.png", "a");
    put_text("game/Art/hero.png", "a");
    assert_refused(seek_from(NULL, "art/ёЖ.PNG"),
                   "sim.lua:7: \"art/ёЖ.PNG\" is in the wrong letter case; the file is spelt \"Art/Ёж.png\"");
    assert_false(found.is_absent);
    assert_refused(seek_from(NULL, "Art/hreo.png"),
                   "cannot find \"Art/hreo.png\"; did you mean \"Art/hero.png\"?");
    assert_true(found.is_absent && found.id == tdi_asset_id_for("Art/hreo.png", 0));
    assert_refused(seek_from(NULL, "Arts/hero.png"), "did you mean \"Art/hero.png\"?");
    assert_refused(seek_from(NULL, "Art"), "is a folder");
    assert_true(tdi_file_is_absent(IN_SCRATCH(LIST)) && tdi_file_is_absent(IN_SCRATCH("cache")));
}

static void append_match(const char *path, bool is_folder, void *user) {
    if (!is_folder)
        tdi_text_printf(user, "%s ", path);
}

TEST(nothing_leads_out_of_the_folder) {
    put_text("other/a.png", "a");
    put_text("game/art/b.png", "b");
    put_text("game/art/.hidden.png", "b");
    assert_int_equal(symlink("../other", GAME("out")) | symlink("../other/a.png", GAME("a.png")) |
                         symlink("art", GAME("in")) | symlink("..", GAME("art/up")) |
                         symlink("no", GAME("no")),
                     0);
    const char *leaving[] = {"../other/a.png", "art/../../other/a.png", "out/a.png", "a.png"};
    for (int i = 0; i < TD_COUNT(leaving); i++) {
        assert_refused(seek_from(NULL, leaving[i]), "leaves the game's folder");
        assert_false(found.is_absent);
    }
    const char *absolute[] = {GAME("art/b.png"), "C:\\art\\b.png", "c:b.png", "\\\\host\\b.png",
                              "file:///b.png"};
    for (int i = 0; i < TD_COUNT(absolute); i++)
        assert_refused(seek_from(NULL, absolute[i]), "absolute path");
    assert_refused(seek_from(NULL, "art\tile.png"), "backslash");
    tdi_Sources *sources = open_game();
    tdi_TextBuilder all = {.allocator = td_system_allocator()};
    assert_ok(tdi_sources_match(sources, "**", append_match, &all) && tdi_sources_close(sources));
    assert_string_equal(tdi_text_string(&all), "art/b.png in/b.png ");
    tdi_text_free(&all);

    assert_ok(sources = tdi_sources_open(GAME("art"), IN_SCRATCH("cache"), true));
    assert_ok(tdi_sources_find(sources, (tdi_Mention){{"m.tmx"}, "../../other/a.png", true}, &found));
    tdi_sources_note(sources, found.path, 1);
    assert_true(tdi_sources_close(sources) && tdi_file_is_absent(GAME("art/" TDI_ID_LIST)));
}

TEST(patterns_match_as_documented) {
    static const struct {
        const char *pattern, *yes, *no;
    } cases[] = {
        {"art/*.png", "art/a.png", "art/ui/a.png"},
        {"art", "art/ui/a.png", "arts/a.png"},
        {"art/", "art/a.png", "x/art/a.png"},
        {"*.png", "x/y/a.png", "a.pngs"},
        {"art/**/a.png", "art/a.png", "art/ba.png"},
        {"art/**/a.png", "art/x/y/a.png", "a.png"},
        {"art/**.png", "art/x/a.png", "art/x/a.jpg"},
        {"art/?.png", "art/ж.png", "art/ab.png"},
        {".\\art\\*", "art/x/a.png", "Art/a.png"},
        {"**/a/**/b/c", "a/b/x/a/b/c", "b/a/c"},
        {"a/*b*b", "a/bxbxb", "a/bxbx"},
        {"a/**/**/b", "a/b", "b"},
    };
    for (int i = 0; i < TD_COUNT(cases); i++) {
        char tidy[TD_MAX_ASSET_PATH];
        assert_ok(tdi_pattern_tidy(cases[i].pattern, tidy));
        if (!tdi_tidy_pattern_matches(tidy, cases[i].yes) || tdi_tidy_pattern_matches(tidy, cases[i].no))
            fail_msg("%s", cases[i].pattern);
    }
    assert_refused(tdi_pattern_check("../*.png"), "leaves");
}

TEST(a_move_keeps_the_id_and_every_former_path) {
    td_Asset id = add("art/hero.png", "hero");
    put_text("game/art/hero.png.settings", "{}");
    move("art/hero.png", "knight.png");
    expect_at("art/hero.png", id, "knight.png");
    assert_string_equal(td_error(),
                        "sim.lua:7: \"art/hero.png\" is now \"knight.png\", after a move; update the path");
    assert_contains(logged, "art/hero.png.settings was left behind");
    move("knight.png", "people/Knight.png");
    assert_ok(tdi_folder_remove(IN_SCRATCH("cache")));
    expect_at("people/Knight.png", id, "people/Knight.png");
    expect_at("knight.png", id, "people/Knight.png");
    expect_at("art/hero.png", id, "people/Knight.png");

    td_Asset newcomer = add("art/hero.png", "another");
    assert_true(newcomer != id && !found.has_moved);
    move("art/hero.png", "page.png");
    expect_at("art/hero.png", newcomer, "page.png");
}

TEST(a_folder_moves_with_twins_and_edits_in_it) {
    td_Asset ids[] = {add("a/bat/idle.png", "same"), add("a/rat/idle.png", "same"), add("a/bat/fly.png", "1"),
                      add("a/rat/fly.png", "2")};
    move("a", "z/b");
    save_by_rename("game/z/b/bat/fly.png", "edited");
    save_by_rename("game/z/b/rat/fly.png", "edited too");
    expect_at("a/rat/idle.png", ids[1], "z/b/rat/idle.png");
    expect_at("a/bat/idle.png", ids[0], "z/b/bat/idle.png");
    expect_at("a/bat/fly.png", ids[2], "z/b/bat/fly.png");
    expect_at("a/rat/fly.png", ids[3], "z/b/rat/fly.png");
}

TEST(a_rename_with_an_edit_is_followed_but_a_stranger_is_not) {
    td_Asset id = add("rooms.txt", LONG_TEXT("One"));
    add("gone.txt", "Quite another text, which has nothing to do with any of those that come after it.");
    move("rooms.txt", "floor.txt");
    save_by_rename("game/floor.txt", LONG_TEXT("Two"));
    assert_ok(tdi_file_remove(GAME("gone.txt")));
    put_text("game/new.txt",
             "A stranger comes to the folder on the very day on which a file leaves for good.");
    expect_at("rooms.txt", id, "floor.txt");
    assert_refused(seek_from(NULL, "gone.txt"), "cannot find");
    put_text("game/later/gone.txt", "Only the name is the same.");
    assert_refused(seek_from(NULL, "gone.txt"), "cannot find");
}

TEST(swaps_and_shifts_take_their_ids_along_but_copies_do_not) {
    td_Asset a = add("a.png", "1"), b = add("b.png", "2");
    move("a.png", "t"), move("b.png", "a.png"), move("t", "b.png");
    expect_at("a.png", b, "a.png");
    expect_at("b.png", a, "b.png");
    move("b.png", "c.png"), move("a.png", "b.png");
    expect_at("c.png", a, "c.png");
    expect_at("b.png", b, "b.png");

    put_text("game/backup.png", "1");
    save_by_rename("game/c.png", "edited after the copy");
    expect_at("c.png", a, "c.png");
    expect_at("backup.png", tdi_asset_id_for("backup.png", 0), "backup.png");
    td_Asset twin = add("twin.png", "2");
    assert_true(twin != b && id_of("b.png") == b);
}

TEST(relative_paths_survive_a_move_of_either_end) {
    td_Asset tiles = add("sets/grass.tsx", "tiles");
    add("maps/one.tmx", "map");
    move("maps/one.tmx", "levels/first/one.tmx");
    assert_ok(seek_from("levels/first/one.tmx", "../sets/grass.tsx"));
    assert_contains(td_error(), "is now \"../../sets/grass.tsx\"");
    move("sets/grass.tsx", "levels/lawn.tsx");
    assert_ok(seek_from("levels/first/one.tmx", "../sets/grass.tsx"));
    assert_true(found.id == tiles && found.has_moved);
    assert_contains(td_error(), "is now \"../lawn.tsx\"");
}

TEST(the_list_is_written_only_for_a_change_and_comes_back_when_lost) {
    td_Asset id = add("a.txt", "one\ntwo\n");
    move("a.txt", "b.txt");
    id_of("b.txt");
    char *list = tdi_file_read(IN_SCRATCH(LIST), NULL), line[100];
    snprintf(line, sizeof line, "\n\n%014" PRIx64 " %016" PRIx64 "\tb.txt\ta.txt\n", id,
             tdi_cook_hash(0, "one\ntwo\n", 8));
    assert_contains(list, line);
    free(list);
    tdi_FileInfo before, after;
    redate(LIST);
    assert_ok(tdi_file_info(IN_SCRATCH(LIST), &before));
    add("b.txt", "one\r\ntwo\r\n");
    assert_true(tdi_file_info(IN_SCRATCH(LIST), &after) && after.modified_ns == before.modified_ns);

    assert_ok(tdi_file_remove(IN_SCRATCH(LIST)));
    put_text("cache/prints", "damaged");
    expect_at("a.txt", id, "b.txt");
    assert_ok(tdi_file_info(IN_SCRATCH(LIST), NULL));
}

#define HASH " 0000000000000001\t"
static const char merged[] = "\xef\xbb\xbftandem asset ids 1\r\n"
                             "<<<<<<< HEAD\r\n0000000000000a" HASH "old.png\r\n"
                             "0000000000000c" HASH "both.png\r\n"
                             "=======\r\n0000000000000a" HASH "new.png\toldest.png\r\n"
                             "0000000000000b" HASH "both.png\twas.png\r\n>>>>>>> theirs\r\n"
                             "0000000000000d" HASH "one.png\n0000000000000d" HASH "two.png\nnonsense\n";

TEST(a_list_that_a_merge_has_mangled_mends_itself) {
    const char *files[] = {"game/new.png", "game/both.png", "game/one.png", "game/two.png"};
    for (int i = 0; i < TD_COUNT(files); i++)
        put_text(files[i], files[i]);
    put_text(LIST, merged);
    expect_at("old.png", 0xa, "new.png");
    assert_contains(logged, "assets.ids:11: \"nonsense\" is left out");
    expect_at("oldest.png", 0xa, "new.png");
    assert_string_equal(logged, "");
    expect_at("was.png", 0xb, "both.png");
    expect_at("one.png", 0xd, "one.png");
    expect_at("two.png", tdi_asset_id_for("two.png", 0), "two.png");
    put_text(LIST, "tandem asset ids 2\n");
    assert_refused(tdi_sources_open(IN_SCRATCH("game"), NULL, false), "assets.ids:1: the format is 2");
}

static void append_literal(const tdi_Literal *literal, void *user) {
    tdi_text_printf(user, "%d%s%s|", literal->line, literal->is_piece ? "+" : ":", literal->text);
}

static const char lua[] =
    "-- 'no'\na = 'a\\\\b' --[[ \"no\" ]]\nb = \"\\x41\\66\\u{436}\\z\n  c\" c = [==[\nl]]]==]\n"
    "d = 'p/' .. n e = 'zero\\0'";
static const char c[] =
    "#include \"no.h\"\n// \"no\"\nf('\"', \"a/\" /* \"no\" */\n \"b\\x2e\\160\");\nDIR \"\\u0436\"";

TEST(literals_are_read_as_each_language_does) {
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    assert_ok(tdi_lua_literals(lua, append_literal, &text) && tdi_c_literals(c, append_literal, &text));
    assert_string_equal(text.data, "2:a\\b|3:ABжc|4:l]]|6+p/|3:a/b.p|5+ж|");
    tdi_text_free(&text);
}

static char *mutate(const char *text, td_Random *random) {
    static const char *const words[] = {"\\",   "\"",     "\t", "\n", "../", "**",
                                        "\\u{", "\u0301", "[[", "/*", NULL};
    char copy[1024];
    size_t length = strlen(text);
    copy[fuzz_damage(random, memcpy(copy, text, length + 1), length, sizeof copy - 1, words)] = 0;
    return strdup(copy);
}

// What is written must read back as itself.
static void reread_list(char *text, tdi_TextBuilder *out) {
    tdi_FileTree tree;
    assert_ok(tdi_file_tree_open(&tree, scratch, false));
    tdi_Ids ids = tdi_ids(&tree);
    tdi_text_clear(out);
    if (tdi_ids_parse(&ids, "list", text))
        tdi_ids_write(&ids, out);
    tdi_ids_free(&ids);
    tdi_file_tree_close(&tree);
}

TEST(mutated_text_is_survived) {
    td_Random random = td_random_stream(6);
    tdi_TextBuilder once = {.allocator = td_system_allocator()}, twice = once;
    for (int round = fuzz_rounds(3000); round > 0; round--) {
        char *texts[] = {mutate(lua, &random), mutate(c, &random),
                         mutate("../a\\./e\u0301/**/*?b/../\u1112\u1161", &random),
                         mutate("0000000000000a" HASH "a\tb\n0000000000000b" HASH
                                "b\ta\tc\n0000000000000a" HASH "c/../d\n",
                                &random)};
        assert_ok(tdi_lua_literals(texts[0], append_literal, &once) &&
                  tdi_c_literals(texts[1], append_literal, &once));
        char tidy[TD_MAX_ASSET_PATH], again[TD_MAX_ASSET_PATH];
        if (tdi_asset_path_tidy("x/y/z", texts[2], tidy) && tdi_asset_path_tidy(NULL, tidy, again)) {
            assert_string_equal(again, tidy);
            assert_true(tdi_tidy_pattern_matches(tidy, tidy));
        }
        reread_list(texts[3], &once);
        char *written = strdup(tdi_text_string(&once));
        reread_list(written, &twice);
        assert_string_equal(tdi_text_string(&twice), tdi_text_string(&once));
        free(written);
        for (int i = 0; i < TD_COUNT(texts); i++)
            free(texts[i]);
    }
    tdi_text_free(&once);
    tdi_text_free(&twice);
}

int main(void) {
    td_log_redirect(TD_LOG_INFO, keep_log, NULL);
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_spelling_of_a_path_finds_the_one_file),
        SCRATCH_TEST(accents_that_macos_has_taken_apart_are_the_same_name),
        SCRATCH_TEST(wrong_case_and_slips_are_told_the_right_spelling),
        SCRATCH_TEST(nothing_leads_out_of_the_folder),
        SCRATCH_TEST(patterns_match_as_documented),
        SCRATCH_TEST(a_move_keeps_the_id_and_every_former_path),
        SCRATCH_TEST(a_folder_moves_with_twins_and_edits_in_it),
        SCRATCH_TEST(a_rename_with_an_edit_is_followed_but_a_stranger_is_not),
        SCRATCH_TEST(swaps_and_shifts_take_their_ids_along_but_copies_do_not),
        SCRATCH_TEST(relative_paths_survive_a_move_of_either_end),
        SCRATCH_TEST(the_list_is_written_only_for_a_change_and_comes_back_when_lost),
        SCRATCH_TEST(a_list_that_a_merge_has_mangled_mends_itself),
        SCRATCH_TEST(literals_are_read_as_each_language_does),
        SCRATCH_TEST(mutated_text_is_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
