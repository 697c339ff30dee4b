#include "sim/scene/cache.h"

#include "base/assets/manager.h"
#include "base/profile/zone.h"
#include "sim/scene/hooks.h"
#include "sim/world/sim.h"

typedef struct SceneCache SceneCache;

// One version of one asset.
typedef struct Version {
    td_Asset id;
    uint64_t hash;
} Version;

typedef struct Entry {
    td_Link link;
    SceneCache *cache;
    Version version;
    tdi_Mutex binding;      // held by whoever binds it, which others wait for
    _Atomic(Bound *) bound; // null until then, and after a failure
    size_t size;            // as it was counted
    td_JobCounter job;
    atomic_bool is_abandoned; // so a job that has yet to run does nothing
    uint64_t used, prepared;  // by the cache's clock
} Entry;

struct SceneCache {
    Vocabulary vocabulary;
    td_Assets *assets;
    tdi_Mutex lock;     // of the next two
    td_HashMap entries; // Entry *, by Version
    td_Link by_use;     // the oldest first
    uint64_t clock;     // counts ticks, whichever way time goes
    atomic_size_t size;
    atomic_bool is_stopping;
    bool is_tolerant;
};

const tdi_AssetEntry *tdi_scene_entry(const td_World *world, td_Asset file) {
    const td_Assets *assets = world->foundation->assets;
    const tdi_AssetEntry *entry = tdi_assets_entry(assets, file);
    const tdi_AssetEntry *scene = entry && entry->kind == TD_ASSET_MAP
                                      ? tdi_assets_entry(assets, tdi_asset_part(file, TDI_MAP_SCENE_PART))
                                      : entry;
    if (scene && scene->kind == TD_ASSET_SCENE)
        return scene;
    if (entry)
        td_error_set("%s is no scene, prefab or map", entry->path);
    else
        td_error_set("the game has no scene @%llx", (unsigned long long)file);
    return NULL;
}

static bool copy_prefabs(const Sim *sim, td_Array *prefabs) {
    for (const Prefab *prefab = sim->prefabs + 1; prefab < sim->prefabs + sim->prefab_count; prefab++) {
        Declared *declared = td_array_push(prefabs, &(Declared){prefab->name});
        if (!declared)
            return false;
        const Table *table = sim->store.tables[prefab->table];
        for (int place = 1; place <= table->column_count; place++) {
            if (!prefab->values[place])
                continue;
            declared->types[declared->count] = table->columns[place].type;
            declared->values[declared->count++] = prefab->values[place];
        }
    }
    return true;
}

static void drop(SceneCache *cache, Entry *entry) {
    td_link_remove(&entry->link);
    td_hash_map_remove(&cache->entries, &entry->version);
    cache->size -= entry->size;
    tdi_bound_free(entry->bound);
    td_release(cache->vocabulary.allocator, entry, sizeof *entry, _Alignof(Entry));
}

static Entry *entry_after(const SceneCache *cache, const Entry *entry) {
    td_Link *link = td_link_next(&cache->by_use, entry ? &entry->link : NULL);
    return link ? TD_LINK_OWNER(link, Entry, link) : NULL;
}

static void destroy(SceneCache *cache) {
    for (Entry *entry; (entry = entry_after(cache, NULL));)
        drop(cache, entry);
    td_hash_map_free(&cache->entries);
    td_array_free(&cache->vocabulary.prefabs);
    td_release(cache->vocabulary.allocator, cache, sizeof *cache, _Alignof(SceneCache));
}

// Systems may come for it side by side.
static SceneCache *cache_of(Sim *sim) {
    SceneCache *cache = sim->scenes;
    if (TD_LIKELY(cache))
        return cache;
    Foundation *foundation = sim->world.foundation;
    td_Allocator *heap = td_memory_allocator(foundation->memory, "scenes");
    SceneCache *made = heap ? td_allocate(heap, sizeof *made, _Alignof(SceneCache)) : NULL;
    if (!made)
        return NULL;
    *made = (SceneCache){{&foundation->schema, heap, td_array(heap, sizeof(Declared))},
                         foundation->assets,
                         .entries = td_hash_map(heap, sizeof(Version), sizeof(Entry *)),
                         .clock = 2};
    if (copy_prefabs(sim, &made->vocabulary.prefabs) &&
        atomic_compare_exchange_strong(&sim->scenes, &cache, made))
        return made;
    destroy(made);
    return cache;
}

const Vocabulary *tdi_scenes_vocabulary(Sim *sim) {
    SceneCache *cache = cache_of(sim);
    return cache ? &cache->vocabulary : NULL;
}

static Entry *add_entry(SceneCache *cache, Version version) {
    Entry *entry = td_allocate(cache->vocabulary.allocator, sizeof *entry, _Alignof(Entry));
    if (entry && td_hash_map_put(&cache->entries, &version, &entry)) {
        *entry = (Entry){.cache = cache, .version = version, .size = sizeof *entry};
        cache->size += entry->size;
        return entry;
    }
    td_release(cache->vocabulary.allocator, entry, sizeof *entry, _Alignof(Entry));
    return NULL;
}

