// Writes a Lua game of about 5,000 lines: 10 modules, each with 5 components and 10 systems.
#pragma once

// Returns the number of lines.
int generate_game(const char *folder, int entities);

// Writes one module again, by a temporary file and a rename. In each tick the game sets its singleton
// `Version`, whose one field is an f64, to `version`.
void generate_edit(const char *folder, int version);
