// The string literals of a game's code, found without running it.
#pragma once

#include "tandem/core.h"

typedef struct tdi_Literal {
    const char *text; // with its escapes resolved; it lasts for the call
    int line;
    bool is_piece; // it is joined to other text as the game runs
} tdi_Literal;

typedef void tdi_LiteralVisitor(const tdi_Literal *literal, void *user);

// Both pass over what is too long for a path or has a zero byte, and stop at a mistake in the code. `source`
// is shorter than 2^30 bytes. False only for lack of memory.
bool tdi_lua_literals(const char *source, tdi_LiteralVisitor *visit, void *user);
bool tdi_c_literals(const char *source, tdi_LiteralVisitor *visit, void *user);
