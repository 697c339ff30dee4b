#include "host/reload/excerpt.h"

#include "base/core/text.h"
#include "base/platform/file.h"
#include "host/files/text_file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define TAB_WIDTH 4

static void copy_line(const char *line, char out[TDI_EXCERPT_WIDTH]) {
    size_t length = 0;
    for (; *line && *line != '\n' && length + TAB_WIDTH < TDI_EXCERPT_WIDTH; line++)
        do
            out[length++] = (char)(*line == '\t' ? ' ' : *line);
        while (*line == '\t' && length % TAB_WIDTH != 0);
    out[tdi_utf8_valid_length(out, length)] = '\0';
}

static tdi_Excerpt read_excerpt(const char *path, int culprit) {
    tdi_Excerpt excerpt = {culprit > TDI_EXCERPT_CONTEXT ? culprit - TDI_EXCERPT_CONTEXT : 1, 0, culprit};
    char *text = tdi_text_file_read(path);
    const char *line = text;
    for (int number = 1; line && (*line || number == culprit) && number - TDI_EXCERPT_CONTEXT <= culprit;
         number++) {
        if (number >= excerpt.first)
            copy_line(line, excerpt.lines[excerpt.count++]);
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
    free(text);
    return excerpt.first + excerpt.count > culprit ? excerpt : (tdi_Excerpt){0};
}

// The cook's messages start with a path from the game's folder.
static tdi_Excerpt find_asset(const char *message, const char *folder) {
    int length = (int)strcspn(message, ":\n");
    const char *digits = message + length + 1;
    uint64_t line;
    char path[TDI_MAX_PATH];
    bool has_place = message[length] == ':' && tdi_parse_u64(&digits, &line) && line > 0 && line <= INT_MAX &&
                     tdi_path_format(path, "%s/%.*s", folder, length, message);
    return has_place ? read_excerpt(path, (int)line) : (tdi_Excerpt){0};
}

tdi_Excerpt tdi_excerpt_find(const char *message, const char *folder) {
    size_t length = strlen(folder);
    for (const char *at = message; (at = strstr(at, folder)); at++) {
        const char *colon = at + length + strcspn(at + length, ":\n"), *digits = colon + 1;
        uint64_t line;
        char path[TDI_MAX_PATH];
        if (at[length] != '/' || *colon != ':' || !tdi_parse_u64(&digits, &line) || line > INT_MAX ||
            line == 0 || !tdi_path_format(path, "%.*s", (int)(colon - at), at))
            continue;
        tdi_Excerpt excerpt = read_excerpt(path, (int)line);
        if (excerpt.count > 0)
            return excerpt;
    }
    return find_asset(message, folder);
}
