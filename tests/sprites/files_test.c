// What sheets keep besides pixels, grids of frames, and files that are wrong.
#include "base/assets/kinds/image.h"
#include "host/files/png_file.h"
#include "sprites/frames.h"
#include "support/fuzz.h"

static const td_Data *data_of(const tdi_Sheet *sheet) {
    return tdi_tree_root(TDI_SLICE_AT(char, sheet, sheet->data));
}

// Keys and indices, each ended by '.'.
static const td_Data *find(const td_Data *data, const char *path) {
    for (const char *end; (end = strchr(path, '.')); path = end + 1) {
        char key[32] = "";
        memcpy(key, path, (size_t)(end - path));
        data = td_data_kind(data) == TD_DATA_LIST ? td_data_at(data, *key - '0') : td_data_member(data, key);
    }
    return data;
}

static int frame_at(const tdi_Sheet *sheet, const tdi_SheetTag *tag, uint32_t milliseconds) {
    const tdi_Timeline line = tdi_sheet_timeline(sheet, *tag);
    return tdi_timeline_frame(&line, milliseconds);
}

static void put_property(Ase *ase, const char *name, int type) {
    ase_text(ase, name);
    ase_put(ase, "2", type);
}

static void put_properties(Ase *ase) {
    ase_chunk(ase, 0x2020);
    ase_put(ase, "4", 7);
    ase_text(ase, "caf\xe9");
    ase_put(ase, "11114444", 255, 128, 0, 64, 0, 2, 5, 1);
    put_property(ase, "of an extension", 1);
    ase_put(ase, "144", 1, 0, 7);
    put_property(ase, "small", 2);
    ase_put(ase, "1", -3);
    put_property(ase, "large", 7);
    ase_put(ase, "4", -1);
    put_property(ase, "fixed", 10);
    ase_put(ase, "4", -0x18000);
    put_property(ase, "float", 11);
    ase_put(ase, "4", 0x3e800000);
    put_property(ase, "box", 16);
    ase_put(ase, "4444", 1, -2, 3, 4);
    put_property(ase, "mixed", 17);
    ase_put(ase, "42212", 2, 0, 1, 1, 13);
    ase_text(ase, "word");
    put_property(ase, "inner", 18);
    ase_put(ase, "4", 1);
    put_property(ase, "list", 17);
    ase_put(ase, "4222", 2, 4, 300, -300);
}

static Ase file_with_everything(int bits) {
    Ase ase = ase_begin(4, 4, bits, HAS_OPACITY | COMPOSES_GROUPS, 0);
    ase_frame(&ase, 100);
    ase_palette(&ase, 0, 2, PIXELS(RED_DOT, GREEN_DOT));
    put_properties(&ase);
    ase_tileset(&ase, 2, 2, 1, PIXELS(0, 1, RED_DOT, BLUE_DOT));
    ase_note(&ase, "of the tileset");
    ase_note(&ase, "of a tile");
    ase_tags(&ase, (AseTag[]){{"idle"}, {"run", 0, 9, PING_PONG, 3}}, 2);
    ase_note(&ase, NULL);
    ase_note(&ase, "fast");
    ase_layer(&ase, (AseLayer){"body", VISIBLE, GROUP_LAYER, .blend = 3});
    ase_layer(&ase, (AseLayer){"feet", VISIBLE, .level = 1, .blend = 12});
    ase_note(&ase, "bare");
    ase_layer(&ase, (AseLayer){"map", VISIBLE, TILE_LAYER, .blend = 9});
    ase_chunk(&ase, 0x2022);
    ase_put(&ase, "444", 1, 3, 0);
    ase_text(&ase, "door");
    ase_put(&ase, "44444444444", 0, 0, 0, 3, 3, 1, 1, 1, 1, 2, 2);
    ase_cel(&ase, (AseCel){1, 0, 0, 2, 1, PIXELS(1, WHITE_DOT), RAW});
    ase_chunk(&ase, 0x2006);
    ase_note(&ase, "step");
    ase_cel(&ase, (AseCel){2, 1, 1, 1, 2, PIXELS(1, 1 | TILE_DIAGONAL), TILES});
    ase_frame(&ase, 250);
    ase_cel(&ase, (AseCel){1, .kind = LINKED});
    return ase;
}

