// Writes a script's body as a function that can start at any of its points.
//
// The text keeps its structure, so scopes, gotos and line numbers need no care. The function gets the number
// of a point in $at, and descends to it: while that is not 0, statements are skipped, and the branch or loop
// that holds the point is entered without its condition. At the point $at becomes 0. So
//
//   say(1) td.wait(2) say(3)
//
// becomes, with `$` for the prefix and $machine from lua/machine/runner.lua,
//
//   if $at == 0 then say(1) end
//   if $at <= 1 then
//       if $at == 0 then $machine.wait(2) end
//       $at = 0  $0, $1, $2 = $machine.wait_over(1)  if not $0 then return end
//   end
//   say(3)
//
// A loop that holds a wait is written with gotos from an inner block, which LuaJIT does not take for a loop.
// It turns once a call at most, as a rule, and LuaJIT would fail to compile it and then all that leads to it.
#include "host/script/machine/body.h"

#include <stdio.h>

typedef struct Emitter {
    const tdi_ScriptBody *body;
    const tdi_LuaTree *tree;
    const char *prefix;
    tdi_TextBuilder *out;
    const tdi_LuaNode *next_break;
    int at;    // the source before this byte has been dealt with
    int loops; // counted ones around the current statement
} Emitter;

// Adds text of our own, with a space on each side.
TD_PRINTF(2) static void put(Emitter *emitter, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tdi_text_append_char(emitter->out, ' ');
    for (const char *at = text; *at; at++) {
        if (*at == '$')
            tdi_text_append(emitter->out, emitter->prefix);
        else
            tdi_text_append_char(emitter->out, *at);
    }
    tdi_text_append_char(emitter->out, ' ');
}

// The first `break` within a node, and after a token, that leaves a loop with a wait.
static const tdi_LuaNode *find_break(const tdi_LuaNode *node, int after) {
    if (node->kind == TDI_LUA_BREAK)
        return node->target->mark && node->first > after ? node : NULL;
    const tdi_LuaNode *found = NULL;
    for (const tdi_LuaNode *child = node->child; child && !found; child = child->next)
        found = child->last > after ? find_break(child, after) : NULL;
    return found;
}

static void copy_plainly_to(Emitter *emitter, int end) {
    if (end <= emitter->at)
        return;
    tdi_text_append_n(emitter->out, emitter->tree->source + emitter->at, end - emitter->at);
    emitter->at = end;
}

static void copy_to(Emitter *emitter, int end) {
    while (emitter->next_break && tdi_lua_token(emitter->tree, emitter->next_break->first)->start < end) {
        const tdi_LuaNode *node = emitter->next_break;
        copy_plainly_to(emitter, tdi_lua_token(emitter->tree, node->first)->start);
        put(emitter, "goto $after%d", node->target->first);
        emitter->at = tdi_lua_token(emitter->tree, node->first)->end;
        emitter->next_break = find_break(emitter->body->function, node->first);
    }
    copy_plainly_to(emitter, end);
}

static void copy_before(Emitter *emitter, int token) {
    copy_to(emitter, tdi_lua_token(emitter->tree, token)->start);
}

static void copy_through(Emitter *emitter, int token) {
    copy_to(emitter, tdi_lua_token(emitter->tree, token)->end);
}

// Leaves out some tokens, but not their line breaks.
static void drop(Emitter *emitter, int first, int last) {
    copy_before(emitter, first);
    tdi_text_append_char(emitter->out, ' ');
    const tdi_LuaToken *end = tdi_lua_token(emitter->tree, last);
    for (int line = tdi_lua_token(emitter->tree, first)->line; line < end->end_line; line++)
        tdi_text_append(emitter->out, "\n ");
    emitter->at = end->end;
}

// Leaves out a node with its line breaks, for put_moved() to add later.
static void take_out(Emitter *emitter, const tdi_LuaNode *node) {
    copy_before(emitter, node->first);
    emitter->at = tdi_lua_token(emitter->tree, node->last)->end;
}

