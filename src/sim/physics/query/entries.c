// Keeping one collider's entry in step with what was seen of it.
#include "sim/physics/query/entries.h"

#include "sim/physics/check.h"
#include "sim/physics/terrain/terrain.h"

#define FEW_PIECES 6        // need no tree
#define MOVING_MARGIN 0.05f // metres that an awake collider may drift before its tree hears of it

bool tdi_index_init(tdi_Index *index, td_Allocator *allocator, const td_World *world) {
    *index =
        (tdi_Index){allocator, .assets = world->foundation->assets, .edits_type = tdi_tile_edits_type(world)};
    for (int i = 0; i < TD_COUNT(index->trees); i++) {
        index->trees[i] = tdi_tree_create(allocator);
        if (!index->trees[i])
            return false;
    }
    return true;
}

// ---- Figures

static void free_figure(td_Allocator *allocator, tdi_Figure *figure) {
    if (!figure)
        return;
    const size_t links = (size_t)figure->surface.count;
    if (figure->surface.tree && figure->surface.tree != figure->pieces.tree)
        tdi_tree_destroy(figure->surface.tree);
    if (figure->pieces.tree)
        tdi_tree_destroy(figure->pieces.tree);
    td_release(allocator, figure->hulls, links * (sizeof(tdi_Hull) + sizeof(tdi_Convex)),
               _Alignof(tdi_Convex));
    tdi_form_destroy(allocator, figure->form);
    tdi_terrain_destroy(figure->terrain);
    td_release(allocator, figure, sizeof *figure, _Alignof(tdi_Figure));
}

static bool plant_tree(td_Allocator *allocator, tdi_Pieces *pieces) {
    if (pieces->count <= FEW_PIECES)
        return true;
    pieces->tree = tdi_tree_create(allocator);
    for (int i = 0; pieces->tree && i < pieces->count; i++)
        if (!tdi_tree_put(pieces->tree, (uint32_t)i, tdi_convex_bounds(&pieces->convexes[i], 0)))
            return false;
    return pieces->tree && tdi_tree_commit(pieces->tree);
}

static bool is_anticlockwise(const td_Vec2 *points, int count) {
    double area = 0;
    for (int i = 0, last = count - 1; i < count; last = i++)
        area += (double)points[last].x * points[i].y - (double)points[last].y * points[i].x;
    return area > 0;
}

static bool trace_surface(td_Allocator *allocator, tdi_Figure *figure, const tdi_FormSource *source) {
    _Static_assert(sizeof(tdi_Hull) % _Alignof(tdi_Convex) == 0, "the links follow their hulls");
    const td_Vec2 *points = source->outline->points.items;
    const int count = source->outline->points.count;
    figure->hulls =
        td_allocate(allocator, (size_t)count * (sizeof(tdi_Hull) + sizeof(tdi_Convex)), _Alignof(tdi_Convex));
    if (!figure->hulls)
        return false;
    tdi_Convex *links = (tdi_Convex *)(figure->hulls + count);
    const float sign = is_anticlockwise(points, count) ? 0.5f : -0.5f;
    for (int i = 0, last = count - 1; i < count; last = i++) {
        const td_Vec2 half = td_vec2_scale(td_vec2_sub(points[i], points[last]), sign);
        const td_Vec2 middle = td_vec2_scale(td_vec2_add(points[i], points[last]), 0.5f);
        const td_Vec2 inwards = td_vec2_normalized(td_vec2_perpendicular(half));
        figure->hulls[i] = (tdi_Hull){{td_vec2_negate(half), half}, {td_vec2_negate(inwards), inwards}, 2};
        links[i] = (tdi_Convex){td_vec2_add(middle, source->collider->offset),
                                {1, 0},
                                {td_absf(half.x), td_absf(half.y)},
                                0,
                                TDI_LINK,
                                &figure->hulls[i]};
    }
    figure->surface = (tdi_Pieces){links, NULL, count};
    return plant_tree(allocator, &figure->surface);
}

// Tells a lack of memory, which must fail the query, from a bad source, which is only left out.
typedef struct Witness {
    td_Allocator allocator, *inner;
    bool ran_out;
} Witness;

static void *witness_allocate(td_Allocator *self, size_t size, size_t alignment) {
    Witness *witness = (Witness *)self;
    void *block = td_allocate(witness->inner, size, alignment);
    witness->ran_out |= !block;
    return block;
}

static void witness_release(td_Allocator *self, void *block, size_t size, size_t alignment) {
    td_release(((Witness *)self)->inner, block, size, alignment);
}

