// Rows into records: which row is the header, and what each column holds.
#include "host/import/table/csv.h"
#include "tandem/sort.h"

#include <stdio.h>
#include <strings.h>

#define SHOWN(text) tdi_describe_text(text, (char[TDI_DESCRIPTION_SIZE]){0})

typedef enum Content {
    UNDECIDED,
    TEXT,
    NUMBERS,
    BOOLS
} Content;

static const char *const content_names[] = {[TEXT] = "text", [NUMBERS] = "number", [BOOLS] = "bool"};
static const char points[] = ".,";

typedef struct Column {
    const char *name; // "" for one that is unused
    Content content;
    char point;
    int filled, bools, numbers[2];  // cells; the numbers by each of `points`
    const tdi_CsvRow *two_readings; // the first whose cell is another number by each
    bool has_comma;
} Column;

typedef struct Table {
    td_Allocator *arena;
    const tdi_CsvSettings *settings;
    tdi_Csv csv;
    const tdi_CsvRow *header, *end;
    Column *columns;
    char point; // from the settings, or 0
} Table;

static bool is_bool(const char *cell) {
    return strcasecmp(cell, "true") == 0 || strcasecmp(cell, "false") == 0;
}

static bool read_mark(const tdi_Node *setting, const char *what, const char *valid, const char *expected,
                      char *mark) {
    if (!setting)
        return true;
    if (setting->kind != TD_DATA_TEXT || strlen(setting->text) != 1 || !strchr(valid, *setting->text))
        return tdi_node_expected(setting, what, "%s", expected);
    *mark = *setting->text;
    return true;
}

// Rows with only a first cell are titles, where the table has more columns.
static bool find_header(Table *table) {
    const tdi_CsvRow *rows = table->csv.rows;
    const tdi_Node *line = table->settings->header_line;
    table->end = rows + table->csv.row_count;
    if (!table->csv.row_count)
        return td_error_set("%s:1: the file is empty; expected a row of column names", table->csv.file);
    for (table->header = rows; table->header < table->end; table->header++)
        if (line ? line->kind == TD_DATA_INTEGER && table->header->line == line->integer
                 : table->header->count > 1)
            return true;
    table->header = rows;
    return !line || tdi_node_expected(line, "header_line", "a line of %s that is not empty", table->csv.file);
}

static bool add_header_advice(const Table *table) {
    return td_error_set("%s. If line %d is not the row of names, put {\"header_line\": N} in %s.settings",
                        td_error(), table->header->line, table->csv.file);
}

static int find_column(const Table *table, const char *name, int count) {
    for (int i = 0; *name && i < count; i++)
        if (strcmp(table->header->cells[i], name) == 0)
            return i;
    return -1;
}

static bool name_columns(Table *table) {
    const tdi_CsvRow *header = table->header;
    table->columns = td_allocate(table->arena, (size_t)header->count * sizeof(Column), _Alignof(Column));
    int numbers = 0;
    for (int i = 0; table->columns && i < header->count; i++) {
        const char *name = header->cells[i];
        table->columns[i] = (Column){name};
        numbers +=
            tdi_csv_number(name, '.', &(tdi_CsvNumber){0}) || tdi_csv_number(name, ',', &(tdi_CsvNumber){0});
        if (numbers && !table->settings->header_line)
            return td_error_set(
                "%s:%d: column %d is named %s, which looks like a value; add a row of names, or "
                "put {\"header_line\": %d} in %s.settings",
                table->csv.file, header->line, i + 1, SHOWN(name), header->line, table->csv.file);
        if (find_column(table, name, i) >= 0)
            return td_error_set("%s:%d: columns %d and %d are both named %s", table->csv.file, header->line,
                                find_column(table, name, i) + 1, i + 1, SHOWN(name)) ||
                   add_header_advice(table);
    }
    return table->columns;
}

static void count_cell(Column *column, const tdi_CsvRow *row, const char *cell) {
    tdi_CsvNumber by_dot, by_comma;
    bool dot = tdi_csv_number(cell, '.', &by_dot), comma = tdi_csv_number(cell, ',', &by_comma);
    column->filled++;
    column->bools += is_bool(cell);
    column->numbers[0] += dot;
    column->numbers[1] += comma;
    column->has_comma |= strchr(cell, ',') != NULL;
    if (dot && comma && by_dot.value != by_comma.value && !column->two_readings)
        column->two_readings = row;
}

