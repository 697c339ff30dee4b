// What holds for whole frames: order, batching, culling, memory, size and screenshots.
#include "picture.h"

#include "base/platform/file.h"
#include "base/platform/thread.h"
#include "tandem/sprite.h"
#include "tandem/text.h"
#include "view/render/canvas.h"

// The linker sends our own calls here, and leaves the driver's alone.
static int allocations;

// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size), *__wrap_realloc(void *block, size_t size);

void *__wrap_malloc(size_t size) {
    allocations++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    allocations++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    allocations++;
    return __real_realloc(block, size);
}
// NOLINTEND(bugprone-reserved-identifier)

static td_Texture white_texture(void) {
    return td_texture_create(screen, 1, 1, (uint8_t[]){255, 255, 255, 255}, TD_FILTER_NEAREST);
}

TEST(later_calls_cover_earlier_ones_of_any_kind) {
    td_Texture texture = white_texture();
    td_Vec2 middle = {80, 60};
    begin();
    assert_ok(td_draw_circle(screen, middle, 70, WHITE));
    assert_ok(td_draw_clear(screen, td_colour(0.2f, 0.2f, 0.2f, 1)));
    assert_ok(td_draw_sprite(screen, texture, middle, td_vec2(100, 100), 0, RED));
    assert_ok(td_draw_circles(screen, &(td_DrawCircle){middle, 40, GREEN}, 1));
    assert_ok(td_draw_box(screen, middle, td_vec2(60, 60), 0, BLUE));
    assert_ok(td_draw_sprite(screen, texture, middle, td_vec2(40, 40), 0, WHITE));
    finish();
    assert_pixel(135, 60, 51, 51, 51);
    assert_pixel(125, 60, 255, 0, 0);
    assert_pixel(115, 60, 0, 255, 0);
    assert_pixel(105, 60, 0, 0, 255);
    assert_pixel(95, 60, 255, 255, 255);
}

TEST(what_is_off_the_screen_is_culled) {
    begin();
    assert_ok(td_draw_circle(screen, td_vec2(-11, 60), 10, WHITE));
    assert_ok(td_draw_box(screen, td_vec2(80, 130), td_vec2(100, 4), 0, WHITE));
    assert_ok(td_draw_circles(screen, &(td_DrawCircle){{80, -11}, 10, WHITE}, 1));
    assert_ok(td_draw_sprite(screen, white_texture(), td_vec2(171, 60), td_vec2(20, 20), 0, WHITE));
    assert_ok(td_draw_box(screen, td_vec2(80, 130), td_vec2(100, 4), 1, WHITE));
    finish();
    td_DrawCounts counts = td_canvas_counts(screen);
    assert_int_equal(counts.culled, 4);
    assert_int_equal(counts.drawn, 1);
    assert_int_equal(counts.draw_calls, 1);
    assert_true(ink() > 100);
}

TEST(a_full_batch_is_followed_by_another) {
    begin();
    for (int i = 0; i < TDI_BATCH_CAPACITY; i++)
        assert_ok(td_draw_box(screen, td_vec2(0, 0), td_vec2(1, 1), 0, BLUE));
    assert_ok(td_draw_box(screen, td_vec2(80, 60), td_vec2(4, 4), 0, GREEN));
    finish();
    assert_int_equal(td_canvas_counts(screen).draw_calls, 2);
    assert_pixel(0, 0, 0, 0, 253);
    assert_pixel(80, 60, 0, 255, 0);
}

