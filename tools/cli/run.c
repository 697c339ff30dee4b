// tandem run
#include "cli.h"
#include "editor.h"

#include "base/core/bits.h"
#include "base/platform/clock.h"
#include "host/run/run.h"
#include "tandem/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    HEADLESS,
    TICKS,
    THREADS,
    SCHEDULE,
    WORKER_MAP,
    SIMD,
    SEED,
    INPUT,
    DATA,
    RECORD,
    LOG,
    CONSOLE,
    ASSET_PROFILE,
    PACK,
    SLOW_LOADS,
    PROFILE,
    SCREENSHOT,
    HASH,
    NO_JIT,
    EXPLAIN
};

static const Flag flags[] = {
    [HEADLESS] = {"--headless", NULL, "Open no window, and run as fast as possible"},
    [TICKS] = {"--ticks", "N", "Stop after N ticks"},
    [THREADS] = {"--threads", "N", "Use N threads; by default one a core"},
    [SCHEDULE] = {"--schedule", "NAME", "graph (the default), single, fork-join or pinned"},
    [WORKER_MAP] = {"--worker-map", "FILE", "Tie subsystems to threads and cores; implies pinned"},
    [SIMD] = {"--simd", "NAME", "scalar, sse2, avx2, avx512 or neon; by default the CPU's widest"},
    [SEED] = {"--seed", "N", "Seed the random draws; by default 0, or a new one for live play"},
    [INPUT] = {"--input", "FILE|random", "Play a script, or seeded random input, instead of the devices"},
    [DATA] = {"--data", "DIR", "Keep saves, progress and settings in this folder"},
    [RECORD] = {"--record", "FILE", "Write a recording, for tandem replay"},
    [LOG] = {"--log", "FILTER", "Print messages, events and commands: all, or as in Damage,events"},
    [CONSOLE] = {"--console", NULL, "With --headless: start paused, and obey standard input to its end"},
    [ASSET_PROFILE] = {"--asset-profile", "NAME", "Cook with this profile, such as draft"},
    [PACK] = {"--pack", "FILE", "Mount a patch or a mod over the game's assets; may be repeated",
              .repeats = true},
    [SLOW_LOADS] = {"--slow-loads", "MS", "Make every load of an asset take this much longer"},
    [PROFILE] = {"--profile", "FILE", "At the end, write a trace for Perfetto and print a summary"},
    [SCREENSHOT] = {"--screenshot", "PNG", "Write the last frame"},
    [HASH] = {"--hash", NULL, "End the output with the line: tick N hash HEX"},
    [NO_JIT] = {"--no-jit", NULL, "Interpret Lua instead of compiling it; the result is the same"},
    [EXPLAIN] = {"--explain", NULL, "At the end, say what each Lua system touched and what keeps it slow"},
};

static const char *schedule_name(int index) {
    return td_schedule_name((td_Schedule)index);
}

static const char *simd_name(int index) {
    return td_simd_name((td_Simd)index);
}

static bool check_simd(td_Simd simd) {
    if (td_simd_supported(simd))
        return true;
    td_error_set("this CPU cannot run --simd %s. It can run: %s", td_simd_name(simd), simd_name(0));
    for (int i = 1; simd_name(i); i++)
        if (td_simd_supported((td_Simd)i))
            td_error_set("%s, %s", td_error(), simd_name(i));
    return false;
}

