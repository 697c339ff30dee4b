// Entities that draw themselves.
#include "tandem/draw.h"
#include "view/render/canvas.h"
#include "view/scene/order.h"
#include "view/tilemap/draw.h"

#define POSES_AT_ONCE 256
#define HALO_STRENGTH 0.6f // of the shape's colour, well inside its edge

static td_Colour colour_of(const td_Shape *shape, const td_Look *look) {
    td_Colour own = shape->colour, tint = look->tint;
    float share = td_clampf(tint.a, 0, 1);
    return td_colour(td_lerpf(own.r, tint.r, share), td_lerpf(own.g, tint.g, share),
                     td_lerpf(own.b, tint.b, share), own.a * look->opacity);
}

// A circle is a box that is all corners, so scaled unevenly it is a capsule.
static td_DrawBox box_of(const td_Shape *shape, const td_Transform *pose, const td_Look *look) {
    td_Vec2 scale = {td_absf(pose->scale.x * look->scale.x), td_absf(pose->scale.y * look->scale.y)};
    bool round = shape->kind == TD_SHAPE_CIRCLE;
    td_Vec2 size = round ? td_vec2(2 * shape->radius, 2 * shape->radius) : shape->size;
    return (td_DrawBox){.centre = td_vec2_add(pose->position, look->offset),
                        .size = td_vec2_mul(size, scale),
                        .colour = colour_of(shape, look),
                        .angle = pose->angle + look->angle,
                        .corner = (round ? shape->radius : shape->corner) * td_minf(scale.x, scale.y)};
}

static void draw_halo(td_Canvas *canvas, td_DrawBox box, float reach) {
    box.colour.a *= HALO_STRENGTH;
    box.blur = 2 * reach;
    canvas->blend = TD_BLEND_ADD;
    td_draw_boxes(canvas, &box, 1);
    canvas->blend = TD_BLEND_OVER;
}

// One bad circle would have a bulk call refuse all the others.
static bool is_plain_circle(const td_Shape *shape, const td_DrawBox *box) {
    td_Colour colour = box->colour;
    float sum = box->centre.x + box->centre.y + box->corner + colour.r + colour.g + colour.b + colour.a;
    return shape->kind == TD_SHAPE_CIRCLE && box->size.x == box->size.y && !(shape->glow > 0) &&
           box->corner >= 0 && sum - sum == 0;
}

static void draw_shape(td_Canvas *canvas, const td_Shape *shape, const td_Transform *pose,
                       const td_Look *look) {
    td_DrawBox box = box_of(shape, pose, look);
    if (is_plain_circle(shape, &box) &&
        td_array_push(&canvas->scene.circles, &(td_DrawCircle){box.centre, box.corner, box.colour}))
        return;
    tdi_scene_flush_circles(canvas, &canvas->scene.circles);
    if (shape->glow > 0)
        draw_halo(canvas, box, shape->glow);
    td_draw_boxes(canvas, &box, 1);
}

static void draw_entity(td_Canvas *canvas, const tdi_Drawn *drawn, const td_Transform *pose,
                        const td_Look *look) {
    tdi_DrawnKind kind = tdi_drawn_kind(drawn);
    if (kind == TDI_DRAWN_SHAPE) {
        draw_shape(canvas, drawn->shape, pose, look);
        return;
    }
    if (canvas->scene.circles.count)
        tdi_scene_flush_circles(canvas, &canvas->scene.circles);
    if (kind == TDI_DRAWN_MAP_LAYER)
        tdi_maps_draw_layer(canvas, drawn->entity, drawn->map_layer, pose, look);
    else
        tdi_draw_sprite(canvas, drawn->sprite, pose, look);
}

static void draw_some(td_Canvas *canvas, const tdi_Drawn *drawn, int count) {
    const tdi_Scene *scene = &canvas->scene;
    td_Entity entities[POSES_AT_ONCE] = {0};
    td_Transform poses[POSES_AT_ONCE];
    for (int i = 0; i < count; i++)
        entities[i] = drawn[i].entity;
    if (!td_past_blend(scene->past, entities, count, scene->alpha, poses))
        return;
    td_Look plain = td_look_defaults();
    for (int i = 0; i < count; i++) {
        const td_Look *look = scene->looks.keys.count ? td_hash_map_get(&scene->looks, &entities[i]) : NULL;
        if (scene->has_parallax && tdi_drawn_kind(&drawn[i]) != TDI_DRAWN_MAP_LAYER)
            poses[i].position = td_vec2_add(poses[i].position, tdi_map_object_lag(canvas, entities[i]));
        if (!look || !look->hidden)
            draw_entity(canvas, &drawn[i], &poses[i], look ? look : &plain);
    }
}

void tdi_scene_draw_entities(td_Canvas *canvas) {
    tdi_Scene *scene = &canvas->scene;
    scene->is_due = false;
    td_array_resize(&scene->order, 0);
    if (!tdi_maps_list_layers(canvas) || !tdi_scene_order(scene) || !scene->order.count)
        return;
    td_Space space = canvas->space;
    td_Blend blend = canvas->blend;
    td_canvas_set_space(canvas, TD_SPACE_WORLD);
    canvas->blend = TD_BLEND_OVER;
    for (int first = 0; first < scene->order.count; first += POSES_AT_ONCE) {
        int left = scene->order.count - first;
        draw_some(canvas, (tdi_Drawn *)scene->order.items + first,
                  left < POSES_AT_ONCE ? left : POSES_AT_ONCE);
    }
    tdi_scene_flush_circles(canvas, &scene->circles);
    td_canvas_set_space(canvas, space);
    canvas->blend = blend;
}
