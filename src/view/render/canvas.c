#include "view/render/canvas.h"

#include "base/core/assert.h"
#include "tandem/draw.h"
#include "view/assets/images.h"
#include "view/render/camera.h"
#include "view/render/check.h"
#include "view/text/glyph_cache.h"

#include <stdlib.h>

#define MEMORY_LIMIT ((size_t)1 << 30)

// Its address tells threads apart.
static _Thread_local char this_thread;

static void update_mapping(td_Canvas *canvas) {
    if (canvas->space == TD_SPACE_WORLD) {
        canvas->anchor = canvas->camera.centre;
        canvas->to_pixels = tdi_camera_mapping(canvas->camera, canvas->pixels);
        canvas->scale = td_camera_scale(canvas->camera, canvas->pixels);
    } else {
        canvas->anchor = td_vec2(0, 0);
        canvas->to_pixels = (td_Affine){{canvas->density, 0}, {0, canvas->density}};
        canvas->scale = canvas->density;
    }
}

static bool resize(td_Canvas *canvas, int width, int height, float density) {
    td_Vec2 pixels = {(float)width, (float)height};
    if (!canvas->target.id || pixels.x != canvas->pixels.x || pixels.y != canvas->pixels.y) {
        tdi_GpuTexture picture = tdi_gpu_texture_create(canvas->gpu, width, height, NULL, false);
        if (!picture.id)
            return td_error_set("cannot make the canvas: %s", td_error());
        tdi_GpuTarget target = tdi_gpu_target_create(canvas->gpu, picture);
        if (!target.id) {
            tdi_gpu_release(canvas->gpu, picture.id);
            return false;
        }
        if (canvas->target.id) {
            tdi_gpu_release(canvas->gpu, canvas->target.id);
            tdi_gpu_release(canvas->gpu, canvas->picture.id);
        }
        canvas->picture = picture;
        canvas->target = target;
        canvas->pixels = canvas->batch.target_size = pixels;
    }
    canvas->density = density;
    update_mapping(canvas);
    return true;
}

static bool equip(td_Canvas *canvas, td_Allocator *allocator) {
    tdi_scene_init(&canvas->scene, allocator);
    canvas->gpu = tdi_gpu_create(allocator);
    if (!canvas->gpu || !tdi_batch_init(&canvas->batch, canvas->gpu, allocator))
        return false;
    canvas->stamping = tdi_gpu_info(canvas->gpu).software;
    canvas->glyphs = tdi_glyph_cache_create(&canvas->batch, allocator);
    return canvas->glyphs != NULL;
}

td_Canvas *tdi_canvas_create(int width, int height, float density) {
    td_Memory *memory = td_memory_create(MEMORY_LIMIT);
    if (!memory)
        return NULL;
    td_Allocator *allocator = td_memory_allocator(memory, "view");
    td_Canvas *canvas = td_allocate(allocator, sizeof *canvas, _Alignof(td_Canvas));
    if (!canvas) {
        td_memory_destroy(memory);
        return NULL;
    }
    *canvas = (td_Canvas){.memory = memory, .thread = &this_thread, .camera = td_camera_defaults()};
    if (equip(canvas, allocator) && resize(canvas, width, height, density))
        return canvas;
    tdi_canvas_destroy(canvas);
    return NULL;
}

void tdi_canvas_destroy(td_Canvas *canvas) {
    if (!canvas)
        return;
    tdi_canvas_set_assets(canvas, NULL);
    tdi_gpu_destroy(canvas->gpu);
    td_memory_destroy(canvas->memory);
}

static bool begin_pass(td_Canvas *canvas, td_Colour clear) {
    clear.a = 1;
    return tdi_gpu_pass_begin(canvas->gpu, canvas->target, canvas->batch.discard ? NULL : &clear);
}

static bool begin(td_Canvas *canvas, bool discard) {
    TD_ASSERT(!canvas->in_frame);
    canvas->space = TD_SPACE_WORLD;
    canvas->blend = TD_BLEND_OVER;
    update_mapping(canvas);
    canvas->counts = (td_DrawCounts){0};
    canvas->batch.draw_calls = 0;
    canvas->batch.discard = discard;
    tdi_cuts_begin(&canvas->scene.cuts);
    if (canvas->gallery)
        tdi_gallery_begin(canvas->gallery);
    canvas->in_frame = begin_pass(canvas, td_colour(0, 0, 0, 1));
    return canvas->in_frame;
}

bool tdi_canvas_begin(td_Canvas *canvas, int width, int height, float density) {
    return resize(canvas, width, height, density) && begin(canvas, false);
}

