// Finding a game's scripts in the same way on every system. A `name` is relative to the folder, with `/`.
#pragma once

#include "tandem/core.h"

// Whether there is such a file, with its letters in exactly that case.
bool tdi_game_has_file(const char *folder, const char *name);

// False, with a message, if links lead from the name to somewhere outside the folder.
bool tdi_game_check_inside(const char *folder, const char *name);

// Writes the names of the Lua files, each followed by a newline, as far as there is room. Links to folders
// and hidden folders are left out.
void tdi_game_list_scripts(const char *folder, char *out, size_t room);
