// A map of 4,096 by 4,096 cells beside one that just fills the screen: drawing, state and edits.
#include "base/assets/manager.h"
#include "harness.h"
#include "host/cook/cook.h"
#include "host/files/png_file.h"
#include "tandem/tandem.h"
#include "view/assets/images.h"
#include "view/window.h"

#include <stdio.h>
#include <stdlib.h>

#define FRAMES 10
#define EDITS 400
#define BODIES 50
#define TILE 16
#define REQUIRE(holds) bench_require(holds, "%s", td_error())

typedef struct Size {
    const char *name, *path;
    int width, height;
    int x, y; // the cell in the middle of the screen, alike within its chunk
} Size;

static Size sizes[] = {{"4,096 by 4,096", "huge.tmx", 4096, 4096, 2048 + 40, 2048 + 22},
                       {"A screenful", "small.tmx", 80, 45, 40, 22}};
static td_Assets *assets;
static tdi_Window *window;

// Rock, in tiles 1 to 4, has caves of the tiles up to 8. The middle of each map is alike.
static int cell_at(const Size *size, int x, int y) {
    x -= size->x;
    y -= size->y;
    const int variety = (int)(((uint32_t)x * 2654435761u + (uint32_t)y * 40503u) >> 13 & 3);
    const bool is_hall = y < 0 && y > -12, is_floor = y >= 0 && y <= 2;
    const bool is_open = is_hall || (!is_floor && td_noise2(1, (float)x / 9, (float)y / 7) > 0.2f);
    return (is_open ? 5 : 1) + variety;
}

static void write_map(const char *folder, const Size *size) {
    tdi_TextBuilder text = {td_system_allocator()};
    tdi_text_printf(
        &text,
        "<map orientation='orthogonal' width='%d' height='%d' tilewidth='16' tileheight='16'>"
        "<tileset firstgid='1' name='tiles' tilewidth='16' tileheight='16' tilecount='8' columns='8'>"
        "<image source='tiles.png' width='128' height='16'/>",
        size->width, size->height);
    for (int id = 0; id < 4; id++)
        tdi_text_printf(&text,
                        "<tile id='%d'><properties><property name='solid' type='bool' value='true'/>"
                        "</properties></tile>",
                        id);
    tdi_text_printf(&text, "</tileset><layer name='ground' width='%d' height='%d'><data encoding='csv'>",
                    size->width, size->height);
    for (int i = 0; i < size->width * size->height; i++)
        tdi_text_append_n(
            &text, (char[]){',', (char)('0' + cell_at(size, i % size->width, i / size->width))} + !i, 2 - !i);
    tdi_text_append(&text, "</data></layer></map>");
    char path[TDI_MAX_PATH];
    REQUIRE(!text.failed && tdi_path_format(path, "%s/%s", folder, size->path) &&
            tdi_file_write(path, text.data, text.length));
    tdi_text_free(&text);
}

static void cook(const char *folder) {
    static uint32_t pixels[TILE * 8 * TILE];
    char path[TDI_MAX_PATH];
    for (uint32_t i = 0; i < TD_COUNT(pixels); i++)
        pixels[i] = 0xff000000u | (i * 2654435761u >> 8 & 0x1f1f1f) | (i / TILE % 8 < 4 ? 0x4060a0 : 0);
    REQUIRE(tdi_path_format(path, "%s/tiles.png", folder) &&
            tdi_png_write(path, &(tdi_Pixels){8 * TILE, TILE, (uint8_t *)pixels}));
    tdi_Root roots[TD_COUNT(sizes)];
    for (int i = 0; i < TD_COUNT(sizes); i++) {
        write_map(folder, &sizes[i]);
        roots[i] = (tdi_Root){{{"sim.lua", 1}, sizes[i].path}};
    }
    REQUIRE(tdi_path_format(path, "%s/.cache", folder));
    tdi_CookResult *result =
        tdi_cook(&(tdi_CookOptions){folder, path, .roots = roots, .root_count = TD_COUNT(roots)});
    REQUIRE(result);
    bench_require(!result->problem_count, "%s", result->problem_count ? result->problems[0].message : "");
    assets = tdi_assets_create(&(tdi_AssetOptions){.is_synchronous = true});
    REQUIRE(assets && tdi_assets_mount(assets, result->packs, result->pack_count, NULL));
    tdi_cook_result_free(result);
}

