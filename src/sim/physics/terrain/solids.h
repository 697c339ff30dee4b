// The solid shapes of a map's tiles. Measures are the map's pixels, but with y up.
#pragma once

#include "sim/physics/geometry/form_draft.h"
#include "sim/tilemap/edits.h"

#define TDI_MAX_SHAPE_REACH 64 // cells, from a tile's cell to its collision shapes

typedef struct tdi_Patch {
    tdi_Spot min, max;
} tdi_Patch;

static inline bool tdi_patches_meet(tdi_Patch a, tdi_Patch b) {
    return (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.y <= b.max.y) & (b.min.y <= a.max.y);
}

static inline tdi_Patch tdi_patch_grown(tdi_Patch patch, double rim) {
    return (tdi_Patch){{patch.min.x - rim, patch.min.y - rim}, {patch.max.x + rim, patch.max.y + rim}};
}

// An anticlockwise polygon, or a line.
typedef struct tdi_Solid {
    tdi_Patch bounds;
    int first, count; // of its points
    bool is_line, is_one_way;
} tdi_Solid;

typedef struct tdi_Solids {
    td_Array solids, points; // tdi_Solid and tdi_Spot
} tdi_Solids;

// What any edit of one map keeps to. As in map_layout.h, y is down here.
typedef struct tdi_SolidReach {
    bool is_none;          // nothing can be solid
    tdi_PixelBox overhang; // of shapes, from their cells' corners
    tdi_PixelBox shifted;  // the same with the offsets of the layers
} tdi_SolidReach;

// False, with a message, if a shape is too far from its tile.
bool tdi_solids_reach(const tdi_Map *map, tdi_SolidReach *reach);

// Holds the cells whose shapes may meet the patch.
tdi_CellBox tdi_solids_cells(const tdi_Tilemap *tilemap, tdi_Patch patch, tdi_PixelBox overhang);

// Adds at least those that meet the patch. False, with a message, for too many and if memory runs out.
bool tdi_solids_gather(tdi_Solids *solids, const tdi_Tilemap *tilemap, const tdi_SolidReach *reach,
                       tdi_Patch patch);

// Lines and what is one-way have no inside.
static inline bool tdi_solid_is_hard(const tdi_Solid *solid) {
    return !solid->is_line && !solid->is_one_way;
}

// A point on the seam between two solids is in one of them.
bool tdi_solid_holds(const tdi_Solids *solids, const tdi_Solid *solid, tdi_Spot point);

// Drafts links round the union of the solids, as far as it lies in the patch, which they must cover with a
// rim of TDI_TRACE_RIM. The ends of the links know how the outline goes on beyond it.
#define TDI_TRACE_RIM 1.0
bool tdi_solids_trace(const tdi_Solids *solids, tdi_Patch patch, double cell_side, double metres_a_pixel,
                      tdi_FormDraft *draft);
