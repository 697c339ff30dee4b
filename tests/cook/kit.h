// A game in a temporary folder, to cook in tests. Other folders use it by tandem_tests(cook_test_shared).
//   TestGame *game = game_create();
//   game_write(game, "assets/a.csv", "name,hp\nbat,3\n");
//   assert_cooks(game, "assets/a.csv");
//   const tdi_Asset *table = game_asset(game, "assets/a.csv", TD_ASSET_TABLE);
//   game_destroy(game);
#pragma once

#include "base/assets/manager.h"
#include "host/cook/arena.h"
#include "host/cook/trial.h"
#include "support/test.h"

typedef struct TestGame {
    tdi_CookOptions options; // change them freely; game_cook() sets the roots
    char top[TDI_MAX_PATH], folder[TDI_MAX_PATH], cache[TDI_MAX_PATH];
    // Of the last cook.
    tdi_CookResult *result;
    td_Assets *assets;        // its packs, mounted; peeking waits
    tdi_TextBuilder problems; // a line each, that starts with "error: " or "warning: "
    tdi_Trial *trial;
    tdi_Arena arena;
} TestGame;

TestGame *game_create(void);
// For a folder that exists, such as one of the corpus. Nothing is written there, and references may leave it.
TestGame *game_open(const char *folder);
void game_destroy(TestGame *game);

// These make the folders on the way.
void game_write(TestGame *game, const char *path, const char *text);
void game_write_bytes(TestGame *game, const char *path, const void *bytes, size_t size);
void game_move(TestGame *game, const char *from, const char *to);
void game_remove(TestGame *game, const char *path);

// Sets "assets" of game.json, as JSON.
void game_set_settings(TestGame *game, const char *json);

// Cooks and mounts. `roots` has a path on each line, as if named on that line of sim.lua. False if there were
// errors.
bool game_cook(TestGame *game, const char *roots);
const char *game_problems(const TestGame *game);

// With no errors, and no warnings.
#define assert_cooks(game, roots) (game_cook(game, roots), assert_string_equal(game_problems(game), ""))

#define assert_cook_fails(game, roots, part)        \
    do {                                            \
        assert_false(game_cook(game, roots));       \
        assert_contains(game_problems(game), part); \
    } while (0)

// These fail the test if there is no such asset. The path may have a "#PART".
td_Asset game_id(const TestGame *game, const char *path);
const tdi_Asset *game_asset(const TestGame *game, const char *path, td_AssetKind kind);

// For fuzzing: compiles `path` in memory, as if the file at `changed` held these bytes. That is `path`
// itself, which need not exist, or a file that it reads. False with the first error. A product that its
// kind's loader refuses fails the test.
bool game_try(TestGame *game, const char *path, const char *changed, const void *bytes, size_t size);
