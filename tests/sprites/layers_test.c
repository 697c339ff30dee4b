// Aseprite's layers, from a file's bytes to the pixels of its frames.
#include "host/import/aseprite/blend.h"
#include "sprites/frames.h"

#include <math.h>
#include <stdio.h>

#define CORPUS TANDEM_SOURCE_DIR "/../shared/corpus/aseprite"

#define R RED_DOT
#define G GREEN_DOT
#define B BLUE_DOT
#define W WHITE_DOT

TEST(the_corpus_is_as_aseprite_exports_it) {
    static const struct {
        const char *name;
        int numbered; // references
    } files[] = {{"background"}, {"basic-16x16"},        {"blend_multiply"}, {"blend_normal"},   {"tilemap"},
                 {"indexed", 1}, {"layers_and_tags", 4}, {"linked_cels", 3}, {"transparency", 2}};
    if (!tdi_file_info(CORPUS, NULL)) {
        print_message("there is no corpus at %s\n", CORPUS);
        skip();
    }
    TestGame *corpus = game_open(CORPUS);
    for (int i = 0; i < TD_COUNT(files); i++) {
        char path[TDI_MAX_PATH], number[16] = "";
        snprintf(path, sizeof path, "%s.aseprite", files[i].name);
        assert_cooks(corpus, path);
        const tdi_Sheet *sheet = game_asset(corpus, path, TD_ASSET_SHEET)->bytes;
        for (int frame = 0; frame < files[i].numbered || !frame; frame++) {
            if (files[i].numbered)
                snprintf(number, sizeof number, "_%02d", frame + 1);
            snprintf(path, sizeof path, CORPUS "/%s%s.png", files[i].name, number);
            tdi_Pixels pixels = paint_frame(corpus->assets, sheet, frame);
            assert_like_picture(&pixels, path, 0);
            free(pixels.rgba);
        }
    }
    game_destroy(corpus);
}

TEST(cels_of_every_kind_are_clipped_to_the_canvas) {
    Ase ase = begin_with_layer(2, 2, 32);
    ase_cel(&ase, (AseCel){0, -1, 1, 2, 2, PIXELS(R, G, B, W)});
    ase_chunk(&ase, 0x7777);
    ase_text(&ase, "a chunk of the future");
    ase_frame(&ase, 100);
    ase_cel(&ase, (AseCel){0, 1, -1, 2, 2, PIXELS(R, G, B, W), RAW});
    ase_frame(&ase, 100);
    ase_cel(&ase, (AseCel){0, -1, 1, .kind = LINKED, .link = 0});
    ase_frame(&ase, 100);
    ase_cel(&ase, (AseCel){0, 0, 0, .kind = LINKED, .link = 2, .fade = 155});
    ase_frame(&ase, 0);
    ase_cel(&ase, (AseCel){0, 2, 0, 1, 1, PIXELS(R)});
    const tdi_Sheet *sheet = cook(&ase);
    assert_frame(sheet, 0, 0, 0, G, 0);
    assert_frame(sheet, 1, 0, B, 0, 0);
    assert_frame(sheet, 2, 0, 0, G, 0);
    assert_frame(sheet, 3, RGBA(255, 0, 0, 100), RGBA(0, 255, 0, 100), RGBA(0, 0, 255, 100),
                 RGBA(255, 255, 255, 100));
    assert_int_equal(tdi_sheet_frame(sheet, 2)->picture, game_id(game, ASE_FILE "#0"));
    assert_int_equal(tdi_sheet_frame(sheet, 4)->picture, 0);
    assert_int_equal(tdi_sheet_frame(sheet, 4)->milliseconds, 70); // the header's
}

TEST(frames_are_trimmed_and_equal_ones_share_a_picture) {
    Ase ase = begin_with_layer(40, 30, 32);
    ase_cel(&ase, (AseCel){0, 10, 20, 3, 1, PIXELS(0, R, G)});
    ase_frame(&ase, 100);
    ase_cel(&ase, (AseCel){0, 5, 6, 2, 1, PIXELS(R, G)});
    const tdi_Sheet *sheet = cook(&ase);
    assert_memory_equal(&tdi_sheet_frame(sheet, 0)->area, (&(tdi_Area){10, 19, 4, 3}), sizeof(tdi_Area));
    assert_memory_equal(&tdi_sheet_frame(sheet, 1)->area, (&(tdi_Area){4, 5, 4, 3}), sizeof(tdi_Area));
    assert_int_equal(tdi_sheet_frame(sheet, 0)->picture, tdi_sheet_frame(sheet, 1)->picture);
    assert_int_equal(game_asset(game, ASE_FILE, TD_ASSET_SHEET)->entry->need_count, 1);
}

