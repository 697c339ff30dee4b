// A walk across a world ten times the budget, with a picture for each chunk. The pool has one worker, so the
// main thread does all but the background's work: the tick, the past, tidying, uploads and batching.
#include "streaming.h"

#include "base/core/bits.h"
#include "base/platform/clock.h"
#include "base/platform/file.h"
#include "base/platform/virtual_memory.h"
#include "host/files/png_file.h"
#include "host/run/view/game_view.h"
#include "view/assets/images.h"
#include "view/window.h"

#include <stdio.h>

enum {
    COLUMNS = 110,
    ROWS = 3,
    CHUNK_SIZE = 32, // metres
    SIDE = 512,      // of its picture
    PROPS = 200,     // in each chunk: sprites, of which a quarter are solid
    MAP_OBJECTS = 50,
    BUDGET = 32 << 20,
    STILL = 200,                         // frames before the walk
    FRAMES = (COLUMNS - 1) * CHUNK_SIZE, // at a metre each
};

// The rest of a frame, in which the background catches up.
#define PAUSE_NS 2000000

static const char rules[] = "td.system('walk', function()\n"
                            "    for _, at in td.query(td.Transform, td.with(td.StreamFocus)) do\n"
                            "        if td.tick() > 200 then at.position.x = at.position.x + 1 end\n"
                            "        td.cast_ray(at.position, at.position + td.vec2(4, 0))\n"
                            "    end\n"
                            "end)\n"
                            "td.start(function() td.scene_load('assets/world.scene.json') end)\n"
                            "td.draw(function()\n"
                            "    for e in td.query(td.with(td.StreamFocus)) do\n"
                            "        td.set_camera((td.pose(e)), td.vec2(40, 24))\n"
                            "    end\n"
                            "end)\n";

static void write_picture(const char *folder, int number, int side) {
    static uint32_t pixels[SIDE * SIDE];
    for (int i = 0; i < side * side; i++)
        pixels[i] =
            0xff000000 | (uint32_t)tdi_mix64((uint64_t)number << 32 | (i / side / 4 * side + i % side / 4));
    char path[TDI_MAX_PATH];
    REQUIRE(tdi_path_format(path, "%s/assets/%d.png", folder, number) &&
            tdi_png_write(path, &(tdi_Pixels){side, side, (uint8_t *)pixels}));
}

// Three layers from a tileset of its own: ground, some solid walls and some scenery, and objects.
static void write_map(const char *folder, int number) {
    tdi_TextBuilder text = {td_system_allocator()};
    tdi_text_printf(
        &text,
        "<map orientation='orthogonal' width='%d' height='%d' tilewidth='16' tileheight='16'>"
        "<tileset firstgid='1' name='t' tilewidth='16' tileheight='16'><image source='%d.png'/></tileset>",
        CHUNK_SIZE, CHUNK_SIZE, number);
    for (uint64_t layer = 0; layer < 3; layer++) {
        tdi_text_printf(
            &text,
            "<layer name='%d' width='%d' height='%d'><properties><property name='solid' type='bool' "
            "value='%s'/></properties><data encoding='csv'>",
            (int)layer, CHUNK_SIZE, CHUNK_SIZE, layer == 1 ? "true" : "false");
        for (uint64_t i = 0; i < CHUNK_SIZE * CHUNK_SIZE; i++) {
            uint64_t draw = tdi_mix64((uint64_t)number << 32 | layer << 16 | i);
            tdi_text_printf(&text, "%s%d", i ? "," : "", layer && draw % 5 ? 0 : 1 + (int)(draw >> 54));
        }
        tdi_text_append(&text, "</data></layer>");
    }
    tdi_text_append(&text, "<objectgroup>");
    for (int i = 1; i <= MAP_OBJECTS; i++)
        tdi_text_printf(&text, "<object id='%d' gid='%d' x='%d' y='%d'/>", i, i, i % 8 * 64, i / 8 * 64 + 16);
    tdi_text_append(&text, "</objectgroup></map>");
    char name[32];
    snprintf(name, sizeof name, "assets/%d.tmx", number);
    write_text(folder, name, tdi_text_string(&text));
    tdi_text_free(&text);
}

static void write_world_of_maps(const char *folder) {
    tdi_TextBuilder text = {td_system_allocator()};
    tdi_text_append(&text, "{\"entities\": {\"player\": {\"Transform\": {\"position\": [16, 40]}, "
                           "\"StreamFocus\": {}}}, \"streaming\": {\"delay\": 12, \"chunks\": {");
    for (int chunk = 0; chunk < COLUMNS * ROWS; chunk++) {
        write_picture(folder, chunk, SIDE);
        write_map(folder, chunk);
        tdi_text_printf(
            &text, "%s\n\"%d\": {\"scene\": \"assets/%d.tmx\", \"position\": [%d, %d], \"size\": [%d, %d]}",
            chunk ? "," : "", chunk, chunk, chunk / ROWS * CHUNK_SIZE, (chunk % ROWS + 1) * CHUNK_SIZE,
            CHUNK_SIZE, CHUNK_SIZE);
    }
    tdi_text_append(&text, "}}}");
    write_text(folder, "assets/world.scene.json", tdi_text_string(&text));
    tdi_text_free(&text);
}

