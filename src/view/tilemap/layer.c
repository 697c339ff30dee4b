// Drawing a layer of tiles, or an image.
#include "view/tilemap/layer.h"

#include <math.h>

// How many meshes may be in view, of one layer and of one map. A coarser level is drawn where there would be
// more.
#define LAYER_MESHES 256
#define MAP_MESHES 768
#define LEAST_MESHES 16
#define MAX_LEVEL 24

#define MAX_OVERHANG 256 // cells; a larger tile is cut off
#define SMALL_TEXEL 0.5f // of a pixel: smooth pictures are averaged below it

typedef struct Span {
    double low, high;
} Span;

static Span span_meet(Span a, Span b) {
    return (Span){fmax(a.low, b.low), fmin(a.high, b.high)};
}

static Span seen_across(const tdi_LayerView *view) {
    return (Span){view->centre_x - view->reach.x, view->centre_x + view->reach.x};
}

static Span seen_down(const tdi_LayerView *view) {
    return (Span){view->centre_y - view->reach.y, view->centre_y + view->reach.y};
}

static tdi_PixelBox overhang_of(tdi_MapCache *cache, const tdi_Tilemap *tilemap) {
    const tdi_PixelBox *known = td_hash_map_get(&cache->overhangs, &tilemap->hash);
    if (known)
        return *known;
    const td_Vec2 most = td_vec2_scale(tdi_map_cell_size(tilemap->map), MAX_OVERHANG);
    tdi_PixelBox box = tdi_map_overhang(tilemap->map);
    box = (tdi_PixelBox){td_vec2_max(box.low, td_vec2_negate(most)), td_vec2_min(box.high, most)};
    td_hash_map_put(&cache->overhangs, &tilemap->hash, &box);
    return box;
}

static int mesh_budget(const tdi_Map *map) {
    int layers = 0;
    for (int i = 0; i < (int)map->layers.count; i++)
        layers += tdi_map_layer(map, i)->chunks.count > 0;
    return (int)fmin(LAYER_MESHES, fmax(LEAST_MESHES, MAP_MESHES / fmax(layers, 1)));
}

// Gives the level, and the meshes of it that are in view.
static int choose_meshes(const tdi_LayerView *view, tdi_PixelBox overhang, tdi_CellBox *meshes) {
    const tdi_Map *map = view->tilemap.map;
    const tdi_PixelBox bounds = tdi_map_bounds(map, tdi_tilemap_reach(&view->tilemap));
    const td_Vec2 cell = tdi_map_cell_size(map), size = tdi_mesh_size(map);
    const Span across = span_meet(seen_across(view), (Span){bounds.low.x + overhang.low.x - 1,
                                                            bounds.high.x + overhang.high.x - cell.x + 1});
    const Span down = span_meet(seen_down(view), (Span){bounds.low.y + overhang.low.y - 1,
                                                        bounds.high.y + overhang.high.y - cell.y + 1});
    *meshes = (tdi_CellBox){0};
    if (!(across.low < across.high && down.low < down.high))
        return 0;
    // By sizes alone, so that the level does not flicker as the camera moves.
    const double wide =
        td_minf(2 * view->reach.x, bounds.high.x - bounds.low.x + overhang.high.x - overhang.low.x) / size.x;
    const double high =
        td_minf(2 * view->reach.y, bounds.high.y - bounds.low.y + overhang.high.y - overhang.low.y) / size.y;
    const int budget = mesh_budget(map);
    int level = 0;
    while (level < MAX_LEVEL && (ldexp(wide, -level) + 1) * (ldexp(high, -level) + 1) > budget)
        level++;
    const double width = ldexp(size.x, level), height = ldexp(size.y, level);
    *meshes = (tdi_CellBox){(int)floor(across.low / width), (int)floor(down.low / height),
                            (int)ceil(across.high / width), (int)ceil(down.high / height)};
    return level;
}

// The quads of a mesh that may be on the screen. `down` counts its heights from its top.
static tdi_MeshBand quads_within(const tdi_TileMesh *mesh, Span down) {
    tdi_MeshBand seen = {mesh->quad_count, 0};
    for (int i = (int)fmax(down.low * TDI_MESH_BANDS, 0);
         i < TDI_MESH_BANDS && i < down.high * TDI_MESH_BANDS; i++) {
        const tdi_MeshBand band = mesh->bands[i];
        seen.first = band.end && band.first < seen.first ? band.first : seen.first;
        seen.end = band.end > seen.end ? band.end : seen.end;
    }
    return seen;
}

