// What the files of the player share.
#pragma once

#include "host/loop/engine.h"
#include "host/replay/player.h"
#include "tandem/debug.h"

struct tdi_Player {
    tdi_Attachment attachment;
    tdi_Run *run;
    tdi_Replay *replay;
    bool verifies, quits;
    bool is_bound;     // the game's code has loaded
    bool is_halted;    // by a failure of its own, while the engine still has it
    bool is_following; // within another's jump, of which all attachments will hear anyway
    tdi_PlayerStatus status;

    tdi_Identity *identity; // of the running code
    bool *has_same_rules;   // for each stretch

    tdi_RecordItem next; // the first that is not yet in the world; its position is the player's
    uint64_t end;
    uint64_t unchecked; // ticks since the last hash
    bool is_lost;       // the world is at no position
    bool is_astray;     // a hash has differed since the last state was loaded
    uint64_t frame_began_ns;

    bool is_seeking, has_set_out;
    uint64_t target;
    uint64_t backwards_ns; // while it plays backwards, the time up to which it has gone; otherwise 0
    struct tdi_Waypoints *waypoints;

    tdi_Divergence divergence;
    bool has_told_divergence, has_told_approximation, has_told_crash, has_told_ending, has_warned;
    uint64_t ticks, hashes, jumps, skipped; // counted for the verdict
    bool has_tick_failed, has_survived;     // the latter, the tick that the recording ended on
};

static inline uint64_t tdi_player_position(const tdi_Player *player) {
    return player->next.position;
}

// items.c

bool tdi_player_read(tdi_Player *player);

// Whether the next item is the failed or fatal tick that the recording ends on.
bool tdi_player_is_at_failure(const tdi_Player *player);

// Whether the next item is a tick to run. One that failed and was got over is not: it changed nothing.
bool tdi_player_has_tick(const tdi_Player *player);

// Before and after that tick.
void tdi_player_feed(tdi_Player *player, td_World *world);
bool tdi_player_finish_tick(tdi_Player *player, td_World *world);

// Takes in the jumps and keyframes that come next, and passes over failed ticks up to `limit`.
bool tdi_player_settle(tdi_Player *player, uint64_t limit);

// Takes in the next item, which is a jump.
bool tdi_player_take_jump(tdi_Player *player);

// Takes in the next item, which must need nothing earlier, where the world has its state already.
bool tdi_player_accept(tdi_Player *player);

// Puts the world in the state of such an item, and takes it in.
bool tdi_player_seat(tdi_Player *player);

// Whether a stretch is held to its hashes: it has today's rules, or those that the play ends with.
bool tdi_player_judges(const tdi_Player *player, int stretch);

// seek.c

// Works on the seek for about so long, or with 0 until it is done. A failure ends it.
bool tdi_player_pursue(tdi_Player *player, uint64_t budget_ns);

// Runs the ticks up to a position unheard, and stops before the jumps and keyframes there.
bool tdi_player_run_unheard(tdi_Player *player, uint64_t position, uint64_t budget_ns);

// Where a world's prints go.
typedef struct tdi_Output {
    td_OutputSink *sink;
    void *user;
} tdi_Output;

// Returns what to give back to td_world_set_output().
tdi_Output tdi_silence_world(td_World *world);

// start.c

// Makes the first state again in the running world, as a TDI_JUMP_START item says.
bool tdi_player_start_again(tdi_Player *player);

// differences.c

// After a divergence: plays on from keyframe to keyframe, and appends lines on the first fields that differ.
void tdi_player_append_differences(tdi_Player *player, tdi_TextBuilder *text);

// verdict.c

// Logs what the user should know of the position that was reached, once.
void tdi_player_tell(tdi_Player *player);

// For a headless run that has ended, on `failure` if that is not null.
bool tdi_player_conclude(tdi_Player *player, const char *failure);
