#include "host/console/input/lines.h"

#include "base/platform/terminal.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define LONGEST_RAW (TDI_CONSOLE_MAX_LINE + sizeof BYTE_ORDER_MARK)

static bool read_more(tdi_Lines *lines, int milliseconds) {
    lines->end -= lines->start;
    memmove(lines->bytes, lines->bytes + lines->start, lines->end);
    lines->start = 0;
    int room = (int)(sizeof lines->bytes - 1 - lines->end);
    int count = tdi_input_wait(milliseconds) ? tdi_input_read(lines->bytes + lines->end, room) : -1;
    lines->has_ended = count == 0;
    lines->end += count > 0 ? (size_t)count : 0;
    return count >= 0;
}

static tdi_LineStatus give(tdi_Lines *lines, char *text, size_t length, const char **line) {
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (++lines->number > 1 || length < mark || memcmp(text, BYTE_ORDER_MARK, mark) != 0)
        mark = 0;
    length -= length > mark && text[length - 1] == '\r';
    text[length] = '\0';
    *line = text + mark;
    return tdi_console_check_line(*line, length - mark) ? TDI_LINE_GIVEN : TDI_LINE_REFUSED;
}

tdi_LineStatus tdi_lines_next(tdi_Lines *lines, int milliseconds, const char **line) {
    for (;;) {
        char *text = lines->bytes + lines->start;
        size_t size = lines->end - lines->start;
        const char *end = memchr(text, '\n', size);
        size_t length = end ? (size_t)(end - text) : size;
        if (size > 0 && (end || lines->skips || lines->has_ended || size > LONGEST_RAW)) {
            bool was_skipping = lines->skips;
            lines->start += length + (end != NULL);
            lines->skips = !end;
            if (!was_skipping)
                return give(lines, text, length, line);
            if (!end)
                return TDI_LINE_AWAITED; // such a line may never end
        } else if (lines->has_ended) {
            return TDI_LINES_ENDED;
        } else if (!read_more(lines, milliseconds)) {
            return TDI_LINE_AWAITED;
        }
    }
}
