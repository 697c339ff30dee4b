// The inside of a td_Jobs. Fields are grouped by who writes them, and the groups share no cache line.
//
// Atomics with no stated order are sequentially consistent on purpose: a thread publishes work and then
// looks for sleepers, while a sleeper publishes itself and then looks for work, so one must see the other.
#pragma once

#include "base/jobs/deque.h"
#include "base/jobs/inbox.h"
#include "base/profile/zone.h"

#define TDI_APART _Alignas(TDI_FALSE_SHARING_RANGE)

// Loops nested deeper than this on one thread are not shared.
#define TDI_LOOP_DEPTH 8

// A loop's state is the number of its helpers, plus this while more may join.
#define TDI_LOOP_OPEN (INT64_C(1) << 32)

// One bit a worker.
typedef uint64_t tdi_WorkerSet;

// What is left of one worker's share of a loop, in grains: the first in the low half, the end in the high.
typedef struct tdi_Lane {
    TDI_APART _Atomic uint64_t left;
} tdi_Lane;

typedef struct tdi_Loop {
    td_RangeFunction *run;
    void *user;
    int count, grain;
    uint32_t least_bite; // in grains
    tdi_Lane *lanes;     // one a worker
    tdi_LoopLabel label;
} tdi_Loop;

typedef struct tdi_Worker {
    // Constant.
    TDI_APART td_Jobs *pool;
    int index;
    tdi_Thread thread;

    // Written by the worker alone.
    TDI_APART _Atomic int64_t submitted;
    _Atomic int64_t finished;
    atomic_int calls; // waits and loops under way
    int loop_depth;
    int victim;          // where the last theft was made
    uint64_t woke_at;    // all times are from tdi_clock_ns()
    uint64_t rest_until; // no theft before this
    uint64_t rest_ns;

    // Watched by thieves.
    TDI_APART tdi_Deque deque;
    TDI_APART tdi_Count loop_states[TDI_LOOP_DEPTH];
    TDI_APART tdi_Loop loops[TDI_LOOP_DEPTH];

    // Written by those who have news for the worker.
    TDI_APART tdi_Inbox inbox;
    atomic_uint alarm;
    _Atomic(const tdi_Count *) awaited;
} tdi_Worker;

typedef struct tdi_Background {
    tdi_Inbox inbox;
    _Atomic int64_t finished;
    atomic_uint alarm;
    tdi_Mutex start_lock;
    int thread_count;
    tdi_Thread threads[TD_MAX_THREADS];
} tdi_Background;

struct td_Jobs {
    // Seldom written.
    int thread_count;
    int core_count;
    size_t size;
    _Atomic(const void *) owner; // the tdi_this_thread of worker 0
    atomic_bool owner_pinned;
    tdi_Count alive;
    _Atomic(tdi_Profile *) profile;

    // Written on falling asleep and on waking.
    TDI_APART _Atomic tdi_WorkerSet asleep;
    _Atomic tdi_WorkerSet asleep_in_wait;
    atomic_int outsiders_asleep;
    atomic_uint outsider_alarm;

    // The workers, asleep or not, that would take any job.
    TDI_APART _Atomic tdi_WorkerSet idle;

    TDI_APART tdi_Background background;
    tdi_Worker workers[];
};

// The pool that started this thread, if any. Its address also tells the thread from all others.
typedef struct tdi_ThisThread {
    td_Jobs *pool;
    tdi_Worker *worker; // null on a background thread
} tdi_ThisThread;

extern _Thread_local tdi_ThisThread tdi_this_thread;

// Null for an outsider, and for no pool.
static inline tdi_Worker *tdi_calling_worker(td_Jobs *pool) {
    if (!pool)
        return NULL;
    if (tdi_this_thread.pool == pool)
        return tdi_this_thread.worker;
    return atomic_load_explicit(&pool->owner, memory_order_relaxed) == &tdi_this_thread ? pool->workers
                                                                                        : NULL;
}

static inline tdi_WorkerSet tdi_worker_bit(const tdi_Worker *worker) {
    return (tdi_WorkerSet)1 << worker->index;
}

// Adds to an atomic that no other thread writes, without the cost of a locked instruction.
#define TDI_ADD_ALONE(atomic, amount)                                                            \
    atomic_store_explicit(atomic, atomic_load_explicit(atomic, memory_order_relaxed) + (amount), \
                          memory_order_release)

// These two surround every public call that runs work. `self` is null for an outsider.
static inline tdi_FloatMode tdi_enter_work(tdi_Worker *self) {
    if (self)
        TDI_ADD_ALONE(&self->calls, 1);
    return tdi_float_mode_standard();
}

static inline void tdi_leave_work(tdi_Worker *self, tdi_FloatMode mode) {
    tdi_float_mode_restore(mode);
    if (self)
        TDI_ADD_ALONE(&self->calls, -1);
}

// Whether `worker` is one of the pool's; if not, leaves a message that names `call`.
bool tdi_check_worker(const td_Jobs *pool, int worker, const char *call);

// submit.c

// Queues a job on the calling worker's own deque.
bool tdi_worker_submit(tdi_Worker *self, tdi_Job job);

// worker.c

typedef enum tdi_WaitKind {
    TDI_WAIT_FOR_WORK, // a worker's thread, with nothing on its stack
    TDI_WAIT_FOR_JOBS,
    TDI_WAIT_FOR_HELPERS, // at the end of a loop, where a long job must not get in the way
} tdi_WaitKind;

// Runs what work it may, or sleeps, until `awaited` is zero.
void tdi_worker_serve(tdi_Worker *self, tdi_Count *awaited, tdi_WaitKind kind);

// Runs some of the jobs in the worker's own inbox and deque. False if there were none.
bool tdi_worker_run_own(tdi_Worker *self);

// sleep.c

// Whether more workers are awake than there are cores, if `more` woke too.
bool tdi_pool_crowded(const td_Jobs *pool, int more);

// Sleeps until woken, unless `awaited` is zero or there is work for this kind of wait.
void tdi_worker_sleep(tdi_Worker *self, const tdi_Count *awaited, tdi_WaitKind kind);

// Sleeps until `awaited` is zero, but for running its background jobs.
void tdi_outsider_wait(td_Jobs *pool, tdi_Count *awaited);

void tdi_wake_worker(tdi_Worker *worker);
void tdi_wake_outsiders(td_Jobs *pool);

// Each wakes a worker for new work, unless one is already looking.
void tdi_wake_for_job(td_Jobs *pool);
void tdi_wake_for_loop(td_Jobs *pool);

// For a worker that stops looking: others may have counted on it, so it wakes more if work is left.
void tdi_wake_successors(td_Jobs *pool);

// Lowers a count, which may be null, and wakes its waiters at zero. The count may be gone by the return.
void tdi_count_lower(td_Jobs *pool, tdi_Count *count, int64_t amount);

// parallel_for.c

// Joins one of the loops of `owner` and returns its depth, or -1 if none is open.
int tdi_loop_join(tdi_Worker *owner);

// Runs ranges of a joined loop until there are none or `awaited` is zero, then leaves it.
void tdi_loop_help(tdi_Worker *self, tdi_Worker *owner, int depth, const tdi_Count *awaited);

// background.c

// Queues a job, and starts another thread if all are busy and there are fewer than workers.
bool tdi_background_submit(td_Jobs *pool, tdi_Job job);

// Runs one queued background job of `count`, or with null any. False if there was none.
bool tdi_background_run_one(td_Jobs *pool, const tdi_Count *count);

// Joins the background threads, once the pool is no longer alive.
void tdi_background_stop(td_Jobs *pool);
