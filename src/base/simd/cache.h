// Ways to let cache misses overlap. None changes a result.
#pragma once

// Hints that the line will be read. Spread such hints through other work, which then hides the wait.
static inline void tdi_cache_expect(const void *address) {
    __builtin_prefetch(address);
    __asm__ volatile(""); // or GCC deletes a function that only prefetches
}

// Hints that the line will be written, so that other cores' copies can be recalled early.
static inline void tdi_cache_claim(const void *address) {
#if defined(__x86_64__)
    // The builtin would fetch only for reading, unless all the code were compiled for newer processors.
    __asm__ volatile("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
#endif
}
