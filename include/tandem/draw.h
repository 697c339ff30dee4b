// Antialiased shapes. Later calls cover earlier ones, and what is off the screen costs next to nothing.
//
// Call these during a frame, on the main thread. Positions and sizes are in the canvas's space. A size below
// 0 or a number that is not finite is refused, and a bulk call that is refused draws nothing. Colours are
// clamped to 0 to 1.
#pragma once

#include "tandem/canvas.h"

/// Fills the screen, ignoring alpha. Every frame starts black.
TD_API bool td_draw_clear(td_Canvas *canvas, td_Colour colour);

TD_API bool td_draw_circle(td_Canvas *canvas, td_Vec2 centre, float radius, td_Colour colour);

/// A band of `thickness`, half on each side of `radius`.
TD_API bool td_draw_ring(td_Canvas *canvas, td_Vec2 centre, float radius, float thickness, td_Colour colour);

/// The part of a ring from the angle `start` to `start + sweep`, with round ends.
TD_API bool td_draw_arc(td_Canvas *canvas, td_Vec2 centre, float radius, float thickness, float start,
                        float sweep, td_Colour colour);

/// A soft spot: `colour` at the centre, fading smoothly to nothing at `radius`.
TD_API bool td_draw_glow(td_Canvas *canvas, td_Vec2 centre, float radius, td_Colour colour);

/// With round ends.
TD_API bool td_draw_line(td_Canvas *canvas, td_Vec2 from, td_Vec2 to, float thickness, td_Colour colour);

/// `size` is the full width and height.
TD_API bool td_draw_box(td_Canvas *canvas, td_Vec2 centre, td_Vec2 size, float angle, td_Colour colour);
TD_API bool td_draw_rounded_box(td_Canvas *canvas, td_Vec2 centre, td_Vec2 size, float angle, float corner,
                                td_Colour colour);

/// Upright before it is turned, as a collider is. `height` includes both caps, and is at least their
/// diameter.
TD_API bool td_draw_capsule(td_Canvas *canvas, td_Vec2 centre, float radius, float height, float angle,
                            td_Colour colour);

#define TD_MAX_POLYGON_POINTS 1024

/// Fills an outline of 3 or more points, convex or not and in either direction, which is turned by `angle`
/// and then moved to `position`. One that crosses itself is refused, unless it is off the screen.
TD_API bool td_draw_polygon(td_Canvas *canvas, const td_Vec2 *points, int count, td_Vec2 position,
                            float angle, td_Colour colour);

typedef struct td_DrawCircle {
    td_Vec2 centre;
    float radius;
    td_Colour colour;
} td_DrawCircle;

/// The fast way to draw thousands.
TD_API bool td_draw_circles(td_Canvas *canvas, const td_DrawCircle *circles, int count);

/// Zero is the default of every member.
typedef struct td_DrawBox {
    td_Vec2 centre;
    td_Vec2 size; ///< full width and height
    td_Colour colour;
    float angle;
    float corner;  ///< radius; at most half the shorter side is used
    float outline; ///< above 0, only a band this thick inside the edge is drawn
    float blur;    ///< the width over which edges fade, for shadows and halos
} td_DrawBox;

TD_API bool td_draw_boxes(td_Canvas *canvas, const td_DrawBox *boxes, int count);

// The parts of td_draw_physics(), to be combined with `|`.
#define TD_SHOW_COLLIDERS 1 ///< in a colour for each kind of body, and grey while asleep
#define TD_SHOW_CONTACTS 2  ///< their points and normals
#define TD_SHOW_JOINTS 4
#define TD_SHOW_CENTRES 8 ///< of mass
#define TD_SHOW_BOUNDS 16
#define TD_SHOW_USUAL 15 ///< all but the bounds

/// Shows what physics sees, in world space whatever the canvas's is. The first call in a world has the past
/// keep what it needs, so the picture begins with the next frame.
TD_API bool td_draw_physics(td_Canvas *canvas, uint32_t parts);
