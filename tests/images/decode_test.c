// From PNG and JPEG files to pixels.
#include "by_the_book.h"
#include "kit.h"

#include "host/files/png_file.h"

#include <turbojpeg.h>
#include <zlib.h>

#define SUITE TANDEM_SOURCE_DIR "/../shared/corpus/png"

static tdi_Pixels decoded;

static bool decode(const void *bytes, size_t size) {
    return tdi_pixels_decode(arena, &(tdi_Input){"art/a 100%s.png", bytes, size}, &decoded);
}

static void assert_decodes_as(const void *bytes, size_t size, const Png *png, const char *name) {
    assert_ok(decode(bytes, size));
    tdi_Pixels expected = png_pixels(png);
    assert_like_pixels(&decoded, &expected, name, 0);
    free(expected.rgba);
}

TEST(the_corpus_of_pngsuite_matches_a_decoder_written_from_the_specification) {
    tdi_FolderList list;
    if (!tdi_folder_list(SUITE, &list)) {
        print_message("there is no corpus at %s\n", SUITE);
        skip();
    }
    assert_true(list.count > 100);
    for (int i = 0; i < list.count; i++) {
        const char *name = list.entries[i].name;
        char path[TDI_MAX_PATH], *bytes = NULL;
        size_t size = 0;
        assert_ok(tdi_path_format(path, SUITE "/%s", name) && (bytes = tdi_file_read(path, &size)));
        if (name[0] == 'x') {
            assert_refused(decode(bytes, size), "not a valid PNG file");
        } else if (strstr(name, ".png")) {
            Png png = read_png((uint8_t *)bytes, size);
            assert_decodes_as(bytes, size, &png, name);
            free(png.samples);
        }
        free(bytes);
    }
    tdi_folder_list_free(&list);
}

static void make_samples(Png *png, bool has_key) {
    int channels = png_channels(png), count = png->width * png->height * channels;
    png->samples = td_allocate(arena, (size_t)count * sizeof *png->samples, 16);
    for (int i = 0; i < count; i++)
        png->samples[i] = (uint16_t)draw(1 << png->depth);
    for (int i = 0; i < 256 * 3; i++)
        png->palette[i / 3][i % 3] = png->transparency[i / 3] = (uint8_t)draw(256);
    if (has_key && png->colour_type < 4)
        png->transparency_size = png->colour_type == 3 ? 1 << (png->depth - 1) : 2 * channels;
    // The key is the first pixel, from which the last differs by one bit.
    for (int i = 0; png->colour_type != 3 && i < png->transparency_size; i++) {
        png->transparency[i] = (uint8_t)(png->samples[i / 2] >> (i % 2 ? 0 : 8));
        png->samples[count - channels + i / 2] = png->samples[i / 2] ^ (i < 2 && count > channels);
    }
}

static tdi_TextBuilder png_file(const Png *png) {
    tdi_TextBuilder file = {arena};
    write_png(png, &file);
    return file;
}

TEST(every_colour_type_and_depth_with_interlace_and_transparency) {
    static const int kinds[][2] = {{1, 0}, {2, 0}, {4, 0}, {8, 0}, {16, 0}, {8, 2}, {16, 2}, {1, 3},
                                   {2, 3}, {4, 3}, {8, 3}, {8, 4}, {16, 4}, {8, 6}, {16, 6}};
    static const int sizes[][2] = {{1, 1}, {2, 5}, {5, 3}, {9, 9}, {33, 17}};
    for (int kind = 0; kind < TD_COUNT(kinds); kind++)
        for (int i = 0; i < 4 * TD_COUNT(sizes); i++) {
            Png png = {sizes[i / 4][0], sizes[i / 4][1], kinds[kind][0], kinds[kind][1], i & 1};
            make_samples(&png, i & 2);
            tdi_TextBuilder file = png_file(&png);
            assert_decodes_as(file.data, file.length, &png, "made");
        }
}

static tdi_TextBuilder small_png(int colour_type) {
    Png png = {9, 7, 8, colour_type};
    make_samples(&png, true);
    return png_file(&png);
}

