// Filling and stroking paths: each becomes straight edges.
#include "host/preview/map_raster.h"

#include <math.h>

#define QUARTER (TD_PI / 2)
#define FLATNESS 0.25
#define MOST_SPLITS 9
#define GRID 64            // points lie on this many places a pixel
#define FARTHEST 2e6       // pixels
#define KAPPA 0.5522847498 // a quarter circle's control points lie this many radii from its ends

typedef struct Pen {
    tdi_Raster *raster;
    tdi_Point at, start;              // in the raster's pixels
    tdi_Point heading, first_heading; // where it is, and at the start
} Pen;

static tdi_Point plus(tdi_Point a, tdi_Point b, double times) {
    return (tdi_Point){a.x + b.x * times, a.y + b.y * times};
}

static tdi_Point halfway(tdi_Point a, tdi_Point b) {
    return (tdi_Point){(a.x + b.x) / 2, (a.y + b.y) / 2};
}

static double cross(tdi_Point a, tdi_Point b) {
    return a.x * b.y - a.y * b.x;
}

static double dot(tdi_Point a, tdi_Point b) {
    return a.x * b.x + a.y * b.y;
}

static double blocks_between(tdi_Point a, tdi_Point b) {
    return fabs(a.x - b.x) + fabs(a.y - b.y);
}

// Takes each of the three steps to a curve's point at its own parameter. With those equal it is that point,
// and with two values a control point of the part between them.
static tdi_Point curve_at(const tdi_Point points[4], double a, double b, double c) {
    tdi_Point p[4] = {points[0], points[1], points[2], points[3]};
    const double steps[3] = {a, b, c};
    for (int step = 0; step < 3; step++)
        for (int i = 0; i < 3 - step; i++)
            p[i] = plus(plus((tdi_Point){0, 0}, p[i], 1 - steps[step]), p[i + 1], steps[step]);
    return p[0];
}

// Of a quarter circle from <1, 0> to <0, 1>.
static tdi_Point quarter_at(double a, double b, double c) {
    return curve_at((const tdi_Point[]){{1, 0}, {1, KAPPA}, {KAPPA, 1}, {0, 1}}, a, b, c);
}

// The parameter for a part of the quarter's angle: between those that give its cosine and its sine. Qt
// seeks the second by a slope with a term of the wrong sign, so it stops short; that shows on a point's pin.
static double parameter_of(double part) {
    if (part < 1e-9 || part > 1 - 1e-9)
        return round(part);
    double s = part;
    for (int i = 0; i < 2; i++)
        s -= (quarter_at(s, s, s).x - cos(part * QUARTER)) /
             (3 * (quarter_at(s, s, 1).x - quarter_at(s, s, 0).x));
    double t = s;
    for (int i = 0; i < 2; i++)
        t -= (quarter_at(t, t, t).y - sin(part * QUARTER)) /
             (3 * (quarter_at(t, t, 1).y - quarter_at(t, t, 0).y) + (24 * KAPPA - 12) * t);
    return (s + t) / 2;
}

int tdi_arc_segments(tdi_Point centre, double radius, double start, double sweep, tdi_Segment out[5]) {
    double way = sweep < 0 ? -1 : 1, end = way * (start + sweep) / QUARTER;
    int count = 0;
    for (double from = way * start / QUARTER; end - from > 1e-9 && count < 5; count++) {
        double quadrant = floor(from + 1e-9), to = fmin(quadrant + 1, end);
        double a = parameter_of(from - quadrant), b = parameter_of(to - quadrant);
        tdi_Point axis = {round(cos(quadrant * QUARTER)), round(sin(quadrant * QUARTER))};
        out[count].is_curved = true;
        for (int i = 0; i < 4; i++) {
            tdi_Point p = quarter_at(i > 0 ? b : a, i > 1 ? b : a, i > 2 ? b : a);
            out[count].points[i] =
                plus(centre, (tdi_Point){p.x * axis.x - p.y * axis.y, way * (p.x * axis.y + p.y * axis.x)},
                     radius);
        }
        from = to;
    }
    return count;
}

