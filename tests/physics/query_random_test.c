// Every query and shape against a brute force that knows only edges, in doubles, and shares no code with the
// engine's: distances come from all pairs of edges, and casts from stepping along the path.
#include "scenes.h"
#include "tandem/probe.h"

#include <math.h>

#define COLLIDERS 40
#define MAX_EDGES 100
#define GRID 5

typedef struct Point {
    double x, y;
} Point;

typedef struct Edge {
    Point from, to; // the outside is on the right
} Edge;

typedef struct Model {
    td_Entity entity;
    Edge edges[MAX_EDGES];
    int count;
    double radius;
    bool closed, one_sided;
} Model;

static double tolerance; // what floats lose where the scene is

static Point minus(Point a, Point b) {
    return (Point){a.x - b.x, a.y - b.y};
}

static Point along(Point from, Point direction, double t) {
    return (Point){from.x + direction.x * t, from.y + direction.y * t};
}

static double dot(Point a, Point b) {
    return a.x * b.x + a.y * b.y;
}

static double side(Edge edge, Point p) {
    return (edge.to.x - edge.from.x) * (p.y - edge.from.y) - (edge.to.y - edge.from.y) * (p.x - edge.from.x);
}

static Point point_of(td_Vec2 v) {
    return (Point){v.x, v.y};
}

static double to_edge(Point p, Edge edge) {
    Point span = minus(edge.to, edge.from);
    double t = dot(span, span) > 0 ? dot(minus(p, edge.from), span) / dot(span, span) : 0;
    Point rest = minus(p, along(edge.from, span, t < 0 ? 0 : t > 1 ? 1 : t));
    return sqrt(dot(rest, rest));
}

static double between_edges(Edge a, Edge b) {
    if (side(a, b.from) * side(a, b.to) < 0 && side(b, a.from) * side(b, a.to) < 0)
        return 0;
    return fmin(fmin(to_edge(a.from, b), to_edge(a.to, b)), fmin(to_edge(b.from, a), to_edge(b.to, a)));
}

static bool contains(const Model *model, Point p) {
    int winding = 0;
    for (const Edge *edge = model->edges; model->closed && edge < model->edges + model->count; edge++)
        if ((edge->from.y <= p.y) != (edge->to.y <= p.y) && (side(*edge, p) > 0) == (edge->to.y > p.y))
            winding += edge->to.y > p.y ? 1 : -1;
    return winding != 0;
}

// Negative inside.
static double to_surface(const Model *model, Point p) {
    double least = INFINITY;
    for (int i = 0; i < model->count; i++)
        least = fmin(least, to_edge(p, model->edges[i]));
    return (contains(model, p) ? -least : least) - model->radius;
}

// Of the cores, with the probe moved by `shift`.
static double probe_to_edge(const Model *probe, Point shift, Edge edge) {
    edge = (Edge){minus(edge.from, shift), minus(edge.to, shift)};
    double least = contains(probe, edge.from) ? 0 : INFINITY;
    for (int i = 0; i < probe->count; i++)
        least = fmin(least, between_edges(probe->edges[i], edge));
    return least;
}

// At most 0 for an overlap, but not its depth.
static double gap_between(const Model *probe, Point shift, const Model *model) {
    double least = contains(model, along(probe->edges[0].from, shift, 1)) ? 0 : INFINITY;
    for (int i = 0; i < model->count; i++)
        least = fmin(least, probe_to_edge(probe, shift, model->edges[i]));
    return least - probe->radius - model->radius;
}

// How far the probe goes until it is within `skin` of an edge. The gap is convex in that distance, so a
// secant from before the contact never passes it.
static double travel_to_edge(const Model *probe, Point direction, Edge edge, double skin) {
    double before = -1e-3,
           gap_before = probe_to_edge(probe, along((Point){0}, direction, before), edge) - skin;
    for (double t = 0; t < 1e3;) {
        double gap = probe_to_edge(probe, along((Point){0}, direction, t), edge) - skin;
        if (gap < 1e-9)
            return t;
        if (gap >= gap_before)
            break;
        double step = gap * (t - before) / (gap_before - gap);
        before = t;
        gap_before = gap;
        t += step * 0.999;
    }
    return INFINITY;
}

static double travel(const Model *probe, Point direction, const Model *model, bool is_ray, double skin) {
    double least = INFINITY;
    for (const Edge *edge = model->edges; edge < model->edges + model->count; edge++)
        if (!(model->one_sided || (is_ray && model->closed)) ||
            side(*edge, along(edge->from, direction, 1)) > 0)
            least =
                fmin(least, travel_to_edge(probe, direction, *edge, probe->radius + model->radius + skin));
    return least;
}

// ---- Making shapes, both ways

