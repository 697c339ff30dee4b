// Where a sprite's picture lies in its entity's space. The view draws by this, and slices follow it.
#pragma once

#include "tandem/animation.h"

// In metres, given the size that its picture has by itself.
static inline td_Vec2 tdi_sprite_size(const td_Sprite *sprite, td_Vec2 own) {
    td_Vec2 size = sprite->size;
    if (size.x == 0 && size.y == 0)
        return own;
    return td_vec2(size.x == 0 ? size.y * own.x / own.y : size.x,
                   size.y == 0 ? size.x * own.y / own.x : size.y);
}

// `place` runs from <0, 0> at the picture's top left corner to <1, 1>.
static inline td_Vec2 tdi_sprite_point(const td_Sprite *sprite, td_Vec2 size, td_Vec2 place) {
    td_Vec2 flipped = {sprite->flip_x ? 1 - place.x : place.x, sprite->flip_y ? place.y : 1 - place.y};
    return td_vec2_mul(td_vec2_sub(flipped, sprite->pivot), size);
}