TEST(grey_and_indexed_pixels_take_their_colours) {
    Ase ase = begin_with_layer(2, 1, 16);
    ase_cel(&ase, (AseCel){0, 0, 0, 2, 1, BYTES(9, 255, 200, 50)});
    assert_frame(cook(&ase), 0, RGBA(9, 9, 9, 255), RGBA(200, 200, 200, 50));

    for (int background = 0; background <= BACKGROUND; background += BACKGROUND) {
        ase = ase_begin(3, 1, 8, HAS_OPACITY, 1);
        ase_frame(&ase, 100);
        ase_palette(&ase, 0, 3, PIXELS(R, G, B));
        ase_chunk(&ase, 0x0004); // which the new palette overrules
        ase_put(&ase, "211111", 1, 0, 1, 7, 7, 7);
        ase_layer(&ase, (AseLayer){"paper", VISIBLE | background});
        ase_cel(&ase, (AseCel){0, 0, 0, 3, 1, BYTES(0, 1, 2)});
        ase_frame(&ase, 100);
        ase_palette(&ase, 2, 1, PIXELS(W));
        ase_cel(&ase, (AseCel){.kind = LINKED});
        const tdi_Sheet *sheet = cook(&ase);
        assert_frame(sheet, 0, R, background ? G : 0, B);
        assert_frame(sheet, 1, R, background ? G : 0, W);
    }
}

TEST(old_palettes_come_in_packets) {
    for (int six_bits = 0; six_bits < 2; six_bits++) {
        Ase ase = begin_with_layer(2, 1, 8);
        ase_chunk(&ase, six_bits ? 0x0011 : 0x0004);
        ase_put(&ase, "21111111111", 2, 1, 1, 63, 0, 0, 3, 1, 0, 32, 0);
        ase_cel(&ase, (AseCel){0, 0, 0, 2, 1, BYTES(1, 5)});
        assert_frame(cook(&ase), 0, RGBA(six_bits ? 255 : 63, 0, 0, 255),
                     RGBA(0, six_bits ? 130 : 32, 0, 255));
    }
}

// Each layer with a cel paints a pixel of its own.
static Ase layered_file(void) {
    static const AseLayer layers[] = {
        {"floor", VISIBLE},           {"sketch", VISIBLE | REFERENCE}, {"body", VISIBLE, GROUP_LAYER},
        {"arm", VISIBLE, .level = 1}, {"hat", 0, .level = 1},          {"spare", 0, GROUP_LAYER},
        {"arm", VISIBLE, .level = 1},
    };
    Ase ase = ase_begin(5, 1, 32, HAS_OPACITY | HAS_UUIDS, 0);
    ase_frame(&ase, 100);
    for (int i = 0; i < TD_COUNT(layers); i++)
        ase_layer(&ase, layers[i]);
    for (int i = TD_COUNT(layers) - 1, x = 4; i >= 0; i--)
        if (layers[i].kind != GROUP_LAYER)
            ase_cel(&ase, (AseCel){i, x--, 0, 1, 1, PIXELS(R)});
    return ase;
}

static const tdi_Sheet *cook_with(const char *settings) {
    game_write(game, ASE_FILE ".settings", settings);
    assert_cooks(game, ASE_FILE);
    return sheet_at(ASE_FILE);
}

TEST(hidden_layers_are_left_out_and_settings_choose_others) {
    Ase ase = layered_file();
    assert_frame(cook(&ase), 0, R, 0, R, 0, 0);
    assert_frame(cook_with("{\"hide_layers\": [\"body\"]}"), 0, R, 0, 0, 0, 0);
    assert_frame(cook_with("{\"layers\": [\"body\"]}"), 0, 0, 0, R, 0, 0);
    assert_frame(cook_with("{\"layers\": [\"hat\", \"floor\"]}"), 0, R, 0, 0, R, 0);
    assert_frame(cook_with("{\"layers\": [\"arm\"], \"hide_layers\": [\"body/arm\"]}"), 0, 0, 0, 0, 0, R);
    game_write(game, ASE_FILE ".settings", "{\n\"layers\": [\"flor\"]}");
    assert_cook_fails(game, ASE_FILE, "settings:2: a.aseprite has no layer 'flor'; did you mean 'floor'?");
    game_set_settings(game, "{\"settings\": {\"*.aseprite\": {\"hide_layers\": [\"guide\", \"floor\"]}}}");
    assert_frame(cook_with("{}"), 0, 0, 0, R, 0, 0);
}

