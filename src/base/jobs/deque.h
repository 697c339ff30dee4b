// A worker's own jobs. It pushes and pops the newest without a lock; thieves take the oldest under one.
//
// This is the THE protocol of Cilk-5 (Frigo, Leiserson and Randall, 1998): each side moves its own end, then
// looks at the other's. Unlike Chase and Lev's deque, it lets a thief take many jobs at once.
#pragma once

#include "base/core/assert.h"
#include "base/jobs/job.h"
#include "base/platform/thread.h"

#define TDI_MOST_STOLEN 64

typedef struct tdi_Deque {
    _Atomic int64_t head, tail;
    tdi_Mutex thief_lock;
    tdi_JobRing ring;
    int64_t room_end; // the owner may fill positions below this without looking at the head
} tdi_Deque;

// Owner only. Makes sure that `count` jobs, at most TDI_MOST_STOLEN, can be pushed.
bool tdi_deque_make_room(tdi_Deque *deque, int count);

// Owner only, after a pop has met a thief.
bool tdi_deque_pop_locked(tdi_Deque *deque, int64_t tail);

// Takes the older half, at most `most`, and returns how many. Gives 0 if another thief is at work.
int tdi_deque_steal(tdi_Deque *deque, tdi_Job *stolen, int most);

static inline bool tdi_deque_has_jobs(const tdi_Deque *deque) {
    return atomic_load(&deque->head) < atomic_load(&deque->tail);
}

// Owner only.
static inline bool tdi_deque_reserve(tdi_Deque *deque, int count) {
    return TD_LIKELY(atomic_load_explicit(&deque->tail, memory_order_relaxed) + count <= deque->room_end) ||
           tdi_deque_make_room(deque, count);
}

// Owner only, into reserved room.
static inline void tdi_deque_push(tdi_Deque *deque, const tdi_Job *jobs, int count) {
    int64_t tail = atomic_load_explicit(&deque->tail, memory_order_relaxed);
    for (int i = 0; i < count; i++)
        *tdi_ring_at(&deque->ring, tail + i) = jobs[i];
    TDI_PUBLISH(&deque->tail, tail + count);
}

// Owner only. The job that a pop would give, unless a thief comes first; null if there is none.
static inline const tdi_Job *tdi_deque_newest(const tdi_Deque *deque) {
    int64_t tail = atomic_load_explicit(&deque->tail, memory_order_relaxed);
    return atomic_load_explicit(&deque->head, memory_order_relaxed) < tail
               ? tdi_ring_at(&deque->ring, tail - 1)
               : NULL;
}

// Owner only. Claims the job that tdi_deque_newest() gave.
static inline bool tdi_deque_pop(tdi_Deque *deque) {
    int64_t tail = atomic_load_explicit(&deque->tail, memory_order_relaxed);
    TDI_PUBLISH(&deque->tail, tail - 1);
    return TD_LIKELY(atomic_load(&deque->head) < tail) || tdi_deque_pop_locked(deque, tail);
}
