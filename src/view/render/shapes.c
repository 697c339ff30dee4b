// The public shape calls. Each shape becomes a rounded box in pixels, and then one or more quads round it.
#include "tandem/draw.h"

#include "view/render/shapes.h"

// Pixels. A hole smaller than this is shaded through, since cutting it out would cost more.
#define LEAST_HOLE 16
#define RING_SIDES 24
// Pixels by which an arc's straight pieces may miss the true curve.
#define ARC_TOLERANCE 0.04f
#define MAX_ARC_PIECES 1024

typedef struct Box {
    td_Vec2 centre, axis, half;
    float corner, outline, blur;
    td_Colour colour;
} Box;

// All of a vertex but its place. A side under a pixel is widened to one and faded to keep the same weight.
static tdi_ShapeVertex box_vertex(const td_Canvas *canvas, const Box *box) {
    td_Vec2 half = td_vec2_max(box->half, td_vec2(0.5f, 0.5f));
    float weight = (box->half.x / half.x) * (box->half.y / half.y);
    float shorter = td_minf(half.x, half.y);
    bool round = box->corner >= td_minf(box->half.x, box->half.y);
    return (tdi_ShapeVertex){
        .half = half,
        .corner = round ? shorter : box->corner,
        .outline = box->outline > 0 && box->outline < shorter ? box->outline : TDI_FILLED,
        .blur = td_maxf(box->blur, 1),
        .paint = tdi_canvas_paint(canvas, box->colour, weight),
    };
}

static tdi_ShapeVertex *add_quad(td_Canvas *canvas, const tdi_ShapeVertex *vertex) {
    tdi_ShapeVertex *quad = tdi_batch_add(&canvas->batch, TDI_BATCH_SHAPES, (tdi_GpuTexture){0});
    quad[0] = quad[1] = quad[2] = quad[3] = *vertex;
    return quad;
}

static void add_box_quad(td_Canvas *canvas, const Box *box, const tdi_ShapeVertex *vertex,
                         const td_Vec2 corners[4]) {
    tdi_ShapeVertex *quad = add_quad(canvas, vertex);
    for (int i = 0; i < 4; i++) {
        quad[i].local = corners[i];
        quad[i].position = tdi_box_point(box->centre, box->axis, corners[i]);
    }
}

// Covers the space between two copies of a polygon, each scaled by its own factors.
static void add_band(td_Canvas *canvas, const Box *box, const tdi_ShapeVertex *vertex, const td_Vec2 *polygon,
                     int sides, td_Vec2 inner, td_Vec2 outer) {
    for (int i = 0; i < sides; i++) {
        td_Vec2 a = polygon[i], b = polygon[(i + 1) % sides];
        td_Vec2 corners[] = {td_vec2_mul(a, inner), td_vec2_mul(a, outer), td_vec2_mul(b, outer),
                             td_vec2_mul(b, inner)};
        add_box_quad(canvas, box, vertex, corners);
    }
}

static void add_ring_band(td_Canvas *canvas, const Box *box, const tdi_ShapeVertex *vertex, float inner,
                          float outer) {
    td_Vec2 polygon[RING_SIDES];
    for (int i = 0; i < RING_SIDES; i++)
        polygon[i] = td_vec2_from_angle(2 * TD_PIF * (float)i / RING_SIDES);
    outer /= td_cosf(TD_PIF / RING_SIDES);
    add_band(canvas, box, vertex, polygon, RING_SIDES, td_vec2(inner, inner), td_vec2(outer, outer));
}

