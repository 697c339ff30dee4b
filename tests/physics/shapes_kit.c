#include "shapes_kit.h"

#include "support/test.h"

#include <math.h>

tdi_Form *outline_form(td_ColliderShape shape, const td_Vec2 *points, int count) {
    const td_Collider collider = td_collider(shape);
    const td_Outline outline = {{(void *)points, count}};
    return tdi_form_create(td_system_allocator(), &(tdi_FormSource){0, &collider, &outline, NULL});
}

td_Grid picture_grid(const char *const *rows, uint8_t *cells) {
    static const char letters[] = " #-LJF7";
    td_Grid grid = {.cells = cells, .width = (int)strlen(rows[0])};
    while (rows[grid.height])
        grid.height++;
    for (int y = grid.height - 1; y >= 0; y--)
        for (int x = 0; x < grid.width; x++)
            cells[grid.count++] = (uint8_t)(strchr(letters, rows[y][x]) - letters);
    return grid;
}

tdi_Form *tiles_form(td_Grid grid, td_Vec2 size) {
    td_Collider collider = td_collider(TD_COLLIDER_TILES);
    collider.size = size;
    return tdi_form_create(td_system_allocator(), &(tdi_FormSource){0, &collider, NULL, &(td_Tiles){grid}});
}

void free_form(tdi_Form *form) {
    tdi_form_destroy(td_system_allocator(), form);
}

tdi_Convex convex_at(td_Collider collider, td_Vec2 position, float angle) {
    return tdi_convex_placed(tdi_plain_convex(&collider), position, tdi_axis_of(angle));
}

tdi_Convex random_convex(td_Random *random, tdi_ConvexKind kind, tdi_Hull *hull) {
    const float x = td_random_range(random, 0.1f, 1), y = td_random_range(random, 0.1f, 1);
    if (kind < TDI_POLYGON)
        return convex_at(kind == TDI_CIRCLE ? td_collider_circle(x)
                         : kind == TDI_BOX  ? td_collider_box(2 * x, 2 * y)
                                            : td_collider_capsule(x / 2, x + 2 * y),
                         td_vec2(0, 0), 0);
    td_Vec2 points[TDI_MAX_VERTICES];
    const int count = kind == TDI_SEGMENT ? 2 : td_random_int(random, 3, TDI_MAX_VERTICES);
    for (int i = 0; i < count; i++) {
        const float angle = 2 * TD_PIF * ((float)i + td_random_range(random, 0, 0.7f)) / (float)count;
        points[i] = td_vec2_mul(td_vec2_from_angle(angle), td_vec2(x, y));
    }
    tdi_Form *form =
        outline_form(kind == TDI_SEGMENT ? TD_COLLIDER_SEGMENTS : TD_COLLIDER_POLYGON, points, count);
    assert_ok(form);
    tdi_Convex convex = form->convexes[0];
    *hull = *convex.hull;
    convex.hull = hull;
    convex.position = td_vec2(0, 0);
    free_form(form);
    return convex;
}

Figure figure_of(const tdi_Convex *convex) {
    const double x = convex->half.x, y = convex->half.y;
    Figure figure = {{{x, y}, {-x, y}, {-x, -y}, {x, -y}}, convex->kind == TDI_BOX ? 4 : 1, convex->radius};
    if (convex->kind == TDI_CAPSULE)
        figure = (Figure){{{0, y}, {0, -y}}, 2, convex->radius};
    if (convex->hull)
        for (figure.count = 0; figure.count < convex->hull->count; figure.count++) {
            const td_Vec2 vertex = convex->hull->vertices[figure.count];
            figure.corners[figure.count] = (Dot){vertex.x, vertex.y};
        }
    for (int i = 0; i < figure.count; i++) {
        const Dot own = figure.corners[i];
        figure.corners[i] = (Dot){convex->position.x + convex->axis.x * own.x - convex->axis.y * own.y,
                                  convex->position.y + convex->axis.y * own.x + convex->axis.x * own.y};
    }
    return figure;
}

static double reach_of(const Figure *figure, double x, double y) {
    double most = -INFINITY;
    for (int i = 0; i < figure->count; i++) {
        const double reach = figure->corners[i].x * x + figure->corners[i].y * y;
        most = reach > most ? reach : most;
    }
    return most + figure->radius;
}

double gap_along(const Figure *a, const Figure *b, Dot direction) {
    return -reach_of(b, -direction.x, -direction.y) - reach_of(a, direction.x, direction.y);
}

static double gap_towards(const Figure *a, const Figure *b, double x, double y) {
    const double length = sqrt(x * x + y * y);
    return gap_along(a, b, length > 0 ? (Dot){x / length, y / length} : (Dot){0, 1});
}

double gap_of_faces(const Figure *a, const Figure *b) {
    double most = -INFINITY;
    for (int turn = 0; turn < 2; turn++) {
        const Figure *own = turn ? b : a, *other = turn ? a : b;
        for (int i = 0; i < own->count; i++) {
            const Dot from = own->corners[i], to = own->corners[(i + 1) % own->count];
            most = fmax(most, gap_towards(own, other, to.y - from.y, from.x - to.x));
        }
    }
    return most;
}

double gap_between(const Figure *a, const Figure *b) {
    double most = gap_of_faces(a, b);
    for (int i = 0; i < a->count; i++)
        for (int j = 0; j < b->count; j++)
            most = fmax(most, gap_towards(a, b, b->corners[j].x - a->corners[i].x,
                                          b->corners[j].y - a->corners[i].y));
    return most;
}

double gap_to_dot(const Figure *figure, Dot dot) {
    return gap_between(figure, &(Figure){{dot}, 1, 0});
}
