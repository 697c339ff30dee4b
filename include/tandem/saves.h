// A game's data on the player's machine: save slots, the persistent singletons and the settings. It also
// carries out what rules ask for through flow.h.
//
// `tandem run` opens one, which a view gets from td_engine_saves(). Use it on one thread only.
#pragma once

#include "tandem/engine.h"
#include "tandem/flow.h"

#define TD_SAVE_FAILURE_SIZE 512 ///< bytes, with the terminator

typedef struct td_Saves td_Saves;

// For a view or a host. Each of the first four is checked at once, and carried out at the end of the frame,
// or by the next td_saves_serve(). Rules get the answer as if they had asked.

/// As td_save().
TD_API bool td_saves_save(td_Saves *saves, const char *slot, const char *note);
/// As td_load().
TD_API bool td_saves_load(td_Saves *saves, const char *slot);
/// As td_delete_save().
TD_API bool td_saves_delete(td_Saves *saves, const char *slot);
/// As td_restart().
TD_API bool td_saves_restart(td_Saves *saves);

typedef struct td_SaveOutcome {
    td_Type what; ///< TD_SAVED, TD_LOADED or TD_SAVE_DELETED
    char slot[TD_SLOT_NAME_SIZE];
    char failure[TD_SAVE_FAILURE_SIZE]; ///< empty if it worked
} td_SaveOutcome;

typedef struct td_SaveOutcomes {
    int count;
    const td_SaveOutcome *outcomes;
} td_SaveOutcomes;

/// What has ended since the last frame, or in the last td_saves_serve(), whoever asked for it.
TD_API td_SaveOutcomes td_saves_outcomes(const td_Saves *saves);

typedef struct td_SaveInfo {
    char slot[TD_SLOT_NAME_SIZE];
    char note[TD_SAVE_NOTE_SIZE];
    char date_text[20];                 ///< in local time: "2031-05-17 21:04"
    char failure[TD_SAVE_FAILURE_SIZE]; ///< why it cannot be loaded, as far as its header shows; or empty
    double date;                        ///< seconds since 1970
    double time;                        ///< on the game clock, in seconds
} td_SaveInfo;

typedef struct td_SaveList {
    int count;
    const td_SaveInfo *slots;
} td_SaveList;

/// The slots that have been written, the newest first, until the next call. It is cheap enough for every
/// frame: headers are read again after a change, or after a second.
TD_API td_SaveList td_saves_list(td_Saves *saves);

/// Null, with a message, unless td_engine_use_saves() has been called.
TD_API td_Saves *td_engine_saves(const td_Engine *engine);

// For a program that drives a world or an engine itself.

/// Makes the first state in a world that holds only defaults and the persistent singletons.
typedef bool td_StartFunction(td_World *world, void *user);

typedef struct td_SavesOptions {
    const char *game;        ///< the game's id, as in game.json; it must be given
    const char *folder;      ///< default null, for tandem/ID in the user's data folder
    bool in_memory;          ///< touch no file, and start empty; default false
    bool repeatable;         ///< wait for each write, so that the next tick gets its answer; default false
    td_StartFunction *start; ///< for td_saves_start() and restarts; default null
    void *user;
} td_SavesOptions;

TD_API td_SavesOptions td_saves_defaults(void);

/// Reads the settings. No file or folder is made until there is something to keep.
TD_API td_Saves *td_saves_open(const td_SavesOptions *options);

/// Writes the persistent singletons of `world`, which may be null, and the settings, and waits for all
/// writes. False if one of them failed; it is closed all the same. Destroy its engine first.
TD_API bool td_saves_close(td_Saves *saves, td_World *world);

/// Gives a world that has been declared its persistent singletons, and calls the options' `start`.
TD_API bool td_saves_start(td_Saves *saves, td_World *world);

/// Call it after each td_world_step(), or at any other time outside a tick. It carries out what has been
/// asked for, and queues the answers. A save or load that fails is an answer, and no failure of this call.
TD_API bool td_saves_serve(td_Saves *saves, td_World *world);

/// Whether rules have called td_quit().
TD_API bool td_saves_quitting(const td_Saves *saves);

/// Has an engine do the serving, from now on, and quit when rules ask. A tick that asks for anything is the
/// last of its frame, also in td_engine_advance(). Between frames.
TD_API bool td_engine_use_saves(td_Engine *engine, td_Saves *saves);
