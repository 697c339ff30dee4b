// The grammar of statements.
#include "host/script/rewrite/parser.h"

static bool ends_block(int kind) {
    return kind == TDI_TOKEN_END || kind == TDI_TOKEN_ELSE || kind == TDI_TOKEN_ELSEIF ||
           kind == TDI_TOKEN_UNTIL || kind == TDI_TOKEN_END_OF_FILE;
}

// Starts a statement and reads its keyword.
static tdi_LuaNode *begin(tdi_LuaParser *parser, tdi_LuaKind kind) {
    tdi_LuaNode *node = tdi_parser_start(parser, kind);
    tdi_parser_advance(parser);
    return node;
}

static void parse_block(tdi_LuaParser *parser, tdi_LuaNode *parent, tdi_LuaNode *loop) {
    tdi_LuaBlockScope block;
    tdi_scope_enter_block(parser, &block, loop);
    tdi_parser_add(parser, parent, tdi_parse_statements(parser));
    tdi_scope_leave_block(parser);
}

static tdi_LuaNode *parse_values(tdi_LuaParser *parser) {
    tdi_LuaNode *list = tdi_parser_start(parser, TDI_LUA_LIST);
    tdi_parse_expressions(parser, list);
    return tdi_parser_finish(parser, list);
}

static tdi_LuaNode *parse_names(tdi_LuaParser *parser, tdi_LuaNode *first) {
    tdi_LuaNode *list = tdi_parser_wrap(parser, TDI_LUA_LIST, first);
    while (tdi_parser_accept(parser, ','))
        tdi_parser_add(parser, list, tdi_parser_name(parser, TDI_LUA_NAME));
    return tdi_parser_finish(parser, list);
}

static tdi_LuaNode *parse_if(tdi_LuaParser *parser) {
    tdi_LuaNode *node = begin(parser, TDI_LUA_IF);
    do {
        tdi_parser_add(parser, node, tdi_parse_expression(parser));
        tdi_parser_expect(parser, TDI_TOKEN_THEN);
        parse_block(parser, node, NULL);
    } while (tdi_parser_accept(parser, TDI_TOKEN_ELSEIF));
    if (tdi_parser_accept(parser, TDI_TOKEN_ELSE))
        parse_block(parser, node, NULL);
    tdi_parser_close(parser, TDI_TOKEN_END, node->first);
    return node;
}

static tdi_LuaNode *parse_do(tdi_LuaParser *parser) {
    tdi_LuaNode *node = begin(parser, TDI_LUA_DO);
    parse_block(parser, node, NULL);
    tdi_parser_close(parser, TDI_TOKEN_END, node->first);
    return node;
}

static void parse_loop_body(tdi_LuaParser *parser, tdi_LuaNode *loop) {
    tdi_parser_expect(parser, TDI_TOKEN_DO);
    parse_block(parser, loop, loop);
    tdi_parser_close(parser, TDI_TOKEN_END, loop->first);
}

static tdi_LuaNode *parse_while(tdi_LuaParser *parser) {
    tdi_LuaNode *node = begin(parser, TDI_LUA_WHILE);
    tdi_parser_add(parser, node, tdi_parse_expression(parser));
    parse_loop_body(parser, node);
    return node;
}

static tdi_LuaNode *parse_repeat(tdi_LuaParser *parser) {
    tdi_LuaNode *node = begin(parser, TDI_LUA_REPEAT);
    tdi_LuaBlockScope block;
    tdi_scope_enter_block(parser, &block, node);
    tdi_parser_add(parser, node, tdi_parse_statements(parser));
    tdi_parser_close(parser, TDI_TOKEN_UNTIL, node->first);
    tdi_parser_add(parser, node, tdi_parse_expression(parser));
    tdi_scope_leave_block(parser);
    return node;
}

