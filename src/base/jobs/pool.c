// The life of a pool and of its threads.
#include "base/jobs/pool.h"

#include "base/platform/clock.h"
#include "base/platform/virtual_memory.h"

#include <stdio.h>

enum {
    DRAIN_POLL_NS = 50000
};

_Thread_local tdi_ThisThread tdi_this_thread;

int td_core_count(void) {
    return tdi_core_count();
}

static void worker_main(void *user) {
    tdi_Worker *self = user;
    tdi_this_thread = (tdi_ThisThread){self->pool, self};
    self->woke_at = tdi_clock_ns();
    tdi_worker_serve(self, &self->pool->alive, TDI_WAIT_FOR_WORK);
}

// The pool, its workers and their lanes are one zeroed block.
static td_Jobs *allocate_pool(int threads) {
    size_t lanes_at = sizeof(td_Jobs) + threads * sizeof(tdi_Worker);
    size_t lane_count = (size_t)threads * TDI_LOOP_DEPTH * threads, page = tdi_page_size();
    size_t size = (lanes_at + lane_count * sizeof(tdi_Lane) + page - 1) / page * page;
    td_Jobs *pool = tdi_virtual_reserve(size);
    if (!pool)
        return NULL;
    if (!tdi_virtual_commit(pool, size)) {
        tdi_virtual_release(pool, size);
        return NULL;
    }
    pool->size = size;
    pool->thread_count = threads;
    tdi_Lane *lanes = (tdi_Lane *)((char *)pool + lanes_at);
    for (int i = 0; i < threads; i++) {
        tdi_Worker *worker = &pool->workers[i];
        worker->pool = pool;
        worker->index = i;
        worker->victim = (i + 1) % threads;
        for (int depth = 0; depth < TDI_LOOP_DEPTH; depth++, lanes += threads)
            worker->loops[depth].lanes = lanes;
    }
    return pool;
}

// Workers 1 up to `started` have threads.
static void free_pool(td_Jobs *pool, int started) {
    TDI_PUBLISH(&pool->alive, 0);
    for (int i = 1; i < started; i++)
        tdi_wake_worker(&pool->workers[i]);
    for (int i = 1; i < started; i++)
        tdi_thread_join(&pool->workers[i].thread);
    tdi_background_stop(pool);
    for (int i = 0; i < pool->thread_count; i++) {
        tdi_ring_free(&pool->workers[i].deque.ring);
        tdi_ring_free(&pool->workers[i].inbox.ring);
    }
    tdi_ring_free(&pool->background.inbox.ring);
    tdi_virtual_release(pool, pool->size);
}

static bool allocate_queues(td_Jobs *pool) {
    for (int i = 0; i < pool->thread_count; i++)
        if (!tdi_deque_reserve(&pool->workers[i].deque, 1) ||
            !tdi_ring_grow(&pool->workers[i].inbox.ring, 0, 0))
            return false;
    return true;
}

static bool start_worker(tdi_Worker *worker) {
    char name[32];
    snprintf(name, sizeof name, "td worker %d", worker->index);
    return tdi_thread_start(&worker->thread, name, worker_main, worker);
}

static void take_first_seat(td_Jobs *pool) {
    pool->workers[0].thread = tdi_thread_current();
    atomic_store(&pool->owner_pinned, false);
    atomic_store(&pool->owner, &tdi_this_thread);
}

td_Jobs *td_jobs_create(int threads) {
    if (threads < 0 || threads > TD_MAX_THREADS) {
        td_error_set("td_jobs_create: threads is %d; expected 1 to %d, or 0 for one a core", threads,
                     TD_MAX_THREADS);
        return NULL;
    }
    int cores = threads == 1 ? 1 : tdi_core_count();
    if (threads == 0)
        threads = cores < TD_MAX_THREADS ? cores : TD_MAX_THREADS;
    td_Jobs *pool = allocate_pool(threads);
    if (!pool)
        return NULL;
    pool->core_count = cores;
    atomic_store(&pool->alive, 1);
    take_first_seat(pool);
    int started = allocate_queues(pool) ? 1 : 0;
    while (started > 0 && started < threads && start_worker(&pool->workers[started]))
        started++;
    if (started == threads)
        return pool;
    free_pool(pool, started);
    return NULL;
}

// A job is counted as submitted before it can finish, so with the finished ones read first, equal sums mean
// that nothing was running that could submit more.
static bool drained(const td_Jobs *pool) {
    int64_t balance = atomic_load(&pool->background.finished);
    for (int i = 0; i < pool->thread_count; i++)
        balance += atomic_load(&pool->workers[i].finished);
    for (int i = 0; i < pool->thread_count; i++)
        balance -= atomic_load(&pool->workers[i].submitted) + atomic_load(&pool->workers[i].inbox.added);
    return balance == atomic_load(&pool->background.inbox.added);
}

static bool check_outside_jobs(const td_Jobs *pool, const char *call) {
    if (tdi_this_thread.pool == pool || atomic_load(&pool->workers[0].calls) > 0)
        return td_error_set("%s: the pool is running work; expected a call from outside its jobs, while "
                            "worker 0 is not waiting",
                            call);
    return true;
}

bool td_jobs_adopt(td_Jobs *jobs) {
    if (!jobs || tdi_calling_worker(jobs) == &jobs->workers[0])
        return true;
    if (!check_outside_jobs(jobs, "td_jobs_adopt"))
        return false;
    take_first_seat(jobs);
    return true;
}

bool td_jobs_destroy(td_Jobs *jobs) {
    if (!jobs)
        return true;
    if (!check_outside_jobs(jobs, "td_jobs_destroy") || !td_jobs_adopt(jobs))
        return false;
    tdi_Worker *self = &jobs->workers[0];
    tdi_FloatMode mode = tdi_enter_work(self);
    while (!drained(jobs))
        if (!tdi_worker_run_own(self) && !tdi_background_run_one(jobs, NULL))
            tdi_sleep_ns(DRAIN_POLL_NS);
    tdi_leave_work(self, mode);
    if (atomic_load(&jobs->owner_pinned))
        tdi_thread_pin(&self->thread, -1);
    free_pool(jobs, jobs->thread_count);
    return true;
}

int td_jobs_thread_count(const td_Jobs *jobs) {
    return jobs ? jobs->thread_count : 1;
}

int td_jobs_worker(const td_Jobs *jobs) {
    const tdi_Worker *self = tdi_calling_worker((td_Jobs *)jobs);
    return self ? self->index : jobs ? -1 : 0;
}

bool tdi_check_worker(const td_Jobs *pool, int worker, const char *call) {
    int count = td_jobs_thread_count(pool);
    return (worker >= 0 && worker < count) ||
           td_error_set("%s: worker is %d; expected 0 to %d", call, worker, count - 1);
}

bool td_jobs_pin(td_Jobs *jobs, int worker, int core) {
    if (!tdi_check_worker(jobs, worker, "td_jobs_pin"))
        return false;
    tdi_Thread thread = jobs ? jobs->workers[worker].thread : tdi_thread_current();
    if (!tdi_thread_pin(&thread, core))
        return td_error_set("td_jobs_pin: %s", td_error());
    if (jobs && worker == 0)
        atomic_store(&jobs->owner_pinned, core >= 0);
    return true;
}
