// What the engine's own tools may do with saves, beyond tandem/saves.h.
#pragma once

#include "tandem/saves.h"

// With the world idle, these do at once what td_saves_save() and the rest would, wait for the disk, and
// return the outcome. Rules get the answer too, and an engine's tools hear of the jump.
bool tdi_saves_save_now(td_Saves *saves, td_World *world, const char *slot, const char *note);
bool tdi_saves_load_now(td_Saves *saves, td_World *world, const char *slot);
bool tdi_saves_delete_now(td_Saves *saves, td_World *world, const char *slot);
bool tdi_saves_restart_now(td_Saves *saves, td_World *world);

// "load" or "restart", if that is what gave the world this count of td_past_restores(); or null.
const char *tdi_saves_reset_reason(const td_Saves *saves, uint64_t restores);
