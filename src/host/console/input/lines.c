#include "host/console/input/lines.h"

#include "base/platform/terminal.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define PEEKED_BYTES 4096
#define LONGEST_RAW (TDI_CONSOLE_MAX_LINE + sizeof BYTE_ORDER_MARK)

bool tdi_lines_are_foreign(const tdi_Console *console) {
    char bytes[PEEKED_BYTES + 1] = "";
    size_t size = (size_t)tdi_input_peek(bytes, PEEKED_BYTES), mark = strlen(BYTE_ORDER_MARK);
    bool has_foreign = false;
    char *line = bytes + (strncmp(bytes, BYTE_ORDER_MARK, mark) == 0 ? mark : 0);
    for (char *end; line < bytes + size; line = end + 1) {
        end = memchr(line, '\n', (size_t)(bytes + size - line));
        bool is_whole = end;
        end = is_whole ? end : bytes + size;
        *end = '\0';
        if (tdi_console_knows_line(console, line))
            return false;
        has_foreign |= is_whole && !tdi_console_ignores_line(line);
    }
    return has_foreign;
}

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