static bool make_figure(td_Allocator *allocator, tdi_Entry *entry, const tdi_FormSource *source) {
    Witness witness = {{witness_allocate, witness_release}, allocator};
    tdi_Form *form = tdi_form_create(&witness.allocator, source);
    tdi_Figure *figure =
        form && form->count ? td_allocate(allocator, sizeof *figure, _Alignof(tdi_Figure)) : NULL;
    if (!figure) {
        const bool ran_out = witness.ran_out || (form && form->count);
        tdi_form_destroy(allocator, form);
        return !ran_out;
    }
    entry->figure = figure;
    *figure = (tdi_Figure){
        form, tdi_convex_bounds(form->convexes, 0), {form->convexes, form->one_way, form->count}};
    for (int i = 1; i < form->count; i++) {
        const tdi_Bounds bounds = tdi_convex_bounds(&form->convexes[i], 0);
        figure->bounds.min = td_vec2_min(figure->bounds.min, bounds.min);
        figure->bounds.max = td_vec2_max(figure->bounds.max, bounds.max);
    }
    if (!plant_tree(allocator, &figure->pieces))
        return false;
    if (source->collider->shape == TD_COLLIDER_POLYGON && form->count > 1)
        return trace_surface(allocator, figure, source);
    figure->surface = figure->pieces;
    return true;
}

static bool make_map_figure(tdi_Index *index, tdi_Entry *entry, const td_TileMap *map) {
    const float most = 4 * TD_MAX_DISTANCE;
    if (!map)
        return true;
    entry->figure = td_allocate(index->allocator, sizeof(tdi_Figure), _Alignof(tdi_Figure));
    if (entry->figure)
        *entry->figure = (tdi_Figure){.bounds = {{-most, -most}, {most, most}},
                                      .terrain = tdi_terrain_create(index->allocator),
                                      .map = map->map,
                                      .index = index};
    return entry->figure && entry->figure->terrain;
}

// ---- Entries

static uint32_t id_of(const tdi_Index *index, const tdi_Entry *entry) {
    return (uint32_t)(entry - index->entries.at);
}

static tdi_Entry *new_entry(tdi_Index *index, td_Entity entity) {
    if (!TDI_ROOM_FOR(index->entry_of, index->allocator, tdi_handle_index(entity)) ||
        !TDI_ROOM_FOR(index->entries, index->allocator, index->entry_count + 1))
        return NULL;
    const uint32_t id = index->first_free ? index->first_free : ++index->entry_count;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): room has just been made
    index->first_free = index->entries.at[id].next_free;
    index->entry_of.at[tdi_handle_index(entity)] = id;
    index->entries.at[id] = (tdi_Entry){entity};
    return &index->entries.at[id];
}

static void unshelve(tdi_Index *index, tdi_Entry *entry) {
    if (!entry->shelved)
        return;
    tdi_tree_remove(index->trees[entry->shelved - 1], id_of(index, entry));
    index->changed[entry->shelved - 1] = true;
    entry->shelved = TDI_SHELVED_NOWHERE;
}

static void unlist_unseen(tdi_Index *index, tdi_Entry *entry) {
    if (!entry->unseen)
        return;
    const uint32_t last = index->unseen.at[--index->unseen_count];
    index->unseen.at[entry->unseen - 1] = last;
    index->entries.at[last].unseen = entry->unseen;
    entry->unseen = 0;
}

static bool list_unseen(tdi_Index *index, tdi_Entry *entry) {
    if (!TDI_ROOM_FOR(index->unseen, index->allocator, index->unseen_count))
        return false;
    index->unseen.at[index->unseen_count++] = id_of(index, entry);
    entry->unseen = index->unseen_count;
    return true;
}

void tdi_index_remove(tdi_Index *index, tdi_Entry *entry) {
    unshelve(index, entry);
    unlist_unseen(index, entry);
    free_figure(index->allocator, entry->figure);
    index->entry_of.at[tdi_handle_index(entry->entity)] = 0;
    *entry = (tdi_Entry){.next_free = index->first_free};
    index->first_free = id_of(index, entry);
}

static bool is_in_range(tdi_Pose pose) {
    return td_absf(pose.position.x) <= TD_MAX_DISTANCE && td_absf(pose.position.y) <= TD_MAX_DISTANCE &&
           pose.angle - pose.angle == 0;
}

