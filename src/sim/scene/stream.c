#include "sim/scene/stream.h"

#include "base/profile/zone.h"
#include "sim/scene/cache.h"
#include "sim/world/hierarchy.h"
#include "sim/world/sim.h"

// Ticks between two looks at a chunk that is out of range, but has an entity that is not.
#define STRAY_INTERVAL 16

typedef struct Focus {
    td_StreamFocus range;
    td_Vec2 position;
    td_Vec2 local; // in the streamed scene
} Focus;

typedef struct Streamer {
    Sim *sim;
    Store *store;
    uint64_t tick;
    td_Array foci;
    td_Array near; // const tdi_SceneChunk *: those in range of one focus
    td_Entity scene;
    td_Transform frame;
    const Bound *bound;
} Streamer;

static bool is_within(const Streamer *streamer, const Focus *focus, tdi_SceneBounds bounds, float distance) {
    td_Vec2 nearest = {td_minf(td_maxf(focus->local.x, bounds.least.x), bounds.most.x),
                       td_minf(td_maxf(focus->local.y, bounds.least.y), bounds.most.y)};
    td_Vec2 gap = td_vec2_mul(td_vec2_sub(nearest, focus->local), streamer->frame.scale);
    return td_vec2_dot(gap, gap) <= distance * distance;
}

static bool search(Streamer *streamer, const Focus *focus, const tdi_SceneChunk *chunks, int count) {
    if (!count || !is_within(streamer, focus, chunks[count / 2].range, focus->range.radius))
        return true;
    const tdi_SceneChunk *middle = chunks + count / 2;
    return search(streamer, focus, chunks, count / 2) &&
           (!is_within(streamer, focus, middle->bounds, focus->range.radius) ||
            td_array_push(&streamer->near, &middle)) &&
           search(streamer, focus, middle + 1, count - count / 2 - 1);
}

// Chunks may stream in turn, and a ring of those would grow in every tick.
static bool check_ring(const Streamer *streamer, const tdi_SceneChunk *listed) {
    const td_World *world = &streamer->sim->world;
    td_Entity at = streamer->scene;
    for (int depth = 0; at && depth <= MAX_SCENE_NESTING; depth++) {
        const td_Scene *state = tdi_store_get(streamer->store, at, TD_SCENE);
        const td_SceneMember *member = tdi_store_get(streamer->store, at, TD_SCENE_MEMBER);
        const tdi_AssetEntry *entry =
            state && state->file == listed->file ? tdi_scene_entry(world, state->file) : NULL;
        if (entry)
            return td_error_set("%s is a chunk of itself, by way of %s", entry->path,
                                tdi_scene_entry(world, streamer->bound->file)->path);
        at = member && member->scene != at ? member->scene : 0;
    }
    return true;
}

static bool request(const Streamer *streamer, const tdi_SceneChunk *listed, uint64_t lands) {
    Store *store = streamer->store;
    const TypeInfo *const *types = store->schema->types;
    td_Entity chunk = tdi_scene_create(streamer->sim, listed->file, lands);
    td_Transform at = tdi_transform_lift(streamer->frame, td_transform_at(listed->position));
    return chunk && tdi_entity_add(store, chunk, types[TD_TRANSFORM], &at) &&
           tdi_entity_add(store, chunk, types[TD_SCENE_MEMBER],
                          &(td_SceneMember){streamer->bound->file, listed->key, streamer->scene}) &&
           tdi_entity_add(store, chunk, types[TD_STREAM_CHUNK],
                          &(td_StreamChunk){listed->bounds.least, listed->bounds.most}) &&
           tdi_member_enlist(store, streamer->scene, listed->key, chunk);
}

static const td_Scene *state_of(const Streamer *streamer, const tdi_SceneChunk *listed) {
    return tdi_store_get(streamer->store, tdi_member_by_key(streamer->store, streamer->scene, listed->key),
                         TD_SCENE);
}

// A focus that stands by a chunk that nobody has asked for has just begun or jumped, and gets all at once.
// Otherwise those that are asked for together land a tick apart.
static bool gather(Streamer *streamer, const Focus *focus) {
    const Bound *bound = streamer->bound;
    streamer->near.count = 0;
    if (!search(streamer, focus, bound->chunks.items, bound->chunks.count))
        return false;
    const tdi_SceneChunk *const *near = streamer->near.items;
    bool has_jumped = !bound->delay;
    for (int i = 0; !has_jumped && i < streamer->near.count; i++)
        has_jumped =
            is_within(streamer, focus, near[i]->bounds, focus->range.urgent) && !state_of(streamer, near[i]);
    for (int i = 0, asked = 0; i < streamer->near.count; i++) {
        const td_Scene *state = state_of(streamer, near[i]);
        if (!state) {
            uint64_t delay = has_jumped ? 0 : (uint64_t)(bound->delay + asked++ % bound->delay);
            if (!check_ring(streamer, near[i]) || !request(streamer, near[i], streamer->tick + delay))
                return false;
        } else if (state->lands &&
                   (has_jumped || is_within(streamer, focus, near[i]->bounds, focus->range.urgent))) {
            td_Entity chunk = tdi_member_by_key(streamer->store, streamer->scene, near[i]->key);
            ((td_Scene *)tdi_store_get_mut(streamer->store, chunk, TD_SCENE))->lands = streamer->tick;
        }
    }
    return true;
}

