// Finds the locals whose value from before a wait may be read after it.
//
// One variable at a time, walking backwards. "Live" is a read that may see the variable's value, or null. A
// closure counts as reading where it is made: only a local could carry it across a wait.
#include "host/script/machine/body.h"

typedef const tdi_LuaNode *Live;

typedef struct Analysis {
    tdi_ScriptBody *body;
    const tdi_LuaVariable *variable;
    td_Array stack; // the statements of the blocks under way
    td_Array jumps; // by first token: what is live at a label or a loop's top. By last token: after a loop
    bool changed, failed;
    const tdi_ResumePoint *crossed; // the first wait that the variable lives across
    Live read;
} Analysis;

static Live either(Live first, Live second) {
    return first ? first : second;
}

static Live reads(const Analysis *analysis, const tdi_LuaNode *node) {
    if (node->kind == TDI_LUA_NAME)
        return node->variable == analysis->variable ? node : NULL;
    Live live = NULL;
    for (const tdi_LuaNode *child = node->child; child && !live; child = child->next)
        live = reads(analysis, child);
    return live;
}

// Of the siblings from `first` up to a block.
static Live reads_from(const Analysis *analysis, const tdi_LuaNode *first) {
    Live live = NULL;
    for (; first && first->kind != TDI_LUA_BLOCK && !live; first = first->next)
        live = reads(analysis, first);
    return live;
}

static Live *jump(const Analysis *analysis, int token) {
    return (Live *)analysis->jumps.items + (token - analysis->body->function->first);
}

// A repeat loop's last token may be that of a closure, but closures are not walked.
static Live note_jump(Analysis *analysis, int token, Live live) {
    Live *noted = jump(analysis, token);
    analysis->changed |= live && !*noted;
    return *noted = either(*noted, live);
}

static Live before_stores(const Analysis *analysis, const tdi_LuaNode *targets, Live after) {
    Live in_targets = NULL;
    TDI_EACH_CHILD(target, targets) {
        if (target->kind != TDI_LUA_NAME)
            in_targets = either(in_targets, reads(analysis, target));
        else if (target->variable == analysis->variable)
            after = NULL;
    }
    return either(in_targets, after);
}

// `resuming` is what the loops around it need each time that the script goes on.
static Live before_block(Analysis *analysis, const tdi_LuaNode *block, Live after, Live resuming);

static Live before_branches(Analysis *analysis, const tdi_LuaNode *statement, Live after, Live resuming) {
    bool waits = tdi_wait_of(analysis->body->tree, statement);
    Live live = statement->child_count % 2 ? NULL : after;
    for (const tdi_LuaNode *part = waits ? statement->child->next : statement->child; part; part = part->next)
        live = either(live, part->kind == TDI_LUA_BLOCK ? before_block(analysis, part, after, resuming)
                                                        : reads(analysis, part));
    return live;
}

static Live before_loop(Analysis *analysis, const tdi_LuaNode *loop, Live after, Live resuming) {
    Live top = *jump(analysis, loop->first);
    note_jump(analysis, loop->last, after);
    if (loop->kind == TDI_LUA_REPEAT) {
        Live at_end = either(reads(analysis, loop->last_child), either(after, top));
        return note_jump(analysis, loop->first, before_block(analysis, loop->child, at_end, resuming));
    }
    if (loop->kind == TDI_LUA_WHILE) {
        Live leaving = either(reads(analysis, loop->child), loop->child->kind == TDI_LUA_TRUE ? NULL : after);
        if (tdi_is_during(analysis->body->tree, loop))
            resuming = either(resuming, leaving);
        Live entering = before_block(analysis, loop->last_child, top, resuming);
        return note_jump(analysis, loop->first, either(leaving, entering));
    }
    Live header = reads_from(analysis, loop->child->next);
    if (loop->kind == TDI_LUA_FOR_IN)
        resuming = either(resuming, header);
    Live entering = before_block(analysis, loop->last_child, top, resuming);
    bool declares = reads(analysis, loop->child);
    return either(header, note_jump(analysis, loop->first, either(after, declares ? NULL : entering)));
}

// Leaves out the waiting call, if there is one.
static Live before_rest(Analysis *analysis, const tdi_LuaNode *statement, bool waits, Live after,
                        Live resuming) {
    switch (statement->kind) {
    case TDI_LUA_LOCAL:
    case TDI_LUA_ASSIGN:
        return either(waits ? NULL : reads(analysis, statement->last_child),
                      before_stores(analysis, statement->child, after));
    case TDI_LUA_LOCAL_FUNCTION:
        return reads(analysis, statement->child) ? NULL : either(reads(analysis, statement), after);
    case TDI_LUA_DO:
        return before_block(analysis, statement->child, after, resuming);
    case TDI_LUA_IF:
        return before_branches(analysis, statement, after, resuming);
    case TDI_LUA_WHILE:
    case TDI_LUA_REPEAT:
    case TDI_LUA_FOR:
    case TDI_LUA_FOR_IN:
        return before_loop(analysis, statement, after, resuming);
    case TDI_LUA_RETURN:
        return waits ? NULL : reads(analysis, statement);
    case TDI_LUA_BREAK:
        return *jump(analysis, statement->target->last);
    case TDI_LUA_GOTO:
        return *jump(analysis, statement->target->first);
    case TDI_LUA_LABEL:
        if (statement->mark && either(after, resuming))
            tdi_body_point(analysis->body, statement->mark)->needs_locals = true;
        return note_jump(analysis, statement->first, after);
    default:
        return either(waits ? NULL : reads(analysis, statement), after);
    }
}

