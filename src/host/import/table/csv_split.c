// Text into rows and cells, by RFC 4180 with any separator.
#include "host/import/table/csv.h"

#define SAMPLE_ROWS 200 // from which the separator is detected

typedef struct Scanner {
    const char *at;
    int line;
    char separator;
    char *out; // where cells are copied to; null to count them only
} Scanner;

static bool is_padding(const Scanner *scanner, char character) {
    return (character == ' ' || character == '\t') && character != scanner->separator;
}

static bool ends_cell(const Scanner *scanner) {
    return !*scanner->at || *scanner->at == '\n' || *scanner->at == scanner->separator;
}

static void take(Scanner *scanner) {
    scanner->line += *scanner->at == '\n';
    if (scanner->out)
        *scanner->out++ = *scanner->at;
    scanner->at++;
}

static void skip_padding(Scanner *scanner) {
    while (is_padding(scanner, *scanner->at))
        scanner->at++;
}

// After a failure the line is that of the opening quote.
static bool scan_quoted(Scanner *scanner) {
    int first_line = scanner->line;
    bool is_closed = false;
    for (scanner->at++; *scanner->at && !is_closed;) {
        is_closed = *scanner->at == '"' && *++scanner->at != '"';
        if (!is_closed)
            take(scanner);
    }
    skip_padding(scanner);
    if (is_closed && ends_cell(scanner))
        return true;
    scanner->line = first_line;
    return false;
}

static bool scan_cell(Scanner *scanner) {
    skip_padding(scanner);
    char *start = scanner->out;
    if (*scanner->at == '"') {
        if (!scan_quoted(scanner))
            return false;
    } else {
        while (!ends_cell(scanner))
            take(scanner);
        while (scanner->out && scanner->out > start && is_padding(scanner, scanner->out[-1]))
            scanner->out--;
    }
    if (scanner->out)
        *scanner->out++ = '\0';
    return true;
}

// Moves past what ended a cell, and says whether the row goes on.
static bool next_cell(Scanner *scanner) {
    char end = *scanner->at;
    scanner->at += end != '\0';
    scanner->line += end == '\n';
    return end == scanner->separator;
}

// The most rows that have one number of cells, 2 or more, times two; and one more if the first such row is
// the first that has the separator at all, as a header is.
static int fitness(const char *text, char separator) {
    Scanner scanner = {text, 1, separator};
    int widths[SAMPLE_ROWS], count = 0, best = 0;
    for (int row = 0; row < SAMPLE_ROWS && *scanner.at; row++) {
        int width = 0;
        do {
            if (!scan_cell(&scanner))
                return count > 0;
            width++;
        } while (next_cell(&scanner));
        if (width > 1)
            widths[count++] = width;
    }
    for (int i = 0; i < count; i++) {
        int score = i == 0;
        for (int k = i; k < count; k++)
            score += 2 * (widths[k] == widths[i]);
        best = score > best ? score : best;
    }
    return best;
}

static bool detect_separator(tdi_Csv *csv, const char *text) {
    static const char candidates[] = ",;\t|";
    static const char *const names[] = {"commas", "semicolons", "tabs", "bars"};
    int best = 0, rival = -1, scores[4];
    for (int i = 0; i < 4; i++) {
        scores[i] = fitness(text, candidates[i]);
        if (scores[i] > scores[best])
            best = i;
    }
    for (int i = 0; i < 4; i++)
        if (i != best && scores[i] && scores[i] == scores[best])
            rival = i;
    csv->separator = candidates[best];
    return rival < 0 ||
           td_error_set("%s:1: both %s and %s could divide the columns; put {\"separator\": \";\"} "
                        "or the like in %s.settings",
                        csv->file, names[best], names[rival], csv->file);
}

static bool scan_row(Scanner *scanner, const tdi_Csv *csv, tdi_CsvRow *row) {
    int count = 0;
    do {
        const char *cell = scanner->out;
        if (!scan_cell(scanner))
            return td_error_set("%s:%d: the cell that opens with a quote in column %d does not end with one; "
                                "a quote inside it is written twice",
                                csv->file, scanner->line, count + 1);
        if (*cell && count >= TDI_MAX_CSV_COLUMNS)
            return td_error_set("%s:%d: the row has more than %d columns", csv->file, row->line,
                                TDI_MAX_CSV_COLUMNS);
        row->cells[count++] = cell;
        row->count = *cell ? count : row->count;
    } while (next_cell(scanner));
    return true;
}

bool tdi_csv_split(td_Allocator *arena, const char *file, const char *text, char separator, tdi_Csv *csv) {
    *csv = (tdi_Csv){file, separator};
    int line = 1;
    if (strncmp(text, "sep=", 4) == 0 && text[4] && text[4] != '\n' && text[5] == '\n') { // Excel's hint
        csv->separator = separator ? separator : text[4];
        text += 6;
        line++;
    }
    if (!csv->separator && !detect_separator(csv, text))
        return false;
    size_t length = 0, lines = 1, cells = 1;
    for (; text[length]; length++) {
        lines += text[length] == '\n';
        cells += text[length] == '\n' || text[length] == csv->separator;
    }
    if (cells > TDI_MAX_CSV_CELLS)
        return td_error_set("%s: it has %zu cells; expected at most %d", file, cells, TDI_MAX_CSV_CELLS);
    Scanner scanner = {text, line, csv->separator, td_allocate(arena, length + 1, 1)};
    const char **room = td_allocate(arena, cells * sizeof *room, _Alignof(char *));
    csv->rows = td_allocate(arena, lines * sizeof *csv->rows, _Alignof(tdi_CsvRow));
    if (!scanner.out || !room || !csv->rows)
        return false;
    while (*scanner.at) {
        tdi_CsvRow row = {room, 0, scanner.line};
        if (!scan_row(&scanner, csv, &row))
            return false;
        room += row.count;
        if (row.count)
            csv->rows[csv->row_count++] = row;
    }
    return true;
}
