// A cooked scene or prefab: its entities, flattened, with their components as data. The cook does not know
// the game's types, so it resolves every text that could name an entity or an asset, as a link.
#pragma once

#include "base/assets/kinds/tree.h"
#include "tandem/maths.h"

#define TDI_SCENE_VERSION 1
#define TDI_MAX_SCENE_ENTITIES (1 << 20)
#define TDI_MAX_SCENE_DEPTH 60 // ancestors of an entity
#define TDI_MAX_SCENE_NAME 255 // bytes
#define TDI_MAX_STREAM_DELAY 3600

// The part of a map's file that is its scene.
#define TDI_MAP_SCENE_PART "scene"

// The root's key is 0. Keys fit in 53 bits.
static inline uint64_t tdi_scene_key(uint64_t parent, const char *name) {
    return tdi_asset_part(parent, name);
}

// Takes the first name off a path such as "guard/sword", and returns its key below `parent`.
uint64_t tdi_scene_key_step(uint64_t parent, const char **path);

typedef enum tdi_Attachment {
    TDI_ATTACHED_UNLESS_BODY,
    TDI_ATTACHED,
    TDI_DETACHED,
    TDI_ATTACHMENTS,
} tdi_Attachment;

// The root comes first, and each parent before its children.
typedef struct tdi_SceneEntity {
    uint64_t key;
    uint32_t parent;
    uint16_t attachment;
    uint16_t is_instance; // of a prefab's file
} tdi_SceneEntity;

// The target of a reference to an entity that an override has removed, or that lies outside a lone prefab.
#define TDI_LINK_TO_NOBODY UINT64_MAX

typedef struct tdi_SceneLink {
    uint64_t name;
    uint64_t target; // an asset, or an entity's key: in a chunk, perhaps one of the streamed scene
} tdi_SceneLink;

static inline uint64_t tdi_asset_link_name(const char *text) {
    return tdi_asset_part(UINT64_MAX, text);
}

// The same text means another entity in each instance of a prefab, and in each file.
static inline uint64_t tdi_entity_link_name(uint64_t holder, const char *file, const char *text) {
    return tdi_asset_part(tdi_asset_part(holder, file) | UINT64_C(1) << 62, text) | UINT64_C(1) << 63;
}

typedef struct tdi_SceneBounds {
    td_Vec2 least, most;
} tdi_SceneBounds;

// Chunks form a tree: of any range, starting with all, the middle one is the root of the two halves.
typedef struct tdi_SceneChunk {
    uint64_t key;
    td_Asset file;
    td_Vec2 position;
    tdi_SceneBounds bounds;
    tdi_SceneBounds range; // of all that it is the root of
} tdi_SceneChunk;

typedef struct tdi_Scene {
    uint32_t version;
    uint16_t is_prefab;
    uint16_t delay;     // of its chunks, in ticks
    tdi_Slice entities; // tdi_SceneEntity
    tdi_Slice order;    // uint32_t: the entities by rising key
    tdi_Slice links;    // tdi_SceneLink, by rising name
    tdi_Slice chunks;   // tdi_SceneChunk
    // A record with a member for each entity, under its name: its components, and "prefab" (one that code
    // declares), "scene", "class" and "properties".
    tdi_Slice tree;
} tdi_Scene;

typedef struct tdi_SceneNote {
    uint8_t is_prefab;
} tdi_SceneNote;

static inline const td_Data *tdi_scene_data(const tdi_Scene *scene, int entity) {
    return td_data_at(tdi_tree_root(TDI_SLICE_AT(char, scene, scene->tree)), entity);
}

// The number of the entity with that key, or -1.
int tdi_scene_entity(const tdi_Scene *scene, uint64_t key);

// Null if there is none.
const tdi_SceneLink *tdi_scene_link(const tdi_Scene *scene, uint64_t name);

// Whether an entity's key in a file, or in the tree, is other than a component's name.
bool tdi_scene_is_keyword(const char *key);

extern const tdi_AssetLoader tdi_scene_loader;