TEST(a_steady_frame_allocates_nothing) {
    static td_DrawCircle circles[2000];
    td_Texture texture = white_texture();
    assert_true(allocations > 0);
    td_MemoryUse warm = {0}, now;
    for (int frame = 0; frame < 10; frame++) {
        if (frame == 1) {
            allocations = 0;
            td_memory_use(screen->memory, &warm, 1);
        }
        begin();
        assert_ok(td_draw_circles(screen, circles, 200 * (frame + 1)));
        assert_ok(td_texture_write(screen, texture, (uint8_t[]){1, 2, 3, 4}));
        assert_ok(td_draw_arc(screen, td_vec2(50, 50), 30, 2, 0, 3, WHITE));
        assert_ok(td_draw_sprite(screen, texture, td_vec2(9, 9), td_vec2(9, 9), 0, RED));
        assert_ok(td_draw_text(screen, (char[]){(char)('0' + frame), 0}, td_vec2(0, 0), td_text_defaults()));
        tdi_window_present(window);
    }
    td_memory_use(screen->memory, &now, 1);
    assert_int_equal(allocations, 0);
    assert_true(warm.peak > 0);
    assert_int_equal(now.peak, warm.peak);
}

TEST(high_density_doubles_screen_units) {
    assert_ok(tdi_canvas_begin(screen, WIDTH, HEIGHT, 2));
    assert_true(td_canvas_size(screen).x == 80 && td_canvas_density(screen) == 2);
    assert_ok(td_canvas_set_space(screen, TD_SPACE_SCREEN));
    assert_ok(td_draw_box(screen, td_vec2(15, 15), td_vec2(10, 10), 0, WHITE));
    finish();
    assert_pixel(20, 39, 255, 255, 255);
    assert_float_equal(ink(), 400, 0.01);
}

TEST(a_screenshot_holds_the_last_rendered_frame) {
    begin();
    assert_ok(td_draw_box(screen, td_vec2(10, 5), td_vec2(20, 10), 0, td_colour(1, 0.6f, 0.2f, 1)));
    finish();
    assert_ok(tdi_window_begin_unseen_frame(window));
    assert_ok(td_draw_clear(screen, BLUE) && td_draw_circle(screen, td_vec2(0, 0), 99, GREEN));
    tdi_window_present(window);
    assert_int_equal(td_canvas_counts(screen).drawn, 1);

    tdi_Pixels shot;
    assert_ok(tdi_canvas_read(screen, &shot));
    memcpy(picture, shot.rgba, sizeof picture);
    free(shot.rgba);
    assert_pixel(19, 9, 255, 153, 51);
    assert_pixel(19, 10, 0, 0, 0);
}

static void draw_from_afar(void *refused) {
    *(bool *)refused = !td_draw_clear(screen, RED) && strstr(td_error(), "expected the main thread");
}

TEST(misuse_is_refused) {
    assert_refused(td_draw_clear(screen, RED), "td_draw_clear: called outside a frame");
    assert_refused(td_draw_clear(NULL, RED), "canvas is null");
    assert_refused(td_canvas_set_space(screen, (td_Space)2), "space is 2");
    assert_refused(td_canvas_set_blend(screen, (td_Blend)2), "blend is 2");
    assert_refused(td_canvas_set_camera(screen, (td_Camera){0}), "camera.size.x is 0");
    assert_true(td_canvas_camera(screen).size.x == 16);
    assert_refused(tdi_canvas_begin(screen, 1 << 20, 1, 1),
                   "cannot make the canvas: the size is 1048576 by 1");
    tdi_WindowOptions options = tdi_window_defaults();
    assert_refused(tdi_window_open(&options), "a window is already open");
    options.width = 0;
    assert_refused(tdi_window_open(&options), "the window's size is 0 by 720");

    begin();
    bool refused = false;
    tdi_Thread thread;
    assert_ok(tdi_thread_start(&thread, "test", draw_from_afar, &refused));
    tdi_thread_join(&thread);
    assert_true(refused);
    assert_refused(tdi_canvas_read(tdi_window_canvas(window), &(tdi_Pixels){0}), "no finished frame");
    finish();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(later_calls_cover_earlier_ones_of_any_kind),
        cmocka_unit_test(what_is_off_the_screen_is_culled),
        cmocka_unit_test(a_full_batch_is_followed_by_another),
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        cmocka_unit_test(high_density_doubles_screen_units),
        cmocka_unit_test(a_screenshot_holds_the_last_rendered_frame),
        cmocka_unit_test(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, open_canvas, close_canvas);
}
