// Numbers as spreadsheets write them, in any country.
#include "host/import/table/csv.h"

#define MAX_WHOLE (INT64_C(1) << 53)

static size_t count_digits(const char *text) {
    return strspn(text, "0123456789");
}

// The size of the mark that groups thousands here, or 0.
static size_t group_mark(const char *text, char point) {
    const char *const marks[] = {point == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
    for (int i = 0; i < TD_COUNT(marks); i++)
        if (strncmp(text, marks[i], strlen(marks[i])) == 0)
            return strlen(marks[i]);
    return 0;
}

static const char *copy_digits(const char *text, char **out) {
    size_t count = count_digits(text);
    memcpy(*out, text, count);
    *out += count;
    return text + count;
}

bool tdi_csv_number(const char *cell, char point, tdi_CsvNumber *number) {
    char plain[80], *out = plain;
    if (strlen(cell) >= sizeof plain - 1)
        return false;
    size_t minus = *cell == '-' ? 1 : strncmp(cell, "\u2212", 3) == 0 ? 3 : 0;
    if (minus)
        *out++ = '-';
    cell += minus ? minus : *cell == '+';
    size_t first = count_digits(cell);
    if ((first > 1 && *cell == '0') || (!first && *cell != point))
        return false;
    bool may_group = first >= 1 && first <= 3 && *cell != '0';
    if (!first)
        *out++ = '0';
    cell = copy_digits(cell, &out);
    for (size_t mark; may_group && (mark = group_mark(cell, point)) && count_digits(cell + mark) == 3;)
        cell = copy_digits(cell + mark, &out);
    number->is_whole = !*cell;
    if (*cell == point && count_digits(cell + 1)) {
        *out++ = '.';
        cell = copy_digits(cell + 1, &out);
    }
    if (*cell == 'e' || *cell == 'E') {
        *out++ = *cell++;
        if (*cell == '+' || *cell == '-')
            *out++ = *cell++;
        cell = copy_digits(cell, &out);
    }
    *out = '\0';
    const char *end = plain, *whole = plain;
    if (*cell || !tdi_parse_f64(&end, &number->value) || *end)
        return false;
    return !number->is_whole || (tdi_parse_i64(&whole, &number->integer) && number->integer <= MAX_WHOLE &&
                                 number->integer >= -MAX_WHOLE);
}
