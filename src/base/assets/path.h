// The one spelling of an asset's path, from the many that people and systems write.
#pragma once

#include "tandem/assets.h"

// Joins `text` to the folder that holds the file `beside`, or with null to the game's. The result has `/`,
// composed accents, no "." and no ".." but at its start. False with a message for text that is absolute, too
// long, not UTF-8, or has control characters.
bool tdi_asset_path_tidy(const char *beside, const char *text, char path[TD_MAX_ASSET_PATH]);

// Whether a tidy path leads out of the game's folder.
bool tdi_asset_path_leaves(const char *path);

// Joins letters and their accents, in place.
void tdi_asset_path_compose(char *text);

// Whether two texts differ at most in the case of Latin, Greek, Cyrillic or Armenian letters.
bool tdi_asset_paths_are_alike(const char *a, const char *b);

// The character that stands for both, or 0.
uint32_t tdi_unicode_compose(uint32_t first, uint32_t second);
