#include "view/tilemap/draw.h"

#include "base/assets/manager.h"
#include "tandem/clock.h"
#include "tandem/query.h"
#include "view/scene/order.h"
#include "view/tilemap/layer.h"

// False while it is loading, and if it cannot be loaded.
static bool peek_map(const td_Canvas *canvas, td_Asset map, const tdi_TileEdits *edits,
                     tdi_Tilemap *tilemap) {
    const tdi_Asset *asset;
    if (!map || tdi_assets_peek(canvas->assets, map, TD_ASSET_MAP, &asset) != TDI_ASSET_READY)
        return false;
    *tilemap = tdi_tilemap(asset, edits);
    return true;
}

static bool peek_entity(const td_Canvas *canvas, td_Entity entity, tdi_Tilemap *tilemap) {
    const td_World *world = td_past_latest(canvas->scene.past);
    const td_TileMap *component = td_get(world, entity, TD_TILE_MAP);
    return peek_map(canvas, component->map, tdi_store_get(world->store, entity, tdi_tile_edits_type(world)),
                    tilemap);
}

static bool list_layers(td_Canvas *canvas, td_Entity entity, const td_TileMap *component) {
    tdi_Tilemap tilemap;
    if (!peek_entity(canvas, entity, &tilemap))
        return true;
    for (int i = 0; i < (int)tilemap.map->layers.count; i++) {
        const tdi_MapLayer *layer = tdi_map_layer(tilemap.map, i);
        if (layer->kind != TDI_LAYER_OBJECTS && tdi_tilemap_shows(&tilemap, i) &&
            !tdi_scene_add_map_layer(&canvas->scene, entity, tdi_layer_depth(component, layer), i))
            return false;
    }
    return true;
}

bool tdi_maps_list_layers(td_Canvas *canvas) {
    const td_World *world = td_past_latest(canvas->scene.past);
    td_Query query = {{td_read(TD_TILE_MAP), td_with(TD_TRANSFORM)}};
    tdi_map_cache_age(canvas);
    for (td_Batch batch; world->access[TD_TILE_MAP] && td_query_next(world, &query, &batch);)
        for (int i = 0; i < batch.count; i++)
            if (!list_layers(canvas, batch.entities[i],
                             (const td_TileMap *)td_column(&batch, TD_TILE_MAP) + i))
                return false;
    return true;
}

static td_Colour product(td_Colour a, td_Colour b) {
    return td_colour(a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a);
}

// `strength` is that of the parallax. Fills in the mapping, and the layer's own colour. False if nothing of
// it can be seen.
static bool aim(tdi_LayerView *view, const td_Transform *pose, float strength) {
    const td_Canvas *canvas = view->canvas;
    const tdi_Map *map = view->tilemap.map;
    const tdi_MapLayer *layer = tdi_map_layer(map, view->layer);
    const td_Vec2 pixel = {pose->scale.x / map->pixels_per_metre, -pose->scale.y / map->pixels_per_metre};
    const td_Affine to_world = td_affine_from_pose(td_vec2(0, 0), pose->angle, pixel);
    td_Affine from_world, from_screen;
    view->to_screen = td_affine_mul((td_Affine){canvas->to_pixels.x, canvas->to_pixels.y}, to_world);
    if (!td_affine_invert(to_world, &from_world) || !td_affine_invert(view->to_screen, &from_screen))
        return false;
    const td_Vec2 half = td_vec2_scale(canvas->pixels, 0.5f);
    const td_Vec2 off_centre = td_affine_vector(from_screen, td_vec2_sub(half, canvas->to_pixels.origin));
    const double dx = (double)canvas->anchor.x - pose->position.x,
                 dy = (double)canvas->anchor.y - pose->position.y;
    const double x = from_world.x.x * dx + from_world.y.x * dy + off_centre.x;
    const double y = from_world.x.y * dx + from_world.y.y * dy + off_centre.y;
    const td_Vec2 lag = td_vec2_scale(td_vec2_sub(td_vec2(1, 1), layer->parallax), strength);
    view->centre_x = x - layer->offset.x - lag.x * (x - map->parallax_origin.x);
    view->centre_y = y - layer->offset.y - lag.y * (y - map->parallax_origin.y);
    view->reach = td_vec2(td_absf(from_screen.x.x) * half.x + td_absf(from_screen.y.x) * half.y + 1,
                          td_absf(from_screen.x.y) * half.x + td_absf(from_screen.y.y) * half.y + 1);
    view->colour = product(view->colour, layer->tint);
    view->colour.a *= layer->opacity;
    const double sum = view->centre_x + view->centre_y + view->reach.x + view->reach.y + view->colour.r +
                       view->colour.g + view->colour.b;
    return view->colour.a > 0 && sum - sum == 0;
}

static void draw_layer(tdi_LayerView *view, const td_Transform *pose, float strength) {
    const tdi_MapLayer *layer = tdi_map_layer(view->tilemap.map, view->layer);
    if (!aim(view, pose, strength))
        return;
    if (layer->kind == TDI_LAYER_TILES)
        tdi_layer_draw_tiles(view);
    else if (layer->kind == TDI_LAYER_IMAGE)
        tdi_layer_draw_image(view);
}

void tdi_maps_draw_layer(td_Canvas *canvas, td_Entity entity, int layer, const td_Transform *pose,
                         const td_Look *look) {
    const td_World *world = td_past_latest(canvas->scene.past);
    const td_TileMap *component = td_get(world, entity, TD_TILE_MAP);
    td_Colour shade = td_colour_lerp(td_colour(1, 1, 1, 1), look->tint, td_clampf(look->tint.a, 0, 1));
    shade.a = look->opacity;
    tdi_LayerView view = {canvas, .entity = entity, .layer = layer,
                          .milliseconds = (uint64_t)(td_clock_time(world) * 1000 + 0.5),
                          .colour = product(component->tint, shade)};
    const td_Transform posed = {.position = td_vec2_add(pose->position, look->offset),
                                .angle = pose->angle + look->angle,
                                .scale = td_vec2_mul(pose->scale, look->scale)};
    if (peek_entity(canvas, entity, &view.tilemap))
        draw_layer(&view, &posed, component->parallax);
}

td_Vec2 tdi_map_object_lag(const td_Canvas *canvas, td_Entity entity) {
    const td_World *world = td_past_latest(canvas->scene.past);
    const td_MapObject *object = td_get(world, entity, TD_MAP_OBJECT);
    const bool lags = object && (object->parallax.x != 1 || object->parallax.y != 1);
    const td_TileMap *component =
        lags && world->access[TD_TILE_MAP] ? td_get(world, object->map, TD_TILE_MAP) : NULL;
    tdi_Tilemap tilemap;
    td_Transform pose;
    if (!component || !td_has(world, object->map, TD_TRANSFORM) ||
        !peek_map(canvas, component->map, NULL, &tilemap) ||
        !td_past_blend(canvas->scene.past, &object->map, 1, canvas->scene.alpha, &pose))
        return td_vec2(0, 0);
    const float metre = tilemap.map->pixels_per_metre;
    const td_Vec2 origin =
        td_vec2_mul(tilemap.map->parallax_origin, td_vec2(pose.scale.x / metre, -pose.scale.y / metre));
    const td_Vec2 camera = td_vec2_rotate(td_vec2_sub(canvas->camera.centre, pose.position), -pose.angle);
    const td_Vec2 lag = td_vec2_scale(td_vec2_sub(td_vec2(1, 1), object->parallax), component->parallax);
    return td_vec2_rotate(td_vec2_mul(lag, td_vec2_sub(camera, origin)), pose.angle);
}
