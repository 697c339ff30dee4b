// The grammar of expressions.
#include "host/script/rewrite/parser.h"

#define UNARY_PRIORITY 8

// How tightly an operator holds the operand on each side; zero for other tokens.
typedef struct Priority {
    int left, right;
} Priority;

static Priority priority_of(int kind) {
    switch (kind) {
    case TDI_TOKEN_OR:
        return (Priority){1, 1};
    case TDI_TOKEN_AND:
        return (Priority){2, 2};
    case '<':
    case '>':
    case TDI_TOKEN_LESS_EQUAL:
    case TDI_TOKEN_GREATER_EQUAL:
    case TDI_TOKEN_EQUAL:
    case TDI_TOKEN_NOT_EQUAL:
        return (Priority){3, 3};
    case TDI_TOKEN_CONCAT:
        return (Priority){5, 4};
    case '+':
    case '-':
        return (Priority){6, 6};
    case '*':
    case '/':
    case '%':
        return (Priority){7, 7};
    case '^':
        return (Priority){10, 9};
    default:
        return (Priority){0, 0};
    }
}

static tdi_LuaNode *parse_leaf(tdi_LuaParser *parser, tdi_LuaKind kind) {
    tdi_LuaNode *node = tdi_parser_start(parser, kind);
    tdi_parser_advance(parser);
    return node;
}

static tdi_LuaNode *parse_table_entry(tdi_LuaParser *parser) {
    tdi_LuaNode *entry = tdi_parser_start(parser, TDI_LUA_PAIR);
    if (tdi_parser_accept(parser, '[')) {
        tdi_parser_add(parser, entry, tdi_parse_expression(parser));
        tdi_parser_close(parser, ']', entry->first);
        tdi_parser_expect(parser, '=');
    } else if (parser->kind == TDI_TOKEN_NAME && tdi_lua_token(parser->tree, parser->at + 1)->kind == '=') {
        tdi_parser_add(parser, entry, parse_leaf(parser, TDI_LUA_WORD));
        tdi_parser_advance(parser);
    } else {
        entry->kind = TDI_LUA_ITEM;
        parser->looked_past = parser->at;
    }
    tdi_parser_add(parser, entry, tdi_parse_expression(parser));
    return tdi_parser_finish(parser, entry);
}

static tdi_LuaNode *parse_table(tdi_LuaParser *parser) {
    tdi_LuaNode *table = parse_leaf(parser, TDI_LUA_TABLE);
    while (parser->kind != '}' && parser->kind != TDI_TOKEN_END_OF_FILE) {
        tdi_parser_add(parser, table, parse_table_entry(parser));
        if (!tdi_parser_accept(parser, ',') && !tdi_parser_accept(parser, ';'))
            break;
    }
    tdi_parser_close(parser, '}', table->first);
    return tdi_parser_finish(parser, table);
}

static tdi_LuaNode *parse_parameters(tdi_LuaParser *parser) {
    tdi_LuaNode *list = tdi_parser_start(parser, TDI_LUA_LIST);
    for (bool more = parser->kind != ')'; more; more = tdi_parser_accept(parser, ',')) {
        if (parser->kind == TDI_TOKEN_DOTS) {
            parser->scope->function->is_vararg = true;
            tdi_parser_add(parser, list, parse_leaf(parser, TDI_LUA_DOTS));
            break;
        }
        tdi_scope_declare(parser, tdi_parser_add(parser, list, tdi_parser_name(parser, TDI_LUA_NAME)), NULL);
    }
    return tdi_parser_finish(parser, list);
}

tdi_LuaNode *tdi_parse_function(tdi_LuaParser *parser, tdi_LuaNode *node, int opener, bool is_method) {
    tdi_LuaFunctionScope scope;
    tdi_LuaBlockScope block;
    tdi_scope_enter_function(parser, &scope, node);
    tdi_scope_enter_block(parser, &block, NULL);
    scope.function->is_method = is_method;
    if (is_method)
        tdi_scope_declare_implicit(parser, "self");
    tdi_parser_expect(parser, '(');
    tdi_parser_add(parser, node, parse_parameters(parser));
    tdi_parser_expect(parser, ')');
    tdi_parser_add(parser, node, tdi_parse_statements(parser));
    tdi_parser_close(parser, TDI_TOKEN_END, opener);
    tdi_scope_leave_block(parser);
    parser->scope = scope.outer;
    return tdi_parser_finish(parser, node);
}

void tdi_parse_expressions(tdi_LuaParser *parser, tdi_LuaNode *parent) {
    do
        tdi_parser_add(parser, parent, tdi_parse_expression(parser));
    while (tdi_parser_accept(parser, ','));
}

// LuaJIT does not notice a line break after a name that it had to look past: one that starts an item of a
// table, or a `goto` that starts a statement.
static bool was_looked_past(const tdi_LuaParser *parser, const tdi_LuaNode *callee) {
    return !parser->failed && callee->first == parser->looked_past && callee->first == parser->at - 1;
}

