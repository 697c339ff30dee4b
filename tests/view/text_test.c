#include "picture.h"

#include "tandem/text.h"
#include "view/text/pen.h"

#include <math.h>

typedef struct Extent {
    int left, top, right, bottom; // the last two are one beyond
} Extent;

static td_TextStyle sized(float size) {
    td_TextStyle style = td_text_defaults();
    style.size = size;
    return style;
}

// Of the pixels that are at least a quarter inked.
static Extent draw(const char *text, td_Vec2 position, td_TextStyle style) {
    begin();
    assert_ok(td_draw_text(screen, text, position, style));
    finish();
    Extent extent = {WIDTH, HEIGHT, 0, 0};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (picture[y][x][0] >= 64)
                extent = (Extent){x < extent.left ? x : extent.left, y < extent.top ? y : extent.top,
                                  x >= extent.right ? x + 1 : extent.right, y + 1};
    return extent;
}

static float width_of(const char *text, td_TextStyle style) {
    begin();
    float width = td_text_measure(screen, text, style).x;
    finish();
    return width;
}

TEST(capitals_have_their_height_and_crisp_strokes_at_every_size) {
    for (int size = 12; size <= 100; size += size < 30 ? 1 : 14) {
        Extent h = draw("H", td_vec2(10.3f, 4.8f), sized((float)size));
        assert_int_equal(h.bottom - h.top, lround(0.56 * size));
        assert_int_equal(h.bottom, 5 + lround(0.78 * size));
        int y = h.top + (h.bottom - h.top) / 4;
        assert_pixel(h.left - 1, y, 0, 0, 0);
        assert_pixel(h.left, y, 255, 255, 255);
        assert_pixel(h.right - 1, y, 255, 255, 255);
        assert_pixel(h.right, y, 0, 0, 0);
    }
}

TEST(text_lies_within_its_measure) {
    const char *text = "Hamburg\r\nÉgypte, 1914";
    begin();
    td_Vec2 size = td_text_measure(screen, text, sized(24));
    finish();
    assert_float_equal(size.y, 48, 0);
    assert_float_equal(size.x, width_of("Égypte, 1914", sized(24)), 0);
    for (td_Align align = TD_ALIGN_LEFT; align <= TD_ALIGN_RIGHT; align++) {
        td_TextStyle style = sized(24);
        style.align = align;
        Extent extent = draw(text, td_vec2(10 + size.x * (float)align / 2, 30), style);
        assert_in_range(extent.left, 10, 12);
        assert_in_range(extent.right, 8 + size.x, 10 + size.x);
        assert_in_range(extent.top, 30, 36);
        assert_in_range(extent.bottom, 73, 78);
    }
}

TEST(digits_are_equally_wide_and_bold_is_heavier) {
    for (int size = 8; size < 40; size++)
        for (int digit = '1'; digit <= '9'; digit++)
            assert_true(width_of((char[]){(char)digit, 0}, sized((float)size)) ==
                        width_of("0", sized((float)size)));
    td_TextStyle style = sized(30);
    draw("Weight", td_vec2(0, 0), style);
    double regular = ink();
    style.bold = true;
    draw("Weight", td_vec2(0, 0), style);
    assert_true(ink() > 1.4 * regular);
}

TEST(world_text_is_upright_and_sized_in_metres) {
    static uint8_t expected[HEIGHT][WIDTH][4];
    draw("Up", td_vec2(60, 30), sized(25));
    memcpy(expected, picture, sizeof picture);
    float width = width_of("Up", sized(25));
    begin();
    assert_ok(td_canvas_set_space(screen, TD_SPACE_WORLD));
    assert_ok(td_draw_text(screen, "Up", td_vec2(-2, 3), sized(2.5f)));
    td_Vec2 size = td_text_measure(screen, "Up", sized(2.5f));
    finish();
    assert_memory_equal(picture, expected, sizeof picture);
    assert_float_equal(size.x, width / 10, 1e-5);
}

