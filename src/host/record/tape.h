// Entries in memory, on their way to a file.
#pragma once

#include "host/loop/attachment.h"
#include "host/record/blocks.h"
#include "host/record/identity.h"
#include "host/record/states.h"
#include "tandem/containers.h"

// A state on a tape, which is not yet packed.
typedef struct tdi_TapedState {
    size_t at; // of its head
    bool is_new_model;
} tdi_TapedState;

// `bytes.failed` says that memory ran out, and that the tape may end within an entry.
typedef struct tdi_Tape {
    tdi_TextBuilder bytes;
    td_Array states; // of tdi_TapedState
} tdi_Tape;

tdi_Tape tdi_tape(td_Allocator *allocator);
void tdi_tape_clear(tdi_Tape *tape);

void tdi_tape_put_run(tdi_Tape *tape, uint64_t seed, int tick_rate, uint64_t position);
void tdi_tape_put_identity(tdi_Tape *tape, const tdi_Identity *identity);
void tdi_tape_put_actions(tdi_Tape *tape, const td_World *world);

// What the world's next tick is given: how its input differs from the model, which follows, and its commands.
void tdi_tape_put_input(tdi_Tape *tape, tdi_InputModel *model, const td_World *world);

// A place between ticks, and the state there.
typedef struct tdi_Stop {
    const tdi_Jump *jump; // null for a keyframe
    uint64_t played, hash;
    const void *bytes; // the state; for TDI_JUMP_START the progress, and for TDI_JUMP_EDIT nothing
    size_t size;
} tdi_Stop;

void tdi_tape_put_stop(tdi_Tape *tape, const tdi_Stop *stop);

// Without a packer the states stay as they are, and the call is safe in a signal handler.
void tdi_tape_store(const tdi_Tape *tape, tdi_BlockWriter *writer, tdi_Packer *packer);

// The last entries of a file.
typedef struct tdi_Closing {
    bool has_crashed;
    bool is_tick_fatal;
    const char *text; // of TDI_TEXT_MESSAGE
} tdi_Closing;

// Safe in a signal handler. It flushes the writer.
void tdi_closing_write(const tdi_Closing *closing, tdi_BlockWriter *writer);
