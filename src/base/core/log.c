#include "base/core/assert.h"
#include "tandem/core.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static struct {
    td_LogLevel least;
    td_LogSink *sink;
    void *user;
} output = {.least = TD_LOG_INFO};

void td_log_redirect(td_LogLevel least, td_LogSink *sink, void *user) {
    output.least = least;
    output.sink = sink;
    output.user = user;
}

void td_log(td_LogLevel level, const char *format, ...) {
    if (level < output.least)
        return;
    char line[TD_MAX_ERROR];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (output.sink) {
        output.sink(level, line, output.user);
        return;
    }
    const char *prefix = level >= TD_LOG_ERROR ? "error: " : level == TD_LOG_WARNING ? "warning: " : "";
    fprintf(stderr, "%s%s\n", prefix, line);
}

void tdi_assert_failed(const char *condition, const char *file, int line) {
    td_log(TD_LOG_ERROR, "%s:%d: the engine broke its own rule: %s", file, line, condition);
    abort();
}
