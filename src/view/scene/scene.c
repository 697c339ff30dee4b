// The scene's frames, and the looks that the view has set.
#include "view/render/canvas.h"
#include "view/render/check.h"

#include "tandem/draw.h"
#include "tandem/world.h"
#include "view/scene/order.h"
#include "view/scene/physics.h"

// Fewer circles than this are not worth the two draw calls that points cost among other shapes.
#define LEAST_BULK 64

void tdi_scene_init(tdi_Scene *scene, td_Allocator *allocator) {
    *scene = (tdi_Scene){.looks = td_hash_map(allocator, sizeof(td_Entity), sizeof(td_Look)),
                         .order = td_array(allocator, sizeof(tdi_Drawn)),
                         .shuffle = td_array(allocator, sizeof(tdi_Drawn)),
                         .circles = td_array(allocator, sizeof(td_DrawCircle)),
                         .forms = td_hash_map(allocator, sizeof(uint64_t), sizeof(tdi_ShownForm))};
    tdi_cuts_init(&scene->cuts, allocator);
}

void tdi_scene_forget_looks(td_Canvas *canvas) {
    td_hash_map_clear(&canvas->scene.looks);
}

void tdi_scene_show_physics(td_Canvas *canvas, uint32_t parts) {
    canvas->scene.physics_parts = parts;
}

void tdi_scene_begin(td_Canvas *canvas, const td_Past *past, float alpha) {
    tdi_Scene *scene = &canvas->scene;
    scene->past = past;
    scene->alpha = alpha;
    scene->frame++;
    scene->is_due = true;
    scene->in_background = false;
    if (scene->restores != td_past_restores(past))
        tdi_scene_forget_looks(canvas);
    scene->restores = td_past_restores(past);
}

static void forget_the_dead(tdi_Scene *scene) {
    const td_World *world = td_past_latest(scene->past);
    for (int i = scene->looks.keys.count - 1; i >= 0; i--) {
        td_Entity entity = ((const td_Entity *)scene->looks.keys.items)[i];
        if (!td_alive(world, entity))
            td_hash_map_remove(&scene->looks, &entity);
    }
}

void tdi_scene_end(td_Canvas *canvas) {
    if (canvas->scene.is_due)
        tdi_scene_draw_entities(canvas);
    if (canvas->scene.physics_parts)
        td_draw_physics(canvas, canvas->scene.physics_parts);
    tdi_scene_forget_forms(&canvas->scene);
    tdi_scene_draw_debug_shapes(canvas);
    forget_the_dead(&canvas->scene);
    canvas->scene.past = NULL;
}

void tdi_scene_flush_circles(td_Canvas *canvas, td_Array *circles) {
    const td_DrawCircle *items = circles->items;
    if (circles->count >= LEAST_BULK)
        td_draw_circles(canvas, items, circles->count);
    else
        for (int i = 0; i < circles->count; i++)
            td_draw_circle(canvas, items[i].centre, items[i].radius, items[i].colour);
    td_array_resize(circles, 0);
}

bool td_canvas_set_background(td_Canvas *canvas, bool background) {
    if (!tdi_canvas_check_frame(canvas, __func__))
        return false;
    canvas->scene.in_background = background;
    return true;
}

td_Look td_look_defaults(void) {
    return (td_Look){.scale = {1, 1}, .opacity = 1};
}

td_Look td_look(const td_Canvas *canvas, td_Entity entity) {
    const td_Look *look =
        tdi_canvas_check(canvas, __func__) ? td_hash_map_get(&canvas->scene.looks, &entity) : NULL;
    return look ? *look : td_look_defaults();
}

bool td_look_set(td_Canvas *canvas, td_Entity entity, td_Look look) {
    tdi_Place place = {__func__};
    return tdi_canvas_check(canvas, __func__) && tdi_check_colour(&place, "tint", look.tint) &&
           tdi_check_point(&place, "offset", look.offset) && tdi_check_point(&place, "scale", look.scale) &&
           tdi_check_finite(&place, "angle", look.angle) &&
           tdi_check_finite(&place, "opacity", look.opacity) &&
           (!entity || td_hash_map_put(&canvas->scene.looks, &entity, &look));
}
