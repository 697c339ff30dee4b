// The outline of a union of solids. Each edge is cut wherever another meets it, and the parts that face
// nothing solid are kept. They have the solid on their left, and where there is a choice the outline turns
// right, which joins solids that meet at only a corner.
#include "sim/physics/terrain/solids.h"
#include "tandem/sort.h"

#include <math.h>

// In pixels.
#define PROBE 0.03 // to the sides of an edge
#define SHORTEST 0.05
#define MEETING 0.1 // between the ends of edges that follow each other

#define LEAST_UP 0.1 // of the normal of what counts as ground

enum {
    START,
    END
};

typedef struct Edge {
    tdi_Spot ends[2], direction;
    int neighbours[2]; // or -1
    bool is_one_way, is_line, is_own;
} Edge;

typedef struct Tracing {
    const tdi_Solids *solids;
    tdi_Patch patch, outer;
    double cell_side;
    td_Array edges, cuts, close, touching, order; // Edge, double, and three of int
} Tracing;

static tdi_Spot along(tdi_Spot from, tdi_Spot direction, double distance) {
    return (tdi_Spot){from.x + direction.x * distance, from.y + direction.y * distance};
}

static double cross(tdi_Spot a, tdi_Spot b) {
    return a.x * b.y - a.y * b.x;
}

static bool is_in(tdi_Patch patch, tdi_Spot point) {
    return point.x >= patch.min.x && point.x < patch.max.x && point.y >= patch.min.y && point.y < patch.max.y;
}

static const tdi_Solid *solid_at(const Tracing *tracing, int index) {
    return (const tdi_Solid *)tracing->solids->solids.items + index;
}

// ---- Cutting

typedef struct Ray {
    tdi_Spot from, direction;
    double length;
} Ray;

// Keeps the cuts in order.
static bool cut(Tracing *tracing, const Ray *ray, double distance) {
    if (!(distance > 0 && distance < ray->length))
        return true;
    int at = tracing->cuts.count;
    while (at > 0 && ((const double *)tracing->cuts.items)[at - 1] > distance)
        at--;
    return td_array_insert(&tracing->cuts, at, &distance);
}

static bool cut_by_patch(Tracing *tracing, const Ray *ray, tdi_Patch patch) {
    const tdi_Spot low = tdi_spot_sub(patch.min, ray->from), high = tdi_spot_sub(patch.max, ray->from);
    const tdi_Spot way = ray->direction;
    return (way.x == 0 || (cut(tracing, ray, low.x / way.x) && cut(tracing, ray, high.x / way.x))) &&
           (way.y == 0 || (cut(tracing, ray, low.y / way.y) && cut(tracing, ray, high.y / way.y)));
}

static bool cut_by_solid(Tracing *tracing, const Ray *ray, const tdi_Solid *solid) {
    const tdi_Spot *points = (const tdi_Spot *)tracing->solids->points.items + solid->first;
    tdi_Spot last = tdi_spot_sub(points[solid->is_line ? 0 : solid->count - 1], ray->from);
    for (int i = 0; i < solid->count; i++) {
        const tdi_Spot point = tdi_spot_sub(points[i], ray->from);
        const double was = cross(ray->direction, last), is = cross(ray->direction, point);
        const double from = tdi_spot_dot(ray->direction, last), to = tdi_spot_dot(ray->direction, point);
        if (fabs(is) <= PROBE && !cut(tracing, ray, to))
            return false;
        if (fabs(is) > PROBE && fabs(was) > PROBE && (is > 0) != (was > 0) &&
            !cut(tracing, ray, from + (to - from) * was / (was - is)))
            return false;
        last = point;
    }
    return true;
}

// Of edges that lie on each other, that of the first hard solid stays.
static bool is_bare(const Tracing *tracing, int owner, tdi_Spot outside, tdi_Spot inside) {
    for (int i = 0; i < tracing->touching.count; i++) {
        const int index = ((const int *)tracing->touching.items)[i];
        const tdi_Solid *other = solid_at(tracing, index);
        const bool precedes = index < owner || !tdi_solid_is_hard(solid_at(tracing, owner));
        if (tdi_solid_is_hard(other) && (tdi_solid_holds(tracing->solids, other, outside) ||
                                         (precedes && tdi_solid_holds(tracing->solids, other, inside))))
            return false;
    }
    return true;
}