// Gives each chunk the checksum of what it now holds.
static void mend_checksums(uint8_t *bytes, size_t size) {
    for (size_t at = 8, length; at + 12 <= size; at += length + 12) {
        length = (size_t)bytes[at + 2] << 8 | bytes[at + 3];
        if (at + length + 12 > size)
            return;
        uLong sum = crc32(0, bytes + at + 4, (uInt)length + 4);
        for (int i = 0; i < 4; i++)
            bytes[at + 8 + length + (size_t)i] = (uint8_t)(sum >> (24 - 8 * i));
    }
}

// The faults of PngSuite's x files.
TEST(corrupt_png_files_say_what_is_wrong) {
    static const struct {
        int at, value;
        const char *message;
    } faults[] = {
        {0, 0x09, "signature"}, {1, 'Q', "signature"},  {3, 'g', "signature"}, {6, ' ', "signature"},
        {4, '\n', "signature"}, {5, '\r', "signature"}, {25, 1, "color type"}, {25, 9, "color type"},
        {24, 0, "bit depth"},   {24, 3, "bit depth"},   {24, 99, "bit depth"}, {19, 0, "width is zero"},
    };
    for (int i = 0; i < TD_COUNT(faults); i++) {
        tdi_TextBuilder file = small_png(2);
        file.data[faults[i].at] = (char)faults[i].value;
        mend_checksums((uint8_t *)file.data, file.length);
        assert_refused(decode(file.data, file.length), "art/a 100%s.png: not a valid PNG file: ");
        assert_contains(td_error(), faults[i].message);
    }
    tdi_TextBuilder file = small_png(0);
    for (size_t size = 0; size < file.length; size++)
        assert_refused(decode(file.data, size), size < 8 ? "PNG" : "cut short");
    file.data[file.length - 13]++;
    assert_refused(decode(file.data, file.length), "IDAT: CRC error");
    file.data[30]++;
    assert_refused(decode(file.data, file.length), "IHDR: CRC error");
    file = small_png(0);
    file.length = 33;
    add_chunk(&file, "IEND", "", 0);
    assert_refused(decode(file.data, file.length), "IEND: out of place");
}

static void *refuse_memory(td_Allocator *self, size_t size, size_t alignment) {
    fail_msg("%zu bytes were asked of %p, aligned to %zu", size, (void *)self, alignment);
    return NULL;
}

static void assert_refused_at_once(const void *bytes, size_t size, const char *message) {
    td_Allocator none = {refuse_memory};
    assert_refused(tdi_pixels_decode(&none, &(tdi_Input){"a", bytes, size}, &decoded), message);
}

TEST(absurd_sizes_and_other_formats_are_refused_from_the_header) {
    tdi_TextBuilder file = png_file(&(Png){2000000000, 1, 8, 6});
    assert_refused_at_once(file.data, file.length, "the size is 2000000000 by 1 pixels; expected 1 to 16384");
    file = png_file(&(Png){16384, 4097, 1, 0});
    assert_refused_at_once(file.data, file.length, "at most 67108864 in all");
    file = png_file(&(Png){8000, 8000, 8, 6});
    assert_refused_at_once(file.data, file.length, "bytes cannot hold 8000 by 8000 pixels");
    assert_ok(tdi_pixels_measure(&(tdi_Input){"a", (uint8_t *)file.data, file.length}, &decoded));
    assert_true(decoded.width == 8000 && !decoded.rgba);
    assert_refused_at_once("\xff\xd8\xff\xc0\0\x08\x08\xff\xff\xff\xff\x01\xff\xd9", 14, "65535 by 65535");
    assert_refused_at_once("\xff\xd8\xff\xc0\0\x08\x08\x10\x00\x10\x00\x01\xff\xd9", 14, "cut short");
    assert_refused_at_once("\xff\xd8\xff\xc1\0\x08\x0c\x00\x01\x00\x01\x01\xff\xd9", 14, "12 bits a sample");
    assert_refused_at_once("RIFF1234WEBPVP8 ", 16, "a: it is a WebP file; expected a PNG or JPEG picture");
    assert_refused_at_once("version https://git-lfs.github.com/spec/v1", 42, "Git LFS");
    assert_refused_at_once("", 0, "it is empty");
}

