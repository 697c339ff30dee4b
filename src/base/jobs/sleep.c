// Who sleeps, and who is woken.
//
// A wake-up costs its sender microseconds, so new work wakes nobody while an idle worker is still looking.
// That worker takes on the duty: when it stops looking, it wakes others if work is left.
#include "base/jobs/pool.h"

#include "base/platform/clock.h"

// Each worker that finds work wakes this many more, so a whole pool is up in a logarithmic number of steps.
enum {
    FAN_OUT = 2
};

static bool any_jobs(const td_Jobs *pool) {
    for (int i = 0; i < pool->thread_count; i++)
        if (tdi_deque_has_jobs(&pool->workers[i].deque))
            return true;
    return false;
}

static bool any_loop(const td_Jobs *pool, const tdi_Worker *except) {
    for (int i = 0; i < pool->thread_count; i++)
        for (int depth = 0; depth < TDI_LOOP_DEPTH && &pool->workers[i] != except; depth++)
            if (atomic_load(&pool->workers[i].loop_states[depth]) & TDI_LOOP_OPEN)
                return true;
    return false;
}

bool tdi_pool_crowded(const td_Jobs *pool, int more) {
    if (pool->thread_count <= pool->core_count)
        return false;
    int awake = pool->thread_count - __builtin_popcountll(atomic_load(&pool->asleep)) + more;
    // Two may always be awake, so that a pool on one core still shares its loops when asked to.
    return awake > pool->core_count && awake > 2;
}

void tdi_worker_sleep(tdi_Worker *self, const tdi_Count *awaited, tdi_WaitKind kind) {
    td_Jobs *pool = self->pool;
    tdi_WorkerSet bit = tdi_worker_bit(self);
    unsigned alarm = atomic_load(&self->alarm);
    if (kind != TDI_WAIT_FOR_WORK) {
        atomic_store(&self->awaited, awaited);
        atomic_fetch_or(&pool->asleep_in_wait, bit);
    }
    atomic_fetch_or(&pool->asleep, bit);
    bool has_news = atomic_load(awaited) == 0 || tdi_inbox_has_jobs(&self->inbox) || any_loop(pool, self);
    bool jobs_left = kind != TDI_WAIT_FOR_HELPERS && any_jobs(pool);
    if (!has_news && !jobs_left) {
        tdi_futex_wait(&self->alarm, alarm);
        self->woke_at = tdi_clock_ns();
    }
    atomic_fetch_and(&pool->asleep, ~bit);
    if (kind != TDI_WAIT_FOR_WORK)
        atomic_fetch_and(&pool->asleep_in_wait, ~bit);
    // Jobs that could not be stolen may be behind a thief that has lost its core.
    if (jobs_left && !has_news)
        tdi_thread_yield();
}

void tdi_outsider_wait(td_Jobs *pool, tdi_Count *awaited) {
    atomic_fetch_add(&pool->outsiders_asleep, 1);
    for (;;) {
        unsigned alarm = atomic_load(&pool->outsider_alarm);
        if (atomic_load(awaited) == 0)
            break;
        if (!tdi_background_run_one(pool, awaited))
            tdi_futex_wait(&pool->outsider_alarm, alarm);
    }
    atomic_fetch_sub(&pool->outsiders_asleep, 1);
}

void tdi_wake_outsiders(td_Jobs *pool) {
    if (atomic_load(&pool->outsiders_asleep) > 0) {
        atomic_fetch_add(&pool->outsider_alarm, 1);
        tdi_futex_wake_all(&pool->outsider_alarm);
    }
}

void tdi_wake_worker(tdi_Worker *worker) {
    _Atomic tdi_WorkerSet *asleep = &worker->pool->asleep;
    tdi_WorkerSet bit = tdi_worker_bit(worker);
    if ((atomic_load(asleep) & bit) && (atomic_fetch_and(asleep, ~bit) & bit)) {
        atomic_fetch_add(&worker->alarm, 1);
        tdi_futex_wake_one(&worker->alarm);
    }
}

// The lowest numbers go first, so that light work keeps to the same few workers and their caches.
static void wake_some(td_Jobs *pool, int most, bool for_loop) {
    tdi_WorkerSet asleep = atomic_load(&pool->asleep), idle = atomic_load(&pool->idle);
    if (idle & ~asleep)
        return;
    // A loop is finished by its caller in any case, so it wakes only those for whom there is a core.
    for (tdi_WorkerSet able = for_loop ? asleep : asleep & idle; able && most > 0; able &= able - 1, most--) {
        if (for_loop && tdi_pool_crowded(pool, 1))
            return;
        tdi_wake_worker(&pool->workers[__builtin_ctzll(able)]);
    }
}

void tdi_wake_for_job(td_Jobs *pool) {
    wake_some(pool, 1, false);
}

void tdi_wake_for_loop(td_Jobs *pool) {
    wake_some(pool, 1, true);
}

void tdi_wake_successors(td_Jobs *pool) {
    if (!atomic_load(&pool->asleep))
        return;
    if (any_jobs(pool))
        wake_some(pool, FAN_OUT, false);
    else if (any_loop(pool, NULL))
        wake_some(pool, FAN_OUT, true);
}

void tdi_count_lower(td_Jobs *pool, tdi_Count *count, int64_t amount) {
    if (!count || atomic_fetch_sub(count, amount) != amount)
        return;
    for (tdi_WorkerSet waiting = atomic_load(&pool->asleep_in_wait); waiting; waiting &= waiting - 1) {
        tdi_Worker *worker = &pool->workers[__builtin_ctzll(waiting)];
        if (atomic_load(&worker->awaited) == count)
            tdi_wake_worker(worker);
    }
    tdi_wake_outsiders(pool);
}
