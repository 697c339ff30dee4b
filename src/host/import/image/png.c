#include "host/import/image/parts.h"

#include <png.h>

#define DEFLATE_BEST_RATIO 1032

typedef struct Reader {
    const tdi_Input *input;
    size_t at;
    char warning[128]; // the last one, which says what is wrong with a header
} Reader;

static void on_warning(png_structp png, const char *message) {
    Reader *reader = png_get_error_ptr(png);
    if (strstr(message, "IHDR"))
        snprintf(reader->warning, sizeof reader->warning, " (%s)", message);
}

static void on_error(png_structp png, const char *message) {
    const Reader *reader = png_get_error_ptr(png);
    td_error_set("not a valid PNG file: %s%s", message, reader->warning);
    png_longjmp(png, 1);
}

static void read_bytes(png_structp png, png_bytep out, size_t count) {
    Reader *reader = png_get_io_ptr(png);
    if (count > reader->input->size - reader->at)
        png_error(png, "it is cut short");
    memcpy(out, reader->input->bytes + reader->at, count);
    reader->at += count;
}

static void read_rows(png_structp png, png_infop info, const tdi_Pixels *pixels) {
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < pixels->height; y++)
            png_read_row(png, pixels->rgba + (size_t)y * (size_t)pixels->width * 4, NULL);
    png_read_end(png, NULL);
}

static bool read_picture(png_structp png, png_infop info, td_Allocator *arena, size_t file_size,
                         tdi_Pixels *pixels) {
    // Only the chunks that make pixels are read: no gamma or profile is applied, and no text is inflated.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_read_info(png, info);
    uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    if (!tdi_pixels_check_size(width, height))
        return false;
    *pixels = (tdi_Pixels){(int)width, (int)height};
    if (!arena)
        return true;
    if (png_get_rowbytes(png, info) * height / DEFLATE_BEST_RATIO > file_size)
        return td_error_set("not a valid PNG file: it is cut short; %zu bytes cannot hold %u by %u pixels",
                            file_size, width, height);
    pixels->rgba = td_allocate(arena, (size_t)width * height * 4, 16);
    if (pixels->rgba)
        read_rows(png, info, pixels);
    return pixels->rgba != NULL;
}

// libpng reports errors in no other way.
static bool guard(png_structp png, png_infop info, td_Allocator *arena, size_t size, tdi_Pixels *pixels) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    return read_picture(png, info, arena, size, pixels);
}

bool tdi_png_decode(td_Allocator *arena, const tdi_Input *input, tdi_Pixels *pixels) {
    Reader reader = {input};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &reader, read_bytes);
    bool ok = info ? guard(png, info, arena, input->size, pixels) : td_error_set("no memory for libpng");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}
