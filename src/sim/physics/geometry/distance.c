// Each shape is a core of up to 8 vertices and a radius. The differences between the points of two cores fill
// a convex polygon, which turns every question about two shapes into one about that polygon and the origin.
#include "sim/physics/geometry/distance.h"

#include <float.h>

#define NOISE 1e-9 // metres: less than this gives no direction
#define LEVEL 1e-6 // metres: a side whose ends differ by less faces the other shape squarely

typedef struct Point {
    double x, y;
} Point;

// Anticlockwise.
typedef struct Core {
    Point vertices[TDI_MAX_VERTICES];
    int count;
    double radius;
} Core;

typedef struct Side {
    Point from, along; // `along` is of length 1
    double length;
} Side;

// With no sides it is the one point `sides[0].from`.
typedef struct Difference {
    Side sides[2 * TDI_MAX_VERTICES];
    int count;
    double radius;
} Difference;

typedef struct Contact {
    double distance;
    Point normal; // from the first core to the second
} Contact;

static Point wide(td_Vec2 v) {
    return (Point){v.x, v.y};
}

static td_Vec2 narrow(Point p) {
    return td_vec2((float)p.x, (float)p.y);
}

static Point add(Point a, Point b) {
    return (Point){a.x + b.x, a.y + b.y};
}

static Point sub(Point a, Point b) {
    return (Point){a.x - b.x, a.y - b.y};
}

static Point scale(Point p, double factor) {
    return (Point){p.x * factor, p.y * factor};
}

static double dot(Point a, Point b) {
    return a.x * b.x + a.y * b.y;
}

static double cross(Point a, Point b) {
    return a.x * b.y - a.y * b.x;
}

static Point left_of(Point p) {
    return (Point){-p.y, p.x};
}

static Point turned(Point axis, Point p) {
    return (Point){axis.x * p.x - axis.y * p.y, axis.y * p.x + axis.x * p.y};
}

static double least(double a, double b) {
    return a < b ? a : b;
}

static double most(double a, double b) {
    return a > b ? a : b;
}

static void core_of(const tdi_Convex *convex, td_Vec2 origin, Core *core) {
    const double x = convex->half.x, y = convex->half.y;
    Point *vertices = core->vertices;
    *core = (Core){.radius = convex->radius};
    if (convex->hull) {
        core->count = convex->hull->count;
        for (int i = 0; i < core->count; i++)
            vertices[i] = wide(convex->hull->vertices[i]);
    } else {
        core->count = x > 0 && y > 0 ? 4 : x > 0 || y > 0 ? 2 : 1;
        vertices[0] = (Point){-x, -y};
        vertices[1] = (Point){x, core->count == 4 ? -y : y};
        vertices[2] = (Point){x, y};
        vertices[3] = (Point){-x, y};
    }
    const Point position = sub(wide(convex->position), wide(origin));
    for (int i = 0; i < core->count; i++)
        vertices[i] = add(position, turned(wide(convex->axis), vertices[i]));
}

// Lists the edges of a core times `sign`, from its lowest vertex, which it gives.
static Point edges_of(const Core *core, double sign, Point *edges, int *count) {
    int at = 0;
    for (int i = 1; i < core->count; i++) {
        const Point rise = scale(sub(core->vertices[i], core->vertices[at]), sign);
        if (rise.y < 0 || (rise.y == 0 && rise.x < 0))
            at = i;
    }
    *count = 0;
    for (int i = 0; i < core->count; i++) {
        const int next = at + 1 < core->count ? at + 1 : 0;
        edges[*count] = scale(sub(core->vertices[next], core->vertices[at]), sign);
        *count += dot(edges[*count], edges[*count]) > 0;
        at = next;
    }
    return scale(core->vertices[at], sign);
}

// By their angles, from 0 to 2 pi.
static bool comes_first(Point a, Point b) {
    const bool a_rises = a.y > 0 || (a.y == 0 && a.x > 0), b_rises = b.y > 0 || (b.y == 0 && b.x > 0);
    return a_rises != b_rises ? a_rises : cross(a, b) >= 0;
}

