// Filled polygons, as quads of the shapes' batch: triangles inside, and a fringe a pixel wide on each edge.
#include "tandem/draw.h"

#include "base/core/text.h"
#include "view/render/canvas.h"
#include "view/render/check.h"

// Of 1 + the cosine between two normals. It keeps a sharp corner's fringe within two pixels of it.
#define LEAST_MITRE 0.125f
// The ink that the fringe of a polygon with no size would leave, in pixels.
#define POINT_INK 0.17f

typedef struct Polygon {
    int count;
    double turn; // 1 if `points` run anticlockwise with y up, and otherwise -1
    tdi_ShapeVertex vertex;
    float inset;                           // of the triangles from the outline, in pixels
    td_Vec2 points[TD_MAX_POLYGON_POINTS]; // as given, without repeats
    td_Vec2 pixels[TD_MAX_POLYGON_POINTS], mitres[TD_MAX_POLYGON_POINTS];
} Polygon;

static bool same(td_Vec2 a, td_Vec2 b) {
    return a.x == b.x && a.y == b.y;
}

static double side(td_Vec2 a, td_Vec2 b, td_Vec2 point) {
    return ((double)b.x - a.x) * ((double)point.y - a.y) - ((double)b.y - a.y) * ((double)point.x - a.x);
}

static double area_of(const td_Vec2 *points, int count) {
    double twice = 0;
    for (int i = 2; i < count; i++)
        twice += side(points[0], points[i - 1], points[i]);
    return twice / 2;
}

static int after(const Polygon *polygon, int i) {
    return i + 1 < polygon->count ? i + 1 : 0;
}

// A star also turns one way at every corner, but changes its direction along x more than twice.
static bool is_convex(const Polygon *polygon) {
    const td_Vec2 *points = polygon->points;
    int reversals = 0, heading = 0;
    for (int i = 0; i < polygon->count; i++) {
        int next = after(polygon, i), now = (points[next].x > points[i].x) - (points[next].x < points[i].x);
        if (polygon->turn * side(points[i], points[next], points[after(polygon, next)]) < 0)
            return false;
        reversals += now * heading < 0;
        heading = now ? now : heading;
    }
    return reversals <= 2;
}

// Edges may touch, as those of a slit that leads to a hole do.
static bool check_crossings(const Polygon *polygon) {
    const td_Vec2 *points = polygon->points;
    for (int i = 0; i < polygon->count; i++) {
        td_Vec2 a = points[i], b = points[after(polygon, i)];
        float left = td_minf(a.x, b.x), right = td_maxf(a.x, b.x);
        for (int j = i + 2; j < polygon->count; j++) {
            td_Vec2 c = points[j], d = points[after(polygon, j)];
            if (td_maxf(c.x, d.x) < left || td_minf(c.x, d.x) > right || side(a, b, c) * side(a, b, d) >= 0 ||
                side(c, d, a) * side(c, d, b) >= 0)
                continue;
            return td_error_set("td_draw_polygon: the edges from <%s, %s> and from <%s, %s> cross; expected "
                                "an outline that does not cross itself",
                                TDI_F32_TEXT(a.x), TDI_F32_TEXT(a.y), TDI_F32_TEXT(c.x), TDI_F32_TEXT(c.y));
        }
    }
    return true;
}

// The shader measures from the top of a box, whose other sides are out of reach.
static void put_corner(const Polygon *polygon, int i, float outside, tdi_ShapeVertex *corner) {
    *corner = polygon->vertex;
    corner->position = td_vec2_add(polygon->pixels[i], td_vec2_scale(polygon->mitres[i], outside));
    corner->local = td_vec2(0, polygon->vertex.half.y + outside);
}

static void add_inside(td_Canvas *canvas, const Polygon *polygon, const int corners[4]) {
    tdi_ShapeVertex *quad = tdi_batch_add(&canvas->batch, TDI_BATCH_SHAPES, (tdi_GpuTexture){0});
    for (int i = 0; i < 4; i++)
        put_corner(polygon, corners[i], -polygon->inset, &quad[i]);
}

static void add_fringe(td_Canvas *canvas, const Polygon *polygon) {
    for (int i = 0; i < polygon->count; i++) {
        tdi_ShapeVertex *quad = tdi_batch_add(&canvas->batch, TDI_BATCH_SHAPES, (tdi_GpuTexture){0});
        put_corner(polygon, i, -polygon->inset, &quad[0]);
        put_corner(polygon, i, 0.5f, &quad[1]);
        put_corner(polygon, after(polygon, i), 0.5f, &quad[2]);
        put_corner(polygon, after(polygon, i), -polygon->inset, &quad[3]);
    }
}

static void add_fan(td_Canvas *canvas, const Polygon *polygon) {
    for (int i = 1; i + 1 < polygon->count; i += 2)
        add_inside(canvas, polygon, (int[]){0, i, i + 1, i + 2 < polygon->count ? i + 2 : i + 1});
}

// Whether the corner after `first` can be cut off what is left of the outline.
static bool is_ear(const Polygon *polygon, const uint16_t *next, int first) {
    const int tip = next[first], last = next[tip];
    const td_Vec2 a = polygon->points[first], b = polygon->points[tip], c = polygon->points[last];
    const double turn = polygon->turn, bend = turn * side(a, b, c);
    for (int i = next[last]; bend > 0 && i != first; i = next[i]) {
        td_Vec2 point = polygon->points[i];
        if (turn * side(c, a, point) >= 0 && turn * side(a, b, point) >= 0 && turn * side(b, c, point) >= 0 &&
            !same(point, a) && !same(point, b) && !same(point, c))
            return false;
    }
    return bend >= 0;
}

