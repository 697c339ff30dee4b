// Cooking a file of the writer's, and looking at its frames. The tests of one program share `game`.
#pragma once

#include "host/run/game.h"
#include "sprites/writer.h"
#include "support/reference.h"

#define ASE_FILE "a.aseprite"

#define PIXELS(...) ((const uint32_t[]){__VA_ARGS__})
#define BYTES(...) ((const uint8_t[]){__VA_ARGS__})

extern TestGame *game;

// For cmocka, round each test.
int open_game(void **state);
int close_game(void **state);
#define GAME_TEST(name) cmocka_unit_test_setup_teardown(name, open_game, close_game)

const tdi_Sheet *sheet_at(const char *path);
const tdi_Sheet *cook(Ase *ase);

// With its first frame begun.
Ase begin_with_layer(int width, int height, int bits);

// free() its pixels.
tdi_Pixels paint_frame(td_Assets *assets, const tdi_Sheet *sheet, int frame);

void expect_frame(const tdi_Sheet *sheet, int frame, const uint32_t *expected, size_t size);
#define assert_frame(sheet, frame, ...) \
    expect_frame(sheet, frame, PIXELS(__VA_ARGS__), sizeof PIXELS(__VA_ARGS__))

// Loads and starts `sim` as the game's sim.lua, with the assets of the last cook.
tdi_Game *start_lua(const char *sim);
