// The debug shapes of the rules. Their lines and labels keep their size on the screen at any zoom.
#include "tandem/debug.h"
#include "tandem/draw.h"
#include "tandem/text.h"
#include "view/render/canvas.h"

// In screen units.
#define LINE_WIDTH 2.0f
#define HEAD_LENGTH 12.0f
#define LABEL_SIZE 18.0f

#define HEAD_ANGLE 0.45f

static void draw_head(td_Canvas *canvas, const td_DebugShape *arrow, float unit) {
    td_Vec2 back = td_vec2_sub(arrow->position, arrow->to);
    float length = td_minf(HEAD_LENGTH * unit, td_vec2_length(back) / 2);
    back = td_vec2_scale(td_vec2_normalized(back), length);
    for (int side = -1; side <= 1; side += 2)
        td_draw_line(canvas, arrow->to,
                     td_vec2_add(arrow->to, td_vec2_rotate(back, (float)side * HEAD_ANGLE)),
                     LINE_WIDTH * unit, arrow->colour);
}

// `unit` is the metres in a screen unit.
static void draw_debug_shape(td_Canvas *canvas, const td_DebugShape *shape, float unit) {
    float width = LINE_WIDTH * unit;
    switch (shape->kind) {
    case TD_DEBUG_LINE:
    case TD_DEBUG_ARROW:
        td_draw_line(canvas, shape->position, shape->to, width, shape->colour);
        if (shape->kind == TD_DEBUG_ARROW)
            draw_head(canvas, shape, unit);
        break;
    case TD_DEBUG_CIRCLE:
        td_draw_ring(canvas, shape->position, shape->radius, width, shape->colour);
        break;
    case TD_DEBUG_BOX:
        td_draw_boxes(canvas,
                      &(td_DrawBox){shape->position, td_vec2_add(shape->size, td_vec2(width, width)),
                                    shape->colour, shape->angle, .outline = width},
                      1);
        break;
    case TD_DEBUG_TEXT:
        td_draw_text(canvas, shape->text, td_vec2_add(shape->position, td_vec2(0, LABEL_SIZE / 2 * unit)),
                     (td_TextStyle){LABEL_SIZE * unit, shape->colour, TD_ALIGN_CENTRE});
        break;
    }
}

void tdi_scene_draw_debug_shapes(td_Canvas *canvas) {
    td_DebugShapes debug = td_debug_shapes(td_past_latest(canvas->scene.past));
    if (!debug.count)
        return;
    td_Space space = canvas->space;
    td_Blend blend = canvas->blend;
    td_canvas_set_space(canvas, TD_SPACE_WORLD);
    canvas->blend = TD_BLEND_OVER;
    for (int i = 0; i < debug.count; i++)
        draw_debug_shape(canvas, &debug.shapes[i], canvas->density / canvas->scale);
    td_canvas_set_space(canvas, space);
    canvas->blend = blend;
}
