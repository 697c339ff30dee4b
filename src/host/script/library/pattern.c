#include "host/script/library/pattern.h"

#include <stdbool.h>
#include <string.h>

enum {
    NO_MATCH = -1,
    DEEPEST = 200
};

typedef struct Matcher {
    const uint8_t *text, *pattern;
    int32_t length, pattern_length;
    int64_t steps_left;
    int depth;
    tdi_PatternMatch *match;
} Matcher;

static int32_t malformed(Matcher *m, const char *fault) {
    m->match->fault = fault;
    return NO_MATCH;
}

static bool has_stopped(const Matcher *m) {
    return m->steps_left < 0 || m->match->fault;
}

static bool within(int byte, int low, int high) {
    return byte >= low && byte <= high;
}

// `%` and `name`, in ASCII whatever the locale.
static bool in_class(int byte, int name) {
    bool letter = within(byte | 32, 'a', 'z'), digit = within(byte, '0', '9'), found;
    switch (within(name, 'A', 'Z') ? name | 32 : name) {
    case 'a':
        found = letter;
        break;
    case 'c':
        found = byte < ' ' || byte == 127;
        break;
    case 'd':
        found = digit;
        break;
    case 'g':
        found = within(byte, '!', '~');
        break;
    case 'l':
        found = within(byte, 'a', 'z');
        break;
    case 'p':
        found = within(byte, '!', '~') && !letter && !digit;
        break;
    case 's':
        found = byte == ' ' || within(byte, '\t', '\r');
        break;
    case 'u':
        found = within(byte, 'A', 'Z');
        break;
    case 'w':
        found = letter || digit;
        break;
    case 'x':
        found = digit || within(byte | 32, 'a', 'f');
        break;
    case 'z':
        found = byte == 0;
        break;
    default:
        return byte == name;
    }
    return found != within(name, 'A', 'Z');
}

// `open` and `close` are the offsets of the brackets.
static bool in_set(Matcher *m, int byte, int32_t open, int32_t close) {
    const uint8_t *pattern = m->pattern;
    bool inverted = pattern[open + 1] == '^', found = false;
    m->steps_left -= (close - open) / 4;
    for (int32_t at = open + 1 + inverted; at < close && !found; at++) {
        if (pattern[at] == '%') {
            found = in_class(byte, pattern[++at]);
        } else if (at + 2 < close && pattern[at + 1] == '-') {
            found = within(byte, pattern[at], pattern[at + 2]);
            at += 2;
        } else {
            found = byte == pattern[at];
        }
    }
    return found != inverted;
}

// An item stands for one byte: itself, `.`, a class or a set. Returns the offset after it.
static int32_t item_end(Matcher *m, int32_t item) {
    const uint8_t *pattern = m->pattern;
    if (pattern[item] == '%')
        return item + 1 < m->pattern_length ? item + 2 : malformed(m, "malformed pattern (ends with '%')");
    if (pattern[item] != '[')
        return item + 1;
    int32_t first = item + 1 < m->pattern_length && pattern[item + 1] == '^' ? item + 2 : item + 1;
    for (int32_t at = first; at < m->pattern_length; at += pattern[at] == '%' ? 2 : 1) {
        if (pattern[at] == ']' && at > first) {
            m->steps_left -= (at - item) / 4;
            return at + 1;
        }
    }
    return malformed(m, "malformed pattern (missing ']')");
}

static bool item_fits(Matcher *m, int32_t at, int32_t item, int32_t end) {
    if (at >= m->length || --m->steps_left < 0)
        return false;
    switch (m->pattern[item]) {
    case '.':
        return true;
    case '%':
        return in_class(m->text[at], m->pattern[item + 1]);
    case '[':
        return in_set(m, m->text[at], item, end - 1);
    default:
        return m->text[at] == m->pattern[item];
    }
}

// Matches the pattern from `item` on against the text from `at` on, and returns where the match stops.
static int32_t match_rest(Matcher *m, int32_t at, int32_t item);

// The item is followed by one of ? * + -.
static int32_t match_repeated(Matcher *m, int32_t at, int32_t item, int32_t end) {
    int sign = m->pattern[end];
    int32_t stop = NO_MATCH;
    if (sign == '-') {
        do
            stop = match_rest(m, at, end + 1);
        while (stop == NO_MATCH && !has_stopped(m) && item_fits(m, at++, item, end));
        return stop;
    }
    int32_t count = 0, most = sign == '?' ? 1 : INT32_MAX, least = sign == '+' ? 1 : 0;
    while (count < most && item_fits(m, at + count, item, end))
        count++;
    for (; count >= least && stop == NO_MATCH && !has_stopped(m); count--)
        stop = match_rest(m, at + count, end + 1);
    return stop;
}

static int32_t open_capture(Matcher *m, int32_t at, int32_t item) {
    tdi_PatternMatch *match = m->match;
    if (match->capture_count == TDI_PATTERN_CAPTURES)
        return malformed(m, "too many captures");
    bool is_position = item + 1 < m->pattern_length && m->pattern[item + 1] == ')';
    match->capture_start[match->capture_count] = at;
    match->capture_length[match->capture_count++] = is_position ? TDI_PATTERN_POSITION : TDI_PATTERN_OPEN;
    int32_t stop = match_rest(m, at, item + 1 + is_position);
    if (stop == NO_MATCH)
        match->capture_count--;
    return stop;
}

