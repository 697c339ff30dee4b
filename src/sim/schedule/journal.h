// How a failed tick is undone: a copy of the state from some ticks ago, and all that has come in since.
#pragma once

#include "sim/schedule/tick.h"

typedef struct JournalEntry {
    td_PlayerInput input[TD_MAX_PLAYERS];
    int commands_end;
} JournalEntry;

typedef struct Journal {
    Store checkpoint;
    JournalEntry *entries; // one for each tick since the checkpoint
    int entry_count;
    Command *commands; // of those ticks, and then of the next
    int command_count, command_capacity;

    // A change from outside a tick cannot be replayed, so it calls for a new checkpoint.
    bool edited;
    uint64_t structure; // as the last tick left it
} Journal;

bool tdi_journal_init(Sim *sim);
bool tdi_journal_add_command(Sim *sim, const TypeInfo *type, int player, const void *value);

// The commands that wait for the next tick, in order; null if there are none.
const Command *tdi_journal_waiting(const Sim *sim, int *count);
void tdi_journal_drop_waiting(Sim *sim);

// Just after a step that succeeded: its commands, and its input for all players.
const Command *tdi_journal_latest(const Sim *sim, const td_PlayerInput **input, int *count);

// Runs a tick that has run before, with no output. Check first, and call tdi_world_note_restore() after the
// last one: a failure is not undone.
bool tdi_journal_check_runnable(Sim *sim, const char *function);
bool tdi_journal_rerun(Sim *sim, const td_PlayerInput *input, const Command *commands, int count);
