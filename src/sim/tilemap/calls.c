// The public calls on cells.
#include "base/assets/manager.h"
#include "base/core/check.h"
#include "sim/tilemap/access.h"
#include "sim/types/handle.h"
#include "tandem/transform.h"

_Static_assert(TD_CELL_FLIP_X == TDI_CELL_FLIP_X && TD_CELL_FLIP_Y == TDI_CELL_FLIP_Y &&
                   TD_CELL_DIAGONAL == TDI_CELL_DIAGONAL && TD_CELL_TURN == TDI_CELL_TURN_120,
               "cells are handed out as they are cooked");

static bool report_no_map(const td_World *world, const char *function, td_Entity entity) {
    if (!(world->access[TD_TILE_MAP] & (ACCESS_GET | ACCESS_GET_BEFORE)))
        return false; // which has been reported
    if (!tdi_store_alive(world->store, entity))
        return tdi_report_dead(world, function, entity);
    return tdi_refuse(world, "%s: entity %s has no TileMap", function, HANDLE_TEXT(entity));
}

bool tdi_tilemap_open(const td_World *world, const char *function, td_Entity entity, tdi_Tilemap *tilemap) {
    if (!tdi_check_readable(world, function))
        return false;
    const td_TileMap *component = td_get(world, entity, TD_TILE_MAP);
    if (!component || !(world->access[TD_TILE_MAP] & (ACCESS_GET | ACCESS_GET_BEFORE))) {
        report_no_map(world, function, entity);
        return false;
    }
    const tdi_Asset *asset = tdi_assets_need(world->foundation->assets, component->map, TD_ASSET_MAP);
    if (!asset) {
        tdi_refuse(world, "%s: the TileMap of entity %s: %s", function, HANDLE_TEXT(entity), td_error());
        return false;
    }
    *tilemap = tdi_tilemap(asset, tdi_store_get(world->store, entity, tdi_tile_edits_type(world)));
    return true;
}

bool tdi_tilemap_check_layer(const td_World *world, const char *function, const tdi_Tilemap *tilemap,
                             int layer, int least) {
    const int count = (int)tilemap->map->layers.count;
    return (layer >= least && layer < count) ||
           tdi_refuse(world, "%s: the layer is %d; expected %d to %d", function, layer, least, count - 1);
}

static int within_reach(int64_t at) {
    return (int)(at < -TDI_MAX_MAP_REACH  ? -TDI_MAX_MAP_REACH
                 : at > TDI_MAX_MAP_REACH ? TDI_MAX_MAP_REACH
                                          : at);
}

bool tdi_tilemap_check_cells(const td_World *world, const char *function, const tdi_Tilemap *tilemap,
                             td_CellRect cells, tdi_CellBox *box) {
    *box = (tdi_CellBox){within_reach(cells.x), within_reach(cells.y),
                         within_reach((int64_t)cells.x + cells.width),
                         within_reach((int64_t)cells.y + cells.height)};
    if (!tilemap->map->is_infinite)
        *box = tdi_cell_box_meet(*box, tdi_map_cells(tilemap->map));
    return (cells.width >= 0 && cells.height >= 0) ||
           tdi_refuse(world, "%s: the rectangle is %d by %d cells; expected 0 or more of each", function,
                      cells.width, cells.height);
}

static bool open_cells(const td_World *world, const char *function, td_Entity entity, int layer,
                       tdi_Tilemap *tilemap) {
    if (!tdi_tilemap_open(world, function, entity, tilemap) ||
        !tdi_tilemap_check_layer(world, function, tilemap, layer, 0))
        return false;
    const tdi_MapLayer *found = tdi_map_layer(tilemap->map, layer);
    return found->kind == TDI_LAYER_TILES ||
           tdi_refuse(world, "%s: the layer '%s' holds %s; expected a layer of tiles", function,
                      tdi_map_text(tilemap->map, found->name),
                      found->kind == TDI_LAYER_IMAGE ? "an image" : "objects");
}

uint32_t td_tilemap_get(const td_World *world, td_Entity map, int layer, int x, int y) {
    tdi_Tilemap tilemap;
    return open_cells(world, __func__, map, layer, &tilemap) ? tdi_tilemap_cell(&tilemap, layer, x, y) : 0;
}

// ---- Edits

static bool may_edit(const td_World *world) {
    if (!(world->access[TD_TILE_MAP] & ACCESS_GET_MUT))
        tdi_refuse_access(world, tdi_type(world, TD_TILE_MAP), true, 0);
    return world->access[TD_TILE_MAP] & ACCESS_GET_MUT;
}

static void take_back(td_World *world, tdi_TileEdits *edits) {
    td_list_resize(world, &edits->runs, 0);
    td_list_resize(world, &edits->showings, 0);
    edits->disturbed = tdi_cell_box_join(edits->disturbed, edits->reach);
    edits->reach = (tdi_CellBox){0};
    edits->print = 0;
}

// Those that were made on another map go.
static tdi_TileEdits *edits_to_write(td_World *world, td_Entity entity) {
    const td_TileMap *component = tdi_store_get(world->store, entity, TD_TILE_MAP);
    tdi_note_edit(world);
    tdi_TileEdits *edits = tdi_store_get_mut(world->store, entity, tdi_tile_edits_type(world));
    if (edits->map != component->map)
        take_back(world, edits);
    edits->map = component->map;
    return edits;
}

