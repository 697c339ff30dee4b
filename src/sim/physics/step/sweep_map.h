// A coarse map of where obstacles are, which spares most of a crowd of fast bodies their searches.
#pragma once

#include "sim/physics/step/paths.h"

#define TDI_MAP_SIDE 64

// What lies beyond an edge counts as in the cell at that edge.
typedef struct tdi_SweepMap {
    td_Vec2 origin, scale;       // cells a metre
    uint64_t rows[TDI_MAP_SIDE]; // a bit a cell
} tdi_SweepMap;

// Of the solid fixed pieces and the paths.
void tdi_sweep_map_draw(tdi_SweepMap *map, const tdi_Still *fixed, const tdi_Paths *moving);

// True only where the bounds overlap none of those.
bool tdi_sweep_map_is_clear(const tdi_SweepMap *map, tdi_Bounds bounds);
