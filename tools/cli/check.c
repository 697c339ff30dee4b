// tandem check
#include "cli.h"

#include "host/check/check.h"

enum {
    TICKS,
    SEED,
    INPUT,
    ONLY,
    SIMD,
    TIMEOUT
};

static const Flag flags[] = {
    [TICKS] = {"--ticks", "N", "Play N ticks; by default 600, fewer in a large world, or to a script's end"},
    [SEED] = {"--seed", "N", "Seed the random draws and the random input; by default 0"},
    [INPUT] = {"--input", "FILE|random", "Play a script; by default seeded random input"},
    [ONLY] = {"--only", "NAME,...", "Play only these variants, such as rollback,threads"},
    [SIMD] = {"--simd", "NAME", "The instruction set of the reference; by default the CPU's widest"},
    [TIMEOUT] = {"--timeout", "SECONDS", "Count a system that takes longer as a hang; by default 30"},
    {"--asset-profile"},
    {"--pack"},
};

static Status check_game(const char *game, const char *const *values) {
    tdi_RunOptions shared = {0};
    uint64_t ticks = 0, timeout = TDI_CHECKER_TIMEOUT;
    if (!parse_whole(&flags[TICKS], values[TICKS], 1, INT64_MAX, &ticks) ||
        !parse_whole(&flags[TIMEOUT], values[TIMEOUT], 1, 86400, &timeout) ||
        !read_run_options(&check_command, values, &shared) || !tdi_checker_knows(values[ONLY]))
        return report(STATUS_USAGE);
    tdi_CheckerOptions options = {game,        shared.input, values[ONLY],         ticks,       shared.seed,
                                  shared.simd, (int)timeout, shared.asset_profile, shared.packs};
    bool passed = false;
    if (!tdi_checker_run(&options, &passed))
        return report(STATUS_FAILED);
    return passed ? STATUS_OK : STATUS_FAILED;
}

const Command check_command = {"check", "GAME",          "Prove that a game plays the same however it is run",
                               flags,   TD_COUNT(flags), check_game};
