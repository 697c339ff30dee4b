#include "base/assets/kinds/scene.h"

uint64_t tdi_scene_key_step(uint64_t parent, const char **path) {
    char name[TDI_MAX_SCENE_NAME + 2];
    size_t length = strcspn(*path, "/"), kept = length < sizeof name ? length : sizeof name - 1;
    memcpy(name, *path, kept);
    name[kept] = '\0';
    *path += length + ((*path)[length] == '/');
    return tdi_scene_key(parent, name);
}

int tdi_scene_entity(const tdi_Scene *scene, uint64_t key) {
    const tdi_SceneEntity *entities = TDI_SLICE_AT(tdi_SceneEntity, scene, scene->entities);
    const uint32_t *order = TDI_SLICE_AT(uint32_t, scene, scene->order);
    for (uint32_t low = 0, high = scene->order.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (entities[order[middle]].key == key)
            return (int)order[middle];
        if (entities[order[middle]].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return -1;
}

const tdi_SceneLink *tdi_scene_link(const tdi_Scene *scene, uint64_t name) {
    const tdi_SceneLink *links = TDI_SLICE_AT(tdi_SceneLink, scene, scene->links);
    uint32_t count = scene->links.count;
    for (; count > 1; count -= count / 2)
        links += links[count / 2].name <= name ? count / 2 : 0;
    return count && links->name == name ? links : NULL;
}

bool tdi_scene_is_keyword(const char *key) {
    static const char *const keywords[] = {"prefab",     "scene",    "class",   "children",
                                           "properties", "attached", "resident"};
    for (int i = 0; i < TD_COUNT(keywords); i++)
        if (*key == *keywords[i] && strcmp(key, keywords[i]) == 0)
            return true;
    return false;
}

static bool check_entities(const tdi_Scene *scene) {
    const tdi_SceneEntity *entities = TDI_SLICE_AT(tdi_SceneEntity, scene, scene->entities);
    const uint32_t *order = TDI_SLICE_AT(uint32_t, scene, scene->order);
    uint32_t count = scene->entities.count;
    for (uint32_t i = 0; i < count; i++) {
        if (order[i] >= count || (i && entities[order[i]].key <= entities[order[i - 1]].key) ||
            entities[i].key > TDI_ASSET_ID_MASK || entities[i].attachment >= TDI_ATTACHMENTS ||
            td_data_kind(tdi_scene_data(scene, (int)i)) != TD_DATA_RECORD)
            return false;
        int depth = 0;
        for (uint32_t at = i; at; at = entities[at].parent)
            if (entities[at].parent >= at || ++depth > TDI_MAX_SCENE_DEPTH)
                return false;
    }
    return !entities[0].key;
}

static bool check_chunks(const tdi_Scene *scene) {
    const tdi_SceneChunk *chunks = TDI_SLICE_AT(tdi_SceneChunk, scene, scene->chunks);
    for (uint32_t i = 0; i < scene->chunks.count; i++)
        if (!chunks[i].key || chunks[i].key > TDI_ASSET_ID_MASK || chunks[i].file > TDI_ASSET_ID_MASK ||
            tdi_scene_entity(scene, chunks[i].key) >= 0)
            return false;
    return !(scene->chunks.count && scene->is_prefab);
}

static bool check(const tdi_AssetEntry *entry, const void *bytes, size_t size) {
    const tdi_Scene *scene = bytes;
    if (size >= sizeof *scene && scene->version != TDI_SCENE_VERSION)
        return td_error_set("it is a scene of format %u; this engine reads %d", scene->version,
                            TDI_SCENE_VERSION);
    bool fits =
        size >= sizeof *scene && scene->is_prefab == ((const tdi_SceneNote *)entry->note)->is_prefab &&
        scene->entities.count && scene->entities.count <= TDI_MAX_SCENE_ENTITIES &&
        scene->order.count == scene->entities.count &&
        tdi_slice_fits(scene->entities, sizeof(tdi_SceneEntity), size) &&
        tdi_slice_fits(scene->order, sizeof(uint32_t), size) &&
        tdi_slice_fits(scene->links, sizeof(tdi_SceneLink), size) &&
        tdi_slice_fits(scene->chunks, sizeof(tdi_SceneChunk), size) && tdi_slice_fits(scene->tree, 1, size);
    if (fits && !tdi_tree_check(TDI_SLICE_AT(char, scene, scene->tree), scene->tree.count))
        return false;
    return (fits && td_data_key(tdi_scene_data(scene, 0)) && check_entities(scene) && check_chunks(scene)) ||
           td_error_set("its entities are damaged");
}

const tdi_AssetLoader tdi_scene_loader = {"scene", check};
