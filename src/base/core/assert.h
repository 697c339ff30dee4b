// Assertions guard the engine's own invariants. A caller's mistake gets td_error_set() instead.
#pragma once

_Noreturn void tdi_assert_failed(const char *condition, const char *file, int line);

#define TD_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define TD_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#if TD_DEVELOPMENT
#define TD_ASSERT(condition) \
    (TD_LIKELY(condition) ? (void)0 : tdi_assert_failed(#condition, __FILE__, __LINE__))
#else
#define TD_ASSERT(condition) ((void)sizeof(!(condition)))
#endif
