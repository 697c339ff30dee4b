// The saves of a run: `run->saves`.
#pragma once

#include "host/run/state.h"
#include "tandem/saves.h"

extern const tdi_Tool tdi_saves_tool;

// Opens the run's saves, unless it has them.
bool tdi_run_open_saves(tdi_Run *run);
// Forgets them. What the tool has not written is lost.
void tdi_run_close_saves(tdi_Run *run);

// Gives a game that is about to start its persistent singletons, and sets `run->progress`.
bool tdi_run_give_progress(tdi_Run *run, tdi_Game *game);

// For new code that has taken over the running world: it may declare persistent singletons that the old did
// not, and those must not start empty.
bool tdi_run_carry_progress(tdi_Run *run, tdi_Game *game);
