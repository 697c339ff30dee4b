#include "picture.h"

#include "view/render/canvas.h"

#include <math.h>

tdi_Window *window;
td_Canvas *screen;
uint8_t picture[HEIGHT][WIDTH][4];

int open_canvas(void **state) {
    (void)state;
    tdi_WindowOptions options = tdi_window_defaults();
    options.width = WIDTH;
    options.height = HEIGHT;
    options.offscreen = true;
    assert_ok(window = tdi_window_open(&options));
    screen = tdi_window_canvas(window);
    return 0;
}

int close_canvas(void **state) {
    (void)state;
    tdi_window_close(window);
    return 0;
}

void begin(void) {
    assert_ok(tdi_window_begin_frame(window));
    assert_ok(td_canvas_set_camera(screen, td_camera_defaults()));
    assert_ok(td_canvas_set_space(screen, TD_SPACE_SCREEN));
}

void finish(void) {
    tdi_window_present(window);
    tdi_Pixels image;
    assert_ok(tdi_canvas_read(screen, &image));
    assert_int_equal(image.width, WIDTH);
    assert_int_equal(image.height, HEIGHT);
    memcpy(picture, image.rgba, sizeof picture);
    free(image.rgba);
}

void check_pixel(int x, int y, const int expected[3], int line) {
    const uint8_t *found = picture[y][x];
    for (int part = 0; part < 3; part++)
        if (abs(found[part] - expected[part]) > 1 || found[3] != 255)
            fail_msg("line %d: pixel <%d, %d> is %d %d %d %d; expected %d %d %d 255", line, x, y, found[0],
                     found[1], found[2], found[3], expected[0], expected[1], expected[2]);
}

double ink(void) {
    double sum = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            sum += picture[y][x][0] / 255.0;
    return sum;
}

static double sample(Inside *inside, int x, int y, int steps) {
    int hits = 0;
    for (int row = 0; row < steps; row++)
        for (int column = 0; column < steps; column++)
            hits += inside(x + (column + 0.5) / steps, y + (row + 0.5) / steps);
    return (double)hits / (steps * steps);
}

void assert_covers(Inside *inside, double tolerance) {
    double area = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            double found = picture[y][x][0] / 255.0, expected = sample(inside, x, y, 2);
            if (found != expected || (found > 0 && found < 1))
                expected = sample(inside, x, y, 16);
            if (fabs(found - expected) > tolerance)
                fail_msg("pixel <%d, %d> is covered %.3f; expected %.3f", x, y, found, expected);
            area += expected;
        }
    }
    assert_true(area > 0);
    assert_float_equal(ink(), area, 0.01 * area);
}
