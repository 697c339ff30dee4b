#include "host/preview/map_paint.h"

#include "base/assets/manager.h"
#include "host/preview/map_raster.h"

#include <math.h>

typedef struct Painter {
    td_Assets *assets;
    const tdi_Map *map;
    tdi_MapPainting painting;
    tdi_Raster raster;
    td_HashMap pictures; // const tdi_Asset * by id; null for one that is missing
} Painter;

static const tdi_Asset *picture_of(Painter *painter, td_Asset id) {
    const tdi_Asset *const *known = td_hash_map_get(&painter->pictures, &id);
    if (known)
        return *known;
    const tdi_Asset *picture = tdi_assets_need(painter->assets, id, TD_ASSET_IMAGE);
    painter->raster.failed |= !td_hash_map_put(&painter->pictures, &id, &picture);
    return picture;
}

// A profile may have shrunk the picture. The patch is empty where the rectangle does not lie in it.
static tdi_Patch patch_of(const tdi_Asset *picture, int x, int y, int width, int height) {
    const tdi_ImageNote *note = picture ? tdi_image_note(picture->entry) : NULL;
    if (!note || x + width > note->width || y + height > note->height)
        return (tdi_Patch){0};
    int left = x * note->stored_width / note->width, top = y * note->stored_height / note->height;
    int right = ((x + width) * note->stored_width + note->width - 1) / note->width;
    int bottom = ((y + height) * note->stored_height + note->height - 1) / note->height;
    return (tdi_Patch){(const uint8_t *)picture->bytes +
                           ((size_t)top * note->stored_width + (size_t)left) * 4,
                       right - left, bottom - top, note->stored_width};
}

static tdi_Patch patch_of_tile(Painter *painter, const tdi_MapTile *tile) {
    return patch_of(picture_of(painter, tile->image), tile->x, tile->y, tile->width, tile->height);
}

static void paint_cell(Painter *painter, uint32_t cell, tdi_Point corner) {
    const tdi_Map *map = painter->map;
    const tdi_MapTile *tile = tdi_map_tile(map, cell);
    const tdi_MapTile *shown = tile ? tdi_map_frame(map, tile, painter->painting.milliseconds) : NULL;
    tdi_Patch patch = shown ? patch_of_tile(painter, shown) : (tdi_Patch){0};
    td_Vec2 size = {(float)map->tile_width, (float)map->tile_height};
    if (patch.rgba)
        tdi_raster_patch(&painter->raster, patch, tdi_map_cell_quad(map, tile, shown, cell), corner);
    else
        tdi_raster_missing(&painter->raster,
                           (td_Affine){{size.x, 0}, {0, size.y}, {0, tdi_map_cell_size(map).y - size.y}},
                           corner);
}

static void paint_tiles(Painter *painter, const tdi_MapLayer *layer) {
    const tdi_Map *map = painter->map;
    const tdi_MapChunk *chunks = TDI_SLICE_AT(tdi_MapChunk, map, layer->chunks);
    tdi_CellBox box = {0};
    for (uint32_t i = 0; i < layer->chunks.count; i++)
        box = tdi_cell_box_join(box, tdi_chunk_box(chunks[i].x, chunks[i].y));
    box = tdi_cell_box_meet(box, tdi_map_cells(map));
    tdi_Drift drift = tdi_drift_of(map, layer);
    for (tdi_CellWalk walk = tdi_map_walk(map, box); tdi_map_walk_next(&walk);) {
        const uint32_t *cells = tdi_map_chunk(map, layer, tdi_chunk_of(walk.x), tdi_chunk_of(walk.y));
        uint32_t cell = cells ? cells[tdi_place_in_chunk(walk.x, walk.y)] : 0;
        if (cell & TDI_CELL_NUMBER)
            paint_cell(painter, cell, tdi_drifted_corner(map, &drift, walk.x, walk.y));
    }
}

static void paint_image(Painter *painter, const tdi_MapLayer *layer) {
    const tdi_Asset *picture = layer->image ? picture_of(painter, layer->image) : NULL;
    if (!picture)
        return;
    const tdi_ImageNote *note = tdi_image_note(picture->entry);
    bool may_repeat = painter->painting.is_complete || !painter->map->is_from_json;
    tdi_raster_backdrop(&painter->raster, patch_of(picture, 0, 0, note->width, note->height),
                        layer->image_size, may_repeat && layer->repeats_x, may_repeat && layer->repeats_y);
}