static void join(Model *model, const td_Vec2 *points, int count, bool ring, bool backwards) {
    for (int i = 0; i < count - !ring; i++) {
        Point a = point_of(points[i]), b = point_of(points[(i + 1) % count]);
        model->edges[model->count++] = backwards ? (Edge){b, a} : (Edge){a, b};
    }
}

static void model_box(Model *model, td_Vec2 size) {
    float x = size.x / 2, y = size.y / 2;
    join(model, (td_Vec2[]){{-x, -y}, {x, -y}, {x, y}, {-x, y}}, 4, true, false);
    model->closed = x > 0 && y > 0;
}

static void move_model(Model *model, td_Vec2 offset, td_Vec2 position, double angle) {
    for (int i = 0; i < 2 * model->count; i++) {
        Point *p = i % 2 ? &model->edges[i / 2].to : &model->edges[i / 2].from;
        double x = p->x + offset.x, y = p->y + offset.y;
        *p = (Point){position.x + x * cos(angle) - y * sin(angle),
                     position.y + x * sin(angle) + y * cos(angle)};
    }
}

// Anticlockwise round the origin.
static void make_star(td_Random *random, td_Vec2 *points, int count, float least, float most) {
    for (int i = 0; i < count; i++) {
        float angle = ((float)i + td_random_range(random, 0, 0.4f)) * 2 * TD_PIF / (float)count;
        points[i] = td_vec2_scale(td_vec2_from_angle(angle), td_random_range(random, least, most));
    }
}

static void add_outline(td_World *world, td_Random *random, Model *model, td_ColliderShape shape) {
    td_Vec2 points[12];
    int count = td_random_int(random, 3, TD_COUNT(points));
    make_star(random, points, count, td_random_chance(random, 0.5f) ? 0.6f : 1.99f, 2);
    bool reversed = td_random_chance(random, 0.5f);
    assert_ok(td_add(world, model->entity, TD_OUTLINE, NULL));
    td_Outline *outline = td_get_mut(world, model->entity, TD_OUTLINE);
    for (int i = 0; i < count; i++)
        assert_ok(td_list_push(world, &outline->points, &points[reversed ? count - 1 - i : i]));
    model->closed = shape == TD_COLLIDER_POLYGON;
    model->one_sided = shape == TD_COLLIDER_CHAIN || shape == TD_COLLIDER_LOOP;
    join(model, points, count, model->closed || shape == TD_COLLIDER_LOOP, model->one_sided && !reversed);
}

// The edges of all cells, less those that two share.
static void add_tiles(td_World *world, td_Random *random, Model *model, td_Vec2 size) {
    assert_ok(td_add(world, model->entity, TD_TILES, NULL));
    td_Grid *grid = &((td_Tiles *)td_get_mut(world, model->entity, TD_TILES))->cells;
    assert_ok(td_grid_resize(world, grid, GRID, GRID));
    static const int lacks[] = {[TD_TILE_SOLID] = -1,
                                [TD_TILE_BOTTOM_LEFT] = 2,
                                [TD_TILE_BOTTOM_RIGHT] = 3,
                                [TD_TILE_TOP_LEFT] = 1,
                                [TD_TILE_TOP_RIGHT] = 0};
    for (int i = 0; i < GRID * GRID; i++) {
        int tile = td_random_chance(random, 0.5f) ? TD_TILE_SOLID : td_random_int(random, 0, 6), count = 0;
        if (tile == TD_TILE_EMPTY || tile == TD_TILE_ONE_WAY)
            continue;
        ((uint8_t *)grid->cells)[i] = (uint8_t)tile;
        td_Vec2 corners[4];
        for (int c = 0; c < 4; c++) {
            int x = i % GRID + (c == 1 || c == 2), y = i / GRID + c / 2;
            if (c != lacks[tile])
                corners[count++] = td_vec2_mul(size, td_vec2((float)x, (float)y));
        }
        join(model, corners, count, true, false);
    }
    for (int i = model->count; i-- > 0;)
        for (int j = 0; j < i && i < model->count; j++) {
            Edge a = model->edges[i], b = model->edges[j];
            if (a.from.x == b.to.x && a.from.y == b.to.y && a.to.x == b.from.x && a.to.y == b.from.y) {
                model->edges[i] = model->edges[--model->count];
                model->edges[j] = model->edges[--model->count];
                i = model->count;
                break;
            }
        }
    model->closed = true;
}

static td_Vec2 random_size(td_Random *random) {
    return td_vec2_add(td_vec2(1.1f, 1.1f), random_point(random, 0.9f));
}

