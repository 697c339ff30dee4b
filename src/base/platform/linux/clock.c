#include "base/platform/clock.h"

#include <errno.h>
#include <time.h>

enum {
    NS_A_SECOND = 1000000000
};

static uint64_t read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * NS_A_SECOND + (uint64_t)time.tv_nsec;
}

uint64_t tdi_clock_ns(void) {
    return read_clock(CLOCK_MONOTONIC);
}

uint64_t tdi_process_cpu_ns(void) {
    return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void tdi_sleep_ns(uint64_t ns) {
    uint64_t end = tdi_clock_ns() + ns;
    struct timespec time = {(time_t)(end / NS_A_SECOND), (long)(end % NS_A_SECOND)};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL) == EINTR) {
    }
}
