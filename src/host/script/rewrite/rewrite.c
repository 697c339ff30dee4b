// The walk over a file, and the forms of functions and loops.
#include "host/script/rewrite/rewrite.h"

#include "host/script/rewrite/writer.h"

#include <stdio.h>
#include <string.h>

#if defined(__x86_64__)
#define HAS_INTEGERS false
#else
#define HAS_INTEGERS true
#endif

void tdi_emit_rest(tdi_LuaWriter *writer, const tdi_LuaNode *node, int first, const tdi_LuaNode *child) {
    for (; child; child = child->next) {
        tdi_emit_tokens(writer, first, child->first);
        tdi_emit_node(writer, child);
        first = child->last + 1;
    }
    tdi_emit_tokens(writer, first, node->last + 1);
}

// Whether it has a local that says if this call began after sealing. The file's own variables need none.
static bool records_sealing(const tdi_LuaFunction *function) {
    return function->parent && function->has_shared_locals;
}

// Whether it is a small whole number by its form alone.
static bool is_surely_whole(const tdi_LuaTree *tree, const tdi_LuaNode *node) {
    if (node->kind == TDI_LUA_UNARY)
        return tdi_lua_operator(tree, node) == '-' && is_surely_whole(tree, node->child);
    if (node->kind != TDI_LUA_NUMBER)
        return false;
    int whole = tdi_lua_token(tree, node->first)->whole;
    return whole >= 0 && whole < 1000000000;
}

// Where LuaJIT keeps integers apart from other numbers, it miscompiles a numeric `for` that counts now in the
// one and now in the other. Such a loop goes through an iterator, which costs its function one more local.
static bool needs_iterator(const tdi_LuaWriter *writer, const tdi_LuaNode *loop) {
    if (!HAS_INTEGERS || loop->kind != TDI_LUA_FOR)
        return false;
    const tdi_LuaNode *function = loop;
    while (function->kind != TDI_LUA_FUNCTION)
        function = function->parent;
    bool is_whole = true;
    for (const tdi_LuaNode *part = loop->child->next; part != loop->last_child; part = part->next)
        is_whole = is_whole && is_surely_whole(writer->tree, part);
    return !is_whole && function->function->most_locals <= TDI_LUA_MAX_LOCALS * 3 / 4;
}

static void write_iterated_loop(tdi_LuaWriter *writer, const tdi_LuaNode *loop) {
    const tdi_LuaNode *name = loop->child, *body = loop->last_child;
    tdi_emit(writer, "for %t,", 0);
    tdi_emit_tokens(writer, name->first, name->last + 1);
    tdi_emit(writer, " in %g(", TDI_GUARD_RANGE);
    for (const tdi_LuaNode *part = name->next; part != body; part = part->next) {
        tdi_emit_node(writer, part);
        tdi_emit(writer, part->next == body ? ")" : ",");
    }
    tdi_emit_tokens(writer, body->first - 1, body->first);
    tdi_emit(writer, " if not %t then %g(%k)end ", 0, TDI_GUARD_FAIL, name->first);
    tdi_emit_rest(writer, loop, body->first, body);
}

// Every function spends, since a metamethod can recurse without a call in sight.
static void write_prologue(tdi_LuaWriter *writer, const tdi_LuaNode *owner) {
    bool is_function = owner->kind == TDI_LUA_FUNCTION && owner->parent;
    if (is_function || owner->kind == TDI_LUA_WHILE || owner->kind == TDI_LUA_REPEAT ||
        owner->kind == TDI_LUA_FOR || owner->kind == TDI_LUA_FOR_IN)
        tdi_emit(writer, "%g();", TDI_GUARD_SPEND);
    if (tdi_is_query_loop(writer, owner))
        tdi_emit_query_columns(writer, owner);
    if (is_function && records_sealing(owner->function) && !writer->is_roomy)
        tdi_emit(writer, "local %b=%g();", owner->function, TDI_GUARD_SEALED);
}

// A ';' ends each statement, or a '(' that starts the next could call what a new form ends with.
static void write_block(tdi_LuaWriter *writer, const tdi_LuaNode *block) {
    write_prologue(writer, block->parent);
    TDI_EACH_CHILD(statement, block) {
        tdi_emit_line_of(writer, statement->first);
        if (statement->kind == TDI_LUA_GOTO && statement->target->first < statement->first)
            tdi_emit(writer, "%g();", TDI_GUARD_SPEND);
        tdi_emit_node(writer, statement);
        if (statement->kind != TDI_LUA_LABEL)
            tdi_emit(writer, ";");
    }
}

static bool has_room(const tdi_LuaFunction *function, uint32_t guards) {
    int upvalues = function->upvalue_count + __builtin_popcount(guards);
    for (const tdi_LuaFunction *outer = function->parent; outer; outer = outer->parent)
        upvalues += records_sealing(outer);
    return upvalues <= TDI_LUA_MAX_UPVALUES &&
           function->most_locals + records_sealing(function) <= TDI_LUA_MAX_LOCALS;
}

