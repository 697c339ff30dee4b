// What the profiler costs. Every trial of a game plays the same ticks in the same run, on or off.
#include "harness.h"
#include "host/loop/engine.h"
#include "host/profile/profiler.h"
#include "tandem/tandem.h"

#include <math.h>
#include <stdio.h>

#define ROUNDS 61
#define LUA_ZONES 100000 // in a tick of zones/sim.lua
#define C_ZONES 200000
#define SPANS_A_SYSTEM 4 // of a zone that are not tallied

typedef struct Game {
    tdi_Run *run;
    td_Snapshot *start;
    int ticks;
    uint64_t hash;
    double best;
} Game;

typedef struct Setting {
    Game *game;
    bool on, zoned;
} Setting;

static Game open_game(const char *folder, int threads, int warm_ticks, int ticks) {
    tdi_RunOptions options = {folder,
                              .headless = true,
                              .ticks = UINT64_MAX,
                              .threads = threads,
                              .simd = td_simd_best(),
                              .random_input = true};
    Game game = {tdi_run_open(&options), .ticks = ticks, .best = INFINITY};
    bench_require(game.run && tdi_run_begin(game.run, NULL) &&
                      td_engine_advance(game.run->engine, warm_ticks) &&
                      (game.start = td_snapshot_create(tdi_run_world(game.run))),
                  "%s", td_error());
    return game;
}

static void close_game(Game *game) {
    td_snapshot_destroy(game->start);
    bench_require(tdi_run_end(game->run, true), "%s", td_error());
    tdi_run_close(game->run);
}

// Nanoseconds a tick. The first tick pays for the restore, and is left out.
static double play(const Setting *setting) {
    Game *game = setting->game;
    td_Engine *engine = game->run->engine;
    engine->played = 0;
    bench_require(tdi_profiler_record(game->run, setting->on) && td_world_restore(engine->world, game->start),
                  "%s", td_error());
    if (setting->zoned)
        *(bool *)td_singleton_mut(engine->world, td_type_find(engine->world, "Choice")) = true;
    bench_require(td_engine_advance(engine, 1), "%s", td_error());
    uint64_t logged = engine->profile ? engine->profile->logged : 0, start = bench_ns();
    bench_require(td_engine_advance(engine, game->ticks), "%s", td_error());
    double time = (double)(bench_ns() - start) / game->ticks;
    bench_require(setting->on == (engine->profile && engine->profile->logged > logged + game->ticks),
                  "the profiler was not %s", setting->on ? "on" : "off");
    return time;
}

static double play_and_check(const Setting *setting) {
    double time = play(setting);
    uint64_t hash = td_world_hash(tdi_run_world(setting->game->run));
    bench_require(!setting->game->hash || hash == setting->game->hash, "the hash has changed");
    setting->game->hash = hash;
    return time;
}

// The machine's speed drifts by more than the profiler costs, so each trial has its own runs to compare with.
static double tick_trial(void *user) {
    const Setting *setting = user, off = {setting->game};
    double before = play_and_check(&off), time = play_and_check(setting) + play_and_check(setting);
    double after = play_and_check(&off);
    setting->game->best = fmin(setting->game->best, fmin(before, after));
    return 1000 * time / (before + after);
}

static void measure_game(Bench *bench, const char *title, const char *folder, int threads, int ticks) {
    if (!bench_workload(bench, title, "time, with off as 1000"))
        return;
    Game game = open_game(folder, threads, 200, ticks);
    bench_ours(bench, "Off", tick_trial, &(Setting){&game, false});
    bench_ours(bench, "On", tick_trial, &(Setting){&game, true});
    bench_rounds(bench, ROUNDS);
    bench_measure(bench);
    bench_target(bench, "On", "Off", 1 / 1.02);
    printf("  Off, a tick takes %s at best\n", TDI_DURATION_TEXT(game.best));
    close_game(&game);
}

static double lua_zone_trial(void *user) {
    return play(user) / LUA_ZONES;
}

static void measure_lua_zones(Bench *bench) {
    if (!bench_workload(bench, "A rule in Lua", "ns an entity"))
        return;
    Game game = open_game(TANDEM_SOURCE_DIR "/bench/profile/zones", 1, 10, 5);
    bench_ours(bench, "No zone", lua_zone_trial, &(Setting){&game, false, false});
    bench_ours(bench, "Zone, off", lua_zone_trial, &(Setting){&game, false, true});
    bench_ours(bench, "Zone, on", lua_zone_trial, &(Setting){&game, true, true});
    bench_measure(bench);
    close_game(&game);
}

typedef struct Zones {
    tdi_Profile *profile; // null for off
    int a_system;
} Zones;

// It includes collecting them, and a share of the system around them.
static double c_zone_trial(void *user) {
    const Zones *zones = user;
    tdi_this_track = zones->profile ? tdi_profile_track(zones->profile, 0) : NULL;
    uint64_t start = bench_ns();
    for (int done = 0; done < C_ZONES; done += zones->a_system) {
        TDI_SPAN(TDI_SPAN_SYSTEM, "system");
        for (int i = 0; i < zones->a_system; i++) {
            TD_ZONE("steering");
        }
        if (zones->profile)
            tdi_profile_collect(zones->profile, 256);
    }
    tdi_this_track = NULL;
    return (double)(bench_ns() - start) / C_ZONES;
}

static void measure_c_zones(Bench *bench) {
    if (!bench_workload(bench, "An empty zone in C", "ns"))
        return;
    tdi_Profile *profile = tdi_profile_create();
    bench_require(profile, "%s", td_error());
    bench_ours(bench, "Off", c_zone_trial, &(Zones){NULL, C_ZONES});
    bench_ours(bench, "On, tallied", c_zone_trial, &(Zones){profile, C_ZONES});
    bench_ours(bench, "On, recorded", c_zone_trial, &(Zones){profile, SPANS_A_SYSTEM});
    bench_measure(bench);
    bench_require(!tdi_profile_dropped(profile), "zones were dropped");
    tdi_profile_destroy(profile);
}

int main(int argc, char **argv) {
    const char *swarm = TANDEM_SOURCE_DIR "/examples/swarm",
               *systems = TANDEM_SOURCE_DIR "/bench/profile/systems";
    Bench *bench = bench_begin("profile", argc, argv);
    measure_game(bench, "swarm, 1 thread", swarm, 1, 2);
    measure_game(bench, "swarm, 2 threads", swarm, 2, 3);
    measure_game(bench, "100 systems in Lua, 1 thread", systems, 1, 8);
    measure_game(bench, "100 systems in Lua, 2 threads", systems, 2, 8);
    measure_game(bench, "pong", TANDEM_SOURCE_DIR "/examples/pong", 1, 100);
    measure_c_zones(bench);
    measure_lua_zones(bench);
    return bench_end(bench);
}
