// Forms against integrals round their outlines and counts of crossings.
#include "scenes.h"
#include "shapes_kit.h"

#include <math.h>

#define POINTS(...) (td_Vec2[]){__VA_ARGS__}, (int)(sizeof((td_Vec2[]){__VA_ARGS__}) / sizeof(td_Vec2))
#define POLYGON(...) outline_form(TD_COLLIDER_POLYGON, POINTS(__VA_ARGS__))

typedef struct Integrals {
    double area, x, y, square;
} Integrals;

// Green's theorem.
static void add_edge(Integrals *sum, Dot a, Dot b) {
    const double cross = a.x * b.y - a.y * b.x;
    sum->area += cross / 2;
    sum->x += cross * (a.x + b.x) / 6;
    sum->y += cross * (a.y + b.y) / 6;
    sum->square += cross * (a.x * a.x + a.x * b.x + b.x * b.x + a.y * a.y + a.y * b.y + b.y * b.y) / 12;
}

static void assert_extent(tdi_Extent extent, Integrals sum) {
    const double x = sum.x / sum.area, y = sum.y / sum.area, gyration = sum.square / sum.area - x * x - y * y;
    assert_close(extent.area, fabs(sum.area), 1e-4 * fabs(sum.area));
    assert_close(extent.centre.x, x, 1e-4 * sqrt(gyration));
    assert_close(extent.centre.y, y, 1e-4 * sqrt(gyration));
    assert_close(extent.gyration, gyration, 2e-4 * gyration);
}

// 1 for an edge that goes up to the right of the dot, and -1 for one that goes down.
static int crossing(Dot a, Dot b, Dot dot) {
    if ((a.y > dot.y) == (b.y > dot.y) || a.x + (b.x - a.x) * (dot.y - a.y) / (b.y - a.y) < dot.x)
        return 0;
    return b.y > a.y ? 1 : -1;
}

static Dot dot_of(td_Vec2 point) {
    return (Dot){point.x, point.y};
}

static void assert_sound_polygon(const tdi_Convex *convex) {
    const tdi_Hull *hull = convex->hull;
    assert_int_equal(convex->kind, TDI_POLYGON);
    assert_in_range(hull->count, 3, TDI_MAX_VERTICES);
    Integrals own = {0};
    float inner = INFINITY;
    for (int i = 0; i < hull->count; i++) {
        const td_Vec2 vertex = hull->vertices[i], next = hull->vertices[(i + 1) % hull->count];
        const float reach = td_vec2_dot(hull->normals[i], vertex);
        add_edge(&own, dot_of(vertex), dot_of(next));
        inner = fminf(inner, reach);
        assert_close(td_vec2_length(hull->normals[i]), 1, 1e-6);
        assert_close(td_vec2_dot(hull->normals[i], next), reach, 1e-4);
        assert_true(fabsf(vertex.x) <= convex->half.x && fabsf(vertex.y) <= convex->half.y);
        for (int j = 0; j < hull->count; j++)
            assert_true(td_vec2_dot(hull->normals[i], hull->vertices[j]) <= reach + 1e-4f);
    }
    assert_true(own.area > 0);
    assert_close(hypot(own.x, own.y), 0, 1e-4 * (1 + own.area));
    assert_close(hull->inner, inner, 1e-4);
}

// Gives the number of pieces.
static int assert_split(td_Random *random, const td_Vec2 *points, int count) {
    tdi_Form *form = outline_form(TD_COLLIDER_POLYGON, points, count);
    assert_ok(form);
    Integrals sum = {0};
    for (int i = 0; i < count; i++)
        add_edge(&sum, dot_of(points[i]), dot_of(points[(i + 1) % count]));
    assert_extent(form->extent, sum);
    for (int i = 0; i < form->count; i++)
        assert_sound_polygon(&form->convexes[i]);
    for (int sample = 0; sample < 30; sample++) {
        const td_Vec2 near = points[td_random_int(random, 0, count - 1)];
        const Dot dot = dot_of(td_vec2_add(near, td_random_direction(random)));
        int winding = 0, surely = 0, perhaps = 0;
        for (int i = 0; i < count; i++)
            winding += crossing(dot_of(points[i]), dot_of(points[(i + 1) % count]), dot);
        for (int i = 0; i < form->count; i++) {
            const Figure piece = figure_of(&form->convexes[i]);
            const double gap = gap_of_faces(&piece, &(Figure){{dot}, 1, 0});
            surely += gap < -3e-4;
            perhaps += gap < 3e-4;
        }
        assert_in_range(abs(winding), surely, perhaps);
    }
    const int pieces = form->count;
    free_form(form);
    return pieces;
}

