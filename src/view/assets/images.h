// Pictures on the GPU.
#pragma once

#include "view/render/canvas.h"

// A pixel (x, y) of the picture as it was drawn lies at origin + (x, y) * scale in the texture.
typedef struct tdi_Picture {
    tdi_GpuTexture texture;
    td_Vec2 texture_size, origin, scale;
    td_Vec2 size; // as it was drawn
    float pixels_per_metre;
    bool is_placeholder; // it is missing: show all of this texture in place of any part
} tdi_Picture;

// For this frame. False while it is loading, when nothing should be drawn.
bool tdi_canvas_picture(td_Canvas *canvas, td_Asset image, tdi_Picture *picture);
