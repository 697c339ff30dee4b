// The numbers of the file, which docs/recordings.md explains: a stream of entries, cut into checked blocks.
#pragma once

#include "tandem/input.h"

#define TDI_RECORDING_MAGIC "TDRC"
#define TDI_RECORDING_VERSION 1
#define TDI_RECORDING_HEADER 8

#define TDI_SHORT_HASH_BITS 7

// The first byte of an entry.
typedef enum tdi_Entry {
    TDI_ENTRY_TICK_HASHED = 0x00, // plus the short hash

    // Plus the player.
    TDI_ENTRY_ACTION = 0x80,
    TDI_ENTRY_POINTER = 0x88,
    TDI_ENTRY_HEADING = 0x90,
    TDI_ENTRY_SHARED_POINTER = 0x98, // it is where that of slot 0 is

    TDI_ENTRY_COMMAND = 0xa0,
    TDI_ENTRY_TICK,
    TDI_ENTRY_TICK_FAILED,
    TDI_ENTRY_TICK_FATAL,
    TDI_ENTRY_TICK_UNTRIED,
    TDI_ENTRY_HASH,

    TDI_ENTRY_RUN = 0xb0,
    TDI_ENTRY_IDENTITY,
    TDI_ENTRY_ACTIONS,

    TDI_ENTRY_START = 0xc0,
    TDI_ENTRY_EDIT,
    TDI_ENTRY_JUMP,
    TDI_ENTRY_KEYFRAME,

    TDI_ENTRY_END = 0xd0,
    TDI_ENTRY_CRASH,
} tdi_Entry;

// An action's change is its number, with one of these in the three bits above.
#define TDI_ACTION_BITS 5
enum {
    TDI_FORM_PUSHES = 5, // below this, an index into tdi_common_pushes
    TDI_FORM_AXES = TDI_FORM_PUSHES,
    TDI_FORM_AXES_AND_COUNTS,
};

static const int16_t tdi_common_pushes[TDI_FORM_PUSHES][2] = {
    {0, 0}, {TD_AXIS_ONE, 0}, {-TD_AXIS_ONE, 0}, {0, TD_AXIS_ONE}, {0, -TD_AXIS_ONE}};

// What goes with a move from `old` to (x, y) unless the counts are given.
static inline td_ActionInput tdi_action_after(td_ActionInput old, int16_t x, int16_t y) {
    bool was_down = old.x || old.y, is_down = x || y;
    return (td_ActionInput){x, y, is_down && !was_down, was_down && !is_down};
}

// How far the pointer and the heading went in the last tick. They are expected to go as far again.
typedef struct tdi_Motion {
    uint32_t x, y, heading;
} tdi_Motion;

// What the writer and the reader both know of the input. It is zeroed at each start and each state.
typedef struct tdi_InputModel {
    td_PlayerInput input[TD_MAX_PLAYERS];
    tdi_Motion motion[TD_MAX_PLAYERS];
} tdi_InputModel;
