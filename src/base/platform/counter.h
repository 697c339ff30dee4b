// The processor's own clock, for timing short stretches. None of it may reach the simulation.
#pragma once

#include <stdint.h>

// Cheaper to read than tdi_clock_ns(). It rises at a steady rate, which differs between machines.
static inline uint64_t tdi_counter(void) {
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#else
    uint64_t count;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(count));
    return count;
#endif
}
