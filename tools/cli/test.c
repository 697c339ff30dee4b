// tandem test
#include "cli.h"
#include "editor.h"

#include "host/run/suite.h"

#include <stdio.h>
#include <string.h>

#define PRINTED_LINES 10

enum {
    THREADS,
    SEED,
    NO_JIT,
    ASSET_PROFILE,
    PACK,
    FILTER
};

static const Flag flags[] = {
    [THREADS] = {"--threads", "N", "Run the rules on N threads; by default one a core"},
    [SEED] = {"--seed", "N", "Seed the cases that name no seed; by default 0"},
    [NO_JIT] = {"--no-jit", NULL, "Interpret Lua instead of compiling it; the result is the same"},
    [ASSET_PROFILE] = {"--asset-profile"},
    [PACK] = {"--pack"},
};

typedef struct Tally {
    int passed, failed;
} Tally;

static void print_indented(const char *prefix, const char *text) {
    for (const char *line = text; *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        printf("      %s%.*s\n", prefix, length, line);
        line += length;
    }
}

static const char *last_lines(const char *text) {
    const char *at = text + strlen(text);
    for (int line_ends = 0; at > text; at--)
        if (at[-1] == '\n' && line_ends++ == PRINTED_LINES)
            break;
    return at;
}

static void print_result(const tdi_CaseResult *result, void *user) {
    Tally *tally = user;
    printf("%s  %s%s%s\n", result->failure ? "FAIL" : "ok  ", result->file, result->name ? ": " : "",
           result->name ? result->name : "");
    if (result->failure) {
        print_indented("", result->failure);
        print_indented("printed: ", last_lines(result->printed));
    }
    ++*(result->failure ? &tally->failed : &tally->passed);
    fflush(stdout);
}

static Status test_game(const char *game, const char *const *values) {
    uint64_t threads = 0, seed = 0;
    if (!parse_whole(&flags[THREADS], values[THREADS], 1, TD_MAX_THREADS, &threads) ||
        !parse_whole(&flags[SEED], values[SEED], 0, UINT64_MAX, &seed))
        return report(STATUS_USAGE);
    tdi_RunOptions options = {.game = game,
                              .headless = true,
                              .ticks = UINT64_MAX,
                              .seed = seed,
                              .threads = (int)threads,
                              .simd = td_simd_best(),
                              .no_jit = values[NO_JIT],
                              .asset_profile = values[ASSET_PROFILE],
                              .packs = values[PACK]};
    refresh_annotations(game);
    Tally tally = {0};
    if (!tdi_suite_run(&options, values[FILTER] ? values[FILTER] : "", print_result, &tally))
        return report(STATUS_FAILED);
    printf("%d passed, %d failed\n", tally.passed, tally.failed);
    return tally.failed ? STATUS_FAILED : STATUS_OK;
}

const Command test_command = {
    "test",  "GAME",          "Run the game's tests, or those whose file or name holds FILTER",
    flags,   TD_COUNT(flags), test_game,
    "FILTER"};
