// Checks of the numbers that games pass to the drawing calls.
#pragma once

#include "tandem/maths.h"

#include <float.h>

// Whom a message blames: a call, and for a bulk call the array and the element.
typedef struct tdi_Place {
    const char *call;
    const char *array; // or null
    int index;
} tdi_Place;

// Leaves a message such as "td_draw_circles: circles[3].radius is -1; expected ...", and returns false.
bool tdi_refuse_number(const tdi_Place *place, const char *name, const char *part, float value,
                       const char *expected) __attribute__((cold));

// False and a message if the count is below 0, or above it with no array.
bool tdi_check_array(const tdi_Place *place, const void *array, int count);

static inline bool tdi_check_part(const tdi_Place *place, const char *name, const char *part, float value) {
    return td_absf(value) <= FLT_MAX || tdi_refuse_number(place, name, part, value, "a finite number");
}

static inline bool tdi_check_finite(const tdi_Place *place, const char *name, float value) {
    return tdi_check_part(place, name, "", value);
}

static inline bool tdi_check_length(const tdi_Place *place, const char *name, float value) {
    return (value >= 0 && value <= FLT_MAX) ||
           tdi_refuse_number(place, name, "", value, "a finite number, 0 or more");
}

static inline bool tdi_check_positive(const tdi_Place *place, const char *name, float value) {
    return (value > 0 && value <= FLT_MAX) ||
           tdi_refuse_number(place, name, "", value, "a finite number above 0");
}

static inline bool tdi_check_point(const tdi_Place *place, const char *name, td_Vec2 point) {
    return tdi_check_part(place, name, ".x", point.x) && tdi_check_part(place, name, ".y", point.y);
}

static inline bool tdi_check_colour(const tdi_Place *place, const char *name, td_Colour colour) {
    return tdi_check_part(place, name, ".r", colour.r) && tdi_check_part(place, name, ".g", colour.g) &&
           tdi_check_part(place, name, ".b", colour.b) && tdi_check_part(place, name, ".a", colour.a);
}
