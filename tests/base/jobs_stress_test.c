// Seeded trees that mix every way of starting work. Their results are in plain memory, so that
// ThreadSanitizer also checks that each wait orders what it promises to.
#include "base/jobs_kit.h"

#include "tandem/random.h"

enum {
    MOST_CHILDREN = 4,
    DEPTH = 6,
    TREES = 60
};

typedef enum Way {
    BY_JOBS,
    BY_BOUND_JOBS,
    BY_LOOP,
    BY_GRAPH,
    BY_BACKGROUND,
    WAY_COUNT
} Way;

typedef struct Branch {
    td_Jobs *jobs;
    uint64_t seed;
    int depth;
    uint64_t result;
} Branch;

static void grow(void *user);

static void grow_range(int begin, int end, void *children) {
    for (int i = begin; i < end; i++)
        grow((Branch *)children + i);
}

static void grow_children(td_Jobs *jobs, Way way, Branch *children, int count) {
    td_JobCounter counter = {0};
    td_Graph *graph = way == BY_GRAPH ? td_graph_create() : NULL;
    for (int i = 0; i < count; i++) {
        int worker = (int)(children[i].seed % (uint64_t)td_jobs_thread_count(jobs));
        if (way == BY_JOBS)
            td_jobs_submit(jobs, grow, &children[i], &counter);
        else if (way == BY_BOUND_JOBS)
            td_jobs_submit_to(jobs, worker, grow, &children[i], &counter);
        else if (way == BY_BACKGROUND)
            td_jobs_submit_background(jobs, grow, &children[i], &counter);
        else if (way == BY_GRAPH && td_graph_add(graph, NULL, grow, &children[i]) > 2)
            td_graph_order(graph, 1, i + 1);
    }
    if (way == BY_LOOP)
        td_parallel_for(jobs, count, 1, grow_range, children);
    if (way == BY_GRAPH)
        td_graph_run(graph, jobs);
    td_graph_destroy(graph);
    td_jobs_wait(jobs, &counter);
}

static void grow(void *user) {
    Branch *branch = user;
    td_Random random = td_random_stream(branch->seed);
    branch->result = td_random_u64(&random);
    // Now and then a branch is slow, so that other workers run dry and fall asleep.
    if (branch->jobs && branch->result % 128 == 0)
        tdi_sleep_ns(300000);
    if (branch->depth == 0)
        return;
    Branch children[MOST_CHILDREN];
    int count = 1 + (int)(td_random_u32(&random) % MOST_CHILDREN);
    for (int i = 0; i < count; i++)
        children[i] = (Branch){branch->jobs, td_random_u64(&random), branch->depth - 1};
    grow_children(branch->jobs, (Way)(td_random_u32(&random) % WAY_COUNT), children, count);
    for (int i = 0; i < count; i++)
        branch->result = branch->result * 31 + children[i].result;
}

POOL_TEST(mixed_work_gives_the_serial_result) {
    for (uint64_t seed = 0; jobs && seed < TREES; seed++) {
        Branch serial = {NULL, seed, DEPTH}, parallel = {jobs, seed, DEPTH};
        grow(&serial);
        grow(&parallel);
        assert_int_equal(parallel.result, serial.result);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mixed_work_gives_the_serial_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
