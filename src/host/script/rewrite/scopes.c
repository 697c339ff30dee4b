// Binds names to variables and gotos to labels, as the parser meets them.
#include "host/script/rewrite/parser.h"

#include <string.h>

// The arguments for "%.*s" that show the name of a goto or a label.
#define JUMP_NAME(tree, node)                                                                    \
    tdi_lua_token(tree, (node)->first + 1)->end - tdi_lua_token(tree, (node)->first + 1)->start, \
        (tree)->source + tdi_lua_token(tree, (node)->first + 1)->start

void tdi_scope_enter_function(tdi_LuaParser *parser, tdi_LuaFunctionScope *scope, tdi_LuaNode *node) {
    tdi_LuaFunction *function = node->function = tdi_parser_new_function(parser);
    *function = (tdi_LuaFunction){.node = node};
    if (parser->scope) {
        function->parent = parser->scope->function;
        function->depth = function->parent->depth + 1;
    }
    scope->outer = parser->scope;
    scope->function = function;
    scope->block = NULL;
    scope->local_count = 0;
    parser->scope = scope;
}

void tdi_scope_enter_block(tdi_LuaParser *parser, tdi_LuaBlockScope *block, tdi_LuaNode *loop) {
    tdi_LuaBlockScope *outer = parser->scope->block;
    *block = (tdi_LuaBlockScope){
        .outer = outer, .loop = loop || !outer ? loop : outer->loop, .locals = parser->scope->local_count};
    parser->scope->block = block;
}

static tdi_LuaJump *find_label(const tdi_LuaParser *parser, const tdi_LuaNode *jump) {
    tdi_LuaJump *label = parser->scope->block->labels;
    while (label && !tdi_lua_tokens_match(parser->tree, label->node->first + 1, jump->first + 1))
        label = label->next;
    return label;
}

// Sends a goto back to a label of the current block, or leaves it waiting there.
static void place_goto(tdi_LuaParser *parser, tdi_LuaJump *jump) {
    tdi_LuaJump *label = find_label(parser, jump->node);
    if (label) {
        jump->node->target = label->node;
        return;
    }
    jump->locals = parser->scope->local_count;
    jump->next = parser->scope->block->gotos;
    parser->scope->block->gotos = jump;
}

void tdi_scope_leave_block(tdi_LuaParser *parser) {
    tdi_LuaBlockScope *block = parser->scope->block;
    parser->scope->block = block->outer;
    parser->scope->local_count = block->locals;
    for (tdi_LuaJump *jump = block->gotos, *next; jump && !parser->failed; jump = next) {
        next = jump->next;
        if (block->outer)
            place_goto(parser, jump);
        else
            tdi_parser_fail(parser, jump->node->first,
                            "undefined label '%.*s': it must be in this block or one around it",
                            JUMP_NAME(parser->tree, jump->node));
    }
}

void tdi_scope_add_goto(tdi_LuaParser *parser, tdi_LuaNode *node) {
    tdi_LuaJump *jump = tdi_parser_new_jump(parser);
    jump->node = node;
    if (!parser->failed)
        place_goto(parser, jump);
}

void tdi_scope_add_label(tdi_LuaParser *parser, tdi_LuaNode *node, bool ends_block) {
    tdi_LuaBlockScope *block = parser->scope->block;
    tdi_LuaJump *label = tdi_parser_new_jump(parser);
    if (parser->failed)
        return;
    const tdi_LuaJump *twin = find_label(parser, node);
    if (twin)
        tdi_parser_fail(parser, node->first, "duplicate label '%.*s': the first is at line %d",
                        JUMP_NAME(parser->tree, node), tdi_lua_line(parser->tree, twin->node));
    *label = (tdi_LuaJump){node, ends_block ? block->locals : parser->scope->local_count, block->labels};
    block->labels = label;
    for (tdi_LuaJump **link = &block->gotos; *link;) {
        tdi_LuaJump *jump = *link;
        if (!tdi_lua_tokens_match(parser->tree, jump->node->first + 1, node->first + 1)) {
            link = &jump->next;
            continue;
        }
        if (jump->locals < label->locals) {
            const tdi_LuaVariable *skipped = parser->scope->locals[jump->locals];
            tdi_parser_fail(parser, jump->node->first, "'goto %.*s' jumps into the scope of local '%.*s'",
                            JUMP_NAME(parser->tree, node), skipped->length, skipped->name);
        }
        jump->node->target = node;
        *link = jump->next;
    }
}

