#include "sim/physics/step/maps.h"

#include "base/assets/manager.h"
#include "base/profile/zone.h"
#include "sim/physics/check.h"
#include "sim/physics/step/roster.h"
#include "sim/physics/step/sleep.h"
#include "sim/physics/terrain/terrain.h"

#include <stdio.h>

// A block whose links are among the fixed pieces.
typedef struct Placed {
    tdi_TerrainBlock *block;
    uint32_t first_piece, wanted; // the step in which it last was
} Placed;

typedef struct Site {
    tdi_Terrain *terrain;
    td_HashMap placed;
    uint64_t print; // of the collider and the asset, when those were placed
    tdi_Pose pose;  // of the entity, likewise
    bool is_stale;  // they are no longer so

    // For this step.
    uint32_t seen;
    tdi_Tilemap tilemap;
    const char *path;
    tdi_BlockGrid grid;
    tdi_Piece common;
    td_Vec2 position, axis;
    tdi_CellBox last; // that was covered
} Site;

struct tdi_Maps {
    td_HashMap sites; // by entity
};

static int site_count(const tdi_Step *step) {
    return step->maps ? step->maps->sites.keys.count : 0;
}

static Site *site_at(const tdi_Step *step, int index) {
    return (Site *)step->maps->sites.values.items + index;
}

static bool blame(td_Entity entity, const char *path) {
    char fault[TD_MAX_ERROR];
    snprintf(fault, sizeof fault, "%s", td_error());
    return tdi_physics_blame(entity, "%s: %s", path, fault);
}

// Takes out those that are not wanted in this step, or all.
static void unplace(tdi_Step *step, Site *site, bool all) {
    for (int i = site->placed.keys.count - 1; i >= 0; i--) {
        Placed *placed = (Placed *)site->placed.values.items + i;
        if (!all && placed->wanted == step->roster->step_number)
            continue;
        const int *place = (const int *)site->placed.keys.items + 2 * (size_t)i;
        tdi_still_remove(&step->fixed, &placed->first_piece);
        if (placed->block)
            tdi_terrain_give_back(placed->block);
        td_hash_map_remove(&site->placed, (int[]){place[0], place[1]});
    }
}

static void drop_site(tdi_Step *step, int index) {
    Site *site = site_at(step, index);
    const td_Entity entity = ((const td_Entity *)step->maps->sites.keys.items)[index];
    unplace(step, site, true);
    td_hash_map_free(&site->placed);
    tdi_terrain_destroy(site->terrain);
    td_hash_map_remove(&step->maps->sites, &entity);
}

void tdi_maps_clear(tdi_Step *step) {
    for (int i = 0; i < site_count(step); i++) {
        Site *site = site_at(step, i);
        for (int k = 0; k < site->placed.keys.count; k++)
            ((Placed *)site->placed.values.items)[k].first_piece = 0;
        unplace(step, site, true);
        site->seen = 0;
    }
}

// ---- The review

static Site *site_for(tdi_Step *step, td_Entity entity) {
    td_Allocator *allocator = step->crew.allocator;
    if (!step->maps) {
        step->maps = tdi_step_allocate(step, sizeof *step->maps);
        if (!step->maps)
            return NULL;
        step->maps->sites = td_hash_map(allocator, sizeof entity, sizeof(Site));
    }
    Site *site = td_hash_map_get(&step->maps->sites, &entity);
    site = site ? site
                : td_hash_map_put(&step->maps->sites, &entity,
                                  &(Site){.placed = td_hash_map(allocator, sizeof(int[2]), sizeof(Placed))});
    if (site && !site->terrain)
        site->terrain = tdi_terrain_create(allocator);
    return site && site->terrain ? site : NULL;
}

typedef struct Alarm {
    const tdi_Step *step;
    const tdi_Still *still;
} Alarm;

// A body that starts asleep is not woken by the map that is made with it.
static bool wake_leaf(uint32_t leaf, void *user) {
    const Alarm *alarm = user;
    const tdi_Record *record = tdi_record_find(alarm->step->roster, alarm->still->pieces.at[leaf].entity);
    if (record && record->changed != alarm->step->roster->step_number)
        tdi_sleep_disturb_island(alarm->step, record->island);
    return true;
}