static int32_t close_capture(Matcher *m, int32_t at, int32_t item) {
    tdi_PatternMatch *match = m->match;
    int index = match->capture_count - 1;
    while (index >= 0 && match->capture_length[index] != TDI_PATTERN_OPEN)
        index--;
    if (index < 0)
        return malformed(m, "invalid pattern capture");
    match->capture_length[index] = at - match->capture_start[index];
    int32_t stop = match_rest(m, at, item + 1);
    if (stop == NO_MATCH)
        match->capture_length[index] = TDI_PATTERN_OPEN;
    return stop;
}

// The next three return the offset in the text after what they match.

static int32_t skip_balanced(Matcher *m, int32_t at, int32_t pair) {
    if (pair + 2 > m->pattern_length)
        return malformed(m, "unbalanced pattern");
    if (at >= m->length || m->text[at] != m->pattern[pair])
        return NO_MATCH;
    for (int32_t open = 1; ++at < m->length && --m->steps_left >= 0;) {
        if (m->text[at] != m->pattern[pair + 1])
            open += m->text[at] == m->pattern[pair];
        else if (--open == 0)
            return at + 1;
    }
    return NO_MATCH;
}

static int32_t skip_frontier(Matcher *m, int32_t at, int32_t set, int32_t *end) {
    if (set >= m->pattern_length || m->pattern[set] != '[')
        return malformed(m, "missing '[' after '%f' in pattern");
    *end = item_end(m, set);
    int before = at > 0 ? m->text[at - 1] : 0, after = at < m->length ? m->text[at] : 0;
    bool crosses = *end != NO_MATCH && !in_set(m, before, set, *end - 1) && in_set(m, after, set, *end - 1);
    return crosses ? at : NO_MATCH;
}

static int32_t skip_copy(Matcher *m, int32_t at, int index) {
    const tdi_PatternMatch *match = m->match;
    if (index < 0 || index >= match->capture_count || match->capture_length[index] == TDI_PATTERN_OPEN)
        return malformed(m, "invalid capture index");
    int32_t length = match->capture_length[index];
    if (length == TDI_PATTERN_POSITION || length > m->length - at)
        return NO_MATCH;
    m->steps_left -= length / 16;
    bool same = memcmp(m->text + at, m->text + match->capture_start[index], (size_t)length) == 0;
    return same ? at + length : NO_MATCH;
}

// Goes along the pattern for as long as there is no choice to come back to.
static int32_t match_sequence(Matcher *m, int32_t at, int32_t item) {
    while (at != NO_MATCH && --m->steps_left >= 0) {
        if (item == m->pattern_length)
            return at;
        int first = m->pattern[item], second = item + 1 < m->pattern_length ? m->pattern[item + 1] : -1;
        if (first == '(')
            return open_capture(m, at, item);
        if (first == ')')
            return close_capture(m, at, item);
        if (first == '$' && second < 0)
            return at == m->length ? at : NO_MATCH;
        if (first == '%' && second == 'b') {
            at = skip_balanced(m, at, item + 2);
            item += 4;
        } else if (first == '%' && second == 'f') {
            at = skip_frontier(m, at, item + 2, &item);
        } else if (first == '%' && within(second, '0', '9')) {
            at = skip_copy(m, at, second - '1');
            item += 2;
        } else {
            int32_t end = item_end(m, item);
            if (end == NO_MATCH)
                return NO_MATCH;
            int sign = end < m->pattern_length ? m->pattern[end] : 0;
            if (sign == '?' || sign == '*' || sign == '+' || sign == '-')
                return match_repeated(m, at, item, end);
            at = item_fits(m, at, item, end) ? at + 1 : NO_MATCH;
            item = end;
        }
    }
    return NO_MATCH;
}

static int32_t match_rest(Matcher *m, int32_t at, int32_t item) {
    if (m->depth == DEEPEST)
        return malformed(m, "pattern too complex");
    m->depth++;
    int32_t stop = match_sequence(m, at, item);
    m->depth--;
    return stop;
}

static int32_t match_plain(Matcher *m, int32_t at) {
    int32_t same = 0;
    if (m->pattern_length <= m->length - at)
        while (same < m->pattern_length && m->text[at + same] == m->pattern[same])
            same++;
    m->steps_left -= 1 + same;
    return same == m->pattern_length ? at + same : NO_MATCH;
}

int tdi_pattern_find(tdi_PatternMatch *match, const char *text, int32_t length, int32_t from,
                     const char *pattern, int32_t pattern_length, int mode) {
    int64_t allowed = match->steps < 0x1p53 ? (int64_t)match->steps : INT64_C(1) << 53;
    Matcher m = {(const uint8_t *)text, (const uint8_t *)pattern, length, pattern_length, allowed, 0, match};
    bool anchored = mode == TDI_PATTERN_SEARCH && pattern_length > 0 && pattern[0] == '^';
    match->fault = NULL;
    match->capture_count = 0;
    for (match->start = from;; match->start++) {
        match->stop = mode == TDI_PATTERN_PLAIN ? match_plain(&m, match->start)
                                                : match_rest(&m, match->start, anchored);
        if (match->stop != NO_MATCH || anchored || match->start == length || has_stopped(&m))
            break;
    }
    match->steps = (double)(allowed - m.steps_left);
    if (has_stopped(&m))
        return match->fault ? TDI_PATTERN_MALFORMED : TDI_PATTERN_TOO_SLOW;
    return match->stop == NO_MATCH ? TDI_PATTERN_ABSENT : TDI_PATTERN_FOUND;
}