TEST(stars_are_covered_exactly_once) {
    td_Random random = td_random_stream(1);
    for (int round = 0, rounds = fuzz_rounds(200); round < rounds; round++) {
        td_Vec2 points[60];
        const int count = td_random_int(&random, 4, TD_COUNT(points));
        const float least = round % 3 == 0 ? 5 : round % 3 == 1 ? 4.8f : 1, way = round % 2 ? 2 : -2;
        for (int i = 0; i < count; i++) {
            const float angle = way * TD_PIF * ((float)i + td_random_range(&random, 0, 0.8f)) / (float)count;
            points[i] = td_vec2_scale(td_vec2_from_angle(angle), td_random_range(&random, least, 5));
            points[i].x += 7;
        }
        assert_in_range(assert_split(&random, points, count), 1, count - 2);
    }
}

// These are full of repeated points and of corners in line with others.
TEST(skylines_on_a_lattice_are_covered_exactly_once) {
    td_Random random = td_random_stream(2);
    for (int round = 0, rounds = fuzz_rounds(200); round < rounds; round++) {
        td_Vec2 points[48];
        const int columns = td_random_int(&random, 1, 12), count = 4 * columns;
        const td_Vec2 axis = round % 2 ? td_random_direction(&random) : td_vec2(1, 0);
        for (int x = 0; x < columns; x++) {
            const float top = (float)td_random_int(&random, 1, 3),
                        bottom = (float)td_random_int(&random, -2, 0);
            for (int side = 0; side < 2; side++) {
                points[2 * x + side] = tdi_turned(axis, td_vec2((float)(x + side), top));
                points[count - 1 - 2 * x - side] = tdi_turned(axis, td_vec2((float)(x + side), bottom));
            }
        }
        assert_split(&random, points, count);
    }
}

TEST(a_spiral_of_the_most_points_is_split) {
    td_Random random = td_random_stream(3);
    static td_Vec2 points[TDI_MAX_POLYGON_POINTS];
    for (int i = 0; i < TD_COUNT(points) / 2; i++) {
        const float angle = (float)i / 10;
        points[i] = td_vec2_scale(td_vec2_from_angle(angle), 5 + angle / 2);
        points[TD_COUNT(points) - 1 - i] = td_vec2_scale(td_vec2_from_angle(angle), 4 + angle / 2);
    }
    assert_split(&random, points, TD_COUNT(points));
}

