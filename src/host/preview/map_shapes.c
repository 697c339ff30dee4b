// Shape objects as outlines with a shadow and a faint filling.
#include "host/preview/map_raster.h"

#include <math.h>
#include <stdlib.h>

#define LINE_WIDTH 2
#define DOT_WIDTH 8 // at a polygon's first point
#define DOT_LENGTH (1 / 63.0)
#define STAND_IN_SIZE 20 // of a shape that has none
#define PIN_RADIUS 10
#define PIN_SWEEP (235 * TD_PI / 180)
#define FILLING_ALPHA (50 / 255.0f)

static const td_Colour black = {0, 0, 0, 1};

// In doubles, since an outline's points are rounded to a 64th of a pixel.
typedef struct Axes {
    tdi_Point x, y, origin;
} Axes;

static const Axes unturned = {{1, 0}, {0, 1}};

typedef struct Outliner {
    tdi_Raster *raster;
    td_Colour colour;
    Axes turn;
    tdi_Point origin;
    tdi_Point shadow, lift; // of the black outline and of the coloured one
    bool is_isometric;
} Outliner;

static double as_written(float value) {
    const char *text = TDI_F32_TEXT(value);
    double exact = value;
    tdi_parse_f64(&text, &exact);
    return exact;
}

tdi_Point tdi_as_written(td_Vec2 pair) {
    return (tdi_Point){as_written(pair.x), as_written(pair.y)};
}

static tdi_Point exactly(td_Vec2 pair, const double exact[2]) {
    bool agrees = fabs(exact[0] - pair.x) < 0.01 && fabs(exact[1] - pair.y) < 0.01;
    return agrees ? (tdi_Point){exact[0], exact[1]} : (tdi_Point){pair.x, pair.y};
}

static Axes axes_of(td_Affine affine) {
    return (Axes){{affine.x.x, affine.x.y}, {affine.y.x, affine.y.y}, {affine.origin.x, affine.origin.y}};
}

static Axes turn_of(float degrees) {
    double angle = as_written(degrees) * (TD_PI / 180);
    return fmodf(degrees, 90) == 0 ? axes_of(tdi_map_turn(degrees))
                                   : (Axes){{cos(angle), sin(angle)}, {-sin(angle), cos(angle)}};
}

tdi_Point tdi_object_place(const tdi_Map *map, const tdi_MapShape *object) {
    tdi_Point place = exactly(object->position, object->exact_position);
    if (map->orientation != TDI_ISOMETRIC)
        return place;
    double x = place.x / map->tile_height, y = place.y / map->tile_height;
    return (tdi_Point){(x - y) * map->tile_width / 2 + tdi_map_object_space(map).origin.x,
                       (x + y) * map->tile_height / 2};
}

static tdi_Point through(Axes axes, tdi_Point point) {
    return (tdi_Point){axes.x.x * point.x + axes.y.x * point.y + axes.origin.x,
                       axes.x.y * point.x + axes.y.y * point.y + axes.origin.y};
}

static tdi_Segment line(tdi_Point from, tdi_Point to) {
    return (tdi_Segment){{from, from, to, to}};
}

static tdi_Path placed(const Outliner *outliner, tdi_Segment *segments, int count, bool is_closed,
                       Axes axes) {
    for (int i = 0; i < count; i++)
        for (tdi_Point *point = segments[i].points; point < segments[i].points + 4; point++)
            *point = through(outliner->turn, through(axes, *point));
    return (tdi_Path){segments, count, is_closed, outliner->origin};
}

static tdi_Path moved(const Outliner *outliner, tdi_Path path, tdi_Point by) {
    path.nudge = through(outliner->turn, by);
    return path;
}

static void draw_shadow(const Outliner *outliner, tdi_Path path, double width) {
    tdi_raster_stroke(outliner->raster, moved(outliner, path, outliner->shadow), width, black);
}

static void draw_line(const Outliner *outliner, tdi_Path path, double width) {
    tdi_raster_stroke(outliner->raster, moved(outliner, path, outliner->lift), width, outliner->colour);
}

static void draw_filled(const Outliner *outliner, tdi_Path path, float alpha) {
    td_Colour colour = outliner->colour;
    colour.a = alpha;
    if (path.is_closed)
        tdi_raster_fill(outliner->raster, moved(outliner, path, outliner->lift), colour);
    draw_line(outliner, path, LINE_WIDTH);
}

