// What the tests of jobs, loops and graphs share.
#pragma once

#include "support/test.h"

#include "base/platform/clock.h"
#include "base/platform/thread.h"
#include "tandem/jobs.h"

// 0 stands for no pool.
static const int POOL_SIZES[] = {0, 1, 2, 3, 8};

static inline void with_each_pool(void (*check)(td_Jobs *jobs)) {
    for (int i = 0; i < TD_COUNT(POOL_SIZES); i++) {
        td_Jobs *jobs = POOL_SIZES[i] ? td_jobs_create(POOL_SIZES[i]) : NULL;
        assert_int_equal(td_jobs_thread_count(jobs), POOL_SIZES[i] ? POOL_SIZES[i] : 1);
        check(jobs);
        assert_ok(td_jobs_destroy(jobs));
    }
}

// Defines a test whose body runs once for each size of pool, as `jobs`.
#define POOL_TEST(name)                   \
    static void name##_in(td_Jobs *jobs); \
    TEST(name) {                          \
        with_each_pool(name##_in);        \
    }                                     \
    static void name##_in(td_Jobs *jobs)

static inline void await_value(atomic_int *value, int least) {
    while (atomic_load(value) < least)
        tdi_sleep_ns(50000);
}
