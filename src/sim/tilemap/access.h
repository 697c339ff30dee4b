// What the public calls on a map begin with. Misuse fails the tick; a dead entity only leaves a message.
#pragma once

#include "sim/tilemap/edits.h"

bool tdi_tilemap_open(const td_World *world, const char *function, td_Entity entity, tdi_Tilemap *tilemap);

// `least` is -1 where that stands for all layers or none.
bool tdi_tilemap_check_layer(const td_World *world, const char *function, const tdi_Tilemap *tilemap,
                             int layer, int least);

// What lies within the limits of the map.
bool tdi_tilemap_check_cells(const td_World *world, const char *function, const tdi_Tilemap *tilemap,
                             td_CellRect cells, tdi_CellBox *box);

static inline const char *tdi_map_text(const tdi_Map *map, tdi_Slice text) {
    return text.count ? TDI_SLICE_AT(char, map, text) : "";
}
