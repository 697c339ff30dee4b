#include "sim/physics/terrain/terrain.h"

#include <math.h>

#define MAX_WEIGHT (1 << 17) // of the blocks that are kept, about 25 MB: their links, and a few more for each
#define BLOCK_WEIGHT 16
#define FARTHEST_BLOCK (1 << 28)

struct tdi_Terrain {
    td_Allocator *allocator;
    tdi_Mutex lock;
    bool is_ready; // for the map with this hash
    uint64_t hash;
    tdi_SolidReach reach;
    td_HashMap blocks; // tdi_TerrainBlock * by its x and y
    int weight;
};

tdi_Terrain *tdi_terrain_create(td_Allocator *allocator) {
    tdi_Terrain *terrain = td_allocate(allocator, sizeof *terrain, _Alignof(tdi_Terrain));
    if (terrain)
        *terrain = (tdi_Terrain){allocator, .blocks = td_hash_map(allocator, sizeof(int[2]), sizeof(void *))};
    return terrain;
}

void tdi_terrain_give_back(tdi_TerrainBlock *block) {
    if (atomic_fetch_sub_explicit(&block->references, 1, memory_order_acq_rel) > 1)
        return;
    td_Allocator *allocator = block->solids.points.allocator;
    tdi_form_destroy(allocator, block->form);
    td_array_free(&block->solids.solids);
    td_array_free(&block->solids.points);
    td_release(allocator, block, sizeof *block, _Alignof(tdi_TerrainBlock));
}

static int weight_of(const tdi_TerrainBlock *block) {
    return BLOCK_WEIGHT + block->form->count + block->solids.points.count / 8;
}

static void drop(tdi_Terrain *terrain, tdi_TerrainBlock *block, const int place[2]) {
    terrain->weight -= weight_of(block);
    td_hash_map_remove(&terrain->blocks, (int[]){place[0], place[1]});
    tdi_terrain_give_back(block);
}

// Spares those that have been used since the last time.
static void thin_out(tdi_Terrain *terrain) {
    for (int i = terrain->blocks.keys.count - 1; i >= 0; i--) {
        tdi_TerrainBlock *block = ((tdi_TerrainBlock **)terrain->blocks.values.items)[i];
        if (block->is_used)
            block->is_used = false;
        else
            drop(terrain, block, (const int *)terrain->blocks.keys.items + 2 * (size_t)i);
    }
}

static void drop_all(tdi_Terrain *terrain) {
    while (terrain->blocks.keys.count)
        thin_out(terrain);
}

void tdi_terrain_destroy(tdi_Terrain *terrain) {
    if (!terrain)
        return;
    drop_all(terrain);
    td_hash_map_free(&terrain->blocks);
    td_release(terrain->allocator, terrain, sizeof *terrain, _Alignof(tdi_Terrain));
}

// ---- The grid

static double cell_side(const tdi_Map *map) {
    return map->tile_width < map->tile_height ? map->tile_width : map->tile_height;
}

static int block_of(const tdi_BlockGrid *grid, float at) {
    return (int)floor(fmax(-FARTHEST_BLOCK, fmin(at / grid->side, FARTHEST_BLOCK)));
}

tdi_CellBox tdi_blocks_under(const tdi_BlockGrid *grid, tdi_Bounds bounds) {
    return tdi_cell_box_meet(
        grid->blocks, (tdi_CellBox){block_of(grid, bounds.min.x), block_of(grid, bounds.min.y),
                                    block_of(grid, bounds.max.x) + 1, block_of(grid, bounds.max.y) + 1});
}

tdi_Bounds tdi_terrain_bounds(const tdi_Map *map, const tdi_BlockGrid *grid, tdi_CellBox cells) {
    const tdi_PixelBox box = tdi_map_bounds(map, cells);
    const td_Vec2 low = td_vec2_add(box.low, grid->reach.shifted.low);
    const td_Vec2 high = td_vec2_add(box.high, td_vec2_sub(grid->reach.shifted.high, tdi_map_cell_size(map)));
    const float scale = 1 / map->pixels_per_metre, rim = (float)cell_side(map) / 2;
    return (tdi_Bounds){td_vec2_scale(td_vec2(low.x - rim, -high.y - rim), scale),
                        td_vec2_scale(td_vec2(high.x + rim, -low.y + rim), scale)};
}

