// Drawing a part of a picture. Each quad carries the bounds of its texels, so pages need no gutters.
#include "view/assets/images.h"

#include <math.h>

#define SLACK (1.0f / 256) // of a texel, for rounding

// A smooth picture with more texels than this to a pixel would skip some of them.
#define MOST_TEXELS 2.0f

// The centres of the outermost texels. Where a profile has shrunk the picture, those that straddle the edge
// hold some of the neighbour's colour, and are left out.
static td_Vec2 safe_span(float from, float to, float scale, float size) {
    float middle = (from + to) / 2, last = size * scale - 0.5f;
    if (scale != 1) {
        from = ceilf(from - SLACK);
        to = floorf(to + SLACK);
    }
    td_Vec2 span = to - from >= 1 ? td_vec2(from + 0.5f, to - 0.5f) : td_vec2(middle, middle);
    return td_vec2(td_clampf(span.x, 0.5f, last), td_clampf(span.y, 0.5f, last));
}

tdi_PictureSource tdi_picture_source(const tdi_Picture *picture, td_Vec2 corner, td_Vec2 size) {
    if (picture->is_placeholder)
        return (tdi_PictureSource){{0, 0}, {1, 1}, {0, 0}, {1, 1}};
    td_Vec2 from = td_vec2_mul(corner, picture->scale);
    td_Vec2 to = td_vec2_mul(td_vec2_add(corner, size), picture->scale);
    td_Vec2 across = safe_span(from.x, to.x, picture->scale.x, picture->size.x);
    td_Vec2 down = safe_span(from.y, to.y, picture->scale.y, picture->size.y);
    td_Vec2 origin = picture->origin, texel = {1 / picture->texture_size.x, 1 / picture->texture_size.y};
    return (tdi_PictureSource){
        td_vec2_mul(td_vec2_add(origin, from), texel),
        td_vec2_mul(td_vec2_add(origin, to), texel),
        td_vec2_mul(td_vec2_add(origin, td_vec2(across.x, down.x)), texel),
        td_vec2_mul(td_vec2_add(origin, td_vec2(across.y, down.y)), texel),
    };
}

static bool is_minified(const tdi_Picture *picture, const tdi_PictureQuad *quad) {
    td_Vec2 most = td_vec2_scale(td_vec2_mul(quad->source_size, picture->scale), 0.5f / MOST_TEXELS);
    return td_vec2_dot(quad->half_x, quad->half_x) < most.x * most.x ||
           td_vec2_dot(quad->half_y, quad->half_y) < most.y * most.y;
}

void tdi_picture_add(td_Canvas *canvas, const tdi_Picture *picture, const tdi_PictureQuad *quad) {
    td_Vec2 x = quad->half_x, y = quad->half_y;
    td_Vec2 reach = {td_absf(x.x) + td_absf(y.x), td_absf(x.y) + td_absf(y.y)};
    if (!tdi_canvas_admit(canvas, quad->centre, reach))
        return;
    tdi_PictureSource source =
        quad->known ? *quad->known : tdi_picture_source(picture, quad->source, quad->source_size);
    td_Vec2 top = td_vec2_sub(quad->centre, y), bottom = td_vec2_add(quad->centre, y);
    td_Vec2 first = source.top_left, last = source.bottom_right, low = source.low, high = source.high;
    low.x -= quad->is_silhouette ? TDI_SILHOUETTE : 0;
    tdi_SpriteVertex *corners = tdi_batch_add(&canvas->batch, TDI_BATCH_SPRITES, picture->texture);
    corners[0] = (tdi_SpriteVertex){td_vec2_sub(top, x), first, low, high, quad->paint};
    corners[1] = (tdi_SpriteVertex){td_vec2_add(top, x), {last.x, first.y}, low, high, quad->paint};
    corners[2] = (tdi_SpriteVertex){td_vec2_add(bottom, x), last, low, high, quad->paint};
    corners[3] = (tdi_SpriteVertex){td_vec2_sub(bottom, x), {first.x, last.y}, low, high, quad->paint};
    if (picture->is_smooth && is_minified(picture, quad))
        canvas->batch.averages = true;
}
