// Plays one game in Lua at a time, with its view, on the canvas of view/picture.h.
//
// The default camera makes a metre 10 pixels there, with <0, 0> at the corner between four pixels.
#pragma once

#include "base/core/text.h"
#include "base/platform/file.h"
#include "host/run/view/game_view.h"
#include "view/picture.h"

#define TICK_NS 16666667 // rounded up

typedef struct Stage {
    char folder[TDI_MAX_PATH];
    tdi_Game *game;
    td_Engine *engine;
    td_Assets *assets; // if set, those of the games that are opened; they end with the stage
    tdi_TextBuilder printed;
    void (*draw_in_c)(const td_Frame *frame); // if set, stands in for the game's view
} Stage;

extern Stage stage;

// As cmocka's fixtures: an empty folder, and the end of all that a test has opened.
int set_stage(void **state);
int clear_stage(void **state);
#define STAGE_TEST(name) cmocka_unit_test_setup_teardown(name, set_stage, clear_stage)

void put_file(const char *name, const char *text);

// Loads and starts what is in the folder, after ending any game before it. A failure leaves td_error().
bool try_open(void);
// The same for these two files, which must load. A null one is left as it is.
void open_game(const char *sim, const char *view);

// A frame that shows the ticks before these, as all frames do, and fills `picture`.
void run_frame(int ticks);
// Runs the ticks in one frame, and shows them in another.
void show(int ticks);

// The lines printed since the last call, each ended by ';'.
const char *take_printed(void);

// Loading or the first frames must fail, with "FILE:LINE:" and `part` in the message.
void assert_fails(const char *sim, const char *view, const char *place, const char *part);

// The pixel whose top left corner is at a point of the world.
#define assert_at(x, y, red, green, blue) \
    assert_pixel((int)(WIDTH / 2.0 + 10 * (x)), (int)(HEIGHT / 2.0 - 10 * (y)), red, green, blue)
