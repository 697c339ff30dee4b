// A form while it is being made. The sums are in doubles, which hold products of floats exactly.
#pragma once

#include "sim/physics/geometry/form.h"
#include "tandem/containers.h"

typedef struct tdi_Spot {
    double x, y;
} tdi_Spot;

// Of area, or of length.
typedef struct tdi_Moments {
    double amount;
    tdi_Spot first;
    double second;
} tdi_Moments;

typedef struct tdi_FormDraft {
    const tdi_FormSource *source;
    td_Allocator *allocator;
    td_Array pieces;
    tdi_Moments area, length;
} tdi_FormDraft;

static inline tdi_Spot tdi_spot_sub(tdi_Spot a, tdi_Spot b) {
    return (tdi_Spot){a.x - b.x, a.y - b.y};
}

static inline double tdi_spot_dot(tdi_Spot a, tdi_Spot b) {
    return a.x * b.x + a.y * b.y;
}

static inline double tdi_spot_squared_distance(tdi_Spot a, tdi_Spot b) {
    return tdi_spot_dot(tdi_spot_sub(a, b), tdi_spot_sub(a, b));
}

// Twice the triangle's area: above 0 for a turn to the left at `b`.
static inline double tdi_spot_turn(tdi_Spot a, tdi_Spot b, tdi_Spot c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

tdi_FormDraft tdi_draft_begin(td_Allocator *allocator, const tdi_FormSource *source);
// Frees the draft. Null if it is not whole, and if memory runs out.
tdi_Form *tdi_draft_end(tdi_FormDraft *draft, bool is_whole);

// `part` is about the point `about`.
void tdi_moments_add(tdi_Moments *sum, tdi_Moments part, tdi_Spot about);
// Of a polygon, about its first corner. The amount is negative if it runs clockwise.
tdi_Moments tdi_polygon_moments(const tdi_Spot *corners, int count);
tdi_Spot tdi_polygon_centroid(const tdi_Spot *corners, int count);

// All that follow give false, with a message, for a bad source and if memory runs out.

// Convex and anticlockwise, with at most TDI_MAX_VERTICES corners. It counts towards the area.
bool tdi_draft_polygon(tdi_FormDraft *draft, const tdi_Spot *corners, int count);
bool tdi_draft_segment(tdi_FormDraft *draft, tdi_Spot from, tdi_Spot to);
// From the second point to the third, solid from the right.
bool tdi_draft_link(tdi_FormDraft *draft, const tdi_Spot path[4], bool one_way);

// Any simple anticlockwise polygon.
bool tdi_draft_split(tdi_FormDraft *draft, const tdi_Spot *corners, int count);
bool tdi_draft_outline(tdi_FormDraft *draft);
bool tdi_draft_tiles(tdi_FormDraft *draft);
