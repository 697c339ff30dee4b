// Finds the waits of a script's body, and checks that each has a form that can be compiled.
#include "host/script/machine/body.h"

static const struct {
    const char *name, *arguments;
    int least, most;
} waits[] = {
    [TDI_WAIT_TIME] = {"wait", "a time in seconds, or nothing for one tick", 0, 1},
    [TDI_WAIT_UNTIL] = {"wait_until", "one condition", 1, 1},
    [TDI_WAIT_RECEIVE] = {"receive", "a message, and optionally a timeout in seconds", 1, 2},
    [TDI_WAIT_CALL] = {"call", "a script, and optionally a table of its fields", 1, 2},
    [TDI_WAIT_DURING] = {"during", "one condition", 1, 1},
};

const char *tdi_wait_name(tdi_WaitKind kind) {
    return waits[kind].name;
}

tdi_WaitKind tdi_wait_named(const tdi_LuaTree *tree, const tdi_LuaNode *expression) {
    const tdi_LuaNode *word = tdi_lua_engine_function(tree, expression);
    for (int kind = TDI_WAIT_TIME; word && kind < TD_COUNT(waits); kind++)
        if (tdi_lua_token_is(tree, word->first, waits[kind].name))
            return kind;
    return TDI_WAIT_NONE;
}

static tdi_WaitKind kind_of_call(const tdi_LuaTree *tree, const tdi_LuaNode *node) {
    return node && node->kind == TDI_LUA_CALL ? tdi_wait_named(tree, node->child) : TDI_WAIT_NONE;
}

tdi_LuaNode *tdi_wait_of(const tdi_LuaTree *tree, const tdi_LuaNode *statement) {
    tdi_LuaNode *call = (tdi_LuaNode *)statement;
    if (statement->kind == TDI_LUA_LOCAL || statement->kind == TDI_LUA_ASSIGN) {
        call = statement->last_child->child_count == 1 ? statement->last_child->child : NULL;
    } else if (statement->kind == TDI_LUA_RETURN) {
        call = statement->child_count == 1 ? statement->child : NULL;
    } else if (statement->kind == TDI_LUA_IF) {
        call = statement->child;
        if (call->kind == TDI_LUA_UNARY && tdi_lua_operator(tree, call) == TDI_TOKEN_NOT)
            call = call->child;
    }
    tdi_WaitKind kind = kind_of_call(tree, call);
    return kind == TDI_WAIT_NONE || kind == TDI_WAIT_DURING ? NULL : call;
}

bool tdi_is_during(const tdi_LuaTree *tree, const tdi_LuaNode *statement) {
    return statement->kind == TDI_LUA_WHILE && kind_of_call(tree, statement->child) == TDI_WAIT_DURING;
}

// A name, or fields of one, that does not depend on the running script.
static bool is_fixed_name(const tdi_ScriptBody *body, const tdi_LuaNode *node) {
    while (node->kind == TDI_LUA_INDEX && node->last_child->kind == TDI_LUA_WORD)
        node = node->child;
    return node->kind == TDI_LUA_NAME &&
           !(node->variable && node->variable->owner == body->function->function);
}

static bool check_arguments(const tdi_ScriptBody *body, const tdi_LuaNode *call) {
    tdi_WaitKind kind = kind_of_call(body->tree, call);
    int count = call->child_count - 1;
    if (count < waits[kind].least || count > waits[kind].most)
        return tdi_lua_error(body->tree, call->first, "td.%s has %d argument%s; expected %s",
                             waits[kind].name, count, count == 1 ? "" : "s", waits[kind].arguments);
    if (kind == TDI_WAIT_RECEIVE && !is_fixed_name(body, call->child->next))
        return tdi_lua_error(
            body->tree, call->first,
            "td.receive must know its message when the game loads; name one that is declared "
            "before the script, as in td.receive(Damage)");
    return true;
}

static bool is_ipairs(const tdi_LuaTree *tree, const tdi_LuaNode *loop) {
    const tdi_LuaNode *values = loop->child->next, *call = values->child;
    return values->child_count == 1 && call->kind == TDI_LUA_CALL &&
           tdi_lua_is_global(tree, tdi_lua_resolve(call->child), "ipairs");
}

