// The public calls: their arguments, the filter, and the order of what they find.
#include "tandem/probe.h"

#include "base/core/text.h"
#include "sim/physics/query/surface.h"

#include <float.h>

#define MAX_COORDINATE 1e9f

// ---- Arguments

static bool check_vec2(const td_World *world, const char *function, const char *name, td_Vec2 v, float low,
                       float high) {
    return (v.x >= low && v.x <= high && v.y >= low && v.y <= high) ||
           tdi_refuse(world, "%s: %s is <%s, %s>; expected numbers from %s to %s", function, name,
                      TDI_F32_TEXT(v.x), TDI_F32_TEXT(v.y), TDI_F32_TEXT(low), TDI_F32_TEXT(high));
}

static bool check_point(const td_World *world, const char *function, const char *name, td_Vec2 point) {
    return check_vec2(world, function, name, point, -MAX_COORDINATE, MAX_COORDINATE);
}

static bool check_call(const td_World *world, const char *function, const td_ProbeFilter *filter,
                       const td_Found *found, int capacity) {
    if (!tdi_check_readable(world, function) ||
        (filter && filter->component && !tdi_check_role(world, function, filter->component, ROLE_COMPONENT)))
        return false;
    if (!(world->access[TD_COLLIDER] & (ACCESS_GET | ACCESS_GET_BEFORE))) {
        tdi_refuse_access(world, tdi_type(world, TD_COLLIDER), false, 0);
        return false;
    }
    return capacity == 0 || (capacity > 0 && found) ||
           tdi_refuse(world, "%s: the capacity is %d; expected %s", function, capacity,
                      found ? "0 or more" : "0, since `found` is null");
}

static bool check_probe(const td_World *world, const char *function, const td_Probe *probe) {
    if (!probe)
        return tdi_refuse(world, "%s: `probe` is null", function);
    if (!check_point(world, function, "the position", probe->position) ||
        !check_vec2(world, function, "the size", probe->size, 0, MAX_COORDINATE))
        return false;
    if (!(td_absf(probe->angle) <= FLT_MAX))
        return tdi_refuse(world, "%s: the angle is %s; expected a finite number", function,
                          TDI_F32_TEXT(probe->angle));
    if (!(probe->radius >= 0 && probe->radius <= MAX_COORDINATE))
        return tdi_refuse(world, "%s: the radius is %s; expected 0 to %s", function,
                          TDI_F32_TEXT(probe->radius), TDI_F32_TEXT(MAX_COORDINATE));
    if (probe->point_count < 0 || probe->point_count > (probe->points ? TD_MAX_PROBE_POINTS : 0))
        return tdi_refuse(world, "%s: there are %d points; expected %s", function, probe->point_count,
                          probe->points ? "0 to 8" : "0, since `points` is null");
    if (probe->point_count && (probe->size.x != 0 || probe->size.y != 0))
        return tdi_refuse(world, "%s: the shape has both a size and points; expected one of them", function);
    for (int i = 0; i < probe->point_count; i++)
        if (!check_vec2(world, function, "a point", probe->points[i], -TD_MAX_COLLIDER_SIZE,
                        TD_MAX_COLLIDER_SIZE))
            return false;
    return true;
}

// ---- Shapes

