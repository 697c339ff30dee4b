// Telling the formats apart, whatever the file's name says.
#include "host/import/image/parts.h"

#include <inttypes.h>

bool tdi_pixels_check_size(int64_t width, int64_t height) {
    if (width < 1 || height < 1 || width > TDI_MAX_IMAGE_SIDE || height > TDI_MAX_IMAGE_SIDE ||
        width * height > TDI_MAX_IMAGE_PIXELS)
        return td_error_set("the size is %" PRId64 " by %" PRId64
                            " pixels; expected 1 to %d each way, and at most %d in all",
                            width, height, TDI_MAX_IMAGE_SIDE, TDI_MAX_IMAGE_PIXELS);
    return true;
}

static bool has_mark(const tdi_Input *input, size_t offset, const char *mark) {
    return input->size >= offset + strlen(mark) && memcmp(input->bytes + offset, mark, strlen(mark)) == 0;
}

static bool refuse_other(const tdi_Input *input) {
    static const struct {
        size_t offset;
        const char *mark, *what;
    } others[] = {
        {0, "GIF8", "a GIF file"},
        {0, "BM", "a BMP file"},
        {8, "WEBP", "a WebP file"},
        {0, "8BPS", "a Photoshop file"},
        {0, "II*", "a TIFF file"},
        {4, "ftyp", "a HEIF or AVIF file"},
        {4, "\xe0\xa5", "an Aseprite file"},
        {0, "<", "HTML or SVG"},
        {0, "version https://git-lfs", "a Git LFS pointer (run `git lfs pull`)"},
    };
    for (int i = 0; i < TD_COUNT(others); i++)
        if (has_mark(input, others[i].offset, others[i].mark))
            return td_error_set("it is %s; expected a PNG or JPEG picture", others[i].what);
    if (has_mark(input, 1, "PNG") || has_mark(input, 12, "IHDR"))
        return td_error_set("not a valid PNG file: its signature is damaged, as by a transfer as text");
    return td_error_set("%s; expected a PNG or JPEG picture",
                        input->size ? "its first bytes are of no known format" : "it is empty");
}

bool tdi_pixels_decode(td_Allocator *arena, const tdi_Input *input, tdi_Pixels *pixels) {
    tdi_Pixels read = {0};
    bool ok = has_mark(input, 0, "\x89PNG\r\n\x1a\n") ? tdi_png_decode(arena, input, &read)
              : has_mark(input, 0, "\xff\xd8\xff")    ? tdi_jpeg_decode(arena, input, &read)
                                                      : refuse_other(input);
    if (!ok)
        return td_error_set("%s: %s", input->path, td_error());
    *pixels = read;
    return true;
}

bool tdi_pixels_measure(const tdi_Input *input, tdi_Pixels *pixels) {
    return tdi_pixels_decode(NULL, input, pixels);
}