static bool keep_bare_parts(Tracing *tracing, int owner, const Ray *ray, tdi_Spot to) {
    const tdi_Spot normal = {ray->direction.y, -ray->direction.x};
    double start = 0;
    for (int i = 0; i <= tracing->cuts.count; i++) {
        const bool is_last = i == tracing->cuts.count;
        const double end = is_last ? ray->length : ((const double *)tracing->cuts.items)[i];
        if (!is_last && (end - start < SHORTEST || ray->length - end < SHORTEST))
            continue;
        const tdi_Spot middle = along(ray->from, ray->direction, (start + end) / 2);
        const tdi_Spot inside = along(middle, normal, -PROBE);
        const Edge edge = {
            {along(ray->from, ray->direction, start), is_last ? to : along(ray->from, ray->direction, end)},
            ray->direction,
            {-1, -1},
            solid_at(tracing, owner)->is_one_way,
            solid_at(tracing, owner)->is_line,
            is_in(tracing->patch, inside)};
        if (is_in(tracing->outer, middle) && is_bare(tracing, owner, along(middle, normal, PROBE), inside) &&
            !td_array_push(&tracing->edges, &edge))
            return false;
        start = end;
    }
    return true;
}

static bool add_edge(Tracing *tracing, int owner, tdi_Spot from, tdi_Spot to) {
    const tdi_Patch bounds = tdi_patch_grown(
        (tdi_Patch){{fmin(from.x, to.x), fmin(from.y, to.y)}, {fmax(from.x, to.x), fmax(from.y, to.y)}},
        MEETING);
    const double length = sqrt(tdi_spot_squared_distance(from, to));
    if (length < SHORTEST || !tdi_patches_meet(bounds, tracing->outer))
        return true;
    const Ray ray = {from, {(to.x - from.x) / length, (to.y - from.y) / length}, length};
    if (solid_at(tracing, owner)->is_one_way && -ray.direction.x < LEAST_UP)
        return true;
    tracing->cuts.count = tracing->touching.count = 0;
    for (int i = 0; i < tracing->close.count; i++) {
        const int index = ((const int *)tracing->close.items)[i];
        if (tdi_patches_meet(bounds, solid_at(tracing, index)->bounds) &&
            !(td_array_push(&tracing->touching, &index) &&
              cut_by_solid(tracing, &ray, solid_at(tracing, index))))
            return false;
    }
    return cut_by_patch(tracing, &ray, tracing->patch) && cut_by_patch(tracing, &ray, tracing->outer) &&
           keep_bare_parts(tracing, owner, &ray, to);
}

// A line has an edge each way.
static bool add_solid(Tracing *tracing, int owner) {
    const tdi_Solid *solid = solid_at(tracing, owner);
    const tdi_Patch bounds = tdi_patch_grown(solid->bounds, MEETING);
    tracing->close.count = 0;
    for (int i = 0; i < tracing->solids->solids.count; i++)
        if (tdi_patches_meet(bounds, solid_at(tracing, i)->bounds) && i != owner &&
            !td_array_push(&tracing->close, &i))
            return false;
    const tdi_Spot *points = (const tdi_Spot *)tracing->solids->points.items + solid->first;
    for (int i = solid->is_line; i < solid->count; i++) {
        const tdi_Spot last = points[i ? i - 1 : solid->count - 1];
        if (!add_edge(tracing, owner, last, points[i]) ||
            (solid->is_line && !add_edge(tracing, owner, points[i], last)))
            return false;
    }
    return true;
}

// ---- Joining

static bool is_ground(const Edge *edge) {
    return -edge->direction.x >= LEAST_UP;
}

// Rises with the angle to the left, from -2 to 2. Doubling back is the greatest.
static double turn_between(const Edge *first, const Edge *second) {
    const double sine = cross(first->direction, second->direction);
    const double bend = 1 - tdi_spot_dot(first->direction, second->direction);
    return sine < -1e-9 ? -bend : bend;
}

// Ground may go on as a platform, but a wall takes no notice of one.
static void offer(Edge *edges, int index, int end, int other) {
    Edge *edge = &edges[index];
    const int known = edge->neighbours[end];
    if (edges[other].is_one_way && !is_ground(edge))
        return;
    if (known < 0 || (end == END ? turn_between(edge, &edges[other]) < turn_between(edge, &edges[known])
                                 : turn_between(&edges[other], edge) < turn_between(&edges[known], edge)))
        edge->neighbours[end] = other;
}

static int compare_starts(const void *a, const void *b, void *user) {
    const Edge *edges = user;
    const double first = edges[*(const int *)a].ends[START].x, second = edges[*(const int *)b].ends[START].x;
    return (first > second) - (first < second);
}