// With the middle of the map at the origin, and bodies that never sleep on the ground there.
static td_World *make_world(const Size *size, int bodies, td_Entity *map) {
    td_WorldOptions options = td_world_defaults();
    options.assets = assets;
    td_World *world = td_world_create(&options);
    REQUIRE(world && td_physics_install(world));
    const td_TileMap component = td_tilemap(tdi_assets_find(assets, size->path));
    const td_Collider solid = td_collider(TD_COLLIDER_MAP), box = td_collider_box(0.8f, 0.8f);
    td_Transform pose = td_transform_at(td_vec2((float)-size->x, (float)size->y));
    *map = td_spawn(world, 0);
    REQUIRE(td_add(world, *map, TD_TRANSFORM, &pose) && td_add(world, *map, TD_TILE_MAP, &component) &&
            td_add(world, *map, TD_COLLIDER, &solid));
    for (int i = 0; i < bodies; i++) {
        const td_Entity body = td_spawn(world, 0);
        pose.position = td_vec2((float)i - (float)bodies / 2, 0.4f);
        REQUIRE(td_add(world, body, TD_TRANSFORM, &pose) && td_add(world, body, TD_COLLIDER, &box) &&
                td_add(world, body, TD_VELOCITY, NULL) &&
                td_add(world, body, TD_BODY, &(td_Body){.gravity_scale = 1, .never_sleep = true}));
    }
    return world;
}

static void draw_frame(const td_Past *past, float metres, bool is_seen) {
    td_Canvas *canvas = tdi_window_canvas(window);
    REQUIRE(is_seen ? tdi_window_begin_frame(window) : tdi_window_begin_unseen_frame(window));
    REQUIRE(td_canvas_set_camera(canvas, (td_Camera){{0, -0.5f}, {metres, metres * 9 / 16}}));
    tdi_scene_begin(canvas, past, 1);
    tdi_scene_end(canvas);
    tdi_window_present(window);
    bench_require(td_canvas_counts(canvas).drawn >= 80 * 45, "the map was not drawn");
}

// Reading the picture waits for the drawing.
static void finish_drawing(void) {
    tdi_Pixels pixels;
    REQUIRE(tdi_canvas_read(tdi_window_canvas(window), &pixels));
    free(pixels.rgba);
}

static double time_frames(const Size *size, float metres, bool is_seen) {
    td_Entity map;
    td_World *world = make_world(size, 0, &map);
    td_Past *past = td_past_create(world);
    REQUIRE(td_past_watch(past, TD_TILE_MAP) && td_past_watch(past, TD_TRANSFORM) && td_past_publish(past));
    draw_frame(past, metres, true);
    finish_drawing();
    const int frames = is_seen ? FRAMES : 1000 * FRAMES;
    const uint64_t start = bench_ns();
    for (int i = 0; i < frames; i++)
        draw_frame(past, metres, is_seen);
    if (is_seen)
        finish_drawing();
    const double microseconds = (double)(bench_ns() - start) / 1e3 / frames;
    td_past_destroy(past);
    td_world_destroy(world);
    return microseconds;
}

static double time_drawing(void *size) {
    return time_frames(size, 80, true) / 1e3;
}

static double time_submitting(void *size) {
    return time_frames(size, 80, false);
}

static double time_whole_map(void *size) {
    return time_frames(size, 8000, true) / 1e3;
}

static double time_first_tick(void *size) {
    td_Entity map;
    td_World *world = make_world(size, BODIES, &map);
    REQUIRE(td_tilemap_get(world, map, 0, 0, 0));
    const uint64_t start = bench_ns();
    REQUIRE(td_world_step(world));
    const double microseconds = (double)(bench_ns() - start) / 1e3;
    td_world_destroy(world);
    return microseconds;
}