bool tdi_terrain_grid(tdi_Terrain *terrain, const tdi_Tilemap *tilemap, tdi_BlockGrid *grid) {
    const tdi_Map *map = tilemap->map;
    tdi_mutex_lock(&terrain->lock);
    if (!terrain->is_ready || terrain->hash != tilemap->hash) {
        drop_all(terrain);
        terrain->hash = tilemap->hash;
        terrain->is_ready = tdi_solids_reach(map, &terrain->reach);
    }
    const bool is_ready = terrain->is_ready;
    *grid =
        (tdi_BlockGrid){TDI_BLOCK_CELLS * cell_side(map) / map->pixels_per_metre, .reach = terrain->reach};
    tdi_mutex_unlock(&terrain->lock);
    if (is_ready && !grid->reach.is_none) {
        grid->blocks = (tdi_CellBox){INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
        grid->blocks = tdi_blocks_under(grid, tdi_terrain_bounds(map, grid, tdi_tilemap_reach(tilemap)));
    }
    return is_ready;
}

// ---- Blocks

static tdi_Patch patch_of(const tdi_Map *map, int x, int y) {
    const double side = TDI_BLOCK_CELLS * cell_side(map);
    return (tdi_Patch){{x * side, y * side}, {(x + 1) * side, (y + 1) * side}};
}

static uint64_t print_near(const tdi_Terrain *terrain, const tdi_Tilemap *tilemap, int x, int y) {
    const tdi_Patch patch = tdi_patch_grown(patch_of(tilemap->map, x, y), TDI_TRACE_RIM);
    const tdi_CellBox cells = tdi_solids_cells(tilemap, patch, terrain->reach.shifted);
    return tdi_tilemap_print(tilemap, -1, cells);
}

static bool trace(const tdi_Terrain *terrain, const tdi_Tilemap *tilemap, tdi_Patch patch,
                  tdi_TerrainBlock *block) {
    const tdi_Map *map = tilemap->map;
    const tdi_FormSource source = {.collider = &(td_Collider){TD_COLLIDER_MAP}};
    tdi_FormDraft draft = tdi_draft_begin(terrain->allocator, &source);
    const bool drafted =
        tdi_solids_gather(&block->solids, tilemap, &terrain->reach, tdi_patch_grown(patch, TDI_TRACE_RIM)) &&
        tdi_solids_trace(&block->solids, patch, cell_side(map), 1.0 / map->pixels_per_metre, &draft) &&
        (draft.pieces.count <= TDI_MAX_BLOCK_LINKS ||
         td_error_set(
             "the tiles near the pixel <%.0f, %.0f> have %d solid edges in %d by %d cells; expected at "
             "most %d, so simplify their collision shapes",
             patch.min.x, 0 - patch.max.y, draft.pieces.count, TDI_BLOCK_CELLS, TDI_BLOCK_CELLS,
             TDI_MAX_BLOCK_LINKS));
    block->form = tdi_draft_end(&draft, drafted);
    return block->form != NULL;
}

static tdi_TerrainBlock *add_block(tdi_Terrain *terrain, const tdi_Tilemap *tilemap, int x, int y) {
    td_Allocator *allocator = terrain->allocator;
    while (terrain->weight > MAX_WEIGHT)
        thin_out(terrain);
    tdi_TerrainBlock *block = td_allocate(allocator, sizeof *block, _Alignof(tdi_TerrainBlock));
    if (!block)
        return NULL;
    const uint32_t place = (uint32_t)y % TDI_BLOCK_PERIOD * TDI_BLOCK_PERIOD + (uint32_t)x % TDI_BLOCK_PERIOD;
    *block =
        (tdi_TerrainBlock){NULL,
                           place * TDI_MAX_BLOCK_LINKS,
                           {td_array(allocator, sizeof(tdi_Solid)), td_array(allocator, sizeof(tdi_Spot))},
                           1,
                           print_near(terrain, tilemap, x, y)};
    if (!trace(terrain, tilemap, patch_of(tilemap->map, x, y), block) ||
        !td_hash_map_put(&terrain->blocks, (int[]){x, y}, &block)) {
        tdi_terrain_give_back(block);
        return NULL;
    }
    terrain->weight += weight_of(block);
    return block;
}

tdi_TerrainBlock *tdi_terrain_take(tdi_Terrain *terrain, const tdi_Tilemap *tilemap, int x, int y) {
    const int place[] = {x, y};
    tdi_mutex_lock(&terrain->lock);
    tdi_TerrainBlock **known = td_hash_map_get(&terrain->blocks, place), *block = known ? *known : NULL;
    if (block && block->edits_print != tilemap->edits->print &&
        block->print != print_near(terrain, tilemap, x, y)) {
        drop(terrain, block, place);
        block = NULL;
    }
    block = block ? block : add_block(terrain, tilemap, x, y);
    if (block) {
        block->edits_print = tilemap->edits->print;
        block->is_used = true;
        atomic_fetch_add_explicit(&block->references, 1, memory_order_relaxed);
    }
    tdi_mutex_unlock(&terrain->lock);
    return block;
}

bool tdi_block_holds(const tdi_TerrainBlock *block, const tdi_Map *map, td_Vec2 point) {
    const tdi_Spot spot = {(double)point.x * map->pixels_per_metre, (double)point.y * map->pixels_per_metre};
    const tdi_Solid *solids = block->solids.solids.items;
    for (int i = 0; i < block->solids.solids.count; i++)
        if (tdi_solid_is_hard(&solids[i]) && tdi_solid_holds(&block->solids, &solids[i], spot))
            return true;
    return false;
}