TEST(familiar_shapes_have_few_and_fat_pieces) {
    td_Random random = td_random_stream(4);
    assert_int_equal(
        assert_split(&random, POINTS({1, 0}, {2, 0}, {2, 0}, {2, 1}, {2, 2}, {0, 2}, {0, 0}, {1, 0})), 1);
    assert_int_equal(assert_split(&random, POINTS({0, 0}, {3, 0}, {3, 1}, {1, 1}, {1, 3}, {0, 3})), 2);
    assert_int_equal(
        assert_split(&random, POINTS({0, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {1, 1}, {1, 3}, {0, 3})), 3);
    for (int count = 9; count <= 40; count++) {
        td_Vec2 points[40];
        for (int i = 0; i < count; i++)
            points[i] = td_vec2_from_angle(2 * TD_PIF * (float)i / (float)count);
        tdi_Form *disc = outline_form(TD_COLLIDER_POLYGON, points, count);
        assert_in_range(disc->count, 2, count <= 14 ? 2 : (count + 5) / 6);
        for (int i = 0; i < disc->count; i++)
            assert_true(disc->convexes[i].hull->inner > 0.2f);
        free_form(disc);
    }
}

TEST(plain_shapes_weigh_as_fine_polygons_do) {
    const td_Collider colliders[] = {td_collider_circle(2), td_collider_box(3, 1), td_collider_capsule(1, 5)};
    for (int i = 0; i < TD_COUNT(colliders); i++) {
        const tdi_Convex convex = tdi_plain_convex(&colliders[i]);
        Integrals sum = {0};
        Dot last = {0};
        for (int step = 0; step <= 2000; step++) {
            const double x = cos((step + 0.5) * TD_PI / 1000), y = sin((step + 0.5) * TD_PI / 1000);
            const Dot dot = {x * convex.radius + copysign(convex.half.x, x),
                             y * convex.radius + copysign(convex.half.y, y)};
            add_edge(&sum, last, dot);
            last = dot;
        }
        assert_extent(tdi_plain_extent(&convex), sum);
    }
}

static void assert_vertex(const tdi_Convex *convex, int vertex, float x, float y) {
    assert_close(convex->position.x + convex->hull->vertices[vertex].x, x, 1e-6);
    assert_close(convex->position.y + convex->hull->vertices[vertex].y, y, 1e-6);
}

TEST(links_face_left_and_know_their_neighbours) {
    tdi_Form *chain = outline_form(TD_COLLIDER_CHAIN, POINTS({0, 0}, {1, 0}, {2, 0}, {2, 0}, {3, 1}, {5, 1}));
    assert_int_equal(chain->count, 3);
    assert_close(chain->convexes[0].hull->normals[0].y, 1, 0);
    assert_vertex(&chain->convexes[1], 0, 3, 1);
    assert_vertex(&chain->convexes[1], 1, 2, 0);
    assert_vertex(&chain->convexes[1], 2, 5, 1);
    assert_vertex(&chain->convexes[1], 3, 0, 0);
    assert_vertex(&chain->convexes[2], 2, 5, -1);
    free_form(chain);

    tdi_Form *closed = outline_form(TD_COLLIDER_CHAIN, POINTS({0, 0}, {0, 1}, {1, 0}, {0, 0}));
    assert_int_equal(closed->count, 3);
    assert_vertex(&closed->convexes[0], 3, 1, 0);
    free_form(closed);

    tdi_Form *rod = outline_form(TD_COLLIDER_SEGMENTS, POINTS({1, 2}, {4, 2}));
    assert_close(rod->extent.area, 0, 0);
    assert_close(rod->extent.centre.x, 2.5, 1e-6);
    assert_close(rod->extent.gyration, 9.0 / 12, 1e-6);
    free_form(rod);
}

static bool tile_holds(td_Tile tile, double x, double y) {
    return tile == TD_TILE_SOLID || (tile == TD_TILE_BOTTOM_LEFT && x + y < 1) ||
           (tile == TD_TILE_TOP_RIGHT && x + y > 1) || (tile == TD_TILE_BOTTOM_RIGHT && x > y) ||
           (tile == TD_TILE_TOP_LEFT && x < y);
}

TEST(the_links_of_tiles_wind_once_round_all_that_is_solid) {
    td_Random random = td_random_stream(5);
    for (int round = 0, rounds = fuzz_rounds(100); round < rounds; round++) {
        uint8_t cells[6 * 5] = {TD_TILE_SOLID};
        for (int i = 1; i < TD_COUNT(cells); i++)
            cells[i] = (uint8_t)td_random_int(&random, 0, round % 2 ? TD_TILE_TOP_RIGHT : TD_TILE_SOLID);
        tdi_Form *form = tiles_form((td_Grid){cells, .width = 6, .height = 5}, td_vec2(2, 0.5f));
        Integrals sum = {0};
        int windings[4 * TD_COUNT(cells)] = {0};
        static const Dot samples[] = {{0.5, 0.1}, {0.9, 0.5}, {0.5, 0.9}, {0.1, 0.5}};
        for (int i = 0; i < form->count; i++) {
            if (form->one_way && form->one_way[i])
                continue;
            const Figure link = figure_of(&form->convexes[i]);
            add_edge(&sum, link.corners[0], link.corners[1]);
            for (int j = 0; j < TD_COUNT(windings); j++) {
                const int x = j / 4 % 6, y = j / 24;
                const Dot dot = {2 * (x + samples[j % 4].x), 0.5 * (y + samples[j % 4].y)};
                windings[j] += crossing(link.corners[0], link.corners[1], dot);
            }
        }
        for (int j = 0; j < TD_COUNT(windings); j++)
            assert_int_equal(windings[j], tile_holds(cells[j / 4], samples[j % 4].x, samples[j % 4].y));
        assert_extent(form->extent, sum);
        free_form(form);
    }
}

static void assert_runs(const char *const *rows, int walls, int platforms) {
    uint8_t cells[64];
    tdi_Form *form = tiles_form(picture_grid(rows, cells), td_vec2(1, 1));
    int one_way = 0;
    for (int i = 0; form->one_way && i < form->count; i++)
        one_way += form->one_way[i];
    assert_int_equal(one_way, platforms);
    assert_int_equal(form->count, walls + platforms);
    free_form(form);
}

TEST(straight_runs_of_tiles_are_one_link) {
    assert_runs((const char *[]){"   ", NULL}, 0, 0);
    assert_runs((const char *[]){"########", "########", NULL}, 4, 0);
    assert_runs((const char *[]){"###", "# #", "###", NULL}, 8, 0);
    assert_runs((const char *[]){"# ", " #", NULL}, 8, 0);
    assert_runs((const char *[]){"  JL  ", " J##L ", "J####L", NULL}, 3, 0);
    assert_runs((const char *[]){"---- --", NULL}, 0, 2);
    assert_runs((const char *[]){"  #  ", "-----", NULL}, 4, 2);
}

TEST(bad_outlines_are_refused) {
    assert_refused(POLYGON({0, 0}, {1, 0}), "Outline.points has 2 distinct points; expected at least 3");
    assert_refused(POLYGON({0, 0}, {0.001f, 0}, {0, 0.001f}), "has 1 distinct point;");
    assert_refused(outline_form(TD_COLLIDER_CHAIN, NULL, 0), "has 0 distinct points; expected at least 2");
    assert_refused(POLYGON({0, 0}, {1, 1}, {2, 2}, {3, 3}), "Outline.points are all on one line");
    assert_refused(outline_form(TD_COLLIDER_LOOP, POINTS({0, 0}, {2, 0}, {1, 0})), "all on one line");
    assert_refused(POLYGON({0, 0}, {9, 0}, {4, 0.001f}), "Outline.points encloses next to no area");
    assert_refused(POLYGON({0, 0}, {0, 0}, {1, 1}, {1, 0}, {0, 1}),
                   "from point 0 to 2 meets that from 3 to 4");
    assert_refused(POLYGON({0, 0}, {4, 0}, {4, 2}, {2, 0}, {0, 2}), "crosses itself");
    assert_refused(POLYGON({0, 0}, {4, 0}, {3, 0}, {3, 2}), "crosses itself");
    assert_refused(POLYGON({0, 0}, {1, NAN}, {0, 1}), "Outline.points[1].y is nan");
    assert_refused(POLYGON({0, 0}, {1, 0}, {3e4f, 1}),
                   "Outline.points[2].x is 30000; expected -20000 to 20000");
    // No point is read.
    assert_refused(outline_form(TD_COLLIDER_POLYGON, NULL, 1025), "has 1025 points; expected at most 1024");
    assert_refused(outline_form(TD_COLLIDER_LOOP, NULL, 262145), "expected at most 262144");

    tdi_Form *smallest = POLYGON({0, 0}, {TD_MIN_COLLIDER_SIZE, 0}, {0, TD_MIN_COLLIDER_SIZE});
    assert_ok(smallest);
    free_form(smallest);
}

TEST(bad_tiles_and_missing_components_are_refused) {
    const td_Grid grid = {(uint8_t[]){0, 1, 2, 3, 4, 7}, .width = 3, .height = 2};
    assert_refused(tiles_form(grid, td_vec2(1, 1)), "Tiles.cells has 7 at x 2, y 1");
    assert_refused(tiles_form(grid, td_vec2(0, 1)), "Collider.size.x is 0");
    assert_refused(tiles_form(grid, td_vec2(1e4f, 1)),
                   "3 cells of 10000 wide; expected at most 20000 metres");
    assert_refused(tiles_form((td_Grid){.width = 2049, .height = 2048}, td_vec2(1, 1)),
                   "at most 4194304 cells");
    td_Collider collider = td_collider(TD_COLLIDER_TILES);
    const tdi_FormSource bare = {.collider = &collider};
    assert_refused(tdi_form_create(td_system_allocator(), &bare), "\"tiles\", but it has no Tiles");
    collider.shape = TD_COLLIDER_CHAIN;
    assert_refused(tdi_form_create(td_system_allocator(), &bare), "\"chain\", but it has no Outline");
}

typedef struct Miser {
    td_Allocator allocator;
    int blocks_left;
    size_t lent;
} Miser;

static void *lend(td_Allocator *self, size_t size, size_t alignment) {
    Miser *miser = (Miser *)self;
    if (miser->blocks_left-- == 0)
        return NULL;
    miser->lent += size;
    return td_allocate(td_system_allocator(), size, alignment);
}

static void take_back(td_Allocator *self, void *block, size_t size, size_t alignment) {
    ((Miser *)self)->lent -= size;
    td_release(td_system_allocator(), block, size, alignment);
}

TEST(running_out_of_memory_leaks_nothing) {
    const td_Collider collider = td_collider(TD_COLLIDER_POLYGON);
    const td_Outline outline = {{POINTS({0, 0}, {3, 0}, {3, 1}, {1, 1}, {1, 3}, {0, 3})}};
    int blocks = 0;
    for (bool made = false; !made; blocks++) {
        Miser miser = {{lend, take_back}, blocks, 0};
        tdi_Form *form = tdi_form_create(&miser.allocator, &(tdi_FormSource){0, &collider, &outline, NULL});
        made = form;
        tdi_form_destroy(&miser.allocator, form);
        assert_int_equal(miser.lent, 0);
    }
    assert_true(blocks > 3);
}

TEST(the_print_follows_the_shape_and_not_the_surface) {
    td_Collider collider = td_collider(TD_COLLIDER_POLYGON);
    td_Vec2 points[] = {{0, 0}, {3, 0}, {0, 3}};
    const tdi_FormSource source = {0, &collider, &(td_Outline){{points, 3}}, NULL};
    const uint64_t first = tdi_form_print(&source);
    collider.friction = 0;
    assert_int_equal(tdi_form_print(&source), first);
    collider.offset.x = 10;
    const uint64_t moved = tdi_form_print(&source);
    assert_int_not_equal(moved, first);
    points[2].y = 6;
    tdi_Form *form = tdi_form_create(td_system_allocator(), &source);
    assert_int_not_equal(form->print, moved);
    assert_vertex(&form->convexes[0], 2, 10, 6);
    assert_close(form->extent.centre.x, 11, 1e-6);
    free_form(form);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stars_are_covered_exactly_once),
        cmocka_unit_test(skylines_on_a_lattice_are_covered_exactly_once),
        cmocka_unit_test(a_spiral_of_the_most_points_is_split),
        cmocka_unit_test(familiar_shapes_have_few_and_fat_pieces),
        cmocka_unit_test(plain_shapes_weigh_as_fine_polygons_do),
        cmocka_unit_test(links_face_left_and_know_their_neighbours),
        cmocka_unit_test(the_links_of_tiles_wind_once_round_all_that_is_solid),
        cmocka_unit_test(straight_runs_of_tiles_are_one_link),
        cmocka_unit_test(bad_outlines_are_refused),
        cmocka_unit_test(bad_tiles_and_missing_components_are_refused),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
        cmocka_unit_test(the_print_follows_the_shape_and_not_the_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
