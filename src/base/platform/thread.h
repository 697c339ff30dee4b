// Threads, locks, sleeping on a word, cores, and the floating-point mode of a thread.
#pragma once

#include "base/platform/atomic.h"
#include "tandem/core.h"

typedef void tdi_ThreadFunction(void *user);

typedef struct tdi_Thread {
    uintptr_t id;
    void *handle;
    tdi_ThreadFunction *run;
    void *user;
} tdi_Thread;

// Starts a thread with 8 MB of stack, free to run on every core of the process. `thread` must stay in place
// until it is joined. Debuggers show the first 15 bytes of `name`.
bool tdi_thread_start(tdi_Thread *thread, const char *name, tdi_ThreadFunction *run, void *user);
void tdi_thread_join(tdi_Thread *thread);

// Stands for the calling thread in tdi_thread_pin(). It cannot be joined.
tdi_Thread tdi_thread_current(void);

// Offers the core to another thread that is ready to run.
void tdi_thread_yield(void);

// From now on the calling thread gives way to ordinary ones, though it is never starved.
void tdi_thread_lower_priority(void);

// Ties a thread to the `core`th of the cores that the process may use, or with -1 frees it.
bool tdi_thread_pin(const tdi_Thread *thread, int core);

// The cores in the process's affinity mask, whatever tdi_thread_pin() has done since. At least 1.
int tdi_cores_allowed(void);

// tdi_cores_allowed(), lowered to the quota of a Linux container, rounded up. It reads files: keep the
// answer.
int tdi_core_count(void);

// Goes in the body of a loop that polls memory.
static inline void tdi_spin_pause(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

// Sleeps while `*word` is `expected`. It may return for no reason, so call it in a loop.
void tdi_futex_wait(atomic_uint *word, unsigned expected);
void tdi_futex_wait_for(atomic_uint *word, unsigned expected, int milliseconds);

// Change the word first. Neither reads it, so its owner may already have gone.
void tdi_futex_wake_one(atomic_uint *word);
void tdi_futex_wake_all(atomic_uint *word);

// Start it zeroed; it needs no destruction. It is not recursive.
typedef struct tdi_Mutex {
    atomic_uint state;
} tdi_Mutex;

void tdi_mutex_lock(tdi_Mutex *mutex);
bool tdi_mutex_try_lock(tdi_Mutex *mutex);
void tdi_mutex_unlock(tdi_Mutex *mutex);

typedef uint64_t tdi_FloatMode;

// Makes the calling thread round to nearest, keep denormals and trap nothing. Returns the mode that it had.
tdi_FloatMode tdi_float_mode_standard(void);
void tdi_float_mode_restore(tdi_FloatMode mode);
