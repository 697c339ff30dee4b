// Where the rest of the simulation calls on scenes.
#pragma once

#include "sim/world/world.h"
#include "tandem/scene.h"

// Streams, lands the scenes that are due, and unloads.
bool tdi_scenes_begin_tick(Sim *sim);

// Starts background work for the scenes that have yet to land. Between ticks.
void tdi_scenes_sync(Sim *sim);

// Waits for that work.
void tdi_scenes_stop(Sim *sim);

// Also drops all that is cached, before the world's declarations change or it ends.
void tdi_scenes_forget(Sim *sim);

// The prefab of a queued spawn that a FileSpawn lies after.
#define FILE_PREFAB UINT32_MAX

typedef struct FileSpawn {
    td_Asset file;
    int delay; // for a scene
    int value_count;
    const td_Value *values; // for the root
} FileSpawn;

// Makes `count` instances now. A failure leaves none of them.
bool tdi_file_spawn_land(Sim *sim, const FileSpawn *spawn, int count, td_Entity *roots);

// What a file gives its root of a component, or else the default. It may hold numbers for entities, which
// td_spawn_file() turns into handles.
const void *tdi_file_starting_value(Sim *sim, td_Asset file, const TypeInfo *type);
