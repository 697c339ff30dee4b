// The input and commands of one tick after another. A tick holds the words of input that differ from the
// tick before, so one in which nothing happens takes two bytes.
#pragma once

#include "sim/world/sim.h"

typedef struct Reel Reel;

// Between two ticks. With a null reel it is on no tape.
typedef struct TapePlace {
    Reel *reel;
    size_t offset;
} TapePlace;

typedef struct Tape {
    td_Allocator *allocator;
    Reel *first;
    size_t bytes;
} Tape;

typedef struct Inputs {
    td_PlayerInput players[TD_MAX_PLAYERS];
} Inputs;

// Erases all that follows `place`, and puts one that is on no tape at the start of an empty one.
bool tdi_tape_cut(Tape *tape, TapePlace *place);

// Frees what it can of all before `place`; with one that is on no tape, everything.
void tdi_tape_forget_before(Tape *tape, TapePlace place);

// Both move `place` past the tick, and turn `inputs` from those of the tick before into its own.

// Appends the tick that the world has just run. `place` is the end of the tape.
bool tdi_tape_write(Tape *tape, TapePlace *place, Inputs *inputs, const Sim *sim);
// Runs the tick again, with tdi_journal_rerun().
bool tdi_tape_play(TapePlace *place, Inputs *inputs, Sim *sim);