static bool count_cells(Table *table) {
    for (const tdi_CsvRow *row = table->header + 1; row < table->end; row++) {
        for (int i = 0; i < row->count; i++) {
            if (*row->cells[i] && !*tdi_csv_cell(table->header, i))
                return td_error_set("%s:%d: %s is in column %d, which has no name; name the column, or put "
                                    "quotes round a cell that holds the separator",
                                    table->csv.file, row->line, SHOWN(row->cells[i]), i + 1) ||
                       add_header_advice(table);
            if (*row->cells[i])
                count_cell(&table->columns[i], row, row->cells[i]);
        }
    }
    return true;
}

static bool refuse_column_name(const Table *table, const tdi_Node *setting, const char *name) {
    td_error_set("%s has no column %s", table->csv.file, SHOWN(name));
    tdi_error_add_choices(name, table->header->cells, table->header->count);
    return tdi_origin_blame(setting->origin);
}

static bool apply_contents(Table *table) {
    const tdi_Node *contents = table->settings->columns;
    if (contents && contents->kind != TD_DATA_RECORD)
        return tdi_node_expected(contents, "columns", "an object such as {\"code\": \"text\"}");
    for (int i = 0; contents && i < contents->count; i++) {
        const tdi_Node *given = contents->items[i];
        int index = find_column(table, given->key, table->header->count);
        if (index < 0)
            return refuse_column_name(table, given, given->key);
        for (int content = TEXT; given->kind == TD_DATA_TEXT && content <= BOOLS; content++)
            if (strcmp(given->text, content_names[content]) == 0)
                table->columns[index].content = (Content)content;
        if (!table->columns[index].content)
            return tdi_node_expected(given, given->key, "\"text\", \"number\" or \"bool\"");
    }
    return true;
}

// The decimal mark that other columns leave no doubt about, or 0.
static char evident_point(const Table *table) {
    bool seen[2] = {false, false};
    for (const Column *column = table->columns; column < table->columns + table->header->count; column++)
        for (int i = 0; i < 2 && column->content != TEXT; i++)
            seen[i] |= column->numbers[i] == column->filled && column->numbers[!i] < column->filled;
    return seen[0] == seen[1] ? '\0' : points[seen[1]];
}

static bool choose_point(const Table *table, Column *column, char evident) {
    const tdi_Csv *csv = &table->csv;
    int index = (int)(column - table->columns);
    bool favours_comma = column->numbers[1] > column->numbers[0];
    column->point = table->point ? table->point : points[favours_comma];
    const tdi_CsvRow *doubt = column->numbers[1] == column->numbers[0] ? column->two_readings : NULL;
    if (doubt && (evident || (csv->separator != ';' && !column->has_comma))) {
        column->point = table->point ? table->point : evident ? evident : '.';
        doubt = NULL;
    }
    // Between commas, "3,4" is as likely to be a pair.
    for (const tdi_CsvRow *row = table->header + 1;
         favours_comma && csv->separator == ',' && !doubt && row < table->end; row++)
        if (strchr(tdi_csv_cell(row, index), ','))
            doubt = row;
    return table->point || !doubt ||
           td_error_set(
               "%s:%d: %s is %s, which can be read in two ways; put {\"decimal\": \",\"}, {\"decimal\": "
               "\".\"} or {\"columns\": {%s: \"text\"}} in %s.settings",
               csv->file, doubt->line, column->name, SHOWN(doubt->cells[index]), SHOWN(column->name),
               csv->file);
}

// Where most cells are of one kind, the others are mistakes, which make_cell() reports.
static bool decide_contents(Table *table) {
    char evident = evident_point(table);
    for (Column *column = table->columns; column < table->columns + table->header->count; column++) {
        int numbers =
            column->numbers[table->point ? table->point == ',' : column->numbers[1] > column->numbers[0]];
        if (!column->content)
            column->content = 2 * numbers > column->filled         ? NUMBERS
                              : 2 * column->bools > column->filled ? BOOLS
                                                                   : TEXT;
        if (column->content == NUMBERS && !choose_point(table, column, evident))
            return false;
    }
    return true;
}

