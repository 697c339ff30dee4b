// One pool of threads for all work. There is no master: a thread that waits runs jobs.
//
// Wherever a td_Jobs may be null, the work runs at once on the calling thread. So does the work that
// td_jobs_submit(), td_parallel_for() and td_graph_run() get from an outsider: a thread that is not one of
// the pool's workers. Work always runs with rounding to nearest and with denormals kept.
#pragma once

#include "tandem/core.h"

#define TD_MAX_THREADS 64

typedef struct td_Jobs td_Jobs;

/// The cores that this process may use, by its affinity mask and its container's quota. At least 1.
TD_API int td_core_count(void);

/// A pool of `threads` workers, 1 to TD_MAX_THREADS, or with 0 one a core. The calling thread is worker 0.
TD_API td_Jobs *td_jobs_create(int threads);

/// Finishes every job, background ones too, and ends the threads. Refused in a job of the pool. Null is
/// ignored.
TD_API bool td_jobs_destroy(td_Jobs *jobs);

/// Makes the calling thread worker 0, and the former one an outsider, which must not be using the pool
/// meanwhile. Refused on the pool's own threads.
TD_API bool td_jobs_adopt(td_Jobs *jobs);

/// 1 for null.
TD_API int td_jobs_thread_count(const td_Jobs *jobs);

/// The calling thread's number in the pool, from 0. 0 for null, and -1 for an outsider, which a background
/// thread is too.
TD_API int td_jobs_worker(const td_Jobs *jobs);

/// Counts unfinished jobs of one pool. Start it zeroed, and keep it in place until td_jobs_wait() has
/// returned or td_jobs_done() is true. It may then be used again. A job's counter may be null.
typedef struct td_JobCounter {
    int64_t state;
} td_JobCounter;

typedef void td_JobFunction(void *user);

/// Queues a job for any worker. A job may submit more, also to its own counter. In a pool of one, jobs run
/// only during a wait.
TD_API bool td_jobs_submit(td_Jobs *jobs, td_JobFunction *run, void *user, td_JobCounter *counter);

/// Queues a job that only `worker` runs; it starts them in order. Worker 0 runs its own when it waits.
TD_API bool td_jobs_submit_to(td_Jobs *jobs, int worker, td_JobFunction *run, void *user,
                              td_JobCounter *counter);

/// Queues long work that never holds up a frame. It runs on a thread of low priority, started when first
/// needed, or on one that waits for this very counter.
TD_API bool td_jobs_submit_background(td_Jobs *jobs, td_JobFunction *run, void *user, td_JobCounter *counter);

/// Runs jobs, of any counter, until those of `counter` are done; an outsider sleeps instead. A job may wait
/// too, for work that it has started.
TD_API bool td_jobs_wait(td_Jobs *jobs, td_JobCounter *counter);

/// Whether a wait would return at once. If so, all that the jobs wrote can be read. True for null.
TD_API bool td_jobs_done(const td_JobCounter *counter);

/// Ties a worker to the `core`th of the cores that the process may use, or with -1 frees it. Destroying the
/// pool on worker 0 frees that thread.
TD_API bool td_jobs_pin(td_Jobs *jobs, int worker, int core);

typedef void td_RangeFunction(int begin, int end, void *user);

/// Calls `run` on ranges that cover 0 to `count` (0 or more) once, and returns when all are done. Each range
/// begins at a multiple of `grain` (1 or more); where it ends, and who runs it, varies from call to call.
/// While the last ranges finish elsewhere, the caller may run ranges of other loops and jobs that are bound
/// to it, but no other job.
TD_API bool td_parallel_for(td_Jobs *jobs, int count, int grain, td_RangeFunction *run, void *user);

/// Jobs and the order between them, built once and run many times. One thread at a time may use a graph,
/// and a run's jobs may not change, run or destroy it.
typedef struct td_Graph td_Graph;

TD_API td_Graph *td_graph_create(void);

/// Null is ignored.
TD_API bool td_graph_destroy(td_Graph *graph);

/// Adds a job and returns its node, which is never 0. `name` is copied, for messages, and may be null.
TD_API int td_graph_add(td_Graph *graph, const char *name, td_JobFunction *run, void *user);

/// Makes the node `after` wait for the node `before`. Refused, naming the nodes, if that closes a cycle.
TD_API bool td_graph_order(td_Graph *graph, int before, int after);

/// Runs every node once, and waits as td_jobs_wait() does.
TD_API bool td_graph_run(td_Graph *graph, td_Jobs *jobs);
