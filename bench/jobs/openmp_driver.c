#include "work.h"

#include <omp.h>

static double time_in_team(double (*timer)(WorkPass *, void *), WorkPass *pass) {
#pragma omp parallel num_threads(THREADS)
    bench_pin(omp_get_thread_num());
    double cost = timer(pass, NULL);
    omp_pause_resource_all(omp_pause_soft);
    return cost;
}

static void empty_pass(void *unused) {
    (void)unused;
#pragma omp parallel num_threads(THREADS)
#pragma omp single nowait
    for (int i = 0; i < EMPTY_JOBS; i++) {
#pragma omp task
        work_nothing(NULL);
    }
}

static double empty_trial(void *unused) {
    (void)unused;
    return time_in_team(work_time_empty, empty_pass);
}

// One region round all the loops, which leaves only a barrier between them.
static void loop_pass(void *unused) {
    (void)unused;
#pragma omp parallel num_threads(THREADS)
    for (int call = 0; call < LOOP_CALLS; call++) {
#pragma omp for schedule(static)
        for (int chunk = 0; chunk < LOOP_CHUNKS; chunk++)
            work_add(chunk * LOOP_CHUNK, (chunk + 1) * LOOP_CHUNK, NULL);
    }
}

static double loop_trial(void *unused) {
    (void)unused;
    return time_in_team(work_time_loop, loop_pass);
}

// OpenMP cannot keep a graph, so each pass states it again.
static void graph_pass(void *unused) {
    (void)unused;
    static char nodes[GRAPH_NODES + GRAPH_WIDTH] __attribute__((unused));
#pragma omp parallel num_threads(THREADS)
#pragma omp single nowait
    for (int node = GRAPH_WIDTH; node < GRAPH_NODES + GRAPH_WIDTH; node++) {
#pragma omp task depend(in                                                                    \
                        : nodes[work_predecessor(node, 0)], nodes[work_predecessor(node, 1)]) \
    depend(out                                                                                \
           : nodes[node])
        work_nothing(NULL);
    }
}

static double graph_trial(void *unused) {
    (void)unused;
    return time_in_team(work_time_graph, graph_pass);
}

const Driver OPENMP_DRIVER = {{empty_trial, loop_trial, graph_trial}};
