// Which constructors must be hidden from the JIT.
//
// LuaJIT makes a table with constant keys or items by copying a template, and a trace then takes its fields
// from that template. It does so wrongly in the next turn of a loop, and after an item has been rehashed.
#include "host/script/rewrite/writer.h"

void tdi_note_passed_variables(const tdi_LuaNode *node) {
    TDI_EACH_CHILD(child, node) {
        if (child->kind != TDI_LUA_NAME)
            tdi_note_passed_variables(child);
        else if (child->variable && child != child->variable->declaration &&
                 (node->kind != TDI_LUA_INDEX || child != node->child))
            child->variable->is_passed = true;
    }
}

static bool is_surely_computed(const tdi_LuaNode *node) {
    if (node->kind == TDI_LUA_BINARY)
        return node->height < 8 && is_surely_computed(node->child) && is_surely_computed(node->last_child);
    return node->kind == TDI_LUA_NAME || node->kind == TDI_LUA_INDEX || tdi_gives_many(node);
}

static bool may_have_template(const tdi_LuaNode *table) {
    TDI_EACH_CHILD(entry, table) {
        if (entry->kind == TDI_LUA_PAIR || !is_surely_computed(entry->child))
            return true;
    }
    return false;
}

// Whether it has only named fields, and never leaves the local that it is declared with.
static bool is_private_record(const tdi_LuaNode *table) {
    const tdi_LuaNode *statement = table->parent->parent;
    if (!statement || statement->kind != TDI_LUA_LOCAL)
        return false;
    TDI_EACH_CHILD(entry, table) {
        if (entry->kind != TDI_LUA_PAIR || entry->child->kind != TDI_LUA_WORD ||
            entry->last_child->kind == TDI_LUA_TABLE)
            return false;
    }
    TDI_EACH_CHILD(name, statement->child) {
        if (name->variable->value == table)
            return !name->variable->is_passed && !name->variable->is_captured;
    }
    return false;
}

bool tdi_table_is_hidden(const tdi_LuaNode *table) {
    // An inner table can only be reached through the outer one, which is hidden.
    bool is_inner = table->parent->kind == TDI_LUA_ITEM ||
                    (table->parent->kind == TDI_LUA_PAIR && table == table->parent->last_child);
    return !is_inner && may_have_template(table) && !is_private_record(table);
}
