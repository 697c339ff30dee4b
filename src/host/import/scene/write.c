// Writing some of a scene's entities as one product.
#include "host/cook/rules.h"
#include "host/import/scene/compiler.h"

#include <stdlib.h>

typedef struct KnownText {
    td_Asset asset; // 0 if it names none
    int linked_in;  // the last product that got its link
} KnownText;

typedef struct Links {
    td_Array all;     // tdi_SceneLink
    td_HashMap needs; // a set of td_Asset
} Links;

static td_Asset written_id(const char *text) {
    size_t digits = *text == '@' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    return digits && digits <= 16 && !text[digits + 1] ? strtoull(text + 1, NULL, 16) & TDI_ASSET_ID_MASK : 0;
}

// A door that names the next level should not bring all of that level's pictures.
static bool is_seen_with_holder(const tdi_Node *node, const char *text) {
    bool may_be_map = *text == '@' || tdi_path_ends_with(text, ".tmx") || tdi_path_ends_with(text, ".tmj");
    return may_be_map ? node->key && (strcmp(node->key, "map") == 0 || strcmp(node->key, "image") == 0)
                      : !tdi_path_ends_with(text, ".scene.json");
}

// With `must_exist`, text that names no file is an error of the cook.
static const KnownText *link_asset(Compiler *compiler, Links *links, tdi_Mention mention, bool must_exist) {
    uint64_t name = tdi_asset_link_name(mention.text);
    KnownText *known = td_hash_map_get(&compiler->assets, &name);
    if (!known || (must_exist && !known->asset)) {
        td_Asset asset = compiler->is_generated ? written_id(mention.text) : 0;
        if (!asset)
            asset = must_exist ? tdi_cooking_refer(compiler->cooking, mention, TDI_BOND_SHIPS)
                               : tdi_cooking_refer_if_path(compiler->cooking, mention.origin, mention.text);
        known = td_hash_map_put(&compiler->assets, &name, &(KnownText){asset});
    }
    if (!known || !known->asset || known->linked_in == compiler->products)
        return known;
    known->linked_in = compiler->products;
    return td_array_push(&links->all, &(tdi_SceneLink){name, known->asset}) ? known : NULL;
}

static bool link_text(Compiler *compiler, int entity, const tdi_Node *node, const char *text, void *user) {
    Links *links = user;
    int target = tdi_resolve_name(compiler, entity, node->origin.file, text);
    if (target != NAMES_NOTHING) {
        tdi_SceneLink link = {tdi_entity_link_name(tdi_flat(compiler, entity)->key, node->origin.file, text),
                              target == NAMES_NOBODY ? TDI_LINK_TO_NOBODY : tdi_flat(compiler, target)->key};
        if (!td_array_push(&links->all, &link))
            return false;
    }
    if (!strpbrk(text, ".@") && (target != NAMES_NOTHING || !strpbrk(text, "/\\")))
        return true;
    const KnownText *known = link_asset(compiler, links, (tdi_Mention){node->origin, text}, false);
    return known && (!known->asset || !is_seen_with_holder(node, text) ||
                     td_hash_map_put(&links->needs, &known->asset, NULL));
}

static bool link_placed_scene(Compiler *compiler, Links *links, const tdi_Node *scene) {
    if (!scene || scene->kind != TD_DATA_TEXT)
        return true;
    const KnownText *known = link_asset(compiler, links, (tdi_Mention){scene->origin, scene->text}, true);
    if (known && known->asset == tdi_cooking_id(compiler->cooking)) {
        td_error_set("%s places itself", compiler->open[0]);
        tdi_origin_blame(scene->origin);
        tdi_compiler_report(compiler);
    }
    if (!known || !known->asset)
        return known;
    bool is_map = !tdi_path_ends_with(scene->text, ".scene.json");
    td_Asset needed = is_map ? tdi_asset_part(known->asset, TDI_MAP_SCENE_PART) : known->asset;
    return td_hash_map_put(&links->needs, &needed, NULL);
}

static int compare_links(const void *a, const void *b, void *user) {
    (void)user;
    uint64_t first = ((const tdi_SceneLink *)a)->name, second = ((const tdi_SceneLink *)b)->name;
    return (first > second) - (first < second);
}

static int compare_keys(const void *a, const void *b, void *user) {
    const tdi_SceneEntity *entities = user;
    uint64_t first = entities[*(const uint32_t *)a].key, second = entities[*(const uint32_t *)b].key;
    return (first > second) - (first < second);
}

