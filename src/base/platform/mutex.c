// The three-state lock of Drepper's "Futexes Are Tricky", with a short spin before it sleeps.
#include "base/platform/thread.h"

enum {
    FREE,
    HELD,
    CONTENDED
};
enum {
    SPINS = 100
};

bool tdi_mutex_try_lock(tdi_Mutex *mutex) {
    unsigned state = atomic_load_explicit(&mutex->state, memory_order_relaxed);
    return state == FREE && atomic_compare_exchange_strong_explicit(
                                &mutex->state, &state, HELD, memory_order_acquire, memory_order_relaxed);
}

void tdi_mutex_lock(tdi_Mutex *mutex) {
    for (int spin = 0; spin < SPINS; spin++) {
        if (tdi_mutex_try_lock(mutex))
            return;
        tdi_spin_pause();
    }
    while (atomic_exchange_explicit(&mutex->state, CONTENDED, memory_order_acquire) != FREE)
        tdi_futex_wait(&mutex->state, CONTENDED);
}

void tdi_mutex_unlock(tdi_Mutex *mutex) {
    if (atomic_exchange_explicit(&mutex->state, FREE, memory_order_release) == CONTENDED)
        tdi_futex_wake_one(&mutex->state);
}