static int box_segments(tdi_Point size, tdi_Segment out[4]) {
    const tdi_Point corners[] = {{0, 0}, {size.x, 0}, size, {0, size.y}};
    for (int i = 0; i < 4; i++)
        out[i] = line(corners[i], corners[(i + 1) % 4]);
    return 4;
}

// An ellipse or a capsule: a quarter at each corner, and lines between them.
static int round_segments(tdi_Point size, bool is_capsule, tdi_Segment out[8]) {
    tdi_Point half = {size.x / 2, size.y / 2}, radii = half;
    if (is_capsule)
        radii.x = radii.y = fmin(half.x, half.y);
    tdi_Segment quarters[5];
    tdi_arc_segments((tdi_Point){0, 0}, 1, 0, 2 * TD_PI, quarters);
    for (int i = 0; i < 4; i++) {
        tdi_Point centre = {i == 0 || i == 3 ? size.x - radii.x : radii.x,
                            i < 2 ? size.y - radii.y : radii.y};
        for (tdi_Point *point = quarters[i].points; point < quarters[i].points + 4; point++)
            *point = (tdi_Point){centre.x + point->x * radii.x, centre.y + point->y * radii.y};
    }
    int count = 0;
    for (int i = 0; i < 4; i++) {
        out[count++] = quarters[i];
        if ((i % 2 ? half.y - radii.y : half.x - radii.x) > 0)
            out[count++] = line(quarters[i].points[3], quarters[(i + 1) % 4].points[0]);
    }
    return count;
}

static void draw_pin(Outliner outliner) {
    outliner.shadow = (tdi_Point){1, 1}, outliner.lift = (tdi_Point){0, 0};
    const tdi_Point centre = {0, 0}, tip = {0, 2 * PIN_RADIUS}, down = through(outliner.turn, tip);
    outliner.origin = (tdi_Point){outliner.origin.x - down.x, outliner.origin.y - down.y};
    const double start = PIN_SWEEP / 2 - TD_PI / 2;
    tdi_Segment pin[8], eye[5];
    int count = 1 + tdi_arc_segments(centre, PIN_RADIUS, start, -PIN_SWEEP, pin + 1);
    // It begins on the true circle, a little beside the curves, and the joins there show.
    pin[0] = line((tdi_Point){PIN_RADIUS * cos(start), PIN_RADIUS * sin(start)}, pin[1].points[0]);
    pin[count] = line(pin[count - 1].points[3], tip);
    pin[count + 1] = line(tip, pin[0].points[0]);
    tdi_Path path = placed(&outliner, pin, count + 2, true, unturned);
    draw_shadow(&outliner, path, LINE_WIDTH);
    draw_filled(&outliner, path, FILLING_ALPHA);
    count = tdi_arc_segments(centre, PIN_RADIUS / 3.0, 0, 2 * TD_PI, eye);
    draw_filled(&outliner, placed(&outliner, eye, count, true, unturned), outliner.colour.a);
}

static void draw_points(const Outliner *outliner, const td_Vec2 *points, int count, bool is_closed,
                        Axes axes) {
    tdi_Segment *segments = count ? malloc((size_t)count * sizeof *segments) : NULL;
    outliner->raster->failed |= count && !segments;
    if (!segments)
        return;
    for (int i = 0; i < count; i++)
        segments[i] = line(tdi_as_written(points[i]), tdi_as_written(points[(i + 1) % count]));
    tdi_Path path = placed(outliner, segments, count, is_closed, axes);
    path.count -= !is_closed;
    tdi_Point first = segments[0].points[0];
    tdi_Segment speck = line(first, (tdi_Point){first.x + outliner->turn.x.x * DOT_LENGTH,
                                                first.y + outliner->turn.x.y * DOT_LENGTH});
    tdi_Path dot = {&speck, 1, false, path.offset};
    draw_shadow(outliner, path, LINE_WIDTH);
    draw_shadow(outliner, dot, DOT_WIDTH);
    draw_filled(outliner, path, FILLING_ALPHA);
    draw_line(outliner, dot, DOT_WIDTH);
    free(segments);
}

