// TurboJPEG makes the pixels. The markers are walked here, since it knows nothing of Exif, and gives no size
// for a file with unusual sampling.
#include "host/import/image/parts.h"

#include <stdio.h>
#include <turbojpeg.h>

enum {
    FIRST_FRAME = 0xc0,
    HUFFMAN_TABLES = 0xc4,
    FIRST_ARITHMETIC_FRAME = 0xc9,
    ARITHMETIC_TABLES = 0xcc,
    LAST_FRAME = 0xcf,
    FIRST_RESTART = 0xd0,
    END = 0xd9,
    SCAN = 0xda,
    EXIF = 0xe1,
};

#define ORIENTATION_TAG 0x112

typedef struct Header {
    int frame; // its marker, or 0
    int precision, width, height, components;
    int orientation; // as in Exif: 1 to 8, or 0
    bool is_whole;
} Header;

static uint32_t number_at(const uint8_t *bytes, int size, bool is_big_endian) {
    uint32_t value = 0;
    for (int i = 0; i < size; i++)
        value = value << 8 | bytes[is_big_endian ? i : size - 1 - i];
    return value;
}

// Damaged Exif data spoils no picture, so it counts as none.
static int read_orientation(const uint8_t *tiff, size_t size) {
    bool big = tiff[0] == 'M';
    uint64_t at = number_at(tiff + 4, 4, big);
    uint32_t count = at + 2 <= size ? number_at(tiff + at, 2, big) : 0;
    for (at += 2; count > 0 && at + 12 <= size; at += 12, count--)
        if (number_at(tiff + at, 2, big) == ORIENTATION_TAG) {
            bool is_long = number_at(tiff + at + 2, 2, big) == 4;
            uint32_t value = number_at(tiff + at + 8, is_long ? 4 : 2, big);
            return value <= 8 ? (int)value : 0;
        }
    return 0;
}

static void read_segment(int marker, const uint8_t *data, size_t size, Header *header) {
    bool is_frame = marker >= FIRST_FRAME && marker <= LAST_FRAME && marker != HUFFMAN_TABLES &&
                    marker != ARITHMETIC_TABLES;
    if (is_frame && size >= 6 && !header->frame) {
        header->frame = marker;
        header->precision = data[0];
        header->height = (int)number_at(data + 1, 2, true);
        header->width = (int)number_at(data + 3, 2, true);
        header->components = data[5];
    }
    if (marker == EXIF && size >= 14 && memcmp(data, "Exif\0", 6) == 0 && !header->orientation)
        header->orientation = read_orientation(data + 6, size - 6);
}

static Header read_header(const tdi_Input *input, bool stops_at_pixels) {
    Header header = {0};
    const uint8_t *at = input->bytes, *end = at + input->size;
    while ((at = memchr(at, 0xff, (size_t)(end - at))) && ++at < end) {
        int marker = *at;
        header.is_whole = marker == END;
        if (marker == END || (marker == SCAN && stops_at_pixels))
            break;
        if (marker <= 1 || marker == 0xff || (marker >= FIRST_RESTART && marker < END))
            continue;
        size_t length = end - at > 2 ? number_at(at + 1, 2, true) : SIZE_MAX;
        if (length >= (size_t)(end - at))
            break;
        if (length > 2)
            read_segment(marker, at + 3, length - 2, &header);
        at += 1 + length;
    }
    return header;
}

// Cameras and editors write such files, and every viewer shows them.
static bool is_harmless(const char *warning) {
    static const char *const warnings[] = {"extraneous bytes", "JFIF revision", "Invalid SOS parameters",
                                           "Unknown Adobe color"};
    for (int i = 0; i < TD_COUNT(warnings); i++)
        if (strstr(warning, warnings[i]))
            return true;
    return false;
}

// The accurate transform is all in integers, and gives the same bytes with every instruction set.
static bool decompress(const tdi_Input *input, const Header *header, uint8_t *out, bool is_strict,
                       bool *was_harmless) {
    tjhandle decoder = tjInitDecompress();
    if (!decoder)
        return td_error_set("no memory for TurboJPEG");
    int flags = TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS | (is_strict ? TJFLAG_STOPONWARNING : 0);
    bool ok = tjDecompress2(decoder, input->bytes, (unsigned long)input->size, out, header->width, 0,
                            header->height, header->components == 4 ? TJPF_CMYK : TJPF_RGBA, flags) == 0;
    if (!ok) {
        // Asking for the message clears it.
        char message[256];
        snprintf(message, sizeof message, "%s", tjGetErrorStr2(decoder));
        *was_harmless = tjGetErrorCode(decoder) == TJERR_WARNING && is_harmless(message);
        ok = (*was_harmless && !is_strict) || td_error_set("not a valid JPEG file: %s", message);
    }
    tjDestroy(decoder);
    return ok;
}

// The inks are stored inverted, as Adobe's programs write them.
static void convert_inks(uint8_t *pixels, size_t count) {
    for (uint8_t *pixel = pixels; count-- > 0; pixel += 4) {
        for (int part = 0; part < 3; part++)
            pixel[part] = (uint8_t)((pixel[part] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

static void turn_upright(const Header *header, const uint8_t *stored, const tdi_Pixels *pixels) {
    int turn = header->orientation;
    bool swaps = turn >= 5;
    bool mirrors_x = turn == 2 || turn == 3 || turn == 7 || turn == 8;
    bool mirrors_y = turn == 3 || turn == 4 || turn == 6 || turn == 7;
    uint8_t *out = pixels->rgba;
    for (int y = 0; y < pixels->height; y++)
        for (int x = 0; x < pixels->width; x++, out += 4) {
            int column = swaps ? y : x, row = swaps ? x : y;
            column = mirrors_x ? header->width - 1 - column : column;
            row = mirrors_y ? header->height - 1 - row : row;
            memcpy(out, stored + 4 * (size_t)(row * header->width + column), 4);
        }
}

static bool read_pixels(td_Allocator *arena, const tdi_Input *input, const Header *header,
                        tdi_Pixels *pixels) {
    size_t count = (size_t)header->width * (size_t)header->height;
    // With Huffman codes, each block of 64 pixels takes a bit at least.
    if (!header->is_whole || (header->frame < FIRST_ARITHMETIC_FRAME && count / 64 / 8 > input->size))
        return td_error_set("not a valid JPEG file: it is cut short");
    uint8_t *stored = td_allocate(arena, 4 * count, 16);
    bool was_harmless = false;
    if (!stored || !(decompress(input, header, stored, true, &was_harmless) ||
                     (was_harmless && decompress(input, header, stored, false, &was_harmless))))
        return false;
    if (header->components == 4)
        convert_inks(stored, count);
    pixels->rgba = header->orientation > 1 ? td_allocate(arena, 4 * count, 16) : stored;
    if (pixels->rgba && pixels->rgba != stored)
        turn_upright(header, stored, pixels);
    return pixels->rgba != NULL;
}

bool tdi_jpeg_decode(td_Allocator *arena, const tdi_Input *input, tdi_Pixels *pixels) {
    Header header = read_header(input, !arena);
    if (!header.frame)
        return td_error_set("not a valid JPEG file: it is cut short, or has no frame");
    if (header.precision != 8)
        return td_error_set("the JPEG file has %d bits a sample; expected 8", header.precision);
    if (!tdi_pixels_check_size(header.width, header.height))
        return false;
    *pixels = header.orientation >= 5 ? (tdi_Pixels){header.height, header.width}
                                      : (tdi_Pixels){header.width, header.height};
    return !arena || read_pixels(arena, input, &header, pixels);
}
