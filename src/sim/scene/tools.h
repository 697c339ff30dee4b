// What the host and the tools do with scenes. All take a world outside a tick, and a scene, prefab or map.
#pragma once

#include "tandem/scene.h"

// Is given each mistake once, with its file and line.
typedef void tdi_SceneReport(const char *message, void *user);

// Loads it now, at the origin, as a game's first scene. A failure leaves a message that lists the mistakes.
td_Entity tdi_scene_start(td_World *world, td_Asset file);

// The same in a world that may lack the game's types: what cannot be read is left out, now and from now on.
// All the chunks of a streamed scene are loaded.
td_Entity tdi_scene_preview(td_World *world, td_Asset file);

// Checks one file against the world's types, and returns the number of mistakes. It changes no state. The
// scenes and chunks that it places are assets of their own, and are only followed to find cycles.
int tdi_scene_check(td_World *world, td_Asset file, tdi_SceneReport *report, void *user);

// After tdi_assets_mount() and before the next tidying: what was loaded or spawned from these assets takes
// the changes in them. Other kinds are ignored. What is wrong in a file is left out. Returns the number
// of mistakes.
int tdi_scenes_follow(td_World *world, const td_Asset *changed, int count, tdi_SceneReport *report,
                      void *user);
