// Carrying old state into changed code: former names, and migrations for the rest. Both are declared outside
// a tick, and apply to loads, reloads, old snapshots and persistent singletons alike.
#pragma once

#include "tandem/types.h"

/// Says that a type, or with `member` one of its fields or enum values, was once called `former`. Call it
/// again for more names. A name that is still in use, or that something else has claimed, is refused.
TD_API bool td_renamed(td_World *world, td_Type type, const char *member, const char *former);

/// The state as it was before a migration, with all that the game no longer declares. It lasts for the call.
typedef struct td_Old td_Old;

/// Mends a world that has been loaded by name. It may change anything that a game's start may, and must be as
/// deterministic as a rule. To fail the load, which then changes nothing, return td_error_set(...).
typedef bool td_MigrationFunction(td_World *world, td_Old *old, void *user);

/// Has `migrate` called for state whose data version is below `version`, which is 2 or more. They run in the
/// order of their versions. The game's data version is the highest of them, or 1. `migrate` may be null.
TD_API bool td_migration(td_World *world, int version, td_MigrationFunction *migrate, void *user);

/// The data version of the save.
TD_API int td_old_version(const td_Old *old);

/// The entities that had the component of that name, in the save's order. Null on failure.
TD_API const td_Entity *td_old_entities(td_Old *old, const char *component, int *count);

/// Reads "Type", "Type.field" or "Type.field.field" of an entity, or with entity 0 of a singleton, over an
/// initialised value of the type `as`, converting as a load does. With `as` 0 it only looks. False, with a
/// message, if there is no such value or it does not convert.
TD_API bool td_old_get(td_Old *old, td_Entity entity, const char *path, td_Type as, void *value);
