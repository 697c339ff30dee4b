// Natives for the canvas: shapes, text, the camera and looks.
#include "host/script/view/state.h"

#include "tandem/draw.h"
#include "tandem/look.h"
#include "tandem/text.h"

#define MAX_WAITING_CIRCLES (1 << 17)

// The parameters of a colour, and the colour that they make.
#define RGBA float r, float g, float b, float a
#define COLOUR td_colour(r, g, b, a)

static bool tdi_view_clear(tdi_Vm *vm, RGBA) {
    return td_draw_clear(tdi_view_canvas(vm), COLOUR);
}

// A circle that may be refused does not wait, so that the error has its line.
static bool tdi_view_circle(tdi_Vm *vm, float x, float y, float radius, RGBA) {
    tdi_LuaView *view = vm->view;
    float sum = x + y + radius + r + g + b + a;
    if (view && view->frame && radius >= 0 && sum - sum == 0 && view->circles.count < MAX_WAITING_CIRCLES)
        return td_array_push(&view->circles, &(td_DrawCircle){{x, y}, radius, COLOUR});
    return td_draw_circle(tdi_view_canvas(vm), td_vec2(x, y), radius, COLOUR);
}

static bool tdi_view_glow(tdi_Vm *vm, float x, float y, float radius, RGBA) {
    return td_draw_glow(tdi_view_canvas(vm), td_vec2(x, y), radius, COLOUR);
}

static bool tdi_view_ring(tdi_Vm *vm, float x, float y, float radius, float thickness, RGBA) {
    return td_draw_ring(tdi_view_canvas(vm), td_vec2(x, y), radius, thickness, COLOUR);
}

static bool tdi_view_arc(tdi_Vm *vm, float x, float y, float radius, float thickness, float start, float sweep,
                         RGBA) {
    return td_draw_arc(tdi_view_canvas(vm), td_vec2(x, y), radius, thickness, start, sweep, COLOUR);
}

static bool tdi_view_line(tdi_Vm *vm, float x, float y, float to_x, float to_y, float thickness, RGBA) {
    return td_draw_line(tdi_view_canvas(vm), td_vec2(x, y), td_vec2(to_x, to_y), thickness, COLOUR);
}

static bool tdi_view_box(tdi_Vm *vm, float x, float y, float width, float height, float angle, float corner,
                         float outline, float blur, RGBA) {
    td_DrawBox box = {{x, y}, {width, height}, COLOUR, angle, corner, outline, blur};
    return td_draw_boxes(tdi_view_canvas(vm), &box, 1);
}

static bool tdi_view_text(tdi_Vm *vm, const char *text, float x, float y, float size, int align, bool bold,
                          RGBA) {
    return td_draw_text(tdi_view_canvas(vm), text, td_vec2(x, y), (td_TextStyle){size, COLOUR, align, bold});
}

static bool tdi_view_measure(tdi_Vm *vm, const char *text, float size, bool bold, float *out) {
    td_TextStyle style = td_text_defaults();
    style.size = size;
    style.bold = bold;
    td_error_clear();
    tdi_view_give(out, td_text_measure(tdi_view_canvas(vm), text, style));
    return !td_error()[0];
}

static bool tdi_view_set_space(tdi_Vm *vm, int space) {
    return td_canvas_set_space(tdi_view_canvas(vm), space);
}

static bool tdi_view_set_blend(tdi_Vm *vm, int blend) {
    return td_canvas_set_blend(tdi_view_canvas(vm), blend);
}

static bool tdi_view_set_camera(tdi_Vm *vm, float x, float y, float width, float height, float angle) {
    return td_canvas_set_camera(tdi_view_canvas(vm), (td_Camera){{x, y}, {width, height}, angle});
}