// All of `b` less all of `a`: their edges, merged by angle.
static void difference_of(const Core *a, const Core *b, Difference *difference) {
    Point of_a[TDI_MAX_VERTICES] = {0}, of_b[TDI_MAX_VERTICES] = {0};
    int a_count, b_count;
    Point at = edges_of(a, -1, of_a, &a_count);
    at = add(at, edges_of(b, 1, of_b, &b_count));
    difference->count = a_count + b_count;
    difference->radius = a->radius + b->radius;
    difference->sides[0].from = at;
    for (int i = 0, j = 0; i + j < difference->count;) {
        Side *side = &difference->sides[i + j];
        const bool from_b = i == a_count || (j < b_count && comes_first(of_b[j], of_a[i]));
        const Point edge = from_b ? of_b[j++] : of_a[i++];
        const double length = __builtin_sqrt(dot(edge, edge));
        *side = (Side){at, {edge.x / length, edge.y / length}, length};
        at = add(at, edge);
    }
}

static Contact contact_with_point(Point point, double radius) {
    const double length = __builtin_sqrt(dot(point, point));
    return (Contact){length - radius, length > 0 ? scale(point, 1 / length) : (Point){0, -1}};
}

static Contact contact_of(const Difference *difference) {
    if (difference->count == 0)
        return contact_with_point(difference->sides[0].from, difference->radius);
    const Side *outmost = difference->sides;
    double outside = -DBL_MAX, corner_square = DBL_MAX;
    Point corner = {0, 0};
    bool faces = false; // whether the origin lies squarely off the outmost side
    for (const Side *side = difference->sides; side < difference->sides + difference->count; side++) {
        const double height = cross(side->along, side->from), along = -dot(side->along, side->from);
        const bool within = along >= 0 && along <= side->length;
        // Sides in one line are equally far out but for noise.
        if (height > outside + (within == faces ? 0 : within ? -NOISE : NOISE)) {
            outside = height;
            outmost = side;
            faces = within;
        }
        if (dot(side->from, side->from) < corner_square) {
            corner_square = dot(side->from, side->from);
            corner = side->from;
        }
    }
    if (faces || outside < -NOISE || corner_square < NOISE * NOISE)
        return (Contact){outside - difference->radius, left_of(outmost->along)};
    return contact_with_point(corner, difference->radius);
}

// The part of a core that is furthest in a direction: how far, and from where to where across it.
typedef struct Front {
    double height, low, high;
} Front;

static Front front_of(const Core *core, Point direction, Point across) {
    Front front = {-DBL_MAX, DBL_MAX, -DBL_MAX};
    for (int i = 0; i < core->count; i++)
        front.height = most(front.height, dot(core->vertices[i], direction));
    for (int i = 0; i < core->count; i++) {
        if (dot(core->vertices[i], direction) >= front.height - LEVEL) {
            front.low = least(front.low, dot(core->vertices[i], across));
            front.high = most(front.high, dot(core->vertices[i], across));
        }
    }
    front.height += core->radius;
    return front;
}

// Where `b` faces `a`, once `a` has moved by `shift`.
static Point witness_on(const Core *b, const Core *a, Point shift, Point normal) {
    const Point across = left_of(normal);
    const Front of_a = front_of(a, normal, across), of_b = front_of(b, scale(normal, -1), across);
    const double slide = dot(shift, across);
    const double middle = (most(of_a.low + slide, of_b.low) + least(of_a.high + slide, of_b.high)) / 2;
    return sub(scale(across, middle), scale(normal, of_b.height));
}

tdi_Gap tdi_distance(const tdi_Convex *a, const tdi_Convex *b) {
    Core first, second;
    Difference difference;
    core_of(a, a->position, &first);
    core_of(b, a->position, &second);
    difference_of(&first, &second, &difference);
    const Contact contact = contact_of(&difference);
    const Point on_b = witness_on(&second, &first, (Point){0, 0}, contact.normal);
    return (tdi_Gap){(float)contact.distance, narrow(contact.normal),
                     narrow(sub(on_b, scale(contact.normal, contact.distance))), narrow(on_b)};
}

