#include "view/scene/cuts.h"

#include "base/assets/kinds/map_layout.h"
#include "base/assets/kinds/sheet.h"
#include "base/assets/manager.h"
#include "base/core/check.h"
#include "sim/sprite/measure.h"
#include "tandem/clock.h"
#include "tandem/sprite.h"
#include "view/assets/images.h"
#include "view/render/check.h"

#define NO_ASSET TDI_ASSET_ID_MASK // shows the placeholder

typedef struct Key {
    td_Asset image;
    int64_t frame;
} Key;

typedef struct Cut {
    bool is_shown;
    tdi_Picture picture;
    td_Vec2 source, source_size;
    tdi_PictureSource texels;
    td_Vec2 own_size;     // of the whole, in metres
    td_Vec2 centre, half; // of the source within the whole, from its top left corner, 0 to 1
} Cut;

void tdi_cuts_init(tdi_Cuts *cuts, td_Allocator *allocator) {
    *cuts = (tdi_Cuts){.found = td_hash_map(allocator, sizeof(Key), sizeof(Cut)),
                       .sheets = td_hash_map(allocator, sizeof(td_Asset), sizeof(uint64_t))};
}

void tdi_cuts_begin(tdi_Cuts *cuts) {
    if (cuts->found.keys.count)
        td_hash_map_clear(&cuts->found);
    for (int i = cuts->sheets.keys.count - 1; i >= 0; i--) {
        td_Asset sheet = ((const td_Asset *)cuts->sheets.keys.items)[i];
        if (((const uint64_t *)cuts->sheets.values.items)[i] != cuts->frame)
            td_hash_map_remove(&cuts->sheets, &sheet);
    }
    cuts->frame++;
}

static Cut cut_picture(td_Canvas *canvas, td_Asset image) {
    Cut cut = {.centre = {0.5f, 0.5f}, .half = {0.5f, 0.5f}};
    cut.is_shown = tdi_canvas_picture(canvas, image, &cut.picture);
    if (cut.is_shown) {
        cut.source_size = cut.picture.size;
        cut.own_size = td_vec2_scale(cut.picture.size, 1 / cut.picture.pixels_per_metre);
    }
    return cut;
}

// Asking for all its frames brings them to the GPU before their turn, and keeps them there.
static void use_sheet(td_Canvas *canvas, td_Asset id, const tdi_Sheet *sheet) {
    tdi_Cuts *cuts = &canvas->scene.cuts;
    uint64_t *shown = td_hash_map_put(&cuts->sheets, &id, NULL);
    if (!shown || *shown == cuts->frame)
        return;
    *shown = cuts->frame;
    tdi_Picture picture;
    for (int i = 0; i < (int)sheet->frames.count; i++)
        if (tdi_sheet_frame(sheet, i)->picture)
            tdi_canvas_picture(canvas, tdi_sheet_frame(sheet, i)->picture, &picture);
}

// Any frame that has arrived is better than a blink.
static Cut cut_frame(td_Canvas *canvas, td_Asset id, const tdi_Sheet *sheet, int index) {
    const tdi_SheetFrame *frames = tdi_sheet_frame(sheet, 0), *frame = tdi_sheet_frame(sheet, index);
    Cut cut = frame->picture ? cut_picture(canvas, frame->picture) : (Cut){0};
    use_sheet(canvas, id, sheet);
    if (!frame->picture)
        return cut;
    for (uint32_t tried = 1; !cut.is_shown && tried < sheet->frames.count; tried++) {
        frame = frame == frames ? frames + sheet->frames.count - 1 : frame - 1;
        if (frame->picture)
            cut = cut_picture(canvas, frame->picture);
    }
    td_Vec2 whole = {(float)sheet->width, (float)sheet->height};
    td_Vec2 size = cut.picture.is_placeholder ? td_vec2((float)frame->area.width, (float)frame->area.height)
                                              : cut.source_size;
    cut.own_size = td_vec2_scale(whole, 1 / sheet->pixels_per_metre);
    cut.half = td_vec2(size.x / 2 / whole.x, size.y / 2 / whole.y);
    cut.centre =
        td_vec2_add(td_vec2((float)frame->area.x / whole.x, (float)frame->area.y / whole.y), cut.half);
    return cut;
}

static Cut cut_tile(td_Canvas *canvas, const tdi_Map *map, int number) {
    const tdi_MapTile *tile = tdi_map_tile(map, (uint32_t)number);
    if (!tile || !tile->width || !tile->height)
        return cut_picture(canvas, NO_ASSET);
    double seconds = canvas->scene.past ? td_clock_time(td_past_latest(canvas->scene.past)) : 0;
    const tdi_MapTile *shown = tdi_map_frame(map, tile, (uint64_t)(seconds * 1000 + 0.5));
    Cut cut = cut_picture(canvas, shown->image);
    if (!cut.is_shown)
        cut = cut_picture(canvas, (shown = tile)->image);
    cut.source = td_vec2(shown->x, shown->y);
    cut.source_size = td_vec2(shown->width, shown->height);
    cut.own_size = td_vec2_scale(td_vec2(tile->width, tile->height), 1 / map->pixels_per_metre);
    return cut;
}

