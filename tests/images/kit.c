#include "kit.h"

td_Allocator *arena;
char folder[TDI_MAX_PATH];
td_Random draws;

static td_Memory *memory;

int open_kit(void **state) {
    (void)state;
    draws = td_random_stream(6);
    memory = td_memory_create((size_t)1 << 30);
    arena = memory ? td_memory_allocator(memory, "test") : NULL;
    return arena && tdi_folder_make_temporary("tandem", folder) ? 0 : 1;
}

int close_kit(void **state) {
    (void)state;
    td_memory_destroy(memory);
    return tdi_folder_remove(folder) ? 0 : 1;
}

const char *path_of(const char *name) {
    tdi_TextBuilder path = {arena};
    tdi_text_printf(&path, "%s/%s", folder, name);
    return tdi_text_string(&path);
}

int draw(int count) {
    return (int)(td_random_u32(&draws) % (uint32_t)count);
}

uint8_t *mutate(const void *bytes, size_t *size) {
    uint8_t *copy = malloc(*size);
    assert_ok(copy);
    memcpy(copy, bytes, *size);
    if (draw(2))
        copy[draw(16)] += draw(2) ? 1 : 255;
    else
        *size = fuzz_damage(&draws, copy, *size, *size, NULL);
    uint8_t *exact = realloc(copy, *size ? *size : 1);
    assert_ok(exact);
    return exact;
}

void fill_pixels(const tdi_Pixels *pixels, int x, int y, int width, int height, uint32_t colour) {
    for (int row = y; row < y + height; row++)
        for (int column = x; column < x + width; column++)
            memcpy(pixels->rgba + 4 * (size_t)(row * pixels->width + column), &colour, 4);
}

tdi_Pixels plain_pixels(int width, int height, uint32_t colour) {
    tdi_Pixels pixels = {width, height, td_allocate(arena, 4 * (size_t)width * (size_t)height, 16)};
    assert_ok(pixels.rgba);
    fill_pixels(&pixels, 0, 0, width, height, colour);
    return pixels;
}

tdi_Pixels noisy_pixels(int width, int height) {
    tdi_Pixels pixels = plain_pixels(width, height, 0);
    for (int i = 0; i < width * height; i++)
        fill_pixels(&pixels, i % width, i / width, 1, 1, td_random_u32(&draws) | 0xff000000);
    return pixels;
}
