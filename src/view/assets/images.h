// Pictures on the GPU.
#pragma once

#include "view/render/canvas.h"

// Where the canvas gets its pictures. Outside a frame; give null, or end the canvas, before the assets end.
void tdi_canvas_set_assets(td_Canvas *canvas, td_Assets *assets);

// A pixel (x, y) of the picture as it was drawn lies at origin + (x, y) * scale in the texture.
typedef struct tdi_Picture {
    tdi_GpuTexture texture;
    td_Vec2 texture_size, origin, scale;
    td_Vec2 size; // as it was drawn
    float pixels_per_metre;
    bool is_smooth;
    bool is_placeholder; // it is missing: show all of this texture in place of any part
} tdi_Picture;

// For this frame. False while it is loading, when nothing should be drawn.
bool tdi_canvas_picture(td_Canvas *canvas, td_Asset image, tdi_Picture *picture);

// From 0 to 1 in the texture, as a tdi_SpriteVertex has them.
typedef struct tdi_PictureSource {
    td_Vec2 top_left, bottom_right;
    td_Vec2 low, high; // no texel beyond these is read
} tdi_PictureSource;

// Of a rectangle in the picture as it was drawn. It never leaves the picture, even if the rectangle does.
tdi_PictureSource tdi_picture_source(const tdi_Picture *picture, td_Vec2 corner, td_Vec2 size);

typedef struct tdi_PictureQuad {
    td_Vec2 centre;              // in pixels of the screen
    td_Vec2 half_x, half_y;      // from there to the middles of the source's right and bottom edges
    td_Vec2 source, source_size; // in the picture as it was drawn
    tdi_Paint paint;
    const tdi_PictureSource *known; // tdi_picture_source() of `source`, to save time; may be null
    bool is_silhouette;             // the picture counts as white, and gives only its alpha
} tdi_PictureQuad;

// Culls, counts and batches it.
void tdi_picture_add(td_Canvas *canvas, const tdi_Picture *picture, const tdi_PictureQuad *quad);

// For the canvas, as each frame begins.
void tdi_gallery_begin(tdi_Gallery *gallery);
