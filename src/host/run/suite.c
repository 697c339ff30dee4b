#include "host/run/suite.h"

#include "host/assets/stock.h"
#include "host/run/state.h"
#include "host/saves/run.h"
#include "host/script/test/test.h"

#include <string.h>

#define FOLDER "tests"
#define EXAMPLE                                    \
    "    td.test(\"the game runs\", function(t)\n" \
    "        t.step(60)\n"                         \
    "        t.equal(td.tick(), 60)\n"             \
    "    end)"

typedef struct Suite {
    tdi_Run run;
    const char *filter;
    tdi_CaseFunction *report;
    void *user;
    tdi_TestOutput output;
    int found, reported;
} Suite;

// A game in C alone gets Lua too, for its tests.
static bool declare_afresh(Suite *suite, const tdi_RunOptions *options) {
    tdi_Game *game = suite->run.game;
    tdi_text_clear(&suite->output.lines);
    return tdi_game_clear(game, options) && tdi_test_capture(game->world, &suite->output) &&
           tdi_game_declare(game, suite->run.compiled.library, options) &&
           (game->lua || tdi_game_declare_lua(game, options));
}

static bool run_case(Suite *suite, const char *file, const tdi_LuaCase *test) {
    tdi_Game *game = suite->run.game;
    tdi_RunOptions options = suite->run.options;
    options.seed = test->has_seed ? test->seed : options.seed;
    tdi_run_close_saves(&suite->run);
    if (!declare_afresh(suite, &options) || !tdi_run_give_progress(&suite->run, game) ||
        (test->starts && !tdi_game_start(game)))
        return false;
    const char *actions[TD_MAX_ACTIONS + 1] = {0};
    for (int i = 0; i < game->manifest->action_count; i++)
        actions[i] = game->manifest->actions[i].name;
    // The test steps the world itself. The engine lends it threads, and has the players join.
    td_Engine *engine = tdi_run_create_engine(&suite->run, NULL);
    bool ok =
        engine && tdi_lua_run_case(game->lua, file, test->name, actions, suite->run.saves, &suite->output);
    td_engine_destroy(engine);
    return ok;
}

static void report_result(Suite *suite, const char *file, const char *name, bool ok) {
    tdi_CaseResult result = {file, name, ok ? NULL : td_error(), tdi_text_string(&suite->output.lines)};
    suite->report(&result, suite->user);
    suite->reported++;
}

static bool is_chosen(const Suite *suite, const char *file, const char *name) {
    char title[TDI_MAX_PATH];
    return tdi_path_format(title, "%s: %s", file, name) && strstr(title, suite->filter);
}

// A file that does not load is reported whatever the filter, which one of its cases might have matched.
static bool run_file(Suite *suite, const char *file) {
    if (!declare_afresh(suite, &suite->run.options))
        return false;
    td_Array cases = td_array(td_system_allocator(), sizeof(tdi_LuaCase));
    bool listed = tdi_lua_list_cases(suite->run.game->lua, file, &cases);
    if (!listed)
        report_result(suite, file, NULL, false);
    suite->found += cases.count;
    for (int i = 0; listed && i < cases.count; i++) {
        const tdi_LuaCase *test = td_array_at(&cases, i);
        if (is_chosen(suite, file, test->name))
            report_result(suite, file, test->name, run_case(suite, file, test));
    }
    td_array_free(&cases);
    return true;
}

// Editors leave hidden files, such as ".#rules.lua".
static bool is_test_file(const tdi_FolderEntry *entry) {
    const char *extension = strrchr(entry->name, '.');
    return !entry->is_folder && entry->name[0] != '.' && extension && strcmp(extension, ".lua") == 0;
}

static bool run_files(Suite *suite) {
    char folder[TDI_MAX_PATH], file[TDI_MAX_PATH];
    tdi_FolderList list = {0};
    if (!tdi_path_format(folder, "%s/" FOLDER, suite->run.game->manifest->folder) ||
        (tdi_file_info(folder, NULL) && !tdi_folder_list(folder, &list)))
        return false;
    bool ok = true;
    for (int i = 0; ok && i < list.count; i++)
        if (is_test_file(&list.entries[i]))
            ok = tdi_path_format(file, FOLDER "/%s", list.entries[i].name) && run_file(suite, file);
    tdi_folder_list_free(&list);
    if (!ok || suite->reported > 0)
        return ok;
    if (suite->found > 0)
        return td_error_set("no test has '%s' in its file or name; there are %d in all", suite->filter,
                            suite->found);
    return td_error_set("there are no tests; write one in a file such as %s/game.lua:\n" EXAMPLE, folder);
}

bool tdi_suite_run(const tdi_RunOptions *options, const char *filter, tdi_CaseFunction *report, void *user) {
    Suite suite = {{*options}, filter, report, user, {.lines = {.allocator = td_system_allocator()}}};
    tdi_Run *run = &suite.run;
    bool ok = tdi_run_create_game(run) &&
              tdi_compile_game(run->game->manifest, false, tdi_run_compile_threads(run), &run->compiled) &&
              run_files(&suite);
    tdi_run_close_saves(run);
    tdi_game_destroy(run->game);
    tdi_stock_destroy(run->stock);
    tdi_compiled_free(&run->compiled);
    tdi_text_free(&suite.output.lines);
    return ok;
}
