// Turns the boundary of a grid's solid cells into links, one for each straight run; or the cells
// themselves into polygons.
//
// Eight rays leave each corner of the grid, anticlockwise from ray 0 along x, and octant k lies between rays
// k and k + 1. The boundary keeps the solid on its left. Where solids meet at only a corner it turns right,
// which joins them and leaves no gap to slip through.
#include "base/core/text.h"
#include "sim/physics/check.h"
#include "sim/physics/geometry/form_draft.h"

// The quarters into which its diagonals cut a cell.
enum {
    BOTTOM = 1,
    RIGHT = 2,
    TOP = 4,
    LEFT = 8,
};

static const uint8_t quarters_of[] = {
    [TD_TILE_SOLID] = BOTTOM | RIGHT | TOP | LEFT,
    [TD_TILE_BOTTOM_LEFT] = BOTTOM | LEFT,
    [TD_TILE_BOTTOM_RIGHT] = BOTTOM | RIGHT,
    [TD_TILE_TOP_LEFT] = TOP | LEFT,
    [TD_TILE_TOP_RIGHT] = TOP | RIGHT,
};

enum {
    EAST,
    NORTH_EAST,
    NORTH,
    NORTH_WEST,
    WEST,
    SOUTH_WEST,
    SOUTH,
    SOUTH_EAST,
};

// A cell, or the corner at its bottom left.
typedef struct Place {
    int x, y;
} Place;