static void draw_mesh(const tdi_LayerView *view, const tdi_TileMesh *mesh, tdi_MeshBand seen,
                      tdi_MapDraw draw) {
    const float pixel =
        draw.scale * td_minf(td_vec2_length(view->to_screen.x), td_vec2_length(view->to_screen.y));
    const tdi_MeshRun *runs = mesh->runs.items;
    draw.vertices = mesh->vertices;
    for (int i = 0; i < mesh->runs.count; i++) {
        const tdi_Picture *picture =
            &((const tdi_MeshPicture *)mesh->pictures.items)[runs[i].picture].picture;
        const bool is_small = picture->is_smooth && pixel < SMALL_TEXEL * picture->scale.x;
        draw.pipeline = is_small ? TDI_PIPELINE_SMALL_TILES : TDI_PIPELINE_TILES;
        draw.texture = picture->texture;
        const int end = runs[i].first + runs[i].count;
        draw.first = runs[i].first > seen.first ? runs[i].first : seen.first;
        draw.count = (end < seen.end ? end : seen.end) - draw.first;
        if (draw.count > 0)
            tdi_map_draw(view, &draw);
    }
}

void tdi_layer_draw_tiles(const tdi_LayerView *view) {
    tdi_MapCache *cache = tdi_map_cache(view->canvas);
    if (!cache)
        return;
    const tdi_PixelBox overhang = overhang_of(cache, &view->tilemap);
    const td_Vec2 size = tdi_mesh_size(view->tilemap.map);
    tdi_CellBox box;
    const int level = choose_meshes(view, overhang, &box);
    const double scale = ldexp(1, level);
    tdi_MapDraw draw = {.origin = tdi_layer_point(view, box.left * scale * size.x, box.top * scale * size.y),
                        .scale = (float)scale};
    tdi_batch_flush(&view->canvas->batch);
    for (int y = box.top; y < box.bottom; y++)
        for (int x = box.left; x < box.right; x++) {
            const tdi_TileMesh *mesh = tdi_mesh_get(view, overhang, level, x, y);
            if (!mesh)
                return;
            draw.shift = td_vec2_mul(size, td_vec2((float)(x - box.left), (float)(y - box.top)));
            const Span down = {seen_down(view).low / scale / size.y - y,
                               seen_down(view).high / scale / size.y - y};
            draw_mesh(view, mesh, quads_within(mesh, down), draw);
        }
}

// In whole pictures, from near the start of the span. One that does not repeat stops short of its next turn.
static Span turns_of(Span span, float size, bool repeats) {
    const double first = repeats ? floor(span.low / size) : 0, least = 1e-6;
    const Span turns = {span.low / size - first, span.high / size - first};
    return repeats ? turns : span_meet(turns, (Span){least, 1 - least});
}

void tdi_layer_draw_image(const tdi_LayerView *view) {
    td_Canvas *canvas = view->canvas;
    const tdi_MapLayer *layer = tdi_map_layer(view->tilemap.map, view->layer);
    tdi_Picture picture;
    if (!layer->image || !tdi_map_cache(canvas) || !tdi_canvas_picture(canvas, layer->image, &picture))
        return;
    const td_Vec2 size = picture.is_placeholder ? layer->image_size : picture.size;
    const Span across =
        layer->repeats_x ? seen_across(view) : span_meet(seen_across(view), (Span){0, size.x});
    const Span down = layer->repeats_y ? seen_down(view) : span_meet(seen_down(view), (Span){0, size.y});
    if (!(across.low < across.high && down.low < down.high && size.x > 0 && size.y > 0))
        return;
    const Span u = turns_of(across, size.x, layer->repeats_x), v = turns_of(down, size.y, layer->repeats_y);
    const tdi_PictureSource source = tdi_picture_source(&picture, td_vec2(0, 0), size);
    tdi_TileVertex corners[4];
    for (int i = 0; i < 4; i++) {
        const bool right = i == 1 || i == 2, bottom = i >= 2;
        corners[i] = (tdi_TileVertex){
            {right ? (float)(across.high - across.low) : 0, bottom ? (float)(down.high - down.low) : 0},
            {(float)(right ? u.high : u.low), (float)(bottom ? v.high : v.low)},
            source.low,
            source.high};
    }
    tdi_batch_flush(&canvas->batch);
    if (tdi_gpu_buffer_fill(canvas->gpu, canvas->batch.vertices, corners, sizeof corners))
        tdi_map_draw(view, &(tdi_MapDraw){TDI_PIPELINE_REPEATS, canvas->batch.vertices, picture.texture, 0, 1,
                                          tdi_layer_point(view, across.low, down.low), .scale = 1,
                                          .repeated = {source.top_left.x, source.top_left.y,
                                                       source.bottom_right.x, source.bottom_right.y}});
}
