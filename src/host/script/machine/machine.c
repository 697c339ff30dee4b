// Finds the scripts in a file, and the waits that are in no place for one.
#include "host/script/machine/machine.h"

#include "host/script/machine/body.h"

#include <stdio.h>
#include <string.h>

typedef struct Pass {
    tdi_LuaTree tree;
    char prefix[24];
    int copied; // bytes of the source
    tdi_TextBuilder *out;
} Pass;

// Most files have neither a script nor a wait, and need not be parsed twice.
static bool may_concern_scripts(const char *source, size_t size) {
    static const char *const words[] = {"script", "wait", "receive", "call", "during"};
    const char *end = source + size;
    for (const char *at = source; (at = memchr(at, '.', end - at));) {
        while (++at < end && (unsigned char)*at <= ' ') {
        }
        for (int i = 0; i < TD_COUNT(words); i++)
            if ((size_t)(end - at) >= strlen(words[i]) && memcmp(at, words[i], strlen(words[i])) == 0)
                return true;
    }
    return false;
}

// "_td_", with a number that is higher than any that the file's own names have there.
static void choose_prefix(Pass *pass) {
    unsigned number = 0;
    for (bool taken = true; taken; number++) {
        int length = snprintf(pass->prefix, sizeof pass->prefix, "_td%u_", number);
        taken = false;
        for (int i = 0; i < pass->tree.tokens.count && !taken; i++) {
            const tdi_LuaToken *token = tdi_lua_token(&pass->tree, i);
            taken = token->end - token->start >= length &&
                    memcmp(pass->tree.source + token->start, pass->prefix, length) == 0;
        }
    }
}

static bool is_script_body(const tdi_LuaTree *tree, const tdi_LuaNode *node) {
    const tdi_LuaNode *call = node->parent;
    if (node->kind != TDI_LUA_FUNCTION || !call || call->kind != TDI_LUA_CALL || node != call->last_child)
        return false;
    const tdi_LuaNode *word = tdi_lua_engine_function(tree, call->child);
    return word && tdi_lua_token_is(tree, word->first, "script");
}

// Either side of `local wait = td.wait`, whose uses are checked in their turn.
static bool is_alias(const tdi_LuaNode *node) {
    const tdi_LuaNode *statement = node->parent->parent;
    if (node->parent->kind != TDI_LUA_LIST || statement->kind != TDI_LUA_LOCAL)
        return false;
    TDI_EACH_CHILD(name, statement->child)
    if (name == node || (name->variable->value == node && !name->variable->is_assigned))
        return true;
    return false;
}

// `script` is the body that the mention is in, and `function` the innermost function.
static bool check_mention(const tdi_LuaTree *tree, const tdi_LuaNode *node, const tdi_LuaNode *script,
                          const tdi_LuaNode *function) {
    tdi_WaitKind kind = tdi_wait_named(tree, node);
    bool called = node->parent->kind == TDI_LUA_CALL && node == node->parent->child;
    if (kind == TDI_WAIT_NONE || (called ? node->parent->mark != 0 : is_alias(node)))
        return true;
    const char *name = tdi_wait_name(kind);
    if (!called)
        return tdi_lua_error(tree, node->first,
                             "td.%s cannot be stored or passed on; call it directly in the function of a "
                             "td.script",
                             name);
    if (!script)
        return tdi_lua_error(
            tree, node->first,
            "td.%s works only directly in a function that is written in a call of td.script; "
            "make these steps a script, and start it with td.add, td.run or td.call",
            name);
    if (function != script)
        return tdi_lua_error(
            tree, node->first,
            "td.%s is in a function inside the script, but only the script's own function can "
            "wait; make that function a script, and use td.call",
            name);
    if (kind == TDI_WAIT_DURING)
        return tdi_lua_error(
            tree, node->first,
            "td.during must be the whole condition of a loop: while td.during(...) do ... end");
    return tdi_lua_error(tree, node->first,
                         "td.%s is inside an expression; it must be a statement, the whole right side of an "
                         "assignment, or all that follows `return`, `if` or `if not`. Write `local value = "
                         "td.%s(...)` first",
                         name, name);
}

static bool visit(Pass *pass, tdi_LuaNode *node, const tdi_LuaNode *script, const tdi_LuaNode *function);

static bool compile(Pass *pass, tdi_LuaNode *function) {
    tdi_ScriptBody body = {&pass->tree, function, td_array(td_system_allocator(), sizeof(tdi_ResumePoint))};
    bool ok = tdi_body_find_points(&body) && visit(pass, function->last_child, function, function) &&
              tdi_body_check_locals(&body);
    if (ok)
        tdi_body_emit(&body, pass->prefix, &pass->copied, pass->out);
    td_array_free(&body.points);
    return ok;
}

static bool visit(Pass *pass, tdi_LuaNode *node, const tdi_LuaNode *script, const tdi_LuaNode *function) {
    if (is_script_body(&pass->tree, node))
        return script ? tdi_lua_error(&pass->tree, node->parent->first,
                                      "td.script is inside another script; declare it before that one")
                      : compile(pass, node);
    if ((node->kind == TDI_LUA_NAME || node->kind == TDI_LUA_INDEX) &&
        !check_mention(&pass->tree, node, script, function))
        return false;
    TDI_EACH_CHILD(child, node)
    if (!visit(pass, child, script, node->kind == TDI_LUA_FUNCTION ? node : function))
        return false;
    return true;
}

bool tdi_compile_scripts(const char *name, const char *source, size_t size, tdi_TextBuilder *out) {
    if (!may_concern_scripts(source, size))
        return true;
    Pass pass = {.out = out};
    if (!tdi_lua_parse(&pass.tree, td_system_allocator(), name, source, size))
        return false;
    choose_prefix(&pass);
    bool ok = visit(&pass, pass.tree.root, NULL, NULL);
    if (ok && pass.copied)
        tdi_text_append_n(out, source + pass.copied, size - pass.copied);
    tdi_lua_tree_free(&pass.tree);
    return ok && !out->failed;
}
