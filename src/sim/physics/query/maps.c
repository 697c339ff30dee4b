// Searching a tile map: its blocks are halved again and again, the nearer half first.
#include "base/assets/manager.h"
#include "sim/physics/query/entries.h"
#include "sim/physics/terrain/terrain.h"

#include <math.h>
#include <stdio.h>

#define DEEPEST 4 // blocks

// The region is in the map's frame here.
typedef struct Search {
    const tdi_Entry *entry;
    tdi_Tilemap tilemap;
    tdi_BlockGrid grid;
    td_Vec2 origin;
    const tdi_Region *region;
    tdi_Bounds bounds;
    td_Vec2 path;
    tdi_LinkVisitor *visit;
    void *user;
} Search;

// The caller of the search reports it.
static bool fail(const tdi_Entry *entry) {
    tdi_IndexFault *fault = &entry->figure->index->fault;
    if (!atomic_exchange_explicit(&fault->is_claimed, true, memory_order_relaxed)) {
        snprintf(fault->message, sizeof fault->message, "%s", td_error());
        atomic_store_explicit(&fault->is_written, true, memory_order_release);
    }
    return false;
}

bool tdi_index_check(const tdi_Index *index) {
    const tdi_IndexFault *fault = &index->fault;
    if (!atomic_load_explicit(&fault->is_claimed, memory_order_relaxed))
        return true;
    const bool is_written = atomic_load_explicit(&fault->is_written, memory_order_acquire);
    return td_error_set("a tile map cannot be searched: %s", is_written ? fault->message : "it is at fault");
}

void tdi_index_forgive(tdi_Index *index) {
    atomic_store_explicit(&index->fault.is_written, false, memory_order_relaxed);
    atomic_store_explicit(&index->fault.is_claimed, false, memory_order_relaxed);
}

static bool open_map(const tdi_Entry *entry, Search *search) {
    const tdi_Index *index = entry->figure->index;
    const tdi_Asset *asset = tdi_assets_need(index->assets, entry->figure->map, TD_ASSET_MAP);
    if (!asset)
        return false; // the step reports it
    search->entry = entry;
    search->tilemap = tdi_tilemap(asset, tdi_store_get(index->store, entry->entity, index->edits_type));
    search->origin =
        td_vec2_add(entry->convex.position, tdi_turned(entry->convex.axis, entry->collider.offset));
    return tdi_terrain_grid(entry->figure->terrain, &search->tilemap, &search->grid) || fail(entry);
}

static bool is_cast(const Search *search) {
    return search->region->path.x != 0 || search->region->path.y != 0;
}

// Narrows the part of a path on which it lies between `low` and `high`.
static void clip(float low, float high, float path, float *enter, float *leave) {
    if (path == 0) {
        *leave = low > 0 || high < 0 ? -1 : *leave;
        return;
    }
    *enter = td_maxf(*enter, td_minf(low / path, high / path));
    *leave = td_minf(*leave, td_maxf(low / path, high / path));
}

// No more than the fraction of the path, or the distance, at which the region meets the bounds.
static float remoteness(const Search *search, tdi_Bounds bounds) {
    const td_Vec2 low = td_vec2_sub(bounds.min, search->bounds.max),
                  high = td_vec2_sub(bounds.max, search->bounds.min);
    const float slack = 1e-4f + 1e-6f * (td_absf(low.x) + td_absf(low.y) + td_absf(high.x) + td_absf(high.y));
    if (!is_cast(search)) {
        const td_Vec2 gap = td_vec2_max(td_vec2_max(low, td_vec2_negate(high)), td_vec2(0, 0));
        return td_maxf(td_vec2_length(gap) - slack, 0);
    }
    float enter = 0, leave = 1;
    clip(low.x - slack, high.x + slack, search->path.x, &enter, &leave);
    clip(low.y - slack, high.y + slack, search->path.y, &enter, &leave);
    return enter <= leave ? enter : INFINITY;
}

