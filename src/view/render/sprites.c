#include "view/render/sprites.h"

#include "base/core/check.h"
#include "tandem/sprite.h"
#include "view/assets/images.h"
#include "view/render/check.h"
#include "view/text/glyph_cache.h"

#include <inttypes.h>
#include <string.h>

typedef uint32_t Pixels __attribute__((vector_size(16)));
typedef uint16_t Parts __attribute__((vector_size(16)));

// Two bytes of each pixel, times its alpha over 255, to the nearest.
static Pixels weigh(Pixels pairs, Pixels alpha) {
    Parts product = (Parts)pairs * (Parts)(alpha | alpha << 16) + 128;
    return (Pixels)((product + (product >> 8)) >> 8);
}

static inline void premultiply_four(uint8_t *to, const uint8_t *from, size_t size) {
    Pixels four = {0};
    memcpy(&four, from, size);
    four = weigh(four & 0xff00ff, four >> 24) | weigh((four >> 8 & 0xff) | 0xff0000, four >> 24) << 8;
    memcpy(to, &four, size);
}

void tdi_premultiply(uint8_t *to, const uint8_t *from, size_t count) {
    size_t whole = count / 4 * sizeof(Pixels);
    for (size_t i = 0; i < whole; i += sizeof(Pixels))
        premultiply_four(to + i, from + i, sizeof(Pixels));
    premultiply_four(to + whole, from + whole, count % 4 * 4);
}

// The pixels pass through the batch's memory, as many rows at a time as fit.
static void upload(td_Canvas *canvas, tdi_GpuTexture texture, int width, int height, const uint8_t *pixels) {
    tdi_batch_flush(&canvas->batch);
    int step = (int)(TDI_BATCH_BYTES / 4 / (size_t)width);
    for (int y = 0; y < height; y += step) {
        int rows = height - y < step ? height - y : step;
        tdi_premultiply(canvas->batch.staged, pixels + (size_t)y * width * 4, (size_t)rows * width);
        tdi_gpu_texture_write(canvas->gpu, texture, 0, y, width, rows, canvas->batch.staged);
    }
}

static bool check_filter(const td_Canvas *canvas, const char *call, td_Filter filter) {
    return tdi_canvas_check(canvas, call) &&
           (filter == TD_FILTER_SMOOTH || filter == TD_FILTER_NEAREST ||
            td_error_set("%s: filter is %d; expected TD_FILTER_SMOOTH or TD_FILTER_NEAREST", call,
                         (int)filter));
}

td_Texture td_texture_create(td_Canvas *canvas, int width, int height, const uint8_t *pixels,
                             td_Filter filter) {
    if (!check_filter(canvas, __func__, filter) || !TDI_GIVEN(pixels))
        return 0;
    tdi_GpuTexture texture =
        tdi_gpu_texture_create(canvas->gpu, width, height, NULL, filter == TD_FILTER_SMOOTH);
    if (!texture.id)
        return td_error_set("%s: %s", __func__, td_error());
    upload(canvas, texture, width, height, pixels);
    return texture.id;
}

static bool find_texture(const td_Canvas *canvas, const char *call, td_Texture texture, td_Vec2 *size) {
    int width, height;
    bool ours = texture == canvas->picture.id || texture == tdi_glyph_atlas(canvas->glyphs).id;
    if (ours || !tdi_gpu_texture_size(canvas->gpu, (tdi_GpuTexture){texture}, &width, &height))
        return td_error_set("%s: texture %" PRIu64 " is null or destroyed; expected a live one", call,
                            texture);
    *size = td_vec2((float)width, (float)height);
    return true;
}

bool td_texture_write(td_Canvas *canvas, td_Texture texture, const uint8_t *pixels) {
    td_Vec2 size = {0, 0};
    if (!tdi_canvas_check(canvas, __func__) || !find_texture(canvas, __func__, texture, &size) ||
        !TDI_GIVEN(pixels))
        return false;
    upload(canvas, (tdi_GpuTexture){texture}, (int)size.x, (int)size.y, pixels);
    return true;
}

bool td_texture_destroy(td_Canvas *canvas, td_Texture texture) {
    td_Vec2 size;
    if (!tdi_canvas_check(canvas, __func__) || !find_texture(canvas, __func__, texture, &size))
        return false;
    if (canvas->batch.texture.id == texture)
        tdi_batch_flush(&canvas->batch);
    return tdi_gpu_release(canvas->gpu, texture);
}

td_Vec2 td_texture_size(const td_Canvas *canvas, td_Texture texture) {
    td_Vec2 size = {0, 0};
    if (tdi_canvas_check(canvas, __func__))
        find_texture(canvas, __func__, texture, &size);
    return size;
}

void tdi_sprite_add(td_Canvas *canvas, tdi_GpuTexture texture, td_Vec2 texture_size,
                    const tdi_SpriteQuad *sprite) {
    static const td_Vec2 corners[] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    td_Vec2 unmirrored = {td_absf(sprite->half.x), td_absf(sprite->half.y)};
    if (!tdi_canvas_admit(canvas, sprite->centre, tdi_box_reach(unmirrored, sprite->axis)))
        return;
    td_Vec2 texel = {1 / texture_size.x, 1 / texture_size.y};
    td_Vec2 half = td_vec2_mul(td_vec2_scale(sprite->source_size, 0.5f), texel);
    td_Vec2 middle = td_vec2_add(td_vec2_mul(sprite->source, texel), half);
    td_Vec2 safe = td_vec2_max(td_vec2_sub(half, td_vec2_scale(texel, 0.5f)), td_vec2(0, 0));
    tdi_SpriteVertex *quad = tdi_batch_add(&canvas->batch, TDI_BATCH_SPRITES, texture);
    for (int i = 0; i < 4; i++)
        quad[i] = (tdi_SpriteVertex){
            .position = tdi_box_point(sprite->centre, sprite->axis, td_vec2_mul(corners[i], sprite->half)),
            .texel = td_vec2_add(middle, td_vec2_mul(corners[i], half)),
            .low = td_vec2_sub(middle, safe),
            .high = td_vec2_add(middle, safe),
            .paint = sprite->paint,
        };
}

