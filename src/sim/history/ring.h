// The inside of a td_History.
#pragma once

#include "base/core/memory.h"
#include "sim/history/history.h"
#include "sim/history/image.h"
#include "sim/history/tape.h"

// One world, and with it the descriptions of types that its images need.
typedef struct Era {
    int references;
    Foundation *foundation;
    size_t charged;  // what is left of the world once it has been destroyed
    bool has_warned; // of what its state loses by migrating into the present world
    struct Era *next;
} Era;

typedef struct Entry {
    uint64_t position;
    uint64_t end; // the last position that running on from here reaches
    Image *image;
    Piece *inputs; // of the tick before
    Era *era;
    TapePlace place; // on no tape if it is of older code
    bool is_jump;    // running on from the entry before does not give it
} Entry;

// How much may be given up for the sake of an allocation.
typedef enum Sacrifice {
    SACRIFICE_ANYTHING,
    SACRIFICE_SPEED, // only entries that running on can make again
} Sacrifice;

struct td_History {
    td_Allocator allocator; // within the budget; makes room when there is none
    td_HistoryOptions options;
    td_Memory *memory;
    tdi_Tag *tag;
    Sacrifice sacrifice;

    Entry *entries; // by position
    int count, capacity;
    Tape tape;
    Era *eras; // the present one first
    int system_count;
    size_t era_bytes;

    // Where the world was left.
    uint64_t position;
    TapePlace place;
    Inputs inputs;
    uint64_t clock, restores; // of the world; a stamp from this clock on is an edit

    Image *model; // the one that was last taken or restored, of the present era
    int interval;
    PieceWriter writer;
};

// The last entry at or before the position, or -1.
int tdi_ring_floor(const td_History *history, uint64_t position);

// Adds an entry for the position, after all others at or before it.
bool tdi_ring_add(td_History *history, Sim *sim, bool is_jump);

// Forgets all positions after the present one.
void tdi_ring_cut(td_History *history);
void tdi_ring_remove(td_History *history, int index);
void tdi_ring_clear(td_History *history);
void tdi_ring_set_model(td_History *history, Image *image);

// Gives up the entry that will be missed least. False if none may go.
bool tdi_ring_thin(td_History *history);

// Starts an era if the world is another.
bool tdi_era_enter(td_History *history, Foundation *foundation);
void tdi_era_release(td_History *history, Era *era);
// Counts the worlds that have been destroyed against the budget.
void tdi_eras_charge(td_History *history);

// Notes that the world's state is that of the position.
void tdi_history_mark(td_History *history, Sim *sim);