static Live before_statement(Analysis *analysis, const tdi_LuaNode *statement, Live after, Live resuming) {
    const tdi_LuaNode *call = statement->mark ? tdi_wait_of(analysis->body->tree, statement) : NULL;
    Live rest = before_rest(analysis, statement, call != NULL, after, resuming);
    if (!call)
        return rest;
    const tdi_ResumePoint *point = tdi_body_point(analysis->body, call->mark);
    Live arguments = reads_from(analysis, call->child->next);
    Live across = either(point->kind == TDI_WAIT_UNTIL ? arguments : NULL, either(rest, resuming));
    if (across && (!analysis->crossed || point < analysis->crossed)) {
        analysis->crossed = point;
        analysis->read = across;
    }
    return either(arguments, across);
}

static Live before_block(Analysis *analysis, const tdi_LuaNode *block, Live after, Live resuming) {
    int base = analysis->stack.count;
    TDI_EACH_CHILD(statement, block)
    analysis->failed |= !td_array_push(&analysis->stack, (const void *)&statement);
    while (analysis->stack.count > base) {
        const tdi_LuaNode *statement = NULL;
        td_array_pop(&analysis->stack, (void *)&statement);
        after = before_statement(analysis, statement, after, resuming);
    }
    return after;
}

static bool report(const Analysis *analysis) {
    const tdi_LuaTree *tree = analysis->body->tree;
    const tdi_LuaVariable *variable = analysis->variable;
    bool is_function = variable->declaration->parent->kind == TDI_LUA_LOCAL_FUNCTION ||
                       (variable->value && variable->value->kind == TDI_LUA_FUNCTION);
    tdi_lua_error(tree, analysis->crossed->call->first,
                  "the local '%.*s' is needed on line %d after this td.%s has waited, but locals are lost "
                  "meanwhile",
                  variable->length, variable->name, tdi_lua_line(tree, analysis->read),
                  tdi_wait_name(analysis->crossed->kind));
    if (is_function)
        return td_error_set("%s; define the function outside the script", td_error());
    return td_error_set("%s; add a field to the script and use s.%.*s, or move a constant out of the script",
                        td_error(), variable->length, variable->name);
}

static bool check_variable(Analysis *analysis, const tdi_LuaVariable *variable) {
    const tdi_LuaNode *function = analysis->body->function;
    analysis->variable = variable;
    td_array_resize(&analysis->jumps, 0);
    if (!td_array_resize(&analysis->jumps, function->last - function->first + 1))
        return false;
    do {
        analysis->changed = false;
        before_block(analysis, function->last_child, NULL, NULL);
    } while (analysis->changed && !analysis->failed);
    return !analysis->failed && (!analysis->crossed || report(analysis));
}

// `names` is one NAME or a LIST. Parameters and loop variables are `given_again` when a script goes on, so
// only a change to them is lost.
static bool check_names(Analysis *analysis, const tdi_LuaNode *names, bool given_again) {
    if (names->kind == TDI_LUA_NAME)
        return (given_again && !names->variable->is_assigned) || check_variable(analysis, names->variable);
    TDI_EACH_CHILD(name, names)
    if (name->kind == TDI_LUA_NAME && !check_names(analysis, name, given_again))
        return false;
    return true;
}

static bool check_block(Analysis *analysis, const tdi_LuaNode *block) {
    TDI_EACH_CHILD(statement, block) {
        bool is_local = statement->kind == TDI_LUA_LOCAL || statement->kind == TDI_LUA_LOCAL_FUNCTION;
        bool is_for = statement->kind == TDI_LUA_FOR || statement->kind == TDI_LUA_FOR_IN;
        if ((is_local || (is_for && statement->mark)) && !check_names(analysis, statement->child, is_for))
            return false;
        TDI_EACH_CHILD(part, statement)
        if (part->kind == TDI_LUA_BLOCK && part->mark && !check_block(analysis, part))
            return false;
    }
    return true;
}

bool tdi_body_check_locals(tdi_ScriptBody *body) {
    Analysis analysis = {.body = body,
                         .stack = td_array(body->points.allocator, sizeof(Live)),
                         .jumps = td_array(body->points.allocator, sizeof(Live))};
    bool ok = !body->points.count || (check_names(&analysis, body->function->child, true) &&
                                      check_block(&analysis, body->function->last_child));
    td_array_free(&analysis.stack);
    td_array_free(&analysis.jumps);
    return ok;
}