TEST(written_files_read_back) {
    tdi_Pixels pixels = noisy_pixels(13, 5);
    fill_pixels(&pixels, 2, 1, 3, 3, 0x01fe8003);
    assert_ok(tdi_png_write(path_of("é.png"), &pixels));
    size_t size;
    char *bytes = tdi_file_read(path_of("é.png"), &size);
    assert_ok(bytes);
    Png png = read_png((uint8_t *)bytes, size);
    tdi_Pixels read = png_pixels(&png);
    assert_like_pixels(&read, &pixels, "written", 0);
    free(read.rgba);
    free(png.samples);
    free(bytes);
    assert_refused(tdi_png_write(path_of("no/shot.png"), &pixels), "shot.png");
}

// `segment` comes straight after the first marker.
static tdi_TextBuilder jpeg_file(const tdi_Pixels *pixels, int format, int sampling, int flags,
                                 const char *segment, size_t segment_size) {
    tjhandle encoder = tjInitCompress();
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    assert_int_equal(tjCompress2(encoder, pixels->rgba, pixels->width, 0, pixels->height, format, &bytes,
                                 &size, sampling, 98, flags | TJFLAG_ACCURATEDCT),
                     0);
    tdi_TextBuilder file = {arena};
    tdi_text_append_n(&file, (char *)bytes, 2);
    tdi_text_append_n(&file, segment, segment_size);
    tdi_text_append_n(&file, (char *)bytes + 2, size - 2);
    tjFree(bytes);
    tjDestroy(encoder);
    return file;
}

static void assert_jpeg(tdi_TextBuilder file, tdi_Pixels expected, int tolerance) {
    assert_ok(decode(file.data, file.length));
    assert_like_pixels(&decoded, &expected, "JPEG", tolerance);
    assert_ok(tdi_pixels_measure(&(tdi_Input){"a", (uint8_t *)file.data, file.length}, &decoded));
    assert_true(decoded.width == expected.width && decoded.height == expected.height);
}

TEST(jpeg_in_colour_grey_and_inks) {
    tdi_Pixels ramp = plain_pixels(37, 21, 0);
    for (int x = 0; x < 37; x++)
        fill_pixels(&ramp, x, 0, 1, 21, 0xff40c010 + 2 * (uint32_t)x);
    for (int sampling = 0; sampling < TJ_NUMSAMP; sampling++)
        for (int flags = 0; sampling != TJSAMP_GRAY && flags <= TJFLAG_PROGRESSIVE;
             flags += TJFLAG_PROGRESSIVE)
            assert_jpeg(jpeg_file(&ramp, TJPF_RGBA, sampling, flags, "", 0), ramp, 5);
    tdi_Pixels grey = plain_pixels(9, 9, 0xff606060), inks = plain_pixels(9, 9, 0x800080ff);
    assert_jpeg(jpeg_file(&grey, TJPF_RGBA, TJSAMP_GRAY, 0, "", 0), grey, 0);
    assert_jpeg(jpeg_file(&inks, TJPF_CMYK, TJSAMP_444, 0, "", 0), plain_pixels(9, 9, 0xff004080), 2);
    static const char stray[] = "\xff\xfe\0\x03x stray bytes";
    assert_jpeg(jpeg_file(&grey, TJPF_RGBA, TJSAMP_444, 0, stray, sizeof stray - 1), grey, 0);
}