// Digs under the bodies or fills in again, and has a ray and a step meet the change.
static double time_ticks(const Size *size, bool edits) {
    td_Entity map;
    td_World *world = make_world(size, BODIES, &map);
    REQUIRE(td_world_step(world));
    const uint64_t start = bench_ns();
    for (int i = 0; i < EDITS; i++) {
        const int x = i / 2 % BODIES - BODIES / 2;
        const bool is_dug = edits && i % 2 == 0;
        REQUIRE(!edits || td_tilemap_set(world, map, 0, size->x + x, size->y, !is_dug));
        td_Found found;
        const td_ProbeFilter filter = {UINT64_MAX, TD_TILE_MAP};
        REQUIRE(td_cast_ray(world, td_vec2((float)x + 0.5f, 2), td_vec2((float)x + 0.5f, -2), &filter, &found,
                            1) == 1);
        bench_require(found.distance == (is_dug ? 3 : 2), "the ray missed the edit");
        REQUIRE(td_world_step(world));
    }
    const double microseconds = (double)(bench_ns() - start) / 1e3 / EDITS;
    td_world_destroy(world);
    return microseconds;
}

static double time_quiet_ticks(void *size) {
    return time_ticks(size, false);
}

static double time_edited_ticks(void *size) {
    return time_ticks(size, true);
}

static void compare(Bench *bench, const char *name, const char *unit, BenchTrial *trial) {
    if (!bench_workload(bench, name, unit))
        return;
    for (int i = 0; i < TD_COUNT(sizes); i++)
        bench_ours(bench, sizes[i].name, trial, &sizes[i]);
    bench_measure(bench);
    bench_target(bench, sizes[0].name, sizes[1].name, 1 / 1.1);
}

static size_t bytes_in_use(const td_World *world) {
    td_MemoryUse uses[64];
    const int count = td_memory_use(td_world_memory(world), uses, TD_COUNT(uses));
    size_t used = 0;
    for (int i = 0; i < count && i < TD_COUNT(uses); i++)
        used += uses[i].used;
    return used;
}

static double snapshot_bytes(td_World *world) {
    const size_t before = bytes_in_use(world);
    td_Snapshot *snapshot = td_snapshot_create(world);
    REQUIRE(snapshot);
    const size_t after = bytes_in_use(world);
    td_snapshot_destroy(snapshot);
    return (double)(after - before);
}

static void weigh_snapshots(Bench *bench) {
    td_Entity map;
    td_World *small = make_world(&sizes[1], 0, &map), *huge = make_world(&sizes[0], 0, &map);
    REQUIRE(td_world_step(small) && td_world_step(huge));
    const double untouched = snapshot_bytes(huge);
    bench_limit(bench, "Snapshot, beyond a screenful's", "bytes", untouched - snapshot_bytes(small), 0);
    REQUIRE(td_tilemap_set(huge, map, 0, 2000, 3000, 0) && td_world_step(huge));
    bench_limit(bench, "Snapshot, added by one edit", "bytes", snapshot_bytes(huge) - untouched, 256);
    td_world_destroy(small);
    td_world_destroy(huge);
}

int main(int argc, char **argv) {
    Bench *bench = bench_begin("tilemap", argc, argv);
    char folder[TDI_MAX_PATH];
    tdi_WindowOptions options = tdi_window_defaults();
    options.offscreen = true;
    REQUIRE(tdi_folder_make_temporary("tandem-bench", folder) && (window = tdi_window_open(&options)));
    cook(folder);
    tdi_canvas_set_assets(tdi_window_canvas(window), assets);
    bench_chart(bench, "tilemap", "A huge tile map beside a screenful");
    compare(bench, "A frame of 1,280 by 720", "ms", time_drawing);
    compare(bench, "The same without the driver", "us", time_submitting);
    compare(bench, "The first tick, with 50 bodies", "us", time_first_tick);
    compare(bench, "A tick and a ray", "us", time_quiet_ticks);
    compare(bench, "An edit, a ray and a tick", "us", time_edited_ticks);
    if (bench_workload(bench, "A frame that shows all of the map", "ms")) {
        bench_ours(bench, sizes[0].name, time_whole_map, &sizes[0]);
        bench_rounds(bench, 5);
        bench_measure(bench);
    }
    weigh_snapshots(bench);
    tdi_window_close(window);
    tdi_assets_destroy(assets);
    tdi_folder_remove(folder);
    return bench_end(bench);
}
