// Comparing pixels with a picture file. For tests that link the host.
#pragma once

#include "base/platform/file.h"
#include "host/import/image/pixels.h"
#include "support/test.h"

// free() its pixels.
static inline tdi_Pixels read_picture(const char *path) {
    tdi_Input input = {path};
    char *bytes = tdi_file_read(path, &input.size);
    input.bytes = (const uint8_t *)bytes;
    td_Memory *memory = td_memory_create((size_t)1 << 30);
    tdi_Pixels read;
    assert_ok(bytes && memory && tdi_pixels_decode(td_memory_allocator(memory, "picture"), &input, &read));
    size_t size = (size_t)read.width * (size_t)read.height * 4;
    uint8_t *copy = malloc(size);
    assert_ok(copy);
    read.rgba = memcpy(copy, read.rgba, size);
    td_memory_destroy(memory);
    free(bytes);
    return read;
}

// The greatest difference in one channel. Fully transparent pixels are equal whatever their colour.
static inline int pixel_difference(const uint8_t *a, const uint8_t *b) {
    int most = 0;
    for (int part = 0; part < 4 && (a[3] || b[3]); part++)
        most = abs(a[part] - b[part]) > most ? abs(a[part] - b[part]) : most;
    return most;
}

static inline void assert_like_pixels(const tdi_Pixels *found, const tdi_Pixels *expected, const char *name,
                                      int tolerance) {
    if (found->width != expected->width || found->height != expected->height)
        fail_msg("%s: the size is %d by %d; expected %d by %d", name, found->width, found->height,
                 expected->width, expected->height);
    int wrong = 0, first = 0;
    for (int i = found->width * found->height - 1; i >= 0; i--)
        if (pixel_difference(found->rgba + 4 * (size_t)i, expected->rgba + 4 * (size_t)i) > tolerance) {
            wrong++;
            first = i;
        }
    const uint8_t *a = found->rgba + 4 * (size_t)first, *b = expected->rgba + 4 * (size_t)first;
    if (wrong)
        fail_msg("%s: %d pixels differ by over %d; <%d, %d> is %d %d %d %d; expected %d %d %d %d", name,
                 wrong, tolerance, first % found->width, first / found->width, a[0], a[1], a[2], a[3], b[0],
                 b[1], b[2], b[3]);
}

static inline void assert_like_picture(const tdi_Pixels *found, const char *path, int tolerance) {
    tdi_Pixels expected = read_picture(path);
    assert_like_pixels(found, &expected, path, tolerance);
    free(expected.rgba);
}
