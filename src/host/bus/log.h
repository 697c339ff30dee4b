// A run's filter for the log of the bus, which outlasts reloads. The lines come out as the game's prints do.
#pragma once

#include "host/run/state.h"

// Between frames. `filter` is as for td_world_log_bus(), and is copied; a bad one changes nothing.
bool tdi_bus_log_set_filter(tdi_Run *run, const char *filter);

// "" while nothing is logged by the run.
const char *tdi_bus_log_filter(const tdi_Run *run);
