// The engine's pool, and changes of schedule while it runs.
#include "host/loop/engine.h"

#include "base/assets/manager.h"
#include "base/platform/thread.h"
#include "base/profile/profile.h"

static int pool_size(tdi_Threading threading) {
    return threading.schedule == TD_SCHEDULE_SINGLE ? 1 : threading.threads;
}

// The system may refuse a core, as a container's can at any time; that costs speed only.
static void tie_workers(td_Engine *engine, bool tied) {
    if (!engine->jobs || engine->threading.schedule != TD_SCHEDULE_PINNED)
        return;
    for (int worker = 0; worker < td_jobs_thread_count(engine->jobs); worker++)
        if (engine->cores[worker] >= 0 &&
            !td_jobs_pin(engine->jobs, worker, tied ? engine->cores[worker] : -1))
            td_log(TD_LOG_WARNING, "%s", td_error());
}

bool tdi_engine_apply_threading(td_Engine *engine) {
    tdi_Threading wanted = engine->wanted_threading;
    if (wanted.schedule == engine->threading.schedule && wanted.threads == engine->threading.threads)
        return true;
    engine->wanted_threading = engine->threading;

    td_Jobs *jobs = engine->jobs;
    if (wanted.schedule == TD_SCHEDULE_SINGLE) {
        jobs = NULL;
    } else if (!jobs || pool_size(wanted) != pool_size(engine->threading)) {
        jobs = td_jobs_create(wanted.threads);
        if (!jobs)
            return false;
    }
    if (!td_world_set_schedule(engine->world, jobs, wanted.schedule)) {
        if (jobs != engine->jobs)
            td_jobs_destroy(jobs);
        return false;
    }
    tie_workers(engine, false);
    tdi_assets_set_jobs(tdi_engine_assets(engine), jobs);
    if (jobs != engine->jobs)
        td_jobs_destroy(engine->jobs);
    engine->jobs = jobs;
    engine->threading = engine->wanted_threading = wanted;
    tie_workers(engine, true);
    return !engine->track || tdi_jobs_set_profile(jobs, engine->profile);
}

bool tdi_engine_set_profiling(td_Engine *engine, bool on) {
    if (on && !engine->profile)
        engine->profile = tdi_profile_create();
    engine->track = on && engine->profile ? tdi_profile_track(engine->profile, 0) : NULL;
    return (!on || engine->track) && tdi_jobs_set_profile(engine->jobs, on ? engine->profile : NULL);
}

void tdi_engine_stop_threads(td_Engine *engine) {
    if (!engine->jobs)
        return;
    td_world_set_schedule(engine->world, NULL, TD_SCHEDULE_SINGLE);
    tdi_assets_set_jobs(tdi_engine_assets(engine), NULL);
    tie_workers(engine, false);
    td_jobs_destroy(engine->jobs);
}

bool td_engine_set_schedule(td_Engine *engine, td_Schedule schedule, int threads) {
    if (!tdi_engine_check(engine, __func__) ||
        !tdi_engine_check_range(__func__, "threads", threads, 0, TD_MAX_THREADS))
        return false;
    if (!td_schedule_name(schedule))
        return td_error_set("td_engine_set_schedule: the schedule is %d; expected a td_Schedule",
                            (int)schedule);
    if (threads == 0)
        threads = engine->core_count < TD_MAX_THREADS ? engine->core_count : TD_MAX_THREADS;
    engine->wanted_threading = (tdi_Threading){schedule, threads};
    return engine->in_frame || tdi_engine_apply_threading(engine);
}

td_Schedule td_engine_schedule(const td_Engine *engine) {
    return tdi_engine_check(engine, __func__) ? engine->wanted_threading.schedule : TD_SCHEDULE_GRAPH;
}

int td_engine_threads(const td_Engine *engine) {
    return tdi_engine_check(engine, __func__) ? engine->wanted_threading.threads : 0;
}

bool td_engine_pin(td_Engine *engine, int worker, int core) {
    if (!tdi_engine_check_idle(engine, __func__) ||
        !tdi_engine_check_range(__func__, "the worker", worker, 0, TD_MAX_THREADS - 1) ||
        !tdi_engine_check_range(__func__, "the core", core, -1, tdi_cores_allowed() - 1))
        return false;
    tie_workers(engine, false);
    engine->cores[worker] = core;
    tie_workers(engine, true);
    return true;
}
