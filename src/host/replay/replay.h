// A recording that has been opened for playing, with what can be known of it without running anything.
// docs/replays.md describes what the user sees.
#pragma once

#include "base/core/text.h"
#include "host/record/reader.h"
#include "tandem/containers.h"
#include "tandem/snapshot.h"

typedef enum tdi_MarkKind {
    TDI_MARK_JUMP,
    TDI_MARK_FAILURE, // of the tick that leads on from the position
    TDI_MARK_CRASH,   // likewise
} tdi_MarkKind;

typedef struct tdi_Mark {
    tdi_MarkKind kind;
    uint64_t position;
    char label[120]; // one line that is safe to print, such as "load: quick"
} tdi_Mark;

// What was recorded under one statement of the game's identity. It lasts until the next begins.
typedef struct tdi_Stretch {
    uint64_t first;
    const tdi_Identity *identity;
    int version; // counts the changes of the rules before it; a restart changes none
} tdi_Stretch;

typedef struct tdi_Replay {
    const char *path;
    tdi_Recording *recording;
    const tdi_RecordingInfo *info;
    td_Array marks, stretches; // by position
    uint64_t hashes, commands;
    bool begins_with_start;
    td_Array progress;          // the bytes that that start was given
    bool ends_badly;            // its last tick failed or crashed, and nothing came after
    bool ends_in_crash;         // of those two
    char failure[TD_MAX_ERROR]; // the message of that tick

    uint64_t from;          // where a run begins to play it: by default the first position
    td_Snapshot *unstarted; // that run's world as the game declared it
} tdi_Replay;

// `path` must outlive it. It serves one run at a time.
tdi_Replay *tdi_replay_open(const char *path);
void tdi_replay_close(tdi_Replay *replay);

// The index of the last stretch that begins at or before a position.
int tdi_replay_stretch_at(const tdi_Replay *replay, uint64_t position);

// Gives the folder of the recording's game: `given`, or with null where the recording says. It refuses a game
// that names itself otherwise.
bool tdi_replay_find_game(const tdi_Replay *replay, const char *given, char folder[TDI_MAX_PATH]);

// A game that goes by its folder's name may have been moved, so it is judged once it has been declared.
bool tdi_replay_check_game(const tdi_Replay *replay, const tdi_Game *game);

// Appends lines that say what the file holds.
void tdi_replay_describe(const tdi_Replay *replay, tdi_TextBuilder *text);

// Such as "3:07.25" or "1:00:00.00". Returns `out`.
char *tdi_replay_format_time(const tdi_Replay *replay, uint64_t ticks, char out[TDI_NUMBER_SIZE]);

// Copies as much as fits in whole characters, with '?' for what could command a terminal. Line ends stay only
// with `keeps_lines`; otherwise the first one ends the text.
void tdi_copy_printable(char *out, size_t capacity, const char *text, bool keeps_lines);
