// Seeking in an hour of pong, as two people at one keyboard would play it.
#include "harness.h"

#include "host/replay/player.h"
#include "tandem/random.h"

#include <stdio.h>
#include <stdlib.h>

#define TICKS 216000
#define SEEKS 101
#define TARGET_MS 100

typedef struct Stop {
    uint64_t position, hash;
} Stop;

// Each player holds a key for 0.07 to 0.5 s, then rests for up to 0.6 s. Someone serves every few seconds.
static void write_script(const char *path) {
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    td_Random random = td_random_stream(1);
    int due[2] = {1, 1};
    bool is_held[2] = {false, false};
    for (int tick = 1; tick <= TICKS; tick++) {
        if (td_random_chance(&random, 1.0f / 300))
            tdi_text_printf(&text, "%d tap serve\n", tick);
        for (int player = 0; player < 2; player++) {
            if (tick < due[player])
                continue;
            is_held[player] = !is_held[player];
            due[player] = tick + td_random_int(&random, 4, is_held[player] ? 30 : 36);
            tdi_text_printf(&text, "%d player %d %s\n", tick, player,
                            !is_held[player]                  ? "release paddle"
                            : td_random_chance(&random, 0.5f) ? "set paddle 1"
                                                              : "set paddle -1");
        }
    }
    bench_require(!text.failed && tdi_file_write(path, text.data, text.length), "%s", td_error());
    tdi_text_free(&text);
}

static tdi_RunOptions pong(void) {
    return (tdi_RunOptions){PONG_FOLDER, .headless = true, .ticks = UINT64_MAX, .simd = td_simd_best()};
}

static void *required(void *result) {
    bench_require(result, "%s", td_error());
    if (!result)
        abort();
    return result;
}

static tdi_Run *begin(const tdi_RunOptions *options) {
    tdi_Run *run = required(tdi_run_open(options));
    bench_require(tdi_run_begin(run, NULL), "%s", td_error());
    return run;
}

// Notes the hash at each stop, which every seek must then arrive at.
static void record(const char *script, const char *file, Stop *stops) {
    tdi_RunOptions options = pong();
    options.input = script;
    options.record = file;
    tdi_Run *run = begin(&options);
    for (uint64_t position = 1; position <= TICKS; position++) {
        bench_require(td_engine_advance(run->engine, 1), "%s", td_error());
        for (int i = 0; i < SEEKS; i++)
            if (stops[i].position == position)
                stops[i].hash = td_world_hash(tdi_run_world(run));
    }
    bench_require(tdi_run_end(run, true), "%s", td_error());
    tdi_run_close(run);
}

static tdi_Run *open_at(const char *file, uint64_t position) {
    tdi_RunOptions options = pong();
    options.replay = required(tdi_replay_open(file));
    char folder[TDI_MAX_PATH];
    bench_require(tdi_replay_find_game(options.replay, NULL, folder), "%s", td_error());
    options.replay->from = position;
    return begin(&options);
}

static void close_replay(tdi_Run *run) {
    tdi_Replay *replay = run->options.replay;
    bench_require(tdi_run_end(run, true), "%s", td_error());
    tdi_run_close(run);
    tdi_replay_close(replay);
}

static double arrival_ms(const tdi_Run *run, Stop stop, uint64_t began) {
    double ms = (double)(bench_ns() - began) / 1e6;
    bench_require(td_world_hash(tdi_run_world(run)) == stop.hash, "a seek arrived at another state");
    return ms;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void summarise(Bench *bench, double *times) {
    qsort(times, SEEKS, sizeof *times, compare_doubles);
    bench_limit(bench, "Median", "ms", times[SEEKS / 2], TARGET_MS);
    bench_limit(bench, "Slowest", "ms", times[SEEKS - 1], TARGET_MS);
}

// A headless player keeps no snapshots, so each of these starts from a keyframe.
static void seek_in_open_file(Bench *bench, const char *file, const Stop *stops) {
    double times[SEEKS];
    tdi_Run *run = open_at(file, 0);
    for (int i = 0; i < SEEKS; i++) {
        uint64_t began = bench_ns();
        tdi_player_seek(run->player, stops[i].position);
        bench_require(td_engine_advance(run->engine, 0), "%s", td_error());
        times[i] = arrival_ms(run, stops[i], began);
    }
    close_replay(run);
    summarise(bench, times);
}

static void open_and_seek(Bench *bench, const char *file, const Stop *stops) {
    double times[SEEKS];
    for (int i = 0; i < SEEKS; i++) {
        uint64_t began = bench_ns();
        tdi_Run *run = open_at(file, stops[i].position);
        times[i] = arrival_ms(run, stops[i], began);
        close_replay(run);
    }
    summarise(bench, times);
}

int main(int argc, char **argv) {
    Bench *bench = bench_begin("replay", argc, argv);
    bench_pin(-1);
    td_log_redirect(TD_LOG_WARNING, NULL, NULL);
    char folder[TDI_MAX_PATH], script[TDI_MAX_PATH], file[TDI_MAX_PATH];
    bench_require(tdi_folder_make_temporary("tandem-replay-", folder) &&
                      tdi_path_format(script, "%s/keys.txt", folder) &&
                      tdi_path_format(file, "%s/hour.tdr", folder),
                  "%s", td_error());
    Stop stops[SEEKS];
    td_Random random = td_random_stream(2);
    for (int i = 0; i < SEEKS; i++)
        stops[i] = (Stop){(uint64_t)td_random_int(&random, 1, TICKS)};
    write_script(script);
    record(script, file, stops);
    tdi_FileInfo info;
    bench_require(tdi_file_info(file, &info), "%s", td_error());
    printf("\nThe hour takes %.0f kB\n", (double)info.size / 1000);
    if (bench_workload(bench, "Seek", "ms")) {
        printf("\n== Seek in the open file\n");
        seek_in_open_file(bench, file, stops);
    }
    if (bench_workload(bench, "Open and seek", "ms")) {
        printf("\n== Open the file, load the game and seek\n");
        open_and_seek(bench, file, stops);
    }
    tdi_folder_remove(folder);
    return bench_end(bench);
}
