#include "host/console/input/history.h"

#include "host/console/console.h"

#include <stdlib.h>
#include <string.h>

#define HEADING "tandem console history "
#define VERSION "1"
#define MAX_FILE_SIZE ((TDI_MAX_HISTORY + 1) * (TDI_CONSOLE_MAX_LINE + 2))

static void forget(td_Array *lines, int index) {
    free(((char **)lines->items)[index]);
    td_array_remove(lines, index);
}

static void forget_all(td_Array *lines) {
    while (lines->count > 0)
        forget(lines, lines->count - 1);
    td_array_free(lines);
}

static void remember(td_Array *lines, const char *line) {
    char *copy = strdup(line);
    if (!copy || !td_array_push(lines, &copy)) {
        free(copy);
        return;
    }
    for (int i = lines->count - 2; i >= 0; i--)
        if (strcmp(((char **)lines->items)[i], line) == 0)
            forget(lines, i);
    if (lines->count > TDI_MAX_HISTORY)
        forget(lines, 0);
}

// False for a file of another version, which must be left alone.
static bool read_file(const char *path, td_Array *lines) {
    tdi_FileInfo info;
    size_t size = 0;
    char *text = tdi_file_info(path, &info) && info.size <= MAX_FILE_SIZE ? tdi_file_read(path, &size) : NULL;
    bool is_history = text && strncmp(text, HEADING, strlen(HEADING)) == 0;
    bool is_known = is_history && strncmp(text + strlen(HEADING), VERSION "\n", strlen(VERSION) + 1) == 0;
    char *line = is_known ? strchr(text, '\n') + 1 : NULL;
    for (char *end; line && (end = memchr(line, '\n', size - (size_t)(line - text))); line = end + 1) {
        *end = '\0';
        if (end > line && tdi_console_check_line(line, (size_t)(end - line)))
            remember(lines, line);
    }
    free(text);
    return is_known || !is_history;
}

void tdi_line_history_open(tdi_LineHistory *history, const char *game_id) {
    char cache[TDI_MAX_PATH];
    history->lines = td_array(td_system_allocator(), sizeof(char *));
    if (!tdi_path_user_cache(cache) ||
        !tdi_path_format(history->path, "%s/tandem/console/%s.txt", cache, game_id) ||
        !read_file(history->path, &history->lines))
        history->path[0] = '\0';
}

void tdi_line_history_close(tdi_LineHistory *history) {
    forget_all(&history->lines);
}

static void write_file(const char *path, const td_Array *lines) {
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    tdi_text_append(&text, HEADING VERSION "\n");
    for (int i = 0; i < lines->count; i++)
        tdi_text_printf(&text, "%s\n", ((char **)lines->items)[i]);
    char folder[TDI_MAX_PATH];
    if (!text.failed && tdi_path_format(folder, "%.*s", (int)(tdi_path_last_part(path) - path) - 1, path) &&
        tdi_folder_make(folder))
        tdi_file_write(path, text.data, text.length);
    tdi_text_free(&text);
}

void tdi_line_history_add(tdi_LineHistory *history, const char *line) {
    remember(&history->lines, line);
    td_Array stored = td_array(td_system_allocator(), sizeof(char *));
    if (history->path[0] && read_file(history->path, &stored)) {
        remember(&stored, line);
        write_file(history->path, &stored);
    }
    forget_all(&stored);
}
