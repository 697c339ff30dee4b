// The annotations that give editors completion for a game's Lua. They live in the game's .tandem folder.
#pragma once

#include <stdbool.h>

// Writes those that are missing or of another version of the engine.
bool write_annotations(const char *folder);

// The same, quietly, and only where the game's .luarc.json asks for them. `game` is as for `tandem run`.
void refresh_annotations(const char *game);
