// One pool of threads for all work. There is no master: a thread that waits runs jobs.
//
// Wherever a td_Jobs may be null, the work runs at once on the calling thread.
#pragma once

#include "tandem/core.h"

#define TD_MAX_THREADS 64

typedef struct td_Jobs td_Jobs;

/// The cores that this process may use, by its affinity mask and its container's quota. At least 1.
TD_API int td_core_count(void);

/// A pool of `threads` workers, 1 to TD_MAX_THREADS, or with 0 one a core. The calling thread is worker 0.
TD_API td_Jobs *td_jobs_create(int threads);
TD_API void td_jobs_destroy(td_Jobs *jobs);

/// 1 for null.
TD_API int td_jobs_thread_count(const td_Jobs *jobs);

/// The calling thread's number in the pool, from 0. 0 for null.
TD_API int td_jobs_worker(const td_Jobs *jobs);

/// Counts unfinished jobs. Start it zeroed, and keep it in place until td_jobs_wait() has returned.
typedef struct td_JobCounter {
    int64_t state;
} td_JobCounter;

typedef void td_JobFunction(void *user);

/// Queues a job for any worker. A job may submit more, also to its own counter.
TD_API void td_jobs_submit(td_Jobs *jobs, td_JobFunction *run, void *user, td_JobCounter *counter);

/// Queues a job that only `worker` runs. Worker 0 runs its own when it waits.
TD_API bool td_jobs_submit_to(td_Jobs *jobs, int worker, td_JobFunction *run, void *user,
                              td_JobCounter *counter);

/// Queues long work that never holds up a frame: no thread picks it up while waiting for something else.
TD_API void td_jobs_submit_background(td_Jobs *jobs, td_JobFunction *run, void *user, td_JobCounter *counter);

/// Runs jobs until those of `counter` are done. Jobs may wait too.
TD_API void td_jobs_wait(td_Jobs *jobs, td_JobCounter *counter);

/// Whether a wait would return at once.
TD_API bool td_jobs_done(const td_JobCounter *counter);

/// Ties a worker to the `core`th of the cores that the process may use, or with -1 frees it.
TD_API bool td_jobs_pin(td_Jobs *jobs, int worker, int core);

typedef void td_RangeFunction(int begin, int end, void *user);

/// Calls `run` on ranges that cover 0 to `count` once, and returns when all are done. Each range begins
/// at a multiple of `grain`; where it ends, and who runs it, varies from call to call.
TD_API void td_parallel_for(td_Jobs *jobs, int count, int grain, td_RangeFunction *run, void *user);
