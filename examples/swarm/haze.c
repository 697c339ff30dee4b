// The glow behind the rivers: light is counted into a small grid, blurred, and stretched over the arena.
#include "view.h"

#include <string.h>

static int clamped(int value, int count) {
    return value < 0 ? 0 : value >= count ? count - 1 : value;
}

static int column_of(td_Vec2 at) {
    return clamped((int)((0.5f + at.x / ARENA_WIDTH) * HAZE_WIDTH), HAZE_WIDTH);
}

static int row_of(td_Vec2 at) {
    return clamped((int)((0.5f - at.y / ARENA_HEIGHT) * HAZE_HEIGHT), HAZE_HEIGHT);
}

void haze_add(Haze *haze, td_Vec2 at, td_Colour colour, float amount) {
    td_Vec3 *cell = &haze->fresh[row_of(at)][column_of(at)];
    *cell = td_vec3_add(*cell, td_vec3_scale(td_vec3(colour.r, colour.g, colour.b), amount));
}

td_Colour haze_at(const Haze *haze, td_Vec2 at) {
    td_Vec3 light = haze->light[row_of(at)][column_of(at)];
    return td_colour(light.x, light.y, light.z, 1);
}

// Lets light bleed along a line of cells, there and back.
static void bleed(td_Vec3 *cells, int count, int stride) {
    const float spill = 0.62f;
    for (int i = 1; i < count; i++)
        cells[i * stride] = td_vec3_lerp(cells[i * stride], cells[(i - 1) * stride], spill);
    for (int i = count - 2; i >= 0; i--)
        cells[i * stride] = td_vec3_lerp(cells[i * stride], cells[(i + 1) * stride], spill);
}

// Bright light saturates softly instead of clipping.
static uint8_t expose(float night, float light) {
    return (uint8_t)(255 * (night + 0.55f * light / (1 + light)));
}

void haze_draw(Haze *haze, td_Canvas *canvas, float dt) {
    td_Vec3 *fresh = (td_Vec3 *)haze->fresh;
    for (int y = 0; y < HAZE_HEIGHT; y++)
        bleed(fresh + y * HAZE_WIDTH, HAZE_WIDTH, 1);
    for (int x = 0; x < HAZE_WIDTH; x++)
        bleed(fresh + x, HAZE_HEIGHT, HAZE_WIDTH);

    for (int y = 0; y < HAZE_HEIGHT; y++) {
        for (int x = 0; x < HAZE_WIDTH; x++) {
            td_Vec3 light = haze->light[y][x] =
                td_vec3_lerp(haze->light[y][x], haze->fresh[y][x], td_minf(9 * dt, 1));
            // The edge fades out, to meet the night beyond the arena in a window of another shape.
            int inside = clamped(x < HAZE_WIDTH / 2 ? x : HAZE_WIDTH - 1 - x, 4) *
                         clamped(y < HAZE_HEIGHT / 2 ? y : HAZE_HEIGHT - 1 - y, 3);
            light = td_vec3_scale(td_vec3_add(light, td_vec3(0.02f, 0.016f, 0.09f)), (float)inside / 6);
            uint8_t pixel[] = {expose(NIGHT.r, light.x), expose(NIGHT.g, light.y), expose(NIGHT.b, light.z),
                               255};
            memcpy(haze->pixels[y][x], pixel, sizeof pixel);
        }
    }
    memset(haze->fresh, 0, sizeof haze->fresh);
    td_texture_write(canvas, haze->texture, &haze->pixels[0][0][0]);
    td_draw_clear(canvas, NIGHT);
    td_draw_sprite(canvas, haze->texture, td_vec2(0, 0), td_vec2(ARENA_WIDTH, ARENA_HEIGHT), 0,
                   td_colour(1, 1, 1, 1));
}
