// One queued call, and the ring that queues keep them in.
#pragma once

#include "base/platform/atomic.h"
#include "tandem/jobs.h"

// What a thread can wait for to reach zero: a td_JobCounter, or the state of a loop.
typedef _Atomic int64_t tdi_Count;

// What a background job adds to its count, where others add 1. So a waiter can tell whether it has any
// without taking a lock that a thread of low priority may hold.
#define TDI_BACKGROUND_WEIGHT (INT64_C(1) << 32)

static inline tdi_Count *tdi_count_of(const td_JobCounter *counter) {
    return (tdi_Count *)counter;
}

typedef struct tdi_Job {
    td_JobFunction *run;
    void *user;
    tdi_Count *count; // may be null
} tdi_Job;

// Positions only ever count up; the ring wraps them.
typedef struct tdi_JobRing {
    tdi_Job *slots;
    int64_t capacity; // a power of two
} tdi_JobRing;

static inline tdi_Job *tdi_ring_at(const tdi_JobRing *ring, int64_t position) {
    return &ring->slots[position & (ring->capacity - 1)];
}

// Doubles the ring, or gives a zeroed one its first slots, keeping the jobs from `head` up to `tail`.
bool tdi_ring_grow(tdi_JobRing *ring, int64_t head, int64_t tail);
void tdi_ring_free(tdi_JobRing *ring);
