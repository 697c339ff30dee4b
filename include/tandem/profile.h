// Zones: named stretches of code that the profiler times. They work in rules, tasks, the ranges of a
// parallel loop and the view, give no time back, and do nothing while the profiler is off.
#pragma once

#include "tandem/core.h"

/// An open zone. Rules must do nothing with it but end it: it is 0 while the profiler is off.
typedef uint64_t td_Zone;

/// Opens a zone on this thread. The name is copied. A zone that is left open ends with the system, range,
/// task or view's frame that it was opened in.
TD_API td_Zone td_zone_begin(const char *name);

/// Ends a zone of this thread, and any that are still open inside it. One that has ended is ignored.
TD_API void td_zone_end(td_Zone zone);

/// Times the rest of the enclosing block, however that is left.
#define TD_ZONE(name) TDI_ZONE_UNTIL_EXIT(__COUNTER__, td_zone_begin(name))

// The rest serves TD_ZONE.
#define TDI_ZONE_VARIABLE(number) tdi_zone_##number
#define TDI_ZONE_UNTIL_EXIT(number, zone) \
    __attribute__((cleanup(tdi_zone_exit), unused)) const td_Zone TDI_ZONE_VARIABLE(number) = zone

static inline void tdi_zone_exit(const td_Zone *zone) {
    if (*zone)
        td_zone_end(*zone);
}