static Place step(Place place, int ray) {
    static const Place steps[] = {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    return (Place){place.x + steps[ray].x, place.y + steps[ray].y};
}

static td_Tile tile_at(const td_Grid *grid, Place cell) {
    const bool inside = cell.x >= 0 && cell.x < grid->width && cell.y >= 0 && cell.y < grid->height;
    return inside ? ((const uint8_t *)grid->cells)[(size_t)cell.y * grid->width + cell.x] : TD_TILE_EMPTY;
}

// A bit for each.
static unsigned solid_octants(const td_Grid *grid, Place corner) {
    const unsigned ne = quarters_of[tile_at(grid, corner)],
                   nw = quarters_of[tile_at(grid, step(corner, WEST))];
    const unsigned sw = quarters_of[tile_at(grid, step(corner, SOUTH_WEST))];
    const unsigned se = quarters_of[tile_at(grid, step(corner, SOUTH))];
    return (ne & BOTTOM ? 1 : 0) | (ne & LEFT ? 2 : 0) | (nw & RIGHT ? 4 : 0) | (nw & BOTTOM ? 8 : 0) |
           (sw & TOP ? 16 : 0) | (sw & RIGHT ? 32 : 0) | (se & LEFT ? 64 : 0) | (se & TOP ? 128 : 0);
}

static bool has(unsigned octants, int octant) {
    return octants >> (octant & 7) & 1;
}

static int opposite(int ray) {
    return ray ^ 4;
}

// The ray by which the boundary leaves, having come in along `in`.
static int way_out(unsigned octants, int in) {
    while (!has(octants, in))
        in++;
    return in & 7;
}

static int way_in(unsigned octants, int out) {
    while (!has(octants, out + 7))
        out += 7;
    return out & 7;
}

// Whether a one-way edge, with nothing standing on it, runs east from this corner.
static bool has_platform(const td_Grid *grid, Place corner) {
    return tile_at(grid, step(corner, SOUTH)) == TD_TILE_ONE_WAY &&
           !(quarters_of[tile_at(grid, corner)] & BOTTOM);
}

typedef struct Bend {
    int in, out;
} Bend;

// The rays that a bend's two links take each other to lie on. Where a platform carries the ground on, the
// ground runs into the platform, and the wall below has no normal so steep that it would trip what crosses.
static Bend apparent(const td_Grid *grid, Place corner, Bend bend) {
    const bool from_east = bend.in == SOUTH_EAST || bend.in <= NORTH_EAST;
    if (from_east && bend.out >= SOUTH_WEST && has_platform(grid, step(corner, WEST)))
        return (Bend){NORTH_EAST, WEST};
    const bool to_west = bend.out >= NORTH_WEST && bend.out <= SOUTH_WEST;
    if (to_west && bend.in >= SOUTH_WEST && has_platform(grid, corner))
        return (Bend){EAST, NORTH_WEST};
    return bend;
}

static bool draft_run(tdi_FormDraft *draft, const Place corners[4], bool one_way) {
    const td_Vec2 size = draft->source->collider->size;
    tdi_Spot path[4];
    for (int i = 0; i < 4; i++)
        path[i] = (tdi_Spot){corners[i].x * (double)size.x, corners[i].y * (double)size.y};
    return tdi_draft_link(draft, path, one_way);
}

static bool draft_wall(tdi_FormDraft *draft, Place start, Bend first) {
    const td_Grid *grid = &draft->source->tiles->cells;
    Bend last = {opposite(first.out), first.out};
    Place end = start;
    while (last.out == first.out) {
        end = step(end, first.out);
        last.out = way_out(solid_octants(grid, end), last.in);
    }
    const Place before = step(start, apparent(grid, start, first).in);
    return draft_run(draft, (Place[]){before, start, end, step(end, apparent(grid, end, last).out)}, false);
}

// Free ends are bevelled, so they hold up what hangs over them but stop nothing that comes from the side.
static bool draft_platform(tdi_FormDraft *draft, Place west) {
    const td_Grid *grid = &draft->source->tiles->cells;
    Place east = west;
    while (has_platform(grid, east))
        east.x++;
    const unsigned at_east = solid_octants(grid, east), at_west = solid_octants(grid, west);
    const Place before = step(east, has(at_east, SOUTH_EAST) || has(at_east, EAST) ? EAST : SOUTH_EAST);
    const Place after = step(west, has(at_west, NORTH_WEST) || has(at_west, WEST) ? WEST : SOUTH_WEST);
    return draft_run(draft, (Place[]){before, east, west, after}, true);
}

static bool draft_corner(tdi_FormDraft *draft, Place corner) {
    const td_Grid *grid = &draft->source->tiles->cells;
    const unsigned octants = draft->source->filled ? 0 : solid_octants(grid, corner);
    for (int out = 0; out < 8 && octants != 0 && octants != 0xff; out++) {
        if (!has(octants, out) || has(octants, out + 7))
            continue;
        const Bend bend = {way_in(octants, out), out};
        if (bend.in != opposite(out) && !draft_wall(draft, corner, bend))
            return false;
    }
    return !has_platform(grid, corner) || has_platform(grid, step(corner, WEST)) ||
           draft_platform(draft, corner);
}

// The length of the run of solid cells that begins at this one, or 0.
static int run_from(const td_Grid *grid, Place first) {
    if (tile_at(grid, step(first, WEST)) == TD_TILE_SOLID)
        return 0;
    int length = 0;
    while (tile_at(grid, (Place){first.x + length, first.y}) == TD_TILE_SOLID)
        length++;
    return length;
}

// A slope is a triangle. Equal runs of solid cells, one above the other, are one rectangle.
static bool draft_filling(tdi_FormDraft *draft, Place cell) {
    static const unsigned corner_quarters[] = {BOTTOM | LEFT, BOTTOM | RIGHT, TOP | RIGHT, TOP | LEFT};
    const td_Grid *grid = &draft->source->tiles->cells;
    const td_Tile tile = tile_at(grid, cell);
    if (!quarters_of[tile])
        return true;
    Place end = step(cell, NORTH_EAST);
    if (tile == TD_TILE_SOLID) {
        const int length = run_from(grid, cell);
        if (!length || run_from(grid, step(cell, SOUTH)) == length)
            return true;
        end.x = cell.x + length;
        while (run_from(grid, (Place){cell.x, end.y}) == length)
            end.y++;
    }
    const td_Vec2 size = draft->source->collider->size;
    const Place places[] = {cell, {end.x, cell.y}, end, {cell.x, end.y}};
    tdi_Spot corners[4];
    int count = 0;
    for (int i = 0; i < 4; i++)
        if (quarters_of[tile] & corner_quarters[i])
            corners[count++] = (tdi_Spot){places[i].x * (double)size.x, places[i].y * (double)size.y};
    return tdi_draft_polygon(draft, corners, count);
}

// A slope has half the area of its cell, a centroid a sixth of a cell towards its corner, and the same
// gyration about the middle of the cell.
static void add_area(tdi_Moments *sum, td_Vec2 size, Place cell, unsigned quarters) {
    const tdi_Spot full = {size.x, size.y}, middle = {(cell.x + 0.5) * full.x, (cell.y + 0.5) * full.y};
    const double area = full.x * full.y * __builtin_popcount(quarters) / 4;
    const tdi_Spot shift = {full.x * (!!(quarters & RIGHT) - !!(quarters & LEFT)) / 6,
                            full.y * (!!(quarters & TOP) - !!(quarters & BOTTOM)) / 6};
    tdi_moments_add(
        sum, (tdi_Moments){area, {area * shift.x, area * shift.y}, area * tdi_spot_dot(full, full) / 12},
        middle);
}

static bool check_span(td_Entity entity, const char *across, int cells, float size) {
    return (float)cells * size <= TD_MAX_COLLIDER_SIZE ||
           tdi_physics_blame(entity, "Tiles.cells is %d cells of %s %s; expected at most %s metres in all",
                             cells, TDI_F32_TEXT(size), across, TDI_F32_TEXT(TD_MAX_COLLIDER_SIZE));
}

static bool weigh_cells(tdi_FormDraft *draft) {
    const td_Grid *grid = &draft->source->tiles->cells;
    for (int y = 0; y < grid->height; y++)
        for (int x = 0; x < grid->width; x++) {
            const td_Tile tile = tile_at(grid, (Place){x, y});
            if (tile > TD_TILE_TOP_RIGHT)
                return tdi_physics_blame(
                    draft->source->entity,
                    "Tiles.cells has %d at x %d, y %d, counting from 0; expected 0 (empty), 1 "
                    "(solid), 2 (one-way) or 3 to 6 (a slope)",
                    (int)tile, x, y);
            if (quarters_of[tile] && !draft->source->filled) // polygons count themselves
                add_area(&draft->area, draft->source->collider->size, (Place){x, y}, quarters_of[tile]);
        }
    return true;
}

bool tdi_draft_tiles(tdi_FormDraft *draft) {
    const tdi_FormSource *source = draft->source;
    if (!source->tiles)
        return tdi_physics_blame(
            source->entity, "Collider.shape is \"tiles\", but it has no Tiles; expected one with the cells");
    const td_Grid *grid = &source->tiles->cells;
    if ((int64_t)grid->width * grid->height > TDI_MAX_TILES)
        return tdi_physics_blame(source->entity, "Tiles.cells is %d by %d; expected at most %d cells",
                                 grid->width, grid->height, TDI_MAX_TILES);
    if (!check_span(source->entity, "wide", grid->width, source->collider->size.x) ||
        !check_span(source->entity, "high", grid->height, source->collider->size.y) || !weigh_cells(draft))
        return false;
    for (int y = 0; y <= grid->height; y++)
        for (int x = 0; x <= grid->width; x++)
            if (!draft_corner(draft, (Place){x, y}) ||
                (source->filled && !draft_filling(draft, (Place){x, y})))
                return false;
    return true;
}
