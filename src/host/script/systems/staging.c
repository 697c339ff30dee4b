#include "host/script/systems/staging.h"

#include "host/script/systems/system.h"
#include "host/script/vm/natives.h"
#include "sim/schedule/system.h"
#include "sim/world/sim.h"
#include "tandem/scene.h"

// lua/effects/staging.lua repeats these.
typedef enum StagedAction {
    STAGED_SPAWN, // `type` is the prefab
    STAGED_ADD,
    STAGED_ADD_TO_SPAWNED,
    STAGED_SEND,
    STAGED_EMIT,
    STAGED_SEND_AFTER,
    STAGED_SEND_EVERY,
    STAGED_SEND_AT,
    STAGED_REQUEST,
    STAGED_SPAWN_FILE, // `amount` is the asset
} StagedAction;

typedef struct Staged {
    uint32_t action, size; // of the record, with any value that follows it
    td_Type type;
    double entity, amount;
    const void *value; // null where the value follows
} Staged;

static void flush_for_world(const td_World *world, bool is_spawn) {
    tdi_Vm *vm = (tdi_Vm *)((char *)world->refused - offsetof(tdi_Vm, state.refused));
    tdi_staging_flush(vm);
    // That spawn takes a handle that Lua would deal again.
    if (is_spawn)
        vm->state.spawn_end = 0;
}

static void offer_handles(tdi_Vm *vm) {
    td_Entity end, first = tdi_queue_next_handle(&vm->world, &end);
    vm->state.next_spawn = (double)first;
    vm->state.spawn_end = (double)end;
}

void tdi_staging_begin(tdi_Vm *vm) {
    tdi_VmState *state = &vm->state;
    state->staged_end = state->staged;
    state->next_spawn = state->spawn_end = 0;
    vm->world.before_effect = flush_for_world;
    if (vm->system && state->batch && (vm->world.mode == MODE_EACH || vm->world.mode == MODE_ONCE) &&
        atomic_load_explicit(&vm->system->spawns, memory_order_relaxed))
        offer_handles(vm);
}

static const void *value_of(const Staged *staged) {
    return staged->value ? staged->value : staged + 1;
}

// The components that follow go with the spawn, as the root's transform places the rest of the file.
static td_Entity spawn_file(td_World *world, td_Asset file, const uint8_t **next, const uint8_t *end) {
    td_Value components[TD_MAX_COMPONENTS + 1];
    int count = 0;
    for (const Staged *part; *next < end && (part = (const Staged *)*next)->action == STAGED_ADD_TO_SPAWNED;
         *next += part->size)
        components[count++] = (td_Value){part->type, value_of(part)};
    components[count].type = 0;
    return td_spawn_file(world, file, components);
}

// Moves `next` past what it has passed on.
static bool pass_on(tdi_Vm *vm, const uint8_t **next, const uint8_t *end, td_Entity *spawned) {
    const Staged *staged = (const Staged *)*next;
    td_World *world = &vm->world;
    td_Entity entity = tdi_entity_from_lua(staged->entity);
    const void *value = value_of(staged);
    *next += staged->size;
    switch ((StagedAction)staged->action) {
    case STAGED_SPAWN:
        return (*spawned = td_spawn(world, staged->type)) != 0;
    case STAGED_SPAWN_FILE:
        return (*spawned = spawn_file(world, (td_Asset)staged->amount, next, end)) != 0;
    case STAGED_ADD:
        return td_add(world, entity, staged->type, value);
    case STAGED_ADD_TO_SPAWNED:
        return td_add(world, *spawned, staged->type, value);
    case STAGED_SEND:
        return td_send(world, entity, staged->type, value);
    case STAGED_EMIT:
        return td_emit(world, staged->type, value) || tdi_escalate(world);
    case STAGED_SEND_AFTER:
        return td_send_after(world, staged->amount, entity, staged->type, value);
    case STAGED_SEND_EVERY:
        return td_send_every(world, staged->amount, entity, staged->type, value);
    case STAGED_SEND_AT:
        return td_send_at(world, (uint64_t)staged->amount, entity, staged->type, value);
    case STAGED_REQUEST:
        return td_request(world, (int)staged->amount, entity, staged->type, value);
    }
    return false;
}

// The last entity spawned, or else 1; 0 if the last effect was for a dead entity, or any was refused.
static double flush(tdi_Vm *vm) {
    tdi_VmState *state = &vm->state;
    const uint8_t *end = state->staged_end;
    state->staged_end = state->staged;
    vm->world.before_effect = NULL;
    td_Entity spawned = 0;
    bool ok = true;
    for (const uint8_t *next = state->staged; next < end && !state->refused;)
        ok = pass_on(vm, &next, end, &spawned);
    vm->world.before_effect = flush_for_world;
    return !ok ? 0 : spawned ? (double)spawned : 1;
}

bool tdi_staging_flush(tdi_Vm *vm) {
    flush(vm);
    return !vm->state.refused;
}

static double tdi_lua_flush(tdi_Vm *vm, bool spawns) {
    double result = flush(vm);
    if (tdi_is_immediate(&vm->world)) {
        vm->state.epoch++;
    } else if (spawns && vm->world.mode <= MODE_EACH && vm->system && !vm->state.refused) {
        atomic_store_explicit(&vm->system->spawns, true, memory_order_relaxed);
        offer_handles(vm);
    }
    return result;
}

// Whether the number is the provisional handle of one of the running batch's spawns, staged or passed on.
static bool tdi_lua_has_spawned(tdi_Vm *vm, double number) {
    const Call *call = vm->world.mode == MODE_EACH || vm->world.mode == MODE_ONCE ? vm->world.call : NULL;
    if (!call || !call->spawn_end || call->spawning_rows != call->batch.entities)
        return false;
    return number >= (double)call->first_spawn &&
           (number < (double)call->next_spawn || (vm->state.spawn_end && number < vm->state.next_spawn));
}

TDI_NATIVES(staging) = {
    TDI_NATIVE(bool, tdi_lua_has_spawned, tdi_Vm *, double),
    TDI_NATIVE(double, tdi_lua_flush, tdi_Vm *, bool),
    {0},
};
