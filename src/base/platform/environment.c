#include "base/platform/system.h"

#include <string.h>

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
