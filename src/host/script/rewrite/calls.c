// The forms of calls: flat calls of the engine, loops over queries, tests for emptiness, and tail calls that
// keep their frame.
#include "host/script/rewrite/writer.h"

// A flat call must fit the slots that 200 locals leave.
#define MAX_FLAT_FIELDS 40

// Of LuaJIT's 250, the most that a tail call's locals and arguments may take if it is to keep its frame.
#define MAX_KEPT_SLOTS 240

static const char *const flat_functions[] = {"spawn",      "add",        "send",    "emit",   "after",
                                             "send_after", "send_every", "send_at", "request"};

static const char *const library_globals[] = {
    "td",    "math",         "string",       "table",   "bit",    "coroutine", "assert",
    "error", "pcall",        "xpcall",       "select",  "unpack", "tonumber",  "tostring",
    "type",  "getmetatable", "setmetatable", "rawget",  "rawset", "rawequal",  "ipairs",
    "pairs", "next",         "print",        "require",
};

// Those of strings, vectors, matrices and random streams.
static const char *const library_methods[] = {
    "byte",           "find",          "format",    "gmatch",     "gsub",   "len",
    "lower",          "match",         "rep",       "reverse",    "sub",    "upper",
    "angle",          "conjugate",     "cross",     "distance",   "dot",    "length",
    "length_squared", "lerp",          "limited",   "max",        "min",    "move_towards",
    "normalized",     "perpendicular", "rotate",    "unpack",     "nlerp",  "slerp",
    "apply",          "determinant",   "invert",    "mul",        "point",  "transposed",
    "vector",         "chance",        "direction", "direction3", "double", "float",
    "fork",           "int",           "normal",    "range",      "u32",
};
_Static_assert(TD_COUNT(library_methods) <= 64, "script_methods has a bit for each");

static int find_word(const tdi_LuaTree *tree, const tdi_LuaNode *word, const char *const *words, int count) {
    char first = tree->source[tdi_lua_token(tree, word->first)->start];
    for (int i = 0; i < count; i++)
        if (words[i][0] == first && tdi_lua_token_is(tree, word->first, words[i]))
            return i;
    return -1;
}

static void note_target(tdi_LuaWriter *writer, const tdi_LuaNode *target, const tdi_LuaNode *value) {
    writer->assigns_td |= tdi_lua_is_global(writer->tree, target, "td");
    const tdi_LuaNode *key = target->kind == TDI_LUA_INDEX ? target->last_child : target;
    if (key->kind != TDI_LUA_WORD || !value || tdi_lua_resolve(value)->kind != TDI_LUA_FUNCTION)
        return;
    int method = find_word(writer->tree, key, library_methods, TD_COUNT(library_methods));
    if (method >= 0)
        writer->script_methods |= (uint64_t)1 << method;
}

void tdi_note_definitions(tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    if (node->kind == TDI_LUA_NAMED_FUNCTION ||
        (node->kind == TDI_LUA_PAIR && node->child->kind == TDI_LUA_WORD))
        note_target(writer, node->child, node->last_child);
    if (node->kind == TDI_LUA_ASSIGN) {
        const tdi_LuaNode *value = node->last_child->child;
        TDI_EACH_CHILD(target, node->child) {
            note_target(writer, target, value);
            value = value ? value->next : NULL;
        }
    }
    TDI_EACH_CHILD(child, node) {
        if (child->child)
            tdi_note_definitions(writer, child);
    }
}

static bool calls_library(const tdi_LuaWriter *writer, const tdi_LuaNode *call) {
    if (call->kind == TDI_LUA_METHOD) {
        int method = find_word(writer->tree, call->child->next, library_methods, TD_COUNT(library_methods));
        return method >= 0 && !(writer->script_methods >> method & 1);
    }
    const tdi_LuaNode *root = tdi_lua_resolve(call->child);
    while (root->kind == TDI_LUA_INDEX || root->kind == TDI_LUA_PARENS)
        root = tdi_lua_resolve(root->child);
    return root->kind == TDI_LUA_NAME && !root->variable &&
           find_word(writer->tree, root, library_globals, TD_COUNT(library_globals)) >= 0;
}

