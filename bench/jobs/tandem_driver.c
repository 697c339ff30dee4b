#include "work.h"

typedef struct Rig {
    td_Jobs *jobs;
    td_Graph *graph;
} Rig;

static double time_in_pool(double (*timer)(WorkPass *, void *), WorkPass *pass, td_Graph *graph) {
    Rig rig = {bench_jobs_create(THREADS), graph};
    double cost = timer(pass, &rig);
    td_jobs_destroy(rig.jobs);
    td_graph_destroy(graph);
    return cost;
}

static void empty_pass(void *user) {
    const Rig *rig = user;
    td_JobCounter counter = {0};
    for (int i = 0; i < EMPTY_JOBS; i++)
        td_jobs_submit(rig->jobs, work_nothing, NULL, &counter);
    td_jobs_wait(rig->jobs, &counter);
}

static double empty_trial(void *unused) {
    (void)unused;
    return time_in_pool(work_time_empty, empty_pass, NULL);
}

static void loop_pass(void *user) {
    const Rig *rig = user;
    for (int call = 0; call < LOOP_CALLS; call++)
        td_parallel_for(rig->jobs, LOOP_FLOATS, LOOP_CHUNK, work_add, NULL);
}

static double loop_trial(void *unused) {
    (void)unused;
    return time_in_pool(work_time_loop, loop_pass, NULL);
}

static void graph_pass(void *user) {
    const Rig *rig = user;
    td_graph_run(rig->graph, rig->jobs);
}

static double graph_trial(void *unused) {
    (void)unused;
    return time_in_pool(work_time_graph, graph_pass, work_graph(work_nothing, NULL, 0));
}

const Driver TANDEM_DRIVER = {{empty_trial, loop_trial, graph_trial}};
