// Questions about a finished tree.
#include "host/script/rewrite/syntax.h"

#include <stdio.h>
#include <string.h>

static bool is_written(const tdi_LuaTree *tree, int index, const char *text, size_t length) {
    const tdi_LuaToken *token = tdi_lua_token(tree, index);
    return (size_t)(token->end - token->start) == length &&
           memcmp(tree->source + token->start, text, length) == 0;
}

bool tdi_lua_token_is(const tdi_LuaTree *tree, int token, const char *text) {
    return is_written(tree, token, text, strlen(text));
}

bool tdi_lua_tokens_match(const tdi_LuaTree *tree, int a, int b) {
    const tdi_LuaToken *other = tdi_lua_token(tree, b);
    return is_written(tree, a, tree->source + other->start, (size_t)(other->end - other->start));
}

bool tdi_lua_is_global(const tdi_LuaTree *tree, const tdi_LuaNode *node, const char *name) {
    return node->kind == TDI_LUA_NAME && !node->variable && tdi_lua_token_is(tree, node->first, name);
}

const tdi_LuaNode *tdi_lua_resolve(const tdi_LuaNode *node) {
    while (node->kind == TDI_LUA_NAME && node->variable && !node->variable->is_assigned &&
           node->variable->value)
        node = node->variable->value;
    return node;
}

const tdi_LuaNode *tdi_lua_engine_function(const tdi_LuaTree *tree, const tdi_LuaNode *node) {
    node = tdi_lua_resolve(node);
    bool is_field = node->kind == TDI_LUA_INDEX && node->last_child->kind == TDI_LUA_WORD;
    return is_field && tdi_lua_is_global(tree, tdi_lua_resolve(node->child), "td") ? node->last_child : NULL;
}

bool tdi_lua_error(const tdi_LuaTree *tree, int token, const char *format, ...) {
    char cause[TD_MAX_ERROR];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return td_error_set("%s:%d: %s", tree->name, tdi_lua_token(tree, token)->line, cause);
}