static bool check_part(const tdi_Place *place, const char *name, float value, float most) {
    return (value >= 0 && value <= most) ||
           tdi_refuse_number(place, name, "", value, "0 or more, with the whole part inside the picture");
}

static bool check_sprite(const tdi_Place *place, const td_DrawSprite *sprite, td_Vec2 texture_size) {
    return tdi_check_point(place, "centre", sprite->centre) && tdi_check_point(place, "size", sprite->size) &&
           tdi_check_colour(place, "tint", sprite->tint) && tdi_check_finite(place, "angle", sprite->angle) &&
           check_part(place, "source.x", sprite->source.x, texture_size.x) &&
           check_part(place, "source.y", sprite->source.y, texture_size.y) &&
           check_part(place, "source_size.x", sprite->source_size.x, texture_size.x - sprite->source.x) &&
           check_part(place, "source_size.y", sprite->source_size.y, texture_size.y - sprite->source.y);
}

static bool check_sprites(tdi_Place place, const td_DrawSprite *sprites, int count, td_Vec2 source_size) {
    if (!tdi_check_array(&place, sprites, count))
        return false;
    for (; place.index < count; place.index++)
        if (!check_sprite(&place, &sprites[place.index], source_size))
            return false;
    return true;
}

// A sprite with no size is `natural` units for each pixel of its source.
static void add_sprites(td_Canvas *canvas, const tdi_Picture *picture, const td_DrawSprite *sprites,
                        int count, float natural) {
    for (const td_DrawSprite *sprite = sprites; count-- > 0; sprite++) {
        bool rest = sprite->source_size.x == 0 && sprite->source_size.y == 0;
        td_Vec2 part = !rest                     ? sprite->source_size
                       : picture->is_placeholder ? picture->size
                                                 : td_vec2_sub(picture->size, sprite->source);
        td_Vec2 size =
            sprite->size.x == 0 && sprite->size.y == 0 ? td_vec2_scale(part, natural) : sprite->size;
        td_Vec2 half = td_vec2_scale(size, canvas->scale / 2);
        td_Vec2 axis = tdi_canvas_direction(canvas, sprite->angle);
        tdi_PictureQuad quad = {
            .centre = tdi_canvas_point(canvas, sprite->centre),
            .half_x = td_vec2_scale(axis, half.x),
            .half_y = td_vec2(-axis.y * half.y, axis.x * half.y),
            .source = sprite->source,
            .source_size = part,
            .paint = tdi_canvas_paint(canvas, sprite->tint, 1),
        };
        tdi_picture_add(canvas, picture, &quad);
    }
}

static bool draw_sprites(td_Canvas *canvas, tdi_Place place, td_Texture texture, const td_DrawSprite *sprites,
                         int count) {
    td_Vec2 size = {0, 0};
    if (!tdi_canvas_prepare(canvas, place.call) || !find_texture(canvas, place.call, texture, &size) ||
        !check_sprites(place, sprites, count, size))
        return false;
    add_sprites(canvas, &(tdi_Picture){{texture}, size, .scale = {1, 1}, .size = size}, sprites, count, 0);
    return true;
}

static bool draw_images(td_Canvas *canvas, tdi_Place place, td_Asset image, const td_DrawSprite *sprites,
                        int count) {
    if (!tdi_canvas_prepare(canvas, place.call))
        return false;
    const tdi_ImageNote *note = tdi_image_describe(canvas->assets, image, place.call);
    if (!note)
        return false;
    // Any part of a missing picture may be asked for.
    td_Vec2 size =
        note == &tdi_image_placeholder ? td_vec2(FLT_MAX, FLT_MAX) : td_vec2(note->width, note->height);
    if (!check_sprites(place, sprites, count, size))
        return false;
    tdi_Picture picture;
    if (tdi_canvas_picture(canvas, image, &picture))
        add_sprites(canvas, &picture, sprites, count,
                    canvas->space == TD_SPACE_WORLD ? 1 / picture.pixels_per_metre : 1);
    return true;
}

bool td_draw_image(td_Canvas *canvas, td_Asset image, td_Vec2 centre) {
    return draw_images(canvas, (tdi_Place){__func__}, image, &(td_DrawSprite){centre, .tint = {1, 1, 1, 1}},
                       1);
}

bool td_draw_images(td_Canvas *canvas, td_Asset image, const td_DrawSprite *sprites, int count) {
    return draw_images(canvas, (tdi_Place){__func__, "sprites"}, image, sprites, count);
}

bool td_draw_sprite(td_Canvas *canvas, td_Texture texture, td_Vec2 centre, td_Vec2 size, float angle,
                    td_Colour tint) {
    return draw_sprites(canvas, (tdi_Place){__func__}, texture, &(td_DrawSprite){centre, size, tint, angle},
                        1);
}

bool td_draw_sprites(td_Canvas *canvas, td_Texture texture, const td_DrawSprite *sprites, int count) {
    return draw_sprites(canvas, (tdi_Place){__func__, "sprites"}, texture, sprites, count);
}
