#include "stage.h"

#include "tandem/debug.h"
#include "view/scene/scene.h"

#include <stdio.h>

Stage stage;

static void close_game(void) {
    if (stage.game)
        tdi_game_view_close(stage.game, screen);
    td_engine_destroy(stage.engine);
    tdi_game_destroy(stage.game);
    stage.engine = NULL;
    stage.game = NULL;
}

int set_stage(void **state) {
    (void)state;
    stage = (Stage){.printed = {.allocator = td_system_allocator()}};
    assert_ok(tdi_folder_make_temporary("tandem stage", stage.folder));
    return 0;
}

int clear_stage(void **state) {
    (void)state;
    close_game();
    td_assets_close(stage.assets);
    tdi_text_free(&stage.printed);
    assert_ok(tdi_folder_remove(stage.folder));
    return 0;
}

void put_file(const char *name, const char *text) {
    char path[TDI_MAX_PATH];
    assert_ok(tdi_path_format(path, "%s/%s", stage.folder, name));
    assert_ok(tdi_file_write(path, text, strlen(text)));
}

static void keep_line(const char *line, size_t length, uint64_t tick, void *user) {
    (void)tick;
    tdi_text_printf(user, "%.*s;", (int)length, line);
}

static bool draw(const td_Frame *frame, void *user) {
    (void)user;
    assert_ok(tdi_window_begin_frame(window));
    bool ok = true;
    if (stage.draw_in_c) {
        tdi_scene_begin(screen, frame->past, frame->alpha);
        stage.draw_in_c(frame);
        tdi_scene_end(screen);
    } else {
        ok = tdi_game_view_frame(stage.game, frame, screen);
    }
    finish();
    return ok;
}

bool try_open(void) {
    close_game();
    assert_ok(td_canvas_set_camera(screen, td_camera_defaults()));
    tdi_RunOptions run = {.simd = td_simd_best(), .assets = stage.assets};
    assert_ok(stage.game = tdi_game_create(tdi_manifest_read(stage.folder), &run));
    assert_ok(td_world_set_output(stage.game->world, keep_line, &stage.printed));
    if (!tdi_game_declare(stage.game, NULL, &run) || !tdi_game_start(stage.game))
        return false;
    td_EngineOptions options = stage.game->manifest->engine;
    options.threads = 2;
    options.frame = draw;
    assert_ok(stage.engine = td_engine_create(stage.game->world, &options));
    assert_ok(tdi_manifest_bind_keys(stage.game->manifest, stage.engine));
    return tdi_game_view_open(stage.game, stage.engine, screen, TDI_VIEW_FIRST);
}

static void put_scripts(const char *sim, const char *view) {
    if (sim)
        put_file("sim.lua", sim);
    if (view)
        put_file("view.lua", view);
}

void open_game(const char *sim, const char *view) {
    put_scripts(sim, view);
    assert_ok(try_open());
}

void run_frame(int ticks) {
    assert_ok(td_engine_advance(stage.engine, ticks));
}

void show(int ticks) {
    if (ticks)
        run_frame(ticks);
    run_frame(0);
}

const char *take_printed(void) {
    static char text[4096];
    snprintf(text, sizeof text, "%s", tdi_text_string(&stage.printed));
    tdi_text_clear(&stage.printed);
    return text;
}

void assert_fails(const char *sim, const char *view, const char *place, const char *part) {
    put_scripts(sim, view);
    if (try_open() && td_engine_advance(stage.engine, 1) && td_engine_advance(stage.engine, 1))
        fail_msg("this did not fail:\n%s\n%s", sim, view);
    if (!strstr(td_error(), place) || !strstr(td_error(), part))
        fail_msg("expected \"%s\" and \"%s\" in \"%s\"", place, part, td_error());
}
