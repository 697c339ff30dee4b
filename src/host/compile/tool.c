#include "host/compile/tool.h"

#include "base/platform/file.h"

#include <stdlib.h>
#include <string.h>

#define SPACE " \t\n"

tdi_Tool tdi_tool_find(const char *variable, const char *fallback) {
    tdi_Tool tool = {variable, {.allocator = td_system_allocator()}};
    char command[TDI_MAX_PATH];
    if (!tdi_environment_get(variable, command, sizeof command) || !command[strspn(command, SPACE)])
        tdi_tool_add(&tool, fallback);
    else if (tdi_file_info(command, NULL)) // a path, though it may hold spaces
        tdi_tool_add(&tool, command);
    else
        tdi_tool_add_words(&tool, command);
    return tool;
}

void tdi_tool_add(tdi_Tool *tool, const char *word) {
    tdi_text_append_n(&tool->words, word, strlen(word) + 1);
}

void tdi_tool_add_words(tdi_Tool *tool, const char *words) {
    for (const char *at = words; *(at += strspn(at, SPACE));) {
        for (char quote = 0; *at && (quote || !strchr(SPACE, *at)); at++) {
            if (*at == quote)
                quote = 0;
            else if (!quote && (*at == '"' || *at == '\''))
                quote = *at;
            else
                tdi_text_append_char(&tool->words, *at);
        }
        tdi_tool_add(tool, "");
    }
}

bool tdi_tool_run(const tdi_Tool *tool, const char *const *more, tdi_ProcessResult *result) {
    *result = (tdi_ProcessResult){0};
    size_t more_count = 0;
    while (more[more_count])
        more_count++;
    const char **arguments =
        tool->words.failed ? NULL : calloc(tool->words.length + more_count + 1, sizeof *arguments);
    if (!arguments)
        return td_error_set("cannot run $%s: out of memory", tool->variable);
    size_t count = 0;
    for (size_t at = 0; at < tool->words.length; at += strlen(tool->words.data + at) + 1)
        arguments[count++] = tool->words.data + at;
    memcpy(arguments + count, more, more_count * sizeof *more);
    bool ok = tdi_process_run(arguments, result);
    free(arguments);
    return ok ||
           td_error_set("%s; a game in C needs it, so install it or set %s", td_error(), tool->variable);
}
