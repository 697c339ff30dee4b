// The forms of assignments.
//
// Objects, keys and values go into temporaries in LuaJIT's order. Then, from the last target to the first as
// in LuaJIT, a guard sees each store and the script makes it.
#include "host/script/rewrite/writer.h"

#include <string.h>

// The temporaries of a statement's target n are numbered n * ROLES + role.
enum {
    HOLDER,
    HOLDER_KEY,
    OBJECT,
    KEY,
    VALUE,
    ROLES
};

// An object or a key of a target.
typedef struct Operand {
    const tdi_LuaNode *node;
    int temporary;   // or -1 if its one token can be written again
    bool is_raw_key; // it has yet to pass the guard for keys
} Operand;

static bool is_guarded(const tdi_LuaNode *target) {
    return target->kind == TDI_LUA_INDEX || target->scope != TDI_LUA_OWN_LOCAL;
}

// Whether it is a.b.x, which sets a.b if that turns out to be a vector.
static bool may_be_vector_part(const tdi_LuaTree *tree, const tdi_LuaNode *target) {
    if (target->child->kind != TDI_LUA_INDEX)
        return false;
    const tdi_LuaNode *key = target->last_child;
    const tdi_LuaToken *token = tdi_lua_token(tree, key->first);
    int quotes = key->kind == TDI_LUA_STRING;
    return (quotes || key->kind == TDI_LUA_WORD) && token->end - token->start == 1 + 2 * quotes &&
           strchr("xyzwrgba", tree->source[token->start + quotes]);
}

// Whether it is a table that this very call of the function has made, and so cannot be sealed.
static bool is_new_table(const tdi_LuaNode *object) {
    return object->kind == TDI_LUA_NAME && object->scope == TDI_LUA_OWN_LOCAL &&
           !object->variable->is_assigned && object->variable->value &&
           object->variable->value->kind == TDI_LUA_TABLE;
}

static bool is_among(const tdi_LuaNode *name, const tdi_LuaNode *targets) {
    TDI_EACH_CHILD(target, targets) {
        if (target->kind == TDI_LUA_NAME && target->variable == name->variable)
            return true;
    }
    return false;
}

static Operand operand(const tdi_LuaTree *tree, const tdi_LuaNode *node, const tdi_LuaNode *targets,
                       int number) {
    const tdi_LuaNode *inner = tdi_without_parens(node);
    bool is_key = number % ROLES == KEY || number % ROLES == HOLDER_KEY;
    bool is_constant =
        inner->kind == TDI_LUA_WORD || inner->kind == TDI_LUA_NUMBER || tdi_is_short_string(tree, inner);
    if ((is_key && is_constant) || (tdi_is_repeatable(inner) && !is_among(inner, targets)))
        return (Operand){inner, -1, tdi_key_is_guarded(tree, node)};
    return (Operand){node, number, false};
}

static void write_operand(tdi_LuaWriter *writer, Operand operand) {
    if (operand.temporary >= 0)
        tdi_emit(writer, "%t", operand.temporary);
    else
        tdi_emit(writer, operand.node->kind == TDI_LUA_WORD ? "\"%k\"" : " %k ", operand.node->first);
}

static void write_evaluation(tdi_LuaWriter *writer, Operand operand) {
    if (operand.temporary < 0)
        return;
    tdi_emit(writer, "local %t=", operand.temporary);
    tdi_emit_node(writer, operand.node);
    tdi_emit(writer, ";");
}

// object[key], with the object's own name if indexing it fails.
static void write_index(tdi_LuaWriter *writer, Operand object, Operand key) {
    if (object.temporary >= 0) {
        tdi_emit(writer, "(%t or %t and ", object.temporary, object.temporary);
        tdi_emit_decoy(writer, object.node);
        tdi_emit(writer, ")");
    } else {
        write_operand(writer, object);
    }
    tdi_emit(writer, key.is_raw_key ? "[%g(" : "[", TDI_GUARD_KEY);
    write_operand(writer, key);
    tdi_emit(writer, key.is_raw_key ? ")]" : "]");
}

