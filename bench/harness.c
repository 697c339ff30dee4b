#include "harness_chart.h"

#include "base/platform/clock.h"
#include "base/platform/file.h"
#include "base/platform/thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_WORKLOADS = 64,
    USUAL_ROUNDS = 9,
    LEAST_ROUNDS = 5,
    MOST_ROUNDS = 999
};
enum {
    QUIET_NS = 2000000,
    MOST_QUIET_CHECKS = 250
};

struct Bench {
    char name[BENCH_TEXT];
    const char *filter;
    int forced_rounds;
    char chart_file[BENCH_TEXT], chart_title[BENCH_TEXT];
    int targets, targets_met;
    int workload_count;
    BenchWorkload workloads[MOST_WORKLOADS];
};

void bench_require(bool holds, const char *format, ...) {
    if (holds)
        return;
    char message[TD_MAX_ERROR];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    td_log(TD_LOG_ERROR, "%s", message);
    exit(1);
}

uint64_t bench_ns(void) {
    return tdi_clock_ns();
}

void bench_pin(int core) {
    bench_require(td_jobs_pin(NULL, 0, core < 0 ? -1 : core % tdi_cores_allowed()), "%s", td_error());
}

td_Jobs *bench_jobs_create(int threads) {
    td_Jobs *jobs = td_jobs_create(threads);
    bench_require(jobs, "%s", td_error());
    for (int worker = 0; worker < td_jobs_thread_count(jobs); worker++)
        bench_require(td_jobs_pin(jobs, worker, worker % tdi_cores_allowed()), "%s", td_error());
    return jobs;
}

static void copy_text(char to[BENCH_TEXT], const char *text) {
    bench_require(strlen(text) < BENCH_TEXT, "\"%s\" is too long; expected under %d bytes", text, BENCH_TEXT);
    memcpy(to, text, strlen(text) + 1);
}

static int checked_rounds(long rounds) {
    bench_require(rounds >= LEAST_ROUNDS && rounds <= MOST_ROUNDS, "rounds is %ld; expected %d to %d", rounds,
                  LEAST_ROUNDS, MOST_ROUNDS);
    return (int)rounds;
}

Bench *bench_begin(const char *name, int argc, char **argv) {
    Bench *bench = calloc(1, sizeof *bench);
    if (!bench)
        abort();
    copy_text(bench->name, name);
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--rounds") == 0 && i + 1 < argc) {
            bench->forced_rounds = checked_rounds(strtol(argv[++i], NULL, 10));
        } else if (argv[i][0] != '-' && !bench->filter) {
            bench->filter = argv[i];
        } else {
            fprintf(stderr, "usage: bench_%s [--rounds N] [PART OF A WORKLOAD'S NAME]\n", name);
            exit(2);
        }
    }
    printf("Benchmark of %s, on %d cores. Lower is better.\n", name, td_core_count());
    return bench;
}

void bench_chart(Bench *bench, const char *file, const char *title) {
    copy_text(bench->chart_file, file);
    copy_text(bench->chart_title, title);
}

bool bench_workload(Bench *bench, const char *name, const char *unit) {
    if (bench->filter && !strstr(name, bench->filter))
        return false;
    bench_require(bench->workload_count < MOST_WORKLOADS, "there are more than %d workloads", MOST_WORKLOADS);
    BenchWorkload *workload = &bench->workloads[bench->workload_count++];
    copy_text(workload->name, name);
    copy_text(workload->unit, unit);
    copy_text(workload->chart_file, bench->chart_file);
    copy_text(workload->chart_title, bench->chart_title);
    workload->rounds = USUAL_ROUNDS;
    return true;
}

static BenchWorkload *current(Bench *bench) {
    bench_require(bench->workload_count > 0,
                  "there is no workload; expected a call of bench_workload() first");
    return &bench->workloads[bench->workload_count - 1];
}

static void add_contender(Bench *bench, const char *name, BenchContender contender) {
    BenchWorkload *workload = current(bench);
    bench_require(workload->contender_count < BENCH_MOST_CONTENDERS, "%s has more than %d contenders",
                  workload->name, BENCH_MOST_CONTENDERS);
    copy_text(contender.name, name);
    workload->contenders[workload->contender_count++] = contender;
}

void bench_ours(Bench *bench, const char *name, BenchTrial *trial, void *user) {
    add_contender(bench, name, (BenchContender){.ours = true, .trial = trial, .user = user});
}

void bench_peer(Bench *bench, const char *name, BenchTrial *trial, void *user) {
    add_contender(bench, name, (BenchContender){.trial = trial, .user = user});
}

void bench_rounds(Bench *bench, int rounds) {
    current(bench)->rounds = checked_rounds(rounds);
}

// Some libraries' idle threads spin for a while before they sleep, and would slow the next contender.
static void await_quiet(void) {
    for (int check = 0; check < MOST_QUIET_CHECKS; check++) {
        uint64_t before = tdi_process_cpu_ns();
        tdi_sleep_ns(QUIET_NS);
        if (tdi_process_cpu_ns() - before < QUIET_NS / 10)
            return;
    }
    td_log(TD_LOG_WARNING, "a contender has left a thread spinning, so the figures are unsound");
}

static void insert_sorted(double *samples, int count, double sample) {
    for (; count > 0 && samples[count - 1] > sample; count--)
        samples[count] = samples[count - 1];
    samples[count] = sample;
}

