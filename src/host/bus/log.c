#include "host/bus/log.h"

#include <stdio.h>

bool tdi_bus_log_set_filter(tdi_Run *run, const char *filter) {
    if (!td_world_log_bus(run->game->world, filter))
        return false;
    snprintf(run->bus_filter, sizeof run->bus_filter, "%s", filter);
    run->options.log = run->bus_filter;
    return true;
}

const char *tdi_bus_log_filter(const tdi_Run *run) {
    return run->options.log ? run->options.log : "";
}
