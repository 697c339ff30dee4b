// Pictures from packs, on the screen.
#include "images/kit.h"
#include "view/picture.h"

#include "base/assets/pack.h"
#include "host/import/image/image.h"
#include "host/import/image/parts.h"
#include "tandem/sprite.h"
#include "view/assets/gallery.h"

#include <math.h>
#include <stdio.h>

#define MOST 256
#define RED_PIXEL 0xff0000ffu
#define GREEN_PIXEL 0xff00ff00u
#define BLUE_PIXEL 0xffff0000u

static td_Assets *assets;
static tdi_AssetEntry entries[MOST];
static tdi_TextBuilder stored[MOST];
static int count, packs, warnings;
static tdi_Packer *packer;

static void count_warning(td_LogLevel level, const char *line, void *user) {
    (void)level, (void)line, (void)user;
    warnings++;
}

static int set_up(void **state) {
    count = packs = warnings = 0;
    packer = tdi_packer_create();
    td_log_redirect(TD_LOG_WARNING, count_warning, NULL);
    return open_kit(state);
}

static int tear_down(void **state) {
    tdi_canvas_set_assets(screen, NULL);
    size_t left = assets ? tdi_assets_loading(assets).on_gpu : 0;
    tdi_assets_destroy(assets);
    assets = NULL;
    tdi_packer_destroy(packer);
    return close_kit(state) || left;
}

static tdi_ImageNote *note_of(td_Asset id) {
    return (tdi_ImageNote *)entries[id - 1].note;
}

// Ids count from 1.
static void put(td_Asset id, tdi_Pixels pixels, bool is_smooth) {
    char *path = td_allocate(arena, 16, 1);
    snprintf(path, 16, "%03d.png", (int)id);
    entries[id - 1] = (tdi_AssetEntry){id, TD_ASSET_IMAGE, path};
    uint16_t width = (uint16_t)pixels.width, height = (uint16_t)pixels.height;
    *note_of(id) = (tdi_ImageNote){width, height, width, height, 16, is_smooth, .group = 1};
    size_t size;
    const uint8_t *bytes = tdi_pixels_encode(arena, &pixels, &size);
    stored[id - 1] = (tdi_TextBuilder){arena};
    assert_ok(bytes && tdi_packer_store(packer, bytes, size, 1, &entries[id - 1], &stored[id - 1]));
    count = (int)id > count ? (int)id : count;
}

static void link_all(void) {
    tdi_AssetEntry *list[MOST];
    for (int i = 0; i < count; i++)
        list[i] = &entries[i];
    assert_ok(tdi_image_link(list, count, NULL));
}

static void mount(void) {
    const char *path = path_of((char[]){(char)('a' + packs++), 0});
    tdi_PackWriter *writer = tdi_pack_begin(path);
    for (int i = 0; i < count; i++)
        assert_ok(tdi_pack_add(writer, &entries[i], stored[i].data, stored[i].length));
    assert_ok(tdi_pack_finish(writer) && tdi_assets_mount(assets, &path, 1, NULL));
}

static void start(bool is_synchronous, size_t budget) {
    assets = tdi_assets_create(&(tdi_AssetOptions){.budget = budget, .is_synchronous = is_synchronous});
    link_all();
    mount();
    tdi_canvas_set_assets(screen, assets);
}

static void begin_frame(void) {
    tdi_assets_tidy(assets);
    begin();
}

// Side by side, 10 pixels each.
static void show_row(td_Asset first, td_Asset last) {
    begin_frame();
    for (td_Asset id = first; id <= last; id++)
        assert_ok(td_draw_images(screen, id,
                                 &(td_DrawSprite){{5 + 10 * (float)(id - first), 5}, {10, 10}, WHITE}, 1));
    finish();
}

static int lit_pixels(int part) {
    int lit = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        lit += picture[i / WIDTH][i % WIDTH][part] > 0;
    return lit;
}