// Tiled draws it in its box, with a projection of its own that agrees with the box's for tiles of 2 by 1.
static void draw_isometric_round(const Outliner *outliner, const tdi_Map *map, const tdi_MapShape *shape,
                                 Axes axes) {
    double aspect = (double)map->tile_height / map->tile_width;
    tdi_Point scale = {fmin(1, 1 / aspect), fmin(1, aspect)};
    Axes own = {scale, {-scale.x, scale.y}};
    tdi_Point place = exactly(shape->position, shape->exact_position),
              size = exactly(shape->size, shape->exact_size);
    tdi_Point from = through(axes, place), to = through(own, place);
    own.origin = (tdi_Point){to.x - from.x, to.y - from.y};
    tdi_Segment sides[4], curves[8];
    tdi_Path box = placed(outliner, sides, box_segments(size, sides), true, axes);
    tdi_Path path =
        placed(outliner, curves, round_segments(size, shape->kind == TDI_MAP_CAPSULE, curves), true, own);
    draw_shadow(outliner, path, LINE_WIDTH);
    draw_shadow(outliner, box, LINE_WIDTH);
    draw_line(outliner, box, LINE_WIDTH);
    draw_filled(outliner, path, FILLING_ALPHA);
}

static void draw_boxed(const Outliner *outliner, const tdi_MapShape *shape, Axes axes) {
    tdi_Point size = exactly(shape->size, shape->exact_size);
    if (size.x == 0 && size.y == 0 && !outliner->is_isometric) {
        size = (tdi_Point){STAND_IN_SIZE, STAND_IN_SIZE};
        axes.origin = (tdi_Point){-size.x / 2, -size.y / 2};
    }
    tdi_Segment segments[8];
    int count = shape->kind == TDI_MAP_RECTANGLE || size.x == 0 || size.y == 0
                    ? box_segments(size, segments)
                    : round_segments(size, shape->kind == TDI_MAP_CAPSULE, segments);
    tdi_Path path = placed(outliner, segments, count, true, axes);
    draw_shadow(outliner, path, LINE_WIDTH);
    draw_filled(outliner, path, FILLING_ALPHA);
}

void tdi_raster_shape(tdi_Raster *raster, const tdi_Map *map, const tdi_MapShape *shape, td_Colour colour) {
    bool is_isometric = map->orientation == TDI_ISOMETRIC;
    double across = (double)map->tile_width / map->tile_height / 2;
    Axes axes = is_isometric ? (Axes){{across, 0.5}, {-across, 0.5}} : unturned;
    Outliner outliner = {raster,
                         colour,
                         turn_of(shape->degrees),
                         tdi_object_place(map, shape),
                         {!is_isometric, !is_isometric},
                         {0, is_isometric ? -LINE_WIDTH : 0},
                         is_isometric};
    if (shape->kind == TDI_MAP_POINT)
        draw_pin(outliner);
    else if (shape->kind == TDI_MAP_POLYGON || shape->kind == TDI_MAP_POLYLINE)
        draw_points(&outliner, TDI_SLICE_AT(td_Vec2, map, shape->points), (int)shape->points.count,
                    shape->kind == TDI_MAP_POLYGON, axes);
    else if (is_isometric && (shape->kind == TDI_MAP_ELLIPSE || shape->kind == TDI_MAP_CAPSULE))
        draw_isometric_round(&outliner, map, shape, axes);
    else if (shape->kind < TDI_MAP_POINT)
        draw_boxed(&outliner, shape, axes);
}

void tdi_raster_missing(tdi_Raster *raster, td_Affine quad, tdi_Point from) {
    td_Vec2 size = {td_vec2_length(quad.x), td_vec2_length(quad.y)};
    if (!(size.x >= 1 && size.y >= 1))
        return;
    td_Affine axes = {td_vec2_scale(quad.x, 1 / size.x), td_vec2_scale(quad.y, 1 / size.y), quad.origin};
    axes.origin = td_affine_point(axes, td_vec2(0.5f, 0.5f));
    Outliner outliner = {raster, .turn = unturned, .origin = from};
    tdi_Segment sides[4];
    tdi_Path box = placed(&outliner, sides, box_segments((tdi_Point){size.x - 1, size.y - 1}, sides), true,
                          axes_of(axes));
    const td_Colour red = {1, 0, 0, 1};
    tdi_raster_fill(raster, box, td_colour(0, 0, 0, 128 / 255.0f));
    tdi_raster_stroke(raster, box, 1, red);
    for (int i = 0; i < 2; i++) {
        tdi_Segment diagonal = line(sides[i].points[0], sides[i + 2].points[0]);
        tdi_raster_stroke(raster, (tdi_Path){&diagonal, 1, false, box.offset}, 1, red);
    }
}
