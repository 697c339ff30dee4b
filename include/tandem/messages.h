// Messages inside the simulation, events to the view, commands from outside, timers and background work.
//
// Values are copied, and null stands for the type's default.
#pragma once

#include "tandem/types.h"

/// Sends to an entity, or with 0 to nobody in particular. Each handler sees it once: in this tick, or in
/// the next if it has already run. A message to a provisional handle sets out when the spawn has landed.
TD_API bool td_send(td_World *world, td_Entity target, td_Type message, const void *value);

/// Sends at the start of the first later tick by which the game clock has moved, and by `seconds` at least.
TD_API bool td_send_after(td_World *world, double seconds, td_Entity target, td_Type message,
                          const void *value);

/// As td_send_after(), again and again, at most once a tick, until it is cancelled or the target is dead.
TD_API bool td_send_every(td_World *world, double seconds, td_Entity target, td_Type message,
                          const void *value);

/// Sends at the start of a later tick, whatever the game clock does.
TD_API bool td_send_at(td_World *world, uint64_t tick, td_Entity target, td_Type message, const void *value);

/// Drops the timers and requests that would send this type to this target. A tween keeps its message.
TD_API bool td_send_cancel(td_World *world, td_Entity target, td_Type message);

/// Tells the view. In a tick only; needs no declaration.
TD_API bool td_emit(td_World *world, td_Type event, const void *value);

typedef struct td_Events {
    int count;
    const void *values;
    const uint64_t *ticks; ///< when each was emitted
} td_Events;

/// Of a world, the events of its last step, or none if that failed; of the past, those of all ticks since it
/// was last published.
TD_API td_Events td_events(const td_World *world, td_Type event);

/// Queues a command for the next tick, from a player or from -1 for nobody. Outside a tick.
TD_API bool td_world_command(td_World *world, int player, td_Type command, const void *value);

/// Fills `reply`, which starts as its default, from `request` and constant data alone, on a background
/// thread. It may be called again for the same request. `world` serves only to change collections.
typedef void td_TaskFunction(td_World *world, const void *request, void *reply, void *user);

typedef struct td_TaskDef {
    td_TypeDef request; ///< its name is the task's
    td_Type reply;      ///< a message
    td_TaskFunction *run;
    void *user;
} td_TaskDef;

/// Declares background work, outside a tick, and returns the type of its requests.
TD_API td_Type td_task(td_World *world, const td_TaskDef *def);

/// The reply is sent to `target` at the start of the tick `delay` ticks from now, 1 or more, which waits
/// for it if it is late.
TD_API bool td_request(td_World *world, int delay, td_Entity target, td_Type task, const void *request);