static bool is_before(td_Vec2 a, td_Vec2 b) {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

static bool turns_left(td_Vec2 a, td_Vec2 b, td_Vec2 c) {
    return ((double)b.x - a.x) * ((double)c.y - a.y) > ((double)b.y - a.y) * ((double)c.x - a.x);
}

// Sorts the points, and goes along their underside and back over their top. `ring` needs room for twice as
// many.
static int wrap(const td_Vec2 *points, int count, td_Vec2 *ring) {
    td_Vec2 sorted[TD_MAX_PROBE_POINTS];
    for (int i = 0; i < count; i++) {
        int at = i;
        for (; at > 0 && is_before(points[i], sorted[at - 1]); at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = points[i];
    }
    int length = 0;
    for (int i = 0, kept = 1; i < 2 * count - 1; i++) {
        const td_Vec2 next = sorted[i < count ? i : 2 * count - 2 - i];
        kept = i == count ? length : kept;
        while (length > kept && !turns_left(ring[length - 2], ring[length - 1], next))
            length--;
        ring[length++] = next;
    }
    return length > TDI_MAX_VERTICES ? TDI_MAX_VERTICES : length > 1 ? length - 1 : 1;
}

// A hull's position is the mean of its vertices, so that it lies inside.
static tdi_Convex convex_of(const td_Probe *probe, tdi_Hull *hull) {
    _Static_assert(TD_MAX_PROBE_POINTS <= TDI_MAX_VERTICES, "a hull holds a probe");
    tdi_Convex convex = {probe->position, tdi_axis_of(probe->angle), td_vec2_scale(probe->size, 0.5f),
                         probe->radius, TDI_BOX};
    if (!probe->point_count)
        return convex;
    td_Vec2 ring[2 * TD_MAX_PROBE_POINTS] = {0}, middle = {0, 0};
    hull->count = wrap(probe->points, probe->point_count, ring);
    for (int i = 0; i < hull->count; i++)
        middle = td_vec2_add(middle, td_vec2_scale(ring[i], 1.0f / (float)hull->count));
    for (int i = 0; i < hull->count; i++) {
        const td_Vec2 vertex = td_vec2_sub(ring[i], middle);
        hull->vertices[i] = vertex;
        convex.half = td_vec2_max(convex.half, td_vec2(td_absf(vertex.x), td_absf(vertex.y)));
    }
    convex.position = td_vec2_add(convex.position, tdi_turned(convex.axis, middle));
    convex.kind = TDI_POLYGON;
    convex.hull = hull;
    return convex;
}

// ---- What is found: a heap with the last in the order on top, until the search ends

typedef struct Query {
    const td_World *world;
    const tdi_Convex *probe;
    tdi_Region region;
    td_Found *found;
    int capacity, count;
    bool is_ray;
    float length; // of the path; 0 without one
    td_ProbeFilter filter;
    const tdi_Index *index;
} Query;

static bool precedes(const td_Found *a, const td_Found *b) {
    return a->distance < b->distance || (a->distance == b->distance && a->collider < b->collider);
}

static void replace_top(td_Found *heap, int count, td_Found item) {
    int at = 0;
    while (at < count / 2) {
        int child = 2 * at + 1;
        child += child + 1 < count && precedes(&heap[child], &heap[child + 1]);
        if (!precedes(&item, &heap[child]))
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = item;
}

static void keep(Query *query, td_Found item) {
    td_Found *heap = query->found;
    if (query->count < query->capacity) {
        int at = query->count++;
        for (; at > 0 && precedes(&heap[(at - 1) / 2], &item); at = (at - 1) / 2)
            heap[at] = heap[(at - 1) / 2];
        heap[at] = item;
    } else if (precedes(&item, heap)) {
        replace_top(heap, query->count, item);
    }
    if (query->count < query->capacity)
        return;
    // Fractions that differ a little can give the same distance.
    const float limit = query->length > 0 ? heap->distance / query->length * (1 + 4 * FLT_EPSILON) + FLT_MIN
                                          : td_maxf(heap->distance, 0);
    query->region.limit = td_minf(query->region.limit, limit);
}

// ---- Searching

static bool has(const Store *store, td_Entity entity, td_Type component) {
    return tdi_table_place(tdi_store_table_of(store, tdi_store_slot(store, entity)), component);
}

static bool descends_from(const Store *store, td_Entity entity, td_Entity ancestor) {
    for (const td_Parent *link; (link = tdi_store_get(store, entity, TD_PARENT)); entity = link->entity)
        if (link->entity == ancestor)
            return true;
    return false;
}

static void consider(const tdi_Entry *entry, void *user) {
    Query *query = user;
    const td_ProbeFilter *filter = &query->filter;
    const Store *store = query->world->store;
    if (!(entry->collider.layer & filter->mask) || (entry->flags & TDI_PIECE_SENSOR && !filter->sensors) ||
        entry->entity == filter->except ||
        (entry->is_child && filter->except && descends_from(store, entry->entity, filter->except)))
        return;
    uint32_t flags;
    td_Found item = {entry->entity, tdi_entry_body(query->index, entry, &flags)};
    if (!item.body || (filter->component && !has(store, item.collider, filter->component) &&
                       !has(store, item.body, filter->component)))
        return;
    if (query->length > 0) {
        if (!tdi_surface_cast(query->world, entry, query->probe, &query->region, query->is_ray, &item))
            return;
        item.distance *= query->length;
    } else if (!tdi_surface_gap(query->world, entry, query->probe, &query->region, &item)) {
        return;
    }
    keep(query, item);
}

static int run(Query *query, const td_ProbeFilter *filter) {
    if (!query->capacity)
        return 0;
    query->filter = filter ? *filter : td_probe_filter_defaults();
    query->region.bounds = tdi_convex_bounds(query->probe, 0);
    query->index = tdi_index_for_game(query->world);
    if (query->index)
        tdi_index_search(query->index, &query->region, consider, query);
    if (!query->index || !tdi_index_check(query->index)) {
        tdi_escalate(query->world);
        return -1;
    }
    for (int end = query->count - 1; end > 0; end--) {
        const td_Found last = query->found[0];
        replace_top(query->found, end, query->found[end]);
        query->found[end] = last;
    }
    return query->count;
}

static int run_cast(Query *query, td_Vec2 path, const td_ProbeFilter *filter) {
    query->region = (tdi_Region){.path = path, .limit = 1};
    query->length = td_vec2_length(path);
    return query->length > 0 ? run(query, filter) : 0;
}

int td_cast_ray(const td_World *world, td_Vec2 from, td_Vec2 to, const td_ProbeFilter *filter,
                td_Found *found, int capacity) {
    if (!check_call(world, __func__, filter, found, capacity) ||
        !check_point(world, __func__, "`from`", from) || !check_point(world, __func__, "`to`", to))
        return -1;
    const tdi_Convex point = {from, {1, 0}};
    Query query = {world, &point, .found = found, .capacity = capacity, .is_ray = true};
    return run_cast(&query, td_vec2_sub(to, from), filter);
}

int td_cast_shape(const td_World *world, const td_Probe *probe, td_Vec2 to, const td_ProbeFilter *filter,
                  td_Found *found, int capacity) {
    if (!check_call(world, __func__, filter, found, capacity) || !check_probe(world, __func__, probe) ||
        !check_point(world, __func__, "`to`", to))
        return -1;
    tdi_Hull hull;
    const tdi_Convex shape = convex_of(probe, &hull);
    Query query = {world, &shape, .found = found, .capacity = capacity};
    return run_cast(&query, td_vec2_sub(to, probe->position), filter);
}

static int find_within(const td_World *world, const char *function, const td_Probe *probe, float reach,
                       const td_ProbeFilter *filter, td_Found *found, int capacity) {
    if (!check_call(world, function, filter, found, capacity) || !check_probe(world, function, probe))
        return -1;
    if (!(reach >= 0)) {
        tdi_refuse(world, "%s: the reach is %s; expected 0 or more", function, TDI_F32_TEXT(reach));
        return -1;
    }
    tdi_Hull hull;
    const tdi_Convex shape = convex_of(probe, &hull);
    Query query = {world, &shape, {.limit = reach}, found, capacity};
    return run(&query, filter);
}

int td_overlap(const td_World *world, const td_Probe *probe, const td_ProbeFilter *filter, td_Found *found,
               int capacity) {
    return find_within(world, __func__, probe, 0, filter, found, capacity);
}

int td_closest(const td_World *world, const td_Probe *probe, float reach, const td_ProbeFilter *filter,
               td_Found *found, int capacity) {
    return find_within(world, __func__, probe, reach, filter, found, capacity);
}
