// What the parts of the parser share.
//
// After the first error `failed` is set and the parser sees only the end of the file, so every rule returns
// by its ordinary path, and none returns null.
#pragma once

#include "host/script/rewrite/syntax.h"

// A label, or a goto that still looks for one.
typedef struct tdi_LuaJump {
    tdi_LuaNode *node;
    int locals; // alive there
    struct tdi_LuaJump *next;
} tdi_LuaJump;

typedef struct tdi_LuaBlockScope {
    struct tdi_LuaBlockScope *outer; // null for a function's body
    tdi_LuaNode *loop;               // the innermost one in this function
    tdi_LuaJump *labels, *gotos;
    int locals; // alive before it
} tdi_LuaBlockScope;

typedef struct tdi_LuaFunctionScope {
    struct tdi_LuaFunctionScope *outer;
    tdi_LuaFunction *function;
    tdi_LuaBlockScope *block;
    int local_count;
    tdi_LuaVariable *locals[TDI_LUA_MAX_LOCALS], *upvalues[TDI_LUA_MAX_UPVALUES];
} tdi_LuaFunctionScope;

typedef struct tdi_LuaParser {
    tdi_LuaTree *tree;
    tdi_LuaFunctionScope *scope;
    int at, kind; // the next token
    int level;
    int looked_past;                 // the last token that LuaJIT would have looked beyond to choose a rule
    int suspect_end, suspect_opener; // the first `end` that is indented less than what it closes, or zero
    bool failed;
    union {
        tdi_LuaNode node;
        tdi_LuaVariable variable;
        tdi_LuaFunction function;
        tdi_LuaJump jump;
    } spare[4]; // handed out when memory has run out, one for each type
} tdi_LuaParser;

// parser.c: tokens, nodes and errors.
void tdi_parser_advance(tdi_LuaParser *parser);
bool tdi_parser_accept(tdi_LuaParser *parser, int kind);
void tdi_parser_expect(tdi_LuaParser *parser, int kind);
void tdi_parser_close(tdi_LuaParser *parser, int kind, int opener);
void tdi_parser_fail(tdi_LuaParser *parser, int token, const char *format, ...) TD_PRINTF(3);
void tdi_parser_expected(tdi_LuaParser *parser, const char *what);
void tdi_parser_descend(tdi_LuaParser *parser);
tdi_LuaVariable *tdi_parser_new_variable(tdi_LuaParser *parser);
tdi_LuaFunction *tdi_parser_new_function(tdi_LuaParser *parser);
tdi_LuaJump *tdi_parser_new_jump(tdi_LuaParser *parser);

// A node starts at the next token, or with a finished node as its first child, and ends at the last token
// read.
tdi_LuaNode *tdi_parser_start(tdi_LuaParser *parser, tdi_LuaKind kind);
tdi_LuaNode *tdi_parser_wrap(tdi_LuaParser *parser, tdi_LuaKind kind, tdi_LuaNode *child);
tdi_LuaNode *tdi_parser_add(tdi_LuaParser *parser, tdi_LuaNode *parent, tdi_LuaNode *child);
tdi_LuaNode *tdi_parser_finish(tdi_LuaParser *parser, tdi_LuaNode *node);
tdi_LuaNode *tdi_parser_name(tdi_LuaParser *parser, tdi_LuaKind kind);

// scopes.c: variables, labels and gotos.
void tdi_scope_enter_function(tdi_LuaParser *parser, tdi_LuaFunctionScope *scope, tdi_LuaNode *node);
void tdi_scope_enter_block(tdi_LuaParser *parser, tdi_LuaBlockScope *block, tdi_LuaNode *loop);
void tdi_scope_leave_block(tdi_LuaParser *parser);
void tdi_scope_declare(tdi_LuaParser *parser, tdi_LuaNode *name, tdi_LuaNode *value);
void tdi_scope_declare_implicit(tdi_LuaParser *parser, const char *name);
void tdi_scope_resolve(tdi_LuaParser *parser, tdi_LuaNode *name);
void tdi_scope_assign(tdi_LuaNode *target);
void tdi_scope_add_goto(tdi_LuaParser *parser, tdi_LuaNode *node);
void tdi_scope_add_label(tdi_LuaParser *parser, tdi_LuaNode *node, bool ends_block);

// expressions.c and statements.c: the grammar.
tdi_LuaNode *tdi_parse_expression(tdi_LuaParser *parser);
tdi_LuaNode *tdi_parse_suffixed(tdi_LuaParser *parser);
void tdi_parse_expressions(tdi_LuaParser *parser, tdi_LuaNode *parent);
tdi_LuaNode *tdi_parse_function(tdi_LuaParser *parser, tdi_LuaNode *node, int opener, bool is_method);
tdi_LuaNode *tdi_parse_statements(tdi_LuaParser *parser);
