// Bound scenes, kept while they are in use and then up to a limit. Nothing here can change a result.
#pragma once

#include "sim/scene/bound.h"

// Of those that no tick has used lately, in bytes.
#define IDLE_SCENES_LIMIT ((size_t)4 << 20)

// The entry of a scene or a prefab, or of a map's scene. Null with a message.
const tdi_AssetEntry *tdi_scene_entry(const td_World *world, td_Asset file);

// Null for want of memory.
const Vocabulary *tdi_scenes_vocabulary(Sim *sim);

// Waits for it or binds it, on any thread. It lasts until the next tick begins. Null with a message, also
// for one that has mistakes.
const Bound *tdi_scenes_obtain(Sim *sim, td_Asset file);

// Starts binding it in the background, and hints at its pictures. Between ticks.
void tdi_scenes_prepare(Sim *sim, td_Asset file);

// From now on scenes are used in spite of their mistakes.
bool tdi_scenes_tolerate(Sim *sim);

// As a tick begins.
void tdi_scenes_trim(Sim *sim);
