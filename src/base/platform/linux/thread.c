#include "base/platform/thread.h"

#include "base/platform/cgroup.h"
#include "base/platform/linux/spare_stack.h"
#include "base/platform/system.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    LOWER_PRIORITY_BY = 10
};

// Linux has a mask for each thread and none for the process, so the first pin notes what it replaces.
static struct {
    tdi_Mutex lock;
    bool noted;
    cpu_set_t cores;
} before_pinning;

static cpu_set_t process_cores(bool about_to_pin) {
    tdi_mutex_lock(&before_pinning.lock);
    if (!before_pinning.noted && sched_getaffinity(0, sizeof(cpu_set_t), &before_pinning.cores) != 0) {
        // The machine has more cores than a cpu_set_t holds.
        memset(&before_pinning.cores, 0xff, sizeof(cpu_set_t));
    }
    before_pinning.noted |= about_to_pin;
    cpu_set_t cores = before_pinning.cores;
    tdi_mutex_unlock(&before_pinning.lock);
    return cores;
}

int tdi_cores_allowed(void) {
    cpu_set_t cores = process_cores(false);
    return CPU_COUNT(&cores);
}

int tdi_core_count(void) {
    int allowed = tdi_cores_allowed(), quota = tdi_cgroup_quota("");
    return quota > 0 && quota < allowed ? quota : allowed;
}

bool tdi_thread_pin(const tdi_Thread *thread, int core) {
    if (!tdi_check_core(core))
        return false;
    cpu_set_t cores = process_cores(core >= 0);
    for (int cpu = 0, rank = 0; core >= 0 && cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &cores) && rank++ != core)
            CPU_CLR(cpu, &cores);
    int error = pthread_setaffinity_np((pthread_t)thread->id, sizeof cores, &cores);
    return error == 0 || td_error_set("cannot tie a thread to core %d: %s", core, strerror(error));
}

static void *thread_main(void *user) {
    tdi_Thread *thread = user;
    char spare_stack[TDI_SPARE_STACK_SIZE];
    bool has_spare = tdi_spare_stack_begin(spare_stack);
    thread->run(thread->user);
    if (has_spare)
        tdi_spare_stack_end();
    return NULL;
}

bool tdi_thread_start(tdi_Thread *thread, const char *name, tdi_ThreadFunction *run, void *user) {
    *thread = (tdi_Thread){.run = run, .user = user};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, TDI_STACK_SIZE);
    pthread_t id;
    int error = pthread_create(&id, &attributes, thread_main, thread);
    pthread_attr_destroy(&attributes);
    if (error)
        return td_error_set("cannot start the thread %s: %s", name, strerror(error));
    thread->id = (uintptr_t)id;
    // It would otherwise share the one core of a pinned parent.
    cpu_set_t cores = process_cores(false);
    pthread_setaffinity_np(id, sizeof cores, &cores);
    char short_name[16];
    snprintf(short_name, sizeof short_name, "%s", name);
    pthread_setname_np(id, short_name);
    return true;
}

void tdi_thread_join(tdi_Thread *thread) {
    pthread_join((pthread_t)thread->id, NULL);
}

tdi_Thread tdi_thread_current(void) {
    return (tdi_Thread){.id = (uintptr_t)pthread_self()};
}

void tdi_thread_yield(void) {
    sched_yield();
}

void tdi_thread_lower_priority(void) {
    // A batch thread never preempts on waking. SCHED_IDLE would get so little of a busy machine that a wait
    // for its result would look like a hang.
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
    id_t self = (id_t)syscall(SYS_gettid);
    setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + LOWER_PRIORITY_BY);
}

void tdi_futex_wait(atomic_uint *word, unsigned expected) {
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, NULL, NULL, 0);
}

void tdi_futex_wait_for(atomic_uint *word, unsigned expected, int milliseconds) {
    struct timespec limit = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, expected, &limit, NULL, 0);
}

void tdi_futex_wake_one(atomic_uint *word) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

void tdi_futex_wake_all(atomic_uint *word) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}
