#include "host/run/view/game_view.h"

#include "base/profile/zone.h"
#include "tandem/game.h"
#include "tandem/loading.h"
#include "view/scene/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_WARNINGS 8

typedef struct tdi_GameView {
    __typeof__(td_game_frame) *frame;
    __typeof__(td_game_close) *close;
    void *state;
    tdi_LuaView *lua;
    int warnings;
    td_StringId warned[MAX_WARNINGS];
} tdi_GameView;

// A view may draw on after a refused call, but its author should hear of it, and not in every frame.
static void warn_of_refusal(tdi_GameView *view, const char *entry) {
    if (!td_error()[0] || view->warnings == MAX_WARNINGS)
        return;
    td_StringId message = td_id_hash(td_error(), strlen(td_error()));
    for (int i = 0; i < view->warnings; i++)
        if (view->warned[i] == message)
            return;
    view->warned[view->warnings++] = message;
    td_log(TD_LOG_WARNING, "a call in %s() was refused: %s", entry, td_error());
}

static bool open_c(const tdi_Game *game, td_Engine *engine, td_Canvas *canvas) {
    const tdi_Manifest *manifest = game->manifest;
    tdi_GameView *view = game->view;
    __typeof__(td_game_open) *open = tdi_game_entry(game, "td_game_open");
    __typeof__(td_game_close) *close = tdi_game_entry(game, "td_game_close");
    view->frame = tdi_game_entry(game, "td_game_frame");
    if (!view->frame && manifest->source_count > 0 && manifest->sources[manifest->source_count - 1].is_view &&
        !game->lua)
        return td_error_set(
            "%s: no file under \"view\" defines td_game_frame(), as <tandem/game.h> declares it",
            manifest->path);
    td_error_clear();
    if (open && !open(engine, canvas, &view->state))
        return tdi_game_entry_failed(game, "td_game_open");
    warn_of_refusal(view, "td_game_open");
    view->close = close;
    return true;
}

static bool open_lua(const tdi_Game *game, td_Engine *engine, td_Canvas *canvas, tdi_ViewStart start) {
    tdi_LuaView *lua = tdi_lua_view_open(game->lua, engine, canvas, start);
    if (!lua)
        return false;
    tdi_lua_view_close(game->view->lua);
    game->view->lua = lua;
    return true;
}

bool tdi_game_view_open(tdi_Game *game, td_Engine *engine, td_Canvas *canvas, tdi_ViewStart start) {
    game->view = calloc(1, sizeof *game->view);
    if (!game->view)
        return td_error_set("%s: out of memory", game->manifest->folder);
    tdi_scene_forget_looks(canvas);
    td_engine_release(engine, 0);
    if (start == TDI_VIEW_RESTART)
        td_canvas_set_camera(canvas, td_camera_defaults());
    if (td_engine_watch(engine, TD_SHAPE) && td_engine_watch(engine, TD_SPRITE) &&
        td_engine_watch(engine, TD_TILE_MAP) && td_engine_watch(engine, TD_MAP_OBJECT) &&
        open_c(game, engine, canvas) && (!game->lua || open_lua(game, engine, canvas, start)))
        return true;
    tdi_game_view_close(game, canvas);
    return false;
}

bool tdi_game_view_reopen_lua(tdi_Game *game, td_Engine *engine, td_Canvas *canvas) {
    tdi_scene_forget_looks(canvas);
    td_engine_release(engine, 0);
    return open_lua(game, engine, canvas, TDI_VIEW_RELOAD);
}

static bool run_code(const tdi_Game *game, const td_Frame *frame, td_Canvas *canvas) {
    tdi_GameView *view = game->view;
    td_error_clear();
    if (view->frame && !view->frame(frame, canvas, view->state))
        return tdi_game_entry_failed(game, "td_game_frame");
    warn_of_refusal(view, "td_game_frame");
    return !view->lua || tdi_lua_view_frame(view->lua, frame);
}

bool tdi_game_view_frame(tdi_Game *game, const td_Frame *frame, td_Canvas *canvas) {
    if (!game->view)
        return true;
    TDI_ZONE("view");
    tdi_scene_begin(canvas, frame->past, frame->alpha);
    bool ok = run_code(game, frame, canvas);
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    td_error_clear();
    tdi_scene_end(canvas);
    warn_of_refusal(game->view, "td_game_frame");
    return ok || td_error_set("%s", error);
}

void tdi_game_view_close(tdi_Game *game, td_Canvas *canvas) {
    tdi_GameView *view = game->view;
    if (!view)
        return;
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    tdi_lua_view_close(view->lua);
    if (view->close)
        view->close(canvas, view->state);
    free(view);
    game->view = NULL;
    td_error_set("%s", error);
}
