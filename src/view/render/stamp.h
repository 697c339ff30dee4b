// Stamps discs straight into the frame's pixels, for drivers that rasterise on the CPU.
//
// Such a driver spends far longer setting up a small primitive than filling it, and its frame is in ordinary
// memory. So we take the frame out, blend the discs in by the shader's formula, and put it back.
#pragma once

#include "view/render/canvas.h"

// In a frame. False where stamping is not possible, and then nothing has changed.
bool tdi_stamp_begin(td_Canvas *canvas);
void tdi_stamp_discs(td_Canvas *canvas, const tdi_DiscVertex *discs, int count);
void tdi_stamp_end(td_Canvas *canvas);
