// Plays a run's recording on its engine: feeds the ticks, repeats the jumps, compares the hashes and seeks.
// It draws nothing. Pause and speed are the engine's own.
//
// The state at a position is the one after all jumps there. Call these between frames.
#pragma once

#include "host/replay/replay.h"
#include "host/run/state.h"

typedef struct tdi_Player tdi_Player;

// Makes `run->player` for a run with `options.replay`. A headless one verifies: it stops at a divergence, and
// its closing gives the verdict. Any other plays on, and rests at the end.
extern const tdi_Tool tdi_replay_tool;

// tdi_run_start_game() for a replay.
bool tdi_replay_start_game(tdi_Run *run, tdi_Game *game);

// Where the state first differed from the recorded one.
typedef struct tdi_Divergence {
    bool found;
    uint64_t position, tick; // the latter is the world's
    uint64_t ticks;          // how many came since the last hash that matched; any of them may be the cause
    const tdi_Identity *identity;
} tdi_Divergence;

typedef struct tdi_PlayerStatus {
    uint64_t position, tick; // the latter is the world's
    uint64_t end;            // the last position that will be played
    bool is_seeking;
    uint64_t target;     // of that seek, or else `position`
    bool is_approximate; // other rules recorded this stretch, or the state is known to differ
    tdi_Divergence divergence;
} tdi_PlayerStatus;

// As of the world that the past shows, so a frame callback may read it too.
const tdi_PlayerStatus *tdi_player_status(const tdi_Player *player);

// Goes to the nearest position that there is, and ends any failure. The ticks on the way print nothing and
// emit nothing. It is done at the end of the next frame, or in a window of as many as it takes.
void tdi_player_seek(tdi_Player *player, uint64_t position);

// Pauses, and plays one tick in the next frame.
void tdi_player_step(tdi_Player *player);

// While this is on, the position goes back at the engine's speed, paused or not.
void tdi_player_set_backwards(tdi_Player *player, bool on);

// Nothing else ends a replay, but for its last tick where that is due: a game's view cannot.
void tdi_player_quit(tdi_Player *player);
