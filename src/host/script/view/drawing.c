// Natives for the canvas: text, the camera and looks.
#include "host/script/view/state.h"

#include "tandem/draw.h"
#include "tandem/look.h"
#include "tandem/text.h"

static bool tdi_view_clear(tdi_Vm *vm, float r, float g, float b, float a) {
    return td_draw_clear(tdi_view_canvas(vm), td_colour(r, g, b, a));
}

static bool tdi_view_polygon(tdi_Vm *vm, const td_Vec2 *points, int count, float x, float y, float angle,
                             float r, float g, float b, float a) {
    return td_draw_polygon(tdi_view_canvas(vm), points, count, td_vec2(x, y), angle, td_colour(r, g, b, a));
}

static bool tdi_view_text(tdi_Vm *vm, const char *text, float x, float y, float size, int align, bool bold,
                          float r, float g, float b, float a) {
    return td_draw_text(tdi_view_canvas(vm), text, td_vec2(x, y),
                        (td_TextStyle){size, td_colour(r, g, b, a), align, bold});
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

// These need not wait for the queued shapes.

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
    return td_look_set(tdi_view_canvas(vm), tdi_entity_from_lua(entity), *look);
}

TDI_NATIVES(view_drawing) = {
    TDI_NATIVE(bool, td_canvas_set_background, td_Canvas *, bool),
    TDI_NATIVE(bool, td_draw_physics, td_Canvas *, uint32_t),
    TDI_NATIVE(bool, tdi_view_polygon, tdi_Vm *, const td_Vec2 *, int, float, float, float, float, float,
               float, float),
    TDI_NATIVE(bool, tdi_view_clear, tdi_Vm *, float, float, float, float),
    TDI_NATIVE(bool, tdi_view_text, tdi_Vm *, const char *, float, float, float, int, bool, float, float,
               float, float),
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