static int32_t on_grid(double place) {
    return (int32_t)floor(fmin(fmax(place, -FARTHEST), FARTHEST) * GRID + 0.5) * (TDI_EDGE_UNIT / GRID);
}

static void line_to(Pen *pen, tdi_Point point) {
    tdi_Edge edge = {on_grid(pen->at.x), on_grid(pen->at.y), on_grid(point.x), on_grid(point.y)};
    pen->raster->failed |= edge.from_y != edge.to_y && !td_array_push(&pen->raster->edges, &edge);
    pen->at = point;
}

static void split(const tdi_Point p[4], tdi_Point halves[7]) {
    tdi_Point middle = halfway(p[1], p[2]);
    halves[0] = p[0], halves[1] = halfway(p[0], p[1]), halves[2] = halfway(halves[1], middle);
    halves[6] = p[3], halves[5] = halfway(p[2], p[3]), halves[4] = halfway(halves[5], middle);
    halves[3] = halfway(halves[2], halves[4]);
}

static void curve_to(Pen *pen, const tdi_Point p[4], int splits_left) {
    tdi_Point chord = plus(p[3], p[0], -1), halves[7];
    double length = blocks_between(p[0], p[3]);
    double bulge =
        length > 1
            ? (fabs(cross(chord, plus(p[1], p[0], -1))) + fabs(cross(chord, plus(p[2], p[0], -1)))) / length
            : blocks_between(p[0], p[1]) + blocks_between(p[0], p[2]);
    if (bulge < FLATNESS || !splits_left) {
        line_to(pen, p[3]);
        return;
    }
    split(p, halves);
    curve_to(pen, halves, splits_left - 1);
    curve_to(pen, halves + 3, splits_left - 1);
}

static void points_of(const tdi_Raster *raster, tdi_Path path, int index, bool is_reversed,
                      tdi_Point out[4]) {
    for (int i = 0; i < 4; i++)
        out[i] = plus(plus(path.segments[index].points[is_reversed ? 3 - i : i], path.nudge, 1),
                      plus(raster->shift, path.offset, 1), 1);
}

void tdi_raster_fill(tdi_Raster *raster, tdi_Path path, td_Colour colour) {
    Pen pen = {raster};
    for (int i = 0; i < path.count; i++) {
        tdi_Point points[4];
        points_of(raster, path, i, false, points);
        if (!i)
            pen.at = pen.start = points[0];
        curve_to(&pen, points, path.segments[i].is_curved ? MOST_SPLITS : 0);
    }
    line_to(&pen, pen.start);
    tdi_raster_edges(raster, colour, true);
}

// Of length 1, to the left of the way from `a` to `b` on the screen.
static tdi_Point normal_of(tdi_Point a, tdi_Point b) {
    double length = hypot(b.x - a.x, b.y - a.y);
    return length > 0 ? (tdi_Point){(b.y - a.y) / length, (a.x - b.x) / length} : (tdi_Point){0, 0};
}

static bool runs_beside(const tdi_Point curve[4], const tdi_Point other[4], double radius) {
    for (int i = 1; i < 4; i++) {
        double t = i / 4.0;
        tdi_Point gap = plus(curve_at(other, t, t, t), curve_at(curve, t, t, t), -1);
        tdi_Point ahead = plus(curve_at(curve, t, t, 1), curve_at(curve, t, t, 0), -1);
        if (fabs(dot(gap, gap) - radius * radius) > FLATNESS * radius * radius ||
            fabs(dot(gap, ahead)) > FLATNESS * radius * (fabs(ahead.x) + fabs(ahead.y)))
            return false;
    }
    return true;
}

// Moves the sides of a curve's control polygon outwards; one that turns too sharply for that is split.
static void curve_beside(Pen *pen, const tdi_Point p[4], double radius, int splits_left) {
    tdi_Point normals[3] = {normal_of(p[0], p[1]), normal_of(p[1], p[2]), normal_of(p[2], p[3])};
    tdi_Point moved[4] = {plus(p[0], normals[0], radius), [3] = plus(p[3], normals[2], radius)}, halves[7];
    for (int i = 1; i < 3; i++)
        moved[i] = plus(p[i], plus(normals[i - 1], normals[i], 1),
                        radius / fmax(1 + dot(normals[i - 1], normals[i]), 0.1));
    if (!splits_left || runs_beside(p, moved, radius)) {
        curve_to(pen, moved, MOST_SPLITS);
        return;
    }
    split(p, halves);
    curve_beside(pen, halves, radius, splits_left - 1);
    curve_beside(pen, halves + 3, radius, splits_left - 1);
}

