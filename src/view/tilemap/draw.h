// Drawing tile maps.
#pragma once

#include "view/render/canvas.h"

// For the scene's order: adds each visible layer of each entity with a TD_TILE_MAP.
bool tdi_maps_list_layers(td_Canvas *canvas);

// One of those, in world space.
void tdi_maps_draw_layer(td_Canvas *canvas, td_Entity entity, int layer, const td_Transform *pose,
                         const td_Look *look);

// How far from its place parallax shows an entity, in the world. The past watches TD_MAP_OBJECT.
td_Vec2 tdi_map_object_lag(const td_Canvas *canvas, td_Entity entity);