TEST(pictures_have_their_natural_size_and_share_a_draw_call) {
    tdi_Pixels flag = plain_pixels(32, 16, BLUE_PIXEL);
    fill_pixels(&flag, 0, 0, 16, 8, RED_PIXEL);
    put(1, flag, false);
    put(2, plain_pixels(6, 6, 0x3300c800), false);
    start(true, 0);
    assert_true(td_image_size(assets, 1).x == 32 && td_image_world_size(assets, 1).y == 1);
    begin_frame();
    assert_ok(td_draw_image(screen, 1, td_vec2(16, 8)) && td_draw_image(screen, 2, td_vec2(103, 3)));
    assert_ok(td_draw_images(screen, 1, &(td_DrawSprite){{50, 50}, {0, 0}, WHITE, 0, {2, 2}, {4, 2}}, 1));
    assert_ok(td_canvas_set_space(screen, TD_SPACE_WORLD) && td_draw_image(screen, 1, td_vec2(0, -3)));
    finish();
    assert_pixel(15, 7, 255, 0, 0);
    assert_pixel(16, 7, 0, 0, 255);
    assert_pixel(75, 87, 255, 0, 0);
    assert_pixel(105, 5, 0, 40, 0);
    assert_int_equal(lit_pixels(0), 16 * 8 + 4 * 2 + 10 * 5);
    assert_int_equal(td_canvas_counts(screen).draw_calls, 1);
    assert_int_equal(tdi_assets_loading(assets).used, 4 * note_of(1)->page_width * note_of(1)->page_height);

    begin_frame();
    assert_refused(td_draw_image(screen, 0, td_vec2(0, 0)), "td_draw_image: the asset is null");
    assert_refused(td_draw_images(screen, 2, &(td_DrawSprite){.source = {7, 0}}, 1),
                   "sprites[0].source.x is 7");
    finish();
}

// From a fortieth of its size to ten times it, turned or not, anywhere between pixels.
static void scatter(td_Asset id, td_Vec2 source, td_Vec2 source_size) {
    for (int i = 0; i < 150; i++) {
        float side = powf(2, td_random_range(&draws, 0, i % 30 ? 5 : 8.6f));
        td_DrawSprite sprite = {.size = {side, i % 3 ? side : -side / 3}, WHITE, 0, source, source_size};
        sprite.centre.x = i % 4 ? td_random_range(&draws, 0, WIDTH) : (float)draw(2 * WIDTH) / 2;
        sprite.centre.y = td_random_range(&draws, 0, HEIGHT);
        sprite.angle = i % 2 ? 0 : td_random_range(&draws, 0, 6);
        assert_ok(td_draw_images(screen, id, &sprite, 1));
    }
}

TEST(no_neighbour_shows_at_any_scale_or_offset) {
    for (td_Asset id = 1; id <= 60; id++)
        put(id, plain_pixels(37, 41, id == 15 || id == 16 ? GREEN_PIXEL : RED_PIXEL), id % 2);
    // A tile in a tileset, of which a profile has left three eighths.
    tdi_Pixels tiles = plain_pixels(120, 120, RED_PIXEL), shrunk = {45, 45};
    fill_pixels(&tiles, 41, 43, 37, 34, GREEN_PIXEL);
    assert_ok(tdi_pixels_shrink(arena, &tiles, &shrunk));
    put(61, tiles, true);
    put(62, shrunk, true);
    note_of(62)->width = note_of(62)->height = 120;
    start(true, 0);
    show_row(1, 62);
    static const td_Asset green[] = {15, 16, 61, 62};
    for (int i = 0; i < TD_COUNT(green); i++) {
        begin_frame();
        scatter(green[i], i < 2 ? td_vec2(0, 0) : td_vec2(41, 43), i < 2 ? td_vec2(0, 0) : td_vec2(37, 34));
        finish();
        assert_int_equal(lit_pixels(0), 0);
        assert_true(lit_pixels(1) > 2000);
    }
}

TEST(a_transparent_edge_has_no_dark_fringe) {
    tdi_Pixels dot = plain_pixels(40, 40, 0), shrunk = {15, 15};
    fill_pixels(&dot, 9, 9, 21, 21, 0xffffffff);
    assert_ok(tdi_pixels_shrink(arena, &dot, &shrunk));
    put(1, dot, true);
    put(2, shrunk, true);
    start(true, 0);
    begin_frame();
    assert_ok(td_draw_clear(screen, RED));
    scatter(1, td_vec2(0, 0), td_vec2(0, 0));
    scatter(2, td_vec2(0, 0), td_vec2(0, 0));
    finish();
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_in_range(picture[i / WIDTH][i % WIDTH][0], 253, 255);
    assert_true(lit_pixels(1) > 2000);
}

TEST(a_smooth_picture_drawn_small_loses_no_thin_line) {
    tdi_Pixels lines = plain_pixels(160, 160, 0xff000000);
    for (int x = 0; x < 160; x += 8)
        fill_pixels(&lines, x, 0, 1, 160, RED_PIXEL);
    put(1, lines, true);
    start(true, 0);
    begin_frame();
    assert_ok(td_draw_images(screen, 1, &(td_DrawSprite){{10, 10}, {20, 20}, WHITE}, 1));
    finish();
    assert_pixel(7, 7, 255 / 8, 0, 0);
}

