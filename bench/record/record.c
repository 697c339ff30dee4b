// What recording costs, in time and in bytes.
#include "harness.h"

#include "base/platform/clock.h"
#include "host/loop/engine.h"
#include "host/record/reader.h"
#include "host/record/spool.h"
#include "tandem/random.h"

#include <stdio.h>

#define HOUR 216000
#define TICKS_A_BLOCK 20 // as in play at 60 ticks a second
#define SWARM_TICKS 3000

static char file[TDI_MAX_PATH];

typedef enum Recording {
    PLAIN,
    TRAIL,
    RECORDED,
} Recording;

static tdi_Run *begin(const char *game, Recording mode, int threads, bool random_input) {
    tdi_RunOptions options = {.game = game,
                              .headless = true,
                              .ticks = UINT64_MAX,
                              .threads = threads,
                              .simd = td_simd_best(),
                              .random_input = random_input,
                              .record = mode == RECORDED ? file : NULL,
                              .keeps_failures = mode == TRAIL};
    tdi_Run *run = tdi_run_open(&options);
    bench_require(run && tdi_run_begin(run, NULL), "%s", td_error());
    return run;
}

static void advance(const tdi_Run *run, int ticks) {
    bench_require(td_engine_advance(run->engine, ticks), "%s", td_error());
}

static void end(tdi_Run *run) {
    bench_require(tdi_run_end(run, true), "%s", td_error());
    tdi_run_close(run);
}

static double kilobytes(uint64_t ticks) {
    tdi_Recording *recording = tdi_recording_open(file);
    tdi_FileInfo info = {0};
    bench_require(recording && tdi_file_info(file, &info), "%s", td_error());
    bench_require(tdi_recording_info(recording)->last == ticks, "the recording lacks ticks");
    printf("  %d keyframes, %.0f kB\n", tdi_recording_info(recording)->keyframe_count - 1,
           (double)info.size / 1000);
    tdi_recording_close(recording);
    return (double)info.size / 1000;
}

typedef struct Race {
    const char *game;
    Recording mode;
    int threads, ticks;
} Race;

static double race(void *user) {
    const Race *entry = user;
    bench_pin(-1);
    tdi_Run *run = begin(entry->game, entry->mode, entry->threads, entry->threads > 1);
    uint64_t began = bench_ns();
    advance(run, entry->ticks);
    bench_require(tdi_run_end(run, true), "%s", td_error());
    double microseconds = (double)(bench_ns() - began) / 1000 / entry->ticks;
    tdi_run_close(run);
    return microseconds;
}

static void run_races(Bench *bench, const char *name, Race entry) {
    Race entries[] = {entry, entry, entry};
    static const char *const names[] = {"No recorder", "Without a flag", "--record"};
    if (!bench_workload(bench, name, "us a tick"))
        return;
    for (int mode = PLAIN; mode <= RECORDED; mode++) {
        entries[mode].mode = (Recording)mode;
        bench_ours(bench, names[mode], race, &entries[mode]);
    }
    bench_rounds(bench, 5);
    bench_measure(bench);
}

static struct {
    tdi_Attachment recorders; // its own functions
    uint64_t recorder_ns, tick_ns, longest_ns, left_at;
} clocks;

static bool timed_before(tdi_Attachment *self, td_World *world) {
    uint64_t began = bench_ns();
    bool ok = clocks.recorders.before_tick(self, world);
    clocks.left_at = bench_ns();
    clocks.recorder_ns += clocks.left_at - began;
    return ok;
}

// The work of the recorder's thread is done here at once, so that it counts in full.
static bool timed_after(tdi_Attachment *self, td_World *world) {
    const tdi_Recorder *recorder = (const tdi_Recorder *)self;
    uint64_t began = bench_ns();
    clocks.tick_ns += began - clocks.left_at;
    bool ok = clocks.recorders.after_tick(self, world);
    uint64_t own_ns = bench_ns() - began;
    clocks.longest_ns = own_ns > clocks.longest_ns ? own_ns : clocks.longest_ns;
    if (recorder->position % TICKS_A_BLOCK == 0 || recorder->spacing.keyframe.ticks == 0)
        tdi_spool_drain(recorder->spool);
    clocks.recorder_ns += bench_ns() - began;
    return ok;
}

