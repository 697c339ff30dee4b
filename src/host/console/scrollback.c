#include "host/console/scrollback.h"

#include <stdio.h>
#include <stdlib.h>

#define CUT "..."
#define ROOM (TDI_SCROLLBACK_LINE_SIZE - sizeof CUT - 4)

static void add_line(tdi_Scrollback *scrollback, tdi_Tone tone, const char *prefix, const char *text,
                     size_t length) {
    char line[TDI_SCROLLBACK_LINE_SIZE];
    size_t used = (size_t)snprintf(line, sizeof line, "%.32s", prefix), at = 0;
    while (at < length && used < ROOM) {
        size_t size = (size_t)tdi_plain_character_size(text + at, length - at);
        const char *substitute = !size ? "\xef\xbf\xbd" : text[at] == '\t' ? "   " : NULL;
        memcpy(line + used, substitute ? substitute : text + at, substitute ? 3 : size);
        used += substitute ? 3 : size;
        at += size ? size : 1;
    }
    snprintf(line + used, sizeof line - used, "%s", at < length ? CUT : "");
    char *copy = strdup(line);
    if (!copy)
        return;
    tdi_KeptLine *kept = &scrollback->lines[scrollback->end++ % TDI_SCROLLBACK_LINES];
    free(kept->text);
    *kept = (tdi_KeptLine){tone, copy};
    scrollback->first += scrollback->end - scrollback->first > TDI_SCROLLBACK_LINES;
}

void tdi_scrollback_add(tdi_Scrollback *scrollback, tdi_Tone tone, const char *prefix, const char *text) {
    tdi_mutex_lock(&scrollback->lock);
    for (; text; prefix = "") {
        size_t length = strcspn(text, "\n");
        add_line(scrollback, tone, prefix, text, length - (length > 0 && text[length - 1] == '\r'));
        text = text[length] ? text + length + 1 : NULL;
    }
    tdi_mutex_unlock(&scrollback->lock);
}

void tdi_scrollback_clear(tdi_Scrollback *scrollback) {
    tdi_mutex_lock(&scrollback->lock);
    for (int i = 0; i < TDI_SCROLLBACK_LINES; i++) {
        free(scrollback->lines[i].text);
        scrollback->lines[i].text = NULL;
    }
    scrollback->first = scrollback->end;
    tdi_mutex_unlock(&scrollback->lock);
}

uint64_t tdi_scrollback_span(tdi_Scrollback *scrollback, uint64_t *first) {
    tdi_mutex_lock(&scrollback->lock);
    uint64_t end = scrollback->end;
    *first = scrollback->first;
    tdi_mutex_unlock(&scrollback->lock);
    return end;
}

bool tdi_scrollback_copy(tdi_Scrollback *scrollback, uint64_t number, char text[TDI_SCROLLBACK_LINE_SIZE],
                         tdi_Tone *tone) {
    tdi_mutex_lock(&scrollback->lock);
    bool is_kept = number >= scrollback->first && number < scrollback->end;
    if (is_kept) {
        const tdi_KeptLine *kept = &scrollback->lines[number % TDI_SCROLLBACK_LINES];
        memcpy(text, kept->text, strlen(kept->text) + 1);
        *tone = kept->tone;
    }
    tdi_mutex_unlock(&scrollback->lock);
    return is_kept;
}