static void add_box(td_Canvas *canvas, const Box *box) {
    static const td_Vec2 square[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    tdi_ShapeVertex vertex = box_vertex(canvas, box);
    float fringe = vertex.blur / 2;
    td_Vec2 outer = {vertex.half.x + fringe, vertex.half.y + fringe};
    if (!tdi_canvas_admit(canvas, box->centre, tdi_box_reach(outer, box->axis)))
        return;

    // A rectangle must keep 1 - sqrt(1/2) of the inner corner's radius clear to fit inside it.
    float depth = vertex.outline + fringe;
    float inset = depth + 0.3f * td_maxf(vertex.corner - depth, 0);
    td_Vec2 hole = {vertex.half.x - inset, vertex.half.y - inset};
    if (td_minf(hole.x, hole.y) < LEAST_HOLE) {
        td_Vec2 corners[] = {{-outer.x, -outer.y}, {outer.x, -outer.y}, outer, {-outer.x, outer.y}};
        add_box_quad(canvas, box, &vertex, corners);
    } else if (vertex.corner == vertex.half.x && vertex.corner == vertex.half.y) {
        add_ring_band(canvas, box, &vertex, vertex.corner - depth, outer.x);
    } else {
        add_band(canvas, box, &vertex, square, TD_COUNT(square), hole, outer);
    }
}

void tdi_shape_add_round(td_Canvas *canvas, td_Vec2 centre, float radius, float outline, float blur,
                         td_Colour colour) {
    radius *= canvas->scale;
    add_box(canvas, &(Box){tdi_canvas_point(canvas, centre), td_vec2(1, 0), td_vec2(radius, radius), radius,
                           outline * canvas->scale, blur * canvas->scale, colour});
}

bool td_draw_circle(td_Canvas *canvas, td_Vec2 centre, float radius, td_Colour colour) {
    if (!tdi_canvas_prepare(canvas, __func__) ||
        !tdi_check_circle(&(tdi_Place){__func__}, centre, radius, colour))
        return false;
    tdi_shape_add_round(canvas, centre, radius, 0, 0, colour);
    return true;
}

bool td_draw_glow(td_Canvas *canvas, td_Vec2 centre, float radius, td_Colour colour) {
    if (!tdi_canvas_prepare(canvas, __func__) ||
        !tdi_check_circle(&(tdi_Place){__func__}, centre, radius, colour))
        return false;
    tdi_shape_add_round(canvas, centre, radius / 2, 0, radius, colour);
    return true;
}

bool td_draw_ring(td_Canvas *canvas, td_Vec2 centre, float radius, float thickness, td_Colour colour) {
    tdi_Place place = {__func__};
    if (!tdi_canvas_prepare(canvas, __func__) || !tdi_check_circle(&place, centre, radius, colour) ||
        !tdi_check_length(&place, "thickness", thickness))
        return false;
    if (thickness > 0)
        tdi_shape_add_round(canvas, centre, radius + thickness / 2, thickness, 0, colour);
    return true;
}

// An arc is a line bent round its centre: the box's x runs along the curve and its y across it. The axis
// points from the centre to the middle of the arc.
static void add_bent_line(td_Canvas *canvas, const Box *box, float radius) {
    tdi_ShapeVertex vertex = box_vertex(canvas, box);
    float outer = vertex.half.y + 1, inner = td_maxf(-outer, -radius);
    if (!tdi_canvas_admit(canvas, box->centre, td_vec2(radius + outer, radius + outer)))
        return;
    // Where the ends would overlap they meet instead, so that nothing is blended twice.
    float reach = td_minf(vertex.half.x + 0.5f, TD_PIF * radius);
    float step = td_sqrtf(8 * ARC_TOLERANCE / (radius + outer));
    int pieces = (int)td_clampf(2 * reach / radius / step + 1, 1, MAX_ARC_PIECES);
    td_Vec2 local[4], position[4];
    for (int piece = 0; piece <= pieces; piece++) {
        float along = reach * (2 * (float)piece / (float)pieces - 1);
        td_Vec2 out = td_vec2_rotate(box->axis, along / radius);
        local[2] = td_vec2(along, outer);
        local[3] = td_vec2(along, inner);
        position[2] = td_vec2_add(box->centre, td_vec2_scale(out, radius + outer));
        position[3] = td_vec2_add(box->centre, td_vec2_scale(out, radius + inner));
        tdi_ShapeVertex *quad = piece > 0 ? add_quad(canvas, &vertex) : NULL;
        for (int i = 0; quad && i < 4; i++) {
            quad[i].local = local[i];
            quad[i].position = position[i];
        }
        for (int i = 0; i < 2; i++) {
            local[i] = local[3 - i];
            position[i] = position[3 - i];
        }
    }
}

bool td_draw_arc(td_Canvas *canvas, td_Vec2 centre, float radius, float thickness, float start, float sweep,
                 td_Colour colour) {
    tdi_Place place = {__func__};
    if (!tdi_canvas_prepare(canvas, __func__) || !tdi_check_circle(&place, centre, radius, colour) ||
        !tdi_check_length(&place, "thickness", thickness) || !tdi_check_finite(&place, "start", start) ||
        !tdi_check_finite(&place, "sweep", sweep))
        return false;
    float pixels = radius * canvas->scale, half = thickness * canvas->scale / 2;
    if (td_absf(sweep) >= 2 * TD_PIF || pixels < ARC_TOLERANCE)
        return td_draw_ring(canvas, centre, radius, thickness, colour);
    Box line = {
        .centre = tdi_canvas_point(canvas, centre),
        .axis = tdi_canvas_direction(canvas, start + sweep / 2),
        .half = {pixels * td_absf(sweep) / 2 + half, half},
        .corner = half,
        .colour = colour,
    };
    add_bent_line(canvas, &line, pixels);
    return true;
}

bool td_draw_line(td_Canvas *canvas, td_Vec2 from, td_Vec2 to, float thickness, td_Colour colour) {
    tdi_Place place = {__func__};
    if (!tdi_canvas_prepare(canvas, __func__) || !tdi_check_point(&place, "from", from) ||
        !tdi_check_point(&place, "to", to) || !tdi_check_length(&place, "thickness", thickness) ||
        !tdi_check_colour(&place, "colour", colour))
        return false;
    td_Vec2 a = tdi_canvas_point(canvas, from), b = tdi_canvas_point(canvas, to);
    float length = td_vec2_distance(a, b), half = thickness * canvas->scale / 2;
    Box line = {
        .centre = td_vec2_lerp(a, b, 0.5f),
        .axis = length > 0 ? td_vec2_normalized(td_vec2_sub(b, a)) : td_vec2(1, 0),
        .half = {length / 2 + half, half},
        .corner = half,
        .colour = colour,
    };
    add_box(canvas, &line);
    return true;
}

static bool draw_boxes(td_Canvas *canvas, tdi_Place place, const td_DrawBox *boxes, int count) {
    if (!tdi_canvas_prepare(canvas, place.call) || !tdi_check_array(&place, boxes, count))
        return false;
    for (; place.index < count; place.index++) {
        const td_DrawBox *box = &boxes[place.index];
        if (!tdi_check_point(&place, "centre", box->centre) ||
            !tdi_check_length(&place, "size.x", box->size.x) ||
            !tdi_check_length(&place, "size.y", box->size.y) ||
            !tdi_check_colour(&place, "colour", box->colour) ||
            !tdi_check_finite(&place, "angle", box->angle) ||
            !tdi_check_length(&place, "corner", box->corner) ||
            !tdi_check_length(&place, "outline", box->outline) ||
            !tdi_check_length(&place, "blur", box->blur))
            return false;
    }
    float scale = canvas->scale;
    for (const td_DrawBox *box = boxes; count-- > 0; box++)
        add_box(canvas, &(Box){tdi_canvas_point(canvas, box->centre),
                               tdi_canvas_direction(canvas, box->angle), td_vec2_scale(box->size, scale / 2),
                               box->corner * scale, box->outline * scale, box->blur * scale, box->colour});
    return true;
}

bool td_draw_box(td_Canvas *canvas, td_Vec2 centre, td_Vec2 size, float angle, td_Colour colour) {
    return draw_boxes(canvas, (tdi_Place){__func__}, &(td_DrawBox){centre, size, colour, angle}, 1);
}

bool td_draw_rounded_box(td_Canvas *canvas, td_Vec2 centre, td_Vec2 size, float angle, float corner,
                         td_Colour colour) {
    return draw_boxes(canvas, (tdi_Place){__func__}, &(td_DrawBox){centre, size, colour, angle, corner}, 1);
}

bool td_draw_capsule(td_Canvas *canvas, td_Vec2 centre, float radius, float height, float angle,
                     td_Colour colour) {
    tdi_Place place = {__func__};
    td_Vec2 size = {2 * radius, td_maxf(height, 2 * radius)};
    return tdi_check_length(&place, "radius", radius) && tdi_check_length(&place, "height", height) &&
           draw_boxes(canvas, place, &(td_DrawBox){centre, size, colour, angle, radius}, 1);
}

bool td_draw_boxes(td_Canvas *canvas, const td_DrawBox *boxes, int count) {
    return draw_boxes(canvas, (tdi_Place){__func__, "boxes"}, boxes, count);
}
