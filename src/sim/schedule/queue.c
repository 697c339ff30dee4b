// Queueing effects.
#include "sim/schedule/effects.h"
#include "sim/schedule/system.h"
#include "sim/world/sim.h"

static bool count_against(const td_World *world, int *posted, const TypeInfo *type) {
    int limit = world->sim->options.max_messages;
    if (*posted >= limit)
        return tdi_refuse(world, "one more %s would pass the limit of %d messages a tick (max_messages)",
                          type->name, limit);
    ++*posted;
    return true;
}

bool tdi_count_post(const td_World *world, const TypeInfo *type) {
    Tick *tick = &world->sim->tick;
    return count_against(
        world, world->call ? &tick->lanes[world->call->worker].posted : &tick->posted_outside, type);
}

bool tdi_call_check_thread(const td_World *world) {
    const Tick *tick = &world->sim->tick;
    return world->mode == MODE_EACH || td_jobs_worker(tick->jobs) == world->call->worker ||
           tdi_refuse(
               world,
               "it spawns, changes, sends or prints from inside td_parallel_for(), where the order would be "
               "left to chance; collect results, and act on them after the loop");
}

static Output *output_of(Call *call) {
    if (call->output)
        return call->output;
    Output *output = td_allocate(call->queue, sizeof *output, _Alignof(Output));
    if (!output)
        return NULL;
    _Atomic(Output *) *outputs = &call->system->outputs;
    *output = (Output){.first_block = call->first_block,
                       .next = atomic_load_explicit(outputs, memory_order_relaxed)};
    while (!atomic_compare_exchange_weak_explicit(outputs, &output->next, output, memory_order_relaxed,
                                                  memory_order_relaxed)) {
    }
    return call->output = output;
}

static inline Effect *new_effect(Call *call, size_t extra) {
    return output_of(call) ? td_allocate(call->queue, sizeof(Effect) + extra, 16) : NULL;
}

static inline void enlist(Output *output, EffectList list, Effect *effect) {
    effect->next = NULL;
    *(output->last[list] ? &output->last[list]->next : &output->first[list]) = effect;
    output->last[list] = effect;
}

Effect *tdi_effect_append(const td_World *world, EffectList list, size_t extra) {
    Effect *effect = new_effect(world->call, extra);
    if (effect)
        enlist(world->call->output, list, effect);
    else
        tdi_escalate(world);
    return effect;
}

static bool is_logged(const td_World *world, const Effect *effect) {
    return (effect->kind == EFFECT_SEND || effect->kind == EFFECT_EMIT) &&
           tdi_bus_logs(&world->sim->bus, effect->type);
}

static bool append(const td_World *world, EffectList list, const Effect *effect) {
    Call *call = world->call;
    Effect *copy = new_effect(call, effect->value ? effect->type->size : 0);
    if (!copy || (effect->value && !tdi_value_construct(call->queue, effect->type, copy + 1, effect->value)))
        return tdi_escalate(world);
    *copy = *effect;
    copy->value = effect->value ? copy + 1 : NULL;
    enlist(call->output, list, copy);
    return !is_logged(world, copy) || tdi_remark_queue_passage(world, copy);
}

static bool is_in_batch(const td_World *world, td_Entity entity) {
    const td_Batch *batch = &world->call->batch;
    Slot slot = tdi_store_slot(world->store, entity);
    const Table *table = tdi_store_table_of(world->store, slot);
    return world->mode == MODE_EACH && table->index &&
           (uintptr_t)(table->entities + tdi_slot_row(slot)) - (uintptr_t)batch->entities <
               batch->count * sizeof(td_Entity);
}

bool tdi_effect_submit(td_World *world, const Effect *effect) {
    if (world->call && !tdi_call_check_thread(world))
        return false;
    if (world->before_effect)
        world->before_effect(world, false);
    if (effect->kind >= EFFECT_SEND && !tdi_count_post(world, effect->type))
        return false;
    if (!world->call) {
        tdi_note_edit(world);
        if (is_logged(world, effect))
            tdi_bus_note(world->sim, &(Passage){effect->type, effect->value, effect->entity, "outside"});
        return tdi_effect_apply(world->sim, effect);
    }
    if (effect->kind == EFFECT_SEND)
        return append(world, tdi_handle_is_provisional(effect->entity) ? LIST_HELD : LIST_MESSAGES, effect);
    if (effect->kind == EFFECT_DESPAWN && is_in_batch(world, effect->entity)) {
        world->call->despawned_self = true;
        atomic_bool *any_doomed = &world->sim->tick.any_doomed;
        if (!atomic_load_explicit(any_doomed, memory_order_relaxed))
            atomic_store_explicit(any_doomed, true, memory_order_relaxed);
        if (!append(world, LIST_DOOMED, effect))
            return false;
    }
    return append(world, LIST_CHANGES, effect);
}

