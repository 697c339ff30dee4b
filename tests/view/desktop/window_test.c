// A real window, driven by real events from xdotool. It needs an X display with nothing else on it.
#include "view/picture.h"

#include "base/platform/process.h"
#include "tandem/keys.h"

#define XDOTOOL(...) xdotool((const char *[]){"xdotool", __VA_ARGS__, NULL})
#define THE_WINDOW "search", "--sync", "--name", "^Tandem test$"

static void xdotool(const char *const *arguments) {
    tdi_ProcessResult result;
    assert_ok(tdi_process_run(arguments, &result));
    if (result.status != 0)
        fail_msg("xdotool: %s", result.output);
    free(result.output);
}

static tdi_WindowEvent await(tdi_WindowEventKind kind) {
    tdi_WindowEvent event;
    do
        assert_true(tdi_window_wait(window, 20, &event));
    while (event.kind != kind);
    return event;
}

static int open_window(void **state) {
    (void)state;
    assert_true(tdi_display_exists());
    tdi_WindowOptions options = tdi_window_defaults();
    options.title = "Tandem test";
    options.width = 300;
    options.height = 200;
    assert_ok(window = tdi_window_open(&options));
    screen = tdi_window_canvas(window);
    XDOTOOL(THE_WINDOW, "windowfocus", "--sync", "%1");
    return 0;
}

TEST(keys_arrive_by_their_place) {
    XDOTOOL("key", "w", "F1");
    assert_int_equal(await(TDI_WINDOW_KEY_DOWN).key, TD_KEY_W);
    assert_int_equal(await(TDI_WINDOW_KEY_UP).key, TD_KEY_W);
    assert_int_equal(await(TDI_WINDOW_KEY_DOWN).key, TD_KEY_F1);
}

TEST(the_mouse_arrives_in_screen_units) {
    XDOTOOL(THE_WINDOW, "mousemove", "--window", "%1", "30", "40");
    while (await(TDI_WINDOW_MOTION).position.x != 30)
        continue;
    XDOTOOL("sleep", "0.1", "click", "3", "click", "4");
    tdi_WindowEvent press = await(TDI_WINDOW_BUTTON_DOWN);
    assert_true(press.button == 3 && press.position.x == 30 && press.position.y == 40);
    assert_int_equal(await(TDI_WINDOW_BUTTON_UP).button, 3);
    assert_true(await(TDI_WINDOW_WHEEL).wheel.y == 1);
}

TEST(the_canvas_follows_a_resize) {
    assert_true(td_canvas_size(screen).x == 300);
    XDOTOOL(THE_WINDOW, "windowsize", "%1", "160", "120");
    await(TDI_WINDOW_RESIZED);
    begin();
    assert_ok(td_draw_box(screen, td_vec2(155, 115), td_vec2(10, 10), 0, GREEN));
    finish();
    assert_pixel(159, 119, 0, 255, 0);
}

TEST(losing_focus_is_reported) {
    XDOTOOL(THE_WINDOW, "windowunmap", "%1");
    await(TDI_WINDOW_FOCUS_LOST);
}

TEST(a_missing_display_is_noticed) {
    static const char *const settings[][2] = {
        {"DISPLAY", NULL}, {"DISPLAY", "not a display"}, {"SDL_VIDEODRIVER", "offscreen"}};
    tdi_WindowOptions options = tdi_window_defaults();
    for (int i = 0; i < TD_COUNT(settings); i++) {
        assert_ok(tdi_environment_set(settings[i][0], settings[i][1]));
        assert_false(tdi_display_exists());
        assert_refused(tdi_window_open(&options), "there is no display");
    }
}

int main(void) {
    // Under Wayland, SDL would otherwise prefer the user's own desktop to the test's display.
    tdi_environment_set("WAYLAND_DISPLAY", NULL);
    tdi_environment_set("SDL_VIDEODRIVER", "x11");
    const struct CMUnitTest shown[] = {
        cmocka_unit_test(keys_arrive_by_their_place),
        cmocka_unit_test(the_mouse_arrives_in_screen_units),
        cmocka_unit_test(the_canvas_follows_a_resize),
        cmocka_unit_test(losing_focus_is_reported),
    };
    const struct CMUnitTest unshown[] = {cmocka_unit_test(a_missing_display_is_noticed)};
    int failed = cmocka_run_group_tests(shown, open_window, close_canvas);
    return failed + cmocka_run_group_tests(unshown, NULL, NULL);
}
