// Reads a recording as a line of items. docs/recordings.md describes the file.
//
// A position is the number of ticks that were tried before, failed ones included. Jumps and keyframes lie
// between ticks, so several items may share a position.
#pragma once

#include "host/loop/attachment.h"
#include "host/record/identity.h"
#include "tandem/input.h"

typedef struct tdi_Recording tdi_Recording;

typedef enum tdi_RecordEnding {
    TDI_ENDING_WHOLE,   // the run closed it
    TDI_ENDING_CRASHED, // the process died of a fault, and said so
    TDI_ENDING_CUT,     // it just stops
    TDI_ENDING_CORRUPT, // damaged bytes follow what can be played
} tdi_RecordEnding;

typedef struct tdi_RecordingInfo {
    uint64_t seed;
    int tick_rate;
    uint64_t first, last; // positions. `first` is above 0 if the earlier ticks were not kept
    int keyframe_count;   // of all items that tdi_recording_seek() can go to
    tdi_RecordEnding ending;
    // A whole message, with the path, unless the ending is whole. Then it is what the run failed on, or
    // empty.
    const char *ending_text;
    const tdi_Identity *identity; // at `first`
} tdi_RecordingInfo;

// The low `bits` of td_world_hash(); 0 bits where none was taken.
typedef struct tdi_RecordHash {
    uint64_t value;
    int bits;
} tdi_RecordHash;

static inline bool tdi_record_hash_matches(tdi_RecordHash recorded, uint64_t hash) {
    return !recorded.bits || (recorded.value ^ hash) << (64 - recorded.bits) == 0;
}

typedef enum tdi_RecordItemKind {
    TDI_ITEM_TICK,
    TDI_ITEM_JUMP,
    TDI_ITEM_KEYFRAME, // the state as it already is: load it only after a seek, or compare with it
    TDI_ITEM_END,      // comes again and again
} tdi_RecordItemKind;

typedef struct tdi_RecordCommand {
    int player;              // or -1
    const char *type, *text; // the name, and the value's text form
} tdi_RecordCommand;

// What it points to lasts until the next call of tdi_recording_next() or tdi_recording_seek().
typedef struct tdi_RecordItem {
    tdi_RecordItemKind kind;
    uint64_t position;            // a tick leads from here to the next
    tdi_RecordHash hash;          // of the state after the item
    const tdi_Identity *identity; // of the code that ran; lasts as long as the recording

    // A tick.
    const td_PlayerInput *input; // TD_MAX_PLAYERS, with the recording's own action numbers
    int action_count;
    const char *const *actions; // their names
    int command_count;
    const tdi_RecordCommand *commands;
    const char *failure; // the tick failed with this message, and was undone; or null
    bool is_fatal;       // the process died during it, though perhaps on another thread

    // A jump or a keyframe.
    tdi_Jump jump;
    uint64_t played; // the engine's count of that name
    bool has_state;  // all but TDI_JUMP_START and TDI_JUMP_EDIT
    // What TDI_JUMP_START was given: the bytes of the persistent singletons, or null.
    const void *progress;
    size_t progress_size;
} tdi_RecordItem;

// Checks the whole file, but expands no state. It fails for a foreign or newer file, and for one that is cut
// or corrupt before its first state. The first item is TDI_JUMP_START or has a state.
tdi_Recording *tdi_recording_open(const char *path);
// The bytes are copied. `name` stands for the path in messages.
tdi_Recording *tdi_recording_open_bytes(const char *name, const void *bytes, size_t size);
void tdi_recording_close(tdi_Recording *recording);

const tdi_RecordingInfo *tdi_recording_info(const tdi_Recording *recording);

// Fails only for lack of memory.
bool tdi_recording_next(tdi_Recording *recording, tdi_RecordItem *item);

// The position of the last item at or before `position` that needs nothing earlier: a TDI_JUMP_START, or one
// with a state. Before `first` it is `first`.
uint64_t tdi_recording_keyframe_before(const tdi_Recording *recording, uint64_t position);
// Makes that item the next, and returns its position.
uint64_t tdi_recording_seek(tdi_Recording *recording, uint64_t position);
// Makes the very first item the next.
void tdi_recording_rewind(tdi_Recording *recording);

// Expands the state of the latest item, for td_world_load(). The bytes last as the item does.
const void *tdi_recording_state(tdi_Recording *recording, size_t *size);

// Gives the world a tick's input and commands, in place of any that wait. Actions go by name, and those that
// the world lacks are left out. It fails for a command whose type is gone or whose text no longer parses, but
// gives the rest all the same.
bool tdi_record_feed(const tdi_RecordItem *tick, td_World *world);
