// Checking scenes against a game's types, which the cook does not know.
#pragma once

#include "tandem/core.h"

// Declares the game in a folder, compiling it if need be, with these packs mounted. Logs the mistakes of all
// their scenes, prefabs and maps, and returns how many there are; -1 with a message if the game does not
// load.
int tdi_game_check_scenes(const char *game, const char *const *packs, int count);