TEST(opacities_count_where_the_header_says) {
    static const int flags[] = {0, HAS_OPACITY, HAS_OPACITY | COMPOSES_GROUPS};
    // 51 is a fifth. The group multiplies, and in it blue covers red, so no red is left.
    static const uint32_t expected[][2] = {
        {RGBA(255, 0, 0, 51), B}, {RGBA(255, 0, 0, 10), B}, {RGBA(255, 0, 0, 10), RGBA(0, 204, 0, 255)}};
    for (int i = 0; i < TD_COUNT(flags); i++) {
        Ase ase = ase_begin(2, 1, 32, flags[i], 0);
        ase_frame(&ase, 100);
        ase_layer(&ase, (AseLayer){"faint", VISIBLE, .fade = 204});
        ase_layer(&ase, (AseLayer){"green", VISIBLE});
        ase_layer(&ase, (AseLayer){"group", VISIBLE, GROUP_LAYER, .blend = TDI_ASE_MULTIPLY, .fade = 204});
        ase_layer(&ase, (AseLayer){"red", VISIBLE, .level = 1});
        ase_layer(&ase, (AseLayer){"blue", VISIBLE, .level = 1});
        ase_cel(&ase, (AseCel){0, 0, 0, 1, 1, PIXELS(R), .fade = 204});
        ase_cel(&ase, (AseCel){1, 1, 0, 1, 1, PIXELS(G)});
        ase_cel(&ase, (AseCel){3, 1, 0, 1, 1, PIXELS(R)});
        ase_cel(&ase, (AseCel){4, 1, 0, 1, 1, PIXELS(B)});
        assert_frame(cook(&ase), 0, expected[i][0], expected[i][1]);
    }
}

TEST(a_z_index_moves_a_cel_past_layers) {
    static const int z[][2] = {{0, 0}, {1, 0}, {2, 0}, {0, -2}, {1, -1}};
    Ase ase = begin_with_layer(1, 1, 32);
    ase_layer(&ase, (AseLayer){"hidden"});
    ase_layer(&ase, (AseLayer){"top", VISIBLE});
    for (int i = 0; i < TD_COUNT(z); i++) {
        ase_cel(&ase, (AseCel){0, 0, 0, 1, 1, PIXELS(R), .z = z[i][0]});
        ase_cel(&ase, (AseCel){2, 0, 0, 1, 1, PIXELS(G), .z = z[i][1]});
        ase_frame(&ase, 100);
    }
    const tdi_Sheet *sheet = cook(&ase);
    for (int i = 0; i < TD_COUNT(z); i++)
        assert_frame(sheet, i, i < 2 ? G : R);
}

TEST(tiles_are_flipped_in_all_eight_ways) {
    const uint32_t X = TILE_FLIP_X | 1, Y = TILE_FLIP_Y | 1, D = TILE_DIAGONAL | 1;
    Ase ase = ase_begin(19, 2, 32, HAS_OPACITY, 0);
    ase_frame(&ase, 100);
    ase_tileset(&ase, 2, 2, 2, PIXELS(0, 0, 0, 0, R, G, B, W));
    ase_layer(&ase, (AseLayer){"map", VISIBLE, TILE_LAYER});
    ase_cel(&ase,
            (AseCel){0, -1, 0, 11, 1, PIXELS(1, X, Y, X | Y, D, D | X, D | Y, D | X | Y, 0, 99, 1), TILES});
    assert_frame(cook(&ase), 0, G, G, R, B, W, W, B, R, B, B, R, G, W, W, G, 0, 0, 0, 0, //
                 W, W, B, R, G, G, R, G, W, W, G, R, B, B, R, 0, 0, 0, 0);
}

// From the W3C's "Compositing and Blending", and for the last three from their names.
static double by_the_book(tdi_AseBlend mode, double b, double s) {
    switch (mode) {
    case TDI_ASE_MULTIPLY:
        return b * s;
    case TDI_ASE_SCREEN:
        return 1 - (1 - b) * (1 - s);
    case TDI_ASE_OVERLAY:
        return b <= 0.5 ? 2 * b * s : 1 - 2 * (1 - b) * (1 - s);
    case TDI_ASE_DARKEN:
        return fmin(b, s);
    case TDI_ASE_LIGHTEN:
        return fmax(b, s);
    case TDI_ASE_DODGE:
        return b == 0 ? 0 : s == 1 ? 1 : fmin(1, b / (1 - s));
    case TDI_ASE_BURN:
        return b == 1 ? 1 : s == 0 ? 0 : 1 - fmin(1, (1 - b) / s);
    case TDI_ASE_HARD_LIGHT:
        return s <= 0.5 ? 2 * b * s : 1 - 2 * (1 - b) * (1 - s);
    case TDI_ASE_SOFT_LIGHT:
        return b + (2 * s - 1) * (s <= 0.5   ? b - b * b
                                  : b > 0.25 ? sqrt(b) - b
                                             : b * (16 * b * b - 12 * b + 3));
    case TDI_ASE_DIFFERENCE:
        return fabs(b - s);
    case TDI_ASE_EXCLUSION:
        return b + s - 2 * b * s;
    case TDI_ASE_ADDITION:
        return fmin(1, b + s);
    case TDI_ASE_SUBTRACT:
        return fmax(0, b - s);
    case TDI_ASE_DIVIDE:
        return b == 0 ? 0 : s == 0 ? 1 : fmin(1, b / s);
    default:
        return s;
    }
}

