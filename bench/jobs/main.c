#include "frame.h"
#include "work.h"

static const struct {
    const char *name;
    const Driver *driver; // null if it is not installed
} PEERS[] = {
    {"enkiTS",
#ifdef BENCH_HAS_ENKITS
     &ENKITS_DRIVER
#endif
    },
    {"Taskflow",
#ifdef BENCH_HAS_TASKFLOW
     &TASKFLOW_DRIVER
#endif
    },
    {"oneTBB",
#ifdef BENCH_HAS_ONETBB
     &ONETBB_DRIVER
#endif
    },
    {"OpenMP",
#ifdef BENCH_HAS_OPENMP
     &OPENMP_DRIVER
#endif
    },
};

static void race(Bench *bench, Workload workload, const char *name, const char *unit) {
    if (!bench_workload(bench, name, unit))
        return;
    bench_ours(bench, "Tandem", TANDEM_DRIVER.trials[workload], NULL);
    for (int i = 0; i < TD_COUNT(PEERS); i++)
        bench_peer(bench, PEERS[i].name, PEERS[i].driver ? PEERS[i].driver->trials[workload] : NULL, NULL);
    bench_measure(bench);
    bench_target(bench, "Tandem", NULL, 1);
}

int main(int argc, char **argv) {
    Bench *bench = bench_begin("jobs", argc, argv);
    bench_chart(bench, "jobs", "The overhead of jobs, on two threads");
    race(bench, WORKLOAD_EMPTY, "One producer submits 100,000 empty jobs and waits", "ns a job");
    race(bench, WORKLOAD_LOOP, "A loop over 1,024 floats in 4 chunks", "ns a loop");
    race(bench, WORKLOAD_GRAPH, "A prebuilt graph of 100 layers of 10 empty nodes", "µs a run");
    frame_benchmarks(bench);
    return bench_end(bench);
}
