// Measured workloads, and their drawing as SVG.
#pragma once

#include "base/core/text.h"
#include "harness.h"

enum {
    BENCH_TEXT = 128,
    BENCH_MOST_CONTENDERS = 16
};

typedef struct BenchContender {
    char name[BENCH_TEXT];
    bool ours;
    BenchTrial *trial;
    void *user;
    double median, best;
} BenchContender;

typedef struct BenchWorkload {
    char name[BENCH_TEXT], unit[BENCH_TEXT];
    char chart_file[BENCH_TEXT], chart_title[BENCH_TEXT];
    int rounds;
    int contender_count;
    BenchContender contenders[BENCH_MOST_CONTENDERS];
} BenchWorkload;

// The decimals that show three significant digits.
int bench_decimals(double value);

// One chart, with a panel of bars for each workload.
void bench_draw_chart(tdi_TextBuilder *svg, const BenchWorkload *workloads, int count);
