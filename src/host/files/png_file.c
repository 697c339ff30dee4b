#include "host/files/png_file.h"

#include "base/platform/file.h"

#include <png.h>
#include <stdlib.h>

#define LARGE_PICTURE (1 << 20) // pixels; beyond it, time matters more than the size of the file

bool tdi_png_write(const char *path, const tdi_Pixels *pixels) {
    png_image png = {
        .version = PNG_IMAGE_VERSION,
        .width = (unsigned)pixels->width,
        .height = (unsigned)pixels->height,
        .format = PNG_FORMAT_RGBA,
        .flags = (int64_t)pixels->width * pixels->height > LARGE_PICTURE ? PNG_IMAGE_FLAG_FAST : 0,
    };
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    void *bytes = malloc(size);
    if (!bytes)
        return td_error_set("%s: no memory for %d by %d pixels", path, pixels->width, pixels->height);
    bool ok = png_image_write_to_memory(&png, bytes, &size, 0, pixels->rgba, 0, NULL)
                  ? tdi_file_write(path, bytes, size)
                  : td_error_set("%s: %s", path, png.message);
    free(bytes);
    return ok;
}