static void count_line(td_LogLevel level, const char *line, void *user) {
    *(int *)user += level == TD_LOG_WARNING && strstr(line, "U+65E5");
}

TEST(missing_and_broken_characters_are_boxes_and_reported_once) {
    static uint8_t expected[HEIGHT][WIDTH][4];
    int warnings = 0;
    td_log_redirect(TD_LOG_WARNING, count_line, &warnings);
    draw("日a本本", td_vec2(0, 0), sized(20));
    memcpy(expected, picture, sizeof picture);
    draw("\xff"
         "a\xe6\x97",
         td_vec2(0, 0), sized(20));
    assert_memory_equal(picture, expected, sizeof picture);
    draw("日", td_vec2(0, 0), sized(31));
    td_log_redirect(TD_LOG_INFO, NULL, NULL);
    assert_true(ink() > 40);
    assert_int_equal(warnings, 1);
}

TEST(every_glyph_is_its_own_and_fits_at_the_extreme_sizes) {
    static uint8_t coverage[TDI_PEN_MAX_SIDE * TDI_PEN_MAX_SIDE];
    int found = 0;
    for (uint32_t code = ' '; code < 0x2300; code++) {
        tdi_FontCharacter character = tdi_font_find(code);
        assert_true(code > '~' || !character.missing);
        if (character.missing)
            continue;
        found++;
        assert_true(character.accent || character.glyph->code == code);
        for (int size = 1; size <= TDI_PEN_MAX_SIZE; size += TDI_PEN_MAX_SIZE - 1) {
            tdi_Pen pen = tdi_pen_make(size, true);
            tdi_GlyphBox box = tdi_pen_draw(&pen, character, coverage);
            assert_int_equal(box.width == 0, code == ' ' || code == 0xa0);
            assert_true(box.top >= -2 && box.top + box.height <= size + 2);
        }
    }
    assert_true(found > 170);
    assert_int_equal(tdi_font_find(U'ÿ').glyph->code, 'y');
    assert_int_equal(tdi_font_find(U'Ñ').glyph->code, 'N');
}

TEST(a_full_atlas_starts_again_without_spoiling_the_frame) {
    static uint8_t expected[HEIGHT][WIDTH][4];
    draw("first\nlast", td_vec2(0, 0), sized(20));
    memcpy(expected, picture, sizeof picture);
    begin();
    assert_ok(td_draw_text(screen, "first", td_vec2(0, 0), sized(20)));
    for (int size = 170; size < 200; size++)
        assert_ok(td_draw_text(screen, "MWHEN", td_vec2(0, 500), sized((float)size)));
    assert_ok(td_draw_text(screen, "last", td_vec2(0, 20), sized(20)));
    finish();
    assert_true(td_canvas_counts(screen).draw_calls > 1);
    assert_memory_equal(picture, expected, sizeof picture);
}

TEST(misuse_is_refused) {
    begin();
    assert_refused(td_draw_text(screen, NULL, td_vec2(0, 0), sized(9)), "td_draw_text: text is null");
    assert_refused(td_draw_text(screen, "", td_vec2(NAN, 0), sized(9)), "position.x is nan");
    assert_refused(td_text_measure(screen, "", sized(-1)).y != 0, "style.size is -1");
    assert_refused(td_draw_text(screen, "", td_vec2(0, 0), (td_TextStyle){.align = 3}), "style.align is 3");
    finish();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(capitals_have_their_height_and_crisp_strokes_at_every_size),
        cmocka_unit_test(text_lies_within_its_measure),
        cmocka_unit_test(digits_are_equally_wide_and_bold_is_heavier),
        cmocka_unit_test(world_text_is_upright_and_sized_in_metres),
        cmocka_unit_test(missing_and_broken_characters_are_boxes_and_reported_once),
        cmocka_unit_test(every_glyph_is_its_own_and_fits_at_the_extreme_sizes),
        cmocka_unit_test(a_full_atlas_starts_again_without_spoiling_the_frame),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, open_canvas, close_canvas);
}