static bool is_in_range(const Streamer *streamer, const td_StreamChunk *chunk) {
    const Focus *foci = streamer->foci.items;
    for (int i = 0; i < streamer->foci.count; i++)
        if (is_within(streamer, &foci[i], (tdi_SceneBounds){chunk->least, chunk->most},
                      foci[i].range.radius + foci[i].range.margin))
            return true;
    return false;
}

// Whether one of its entities has followed a focus.
static bool has_stray(const Streamer *streamer, td_Entity scene, int depth) {
    const Store *store = streamer->store;
    const td_SceneIndex *index =
        depth <= MAX_SCENE_NESTING ? tdi_store_get(store, scene, TD_SCENE_INDEX) : NULL;
    const Focus *foci = streamer->foci.items;
    for (int i = 0; i < tdi_index_count(index); i++) {
        td_Entity entity = ((const td_Entity *)index->entities.items)[i];
        const td_Transform *own = tdi_store_get(store, entity, TD_TRANSFORM);
        bool is_free = own && !tdi_store_get(store, entity, TD_PARENT);
        for (int k = 0; is_free && k < streamer->foci.count; k++) {
            td_Vec2 gap = td_vec2_sub(own->position, foci[k].position);
            if (td_vec2_dot(gap, gap) <= foci[k].range.radius * foci[k].range.radius &&
                tdi_is_member(store, scene, entity))
                return true;
        }
        if (has_stray(streamer, entity, depth + 1))
            return true;
    }
    return false;
}

bool tdi_chunk_unload(Store *store, td_Entity chunk) {
    TDI_ZONE("unload chunk");
    if (!tdi_chunk_remember(store, chunk))
        return false;
    td_SceneMember member = *(const td_SceneMember *)tdi_store_get(store, chunk, TD_SCENE_MEMBER);
    tdi_member_strike(store, member.scene, member.key);
    tdi_entity_despawn(store, chunk);
    return true;
}

static bool let_go(const Streamer *streamer, const td_Array *chunks) {
    Store *store = streamer->store;
    for (int i = 0; i < chunks->count; i++) {
        td_Entity chunk = ((const td_Entity *)chunks->items)[i];
        const td_StreamChunk *state = tdi_store_get(store, chunk, TD_STREAM_CHUNK);
        if (!tdi_is_member(store, streamer->scene, chunk) || state->stays > streamer->tick ||
            is_in_range(streamer, state))
            continue;
        if (has_stray(streamer, chunk, 1))
            ((td_StreamChunk *)tdi_store_get_mut(store, chunk, TD_STREAM_CHUNK))->stays =
                streamer->tick + STRAY_INTERVAL;
        else if (!tdi_chunk_unload(store, chunk))
            return false;
    }
    return true;
}

static bool update(Streamer *streamer, td_Entity scene, const td_Array *chunks) {
    const td_Scene *state = tdi_store_get(streamer->store, scene, TD_SCENE);
    const td_Transform *frame = tdi_frame_of(streamer->store, scene, TD_TRANSFORM);
    if (!state || !tdi_store_get(streamer->store, scene, TD_SCENE_INDEX))
        return true;
    streamer->scene = scene;
    streamer->frame = frame ? *frame : td_transform_at((td_Vec2){0});
    streamer->bound = tdi_scenes_obtain(streamer->sim, state->file);
    Focus *foci = streamer->foci.items;
    for (int i = 0; i < streamer->foci.count; i++) {
        td_Vec2 turned =
            td_vec2_rotate(td_vec2_sub(foci[i].position, streamer->frame.position), -streamer->frame.angle);
        foci[i].local = (td_Vec2){turned.x / streamer->frame.scale.x, turned.y / streamer->frame.scale.y};
    }
    bool done = streamer->bound && let_go(streamer, chunks);
    for (int i = 0; done && tdi_store_alive(streamer->store, scene) && i < streamer->foci.count; i++)
        done = gather(streamer, &foci[i]);
    return done;
}

static bool list_foci(Streamer *streamer, td_Array *entities) {
    if (!tdi_collect(streamer->store, TD_STREAM_FOCUS, entities))
        return false;
    for (td_Entity entity; td_array_pop(entities, &entity);) {
        const td_Transform *pose = tdi_frame_of(streamer->store, entity, TD_TRANSFORM);
        td_StreamFocus range =
            *(const td_StreamFocus *)tdi_store_get(streamer->store, entity, TD_STREAM_FOCUS);
        if (pose && !td_array_push(&streamer->foci, &(Focus){range, pose->position}))
            return false;
    }
    return true;
}

bool tdi_streams_update(Sim *sim, uint64_t tick) {
    td_Allocator *heap = sim->world.foundation->general;
    td_Array scenes = td_array(heap, sizeof(td_Entity)), chunks = scenes;
    bool done = tdi_collect(&sim->store, TD_STREAM, &scenes);
    if (!scenes.count)
        return done;
    TDI_ZONE("stream");
    Streamer streamer = {sim, &sim->store, tick, td_array(heap, sizeof(Focus)),
                         td_array(heap, sizeof(tdi_SceneChunk *))};
    done = done && list_foci(&streamer, &chunks) && tdi_collect(&sim->store, TD_STREAM_CHUNK, &chunks);
    // Without a focus, as while a player waits to respawn, all stays as it is.
    for (int i = 0; done && streamer.foci.count && i < scenes.count; i++)
        done = update(&streamer, ((const td_Entity *)scenes.items)[i], &chunks);
    td_array_free(&streamer.foci);
    td_array_free(&streamer.near);
    td_array_free(&chunks);
    td_array_free(&scenes);
    return done;
}
