// The engine's rules and linkers, and the choice of a rule for a file.
#pragma once

#include "host/cook/rule.h"

#define TDI_MAX_CANDIDATES 16

// The rules for a path, longest ending first, and then those with `claims`. The last ships it as it is.
typedef struct tdi_Candidates {
    const tdi_Rule *rules[TDI_MAX_CANDIDATES];
    int count;
} tdi_Candidates;

// `extra` is as tdi_CookOptions.rules.
tdi_Candidates tdi_rules_for(const tdi_Rule *const *extra, const char *path);
const tdi_Rule *tdi_rules_choose(const tdi_Candidates *candidates, const tdi_Input *input);

// In any letter case.
bool tdi_path_ends_with(const char *path, const char *ending);

// Those of `extra`, then the engine's. Null after the last.
const tdi_Rule *tdi_rule_at(const tdi_Rule *const *extra, int index);

// Null for a kind that has none.
tdi_Linker *tdi_linker_for(td_AssetKind kind);
