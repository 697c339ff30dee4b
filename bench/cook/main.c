// Times the whole command `tandem cook`, from the start of its process to the end.
#include "base/core/bits.h"
#include "base/platform/clock.h"
#include "base/platform/file.h"
#include "base/platform/process.h"
#include "harness.h"
#include "host/files/png_file.h"
#include "tandem/sort.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    PICTURES = 2000,
    PER_FOLDER = 100,
    LARGEST_SIDE = 256,
    BIG_FILES = 500,
    BIG_FILE_SIZE = 1000000,
    RUNS = 15,
};

#define SETTLING_NS UINT64_C(100000000)

typedef struct Game {
    char folder[TDI_MAX_PATH], cache[TDI_MAX_PATH];
    int count;
    void (*write)(const char *folder, int number, uint64_t version);
} Game;

static void make_path(char path[TDI_MAX_PATH], const char *folder, int number, const char *ending) {
    bench_require(
        tdi_path_format(path, "%s/assets/%02d", folder, number / PER_FOLDER) && tdi_folder_make(path) &&
            tdi_path_format(path, "%s/assets/%02d/%04d%s", folder, number / PER_FOLDER, number, ending),
        "%s", td_error());
}

// A shaded, speckled ellipse, 32 to 256 pixels a side; the small are commoner.
static void write_picture(const char *folder, int number, uint64_t version) {
    static uint8_t rgba[LARGEST_SIDE * LARGEST_SIDE * 4];
    static const int sides[] = {32, 32, 48, 64, 64, 96, 128, LARGEST_SIDE};
    uint64_t shape = tdi_mix64((uint64_t)number + 1), seed = tdi_mix64(shape + version);
    int width = sides[shape & 7], height = sides[shape >> 3 & 7];
    for (int y = 0, at = 0; y < height; y++)
        for (int x = 0; x < width; x++, at += 4) {
            int across = (2 * x - width) * 100 / width, down = (2 * y - height) * 100 / height;
            int depth = 10000 - across * across - down * down;
            uint64_t speck = tdi_mix64(seed + (uint64_t)at);
            for (int c = 0; c < 3; c++)
                rgba[at + c] =
                    depth > 0
                        ? (uint8_t)((seed >> 8 * c & 127) + (uint64_t)depth / 100 + (speck >> 4 * c & 3))
                        : 0;
            rgba[at + 3] = depth > 0 ? 255 : 0;
        }
    char path[TDI_MAX_PATH];
    make_path(path, folder, number, ".png");
    bench_require(tdi_png_write(path, &(tdi_Pixels){width, height, rgba}), "%s", td_error());
}

static void write_noise(const char *folder, int number, uint64_t version) {
    static uint64_t words[BIG_FILE_SIZE / sizeof(uint64_t)];
    for (int i = 0; i < TD_COUNT(words); i++)
        words[i] = tdi_mix64((version << 48) + ((uint64_t)number << 32) + (uint64_t)i);
    char path[TDI_MAX_PATH];
    make_path(path, folder, number, ".bin");
    bench_require(tdi_file_write(path, words, sizeof words), "%s", td_error());
}

static void generate(Game *game, const char *top, const char *name) {
    static const char manifest[] = "{\"include\": [\"assets\"]}\n";
    char path[TDI_MAX_PATH];
    bench_require(tdi_path_format(game->folder, "%s/%s", top, name) && tdi_folder_make(game->folder) &&
                      tdi_path_format(game->cache, "%s/cache", top) &&
                      tdi_environment_set("XDG_CACHE_HOME", game->cache) &&
                      tdi_path_format(path, "%s/game.json", game->folder) &&
                      tdi_file_write(path, manifest, strlen(manifest)) &&
                      tdi_path_format(path, "%s/sim.lua", game->folder) && tdi_file_write(path, "", 0),
                  "%s", td_error());
    for (int i = 0; i < game->count; i++)
        game->write(game->folder, i, 0);
    tdi_sleep_ns(SETTLING_NS);
}

// In milliseconds.
static double cook(const Game *game, const char *threads, int compiled) {
    const char *arguments[] = {TANDEM_PROGRAM, "cook", game->folder, "--threads", threads, NULL};
    tdi_ProcessResult result;
    char expected[64];
    bench_pin(-1);
    uint64_t start = bench_ns();
    bench_require(tdi_process_run(arguments, &result), "%s", td_error());
    double ms = (double)(bench_ns() - start) / 1e6;
    snprintf(expected, sizeof expected, ": %d compiled and %d up to date", compiled, game->count - compiled);
    bench_require(result.status == 0 && strstr(result.output, expected), "%s", result.output);
    free(result.output);
    return ms;
}

static double cook_afresh(const Game *game, const char *threads) {
    tdi_folder_remove(game->cache);
    return cook(game, threads, game->count);
}

static double one_thread(void *game) {
    return cook_afresh(game, "1");
}

static double two_threads(void *game) {
    return cook_afresh(game, "2");
}

static int by_size(const void *a, const void *b, void *user) {
    (void)user;
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure_again(Bench *bench, const Game *game) {
    static const char *const names[] = {"Nothing changed, median", "One file changed, median"};
    printf("  The first cook took %.0f ms\n", cook_afresh(game, "2"));
    for (int changed = 0; changed <= 1; changed++) {
        double times[RUNS];
        for (int run = 0; run < RUNS; run++) {
            if (changed)
                game->write(game->folder, run * 31 % game->count, (uint64_t)run + 1);
            times[run] = cook(game, "2", changed);
        }
        td_sort(times, RUNS, sizeof *times, by_size, NULL);
        bench_limit(bench, names[changed], "ms", times[RUNS / 2], 100);
    }
}

int main(int argc, char **argv) {
    Bench *bench = bench_begin("cook", argc, argv);
    char top[TDI_MAX_PATH];
    bench_require(tdi_folder_make_temporary("tandem-cook-", top), "%s", td_error());
    Game pictures = {.count = PICTURES, .write = write_picture},
         big = {.count = BIG_FILES, .write = write_noise};
    generate(&pictures, top, "pictures");
    if (bench_workload(bench, "2,000 pictures, first cook", "ms")) {
        bench_rounds(bench, 5);
        bench_ours(bench, "One thread", one_thread, &pictures);
        bench_ours(bench, "Two threads", two_threads, &pictures);
        bench_measure(bench);
        bench_target(bench, "Two threads", "One thread", 1.8);
    }
    if (bench_workload(bench, "2,000 pictures, again", "ms"))
        measure_again(bench, &pictures);
    if (bench_workload(bench, "500 MB, again", "ms")) {
        generate(&big, top, "big");
        measure_again(bench, &big);
    }
    tdi_folder_remove(top);
    return bench_end(bench);
}
