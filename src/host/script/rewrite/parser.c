// The parser's machinery: memory, the token cursor and the wording of errors.
#include "host/script/rewrite/parser.h"

#include <stdio.h>
#include <string.h>

#define MAX_SOURCE_SIZE (64 << 20)
#define MAX_LEVELS 200

typedef struct tdi_LuaArena {
    struct tdi_LuaArena *older;
    size_t used;
    char bytes[60000];
} Arena;

static void stop(tdi_LuaParser *parser) {
    parser->failed = true;
    parser->kind = TDI_TOKEN_END_OF_FILE;
}

// `size` is that of a struct that holds a pointer, so alignment is kept.
static void *allocate(tdi_LuaParser *parser, size_t size, int spare) {
    Arena *arena = parser->tree->arena;
    if (!arena || arena->used + size > sizeof arena->bytes) {
        arena = parser->failed ? NULL
                               : td_allocate(parser->tree->tokens.allocator, sizeof(Arena), _Alignof(Arena));
        if (!arena) {
            stop(parser);
            return &parser->spare[spare];
        }
        arena->older = parser->tree->arena;
        arena->used = 0;
        parser->tree->arena = arena;
    }
    arena->used += size;
    return memset(arena->bytes + arena->used - size, 0, size);
}

tdi_LuaVariable *tdi_parser_new_variable(tdi_LuaParser *parser) {
    return allocate(parser, sizeof(tdi_LuaVariable), 1);
}

tdi_LuaFunction *tdi_parser_new_function(tdi_LuaParser *parser) {
    return allocate(parser, sizeof(tdi_LuaFunction), 2);
}

tdi_LuaJump *tdi_parser_new_jump(tdi_LuaParser *parser) {
    return allocate(parser, sizeof(tdi_LuaJump), 3);
}

