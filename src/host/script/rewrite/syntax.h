// The syntax tree of a Lua file, with every name resolved.
//
// A node covers the tokens `first` to `last`. Its children are in source order and do not overlap, so a pass
// can copy a node by copying the tokens between its children.
//
//   tdi_LuaTree tree;
//   if (!tdi_lua_parse(&tree, td_system_allocator(), "game/sim.lua", source, size))
//       return false; // td_error() is "game/sim.lua:12: cause"
//   TDI_EACH_CHILD(statement, tree.root->last_child) ...
//   tdi_lua_tree_free(&tree);
#pragma once

#include "host/script/rewrite/lexer.h"

// LuaJIT's limits for one function, which the parser enforces too.
#define TDI_LUA_MAX_LOCALS 200
#define TDI_LUA_MAX_UPVALUES 60

// No tree is higher, so a pass may recurse. Nesting ends at LuaJIT's 200 levels; only chains such as
// a + b + c + ... come near this.
#define TDI_LUA_MAX_HEIGHT 2500

// Each kind is followed by its children.
typedef enum tdi_LuaKind {
    TDI_LUA_NIL,
    TDI_LUA_TRUE,
    TDI_LUA_FALSE,
    TDI_LUA_NUMBER,
    TDI_LUA_STRING,
    TDI_LUA_DOTS,
    TDI_LUA_NAME,     // a variable that is read, assigned or declared
    TDI_LUA_FUNCTION, // LIST of parameters (NAME... [DOTS]), BLOCK. From `function`, or in a statement from
                      // `(`
    TDI_LUA_TABLE,    // (ITEM | PAIR)...
    TDI_LUA_PARENS,   // expression
    TDI_LUA_INDEX,    // object, key. In a.b, and in `function a:b()`, the key is a WORD
    TDI_LUA_CALL,     // function, argument... `token` opens the arguments: '(', '{' or a string
    TDI_LUA_METHOD,   // object, WORD, argument... `token` as for CALL
    TDI_LUA_UNARY,    // operand. `token` is the operator
    TDI_LUA_BINARY,   // left, right. `token` is the operator

    TDI_LUA_WORD,  // a name that is no variable: a field's, a method's or a label's
    TDI_LUA_ITEM,  // value
    TDI_LUA_PAIR,  // key, value. In {a = 1} the key is a WORD
    TDI_LUA_LIST,  // may be empty, and then `last` is `first` - 1
    TDI_LUA_BLOCK, // statement... Empty like a LIST. A ';' belongs to the block, not to a statement

    // A CALL or a METHOD is also a statement.
    TDI_LUA_LOCAL,          // LIST of NAME, LIST of values
    TDI_LUA_LOCAL_FUNCTION, // NAME, FUNCTION
    TDI_LUA_NAMED_FUNCTION, // NAME or INDEX, FUNCTION
    TDI_LUA_ASSIGN,         // LIST of NAME or INDEX, LIST of values
    TDI_LUA_DO,             // BLOCK
    TDI_LUA_WHILE,          // condition, BLOCK
    TDI_LUA_REPEAT,         // BLOCK, condition (which sees the block's locals)
    TDI_LUA_IF,             // (condition, BLOCK)... [BLOCK of the else]
    TDI_LUA_FOR,            // NAME, start, limit, [step], BLOCK
    TDI_LUA_FOR_IN,         // LIST of NAME, LIST of values, BLOCK
    TDI_LUA_RETURN,         // value...
    TDI_LUA_BREAK,          // `target` is the loop
    TDI_LUA_GOTO,           // WORD. `target` is the LABEL
    TDI_LUA_LABEL,          // WORD
} tdi_LuaKind;

typedef enum tdi_LuaScope {
    TDI_LUA_GLOBAL,
    TDI_LUA_OWN_LOCAL,
    TDI_LUA_UPVALUE
} tdi_LuaScope;

typedef struct tdi_LuaNode tdi_LuaNode;
typedef struct tdi_LuaFunction tdi_LuaFunction;

