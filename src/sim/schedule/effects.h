// What systems queue, and how it lands: in the order system, iteration, sequence, whoever ran what.
#pragma once

#include "sim/world/world.h"

typedef enum EffectKind {
    EFFECT_SPAWN, // `entity` is the first provisional handle; `amount` is count << 32 | prefab
    EFFECT_DESPAWN,
    EFFECT_ADD,
    EFFECT_REMOVE,
    EFFECT_SET_PARENT, // `amount` is the parent
    EFFECT_TELEPORT,
    EFFECT_UNLOAD, // `amount` is a tick
    EFFECT_SET_SCALE,
    EFFECT_CANCEL,
    EFFECT_TWEEN,      // `amount` is the path of a number, and `value` its Tween
    EFFECT_TWEEN_STOP, // `amount` is a path, or 0 for all of the entity
    EFFECT_PRINT,      // `value` is text of the length `amount`
    EFFECT_DEBUG,      // `value` is a td_DebugShape, and then such text
    EFFECT_LOG,        // `value` is a queued effect that the log of the bus wants
    EFFECT_ASK,        // an Ask lies after it
    // From here on they count towards max_messages.
    EFFECT_SEND,
    EFFECT_SEND_AFTER, // `amount` is a span of game time
    EFFECT_SEND_EVERY,
    EFFECT_SEND_AT,       // `amount` is a tick; also for requests
    EFFECT_TWEEN_MESSAGE, // `amount` is a span of game time
    EFFECT_EMIT,
} EffectKind;

typedef struct Effect {
    EffectKind kind;
    td_Entity entity;
    const TypeInfo *type;
    void *value; // null for the default
    uint64_t amount;
    struct Effect *next;
} Effect;

typedef enum EffectList {
    LIST_CHANGES,  // all that the others leave
    LIST_MESSAGES, // which later handlers read before they land
    LIST_HELD,     // messages to provisional handles, which no handler may see before the spawn
    LIST_DOOMED,   // entities that despawned themselves; also among the changes
    LIST_REMARKS,  // lines and debug shapes, which are gathered also when the tick has failed
    LIST_COUNT,
} EffectList;

// The effects of one run of consecutive batches, or once those are joined, of a whole system.
typedef struct Output {
    Effect *first[LIST_COUNT], *last[LIST_COUNT];
    int first_block;
    struct Output *next;
} Output;

// Outside a tick, applies it. In a system, queues a copy.
bool tdi_effect_submit(td_World *world, const Effect *effect);

// In a system, queues an effect with `extra` bytes after it, for the caller to fill in. Null on failure.
Effect *tdi_effect_append(const td_World *world, EffectList list, size_t extra);

bool tdi_queue_spawn(td_World *world, td_Prefab prefab, int count, td_Entity *entities);
// The same for 1 or more, with `extra` bytes after the effect for the caller to fill in. Null on failure.
Effect *tdi_queue_spawn_with(td_World *world, td_Prefab prefab, int count, td_Entity *entities, size_t extra);

// The provisional handles that the running batch's next spawns will get: from the result up to `end`.
td_Entity tdi_queue_next_handle(const td_World *world, td_Entity *end);

// For one that holds no provisional handle and is no spawn. What concerns a dead entity is dropped.
bool tdi_effect_apply(Sim *sim, const Effect *effect);

// Counts one more message, event, timer or command against the limit.
bool tdi_count_post(const td_World *world, const TypeInfo *type);

// Joins the outputs of a system that has just run, in the order of their blocks.
void tdi_output_join(System *system, td_Allocator *scratch, int block_count);

// Lands what these systems queued. No system may be running.
void tdi_effects_land(Sim *sim, System *const *systems, int count);
