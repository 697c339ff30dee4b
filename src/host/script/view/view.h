// The view of a game in Lua: a VM on the main thread that runs sim.lua and view.lua, and reads the past.
// Only builds with TANDEM_VIEW have it.
#pragma once

#include "tandem/canvas.h"
#include "tandem/engine.h"

typedef struct tdi_LuaGame tdi_LuaGame;
typedef struct tdi_LuaView tdi_LuaView;

// Why a view opens. Its scripts hear of all but the first.
typedef enum tdi_ViewStart {
    TDI_VIEW_FIRST,
    TDI_VIEW_RELOAD,
    TDI_VIEW_RESTART,
} tdi_ViewStart;

// Between frames. Null, with "GAME/file.lua:LINE: cause" in td_error(), if a script fails.
tdi_LuaView *tdi_lua_view_open(tdi_LuaGame *game, td_Engine *engine, td_Canvas *canvas, tdi_ViewStart start);

// In the frame callback, after the game's C has drawn.
bool tdi_lua_view_frame(tdi_LuaView *view, const td_Frame *frame);

// Frees its textures too, so it comes before the canvas ends, and before tdi_lua_close(). Null is ignored.
void tdi_lua_view_close(tdi_LuaView *view);
