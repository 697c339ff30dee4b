// Runs contenders in turn, prints how they compare, and draws the charts of the docs. For C and C++.
//
//     Bench *bench = bench_begin("jobs", argc, argv);
//     bench_chart(bench, "jobs", "Jobs on two threads");
//     if (bench_workload(bench, "Empty jobs", "ns a job")) {
//         bench_ours(bench, "Tandem", tandem_trial, NULL);
//         bench_peer(bench, "OpenMP", openmp_trial, NULL);
//         bench_measure(bench);
//         bench_target(bench, "Tandem", NULL, 1);
//     }
//     return bench_end(bench);
//
// Texts are copied. A mistake in using the harness ends the program with a message.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "tandem/jobs.h"

typedef struct Bench Bench;

// Sets up, times its work with bench_ns(), tidies up, and returns the cost in the workload's unit. Lower is
// better. It starts on a thread pinned to core 0, and must leave no thread spinning.
typedef double BenchTrial(void *user);

// The command line is `[--rounds N] [TEXT]`. TEXT keeps the workloads whose names hold it. With either, no
// file is written.
Bench *bench_begin(const char *name, int argc, char **argv);

// Puts the workloads that follow into docs/charts/FILE.svg, one panel each.
void bench_chart(Bench *bench, const char *file, const char *title);

// Starts a workload. False if the command line leaves it out.
bool bench_workload(Bench *bench, const char *name, const char *unit);

// Adds a contender to the workload. A peer with a null trial is reported as not installed.
void bench_ours(Bench *bench, const char *name, BenchTrial *trial, void *user);
void bench_peer(Bench *bench, const char *name, BenchTrial *trial, void *user);

// Changes this workload's rounds from the usual 9. At least 5.
void bench_rounds(Bench *bench, int rounds);

// Runs the rounds, each with one trial of every contender, and prints their medians and bests.
void bench_measure(Bench *bench);

// After bench_measure(), prints whether `subject` is at least `times` as fast as `reference`, or with null as
// the fastest peer, by their medians. For "within 1.1 times", `times` is 1 / 1.1.
void bench_target(Bench *bench, const char *subject, const char *reference, double times);

// Prints whether a figure that is no race, such as bytes an entity, is at most `most`.
void bench_limit(Bench *bench, const char *name, const char *unit, double value, double most);

// Writes the files and frees `bench`. Returns the exit status, which a missed target leaves at 0.
int bench_end(Bench *bench);

// Ends the program with status 1 unless `holds`. For proving that the timed work was done right.
void bench_require(bool holds, const char *format, ...) TD_PRINTF(2);

uint64_t bench_ns(void);

// Ties the calling thread to a core, wrapping round if there are fewer, or with -1 frees it. A peer's threads
// inherit core 0, so each must call this with its own number.
void bench_pin(int core);

// A pool with each worker pinned to its own core.
td_Jobs *bench_jobs_create(int threads);

#ifdef __cplusplus
}
#endif