static void put_moved(Emitter *emitter, const tdi_LuaNode *node) {
    int start = tdi_lua_token(emitter->tree, node->first)->start;
    tdi_text_append_n(emitter->out, emitter->tree->source + start,
                      tdi_lua_token(emitter->tree, node->last)->end - start);
}

// Declares the names of a `local` or a `for` again, after they were dropped.
static void put_local(Emitter *emitter, const tdi_LuaNode *names) {
    put(emitter, "local");
    for (int token = names->first; token <= names->last; token++)
        put_moved(emitter, &(tdi_LuaNode){.first = token, .last = token});
    put(emitter, "=");
}

static void put_temporaries(Emitter *emitter, int count) {
    for (int i = 1; i <= count; i++)
        put(emitter, i < count ? "$%d," : "$%d", i);
}

// Leaves what the call gives in $1 and $2.
static void emit_wait(Emitter *emitter, const tdi_LuaNode *call) {
    int number = call->mark;
    tdi_WaitKind kind = tdi_body_point(emitter->body, number)->kind;
    bool parenthesised = tdi_lua_operator(emitter->tree, call) == '(';
    copy_before(emitter, call->first);
    if (kind == TDI_WAIT_UNTIL)
        put(emitter, "if $at <= %d then $at = 0 $0, $1, $2 = $machine.wait_until_over(%d,", number, number);
    else
        put(emitter, "if $at <= %d then if $at == 0 then $machine.%s(%s", number, tdi_wait_name(kind),
            call->child_count == 1 ? "0" : "");
    drop(emitter, call->first, parenthesised ? call->token : call->token - 1);
    copy_through(emitter, call->last);
    if (!parenthesised)
        put(emitter, ")");
    if (kind != TDI_WAIT_UNTIL)
        put(emitter, "end $at = 0 $0, $1, $2 = $machine.%s_over(%d)", tdi_wait_name(kind), number);
    put(emitter, "if not $0 then");
    for (int depth = 1; depth <= emitter->loops; depth++)
        put(emitter, "$machine.keep_loop(%d, $i%d, $limit%d, $step%d)", depth, depth, depth, depth);
    put(emitter, "return end end");
}

static void emit_block(Emitter *emitter, const tdi_LuaNode *block);

static void emit_if(Emitter *emitter, const tdi_LuaNode *statement, const tdi_LuaNode *call) {
    if (call) {
        drop(emitter, statement->first, call->first - 1);
        emit_wait(emitter, call);
    }
    put(emitter, "if $at <= %d then", statement->mark);
    TDI_EACH_CHILD(part, statement) {
        if (part->kind == TDI_LUA_BLOCK) {
            emit_block(emitter, part);
            continue;
        }
        if (call && part == statement->child) {
            put(emitter, "if $at == 0 and %s $1", part == call ? "" : "not");
        } else {
            copy_before(emitter, part->first);
            put(emitter, "$at == 0 and (");
            copy_through(emitter, part->last);
            put(emitter, ")");
        }
        if (part->next->mark)
            put(emitter, "or $at ~= 0 and $at <= %d", part->next->mark);
    }
}

// Follows "::$top:: if CONDITION then".
static void emit_loop_body(Emitter *emitter, const tdi_LuaNode *loop) {
    put(emitter, "do");
    emit_block(emitter, loop->last_child);
    copy_through(emitter, loop->last);
    if (loop->kind == TDI_LUA_FOR)
        put(emitter, "$i%d = $i%d + $step%d", emitter->loops, emitter->loops, emitter->loops);
    put(emitter, "goto $top%d end ::$after%d::", loop->first, loop->first);
}

