// Giving a pool's threads their tracks.
#include "base/jobs/pool.h"
#include "base/profile/profile.h"

static void take_track(void *user) {
    td_Jobs *pool = user;
    tdi_Profile *profile = atomic_load(&pool->profile);
    tdi_this_track = profile ? tdi_profile_track(profile, td_jobs_worker(pool)) : NULL;
}

bool tdi_jobs_set_profile(td_Jobs *jobs, tdi_Profile *profile) {
    if (!jobs || atomic_exchange(&jobs->profile, profile) == profile)
        return true;
    td_JobCounter counter = {0};
    bool ok = true;
    for (int worker = 1; ok && worker < jobs->thread_count; worker++)
        ok = td_jobs_submit_to(jobs, worker, take_track, jobs, &counter);
    return td_jobs_wait(jobs, &counter) && ok;
}