static void spawn_model(td_World *world, td_Random *random, Model *model, int shape, td_Vec2 centre) {
    td_Collider collider = td_collider((td_ColliderShape)shape);
    collider.size = random_size(random);
    collider.radius = collider.size.y * td_random_range(random, 0.1f, 0.5f);
    collider.offset = random_point(random, 1);
    td_Vec2 position = td_vec2_add(centre, random_point(random, 12));
    float angle = td_random_chance(random, 0.3f) ? 0 : td_random_range(random, -3, 3);
    *model = (Model){spawn_static(world, collider, position, angle)};
    if (shape == TD_COLLIDER_BOX) {
        model_box(model, collider.size);
    } else if (shape == TD_COLLIDER_TILES) {
        add_tiles(world, random, model, collider.size);
    } else if (shape >= TD_COLLIDER_POLYGON) {
        add_outline(world, random, model, collider.shape);
    } else {
        model_box(model, td_vec2(0, shape == TD_COLLIDER_CIRCLE ? 0 : collider.size.y - 2 * collider.radius));
        model->radius = collider.radius;
    }
    move_model(model, collider.offset, position, angle);
}

// Kinds: point, circle, capsule, box, rounded box, polygon, rounded polygon.
static td_Probe make_probe(td_Random *random, int kind, td_Vec2 position, td_Vec2 *points, Model *model) {
    td_Probe probe = {position, td_random_chance(random, 0.3f) ? 0 : td_random_range(random, -3, 3)};
    probe.radius = kind == 1 || (kind && kind % 2 == 0) ? td_random_range(random, 0.05f, 1) : 0;
    *model = (Model){.radius = probe.radius, .closed = true};
    if (kind >= 5) {
        probe.points = points;
        probe.point_count = td_random_int(random, 3, TD_MAX_PROBE_POINTS);
        make_star(random, points, probe.point_count, 0.8f, 0.8f);
        join(model, points, probe.point_count, true, false);
        td_Vec2 first = points[0]; // their order does not matter
        points[0] = points[1];
        points[1] = first;
    } else {
        probe.size = td_vec2_mul(random_size(random), td_vec2(kind >= 3, kind >= 2));
        model_box(model, probe.size);
    }
    move_model(model, td_vec2(0, 0), position, probe.angle);
    return probe;
}

typedef struct Tally {
    int hits, buried;
} Tally;

static const td_Found *find(const td_Found *found, int count, td_Entity entity) {
    for (int i = 0; i < count; i++)
        if (found[i].collider == entity)
            return &found[i];
    return NULL;
}

static void check_order(const td_Found *found, int count, const td_Found *few, int few_count, int asked) {
    assert_int_equal(few_count, count < asked ? count : asked);
    for (int i = 0; i < count; i++) {
        assert_close(td_vec2_length(found[i].normal), 1, 1e-5);
        assert_true(
            !i || found[i - 1].distance < found[i].distance ||
            (found[i - 1].distance == found[i].distance && found[i - 1].collider < found[i].collider));
        if (i < few_count)
            assert_memory_equal(&few[i], &found[i], offsetof(td_Found, distance) + sizeof(float));
    }
}

// The point is on the collider, and the probe lies wholly beyond `gap` from it along the normal.
static void check_contact(const Model *probe, Point shift, const Model *model, const td_Found *found,
                          double gap) {
    Point point = point_of(found->point), normal = point_of(found->normal);
    assert_close(to_surface(model, point), 0, tolerance);
    assert_close(to_surface(probe, minus(along(point, normal, gap), shift)), 0, tolerance);
    for (int i = 0; i < probe->count; i++)
        assert_true(dot(minus(along(probe->edges[i].from, shift, 1), point), normal) - probe->radius >
                    gap - tolerance);
}

static void check_gap(const Model *probe, int kind, const Model *model, const td_Found *found, double reach,
                      Tally *tally) {
    double gap = kind < 2 ? to_surface(model, probe->edges[0].from) - probe->radius
                          : gap_between(probe, (Point){0}, model);
    if (!found) {
        for (int i = 0; i < 8 && gap <= 0; i++) // it may miss what a nudge would clear
            gap = gap_between(probe, (Point){cos(i * TD_PI / 4) * tolerance, sin(i * TD_PI / 4) * tolerance},
                              model);
        assert_true(gap > 0 && gap > reach - 2 * tolerance);
        return;
    }
    tally->hits++;
    tally->buried += contains(model, probe->edges[0].from);
    assert_true(found->distance <= reach);
    if (gap > 0 || kind < 2)
        assert_close(found->distance, gap, tolerance);
    else
        assert_true(found->distance < tolerance);
    // Circles and capsules have four edges too. Moving by the depth frees a probe from a convex shape.
    bool is_convex = model->count == 4 && (model->radius > 0 || model->closed);
    for (int i = 0; i < 4; i++)
        is_convex &= side(model->edges[i], model->edges[(i + 2) % 4].from) >= 0;
    if (gap > 0 || is_convex)
        check_contact(probe, (Point){0}, model, found, found->distance);
    if (is_convex && gap <= 0)
        assert_close(
            gap_between(probe, along((Point){0}, point_of(found->normal), 0.1 - found->distance), model), 0.1,
            tolerance);
}