static void emit_while(Emitter *emitter, const tdi_LuaNode *loop) {
    bool during = tdi_is_during(emitter->tree, loop);
    drop(emitter, loop->first, loop->first);
    put(emitter, "::$top%d:: if %s(", loop->first, during ? "" : "$at ~= 0 or ");
    drop(emitter, loop->child->last + 1, loop->child->last + 1);
    put(emitter, ") then");
    emit_loop_body(emitter, loop);
    if (during)
        put(emitter, "if $at ~= 0 then $at = 0 $machine.leave() end");
}

static void emit_repeat(Emitter *emitter, const tdi_LuaNode *loop) {
    const tdi_LuaNode *last = loop->child->last_child;
    drop(emitter, loop->first, loop->first);
    put(emitter, "::$top%d:: do", loop->first);
    emit_block(emitter, loop->child);
    if (last->kind == TDI_LUA_RETURN && !last->mark) {
        copy_before(emitter, last->first);
        put(emitter, "do");
        copy_through(emitter, last->last);
        put(emitter, "end");
    }
    drop(emitter, loop->last_child->first - 1, loop->last_child->first - 1);
    put(emitter, "if not (");
    copy_through(emitter, loop->last);
    put(emitter, ") then goto $top%d end end ::$after%d::", loop->first, loop->first);
}

static void emit_for(Emitter *emitter, const tdi_LuaNode *loop) {
    int depth = ++emitter->loops, word_do = loop->last_child->first - 1;
    drop(emitter, loop->first, loop->child->last + 1);
    put(emitter, "local $i%d, $limit%d, $step%d", depth, depth, depth);
    put(emitter, "if $at == 0 then $i%d, $limit%d, $step%d = $machine.begin_loop(", depth, depth, depth);
    drop(emitter, word_do, word_do);
    put(emitter, "%s) else $i%d, $limit%d, $step%d = $machine.loop(%d) end",
        loop->child_count == 4 ? ", 1" : "", depth, depth, depth, depth);
    put(emitter, "::$top%d:: if $step%d >= 0 and $i%d <= $limit%d or $step%d < 0 and $i%d >= $limit%d then",
        loop->first, depth, depth, depth, depth, depth, depth);
    put_local(emitter, loop->child);
    put(emitter, "$i%d", depth);
    emit_loop_body(emitter, loop);
    emitter->loops--;
}

// A script that waits in it goes on even if the list has become too short meanwhile.
static void emit_ipairs(Emitter *emitter, const tdi_LuaNode *loop) {
    int depth = ++emitter->loops, word_do = loop->last_child->first - 1;
    drop(emitter, loop->first, loop->child->last + 1);
    put(emitter, "local $limit%d, $step%d, $next, $list, $i%d = 0, 1,", depth, depth, depth);
    drop(emitter, word_do, word_do);
    put(emitter, "if $at ~= 0 then $i%d = $machine.loop(%d) - 1 end", depth, depth);
    put(emitter, "::$top%d:: $0, $1 = $next($list, $i%d) if $0 or $at ~= 0 then", loop->first, depth);
    put(emitter, "$i%d = $i%d + 1", depth, depth);
    put_local(emitter, loop->child);
    put(emitter, "$i%d, $1", depth);
    emit_loop_body(emitter, loop);
    emitter->loops--;
}

static void emit_compound(Emitter *emitter, const tdi_LuaNode *statement, const tdi_LuaNode *call) {
    if (statement->kind != TDI_LUA_IF)
        put(emitter, "if $at <= %d then", statement->mark);
    if (statement->kind == TDI_LUA_IF)
        emit_if(emitter, statement, call);
    else if (statement->kind == TDI_LUA_WHILE)
        emit_while(emitter, statement);
    else if (statement->kind == TDI_LUA_REPEAT)
        emit_repeat(emitter, statement);
    else if (statement->kind == TDI_LUA_FOR)
        emit_for(emitter, statement);
    else if (statement->kind == TDI_LUA_FOR_IN)
        emit_ipairs(emitter, statement);
    else
        emit_block(emitter, statement->child);
    copy_through(emitter, statement->last);
    put(emitter, "end");
}