// Anticlockwise on the screen, from 0 to below a whole turn.
static double bearing(tdi_Point heading) {
    double angle = atan2(-heading.y, heading.x);
    return angle < -1e-12 ? angle + 2 * TD_PI : fmax(angle, 0);
}

// Clockwise. Qt finds its last point as if it came the other way, which is a little elsewhere.
static void arc_to(Pen *pen, tdi_Point centre, double radius, double start, double sweep) {
    tdi_Segment arcs[5], back[5];
    int count = tdi_arc_segments(centre, radius, start, sweep, arcs);
    if (count && tdi_arc_segments(centre, radius, start + sweep, -QUARTER, back))
        arcs[count - 1].points[3] = back[0].points[0];
    for (int i = 0; i < count; i++) {
        arcs[i].points[0] = pen->at;
        curve_to(pen, arcs[i].points, MOST_SPLITS);
    }
}

// Through the corner on the inside of a turn, and round it on the outside. Qt takes the difference of the two
// bearings as it is, and so goes too far where they lie either side of east; that shows in a pixel or two.
static void join(Pen *pen, tdi_Point corner, tdi_Point to, tdi_Point heading, double radius) {
    if (blocks_between(pen->at, to) < 1e-6)
        return;
    double from = bearing(pen->heading);
    if (cross(pen->heading, heading) < 0 && hypot(heading.x, heading.y) > radius)
        line_to(pen, corner);
    else
        arc_to(pen, corner, radius, -from - QUARTER, fabs(bearing(heading) - from));
    line_to(pen, to);
}

static void cap(Pen *pen, tdi_Point end, tdi_Point to) {
    tdi_Point side = plus(pen->at, end, -1), ahead = {-side.y, side.x}, tip = plus(end, ahead, 1);
    curve_to(pen, (tdi_Point[]){pen->at, plus(pen->at, ahead, KAPPA), plus(tip, side, KAPPA), tip},
             MOST_SPLITS);
    curve_to(pen, (tdi_Point[]){tip, plus(tip, side, -KAPPA), plus(to, ahead, KAPPA), to}, MOST_SPLITS);
}

// The side to the left. The two sides of an open path are joined at its ends.
static void stroke_side(Pen *pen, tdi_Path path, double radius, bool is_reversed) {
    bool is_first = true;
    tdi_Point corner = {0, 0};
    for (int i = 0; i < path.count; i++) {
        int index = is_reversed ? path.count - 1 - i : i;
        bool is_curved = path.segments[index].is_curved;
        tdi_Point p[4];
        points_of(pen->raster, path, index, is_reversed, p);
        if (blocks_between(p[0], p[3]) == 0)
            continue;
        tdi_Point next = p[is_curved ? 1 : 3], normal = normal_of(p[0], next);
        tdi_Point first = plus(p[0], normal, radius), heading = plus(next, p[0], -1);
        if (!is_first)
            join(pen, p[0], first, heading, radius);
        else if (is_reversed && !path.is_closed)
            cap(pen, p[0], first);
        else
            pen->at = pen->start = first, pen->first_heading = heading;
        if (is_curved)
            curve_beside(pen, p, radius, 3);
        else
            line_to(pen, plus(p[3], normal, radius));
        pen->heading = plus(p[3], p[is_curved ? 2 : 0], -1);
        corner = p[3];
        is_first = false;
    }
    if (!is_first && path.is_closed)
        join(pen, corner, pen->start, pen->first_heading, radius);
    else if (!is_first && is_reversed)
        cap(pen, corner, pen->start);
}

void tdi_raster_stroke(tdi_Raster *raster, tdi_Path path, double width, td_Colour colour) {
    Pen pen = {raster};
    stroke_side(&pen, path, width / 2, false);
    stroke_side(&pen, path, width / 2, true);
    tdi_raster_edges(raster, colour, false);
}
