// What the parts of the rewriter share: it walks the tree and writes each token on the line that it came
// from.
#pragma once

#include "host/script/rewrite/syntax.h"

// What rewritten text may call; lua/guards.lua supplies each under its name in lower case.
typedef enum tdi_Guard {
    TDI_GUARD_SPEND,
    TDI_GUARD_PLAIN,
    TDI_GUARD_HELD,
    TDI_GUARD_MODULO,
    TDI_GUARD_POWER,
    TDI_GUARD_STEP,
    TDI_GUARD_RANGE,
    TDI_GUARD_FAIL,
    TDI_GUARD_LENGTH,
    TDI_GUARD_BUILT,
    TDI_GUARD_COUNTED,
    TDI_GUARD_OPAQUE,
    TDI_GUARD_RESULTS,
    TDI_GUARD_FLAT,
    TDI_GUARD_ANY_KEY,
    TDI_GUARD_KEY,
    TDI_GUARD_STORE,
    TDI_GUARD_IS_VECTOR,
    TDI_GUARD_WITH,
    TDI_GUARD_PLACE,
    TDI_GUARD_GLOBAL,
    TDI_GUARD_UPVALUE,
    TDI_GUARD_SEALED,
    TDI_GUARD_COUNT,
} tdi_Guard;

typedef struct tdi_LuaWriter {
    const tdi_LuaTree *tree;
    tdi_TextBuilder text;
    int line;
    char prefix[16]; // of every name that is added; no name in the file starts with it
    uint32_t guards; // a bit for each that the current function or one within it uses

    // In the roomy form no function gets another upvalue or a lasting local: guards are globals.
    bool is_roomy, needs_room;

    bool assigns_td;         // so that it may not be the engine's
    uint64_t script_methods; // a bit for each method of the library that the file also defines
} tdi_LuaWriter;

// Writes text that has no line break. The format knows:
//   %g a tdi_Guard          %t the temporary with this number    %b whether this tdi_LuaFunction began sealed
//   %d an int               %k the text of this token            %q this node's source, as a string literal
void tdi_emit(tdi_LuaWriter *writer, const char *format, ...);

// Moves down to a token's line.
void tdi_emit_line_of(tdi_LuaWriter *writer, int token);

// Copies the tokens from `first` up to but not including `end`, each on its line.
void tdi_emit_tokens(tdi_LuaWriter *writer, int first, int end);

// The text that comes before the file's own, and fetches the guards that it uses.
void tdi_emit_preamble(const tdi_LuaWriter *writer, tdi_TextBuilder *out);

// rewrite.c. The second copies a node from token `first` on, and rewrites its children from `child` on.
void tdi_emit_node(tdi_LuaWriter *writer, const tdi_LuaNode *node);
void tdi_emit_rest(tdi_LuaWriter *writer, const tdi_LuaNode *node, int first, const tdi_LuaNode *child);

// operators.c
void tdi_emit_binary(tdi_LuaWriter *writer, const tdi_LuaNode *node);
void tdi_emit_unary(tdi_LuaWriter *writer, const tdi_LuaNode *node);
void tdi_emit_table(tdi_LuaWriter *writer, const tdi_LuaNode *node);

// Whether a constructor becomes the argument of a guard.
bool tdi_table_is_guarded(const tdi_LuaTree *tree, const tdi_LuaNode *table);

// Writes an expression that is never evaluated, and from which LuaJIT takes the name that `node` would have
// in an error: it looks for the nearest instruction that could have set the value, whatever the jumps.
void tdi_emit_decoy(tdi_LuaWriter *writer, const tdi_LuaNode *node);

// keys.c. Whether a node is the key of an index or a constructor, and may be a vector, a reference, or
// NaN that no other guard sees.
bool tdi_key_is_guarded(const tdi_LuaTree *tree, const tdi_LuaNode *node);

// templates.c. The first must have seen the tree before the second is asked.
void tdi_note_passed_variables(const tdi_LuaNode *node);
bool tdi_table_is_hidden(const tdi_LuaNode *table);

// calls.c
void tdi_note_definitions(tdi_LuaWriter *writer, const tdi_LuaNode *node);
void tdi_emit_call(tdi_LuaWriter *writer, const tdi_LuaNode *node);
bool tdi_is_query_loop(const tdi_LuaWriter *writer, const tdi_LuaNode *loop);
void tdi_emit_query_loop(tdi_LuaWriter *writer, const tdi_LuaNode *loop);
void tdi_emit_query_columns(tdi_LuaWriter *writer, const tdi_LuaNode *loop);
void tdi_emit_return(tdi_LuaWriter *writer, const tdi_LuaNode *node);

// stores.c
void tdi_emit_assignment(tdi_LuaWriter *writer, const tdi_LuaNode *node);
void tdi_emit_named_function(tdi_LuaWriter *writer, const tdi_LuaNode *node);

static inline const tdi_LuaNode *tdi_without_parens(const tdi_LuaNode *node) {
    while (node->kind == TDI_LUA_PARENS)
        node = node->child;
    return node;
}

static inline bool tdi_gives_many(const tdi_LuaNode *node) {
    return node->kind == TDI_LUA_CALL || node->kind == TDI_LUA_METHOD || node->kind == TDI_LUA_DOTS;
}

// Whether writing the name again, later in its statement, gives the value that LuaJIT would use. It reads a
// function's own locals at the last moment.
static inline bool tdi_is_repeatable(const tdi_LuaNode *node) {
    return node->kind == TDI_LUA_NAME && node->variable &&
           (node->scope == TDI_LUA_OWN_LOCAL || !node->variable->is_assigned);
}

static inline bool tdi_is_short_string(const tdi_LuaTree *tree, const tdi_LuaNode *node) {
    return node->kind == TDI_LUA_STRING &&
           tdi_lua_token(tree, node->first)->end_line == tdi_lua_line(tree, node);
}
