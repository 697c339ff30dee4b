#include "sim/scene/types.h"

#include "sim/world/sim.h"
#include "tandem/scene.h"

static bool declare_kept(td_World *world, td_Type id, const td_TypeDef *def) {
    TypeInfo *type = tdi_declare(world->sim, def, ROLE_COMPONENT, false);
    if (!type)
        return false;
    type->managed = true;
    world->sim->all_access[type->id] = ACCESS_GET;
    return type->id == id;
}

static bool declare_scenes(td_World *world) {
    static const td_Field scene[] = {
        TD_FIELD(td_Scene, file, TD_ASSET),
        TD_FIELD(td_Scene, lands, TD_U64),
        TD_FIELD(td_Scene, leaves, TD_U64),
        {0},
    };
    static const td_Field member[] = {
        TD_FIELD(td_SceneMember, file, TD_ASSET),
        TD_FIELD(td_SceneMember, key, TD_U64),
        TD_FIELD(td_SceneMember, scene, TD_ENTITY),
        {0},
    };
    static const td_Field loaded[] = {TD_FIELD(td_SceneLoaded, file, TD_ASSET), {0}};
    td_Type keys = td_list_of(world, TD_U64), entities = td_list_of(world, TD_ENTITY);
    const td_Field index[] = {
        TD_FIELD(td_SceneIndex, keys, keys), TD_FIELD(td_SceneIndex, entities, entities), {0}};
    return declare_kept(world, TD_SCENE, &(td_TypeDef){"Scene", sizeof(td_Scene), scene}) &&
           declare_kept(world, TD_SCENE_MEMBER,
                        &(td_TypeDef){"SceneMember", sizeof(td_SceneMember), member}) &&
           declare_kept(world, TD_SCENE_INDEX, &(td_TypeDef){"SceneIndex", sizeof(td_SceneIndex), index}) &&
           td_message(world, &(td_TypeDef){"SceneLoaded", sizeof(td_SceneLoaded), loaded}) == TD_SCENE_LOADED;
}

static bool declare_streams(td_World *world) {
    static const td_Field focus[] = {
        TD_FIELD(td_StreamFocus, radius, TD_F32, "40", "0..1e6"),
        TD_FIELD(td_StreamFocus, margin, TD_F32, "8", "0..1e6"),
        TD_FIELD(td_StreamFocus, urgent, TD_F32, "2", "0..1e6"),
        {0},
    };
    static const td_Field chunk[] = {
        TD_FIELD(td_StreamChunk, least, TD_VEC2),
        TD_FIELD(td_StreamChunk, most, TD_VEC2),
        TD_FIELD(td_StreamChunk, stays, TD_U64),
        {0},
    };
    const td_Field stream[] = {TD_FIELD(td_Stream, memories, td_map_of(world, TD_U64, TD_TEXT)), {0}};
    return td_component(world, &(td_TypeDef){"StreamFocus", sizeof(td_StreamFocus), focus}) ==
               TD_STREAM_FOCUS &&
           declare_kept(world, TD_STREAM, &(td_TypeDef){"Stream", sizeof(td_Stream), stream}) &&
           declare_kept(world, TD_STREAM_CHUNK,
                        &(td_TypeDef){"StreamChunk", sizeof(td_StreamChunk), chunk}) &&
           td_component(world, &(td_TypeDef){"Remembered"}) == TD_REMEMBERED &&
           td_component(world, &(td_TypeDef){"Respawns"}) == TD_RESPAWNS;
}

bool tdi_scene_declare_types(td_World *world) {
    return declare_scenes(world) && declare_streams(world);
}
