// What rules can ask of the program around them: to save, load, begin again or end.
//
// Any system may ask, and needs no declaration. What a tick asks for is carried out right after it, in the
// order of a serial run; a tick that fails asks for nothing. What is asked for outside a tick, as when a game
// starts, comes first among the next tick's. The answers are commands.
#pragma once

#include "tandem/collections.h"

#define TD_SLOT_NAME_SIZE 65  ///< the most bytes of UTF-8, with the terminator
#define TD_SAVE_NOTE_SIZE 256 ///< likewise
#define TD_MAX_ASKS 64        ///< in one tick; asking for the same again does not count

/// The commands TD_SAVED, TD_LOADED and TD_SAVE_DELETED.
typedef struct td_SaveAnswer {
    td_Text slot;
    td_Text failure; ///< empty if it worked
} td_SaveAnswer;

/// The record TD_SAVE_SLOT.
typedef struct td_SaveSlot {
    td_Text slot;
    td_Text note;
    double time; ///< on the game clock, in seconds
} td_SaveSlot;

/// The command TD_SAVES_LISTED.
typedef struct td_SavesListed {
    td_List slots; ///< of td_SaveSlot, the newest first
} td_SavesListed;

/// Saves the state that this tick ends with. `slot` is any text without control characters. `note` is for
/// menus, and may be null. The answer is TD_SAVED.
TD_API bool td_save(td_World *world, const char *slot, const char *note);

/// Replaces the state by a save, but for the persistent singletons. The answer is TD_LOADED; after a failure
/// the game goes on as it was.
TD_API bool td_load(td_World *world, const char *slot);

/// The answer is TD_SAVE_DELETED. An empty slot is no failure.
TD_API bool td_delete_save(td_World *world, const char *slot);

/// The answer is TD_SAVES_LISTED.
TD_API bool td_list_saves(td_World *world);

/// Begins a new game with another seed, the same players and the same persistent singletons.
TD_API bool td_restart(td_World *world);

/// Ends the run, once all saves are written.
TD_API bool td_quit(td_World *world);
