// One compilation of a game, shared by the files that carry it out.
#pragma once

#include "host/compile/cache.h"
#include "host/compile/tool.h"

typedef struct tdi_Unit {
    char source[TDI_MAX_PATH], object[TDI_MAX_PATH];
    bool is_view;
    bool is_unstable; // its text changed while it was compiled
    tdi_CacheKey key;
    char *symbols;         // as `nm -P` lists them; free() it
    char *remarks;         // what the compiler said, or null; free() it
    tdi_TextBuilder files; // as in tdi_Compiled
    char error[TD_MAX_ERROR];
} tdi_Unit;

typedef struct tdi_Build {
    tdi_Tool compiler, nm;
    tdi_CacheKey compiler_key;
    tdi_Cache cache;
    int unit_count;
    tdi_Unit units[];
} tdi_Build;

// Fills a unit's `files` from its preprocessed text. Any thread.
void tdi_unit_list_files(tdi_Unit *unit, const char *preprocessed);

// Fills a unit's `symbols` from its object. Any thread.
bool tdi_unit_list_symbols(const tdi_Build *build, tdi_Unit *unit);

// Refuses a simulation that imports what would make it differ from run to run, or uses the view's code.
bool tdi_build_check_imports(const tdi_Build *build);

// Where this thread's message says that loading failed for lack of a symbol, says which file wants it.
void tdi_build_explain_missing_symbol(const tdi_Build *build);
