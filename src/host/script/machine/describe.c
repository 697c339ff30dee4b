// Says what each resume point is in words that outlast an edit: never by its line or its number.
#include "host/script/machine/body.h"

#include "tandem/string_id.h"

static bool is_wordlike(const tdi_LuaToken *token) {
    return (token->kind >= TDI_TOKEN_AND && token->kind <= TDI_TOKEN_WHILE) ||
           token->kind == TDI_TOKEN_NAME || token->kind == TDI_TOKEN_NUMBER;
}

// As the inside of a Lua string, with fixed spacing.
static void append_tokens(const tdi_LuaTree *tree, int first, int last, tdi_TextBuilder *out) {
    for (int i = first; i <= last; i++) {
        const tdi_LuaToken *token = tdi_lua_token(tree, i);
        if (i > first && (token[-1].kind == ',' || (is_wordlike(token - 1) && is_wordlike(token))))
            tdi_text_append_char(out, ' ');
        for (int at = token->start; at < token->end; at++) {
            unsigned char byte = (unsigned char)tree->source[at];
            if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
                tdi_text_printf(out, "\\%03d", byte);
            else
                tdi_text_append_char(out, (char)byte);
        }
    }
}

static uint32_t hash_tokens(const tdi_LuaTree *tree, const tdi_LuaNode *node) {
    uint32_t hash = 1;
    for (int i = node ? node->first : 0; node && i <= node->last; i++) {
        const tdi_LuaToken *token = tdi_lua_token(tree, i);
        hash =
            hash * 0x9e3779b1 + (uint32_t)td_id_hash(tree->source + token->start, token->end - token->start);
    }
    return hash;
}

// Appends the counted loops around a node, from the outermost, and returns whether td.during is among the
// rest.
static bool append_loops(const tdi_ScriptBody *body, const tdi_LuaNode *node, tdi_TextBuilder *out) {
    if (node == body->function)
        return false;
    bool during = append_loops(body, node->parent, out);
    if (node->kind == TDI_LUA_FOR || node->kind == TDI_LUA_FOR_IN) {
        tdi_text_append(out, node->kind == TDI_LUA_FOR ? "\"for " : "\"ipairs ");
        append_tokens(body->tree, node->child->first, node->child->last, out);
        tdi_text_append(out, "\", ");
    }
    return during || tdi_is_during(body->tree, node);
}

// The message of td.receive, or the script of td.call where that is certain when the game loads.
static const tdi_LuaNode *target_of(const tdi_ScriptBody *body, const tdi_ResumePoint *point) {
    if (point->kind != TDI_WAIT_RECEIVE && point->kind != TDI_WAIT_CALL)
        return NULL;
    const tdi_LuaNode *target = point->call->child->next;
    const tdi_LuaVariable *variable = target->kind == TDI_LUA_NAME ? target->variable : NULL;
    bool certain = variable && !variable->is_assigned && variable->owner != body->function->function;
    return point->kind == TDI_WAIT_RECEIVE || certain ? target : NULL;
}

static void describe(const tdi_ScriptBody *body, const tdi_ResumePoint *point, tdi_TextBuilder *out) {
    const tdi_LuaTree *tree = body->tree;
    const tdi_LuaNode *call = point->call, *target = target_of(body, point);
    const char *kind = call ? tdi_wait_name(point->kind) : point->needs_locals ? "unusable_label" : "label";
    tdi_text_printf(out, "{ kind = \"%s\", line = %d, context = %u, label = \"", kind,
                    tdi_lua_line(tree, call ? call : point->statement), hash_tokens(tree, point->previous));
    if (point->label)
        append_tokens(tree, point->label->child->first, point->label->child->first, out);
    tdi_text_append(out, "\", text = \"");
    if (call) {
        tdi_text_printf(out, "td.%s(", kind);
        if (call->child_count > 1)
            append_tokens(tree, call->child->next->first, call->last_child->last, out);
        tdi_text_append_char(out, ')');
    }
    tdi_text_append(out, "\", loops = { ");
    bool during = append_loops(body, point->statement->parent, out);
    tdi_text_append(out, during ? "}, during = true" : "}");
    if (target) {
        tdi_text_append(out, ", target = ");
        append_tokens(tree, target->first, target->last, out);
    }
    tdi_text_append(out, " }, ");
}

void tdi_body_describe(const tdi_ScriptBody *body, tdi_TextBuilder *out) {
    tdi_text_append(out, "{ ");
    for (int number = 1; number <= body->points.count; number++)
        describe(body, tdi_body_point(body, number), out);
    tdi_text_append(out, "}");
}
