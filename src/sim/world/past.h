// What the engine's own tools may do to a past.
#pragma once

#include "sim/types/schema.h"
#include "tandem/past.h"

// Between ticks. The next publication has the event, as if the latest tick had emitted it. Null is the
// default.
bool tdi_past_add_event(td_Past *past, const TypeInfo *event, const void *value);

// Asks for all that a picture of physics needs, and tells whether the latest publication has it. The thread
// that publishes may call it at any time, since it changes nothing that readers or ticks use.
bool tdi_past_watch_physics(const td_Past *past);
