// Which keys need the guard that makes equal vectors, and references to one thing, the same key.
#include "host/script/rewrite/writer.h"

// How far operands and locals are followed. Each step may double the work.
#define MAX_STEPS 6

// Whether its form shows that it is a value of plain Lua, whose operators give no engine value either.
static bool is_plain(const tdi_LuaTree *tree, const tdi_LuaNode *node, int steps) {
    node = tdi_without_parens(node);
    if (steps > MAX_STEPS)
        return false;
    switch (node->kind) {
    case TDI_LUA_NIL:
    case TDI_LUA_TRUE:
    case TDI_LUA_FALSE:
    case TDI_LUA_NUMBER:
    case TDI_LUA_STRING:
    case TDI_LUA_WORD:
        return true;
    case TDI_LUA_UNARY:
        return tdi_lua_operator(tree, node) != '-' || is_plain(tree, node->child, steps + 1);
    case TDI_LUA_BINARY:
        return is_plain(tree, node->child, steps + 1) && is_plain(tree, node->last_child, steps + 1);
    case TDI_LUA_NAME: {
        const tdi_LuaVariable *variable = node->variable;
        if (!variable || variable->is_assigned || !variable->declaration)
            return false;
        return variable->declaration->parent->kind == TDI_LUA_FOR ||
               (variable->value && is_plain(tree, variable->value, steps + 1));
    }
    default:
        return false;
    }
}

bool tdi_key_is_guarded(const tdi_LuaTree *tree, const tdi_LuaNode *node) {
    const tdi_LuaNode *user = node->parent;
    if (user && user->kind == TDI_LUA_PAIR && node == user->child)
        return node->kind != TDI_LUA_WORD && node->kind != TDI_LUA_STRING && node->kind != TDI_LUA_NUMBER;
    return user && user->kind == TDI_LUA_INDEX && node == user->last_child && !is_plain(tree, node, 0);
}
