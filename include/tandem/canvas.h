// The canvas: what the view draws on. The engine owns it, and only the main thread may use it.
//
// Screen units are pixels, except on a high-DPI display, where each is td_canvas_density() pixels wide.
#pragma once

#include "tandem/camera.h"

typedef struct td_Canvas td_Canvas;

/// In screen units.
TD_API td_Vec2 td_canvas_size(const td_Canvas *canvas);

/// Pixels a screen unit.
TD_API float td_canvas_density(const td_Canvas *canvas);

/// Holds until it is set again, also for later frames, and places the pointer in the world.
TD_API bool td_canvas_set_camera(td_Canvas *canvas, td_Camera camera);
TD_API td_Camera td_canvas_camera(const td_Canvas *canvas);

/// What positions and sizes mean. Positive angles turn the x axis towards the y axis in both.
typedef enum td_Space {
    TD_SPACE_WORLD,  ///< metres, y-up, through the camera; every frame starts so
    TD_SPACE_SCREEN, ///< screen units, y-down from the top left
} td_Space;

TD_API bool td_canvas_set_space(td_Canvas *canvas, td_Space space);

typedef enum td_Blend {
    TD_BLEND_OVER, ///< covers what is there, as paint does; every frame starts so
    TD_BLEND_ADD,  ///< adds to what is there, as light does
} td_Blend;

/// Changing the blend, the space or the camera costs no draw call.
TD_API bool td_canvas_set_blend(td_Canvas *canvas, td_Blend blend);

typedef struct td_DrawCounts {
    int draw_calls;
    int drawn;  ///< shapes, sprites and glyphs
    int culled; ///< those left out because they were off the screen
} td_DrawCounts;

/// Of the last finished frame.
TD_API td_DrawCounts td_canvas_counts(const td_Canvas *canvas);