// A statement that holds a point. Each ends in `end`, so that what follows is never read as a part of it.
static void emit_marked(Emitter *emitter, const tdi_LuaNode *statement) {
    const tdi_LuaNode *call = tdi_wait_of(emitter->tree, statement);
    switch (statement->kind) {
    case TDI_LUA_LABEL:
        put(emitter, "if $at == %d then $at = 0 end", statement->mark);
        break;
    case TDI_LUA_CALL:
        emit_wait(emitter, call);
        break;
    case TDI_LUA_LOCAL:
        drop(emitter, statement->first, call->first - 1);
        emit_wait(emitter, call);
        put_local(emitter, statement->child);
        put(emitter, "$1, $2 do end");
        break;
    case TDI_LUA_ASSIGN:
        take_out(emitter, statement->child);
        drop(emitter, call->first - 1, call->first - 1);
        emit_wait(emitter, call);
        put(emitter, "if $at == 0 then");
        put_moved(emitter, statement->child);
        put(emitter, "= $1, $2 end");
        break;
    case TDI_LUA_RETURN:
        drop(emitter, statement->first, statement->first);
        emit_wait(emitter, call);
        put(emitter, "do return $1 end");
        break;
    default:
        emit_compound(emitter, statement, call);
    }
}

// The names must stay in the block's scope, also when their values are skipped.
static void emit_skippable_local(Emitter *emitter, const tdi_LuaNode *statement) {
    const tdi_LuaNode *names = statement->child, *values = statement->last_child;
    if (!values->child_count)
        return;
    put(emitter, "if $at == 0 then");
    put_temporaries(emitter, names->child_count);
    drop(emitter, statement->first, names->last);
    copy_through(emitter, statement->last);
    put(emitter, "end");
    put_local(emitter, names);
    put_temporaries(emitter, names->child_count);
    put(emitter, "do end");
}

static bool is_plain(const tdi_LuaNode *statement) {
    return !statement->mark && statement->kind != TDI_LUA_LOCAL &&
           statement->kind != TDI_LUA_LOCAL_FUNCTION && statement->kind != TDI_LUA_LABEL;
}

// What follows the block's last point runs only after it, and is left as it is.
static void emit_block(Emitter *emitter, const tdi_LuaNode *block) {
    bool done = !block->mark;
    for (const tdi_LuaNode *statement = block->child; !done; statement = statement->next) {
        copy_before(emitter, statement->first);
        if (statement->mark) {
            emit_marked(emitter, statement);
        } else if (statement->kind == TDI_LUA_LOCAL) {
            emit_skippable_local(emitter, statement);
        } else if (is_plain(statement)) {
            put(emitter, "if $at == 0 then");
            while (is_plain(statement->next))
                statement = statement->next;
            copy_through(emitter, statement->last);
            put(emitter, "end");
        }
        done = statement->mark == block->mark;
    }
}

void tdi_body_emit(const tdi_ScriptBody *body, const char *prefix, int *at, tdi_TextBuilder *out) {
    Emitter emitter = {body, body->tree, prefix, out, find_break(body->function, 0), *at};
    const tdi_LuaNode *function = body->function, *parameters = function->child;
    copy_before(&emitter, function->first);
    put(&emitter, "{ body =");
    copy_through(&emitter, parameters->first - 1);
    put(&emitter, parameters->child_count ? "$machine, $at," : "$machine, $at");
    copy_through(&emitter, parameters->last + 1);
    put(&emitter, "local $0,");
    put_temporaries(&emitter, body->temporaries > 2 ? body->temporaries : 2);
    put(&emitter, "do end");
    emit_block(&emitter, function->last_child);
    copy_through(&emitter, function->last);
    put(&emitter, ", points =");
    tdi_body_describe(body, out);
    put(&emitter, "}");
    *at = emitter.at;
}
