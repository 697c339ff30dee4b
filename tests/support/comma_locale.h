// Runs tests in a locale that writes a half as 0,5.
#pragma once

#include "base/platform/file.h"
#include "base/platform/process.h"
#include "support/test.h"

#include <locale.h>
#include <stdio.h>

// Compiles German number rules into a temporary folder, which is not needed once they are loaded.
static inline bool load_generated_comma_locale(void) {
    char folder[TDI_MAX_PATH], path[TDI_MAX_PATH];
    if (!tdi_folder_make_temporary("tandem-locale", folder))
        return false;
    const char *command[] = {"localedef", "-i", "de_DE", "-f", "ISO-8859-1", path, NULL};
    tdi_ProcessResult result = {0};
    bool loaded = tdi_path_format(path, "%s/comma", folder) && tdi_process_run(command, &result) &&
                  tdi_environment_set("LOCPATH", folder) && setlocale(LC_NUMERIC, "comma");
    tdi_environment_set("LOCPATH", NULL);
    free(result.output);
    tdi_folder_remove(folder);
    return loaded;
}

// Gives the process a decimal comma, or skips the test, saying why. Call it while no other thread runs.
static inline void enter_comma_locale(void) {
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8") && !setlocale(LC_NUMERIC, "German") &&
        !load_generated_comma_locale()) {
        print_message("no locale with a decimal comma is installed, and localedef could not make one\n");
        skip();
    }
    char half[8];
    snprintf(half, sizeof half, "%.1f", 0.5);
    assert_string_equal(half, "0,5");
}

static inline void leave_comma_locale(void) {
    setlocale(LC_NUMERIC, "C");
}