static void time_recorder(Bench *bench) {
    bench_pin(-1);
    tdi_Run *run = begin(TANDEM_SOURCE_DIR "/examples/swarm", RECORDED, 2, true);
    tdi_Attachment *attachment = &run->recorder->attachment;
    clocks.recorders = *attachment;
    attachment->before_tick = timed_before;
    attachment->after_tick = timed_after;
    // It ends on a keyframe, so that none is left unpaid for.
    int ticks = 0;
    for (; ticks < SWARM_TICKS || run->recorder->spacing.keyframe.ticks > 0; ticks++)
        advance(run, 1);
    printf("  %d ticks of %.2f ms; a state of %.1f MB; at most %.1f ms on the tick's path\n", ticks,
           (double)clocks.tick_ns / 1e6 / ticks, (double)run->recorder->spacing.state_size / 1e6,
           (double)clocks.longest_ns / 1e6);
    end(run);
    kilobytes(ticks);
    bench_limit(bench, "The recorder's time", "% of the ticks'",
                100.0 * (double)clocks.recorder_ns / (double)clocks.tick_ns, 2);
}

// Each of two players changes keys five times a second. A mouse never rests, and moves by whole pixels.
static double play_an_hour(bool has_mouse) {
    tdi_Run *run = begin(TANDEM_SOURCE_DIR "/examples/pong", RECORDED, 1, false);
    td_Random random = td_random_stream(1);
    td_PlayerInput input[2] = {0};
    int speed_x = 0, speed_y = 0;
    for (int tick = 1; tick <= HOUR; tick++) {
        speed_x = speed_x * 7 / 8 + td_random_int(&random, -4, 4);
        speed_y = speed_y * 7 / 8 + td_random_int(&random, -4, 4);
        for (int player = 0; player < 2; player++) {
            td_PlayerInput *slot = &input[player];
            tdi_slot_end_counts(slot);
            float push = slot->actions[0].x ? 0 : (float)(2 * td_random_int(&random, 0, 1) - 1);
            if (td_random_int(&random, 1, 12) == 1)
                tdi_action_push(&slot->actions[0], td_vec2(push, 0));
            tdi_action_push(&slot->actions[1], td_vec2(tick % 300 < 6, 0));
            slot->pointer_x += has_mouse * speed_x * TD_POINTER_UNIT / 40;
            slot->pointer_y += has_mouse * speed_y * TD_POINTER_UNIT / 40;
            td_world_input(tdi_run_world(run), player, slot);
        }
        advance(run, 1);
        if (tick % TICKS_A_BLOCK == 0)
            tdi_spool_drain(run->recorder->spool);
    }
    end(run);
    return kilobytes(HOUR);
}

int main(int argc, char **argv) {
    char folder[TDI_MAX_PATH];
    bench_require(tdi_folder_make_temporary("tandem-record-", folder) &&
                      tdi_path_format(file, "%s/bench.tdr", folder),
                  "%s", td_error());
    Bench *bench = bench_begin("record", argc, argv);
    run_races(bench, "Interleaved: swarm", (Race){TANDEM_SOURCE_DIR "/examples/swarm", PLAIN, 2, 450});
    run_races(bench, "Interleaved: pong", (Race){TANDEM_SOURCE_DIR "/examples/pong", PLAIN, 1, 30000});
    if (bench_workload(bench, "Timed directly: swarm", "%"))
        time_recorder(bench);
    if (bench_workload(bench, "An hour of pong, by keyboard", "kB"))
        bench_limit(bench, "The file", "kB", play_an_hour(false), 500);
    if (bench_workload(bench, "An hour of pong, with a mouse that never rests", "kB"))
        play_an_hour(true);
    tdi_folder_remove(folder);
    return bench_end(bench);
}
