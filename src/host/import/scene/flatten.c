// The list of a scene's entities, and the names by which they refer to each other.
#include "host/import/scene/compiler.h"

#define FIELD_DEPTH 2 // below an entity: its components, then their fields

static bool list(Compiler *compiler, const Merged *merged, uint64_t key, int parent) {
    int number = merged->values ? compiler->flats.count : NAMES_NOBODY, known = compiler->numbers.keys.count;
    if (!td_hash_map_put(&compiler->numbers, &key, &number))
        return false;
    if (compiler->numbers.keys.count == known) {
        td_error_set("the name of this entity has the same hash as another's; change either");
        return tdi_origin_blame(merged->values ? merged->node.origin
                                               : tdi_flat(compiler, parent)->merged->node.origin);
    }
    if (!merged->values)
        return true;
    Flat flat = {merged, key, parent, parent ? tdi_flat(compiler, parent)->top : number};
    if (!td_array_push(&compiler->flats, &flat))
        return false;
    for (int i = 0; i < merged->node.count; i++) {
        const tdi_Node *child = merged->node.items[i];
        if (!list(compiler, (const Merged *)child, tdi_scene_key(key, child->key), number))
            return false;
    }
    return true;
}

bool tdi_flatten(Compiler *compiler, const Merged *root) {
    return (td_array_reserve(&compiler->flats, (int)root->entities) &&
            td_hash_map_reserve(&compiler->numbers, (int)root->entities) && list(compiler, root, 0, 0)) ||
           tdi_compiler_give_up(compiler);
}

// The nearest entity, from `holder` up, that is the root of that file.
static int scope_of(const Compiler *compiler, int holder, const char *file) {
    for (; holder; holder = tdi_flat(compiler, holder)->parent)
        for (const FileList *link = tdi_flat(compiler, holder)->merged->files; link; link = link->next)
            if (strcmp(link->file, file) == 0)
                return holder;
    return 0;
}

static bool skip(const char **text, const char *name) {
    size_t length = strlen(name);
    if (strncmp(*text, name, length) != 0 || ((*text)[length] && (*text)[length] != '/'))
        return false;
    *text += length + ((*text)[length] == '/');
    return true;
}

int tdi_resolve_name(const Compiler *compiler, int holder, const char *file, const char *text) {
    int outside = compiler->is_prefab ? NAMES_NOBODY : NAMES_NOTHING;
    if (!*text)
        return NAMES_NOTHING;
    if (*text == '/' && compiler->is_prefab)
        return NAMES_NOBODY;
    int at = skip(&text, "") ? 0 : scope_of(compiler, holder, file);
    skip(&text, ".");
    for (; skip(&text, ".."); at = tdi_flat(compiler, at)->parent)
        if (!at)
            return outside;
    while (*text && at >= 0) {
        uint64_t key = tdi_scene_key_step(tdi_flat(compiler, at)->key, &text);
        const int *number = td_hash_map_get(&compiler->numbers, &key);
        at = number ? *number : NAMES_NOTHING;
    }
    return at;
}

typedef struct Visit {
    Compiler *compiler;
    int entity;
    tdi_TextVisitor *visit;
    void *user;
} Visit;

static bool visit_node(const Visit *visit, const tdi_Node *node, int depth) {
    if (node->kind == TD_DATA_TEXT)
        return visit->visit(visit->compiler, visit->entity, node, node->text, visit->user);
    for (int i = 0; i < node->count; i++) {
        const tdi_Node *item = node->items[i];
        if ((node->kind == TD_DATA_RECORD && depth >= FIELD_DEPTH &&
             !visit->visit(visit->compiler, visit->entity, item, item->key, visit->user)) ||
            !visit_node(visit, item, depth + 1))
            return false;
    }
    return true;
}

bool tdi_visit_texts(Compiler *compiler, int entity, tdi_TextVisitor *visit, void *user) {
    const tdi_Node *values = tdi_flat(compiler, entity)->merged->values;
    for (int i = 0; i < values->count; i++) {
        const tdi_Node *member = values->items[i];
        if ((member->kind != TD_DATA_TEXT || !tdi_scene_is_keyword(member->key)) &&
            !visit_node(&(Visit){compiler, entity, visit, user}, member, 1))
            return false;
    }
    return true;
}
