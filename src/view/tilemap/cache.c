// Keeping meshes, and knowing when one is out of date.
#include "base/assets/manager.h"
#include "view/tilemap/layer.h"

#define MAX_MESHES 4096
#define MAX_QUADS (1 << 20) // 128 MB
#define SWEEP_FRAMES 32
#define OVERHANG_FRAMES (8 * SWEEP_FRAMES)

tdi_MapCache *tdi_map_cache(td_Canvas *canvas) {
    if (canvas->maps)
        return canvas->maps;
    td_Allocator *allocator = td_memory_allocator(canvas->memory, "tile maps");
    canvas->maps = allocator ? td_allocate(allocator, sizeof(tdi_MapCache), _Alignof(tdi_MapCache)) : NULL;
    if (canvas->maps)
        *canvas->maps = (tdi_MapCache){
            allocator,
            .meshes = td_hash_map(allocator, sizeof(tdi_MeshPlace), sizeof(tdi_TileMesh)),
            .overhangs = td_hash_map(allocator, sizeof(uint64_t), sizeof(tdi_PixelBox)),
            .vertices = td_array(allocator, sizeof(tdi_TileVertex[4])),
        };
    return canvas->maps;
}

static void count_quads(td_Canvas *canvas, int64_t change) {
    canvas->maps->quad_count += change;
    if (change)
        tdi_assets_charge_view(canvas->assets, change * (int64_t)sizeof(tdi_TileVertex[4]));
}

static void drop_until(td_Canvas *canvas, uint64_t last_used) {
    tdi_MapCache *cache = canvas->maps;
    for (int i = cache->meshes.keys.count - 1; i >= 0; i--) {
        tdi_TileMesh *mesh = (tdi_TileMesh *)cache->meshes.values.items + i;
        const tdi_MeshPlace place = ((const tdi_MeshPlace *)cache->meshes.keys.items)[i];
        if (mesh->used > last_used)
            continue;
        if (mesh->vertices.id)
            tdi_gpu_release(canvas->gpu, mesh->vertices.id);
        count_quads(canvas, -mesh->quad_count);
        td_array_free(&mesh->runs);
        td_array_free(&mesh->pictures);
        td_array_free(&mesh->frames);
        td_hash_map_remove(&cache->meshes, &place);
    }
}

void tdi_map_cache_empty(td_Canvas *canvas) {
    if (canvas->maps)
        drop_until(canvas, UINT64_MAX);
}

void tdi_map_cache_age(td_Canvas *canvas) {
    tdi_MapCache *cache = canvas->maps;
    if (!cache || ++cache->frame % SWEEP_FRAMES)
        return;
    drop_until(canvas, cache->swept);
    if (cache->frame % OVERHANG_FRAMES == 0)
        td_hash_map_clear(&cache->overhangs);
    cache->swept = cache->clock;
}

static void make_room(td_Canvas *canvas) {
    const tdi_MapCache *cache = canvas->maps;
    for (uint64_t kept = MAX_MESHES; cache->meshes.keys.count >= MAX_MESHES || cache->quad_count > MAX_QUADS;
         kept = kept * 3 / 4)
        drop_until(canvas, cache->clock > kept ? cache->clock - kept : 0);
}

static bool are_equal(td_Vec2 a, td_Vec2 b) {
    return a.x == b.x && a.y == b.y;
}

// Asking for each also keeps it loaded.
static bool has_same_pictures(td_Canvas *canvas, const tdi_TileMesh *mesh) {
    for (int i = 0; i < mesh->pictures.count; i++) {
        const tdi_MeshPicture *known = (const tdi_MeshPicture *)mesh->pictures.items + i;
        const tdi_Picture *then = &known->picture;
        tdi_Picture now;
        if (!tdi_canvas_picture(canvas, known->image, &now))
            now = (tdi_Picture){0};
        if (now.texture.id != then->texture.id || !are_equal(now.texture_size, then->texture_size) ||
            !are_equal(now.origin, then->origin) || !are_equal(now.scale, then->scale) ||
            !are_equal(now.size, then->size))
            return false;
    }
    return true;
}

static bool has_same_frames(const tdi_LayerView *view, const tdi_TileMesh *mesh) {
    const tdi_Map *map = view->tilemap.map;
    const tdi_MeshFrame *frames = mesh->frames.items;
    for (int i = 0; i < mesh->frames.count; i++)
        if (tdi_map_frame(map, tdi_map_tile(map, frames[i].tile), view->milliseconds)->number !=
            frames[i].shown)
            return false;
    return true;
}

const tdi_TileMesh *tdi_mesh_get(const tdi_LayerView *view, tdi_PixelBox overhang, int level, int x, int y) {
    tdi_MapCache *cache = view->canvas->maps;
    const tdi_Tilemap *tilemap = &view->tilemap;
    const tdi_MeshPlace place = {tilemap->hash, view->entity, view->layer, level, x, y};
    make_room(view->canvas);
    tdi_TileMesh *mesh = td_hash_map_get(&cache->meshes, &place);
    mesh =
        mesh
            ? mesh
            : td_hash_map_put(&cache->meshes, &place,
                              &(tdi_TileMesh){.runs = td_array(cache->allocator, sizeof(tdi_MeshRun)),
                                              .pictures = td_array(cache->allocator, sizeof(tdi_MeshPicture)),
                                              .frames = td_array(cache->allocator, sizeof(tdi_MeshFrame))});
    if (!mesh)
        return NULL;
    mesh->used = ++cache->clock;
    if (mesh->edits_print != tilemap->edits->print) {
        const tdi_CellBox cells = tdi_mesh_cells(tilemap->map, overhang, &place);
        const uint64_t print = tdi_tilemap_print(tilemap, view->layer, cells);
        mesh->is_made &= print == mesh->print;
        mesh->print = print;
        mesh->edits_print = tilemap->edits->print;
    }
    if (mesh->is_made && has_same_frames(view, mesh) && has_same_pictures(view->canvas, mesh))
        return mesh;
    const int quads_before = mesh->quad_count;
    mesh->is_made = tdi_mesh_make(view, overhang, &place, mesh);
    count_quads(view->canvas, mesh->quad_count - quads_before);
    cache->meshes_made++;
    return mesh->is_made ? mesh : NULL;
}