TEST(user_data_goes_to_what_it_follows) {
    Ase ase = file_with_everything(32);
    const td_Data *data = data_of(cook(&ase)), *own = find(data, "properties.");
    static const char *const texts[][2] = {
        {"text.", "caf?"},
        {"colour.", "#ff800040"},
        {"properties.mixed.1.", "word"},
        {"tags.idle.text.", "none"},
        {"tags.run.text.", "fast"},
        {"tags.run.direction.", "ping-pong"},
        {"layers.body/feet.text.", "bare"},
        {"frames.0.cels.body/feet.text.", "step"},
        {"frames.1.cels.body/feet.text.", "step"},
    };
    for (int i = 0; i < TD_COUNT(texts); i++)
        assert_string_equal(td_data_text(find(data, texts[i][0]), "none"), texts[i][1]);
    assert_int_equal(td_data_count(own), 7);
    assert_int_equal(td_data_integer(find(own, "small."), 0), -3);
    assert_int_equal(td_data_integer(find(own, "large."), 0), UINT32_MAX);
    assert_int_equal(td_data_integer(find(own, "box.y."), 0), -2);
    assert_int_equal(td_data_integer(find(own, "inner.list.1."), 0), -300);
    assert_true(td_data_number(find(own, "fixed."), 0) == -1.5 &&
                td_data_number(find(own, "float."), 0) == 0.25);
    assert_true(td_data_bool(find(own, "mixed.0."), false));
    assert_int_equal(td_data_integer(find(data, "tags.run.last."), 0), 1);
    assert_true(td_data_number(find(data, "tags.run.seconds."), 0) == 0.35);
}

TEST(two_tags_of_one_name_draw_a_warning) {
    Ase ase = begin_with_layer(1, 1, 32);
    ase_tags(&ase, (AseTag[]){{"run"}, {"run"}}, 2);
    ase_save(&ase, game, "a.ASE");
    assert_true(game_cook(game, "a.ASE"));
    assert_contains(game_problems(game), "a.ASE: two tags are named 'run'");
}

static void save_grid(int width, int height, const uint32_t *pixels, const char *settings) {
    char path[TDI_MAX_PATH];
    assert_ok(tdi_path_format(path, "%s/g.png", game->folder) &&
              tdi_png_write(path, &(tdi_Pixels){width, height, (uint8_t *)pixels}));
    game_write(game, "g.png.settings", settings);
}

TEST(a_picture_is_cut_as_its_settings_say) {
    const uint32_t r = RED_DOT, g = GREEN_DOT, b = BLUE_DOT, w = WHITE_DOT;
    save_grid(3, 1, PIXELS(r, g, b), "{\"sheet\": {}}");
    assert_cooks(game, "g.png");
    assert_int_equal(sheet_at("g.png")->frames.count, 3);
    assert_frame(sheet_at("g.png"), 2, b);

    save_grid(6, 4, PIXELS(w, w, w, w, w, w, w, r, g, w, b, 0, w, w, w, w, w, w, w, g, g, w, r, r),
              "{\"sheet\": {\"frame_size\": [2, 1], \"margin\": 1, \"spacing\": 1, \"frames\": 3, "
              "\"milliseconds\": 40,"
              "\"tags\": {\"up\": {\"first\": 1, \"direction\": \"reverse\", \"milliseconds\": [7, 8]}}}}");
    assert_cooks(game, "g.png");
    const tdi_Sheet *sheet = sheet_at("g.png");
    assert_int_equal(sheet->frames.count, 3);
    assert_frame(sheet, 0, r, g);
    assert_frame(sheet, 1, b, 0);
    assert_frame(sheet, 2, g, g);
    assert_int_equal(tdi_sheet_frame(sheet, 2)->start, 47);
    assert_int_equal(frame_at(sheet, tdi_sheet_tag(sheet, TD_ID("up")), 7), 2);

    static const char *const wrong[][2] = {
        {"{\"sheet\": 3}", "settings:1: sheet is 3"},
        {"{\"sheet\": {\n\"frame_size\": [7, 1]}}",
         "settings:2: a frame's width is 7; expected a whole number from 1 to 6"},
        {"{\"sheet\": {\"frame_size\": [3, 4], \"milliseconds\": [1]}}", "one for each of 2 frames"},
        {"{\"sheet\": {\"tags\": {\"a\": {\"last\": 1}}}}", "last is 1; expected a whole number from 0 to 0"},
        {"{\"sheet\": {\"tags\": {\"a\": {\"direction\": \"up\"}}}}", "expected \"forward\", \"reverse\""},
        {"{\"sheet\": {\"framesize\": 1}}", "frame_size"},
    };
    for (int i = 0; i < TD_COUNT(wrong); i++) {
        game_write(game, "g.png.settings", wrong[i][0]);
        assert_cook_fails(game, "g.png", wrong[i][1]);
    }
}

