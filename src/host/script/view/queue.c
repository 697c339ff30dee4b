// Draws the shapes that Lua has queued.
#include "host/script/view/state.h"

#include "tandem/draw.h"
#include "view/scene/scene.h"

#define MAX_WAITING_CIRCLES (1 << 17)

static bool draw_shape(td_Canvas *canvas, const tdi_QueuedShape *shape) {
    const float *n = shape->numbers;
    switch (shape->kind) {
    case TDI_QUEUED_CIRCLE:
        return td_draw_circle(canvas, shape->at, n[0], shape->colour);
    case TDI_QUEUED_GLOW:
        return td_draw_glow(canvas, shape->at, n[0], shape->colour);
    case TDI_QUEUED_RING:
        return td_draw_ring(canvas, shape->at, n[0], n[1], shape->colour);
    case TDI_QUEUED_ARC:
        return td_draw_arc(canvas, shape->at, n[0], n[1], n[2], n[3], shape->colour);
    case TDI_QUEUED_LINE:
        return td_draw_line(canvas, shape->at, td_vec2(n[0], n[1]), n[2], shape->colour);
    default:
        return td_draw_boxes(
            canvas, &(td_DrawBox){shape->at, {n[0], n[1]}, shape->colour, n[2], n[3], n[4], n[5]}, 1);
    }
}

static void draw_circles(tdi_LuaView *view) {
    if (view->circles.count)
        tdi_scene_flush_circles(view->canvas, &view->circles);
}

// Circles at the end wait for more, since one large call is the cheapest.
static void drain(tdi_LuaView *view, tdi_ShapeQueue *queue) {
    for (const tdi_QueuedShape *shape = queue->shapes; shape < queue->shapes + queue->count; shape++) {
        if (shape->kind == TDI_QUEUED_CIRCLE && view->circles.count < MAX_WAITING_CIRCLES &&
            td_array_push(&view->circles, &(td_DrawCircle){shape->at, shape->numbers[0], shape->colour}))
            continue;
        draw_circles(view);
        draw_shape(view->canvas, shape);
    }
    queue->count = 0;
}

td_Canvas *tdi_view_canvas(tdi_Vm *vm) {
    tdi_LuaView *view = vm->view;
    if (!view)
        return NULL;
    if (view->queue)
        drain(view, view->queue);
    draw_circles(view);
    return view->canvas;
}

static void tdi_view_use_queue(tdi_Vm *vm, tdi_ShapeQueue *queue) {
    ((tdi_LuaView *)vm->view)->queue = queue;
}

static void tdi_view_drain(tdi_Vm *vm) {
    drain(vm->view, ((tdi_LuaView *)vm->view)->queue);
}

static bool tdi_view_draw_now(tdi_Vm *vm, const tdi_QueuedShape *shape) {
    return draw_shape(tdi_view_canvas(vm), shape);
}

TDI_NATIVES(view_queue) = {
    TDI_NATIVE(td_Canvas *, tdi_view_canvas, tdi_Vm *),
    TDI_NATIVE(void, tdi_view_use_queue, tdi_Vm *, tdi_ShapeQueue *),
    TDI_NATIVE(void, tdi_view_drain, tdi_Vm *),
    TDI_NATIVE(bool, tdi_view_draw_now, tdi_Vm *, const tdi_QueuedShape *),
    {0},
};
