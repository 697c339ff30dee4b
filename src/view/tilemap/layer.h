// One layer of a map on its way to the screen.
#pragma once

#include "sim/tilemap/edits.h"
#include "view/assets/images.h"

typedef struct tdi_LayerView {
    td_Canvas *canvas;
    tdi_Tilemap tilemap;
    td_Entity entity; // or 0
    int layer;
    uint64_t milliseconds;
    td_Colour colour;

    // The layer's pixel `centre` is in the middle of the screen.
    double centre_x, centre_y;
    td_Affine to_screen; // of differences, so it has no origin
    td_Vec2 reach;       // from `centre`, in the layer's pixels: holds all that is on the screen
} tdi_LayerView;

// Where a pixel of the layer is on the screen.
static inline td_Vec2 tdi_layer_point(const tdi_LayerView *view, double x, double y) {
    const td_Vec2 from_centre = {(float)(x - view->centre_x), (float)(y - view->centre_y)};
    return td_vec2_add(td_affine_vector(view->to_screen, from_centre),
                       td_vec2_scale(view->canvas->pixels, 0.5f));
}

// What cannot be drawn is left out, with a message.
void tdi_layer_draw_tiles(const tdi_LayerView *view);
void tdi_layer_draw_image(const tdi_LayerView *view);

// ---- Meshes
//
// A layer's pixels are cut into rectangles. A mesh holds every tile that shows in one of them, in Tiled's
// order and clipped to it, so meshes never overlap and may be drawn in any order. At a level above 0 the same
// grid is laid over the map 2^level times as large, and each of its cells shows the tile under its centre.

typedef struct tdi_TileVertex {
    td_Vec2 position; // from the corner of the mesh
    td_Vec2 texel, low, high;
} tdi_TileVertex;

typedef struct tdi_MeshPlace {
    uint64_t hash; // of the map
    td_Entity entity;
    int32_t layer, level, x, y;
} tdi_MeshPlace;

typedef struct tdi_MeshPicture {
    td_Asset image;
    tdi_Picture picture; // zero while it is loading
} tdi_MeshPicture;

typedef struct tdi_MeshFrame {
    uint32_t tile, shown;
} tdi_MeshFrame;

// Quads that follow each other and share a texture.
typedef struct tdi_MeshRun {
    int picture, first, count;
} tdi_MeshRun;

#define TDI_MESH_BANDS 32

// Holds the quads that show in one of a mesh's equal strips, from the top. Empty if `end` is 0.
typedef struct tdi_MeshBand {
    int first, end;
} tdi_MeshBand;

typedef struct tdi_TileMesh {
    tdi_GpuBuffer vertices; // null until it has had any
    int quad_count;
    td_Array runs;
    tdi_MeshBand bands[TDI_MESH_BANDS];
    // What it was made from.
    td_Array pictures, frames;
    uint64_t print, edits_print; // of the edits in it, and of all when those were last looked at
    bool is_made;
    uint64_t used;
} tdi_TileMesh;

typedef enum tdi_MapPipeline {
    TDI_PIPELINE_TILES,
    TDI_PIPELINE_SMALL_TILES,
    TDI_PIPELINE_REPEATS,
    TDI_MAP_PIPELINES,
} tdi_MapPipeline;

// It ends with the canvas's memory and GPU.
struct tdi_MapCache {
    td_Allocator *allocator;
    tdi_GpuPipeline pipelines[TDI_MAP_PIPELINES];
    td_HashMap meshes;    // tdi_TileMesh by tdi_MeshPlace
    td_HashMap overhangs; // tdi_PixelBox by the hash of a map
    td_Array vertices;    // of the mesh that is being made
    int64_t quad_count;
    uint64_t clock, frame, swept; // the clock counts uses of meshes; `swept` is it at the last sweep
    uint64_t meshes_made;
};

// Null, with a message, if it cannot be made.
tdi_MapCache *tdi_map_cache(td_Canvas *canvas);

// Once a frame: frees the meshes that have long been out of sight.
void tdi_map_cache_age(td_Canvas *canvas);

// Drops all meshes, which are charged to the canvas's assets.
void tdi_map_cache_empty(td_Canvas *canvas);

// In a level's own pixels.
td_Vec2 tdi_mesh_size(const tdi_Map *map);

// Up to date, until the next call. Null, with a message, on failure.
const tdi_TileMesh *tdi_mesh_get(const tdi_LayerView *view, tdi_PixelBox overhang, int level, int x, int y);

bool tdi_mesh_make(const tdi_LayerView *view, tdi_PixelBox overhang, const tdi_MeshPlace *place,
                   tdi_TileMesh *mesh);

// Holds the cells of the map that the mesh may show.
tdi_CellBox tdi_mesh_cells(const tdi_Map *map, tdi_PixelBox overhang, const tdi_MeshPlace *place);

typedef struct tdi_MapDraw {
    tdi_MapPipeline pipeline;
    tdi_GpuBuffer vertices;
    tdi_GpuTexture texture;
    int first, count; // quads
    // A vertex is at `origin` + (its position + `shift`) * `scale`, by the view's mapping. Meshes that share
    // an origin have the same bits where they meet, and so leave no crack.
    td_Vec2 origin, shift;
    float scale;
    td_Vec4 repeated; // the texels at the corners of a picture that repeats
} tdi_MapDraw;

bool tdi_map_draw(const tdi_LayerView *view, const tdi_MapDraw *draw);
