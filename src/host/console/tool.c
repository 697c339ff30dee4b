#include "host/console/tool.h"

#include "host/console/input/headless.h"
#include "host/console/view/dropdown.h"

static bool open_console(tdi_Run *run) {
    if (run->options.console == TDI_CONSOLE_NONE)
        return true;
#if TANDEM_HAS_VIEW
    if (!run->options.headless)
        return (run->dropdown = tdi_dropdown_create(run));
#endif
    return !tdi_headless_console_is_wanted(run) || (run->headless_console = tdi_headless_console_open(run));
}

static bool close_console(tdi_Run *run, const char *failure) {
#if TANDEM_HAS_VIEW
    tdi_dropdown_destroy(run->dropdown);
#endif
    bool ok = !run->headless_console || tdi_headless_console_close(run->headless_console, failure);
    run->dropdown = NULL;
    run->headless_console = NULL;
    return ok;
}

const tdi_Tool tdi_console_tool = {open_console, close_console};