TEST(each_channel_blends_by_its_formula) {
    for (tdi_AseBlend mode = 0; mode < TDI_ASE_BLENDS;
         mode = mode == TDI_ASE_EXCLUSION ? TDI_ASE_ADDITION : mode + 1) {
        for (int i = 0; i < 52 * 52; i++) {
            int b = i / 52 * 5, s = i % 52 * 5;
            tdi_AsePixel below = {{b}, 255}, nothing = {0};
            tdi_ase_blend(&below, &(tdi_AsePixel){{s}, 255}, 1, mode, 255);
            tdi_ase_blend(&nothing, &(tdi_AsePixel){{s}, 255}, 1, mode, 255);
            if (fabs(below.rgb[0] - 255 * by_the_book(mode, b / 255.0, s / 255.0)) > 1 || nothing.rgb[0] != s)
                fail_msg("mode %d gives %d for %d over %d", mode, below.rgb[0], s, b);
        }
    }
}

static uint32_t blend_in_file(tdi_AseBlend mode, uint32_t below, uint32_t above, bool is_recent) {
    Ase ase = begin_with_layer(1, 1, 32);
    ase_palette(&ase, 0, 1, PIXELS(0));
    if (is_recent)
        ase_chunk(&ase, 0x2007);
    ase_layer(&ase, (AseLayer){"above", VISIBLE, .blend = (int)mode});
    ase_cel(&ase, (AseCel){0, 0, 0, 1, 1, &below});
    ase_cel(&ase, (AseCel){1, 0, 0, 1, 1, &above});
    const tdi_Sheet *sheet = cook(&ase);
    uint32_t pixel;
    assert_ok(tdi_sheet_paint(game->assets, sheet, 0, (uint8_t *)&pixel));
    return pixel;
}

// Worked out from the same. The luminosity of the first is 97.4 and of the second 134.75.
TEST(whole_colours_blend_by_theirs) {
    const uint32_t below = RGBA(140, 80, 75, 255), above = RGBA(90, 150, 175, 255);
    assert_int_equal(blend_in_file(TDI_ASE_LUMINOSITY, below, above, true), RGBA(177, 117, 112, 255));
    assert_int_equal(blend_in_file(TDI_ASE_COLOUR, below, above, true), RGBA(52, 112, 137, 255));
    assert_int_equal(blend_in_file(TDI_ASE_HUE, below, above, true), RGBA(63, 109, 128, 255));
    assert_int_equal(blend_in_file(TDI_ASE_SATURATION, below, above, true), RGBA(153, 74, 68, 255));
    // Saturating <40, 40, 100> gives <0, 0, 85>, but gave <40, 0, 85>; the luminosity is then made 46.6.
    assert_int_equal(blend_in_file(TDI_ASE_SATURATION, RGBA(40, 40, 100, 255), above, true),
                     RGBA(37, 37, 122, 255));
    assert_int_equal(blend_in_file(TDI_ASE_SATURATION, RGBA(40, 40, 100, 255), above, false),
                     RGBA(65, 25, 110, 255));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_corpus_is_as_aseprite_exports_it),
        GAME_TEST(cels_of_every_kind_are_clipped_to_the_canvas),
        GAME_TEST(frames_are_trimmed_and_equal_ones_share_a_picture),
        GAME_TEST(grey_and_indexed_pixels_take_their_colours),
        GAME_TEST(old_palettes_come_in_packets),
        GAME_TEST(hidden_layers_are_left_out_and_settings_choose_others),
        GAME_TEST(opacities_count_where_the_header_says),
        GAME_TEST(a_z_index_moves_a_cel_past_layers),
        GAME_TEST(tiles_are_flipped_in_all_eight_ways),
        cmocka_unit_test(each_channel_blends_by_its_formula),
        GAME_TEST(whole_colours_blend_by_theirs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
