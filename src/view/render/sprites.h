// Textured quads, for sprites and glyphs.
#pragma once

#include "view/render/canvas.h"

// In pixels of the screen, but for the source, which is in those of the texture.
typedef struct tdi_SpriteQuad {
    td_Vec2 centre, axis, half;
    td_Vec2 source, source_size;
    tdi_Paint paint;
} tdi_SpriteQuad;

void tdi_sprite_add(td_Canvas *canvas, tdi_GpuTexture texture, td_Vec2 texture_size,
                    const tdi_SpriteQuad *sprite);

// Filtering premultiplied pixels gives transparent ones no say in the colour, so edges have no dark fringe.
void tdi_premultiply(uint8_t *to, const uint8_t *from, size_t count);
