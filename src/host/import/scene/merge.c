// Prefabs and overrides. Each prefab is merged once and then shared, and knows how much it holds, so nesting
// that would explode is refused before anything is expanded.
#include "host/cook/rules.h"
#include "host/import/scene/compiler.h"

#define MAX_WEIGHT (1 << 24)
#define FEW 8 // members, which are searched in turn

// A record that is being overridden. It has room for all that may be added.
typedef struct Overlay {
    tdi_Node *record;
    int old_count;
    td_HashMap places; // of the old members by a hash of the key, if there are many
} Overlay;

static bool begin_overlay(Compiler *compiler, Overlay *overlay, tdi_Node *record, int more) {
    *overlay = (Overlay){record, record->count, td_hash_map(compiler->arena, sizeof(uint64_t), sizeof(int))};
    record->capacity = 0;
    for (int i = 0; record->count > FEW && more > FEW && i < record->count; i++)
        if (!td_hash_map_put(&overlay->places, &(uint64_t){tdi_scene_key(0, record->items[i]->key)}, &i))
            return tdi_compiler_give_up(compiler);
    return tdi_node_reserve(compiler->arena, record, record->count + more) || tdi_compiler_give_up(compiler);
}

// The old member of that name, or the first free place, which is null.
static tdi_Node **place_of(Overlay *overlay, const char *key) {
    tdi_Node **items = overlay->record->items;
    if (overlay->places.keys.count) {
        const int *place = td_hash_map_get(&overlay->places, &(uint64_t){tdi_scene_key(0, key)});
        if (place)
            return &items[*place];
    }
    for (int i = 0; !overlay->places.keys.count && i < overlay->old_count; i++)
        if (strcmp(items[i]->key, key) == 0)
            return &items[i];
    items[overlay->record->count] = NULL;
    return &items[overlay->record->count];
}

static void put(Overlay *overlay, tdi_Node **place, tdi_Node *value) {
    overlay->record->count += !*place;
    *place = value;
}

static void *clone(Compiler *compiler, const void *value, size_t size) {
    void *copy = td_allocate(compiler->arena, size, _Alignof(Merged));
    if (!copy)
        tdi_compiler_give_up(compiler);
    return copy ? memcpy(copy, value, size) : NULL;
}

// The place in a list such as [1, 2] of a part such as "y", or -1.
static int part_of(const tdi_Node *list, const char *key) {
    static const char parts[] = "xyzwrgba";
    const char *found = *key && !key[1] ? strchr(parts, *key) : NULL;
    int place = found ? (int)(found - parts) % 4 : -1;
    return place >= 0 && place < list->count && tdi_node_is_number(list->items[place]) ? place : -1;
}

static tdi_Node *merge_parts(Compiler *compiler, const tdi_Node *list, tdi_Node *patch) {
    for (int i = 0; i < patch->count; i++)
        if (part_of(list, patch->items[i]->key) < 0)
            return patch;
    tdi_Node *merged = tdi_node_copy(compiler->arena, list);
    for (int i = 0; merged && i < patch->count; i++)
        merged->items[part_of(list, patch->items[i]->key)] = patch->items[i];
    if (!merged)
        tdi_compiler_give_up(compiler);
    return merged;
}

// `base` may be null.
static tdi_Node *merge_value(Compiler *compiler, const tdi_Node *base, tdi_Node *patch) {
    if (base && base->kind == TD_DATA_LIST && base->count <= 4 && patch->kind == TD_DATA_RECORD)
        return merge_parts(compiler, base, patch);
    if (!base || base->kind != TD_DATA_RECORD || patch->kind != TD_DATA_RECORD)
        return patch;
    Overlay overlay;
    tdi_Node *merged = clone(compiler, base, sizeof *base);
    if (!merged || !begin_overlay(compiler, &overlay, merged, patch->count))
        return NULL;
    for (int i = 0; i < patch->count; i++) {
        tdi_Node **place = place_of(&overlay, patch->items[i]->key);
        tdi_Node *value = merge_value(compiler, *place, patch->items[i]);
        if (!value)
            return NULL;
        put(&overlay, place, value);
    }
    return merged;
}

