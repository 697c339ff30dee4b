// The forms of /, %, ^, .., # and table constructors.
//
// A guard deals with numbers, or with tables for #. For any other operands it holds them and returns nil, and
// the script applies its own operator, so metamethods and errors are as in plain Lua.
#include "host/script/rewrite/writer.h"

#include "tandem/maths.h"

enum {
    HELD_LEFT = 1,
    HELD_RIGHT
};

// The part of an expression whose name LuaJIT gives to its value, or null.
static const tdi_LuaNode *named_part(const tdi_LuaTree *tree, const tdi_LuaNode *node) {
    while (node->kind == TDI_LUA_PARENS ||
           (node->kind == TDI_LUA_BINARY &&
            (tdi_lua_operator(tree, node) == TDI_TOKEN_AND || tdi_lua_operator(tree, node) == TDI_TOKEN_OR)))
        node = node->last_child;
    if (node->kind != TDI_LUA_INDEX)
        return node->kind == TDI_LUA_NAME ? node : NULL;
    const tdi_LuaNode *key = tdi_without_parens(node->last_child);
    return key->kind == TDI_LUA_WORD || tdi_is_short_string(tree, key) ? key : NULL;
}

void tdi_emit_decoy(tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    const tdi_LuaNode *part = named_part(writer->tree, node);
    if (!part)
        tdi_emit(writer, "(nil)[1]");
    else if (part->kind == TDI_LUA_STRING)
        tdi_emit(writer, "(nil)[ %k]", part->first);
    else
        tdi_emit(writer, part->kind == TDI_LUA_WORD ? "(nil).%k" : "%k", part->first);
}

// A value that a guard holds, under the name of the expression that gave it.
static void write_held(tdi_LuaWriter *writer, const tdi_LuaNode *node, int side) {
    node = tdi_without_parens(node);
    if (tdi_is_repeatable(node)) {
        tdi_emit(writer, "%k", node->first);
    } else if (named_part(writer->tree, node)) {
        tdi_emit(writer, "(%g(%d)or %g(%d)and ", TDI_GUARD_HELD, side, TDI_GUARD_HELD, side);
        tdi_emit_decoy(writer, node);
        tdi_emit(writer, ")");
    } else {
        tdi_emit(writer, "%g(%d)", TDI_GUARD_HELD, side);
    }
}

static int whole_value(const tdi_LuaTree *tree, const tdi_LuaNode *node) {
    return node->kind == TDI_LUA_NUMBER ? tdi_lua_token(tree, node->first)->whole : -1;
}

// An operand whose zero must have no sign.
static void write_plain(tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    const tdi_LuaNode *inner = tdi_without_parens(node);
    if (inner->kind == TDI_LUA_NUMBER || inner->kind == TDI_LUA_STRING) {
        tdi_emit_node(writer, node);
        return;
    }
    tdi_emit_line_of(writer, node->first);
    tdi_emit(writer, "(%g(", TDI_GUARD_PLAIN);
    tdi_emit_node(writer, node);
    if (tdi_is_repeatable(inner)) {
        tdi_emit(writer, ")or %k)", inner->first);
        return;
    }
    tdi_emit(writer, ")or %g(%d)", TDI_GUARD_HELD, HELD_RIGHT);
    if (named_part(writer->tree, inner)) {
        tdi_emit(writer, "and ");
        tdi_emit_decoy(writer, inner);
    }
    tdi_emit(writer, ")");
}

// Powers such as 2^16 are worked out once, since the JIT cannot lift a call of C out of a loop.
static bool write_constant_power(tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    int base = whole_value(writer->tree, node->child), exponent = whole_value(writer->tree, node->last_child);
    double power = base >= 0 && exponent >= 0 ? td_pow(base, exponent) : -1;
    if (power < 0 || power > 1e300)
        return false;
    tdi_emit_line_of(writer, node->last);
    tdi_emit(writer, TDI_F64_TEXT(power));
    tdi_emit(writer, " ");
    return true;
}

static void write_guarded_operator(tdi_LuaWriter *writer, const tdi_LuaNode *node, tdi_Guard guard) {
    const tdi_LuaNode *left = tdi_without_parens(node->child);
    bool reads_late =
        left->kind == TDI_LUA_NAME && left->scope == TDI_LUA_OWN_LOCAL && left->variable->is_assigned_above;
    tdi_emit(writer, "(%g(", guard);
    if (reads_late) {
        tdi_emit_node(writer, node->last_child);
        tdi_emit(writer, ",%k,true)or ", left->first);
    } else {
        tdi_emit_node(writer, node->child);
        tdi_emit_line_of(writer, node->token);
        tdi_emit(writer, ",");
        tdi_emit_node(writer, node->last_child);
        tdi_emit(writer, tdi_gives_many(node->last_child) ? ",false)or " : ")or ");
    }
    write_held(writer, node->child, HELD_LEFT);
    tdi_emit(writer, "%k", node->token);
    write_held(writer, node->last_child, HELD_RIGHT);
    tdi_emit(writer, ")");
}

