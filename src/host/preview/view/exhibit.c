#include "host/preview/view/exhibit.h"

#include "base/assets/kinds/image.h"
#include "base/assets/kinds/map_layout.h"
#include "base/assets/kinds/sheet.h"
#include "sim/scene/tools.h"
#include "tandem/animation.h"
#include "tandem/clock.h"
#include "tandem/draw.h"
#include "tandem/image.h"
#include "tandem/query.h"
#include "tandem/shape.h"
#include "tandem/text.h"
#include "tandem/tilemap.h"
#include "tandem/world.h"
#include "view/scene/scene.h"

#include <math.h>
#include <stdio.h>

#define CHECK_SIZE 12 // screen units
#define MAX_LABELS 500

static const td_Query placed = {{{TD_TRANSFORM, TD_WITH}}};
static const td_Colour mark_colour = {1, 0.85f, 0.3f, 0.9f};

static void include_box(tdi_Exhibit *exhibit, const td_Transform *pose, td_Vec2 low, td_Vec2 high) {
    td_Affine place = td_affine_from_pose(pose->position, pose->angle, pose->scale);
    for (int i = 0; i < 4; i++) {
        td_Vec2 corner = td_affine_point(place, td_vec2(i % 2 ? low.x : high.x, i / 2 ? low.y : high.y));
        exhibit->low = td_vec2(td_minf(exhibit->low.x, corner.x), td_minf(exhibit->low.y, corner.y));
        exhibit->high = td_vec2(td_maxf(exhibit->high.x, corner.x), td_maxf(exhibit->high.y, corner.y));
    }
}

static const void *load(const tdi_Exhibit *exhibit, td_Asset id, td_AssetKind kind) {
    const tdi_Asset *asset = tdi_assets_need((td_Assets *)td_world_assets(exhibit->world), id, kind);
    return asset ? asset->bytes : NULL;
}

static td_Vec2 size_of(const tdi_Exhibit *exhibit, const td_Sprite *sprite) {
    const td_Assets *assets = td_world_assets(exhibit->world);
    const tdi_Sheet *sheet = load(exhibit, sprite->image, TD_ASSET_SHEET);
    if (sprite->size.x > 0 && sprite->size.y > 0)
        return sprite->size;
    if (sheet)
        return td_vec2_scale(td_vec2((float)sheet->width, (float)sheet->height), 1 / sheet->pixels_per_metre);
    return td_asset_kind(assets, sprite->image) == TD_ASSET_IMAGE ? td_image_world_size(assets, sprite->image)
                                                                  : td_vec2(1, 1);
}

static void include_entity(tdi_Exhibit *exhibit, td_Entity entity) {
    const td_Transform *pose = td_world_transform(exhibit->world, entity);
    const td_Sprite *sprite = td_get(exhibit->world, entity, TD_SPRITE);
    const td_Shape *shape = td_get(exhibit->world, entity, TD_SHAPE);
    const td_TileMap *tiles = td_get(exhibit->world, entity, TD_TILE_MAP);
    const tdi_Map *map = tiles ? load(exhibit, tiles->map, TD_ASSET_MAP) : NULL;
    td_Vec2 half = !shape                        ? td_vec2(0, 0)
                   : shape->kind == TD_SHAPE_BOX ? td_vec2_scale(shape->size, 0.5f)
                                                 : td_vec2(shape->radius, shape->radius);
    include_box(exhibit, pose, td_vec2_scale(half, -1), half);
    if (sprite) {
        td_Vec2 size = size_of(exhibit, sprite), low = td_vec2_mul(size, td_vec2_scale(sprite->pivot, -1));
        include_box(exhibit, pose, low, td_vec2_add(low, size));
    }
    if (map) {
        tdi_PixelBox box =
            map->is_infinite ? tdi_map_bounds(map, tdi_map_cells(map)) : tdi_map_picture_bounds(map);
        td_Vec2 scale = {1 / map->pixels_per_metre, -1 / map->pixels_per_metre};
        include_box(exhibit, pose, td_vec2_mul(box.low, scale), td_vec2_mul(box.high, scale));
    }
}

static void include_batch(td_World *world, const td_Batch *batch) {
    (void)world;
    for (int i = 0; i < batch->count; i++)
        include_entity(batch->user, batch->entities[i]);
}

static td_Entity spawn(td_World *world, td_Type component, const void *value) {
    td_Entity entity = td_spawn(world, 0);
    return entity && td_add(world, entity, TD_TRANSFORM, NULL) && td_add(world, entity, component, value)
               ? entity
               : 0;
}

