#include "base/jobs/deque.h"

bool tdi_deque_make_room(tdi_Deque *deque, int count) {
    tdi_mutex_lock(&deque->thief_lock);
    int64_t head = atomic_load(&deque->head), tail = atomic_load(&deque->tail);
    bool made = tail + count - head <= deque->ring.capacity || tdi_ring_grow(&deque->ring, head, tail);
    deque->room_end = head + deque->ring.capacity;
    tdi_mutex_unlock(&deque->thief_lock);
    return made;
}

bool tdi_deque_pop_locked(tdi_Deque *deque, int64_t tail) {
    TDI_PUBLISH(&deque->tail, tail);
    tdi_mutex_lock(&deque->thief_lock);
    bool popped = atomic_load(&deque->head) < tail;
    if (popped)
        TDI_PUBLISH(&deque->tail, tail - 1);
    tdi_mutex_unlock(&deque->thief_lock);
    return popped;
}

int tdi_deque_steal(tdi_Deque *deque, tdi_Job *stolen, int most) {
    if (!tdi_mutex_try_lock(&deque->thief_lock))
        return 0;
    int64_t head = atomic_load(&deque->head), count;
    while ((count = (atomic_load(&deque->tail) - head + 1) / 2) > 0) {
        count = count < most ? count : most;
        TDI_PUBLISH(&deque->head, head + count);
        if (head + count <= atomic_load(&deque->tail))
            break;
        TDI_PUBLISH(&deque->head, head);
    }
    for (int i = 0; i < count; i++)
        stolen[i] = *tdi_ring_at(&deque->ring, head + i);
    tdi_mutex_unlock(&deque->thief_lock);
    return count > 0 ? (int)count : 0;
}