// A sheet that was on the screen and has been swapped is waited for: it is small, and a gap would be seen.
static Cut make_cut(td_Canvas *canvas, Key key) {
    const tdi_AssetEntry *entry = tdi_assets_entry(canvas->assets, key.image);
    if (!entry || (entry->kind != TD_ASSET_SHEET && entry->kind != TD_ASSET_MAP))
        return cut_picture(canvas, key.image);
    const tdi_Asset *asset = NULL;
    tdi_AssetState state = tdi_assets_peek(canvas->assets, key.image, entry->kind, &asset);
    if (state == TDI_ASSET_LOADING && td_hash_map_get(&canvas->scene.cuts.sheets, &key.image))
        asset = tdi_assets_need(canvas->assets, key.image, entry->kind);
    if (!asset)
        return state == TDI_ASSET_FAILED ? cut_picture(canvas, key.image) : (Cut){0};
    return entry->kind == TD_ASSET_SHEET ? cut_frame(canvas, key.image, asset->bytes, (int)key.frame)
                                         : cut_tile(canvas, asset->bytes, (int)key.frame);
}

static __attribute__((noinline)) const Cut *seek_cut(td_Canvas *canvas, Key key, int *place) {
    td_HashMap *found = &canvas->scene.cuts.found;
    const Cut *cut = td_hash_map_get(found, &key);
    if (!cut) {
        Cut made = make_cut(canvas, key);
        if (made.is_shown)
            made.texels = tdi_picture_source(&made.picture, made.source, made.source_size);
        cut = td_hash_map_put(found, &key, &made);
    }
    *place = cut ? (int)(cut - (const Cut *)found->values.items) : 0;
    return cut;
}

static const Cut *find_cut(td_Canvas *canvas, Key key) {
    const td_HashMap *found = &canvas->scene.cuts.found;
    int *guess = &canvas->scene.cuts.recent[(key.image + (uint64_t)key.frame) % TDI_RECENT_CUTS];
    const Key *keys = found->keys.items;
    if (*guess < found->keys.count && keys[*guess].image == key.image && keys[*guess].frame == key.frame)
        return (const Cut *)found->values.items + *guess;
    return seek_cut(canvas, key, guess);
}

// The look's tint takes its share from the picture's colours, and a silhouette in that tint is added.
static void paint(td_Canvas *canvas, const Cut *cut, tdi_PictureQuad *quad, td_Colour own,
                  const td_Look *look) {
    float share = td_clampf(look->tint.a, 0, 1), rest = 1 - share, alpha = own.a * look->opacity;
    quad->paint = tdi_canvas_paint(canvas, td_colour(own.r * rest, own.g * rest, own.b * rest, alpha), 1);
    tdi_picture_add(canvas, &cut->picture, quad);
    if (share == 0)
        return;
    quad->paint = tdi_canvas_paint(canvas, td_colour(look->tint.r, look->tint.g, look->tint.b, alpha), share);
    quad->paint.a = 0;
    quad->is_silhouette = true;
    td_DrawCounts counts = canvas->counts;
    tdi_picture_add(canvas, &cut->picture, quad);
    canvas->counts = counts;
}

void tdi_draw_sprite(td_Canvas *canvas, const td_Sprite *sprite, const td_Transform *pose,
                     const td_Look *look) {
    const Cut *cut = sprite->image ? find_cut(canvas, (Key){sprite->image, sprite->frame}) : NULL;
    if (!cut || !cut->is_shown)
        return;
    td_Vec2 scale = td_vec2_scale(td_vec2_mul(pose->scale, look->scale), canvas->scale);
    td_Vec2 size = td_vec2_mul(tdi_sprite_size(sprite, cut->own_size), scale);
    td_Vec2 offset = tdi_sprite_point(sprite, size, cut->centre), half = td_vec2_mul(cut->half, size);
    td_Vec2 right = tdi_canvas_direction(canvas, pose->angle + look->angle), down = {-right.y, right.x};
    td_Vec2 origin = tdi_canvas_point(canvas, td_vec2_add(pose->position, look->offset));
    tdi_PictureQuad quad = {
        .centre = tdi_box_point(origin, right, td_vec2(offset.x, -offset.y)),
        .half_x = td_vec2_scale(right, sprite->flip_x ? -half.x : half.x),
        .half_y = td_vec2_scale(down, sprite->flip_y ? -half.y : half.y),
        .source = cut->source,
        .source_size = cut->source_size,
        .known = &cut->texels,
    };
    td_Colour tint = sprite->tint;
    float sum = (size.x + size.y) + ((tint.r + tint.g) + (tint.b + tint.a));
    if (sum - sum == 0)
        paint(canvas, cut, &quad, tint, look);
}

bool td_draw_frame(td_Canvas *canvas, const td_Sprite *sprite, td_Transform pose) {
    const tdi_Place place = {__func__};
    if (!tdi_canvas_prepare(canvas, __func__) || !TDI_GIVEN(sprite) ||
        !tdi_check_length(&place, "size.x", sprite->size.x) ||
        !tdi_check_length(&place, "size.y", sprite->size.y) ||
        !tdi_check_point(&place, "pivot", sprite->pivot) || !tdi_check_colour(&place, "tint", sprite->tint) ||
        !tdi_check_point(&place, "position", pose.position) ||
        !tdi_check_finite(&place, "angle", pose.angle) || !tdi_check_point(&place, "scale", pose.scale))
        return false;
    td_Look look = td_look_defaults();
    tdi_draw_sprite(canvas, sprite, &pose, &look);
    return true;
}
