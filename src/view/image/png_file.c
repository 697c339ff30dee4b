#include "view/image/png_file.h"

#include "base/platform/file.h"

#include <png.h>
#include <stdlib.h>

static bool decode(const char *path, const void *bytes, size_t size, int max_side, tdi_Image *image) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, bytes, size))
        return td_error_set("%s: not a valid PNG file: %s", path, size ? png.message : "it is empty");
    if (png.width > (unsigned)max_side || png.height > (unsigned)max_side) {
        png_image_free(&png);
        return td_error_set("%s: the size is %u by %u pixels; expected 1 to %d each way", path, png.width,
                            png.height, max_side);
    }
    png.format = PNG_FORMAT_RGBA;
    // Without this, libpng takes 16-bit files for linear light and brightens them.
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    uint8_t *pixels = malloc((size_t)png.width * png.height * 4);
    if (!pixels) {
        png_image_free(&png);
        return td_error_set("%s: no memory for %u by %u pixels", path, png.width, png.height);
    }
    if (!png_image_finish_read(&png, NULL, pixels, 0, NULL)) {
        free(pixels);
        return td_error_set("%s: not a valid PNG file: %s", path, png.message);
    }
    *image = (tdi_Image){(int)png.width, (int)png.height, pixels};
    return true;
}

bool tdi_png_read(const char *path, int max_side, tdi_Image *image) {
    size_t size;
    char *bytes = tdi_file_read(path, &size);
    bool ok = bytes && decode(path, bytes, size, max_side, image);
    free(bytes);
    return ok;
}

bool tdi_png_write(const char *path, const tdi_Image *image) {
    png_image png = {
        .version = PNG_IMAGE_VERSION,
        .width = (unsigned)image->width,
        .height = (unsigned)image->height,
        .format = PNG_FORMAT_RGBA,
    };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    void *bytes = malloc(size);
    if (!bytes)
        return td_error_set("%s: no memory for %d by %d pixels", path, image->width, image->height);
    bool ok = png_image_write_to_memory(&png, bytes, &size, 0, image->pixels, 0, NULL)
                  ? tdi_file_write(path, bytes, size)
                  : td_error_set("%s: %s", path, png.message);
    free(bytes);
    return ok;
}