static void wake_near(const tdi_Step *step, const Site *site, tdi_CellBox cells) {
    if (tdi_cell_box_is_empty(cells))
        return;
    const tdi_Bounds local = tdi_terrain_bounds(site->tilemap.map, &site->grid, cells);
    const td_Vec2 half = td_vec2_scale(td_vec2_sub(local.max, local.min), 0.5f);
    const tdi_Convex box = tdi_convex_placed((tdi_Convex){td_vec2_add(local.min, half), .half = half},
                                             site->position, site->axis);
    const tdi_Bounds bounds = tdi_convex_bounds(&box, TDI_SPECULATIVE);
    tdi_tree_overlap(step->sleeping.tree, bounds, wake_leaf, &(Alarm){step, &step->sleeping});
    tdi_tree_overlap(step->fixed.tree, bounds, wake_leaf, &(Alarm){step, &step->fixed});
}

// Another map may have been anywhere, so all wake.
static void wake_for_changes(tdi_Step *step, const Site *site, const tdi_Record *record, uint64_t identity) {
    const td_Type type = tdi_tile_edits_type(step->world);
    const tdi_TileEdits *seen = tdi_store_get(step->store, record->entity, type);
    const int most = TDI_MAX_MAP_REACH;
    if (seen->settled && seen->settled != identity)
        for (int island = 1; island <= tdi_sleepers(step)->islands.count; island++)
            tdi_sleep_disturb_island(step, (uint32_t)island);
    if (record->changed == step->roster->step_number)
        wake_near(step, site, tdi_tilemap_reach(&site->tilemap));
    wake_near(step, site, tdi_cell_box_meet(seen->disturbed, (tdi_CellBox){-most, -most, most, most}));
    if (seen->settled == identity && tdi_cell_box_is_empty(seen->disturbed))
        return;
    tdi_TileEdits *edits = tdi_store_get_mut(step->store, record->entity, type);
    edits->settled = identity;
    edits->disturbed = (tdi_CellBox){0};
}

static bool review_map(tdi_Step *step, const tdi_Columns *columns, int row) {
    const td_Entity entity = columns->table->entities[row];
    const tdi_Record *record = tdi_record_find(step->roster, entity);
    const td_Asset id = columns->maps[row].map;
    if (!record)
        return true; // it is off
    if (!record->home || record->island || columns->flags & TDI_PIECE_SENSOR)
        return tdi_physics_blame(entity,
                                 "Collider.shape is \"map\", but it is %s; expected a static collider",
                                 columns->flags & TDI_PIECE_SENSOR ? "a Sensor" : "a body or part of one");
    if (!id)
        return true;
    const tdi_Asset *asset = tdi_assets_need(step->world->foundation->assets, id, TD_ASSET_MAP);
    if (!asset)
        return blame(entity, "TileMap.map");
    Site *site = site_for(step, entity);
    if (!site)
        return false;
    const uint64_t identity = (asset->entry->hash + id) | 1;
    site->is_stale |= site->print != record->print + identity || !tdi_poses_equal(site->pose, record->pose);
    site->print = record->print + identity;
    site->pose = record->pose;
    site->seen = step->roster->step_number;
    site->tilemap = tdi_tilemap(asset, tdi_store_get(step->store, entity, tdi_tile_edits_type(step->world)));
    site->path = asset->entry->path;
    site->axis = tdi_axis_of(record->pose.angle);
    site->position =
        td_vec2_add(record->pose.position, tdi_turned(site->axis, columns->colliders[row].offset));
    site->last = (tdi_CellBox){0};
    tdi_piece_fill(&site->common, columns, row, entity, columns->flags | TDI_PIECE_OF_MAP, TDI_STILL_BODY);
    if (!tdi_terrain_grid(site->terrain, &site->tilemap, &site->grid))
        return blame(entity, site->path);
    wake_for_changes(step, site, record, (tdi_map_note(asset->entry)->ground_hash + id) | 1);
    return true;
}

bool tdi_maps_review(tdi_Step *step) {
    for (int i = 0; i < step->roster->listed_count; i++) {
        const tdi_Columns *columns = &step->roster->listed.at[i]->columns;
        for (int row = 0; columns->maps && columns->colliders && row < columns->table->count; row++)
            if (columns->colliders[row].shape == TD_COLLIDER_MAP && !review_map(step, columns, row))
                return false;
    }
    return true;
}

// ---- Covering

