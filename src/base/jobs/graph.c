// A graph is kept free of cycles as it is built, and each run leaves it ready for the next.
#include "base/jobs/pool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NONE = -1,
    MOST_NODES = 1 << 30
};

// Each has a cache line to itself, since its predecessors write it.
typedef struct Node {
    _Alignas(TDI_CACHE_LINE) td_JobFunction *run;
    void *user;
    td_Graph *graph;
    char *name;
    int *successors;
    int successor_count;
    int predecessor_count;
    atomic_int pending; // predecessors that have yet to finish in this run
    int next;           // in a list of nodes that are ready to run, or to be searched
    int reached_from;   // during a search for a cycle; otherwise NONE
} Node;

struct td_Graph {
    void *node_block; // holds the nodes, wherever they are aligned
    Node *nodes;
    int node_count;
    bool running;
    td_Jobs *jobs;
    // Workers write the counter while they read the fields above.
    char apart[TDI_FALSE_SHARING_RANGE];
    td_JobCounter counter;
};

td_Graph *td_graph_create(void) {
    td_Graph *graph = calloc(1, sizeof *graph);
    if (!graph)
        td_error_set("td_graph_create: no memory");
    return graph;
}

static bool check_at_rest(const td_Graph *graph, const char *call) {
    if (graph && !graph->running)
        return true;
    td_error_set("%s: graph is %s; expected one that is not running", call, graph ? "running" : "null");
    return false;
}

bool td_graph_destroy(td_Graph *graph) {
    if (!graph)
        return true;
    if (!check_at_rest(graph, "td_graph_destroy"))
        return false;
    for (int i = 0; i < graph->node_count; i++) {
        free(graph->nodes[i].name);
        free(graph->nodes[i].successors);
    }
    free(graph->node_block);
    free(graph);
    return true;
}

// An array's capacity is the power of two at or above its count. Gives the next one when it is full, else 0.
static size_t next_capacity(int count) {
    return count == 0 ? 1 : count & (count - 1) ? 0 : 2 * (size_t)count;
}

static bool make_room_for_node(td_Graph *graph) {
    size_t capacity = next_capacity(graph->node_count);
    if (capacity == 0)
        return true;
    char *block = capacity <= MOST_NODES ? malloc((capacity + 1) * sizeof(Node)) : NULL;
    if (!block)
        return false;
    Node *nodes = (Node *)(block + (0 - (uintptr_t)block) % _Alignof(Node));
    if (graph->node_count > 0)
        memcpy(nodes, graph->nodes, graph->node_count * sizeof(Node));
    free(graph->node_block);
    graph->node_block = block;
    graph->nodes = nodes;
    return true;
}

int td_graph_add(td_Graph *graph, const char *name, td_JobFunction *run, void *user) {
    if (!check_at_rest(graph, "td_graph_add"))
        return 0;
    if (!run)
        return td_error_set("td_graph_add: run is null; expected a function");
    char number[24];
    snprintf(number, sizeof number, "node %d", graph->node_count + 1);
    char *copy = strdup(name ? name : number);
    if (!copy || !make_room_for_node(graph)) {
        free(copy);
        return td_error_set("td_graph_add: no memory for %s", number);
    }
    graph->nodes[graph->node_count] =
        (Node){.run = run, .user = user, .graph = graph, .name = copy, .reached_from = NONE};
    return ++graph->node_count;
}

static void report_cycle(const Node *nodes, int before, int after) {
    td_error_set("%s -> %s", nodes[before].name, nodes[after].name);
    for (int node = before; node != after;) {
        node = nodes[node].reached_from;
        td_error_set("%s -> %s", nodes[node].name, td_error());
    }
    td_error_set("td_graph_order: %s cannot run before %s, which would close the cycle %s",
                 nodes[before].name, nodes[after].name, td_error());
}