static void write_function(tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    uint32_t outer_guards = writer->guards;
    writer->guards = 0;
    tdi_emit_rest(writer, node, node->first, node->child);
    writer->needs_room |= !has_room(node->function, writer->guards);
    writer->guards |= outer_guards;
}

// A loop's direction is the sign bit of its step, which for zero and NaN differs between machines, and a
// compiled loop may take NaN to be within its limit. For a part that could be either, ends its guard's call.
static const char *loop_guard_end(const tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    const tdi_LuaNode *loop = node->parent;
    if (!loop || loop->kind != TDI_LUA_FOR || node == loop->child || node == loop->last_child ||
        node->kind == TDI_LUA_NUMBER)
        return NULL;
    if (node->kind == TDI_LUA_UNARY && tdi_lua_operator(writer->tree, node) == '-' &&
        node->child->kind == TDI_LUA_NUMBER && tdi_lua_token(writer->tree, node->last)->whole > 0)
        return NULL;
    const tdi_LuaNode *start = loop->child->next;
    return node == start ? ",'initial value')" : node == start->next ? ",'limit')" : ",'step')";
}

void tdi_emit_node(tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    const char *guard_end = loop_guard_end(writer, node);
    if (node->last >= node->first && node->kind != TDI_LUA_BLOCK)
        tdi_emit_line_of(writer, node->first);
    if (guard_end) {
        tdi_emit(writer, "%g(", TDI_GUARD_STEP);
    } else if (tdi_key_is_guarded(writer->tree, node)) {
        tdi_emit(writer, "%g(", TDI_GUARD_KEY);
        guard_end = ")";
    }
    switch (node->kind) {
    case TDI_LUA_BLOCK:
        write_block(writer, node);
        break;
    case TDI_LUA_FUNCTION:
        write_function(writer, node);
        break;
    case TDI_LUA_BINARY:
        tdi_emit_binary(writer, node);
        break;
    case TDI_LUA_UNARY:
        tdi_emit_unary(writer, node);
        break;
    case TDI_LUA_TABLE:
        tdi_emit_table(writer, node);
        break;
    case TDI_LUA_CALL:
    case TDI_LUA_METHOD:
        tdi_emit_call(writer, node);
        break;
    case TDI_LUA_RETURN:
        tdi_emit_return(writer, node);
        break;
    case TDI_LUA_ASSIGN:
        tdi_emit_assignment(writer, node);
        break;
    case TDI_LUA_NAMED_FUNCTION:
        tdi_emit_named_function(writer, node);
        break;
    default:
        if (tdi_is_query_loop(writer, node))
            tdi_emit_query_loop(writer, node);
        else if (needs_iterator(writer, node))
            write_iterated_loop(writer, node);
        else
            tdi_emit_rest(writer, node, node->first, node->child);
    }
    if (guard_end)
        tdi_emit(writer, guard_end);
}

static bool starts_a_name(const tdi_LuaTree *tree, const char *prefix) {
    int length = (int)strlen(prefix);
    for (int i = 0; i < tree->tokens.count; i++) {
        const tdi_LuaToken *token = tdi_lua_token(tree, i);
        if (token->kind == TDI_TOKEN_NAME && token->end - token->start >= length &&
            tree->source[token->start] == prefix[0] &&
            memcmp(tree->source + token->start, prefix, (size_t)length) == 0)
            return true;
    }
    return false;
}

// Later tries follow from the whole source, so that no file can hold a long run of them.
static void choose_prefix(tdi_LuaWriter *writer, size_t size) {
    uint32_t hash = 0;
    snprintf(writer->prefix, sizeof writer->prefix, "_td_");
    while (starts_a_name(writer->tree, writer->prefix)) {
        for (size_t i = 0; i < size; i++)
            hash = (hash ^ (unsigned char)writer->tree->source[i]) * 16777619u + 1;
        snprintf(writer->prefix, sizeof writer->prefix, "_%08x_", (unsigned)hash);
    }
}

static void write_file(tdi_LuaWriter *writer) {
    writer->text.length = 0;
    writer->line = 1;
    writer->guards = 0;
    tdi_emit_node(writer, writer->tree->root->last_child);
    tdi_emit(writer, "end)");
}

bool tdi_rewrite(const char *name, const char *source, size_t size, tdi_TextBuilder *out) {
    tdi_LuaTree tree;
    if (!tdi_lua_parse(&tree, out->allocator, name, source, size))
        return false;
    tdi_LuaWriter writer = {.tree = &tree, .text = {.allocator = out->allocator}};
    choose_prefix(&writer, size);
    tdi_note_definitions(&writer, tree.root);
    tdi_note_passed_variables(tree.root);
    write_file(&writer);
    if (writer.needs_room) {
        writer.is_roomy = true;
        write_file(&writer);
    }
    tdi_emit_preamble(&writer, out);
    tdi_text_append_n(out, writer.text.data, writer.text.length);
    bool ok = !writer.text.failed && !out->failed;
    tdi_text_free(&writer.text);
    tdi_lua_tree_free(&tree);
    return ok;
}
