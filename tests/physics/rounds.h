// How long the tests run. IS_SLOW is 1 under a sanitizer or an emulator, where the longest take a sample.
#pragma once

#include <stdlib.h>

// TANDEM_FUZZ_ROUNDS, or else `usual`.
static inline int rounds_or(int usual) {
    const char *asked = getenv("TANDEM_FUZZ_ROUNDS");
    return asked ? (int)strtol(asked, NULL, 10) : usual;
}
