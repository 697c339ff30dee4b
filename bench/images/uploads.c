// What streaming pictures to the GPU costs the main thread: tidying, beginning a frame, and asking for the
// pictures in view, on a walk through ten times the budget.
#include "base/assets/pack.h"
#include "base/platform/clock.h"
#include "base/platform/file.h"
#include "harness.h"
#include "host/import/image/image.h"
#include "host/import/image/parts.h"
#include "view/assets/gallery.h"
#include "view/window.h"

#include <stdio.h>

#define BUDGET ((size_t)32 << 20)
#define MOST_PICTURES (10 * BUDGET / 4 / 128 / 128)
#define FRAME_NS 4000000

static void write_pack(const char *path, int side, int count) {
    static tdi_AssetEntry entries[MOST_PICTURES], *list[MOST_PICTURES];
    static char names[MOST_PICTURES][16];
    td_Memory *memory = td_memory_create((size_t)1 << 30);
    td_Allocator *arena = td_memory_allocator(memory, "bench");
    tdi_Pixels pixels = {side, side, td_allocate(arena, (size_t)side * (size_t)side * 4, 16)};
    for (int i = 0; i < side * side * 4; i++)
        pixels.rgba[i] = (uint8_t)(i / 28 * 7);
    size_t size;
    const uint8_t *bytes = tdi_pixels_encode(arena, &pixels, &size);
    tdi_Packer *packer = tdi_packer_create();
    tdi_TextBuilder stored = {arena};
    tdi_AssetEntry entry = {.kind = TD_ASSET_IMAGE};
    uint16_t pixels_each_way = (uint16_t)side;
    *(tdi_ImageNote *)entry.note = (tdi_ImageNote){
        pixels_each_way, pixels_each_way, pixels_each_way, pixels_each_way, 16, .group = side < 256};
    bool ok = tdi_packer_store(packer, bytes, size, 1, &entry, &stored);
    for (int i = 0; i < count; i++) {
        snprintf(names[i], sizeof names[i], "%05d", i);
        entry.id = (td_Asset)i + 1;
        entry.path = names[i];
        *(list[i] = &entries[i]) = entry;
    }
    tdi_PackWriter *writer = tdi_pack_begin(path);
    ok = ok && writer && tdi_image_link(list, count, NULL);
    for (int i = 0; ok && i < count; i++)
        ok = tdi_pack_add(writer, &entries[i], stored.data, stored.length);
    bench_require(ok && tdi_pack_finish(writer), "%s", td_error());
    tdi_packer_destroy(packer);
    td_memory_destroy(memory);
}

static int by_value(const void *a, const void *b, void *user) {
    (void)user;
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The view holds an eighth of the budget, and moves on when all of that has appeared.
static td_Array walk(td_Canvas *canvas, td_Assets *assets, int count) {
    td_Array costs = td_array(td_system_allocator(), sizeof(double));
    int seen = count / 80;
    for (int first = 0; first + seen <= count;) {
        uint64_t start = bench_ns();
        tdi_assets_tidy(assets);
        tdi_canvas_begin_unseen(canvas);
        int shown = 0;
        for (int i = first; i < first + seen; i++)
            shown += tdi_canvas_picture(canvas, (td_Asset)i + 1, &(tdi_Picture){0});
        td_array_push(&costs, &(double){(double)(bench_ns() - start) / 1e6});
        tdi_canvas_end(canvas);
        first += shown == seen ? (seen + 1) / 2 : 0;
        tdi_sleep_ns(FRAME_NS);
    }
    td_sort(costs.items, costs.count, sizeof(double), by_value, NULL);
    return costs;
}

static void measure(Bench *bench, td_Canvas *canvas, td_Jobs *jobs, const char *path, int side) {
    int count = (int)(10 * BUDGET / 4) / side / side;
    write_pack(path, side, count);
    td_Assets *assets = td_assets_open(&path, 1, BUDGET);
    bench_require(assets != NULL, "%s", td_error());
    tdi_assets_set_jobs(assets, jobs);
    tdi_canvas_set_assets(canvas, assets);
    td_Array costs = walk(canvas, assets, count);
    static const int percentiles[] = {50, 99, 100};
    char name[100];
    for (int i = 0; i < TD_COUNT(percentiles); i++) {
        snprintf(name, sizeof name, "Pictures %d wide, percentile %d of %d frames", side, percentiles[i],
                 costs.count);
        bench_limit(bench, name, "ms", ((double *)costs.items)[(costs.count - 1) * percentiles[i] / 100], 1);
    }
    bench_limit(bench, "The most memory", "MB", (double)tdi_assets_loading(assets).peak / (1 << 20),
                BUDGET >> 20);
    td_array_free(&costs);
    tdi_canvas_set_assets(canvas, NULL);
    td_assets_close(assets);
}

int main(int argc, char **argv) {
    tdi_Window *window = tdi_window_open(&(tdi_WindowOptions){"", 64, 64, .offscreen = true});
    char folder[TDI_MAX_PATH], path[TDI_MAX_PATH];
    bench_require(window && tdi_folder_make_temporary("tandem", folder) &&
                      tdi_path_format(path, "%s/pack", folder),
                  "%s", td_error());
    Bench *bench = bench_begin("uploads", argc, argv);
    td_Jobs *jobs = bench_jobs_create(2);
    for (int side = 128; side <= 1024; side *= 2)
        measure(bench, tdi_window_canvas(window), jobs, path, side);
    td_jobs_destroy(jobs);
    tdi_window_close(window);
    tdi_folder_remove(folder);
    return bench_end(bench);
}