static bool refuse(Compiler *compiler, const tdi_Node *member, const char *expected) {
    char shown[TDI_DESCRIPTION_SIZE];
    tdi_node_expected(member, tdi_describe_text(member->key, shown), "%s", expected);
    return tdi_compiler_report(compiler);
}

static bool check_nesting(Compiler *compiler, const tdi_Node *mention, const char *path) {
    int first = 0;
    while (first < compiler->open_count && strcmp(compiler->open[first], path) != 0)
        first++;
    if (first == compiler->open_count && first < MAX_PREFAB_NESTING)
        return true;
    td_error_set("prefabs are nested more than %d deep", MAX_PREFAB_NESTING);
    if (first < compiler->open_count) {
        td_error_set("%s", path);
        for (int i = compiler->open_count; i-- > first;)
            td_error_set("%s -> %s", compiler->open[i], td_error());
        td_error_set("a prefab holds itself: %s", td_error());
    }
    tdi_origin_blame(mention->origin);
    return tdi_compiler_report(compiler);
}

static const Merged *read_prefab(Compiler *compiler, const tdi_Node *mention, int depth) {
    const tdi_Input *input =
        tdi_cooking_read(compiler->cooking, (tdi_Mention){mention->origin, mention->text});
    if (input && !check_nesting(compiler, mention, input->path))
        return NULL;
    const tdi_Node *file =
        input ? tdi_node_parse(compiler->arena, input->path, input->bytes, input->size) : NULL;
    if (!file) {
        tdi_compiler_report(compiler);
        return NULL;
    }
    if (!tdi_compiler_check_version(compiler, file))
        return NULL;
    compiler->open[compiler->open_count++] = input->path;
    const Merged *merged = tdi_merge_entity(compiler, NULL, file, depth);
    compiler->open_count--;
    Merged *root = merged ? clone(compiler, merged, sizeof *merged) : NULL;
    if (root)
        root->files = clone(compiler, &(FileList){input->path, root->files}, sizeof(FileList));
    return root;
}

static const Merged *find_prefab(Compiler *compiler, const tdi_Node *mention, int depth) {
    if (!tdi_path_ends_with(mention->text, ".prefab.json")) {
        refuse(compiler, mention,
               "a .prefab.json file, or the name of a prefab in the game's code; a scene or a map is placed "
               "with \"scene\"");
        return NULL;
    }
    uint64_t name = tdi_asset_link_name(mention->text);
    const Merged **known = td_hash_map_get(&compiler->prefabs, &name);
    const Merged *prefab = known ? *known : read_prefab(compiler, mention, depth);
    if (!known && !td_hash_map_put(&compiler->prefabs, &name, &prefab))
        tdi_compiler_give_up(compiler);
    return prefab;
}

static bool is_prefab_file(const tdi_Node *prefab) {
    return prefab->kind == TD_DATA_TEXT && strpbrk(prefab->text, "./\\");
}

static bool is_key(const tdi_Node *member, const char *key) {
    return strcmp(member->key, key) == 0;
}

// Whether the member goes among the entity's values.
static bool take_member(Compiler *compiler, Merged *merged, const tdi_Node *member, bool is_file) {
    bool is_record = member->kind == TD_DATA_RECORD || member->kind == TD_DATA_NULL;
    if (is_file && (is_key(member, "version") || is_key(member, "$schema")))
        return false;
    if (!tdi_scene_is_keyword(member->key))
        return is_record || member->kind == TD_DATA_TEXT ||
               refuse(compiler, member, "a component's fields in an object, {} for its defaults, or null");
    if (is_key(member, "children") || is_key(member, "properties"))
        return (is_record || refuse(compiler, member, "an object")) && is_key(member, "properties");
    if (!is_key(member, "attached") && !is_key(member, "resident"))
        return (member->kind == TD_DATA_TEXT || member->kind == TD_DATA_NULL ||
                refuse(compiler, member, "text")) &&
               !(is_key(member, "prefab") && is_prefab_file(member));
    if (member->kind != TD_DATA_BOOL)
        return refuse(compiler, member, "true or false");
    if (is_key(member, "resident"))
        merged->is_resident = member->flag;
    else
        merged->attachment = member->flag ? TDI_ATTACHED : TDI_DETACHED;
    return false;
}

