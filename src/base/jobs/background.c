// Long jobs get threads of their own, so that no worker is ever stuck in one when a frame begins.
#include "base/jobs/pool.h"

#include "base/profile/profile.h"

static void run_in_zone(td_Jobs *pool, tdi_Job job) {
    tdi_Profile *profile = tdi_this_track ? NULL : atomic_load(&pool->profile);
    tdi_Track *borrowed = profile ? tdi_profile_borrow_track(profile) : NULL;
    if (borrowed)
        tdi_this_track = borrowed;
    {
        TDI_ZONE("background job");
        job.run(job.user);
    }
    if (borrowed) {
        tdi_this_track = NULL;
        tdi_profile_return_track(borrowed);
    }
}

bool tdi_background_run_one(td_Jobs *pool, const tdi_Count *count) {
    if (count && atomic_load(count) < TDI_BACKGROUND_WEIGHT)
        return false;
    tdi_Job job;
    if (!tdi_inbox_take(&pool->background.inbox, count, &job))
        return false;
    tdi_float_mode_standard();
    run_in_zone(pool, job);
    atomic_fetch_add(&pool->background.finished, 1);
    tdi_count_lower(pool, job.count, TDI_BACKGROUND_WEIGHT);
    return true;
}

static void background_main(void *user) {
    td_Jobs *pool = user;
    tdi_this_thread.pool = pool;
    tdi_thread_lower_priority();
    for (;;) {
        unsigned alarm = atomic_load(&pool->background.alarm);
        if (!atomic_load(&pool->alive))
            return;
        if (!tdi_background_run_one(pool, NULL))
            tdi_futex_wait(&pool->background.alarm, alarm);
    }
}

// False if there is no thread at all.
static bool provide_thread(td_Jobs *pool) {
    tdi_Background *background = &pool->background;
    tdi_mutex_lock(&background->start_lock);
    int count = background->thread_count;
    int64_t finished = atomic_load(&background->finished);
    int64_t unfinished = atomic_load(&background->inbox.added) - finished;
    if (unfinished >= count && count < pool->thread_count &&
        tdi_thread_start(&background->threads[count], "td background", background_main, pool))
        background->thread_count = ++count;
    tdi_mutex_unlock(&background->start_lock);
    return count > 0;
}

bool tdi_background_submit(td_Jobs *pool, tdi_Job job) {
    if (!provide_thread(pool) || !tdi_inbox_add(&pool->background.inbox, job, TDI_BACKGROUND_WEIGHT))
        return false;
    atomic_fetch_add(&pool->background.alarm, 1);
    tdi_futex_wake_one(&pool->background.alarm);
    // Every background thread may be waiting, one of them for this job.
    tdi_wake_outsiders(pool);
    return true;
}

void tdi_background_stop(td_Jobs *pool) {
    atomic_fetch_add(&pool->background.alarm, 1);
    tdi_futex_wake_all(&pool->background.alarm);
    for (int i = 0; i < pool->background.thread_count; i++)
        tdi_thread_join(&pool->background.threads[i]);
}
