// What single and bulk circles share.
#pragma once

#include "view/render/canvas.h"
#include "view/render/check.h"

// Adds a circle as a quad. The centre and the lengths are in the canvas's space.
void tdi_shape_add_round(td_Canvas *canvas, td_Vec2 centre, float radius, float outline, float blur,
                         td_Colour colour);

static inline bool tdi_check_circle(const tdi_Place *place, td_Vec2 centre, float radius, td_Colour colour) {
    return tdi_check_point(place, "centre", centre) && tdi_check_length(place, "radius", radius) &&
           tdi_check_colour(place, "colour", colour);
}
