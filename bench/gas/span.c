#include "span.h"

#include "harness.h"

// The linker's --wrap sends the engine's calls here.
typedef bool ParallelFor(td_Jobs *jobs, int count, int grain, td_RangeFunction *run, void *user);
ParallelFor real_parallel_for __asm__("__real_td_parallel_for");
ParallelFor timed_parallel_for __asm__("__wrap_td_parallel_for");

static bool recording;
static uint64_t saved_ns;

void span_record(bool on) {
    recording = on;
}

void span_restart(void) {
    if (recording)
        saved_ns = 0;
}

double span_saved_ms(void) {
    return (double)saved_ns / 1e6;
}

bool timed_parallel_for(td_Jobs *jobs, int count, int grain, td_RangeFunction *run, void *user) {
    if (!recording)
        return real_parallel_for(jobs, count, grain, run, user);
    uint64_t start = bench_ns(), last = start, longest = 0;
    for (int begin = 0; begin < count; begin += grain) {
        run(begin, begin + grain < count ? begin + grain : count, user);
        uint64_t now = bench_ns();
        longest = now - last > longest ? now - last : longest;
        last = now;
    }
    saved_ns += last - start - longest;
    return true;
}
