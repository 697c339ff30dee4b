// Splits a simple polygon into convex pieces: ears are cut off, the triangles are flipped until they are
// Delaunay's, which are the least thin, and then every diagonal that convexity can spare goes, longest first.
#include "sim/physics/check.h"
#include "sim/physics/geometry/form_draft.h"
#include "tandem/sort.h"

#define NONE (-1)

// One side of an edge, running anticlockwise round its piece.
typedef struct Side {
    int from; // a corner; NONE once the side is gone
    int next, previous, twin;
} Side;

typedef struct Diagonal {
    double squared_length;
    int side;
} Diagonal;

// The first `count` sides are the outline's. The diagonals' follow in pairs.
typedef struct Mesh {
    const tdi_Spot *corners;
    int count, side_count;
    Side *sides;
    Diagonal *diagonals;
    tdi_Spot *piece;
} Mesh;

static tdi_Spot start_of(const Mesh *mesh, int side) {
    return mesh->corners[mesh->sides[side].from];
}

static tdi_Spot end_of(const Mesh *mesh, int side) {
    return start_of(mesh, mesh->sides[side].next);
}

static void join(Mesh *mesh, int side, int next) {
    mesh->sides[side].next = next;
    mesh->sides[next].previous = side;
}

static void join_triangle(Mesh *mesh, int a, int b, int c) {
    join(mesh, a, b);
    join(mesh, b, c);
    join(mesh, c, a);
}

// Whether this side and the next make a triangle that holds no other corner of their piece.
static bool is_ear(const Mesh *mesh, int side) {
    const int second = mesh->sides[side].next, third = mesh->sides[second].next;
    const tdi_Spot a = start_of(mesh, side), b = start_of(mesh, second), c = start_of(mesh, third);
    if (tdi_spot_turn(a, b, c) <= 0)
        return false;
    for (int other = mesh->sides[third].next; other != side; other = mesh->sides[other].next) {
        const tdi_Spot spot = start_of(mesh, other);
        if (tdi_spot_turn(c, a, spot) >= 0 && tdi_spot_turn(a, b, spot) >= 0 &&
            tdi_spot_turn(b, c, spot) >= 0)
            return false;
    }
    return true;
}

// False if rounding hides every ear.
static bool cut_ears(Mesh *mesh) {
    Side *sides = mesh->sides;
    for (int left = mesh->count, side = 0, misses = 0; left > 3;) {
        if (!is_ear(mesh, side)) {
            if (++misses > left)
                return false;
            side = sides[side].next;
            continue;
        }
        const int before = sides[side].previous, second = sides[side].next, third = sides[second].next;
        const int inner = mesh->side_count++, outer = mesh->side_count++;
        sides[inner] = (Side){.from = sides[third].from, .twin = outer};
        sides[outer] = (Side){.from = sides[side].from, .twin = inner};
        join_triangle(mesh, side, second, inner);
        join(mesh, before, outer);
        join(mesh, outer, third);
        side = third;
        misses = 0;
        left--;
    }
    return true;
}

// Turns the diagonal of two triangles if the angles opposite it come to more than a half turn.
static bool flip(Mesh *mesh, int side) {
    Side *sides = mesh->sides;
    const int twin = sides[side].twin;
    const Side near = sides[side], far = sides[twin];
    const tdi_Spot a = start_of(mesh, side), b = start_of(mesh, twin);
    const tdi_Spot c = start_of(mesh, near.previous), d = start_of(mesh, far.previous);
    const double at_c = tdi_spot_dot(tdi_spot_sub(a, c), tdi_spot_sub(b, c)) * tdi_spot_turn(b, a, d);
    const double at_d = tdi_spot_dot(tdi_spot_sub(a, d), tdi_spot_sub(b, d)) * tdi_spot_turn(a, b, c);
    if (at_c + at_d >= -1e-9 * __builtin_fabs(at_c) || tdi_spot_turn(c, a, d) <= 0 ||
        tdi_spot_turn(d, b, c) <= 0)
        return false;
    sides[side].from = sides[far.previous].from;
    sides[twin].from = sides[near.previous].from;
    join_triangle(mesh, side, near.previous, far.next);
    join_triangle(mesh, twin, far.previous, near.next);
    return true;
}

static void flip_all(Mesh *mesh) {
    bool flipped = true;
    for (int round = 0; flipped && round < mesh->count; round++) {
        flipped = false;
        for (int side = mesh->count; side < mesh->side_count; side += 2)
            flipped |= flip(mesh, side);
    }
}

static int longest_first(const void *a, const void *b, void *user) {
    (void)user;
    const Diagonal *first = a, *second = b;
    if (first->squared_length != second->squared_length)
        return first->squared_length > second->squared_length ? -1 : 1;
    return first->side - second->side;
}

// Whether the corner at which this side starts would be convex without it.
static bool can_spare(const Mesh *mesh, int side) {
    const Side *sides = mesh->sides;
    return tdi_spot_turn(start_of(mesh, sides[side].previous), start_of(mesh, side),
                         end_of(mesh, sides[sides[side].twin].next)) >= 0;
}

