#include "view/render/stamp.h"

#include <string.h>

#define LANES 4
#define ALIGNMENT 64

typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "red is taken to be a pixel's lowest byte");

bool tdi_stamp_begin(td_Canvas *canvas) {
    if (canvas->batch.discard)
        return false;
    // The last lanes of the last row may lie beyond the frame.
    size_t size = ((size_t)canvas->pixels.x * (size_t)canvas->pixels.y + LANES) * 4;
    if (size > canvas->stamp_size) {
        td_Allocator *allocator = td_memory_allocator(canvas->memory, "view");
        uint8_t *pixels = td_allocate(allocator, size, ALIGNMENT);
        if (!pixels)
            return false;
        memset(pixels, 0, size);
        td_release(allocator, canvas->stamp_pixels, canvas->stamp_size, ALIGNMENT);
        canvas->stamp_pixels = pixels;
        canvas->stamp_size = size;
    }
    tdi_batch_flush(&canvas->batch);
    return tdi_gpu_pass_end(canvas->gpu) &&
           tdi_gpu_target_read(canvas->gpu, canvas->target, canvas->stamp_pixels);
}

void tdi_stamp_end(td_Canvas *canvas) {
    tdi_gpu_texture_write(canvas->gpu, canvas->picture, 0, 0, (int)canvas->pixels.x, (int)canvas->pixels.y,
                          canvas->stamp_pixels);
    tdi_gpu_pass_begin(canvas->gpu, canvas->target, NULL);
    canvas->batch.draw_calls++;
}

static inline Floats square_roots(Floats values) {
    for (int lane = 0; lane < LANES; lane++)
        values[lane] = td_sqrtf(values[lane]);
    return values;
}

static inline Ints blend_part(Ints pixels, int shift, Floats kept, Floats added) {
    Floats old = __builtin_convertvector(pixels >> shift & 255, Floats);
    Ints sum = __builtin_convertvector(old * kept + added + 0.5f, Ints);
    return ((sum | (sum > 255)) & 255) << shift;
}

static inline void stamp_disc(uint8_t *frame, td_Vec2 size, tdi_DiscVertex disc) {
    float reach = disc.radius + 0.5f;
    // The pixels whose centres are nearer than the reach.
    int left = (int)td_clampf(disc.centre.x - disc.radius, 0, size.x);
    int right = (int)td_clampf(disc.centre.x + disc.radius + 1, 0, size.x);
    int top = (int)td_clampf(disc.centre.y - disc.radius, 0, size.y);
    int bottom = (int)td_clampf(disc.centre.y + disc.radius + 1, 0, size.y);
    const float to_byte = 255.0f / UINT16_MAX;
    float red = disc.paint.r * to_byte, green = disc.paint.g * to_byte, blue = disc.paint.b * to_byte;
    float alpha = disc.paint.a * (1.0f / UINT16_MAX);
    const Floats ones = {1, 1, 1, 1};
    size_t pitch = 4 * (size_t)(int)size.x;
    for (int x = left; x < right; x += LANES) {
        Floats columns = (float)x + (Floats){0.5f, 1.5f, 2.5f, 3.5f};
        Floats across = (columns - disc.centre.x) * (columns - disc.centre.x);
        Ints on_screen = columns < size.x;
        uint8_t *at = frame + (size_t)top * pitch + 4 * (size_t)x;
        for (int y = top; y < bottom; y++, at += pitch) {
            float down = (float)y + 0.5f - disc.centre.y;
            Floats ramp = reach - square_roots(across + down * down);
            Ints full = ramp > 1;
            Floats cover = (Floats)((((Ints)ramp & ~full) | ((Ints)ones & full)) & (ramp > 0) & on_screen);
            Floats kept = 1 - cover * alpha;
            Ints pixels;
            memcpy(&pixels, at, sizeof pixels);
            pixels = blend_part(pixels, 0, kept, cover * red) | blend_part(pixels, 8, kept, cover * green) |
                     blend_part(pixels, 16, kept, cover * blue) | ~0xffffff;
            memcpy(at, &pixels, sizeof pixels);
        }
    }
}

void tdi_stamp_discs(td_Canvas *canvas, const tdi_DiscVertex *discs, int count) {
    uint8_t *frame = canvas->stamp_pixels;
    td_Vec2 size = canvas->pixels;
    for (int i = 0; i < count; i++)
        stamp_disc(frame, size, discs[i]);
}