static bool place(tdi_Step *step, Site *site, int x, int y) {
    Placed *placed = td_hash_map_get(&site->placed, (int[]){x, y});
    placed = placed ? placed : td_hash_map_put(&site->placed, (int[]){x, y}, &(Placed){0});
    if (!placed || placed->wanted == step->roster->step_number)
        return placed != NULL;
    tdi_TerrainBlock *block = tdi_terrain_take(site->terrain, &site->tilemap, x, y), *old = placed->block;
    if (!block)
        return blame(site->common.entity, site->path);
    placed->block = block;
    placed->wanted = step->roster->step_number;
    const bool is_same = block == old;
    if (old)
        tdi_terrain_give_back(old);
    if (is_same)
        return true;
    tdi_still_remove(&step->fixed, &placed->first_piece);
    for (int i = 0; i < block->form->count; i++) {
        tdi_Piece piece = tdi_piece_placed(site->common, NULL, block->form, i, site->position, site->axis);
        piece.number = block->first_number + (uint32_t)i;
        if (!tdi_still_add(&step->fixed, step->crew.allocator, &piece, &placed->first_piece))
            return false;
    }
    return true;
}

// The limit keeps apart the numbers of the links that one piece meets.
static bool cover_piece(tdi_Step *step, Site *site, uint32_t index, float travel) {
    const tdi_Piece *piece = &step->pieces.at[index];
    if (!tdi_pieces_may_meet(piece, &site->common))
        return true;
    const tdi_Bounds own = tdi_bounds_within(step->bounds.at[index], site->position, site->axis);
    const td_Vec2 rim = {travel + TDI_SPECULATIVE, travel + TDI_SPECULATIVE};
    const tdi_CellBox box =
        tdi_blocks_under(&site->grid, (tdi_Bounds){td_vec2_sub(own.min, rim), td_vec2_add(own.max, rim)});
    if (tdi_cell_box_is_empty(box) || !memcmp(&box, &site->last, sizeof box))
        return true;
    if (box.right - box.left > TDI_BLOCK_PERIOD || box.bottom - box.top > TDI_BLOCK_PERIOD)
        return tdi_physics_blame(
            piece->entity,
            "with its speed it spans more than %d cells of %s in one step; expected a smaller "
            "or slower body, or a Collider.mask that leaves the map out",
            (TDI_BLOCK_PERIOD - 1) * TDI_BLOCK_CELLS, site->path);
    site->last = box;
    for (int y = box.top; y < box.bottom; y++)
        for (int x = box.left; x < box.right; x++)
            if (!place(step, site, x, y))
                return false;
    return true;
}

// A body may slide off in any direction.
static bool cover_body(tdi_Step *step, Site *site, const tdi_StepBody *body, float shift, float turn) {
    const float travel = shift + (body->flags & TDI_BODY_ROUND ? 0 : td_minf(td_absf(turn), 2) * body->reach);
    for (uint32_t i = body->first_piece; i < body->first_piece + body->piece_count; i++)
        if (!cover_piece(step, site, i, travel))
            return false;
    return true;
}

bool tdi_maps_cover(tdi_Step *step) {
    if (!site_count(step))
        return true;
    TDI_ZONE("maps");
    const float dt = step->dt;
    for (int i = site_count(step) - 1; i >= 0; i--) {
        Site *site = site_at(step, i);
        if (site->seen != step->roster->step_number) {
            drop_site(step, i);
            continue;
        }
        if (site->is_stale)
            unplace(step, site, true);
        site->is_stale = false;
        for (const tdi_StepBody *body = step->bodies.at; body < step->bodies.at + step->body_count; body++) {
            const float speed = td_vec2_length(body->velocity) + td_vec2_length(body->acceleration) * dt;
            if (!cover_body(step, site, body, speed * dt, body->spin * dt))
                return false;
        }
        unplace(step, site, false);
    }
    return tdi_tree_commit(step->fixed.tree);
}

bool tdi_maps_cover_fast(tdi_Step *step, const uint32_t *fast, int count) {
    for (int i = 0; i < site_count(step); i++)
        for (int k = 0; k < count; k++) {
            const tdi_Motion *motion = &step->motions.at[fast[k]];
            if (!cover_body(step, site_at(step, i), &step->bodies.at[fast[k]], td_vec2_length(motion->shift),
                            motion->turn))
                return false;
        }
    return tdi_tree_commit(step->fixed.tree);
}

bool tdi_maps_are_present(const tdi_Step *step) {
    return site_count(step) > 0;
}
