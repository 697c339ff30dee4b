#include "base/platform/system.h"

#include "base/platform/thread.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

bool tdi_errno_failure(const char *verb, const char *path) {
    return td_error_set("cannot %s %s: %s", verb, path, strerror(errno));
}

char *tdi_stream_read(FILE *stream, size_t *size) {
    char *data = NULL;
    size_t used = 0;
    for (size_t capacity = 16384;; capacity *= 2) {
        char *grown = realloc(data, capacity + 1);
        if (!grown)
            break;
        data = grown;
        used += fread(data + used, 1, capacity - used, stream);
        if (ferror(stream))
            break;
        if (used < capacity) {
            data[used] = 0;
            if (size)
                *size = used;
            return data;
        }
    }
    free(data);
    return NULL;
}

void tdi_keep_tail(char *text, size_t capacity, size_t *length, const char *bytes, size_t size) {
    size_t kept = *length + size < capacity ? *length : capacity - 1 - size;
    memmove(text, text + *length - kept, kept);
    memcpy(text + kept, bytes, size);
    *length = kept + size;
    text[*length] = 0;
}

bool tdi_check_core(int core) {
    int allowed = tdi_cores_allowed();
    return (core >= -1 && core < allowed) ||
           td_error_set("core is %d; expected 0 to %d, or -1 for any", core, allowed - 1);
}

bool tdi_environment_copy(const char *name, const char *found, char *value, size_t capacity) {
    if (capacity > 0)
        value[0] = 0;
    if (!found || !found[0])
        return td_error_set("the environment variable %s is not set", name);
    size_t length = strlen(found);
    if (length >= capacity)
        return td_error_set("the environment variable %s is %zu bytes long; expected fewer than %zu", name,
                            length, capacity);
    memcpy(value, found, length + 1);
    return true;
}
