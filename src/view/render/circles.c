// Thousands of circles at once. Every route gives the same picture; they differ only in cost.
#include "tandem/draw.h"

#include "view/render/shapes.h"
#include "view/render/stamp.h"

// Pixels. Larger circles are quads: some drivers draw large points wrongly.
#define MAX_POINT_SIZE 128
// Copying a frame out of a software driver and back costs about as much as a point for so many of its pixels.
#define PIXELS_A_POINT 512

// False if it is off the screen. A circle under a pixel wide is widened and faded, as a box is.
static inline bool place_disc(td_Canvas *canvas, const td_DrawCircle *circle, tdi_DiscVertex *disc) {
    float wanted = circle->radius * canvas->scale;
    disc->centre = tdi_canvas_point(canvas, circle->centre);
    disc->radius = td_maxf(wanted, 0.5f);
    disc->paint = tdi_canvas_paint(canvas, circle->colour, td_minf(4 * wanted * wanted, 1));
    return tdi_canvas_admit(canvas, disc->centre, td_vec2(disc->radius + 0.5f, disc->radius + 0.5f));
}

static bool draw_stamped(td_Canvas *canvas, const td_DrawCircle *circles, int count) {
    if (!canvas->stamping || (float)count * PIXELS_A_POINT < canvas->pixels.x * canvas->pixels.y ||
        !tdi_stamp_begin(canvas))
        return false;
    tdi_DiscVertex discs[256];
    for (int next = 0; next < count;) {
        int placed = 0;
        while (next < count && placed < TD_COUNT(discs))
            placed += place_disc(canvas, &circles[next++], &discs[placed]);
        tdi_stamp_discs(canvas, discs, placed);
    }
    tdi_stamp_end(canvas);
    return true;
}

static void draw_batched(td_Canvas *canvas, const td_DrawCircle *circles, int count) {
    float largest_point = td_minf(tdi_gpu_info(canvas->gpu).max_point_size, MAX_POINT_SIZE);
    float largest_radius = (largest_point - 1) / 2 / canvas->scale;
    int large = 0;
    for (int i = 0; i < count; i++)
        large += circles[i].radius > largest_radius;
    // Each large circle among points costs up to two draw calls, so with many of them all become quads.
    bool points = large <= count / 256 && largest_point >= 2;
    for (int i = 0; i < count; i++) {
        tdi_DiscVertex disc;
        if (!points || circles[i].radius > largest_radius)
            tdi_shape_add_round(canvas, circles[i].centre, circles[i].radius, 0, 0, circles[i].colour);
        else if (place_disc(canvas, &circles[i], &disc))
            *(tdi_DiscVertex *)tdi_batch_add(&canvas->batch, TDI_BATCH_DISCS, (tdi_GpuTexture){0}) = disc;
    }
}

bool td_draw_circles(td_Canvas *canvas, const td_DrawCircle *circles, int count) {
    tdi_Place place = {__func__, "circles"};
    if (!tdi_canvas_prepare(canvas, __func__) || !tdi_check_array(&place, circles, count))
        return false;
    for (; place.index < count; place.index++) {
        const td_DrawCircle *circle = &circles[place.index];
        if (!tdi_check_circle(&place, circle->centre, circle->radius, circle->colour))
            return false;
    }
    if (!draw_stamped(canvas, circles, count))
        draw_batched(canvas, circles, count);
    return true;
}
