// What a file's name says about it.
#pragma once

#include "tandem/core.h"

bool tdi_name_is_lua(const char *path);
bool tdi_name_is_c(const char *path);
bool tdi_name_is_of_settings(const char *path);

// Code, game.json, the list of ids, files of settings, and what editors and systems leave behind.
bool tdi_name_is_no_asset(const char *path);

// Whether the engine has a rule for its ending.
bool tdi_name_is_of_asset(const char *path);

// A picture or a sound, for which a placeholder can stand.
bool tdi_name_has_placeholder(const char *path);

// Whether a small edit may change all of its bytes.
bool tdi_name_is_opaque(const char *path);

// Whether its format shows when the end is missing.
bool tdi_name_shows_cuts(const char *path);
