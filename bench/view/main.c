// What a frame costs the main thread when Lua draws, without the driver's share.
#include "base/platform/file.h"
#include "harness.h"
#include "host/run/view/game_view.h"
#include "tandem/tandem.h"
#include "view/window.h"

#include <stdio.h>
#include <string.h>

#define CIRCLES 10000
#define WARM_FRAMES 5
#define FRAMES 30

static tdi_Window *window;

typedef struct Way {
    const char *name, *view;
    bool in_c, shapes;
} Way;

typedef struct Trial {
    const Way *way;
    tdi_Game *game;
} Trial;

static void draw_in_c(const td_Frame *frame, td_Canvas *canvas) {
    static td_DrawCircle circles[CIRCLES];
    int count = 0;
    td_Query query = {{td_read(TD_TRANSFORM)}};
    for (td_Batch batch; td_query_next(frame->world, &query, &batch);) {
        const td_Transform *transforms = td_column(&batch, TD_TRANSFORM);
        for (int i = 0; i < batch.count; i++)
            circles[count++] = (td_DrawCircle){transforms[i].position, 0.03f, {1, 0, 0, 1}};
    }
    td_draw_circles(canvas, circles, count);
}

static bool draw(const td_Frame *frame, void *user) {
    const Trial *trial = user;
    bool ok = tdi_window_begin_unseen_frame(window) &&
              tdi_game_view_frame(trial->game, frame, tdi_window_canvas(window));
    if (trial->way->in_c)
        draw_in_c(frame, tdi_window_canvas(window));
    tdi_window_present(window);
    return ok;
}

static tdi_Game *load(const Way *way, const char *folder) {
    char path[TDI_MAX_PATH], sim[1000];
    snprintf(sim, sizeof sim,
             "td.start(function() for _ = 1, %d do\n"
             "    local at = td.vec2(math.random() - 0.5, math.random() - 0.5) * 8\n"
             "    td.spawn { Transform = { position = at }, %s }\n"
             "end end)\n"
             "td.draw(function() %s end)",
             CIRCLES, way->shapes ? "Shape = { radius = 0.03, colour = 'red' }" : "", way->view);
    tdi_RunOptions options = {.simd = td_simd_best()};
    bench_require(tdi_path_format(path, "%s/sim.lua", folder) && tdi_file_write(path, sim, strlen(sim)), "%s",
                  td_error());
    tdi_Game *game = tdi_game_create(tdi_manifest_read(folder), &options);
    return game && tdi_game_declare(game, NULL, &options) && tdi_game_start(game) ? game : NULL;
}

static double time_frames(void *user) {
    char folder[TDI_MAX_PATH];
    td_Canvas *canvas = tdi_window_canvas(window);
    bench_require(tdi_folder_make_temporary("tandem-bench", folder), "%s", td_error());
    Trial trial = {user, load(user, folder)};
    td_EngineOptions options = td_engine_defaults();
    options.schedule = TD_SCHEDULE_SINGLE;
    options.frame = draw;
    options.user = &trial;
    td_Engine *engine = trial.game ? td_engine_create(trial.game->world, &options) : NULL;
    bench_require(engine && tdi_game_view_open(trial.game, engine, canvas, TDI_VIEW_FIRST), "%s", td_error());
    uint64_t start = 0;
    for (int frame = 0; frame < WARM_FRAMES + FRAMES; frame++) {
        if (frame == WARM_FRAMES)
            start = bench_ns();
        bench_require(td_engine_advance(engine, 0), "%s", td_error());
    }
    double milliseconds = (double)(bench_ns() - start) / 1e6 / FRAMES;
    bench_require(td_canvas_counts(canvas).drawn == CIRCLES, "circles went missing");
    tdi_game_view_close(trial.game, canvas);
    td_engine_destroy(engine);
    tdi_game_destroy(trial.game);
    tdi_folder_remove(folder);
    return milliseconds;
}

int main(int argc, char **argv) {
    static Way ways[] = {
        {"C, one call", "", .in_c = true},
        {"Shapes", "", .shapes = true},
        {"Lua, from a query",
         "for _, at in td.query(td.Transform) do td.circle(at.position, 0.03, 'red') end"},
        {"Lua, with td.pose",
         "for e in td.query(td.with(td.Transform)) do td.circle(td.pose(e), 0.03, 'red') end"},
    };
    window =
        tdi_window_open(&(tdi_WindowOptions){.title = "", .width = 1280, .height = 720, .offscreen = true});
    bench_require(window != NULL, "%s", td_error());
    Bench *bench = bench_begin("view", argc, argv);
    if (bench_workload(bench, "10,000 circles", "ms a frame")) {
        for (int i = 0; i < TD_COUNT(ways); i++)
            bench_ours(bench, ways[i].name, time_frames, &ways[i]);
        bench_measure(bench);
    }
    tdi_window_close(window);
    return bench_end(bench);
}
