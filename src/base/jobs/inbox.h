// Jobs that any thread may add and that start in order: those bound to a worker, and background ones.
#pragma once

#include "base/jobs/job.h"
#include "base/platform/thread.h"

typedef struct tdi_Inbox {
    _Atomic int64_t length;
    _Atomic int64_t added; // ever
    tdi_Mutex lock;
    int64_t head;
    tdi_JobRing ring;
} tdi_Inbox;

static inline bool tdi_inbox_has_jobs(const tdi_Inbox *inbox) {
    return atomic_load(&inbox->length) > 0;
}

// Raises the job's count by `weight` too.
bool tdi_inbox_add(tdi_Inbox *inbox, tdi_Job job, int64_t weight);

// Takes the oldest job of `count`, or with null the oldest of all.
bool tdi_inbox_take(tdi_Inbox *inbox, const tdi_Count *count, tdi_Job *job);
