#include "base/platform/thread.h"

#if defined(__x86_64__)

// MXCSR with every exception masked. Its low six bits only record exceptions that have happened.
enum {
    STANDARD_MODE = 0x1f80,
    STATUS_BITS = 0x3f
};

static tdi_FloatMode read_mode(void) {
    return __builtin_ia32_stmxcsr() & ~(unsigned)STATUS_BITS;
}

static void write_mode(tdi_FloatMode mode) {
    __builtin_ia32_ldmxcsr((unsigned)mode);
}

#else

enum {
    STANDARD_MODE = 0
};

static tdi_FloatMode read_mode(void) {
    tdi_FloatMode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static void write_mode(tdi_FloatMode mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#endif

// Writing the register stalls the processor, so both calls avoid it where they can.

tdi_FloatMode tdi_float_mode_standard(void) {
    tdi_FloatMode before = read_mode();
    if (before != STANDARD_MODE)
        write_mode(STANDARD_MODE);
    return before;
}

void tdi_float_mode_restore(tdi_FloatMode mode) {
    if (mode != STANDARD_MODE)
        write_mode(mode);
}