static void check_cast(const Model *probe, Point path, bool is_ray, const Model *model, const td_Found *found,
                       Tally *tally) {
    double length = sqrt(dot(path, path)), start = to_surface(model, probe->edges[0].from);
    Point direction = {path.x / length, path.y / length};
    if (is_ray && model->radius > 0 && start < -tolerance) {
        assert_null(found);
        return;
    }
    if ((is_ray ? fabs(start) : gap_between(probe, (Point){0}, model)) <= 2 * tolerance)
        return;
    double exact = travel(probe, direction, model, is_ray, 0);
    if (found && fabs(found->distance - exact) > tolerance)
        assert_true(found->distance > travel(probe, direction, model, is_ray, tolerance) - tolerance);
    if (found) {
        tally->hits++;
        assert_true(td_vec2_dot(found->normal, td_vec2((float)path.x, (float)path.y)) < 0);
        check_contact(probe, along((Point){0}, direction, found->distance), model, found, 0);
    }
    // It may pass what it only grazes, which a path a little to one side misses.
    const Point aside = {-direction.y, direction.x};
    double passed = found ? found->distance : length, soonest = exact;
    for (int sign = -1; sign <= 1 && soonest < passed - tolerance; sign += 2) {
        Model beside = *probe;
        for (int i = 0; i < beside.count; i++) {
            beside.edges[i] = (Edge){along(probe->edges[i].from, aside, sign * tolerance),
                                     along(probe->edges[i].to, aside, sign * tolerance)};
        }
        soonest = fmax(soonest, travel(&beside, direction, model, is_ray, 0));
    }
    assert_true(soonest >= passed - tolerance);
}

static void check_scene(uint64_t seed, td_Vec2 centre, Tally tallies[4]) {
    static Model models[COLLIDERS], probe_model;
    td_Random random = td_random_stream(seed);
    td_World *world = physics_world(NULL);
    tolerance = 1e-4 + 4e-7 * td_vec2_length(centre);
    for (int i = 0; i < COLLIDERS; i++)
        spawn_model(world, &random, &models[i], i % (TD_COLLIDER_TILES + 1), centre);
    run_ticks(world, (int)(seed % 2));
    for (int i = 0; i < 4 * 7 * 2; i++) {
        int query = i % 4, kind = query ? i / 4 % 7 : 0, asked = 1 + i % 3, counts[2];
        td_Vec2 from = td_vec2_add(centre, random_point(&random, 12)), points[TD_MAX_PROBE_POINTS];
        td_Vec2 to = td_vec2_add(from, random_point(&random, 15));
        td_Probe probe = make_probe(&random, kind, from, points, &probe_model);
        float reach = query == 2 ? 0 : i % 3 ? td_random_range(&random, 0, 5) : INFINITY;
        td_Found found[2][COLLIDERS];
        for (int few = 0; few < 2; few++) {
            int room = few ? asked : COLLIDERS;
            counts[few] = query == 0   ? td_cast_ray(world, from, to, NULL, found[few], room)
                          : query == 1 ? td_cast_shape(world, &probe, to, NULL, found[few], room)
                          : query == 2 ? td_overlap(world, &probe, NULL, found[few], room)
                                       : td_closest(world, &probe, reach, NULL, found[few], room);
            assert_ok(counts[few] >= 0);
        }
        check_order(found[0], counts[0], found[1], counts[1], asked);
        for (const Model *model = models; model < models + COLLIDERS; model++) {
            const td_Found *result = find(found[0], counts[0], model->entity);
            if (query < 2)
                check_cast(&probe_model, minus(point_of(to), point_of(from)), !query, model, result,
                           &tallies[query]);
            else
                check_gap(&probe_model, kind, model, result, reach, &tallies[query]);
        }
    }
    td_world_destroy(world);
}

TEST(queries_agree_with_brute_force) {
    int rounds = fuzz_rounds(6);
    Tally tallies[4] = {0};
    for (int round = 0; round < rounds; round++)
        check_scene((uint64_t)round, round % 3 == 2 ? td_vec2(9000, -4000) : td_vec2(0, 0), tallies);
    for (int query = 0; query < 4; query++)
        assert_true(tallies[query].hits > 5 * rounds && (query < 2 || tallies[query].buried > rounds));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(queries_agree_with_brute_force)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
