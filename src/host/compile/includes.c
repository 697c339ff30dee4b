// Which files went into a unit, from the preprocessor's line markers: # LINE "PATH" FLAGS
#include "host/compile/build.h"

#include <string.h>

// Reads up to the closing quote, and returns what follows. Bytes may be escaped, as \" or in octal.
static const char *read_quoted(const char *at, char path[TDI_MAX_PATH]) {
    int length = 0;
    while (*at && *at != '"' && *at != '\n' && length < TDI_MAX_PATH - 1) {
        if (*at == '\\' && strspn(at + 1, "01234567") >= 3) {
            path[length++] = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
            at += 4;
        } else {
            at += *at == '\\' && at[1];
            path[length++] = *at++;
        }
    }
    path[length] = '\0';
    return at + (*at == '"');
}

void tdi_unit_list_files(tdi_Unit *unit, const char *preprocessed) {
    static const char marker[] = "\n# 1 \"", engine[] = TANDEM_INCLUDE_FOLDER "/";
    tdi_text_clear(&unit->files);
    tdi_text_append_n(&unit->files, unit->source, strlen(unit->source) + 1);
    for (const char *at = preprocessed; (at = strstr(at, marker));) {
        char path[TDI_MAX_PATH];
        at = read_quoted(at + strlen(marker), path);
        // The flag 1 enters a file, and a 3 after it marks one of the system's.
        if (strncmp(at, " 1", 2) == 0 && at[2] != ' ' && path[0] != '<' &&
            strncmp(path, engine, strlen(engine)) != 0)
            tdi_text_append_n(&unit->files, path, strlen(path) + 1);
    }
}
