// What follows an engine's ticks from outside the game: a recorder, the rewind, saves, the console.
#pragma once

#include "tandem/engine.h"

// Why the state changed other than by a tick.
typedef enum tdi_JumpKind {
    TDI_JUMP_START,   // the first state, made from the run's seed; it comes again when the run starts over
    TDI_JUMP_RELOAD,  // another world, with other code, has taken over the state
    TDI_JUMP_RESTART, // the game asked to begin again
    TDI_JUMP_LOAD,    // a save
    TDI_JUMP_REWIND,
    TDI_JUMP_SEEK,   // in a recording
    TDI_JUMP_EDIT,   // a console line that changes the same things whenever it is applied to the same state
    TDI_JUMP_SCRIPT, // any other change from the console
} tdi_JumpKind;

typedef struct tdi_Jump {
    tdi_JumpKind kind;
    const char *text; // the line, the slot or the file; never null
} tdi_Jump;

// Embed it as the first member. Any function may be null; one that returns false leaves a message, and
// fails the frame.
typedef struct tdi_Attachment tdi_Attachment;
struct tdi_Attachment {
    // These run between ticks on any thread of the pool, beside the view. They may use the world.

    // May replace the next tick's input, and add commands.
    bool (*feed)(tdi_Attachment *self, td_World *world);
    // The tick's input and commands are settled.
    bool (*before_tick)(tdi_Attachment *self, td_World *world);
    bool (*after_tick)(tdi_Attachment *self, td_World *world);
    // In place of after_tick: the tick was undone, and its commands are gone.
    void (*tick_failed)(tdi_Attachment *self, td_World *world, const char *error);

    // These run on the engine's thread, with the world idle.

    // Begins every frame, before the past is published. May withhold ticks.
    bool (*before_frame)(tdi_Attachment *self, td_World *world, int *ticks);
    // Ends every frame, also a paused or a failed one.
    bool (*after_frame)(tdi_Attachment *self, td_World *world);
    // After TDI_JUMP_START and TDI_JUMP_RELOAD the world may be another, with other type numbers.
    bool (*jumped)(tdi_Attachment *self, td_World *world, const tdi_Jump *jump);

    // Follows a frame that was profiled, once its last zone has ended.
    void (*frame_timed)(tdi_Attachment *self, td_World *world);

    tdi_Attachment *next;
};

// Between frames. Attachments are called in the order in which they were attached.
void tdi_engine_attach(td_Engine *engine, tdi_Attachment *attachment);
void tdi_engine_detach(td_Engine *engine, tdi_Attachment *attachment);

// Whoever changes the state between ticks says so afterwards, before the next tick.
bool tdi_engine_jumped(td_Engine *engine, tdi_Jump jump);

// For after_tick: makes this tick the last of its frame, so that after_frame comes before the next.
void tdi_engine_end_frame_early(td_Engine *engine);

// For the loop.

typedef enum tdi_Moment {
    TDI_MOMENT_FEED,
    TDI_MOMENT_BEFORE_TICK,
    TDI_MOMENT_AFTER_TICK,
    TDI_MOMENT_AFTER_FRAME,
} tdi_Moment;

bool tdi_attachments_call(td_Engine *engine, tdi_Moment moment);
bool tdi_attachments_begin_frame(td_Engine *engine, int *ticks);
// This thread's message stays.
void tdi_attachments_tell_failure(td_Engine *engine);