bool tdi_overlap(const tdi_Convex *a, const tdi_Convex *b) {
    return tdi_distance(a, b).distance <= 0;
}

// ---- Casts

// Where the line from the origin along `path` enters a disc, as a fraction; or DBL_MAX.
static double disc_entry(Point centre, double radius, Point path) {
    const double square = dot(path, path), aside = cross(path, centre);
    const double room = radius * radius * square - aside * aside;
    return room > 0 ? (dot(centre, path) - __builtin_sqrt(room)) / square : DBL_MAX;
}

// The same for the rounded polygon; `distance` is the fraction.
static Contact entry_of(const Difference *difference, Point path) {
    const double radius = difference->radius;
    Contact entry = {DBL_MAX, {0, 0}};
    for (int i = 0; i < difference->count; i++) {
        const Side *side = &difference->sides[i];
        const Point inwards = left_of(side->along), lift = scale(inwards, -radius);
        const Point from = add(side->from, lift);
        const Point to = add(difference->sides[i + 1 < difference->count ? i + 1 : 0].from, lift);
        const double closing = dot(inwards, path);
        if (closing > 0 && cross(path, from) >= 0 && cross(path, to) <= 0 &&
            dot(inwards, from) / closing < entry.distance)
            entry = (Contact){dot(inwards, from) / closing, inwards};
    }
    if (entry.distance < DBL_MAX || radius == 0)
        return entry;
    for (int i = 0; i == 0 || i < difference->count; i++) {
        const Point centre = difference->sides[i].from;
        const double fraction = disc_entry(centre, radius, path);
        if (fraction < entry.distance)
            entry = (Contact){fraction, contact_with_point(sub(centre, scale(path, fraction)), 0).normal};
    }
    return entry;
}

// Whether the path only brushes the target. A shape of no width may not, or it would slip between neighbours.
static bool brushes(const Core *shape, const Core *target, Point path) {
    const Point left = scale(left_of(path), 1 / __builtin_sqrt(dot(path, path))), right = scale(left, -1);
    const double to_left = front_of(shape, left, path).height, to_right = front_of(shape, right, path).height;
    return to_left + to_right > LEVEL && (to_left + front_of(target, right, path).height <= NOISE ||
                                          to_right + front_of(target, left, path).height <= NOISE);
}

static bool cast_cores(const tdi_Convex *shape, td_Vec2 path, const tdi_Convex *target, float limit,
                       tdi_Impact *impact) {
    Core moving, still;
    Difference difference;
    core_of(shape, target->position, &moving);
    core_of(target, target->position, &still);
    difference_of(&moving, &still, &difference);
    Contact contact = contact_of(&difference);
    const bool inside = contact.distance < -NOISE;
    double fraction = 0;
    if (!inside) {
        if (dot(contact.normal, wide(path)) <= 0)
            return false;
        contact = entry_of(&difference, wide(path));
        fraction = most(contact.distance, 0);
        if (fraction > 2 || (float)fraction > limit || brushes(&moving, &still, wide(path)))
            return false;
    }
    const Point point = witness_on(&still, &moving, scale(wide(path), fraction), contact.normal);
    *impact = (tdi_Impact){(float)fraction, narrow(scale(contact.normal, -1)), narrow(point), inside};
    return true;
}

bool tdi_cast(const tdi_Convex *shape, td_Vec2 path, const tdi_Convex *target, float limit,
              tdi_Impact *impact) {
    if (!shape->hull && shape->radius == 0 && shape->half.x == 0 && shape->half.y == 0)
        return tdi_ray(shape->position, path, target, limit, impact);
    return cast_cores(shape, path, target, limit, impact);
}

// ---- Rays

// A ray in the frame of its target, and the stretch of it that is behind every side so far.
typedef struct Ray {
    Point from, path;
    double enters, leaves;
    Point normal; // where it enters, of any length
} Ray;

