#include "base/jobs/inbox.h"

bool tdi_inbox_add(tdi_Inbox *inbox, tdi_Job job, int64_t weight) {
    tdi_mutex_lock(&inbox->lock);
    int64_t length = atomic_load(&inbox->length), tail = inbox->head + length;
    bool fits = length < inbox->ring.capacity || tdi_ring_grow(&inbox->ring, inbox->head, tail);
    if (fits) {
        if (job.count)
            atomic_fetch_add(job.count, weight);
        *tdi_ring_at(&inbox->ring, tail) = job;
        atomic_fetch_add(&inbox->added, 1);
        TDI_PUBLISH(&inbox->length, length + 1);
    }
    tdi_mutex_unlock(&inbox->lock);
    return fits;
}

bool tdi_inbox_take(tdi_Inbox *inbox, const tdi_Count *count, tdi_Job *job) {
    if (!tdi_inbox_has_jobs(inbox))
        return false;
    tdi_mutex_lock(&inbox->lock);
    int64_t position = inbox->head, tail = position + atomic_load(&inbox->length);
    while (count && position < tail && tdi_ring_at(&inbox->ring, position)->count != count)
        position++;
    bool found = position < tail;
    if (found) {
        *job = *tdi_ring_at(&inbox->ring, position);
        for (; position > inbox->head; position--)
            *tdi_ring_at(&inbox->ring, position) = *tdi_ring_at(&inbox->ring, position - 1);
        inbox->head++;
        atomic_fetch_sub(&inbox->length, 1);
    }
    tdi_mutex_unlock(&inbox->lock);
    return found;
}
