// The past: a read-only copy of the last two ticks, which the view reads while the next is computed.
#pragma once

#include "tandem/transform.h"

typedef struct td_Past td_Past;

/// Destroy it before its world.
TD_API td_Past *td_past_create(td_World *world);
TD_API void td_past_destroy(td_Past *past);

/// Asks for a component or singleton, from the next publication on. Entities, the clock, events and the
/// hierarchy always come; a transform brings its world transform, and TD_SHAPE brings TD_TRANSFORM once an
/// entity has a shape. Not while the world is stepping.
TD_API bool td_past_watch(td_Past *past, td_Type type);

/// Call it after every tick, on the thread that stepped, with the number of ticks still to come before
/// the next publication. Readers of the past are not disturbed.
TD_API bool td_past_note_tick(td_Past *past, int ticks_to_come);

/// Brings the past up to the world, copying only what changed. Not while the world is stepping or the past
/// is being read. Without a new tick it only ends the events and picks up edits.
TD_API bool td_past_publish(td_Past *past);

/// The last published tick and the one before, for td_get(), queries, td_events() and the clock. Any
/// thread may read them until the next publication.
TD_API const td_World *td_past_latest(const td_Past *past);
TD_API const td_World *td_past_previous(const td_Past *past);

/// How often the world had been restored or loaded by the last publication. When that changes, a handle that
/// the view kept may mean another entity.
TD_API uint64_t td_past_restores(const td_Past *past);

/// Asks for the values that a component has when it is removed or despawned, from now on. Not while the world
/// is stepping or the past is being read.
TD_API bool td_past_watch_removals(td_Past *past, td_Type component);

typedef struct td_Removals {
    int count;
    const td_Entity *entities;
    const void *values;
} td_Removals;

/// Those between the last two publications, in order. A restore or load removes nothing, and drops those that
/// came before it. They last until the next publication.
TD_API td_Removals td_past_removals(const td_Past *past, td_Type component);

/// The world transforms of `count` entities, `alpha` (0 to 1) of the way from the previous tick to the
/// latest. One that spawned or teleported is where it ended; one without a transform is at the origin.
TD_API bool td_past_blend(const td_Past *past, const td_Entity *entities, int count, float alpha,
                          td_Transform *out);
TD_API bool td_past_blend3(const td_Past *past, const td_Entity *entities, int count, float alpha,
                           td_Transform3 *out);