static void expect_refusal(Ase ase, const char *part) {
    ase_finish(&ase);
    assert_refused(game_try(game, ASE_FILE, ASE_FILE, ase.bytes.data, ase.bytes.length), part);
    assert_contains(td_error(), ASE_FILE ": ");
    tdi_text_free(&ase.bytes);
}

static Ase with_cel(int side, AseCel cel) {
    Ase ase = begin_with_layer(side, side, 32);
    ase_cel(&ase, cel);
    return ase;
}

static Ase with_layer(AseLayer layer) {
    Ase ase = begin_with_layer(1, 1, 32);
    ase_layer(&ase, layer);
    ase_cel(&ase, (AseCel){1, 0, 0, 1, 1, PIXELS(1), TILES});
    return ase;
}

TEST(wrong_files_and_bombs_are_refused) {
    static const uint32_t zeros[64];
    assert_refused(game_try(game, ASE_FILE, ASE_FILE, "", 0),
                   "a.aseprite: it does not start with the header");
    expect_refusal(ase_begin(1, 1, 32, 0, 0), "it has 0 frames; expected 1 to 8192");
    expect_refusal(begin_with_layer(65535, 65535, 32), "it is 65535 by 65535 pixels");
    expect_refusal(begin_with_layer(1, 1, 24), "24 bits a pixel; expected 8, 16 or 32");
    expect_refusal(with_layer((AseLayer){"x", VISIBLE, .blend = 19}), "blend mode is 19; expected 0 to 18");
    expect_refusal(with_layer((AseLayer){"x", VISIBLE, .level = 1}), "layer 2 is inside another");
    expect_refusal(with_layer((AseLayer){"x", VISIBLE, TILE_LAYER}),
                   "layer 'x': it uses tileset 0, which the file");
    expect_refusal(with_cel(1, (AseCel){4, 0, 0, 1, 1, zeros}),
                   "frame 1: a cel is on layer 5, but there are 1");
    expect_refusal(with_cel(1, (AseCel){0, 0, 0, 65535, 65535, zeros, .size = 4}),
                   "its cel is 65535 by 65535");
    expect_refusal(with_cel(1, (AseCel){0, 0, 0, 8000, 8000, zeros, .size = 4}), "cannot hold the 256000000");
    expect_refusal(with_cel(1, (AseCel){0, 0, 0, 2, 2, zeros, RAW, .size = 4}),
                   "its 4 bytes cannot hold the 16");
    expect_refusal(with_cel(1, (AseCel){0, 0, 0, 1, 1, zeros, .size = sizeof zeros}),
                   "take more than the 4 bytes");
    expect_refusal(with_cel(1, (AseCel){0, 0, 0, 2, 2, zeros, .size = 4}), "take less than the 16 bytes");

    Ase ase = with_cel(8000, (AseCel){0, 0, 0, 8000, 8000, zeros, .size = 4});
    for (int i = 0; i < 100; i++) {
        ase_frame(&ase, 1);
        ase_cel(&ase, (AseCel){.kind = LINKED});
    }
    expect_refusal(ase, "pixels to paint; expected at most 268435456");

    ase = begin_with_layer(1, 1, 32);
    ase_chunk(&ase, 0x2020);
    ase_put(&ase, "44444", 4, 0, 1, 0, 1);
    put_property(&ase, "deep", 17);
    for (int i = 0; i < 100; i++)
        ase_put(&ase, "42", 1, 17);
    expect_refusal(ase, "properties are nested more than 32 deep");
}

// As one that is still being saved.
TEST(a_file_that_is_cut_short_is_refused) {
    Ase ase = file_with_everything(32);
    ase_finish(&ase);
    for (size_t size = 128; size < ase.bytes.length; size += 7)
        assert_refused(game_try(game, ASE_FILE, ASE_FILE, ase.bytes.data, size), "the file is cut short");
    tdi_text_free(&ase.bytes);
}

TEST(damaged_files_are_cooked_or_refused) {
    td_Random random = td_random_stream(1);
    int cooked = 0, rounds = fuzz_rounds(1500);
    for (int bits = 8; bits <= 32; bits *= 2) {
        Ase ase = file_with_everything(bits);
        ase_finish(&ase);
        for (int i = 0; i < rounds; i++) {
            char bytes[2048];
            memcpy(bytes, ase.bytes.data, ase.bytes.length);
            size_t size = fuzz_damage(&random, bytes, ase.bytes.length, sizeof bytes, NULL);
            if (game_try(game, ASE_FILE, ASE_FILE, bytes, size))
                cooked++;
            else
                assert_contains(td_error(), ASE_FILE ": ");
        }
        tdi_text_free(&ase.bytes);
    }
    assert_in_range(cooked, rounds / 10, 3 * rounds);
}

