// A 2D camera. The world is y-up, in metres; the screen is y-down from its top left corner.
//
// `screen` is the screen's size, as td_canvas_size() gives it. Any thread may call anything here. A camera or
// a screen whose size is not above 0 gives zero and a message.
#pragma once

#include "tandem/maths.h"

typedef struct td_Camera {
    td_Vec2 centre; ///< the point in the middle of the screen; default <0, 0>
    td_Vec2 size;   ///< metres that are always in view; a screen of another shape shows more; default <16, 9>
    float angle;    ///< anticlockwise, so the world seems to turn clockwise; default 0
} td_Camera;

TD_API td_Camera td_camera_defaults(void);

/// Screen units a metre.
TD_API float td_camera_scale(td_Camera camera, td_Vec2 screen);

TD_API td_Vec2 td_camera_to_screen(td_Camera camera, td_Vec2 screen, td_Vec2 world_point);
TD_API td_Vec2 td_camera_to_world(td_Camera camera, td_Vec2 screen, td_Vec2 screen_point);
