// What a game's objects import and define.
#include "host/compile/build.h"
#include "host/compile/refusals.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Symbol {
    char name[256];
    bool is_import;
    char place[TDI_MAX_PATH]; // "FILE:LINE", where nm was asked for it and knows
} Symbol;

// Reads a line of `nm -P`, "NAME TYPE ...\tPLACE", and moves past it.
static bool next_symbol(const char **cursor, Symbol *symbol) {
    const char *line = *cursor;
    int length = (int)strcspn(line, "\n"), name = (int)strcspn(line, " \n"), tab = (int)strcspn(line, "\t\n");
    snprintf(symbol->name, sizeof symbol->name, "%.*s", name, line);
    snprintf(symbol->place, sizeof symbol->place, "%.*s", length - tab - (tab < length),
             line + tab + (tab < length));
    symbol->is_import = name + 1 < length && strchr("Uwv", line[name + 1]);
    *cursor = line + length + (line[length] == '\n');
    return *line;
}

static bool find_symbol(const char *listing, const char *name, Symbol *symbol) {
    size_t length = strlen(name);
    for (const char *at = listing; length > 0 && (at = strstr(at, name)); at++)
        if ((at == listing || at[-1] == '\n') && at[length] == ' ')
            return next_symbol(&at, symbol);
    return false;
}

bool tdi_unit_list_symbols(const tdi_Build *build, tdi_Unit *unit) {
    tdi_ProcessResult result;
    if (!tdi_tool_run(&build->nm, (const char *[]){"-P", "-g", unit->object, NULL}, &result))
        return false;
    unit->symbols = result.output;
    if (result.status == 0)
        return true;
    tdi_file_remove(unit->object); // if it was damaged, the next run makes it again
    return td_error_set("cannot list what %s imports: %s", unit->source, result.output);
}

static const tdi_Unit *definer_of(const tdi_Build *build, const char *name) {
    Symbol symbol;
    for (int i = 0; i < build->unit_count; i++)
        if (find_symbol(build->units[i].symbols, name, &symbol) && !symbol.is_import)
            return &build->units[i];
    return NULL;
}

// Starts a line of the report with where the unit first uses the symbol. Finding that is slow.
static void append_place(const tdi_Build *build, const tdi_Unit *unit, const char *name,
                         tdi_TextBuilder *report) {
    tdi_ProcessResult result;
    Symbol symbol;
    bool known = tdi_tool_run(&build->nm, (const char *[]){"-P", "-u", "-l", unit->object, NULL}, &result) &&
                 find_symbol(result.output, name, &symbol) && symbol.place[0];
    free(result.output);
    // nm makes paths absolute; where it is the unit's own, keep it as the user wrote it.
    const char *own = known ? strstr(symbol.place, unit->source) : NULL;
    tdi_text_printf(report, "%s%s: ", report->length ? "\n" : "",
                    own     ? own
                    : known ? symbol.place
                            : unit->source);
}

static void check_import(const tdi_Build *build, const tdi_Unit *unit, const char *name,
                         tdi_TextBuilder *report) {
    const tdi_Unit *definer = definer_of(build, name);
    tdi_TextBuilder refusal = {.allocator = td_system_allocator()};
    if (definer && definer->is_view) {
        append_place(build, unit, name, report);
        tdi_text_printf(report,
                        "the simulation uses '%s', which belongs to the view's %s; move it to a file "
                        "under \"sim\"",
                        name, definer->source);
    } else if (!definer && tdi_refusal_describe(name, &refusal)) {
        append_place(build, unit, name, report);
        tdi_text_printf(report, "the simulation calls %s", tdi_text_string(&refusal));
    }
    tdi_text_free(&refusal);
}

bool tdi_build_check_imports(const tdi_Build *build) {
    tdi_TextBuilder report = {.allocator = td_system_allocator()};
    for (int i = 0; i < build->unit_count; i++) {
        const tdi_Unit *unit = &build->units[i];
        Symbol symbol;
        for (const char *cursor = unit->symbols; !unit->is_view && next_symbol(&cursor, &symbol);)
            if (symbol.is_import)
                check_import(build, unit, symbol.name, &report);
    }
    bool ok = !report.failed && (report.length == 0 || td_error_set("%s", report.data));
    tdi_text_free(&report);
    return ok;
}

void tdi_build_explain_missing_symbol(const tdi_Build *build) {
    static const char phrase[] = "undefined symbol: ";
    const char *found = strstr(td_error(), phrase);
    Symbol symbol;
    for (int i = 0; found && i < build->unit_count; i++) {
        const tdi_Unit *unit = &build->units[i];
        if (!find_symbol(unit->symbols, found + strlen(phrase), &symbol))
            continue;
        tdi_TextBuilder place = {.allocator = td_system_allocator()};
        append_place(build, unit, symbol.name, &place);
        td_error_set("%s'%s' is defined neither by the engine nor by the files that game.json lists%s",
                     tdi_text_string(&place), symbol.name, unit->is_view ? "" : " under \"sim\"");
        tdi_text_free(&place);
        return;
    }
}
