// What every test includes: cmocka with the headers that it needs, and checks of error messages.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "tandem/core.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

// Like assert_true, but shows the engine's message, and tells the analyser that a failure ends the test.
#define assert_ok(call)                                   \
    do {                                                  \
        if (!(call)) {                                    \
            fail_msg("%s failed: %s", #call, td_error()); \
            abort();                                      \
        }                                                 \
    } while (0)

#define assert_contains(text, part)                                \
    do {                                                           \
        if (!strstr((text), (part)))                               \
            fail_msg("expected \"%s\" in \"%s\"", (part), (text)); \
    } while (0)

// The call must return false or null and leave a message that holds `part`.
#define assert_refused(call, part)         \
    do {                                   \
        td_error_clear();                  \
        assert_false(call);                \
        assert_contains(td_error(), part); \
    } while (0)