static void read_all(const tdi_Sheet *sheet, td_Random *random) {
    const tdi_SheetTag *tags = TDI_SLICE_AT(tdi_SheetTag, sheet, sheet->tags);
    for (uint32_t i = 0; i < sheet->tags.count; i++)
        assert_in_range(frame_at(sheet, &tags[i], td_random_u32(random) % 3000), tags[i].first, tags[i].last);
    for (uint32_t i = 0; i < sheet->slices.count; i++)
        tdi_sheet_key(sheet, TDI_SLICE_AT(tdi_SheetSlice, sheet, sheet->slices) + i, INT32_MAX);
    assert_refused(tdi_sheet_refuse_tag(sheet, "x", 1) || tdi_sheet_refuse_slice(sheet, "x", 1),
                   "x has no slice");
    find(data_of(sheet), "tags.swing.first.");
}

TEST(a_damaged_sheet_is_refused_or_safe_to_read) {
    save_hero(game, ASE_FILE);
    assert_cooks(game, ASE_FILE);
    const tdi_Asset *asset = game_asset(game, ASE_FILE, TD_ASSET_SHEET);
    td_Random random = td_random_stream(2);
    int refused = 0, rounds = fuzz_rounds(5000);
    for (int i = 0; i < rounds; i++) {
        void *bytes = malloc(asset->size);
        assert_ok(bytes);
        memcpy(bytes, asset->bytes, asset->size);
        size_t size = i % 2 ? fuzz_damage(&random, bytes, asset->size, asset->size, NULL) : asset->size;
        fuzz_damage(&random, bytes, i % 2 ? 0 : ((const tdi_Sheet *)asset->bytes)->data.offset, 0, NULL);
        if (tdi_sheet_loader.check(asset->entry, bytes, size))
            read_all(bytes, &random);
        else
            refused++;
        free(bytes);
    }
    assert_in_range(refused, rounds / 10, rounds);
}

TEST(a_map_takes_its_tiles_from_the_first_frame_and_from_no_other_sheet) {
    Ase ase = ase_begin(3, 5, 32, HAS_OPACITY, 0);
    ase_frame(&ase, 100);
    ase_layer(&ase, (AseLayer){"only", VISIBLE});
    ase_cel(&ase, (AseCel){0, 2, 3, 1, 1, &(uint32_t){RED_DOT}});
    ase_frame(&ase, 100);
    ase_cel(&ase, (AseCel){0, 0, 0, 1, 1, &(uint32_t){BLUE_DOT}});
    ase_save(&ase, game, "tiles.aseprite");
    game_write(game, "a.tsx",
               "<tileset tilewidth='1' tileheight='1'><image source='tiles.aseprite'/></tileset>");
    assert_cooks(game, "a.tsx");
    const tdi_Asset *picture = game_asset(game, "a.tsx#picture-1", TD_ASSET_IMAGE);
    const uint32_t expected[15] = {[3 * 3 + 2] = RED_DOT};
    assert_int_equal(tdi_image_note(picture->entry)->width, 3);
    assert_memory_equal(picture->bytes, expected, sizeof expected);

    char path[TDI_MAX_PATH];
    assert_ok(tdi_path_format(path, "%s/strip.jfif", game->folder) &&
              tdi_png_write(path, &(tdi_Pixels){1, 1, (uint8_t[4]){0}}));
    game_write(game, "strip.jfif.settings", "{\"sheet\": {}}");
    game_write(game, "old.bmp", "BM");
    game_write(game, "b.tsx",
               "<tileset tilewidth='1' tileheight='1'>\n<tile id='0'><image "
               "source='strip.jfif'/></tile>\n<tile id='1'><image source='old.bmp'/></tile></tileset>");
    assert_cook_fails(game, "b.tsx", "b.tsx:2: strip.jfif is no picture; expected one without the setting");
    assert_contains(game_problems(game), "b.tsx:3: old.bmp is no picture; expected a .png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(a_map_takes_its_tiles_from_the_first_frame_and_from_no_other_sheet),
        GAME_TEST(user_data_goes_to_what_it_follows),
        GAME_TEST(two_tags_of_one_name_draw_a_warning),
        GAME_TEST(a_picture_is_cut_as_its_settings_say),
        GAME_TEST(wrong_files_and_bombs_are_refused),
        GAME_TEST(a_file_that_is_cut_short_is_refused),
        GAME_TEST(damaged_files_are_cooked_or_refused),
        GAME_TEST(a_damaged_sheet_is_refused_or_safe_to_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
