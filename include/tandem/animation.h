// Pictures that entities show, and the playing of their frames.
#pragma once

#include "tandem/maths.h"
#include "tandem/string_id.h"
#include "tandem/types.h"

/// The component TD_SPRITE. It draws itself at the entity's TD_TRANSFORM.
typedef struct td_Sprite {
    td_Asset image; ///< a picture, a sheet or a map
    int32_t frame;  ///< of a sheet, from 0, or a tile of a map
    int32_t layer;  ///< higher layers cover lower ones
    td_Vec2 size;   ///< in metres; default <0, 0>, for the picture's own
    td_Vec2 pivot;  ///< what lies on the entity: <0, 0> is the bottom left corner; default <0.5, 0.5>
    td_Colour tint; ///< multiplies the picture; default white
    bool flip_x, flip_y;
} td_Sprite;