// Keeps what is not above `level` along `normal`.
static inline bool clip(Ray *ray, Point normal, double level) {
    const double height = dot(normal, ray->from) - level, closing = -dot(normal, ray->path);
    if (closing == 0)
        return height <= 0;
    const double fraction = height / closing;
    if (closing < 0) {
        ray->leaves = least(ray->leaves, fraction);
    } else if (fraction > ray->enters) {
        ray->enters = fraction;
        ray->normal = normal;
    }
    return ray->enters <= ray->leaves;
}

static bool clip_to_disc(Ray *ray, double radius) {
    if (dot(ray->from, ray->from) < radius * radius)
        return true;
    if (dot(ray->from, ray->path) >= 0)
        return false;
    ray->enters = most(disc_entry(scale(ray->from, -1), radius, ray->path), 0);
    if (ray->enters > 2)
        return false;
    ray->normal = add(ray->from, scale(ray->path, ray->enters));
    return true;
}

// Its ends reach out by their rounding error, so that no ray slips between two of a chain.
static bool clip_to_segment(Ray *ray, const tdi_Convex *target) {
    const Point start = wide(target->hull->vertices[0]), edge = sub(wide(target->hull->vertices[1]), start);
    const Point offset = sub(start, ray->from);
    const double closing = cross(ray->path, edge);
    if (closing == 0)
        return false;
    const double size =
        td_absf(target->position.x) + td_absf(target->position.y) + 4 * (target->half.x + target->half.y);
    const double along = cross(offset, ray->path) / closing, beyond = most(-along, along - 1);
    ray->enters = cross(offset, edge) / closing;
    ray->normal = scale(left_of(edge), closing);
    return ray->enters >= 0 &&
           (beyond <= 0 || beyond * __builtin_sqrt(dot(edge, edge)) <= size * (FLT_EPSILON / 2));
}

static bool clip_to(Ray *ray, const tdi_Convex *target) {
    const tdi_Hull *hull = target->hull;
    if (target->radius > 0)
        return clip_to_disc(ray, target->radius);
    if (!hull)
        return clip(ray, (Point){0, 1}, target->half.y) && clip(ray, (Point){0, -1}, target->half.y) &&
               clip(ray, (Point){1, 0}, target->half.x) && clip(ray, (Point){-1, 0}, target->half.x);
    if (hull->count < 3)
        return hull->count == 2 && clip_to_segment(ray, target);
    for (int i = 0, last = hull->count - 1; i < hull->count; last = i++) {
        const Point vertex = wide(hull->vertices[i]),
                    normal = left_of(sub(wide(hull->vertices[last]), vertex));
        if (!clip(ray, normal, dot(normal, vertex)))
            return false;
    }
    return true;
}

bool tdi_ray(td_Vec2 from, td_Vec2 path, const tdi_Convex *target, float limit, tdi_Impact *impact) {
    const tdi_Convex point = {.position = from, .axis = {1, 0}};
    if (target->radius > 0 && (target->hull || target->half.x > 0 || target->half.y > 0))
        return cast_cores(&point, path, target, limit, impact);
    const Point axis = wide(target->axis), back = {axis.x, -axis.y};
    const Point start = sub(wide(from), wide(target->position));
    Ray ray = {turned(back, start), turned(back, wide(path)), -DBL_MAX, DBL_MAX, {0, 0}};
    if (!clip_to(&ray, target) || ray.leaves <= 0 || ray.enters > 2)
        return false;
    if (ray.enters < 0) {
        const tdi_Gap gap = tdi_distance(target, &point);
        *impact = (tdi_Impact){0, gap.normal, gap.on_a, true};
        return gap.distance < 0;
    }
    if ((float)ray.enters > limit)
        return false;
    const Point normal = contact_with_point(turned(axis, ray.normal), 0).normal;
    *impact = (tdi_Impact){td_absf((float)ray.enters), narrow(normal),
                           narrow(add(start, scale(wide(path), ray.enters))), false};
    return true;
}