// A local variable or a parameter.
typedef struct tdi_LuaVariable {
    const char *name; // not terminated
    int length;
    tdi_LuaNode *declaration; // its NAME; null for a method's `self`
    tdi_LuaNode *value;       // the expression opposite it in its `local` statement, or null
    tdi_LuaFunction *owner;
    bool is_assigned;       // anywhere, after its declaration
    bool is_captured;       // an inner function uses it
    bool is_assigned_above; // an inner function assigns it
    bool is_passed;         // it is used other than by indexing it; only the rewriter works this out
    int mark;               // zero, and free for a pass to use
} tdi_LuaVariable;

struct tdi_LuaFunction {
    tdi_LuaNode *node;
    tdi_LuaFunction *parent; // null for the file itself
    bool is_method, is_vararg;
    bool has_shared_locals; // one of its variables `is_assigned_above`
    int most_locals;        // alive at once, with the three hidden ones of each `for`
    int upvalue_count;      // with those that it only hands on to inner functions
    int depth;              // 0 for the file itself
};

struct tdi_LuaNode {
    tdi_LuaKind kind;
    int first, last, token; // indices of tokens. `token` is `first` unless the kind says otherwise
    int child_count, height;
    int locals;         // of a statement: the function's locals that are alive before it
    tdi_LuaScope scope; // of a NAME
    tdi_LuaNode *parent, *child, *last_child, *next;
    union {
        tdi_LuaVariable *variable; // of a NAME; null for a global
        tdi_LuaFunction *function; // of a FUNCTION
        tdi_LuaNode *target;       // of a GOTO or a BREAK
    };
    int mark; // zero, and free for a pass to use
};

typedef struct tdi_LuaTree {
    const char *name, *source; // borrowed
    tdi_LuaTokens tokens;
    tdi_LuaNode *root;          // a FUNCTION with no parameters, whose BLOCK is the file
    struct tdi_LuaArena *arena; // owns nodes, variables and functions
} tdi_LuaTree;

#define TDI_EACH_CHILD(each, node) for (tdi_LuaNode * (each) = (node)->child; (each); (each) = (each)->next)

// Accepts what LuaJIT 2.1 does, but for bytecode and the literals 1LL, 1ULL and 1i. The source need not be
// terminated, and must outlive the tree. On failure nothing is left to free.
bool tdi_lua_parse(tdi_LuaTree *tree, td_Allocator *allocator, const char *name, const char *source,
                   size_t size);
void tdi_lua_tree_free(tdi_LuaTree *tree);

static inline const tdi_LuaToken *tdi_lua_token(const tdi_LuaTree *tree, int index) {
    return &tree->tokens.items[index];
}

// The line on which a node starts.
static inline int tdi_lua_line(const tdi_LuaTree *tree, const tdi_LuaNode *node) {
    return tdi_lua_token(tree, node->first)->line;
}

// The kind of a node's `token`: for a UNARY or a BINARY, its operator.
static inline int tdi_lua_operator(const tdi_LuaTree *tree, const tdi_LuaNode *node) {
    return tdi_lua_token(tree, node->token)->kind;
}

// Whether a token is written exactly as `text`.
bool tdi_lua_token_is(const tdi_LuaTree *tree, int token, const char *text);

// Whether two tokens are written alike.
bool tdi_lua_tokens_match(const tdi_LuaTree *tree, int a, int b);

// Whether a node is the global variable `name`.
bool tdi_lua_is_global(const tdi_LuaTree *tree, const tdi_LuaNode *node, const char *name);

// Follows locals that are never assigned to the expression that they stand for: after `local wait = td.wait`,
// from the NAME `wait` to the INDEX `td.wait`. Any other node is returned as it is.
const tdi_LuaNode *tdi_lua_resolve(const tdi_LuaNode *node);

// The WORD `f` if a node is `td.f` with the global `td`, also by way of such locals; else null.
const tdi_LuaNode *tdi_lua_engine_function(const tdi_LuaTree *tree, const tdi_LuaNode *node);

// Leaves "name:line: cause" in td_error(), with the line of a token, and returns false.
bool tdi_lua_error(const tdi_LuaTree *tree, int token, const char *format, ...) TD_PRINTF(3);
