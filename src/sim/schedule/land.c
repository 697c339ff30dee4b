// Landing effects. Real handles are dealt as the spawns are met, and replace the provisional ones wherever
// the type descriptions say that an entity may stand.
#include "base/profile/zone.h"
#include "sim/scene/hooks.h"
#include "sim/schedule/effects.h"
#include "sim/schedule/system.h"
#include "sim/schedule/watcher.h"
#include "sim/world/hierarchy.h"
#include "sim/world/sim.h"

static bool apply_to_entity(Sim *sim, const Effect *effect) {
    Store *store = &sim->store;
    switch (effect->kind) {
    case EFFECT_DESPAWN:
        tdi_entity_despawn(store, effect->entity);
        return true;
    case EFFECT_ADD:
        return tdi_entity_add(store, effect->entity, effect->type, effect->value);
    case EFFECT_REMOVE:
        return tdi_store_remove(store, tdi_handle_index(effect->entity), effect->type);
    case EFFECT_SET_PARENT:
        return (effect->amount && !tdi_store_alive(store, effect->amount)) ||
               tdi_entity_set_parent(store, effect->entity, effect->amount);
    case EFFECT_UNLOAD: {
        td_Scene *scene = tdi_store_get_mut(store, effect->entity, TD_SCENE);
        if (scene)
            scene->leaves = effect->amount;
        return true;
    }
    default:
        return tdi_teleport_mark(sim, effect->entity);
    }
}

bool tdi_effect_apply(Sim *sim, const Effect *effect) {
    const Foundation *foundation = sim->world.foundation;
    const Clock *clock = tdi_clock(&sim->world);
    Timer timer = {.due = effect->amount, .target = effect->entity};
    switch (effect->kind) {
    case EFFECT_SET_SCALE:
        ((Clock *)tdi_store_singleton_mut(&sim->store, foundation->clock))->scale = (uint32_t)effect->amount;
        return true;
    case EFFECT_CANCEL:
        tdi_timer_cancel(sim, effect->type, effect->entity);
        return true;
    case EFFECT_SEND:
        return tdi_mail_post(sim, effect->type, effect->entity, -1, effect->value);
    case EFFECT_SEND_AFTER:
    case EFFECT_SEND_EVERY:
        timer.due += clock->game_time;
        timer.period = effect->kind == EFFECT_SEND_EVERY ? effect->amount : 0;
        return tdi_timer_start(sim, effect->type, TIMER_GAME_TIME, timer, effect->value);
    case EFFECT_SEND_AT:
        return tdi_timer_start(sim, effect->type, TIMER_TICKS, timer, effect->value);
    case EFFECT_TWEEN:
    case EFFECT_TWEEN_STOP:
    case EFFECT_TWEEN_MESSAGE:
        return tdi_tween_apply(sim, effect);
    case EFFECT_ASK:
        return tdi_ask_append(&sim->asks.of_tick, (const Ask *)(effect + 1));
    case EFFECT_EMIT:
        return tdi_events_append(foundation->general, &foundation->schema, &sim->events, effect->type,
                                 clock->tick, effect->value);
    default:
        return !tdi_store_alive(&sim->store, effect->entity) || apply_to_entity(sim, effect);
    }
}

// One call of td_spawn() or td_spawn_many() that has landed.
typedef struct Brood {
    td_Entity first;  // provisional
    int count, dealt; // `dealt` is where its real handles begin
} Brood;

typedef struct Landing {
    Sim *sim;
    Brood *broods; // in the order of their provisional handles
    td_Entity *dealt;
    int brood_count, dealt_count;
} Landing;

// One that was kept from an earlier landing becomes null.
static void resolve(td_Entity *entity, void *user) {
    if (!tdi_handle_is_provisional(*entity))
        return;
    const Landing *landing = user;
    int low = 0, high = landing->brood_count - 1;
    if (high >= 0 && landing->broods[high].first <= *entity)
        low = high; // most are used straight after their spawn
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (landing->broods[middle].first <= *entity)
            low = middle;
        else
            high = middle - 1;
    }
    Brood brood = landing->brood_count ? landing->broods[low] : (Brood){0};
    *entity = *entity - brood.first < (uint64_t)brood.count
                  ? landing->dealt[brood.dealt + (*entity - brood.first)]
                  : 0;
}

// False for a provisional handle that was kept too long. It counts as dead, where null would mean nobody.
static bool resolve_subject(td_Entity *entity, Landing *landing) {
    td_Entity given = *entity;
    resolve(entity, landing);
    return *entity || !given;
}

static bool land_spawn(Landing *landing, const Effect *effect) {
    Sim *sim = landing->sim;
    TD_ASSERT(landing->broods && landing->dealt);
    const FileSpawn *file = (td_Prefab)effect->amount == FILE_PREFAB ? (const FileSpawn *)(effect + 1) : NULL;
    for (int i = 0; file && i < file->value_count; i++)
        tdi_values_visit_entities(sim->store.schema->types[file->values[i].type],
                                  (void *)file->values[i].value, 1, resolve, landing);
    int count = (int)(effect->amount >> 32);
    td_Entity *dealt = landing->dealt + landing->dealt_count;
    landing->broods[landing->brood_count++] = (Brood){effect->entity, count, landing->dealt_count};
    landing->dealt_count += count;
    if (file)
        return tdi_file_spawn_land(sim, file, count, dealt);
    const Prefab *prefab = &sim->prefabs[(td_Prefab)effect->amount];
    Table *table = sim->store.tables[prefab->table];
    if (count == 1)
        *dealt = tdi_store_spawn_one(&sim->store, table, prefab->values);
    return (count == 1 ? *dealt != 0 : tdi_store_spawn(&sim->store, table, prefab->values, count, dealt)) ||
           td_error_set("td_spawn: %s", td_error());
}