static void parse_arguments(tdi_LuaParser *parser, tdi_LuaNode *call) {
    call->token = parser->at;
    if (parser->kind == '{') {
        tdi_parser_add(parser, call, parse_table(parser));
    } else if (parser->kind == TDI_TOKEN_STRING) {
        tdi_parser_add(parser, call, parse_leaf(parser, TDI_LUA_STRING));
    } else if (parser->kind == '(') {
        const tdi_LuaToken *open = tdi_lua_token(parser->tree, parser->at);
        if (open->line != open[-1].end_line && !was_looked_past(parser, call->child))
            tdi_parser_fail(parser, parser->at,
                            "ambiguous syntax: this '(' could be a call or start a statement; join the "
                            "lines, or end the one before with ';'");
        tdi_parser_advance(parser);
        if (parser->kind != ')')
            tdi_parse_expressions(parser, call);
        tdi_parser_close(parser, ')', call->token);
    } else {
        tdi_parser_expected(parser, "a method's arguments");
    }
}

static tdi_LuaNode *parse_primary(tdi_LuaParser *parser) {
    if (parser->kind == '(') {
        tdi_LuaNode *node = parse_leaf(parser, TDI_LUA_PARENS);
        tdi_parser_add(parser, node, tdi_parse_expression(parser));
        tdi_parser_close(parser, ')', node->first);
        return tdi_parser_finish(parser, node);
    }
    if (parser->kind != TDI_TOKEN_NAME)
        tdi_parser_expected(parser, "an expression");
    tdi_LuaNode *name = parse_leaf(parser, TDI_LUA_NAME);
    tdi_scope_resolve(parser, name);
    return name;
}

tdi_LuaNode *tdi_parse_suffixed(tdi_LuaParser *parser) {
    for (tdi_LuaNode *node = parse_primary(parser);; tdi_parser_finish(parser, node)) {
        int opener = parser->at;
        if (tdi_parser_accept(parser, '.')) {
            node = tdi_parser_wrap(parser, TDI_LUA_INDEX, node);
            tdi_parser_add(parser, node, tdi_parser_name(parser, TDI_LUA_WORD));
        } else if (tdi_parser_accept(parser, '[')) {
            node = tdi_parser_wrap(parser, TDI_LUA_INDEX, node);
            tdi_parser_add(parser, node, tdi_parse_expression(parser));
            tdi_parser_close(parser, ']', opener);
        } else if (tdi_parser_accept(parser, ':')) {
            node = tdi_parser_wrap(parser, TDI_LUA_METHOD, node);
            tdi_parser_add(parser, node, tdi_parser_name(parser, TDI_LUA_WORD));
            parse_arguments(parser, node);
        } else if (parser->kind == '(' || parser->kind == '{' || parser->kind == TDI_TOKEN_STRING) {
            node = tdi_parser_wrap(parser, TDI_LUA_CALL, node);
            parse_arguments(parser, node);
        } else {
            return node;
        }
    }
}

static tdi_LuaNode *parse_simple(tdi_LuaParser *parser) {
    int first = parser->at;
    switch (parser->kind) {
    case TDI_TOKEN_NIL:
        return parse_leaf(parser, TDI_LUA_NIL);
    case TDI_TOKEN_TRUE:
        return parse_leaf(parser, TDI_LUA_TRUE);
    case TDI_TOKEN_FALSE:
        return parse_leaf(parser, TDI_LUA_FALSE);
    case TDI_TOKEN_NUMBER:
        return parse_leaf(parser, TDI_LUA_NUMBER);
    case TDI_TOKEN_STRING:
        return parse_leaf(parser, TDI_LUA_STRING);
    case TDI_TOKEN_DOTS:
        if (!parser->scope->function->is_vararg)
            tdi_parser_fail(parser, first, "cannot use '...' in a function that does not take '...'");
        return parse_leaf(parser, TDI_LUA_DOTS);
    case '{':
        return parse_table(parser);
    case TDI_TOKEN_FUNCTION:
        return tdi_parse_function(parser, parse_leaf(parser, TDI_LUA_FUNCTION), first, false);
    default:
        return tdi_parse_suffixed(parser);
    }
}

// Reads operators that bind more tightly than `limit`.
static tdi_LuaNode *parse_operators(tdi_LuaParser *parser, int limit) {
    tdi_parser_descend(parser);
    tdi_LuaNode *node;
    if (parser->kind == TDI_TOKEN_NOT || parser->kind == '-' || parser->kind == '#') {
        node = parse_leaf(parser, TDI_LUA_UNARY);
        tdi_parser_add(parser, node, parse_operators(parser, UNARY_PRIORITY));
        tdi_parser_finish(parser, node);
    } else {
        node = parse_simple(parser);
    }
    for (Priority priority; (priority = priority_of(parser->kind)).left > limit;) {
        node = tdi_parser_wrap(parser, TDI_LUA_BINARY, node);
        node->token = parser->at;
        tdi_parser_advance(parser);
        tdi_parser_add(parser, node, parse_operators(parser, priority.right));
        tdi_parser_finish(parser, node);
    }
    parser->level--;
    return node;
}

tdi_LuaNode *tdi_parse_expression(tdi_LuaParser *parser) {
    return parse_operators(parser, 0);
}
