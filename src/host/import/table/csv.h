// Tables as spreadsheets save them. docs/tables.md says what is detected, and what is refused as ambiguous.
#pragma once

#include "host/cook/node.h"

#define TDI_MAX_CSV_CELLS (1 << 22)
#define TDI_MAX_CSV_COLUMNS 4096

typedef struct tdi_CsvRow {
    const char **cells; // without their quotes, or the space round them
    int count;          // up to the last that is not empty
    int line;
} tdi_CsvRow;

// Empty rows are left out.
typedef struct tdi_Csv {
    const char *file;
    char separator;
    tdi_CsvRow *rows;
    int row_count;
} tdi_Csv;

static inline const char *tdi_csv_cell(const tdi_CsvRow *row, int column) {
    return column < row->count ? row->cells[column] : "";
}

// `text` is as tdi_text_decode() gives it. A separator of 0 is detected.
bool tdi_csv_split(td_Allocator *arena, const char *file, const char *text, char separator, tdi_Csv *csv);

// Any may be null.
typedef struct tdi_CsvSettings {
    const tdi_Node *separator, *decimal, *header_line, *key, *columns;
} tdi_CsvSettings;

// A list with a record for each row, or with `key` a record of them.
tdi_Node *tdi_csv_table(td_Allocator *arena, const char *file, const char *text,
                        const tdi_CsvSettings *settings);

typedef struct tdi_CsvNumber {
    bool is_whole;
    int64_t integer;
    double value;
} tdi_CsvNumber;

// Whether the cell is a number whose fraction follows `point`, '.' or ','. The other of the two, a space or
// an apostrophe may group thousands. A code such as 007, or a whole number beyond 2^53, is none.
bool tdi_csv_number(const char *cell, char point, tdi_CsvNumber *number);