void tdi_parser_fail(tdi_LuaParser *parser, int token, const char *format, ...) {
    if (parser->failed)
        return;
    char cause[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    tdi_lua_error(parser->tree, token, "%s", cause);
    stop(parser);
}

static void look(tdi_LuaParser *parser) {
    parser->kind = tdi_lua_token(parser->tree, parser->at)->kind;
    if (parser->kind == TDI_TOKEN_MISTAKE)
        tdi_parser_fail(parser, parser->at, "%s", parser->tree->tokens.mistake);
}

void tdi_parser_advance(tdi_LuaParser *parser) {
    if (parser->kind == TDI_TOKEN_END_OF_FILE)
        return;
    parser->at++;
    look(parser);
}

bool tdi_parser_accept(tdi_LuaParser *parser, int kind) {
    if (parser->kind != kind)
        return false;
    tdi_parser_advance(parser);
    return true;
}

// Advice for habits from other languages, which show in the tokens around the unexpected one.
static const char *advice(const tdi_LuaParser *parser) {
    static const struct {
        int first, second; // adjacent; a second of zero matches anything
        const char *text;
    } habits[] = {
        {'!', '=', "; 'not equal' is written '~='"},
        {'!', 0, "; negation is written 'not'"},
        {'&', '&', "; write 'and'"},
        {'|', '|', "; write 'or'"},
        {'+', '=', "; Lua has no '+=': write 'x = x + y'"},
        {'-', '=', "; Lua has no '-=': write 'x = x - y'"},
        {'*', '=', "; Lua has no '*=': write 'x = x * y'"},
        {'/', '=', "; Lua has no '/=': write 'x = x / y'"},
        {TDI_TOKEN_CONCAT, '=', "; Lua has no '..=': write 'x = x .. y'"},
        {'+', '+', "; Lua has no '++': write 'x = x + 1'"},
        {'/', '/', "; this Lua has no '//': divide with math.floor(a / b), and start a comment with '--'"},
        {'/', '*', "; a long comment is written --[[ like this ]]"},
        {'*', '*', "; a power is written '^'"},
        {'<', '<', "; this Lua has no '<<': use bit.lshift"},
        {'>', '>', "; this Lua has no '>>': use bit.rshift"},
        {'&', 0, "; this Lua has no '&': use bit.band"},
        {'|', 0, "; this Lua has no '|': use bit.bor"},
        {'~', 0, "; this Lua has no '~': use bit.bxor or bit.bnot"},
    };
    if (parser->kind == TDI_TOKEN_END_OF_FILE)
        return "";
    for (int at = parser->at; at >= 0 && at >= parser->at - 1; at--) {
        const tdi_LuaToken *token = tdi_lua_token(parser->tree, at);
        int second = token[1].start == token->end ? token[1].kind : 0;
        for (int i = 0; i < TD_COUNT(habits); i++)
            if (habits[i].first == token->kind && (!habits[i].second || habits[i].second == second))
                return habits[i].text;
    }
    if (parser->at > 0 && tdi_lua_token_is(parser->tree, parser->at - 1, "continue"))
        return "; Lua has no 'continue': use 'goto continue' and a label '::continue::' at the loop's end";
    return "";
}

static void fail_expecting(tdi_LuaParser *parser, const char *what, const char *remark) {
    const tdi_LuaToken *token = tdi_lua_token(parser->tree, parser->at);
    const char *text = parser->tree->source + token->start;
    if (parser->kind == TDI_TOKEN_END_OF_FILE) {
        tdi_parser_fail(parser, parser->at > 0 ? parser->at - 1 : 0, "%s expected at the end of the file%s",
                        what, remark);
        return;
    }
    int length = 0;
    while (length < token->end - token->start && length < 40 && text[length] != '\n' && text[length] != '\r')
        length++;
    const char *habit = advice(parser);
    tdi_parser_fail(parser, parser->at, "%s expected near '%.*s'%s", what, length, text,
                    *habit ? habit : remark);
}

void tdi_parser_expected(tdi_LuaParser *parser, const char *what) {
    fail_expecting(parser, what, "");
}

static const char *quoted(int kind, char text[16]) {
    if (kind < TDI_TOKEN_AND)
        snprintf(text, 16, "'%c'", kind);
    else
        snprintf(text, 16, "'%s'", tdi_lua_token_spelling(kind));
    return text;
}

void tdi_parser_expect(tdi_LuaParser *parser, int kind) {
    if (tdi_parser_accept(parser, kind))
        return;
    bool meant_equal = parser->kind == '=' && (kind == TDI_TOKEN_THEN || kind == TDI_TOKEN_DO);
    fail_expecting(parser, quoted(kind, (char[16]){0}), meant_equal ? "; a comparison is written '=='" : "");
}

// The white space at the start of a token's line.
static int indentation(const tdi_LuaTree *tree, int token) {
    int start = tdi_lua_token(tree, token)->start, width = 0;
    for (; start > 0 && tree->source[start - 1] != '\n' && tree->source[start - 1] != '\r'; start--)
        width = tree->source[start - 1] == ' ' || tree->source[start - 1] == '\t' ? width + 1 : 0;
    return width;
}

static bool is_outdented(const tdi_LuaTree *tree, int end, int opener) {
    return tdi_lua_token(tree, end)->line > tdi_lua_token(tree, end - 1)->end_line &&
           indentation(tree, end) < indentation(tree, opener);
}

void tdi_parser_close(tdi_LuaParser *parser, int kind, int opener) {
    const tdi_LuaTree *tree = parser->tree;
    if (parser->kind == TDI_TOKEN_END && !parser->suspect_end && is_outdented(tree, parser->at, opener)) {
        parser->suspect_end = parser->at;
        parser->suspect_opener = opener;
    }
    if (tdi_parser_accept(parser, kind) || parser->failed)
        return;
    char what[80], remark[120] = "";
    const tdi_LuaToken *open = tdi_lua_token(tree, opener);
    snprintf(what, sizeof what, "%s (to close %s at line %d)", quoted(kind, (char[16]){0}),
             quoted(open->kind, (char[16]){0}), open->line);
    if (kind == TDI_TOKEN_END && parser->suspect_opener > opener) {
        open = tdi_lua_token(tree, parser->suspect_opener);
        snprintf(remark, sizeof remark, "; by the indentation, it is the %s at line %d that lacks one",
                 quoted(open->kind, (char[16]){0}), open->line);
    } else if (kind == '}' && parser->kind >= TDI_TOKEN_NAME && parser->kind <= TDI_TOKEN_STRING) {
        snprintf(remark, sizeof remark, "; is a ',' missing?");
    }
    fail_expecting(parser, what, remark);
}

void tdi_parser_descend(tdi_LuaParser *parser) {
    if (++parser->level >= MAX_LEVELS)
        tdi_parser_fail(parser, parser->at, "blocks and expressions nest more than %d levels deep",
                        MAX_LEVELS);
}

tdi_LuaNode *tdi_parser_start(tdi_LuaParser *parser, tdi_LuaKind kind) {
    tdi_LuaNode *node = allocate(parser, sizeof(tdi_LuaNode), 0);
    node->kind = kind;
    node->first = node->last = node->token = parser->at;
    return node;
}

tdi_LuaNode *tdi_parser_add(tdi_LuaParser *parser, tdi_LuaNode *parent, tdi_LuaNode *child) {
    if (parser->failed)
        return child;
    *(parent->child ? &parent->last_child->next : &parent->child) = child;
    parent->last_child = child;
    parent->child_count++;
    child->parent = parent;
    if (child->height >= parent->height)
        parent->height = child->height + 1;
    if (parent->height > TDI_LUA_MAX_HEIGHT)
        tdi_parser_fail(parser, child->last, "an expression chains more than %d operations; split it",
                        TDI_LUA_MAX_HEIGHT);
    return child;
}

tdi_LuaNode *tdi_parser_wrap(tdi_LuaParser *parser, tdi_LuaKind kind, tdi_LuaNode *child) {
    tdi_LuaNode *node = tdi_parser_start(parser, kind);
    node->first = node->token = child->first;
    tdi_parser_add(parser, node, child);
    return node;
}

tdi_LuaNode *tdi_parser_finish(tdi_LuaParser *parser, tdi_LuaNode *node) {
    node->last = parser->at - 1;
    return node;
}

tdi_LuaNode *tdi_parser_name(tdi_LuaParser *parser, tdi_LuaKind kind) {
    tdi_LuaNode *node = tdi_parser_start(parser, kind);
    bool is_keyword = parser->kind >= TDI_TOKEN_AND && parser->kind <= TDI_TOKEN_WHILE;
    if (!tdi_parser_accept(parser, TDI_TOKEN_NAME))
        fail_expecting(parser, "a name", is_keyword ? ", which is a reserved word" : "");
    return node;
}

static void parse_file(tdi_LuaParser *parser) {
    tdi_LuaFunctionScope scope;
    tdi_LuaBlockScope block;
    look(parser);
    tdi_LuaNode *root = parser->tree->root = tdi_parser_start(parser, TDI_LUA_FUNCTION);
    tdi_scope_enter_function(parser, &scope, root);
    scope.function->is_vararg = true;
    tdi_scope_enter_block(parser, &block, NULL);
    tdi_parser_add(parser, root, tdi_parser_finish(parser, tdi_parser_start(parser, TDI_LUA_LIST)));
    tdi_parser_add(parser, root, tdi_parse_statements(parser));
    if (parser->kind != TDI_TOKEN_END_OF_FILE)
        fail_expecting(parser, "the end of the file", ", which closes nothing");
    tdi_scope_leave_block(parser);
    tdi_parser_finish(parser, root);
    parser->scope = NULL;
}

bool tdi_lua_parse(tdi_LuaTree *tree, td_Allocator *allocator, const char *name, const char *source,
                   size_t size) {
    *tree = (tdi_LuaTree){.name = name, .source = source, .tokens = {.allocator = allocator}};
    if (size > MAX_SOURCE_SIZE)
        return td_error_set("%s:1: the file has %zu bytes, and a script may have %d", name, size,
                            MAX_SOURCE_SIZE);
    tdi_LuaParser parser = {.tree = tree, .looked_past = -1};
    parser.failed = !tdi_lua_lex(source, (int)size, &tree->tokens);
    if (!parser.failed)
        parse_file(&parser);
    if (parser.failed)
        tdi_lua_tree_free(tree);
    return !parser.failed;
}

void tdi_lua_tree_free(tdi_LuaTree *tree) {
    while (tree->arena) {
        Arena *arena = tree->arena;
        tree->arena = arena->older;
        td_release(tree->tokens.allocator, arena, sizeof(Arena), _Alignof(Arena));
    }
    tdi_lua_tokens_free(&tree->tokens);
    tree->root = NULL;
}