// A chunk's root is bare: the scene's own properties stay with the scene.
static bool is_bare(const Product *product, int number) {
    return !number && product->is_chunk;
}

static bool write_links(Compiler *compiler, const Product *product, Links *links) {
    for (int i = 0; i < product->count; i++) {
        int number = product->entities[i];
        if (!is_bare(product, number) &&
            (!tdi_visit_texts(compiler, number, link_text, links) ||
             !link_placed_scene(compiler, links,
                                tdi_node_get(tdi_flat(compiler, number)->merged->values, "scene"))))
            return false;
    }
    return !links->all.count ||
           td_sort(links->all.items, links->all.count, sizeof(tdi_SceneLink), compare_links, NULL);
}

static bool write_entities(Compiler *compiler, const Product *product, tdi_Scene *scene,
                           tdi_TextBuilder *blob) {
    size_t count = (size_t)product->count;
    td_Allocator *arena = compiler->arena;
    tdi_SceneEntity *entities = td_allocate(arena, count * sizeof *entities, 8);
    uint32_t *order = td_allocate(arena, count * sizeof *order, 8);
    tdi_Node *records = td_allocate(arena, count * sizeof *records, 8);
    tdi_Node root = {TD_DATA_RECORD, tdi_flat(compiler, 0)->merged->node.origin};
    if (!entities || !order || !records || !tdi_node_reserve(arena, &root, product->count))
        return false;
    for (int i = 0; i < product->count; i++) {
        int number = product->entities[i];
        const Flat *flat = tdi_flat(compiler, number);
        // A product holds all or nothing of each top entity, so distances within one stay as they are.
        int parent = flat->parent ? i - (number - flat->parent) : 0;
        entities[i] = (tdi_SceneEntity){flat->key, (uint32_t)parent, (uint16_t)flat->merged->attachment,
                                        flat->merged->files != NULL};
        order[i] = (uint32_t)i;
        records[i] = *flat->merged->values;
        records[i].key = flat->merged->node.key;
        records[i].origin = flat->merged->node.origin;
        records[i].count = is_bare(product, number) ? 0 : records[i].count;
        root.items[root.count++] = &records[i];
    }
    td_sort(order, product->count, sizeof *order, compare_keys, entities);
    scene->entities = tdi_blob_add(blob, entities, count, sizeof *entities);
    scene->order = tdi_blob_add(blob, order, count, sizeof *order);
    return tdi_node_write(&root, blob, &scene->tree);
}

static td_Asset emit(Compiler *compiler, const Product *product, const Links *links, tdi_TextBuilder *blob) {
    tdi_Scene scene = {TDI_SCENE_VERSION, compiler->is_prefab, (uint16_t)product->delay};
    tdi_blob_add(blob, &scene, 1, sizeof scene);
    scene.links = tdi_blob_add(blob, links->all.items, (size_t)links->all.count, sizeof(tdi_SceneLink));
    if (product->chunks)
        scene.chunks = tdi_blob_add(blob, product->chunks->items, (size_t)product->chunks->count,
                                    sizeof(tdi_SceneChunk));
    if (!write_entities(compiler, product, &scene, blob) || blob->failed)
        return 0;
    memcpy(blob->data, &scene, sizeof scene);
    uint8_t note[TDI_ASSET_NOTE_SIZE] = {[offsetof(tdi_SceneNote, is_prefab)] = compiler->is_prefab};
    return tdi_cooking_emit(compiler->cooking, &(tdi_Product){.part = product->part,
                                                              .kind = TD_ASSET_SCENE,
                                                              .bytes = blob->data,
                                                              .size = blob->length,
                                                              .note = note,
                                                              .needs = links->needs.keys.items,
                                                              .need_count = links->needs.keys.count});
}

td_Asset tdi_write_product(Compiler *compiler, const Product *product) {
    td_Allocator *heap = td_system_allocator();
    if (!compiler->products++)
        compiler->assets = td_hash_map(compiler->arena, sizeof(uint64_t), sizeof(KnownText));
    Links links = {td_array(heap, sizeof(tdi_SceneLink)), td_hash_map(heap, sizeof(td_Asset), 0)};
    tdi_TextBuilder blob = {heap};
    td_Asset id = write_links(compiler, product, &links) ? emit(compiler, product, &links, &blob) : 0;
    tdi_text_free(&blob);
    td_array_free(&links.all);
    td_hash_map_free(&links.needs);
    return id;
}