static void write_store(tdi_LuaWriter *writer, const tdi_LuaNode *target, Operand object, Operand key,
                        int value) {
    tdi_emit(writer, "%g(", TDI_GUARD_STORE);
    write_operand(writer, object);
    tdi_emit(writer, ",");
    write_operand(writer, key);
    tdi_emit(writer, is_new_table(object.node) ? ",%t,%q,true);" : ",%t,%q);", value, target);
    write_index(writer, object, key);
    tdi_emit(writer, "=%t;", value);
}

// Opens a call of the guard for a global or an upvalue. The value comes next, and is handed back.
static void open_variable_guard(tdi_LuaWriter *writer, const tdi_LuaNode *name) {
    const tdi_LuaFunction *owner = name->variable ? name->variable->owner : NULL;
    if (!owner)
        tdi_emit(writer, "%g(\"%k\",", TDI_GUARD_GLOBAL, name->first);
    else if (!owner->parent)
        tdi_emit(writer, "%g(\"%k\",false,", TDI_GUARD_UPVALUE, name->first);
    else if (writer->is_roomy)
        tdi_emit(writer, "%g(\"%k\",nil,", TDI_GUARD_UPVALUE, name->first);
    else
        tdi_emit(writer, "%g(\"%k\",%b,", TDI_GUARD_UPVALUE, name->first, owner);
}

// The parts of holder[holder_key][key], or of object[key], in which case `holder.node` is null.
typedef struct Target {
    Operand holder, holder_key, object, key;
} Target;

static Target split(const tdi_LuaTree *tree, const tdi_LuaNode *target, int index) {
    const tdi_LuaNode *targets = target->parent, *object = target->child;
    Target parts = {.object = operand(tree, object, targets, index * ROLES + OBJECT),
                    .key = operand(tree, target->last_child, targets, index * ROLES + KEY)};
    if (may_be_vector_part(tree, target)) {
        parts.holder = operand(tree, object->child, targets, index * ROLES + HOLDER);
        parts.holder_key = operand(tree, object->last_child, targets, index * ROLES + HOLDER_KEY);
    }
    return parts;
}

static void write_target_evaluation(tdi_LuaWriter *writer, const tdi_LuaNode *target, int index) {
    Target parts = split(writer->tree, target, index);
    if (parts.holder.node) {
        write_evaluation(writer, parts.holder);
        write_evaluation(writer, parts.holder_key);
        tdi_emit_line_of(writer, target->child->last);
        tdi_emit(writer, "local %t=", parts.object.temporary);
        write_index(writer, parts.holder, parts.holder_key);
        tdi_emit(writer, ";");
    } else {
        write_evaluation(writer, parts.object);
    }
    write_evaluation(writer, parts.key);
}

// Makes the stores of the later targets first.
static void write_stores(tdi_LuaWriter *writer, const tdi_LuaNode *target, int index) {
    if (target->next)
        write_stores(writer, target->next, index + 1);
    int value = index * ROLES + VALUE;
    if (target->kind == TDI_LUA_NAME) {
        tdi_emit(writer, "%k=", target->first);
        if (is_guarded(target))
            open_variable_guard(writer, target);
        tdi_emit(writer, is_guarded(target) ? "%t);" : "%t;", value);
        return;
    }
    Target parts = split(writer->tree, target, index);
    if (parts.holder.node) {
        // The vector is read again, since the values or another target may have changed its other parts.
        tdi_emit(writer, "if %g(%t)then %t=%g(", TDI_GUARD_IS_VECTOR, parts.object.temporary, value,
                 TDI_GUARD_WITH);
        write_index(writer, parts.holder, parts.holder_key);
        tdi_emit(writer, ",");
        write_operand(writer, parts.key);
        tdi_emit(writer, ",%t);", value);
        write_store(writer, target, parts.holder, parts.holder_key, value);
        tdi_emit(writer, "else ");
    }
    write_store(writer, target, parts.object, parts.key, value);
    if (parts.holder.node)
        tdi_emit(writer, "end;");
}

static void write_with_temporaries(tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    const tdi_LuaNode *targets = node->child;
    int index = 0;
    tdi_emit(writer, "do ");
    TDI_EACH_CHILD(target, targets) {
        if (target->kind == TDI_LUA_INDEX)
            write_target_evaluation(writer, target, index);
        index++;
    }
    for (index = 0; index < targets->child_count; index++)
        tdi_emit(writer, index ? ",%t" : "local %t", index * ROLES + VALUE);
    tdi_emit(writer, "=");
    tdi_emit_node(writer, node->last_child);
    tdi_emit(writer, ";");
    write_stores(writer, targets->child, 0);
    tdi_emit(writer, "end");
}

