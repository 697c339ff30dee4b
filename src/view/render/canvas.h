// The canvas from inside: its frames, and the mapping to pixels that all drawing shares.
#pragma once

#include "base/assets/kinds/image.h"
#include "tandem/canvas.h"
#include "view/render/batch.h"
#include "view/scene/scene.h"

typedef struct tdi_Gallery tdi_Gallery;
typedef struct tdi_MapCache tdi_MapCache;
typedef struct tdi_GlyphCache tdi_GlyphCache;

struct td_Canvas {
    td_Memory *memory; // holds the canvas too
    const void *thread;
    tdi_Gpu *gpu;
    tdi_Batch batch;
    tdi_GlyphCache *glyphs;
    td_Assets *assets;    // may be null
    tdi_Gallery *gallery; // null until a picture is drawn
    tdi_MapCache *maps;   // null until a map is

    tdi_GpuTexture picture;
    tdi_GpuTarget target;
    td_Vec2 pixels;
    float density;
    bool in_frame, has_picture;

    bool stamping; // see stamp.h
    uint8_t *stamp_pixels;
    size_t stamp_size;

    td_Camera camera;
    td_Space space;
    td_Blend blend;
    td_Vec2 anchor;      // in the space; the mapping starts from here
    td_Affine to_pixels; // turns, mirrors and scales evenly
    float scale;         // pixels a unit of the space

    tdi_Scene scene;
    td_DrawCounts counts, last_counts;
};

// On the calling thread's OpenGL context. The size is in pixels.
td_Canvas *tdi_canvas_create(int width, int height, float density);
void tdi_canvas_destroy(td_Canvas *canvas);

bool tdi_canvas_begin(td_Canvas *canvas, int width, int height, float density);
bool tdi_canvas_begin_unseen(td_Canvas *canvas);
void tdi_canvas_end(td_Canvas *canvas);

// The last finished frame; free() its pixels.
bool tdi_canvas_read(td_Canvas *canvas, tdi_Pixels *image);

// False and a message if the canvas is null or of another thread; the second also outside a frame.
bool tdi_canvas_check(const td_Canvas *canvas, const char *call);
bool tdi_canvas_check_frame(const td_Canvas *canvas, const char *call);

// What every call that draws begins with: that check, and then the entities if they have yet to be drawn.
bool tdi_canvas_prepare(td_Canvas *canvas, const char *call);

static inline td_Vec2 tdi_canvas_point(const td_Canvas *canvas, td_Vec2 point) {
    return td_affine_point(canvas->to_pixels, td_vec2_sub(point, canvas->anchor));
}

// Of length 1, in pixels.
static inline td_Vec2 tdi_canvas_direction(const td_Canvas *canvas, float angle) {
    td_Vec2 along =
        angle == 0 ? canvas->to_pixels.x : td_affine_vector(canvas->to_pixels, td_vec2_from_angle(angle));
    return td_vec2(along.x / canvas->scale, along.y / canvas->scale);
}

// The colour in the canvas's blend, with its alpha multiplied by `weight`, 0 to 1.
static inline tdi_Paint tdi_canvas_paint(const td_Canvas *canvas, td_Colour colour, float weight) {
    float alpha = td_clampf(colour.a, 0, 1) * weight * UINT16_MAX;
    return (tdi_Paint){
        (uint16_t)(td_clampf(colour.r, 0, 1) * alpha),
        (uint16_t)(td_clampf(colour.g, 0, 1) * alpha),
        (uint16_t)(td_clampf(colour.b, 0, 1) * alpha),
        canvas->blend == TD_BLEND_ADD ? 0 : (uint16_t)alpha,
    };
}

// Whether something that reaches so far from its centre, in pixels, touches the screen. Counts it either way.
static inline bool tdi_canvas_admit(td_Canvas *canvas, td_Vec2 centre, td_Vec2 reach) {
    bool seen = centre.x + reach.x > 0 && centre.x - reach.x < canvas->pixels.x && centre.y + reach.y > 0 &&
                centre.y - reach.y < canvas->pixels.y;
    canvas->counts.drawn += seen;
    canvas->counts.culled += !seen;
    return seen;
}

// How far a box reaches from its centre when its x axis is along `axis`.
static inline td_Vec2 tdi_box_reach(td_Vec2 half, td_Vec2 axis) {
    float along = td_absf(axis.x), across = td_absf(axis.y);
    return td_vec2(along * half.x + across * half.y, across * half.x + along * half.y);
}

// Where a point in a box's own axes is, in pixels.
static inline td_Vec2 tdi_box_point(td_Vec2 centre, td_Vec2 axis, td_Vec2 local) {
    return td_vec2(centre.x + axis.x * local.x - axis.y * local.y,
                   centre.y + axis.y * local.x + axis.x * local.y);
}