static tdi_LuaNode *parse_for(tdi_LuaParser *parser) {
    tdi_LuaNode *node = begin(parser, TDI_LUA_FOR), *name = tdi_parser_name(parser, TDI_LUA_NAME);
    bool is_numeric = tdi_parser_accept(parser, '=');
    if (is_numeric) {
        tdi_parser_add(parser, node, name);
        tdi_parser_add(parser, node, tdi_parse_expression(parser));
        tdi_parser_expect(parser, ',');
        tdi_parser_add(parser, node, tdi_parse_expression(parser));
        if (tdi_parser_accept(parser, ','))
            tdi_parser_add(parser, node, tdi_parse_expression(parser));
    } else {
        if (parser->kind != ',' && parser->kind != TDI_TOKEN_IN)
            tdi_parser_expected(parser, "'=' or 'in'");
        node->kind = TDI_LUA_FOR_IN;
        tdi_parser_add(parser, node, parse_names(parser, name));
        tdi_parser_expect(parser, TDI_TOKEN_IN);
        tdi_parser_add(parser, node, parse_values(parser));
    }
    tdi_LuaBlockScope block;
    tdi_scope_enter_block(parser, &block, NULL);
    for (int i = 0; i < 3; i++)
        tdi_scope_declare_implicit(parser, "(for)");
    for (; name && !parser->failed; name = is_numeric ? NULL : name->next)
        tdi_scope_declare(parser, name, NULL);
    parse_loop_body(parser, node);
    tdi_scope_leave_block(parser);
    return node;
}

static tdi_LuaNode *parse_named_function(tdi_LuaParser *parser) {
    tdi_LuaNode *node = begin(parser, TDI_LUA_NAMED_FUNCTION),
                *target = tdi_parser_name(parser, TDI_LUA_NAME);
    tdi_scope_resolve(parser, target);
    bool is_method = false;
    while (!is_method && (parser->kind == '.' || parser->kind == ':')) {
        is_method = parser->kind == ':';
        tdi_parser_advance(parser);
        target = tdi_parser_wrap(parser, TDI_LUA_INDEX, target);
        tdi_parser_add(parser, target, tdi_parser_name(parser, TDI_LUA_WORD));
        tdi_parser_finish(parser, target);
    }
    if (!parser->failed)
        tdi_scope_assign(target);
    tdi_parser_add(parser, node, target);
    tdi_LuaNode *function = tdi_parser_start(parser, TDI_LUA_FUNCTION);
    tdi_parser_add(parser, node, tdi_parse_function(parser, function, node->first, is_method));
    return node;
}

static tdi_LuaNode *parse_local(tdi_LuaParser *parser) {
    tdi_LuaNode *node = begin(parser, TDI_LUA_LOCAL);
    if (tdi_parser_accept(parser, TDI_TOKEN_FUNCTION)) {
        node->kind = TDI_LUA_LOCAL_FUNCTION;
        tdi_LuaNode *name = tdi_parser_add(parser, node, tdi_parser_name(parser, TDI_LUA_NAME));
        tdi_LuaNode *function = tdi_parser_start(parser, TDI_LUA_FUNCTION);
        tdi_scope_declare(parser, name, function);
        tdi_parser_add(parser, node, tdi_parse_function(parser, function, node->first + 1, false));
        return node;
    }
    tdi_LuaNode *names =
        tdi_parser_add(parser, node, parse_names(parser, tdi_parser_name(parser, TDI_LUA_NAME)));
    if (parser->kind == '<')
        tdi_parser_fail(parser, parser->at, "this Lua has no attributes such as <const> and <close>");
    tdi_LuaNode *values = tdi_parser_accept(parser, '=')
                              ? parse_values(parser)
                              : tdi_parser_finish(parser, tdi_parser_start(parser, TDI_LUA_LIST));
    tdi_LuaNode *value = tdi_parser_add(parser, node, values)->child;
    for (tdi_LuaNode *name = names->child; name && !parser->failed; name = name->next) {
        tdi_scope_declare(parser, name, value);
        value = value ? value->next : NULL;
    }
    return node;
}

static tdi_LuaNode *parse_return(tdi_LuaParser *parser) {
    tdi_LuaNode *node = begin(parser, TDI_LUA_RETURN);
    if (!ends_block(parser->kind) && parser->kind != ';')
        tdi_parse_expressions(parser, node);
    return node;
}

static tdi_LuaNode *parse_break(tdi_LuaParser *parser) {
    tdi_LuaNode *node = begin(parser, TDI_LUA_BREAK);
    node->target = parser->scope->block->loop;
    if (!node->target)
        tdi_parser_fail(parser, node->first, "no loop to break");
    return node;
}

static tdi_LuaNode *parse_goto(tdi_LuaParser *parser) {
    tdi_LuaNode *node = begin(parser, TDI_LUA_GOTO);
    tdi_parser_add(parser, node, tdi_parser_name(parser, TDI_LUA_WORD));
    tdi_scope_add_goto(parser, node);
    return node;
}