static Entry *use(Sim *sim, td_Asset file) {
    const tdi_AssetEntry *asset = tdi_scene_entry(&sim->world, file);
    SceneCache *cache = asset ? cache_of(sim) : NULL;
    if (!cache)
        return NULL;
    Version version = {asset->id, asset->hash};
    tdi_mutex_lock(&cache->lock);
    Entry **found = td_hash_map_get(&cache->entries, &version);
    Entry *entry = found ? *found : add_entry(cache, version);
    if (entry && entry->used != cache->clock) {
        entry->used = cache->clock;
        if (found)
            td_link_remove(&entry->link);
        td_link_insert_before(&cache->by_use, &entry->link);
    }
    tdi_mutex_unlock(&cache->lock);
    return entry;
}

static void bind(Entry *entry) {
    SceneCache *cache = entry->cache;
    tdi_mutex_lock(&entry->binding);
    const tdi_Asset *asset =
        entry->bound ? NULL : tdi_assets_hold(cache->assets, entry->version.id, TD_ASSET_SCENE);
    // A job may come to it after another version has been mounted.
    Bound *bound =
        asset && asset->entry->hash == entry->version.hash ? tdi_bind(&cache->vocabulary, asset) : NULL;
    tdi_assets_let_go(cache->assets, asset);
    if (bound) {
        entry->size += bound->size;
        cache->size += bound->size;
        entry->bound = bound;
    }
    tdi_mutex_unlock(&entry->binding);
}

static void bind_in_background(void *user) {
    Entry *entry = user;
    if (!entry->cache->is_stopping && !entry->is_abandoned)
        bind(entry);
}

const Bound *tdi_scenes_obtain(Sim *sim, td_Asset file) {
    Entry *entry = use(sim, file);
    if (entry && !entry->bound) {
        TDI_ZONE("wait for scene");
        bind(entry);
    }
    const Bound *bound = entry ? entry->bound : NULL;
    return bound && (entry->cache->is_tolerant || tdi_bound_is_right(bound)) ? bound : NULL;
}

// A failure is met again, and reported, when the scene lands.
void tdi_scenes_prepare(Sim *sim, td_Asset file) {
    Entry *entry = use(sim, file);
    if (!entry || entry->prepared == entry->cache->clock)
        return;
    bool is_new = entry->prepared + 1 < entry->cache->clock;
    entry->prepared = entry->cache->clock;
    entry->is_abandoned = false;
    if (is_new)
        tdi_assets_expect(entry->cache->assets, entry->version.id, TD_PRIORITY_NORMAL);
    const Bound *bound = entry->bound;
    if (is_new && !bound && sim->options.jobs && sim->options.schedule != TD_SCHEDULE_SINGLE)
        td_jobs_submit_background(sim->options.jobs, bind_in_background, entry, &entry->job);
    for (int i = 0; bound && i < bound->nested.count; i++) {
        const td_Scene *nested = tdi_bound_value(bound, ((const int *)bound->nested.items)[i], TD_SCENE);
        tdi_scenes_prepare(sim, nested->file);
    }
}

bool tdi_scenes_tolerate(Sim *sim) {
    SceneCache *cache = cache_of(sim);
    return cache && (cache->is_tolerant = true);
}

// The entry must outlive its job, but jobs that are starved of time must not keep scenes in memory.
static void abandon(SceneCache *cache, Entry *entry) {
    entry->is_abandoned = true;
    if (!entry->bound)
        return;
    tdi_mutex_lock(&entry->binding);
    Bound *bound = atomic_exchange(&entry->bound, NULL);
    entry->size -= bound->size;
    cache->size -= bound->size;
    tdi_mutex_unlock(&entry->binding);
    tdi_bound_free(bound);
}

void tdi_scenes_trim(Sim *sim) {
    SceneCache *cache = sim->scenes;
    if (!cache)
        return;
    cache->clock++;
    for (Entry *entry = entry_after(cache, NULL), *next;
         entry && entry->used + 1 < cache->clock && cache->size > IDLE_SCENES_LIMIT; entry = next) {
        next = entry_after(cache, entry);
        if (td_jobs_done(&entry->job))
            drop(cache, entry);
        else
            abandon(cache, entry);
    }
}

void tdi_scenes_stop(Sim *sim) {
    SceneCache *cache = sim->scenes;
    if (!cache)
        return;
    cache->is_stopping = true;
    for (Entry *entry = NULL; (entry = entry_after(cache, entry));) {
        if (!td_jobs_done(&entry->job))
            td_jobs_wait(sim->options.jobs, &entry->job);
        entry->prepared = 0;
    }
    cache->is_stopping = false;
}

void tdi_scenes_forget(Sim *sim) {
    tdi_scenes_stop(sim);
    if (sim->scenes)
        destroy(sim->scenes);
    sim->scenes = NULL;
}