// A link may stray from its block by less than a pixel.
static float remoteness_of_blocks(const Search *search, tdi_CellBox box) {
    const double side = search->grid.side, rim = TDI_TRACE_RIM / search->tilemap.map->pixels_per_metre;
    return remoteness(search,
                      (tdi_Bounds){{(float)(box.left * side - rim), (float)(box.top * side - rim)},
                                   {(float)(box.right * side + rim), (float)(box.bottom * side + rim)}});
}

static bool search_block(const Search *search, int x, int y) {
    tdi_TerrainBlock *block = tdi_terrain_take(search->entry->figure->terrain, &search->tilemap, x, y);
    if (!block)
        return fail(search->entry);
    const tdi_Form *form = block->form;
    for (int i = 0; i < form->count; i++) {
        const tdi_Convex *link = &form->convexes[i];
        const tdi_Bounds bounds = {td_vec2_sub(link->position, link->half),
                                   td_vec2_add(link->position, link->half)};
        if (remoteness(search, bounds) > search->region->limit)
            continue;
        const tdi_Convex placed = tdi_convex_placed(*link, search->origin, search->entry->convex.axis);
        search->visit(&placed, (int)block->first_number + i, form->one_way && form->one_way[i], search->user);
    }
    tdi_terrain_give_back(block);
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the box
static bool search_blocks(const Search *search, tdi_CellBox box) {
    const int width = box.right - box.left, height = box.bottom - box.top;
    if (width == 1 && height == 1)
        return search_block(search, box.left, box.top);
    tdi_CellBox halves[] = {box, box};
    if (width > height)
        halves[0].right = halves[1].left = box.left + width / 2;
    else
        halves[0].bottom = halves[1].top = box.top + height / 2;
    const float gaps[] = {remoteness_of_blocks(search, halves[0]), remoteness_of_blocks(search, halves[1])};
    for (int i = 0, half = gaps[1] < gaps[0]; i < 2; i++, half ^= 1)
        if (gaps[half] <= search->region->limit && !search_blocks(search, halves[half]))
            return false;
    return true;
}

void tdi_map_search(const tdi_Entry *entry, const tdi_Region *region, tdi_LinkVisitor *visit, void *user) {
    Search search = {.region = region, .visit = visit, .user = user};
    if (!open_map(entry, &search))
        return;
    search.bounds = tdi_bounds_within(region->bounds, search.origin, entry->convex.axis);
    search.path = tdi_unturned(entry->convex.axis, region->path);
    const float reach = (is_cast(&search) ? 0 : region->limit) + (float)search.grid.side / 64;
    const td_Vec2 back = td_vec2_sub(td_vec2_min(search.path, td_vec2(0, 0)), td_vec2(reach, reach));
    const td_Vec2 forth = td_vec2_add(td_vec2_max(search.path, td_vec2(0, 0)), td_vec2(reach, reach));
    const tdi_CellBox box =
        tdi_blocks_under(&search.grid, (tdi_Bounds){td_vec2_add(search.bounds.min, back),
                                                    td_vec2_add(search.bounds.max, forth)});
    if (!tdi_cell_box_is_empty(box))
        search_blocks(&search, box);
}

float tdi_map_burial(const tdi_Entry *entry, td_Vec2 point) {
    Search search = {0};
    if (!open_map(entry, &search))
        return 0;
    const td_Vec2 local = tdi_unturned(entry->convex.axis, td_vec2_sub(point, search.origin));
    const tdi_CellBox box = tdi_blocks_under(&search.grid, (tdi_Bounds){local, local});
    if (tdi_cell_box_is_empty(box))
        return 0;
    tdi_TerrainBlock *block = tdi_terrain_take(entry->figure->terrain, &search.tilemap, box.left, box.top);
    if (!block) {
        fail(entry);
        return 0;
    }
    const bool holds = tdi_block_holds(block, search.tilemap.map, local);
    tdi_terrain_give_back(block);
    return holds ? (float)search.grid.side * DEEPEST : 0;
}