static void paint_tile_object(Painter *painter, const tdi_MapShape *object) {
    const tdi_Map *map = painter->map;
    const tdi_MapTile *tile = tdi_map_tile(map, object->cell);
    const tdi_MapTile *shown = tile ? tdi_map_frame(map, tile, painter->painting.milliseconds) : NULL;
    tdi_Patch patch = shown ? patch_of_tile(painter, shown) : (tdi_Patch){0};
    td_Vec2 size = object->size;
    tdi_Point place = tdi_object_place(map, object);
    td_Affine box = {
        {size.x, 0}, {0, size.y}, {map->orientation == TDI_ISOMETRIC ? -size.x / 2 : 0, -size.y}};
    // Its place is added later, so that the quad keeps its precision.
    tdi_MapShape at_origin = *object;
    at_origin.position = td_vec2(0, 0);
    td_Affine quad = td_affine_mul(tdi_map_turn(object->degrees), box);
    if (shown) {
        quad = tdi_map_object_quad(map, &at_origin, shown);
        quad.origin = td_vec2_sub(quad.origin, tdi_map_object_space(map).origin);
    }
    if (patch.rgba)
        tdi_raster_patch(&painter->raster, patch, quad, place);
    else
        tdi_raster_missing(&painter->raster, quad, place);
}

// As it would be without its template.
static tdi_MapShape bare(tdi_MapShape object) {
    if (object.borrowed & TDI_BORROWED_KIND)
        object.kind = TDI_MAP_RECTANGLE;
    if (object.borrowed & TDI_BORROWED_SIZE)
        object.size = td_vec2(0, 0);
    if (object.borrowed & TDI_BORROWED_ANGLE)
        object.degrees = 0;
    object.is_visible |= (object.borrowed & TDI_BORROWED_VISIBILITY) != 0;
    return object;
}

static void paint_objects(Painter *painter, const tdi_MapLayer *layer) {
    const tdi_MapShape *objects = TDI_SLICE_AT(tdi_MapShape, painter->map, layer->objects);
    for (uint32_t i = 0; i < layer->objects.count; i++) {
        tdi_MapShape object = painter->painting.is_complete ? objects[i] : bare(objects[i]);
        painter->raster.opacity = (int)((double)layer->opacity * object.opacity * 256);
        if (object.is_visible && object.kind == TDI_MAP_TILE)
            paint_tile_object(painter, &object);
        else if (object.is_visible)
            tdi_raster_shape(&painter->raster, painter->map, &object, layer->colour);
    }
}

static void paint_layers(Painter *painter, td_Vec2 corner) {
    const tdi_MapLayer *layers = TDI_SLICE_AT(tdi_MapLayer, painter->map, painter->map->layers);
    for (const tdi_MapLayer *layer = layers; layer < layers + painter->map->layers.count; layer++) {
        if (!layer->is_visible)
            continue;
        tdi_Point offset = tdi_as_written(layer->offset);
        painter->raster.shift = (tdi_Point){offset.x - corner.x, offset.y - corner.y};
        painter->raster.opacity = (int)(layer->opacity * 256);
        painter->raster.tint = layer->tint;
        if (layer->kind == TDI_LAYER_TILES)
            paint_tiles(painter, layer);
        else if (layer->kind == TDI_LAYER_IMAGE)
            paint_image(painter, layer);
        else if (!painter->painting.hides_objects)
            paint_objects(painter, layer);
    }
}

bool tdi_map_paint(td_Assets *assets, td_Asset map, tdi_MapPainting painting, td_Allocator *allocator,
                   tdi_Pixels *out) {
    const tdi_Asset *asset = tdi_assets_need(assets, map, TD_ASSET_MAP);
    if (!asset)
        return false;
    tdi_PixelBox box = tdi_map_picture_bounds(asset->bytes);
    double width = (double)box.high.x - box.low.x, height = (double)box.high.y - box.low.y;
    if (fmin(width, height) < 1 || fmax(width, height) > TDI_MAX_PAINTED_SIDE ||
        width * height > TDI_MAX_PAINTED_PIXELS)
        return td_error_set(
            "%s: its picture would be %lld by %lld pixels; expected 1 to %d each way, and at most %d in all",
            asset->entry->path, (long long)width, (long long)height, TDI_MAX_PAINTED_SIDE,
            TDI_MAX_PAINTED_PIXELS);
    size_t size = (size_t)width * (size_t)height * 4;
    tdi_Pixels pixels = {(int)width, (int)height, td_allocate(allocator, size, 16)};
    if (!pixels.rgba)
        return false;
    memset(pixels.rgba, 0, size);
    td_Allocator *heap = td_system_allocator();
    Painter painter = {
        assets,
        asset->bytes,
        painting,
        {pixels, .edges = td_array(heap, sizeof(tdi_Edge)), .areas = td_array(heap, sizeof(uint32_t))},
        td_hash_map(heap, sizeof(td_Asset), sizeof(const tdi_Asset *))};
    paint_layers(&painter, box.low);
    td_array_free(&painter.raster.edges);
    td_array_free(&painter.raster.areas);
    td_hash_map_free(&painter.pictures);
    if (painter.raster.failed) {
        td_release(allocator, pixels.rgba, size, 16);
        return td_error_set("%s: out of memory", asset->entry->path);
    }
    *out = pixels;
    return true;
}
