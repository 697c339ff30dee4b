#include "work.h"

#include <string.h>

enum {
    EMPTY_PASSES = 3,
    LOOP_PASSES = 3,
    GRAPH_PASSES = 200
};

static _Alignas(128) float floats[LOOP_FLOATS];

void work_nothing(void *unused) {
    (void)unused;
}

void work_add(int begin, int end, void *unused) {
    (void)unused;
    for (int i = begin; i < end; i++)
        floats[i] += 1;
}

int work_predecessor(int node, int which) {
    return (node / GRAPH_WIDTH - 1) * GRAPH_WIDTH + (node + which) % GRAPH_WIDTH;
}

td_Graph *work_graph(td_JobFunction *run, void *user, size_t stride) {
    td_Graph *graph = td_graph_create();
    int nodes[GRAPH_NODES];
    for (int node = 0; node < GRAPH_NODES; node++) {
        nodes[node] = td_graph_add(graph, NULL, run, user ? (char *)user + node * stride : NULL);
        for (int which = 0; which < 2 && node >= GRAPH_WIDTH; which++)
            bench_require(td_graph_order(graph, nodes[work_predecessor(node, which)], nodes[node]), "%s",
                          td_error());
    }
    return graph;
}

// A third as many passes again go first, untimed.
static double ns_a_pass(WorkPass *pass, void *user, int passes) {
    for (int i = 0; i < passes / 3; i++)
        pass(user);
    uint64_t start = bench_ns();
    for (int i = 0; i < passes; i++)
        pass(user);
    return (double)(bench_ns() - start) / passes;
}

double work_time_empty(WorkPass *pass, void *user) {
    return ns_a_pass(pass, user, EMPTY_PASSES) / EMPTY_JOBS;
}

double work_time_loop(WorkPass *pass, void *user) {
    memset(floats, 0, sizeof floats);
    double ns = ns_a_pass(pass, user, LOOP_PASSES);
    int expected = (LOOP_PASSES / 3 + LOOP_PASSES) * LOOP_CALLS;
    for (int i = 0; i < LOOP_FLOATS; i++)
        bench_require(floats[i] == (float)expected, "float %d is %g; expected %d", i, floats[i], expected);
    return ns / LOOP_CALLS;
}

double work_time_graph(WorkPass *pass, void *user) {
    return ns_a_pass(pass, user, GRAPH_PASSES) / 1000;
}
