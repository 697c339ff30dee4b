// What a frame costs the main thread when entities or Lua draw, without the driver's share.
#include "base/assets/manager.h"
#include "base/platform/file.h"
#include "harness.h"
#include "host/cook/cook.h"
#include "host/files/png_file.h"
#include "host/run/view/game_view.h"
#include "tandem/tandem.h"
#include "view/assets/images.h"
#include "view/window.h"

#include <stdio.h>
#include <string.h>

#define CIRCLES 10000
#define SPRITES 100000
#define SPRITE "Sprite = { image = 'strip.png', size = td.vec2(0.06, 0.06), frame = i % 8 }, "
#define WARM_FRAMES 5
#define FRAMES 30

static tdi_Window *window;

typedef struct Way {
    const char *name, *view, *parts;
    bool in_c, is_crowd;
    int ticks; // a frame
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

// Eight frames of 16 by 16 pixels.
static td_Assets *cook_strip(const char *folder) {
    static const char settings[] = "{\"sheet\": {}}";
    static uint8_t rgba[16 * 128 * 4];
    for (int i = 0; i < TD_COUNT(rgba); i++)
        rgba[i] = (uint8_t)(i % 4 == 3 ? 255 : i / 2);
    char path[TDI_MAX_PATH], cache[TDI_MAX_PATH];
    bench_require(
        tdi_path_format(path, "%s/strip.png", folder) && tdi_png_write(path, &(tdi_Pixels){128, 16, rgba}) &&
            tdi_path_format(path, "%s/strip.png.settings", folder) &&
            tdi_file_write(path, settings, strlen(settings)) && tdi_path_format(cache, "%s/.cache", folder),
        "%s", td_error());
    tdi_Root root = {{{"sim.lua"}, "strip.png"}};
    tdi_CookResult *result = tdi_cook(&(tdi_CookOptions){folder, cache, .roots = &root, .root_count = 1});
    td_Assets *assets = tdi_assets_create(&(tdi_AssetOptions){.is_synchronous = true});
    bench_require(result && assets && tdi_assets_mount(assets, result->packs, result->pack_count, NULL), "%s",
                  td_error());
    tdi_cook_result_free(result);
    return assets;
}

static tdi_Game *load(const Way *way, const char *folder, td_Assets *assets) {
    char path[TDI_MAX_PATH], sim[1000];
    snprintf(sim, sizeof sim,
             "td.start(function() for i = 1, %d do\n"
             "    local at = td.vec2(math.random() - 0.5, math.random() - 0.5) * 8\n"
             "    td.spawn { Transform = { position = at }, %s }\n"
             "end end)\n"
             "td.draw(function() %s end)",
             way->is_crowd ? SPRITES : CIRCLES, way->parts ? way->parts : "", way->view);
    tdi_RunOptions options = {.simd = td_simd_best(), .assets = assets};
    bench_require(tdi_path_format(path, "%s/sim.lua", folder) && tdi_file_write(path, sim, strlen(sim)), "%s",
                  td_error());
    tdi_Game *game = tdi_game_create(tdi_manifest_read(folder), &options);
    return game && tdi_game_declare(game, NULL, &options) && tdi_game_start(game) ? game : NULL;
}

static double time_frames(void *user) {
    char folder[TDI_MAX_PATH];
    td_Canvas *canvas = tdi_window_canvas(window);
    bench_require(tdi_folder_make_temporary("tandem-bench", folder), "%s", td_error());
    const Way *way = user;
    td_Assets *assets = way->is_crowd ? cook_strip(folder) : NULL;
    tdi_canvas_set_assets(canvas, assets);
    Trial trial = {way, load(way, folder, assets)};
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
        bench_require(td_engine_advance(engine, way->ticks), "%s", td_error());
    }
    double milliseconds = (double)(bench_ns() - start) / 1e6 / FRAMES;
    bench_require(td_canvas_counts(canvas).drawn == (way->is_crowd ? SPRITES : CIRCLES),
                  "things went missing");
    bench_require(!way->is_crowd || td_canvas_counts(canvas).draw_calls == 1, "it took several draw calls");
    tdi_game_view_close(trial.game, canvas);
    td_engine_destroy(engine);
    tdi_game_destroy(trial.game);
    tdi_canvas_set_assets(canvas, NULL);
    tdi_assets_destroy(assets);
    tdi_folder_remove(folder);
    return milliseconds;
}

int main(int argc, char **argv) {
    static Way ways[] = {
        {"C, one call", "", .in_c = true},
        {"Shapes", "", "Shape = { radius = 0.03, colour = 'red' }"},
        {"Lua, from a query",
         "for _, at in td.query(td.Transform) do td.circle(at.position, 0.03, 'red') end"},
        {"Lua, with td.pose",
         "for e in td.query(td.with(td.Transform)) do td.circle(td.pose(e), 0.03, 'red') end"},
    };
    static Way crowds[] = {
        {"Box shapes", "", "Shape = { kind = 'box', size = td.vec2(0.06, 0.06) }", .is_crowd = true},
        {"Sprites", "", SPRITE, .is_crowd = true},
        {"Animated sprites, with the tick", "", SPRITE "Animation = { milliseconds = i % 800 }",
         .is_crowd = true, .ticks = 1},
        {"Lua, td.frame", "for _, at in td.query(td.Transform) do td.frame('strip.png', at.position) end",
         .is_crowd = true},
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
    if (bench_workload(bench, "100,000 sprites", "ms a frame")) {
        for (int i = 0; i < TD_COUNT(crowds); i++)
            bench_ours(bench, crowds[i].name, time_frames, &crowds[i]);
        bench_measure(bench);
    }
    tdi_window_close(window);
    return bench_end(bench);
}