bool tdi_canvas_begin_unseen(td_Canvas *canvas) {
    return begin(canvas, true);
}

void tdi_canvas_end(td_Canvas *canvas) {
    TD_ASSERT(canvas->in_frame);
    tdi_batch_flush(&canvas->batch);
    tdi_gpu_pass_end(canvas->gpu);
    canvas->counts.draw_calls = canvas->batch.draw_calls;
    canvas->last_counts = canvas->counts;
    canvas->in_frame = false;
    canvas->has_picture |= !canvas->batch.discard;
}

bool tdi_canvas_read(td_Canvas *canvas, tdi_Pixels *image) {
    if (!canvas->has_picture || canvas->in_frame)
        return td_error_set("there is no finished frame to take a picture of");
    int width = (int)canvas->pixels.x, height = (int)canvas->pixels.y;
    uint8_t *pixels = malloc((size_t)width * height * 4);
    if (!pixels)
        return td_error_set("no memory for a picture of %d by %d pixels", width, height);
    bool read = tdi_gpu_target_read(canvas->gpu, canvas->target, pixels);
    TD_ASSERT(read);
    *image = (tdi_Pixels){width, height, pixels};
    return true;
}

bool tdi_canvas_check(const td_Canvas *canvas, const char *call) {
    if (!canvas)
        return td_error_set("%s: canvas is null", call);
    if (canvas->thread != &this_thread)
        return td_error_set("%s: called on another thread; expected the main thread", call);
    return true;
}

bool tdi_canvas_check_frame(const td_Canvas *canvas, const char *call) {
    return tdi_canvas_check(canvas, call) &&
           (canvas->in_frame ||
            td_error_set("%s: called outside a frame; expected the frame callback", call));
}

bool tdi_canvas_prepare(td_Canvas *canvas, const char *call) {
    if (!tdi_canvas_check_frame(canvas, call))
        return false;
    if (TD_UNLIKELY(canvas->scene.is_due) && !canvas->scene.in_background)
        tdi_scene_draw_entities(canvas);
    return true;
}

td_Vec2 td_canvas_size(const td_Canvas *canvas) {
    if (!tdi_canvas_check(canvas, __func__))
        return td_vec2(0, 0);
    return td_vec2(canvas->pixels.x / canvas->density, canvas->pixels.y / canvas->density);
}

float td_canvas_density(const td_Canvas *canvas) {
    return tdi_canvas_check(canvas, __func__) ? canvas->density : 0;
}

bool td_canvas_set_camera(td_Canvas *canvas, td_Camera camera) {
    if (!tdi_canvas_check(canvas, __func__) || !tdi_camera_check(__func__, camera))
        return false;
    canvas->camera = camera;
    update_mapping(canvas);
    return true;
}

td_Camera td_canvas_camera(const td_Canvas *canvas) {
    return tdi_canvas_check(canvas, __func__) ? canvas->camera : (td_Camera){0};
}

bool td_canvas_set_space(td_Canvas *canvas, td_Space space) {
    if (!tdi_canvas_check(canvas, __func__))
        return false;
    if (space != TD_SPACE_WORLD && space != TD_SPACE_SCREEN)
        return td_error_set("%s: space is %d; expected TD_SPACE_WORLD or TD_SPACE_SCREEN", __func__,
                            (int)space);
    canvas->space = space;
    update_mapping(canvas);
    return true;
}

bool td_canvas_set_blend(td_Canvas *canvas, td_Blend blend) {
    if (!tdi_canvas_check(canvas, __func__))
        return false;
    if (blend != TD_BLEND_OVER && blend != TD_BLEND_ADD)
        return td_error_set("%s: blend is %d; expected TD_BLEND_OVER or TD_BLEND_ADD", __func__, (int)blend);
    canvas->blend = blend;
    return true;
}

td_DrawCounts td_canvas_counts(const td_Canvas *canvas) {
    return tdi_canvas_check(canvas, __func__) ? canvas->last_counts : (td_DrawCounts){0};
}

bool td_draw_clear(td_Canvas *canvas, td_Colour colour) {
    if (!tdi_canvas_check_frame(canvas, __func__) ||
        !tdi_check_colour(&(tdi_Place){__func__}, "colour", colour))
        return false;
    tdi_batch_flush(&canvas->batch);
    canvas->scene.is_due = canvas->scene.past != NULL;
    return tdi_gpu_pass_end(canvas->gpu) && begin_pass(canvas, colour);
}