void tdi_emit_binary(tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    const tdi_LuaNode *left = node->child, *right = node->last_child;
    int kind = tdi_lua_operator(writer->tree, node);
    if (kind == '%') {
        write_guarded_operator(writer, node, TDI_GUARD_MODULO);
    } else if (kind == '^') {
        if (!write_constant_power(writer, node))
            write_guarded_operator(writer, node, TDI_GUARD_POWER);
    } else {
        bool joins = kind == TDI_TOKEN_CONCAT;
        bool goes_on = right->kind == TDI_LUA_BINARY && tdi_lua_operator(writer->tree, right) == kind;
        (joins ? write_plain : tdi_emit_node)(writer, left);
        tdi_emit_tokens(writer, node->token, node->token + 1);
        (kind == '/' || (joins && !goes_on) ? write_plain : tdi_emit_node)(writer, right);
    }
}

void tdi_emit_unary(tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    if (tdi_lua_operator(writer->tree, node) != '#') {
        tdi_emit_rest(writer, node, node->first, node->child);
        return;
    }
    tdi_emit(writer, "(%g(", TDI_GUARD_LENGTH);
    tdi_emit_node(writer, node->child);
    tdi_emit(writer, ")or#");
    write_held(writer, node->child, HELD_RIGHT);
    tdi_emit(writer, ")");
}

static bool may_be_nil(const tdi_LuaTree *tree, const tdi_LuaNode *node) {
    if (node->kind == TDI_LUA_UNARY)
        return tdi_lua_operator(tree, node) == '-' && node->child->kind != TDI_LUA_NUMBER;
    return node->kind != TDI_LUA_TRUE && node->kind != TDI_LUA_FALSE && node->kind != TDI_LUA_NUMBER &&
           node->kind != TDI_LUA_STRING && node->kind != TDI_LUA_FUNCTION && node->kind != TDI_LUA_TABLE;
}

typedef struct Constructor {
    int items;
    bool has_any_key;  // one that may be a number
    bool may_have_gap; // an item that is not the last may be nil
    bool is_open;      // the last item gives any number of values
} Constructor;

static Constructor survey(const tdi_LuaTree *tree, const tdi_LuaNode *table) {
    Constructor found = {0};
    bool last_may_be_nil = false;
    TDI_EACH_CHILD(entry, table) {
        found.is_open = entry->kind == TDI_LUA_ITEM && tdi_gives_many(entry->child);
        if (entry->kind == TDI_LUA_PAIR) {
            found.has_any_key |= entry->child->kind != TDI_LUA_WORD && entry->child->kind != TDI_LUA_STRING;
            continue;
        }
        found.items++;
        found.may_have_gap |= last_may_be_nil;
        last_may_be_nil = may_be_nil(tree, entry->child);
    }
    return found;
}

static bool may_have_hole(const tdi_LuaTree *tree, const tdi_LuaNode *table) {
    Constructor found = survey(tree, table);
    return found.has_any_key || found.may_have_gap || found.is_open;
}

bool tdi_table_is_guarded(const tdi_LuaTree *tree, const tdi_LuaNode *table) {
    return may_have_hole(tree, table) || tdi_table_is_hidden(table);
}

static void write_table(tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    if (!may_have_hole(writer->tree, node)) {
        tdi_emit_rest(writer, node, node->first, node->child);
        return;
    }
    Constructor found = survey(writer->tree, node);
    tdi_emit(writer, "%g(", TDI_GUARD_BUILT);
    int at = node->first;
    TDI_EACH_CHILD(entry, node) {
        bool is_counted = !entry->next && found.is_open && !found.has_any_key;
        tdi_emit_tokens(writer, at, entry->first);
        if (is_counted)
            tdi_emit(writer, "%g(", TDI_GUARD_COUNTED);
        tdi_emit_node(writer, entry);
        if (is_counted)
            tdi_emit(writer, ")");
        at = entry->last + 1;
    }
    tdi_emit_tokens(writer, at, node->last + 1);
    if (found.has_any_key)
        tdi_emit(writer, ")");
    else
        tdi_emit(writer, found.is_open ? ",%d,true)" : ",%d)", found.items - found.is_open);
}

void tdi_emit_table(tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    bool is_hidden = tdi_table_is_hidden(node);
    if (is_hidden)
        tdi_emit(writer, "%g(", TDI_GUARD_OPAQUE);
    write_table(writer, node);
    if (is_hidden)
        tdi_emit(writer, ")");
}
