// Scenes and prefabs from files, and worlds that are streamed in chunks.
//
// A loaded scene is an entity that owns its members: despawning it unloads them. Spawning and loading are
// queued where td_spawn() is, and need no declaration. A map counts as a scene of its tiles and objects.
#pragma once

#include "tandem/data.h"
#include "tandem/transform.h"
#include "tandem/world.h"

/// The component TD_SCENE.
typedef struct td_Scene {
    td_Asset file;
    uint64_t lands;  ///< the tick at whose start its members appear; 0 once they have
    uint64_t leaves; ///< the tick at whose start it is unloaded, or 0
} td_Scene;

/// The component TD_SCENE_MEMBER, of each entity that came from a file. Remove it to keep the entity when its
/// scene goes.
typedef struct td_SceneMember {
    td_Asset file;
    uint64_t key;    ///< a hash of its name; 0 for the root of a prefab
    td_Entity scene; ///< or the root of the prefab
} td_SceneMember;

/// The component TD_SCENE_INDEX: the members of a scene or prefab, dead ones too, by rising key. A prefab
/// that another file holds has one of its unattached entities, if there are any.
typedef struct td_SceneIndex {
    td_List keys;
    td_List entities;
} td_SceneIndex;

/// The message TD_SCENE_LOADED, to the scene: in the tick in which it lands, or after a load at once in the
/// next.
typedef struct td_SceneLoaded {
    td_Asset file;
} td_SceneLoaded;

/// The component TD_STREAM_FOCUS: streamed scenes keep their chunks loaded around this entity. In metres.
typedef struct td_StreamFocus {
    float radius; ///< chunks this close begin to load; default 40
    float margin; ///< and stay until they are this much further; default 8
    float urgent; ///< chunks this close land at once; default 2
} td_StreamFocus;

/// The component TD_STREAM, of a scene that has chunks.
typedef struct td_Stream {
    td_Map memories; ///< of the entities in chunks that have gone
} td_Stream;

/// The component TD_STREAM_CHUNK, of a scene that streaming has loaded.
typedef struct td_StreamChunk {
    td_Vec2 least, most; ///< its bounds, in the streamed scene
    uint64_t stays;      ///< until this tick at least
} td_StreamChunk;

/// Spawns a prefab's entities, or a scene's, and returns the root. `components` are added to the root or
/// replace its own; they end with a zero type, and may be null.
TD_API td_Entity td_spawn_file(td_World *world, td_Asset file, const td_Value *components);
/// `entities` receives the roots, and may be null.
TD_API bool td_spawn_file_many(td_World *world, td_Asset file, int count, td_Entity *entities);

/// Returns the scene, whose members appear at `at`: with a delay of 0 as it does, and otherwise at the start
/// of the tick `delay` ticks from now. They are made ready in the background, and waited for if late.
TD_API td_Entity td_scene_load(td_World *world, td_Asset file, td_Transform at, int delay);

/// Despawns the scene and its members: as td_despawn() does, or at the start of the tick `delay` ticks from
/// now.
TD_API bool td_scene_unload(td_World *world, td_Entity scene, int delay);

/// The living entity with a name such as "guard/sword", below a scene or any of its members; or 0.
TD_API td_Entity td_scene_find(const td_World *world, td_Entity scene, const char *name);

/// What an entity's file says beside its components. It lasts until the tick or frame ends.
typedef struct td_Description {
    const char *name;          ///< "" for the root of a prefab
    const char *kind;          ///< its class, or ""
    const td_Data *properties; ///< a record, or null
} td_Description;

/// False for an entity that is no member of a scene or prefab.
TD_API bool td_scene_describe(const td_World *world, td_Entity entity, td_Description *description);
