// Tiles and image layers: the nearest pixel, tinted and blended.
#include "host/preview/map_raster.h"

#include <math.h>

#define FIXED_ONE 65536.0 // places in a picture are stepped through in 16.16 bits

typedef struct Ink {
    int tint[4];
    bool is_tinted;
    bool stays_opaque; // in Tiled 1.8 a translucent tint only darkens a picture with no transparency
    bool is_copied;    // but where such a one is not turned, scaled or faded, it replaces what is below
    int coverage;      // 0 to 255
} Ink;

static bool is_opaque(tdi_Patch patch) {
    for (int y = 0; y < patch.height; y++)
        for (int x = 0; x < patch.width; x++)
            if (patch.rgba[((size_t)y * (size_t)patch.stride + (size_t)x) * 4 + 3] != 255)
                return false;
    return true;
}

static Ink ink_for(const tdi_Raster *raster, tdi_Patch patch) {
    td_Colour tint = raster->tint;
    Ink ink = {{tdi_to_byte(tint.r), tdi_to_byte(tint.g), tdi_to_byte(tint.b), tdi_to_byte(tint.a)}};
    ink.is_tinted = (ink.tint[0] & ink.tint[1] & ink.tint[2] & ink.tint[3]) != 255;
    ink.stays_opaque = ink.tint[3] != 255 && is_opaque(patch);
    ink.coverage = 255 * raster->opacity >> 8;
    return ink;
}

// The picture is multiplied as if it lay on white, and then cut out by its own alpha and the tint's.
static void premultiply(const Ink *ink, const uint8_t *pixel, int out[4]) {
    int alpha = pixel[3];
    for (int i = 0; i < 3; i++) {
        out[i] = tdi_byte_product(pixel[i], alpha);
        if (ink->is_tinted)
            out[i] = tdi_byte_product(
                tdi_byte_product(tdi_byte_product(ink->tint[i], out[i] + 255 - alpha), alpha), ink->tint[3]);
    }
    out[3] = ink->stays_opaque ? 255 : tdi_byte_product(alpha, ink->tint[3]);
}

static void blend(const Ink *ink, const uint8_t *pixel, uint8_t *target) {
    if (!pixel[3])
        return;
    if (pixel[3] == 255 && ink->coverage == 255 && !ink->is_tinted) {
        memcpy(target, pixel, 4);
        return;
    }
    int source[4];
    premultiply(ink, pixel, source);
    if (ink->is_copied) {
        memcpy(target,
               (uint8_t[]){(uint8_t)source[0], (uint8_t)source[1], (uint8_t)source[2], (uint8_t)ink->tint[3]},
               4);
        return;
    }
    float share = (float)ink->coverage / 255, over = (float)source[3] * share;
    float under = (float)target[3] * (1 - over / 255), alpha = over + under;
    for (int i = 0; alpha > 0 && i < 3; i++)
        target[i] =
            (uint8_t)fminf(((float)source[i] * share * 255 + (float)target[i] * under) / alpha + 0.5f, 255);
    target[3] = (uint8_t)(alpha + 0.5f);
}

static const uint8_t *sample(tdi_Patch patch, int64_t x, int64_t y) {
    x = x < 0 ? 0 : x >= patch.width ? patch.width - 1 : x;
    y = y < 0 ? 0 : y >= patch.height ? patch.height - 1 : y;
    return patch.rgba + (y * patch.stride + x) * 4;
}

// The first pixel whose centre lies beyond an edge, from 0 to `size`.
static int pixel_after(double edge, int size) {
    return (int)fmin(fmax(floor(edge + 0.5), 0), size);
}

// Where a row of pixels' centres enters and leaves a convex quadrilateral.
static void cross_row(const tdi_Point corners[4], double y, double *left, double *right) {
    *left = INFINITY, *right = -INFINITY;
    for (int i = 0; i < 4; i++) {
        tdi_Point a = corners[i], b = corners[(i + 1) % 4];
        if ((a.y < y) == (b.y < y))
            continue;
        double x = a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y);
        *left = fmin(*left, x), *right = fmax(*right, x);
    }
}

// A centre that falls between two of the picture's pixels takes the earlier. An opaque picture that is only
// turned by a quarter is copied instead, which takes the later, or none at the far edge.
static int64_t to_fixed(double place, bool is_quarter_turn) {
    return (int64_t)fmin(fmax(place * FIXED_ONE - !is_quarter_turn, -1e15), 1e15);
}

