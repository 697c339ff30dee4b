#include "picture.h"

#include "tandem/sprite.h"
#include "view/render/canvas.h"

#include <math.h>

// Red and green above blue and white.
static const uint8_t quarters[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255};

static td_Texture make_quarters(td_Filter filter) {
    td_Texture texture = td_texture_create(screen, 2, 2, quarters, filter);
    assert_ok(texture);
    return texture;
}

TEST(sprites_are_upright_in_both_spaces) {
    td_Texture texture = make_quarters(TD_FILTER_NEAREST);
    for (td_Space space = TD_SPACE_WORLD; space <= TD_SPACE_SCREEN; space++) {
        bool world = space == TD_SPACE_WORLD;
        begin();
        assert_ok(td_canvas_set_space(screen, space));
        assert_ok(td_draw_sprite(screen, texture, world ? td_vec2(0, 0) : td_vec2(80, 60),
                                 world ? td_vec2(4, 2) : td_vec2(40, 20), 0, WHITE));
        finish();
        assert_pixel(60, 50, 255, 0, 0);
        assert_pixel(99, 59, 0, 255, 0);
        assert_pixel(79, 60, 0, 0, 255);
        assert_pixel(99, 69, 255, 255, 255);
        assert_float_equal(ink(), 400, 0.01);
    }
}

TEST(turned_mirrored_and_tinted) {
    td_Texture texture = make_quarters(TD_FILTER_NEAREST);
    begin();
    assert_ok(
        td_draw_sprite(screen, texture, td_vec2(20, 20), td_vec2(-20, 20), 0, td_colour(1, 0.5f, 0, 0.8f)));
    assert_ok(td_canvas_set_space(screen, TD_SPACE_WORLD));
    assert_ok(td_draw_sprite(screen, texture, td_vec2(0, 0), td_vec2(2, 2), TD_PIF / 2, WHITE));
    finish();
    assert_pixel(25, 15, 204, 0, 0);
    assert_pixel(15, 25, 204, 102, 0);
    assert_pixel(75, 55, 0, 255, 0);
    assert_pixel(75, 65, 255, 0, 0);
}

TEST(a_transparent_edge_has_no_dark_fringe) {
    td_Texture texture =
        td_texture_create(screen, 2, 1, (uint8_t[]){255, 255, 255, 255, 0, 0, 0, 0}, TD_FILTER_SMOOTH);
    begin();
    assert_ok(td_draw_clear(screen, RED));
    assert_ok(td_draw_sprite(screen, texture, td_vec2(80, 60), td_vec2(160, 120), 0, WHITE));
    finish();
    for (int x = 0; x < WIDTH; x++) {
        double alpha = fmin(fmax((120 - (x + 0.5)) / 80, 0), 1);
        assert_in_range(picture[60][x][0], 254, 255);
        assert_float_equal(picture[60][x][1], 255 * alpha, 2);
    }
}

TEST(no_neighbour_bleeds_into_a_part_at_any_scale) {
    uint8_t pixels[7][7][4];
    for (int y = 0; y < 7; y++)
        for (int x = 0; x < 7; x++)
            memcpy(pixels[y][x], &quarters[x >= 2 && x < 5 && y >= 3 && y < 5 ? 4 : 0], 4);
    td_Texture texture = td_texture_create(screen, 7, 7, &pixels[0][0][0], TD_FILTER_SMOOTH);
    begin();
    for (int i = 0; i < 40; i++) {
        float step = (float)i;
        td_DrawSprite sprite = {
            {3.7f * step, 2.9f * step}, {0.7f + step, 0.9f + step}, WHITE, 0.1f * step, {2, 3}, {3, 2}};
        assert_ok(td_draw_sprites(screen, texture, &sprite, 1));
    }
    finish();
    assert_pixel(144, 113, 0, 255, 0);
    assert_true(ink() == 0);
    assert_int_equal(td_canvas_counts(screen).draw_calls, 1);
}

TEST(a_destroyed_texture_finishes_its_frame_and_never_comes_back) {
    td_Texture old = make_quarters(TD_FILTER_NEAREST);
    assert_true(td_texture_size(screen, old).x == 2);
    begin();
    assert_ok(td_draw_sprite(screen, old, td_vec2(10, 10), td_vec2(20, 20), 0, WHITE));
    assert_ok(td_texture_destroy(screen, old));
    assert_int_not_equal(make_quarters(TD_FILTER_NEAREST), old);
    assert_refused(td_draw_sprite(screen, old, td_vec2(0, 0), td_vec2(1, 1), 0, WHITE),
                   "is null or destroyed");
    finish();
    assert_pixel(15, 5, 0, 255, 0);
    assert_refused(td_texture_destroy(screen, old), "td_texture_destroy: texture");
    assert_refused(td_texture_size(screen, 0).x != 0, "texture 0 is null or destroyed");
    assert_refused(td_texture_destroy(screen, screen->picture.id), "is null or destroyed");
}

TEST(writing_changes_later_sprites_only) {
    td_Texture texture = td_texture_create(screen, 1, 1, quarters, TD_FILTER_SMOOTH);
    begin();
    assert_ok(td_draw_sprite(screen, texture, td_vec2(10, 10), td_vec2(20, 20), 0, WHITE));
    assert_ok(td_texture_write(screen, texture, (uint8_t[]){0, 200, 0, 51}));
    assert_refused(td_texture_write(screen, texture, NULL), "td_texture_write: pixels is null");
    assert_ok(td_draw_sprite(screen, texture, td_vec2(30, 10), td_vec2(20, 20), 0, WHITE));
    finish();
    assert_pixel(10, 10, 255, 0, 0);
    assert_pixel(30, 10, 0, 40, 0);
}

TEST(misuse_is_refused) {
    assert_refused(td_texture_create(screen, 0, 2, quarters, TD_FILTER_SMOOTH), "the size is 0 by 2 pixels");
    assert_refused(td_texture_create(screen, 1, 1 << 30, quarters, TD_FILTER_SMOOTH), "expected 1 to");
    assert_refused(td_texture_create(screen, 2, 2, NULL, TD_FILTER_SMOOTH), "pixels is null");
    assert_refused(td_texture_create(screen, 2, 2, quarters, (td_Filter)5), "filter is 5");
    td_Texture texture = make_quarters(TD_FILTER_SMOOTH);
    begin();
    assert_refused(
        td_draw_sprites(screen, texture, &(td_DrawSprite){.source = {1, 0}, .source_size = {2, 1}}, 1),
        "sprites[0].source_size.x is 2; expected 0 or more, with the whole part inside the picture");
    assert_refused(td_draw_sprite(screen, texture, td_vec2(0, 0), td_vec2(1, 1), NAN, WHITE), "angle is nan");
    finish();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sprites_are_upright_in_both_spaces),
        cmocka_unit_test(turned_mirrored_and_tinted),
        cmocka_unit_test(a_transparent_edge_has_no_dark_fringe),
        cmocka_unit_test(no_neighbour_bleeds_into_a_part_at_any_scale),
        cmocka_unit_test(a_destroyed_texture_finishes_its_frame_and_never_comes_back),
        cmocka_unit_test(writing_changes_later_sprites_only),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, open_canvas, close_canvas);
}