// Going on past each ear keeps the triangles plump. An outline that is left with no ear has touched itself
// in some odd way, and is then cut as it comes.
static void add_ears(td_Canvas *canvas, const Polygon *polygon) {
    uint16_t next[TD_MAX_POLYGON_POINTS] = {0};
    for (int i = 0; i < polygon->count; i++)
        next[i] = (uint16_t)after(polygon, i);
    for (int left = polygon->count, at = 0, misses = 0; left > 2; at = next[at]) {
        bool stuck = misses > left;
        if (!stuck && !is_ear(polygon, next, at)) {
            misses++;
            continue;
        }
        int tip = next[at];
        add_inside(canvas, polygon, (int[]){at, tip, next[tip], next[tip]});
        next[at] = next[tip];
        left--;
        misses = stuck ? misses : 0;
    }
}

// Finds the mitres, and the paint: a polygon under a pixel thick fades to keep its weight.
static void prepare_edges(const td_Canvas *canvas, Polygon *polygon, td_Colour colour) {
    const double area = area_of(polygon->pixels, polygon->count);
    float perimeter = 0;
    td_Vec2 normal = {0, 0};
    for (int step = 0, i = polygon->count - 1; step <= polygon->count; step++, i = after(polygon, i)) {
        td_Vec2 edge = td_vec2_sub(polygon->pixels[after(polygon, i)], polygon->pixels[i]), before = normal;
        normal = td_vec2_scale(td_vec2_perpendicular(td_vec2_normalized(edge)), area > 0 ? -1 : 1);
        polygon->mitres[i] = td_vec2_scale(td_vec2_add(before, normal),
                                           1 / td_maxf(1 + td_vec2_dot(before, normal), LEAST_MITRE));
        perimeter += step > 0 ? td_vec2_length(edge) : 0;
    }
    const float size = (float)(area < 0 ? -area : area);
    polygon->inset = size < perimeter / 2 ? size / perimeter : 0.5f;
    const float ramp = 0.5f + polygon->inset;
    const float ink = perimeter * ramp * ramp / 2 + POINT_INK, weight = size < ink ? size / ink : 1;
    polygon->vertex = (tdi_ShapeVertex){
        .half = {4, 1}, .outline = TDI_FILLED, .blur = 1, .paint = tdi_canvas_paint(canvas, colour, weight)};
}

// Gives whether any of it is on the screen.
static bool place_polygon(td_Canvas *canvas, Polygon *polygon, td_Vec2 position, float angle) {
    const td_Affine mapping = canvas->to_pixels;
    const td_Vec2 origin = tdi_canvas_point(canvas, position), axis = td_vec2_from_angle(angle);
    const td_Affine to_pixels = {td_affine_vector(mapping, axis),
                                 td_affine_vector(mapping, td_vec2_perpendicular(axis)), origin};
    td_Vec2 low = {FLT_MAX, FLT_MAX}, high = {-FLT_MAX, -FLT_MAX};
    for (int i = 0; i < polygon->count; i++) {
        polygon->pixels[i] = td_affine_point(to_pixels, polygon->points[i]);
        low = td_vec2_min(low, polygon->pixels[i]);
        high = td_vec2_max(high, polygon->pixels[i]);
    }
    return tdi_canvas_admit(canvas, td_vec2_lerp(low, high, 0.5f),
                            td_vec2_add(td_vec2_scale(td_vec2_sub(high, low), 0.5f), td_vec2(2, 2)));
}

static bool take_points(Polygon *polygon, const td_Vec2 *points, int count) {
    tdi_Place place = {"td_draw_polygon", "points"};
    polygon->count = 0;
    if (count < 3 || count > TD_MAX_POLYGON_POINTS)
        return td_error_set("%s: it has %d points; expected 3 to %d", place.call, count,
                            TD_MAX_POLYGON_POINTS);
    if (!tdi_check_array(&place, points, count))
        return false;
    for (; place.index < count; place.index++) {
        td_Vec2 point = points[place.index];
        if (!tdi_check_finite(&place, "x", point.x) || !tdi_check_finite(&place, "y", point.y))
            return false;
        if (!same(point, points[(place.index + 1) % count]))
            polygon->points[polygon->count++] = point;
    }
    polygon->turn = area_of(polygon->points, polygon->count) < 0 ? -1 : 1;
    return true;
}

bool td_draw_polygon(td_Canvas *canvas, const td_Vec2 *points, int count, td_Vec2 position, float angle,
                     td_Colour colour) {
    tdi_Place place = {__func__};
    Polygon polygon;
    if (!tdi_canvas_prepare(canvas, __func__) || !take_points(&polygon, points, count) ||
        !tdi_check_point(&place, "position", position) || !tdi_check_finite(&place, "angle", angle) ||
        !tdi_check_colour(&place, "colour", colour))
        return false;
    if (polygon.count < 3 || !place_polygon(canvas, &polygon, position, angle))
        return true;
    const bool convex = is_convex(&polygon);
    if (!convex && !check_crossings(&polygon))
        return false;
    prepare_edges(canvas, &polygon, colour);
    (convex ? add_fan : add_ears)(canvas, &polygon);
    add_fringe(canvas, &polygon);
    return true;
}
