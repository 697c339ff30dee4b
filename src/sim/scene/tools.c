#include "sim/scene/tools.h"

#include "base/assets/manager.h"
#include "sim/scene/cache.h"
#include "sim/scene/mistakes.h"
#include "sim/scene/stream.h"
#include "sim/world/sim.h"

#include <stdio.h>

#define EVERYWHERE 1e6F

int tdi_mistakes_add(tdi_Mistakes *mistakes, const char *message) {
    char copy[TD_MAX_ERROR]; // the report may set another message
    snprintf(copy, sizeof copy, "%s", message);
    if (mistakes->report)
        mistakes->report(copy, mistakes->user);
    return ++mistakes->count;
}

void tdi_mistakes_add_all(tdi_Mistakes *mistakes, const Bound *bound) {
    const char *next = bound->mistakes.data;
    for (int i = 0; i < bound->mistake_count; i++, next += strlen(next) + 1)
        tdi_mistakes_add(mistakes, next);
}

td_Entity tdi_scene_start(td_World *world, td_Asset file) {
    return td_spawn_file(world, file, NULL);
}

td_Entity tdi_scene_preview(td_World *world, td_Asset file) {
    td_Entity root = tdi_check_owner(world, __func__) && tdi_scenes_tolerate(world->sim)
                         ? tdi_scene_start(world, file)
                         : 0;
    if (!root || !td_has(world, root, TD_STREAM))
        return root;
    uint64_t tick = tdi_clock(world)->tick + 1;
    return td_add(world, root, TD_STREAM_FOCUS, &(td_StreamFocus){EVERYWHERE, 0, EVERYWHERE}) &&
                   tdi_streams_update(world->sim, tick) && tdi_scenes_settle(world->sim, tick)
               ? root
               : 0;
}

// The search for scenes that hold themselves, or too much.
typedef struct Survey {
    td_World *world;
    td_HashMap sizes; // int64_t by asset: its entities with all that it places, or 0 while it is open
} Survey;

static int64_t survey_scene(Survey *survey, td_Asset file, int depth);

// Returns the entities that they hold, or -1 with a message.
static int64_t survey_placed(Survey *survey, const tdi_Scene *scene, int depth) {
    int64_t size = scene->entities.count;
    for (int i = 1; i < (int)scene->entities.count; i++) {
        const td_Data *path = td_data_member(tdi_scene_data(scene, i), "scene");
        const tdi_SceneLink *link =
            path ? tdi_scene_link(scene, tdi_asset_link_name(td_data_text(path, ""))) : NULL;
        int64_t placed = link ? survey_scene(survey, link->target, depth + 1) : 0;
        size += placed;
        if (placed >= 0 && size > survey->world->store->max_alive)
            placed = td_error_set("with the scenes that it places this holds over %d entities (max_entities)",
                                  survey->world->store->max_alive) -
                     1;
        if (placed < 0)
            return tdi_data_blame(path) - 1;
    }
    return size;
}

static int64_t survey_scene(Survey *survey, td_Asset file, int depth) {
    td_Assets *assets = survey->world->foundation->assets;
    if (!tdi_assets_entry(assets, file))
        return 0; // the cook has reported it
    const tdi_AssetEntry *entry = tdi_scene_entry(survey->world, file);
    const int64_t *known = entry ? td_hash_map_get(&survey->sizes, &entry->id) : NULL;
    if (entry && depth > 1 && ((const tdi_SceneNote *)entry->note)->is_prefab)
        td_error_set("%s is a prefab; use \"prefab\"", entry->path);
    else if (known && !*known)
        td_error_set("%s places itself", entry->path);
    else if (entry && depth > MAX_SCENE_NESTING)
        td_error_set("%s lies more than %d scenes deep", entry->path, MAX_SCENE_NESTING);
    else if (known)
        return *known;
    else if (entry && td_hash_map_put(&survey->sizes, &entry->id, NULL)) {
        const tdi_Asset *asset = tdi_assets_hold(assets, entry->id, TD_ASSET_SCENE);
        int64_t size = asset ? survey_placed(survey, asset->bytes, depth) : -1;
        tdi_assets_let_go(assets, asset);
        *(int64_t *)td_hash_map_get(&survey->sizes, &entry->id) = size;
        return size;
    }
    return -1;
}

static void check_chunks(const td_World *world, const Bound *bound, const char *path,
                         tdi_Mistakes *mistakes) {
    for (int i = 0; i < bound->chunks.count; i++) {
        td_Asset file = ((const tdi_SceneChunk *)bound->chunks.items)[i].file;
        if (!tdi_assets_entry(world->foundation->assets, file))
            continue;
        const tdi_AssetEntry *entry = tdi_scene_entry(world, file);
        if (entry && !((const tdi_SceneNote *)entry->note)->is_prefab && entry->id != bound->file)
            continue;
        if (entry)
            td_error_set("%s is %s", entry->path, entry->id == bound->file ? "the scene itself" : "a prefab");
        td_error_set("%s: a chunk must be another scene or a map, but %s", path, td_error());
        tdi_mistakes_add(mistakes, td_error());
    }
}

int tdi_scene_check(td_World *world, td_Asset file, tdi_SceneReport *report, void *user) {
    tdi_Mistakes mistakes = {report, user};
    const tdi_AssetEntry *entry = tdi_check_owner(world, __func__) ? tdi_scene_entry(world, file) : NULL;
    const Vocabulary *vocabulary = entry ? tdi_scenes_vocabulary(world->sim) : NULL;
    if (!vocabulary)
        return tdi_mistakes_add(&mistakes, td_error());
    const tdi_Asset *asset = tdi_assets_hold(world->foundation->assets, entry->id, TD_ASSET_SCENE);
    Bound *bound = asset ? tdi_bind(vocabulary, asset) : NULL;
    tdi_assets_let_go(world->foundation->assets, asset);
    if (!bound)
        return tdi_mistakes_add(&mistakes, td_error());
    tdi_mistakes_add_all(&mistakes, bound);
    check_chunks(world, bound, entry->path, &mistakes);
    Survey survey = {world, td_hash_map(vocabulary->allocator, sizeof(td_Asset), sizeof(int64_t))};
    if (bound->nested.count && survey_scene(&survey, file, 1) < 0)
        tdi_mistakes_add(&mistakes, td_error());
    td_hash_map_free(&survey.sizes);
    tdi_bound_free(bound);
    return mistakes.count;
}
