#include "sim/physics/query/surface.h"

#include "sim/physics/geometry/distance.h"
#include "sim/physics/step/sweep.h"

#include <math.h>

// The sine of the least angle at which a shape goes into a surface, and not along it. Resting bodies overlap
// the ground a little, and must not find it ahead of them for rounding alone.
#define GLANCING 1e-4f

// ---- The insides of tiles and of concave polygons, whose surfaces are links

static bool is_in_polygon(const td_Outline *outline, double x, double y) {
    const td_Vec2 *points = outline->points.items;
    bool inside = false;
    for (int i = 0, last = outline->points.count - 1; i < outline->points.count; last = i++) {
        const double ax = points[last].x - x, ay = points[last].y - y, bx = points[i].x - x,
                     by = points[i].y - y;
        inside ^= (ay > 0) != (by > 0) && (ax * by - ay * bx > 0) == (by > 0);
    }
    return inside;
}

static bool is_in_tiles(const td_Grid *cells, double x, double y) {
    if (!(x >= 0 && x < cells->width && y >= 0 && y < cells->height))
        return false;
    const int column = (int)x, row = (int)y;
    const double across = x - column, up = y - row;
    switch (((const uint8_t *)cells->cells)[(size_t)row * (size_t)cells->width + (size_t)column]) {
    case TD_TILE_SOLID:
        return true;
    case TD_TILE_BOTTOM_LEFT:
        return across + up < 1;
    case TD_TILE_BOTTOM_RIGHT:
        return up < across;
    case TD_TILE_TOP_LEFT:
        return up > across;
    case TD_TILE_TOP_RIGHT:
        return across + up > 1;
    default:
        return false;
    }
}

static bool has_inside(const tdi_Entry *entry) {
    return entry->figure && (entry->figure->hulls || entry->collider.shape >= TD_COLLIDER_TILES);
}

// For an entry that has_inside().
static bool holds(const td_World *world, const tdi_Entry *entry, td_Vec2 point) {
    if (tdi_entry_is_map(entry))
        return tdi_map_burial(entry, point) > 0;
    const td_Collider *collider = &entry->collider;
    const td_Vec2 axis = entry->convex.axis;
    const double dx = (double)point.x - entry->convex.position.x,
                 dy = (double)point.y - entry->convex.position.y;
    const double x = axis.x * dx + axis.y * dy - collider->offset.x;
    const double y = axis.x * dy - axis.y * dx - collider->offset.y;
    if (collider->shape == TD_COLLIDER_POLYGON)
        return is_in_polygon(td_get(world, entry->entity, TD_OUTLINE), x, y);
    const td_Tiles *tiles = td_get(world, entry->entity, TD_TILES);
    return is_in_tiles(&tiles->cells, x / collider->size.x, y / collider->size.y);
}

// ---- Gaps

typedef struct Search {
    const tdi_Entry *entry;
    const tdi_Convex *probe;
    tdi_Region region;
    bool is_ray, is_buried;
    int number; // of the best piece so far, or -1
    td_Found *found;
} Search;

static bool is_one_way(const tdi_Entry *entry, int number) {
    const bool *one_way = entry->figure ? entry->figure->surface.one_way : NULL;
    return one_way && one_way[number];
}

static td_Vec2 front_of(const tdi_Convex *link) {
    return tdi_turned(link->axis, link->hull->normals[0]);
}

static void keep_if_best(Search *search, int number, float distance, td_Vec2 point, td_Vec2 normal) {
    td_Found *found = search->found;
    if (distance > search->region.limit ||
        (search->number >= 0 &&
         (distance > found->distance || (distance == found->distance && number > search->number))))
        return;
    search->number = number;
    search->region.limit = td_maxf(distance, 0);
    found->point = point;
    found->normal = normal;
    found->distance = distance;
}

static void measure(Search *search, const tdi_Convex *piece, int number) {
    const tdi_Gap gap = tdi_distance(piece, search->probe);
    const bool is_on_link = piece->kind == TDI_LINK && gap.distance == 0;
    keep_if_best(search, number, gap.distance, td_vec2_add(piece->position, gap.on_a),
                 is_on_link && has_inside(search->entry) && td_vec2_dot(gap.normal, front_of(piece)) < 0
                     ? front_of(piece)
                     : gap.normal);
}

static void measure_placed(const tdi_Convex *piece, int number, bool one_way, void *user) {
    Search *search = user;
    if (!search->is_buried || !one_way)
        measure(search, piece, number);
}

static void measure_numbered(int number, void *user) {
    const Search *search = user;
    const tdi_Convex piece = tdi_entry_piece(search->entry, &search->entry->figure->surface, number);
    measure_placed(&piece, number, is_one_way(search->entry, number), user);
}

