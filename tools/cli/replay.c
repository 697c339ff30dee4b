// tandem replay
#include "cli.h"

#include "host/replay/replay.h"

#include <stdio.h>

enum {
    GAME,
    INFO,
    FROM,
    TICKS,
    HASH,
};

static const Flag flags[] = {
    [GAME] = {"--game", "DIR", "Where the game is, if it has moved"},
    [INFO] = {"--info", NULL, "Say what the file holds, and run nothing"},
    [FROM] = {"--from", "N", "Begin at position N"},
    [TICKS] = {"--ticks", "N", "Stop at position N"},
    [HASH] = {"--hash"},
    {"--headless", NULL, "Open no window, and verify every hash"},
    {"--screenshot"},
    {"--threads"},
    {"--schedule"},
    {"--worker-map"},
    {"--simd"},
    {"--no-jit"},
    {"--explain"},
    {"--log"},
    {"--console"},
    {"--asset-profile"},
    {"--pack"},
    {"--slow-loads"},
    {"--profile"},
};

static Status print_info(const tdi_Replay *replay) {
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    tdi_replay_describe(replay, &text);
    fputs(tdi_text_string(&text), stdout);
    Status status = text.failed ? report(STATUS_FAILED) : STATUS_OK;
    tdi_text_free(&text);
    return status;
}

// A position past the end is that of a recording cut shorter than the user knew, so --ticks may name it.
static bool read_positions(tdi_Replay *replay, const char *const *values, uint64_t ticks) {
    const tdi_RecordingInfo *info = replay->info;
    return parse_whole(&flags[TICKS], values[TICKS], info->first, INT64_MAX, &ticks) &&
           parse_whole(&flags[FROM], values[FROM], info->first, ticks < info->last ? ticks : info->last,
                       &replay->from);
}

static Status play(tdi_Replay *replay, const char *const *values, tdi_RunOptions options) {
    if (!read_positions(replay, values, options.ticks))
        return report(STATUS_USAGE);
    char folder[TDI_MAX_PATH];
    if (!tdi_replay_find_game(replay, values[GAME], folder))
        return report(STATUS_FAILED);
    options.game = folder;
    options.seed = replay->info->seed;
    options.replay = replay;
    options.console = options.headless ? options.console : TDI_CONSOLE_OFFERED;
    tdi_Run *run = tdi_run_open(&options);
    return run ? play_run(run, &options, values[HASH]) : report(STATUS_FAILED);
}

static Status replay_file(const char *file, const char *const *values) {
    tdi_RunOptions options = {0};
    if (!read_run_options(&replay_command, values, &options))
        return report(STATUS_USAGE);
    tdi_Replay *replay = tdi_replay_open(file);
    if (!replay)
        return report(STATUS_FAILED);
    Status status = values[INFO] ? print_info(replay) : play(replay, values, options);
    tdi_replay_close(replay);
    return status;
}

const Command replay_command = {"replay", "FILE",          "Play or verify a recording",
                                flags,    TD_COUNT(flags), replay_file};
