// Forms and convex shapes for tests, and geometry in doubles that shares nothing with the engine's.
#pragma once

#include "sim/physics/geometry/form.h"
#include "support/fuzz.h"
#include "tandem/random.h"

// Null, with a message, if it is refused.
tdi_Form *outline_form(td_ColliderShape shape, const td_Vec2 *points, int count);
// Rows run from the top and end with null. '#' is solid and '-' one-way; 'L', 'J', 'F' and '7' are the slopes
// that have their shape.
td_Grid picture_grid(const char *const *rows, uint8_t *cells);
tdi_Form *tiles_form(td_Grid grid, td_Vec2 size);
void free_form(tdi_Form *form);

// Any kind but a link, 0.2 to 3 across, at the origin. `hull` is room for one.
tdi_Convex random_convex(td_Random *random, tdi_ConvexKind kind, tdi_Hull *hull);
tdi_Convex convex_at(td_Collider collider, td_Vec2 position, float angle);

typedef struct Dot {
    double x, y;
} Dot;

// All that is within `radius` of a convex polygon, a line or a point.
typedef struct Figure {
    Dot corners[TDI_MAX_VERTICES];
    int count;
    double radius;
} Figure;

Figure figure_of(const tdi_Convex *convex);
// How far `b` lies beyond `a` in a direction of length 1.
double gap_along(const Figure *a, const Figure *b, Dot direction);
// The greatest gap along the normal of any edge.
double gap_of_faces(const Figure *a, const Figure *b);
// The distance, or less than 0 the least move that parts them.
double gap_between(const Figure *a, const Figure *b);
double gap_to_dot(const Figure *figure, Dot dot);
