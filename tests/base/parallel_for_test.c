#include "base/jobs_kit.h"

#include <limits.h>

enum {
    MOST = 5000
};

typedef struct Cover {
    int count, grain;
    int visits[MOST];
    atomic_int bad_ranges;
    _Atomic int64_t total;
} Cover;

static void measure_range(int begin, int end, void *user) {
    Cover *cover = user;
    atomic_fetch_add(&cover->bad_ranges,
                     begin < 0 || begin >= end || end > cover->count || begin % cover->grain != 0);
    atomic_fetch_add(&cover->total, end - begin);
}

static void visit_range(int begin, int end, void *user) {
    Cover *cover = user;
    measure_range(begin, end, cover);
    for (int i = begin; i < end; i++)
        cover->visits[i]++;
}

POOL_TEST(ranges_cover_every_index_once) {
    const int counts[] = {0, 1, 2, 3, 7, 8, 9, 63, 64, 65, 1000, 1025, MOST};
    const int grains[] = {1, 2, 3, 16, 64, 999, MOST, INT_MAX};
    static Cover cover;
    for (int round = 0; round < 10 * TD_COUNT(counts) * TD_COUNT(grains); round++) {
        cover = (Cover){counts[round % TD_COUNT(counts)], grains[round % TD_COUNT(grains)]};
        assert_ok(td_parallel_for(jobs, cover.count, cover.grain, visit_range, &cover));
        assert_int_equal(cover.bad_ranges, 0);
        int once = 0;
        for (int i = 0; i < cover.count; i++)
            once += cover.visits[i] == 1;
        assert_int_equal(once, cover.count);
    }
}

POOL_TEST(the_largest_count_does_not_overflow) {
    const int grains[] = {1, 1000, INT_MAX / 2, INT_MAX - 1};
    static Cover cover;
    for (int i = 0; i < TD_COUNT(grains); i++) {
        cover = (Cover){INT_MAX, grains[i]};
        td_parallel_for(jobs, cover.count, cover.grain, measure_range, &cover);
        assert_int_equal(cover.bad_ranges, 0);
        assert_int_equal(cover.total, INT_MAX);
    }
}

typedef struct Tree {
    td_Jobs *jobs;
    int depth;
    int leaves[2];
} Tree;

static void count_leaves(int begin, int end, void *user) {
    Tree *tree = user;
    for (int i = begin; i < end; i++) {
        Tree child = {tree->jobs, tree->depth - 1, {1, 0}};
        if (child.depth > 0)
            td_parallel_for(tree->jobs, 2, 1, count_leaves, &child);
        tree->leaves[i] = child.leaves[0] + child.leaves[1];
    }
}

static void count_tree(void *user) {
    Tree *tree = user;
    td_parallel_for(tree->jobs, 2, 1, count_leaves, tree);
}

POOL_TEST(loops_nest_to_any_depth_inside_jobs) {
    Tree trees[6];
    td_JobCounter counter = {0};
    for (int i = 0; i < TD_COUNT(trees); i++) {
        trees[i] = (Tree){jobs, 13};
        td_jobs_submit(jobs, count_tree, &trees[i], &counter);
    }
    td_jobs_wait(jobs, &counter);
    for (int i = 0; i < TD_COUNT(trees); i++)
        assert_int_equal(trees[i].leaves[0] + trees[i].leaves[1], 1 << 13);
}

// A loop in a pool of two whose first ranges wait for each other, so that both workers take part.
typedef struct Pair {
    td_Jobs *jobs;
    atomic_int arrived;
    int first_begin[2], items[2];
    void (*helper_does)(struct Pair *pair);
    td_JobCounter counter;
    atomic_int progress;
    int job_worker;
} Pair;

static void run_pair_range(int begin, int end, void *user) {
    Pair *pair = user;
    int worker = td_jobs_worker(pair->jobs);
    if (pair->items[worker] == 0) {
        pair->first_begin[worker] = begin;
        atomic_fetch_add(&pair->arrived, 1);
        await_value(&pair->arrived, 2);
        if (worker == 1 && pair->helper_does)
            pair->helper_does(pair);
    }
    pair->items[worker] += end - begin;
    atomic_fetch_add(&pair->progress, end - begin);
}

static void run_pair(Pair *pair) {
    pair->jobs = td_jobs_create(2);
    tdi_sleep_ns(1000000);
    td_parallel_for(pair->jobs, 1000, 1, run_pair_range, pair);
    td_jobs_destroy(pair->jobs);
}

TEST(each_worker_starts_on_its_own_share) {
    Pair pair = {0};
    run_pair(&pair);
    assert_int_equal(pair.first_begin[0], 0);
    assert_int_equal(pair.first_begin[1], 500);
}

static void stall(Pair *pair) {
    await_value(&pair->progress, 800);
}

TEST(the_share_of_a_slow_worker_is_taken_over) {
    Pair pair = {.helper_does = stall};
    run_pair(&pair);
    assert_in_range(pair.items[0], 800, 999);
}

static void note_worker(void *user) {
    Pair *pair = user;
    pair->job_worker = td_jobs_worker(pair->jobs);
}

static void queue_a_job_and_linger(Pair *pair) {
    td_jobs_submit(pair->jobs, note_worker, pair, &pair->counter);
    tdi_sleep_ns(20000000);
    td_jobs_wait(pair->jobs, &pair->counter);
}

TEST(the_end_of_a_loop_picks_up_no_job) {
    Pair pair = {.helper_does = queue_a_job_and_linger, .job_worker = -1};
    run_pair(&pair);
    assert_int_equal(pair.job_worker, 1);
}

static void wait_for_the_caller(Pair *pair) {
    tdi_sleep_ns(2000000);
    td_jobs_submit_to(pair->jobs, 0, note_worker, pair, &pair->counter);
    while (!td_jobs_done(&pair->counter))
        tdi_sleep_ns(50000);
}

TEST(the_end_of_a_loop_runs_bound_jobs) {
    Pair pair = {.helper_does = wait_for_the_caller, .job_worker = -1};
    run_pair(&pair);
    assert_int_equal(pair.job_worker, 0);
}

TEST(misuse_is_refused) {
    assert_refused(td_parallel_for(NULL, -1, 1, visit_range, NULL), "count is -1; expected 0 or more");
    assert_refused(td_parallel_for(NULL, 1, 0, visit_range, NULL), "grain is 0; expected 1 or more");
    assert_refused(td_parallel_for(NULL, 1, 1, NULL, NULL), "run is null");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_cover_every_index_once),
        cmocka_unit_test(the_largest_count_does_not_overflow),
        cmocka_unit_test(loops_nest_to_any_depth_inside_jobs),
        cmocka_unit_test(each_worker_starts_on_its_own_share),
        cmocka_unit_test(the_share_of_a_slow_worker_is_taken_over),
        cmocka_unit_test(the_end_of_a_loop_picks_up_no_job),
        cmocka_unit_test(the_end_of_a_loop_runs_bound_jobs),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
