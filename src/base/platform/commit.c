#include "base/platform/commit.h"

#include "base/platform/clock.h"
#include "base/platform/process.h"

#include <string.h>

#define PREFIX ".tandem-draft-"

bool tdi_draft_path(char draft[TDI_MAX_PATH], const char *folder) {
    return tdi_path_format(draft, "%s/" PREFIX "%x-%llx", folder, (unsigned)tdi_process_id(),
                           (unsigned long long)(tdi_clock_ns() ^ (uintptr_t)draft));
}

bool tdi_is_draft(const char *name) {
    return strncmp(name, PREFIX, strlen(PREFIX)) == 0;
}