static tdi_LuaVariable *declare(tdi_LuaParser *parser, const char *name, int length, int token) {
    tdi_LuaFunctionScope *scope = parser->scope;
    tdi_LuaVariable *variable = tdi_parser_new_variable(parser);
    *variable = (tdi_LuaVariable){.name = name, .length = length, .owner = scope->function};
    if (scope->local_count == TDI_LUA_MAX_LOCALS)
        tdi_parser_fail(parser, token, "more than %d local variables at once; put some in a table",
                        TDI_LUA_MAX_LOCALS);
    else
        scope->locals[scope->local_count++] = variable;
    if (scope->local_count > scope->function->most_locals)
        scope->function->most_locals = scope->local_count;
    return variable;
}

void tdi_scope_declare(tdi_LuaParser *parser, tdi_LuaNode *name, tdi_LuaNode *value) {
    if (parser->failed)
        return;
    const tdi_LuaToken *token = tdi_lua_token(parser->tree, name->first);
    name->scope = TDI_LUA_OWN_LOCAL;
    name->variable =
        declare(parser, parser->tree->source + token->start, token->end - token->start, name->first);
    name->variable->declaration = name;
    name->variable->value = value;
}

void tdi_scope_declare_implicit(tdi_LuaParser *parser, const char *name) {
    declare(parser, name, (int)strlen(name), parser->at);
}

static void capture(tdi_LuaParser *parser, tdi_LuaVariable *variable, int token) {
    variable->is_captured = true;
    for (tdi_LuaFunctionScope *scope = parser->scope; scope->function != variable->owner;
         scope = scope->outer) {
        tdi_LuaFunction *function = scope->function;
        for (int i = 0; i < function->upvalue_count; i++)
            if (scope->upvalues[i] == variable)
                return;
        if (function->upvalue_count == TDI_LUA_MAX_UPVALUES) {
            tdi_parser_fail(parser, token,
                            "the function at line %d uses more than %d upvalues; put some in a table",
                            tdi_lua_line(parser->tree, function->node), TDI_LUA_MAX_UPVALUES);
            return;
        }
        scope->upvalues[function->upvalue_count++] = variable;
    }
}

void tdi_scope_resolve(tdi_LuaParser *parser, tdi_LuaNode *name) {
    if (parser->failed)
        return;
    const tdi_LuaToken *token = tdi_lua_token(parser->tree, name->first);
    const char *text = parser->tree->source + token->start;
    int length = token->end - token->start;
    for (tdi_LuaFunctionScope *scope = parser->scope; scope; scope = scope->outer)
        for (int i = scope->local_count - 1; i >= 0; i--) {
            tdi_LuaVariable *variable = scope->locals[i];
            if (variable->length != length || variable->name[length - 1] != text[length - 1] ||
                memcmp(variable->name, text, (size_t)length) != 0)
                continue;
            name->variable = variable;
            name->scope = scope == parser->scope ? TDI_LUA_OWN_LOCAL : TDI_LUA_UPVALUE;
            if (scope != parser->scope)
                capture(parser, variable, name->first);
            return;
        }
}

void tdi_scope_assign(tdi_LuaNode *target) {
    if (target->kind != TDI_LUA_NAME || !target->variable)
        return;
    target->variable->is_assigned = true;
    if (target->scope == TDI_LUA_UPVALUE)
        target->variable->is_assigned_above = target->variable->owner->has_shared_locals = true;
}