static bool join_edges(Tracing *tracing) {
    Edge *edges = tracing->edges.items;
    const int count = tracing->edges.count;
    if (!td_array_resize(&tracing->order, count))
        return false;
    int *order = tracing->order.items;
    for (int i = 0; i < count; i++)
        order[i] = i;
    td_sort(order, count, sizeof *order, compare_starts, edges);
    for (int i = 0; i < count; i++) {
        const tdi_Spot end = edges[i].ends[END];
        int at = 0;
        for (int high = count; at < high;) {
            const int middle = (at + high) / 2;
            if (edges[order[middle]].ends[START].x < end.x - MEETING)
                at = middle + 1;
            else
                high = middle;
        }
        for (; at < count && edges[order[at]].ends[START].x <= end.x + MEETING; at++) {
            if (order[at] == i || fabs(edges[order[at]].ends[START].y - end.y) > MEETING)
                continue;
            offer(edges, i, END, order[at]);
            offer(edges, order[at], START, i);
        }
    }
    return true;
}

// ---- Links

// Whether the edge and its neighbour at that end are parts of one link.
static bool goes_on(const Edge *edges, int index, int end) {
    const Edge *edge = &edges[index],
               *other = edge->neighbours[end] < 0 ? NULL : &edges[edge->neighbours[end]];
    return other && other->neighbours[!end] == index && other->is_own &&
           other->is_one_way == edge->is_one_way &&
           fabs(turn_between(end ? edge : other, end ? other : edge)) < 1e-12 &&
           fabs(cross(edge->direction, tdi_spot_sub(other->ends[START], edge->ends[START]))) < PROBE;
}

// The point that a link takes the outline to go on to. As for TD_TILES, a platform's free end is bevelled,
// and a wall under the end of one, or of a line, has no normal so steep that it would trip what crosses.
static tdi_Spot beyond(const Tracing *tracing, int index, int end) {
    const Edge *edges = tracing->edges.items, *edge = &edges[index];
    const Edge *other = edge->neighbours[end] < 0 ? NULL : &edges[edge->neighbours[end]];
    const tdi_Spot at = edge->ends[end], way = edge->direction;
    const double side = tracing->cell_side, onward = end ? side : -side;
    const bool is_behind_line = other && other->is_line && !edge->is_line &&
                                turn_between(end ? edge : other, end ? other : edge) < -0.5;
    if (!other || is_behind_line)
        return along(along(at, way, onward), (tdi_Spot){-way.y, way.x}, side);
    if (edge->is_one_way && !is_ground(other))
        return along(at, way, onward);
    const int past = other->neighbours[!end];
    if (!is_ground(edge) && is_ground(other) && past >= 0 && edges[past].is_one_way)
        return (tdi_Spot){at.x - onward, at.y + side};
    const double length = sqrt(tdi_spot_squared_distance(other->ends[START], other->ends[END]));
    return along(at, other->direction, other->is_own ? (end ? length : -length) : onward);
}

static bool draft_links(const Tracing *tracing, double metres_a_pixel, tdi_FormDraft *draft) {
    const Edge *edges = tracing->edges.items;
    for (int first = 0; first < tracing->edges.count; first++) {
        if (!edges[first].is_own || goes_on(edges, first, START))
            continue;
        int last = first;
        for (int left = tracing->edges.count; left && goes_on(edges, last, END); left--)
            last = edges[last].neighbours[END];
        tdi_Spot path[] = {beyond(tracing, first, START), edges[first].ends[START], edges[last].ends[END],
                           beyond(tracing, last, END)};
        for (int i = 0; i < TD_COUNT(path); i++)
            path[i] = (tdi_Spot){path[i].x * metres_a_pixel, path[i].y * metres_a_pixel};
        if (!tdi_draft_link(draft, path, edges[first].is_one_way))
            return false;
    }
    return true;
}

bool tdi_solids_trace(const tdi_Solids *solids, tdi_Patch patch, double cell_side, double metres_a_pixel,
                      tdi_FormDraft *draft) {
    td_Allocator *allocator = draft->allocator;
    const td_Array numbers = td_array(allocator, sizeof(int));
    Tracing tracing = {solids,
                       patch,
                       tdi_patch_grown(patch, TDI_TRACE_RIM - 2 * MEETING),
                       cell_side,
                       td_array(allocator, sizeof(Edge)),
                       td_array(allocator, sizeof(double)),
                       numbers,
                       numbers,
                       numbers};
    bool done = true;
    for (int i = 0; done && i < solids->solids.count; i++)
        done = add_solid(&tracing, i);
    done = done &&
           (!tracing.edges.count || (join_edges(&tracing) && draft_links(&tracing, metres_a_pixel, draft)));
    td_Array *arrays[] = {&tracing.edges, &tracing.cuts, &tracing.close, &tracing.touching, &tracing.order};
    for (int i = 0; i < TD_COUNT(arrays); i++)
        td_array_free(arrays[i]);
    return done;
}
