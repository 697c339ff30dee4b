// The linker sends this program's calls of malloc(), calloc() and realloc() through the counter here.
#include "base/jobs_kit.h"

static atomic_int allocations;

void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *block, size_t size) __asm__("__real_realloc");
void *counted_malloc(size_t size) __asm__("__wrap_malloc");
void *counted_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *counted_realloc(void *block, size_t size) __asm__("__wrap_realloc");

void *counted_malloc(size_t size) {
    allocations++;
    return real_malloc(size);
}

void *counted_calloc(size_t count, size_t size) {
    allocations++;
    return real_calloc(count, size);
}

void *counted_realloc(void *block, size_t size) {
    allocations++;
    return real_realloc(block, size);
}

static void skip_range(int begin, int end, void *user) {
    (void)begin, (void)end, (void)user;
}

static void run_loop(void *jobs) {
    td_parallel_for(jobs, 1000, 1, skip_range, NULL);
}

static void run_frame(td_Jobs *jobs, td_Graph *graph) {
    td_JobCounter counter = {0};
    for (int i = 0; i < 100; i++) {
        td_jobs_submit(jobs, run_loop, jobs, &counter);
        td_jobs_submit_to(jobs, i % td_jobs_thread_count(jobs), run_loop, jobs, &counter);
    }
    td_graph_run(graph, jobs);
    td_jobs_wait(jobs, &counter);
}

POOL_TEST(a_warm_frame_allocates_nothing) {
    allocations = 0;
    td_Graph *graph = td_graph_create();
    for (int i = 0; i < 20; i++)
        td_graph_add(graph, NULL, run_loop, jobs);
    run_frame(jobs, graph);
    int warm = allocations;
    assert_true(warm > 0);
    for (int frame = 0; frame < 100; frame++)
        run_frame(jobs, graph);
    assert_int_equal(allocations, warm);
    td_graph_destroy(graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_warm_frame_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
