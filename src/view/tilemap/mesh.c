// Making a mesh.
#include "view/tilemap/layer.h"

#include <math.h>

#define MESH_CELLS 32 // along a side

typedef struct Making {
    const tdi_LayerView *view;
    tdi_TileMesh *mesh;
    td_Array *vertices;
    td_Vec2 size;
    int picture; // the last that was asked for
} Making;

// Diamonds and hexagons lie closer.
td_Vec2 tdi_mesh_size(const tdi_Map *map) {
    const int rows = map->orientation == TDI_ORTHOGONAL ? MESH_CELLS : MESH_CELLS / 2;
    return td_vec2((float)(MESH_CELLS * map->tile_width), (float)(rows * map->tile_height));
}

static tdi_PixelBox box_of(const tdi_Map *map, const tdi_MeshPlace *place) {
    const td_Vec2 size = tdi_mesh_size(map),
                  low = td_vec2_mul(size, td_vec2((float)place->x, (float)place->y));
    return (tdi_PixelBox){low, td_vec2_add(low, size)};
}

tdi_CellBox tdi_mesh_cells(const tdi_Map *map, tdi_PixelBox overhang, const tdi_MeshPlace *place) {
    const tdi_PixelBox box = box_of(map, place);
    const td_Vec2 cell = tdi_map_cell_size(map);
    const float scale = ldexpf(1, place->level);
    const tdi_PixelBox covered = {
        td_vec2_scale(td_vec2_sub(box.low, overhang.high), scale),
        td_vec2_scale(td_vec2_add(td_vec2_sub(box.high, overhang.low), cell), scale)};
    return tdi_map_cells_showing(map, covered, (tdi_PixelBox){{0, 0}, cell});
}

// Gives its place in the mesh's list, or -1.
static int picture_of(Making *making, td_Asset image) {
    td_Array *list = &making->mesh->pictures;
    const tdi_MeshPicture *pictures = list->items;
    if (making->picture < list->count && pictures[making->picture].image == image)
        return making->picture;
    for (making->picture = 0; making->picture < list->count; making->picture++)
        if (pictures[making->picture].image == image)
            return making->picture;
    tdi_MeshPicture added = {image};
    if (!tdi_canvas_picture(making->view->canvas, image, &added.picture))
        added.picture = (tdi_Picture){0};
    return td_array_push(list, &added) ? making->picture : -1;
}

static bool note_frame(tdi_TileMesh *mesh, const tdi_MapTile *tile, const tdi_MapTile *shown) {
    for (int i = 0; i < mesh->frames.count; i++)
        if (((const tdi_MeshFrame *)mesh->frames.items)[i].tile == tile->number)
            return true;
    return td_array_push(&mesh->frames, &(tdi_MeshFrame){tile->number, shown->number});
}

// Keeps the part of a convex polygon on one side of a line along an axis. It may gain a corner.
static int clip(tdi_TileVertex *corners, int count, bool is_x, float edge, float sign) {
    tdi_TileVertex kept[8];
    int length = 0;
    for (int i = 0; i < count && length < TD_COUNT(kept); i++) {
        const tdi_TileVertex *from = &corners[i], *to = &corners[(i + 1) % count];
        const float was = ((is_x ? from->position.x : from->position.y) - edge) * sign;
        const float is = ((is_x ? to->position.x : to->position.y) - edge) * sign;
        if (was >= 0)
            kept[length++] = *from;
        if (!((was > 0 && is < 0) || (was < 0 && is > 0)) || length == TD_COUNT(kept))
            continue;
        const float part = was / (was - is);
        tdi_TileVertex *crossing = &kept[length++];
        *crossing = *from;
        crossing->position =
            td_vec2_add(from->position, td_vec2_scale(td_vec2_sub(to->position, from->position), part));
        crossing->texel = td_vec2_lerp(from->texel, to->texel, part);
        *(is_x ? &crossing->position.x : &crossing->position.y) = edge;
    }
    memcpy(corners, kept, (size_t)length * sizeof *kept);
    return length;
}

// As a fan of quads.
static bool add_polygon(Making *making, int picture, const tdi_TileVertex *corners, int count) {
    tdi_TileMesh *mesh = making->mesh;
    const tdi_MeshPicture *pictures = mesh->pictures.items;
    for (int i = 1; i + 1 < count && making->vertices->count < TDI_BATCH_CAPACITY; i += 2) {
        tdi_MeshRun *run = mesh->runs.count ? (tdi_MeshRun *)mesh->runs.items + mesh->runs.count - 1 : NULL;
        if (!run || pictures[run->picture].picture.texture.id != pictures[picture].picture.texture.id)
            run = td_array_push(&mesh->runs, &(tdi_MeshRun){picture, making->vertices->count, 0});
        const tdi_TileVertex quad[] = {corners[0], corners[i], corners[i + 1],
                                       corners[i + 2 < count ? i + 2 : i + 1]};
        if (!run || !td_array_push(making->vertices, quad))
            return false;
        run->count++;
    }
    return true;
}