// Centre, size, angle and scale.
static void tdi_view_camera(tdi_Vm *vm, float *out) {
    td_Canvas *canvas = tdi_view_canvas(vm);
    td_Camera camera = td_canvas_camera(canvas);
    tdi_view_give(out, camera.centre);
    tdi_view_give(out + 2, camera.size);
    out[4] = camera.angle;
    out[5] = td_camera_scale(camera, td_canvas_size(canvas));
}

// These need not wait for the circles.

static td_Canvas *canvas_as_it_is(tdi_Vm *vm) {
    return vm->view ? ((tdi_LuaView *)vm->view)->canvas : NULL;
}

static void tdi_view_convert(tdi_Vm *vm, bool to_world, float x, float y, float *out) {
    const td_Canvas *canvas = canvas_as_it_is(vm);
    tdi_view_give(out, (to_world ? td_camera_to_world : td_camera_to_screen)(
                           td_canvas_camera(canvas), td_canvas_size(canvas), td_vec2(x, y)));
}

// Size and density.
static void tdi_view_screen(tdi_Vm *vm, float *out) {
    tdi_view_give(out, td_canvas_size(canvas_as_it_is(vm)));
    out[2] = td_canvas_density(canvas_as_it_is(vm));
}

static void tdi_view_counts(tdi_Vm *vm, td_DrawCounts *counts) {
    *counts = td_canvas_counts(canvas_as_it_is(vm));
}

static void tdi_view_look(tdi_Vm *vm, double entity, td_Look *look) {
    *look = td_look(canvas_as_it_is(vm), tdi_entity_from_lua(entity));
}

static bool tdi_view_set_look(tdi_Vm *vm, double entity, const td_Look *look) {
    return td_look_set(canvas_as_it_is(vm), tdi_entity_from_lua(entity), *look);
}

TDI_NATIVES(view_drawing) = {
    TDI_NATIVE(td_Canvas *, tdi_view_canvas, tdi_Vm *),
    TDI_NATIVE(bool, td_canvas_set_background, td_Canvas *, bool),
    TDI_NATIVE(bool, tdi_view_clear, tdi_Vm *, float, float, float, float),
    TDI_NATIVE(bool, tdi_view_circle, tdi_Vm *, float, float, float, float, float, float, float),
    TDI_NATIVE(bool, tdi_view_glow, tdi_Vm *, float, float, float, float, float, float, float),
    TDI_NATIVE(bool, tdi_view_ring, tdi_Vm *, float, float, float, float, float, float, float, float),
    TDI_NATIVE(bool, tdi_view_arc, tdi_Vm *, float, float, float, float, float, float, float, float, float,
               float),
    TDI_NATIVE(bool, tdi_view_line, tdi_Vm *, float, float, float, float, float, float, float, float, float),
    TDI_NATIVE(bool, tdi_view_box, tdi_Vm *, float, float, float, float, float, float, float, float, float,
               float, float, float),
    TDI_NATIVE(bool, tdi_view_text, tdi_Vm *, const char *, float, float, float, int, bool, float, float, float,
               float),
    TDI_NATIVE(bool, tdi_view_measure, tdi_Vm *, const char *, float, bool, float *),
    TDI_NATIVE(bool, tdi_view_set_space, tdi_Vm *, int),
    TDI_NATIVE(bool, tdi_view_set_blend, tdi_Vm *, int),
    TDI_NATIVE(bool, tdi_view_set_camera, tdi_Vm *, float, float, float, float, float),
    TDI_NATIVE(void, tdi_view_camera, tdi_Vm *, float *),
    TDI_NATIVE(void, tdi_view_convert, tdi_Vm *, bool, float, float, float *),
    TDI_NATIVE(void, tdi_view_screen, tdi_Vm *, float *),
    TDI_NATIVE(void, tdi_view_counts, tdi_Vm *, td_DrawCounts *),
    TDI_NATIVE(void, tdi_view_look, tdi_Vm *, double, td_Look *),
    TDI_NATIVE(bool, tdi_view_set_look, tdi_Vm *, double, const td_Look *),
    {0},
};