// A true tail call would take the script's frame, and with it the line of an error in the library.
void tdi_emit_return(tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    const tdi_LuaNode *call = node->child;
    if (node->child_count != 1 || (call->kind != TDI_LUA_CALL && call->kind != TDI_LUA_METHOD) ||
        !calls_library(writer, call) || node->locals + call->child_count > MAX_KEPT_SLOTS) {
        tdi_emit_rest(writer, node, node->first, node->child);
        return;
    }
    tdi_emit(writer, "return %g(", TDI_GUARD_RESULTS);
    tdi_emit_node(writer, call);
    tdi_emit(writer, ")");
}

// Whether every key, also of inner tables, is a name and comes once.
static bool is_record(const tdi_LuaTree *tree, const tdi_LuaNode *table, int *fields) {
    TDI_EACH_CHILD(entry, table) {
        if (entry->kind != TDI_LUA_PAIR || entry->child->kind != TDI_LUA_WORD || ++*fields > MAX_FLAT_FIELDS)
            return false;
        for (const tdi_LuaNode *other = table->child; other != entry; other = other->next)
            if (tdi_lua_tokens_match(tree, other->first, entry->first))
                return false;
        if (entry->last_child->kind == TDI_LUA_TABLE && !is_record(tree, entry->last_child, fields))
            return false;
    }
    return true;
}

static void write_shape(tdi_LuaWriter *writer, const tdi_LuaNode *table) {
    tdi_emit(writer, "{");
    TDI_EACH_CHILD(entry, table) {
        tdi_emit(writer, entry == table->child ? "%k" : ",%k", entry->first);
        if (entry->last_child->kind == TDI_LUA_TABLE) {
            tdi_emit(writer, "=");
            write_shape(writer, entry->last_child);
        }
    }
    tdi_emit(writer, "}");
}

static void write_argument(tdi_LuaWriter *writer, const tdi_LuaNode *value, int *written) {
    if ((*written)++)
        tdi_emit(writer, ",");
    if (tdi_gives_many(value))
        tdi_emit(writer, "(");
    tdi_emit_node(writer, value);
    if (tdi_gives_many(value))
        tdi_emit(writer, ")");
}

static void write_leaves(tdi_LuaWriter *writer, const tdi_LuaNode *table, int *written) {
    TDI_EACH_CHILD(entry, table) {
        if (entry->last_child->kind == TDI_LUA_TABLE)
            write_leaves(writer, entry->last_child, written);
        else
            write_argument(writer, entry->last_child, written);
    }
}

static bool write_flat_call(tdi_LuaWriter *writer, const tdi_LuaNode *call) {
    const tdi_LuaNode *table = call->last_child;
    if (call->kind != TDI_LUA_CALL || table->kind != TDI_LUA_TABLE || writer->assigns_td)
        return false;
    const tdi_LuaNode *name = tdi_lua_engine_function(writer->tree, call->child);
    int fields = call->child_count, written = 0;
    if (!name || find_word(writer->tree, name, flat_functions, TD_COUNT(flat_functions)) < 0 ||
        !is_record(writer->tree, table, &fields))
        return false;
    tdi_emit_line_of(writer, call->token);
    tdi_emit(writer, "%g[\"%k %d ", TDI_GUARD_FLAT, name->first, call->child_count - 2);
    write_shape(writer, table);
    tdi_emit(writer, "\"](");
    for (const tdi_LuaNode *argument = call->child->next; argument != table; argument = argument->next)
        write_argument(writer, argument, &written);
    write_leaves(writer, table, &written);
    tdi_emit_line_of(writer, call->last);
    tdi_emit(writer, ")");
    return true;
}

bool tdi_is_query_loop(const tdi_LuaWriter *writer, const tdi_LuaNode *loop) {
    if (loop->kind != TDI_LUA_FOR_IN || loop->child->child_count < 2 || writer->assigns_td)
        return false;
    const tdi_LuaNode *values = loop->child->next, *call = values->child;
    if (values->child_count != 1 || call->kind != TDI_LUA_CALL ||
        tdi_lua_token(writer->tree, call->token)->kind != '(')
        return false;
    const tdi_LuaNode *name = tdi_lua_engine_function(writer->tree, call->child);
    return name && tdi_lua_token_is(writer->tree, name->first, "query");
}

