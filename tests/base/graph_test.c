#include "base/jobs_kit.h"

#include "tandem/random.h"

enum {
    NODES = 300,
    MOST_BEFORE = 4
};

typedef struct Step {
    int runs;
    int early_runs;
    int before_count;
    const struct Step *before[MOST_BEFORE];
} Step;

static void take_step(void *user) {
    Step *step = user;
    step->runs++;
    for (int i = 0; i < step->before_count; i++)
        step->early_runs += step->before[i]->runs != step->runs;
}

static bool precedes(const Step *steps, int first, int second, bool *seen) {
    bool found = first == second;
    if (!seen[second]) {
        seen[second] = true;
        for (int i = 0; !found && i < steps[second].before_count; i++)
            found = precedes(steps, first, (int)(steps[second].before[i] - steps), seen);
    }
    return found;
}

// Edges go in any direction, and a plain search says which of them must be refused.
static td_Graph *random_graph(Step *steps, uint64_t seed) {
    td_Random random = td_random_stream(seed);
    td_Graph *graph = td_graph_create();
    for (int i = 0; i < NODES; i++) {
        steps[i] = (Step){0};
        assert_int_equal(td_graph_add(graph, NULL, take_step, &steps[i]), i + 1);
    }
    for (int edge = 0; edge < 3 * NODES; edge++) {
        int before = (int)(td_random_u32(&random) % NODES), after = (int)(td_random_u32(&random) % NODES);
        if (steps[after].before_count == MOST_BEFORE)
            continue;
        bool seen[NODES] = {0};
        bool allowed = !precedes(steps, after, before, seen);
        assert_int_equal(td_graph_order(graph, before + 1, after + 1), allowed);
        if (allowed)
            steps[after].before[steps[after].before_count++] = &steps[before];
    }
    return graph;
}

POOL_TEST(nodes_run_once_and_after_their_predecessors) {
    enum {
        RUNS = 100
    };
    static Step steps[NODES];
    for (uint64_t seed = 0; seed < 4; seed++) {
        td_Graph *graph = random_graph(steps, seed);
        for (int run = 0; run < RUNS; run++)
            assert_ok(td_graph_run(graph, jobs));
        for (int i = 0; i < NODES; i++) {
            assert_int_equal(steps[i].runs, RUNS);
            assert_int_equal(steps[i].early_runs, 0);
        }
        assert_ok(td_graph_destroy(graph));
    }
}

POOL_TEST(a_graph_grows_from_empty_to_a_long_chain_between_runs) {
    enum {
        LENGTH = 50000
    };
    Step step = {0};
    td_Graph *graph = td_graph_create();
    assert_ok(td_graph_run(graph, jobs));
    for (int node = 1; node <= LENGTH; node++) {
        td_graph_add(graph, NULL, take_step, &step);
        assert_ok(node == 1 || td_graph_order(graph, node - 1, node));
        if (node % (LENGTH / 2) == 0)
            td_graph_run(graph, jobs);
    }
    assert_int_equal(step.runs, LENGTH / 2 + LENGTH);
    td_graph_destroy(graph);
}

static void meet(void *user) {
    atomic_fetch_add((atomic_int *)user, 1);
    await_value(user, 3);
}

TEST(independent_nodes_run_together) {
    td_Jobs *jobs = td_jobs_create(3);
    td_Graph *graph = td_graph_create();
    atomic_int arrived = 0;
    Step step = {0};
    int root = td_graph_add(graph, "root", take_step, &step);
    for (int i = 0; i < 3; i++)
        td_graph_order(graph, root, td_graph_add(graph, "branch", meet, &arrived));
    td_graph_run(graph, jobs);
    assert_int_equal(arrived, 3);
    td_graph_destroy(graph);
    td_jobs_destroy(jobs);
}

TEST(a_cycle_is_refused_by_name) {
    td_Graph *graph = td_graph_create();
    Step step = {0};
    int cull = td_graph_add(graph, "cull", take_step, &step);
    int unnamed = td_graph_add(graph, NULL, take_step, &step);
    int draw = td_graph_add(graph, "draw", take_step, &step);
    td_graph_order(graph, cull, unnamed);
    td_graph_order(graph, unnamed, draw);
    assert_refused(td_graph_order(graph, draw, cull),
                   "draw cannot run before cull, which would close the cycle cull -> node 2 -> draw -> cull");
    assert_refused(td_graph_order(graph, cull, cull), "the cycle cull -> cull");
    td_graph_run(graph, NULL);
    assert_int_equal(step.runs, 3);
    td_graph_destroy(graph);
}

static void meddle(void *user) {
    assert_refused(td_graph_add(user, NULL, meddle, NULL), "td_graph_add: graph is running");
    assert_refused(td_graph_order(user, 1, 1), "td_graph_order: graph is running");
    assert_refused(td_graph_run(user, NULL), "td_graph_run: graph is running");
    assert_refused(td_graph_destroy(user), "td_graph_destroy: graph is running");
}

TEST(misuse_is_refused) {
    td_Graph *graph = td_graph_create();
    assert_refused(td_graph_add(NULL, NULL, meddle, NULL), "graph is null");
    assert_refused(td_graph_run(NULL, NULL), "graph is null");
    assert_refused(td_graph_add(graph, NULL, NULL, NULL), "run is null");
    assert_int_equal(td_graph_add(graph, NULL, meddle, graph), 1);
    assert_refused(td_graph_order(graph, 0, 1), "before is 0; expected one of the graph's 1 nodes");
    assert_refused(td_graph_order(graph, 1, 2), "after is 2");
    assert_ok(td_graph_run(graph, NULL));
    td_graph_destroy(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_run_once_and_after_their_predecessors),
        cmocka_unit_test(a_graph_grows_from_empty_to_a_long_chain_between_runs),
        cmocka_unit_test(independent_nodes_run_together),
        cmocka_unit_test(a_cycle_is_refused_by_name),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
