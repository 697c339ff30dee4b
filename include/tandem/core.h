// Errors and the log.
//
// A call that fails changes nothing, returns false, zero or null, and leaves a message for td_error().
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define TD_API __attribute__((visibility("default")))
#elif defined(TD_BUILDING_ENGINE)
#define TD_API __declspec(dllexport)
#else
#define TD_API
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define TD_PRINTF(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define TD_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif

#define TD_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/// The longest error message in bytes, with its terminator. Longer ones are cut.
#define TD_MAX_ERROR 2048

/// The message of this thread's last failed call, or "". Valid until the thread's next failure.
TD_API const char *td_error(void);

/// Replaces this thread's message and returns false. td_error() may be among the arguments.
TD_API bool td_error_set(const char *format, ...) TD_PRINTF(1);

TD_API void td_error_clear(void);

typedef enum td_LogLevel {
    TD_LOG_DEBUG,
    TD_LOG_INFO,
    TD_LOG_WARNING,
    TD_LOG_ERROR,
} td_LogLevel;

/// Receives one line, without its newline, on whichever thread logged it.
typedef void td_LogSink(td_LogLevel level, const char *line, void *user);

/// Writes a line to the log. Any thread.
TD_API void td_log(td_LogLevel level, const char *format, ...) TD_PRINTF(2);

/// Sends the process's lines of `least` level and above to `sink`, or with null to standard error. The
/// default is standard error from TD_LOG_INFO. Call it while no other thread logs.
TD_API void td_log_redirect(td_LogLevel least, td_LogSink *sink, void *user);