static void print_workload(const BenchWorkload *workload) {
    printf("\n%s (%s, %d rounds)\n  %-32s %10s %10s\n", workload->name, workload->unit, workload->rounds, "",
           "median", "best");
    for (int i = 0; i < workload->contender_count; i++) {
        const BenchContender *contender = &workload->contenders[i];
        int decimals = bench_decimals(contender->median);
        if (contender->trial)
            printf("  %-32s %10.*f %10.*f\n", contender->name, decimals, contender->median, decimals,
                   contender->best);
        else
            printf("  %-32s skipped: not installed\n", contender->name);
    }
    fflush(stdout);
}

void bench_measure(Bench *bench) {
    BenchWorkload *workload = current(bench);
    if (bench->forced_rounds)
        workload->rounds = bench->forced_rounds;
    int rounds = workload->rounds, count = workload->contender_count;
    double samples[BENCH_MOST_CONTENDERS][MOST_ROUNDS] = {0};
    for (int round = 0; round < rounds; round++) {
        // Each round starts with another contender, so that none always goes first.
        for (int turn = 0; turn < count; turn++) {
            int index = (round + turn) % count;
            const BenchContender *contender = &workload->contenders[index];
            if (!contender->trial)
                continue;
            await_quiet();
            bench_pin(0);
            insert_sorted(samples[index], round, contender->trial(contender->user));
        }
    }
    bench_pin(-1);
    for (int i = 0; i < count; i++) {
        workload->contenders[i].median = (samples[i][(rounds - 1) / 2] + samples[i][rounds / 2]) / 2;
        workload->contenders[i].best = samples[i][0];
    }
    print_workload(workload);
}

// With null, the fastest peer that is installed, if any.
static const BenchContender *find_contender(const BenchWorkload *workload, const char *name) {
    const BenchContender *found = NULL;
    for (int i = 0; i < workload->contender_count; i++) {
        const BenchContender *contender = &workload->contenders[i];
        if (name ? strcmp(contender->name, name) == 0
                 : !contender->ours && contender->trial && (!found || contender->median < found->median))
            found = contender;
    }
    bench_require(found || !name, "%s has no contender called %s", workload->name, name ? name : "");
    return found && found->trial ? found : NULL;
}

static const char *verdict(Bench *bench, bool met) {
    bench->targets++;
    bench->targets_met += met;
    return met ? "met" : "MISSED";
}

void bench_target(Bench *bench, const char *subject, const char *reference, double times) {
    const BenchContender *ours = find_contender(current(bench), subject);
    const BenchContender *theirs = find_contender(current(bench), reference);
    if (!ours || !theirs) {
        printf("  %s: no ratio without %s\n", subject, reference ? reference : "a peer");
        return;
    }
    double ratio = theirs->median / ours->median;
    printf("  %s: %.2f times as fast as %s (%.2f by the bests); target %.3g: %s\n", subject, ratio,
           theirs->name, theirs->best / ours->best, times, verdict(bench, ratio >= times));
}

void bench_limit(Bench *bench, const char *name, const char *unit, double value, double most) {
    printf("\n%s: %.*f %s; target at most %g: %s\n", name, bench_decimals(value), value, unit, most,
           verdict(bench, value <= most));
}

static void save(tdi_TextBuilder *text, const char *folder, const char *name, const char *suffix) {
    char path[TDI_MAX_PATH];
    bool saved = !text->failed && tdi_folder_make(folder) &&
                 tdi_path_format(path, "%s/%s%s", folder, name, suffix) &&
                 tdi_file_write(path, text->data, text->length);
    bench_require(saved, "%s", td_error());
    printf("Wrote %s/%s%s\n", folder, name, suffix);
    tdi_text_clear(text);
}

static void save_results(const Bench *bench, tdi_TextBuilder *text) {
    tdi_text_append(text, "workload\tunit\trounds\tcontender\tmedian\tbest\n");
    for (const BenchWorkload *workload = bench->workloads;
         workload < bench->workloads + bench->workload_count; workload++) {
        for (int i = 0; i < workload->contender_count; i++) {
            const BenchContender *contender = &workload->contenders[i];
            if (contender->trial)
                tdi_text_printf(text, "%s\t%s\t%d\t%s\t%g\t%g\n", workload->name, workload->unit,
                                workload->rounds, contender->name, contender->median, contender->best);
        }
    }
    save(text, BENCH_RESULT_FOLDER, bench->name, ".tsv");
}

static void save_charts(const Bench *bench, tdi_TextBuilder *text) {
    for (int first = 0, end = 0; first < bench->workload_count; first = end) {
        const char *file = bench->workloads[first].chart_file;
        while (end < bench->workload_count && strcmp(bench->workloads[end].chart_file, file) == 0)
            end++;
        if (file[0]) {
            bench_draw_chart(text, &bench->workloads[first], end - first);
            save(text, BENCH_CHART_FOLDER, file, ".svg");
        }
    }
}

int bench_end(Bench *bench) {
    printf("\n%d of %d targets met.\n", bench->targets_met, bench->targets);
    if (!bench->filter && !bench->forced_rounds) {
        td_Memory *memory = td_memory_create(64 << 20);
        bench_require(memory, "%s", td_error());
        tdi_TextBuilder text = {.allocator = td_memory_allocator(memory, "report")};
        save_results(bench, &text);
        save_charts(bench, &text);
        tdi_text_free(&text);
        td_memory_destroy(memory);
    }
    free(bench);
    return 0;
}