static bool fill(td_World *world, const char *function, td_Entity entity, int layer, td_CellRect cells,
                 uint32_t cell) {
    tdi_Tilemap tilemap;
    tdi_CellBox box;
    if (!open_cells(world, function, entity, layer, &tilemap) || !may_edit(world) ||
        !tdi_tilemap_check_cells(world, function, &tilemap, cells, &box))
        return false;
    cell = cell & TD_CELL_TILE ? cell : 0;
    if (cell && !tdi_map_tile(tilemap.map, cell))
        return tdi_refuse(world, "%s: the map has no tile %u; ask td_tilemap_tile for a tile's number",
                          function, cell & TD_CELL_TILE);
    if (tdi_cell_box_is_empty(box))
        return true;
    const int width = box.right - box.left, height = box.bottom - box.top;
    if ((int64_t)width * height > TD_MAX_FILL)
        return tdi_refuse(world, "%s: the rectangle is %d by %d cells; expected at most %d in all", function,
                          width, height, TD_MAX_FILL);
    if (width == 1 && height == 1 && tdi_tilemap_cell(&tilemap, layer, box.left, box.top) == cell)
        return true;
    return tdi_tilemap_fill(world, &tilemap, edits_to_write(world, entity), layer, box, cell) ||
           tdi_escalate(world);
}

bool td_tilemap_set(td_World *world, td_Entity map, int layer, int x, int y, uint32_t cell) {
    return fill(world, __func__, map, layer, (td_CellRect){x, y, 1, 1}, cell);
}

bool td_tilemap_fill(td_World *world, td_Entity map, int layer, td_CellRect cells, uint32_t cell) {
    return fill(world, __func__, map, layer, cells, cell);
}

bool td_tilemap_show(td_World *world, td_Entity map, int layer, bool is_visible) {
    tdi_Tilemap tilemap;
    if (!tdi_tilemap_open(world, __func__, map, &tilemap) || !may_edit(world) ||
        !tdi_tilemap_check_layer(world, __func__, &tilemap, layer, 0))
        return false;
    if (tdi_map_layer(tilemap.map, layer)->kind == TDI_LAYER_OBJECTS)
        return tdi_refuse(world, "%s: the layer '%s' holds objects, which are entities of their own",
                          __func__, tdi_map_text(tilemap.map, tdi_map_layer(tilemap.map, layer)->name));
    return tdi_tilemap_shows(&tilemap, layer) == is_visible ||
           tdi_tilemap_show(world, &tilemap, edits_to_write(world, map), layer, is_visible) ||
           tdi_escalate(world);
}

bool td_tilemap_reset(td_World *world, td_Entity map) {
    tdi_Tilemap tilemap;
    if (!tdi_tilemap_open(world, __func__, map, &tilemap) || !may_edit(world))
        return false;
    take_back(world, edits_to_write(world, map));
    return true;
}

// ---- Places

typedef struct Frame {
    tdi_Tilemap tilemap;
    td_Transform pose;
    td_Vec2 offset;
} Frame;

static bool open_frame(const td_World *world, const char *function, td_Entity entity, int layer,
                       Frame *frame) {
    if (!tdi_tilemap_open(world, function, entity, &frame->tilemap) ||
        !tdi_tilemap_check_layer(world, function, &frame->tilemap, layer, -1))
        return false;
    const td_Transform *pose = td_has(world, entity, TD_PARENT) ? td_world_transform(world, entity)
                                                                : td_get(world, entity, TD_TRANSFORM);
    frame->pose = pose ? *pose : td_transform_at(td_vec2(0, 0));
    frame->offset = layer < 0 ? td_vec2(0, 0) : tdi_map_layer(frame->tilemap.map, layer)->offset;
    return true;
}

bool td_tilemap_cell_at(const td_World *world, td_Entity map, int layer, td_Vec2 point, int *x, int *y) {
    Frame frame;
    if (!TDI_GIVEN(x) || !TDI_GIVEN(y) || !open_frame(world, __func__, map, layer, &frame))
        return false;
    if (!(point.x - point.x == 0 && point.y - point.y == 0))
        return tdi_refuse(world, "%s: the point is <%s, %s>; expected finite numbers", __func__,
                          TDI_F32_TEXT(point.x), TDI_F32_TEXT(point.y));
    const td_Vec2 local = td_vec2_rotate(td_vec2_sub(point, frame.pose.position), -frame.pose.angle);
    const float scale = frame.tilemap.map->pixels_per_metre;
    const td_Vec2 pixel = {local.x * scale / frame.pose.scale.x, -local.y * scale / frame.pose.scale.y};
    tdi_map_cell_at(frame.tilemap.map, td_vec2_sub(pixel, frame.offset), x, y);
    return true;
}

bool td_tilemap_centre(const td_World *world, td_Entity map, int layer, int x, int y, td_Vec2 *point) {
    Frame frame;
    if (!TDI_GIVEN(point) || !open_frame(world, __func__, map, layer, &frame))
        return false;
    const tdi_Map *cooked = frame.tilemap.map;
    const td_Vec2 corner = td_vec2_add(tdi_map_cell_corner(cooked, x, y), frame.offset);
    const td_Vec2 pixel = td_vec2_add(corner, td_vec2_scale(tdi_map_cell_size(cooked), 0.5f));
    const td_Vec2 local = {pixel.x / cooked->pixels_per_metre, -pixel.y / cooked->pixels_per_metre};
    *point = td_vec2_add(frame.pose.position,
                         td_vec2_rotate(td_vec2_mul(local, frame.pose.scale), frame.pose.angle));
    return true;
}
