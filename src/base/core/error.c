#include "tandem/core.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char message[TD_MAX_ERROR];

const char *td_error(void) {
    return message;
}

bool td_error_set(const char *format, ...) {
    char text[TD_MAX_ERROR]; // the arguments may point into `message`
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(message, text, strlen(text) + 1);
    return false;
}

void td_error_clear(void) {
    message[0] = '\0';
}