// Searches breadth first, so that the message shows the shortest cycle.
static bool check_no_cycle(Node *nodes, int before, int after) {
    if (before != after && nodes[before].predecessor_count == 0)
        return true;
    nodes[after].reached_from = after;
    nodes[after].next = NONE;
    for (int node = after, last = after; node != NONE; node = nodes[node].next) {
        for (int i = 0; i < nodes[node].successor_count; i++) {
            int successor = nodes[node].successors[i];
            if (nodes[successor].reached_from != NONE)
                continue;
            nodes[successor].reached_from = node;
            nodes[successor].next = NONE;
            nodes[last].next = successor;
            last = successor;
        }
    }
    bool closes = nodes[before].reached_from != NONE;
    if (closes)
        report_cycle(nodes, before, after);
    for (int node = after; node != NONE; node = nodes[node].next)
        nodes[node].reached_from = NONE;
    return !closes;
}

static bool check_node(const td_Graph *graph, int node, const char *parameter) {
    return (node >= 1 && node <= graph->node_count) ||
           td_error_set("td_graph_order: %s is %d; expected one of the graph's %d nodes, from 1", parameter,
                        node, graph->node_count);
}

bool td_graph_order(td_Graph *graph, int before, int after) {
    if (!check_at_rest(graph, "td_graph_order") || !check_node(graph, before, "before") ||
        !check_node(graph, after, "after") || !check_no_cycle(graph->nodes, before - 1, after - 1))
        return false;
    Node *first = &graph->nodes[before - 1], *second = &graph->nodes[after - 1];
    size_t capacity = next_capacity(first->successor_count);
    int *successors = capacity ? realloc(first->successors, capacity * sizeof(int)) : first->successors;
    if (!successors)
        return td_error_set("td_graph_order: no memory for another successor of %s", first->name);
    first->successors = successors;
    successors[first->successor_count++] = after - 1;
    atomic_store_explicit(&second->pending, ++second->predecessor_count, memory_order_relaxed);
    return true;
}

// True for the last predecessor to finish, which also winds the count up for the next run.
static bool arrive(Node *node) {
    if (atomic_load_explicit(&node->pending, memory_order_acquire) != 1 &&
        atomic_fetch_sub_explicit(&node->pending, 1, memory_order_acq_rel) != 1)
        return false;
    atomic_store_explicit(&node->pending, node->predecessor_count, memory_order_relaxed);
    return true;
}

static void run_node(void *user);

// The first ready node stays with this thread, in the list `*kept`; others are queued where they can be.
static void release(td_Graph *graph, tdi_Worker *self, int index, int *kept) {
    Node *node = &graph->nodes[index];
    if (*kept != NONE && self &&
        tdi_worker_submit(self, (tdi_Job){run_node, node, tdi_count_of(&graph->counter)}))
        return;
    node->next = *kept;
    *kept = index;
}

static void run_list(td_Graph *graph, tdi_Worker *self, int kept) {
    while (kept != NONE) {
        const Node *node = &graph->nodes[kept];
        kept = node->next;
        node->run(node->user);
        for (int i = 0; i < node->successor_count; i++)
            if (arrive(&graph->nodes[node->successors[i]]))
                release(graph, self, node->successors[i], &kept);
    }
}

static void run_node(void *user) {
    Node *node = user;
    td_Graph *graph = node->graph;
    node->next = NONE;
    run_list(graph, tdi_calling_worker(graph->jobs), (int)(node - graph->nodes));
}

bool td_graph_run(td_Graph *graph, td_Jobs *jobs) {
    if (!check_at_rest(graph, "td_graph_run"))
        return false;
    graph->running = true;
    graph->jobs = jobs;
    tdi_Worker *self = tdi_calling_worker(jobs);
    tdi_FloatMode mode = tdi_enter_work(self);
    int kept = NONE;
    for (int i = 0; i < graph->node_count; i++)
        if (graph->nodes[i].predecessor_count == 0)
            release(graph, self, i, &kept);
    run_list(graph, self, kept);
    if (self)
        tdi_worker_serve(self, tdi_count_of(&graph->counter), TDI_WAIT_FOR_JOBS);
    tdi_leave_work(self, mode);
    graph->running = false;
    return true;
}
