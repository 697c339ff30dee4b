// The tokens of LuaJIT 2.1's Lua.
#pragma once

#include "base/core/text.h"

// A token of one character, such as '+' or '(', has that character as its kind.
enum {
    TDI_TOKEN_AND = 256,
    TDI_TOKEN_BREAK,
    TDI_TOKEN_DO,
    TDI_TOKEN_ELSE,
    TDI_TOKEN_ELSEIF,
    TDI_TOKEN_END,
    TDI_TOKEN_FALSE,
    TDI_TOKEN_FOR,
    TDI_TOKEN_FUNCTION,
    TDI_TOKEN_IF,
    TDI_TOKEN_IN,
    TDI_TOKEN_LOCAL,
    TDI_TOKEN_NIL,
    TDI_TOKEN_NOT,
    TDI_TOKEN_OR,
    TDI_TOKEN_REPEAT,
    TDI_TOKEN_RETURN,
    TDI_TOKEN_THEN,
    TDI_TOKEN_TRUE,
    TDI_TOKEN_UNTIL,
    TDI_TOKEN_WHILE,
    TDI_TOKEN_CONCAT,        // ..
    TDI_TOKEN_DOTS,          // ...
    TDI_TOKEN_EQUAL,         // ==
    TDI_TOKEN_NOT_EQUAL,     // ~=
    TDI_TOKEN_LESS_EQUAL,    // <=
    TDI_TOKEN_GREATER_EQUAL, // >=
    TDI_TOKEN_LABEL,         // ::
    TDI_TOKEN_NAME,          // also `goto`, which LuaJIT does not reserve
    TDI_TOKEN_NUMBER,
    TDI_TOKEN_STRING,
    TDI_TOKEN_END_OF_FILE,
    TDI_TOKEN_MISTAKE, // text that is no token; see tdi_LuaTokens.mistake
};

typedef struct tdi_LuaToken {
    int kind;
    int start, end;     // byte offsets in the source; `end` is past the last byte
    int line, end_line; // from 1; only a string can end on a later line
    int whole;          // of a number written without point or exponent and below 2^31, its value; else -1
} tdi_LuaToken;

// Comments, white space, a byte order mark and a first line that starts with '#' make no tokens. LF, CR,
// CRLF and LFCR each end one line.
typedef struct tdi_LuaTokens {
    td_Allocator *allocator;
    tdi_LuaToken *items; // the last is END_OF_FILE or MISTAKE
    int count, capacity;
    char mistake[200]; // the cause, without a place
} tdi_LuaTokens;

// Start `tokens` as {.allocator = allocator}. `size` is below 2^30. Fails only for lack of memory.
bool tdi_lua_lex(const char *source, int size, tdi_LuaTokens *tokens);
void tdi_lua_tokens_free(tdi_LuaTokens *tokens);

// How a keyword or a symbol of several characters is written.
const char *tdi_lua_token_spelling(int kind);
