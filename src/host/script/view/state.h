// What the files of a Lua view share.
#pragma once

#include "host/script/view/view.h"
#include "host/script/vm/natives.h"
#include "tandem/containers.h"

// Lua's memory, which lua/view/queue.lua describes too.

enum {
    TDI_QUEUED_CIRCLE,
    TDI_QUEUED_GLOW,
    TDI_QUEUED_RING,
    TDI_QUEUED_ARC,
    TDI_QUEUED_LINE,
    TDI_QUEUED_BOX
};

typedef struct tdi_QueuedShape {
    int32_t kind;
    td_Vec2 at;
    td_Colour colour;
    float numbers[6];
} tdi_QueuedShape;

typedef struct tdi_ShapeQueue {
    int32_t count;
    bool in_frame; // from the first on, since scripts run only in frames once they have loaded
    tdi_QueuedShape shapes[];
} tdi_ShapeQueue;

// Where an entity is drawn, if `frame` is the present one. lua/view/api/entities.lua repeats this.
typedef struct tdi_KnownPose {
    double entity, frame;
    td_Transform transform;
} tdi_KnownPose;

struct tdi_LuaView {
    tdi_Vm *vm;
    td_Engine *engine;
    td_Canvas *canvas;
    const td_Frame *frame; // during one
    bool listens;          // the scripts have asked to be called
    tdi_ShapeQueue *queue;
    td_Array circles;  // td_DrawCircle: those from the end of the queue, to be drawn in one go
    td_Array poses;    // tdi_KnownPose, by the entity's slot
    td_Array textures; // td_Texture: all that the scripts have made and not destroyed
};

// These three are null while sim.lua loads, and the last outside a frame.

// Draws the shapes that wait, so that whatever is done to the canvas comes after them.
td_Canvas *tdi_view_canvas(tdi_Vm *vm);
td_Engine *tdi_view_engine(tdi_Vm *vm);
const td_Frame *tdi_view_frame(tdi_Vm *vm);

// Natives return a vector in an array of Lua's.
static inline void tdi_view_give(float *out, td_Vec2 vector) {
    out[0] = vector.x;
    out[1] = vector.y;
}