void tdi_raster_patch(tdi_Raster *raster, tdi_Patch patch, td_Affine quad, tdi_Point from) {
    tdi_Point origin = {raster->shift.x + from.x + quad.origin.x, raster->shift.y + from.y + quad.origin.y};
    bool is_plain = quad.x.x == (float)patch.width && quad.y.y == (float)patch.height && quad.x.y == 0;
    bool is_on_pixels = origin.x == floor(origin.x) && origin.y == floor(origin.y);
    if (is_plain)
        origin = (tdi_Point){floor(origin.x + 0.5), floor(origin.y + 0.5)};
    const tdi_Point corners[4] = {origin,
                                  {origin.x + quad.x.x, origin.y + quad.x.y},
                                  {origin.x + quad.x.x + quad.y.x, origin.y + quad.x.y + quad.y.y},
                                  {origin.x + quad.y.x, origin.y + quad.y.y}};
    double area = (double)quad.x.x * quad.y.y - (double)quad.x.y * quad.y.x;
    if (!(fabs(area) > 1e-6))
        return;
    // How the place in the patch changes with a pixel rightwards, and with one downwards.
    tdi_Point across = {(double)quad.y.y * patch.width / area, -(double)quad.x.y * patch.height / area};
    tdi_Point down = {-(double)quad.y.x * patch.width / area, (double)quad.x.x * patch.height / area};
    int64_t step_x = (int64_t)fmin(fmax(across.x * FIXED_ONE, -1e9), 1e9);
    int64_t step_y = (int64_t)fmin(fmax(across.y * FIXED_ONE, -1e9), 1e9);
    double top = origin.y + fmin(quad.x.y, 0) + fmin(quad.y.y, 0);
    int end_y = pixel_after(top + fabsf(quad.x.y) + fabsf(quad.y.y), raster->pixels.height);
    bool is_quarter_turn = area > 0 && quad.x.x == 0 && fabsf(quad.x.y) == (float)patch.width &&
                           fabsf(quad.y.x) == (float)patch.height && raster->opacity == 256 &&
                           is_opaque(patch);
    Ink ink = ink_for(raster, patch);
    ink.is_copied = ink.stays_opaque && raster->opacity == 256 && is_plain && is_on_pixels;
    for (int y = pixel_after(top, raster->pixels.height); y < end_y; y++) {
        double left, right;
        cross_row(corners, y + 0.5, &left, &right);
        int x = pixel_after(left, raster->pixels.width), end_x = pixel_after(right, raster->pixels.width);
        tdi_Point at = {x + 0.5 - origin.x, y + 0.5 - origin.y};
        int64_t u = to_fixed(at.x * across.x + at.y * down.x, is_quarter_turn);
        int64_t v = to_fixed(at.x * across.y + at.y * down.y, is_quarter_turn);
        for (; x < end_x; x++, u += step_x, v += step_y)
            if (!is_quarter_turn || (u >> 16 < patch.width && v >> 16 < patch.height))
                blend(&ink, sample(patch, u >> 16, v >> 16), tdi_raster_pixel(raster, x, y));
    }
}

// The patch's column or row for one of the raster's; -1 for none.
static int64_t place_in_backdrop(int pixel, double shift, float size, int stored, bool repeats) {
    int64_t place = pixel - (int64_t)floor(shift + 0.5), period = (int64_t)size;
    if (repeats)
        place = (place % period + period) % period;
    return place < 0 || place >= period ? -1 : place * stored / period;
}

void tdi_raster_backdrop(tdi_Raster *raster, tdi_Patch patch, td_Vec2 size, bool repeats_x, bool repeats_y) {
    if (size.x < 1 || size.y < 1)
        return;
    Ink ink = ink_for(raster, patch);
    for (int y = 0; y < raster->pixels.height; y++) {
        int64_t row = place_in_backdrop(y, raster->shift.y, size.y, patch.height, repeats_y);
        for (int x = 0; row >= 0 && x < raster->pixels.width; x++) {
            int64_t column = place_in_backdrop(x, raster->shift.x, size.x, patch.width, repeats_x);
            if (column >= 0)
                blend(&ink, sample(patch, column, row), tdi_raster_pixel(raster, x, y));
        }
    }
}