// The rows of the matching tables that come before the batch.
static uint64_t rows_before(const Call *call) {
    const Store *store = call->world.store;
    Slot slot = tdi_store_slot(store, call->batch.entities[0]);
    uint64_t rows = tdi_slot_row(slot);
    for (int i = 0; i < call->system->match_of[tdi_slot_table(slot)]; i++)
        rows += store->tables[call->system->matches[i].table]->count;
    return rows;
}

// A provisional handle is a function of the state, not of the thread, and they rise in merge order. Below
// PROVISIONAL_BIT come 6 bits of the time, which give away most that are kept too long, 10 of the system's
// position, and 36 that are shared out evenly among the rows.
static void claim_handles(Call *call) {
    const Sim *sim = call->world.sim;
    bool each = call->world.mode == MODE_EACH;
    uint64_t time = (tdi_clock(&call->world)->tick + sim->tick.substep) & 63;
    uint64_t share = (UINT64_C(1) << 36) / (each ? sim->store.alive : 1);
    call->spawning_rows = call->batch.entities;
    call->next_spawn = PROVISIONAL_BIT | time << 46 | (uint64_t)call->system->position << 36;
    call->next_spawn += each ? rows_before(call) * share : 0;
    call->first_spawn = call->next_spawn;
    call->spawn_end = call->next_spawn + (each ? call->batch.count : 1) * share;
}

td_Entity tdi_queue_next_handle(const td_World *world, td_Entity *end) {
    Call *call = world->call;
    if (!call->spawn_end || call->spawning_rows != call->batch.entities)
        claim_handles(call);
    *end = call->spawn_end;
    return call->next_spawn;
}

static bool admit_spawn(td_World *world, int count) {
    if (!tdi_call_check_thread(world))
        return false;
    if (world->before_effect)
        world->before_effect(world, true);
    int limit = world->store->max_alive;
    if (count > limit - world->sim->tick.lanes[world->call->worker].spawned)
        return tdi_refuse(world, "it spawns more than the limit of %d entities (max_entities)", limit);
    td_Entity end, first = tdi_queue_next_handle(world, &end);
    return (uint64_t)count <= end - first ||
           tdi_refuse(world, "it spawns over 2^36 / %d entities for each that it visits; use a once-system",
                      world->store->alive);
}

Effect *tdi_queue_spawn_with(td_World *world, td_Prefab prefab, int count, td_Entity *entities,
                             size_t extra) {
    Effect *effect = admit_spawn(world, count) ? tdi_effect_append(world, LIST_CHANGES, extra) : NULL;
    if (!effect)
        return NULL;
    Call *call = world->call;
    *effect = (Effect){EFFECT_SPAWN, call->next_spawn, .amount = (uint64_t)count << 32 | prefab};
    call->next_spawn += count;
    world->sim->tick.lanes[call->worker].spawned += count;
    for (int i = 0; entities && i < count; i++)
        entities[i] = effect->entity + i;
    return effect;
}

bool tdi_queue_spawn(td_World *world, td_Prefab prefab, int count, td_Entity *entities) {
    return count ? tdi_queue_spawn_with(world, prefab, count, entities, 0) != NULL : admit_spawn(world, 0);
}

static void join(Output *whole, const Output *part) {
    for (int list = 0; list < LIST_COUNT; list++) {
        if (!part->first[list])
            continue;
        *(whole->last[list] ? &whole->last[list]->next : &whole->first[list]) = part->first[list];
        whole->last[list] = part->last[list];
    }
}

void tdi_output_join(System *system, td_Allocator *scratch, int block_count) {
    Output *parts = atomic_load_explicit(&system->outputs, memory_order_relaxed);
    if (!parts)
        return;
    atomic_store_explicit(&system->outputs, NULL, memory_order_relaxed);
    system->has_output = true;
    if (!parts->next) {
        join(&system->output, parts);
        return;
    }
    Output **by_block = td_allocate(scratch, block_count * sizeof *by_block, _Alignof(Output *));
    if (!by_block) {
        tdi_tick_fail(system->sim, system);
        return;
    }
    memset(by_block, 0, block_count * sizeof *by_block);
    for (Output *part = parts; part; part = part->next)
        by_block[part->first_block] = part;
    for (int block = 0; block < block_count; block++)
        if (by_block[block])
            join(&system->output, by_block[block]);
}
