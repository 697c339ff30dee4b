// Input that replaces the devices: a text file, or random play. docs/command-line.md gives the format.
#pragma once

#include "host/game/manifest.h"

typedef struct tdi_Script tdi_Script;

// The world has the manifest's actions and the game's commands, and outlives the script, as `path` does.
tdi_Script *tdi_script_read(const char *path, const tdi_Manifest *manifest, td_World *world);
void tdi_script_free(tdi_Script *script);

// The tick of its last line, or 0.
uint64_t tdi_script_last_tick(const tdi_Script *script);

// Gives the world, for its next tick, the input and commands of the script's `tick`, which may be any.
bool tdi_script_play(tdi_Script *script, td_World *world, uint64_t tick);

// The same for random play, which is a function of the seed and the tick.
bool tdi_random_play(const tdi_Manifest *manifest, uint64_t seed, td_World *world, uint64_t tick);