static bool read_options(const char *game, const char *const *values, tdi_RunOptions *options) {
    uint64_t ticks = UINT64_MAX, threads = 0, seed = 0, slow_ms = 0;
    int schedule = values[WORKER_MAP] ? TD_SCHEDULE_PINNED : TD_SCHEDULE_GRAPH, simd = td_simd_best();
    if (!parse_whole(&flags[TICKS], values[TICKS], 0, INT64_MAX, &ticks) ||
        !parse_whole(&flags[THREADS], values[THREADS], 1, TD_MAX_THREADS, &threads) ||
        !parse_whole(&flags[SEED], values[SEED], 0, UINT64_MAX, &seed) ||
        !parse_whole(&flags[SLOW_LOADS], values[SLOW_LOADS], 0, 60000, &slow_ms) ||
        !parse_choice(&flags[SCHEDULE], values[SCHEDULE], schedule_name, &schedule) ||
        !parse_choice(&flags[SIMD], values[SIMD], simd_name, &simd) || !check_simd((td_Simd)simd))
        return false;
    if (values[WORKER_MAP] && schedule != TD_SCHEDULE_PINNED)
        return td_error_set("--worker-map is for --schedule pinned, not %s", values[SCHEDULE]);
    if (values[CONSOLE] && !values[HEADLESS])
        return td_error_set("--console is for --headless; in a window the ` key opens the console");
    bool random_input = values[INPUT] && strcmp(values[INPUT], "random") == 0;
    *options = (tdi_RunOptions){.game = game,
                                .headless = values[HEADLESS],
                                .ticks = ticks,
                                .seed = seed,
                                .threads = (int)threads,
                                .schedule = (td_Schedule)schedule,
                                .simd = (td_Simd)simd,
                                .random_input = random_input,
                                .input = random_input ? NULL : values[INPUT],
                                .data = values[DATA],
                                .log = values[LOG],
                                .console = values[CONSOLE] ? TDI_CONSOLE_ASKED : TDI_CONSOLE_NONE,
                                .asset_profile = values[ASSET_PROFILE],
                                .packs = values[PACK],
                                .slow_loads_ms = (uint32_t)slow_ms,
                                .profile = values[PROFILE],
                                .worker_map = values[WORKER_MAP],
                                .screenshot = values[SCREENSHOT],
                                .no_jit = values[NO_JIT],
                                .explain = values[EXPLAIN]};
    return true;
}

const Flag *find_run_flag(const char *name) {
    for (int i = 0; i < TD_COUNT(flags); i++)
        if (strcmp(flags[i].name, name) == 0)
            return &flags[i];
    return NULL;
}

bool read_run_options(const Command *command, const char *const *values, tdi_RunOptions *options) {
    const char *shared[TD_COUNT(flags)] = {0};
    for (int i = 0; i < command->flag_count; i++) {
        const Flag *flag = find_run_flag(command->flags[i].name);
        if (flag)
            shared[flag - flags] = values[i];
    }
    return read_options(NULL, shared, options);
}

Status play_run(tdi_Run *run, const tdi_RunOptions *options, bool wants_hash) {
    Status status = tdi_run_play(run) ? STATUS_OK : report(STATUS_FAILED);
    if (options->explain)
        tdi_run_explain(run);
    const td_World *world = tdi_run_world(run);
    uint64_t tick = td_tick(world), hash = wants_hash ? td_world_hash(world) : 0;
    tdi_run_close(run);
    if (status == STATUS_OK && wants_hash)
        printf("tick %" PRIu64 " hash %016" PRIx64 "\n", tick, hash);
    return status;
}

static void mention_end(const char *const *values) {
    int last = values[HASH] ? HASH : values[PROFILE] ? PROFILE : SCREENSHOT;
    if (values[HEADLESS] && !values[TICKS] && !values[CONSOLE] && values[last])
        td_log(TD_LOG_INFO, "without --ticks N, %s waits until the game or the console quits",
               flags[last].name);
}

static Status run_game(const char *game, const char *const *values) {
    tdi_RunOptions options = {0};
    if (!read_options(game, values, &options))
        return report(STATUS_USAGE);
    options.console = options.console ? options.console : TDI_CONSOLE_OFFERED;
    options.is_live = !values[HEADLESS] && !values[INPUT] && !values[HASH];
    options.mentions_memory = true;
    options.record = values[RECORD];
    options.keeps_failures = true;
    bool new_seed = options.is_live && !values[SEED];
    if (new_seed)
        options.seed = tdi_mix64(tdi_clock_ns()) % 1000000000;
    if (!options.headless)
        refresh_annotations(game);
    tdi_Run *run = tdi_run_open(&options);
    if (!run)
        return report(STATUS_FAILED);
    mention_end(values);
    if (new_seed)
        td_log(TD_LOG_INFO, "seed %" PRIu64, options.seed);
    return play_run(run, &options, values[HASH]);
}

const Command run_command = {"run", "GAME", "Play the game in a folder", flags, TD_COUNT(flags), run_game};
