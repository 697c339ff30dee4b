#include "host/files/argument.h"

#include <stdio.h>
#include <string.h>

void tdi_argument_append(tdi_TextBuilder *line, const char *path) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:";
    const char *quote = path[strspn(path, plain)] ? "'" : "";
    tdi_text_printf(line, "%s%s", quote, path[0] == '-' ? "./" : "");
    for (; *path; path++) {
        if (*path == '\'')
            tdi_text_append(line, "'\\''");
        else
            tdi_text_append_n(line, (unsigned char)*path < ' ' || *path == 0x7f ? "?" : path, 1);
    }
    tdi_text_append(line, quote);
}

void tdi_argument_print(const char *path) {
    tdi_TextBuilder text = {td_system_allocator()};
    tdi_argument_append(&text, path);
    fputs(tdi_text_string(&text), stdout);
    tdi_text_free(&text);
}