TEST(what_is_missing_or_damaged_shows_a_placeholder_with_one_warning) {
    put(1, noisy_pixels(20, 20), false);
    stored[0].data[stored[0].length / 2] ^= 1;
    start(true, 0);
    for (int frame = 0; frame < 3; frame++) {
        show_row(1, 2);
        assert_pixel(0, 0, 255, 0, 255);
        assert_pixel(19, 9, 255, 0, 255);
    }
    assert_int_equal(warnings, 2);
    put(1, plain_pixels(20, 20, BLUE_PIXEL), false);
    mount();
    show_row(1, 1);
    assert_pixel(0, 0, 0, 0, 255);
}

// Each frame must show all of the old picture or all of the new. Returns the frames that it took.
static int await_colour(int old_part, int new_part) {
    for (int frame = 1; frame < 10000; frame++) {
        show_row(1, 2);
        int old = old_part < 0 ? 0 : lit_pixels(old_part), new = lit_pixels(new_part);
        if (new == 200)
            return frame;
        assert_true(old_part < 0 ? new % 100 == 0 : old + new == 200 && new % 100 == 0);
    }
    fail_msg("the pictures never came");
    return 0;
}

static void put_pair(int side, uint32_t colour) {
    put(1, plain_pixels(side, 8, colour), false);
    put(2, plain_pixels(1100, 1000, colour), false);
}

TEST(uploads_are_spread_and_a_swap_leaves_no_blank_frame) {
    put_pair(8, RED_PIXEL);
    put(3, plain_pixels(8, 8, 0), false);
    start(false, 0);
    assert_ok(tdi_assets_need(assets, 2, TD_ASSET_IMAGE));
    assert_true(await_colour(-1, 0) >= 3);
    for (int part = 1; part <= 2; part++) {
        put_pair(8 * part, part == 1 ? GREEN_PIXEL : BLUE_PIXEL);
        link_all();
        mount();
        await_colour(part - 1, part);
        assert_int_equal(screen->gallery->pages.keys.count, 1);
    }
    show_row(1, 2);
    assert_int_equal(tdi_assets_loading(assets).used, 4 * (1100 * 1000 + note_of(1)->page_width * 8));
}

TEST(a_picture_whose_place_is_taken_stands_alone) {
    for (td_Asset id = 1; id <= 3; id++)
        put(id, plain_pixels(8, 8, RED_PIXEL), false);
    start(true, 0);
    show_row(1, 3);
    put(4, plain_pixels(8, 8, GREEN_PIXEL), false);
    *note_of(4) = *note_of(2);
    mount();
    show_row(1, 4);
    assert_int_equal(lit_pixels(0), 300);
    assert_int_equal(lit_pixels(1), 100);
    assert_int_equal(td_canvas_counts(screen).draw_calls, 2);
}

// One picture of each page stays in use, which would keep every page.
TEST(a_walk_over_many_pages_stays_within_the_budget) {
    enum {
        SIDE = 32,
        EACH = 16,
        PAGES = 16,
        PAGE_BYTES = 4 * SIDE * SIDE * EACH,
        BUDGET = 8 * PAGE_BYTES
    };
    for (int i = 0; i < EACH * PAGES; i++) {
        put((td_Asset)i + 1, plain_pixels(SIDE, SIDE, 0xff000000 | (uint32_t)i << 8), false);
        note_of((td_Asset)i + 1)->group = 1 + (uint64_t)i / EACH;
    }
    start(true, BUDGET);
    for (int frame = 0; frame < EACH * PAGES; frame += 4) {
        begin_frame();
        for (int i = 0; i < frame + 4; i++)
            if (i >= frame || i % EACH == 5)
                assert_ok(td_draw_images(
                    screen, (td_Asset)i + 1,
                    &(td_DrawSprite){{(float)(i % 16) + 0.5f, (float)(i >> 4) + 0.5f}, {1, 1}, WHITE}, 1));
        finish();
        for (int i = 5; i < frame; i += EACH)
            assert_int_equal(picture[i / 16][i % 16][1], i);
        assert_true(screen->gallery->pages.keys.count <= 2);
    }
    assert_in_range(tdi_assets_loading(assets).peak, BUDGET / 2, BUDGET);
    assert_int_equal(warnings, 0);
}

#define DRAWING_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        DRAWING_TEST(pictures_have_their_natural_size_and_share_a_draw_call),
        DRAWING_TEST(no_neighbour_shows_at_any_scale_or_offset),
        DRAWING_TEST(a_transparent_edge_has_no_dark_fringe),
        DRAWING_TEST(a_smooth_picture_drawn_small_loses_no_thin_line),
        DRAWING_TEST(what_is_missing_or_damaged_shows_a_placeholder_with_one_warning),
        DRAWING_TEST(uploads_are_spread_and_a_swap_leaves_no_blank_frame),
        DRAWING_TEST(a_picture_whose_place_is_taken_stands_alone),
        DRAWING_TEST(a_walk_over_many_pages_stays_within_the_budget),
    };
    return cmocka_run_group_tests(tests, open_canvas, close_canvas);
}
