// The work that every contender is given, and the way that it is timed.
#pragma once

#include "harness.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THREADS = 2,
    EMPTY_JOBS = 100000,
    LOOP_FLOATS = 1024,
    LOOP_CHUNKS = 4,
    LOOP_CHUNK = LOOP_FLOATS / LOOP_CHUNKS,
    LOOP_CALLS = 20000,
    GRAPH_LAYERS = 100,
    GRAPH_WIDTH = 10,
    GRAPH_NODES = GRAPH_LAYERS * GRAPH_WIDTH,
};

// The body of an empty job and of a graph's node. It is compiled apart, so that no job is optimised away.
void work_nothing(void *unused);

// Adds 1 to a range of the loop's floats.
void work_add(int begin, int end, void *unused);

// Each node from the second layer on has two predecessors, `which` 0 and 1.
int work_predecessor(int node, int which);

// That graph for Tandem. Each node's `user` is `stride` bytes after that of the one before.
td_Graph *work_graph(td_JobFunction *run, void *user, size_t stride);

typedef void WorkPass(void *user);

// Each warms up, times several passes and returns the figure of the chart. A pass submits EMPTY_JOBS jobs and
// waits; or makes LOOP_CALLS loops, whose sums are then checked; or runs the graph once.
double work_time_empty(WorkPass *pass, void *user);
double work_time_loop(WorkPass *pass, void *user);
double work_time_graph(WorkPass *pass, void *user);

typedef enum Workload {
    WORKLOAD_EMPTY,
    WORKLOAD_LOOP,
    WORKLOAD_GRAPH,
    WORKLOAD_COUNT
} Workload;

typedef struct Driver {
    BenchTrial *trials[WORKLOAD_COUNT];
} Driver;

extern const Driver TANDEM_DRIVER, ENKITS_DRIVER, TASKFLOW_DRIVER, ONETBB_DRIVER, OPENMP_DRIVER;

#ifdef __cplusplus
}

template <typename Pass> double work_time(double (*timer)(WorkPass *, void *), Pass pass) {
    return timer([](void *user) { (*static_cast<Pass *>(user))(); }, &pass);
}
#endif