TEST(jpeg_is_turned_as_exif_says) {
    // Where the first and the last pixel of the first row end up, as corners: 1 is right and 2 is bottom.
    static const int corners[8][2] = {{0, 1}, {1, 0}, {3, 2}, {2, 3}, {0, 2}, {1, 3}, {3, 1}, {2, 0}};
    static const uint32_t colours[] = {0xff0000ff, 0xff00ff00};
    tdi_Pixels stored = plain_pixels(24, 16, 0xff000000);
    fill_pixels(&stored, 0, 0, 8, 8, colours[0]);
    fill_pixels(&stored, 16, 0, 8, 8, colours[1]);
    for (int turn = 1; turn <= 8; turn++) {
        char little[] = "\xff\xe1\0\x22"
                        "Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\0\0\0\0\0\0\0\0";
        char big[] = "\xff\xe1\0\x22"
                     "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\0\0\0\0\0\0\0";
        little[28] = big[29] = (char)turn;
        tdi_Pixels upright = plain_pixels(turn < 5 ? 24 : 16, turn < 5 ? 16 : 24, 0xff000000);
        for (int i = 0; i < 2; i++)
            fill_pixels(&upright, corners[turn - 1][i] & 1 ? upright.width - 8 : 0,
                        corners[turn - 1][i] & 2 ? upright.height - 8 : 0, 8, 8, colours[i]);
        assert_jpeg(jpeg_file(&stored, TJPF_RGBA, TJSAMP_444, 0, turn % 2 ? little : big, 36), upright, 2);
    }
}

// The sum is that of libjpeg-turbo's plain C, with JSIMD_FORCENONE=1.
TEST(jpeg_gives_the_same_bytes_on_every_processor_and_is_never_taken_in_part) {
    tdi_Pixels noise = noisy_pixels(45, 29);
    uLong sum = 0;
    for (int sampling = 0; sampling < TJ_NUMSAMP; sampling++) {
        tdi_TextBuilder file =
            jpeg_file(&noise, TJPF_RGBA, sampling, sampling % 2 * TJFLAG_PROGRESSIVE, "", 0);
        assert_ok(decode(file.data, file.length));
        sum = crc32(sum, decoded.rgba, 45 * 29 * 4);
        for (size_t size = file.length - 1; size > 97; size -= 97)
            assert_refused(decode(file.data, size), "not a valid JPEG file: it is cut short");
        memcpy(file.data + file.length - 200, "\xff\xd9", 2);
        assert_refused(decode(file.data, file.length), "not a valid JPEG file");
    }
    assert_int_equal(sum, 0x824b95eb);
}

TEST(mutated_files_decode_or_are_refused) {
    static const char exif[] = "\xff\xe1\0\x1e"
                               "Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0";
    tdi_Pixels noise = noisy_pixels(11, 9);
    tdi_TextBuilder files[] = {small_png(3), small_png(2),
                               jpeg_file(&noise, TJPF_RGBA, TJSAMP_420, 0, exif, 32),
                               jpeg_file(&noise, TJPF_CMYK, TJSAMP_444, TJFLAG_PROGRESSIVE, "", 0)};
    int accepted = 0, rounds = fuzz_rounds(2000);
    td_Memory *memory = td_memory_create(64 << 20);
    td_Stack *stack = td_stack_create(memory, "fuzz", 4 << 20);
    for (int round = 0; round < rounds; round++) {
        size_t size = files[round % 4].length;
        uint8_t *bytes = mutate(files[round % 4].data, &size);
        if (round % 4 < 2)
            mend_checksums(bytes, size);
        tdi_Input input = {"fuzzed", bytes, size};
        tdi_Pixels measured;
        if (tdi_pixels_decode(td_stack_allocator(stack), &input, &decoded)) {
            assert_true(tdi_pixels_measure(&input, &measured) && measured.width == decoded.width);
            accepted++;
        } else {
            assert_contains(td_error(), "fuzzed: ");
        }
        td_stack_rewind(stack, 0);
        free(bytes);
    }
    td_memory_destroy(memory);
    assert_in_range(accepted, rounds / 20, rounds * 9 / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        KIT_TEST(the_corpus_of_pngsuite_matches_a_decoder_written_from_the_specification),
        KIT_TEST(every_colour_type_and_depth_with_interlace_and_transparency),
        KIT_TEST(corrupt_png_files_say_what_is_wrong),
        KIT_TEST(absurd_sizes_and_other_formats_are_refused_from_the_header),
        KIT_TEST(written_files_read_back),
        KIT_TEST(jpeg_in_colour_grey_and_inks),
        KIT_TEST(jpeg_is_turned_as_exif_says),
        KIT_TEST(jpeg_gives_the_same_bytes_on_every_processor_and_is_never_taken_in_part),
        KIT_TEST(mutated_files_decode_or_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