static bool merge(Mesh *mesh) {
    Side *sides = mesh->sides;
    int count = 0;
    for (int side = mesh->count; side < mesh->side_count; side += 2)
        mesh->diagonals[count++] =
            (Diagonal){tdi_spot_squared_distance(start_of(mesh, side), end_of(mesh, side)), side};
    if (!td_sort(mesh->diagonals, count, sizeof(Diagonal), longest_first, NULL))
        return false;
    for (int i = 0; i < count; i++) {
        const int side = mesh->diagonals[i].side, twin = sides[side].twin;
        if (!can_spare(mesh, side) || !can_spare(mesh, twin))
            continue;
        join(mesh, sides[side].previous, sides[twin].next);
        join(mesh, sides[twin].previous, sides[side].next);
        sides[side].from = sides[twin].from = NONE;
    }
    return true;
}

static void copy_round(tdi_Spot *to, const tdi_Spot *corners, int count, int first, int taken) {
    for (int i = 0; i < taken; i++)
        to[i] = corners[(first + i) % count];
}

// Cuts a convex piece along the diagonal that leaves the smaller part largest.
static bool draft_halves(tdi_FormDraft *draft, const tdi_Spot *corners, int count) {
    const double whole = tdi_polygon_moments(corners, count).amount;
    tdi_Spot part[TDI_MAX_VERTICES];
    double best = -1;
    int best_first = 0, best_taken = TDI_MAX_VERTICES;
    for (int first = 0; first < count; first++)
        for (int taken = count + 2 - TDI_MAX_VERTICES; taken <= TDI_MAX_VERTICES; taken++) {
            copy_round(part, corners, count, first, taken);
            const double area = tdi_polygon_moments(part, taken).amount;
            if (area > best && area <= whole * 0.500001) {
                best = area;
                best_first = first;
                best_taken = taken;
            }
        }
    copy_round(part, corners, count, best_first, best_taken);
    if (!tdi_draft_polygon(draft, part, best_taken))
        return false;
    copy_round(part, corners, count, best_first + best_taken - 1, count + 2 - best_taken);
    return tdi_draft_polygon(draft, part, count + 2 - best_taken);
}

// Cuts a convex piece as a cake is cut, since diagonals would shave thin slices off its rim.
static bool draft_wedges(tdi_FormDraft *draft, const tdi_Spot *corners, int count) {
    enum {
        MOST_EDGES = TDI_MAX_VERTICES - 2
    };
    tdi_Spot wedge[TDI_MAX_VERTICES] = {tdi_polygon_centroid(corners, count)};
    for (int first = 0, edges; first < count; first += edges) {
        const int left = count - first, wedges = (left + MOST_EDGES - 1) / MOST_EDGES;
        edges = (left + wedges - 1) / wedges;
        while (edges > 1 && tdi_spot_turn(wedge[0], corners[first], corners[(first + edges) % count]) <= 0)
            edges--;
        copy_round(wedge + 1, corners, count, first, edges + 1);
        if (!tdi_draft_polygon(draft, wedge, edges + 2))
            return false;
    }
    return true;
}

static bool draft_convex(tdi_FormDraft *draft, const tdi_Spot *corners, int count) {
    return count <= TDI_MAX_VERTICES           ? tdi_draft_polygon(draft, corners, count)
           : count <= 2 * TDI_MAX_VERTICES - 2 ? draft_halves(draft, corners, count)
                                               : draft_wedges(draft, corners, count);
}

// Gives the number of corners of the piece that has this side, and takes its sides away.
static int take_piece(Mesh *mesh, int first) {
    Side *sides = mesh->sides;
    int count = 0, side = first;
    do {
        if (tdi_spot_turn(start_of(mesh, sides[side].previous), start_of(mesh, side), end_of(mesh, side)) > 0)
            mesh->piece[count++] = start_of(mesh, side);
        side = sides[side].next;
    } while (side != first);
    for (; sides[side].from != NONE; side = sides[side].next)
        sides[side].from = NONE;
    return count;
}

static bool draft_mesh(tdi_FormDraft *draft, Mesh *mesh) {
    const int count = mesh->count;
    for (int i = 0; i < count; i++)
        mesh->sides[i] = (Side){i, (i + 1) % count, (i + count - 1) % count, NONE};
    if (!cut_ears(mesh))
        return tdi_physics_blame(draft->source->entity,
                                 "Outline.points all but touches itself; expected edges that keep apart");
    flip_all(mesh);
    if (!merge(mesh))
        return false;
    for (int side = 0; side < mesh->side_count; side++)
        if (mesh->sides[side].from != NONE && !draft_convex(draft, mesh->piece, take_piece(mesh, side)))
            return false;
    return true;
}

static bool is_convex(const tdi_Spot *corners, int count) {
    for (int i = 0; i < count; i++)
        if (tdi_spot_turn(corners[i], corners[(i + 1) % count], corners[(i + 2) % count]) <= 0)
            return false;
    return true;
}

bool tdi_draft_split(tdi_FormDraft *draft, const tdi_Spot *corners, int count) {
    if (is_convex(corners, count))
        return draft_convex(draft, corners, count);
    const size_t size = (size_t)count * (sizeof(tdi_Spot) + sizeof(Diagonal) + 3 * sizeof(Side));
    tdi_Spot *block = td_allocate(draft->allocator, size, _Alignof(tdi_Spot));
    if (!block)
        return false;
    Diagonal *diagonals = (Diagonal *)(block + count);
    Mesh mesh = {corners, count, count, (Side *)(diagonals + count), diagonals, block};
    const bool drafted = draft_mesh(draft, &mesh);
    td_release(draft->allocator, block, size, _Alignof(tdi_Spot));
    return drafted;
}
