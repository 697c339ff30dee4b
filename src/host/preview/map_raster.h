// The parts of painting a map. Tiled paints with Qt, so these sample, round and blend as that does.
#pragma once

#include "base/assets/kinds/image.h"
#include "base/assets/kinds/map_layout.h"
#include "tandem/containers.h"

typedef struct tdi_Point {
    double x, y;
} tdi_Point;

typedef struct tdi_Raster {
    tdi_Pixels pixels;
    tdi_Point shift; // from a layer's pixels to these
    int opacity;     // of the layer, 0 to 256
    td_Colour tint;
    td_Array edges, areas; // scratch for paths: tdi_Edge and uint32_t
    bool failed;           // for want of memory
} tdi_Raster;

// Rounded, as a product of two bytes that stand for 0 to 1.
static inline int tdi_byte_product(int a, int b) {
    return (a * b + (a * b >> 8) + 128) >> 8;
}

static inline int tdi_to_byte(float fraction) {
    return (int)(fraction * 255 + 0.5f);
}

static inline uint8_t *tdi_raster_pixel(const tdi_Raster *raster, int x, int y) {
    return raster->pixels.rgba + ((size_t)y * (size_t)raster->pixels.width + (size_t)x) * 4;
}

// map_drift.c

// Lines are the columns of a hexagonal map, and the upright diagonals of an isometric one.
typedef struct tdi_Drift {
    bool is_needed;
    int line;
    double lefts[2]; // of the cells on that line and on the next
    double step;     // for two lines
    double down;
} tdi_Drift;

tdi_Drift tdi_drift_of(const tdi_Map *map, const tdi_MapLayer *layer);
// As tdi_map_cell_corner().
tdi_Point tdi_drifted_corner(const tdi_Map *map, const tdi_Drift *drift, int x, int y);

// map_pictures.c

// A rectangle of a picture's stored pixels.
typedef struct tdi_Patch {
    const uint8_t *rgba;
    int width, height, stride; // in pixels
} tdi_Patch;

// `quad` takes the patch, from <0, 0> to <1, 1>, to the layer's pixels counted from `from`.
void tdi_raster_patch(tdi_Raster *raster, tdi_Patch patch, td_Affine quad, tdi_Point from);
// Stretched to `size`, at the layer's origin.
void tdi_raster_backdrop(tdi_Raster *raster, tdi_Patch patch, td_Vec2 size, bool repeats_x, bool repeats_y);

// map_edges.c

#define TDI_EDGE_UNIT 256 // to one of the raster's pixels

typedef struct tdi_Edge {
    int32_t from_x, from_y, to_x, to_y;
} tdi_Edge;

// Paints the inside of `edges`, and empties them.
void tdi_raster_edges(tdi_Raster *raster, td_Colour colour, bool is_even_odd);

// map_paths.c

// A cubic Bézier curve, or the line from its first point to its last.
typedef struct tdi_Segment {
    tdi_Point points[4];
    bool is_curved;
} tdi_Segment;

// Each segment starts where the one before it ends. It is in the layer's pixels.
typedef struct tdi_Path {
    const tdi_Segment *segments;
    int count;
    bool is_closed;
    tdi_Point offset;
    tdi_Point nudge; // added before that, as Qt does: the rounding decides how a corner is divided
} tdi_Path;

// The curves of an arc, one for each quadrant that it enters, clockwise on the screen if `sweep` is above 0.
int tdi_arc_segments(tdi_Point centre, double radius, double start, double sweep, tdi_Segment out[5]);

// Antialiased. A stroke has round joins and ends.
void tdi_raster_fill(tdi_Raster *raster, tdi_Path path, td_Colour colour);
void tdi_raster_stroke(tdi_Raster *raster, tdi_Path path, double width, td_Colour colour);

// map_shapes.c

// The numbers that a file had, as Tiled writes few digits. Which way a half rounds may depend on them.
tdi_Point tdi_as_written(td_Vec2 pair);
tdi_Point tdi_object_place(const tdi_Map *map, const tdi_MapShape *object);

// An object other than a tile, as Tiled's editor shows it.
void tdi_raster_shape(tdi_Raster *raster, const tdi_Map *map, const tdi_MapShape *shape, td_Colour colour);
// The crossed box for what is missing; `quad` and `from` are as for a patch.
void tdi_raster_missing(tdi_Raster *raster, td_Affine quad, tdi_Point from);
