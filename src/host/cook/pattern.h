// Patterns for paths. `*` is any text within a name, `?` one character, and `**` any number of folders. One
// that matches a folder matches all that it holds. One with a wildcard and no `/` applies in every folder.
// Letter case counts.
#pragma once

#include "tandem/assets.h"

// False with a message for one that is empty, absolute or leaves the game's folder.
bool tdi_pattern_check(const char *pattern);

// Checks it likewise, and gives the form that matches tidy paths.
bool tdi_pattern_tidy(const char *pattern, char tidy[TD_MAX_ASSET_PATH]);
bool tdi_tidy_pattern_matches(const char *tidy, const char *path);