// A label that only labels follow is outside the scope of its block's locals, unless `until` can see them.
static tdi_LuaNode *parse_label(tdi_LuaParser *parser) {
    tdi_LuaNode *node = begin(parser, TDI_LUA_LABEL);
    tdi_parser_add(parser, node, tdi_parser_name(parser, TDI_LUA_WORD));
    tdi_parser_expect(parser, TDI_TOKEN_LABEL);
    const tdi_LuaToken *after = tdi_lua_token(parser->tree, parser->at);
    while (after->kind == TDI_TOKEN_LABEL && after[1].kind == TDI_TOKEN_NAME &&
           after[2].kind == TDI_TOKEN_LABEL)
        after += 3;
    tdi_scope_add_label(parser, node, ends_block(after->kind) && after->kind != TDI_TOKEN_UNTIL);
    return node;
}

static tdi_LuaNode *parse_call_or_assignment(tdi_LuaParser *parser) {
    if (parser->kind != TDI_TOKEN_NAME && parser->kind != '(')
        tdi_parser_expected(parser, "a statement");
    tdi_LuaNode *target = tdi_parse_suffixed(parser);
    if (target->kind == TDI_LUA_CALL || target->kind == TDI_LUA_METHOD)
        return target;
    tdi_LuaNode *targets = tdi_parser_wrap(parser, TDI_LUA_LIST, target);
    while (!parser->failed) {
        if (parser->kind != ',' && parser->kind != '=')
            tdi_parser_expected(parser, targets->child_count > 1 ? "'='" : "'=' or a call");
        if (target->kind != TDI_LUA_NAME && target->kind != TDI_LUA_INDEX)
            tdi_parser_fail(parser, target->last, "only a variable or a field can be assigned to");
        tdi_scope_assign(target);
        if (!tdi_parser_accept(parser, ','))
            break;
        target = tdi_parser_add(parser, targets, tdi_parse_suffixed(parser));
    }
    tdi_LuaNode *node = tdi_parser_wrap(parser, TDI_LUA_ASSIGN, tdi_parser_finish(parser, targets));
    tdi_parser_advance(parser);
    tdi_parser_add(parser, node, parse_values(parser));
    return node;
}

static tdi_LuaNode *parse_statement(tdi_LuaParser *parser) {
    switch (parser->kind) {
    case TDI_TOKEN_IF:
        return parse_if(parser);
    case TDI_TOKEN_DO:
        return parse_do(parser);
    case TDI_TOKEN_WHILE:
        return parse_while(parser);
    case TDI_TOKEN_REPEAT:
        return parse_repeat(parser);
    case TDI_TOKEN_FOR:
        return parse_for(parser);
    case TDI_TOKEN_FUNCTION:
        return parse_named_function(parser);
    case TDI_TOKEN_LOCAL:
        return parse_local(parser);
    case TDI_TOKEN_RETURN:
        return parse_return(parser);
    case TDI_TOKEN_BREAK:
        return parse_break(parser);
    case TDI_TOKEN_LABEL:
        return parse_label(parser);
    default:
        if (!tdi_lua_token_is(parser->tree, parser->at, "goto"))
            return parse_call_or_assignment(parser);
        parser->looked_past = parser->at;
        if (tdi_lua_token(parser->tree, parser->at + 1)->kind == TDI_TOKEN_NAME &&
            !tdi_lua_token_is(parser->tree, parser->at + 1, "goto"))
            return parse_goto(parser);
        return parse_call_or_assignment(parser);
    }
}

tdi_LuaNode *tdi_parse_statements(tdi_LuaParser *parser) {
    tdi_LuaNode *block = tdi_parser_start(parser, TDI_LUA_BLOCK);
    tdi_parser_descend(parser);
    while (!ends_block(parser->kind)) {
        int locals = parser->scope->local_count;
        tdi_LuaNode *statement = tdi_parser_finish(parser, parse_statement(parser));
        tdi_parser_add(parser, block, statement)->locals = locals;
        tdi_parser_accept(parser, ';');
        if (statement->kind == TDI_LUA_RETURN && !ends_block(parser->kind))
            tdi_parser_expected(parser, "after 'return', the end of the block");
        if (statement->kind == TDI_LUA_BREAK && !ends_block(parser->kind))
            tdi_parser_expected(parser, "after 'break', the end of the block");
    }
    parser->level--;
    return tdi_parser_finish(parser, block);
}