static tdi_Bounds bounds_of(const tdi_Entry *entry, float margin) {
    tdi_Convex box = entry->convex;
    if (entry->figure) {
        const tdi_Bounds local = entry->figure->bounds;
        box.half = td_vec2_scale(td_vec2_sub(local.max, local.min), 0.5f);
        box.position = td_vec2_add(local.min, box.half);
        box = tdi_convex_placed(box, entry->convex.position, entry->convex.axis);
    }
    const float size = td_absf(box.position.x) + td_absf(box.position.y) + box.half.x + box.half.y +
                       box.radius + td_absf(entry->pose.position.x) + td_absf(entry->pose.position.y);
    return tdi_convex_bounds(&box, margin + size * 1e-6f);
}

static bool place(tdi_Index *index, tdi_Entry *entry, uint8_t shelf) {
    const td_Vec2 axis = tdi_axis_of(entry->pose.angle);
    entry->convex = entry->figure
                        ? (tdi_Convex){entry->pose.position, axis}
                        : tdi_convex_placed(tdi_plain_convex(&entry->collider), entry->pose.position, axis);
    const tdi_Bounds bounds = bounds_of(entry, 0), old = entry->bounds;
    if (entry->shelved != shelf)
        unshelve(index, entry);
    else if (bounds.min.x >= old.min.x && bounds.min.y >= old.min.y && bounds.max.x <= old.max.x &&
             bounds.max.y <= old.max.y)
        return true;
    entry->bounds = shelf == TDI_SHELVED_MOVING ? bounds_of(entry, MOVING_MARGIN) : bounds;
    entry->shelved = shelf;
    index->changed[shelf - 1] = true;
    return tdi_tree_put(index->trees[shelf - 1], id_of(index, entry), entry->bounds);
}

static bool reshape(tdi_Index *index, tdi_Entry *entry, const tdi_FormSource *source, uint64_t print) {
    entry->collider = *source->collider;
    unshelve(index, entry);
    if (print != entry->print || !entry->figure) {
        free_figure(index->allocator, entry->figure);
        entry->figure = NULL;
        entry->print = print;
        if (print && !(tdi_entry_is_map(entry) ? make_map_figure(index, entry, source->map)
                                               : make_figure(index->allocator, entry, source)))
            return false;
    }
    entry->is_valid = (!print || entry->figure) && tdi_check_collider(entry->entity, &entry->collider);
    return true;
}

bool tdi_index_put(tdi_Index *index, const tdi_Sighting *sighting) {
    const tdi_FormSource *source = &sighting->source;
    tdi_Entry *entry = tdi_index_entry(index, source->entity);
    if (entry && entry->entity != source->entity) {
        tdi_index_remove(index, entry);
        entry = NULL;
    }
    bool changed = !entry || tdi_bits_differ(&entry->collider, source->collider, sizeof entry->collider);
    entry = entry ? entry : new_entry(index, source->entity);
    if (!entry)
        return false;
    if (changed || sighting->reshaped) {
        const uint64_t print = tdi_collider_has_form(source->collider) ? tdi_form_print(source) | 1 : 0;
        changed |= print != entry->print;
        if (changed && !reshape(index, entry, source, print))
            return false;
    }
    if (entry->flags != sighting->flags || entry->is_child != sighting->is_child) {
        entry->flags = sighting->flags;
        entry->is_child = sighting->is_child;
    }
    if (!sighting->is_unseen)
        unlist_unseen(index, entry);
    else if (!entry->unseen && !list_unseen(index, entry))
        return false;
    const uint8_t shelf = !entry->is_valid || !is_in_range(sighting->pose) ? TDI_SHELVED_NOWHERE
                          : sighting->is_awake                             ? TDI_SHELVED_MOVING
                                                                           : TDI_SHELVED_STILL;
    if (shelf == entry->shelved && !tdi_bits_differ(&entry->pose, &sighting->pose, sizeof entry->pose))
        return true;
    entry->pose = sighting->pose;
    if (!shelf)
        unshelve(index, entry);
    return !shelf || place(index, entry, shelf);
}

bool tdi_index_commit(tdi_Index *index) {
    for (int i = 0; i < TD_COUNT(index->trees); i++) {
        if (index->changed[i] && !tdi_tree_commit(index->trees[i]))
            return false;
        index->changed[i] = false;
    }
    return true;
}

void tdi_index_free(tdi_Index *index) {
    for (uint32_t id = 1; id <= index->entry_count; id++)
        free_figure(index->allocator, index->entries.at[id].figure);
    for (int i = 0; i < TD_COUNT(index->trees); i++)
        if (index->trees[i])
            tdi_tree_destroy(index->trees[i]);
    TDI_ROOM_FREE(index->entries, index->allocator);
    TDI_ROOM_FREE(index->entry_of, index->allocator);
    TDI_ROOM_FREE(index->unseen, index->allocator);
}
