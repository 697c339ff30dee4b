// tandem cook
#include "cook.h"

#include "base/platform/clock.h"
#include "base/platform/terminal.h"
#include "cli.h"
#include "host/assets/verify.h"

#include <stdio.h>

enum {
    PROFILE,
    ASSET_PROFILE,
    THREADS,
    OUT,
    PATCH,
    UNUSED,
    WHY
};

static const Flag flags[] = {
    [PROFILE] = {"--profile", "NAME", "Cook for this target: default, draft or one of game.json"},
    [ASSET_PROFILE] = {"--asset-profile", "NAME", "The same, as `tandem run` spells it"},
    [THREADS] = {"--threads"},
    [OUT] = {"--out", "PACK", "Write all the assets as one pack"},
    [PATCH] = {"--patch", "EARLIER", "With --out: write only what differs from this pack"},
    [UNUSED] = {"--unused", NULL, "List the assets that nothing reaches"},
    [WHY] = {"--why", "PATH", "Show the chain of references by which a file is included"},
};

#define REDRAW_NS UINT64_C(50000000)
#define UNUSED_IN_SUMMARY 5

typedef struct Progress {
    const char *game;
    tdi_CookPlan *plan;
    bool is_terminal, has_drawn, has_checked;
    uint64_t drawn_ns;
    int mistakes; // beside the errors of the result
} Progress;

static void show_progress(int done, int known, const char *path, void *user) {
    Progress *progress = user;
    if (!known)
        td_log(TD_LOG_INFO, "waiting for another cook of this game");
    if (!known || !progress->is_terminal || tdi_clock_ns() - progress->drawn_ns < REDRAW_NS)
        return;
    progress->drawn_ns = tdi_clock_ns();
    progress->has_drawn = true;
    // With wrapping off, so that a long path keeps to the line.
    printf("\r\x1b[K\x1b[?7l[%d/%d] %s\x1b[?7h", done, known, path);
    fflush(stdout);
}

static void clear_progress(Progress *progress) {
    if (progress->has_drawn)
        fputs("\r\x1b[K", stdout);
    progress->has_drawn = false;
    fflush(stdout);
}

static void check_scenes(Progress *progress, const tdi_CookResult *result) {
    if (progress->has_checked)
        return;
    progress->has_checked = true;
    clear_progress(progress);
    int mistakes =
        result->has_scenes ? tdi_game_check_scenes(progress->game, result->packs, result->pack_count) : 0;
    if (mistakes < 0)
        report(STATUS_FAILED);
    progress->mistakes += mistakes < 0 ? 1 : mistakes;
}

static bool approve(const tdi_CookResult *result, void *user) {
    Progress *progress = user;
    check_scenes(progress, result);
    return progress->mistakes == 0;
}

static const char *plural(int count) {
    return count == 1 ? "" : "s";
}

static void print_size(uint64_t bytes) {
    unsigned long long unit = bytes < 1000000 ? 1000 : 1000000, tenths = (bytes * 10 + unit - 1) / unit;
    printf("%llu.%llu %s", tenths / 10, tenths % 10, unit == 1000 ? "kB" : "MB");
}

static void print_summary(const tdi_CookOptions *options, const tdi_CookResult *result, uint64_t ns) {
    printf("%d file%s, ", result->asset_count, plural(result->asset_count));
    print_size(result->stored_size);
    printf(": %d compiled and %d up to date, in %llu ms\n", result->compiled_count,
           result->asset_count - result->compiled_count, (unsigned long long)(ns / 1000000));
    tdi_FileInfo info;
    if (!result->is_written || !tdi_file_info(options->out, &info))
        return;
    printf("%s holds %d %s%s in ", options->out, result->written_count, options->base ? "change" : "asset",
           plural(result->written_count));
    print_size(info.size);
    putchar('\n');
}

static bool print_unused(Progress *progress, const tdi_CookResult *result, bool in_full) {
    td_Array list;
    if (!list_unused(progress->plan, result, &list))
        return false;
    const char *const *paths = list.items;
    for (int i = 0; in_full && i < list.count; i++)
        puts(paths[i]);
    if (in_full || !list.count)
        return true;
    printf("%d unused file%s:", list.count, plural(list.count));
    for (int i = 0; i < list.count && i < UNUSED_IN_SUMMARY; i++)
        printf("%s %s", i ? "," : "", paths[i]);
    puts(list.count > UNUSED_IN_SUMMARY ? ", ... (--unused lists them all)" : "");
    return true;
}

static bool tell(Progress *progress, const tdi_CookResult *result, const char *const *values, uint64_t ns) {
    clear_progress(progress);
    for (int i = 0; i < result->problem_count; i++)
        td_log(result->problems[i].is_warning ? TD_LOG_WARNING : TD_LOG_ERROR, "%s",
               result->problems[i].message);
    check_scenes(progress, result);
    int errors = result->error_count + progress->mistakes;
    bool is_query = values[UNUSED] || values[WHY];
    if (!is_query && !errors)
        print_summary(&progress->plan->options, result, ns);
    if (((values[UNUSED] || (!is_query && !errors)) && !print_unused(progress, result, values[UNUSED])) ||
        (values[WHY] && !explain_inclusion(progress->plan, result, values[WHY])))
        return false;
    return !errors || td_error_set("the assets have %d error%s%s", errors, plural(errors),
                                   values[OUT]      ? ", so no pack was written"
                                   : values[UNUSED] ? ", which may hide the use of a file"
                                                    : "");
}

static bool cook_plan(Progress *progress, const char *const *values, int threads, uint64_t start_ns) {
    tdi_CookOptions *options = &progress->plan->options;
    progress->mistakes = tdi_cook_plan_log(progress->plan);
    options->progress = show_progress;
    options->approve = approve;
    options->user = progress;
    options->out = values[OUT];
    options->base = values[PATCH];
    if (!(options->jobs = td_jobs_create(threads)))
        return false;
    tdi_CookResult *result = tdi_cook(options);
    td_jobs_destroy(options->jobs);
    clear_progress(progress);
    bool ok = result && tell(progress, result, values, tdi_clock_ns() - start_ns);
    if (!ok)
        report(STATUS_FAILED);
    tdi_cook_result_free(result);
    return ok;
}

static bool check_flags(const char *const *values, uint64_t *threads) {
    if (values[PROFILE] && values[ASSET_PROFILE])
        return td_error_set("--profile and --asset-profile are the same flag; expected one of them");
    if (values[PATCH] && !values[OUT])
        return td_error_set("--patch needs --out PACK, for the patch itself");
    return parse_whole(&flags[THREADS], values[THREADS], 1, TD_MAX_THREADS, threads);
}

static Status cook_game(const char *game, const char *const *values) {
    uint64_t threads = 0, start_ns = tdi_clock_ns();
    if (!check_flags(values, &threads))
        return report(STATUS_USAGE);
    Progress progress = {game, .is_terminal = tdi_output_is_terminal(), .drawn_ns = start_ns};
    tdi_Manifest *manifest = tdi_manifest_read(game);
    progress.plan =
        manifest ? tdi_cook_plan(manifest, values[values[PROFILE] ? PROFILE : ASSET_PROFILE]) : NULL;
    Status status = !progress.plan                                         ? report(STATUS_FAILED)
                    : cook_plan(&progress, values, (int)threads, start_ns) ? STATUS_OK
                                                                           : STATUS_FAILED;
    tdi_cook_plan_free(progress.plan);
    tdi_manifest_free(manifest);
    return status;
}

const Command cook_command = {"cook", "GAME",          "Build a game's assets, and say which it uses and why",
                              flags,  TD_COUNT(flags), cook_game};
