// What a tick has asked of its host. It is output, as events are. Only what is asked for outside a tick is
// state, in a hidden singleton, until the next tick takes it up.
#pragma once

#include "sim/world/world.h"
#include "tandem/flow.h"

// Saves hold these numbers.
typedef enum AskKind {
    ASK_SAVE,
    ASK_LOAD,
    ASK_DELETE,
    ASK_LIST, // from here on there is no slot
    ASK_RESTART,
    ASK_QUIT,
    ASK_KINDS,
} AskKind;

typedef struct Ask {
    AskKind kind;
    char slot[TD_SLOT_NAME_SIZE], note[TD_SAVE_NOTE_SIZE];
} Ask;

typedef struct AskList {
    int count;
    Ask items[TD_MAX_ASKS];
} AskList;

typedef struct Asks {
    const TypeInfo *early; // the hidden singleton
    AskList of_tick;       // of the last step, if that succeeded
} Asks;

// The built-in commands, and the hidden singleton.
bool tdi_asks_declare(Sim *sim);

bool tdi_check_slot(const char *slot);
bool tdi_check_note(const char *note);

// Checks the texts that this kind has, and ignores the others.
bool tdi_ask_make(Ask *ask, AskKind kind, const char *slot, const char *note);

// Leaves out one that repeats the latest about its slot. False past the limit.
bool tdi_ask_append(AskList *list, const Ask *ask);

// td_save() and the rest.
bool tdi_ask(td_World *world, AskKind kind, const char *slot, const char *note);

bool tdi_asks_begin_tick(Sim *sim);

// Outside a tick: replaces the state by that of a world which has only been declared to.
bool tdi_world_blank(td_World *world, uint64_t seed);