static void write_world_of_sprites(const char *folder) {
    tdi_TextBuilder text = {td_system_allocator()};
    tdi_text_printf(&text,
                    "{\"streaming\": {\"chunk_size\": %d, \"delay\": 12}, \"entities\": {\"player\": "
                    "{\"Transform\": {\"position\": [16, 40]}, \"StreamFocus\": {}}",
                    CHUNK_SIZE);
    for (int chunk = 0; chunk < COLUMNS * ROWS; chunk++) {
        int x = chunk / ROWS * CHUNK_SIZE, y = chunk % ROWS * CHUNK_SIZE;
        write_picture(folder, chunk, SIDE);
        for (int i = 0; i <= PROPS; i++)
            tdi_text_printf(&text,
                            ",\n\"%d-%d\": {\"Transform\": {\"position\": [%d, %d]}, "
                            "\"Sprite\": {\"image\": \"assets/%d.png\", \"layer\": %d}%s}",
                            chunk, i, x + (i ? i % 16 * 2 : 16), y + (i ? i / 16 * 2 : 16), i ? -1 : chunk,
                            i > 0, i % 4 == 1 ? ", \"Collider\": {}" : "");
    }
    write_picture(folder, -1, 16);
    tdi_text_append(&text, "}}");
    write_text(folder, "assets/world.scene.json", tdi_text_string(&text));
    tdi_text_free(&text);
}

typedef struct Walk {
    tdi_Window *window;
    tdi_Game *game;
    double times[STILL + FRAMES];
    size_t resident_before, resident_most;
} Walk;

static bool draw(const td_Frame *frame, void *user) {
    const Walk *walk = user;
    bool drawn = tdi_window_begin_unseen_frame(walk->window) &&
                 tdi_game_view_frame(walk->game, frame, tdi_window_canvas(walk->window));
    tdi_window_present(walk->window);
    return drawn;
}

static void play(Walk *walk) {
    td_Canvas *canvas = tdi_window_canvas(walk->window);
    td_EngineOptions options = td_engine_defaults();
    options.threads = 1;
    options.frame = draw;
    options.user = walk;
    td_Engine *engine = td_engine_create(walk->game->world, &options);
    REQUIRE(engine && tdi_game_view_open(walk->game, engine, canvas, TDI_VIEW_FIRST));
    walk->resident_before = tdi_resident_bytes();
    for (int frame = 0; frame < STILL + FRAMES; frame++) {
        uint64_t start = bench_ns();
        REQUIRE(td_engine_advance(engine, 1));
        walk->times[frame] = (double)(bench_ns() - start) / 1e6;
        size_t resident = tdi_resident_bytes();
        walk->resident_most = resident > walk->resident_most ? resident : walk->resident_most;
        bench_require(frame < STILL || td_canvas_counts(canvas).drawn > PROPS / 2, "frame %d is bare", frame);
        tdi_sleep_ns(PAUSE_NS);
    }
    tdi_game_view_close(walk->game, canvas);
    td_engine_destroy(engine);
}

static int compare_times(const void *a, const void *b, void *user) {
    (void)user;
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void report(Bench *bench, Walk *walk, td_Loading loading) {
    double *walking = walk->times + STILL, sum = 0;
    td_sort(walk->times, STILL, sizeof(double), compare_times, NULL);
    td_sort(walking, FRAMES, sizeof(double), compare_times, NULL);
    for (int i = 0; i < FRAMES; i++)
        sum += walking[i];
    double still = walk->times[STILL / 2];
    printf("  A whole frame while standing still: %.3f ms\n", still);
    bench_limit(bench, "Walking adds, on average", "ms a frame", sum / FRAMES - still, 1);
    bench_limit(bench, "Walking adds, 99th percentile", "ms a frame", walking[FRAMES * 99 / 100] - still, 1);
    bench_limit(bench, "Walking adds, at worst", "ms a frame", walking[FRAMES - 1] - still, 1);
    bench_limit(bench, "The manager's peak", "budgets", (double)loading.peak / BUDGET, 1);
    bench_limit(bench, "Growth of resident memory", "budgets",
                (double)(walk->resident_most - walk->resident_before) / BUDGET, 2);
}

void bench_walk(Bench *bench, const char *folder, bool of_maps) {
    static Walk walk;
    walk.resident_most = 0;
    bench_pin(-1);
    write_text(folder, "sim.lua", rules);
    (of_maps ? write_world_of_maps : write_world_of_sprites)(folder);
    tdi_RunOptions options = {.simd = td_simd_best(),
                              .assets = cook_afresh(folder, "assets/world.scene.json", BUDGET)};
    walk.window =
        tdi_window_open(&(tdi_WindowOptions){.title = "", .width = 1280, .height = 720, .offscreen = true});
    walk.game = walk.window ? tdi_game_create(tdi_manifest_read(folder), &options) : NULL;
    REQUIRE(walk.game);
    REQUIRE(tdi_game_declare(walk.game, NULL, &options) && tdi_game_start(walk.game));
    tdi_canvas_set_assets(tdi_window_canvas(walk.window), options.assets);
    play(&walk);
    report(bench, &walk, tdi_assets_loading(options.assets));
    tdi_game_destroy(walk.game);
    tdi_window_close(walk.window);
    td_assets_close(options.assets);
}
