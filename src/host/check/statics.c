#include "host/check/statics.h"

#define MOST_BYTES ((size_t)1 << 20)
#define FIRST_REPORTS 8
#define TICKS_A_REPORT 64

// A sanitizer keeps margins between variables.
__attribute__((no_sanitize("address"))) static bool mark_written(const tdi_Statics *statics, bool is_first) {
    const volatile uint8_t *now = statics->now;
    uint8_t *at_first = statics->at_first, *unwritten = statics->unwritten;
    bool any = false;
    for (size_t i = 0; i < statics->size; i++) {
        uint8_t byte = now[i];
        if (is_first) {
            at_first[i] = byte;
            unwritten[i] = true;
        } else if (byte != at_first[i] && unwritten[i]) {
            unwritten[i] = false;
            any = true;
        }
    }
    return any;
}

bool tdi_statics_watch(tdi_Statics *statics, tdi_Library *library, td_Allocator *allocator) {
    size_t size = 0;
    const void *now = library ? tdi_library_variables(library, &size) : NULL;
    size = size < MOST_BYTES ? size : MOST_BYTES;
    uint8_t *copies = td_allocate(allocator, 2 * size, 1);
    if (!copies)
        return false;
    *statics = (tdi_Statics){now, copies, copies + size, size};
    mark_written(statics, true);
    return true;
}

bool tdi_statics_newly_written(tdi_Statics *statics, uint64_t played) {
    bool reports = statics->reports < FIRST_REPORTS + played / TICKS_A_REPORT && mark_written(statics, false);
    statics->reports += reports;
    return reports;
}