static bool merge_values(Compiler *compiler, Merged *merged, const tdi_Node *entity) {
    tdi_Node *patch = tdi_node(compiler->arena, entity->origin, TD_DATA_RECORD);
    if (!patch || !tdi_node_reserve(compiler->arena, patch, entity->count))
        return tdi_compiler_give_up(compiler);
    for (int i = 0; i < entity->count; i++)
        if (take_member(compiler, merged, entity->items[i], !entity->key))
            patch->items[patch->count++] = entity->items[i];
    merged->values =
        merged->values && !patch->count ? merged->values : merge_value(compiler, merged->values, patch);
    return merged->values;
}

static const Merged *remove_child(Compiler *compiler, const Merged *old, const tdi_Node *child) {
    char shown[TDI_DESCRIPTION_SIZE];
    if (!old)
        tdi_cooking_warn(compiler->cooking, child->origin, "there is no entity %s to remove",
                         tdi_describe_text(child->key, shown));
    return clone(compiler, &(Merged){{.key = child->key}, .weight = 1}, sizeof(Merged));
}

static bool merge_children(Compiler *compiler, Merged *merged, const tdi_Node *children, int depth) {
    Overlay overlay;
    if (children->kind == TD_DATA_NULL)
        merged->node.count = 0;
    if (children->kind != TD_DATA_RECORD ||
        !begin_overlay(compiler, &overlay, &merged->node, children->count))
        return !compiler->is_hopeless;
    for (int i = 0; i < children->count && !compiler->is_hopeless; i++) {
        const tdi_Node *child = children->items[i];
        if (!tdi_compiler_check_name(compiler, child))
            continue;
        tdi_Node **place = place_of(&overlay, child->key);
        const Merged *old = (const Merged *)*place;
        const Merged *made = child->kind == TD_DATA_NULL ? remove_child(compiler, old, child)
                                                         : tdi_merge_entity(compiler, old, child, depth + 1);
        if (made)
            put(&overlay, place, (tdi_Node *)made);
    }
    return !compiler->is_hopeless;
}

static int64_t weight_of(const tdi_Node *node) {
    int64_t weight = 1;
    for (int i = 0; i < node->count; i++)
        weight += weight_of(node->items[i]);
    return weight;
}

static bool measure(Compiler *compiler, Merged *merged, int depth) {
    merged->entities = 1;
    merged->weight = weight_of(merged->values);
    merged->height = 0;
    for (int i = 0; i < merged->node.count; i++) {
        const Merged *child = (const Merged *)merged->node.items[i];
        merged->entities += child->entities;
        merged->weight += child->weight;
        merged->height = child->height < merged->height ? merged->height : child->height + 1;
    }
    if (merged->entities > TDI_MAX_SCENE_ENTITIES)
        td_error_set("with its prefabs this holds %lld entities; expected at most %d",
                     (long long)merged->entities, TDI_MAX_SCENE_ENTITIES);
    else if (merged->weight > MAX_WEIGHT)
        td_error_set("with its prefabs this holds %lld values; expected at most %d",
                     (long long)merged->weight, MAX_WEIGHT);
    else if (depth + merged->height > TDI_MAX_SCENE_DEPTH)
        td_error_set("children are nested more than %d deep", TDI_MAX_SCENE_DEPTH);
    else
        return true;
    tdi_origin_blame(merged->node.origin);
    return tdi_compiler_give_up(compiler);
}

const Merged *tdi_merge_entity(Compiler *compiler, const Merged *base, const tdi_Node *entity, int depth) {
    if (entity->kind != TD_DATA_RECORD) {
        refuse(compiler, entity, "an entity: an object with its components");
        return NULL;
    }
    const tdi_Node *prefab = tdi_node_get(entity, "prefab"), *children = tdi_node_get(entity, "children");
    if (prefab)
        base = is_prefab_file(prefab) ? find_prefab(compiler, prefab, depth) : NULL;
    Merged *merged =
        compiler->is_hopeless ? NULL : clone(compiler, base ? base : &(Merged){0}, sizeof *merged);
    if (!merged)
        return NULL;
    merged->node.key = entity->key ? entity->key : "";
    merged->node.origin = entity->origin;
    return merge_values(compiler, merged, entity) &&
                   (!children || merge_children(compiler, merged, children, depth)) &&
                   measure(compiler, merged, depth)
               ? merged
               : NULL;
}