// The first call that may give something else each time that it is made, or null.
static const tdi_LuaNode *unsteady_call(const tdi_LuaTree *tree, const tdi_LuaNode *node) {
    static const char *const steady[] = {"get", "id", "vec2", "vec3", "vec4", "quat", "colour"};
    if (node->kind == TDI_LUA_CALL || node->kind == TDI_LUA_METHOD) {
        const tdi_LuaNode *word =
            node->kind == TDI_LUA_CALL ? tdi_lua_engine_function(tree, node->child) : NULL;
        bool is_steady = false;
        for (int i = 0; word && i < TD_COUNT(steady); i++)
            is_steady |= tdi_lua_token_is(tree, word->first, steady[i]);
        if (!is_steady)
            return node;
    }
    const tdi_LuaNode *found = NULL;
    for (const tdi_LuaNode *part = node->child; part && !found && node->kind != TDI_LUA_FUNCTION;
         part = part->next)
        found = unsteady_call(tree, part);
    return found;
}

static bool check_waiting_loop(const tdi_LuaTree *tree, const tdi_LuaNode *loop) {
    if (!is_ipairs(tree, loop))
        return tdi_lua_error(tree, loop->first,
                             "this loop waits, but its iterator cannot be kept while a script waits; use "
                             "ipairs or a numeric for, over a list in s or a constant one");
    const tdi_LuaNode *list = loop->child->next->child->child->next;
    const tdi_LuaNode *call = list ? unsteady_call(tree, list) : NULL;
    return !call || tdi_lua_error(tree, call->first,
                                  "this call would be made again after each wait in the loop, and might give "
                                  "another list; store the list in a field first, and use ipairs(s.list)");
}

static bool check_results(const tdi_LuaTree *tree, const tdi_LuaNode *statement, const tdi_LuaNode *wait) {
    if (statement->kind == TDI_LUA_RETURN && statement->child_count > 1)
        return tdi_lua_error(tree, statement->first,
                             "this returns %d values, but a script can return only one; put them in a table",
                             statement->child_count);
    bool assigns = statement->kind == TDI_LUA_LOCAL || statement->kind == TDI_LUA_ASSIGN;
    if (assigns && kind_of_call(tree, wait) == TDI_WAIT_CALL && statement->child->child_count > 1)
        return tdi_lua_error(
            tree, statement->first,
            "this takes %d values, but td.call gives only one; let the script return a table",
            statement->child->child_count);
    return true;
}

// Sets each mark to whether there is a wait within.
static bool mark_waits(const tdi_ScriptBody *body, tdi_LuaNode *block) {
    const tdi_LuaTree *tree = body->tree;
    TDI_EACH_CHILD(statement, block) {
        tdi_LuaNode *call = tdi_wait_of(tree, statement);
        statement->mark = call != NULL;
        if (tdi_is_during(tree, statement))
            call = statement->child;
        if ((call && !check_arguments(body, call)) || !check_results(tree, statement, call))
            return false;
        if (call)
            call->mark = 1;
        TDI_EACH_CHILD(part, statement) {
            if (part->kind != TDI_LUA_BLOCK)
                continue;
            if (!mark_waits(body, part))
                return false;
            statement->mark |= part->mark;
        }
        if (statement->mark && statement->kind == TDI_LUA_FOR_IN && !check_waiting_loop(tree, statement))
            return false;
        block->mark |= statement->mark;
    }
    return true;
}

static bool leads_to_wait(const tdi_LuaNode *label) {
    const tdi_LuaNode *statement = label->next;
    while (statement && !statement->mark && statement->kind != TDI_LUA_LABEL)
        statement = statement->next;
    return statement && statement->mark;
}

static bool number_points(tdi_ScriptBody *body, tdi_LuaNode *block, const tdi_LuaNode *label) {
    const tdi_LuaNode *previous = NULL;
    for (tdi_LuaNode *statement = block->child; statement;
         previous = statement, statement = statement->next) {
        tdi_LuaNode *call = tdi_wait_of(body->tree, statement);
        if (statement->kind == TDI_LUA_LABEL && leads_to_wait(statement))
            label = statement;
        if (statement->kind == TDI_LUA_LOCAL && statement->child->child_count > body->temporaries)
            body->temporaries = statement->child->child_count;
        if (call || label == statement) {
            tdi_ResumePoint point = {kind_of_call(body->tree, call), statement, call, previous, label};
            if (!td_array_push(&body->points, &point))
                return false;
            (call ? call : statement)->mark = body->points.count;
        }
        TDI_EACH_CHILD(part, statement)
        if (part->kind == TDI_LUA_BLOCK && part->mark && !number_points(body, part, label))
            return false;
        if (statement->mark)
            statement->mark = body->points.count;
    }
    block->mark = body->points.count;
    return true;
}

bool tdi_body_find_points(tdi_ScriptBody *body) {
    tdi_LuaNode *block = body->function->last_child;
    if (!mark_waits(body, block) || !number_points(body, block, NULL))
        return false;
    return body->points.count <= UINT16_MAX ||
           tdi_lua_error(body->tree, body->function->first, "this script has %d waits; expected at most %d",
                         body->points.count, UINT16_MAX);
}
