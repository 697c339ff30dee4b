#include "sim/tilemap/types.h"

#include "sim/types/range.h"
#include "sim/world/world.h"
#include "tandem/tilemap.h"

bool tdi_tilemap_declare_types(td_World *world) {
    static const td_Field map[] = {
        TD_FIELD(td_TileMap, map, TD_ASSET),
        TD_FIELD(td_TileMap, layer, TD_I32),
        TD_FIELD(td_TileMap, parallax, TD_F32, "1", "0..1"),
        TD_FIELD(td_TileMap, tint, TD_COLOUR, "<1, 1, 1, 1>"),
        {0},
    };
    static const td_Field object[] = {
        TD_FIELD(td_MapObject, name, TD_TEXT),
        TD_FIELD(td_MapObject, kind, TD_STRING_ID),
        TD_FIELD(td_MapObject, size, TD_VEC2),
        TD_FIELD(td_MapObject, id, TD_U32),
        TD_FIELD(td_MapObject, order, TD_U32),
        TD_FIELD(td_MapObject, map, TD_ENTITY),
        TD_FIELD(td_MapObject, parallax, TD_VEC2, "<1, 1>"),
        {0},
    };
    if (td_component(world, &(td_TypeDef){"TileMap", sizeof(td_TileMap), map}) != TD_TILE_MAP)
        return false;
    tdi_field_expect_kinds(tdi_type(world, TD_TILE_MAP), "map", TD_ASSET_MAP, TD_ASSET_MAP);
    return td_component(world, &(td_TypeDef){"MapObject", sizeof(td_MapObject), object}) == TD_MAP_OBJECT;
}
