// What a worker does while it waits: its own jobs, then others' jobs, then others' loops, then nothing.
#include "base/jobs/pool.h"

#include "base/platform/clock.h"

enum {
    // An idle worker polls for as long as it has been awake, within these bounds, and then sleeps. So it
    // stays up through the serial parts of a busy tick, and drops off at once in a paused game.
    LEAST_SPIN_NS = 10000,
    MOST_SPIN_NS = 250000,
    CROWDED_SPIN_NS = 3000,
    // Each look costs the busy workers a cache miss, so looks grow apart, up to this.
    MOST_LOOK_INTERVAL_NS = 500,
    // The end of a loop is usually this near, and other work would delay what follows it.
    HELPER_GRACE_NS = 20000,
    // A theft that gives less work than it costs its victim makes the thief rest, twice as long each time.
    THEFT_COST_NS = 1000,
    STOLEN_JOB_COST_NS = 30,
    LEAST_REST_NS = 250,
    MOST_REST_NS = 8000,
};

// Either a job, the first of `job_count` that were stolen, or a place in a loop.
typedef struct Loot {
    tdi_Job job;
    int job_count;
    tdi_Worker *loop_owner;
    int loop_depth;
} Loot;

static uint64_t clamp(uint64_t value, uint64_t least, uint64_t most) {
    return value < least ? least : value > most ? most : value;
}

static bool is_zero(const tdi_Count *count) {
    return atomic_load_explicit(count, memory_order_acquire) == 0;
}

static void finish(tdi_Worker *self, tdi_Count *count, int64_t jobs) {
    TDI_ADD_ALONE(&self->finished, jobs);
    tdi_count_lower(self->pool, count, jobs);
}

// Goes on with the newest jobs while they have the same counter, and lowers it once for all. That delays no
// waiter, because the job being run would hold the counter up anyway.
static void run_batch(tdi_Worker *self, tdi_Job job) {
    for (int64_t done = 1;; done++) {
        job.run(job.user);
        const tdi_Job *next = tdi_deque_newest(&self->deque);
        if (!next || !job.count || next->count != job.count || tdi_inbox_has_jobs(&self->inbox) ||
            !tdi_deque_pop(&self->deque)) {
            finish(self, job.count, done);
            return;
        }
        job = *next;
    }
}

static bool run_bound_job(tdi_Worker *self) {
    tdi_Job job;
    if (!tdi_inbox_take(&self->inbox, NULL, &job))
        return false;
    job.run(job.user);
    finish(self, job.count, 1);
    return true;
}

bool tdi_worker_run_own(tdi_Worker *self) {
    if (run_bound_job(self))
        return true;
    const tdi_Job *job = tdi_deque_newest(&self->deque);
    if (!job || !tdi_deque_pop(&self->deque))
        return false;
    run_batch(self, *job);
    return true;
}

// Not inlined, so that its buffer is off the stack while nested jobs run.
__attribute__((noinline)) static bool steal_jobs(tdi_Worker *self, tdi_Worker *victim, Loot *loot) {
    tdi_Job stolen[TDI_MOST_STOLEN];
    int most = tdi_deque_reserve(&self->deque, TDI_MOST_STOLEN) ? TDI_MOST_STOLEN : 1;
    loot->job_count = tdi_deque_steal(&victim->deque, stolen, most);
    if (loot->job_count == 0)
        return false;
    loot->job = stolen[0];
    if (loot->job_count > 1)
        tdi_deque_push(&self->deque, stolen + 1, loot->job_count - 1);
    return true;
}

static bool join_loop(tdi_Worker *owner, Loot *loot) {
    loot->loop_depth = tdi_loop_join(owner);
    loot->loop_owner = loot->loop_depth >= 0 ? owner : NULL;
    return loot->loop_owner;
}

static bool look_round(tdi_Worker *self, bool for_jobs, Loot *loot) {
    td_Jobs *pool = self->pool;
    for (int i = 0, index = self->victim; i < pool->thread_count; i++) {
        tdi_Worker *victim = &pool->workers[index];
        if (victim != self && (for_jobs ? tdi_deque_has_jobs(&victim->deque) && steal_jobs(self, victim, loot)
                                        : join_loop(victim, loot))) {
            self->victim = index;
            return true;
        }
        index = index + 1 < pool->thread_count ? index + 1 : 0;
    }
    return false;
}

// Returns with loot, or when `awaited` is zero or there is work of the worker's own.
static void search(tdi_Worker *self, tdi_Count *awaited, tdi_WaitKind kind, Loot *loot) {
    bool takes_jobs = kind != TDI_WAIT_FOR_HELPERS;
    uint64_t start = tdi_clock_ns();
    uint64_t next_look = takes_jobs ? self->rest_until : start + HELPER_GRACE_NS;
    for (uint64_t now = start;; now = tdi_clock_ns()) {
        if (is_zero(awaited) || (takes_jobs && tdi_deque_newest(&self->deque)))
            return;
        if ((takes_jobs || now >= next_look) && tdi_inbox_has_jobs(&self->inbox))
            return;
        if (now < next_look) {
            tdi_spin_pause();
            continue;
        }
        if ((takes_jobs && look_round(self, true, loot)) || look_round(self, false, loot))
            return;
        uint64_t spin_ns = tdi_pool_crowded(self->pool, 0)
                               ? CROWDED_SPIN_NS
                               : clamp(start - self->woke_at, LEAST_SPIN_NS, MOST_SPIN_NS);
        next_look = now + clamp((now - start) / 4, 0, MOST_LOOK_INTERVAL_NS);
        if (now - start >= spin_ns) {
            tdi_worker_sleep(self, awaited, kind);
            start = tdi_clock_ns();
        }
    }
}

static void run_loot(tdi_Worker *self, const Loot *loot, const tdi_Count *awaited) {
    uint64_t start = tdi_clock_ns();
    if (loot->loop_owner)
        tdi_loop_help(self, loot->loop_owner, loot->loop_depth, awaited);
    else
        run_batch(self, loot->job);
    uint64_t end = tdi_clock_ns();
    bool paid = end - start >= THEFT_COST_NS + (uint64_t)loot->job_count * STOLEN_JOB_COST_NS;
    self->rest_ns = paid ? 0 : clamp(2 * self->rest_ns, LEAST_REST_NS, MOST_REST_NS);
    self->rest_until = end + self->rest_ns;
}

static void find_work(tdi_Worker *self, tdi_Count *awaited, tdi_WaitKind kind) {
    Loot loot = {0};
    atomic_fetch_or(&self->pool->idle, tdi_worker_bit(self));
    search(self, awaited, kind, &loot);
    atomic_fetch_and(&self->pool->idle, ~tdi_worker_bit(self));
    tdi_wake_successors(self->pool);
    if (loot.loop_owner || loot.job_count > 0)
        run_loot(self, &loot, awaited);
}

static void await_helpers(tdi_Worker *self, tdi_Count *awaited) {
    Loot loot = {0};
    search(self, awaited, TDI_WAIT_FOR_HELPERS, &loot);
    if (loot.loop_owner)
        run_loot(self, &loot, awaited);
    else if (!is_zero(awaited))
        run_bound_job(self);
}

void tdi_worker_serve(tdi_Worker *self, tdi_Count *awaited, tdi_WaitKind kind) {
    while (!is_zero(awaited)) {
        // A job may have changed the mode.
        tdi_float_mode_standard();
        if (kind == TDI_WAIT_FOR_HELPERS)
            await_helpers(self, awaited);
        else if (!tdi_worker_run_own(self) && !tdi_background_run_one(self->pool, awaited))
            find_work(self, awaited, kind);
    }
}