static bool spawn_sheet(tdi_Exhibit *exhibit, const td_Sprite *sprite, int choice) {
    const tdi_Sheet *sheet = load(exhibit, sprite->image, TD_ASSET_SHEET);
    td_Entity entity = sheet ? spawn(exhibit->world, TD_SPRITE, sprite) : 0;
    if (!entity)
        return false;
    int count = (int)sheet->tags.count + 1, index = (choice % count + count) % count;
    const char *tag =
        index ? TDI_SLICE_AT(char, sheet, TDI_SLICE_AT(tdi_SheetTag, sheet, sheet->tags)[index - 1].name)
              : NULL;
    td_Animation animation = td_animation_defaults();
    animation.tag = tag ? td_id(tag) : 0;
    animation.mode = TD_PLAY_LOOP;
    snprintf(exhibit->caption, sizeof exhibit->caption, "%d by %d, %u frames, %d tags: playing %.100s",
             sheet->width, sheet->height, sheet->frames.count, count - 1, tag ? tag : "all");
    return td_add(exhibit->world, entity, TD_ANIMATION, &animation);
}

static bool spawn_map(tdi_Exhibit *exhibit, td_Asset id, bool hides_objects) {
    const tdi_Map *map = load(exhibit, id, TD_ASSET_MAP);
    if (!map)
        return false;
    snprintf(exhibit->caption, sizeof exhibit->caption, "%d by %d cells of %d by %d, %u layers", map->width,
             map->height, map->tile_width, map->tile_height, map->layers.count);
    if (!hides_objects && tdi_assets_entry(td_world_assets(exhibit->world), tdi_asset_part(id, "scene")))
        return tdi_scene_preview(exhibit->world, id);
    td_Entity entity = spawn(exhibit->world, TD_TILE_MAP, NULL);
    if (entity)
        ((td_TileMap *)td_get_mut(exhibit->world, entity, TD_TILE_MAP))->map = id;
    return entity;
}

static bool spawn_subject(tdi_Exhibit *exhibit, const tdi_Subject *subject, int tag, bool hides_objects) {
    td_Sprite sprite = td_sprite_defaults();
    sprite.image = subject->id;
    if (subject->kind == TD_ASSET_SHEET)
        return spawn_sheet(exhibit, &sprite, tag);
    if (subject->kind == TD_ASSET_MAP)
        return spawn_map(exhibit, subject->id, hides_objects);
    if (subject->kind == TD_ASSET_SCENE) {
        bool loaded = tdi_scene_preview(exhibit->world, subject->id);
        snprintf(exhibit->caption, sizeof exhibit->caption, "%d entities", td_entity_count(exhibit->world));
        return loaded;
    }
    const tdi_ImageNote *note = tdi_image_note(tdi_assets_entry(subject->assets, subject->id));
    snprintf(exhibit->caption, sizeof exhibit->caption, "%d by %d, %s", note->width, note->height,
             note->is_smooth ? "smooth" : "pixel art");
    return spawn(exhibit->world, TD_SPRITE, &sprite);
}

bool tdi_exhibit_open(tdi_Exhibit *exhibit, const tdi_Subject *subject, int tag, bool hides_objects) {
    td_WorldOptions options = td_world_defaults();
    options.assets = subject->assets;
    options.undo_interval = 0;
    *exhibit = (tdi_Exhibit){td_world_create(&options), .low = {INFINITY, INFINITY},
                             .high = {-INFINITY, -INFINITY}, .moves = subject->kind != TD_ASSET_IMAGE};
    exhibit->past = exhibit->world ? td_past_create(exhibit->world) : NULL;
    static const td_Type shown[] = {TD_TRANSFORM, TD_SHAPE, TD_SPRITE, TD_TILE_MAP, TD_MAP_OBJECT};
    bool ok = exhibit->past && td_animation_install(exhibit->world);
    for (int i = 0; i < TD_COUNT(shown); i++)
        ok = ok && td_past_watch(exhibit->past, shown[i]);
    if (!ok || !spawn_subject(exhibit, subject, tag, hides_objects) ||
        !td_query_each(exhibit->world, &placed, include_batch, exhibit))
        return false;
    if (!(exhibit->low.x < exhibit->high.x || exhibit->low.y < exhibit->high.y))
        include_box(exhibit, &(td_Transform){.scale = {1, 1}}, td_vec2(-1, -1), td_vec2(1, 1));
    return td_past_publish(exhibit->past);
}

void tdi_exhibit_close(tdi_Exhibit *exhibit) {
    td_past_destroy(exhibit->past);
    td_world_destroy(exhibit->world);
    *exhibit = (tdi_Exhibit){0};
}