static bool land(Landing *landing, Effect *effect) {
    if (effect->kind == EFFECT_SPAWN)
        return land_spawn(landing, effect);
    if (!resolve_subject(&effect->entity, landing) ||
        (effect->kind == EFFECT_SET_PARENT && !resolve_subject(&effect->amount, landing)))
        return true;
    if (effect->value)
        tdi_values_visit_entities(effect->type, effect->value, 1, resolve, landing);
    return tdi_effect_apply(landing->sim, effect);
}

static bool land_list(Landing *landing, System *const *systems, int count, EffectList list) {
    for (int i = 0; i < count; i++)
        for (Effect *effect = systems[i]->output.first[list]; effect; effect = effect->next)
            if (!land(landing, effect))
                return tdi_tick_fail(landing->sim, systems[i]);
    return true;
}

// A column that holds a provisional handle was written in this tick, so it has its new stamp already.
static void resolve_stored(Landing *landing, const TypeInfo *type) {
    Store *store = &landing->sim->store;
    if (type->role == ROLE_SINGLETON) {
        tdi_values_visit_entities(type, store->singletons[type->index].data, 1, resolve, landing);
        return;
    }
    for (int i = EMPTY_TABLE; i < store->table_count; i++) {
        const Table *table = store->tables[i];
        if (tdi_table_place(table, type->id))
            tdi_values_visit_entities(type, tdi_table_column(table, type->id)->data, table->count, resolve,
                                      landing);
    }
}

// Only a system that spawned, or one that waited for it, can have had a provisional handle.
static void resolve_written(Landing *landing, System *const *systems, int count) {
    SystemSet spawners = {0};
    uint64_t done[TD_MAX_TYPES / 64] = {0};
    for (int i = 0; i < count; i++) {
        const System *system = systems[i];
        const Effect *effect = system->output.first[LIST_CHANGES];
        while (effect && effect->kind != EFFECT_SPAWN)
            effect = effect->next;
        if (effect)
            tdi_system_set_add(&spawners, system->position);
        else if (!tdi_system_sets_meet(&spawners, &system->awaited))
            continue;
        for (int w = 0; w < system->writes.count; w++) {
            const TypeInfo *type = system->writes.types[w];
            if (type->has_entity && !(done[type->id / 64] >> type->id % 64 & 1))
                resolve_stored(landing, type);
            done[type->id / 64] |= UINT64_C(1) << type->id % 64;
        }
    }
}

static void tell_watcher(const Landing *landing, Watcher *watcher) {
    for (int i = 0; i < landing->brood_count; i++) {
        const Brood *brood = &landing->broods[i];
        watcher->spawned(watcher, brood->first, landing->dealt + brood->dealt, brood->count);
    }
}

static bool make_room(Landing *landing) {
    const Tick *tick = &landing->sim->tick;
    size_t spawned = 0;
    for (int i = 0; i < tick->lane_count; i++)
        spawned += tick->lanes[i].spawned;
    if (!spawned)
        return true;
    td_Allocator *scratch = tdi_tick_queue(tick, td_jobs_worker(tick->jobs));
    landing->broods = td_allocate(scratch, spawned * sizeof(Brood), _Alignof(Brood));
    landing->dealt = td_allocate(scratch, spawned * sizeof(td_Entity), _Alignof(td_Entity));
    return (landing->broods && landing->dealt) || tdi_tick_fail(landing->sim, NULL);
}

void tdi_effects_land(Sim *sim, System *const *systems, int count) {
    Tick *tick = &sim->tick;
    bool any = false;
    for (int i = 0; i < count; i++)
        any |= systems[i]->has_output;
    if (!any)
        return;
    TDI_SPAN(TDI_SPAN_SERIAL, "land effects");
    Landing landing = {sim};
    if (!tdi_tick_failed(tick) && make_room(&landing) && land_list(&landing, systems, count, LIST_CHANGES) &&
        land_list(&landing, systems, count, LIST_MESSAGES) &&
        land_list(&landing, systems, count, LIST_HELD) && landing.brood_count)
        resolve_written(&landing, systems, count);
    if (TD_UNLIKELY(tick->watcher) && !tdi_tick_failed(tick))
        tell_watcher(&landing, tick->watcher);

    for (int i = 0; i < count; i++) {
        if (systems[i]->output.first[LIST_REMARKS] && !tdi_remarks_land(sim, systems[i]))
            tdi_tick_fail(sim, systems[i]);
        systems[i]->output = (Output){0};
        systems[i]->has_output = false;
    }
    for (int i = 0; i < tick->lane_count; i++)
        tick->lanes[i].spawned = 0;
}