static void write_key(tdi_LuaWriter *writer, const tdi_LuaNode *key) {
    if (key->kind == TDI_LUA_WORD)
        tdi_emit(writer, "\"%k\"", key->first);
    else
        tdi_emit_node(writer, key);
}

// A target that needs no temporary: a field of a small table that makes the guarded store.
static void write_place(tdi_LuaWriter *writer, const tdi_LuaNode *target) {
    bool is_part = may_be_vector_part(writer->tree, target);
    const tdi_LuaNode *index = is_part ? target->child : target;
    tdi_emit(writer, "%g(", TDI_GUARD_PLACE);
    tdi_emit_node(writer, index->child);
    tdi_emit(writer, ",");
    write_key(writer, index->last_child);
    tdi_emit(writer, is_part ? ",%q," : ",%q", target);
    if (is_part)
        write_key(writer, target->last_child);
    tdi_emit(writer, ").value");
}

static void write_variable_check(tdi_LuaWriter *writer, const tdi_LuaNode *target) {
    if (target->kind != TDI_LUA_NAME || !is_guarded(target))
        return;
    open_variable_guard(writer, target);
    tdi_emit(writer, "nil);");
}

static void write_with_places(tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    TDI_EACH_CHILD(target, node->child) {
        write_variable_check(writer, target);
    }
    TDI_EACH_CHILD(target, node->child) {
        (target->kind == TDI_LUA_INDEX ? write_place : tdi_emit_node)(writer, target);
        tdi_emit(writer, target->next ? "," : "=");
    }
    tdi_emit_node(writer, node->last_child);
}

static int count_temporaries(const tdi_LuaTree *tree, const tdi_LuaNode *target) {
    if (target->kind != TDI_LUA_INDEX)
        return 1;
    Target parts = split(tree, target, 0);
    int count = 1 + (parts.object.temporary >= 0) + (parts.key.temporary >= 0);
    return parts.holder.node ? count + (parts.holder.temporary >= 0) + (parts.holder_key.temporary >= 0)
                             : count;
}

// One local is kept for the function's record of sealing.
static bool has_room(const tdi_LuaNode *statement, int temporaries) {
    return statement->locals + 1 + temporaries <= TDI_LUA_MAX_LOCALS;
}

void tdi_emit_assignment(tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    bool needs_guard = false;
    int temporaries = 0;
    TDI_EACH_CHILD(target, node->child) {
        needs_guard |= is_guarded(target);
        temporaries += count_temporaries(writer->tree, target);
    }
    if (!needs_guard)
        tdi_emit_rest(writer, node, node->first, node->child);
    else if (has_room(node, temporaries))
        write_with_temporaries(writer, node);
    else
        write_with_places(writer, node);
}

// a.b.c, on the current line.
static void write_path(tdi_LuaWriter *writer, const tdi_LuaNode *path) {
    for (int token = path->first; token <= path->last; token++)
        tdi_emit(writer, "%k", token);
}

// The statement keeps its form, in which the store has the line of `function` and not that of `end`. With no
// room for a temporary, the path to the object is followed twice.
void tdi_emit_named_function(tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    const tdi_LuaNode *target = node->child, *object = target->child;
    if (target->kind == TDI_LUA_NAME) {
        write_variable_check(writer, target);
    } else if (object->kind == TDI_LUA_NAME || !has_room(node, 1)) {
        tdi_emit(writer, "%g(", TDI_GUARD_STORE);
        write_path(writer, object);
        tdi_emit(writer, ",\"%k\",true,%q);", target->last, target);
    } else {
        tdi_emit(writer, "do local %t=", OBJECT);
        write_path(writer, object);
        tdi_emit(writer, ";if %g(%t,\"%k\",true,%q)then", TDI_GUARD_STORE, OBJECT, target->last, target);
        write_index(writer, (Operand){object, OBJECT, false}, (Operand){target->last_child, -1, false});
        tdi_emit(writer, "=nil end function %t", OBJECT);
        tdi_emit_rest(writer, node, object->last + 1, node->last_child);
        tdi_emit(writer, "end");
        return;
    }
    tdi_emit_rest(writer, node, node->first, node->child);
}
