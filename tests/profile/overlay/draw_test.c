// The overlay, drawn offscreen while workers tick, with events as a window would give them.
#include "profile/kit.h"

#include "base/platform/clock.h"
#include "host/profile/view/overlay.h"

static const char *const sim =
    "local A = td.component('A', { v = 0 }) "
    "td.start(function() for _ = 1, 40 do td.spawn { A = {} } end end) "
    "for i = 1, 20 do "
    "    td.system(string.rep('é', 40) .. i, { each = { i % 2 == 0 and td.write(A) or A }, batch_rows = 8 }, "
    "        function() td.zone_begin('zone') end) "
    "end";

static Play play;
static tdi_Window *window;
static uint64_t stall_ns;

static bool draw(const td_Frame *frame, void *run) {
    tdi_sleep_ns(stall_ns);
    if (!tdi_window_begin_unseen_frame(window))
        return false;
    td_error_clear();
    tdi_profiler_overlay.draw(run, frame, tdi_window_canvas(window));
    bool nothing_refused = !td_error()[0];
    tdi_window_present(window);
    return nothing_refused;
}

static void open_window(int width, int height) {
    tdi_WindowOptions options = tdi_window_defaults();
    options.width = width;
    options.height = height;
    options.offscreen = true;
    tdi_window_close(window);
    assert_ok(window = tdi_window_open(&options));
}

static void frames(int count) {
    for (int i = 0; i < count; i++)
        assert_ok(td_engine_advance(play.run->engine, 1));
}

static bool press_key(td_Key key) {
    return tdi_profiler_overlay.event(play.run, &(tdi_WindowEvent){TDI_WINDOW_KEY_DOWN, .key = key});
}

static bool use_mouse(tdi_WindowEventKind kind, float x, float y) {
    return tdi_profiler_overlay.event(
        play.run, &(tdi_WindowEvent){kind, .button = 1, .position = {x, y}, .wheel = {0, 1}});
}

static bool click(float x, float y) {
    bool taken = use_mouse(TDI_WINDOW_BUTTON_DOWN, x, y);
    assert_false(use_mouse(TDI_WINDOW_BUTTON_UP, x, y));
    return taken;
}

static int start(void **state) {
    (void)state;
    play_open(&play, sim, (tdi_RunOptions){.threads = 3}, false);
    open_window(1280, 720);
    assert_ok(tdi_run_begin(play.run, draw));
    play.run->options.headless = false;
    return 0;
}

static int stop(void **state) {
    (void)state;
    assert_ok(tdi_run_end(play.run, true));
    tdi_window_close(window);
    play_close(&play);
    return 0;
}

TEST(a_frame_can_be_picked_and_stays_while_the_game_goes_on) {
    assert_false(press_key(TD_KEY_F4));
    assert_true(press_key(TD_KEY_F3) && tdi_profiler_is_recording(play.run));
    const tdi_Picture *picture = play.run->profiler->picture;
    assert_true(press_key(TD_KEY_F4) && !picture->is_frozen);
    frames(5);
    stall_ns = 2000000;
    frames(1);
    stall_ns = 0;
    frames(4);
    assert_false(press_key(TD_KEY_LEFT));
    assert_false(click(5, 5));

    tdi_OverlayLayout layout = tdi_overlay_lay_out(picture);
    assert_true(click(layout.graph.x + layout.graph.width - 4.5f * layout.bar_width, layout.graph.y + 1));
    frames(2);
    assert_true(picture->is_frozen);
    assert_int_equal(picture->report.slowest_tick, 6);
    assert_true(picture->report.frame_time > 1800000);
    assert_int_equal(picture->lane_count, 3);
    assert_true(press_key(TD_KEY_LEFT));
    assert_int_equal(picture->report.slowest_tick, 5);
    for (int i = 0; i < 9; i++)
        press_key(TD_KEY_RIGHT);
    assert_int_equal(picture->report.slowest_tick, 10);

    assert_true(press_key(TD_KEY_F4) && !picture->is_frozen);
    assert_ok(td_engine_set_schedule(play.run->engine, TD_SCHEDULE_PINNED, 5));
    frames(3);
    assert_true(press_key(TD_KEY_F4) && picture->is_frozen);
    for (uint64_t number = 0; number < 3; number++) {
        const tdi_FrameTimes *frame = tdi_picture_frame(picture, number);
        assert_true(frame->end_time - frame->begin_time <=
                    picture->shown.end_time - picture->shown.begin_time);
    }
    // This schedule ties the game's systems to one of the new pool's own threads.
    int elsewhere = 0;
    for (uint64_t i = picture->spans.first; i < picture->spans.end; i++)
        elsewhere += tdi_spans_at(picture->spans, i)->kind == TDI_SPAN_SYSTEM &&
                     tdi_spans_at(picture->spans, i)->track > 0;
    assert_true(elsewhere >= 20);
    assert_true(press_key(TD_KEY_F3) && !tdi_profiler_is_recording(play.run));
}

static void visit(tdi_Area area) {
    for (int i = 1; i < 4 && area.width > 0; i++) {
        float x = area.x + area.width * (float)i / 4, y = area.y + area.height * (float)i / 4;
        use_mouse(TDI_WINDOW_MOTION, x, y);
        use_mouse(TDI_WINDOW_WHEEL, x, y);
        frames(1);
    }
}

TEST(every_pane_is_drawn_in_any_window_without_a_refusal) {
    const int sizes[][2] = {{1280, 720}, {320, 240}, {40, 30}};
    assert_true(press_key(TD_KEY_F3));
    const tdi_Picture *picture = play.run->profiler->picture;
    for (int i = 0; i < TD_COUNT(sizes); i++) {
        if (i > 0)
            open_window(sizes[i][0], sizes[i][1]);
        frames(2);
        for (int pane = 0; pane < TDI_PANES; pane++) {
            tdi_Area tab = tdi_overlay_lay_out(picture).tabs[pane];
            click(tab.x + 1, tab.y + 1);
            tdi_Area area = tdi_overlay_lay_out(picture).panes[pane];
            assert_true(area.width > 0 && area.x + area.width <= (float)sizes[i][0]);
            visit(area);
        }
        assert_true(td_canvas_counts(tdi_window_canvas(window)).drawn > 0);
    }
    assert_true(picture->view.to - picture->view.from < 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_can_be_picked_and_stays_while_the_game_goes_on),
        cmocka_unit_test(every_pane_is_drawn_in_any_window_without_a_refusal),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
