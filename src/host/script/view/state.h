// What the files of a Lua view share.
#pragma once

#include "host/script/view/view.h"
#include "host/script/vm/natives.h"
#include "tandem/containers.h"

struct tdi_LuaView {
    tdi_Vm *vm;
    td_Engine *engine;
    td_Canvas *canvas;
    const td_Frame *frame; // during one
    bool listens;          // the scripts have asked to be called
    td_Array circles;      // td_DrawCircle: the latest calls of td.circle(), which are drawn in one go
    td_Array textures;     // td_Texture: all that the scripts have made and not destroyed
};

// These three are null while sim.lua loads, and the last outside a frame.

// Draws the circles that wait, so that whatever is done to the canvas comes after them.
td_Canvas *tdi_view_canvas(tdi_Vm *vm);
td_Engine *tdi_view_engine(tdi_Vm *vm);
const td_Frame *tdi_view_frame(tdi_Vm *vm);

// Natives return a vector in an array of Lua's.
static inline void tdi_view_give(float *out, td_Vec2 vector) {
    out[0] = vector.x;
    out[1] = vector.y;
}
