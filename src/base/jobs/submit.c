// The public calls that queue jobs and wait for them.
#include "base/jobs/pool.h"

static bool refuse_null_job(const char *call) {
    return td_error_set("%s: run is null; expected a function", call);
}

static bool run_at_once(td_JobFunction *run, void *user) {
    tdi_FloatMode mode = tdi_float_mode_standard();
    run(user);
    tdi_float_mode_restore(mode);
    return true;
}

bool tdi_worker_submit(tdi_Worker *self, tdi_Job job) {
    if (!tdi_deque_reserve(&self->deque, 1))
        return false;
    if (job.count)
        atomic_fetch_add_explicit(job.count, 1, memory_order_relaxed);
    TDI_ADD_ALONE(&self->submitted, 1);
    tdi_deque_push(&self->deque, &job, 1);
    if (atomic_load(&self->pool->asleep))
        tdi_wake_for_job(self->pool);
    return true;
}

bool td_jobs_submit(td_Jobs *jobs, td_JobFunction *run, void *user, td_JobCounter *counter) {
    if (!run)
        return refuse_null_job("td_jobs_submit");
    tdi_Worker *self = tdi_calling_worker(jobs);
    return self ? tdi_worker_submit(self, (tdi_Job){run, user, tdi_count_of(counter)})
                : run_at_once(run, user);
}

bool td_jobs_submit_to(td_Jobs *jobs, int worker, td_JobFunction *run, void *user, td_JobCounter *counter) {
    if (!run)
        return refuse_null_job("td_jobs_submit_to");
    if (!tdi_check_worker(jobs, worker, "td_jobs_submit_to"))
        return false;
    if (!jobs)
        return run_at_once(run, user);
    if (!tdi_inbox_add(&jobs->workers[worker].inbox, (tdi_Job){run, user, tdi_count_of(counter)}, 1))
        return false;
    tdi_wake_worker(&jobs->workers[worker]);
    return true;
}

bool td_jobs_submit_background(td_Jobs *jobs, td_JobFunction *run, void *user, td_JobCounter *counter) {
    if (!run)
        return refuse_null_job("td_jobs_submit_background");
    return jobs ? tdi_background_submit(jobs, (tdi_Job){run, user, tdi_count_of(counter)})
                : run_at_once(run, user);
}

bool td_jobs_done(const td_JobCounter *counter) {
    return !counter || atomic_load_explicit(tdi_count_of(counter), memory_order_acquire) == 0;
}

bool td_jobs_wait(td_Jobs *jobs, td_JobCounter *counter) {
    if (!counter)
        return td_error_set(
            "td_jobs_wait: counter is null; expected the one that the jobs were submitted with");
    if (td_jobs_done(counter))
        return true;
    if (!jobs)
        return td_error_set(
            "td_jobs_wait: jobs is null, but the counter is not zero; expected the pool that runs its jobs");
    tdi_Worker *self = tdi_calling_worker(jobs);
    tdi_FloatMode mode = tdi_enter_work(self);
    if (self)
        tdi_worker_serve(self, tdi_count_of(counter), TDI_WAIT_FOR_JOBS);
    else
        tdi_outsider_wait(jobs, tdi_count_of(counter));
    tdi_leave_work(self, mode);
    return true;
}