bool tdi_exhibit_advance(tdi_Exhibit *exhibit, uint64_t milliseconds) {
    uint64_t due = exhibit->moves ? milliseconds * (uint64_t)td_tick_rate(exhibit->world) / 1000 : 0;
    for (uint64_t tick = td_tick(exhibit->world); tick < due; tick++)
        if (!td_world_step(exhibit->world) || !td_past_note_tick(exhibit->past, (int)(due - tick - 1)))
            return false;
    return td_past_publish(exhibit->past);
}

// Where the exhibit is, so that what is transparent shows.
static void draw_checks(const tdi_Exhibit *exhibit, td_Canvas *canvas) {
    td_Camera camera = td_canvas_camera(canvas);
    td_Vec2 screen = td_canvas_size(canvas);
    td_Vec2 low = td_camera_to_screen(camera, screen, td_vec2(exhibit->low.x, exhibit->high.y));
    td_Vec2 high = td_camera_to_screen(camera, screen, td_vec2(exhibit->high.x, exhibit->low.y));
    td_canvas_set_space(canvas, TD_SPACE_SCREEN);
    for (int y = 0; (float)y < screen.y; y += CHECK_SIZE) {
        for (int x = y / CHECK_SIZE % 2 * CHECK_SIZE; (float)x < screen.x; x += 2 * CHECK_SIZE) {
            td_Vec2 from = {td_maxf((float)x, low.x), td_maxf((float)y, low.y)};
            td_Vec2 to = {td_minf((float)x + CHECK_SIZE, high.x), td_minf((float)y + CHECK_SIZE, high.y)};
            if (from.x < to.x && from.y < to.y)
                td_draw_box(canvas, td_vec2_lerp(from, to, 0.5f), td_vec2_sub(to, from), 0,
                            td_colour(1, 1, 1, 0.08f));
        }
    }
    td_canvas_set_space(canvas, TD_SPACE_WORLD);
}

typedef struct Marker {
    const tdi_Exhibit *exhibit;
    td_Canvas *canvas;
    float pixel; // metres
    int labels;
} Marker;

static void draw_mark(Marker *marker, td_Vec2 centre, td_Vec2 size, float angle, const char *name) {
    float least = 6 * marker->pixel;
    size = td_vec2(td_maxf(td_absf(size.x), least), td_maxf(td_absf(size.y), least));
    td_draw_boxes(marker->canvas, &(td_DrawBox){centre, size, mark_colour, angle, .outline = marker->pixel},
                  1);
    if (name && *name && marker->labels++ < MAX_LABELS)
        td_draw_text(marker->canvas, name, td_vec2(centre.x, centre.y + size.y / 2 + 18 * marker->pixel),
                     (td_TextStyle){16 * marker->pixel, mark_colour, TD_ALIGN_CENTRE});
}

static void mark_batch(td_World *world, const td_Batch *batch) {
    Marker *marker = batch->user;
    for (int i = 0; i < batch->count; i++) {
        const td_Transform *pose = td_world_transform(world, batch->entities[i]);
        const td_MapObject *object = td_get(world, batch->entities[i], TD_MAP_OBJECT);
        const td_Sprite *sprite = td_get(world, batch->entities[i], TD_SPRITE);
        const tdi_Sheet *sheet = sprite ? load(marker->exhibit, sprite->image, TD_ASSET_SHEET) : NULL;
        if (object && !sprite)
            draw_mark(marker, pose->position, object->size, pose->angle, td_text(&object->name));
        for (uint32_t k = 0; sheet && k < sheet->slices.count; k++) {
            const tdi_SheetSlice *given = TDI_SLICE_AT(tdi_SheetSlice, sheet, sheet->slices) + k;
            td_Slice slice;
            if (td_sprite_slice(world, sprite, given->id, &slice) && slice.size.x > 0)
                draw_mark(marker,
                          td_affine_point(td_affine_from_pose(pose->position, pose->angle, pose->scale),
                                          slice.centre),
                          td_vec2_mul(slice.size, pose->scale), pose->angle,
                          TDI_SLICE_AT(char, sheet, given->name));
        }
    }
}

void tdi_exhibit_draw(const tdi_Exhibit *exhibit, td_Canvas *canvas, bool marks) {
    draw_checks(exhibit, canvas);
    tdi_scene_begin(canvas, exhibit->past, 1);
    Marker marker = {exhibit, canvas, 1 / td_camera_scale(td_canvas_camera(canvas), td_canvas_size(canvas))};
    if (marks) {
        td_draw_physics(canvas, TD_SHOW_COLLIDERS);
        td_query_each(exhibit->world, &placed, mark_batch, &marker);
    }
    tdi_scene_end(canvas);
}
