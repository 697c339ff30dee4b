// TD_ID leaves no text in a program, so whoever compiles a game shows its source to the name table.
#pragma once

// Remembers the text of each TD_ID("...") in C source, reporting collisions as td_id() does. Literals with
// escapes, in several parts or behind another macro are passed over.
void tdi_id_remember_literals(const char *source);
