// Notices when the game's C first writes a static variable, since a load right then shows whether it is
// state.
#pragma once

#include "base/platform/library.h"
#include "tandem/memory.h"

typedef struct tdi_Statics {
    const uint8_t *now;
    uint8_t *at_first, *unwritten; // for each byte
    size_t size;
    uint64_t reports;
} tdi_Statics;

// `library` may be null. It lasts as long as the memory behind `allocator`.
bool tdi_statics_watch(tdi_Statics *statics, tdi_Library *library, td_Allocator *allocator);

// After a tick: whether some byte has changed that never had. Since each yes costs a process, they are
// rationed.
bool tdi_statics_newly_written(tdi_Statics *statics, uint64_t played);
