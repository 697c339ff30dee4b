#include "command.h"

#include "base/scratch_folder.h"

static void assert_same_files(const char *path, const char *reference) {
    char *text = tdi_file_read(path, NULL), *expected = tdi_file_read(reference, NULL);
    assert_ok(text && expected);
    assert_string_equal(text, expected);
    free(text);
    free(expected);
}

TEST(a_new_game_plays_and_passes_its_test) {
    const char *game = IN_SCRATCH("above/Zoë's \"100%s\" $GAME");
    const char *output = tandem(0, "new", game);
    assert_contains(output, "tandem run '");
    assert_contains(output, "above/Zoë'\\''s \"100%s\" $GAME'\n");
    assert_contains(tandem(0, "test", game), "\n1 passed, 0 failed\n");
    assert_string_equal(tandem(0, "run", game, "--headless", "--ticks", "1000", "--input", "random"), "");
#if TANDEM_HAS_VIEW
    assert_string_equal(tandem(0, "run", game, "--headless", "--ticks", "600", "--input",
                               SCRATCH_FILE("input.txt", "1 set move 1 0\n30 release move"), "--screenshot",
                               IN_SCRATCH("caught.png")),
                        "");
#endif
}

#define ANNOTATIONS TANDEM_SOURCE_DIR "/src/host/script/editor/td.lua"

TEST(editors_are_set_up_and_kept_up_to_date) {
    tandem(0, "new", scratch);
    assert_same_files(IN_SCRATCH(".luarc.json"), TANDEM_SOURCE_DIR "/tools/cli/template/dot.luarc.json");
    assert_ok(tdi_file_info(IN_SCRATCH(".gitignore"), NULL) &&
              tdi_file_info(IN_SCRATCH(".luacheckrc"), NULL));
    assert_same_files(IN_SCRATCH(".tandem/td.lua"), ANNOTATIONS);
    put_text(".tandem/td.lua", "-- of an older engine");
    tandem(0, "test", scratch);
    assert_same_files(IN_SCRATCH(".tandem/td.lua"), ANNOTATIONS);

    assert_ok(tdi_folder_remove(IN_SCRATCH(".tandem")));
    put_text(".luarc.json", "{}");
    tandem(0, "test", scratch);
    assert_false(tdi_file_info(IN_SCRATCH(".tandem"), NULL));
}

TEST(games_of_one_name_get_ids_of_their_own) {
    tandem(0, "new", IN_SCRATCH("a/My Game"));
    tandem(0, "new", IN_SCRATCH("b/My Game"));
    char *a = tdi_file_read(IN_SCRATCH("a/My Game/game.json"), NULL);
    char *b = tdi_file_read(IN_SCRATCH("b/My Game/game.json"), NULL);
    assert_ok(a && b);
    assert_contains(a, "\"id\": \"my-game-");
    assert_string_not_equal(a, b);
    free(a);
    free(b);
}

TEST(nothing_is_overwritten) {
    put_text("sim.lua", "mine");
    assert_contains(tandem(1, "new", scratch), "is not empty: it holds sim.lua");
    assert_contains(tandem(1, "new", IN_SCRATCH("sim.lua")), "is a file; expected a new or empty folder");
    assert_contains(tandem(1, "new", IN_SCRATCH("sim.lua/below")), "cannot make the folder");
    assert_contains(tandem(1, "new", IN_SCRATCH("absent/..")), "is not empty");
    char *text = tdi_file_read(IN_SCRATCH("sim.lua"), NULL);
    assert_string_equal(text, "mine");
    free(text);
    assert_false(tdi_file_info(IN_SCRATCH("view.lua"), NULL));
    assert_contains(tandem(2, "new", ""), "DIR is empty");
    assert_contains(tandem(2, "new"), "DIR is missing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_new_game_plays_and_passes_its_test),
        SCRATCH_TEST(editors_are_set_up_and_kept_up_to_date),
        SCRATCH_TEST(games_of_one_name_get_ids_of_their_own),
        SCRATCH_TEST(nothing_is_overwritten),
    };
    return cmocka_run_group_tests(tests, isolate, end_isolation);
}
