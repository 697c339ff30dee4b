#include "command.h"

#include "base/platform/file.h"
#include "host/compile/tool.h"

#include <stdio.h>

static char cache[TDI_MAX_PATH];

const char *run_tandem(int status, const char *const *arguments) {
    static _Thread_local char output[16384];
    tdi_Tool tool = {"tandem", {.allocator = td_system_allocator()}};
    tdi_tool_add_words(&tool, TANDEM_EMULATOR);
    tdi_tool_add(&tool, TANDEM_PROGRAM);
    tdi_ProcessResult result;
    assert_ok(tdi_tool_run(&tool, arguments, &result));
    snprintf(output, sizeof output, "%s", result.output);
    free(result.output);
    tdi_text_free(&tool.words);
    if (result.status != status)
        fail_msg("the status is %d; expected %d:\n%s", result.status, status, output);
    return output;
}

int isolate(void **state) {
    (void)state;
    return !(tdi_folder_make_temporary("tandem-cache-", cache) &&
             tdi_environment_set("XDG_CACHE_HOME", cache) && tdi_environment_set("CC", TANDEM_COMPILER) &&
             tdi_environment_set("DISPLAY", NULL) && tdi_environment_set("WAYLAND_DISPLAY", NULL) &&
             tdi_environment_set("XDG_RUNTIME_DIR", cache) && tdi_environment_set("XDG_DATA_HOME", cache));
}

int end_isolation(void **state) {
    (void)state;
    return !tdi_folder_remove(cache);
}