// LuaJIT must allocate a reference that one turn of a loop hands to the next, as an iterator's results are.
// So `for e, a in td.query(A) do` becomes `for e in flat.query(A) do local a = flat.columns(e)`.
void tdi_emit_query_loop(tdi_LuaWriter *writer, const tdi_LuaNode *loop) {
    const tdi_LuaNode *call = loop->child->next->child;
    tdi_emit(writer, "for %k in ", loop->child->first);
    tdi_emit_line_of(writer, call->token);
    tdi_emit(writer, "%g.query", TDI_GUARD_FLAT);
    tdi_emit_rest(writer, call, call->token, call->child->next);
    tdi_emit_rest(writer, loop, call->last + 1, loop->last_child);
}

void tdi_emit_query_columns(tdi_LuaWriter *writer, const tdi_LuaNode *loop) {
    const tdi_LuaNode *entity = loop->child->child;
    for (const tdi_LuaNode *name = entity->next; name; name = name->next)
        tdi_emit(writer, name == entity->next ? "local %k" : ",%k", name->first);
    tdi_emit(writer, "=%g.columns(%k);", TDI_GUARD_FLAT, entity->first);
}

// Whether it is next(t) where only nil or not matters, so that the keys need no order.
static bool tests_emptiness(const tdi_LuaTree *tree, const tdi_LuaNode *call) {
    const tdi_LuaNode *user = call->parent;
    if (call->kind != TDI_LUA_CALL || call->child_count != 2 || tdi_gives_many(call->last_child) ||
        !tdi_lua_is_global(tree, tdi_lua_resolve(call->child), "next"))
        return false;
    int kind = tdi_lua_operator(tree, user);
    if (user->kind == TDI_LUA_BINARY)
        return (kind == TDI_TOKEN_EQUAL || kind == TDI_TOKEN_NOT_EQUAL) &&
               (user->child->kind == TDI_LUA_NIL || user->last_child->kind == TDI_LUA_NIL);
    return (user->kind == TDI_LUA_UNARY && kind == TDI_TOKEN_NOT) || user->kind == TDI_LUA_IF ||
           user->kind == TDI_LUA_WHILE || user->kind == TDI_LUA_REPEAT;
}

// A call has the line on which its arguments open, and a '(' must be on the line of the token before it.
static const tdi_LuaNode *write_callee(tdi_LuaWriter *writer, const tdi_LuaNode *call, bool opens_late) {
    const tdi_LuaNode *callee = call->child;
    if (call->kind == TDI_LUA_METHOD) {
        tdi_emit_node(writer, callee);
        tdi_emit_tokens(writer, callee->last + 1, callee->next->first);
        tdi_emit_line_of(writer, opens_late ? call->token : callee->next->first);
        tdi_emit(writer, "%k", callee->next->first);
        return callee->next->next;
    }
    bool is_test = tests_emptiness(writer->tree, call);
    if (is_test)
        tdi_emit(writer, "%g", TDI_GUARD_ANY_KEY);
    if (is_test || opens_late)
        tdi_emit(writer, "(");
    tdi_emit_node(writer, callee);
    if (is_test || opens_late) {
        tdi_emit_line_of(writer, call->token);
        tdi_emit(writer, ")");
    }
    return callee->next;
}

void tdi_emit_call(tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    if (write_flat_call(writer, node))
        return;
    const tdi_LuaToken *open = tdi_lua_token(writer->tree, node->token);
    bool needs_parens = open->kind == '{' && tdi_table_is_guarded(writer->tree, node->last_child);
    bool opens_late = (needs_parens || open->kind == '(') && open->line != open[-1].end_line;
    const tdi_LuaNode *arguments = write_callee(writer, node, opens_late);
    if (needs_parens)
        tdi_emit(writer, "(");
    tdi_emit_rest(writer, node, node->token, arguments);
    if (needs_parens)
        tdi_emit(writer, ")");
}
