// The world: all the state of one simulation, and the ticks that advance it.
//
// A system receives its own td_World, which checks every call against the system's declaration and
// queues what must be queued. It is valid until the system returns, on that thread. Outside a tick one
// thread at a time may use the world, and every call takes effect at once.
#pragma once

#include "tandem/jobs.h"
#include "tandem/memory.h"
#include "tandem/simd.h"
#include "tandem/types.h"

/// How a tick's systems are spread over threads. All give the same result.
typedef enum td_Schedule {
    TD_SCHEDULE_GRAPH,     ///< systems that do not conflict run together, each split over the workers
    TD_SCHEDULE_SINGLE,    ///< everything on the calling thread
    TD_SCHEDULE_FORK_JOIN, ///< one system at a time, split over the workers
    TD_SCHEDULE_PINNED,    ///< each subsystem on its own worker: see td_world_assign()
} td_Schedule;

/// "graph", "single", "fork-join" or "pinned"; null for another value.
TD_API const char *td_schedule_name(td_Schedule schedule);

typedef struct td_WorldOptions {
    uint64_t seed;        ///< of every random draw; default 0
    int tick_rate;        ///< ticks a second, 1 to 1000; default 60
    int max_entities;     ///< alive at once, up to 2^27; default 2^22
    int max_messages;     ///< messages, events, commands and timers posted in one tick; default 2^20
    size_t max_memory;    ///< bytes, the past and the undo copy included; default 4 GiB
    td_Jobs *jobs;        ///< must outlive its use by the world; default null, for no threads
    td_Schedule schedule; ///< default TD_SCHEDULE_GRAPH
    td_Simd simd;         ///< default td_simd_best()
    /// Ticks between the copies from which a failed tick is undone; default 64. With 0 there is no copy,
    /// and after a failed tick the world will not step until it is restored.
    int undo_interval;
    /// Not 0: spread even the smallest work over the threads, at points drawn from this seed. For tests.
    uint32_t split_seed;
    td_Assets *assets; ///< must outlive the world; default null, for none
} td_WorldOptions;

TD_API td_WorldOptions td_world_defaults(void);
/// Null options mean the defaults.
TD_API td_World *td_world_create(const td_WorldOptions *options);
TD_API void td_world_destroy(td_World *world);

/// Changes the threads and the schedule between ticks. The old pool must still exist during the call.
TD_API bool td_world_set_schedule(td_World *world, td_Jobs *jobs, td_Schedule schedule);

/// Ties a subsystem to a worker for TD_SCHEDULE_PINNED, or with -1 unties it. Untied subsystems are dealt
/// to the workers in turn, from worker 1. A worker that the pool lacks wraps round.
TD_API bool td_world_assign(td_World *world, const char *subsystem, int worker);

/// Runs one tick, on any thread of the pool. A tick that fails is undone, its commands are dropped, and
/// the message is that of the first error in serial order.
TD_API bool td_world_step(td_World *world);

/// A hash of all logical state, the same on every machine. Outside a tick.
TD_API uint64_t td_world_hash(const td_World *world);

/// The world's memory, for td_memory_use() and for caches that cannot change a result.
TD_API td_Memory *td_world_memory(const td_World *world);

/// The assets that the world was made with, or null. Also of the past, and in a task.
TD_API const td_Assets *td_world_assets(const td_World *world);

/// A set of components with starting values. Zero is the empty set.
typedef uint32_t td_Prefab;

typedef struct td_Value {
    td_Type type;
    const void *value; ///< null for the type's default
} td_Value;

#define TD_MAX_COMPONENTS 100 ///< on one entity

/// Declares a prefab, outside a tick. `components` ends with a zero type, and is copied.
TD_API td_Prefab td_prefab(td_World *world, const char *name, const td_Value *components);

// In a system that does not run alone the next five are queued, and land at the end of the stage or
// before the next system that runs alone. What is queued for an entity that is dead by then is dropped.
// Elsewhere a dead handle gives false and a message.

/// A queued spawn returns a provisional handle. That may be given components, sent, or stored in an
/// entity field, where it is replaced by the real one; it is no key, has no order and is not alive.
TD_API td_Entity td_spawn(td_World *world, td_Prefab prefab);
/// `entities` receives the handles, and may be null.
TD_API bool td_spawn_many(td_World *world, td_Prefab prefab, int count, td_Entity *entities);
/// Despawns its children too.
TD_API bool td_despawn(td_World *world, td_Entity entity);
/// Adds the component or replaces its value. A null value stands for the default.
TD_API bool td_add(td_World *world, td_Entity entity, td_Type component, const void *value);
/// Does nothing, and succeeds, where the entity lacks the component.
TD_API bool td_remove(td_World *world, td_Entity entity, td_Type component);

TD_API bool td_alive(const td_World *world, td_Entity entity);
/// Needs no declaration.
TD_API bool td_has(const td_World *world, td_Entity entity, td_Type component);
TD_API int td_entity_count(const td_World *world);

// Pointers into the world last until the next spawn, despawn, add or remove lands, the system returns, or
// the world is stepped, copied or restored. An undeclared access fails the tick and returns a stand-in
// value, so that the system can run on to its end.

/// Null where the entity is null or dead or lacks the component.
TD_API const void *td_get(const td_World *world, td_Entity entity, td_Type component);
/// For writing; counts as a change. Not in a for-each system, unless it runs alone.
TD_API void *td_get_mut(td_World *world, td_Entity entity, td_Type component);

TD_API const void *td_singleton_get(const td_World *world, td_Type singleton);
TD_API void *td_singleton_mut(td_World *world, td_Type singleton);
