// Plays each file of cases/ as a sim.lua. A case checks itself with `assert`, and runs for 10 ticks unless it
// has a line "-- ticks: N". An argument chooses the cases whose names hold it. An emulator only
// interprets a case, unless it has a line "-- compiled on every CPU".
#include "script/kit.h"

#define CASES TANDEM_SOURCE_DIR "/tests/script/cases"
#define MAX_CASES 256

static void play_case(void **state) {
    char path[TDI_MAX_PATH];
    assert_ok(tdi_path_format(path, CASES "/%s", (const char *)*state));
    char *text = tdi_file_read(path, NULL);
    assert_ok(text);
    const char *ticks = strstr(text, "-- ticks: ");
    int count = ticks ? (int)strtol(ticks + strlen("-- ticks: "), NULL, 10) : 10;
    if (!IS_EMULATED || strstr(text, "-- compiled on every CPU")) {
        assert_plays_alike(&(GameSetup){text}, count, NULL);
    } else {
        Game game;
        assert_ok(game_open(&game, &(GameSetup){text, .no_jit = true}) && game_step(&game, count));
        game_close(&game);
    }
    free(text);
}

int main(int count, char **arguments) {
    tdi_FolderList files;
    if (!tdi_folder_list(CASES, &files) || files.count > MAX_CASES)
        return 1;
    struct CMUnitTest tests[MAX_CASES];
    size_t chosen = 0;
    for (int i = 0; i < files.count; i++)
        if (count < 2 || strstr(files.entries[i].name, arguments[1]))
            tests[chosen++] =
                (struct CMUnitTest){files.entries[i].name, play_case, .initial_state = files.entries[i].name};
    int failed = chosen ? _cmocka_run_group_tests("cases", tests, chosen, NULL, NULL) : 1;
    tdi_folder_list_free(&files);
    return failed;
}