static void measure_figure(Search *search) {
    const tdi_Entry *entry = search->entry;
    if (tdi_entry_is_map(entry))
        tdi_map_search(entry, &search->region, measure_placed, search);
    else
        tdi_pieces_search(entry, &entry->figure->surface, &search->region, measure_numbered, search);
}

// How far a shape reaches from its position.
static float reach_along(const tdi_Convex *shape, td_Vec2 direction) {
    const td_Vec2 local = tdi_unturned(shape->axis, direction);
    if (!shape->hull)
        return td_absf(local.x) * shape->half.x + td_absf(local.y) * shape->half.y + shape->radius;
    float reach = -INFINITY;
    for (int i = 0; i < shape->hull->count; i++)
        reach = td_maxf(reach, td_vec2_dot(local, shape->hull->vertices[i]));
    return reach + shape->radius;
}

// For a probe whose middle is inside: its way out is past the surface that is nearest to that middle.
static bool measure_buried(const tdi_Entry *entry, const tdi_Convex *probe, td_Found *found) {
    const tdi_Convex middle = {probe->position, {1, 0}};
    const float limit = tdi_entry_is_map(entry) ? tdi_map_burial(entry, middle.position) : INFINITY;
    Search search = {
        entry,        &middle,       {{middle.position, middle.position}, .limit = limit}, .is_buried = true,
        .number = -1, .found = found};
    measure_figure(&search);
    if (search.number < 0 && tdi_entry_is_map(entry)) // so deep in a map, the way out is taken to be up
        keep_if_best(&search, 0, limit, td_vec2_add(middle.position, td_vec2(0, limit)), td_vec2(0, -1));
    if (search.number < 0)
        return false;
    if (found->distance > 0)
        found->normal = td_vec2_negate(found->normal);
    found->distance = 0 - found->distance - reach_along(probe, td_vec2_negate(found->normal));
    return true;
}

bool tdi_surface_gap(const td_World *world, const tdi_Entry *entry, const tdi_Convex *probe,
                     const tdi_Region *region, td_Found *found) {
    if (has_inside(entry) && holds(world, entry, probe->position))
        return measure_buried(entry, probe, found);
    Search search = {entry, probe, *region, .number = -1, .found = found};
    if (entry->figure)
        measure_figure(&search);
    else
        measure(&search, &entry->convex, 0);
    return search.number >= 0;
}

// ---- Casts

static bool goes_into(const Search *search, td_Vec2 normal) {
    const td_Vec2 path = search->region.path;
    return td_vec2_dot(path, normal) < (search->is_ray ? 0 : -GLANCING * td_vec2_length(path));
}

static void cast(const tdi_Convex *piece, int number, bool is_platform, void *user) {
    Search *search = user;
    const tdi_Convex *probe = search->probe;
    const td_Vec2 up = td_vec2_perpendicular(piece->axis);
    const bool one_way = search->entry->flags & TDI_PIECE_ONE_WAY || is_platform;
    tdi_Impact impact;
    if ((one_way && !goes_into(search, up)) ||
        (piece->kind == TDI_LINK && !goes_into(search, front_of(piece))) ||
        !tdi_cast(probe, search->region.path, piece, search->region.limit, &impact))
        return;
    if (one_way && td_vec2_dot(impact.normal, up) < TDI_ONE_WAY_COSINE)
        return;
    if (impact.inside && (search->is_ray || !goes_into(search, impact.normal) ||
                          (piece->kind == TDI_LINK && td_vec2_dot(impact.normal, front_of(piece)) < 0)))
        return;
    keep_if_best(search, number, impact.fraction, td_vec2_add(piece->position, impact.point), impact.normal);
}

static void cast_numbered(int number, void *user) {
    Search *search = user;
    const tdi_Convex piece = tdi_entry_piece(search->entry, &search->entry->figure->surface, number);
    cast(&piece, number, is_one_way(search->entry, number), search);
}

bool tdi_surface_cast(const td_World *world, const tdi_Entry *entry, const tdi_Convex *probe,
                      const tdi_Region *region, bool is_ray, td_Found *found) {
    Search search = {entry, probe, *region, is_ray, .number = -1, .found = found};
    if (!is_ray && !(entry->flags & TDI_PIECE_ONE_WAY) && has_inside(entry) &&
        holds(world, entry, probe->position) && measure_buried(entry, probe, found) &&
        goes_into(&search, found->normal)) {
        found->distance = 0;
        return true;
    }
    if (tdi_entry_is_map(entry))
        tdi_map_search(entry, &search.region, cast, &search);
    else if (entry->figure)
        tdi_pieces_search(entry, &entry->figure->surface, &search.region, cast_numbered, &search);
    else
        cast(&entry->convex, 0, false, &search);
    return search.number >= 0;
}
