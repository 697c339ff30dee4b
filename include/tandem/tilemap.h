// Tile maps.
#pragma once

#include "tandem/collections.h"
#include "tandem/maths.h"
#include "tandem/string_id.h"

/// The component TD_TILE_MAP. The top left corner of the map lies on the entity.
typedef struct td_TileMap {
    td_Asset map;
    int32_t layer;  ///< added to the depth of each of the map's layers
    td_Colour tint; ///< default white
} td_TileMap;

/// The component TD_MAP_OBJECT: what an entity was in its map.
typedef struct td_MapObject {
    td_Text name;
    td_StringId kind; ///< its class, or type
    td_Vec2 size;     ///< in metres
    uint32_t id;      ///< as Tiled shows it
} td_MapObject;