static void note_bands(const Making *making, int first, float top, float bottom) {
    const float scale = TDI_MESH_BANDS / making->size.y;
    for (int i = (int)td_maxf(top * scale, 0); i < TDI_MESH_BANDS && (float)i < bottom * scale; i++) {
        tdi_MeshBand *band = &making->mesh->bands[i];
        *band = (tdi_MeshBand){band->end ? band->first : first, making->vertices->count};
    }
}

static bool add_cell(Making *making, uint32_t cell, td_Vec2 corner) {
    const tdi_Map *map = making->view->tilemap.map;
    const tdi_MapTile *tile = tdi_map_tile(map, cell);
    if (!tile)
        return true;
    const tdi_MapTile *shown = tdi_map_frame(map, tile, making->view->milliseconds);
    if (tile->frames.count && !note_frame(making->mesh, tile, shown))
        return false;
    const td_Affine quad = tdi_map_cell_quad(map, tile, shown, cell);
    const td_Vec2 first = td_vec2_add(corner, quad.origin),
                  last = td_vec2_add(first, td_vec2_add(quad.x, quad.y));
    const td_Vec2 right = td_vec2_add(first, quad.x), down = td_vec2_add(first, quad.y), size = making->size;
    const td_Vec2 low = td_vec2_min(td_vec2_min(first, last), td_vec2_min(right, down));
    const td_Vec2 high = td_vec2_max(td_vec2_max(first, last), td_vec2_max(right, down));
    if (high.x <= 0 || high.y <= 0 || low.x >= size.x || low.y >= size.y || !shown->width || !shown->height)
        return true;
    const int index = picture_of(making, shown->image);
    const tdi_Picture *picture =
        index < 0 ? NULL : &((tdi_MeshPicture *)making->mesh->pictures.items)[index].picture;
    if (!picture || !picture->texture.id)
        return picture != NULL;
    const tdi_PictureSource source =
        tdi_picture_source(picture, td_vec2(shown->x, shown->y), td_vec2(shown->width, shown->height));
    const td_Vec2 from = source.top_left, to = source.bottom_right;
    tdi_TileVertex corners[8] = {{first, from, source.low, source.high},
                                 {right, {to.x, from.y}, source.low, source.high},
                                 {last, to, source.low, source.high},
                                 {down, {from.x, to.y}, source.low, source.high}};
    int count = 4;
    if (low.x < 0 || high.x > size.x)
        count = clip(corners, clip(corners, count, true, 0, 1), true, size.x, -1);
    if (low.y < 0 || high.y > size.y)
        count = clip(corners, clip(corners, count, false, 0, 1), false, size.y, -1);
    const int before = making->vertices->count;
    if (!add_polygon(making, index, corners, count))
        return false;
    note_bands(making, before, low.y, high.y);
    return true;
}

static bool add_cells(Making *making, tdi_PixelBox overhang, const tdi_MeshPlace *place) {
    const tdi_Tilemap *tilemap = &making->view->tilemap;
    const tdi_Map *map = tilemap->map;
    const tdi_PixelBox box = box_of(map, place);
    const td_Vec2 half = td_vec2_scale(tdi_map_cell_size(map), 0.5f);
    tdi_CellBox cells = tdi_map_cells_showing(map, box, overhang);
    if (!place->level)
        cells = tdi_cell_box_meet(cells, tdi_tilemap_reach(tilemap));
    for (tdi_CellWalk walk = tdi_map_walk(map, cells); tdi_map_walk_next(&walk);) {
        const td_Vec2 corner = tdi_map_cell_corner(map, walk.x, walk.y);
        int x = walk.x, y = walk.y;
        if (place->level)
            tdi_map_cell_at(map, td_vec2_scale(td_vec2_add(corner, half), ldexpf(1, place->level)), &x, &y);
        const uint32_t cell = tdi_tilemap_cell(tilemap, place->layer, x, y);
        if (cell && !add_cell(making, cell, td_vec2_sub(corner, box.low)))
            return false;
    }
    return true;
}

bool tdi_mesh_make(const tdi_LayerView *view, tdi_PixelBox overhang, const tdi_MeshPlace *place,
                   tdi_TileMesh *mesh) {
    tdi_Gpu *gpu = view->canvas->gpu;
    td_Array *quads = &view->canvas->maps->vertices;
    Making making = {view, mesh, quads, tdi_mesh_size(view->tilemap.map)};
    quads->count = mesh->runs.count = mesh->pictures.count = mesh->frames.count = 0;
    memset(mesh->bands, 0, sizeof mesh->bands);
    if (!add_cells(&making, overhang, place))
        return false;
    mesh->quad_count = quads->count;
    if (quads->count && !mesh->vertices.id)
        mesh->vertices = tdi_gpu_buffer_create(gpu, TDI_GPU_VERTICES);
    return !mesh->vertices.id ? !quads->count
                              : tdi_gpu_buffer_fill(gpu, mesh->vertices, quads->items,
                                                    (size_t)quads->count * sizeof(tdi_TileVertex[4]));
}
