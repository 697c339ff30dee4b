// What draws one version of a game: its C, then its Lua.
#pragma once

#include "host/run/game.h"
#include "host/script/view/view.h"

// Between frames, with the engine on the game's world. After a failure the game has no view.
bool tdi_game_view_open(tdi_Game *game, td_Engine *engine, td_Canvas *canvas, tdi_ViewStart start);

// Loads the view's Lua again. After a failure the old one stays.
bool tdi_game_view_reopen_lua(tdi_Game *game, td_Engine *engine, td_Canvas *canvas);

// These two do nothing for a game without a view.

bool tdi_game_view_frame(tdi_Game *game, const td_Frame *frame, td_Canvas *canvas);
// This thread's message stays.
void tdi_game_view_close(tdi_Game *game, td_Canvas *canvas);
