// Landing effects. Real handles are dealt as the spawns are met, and replace the provisional ones wherever
// the type descriptions say that an entity may stand.
#include "sim/schedule/effects.h"
#include "sim/schedule/system.h"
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
    case EFFECT_EMIT:
        return tdi_events_append(foundation->general, &foundation->schema, &sim->events, effect->type,
                                 clock->tick, effect->value);
    default:
        return !tdi_store_alive(&sim->store, effect->entity) || apply_to_entity(sim, effect);
    }
}

// Where the real handle for a provisional one goes, or null for one kept from an earlier landing.
static td_Entity *dealt_for(const Tick *tick, td_Entity provisional) {
    int worker = tdi_provisional_worker(provisional);
    uint32_t number = tdi_handle_index(provisional);
    bool current = worker < tick->lane_count && number < (uint32_t)tick->lanes[worker].spawned &&
                   provisional == tdi_provisional(tick, worker, (int)number);
    return current ? &tick->lanes[worker].dealt[number] : NULL;
}

static void resolve(td_Entity *entity, void *tick) {
    if (tdi_handle_is_provisional(*entity)) {
        const td_Entity *dealt = dealt_for(tick, *entity);
        *entity = dealt ? *dealt : 0;
    }
}

// False for a provisional handle that was kept too long. It counts as dead, where null would mean nobody.
static bool resolve_subject(td_Entity *entity, Tick *tick) {
    td_Entity given = *entity;
    resolve(entity, tick);
    return *entity || !given;
}

static bool land_spawn(Sim *sim, const Effect *effect) {
    const Prefab *prefab = &sim->prefabs[(td_Prefab)effect->amount];
    Table *table = sim->store.tables[prefab->table];
    int count = (int)(effect->amount >> 32);
    td_Entity *dealt = dealt_for(&sim->tick, effect->entity);
    if (count == 1)
        *dealt = tdi_store_spawn_one(&sim->store, table, prefab->values);
    return (count == 1 ? *dealt != 0 : tdi_store_spawn(&sim->store, table, prefab->values, count, dealt)) ||
           td_error_set("td_spawn: %s", td_error());
}

static bool land(Sim *sim, Effect *effect) {
    if (effect->kind == EFFECT_SPAWN)
        return land_spawn(sim, effect);
    if (!resolve_subject(&effect->entity, &sim->tick) ||
        (effect->kind == EFFECT_SET_PARENT && !resolve_subject(&effect->amount, &sim->tick)))
        return true;
    if (effect->value)
        tdi_values_visit_entities(effect->type, effect->value, 1, resolve, &sim->tick);
    return tdi_effect_apply(sim, effect);
}

static bool land_list(Sim *sim, System *const *systems, int count, EffectList list) {
    for (int i = 0; i < count; i++)
        for (Effect *effect = systems[i]->output.first[list]; effect; effect = effect->next)
            if (!land(sim, effect))
                return tdi_tick_fail(sim, systems[i]);
    return true;
}

// A column that holds a provisional handle was written in this tick, so it has its new stamp already.
static void resolve_stored(Sim *sim, const TypeInfo *type) {
    Store *store = &sim->store;
    if (type->role == ROLE_SINGLETON) {
        tdi_values_visit_entities(type, store->singletons[type->index].data, 1, resolve, &sim->tick);
        return;
    }
    for (int i = EMPTY_TABLE; i < store->table_count; i++) {
        const Table *table = store->tables[i];
        if (tdi_table_place(table, type->id))
            tdi_values_visit_entities(type, tdi_table_column(table, type->id)->data, table->count, resolve,
                                      &sim->tick);
    }
}

// Only a system that spawned, or one that waited for it, can have had a provisional handle.
static void resolve_written(Sim *sim, System *const *systems, int count) {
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
                resolve_stored(sim, type);
            done[type->id / 64] |= UINT64_C(1) << type->id % 64;
        }
    }
}

// Makes room for the real handles. Returns 1 if there will be any, 0 if not, and -1 on failure.
static int prepare_lanes(Tick *tick, td_Allocator *scratch) {
    int spawned = 0;
    for (Lane *lane = tick->lanes; lane < tick->lanes + tick->lane_count; lane++) {
        if (!lane->spawned)
            continue;
        lane->dealt = td_allocate(scratch, lane->spawned * sizeof(td_Entity), _Alignof(td_Entity));
        if (!lane->dealt)
            return -1;
        memset(lane->dealt, 0, lane->spawned * sizeof(td_Entity));
        spawned = 1;
    }
    return spawned;
}

void tdi_effects_land(Sim *sim, System *const *systems, int count) {
    Tick *tick = &sim->tick;
    bool any = false;
    for (int i = 0; i < count; i++)
        any |= systems[i]->has_output;
    if (!any)
        return;
    int spawned =
        tdi_tick_failed(tick) ? 0 : prepare_lanes(tick, tdi_tick_queue(tick, td_jobs_worker(tick->jobs)));
    if (spawned < 0)
        tdi_tick_fail(sim, NULL);
    if (!tdi_tick_failed(tick) && land_list(sim, systems, count, LIST_CHANGES) &&
        land_list(sim, systems, count, LIST_MESSAGES) && land_list(sim, systems, count, LIST_HELD) && spawned)
        resolve_written(sim, systems, count);

    for (int i = 0; i < count; i++) {
        systems[i]->output = (Output){0};
        systems[i]->has_output = false;
    }
    for (int i = 0; i < tick->lane_count; i++)
        tick->lanes[i].spawned = 0;
    tick->landings++;
}
