// Scenes that wait for a tick. The world holds each request, as a scene without members; the work under way
// is only a cache, so a restore needs no more than a fresh look at the requests.
#include "sim/scene/cache.h"
#include "sim/scene/hooks.h"
#include "sim/scene/stream.h"
#include "sim/world/hierarchy.h"
#include "sim/world/sim.h"

// Those that go make room for those that come.
bool tdi_scenes_settle(Sim *sim, uint64_t tick) {
    td_Array scenes = td_array(sim->world.foundation->general, sizeof(td_Entity));
    bool done = tdi_collect(&sim->store, TD_SCENE, &scenes);
    const td_Entity *entities = scenes.items;
    for (int i = 0; done && i < scenes.count; i++) {
        const td_Scene *state = tdi_store_get(&sim->store, entities[i], TD_SCENE);
        if (state && state->leaves && state->leaves <= tick)
            tdi_entity_despawn(&sim->store, entities[i]);
    }
    for (int i = 0; done && i < scenes.count; i++) {
        const td_Scene *state = tdi_store_get(&sim->store, entities[i], TD_SCENE);
        if (state && state->lands && state->lands <= tick)
            done = tdi_scene_land(sim, entities[i]);
    }
    td_array_free(&scenes);
    return done;
}

bool tdi_scenes_begin_tick(Sim *sim) {
    if (!sim->world.foundation->assets)
        return true;
    uint64_t tick = tdi_clock(&sim->world)->tick;
    tdi_scenes_trim(sim);
    return tdi_streams_update(sim, tick) && tdi_scenes_settle(sim, tick);
}

void tdi_scenes_sync(Sim *sim) {
    for (int i = EMPTY_TABLE; sim->world.foundation->assets && i < sim->store.table_count; i++) {
        const Table *table = sim->store.tables[i];
        const td_Scene *scenes = (const td_Scene *)tdi_table_column(table, TD_SCENE)->data;
        for (int row = 0; scenes && row < table->count; row++)
            if (scenes[row].lands)
                tdi_scenes_prepare(sim, scenes[row].file);
    }
}