static tdi_Node *make_cell(const Table *table, const Column *column, const char *cell, tdi_Origin origin) {
    tdi_CsvNumber number;
    if (column->content == TEXT)
        return tdi_node_text(table->arena, origin, cell);
    if (column->content == BOOLS && is_bool(cell))
        return tdi_node_bool(table->arena, origin, strlen(cell) == strlen("true"));
    if (column->content == NUMBERS && tdi_csv_number(cell, column->point, &number))
        return number.is_whole ? tdi_node_integer(table->arena, origin, number.integer)
                               : tdi_node_number(table->arena, origin, number.value);
    td_error_set("%s:%d: %s is %s; expected %s, as in the rest of that column. If it holds text, put "
                 "{\"columns\": {%s: \"text\"}} in %s.settings",
                 origin.file, origin.line, column->name, SHOWN(cell),
                 column->content == BOOLS ? "true or false" : "a number", SHOWN(column->name), origin.file);
    return NULL;
}

static tdi_Node *make_row(const Table *table, const tdi_CsvRow *row) {
    tdi_Origin origin = {table->csv.file, row->line};
    tdi_Node *record = tdi_node(table->arena, origin, TD_DATA_RECORD);
    if (!record || !tdi_node_reserve(table->arena, record, row->count))
        return NULL;
    for (int i = 0; i < row->count; i++) {
        if (!*row->cells[i])
            continue;
        tdi_Node *cell = make_cell(table, &table->columns[i], row->cells[i], origin);
        if (!tdi_node_push(table->arena, record, cell))
            return NULL;
        cell->key = table->columns[i].name;
    }
    return record;
}

static int compare_keys(const void *a, const void *b, void *user) {
    (void)user;
    return strcmp((*(tdi_Node *const *)a)->key, (*(tdi_Node *const *)b)->key);
}

// Turns the list of rows into a record.
static bool key_rows(const Table *table, tdi_Node *rows, const tdi_Node *key) {
    if (key->kind != TD_DATA_TEXT)
        return tdi_node_expected(key, "key", "the name of a column");
    int column = find_column(table, key->text, table->header->count);
    if (column < 0)
        return refuse_column_name(table, key, key->text);
    tdi_Node sorted = {TD_DATA_LIST};
    for (int i = 0; i < rows->count; i++) {
        tdi_Node *row = rows->items[i];
        row->key = tdi_csv_cell(&table->header[i + 1], column);
        if (!*row->key)
            return td_error_set("%s is empty; expected the row's key", key->text) ||
                   tdi_origin_blame(row->origin);
        if (!tdi_node_push(table->arena, &sorted, row))
            return false;
    }
    if (sorted.count)
        td_sort(sorted.items, sorted.count, sizeof(tdi_Node *), compare_keys, NULL);
    for (int i = 1; i < sorted.count; i++)
        if (compare_keys(&sorted.items[i - 1], &sorted.items[i], NULL) == 0)
            return td_error_set("%s is %s, as on line %d; expected each key once", key->text,
                                SHOWN(sorted.items[i]->key), sorted.items[i - 1]->origin.line) ||
                   tdi_origin_blame(sorted.items[i]->origin);
    rows->kind = TD_DATA_RECORD;
    return true;
}

tdi_Node *tdi_csv_table(td_Allocator *arena, const char *file, const char *text,
                        const tdi_CsvSettings *settings) {
    Table table = {arena, settings};
    char separator = 0;
    if (!read_mark(settings->separator, "separator", ",;\t|", "\",\", \";\", \"\\t\" or \"|\"", &separator) ||
        !read_mark(settings->decimal, "decimal", points, "\".\" or \",\"", &table.point) ||
        !tdi_csv_split(arena, file, text, separator, &table.csv) || !find_header(&table) ||
        !name_columns(&table) || !count_cells(&table) || !apply_contents(&table) || !decide_contents(&table))
        return NULL;
    tdi_Node *rows = tdi_node(arena, (tdi_Origin){file, table.header->line}, TD_DATA_LIST);
    for (const tdi_CsvRow *row = table.header + 1; rows && row < table.end; row++)
        if (!tdi_node_push(arena, rows, make_row(&table, row)))
            return NULL;
    return rows && (!settings->key || key_rows(&table, rows, settings->key)) ? rows : NULL;
}
