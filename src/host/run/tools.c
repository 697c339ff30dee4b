// Opens and closes all that a run attaches to its engine.
#include "host/console/tool.h"
#include "host/profile/profiler.h"
#include "host/record/tool.h"
#include "host/replay/player.h"
#include "host/rewind/rewind.h"
#include "host/run/state.h"
#include "host/saves/run.h"

#include <stdio.h>

// In the order of their turns at each tick. Those that only watch come before those that make jumps.
static const tdi_Tool *const tools[] = {
    &tdi_replay_tool,

    &tdi_record_tool,

    &tdi_profiler_tool,

    &tdi_rewind_tool,

    &tdi_saves_tool,

    &tdi_console_tool,

    NULL,
};

bool tdi_run_open_tools(tdi_Run *run) {
    for (; tools[run->open_tools]; run->open_tools++)
        if (!tools[run->open_tools]->open(run))
            return false;
    return true;
}

bool tdi_run_close_tools(tdi_Run *run, bool ok) {
    while (run->open_tools > 0) {
        char error[TD_MAX_ERROR];
        snprintf(error, sizeof error, "%s", td_error());
        bool closed = tools[--run->open_tools]->close(run, ok ? NULL : error);
        if (!ok && !closed)
            td_log(TD_LOG_ERROR, "%s", td_error());
        if (!ok)
            td_error_set("%s", error);
        ok &= closed;
    }
    return ok;
}
