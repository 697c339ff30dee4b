// The three routes by which small circles reach the screen.
#include "harness.h"
#include "tandem/draw.h"
#include "tandem/random.h"
#include "view/render/canvas.h"
#include "view/window.h"

#define WIDTH 1280
#define HEIGHT 720
#define CIRCLES 30000
#define FRAMES 3

static tdi_Window *window;
static td_DrawCircle circles[CIRCLES];

static void draw_singly(td_Canvas *canvas) {
    for (int i = 0; i < CIRCLES; i++)
        td_draw_circle(canvas, circles[i].centre, circles[i].radius, circles[i].colour);
}

// Reading the frame back makes the driver finish it.
static double time_frames(bool bulk, bool stamping) {
    static uint8_t pixels[HEIGHT * WIDTH * 4];
    td_Canvas *canvas = tdi_window_canvas(window);
    canvas->stamping = stamping;
    uint64_t start = bench_ns();
    for (int frame = 0; frame < FRAMES; frame++) {
        tdi_window_begin_frame(window);
        td_canvas_set_space(canvas, TD_SPACE_SCREEN);
        if (bulk)
            td_draw_circles(canvas, circles, CIRCLES);
        else
            draw_singly(canvas);
        tdi_window_present(window);
        tdi_gpu_target_read(canvas->gpu, canvas->target, pixels);
    }
    double milliseconds = (double)(bench_ns() - start) / 1e6 / FRAMES;
    bench_require(td_canvas_counts(canvas).drawn == CIRCLES, "circles went missing");
    return milliseconds;
}

static double stamped(void *user) {
    (void)user;
    return time_frames(true, true);
}

static double points(void *user) {
    (void)user;
    return time_frames(true, false);
}

static double quads(void *user) {
    (void)user;
    return time_frames(false, false);
}

static void measure(Bench *bench, const char *name, float radius) {
    if (!bench_workload(bench, name, "ms a frame"))
        return;
    td_Random random = td_random_stream(1);
    for (int i = 0; i < CIRCLES; i++) {
        circles[i] = (td_DrawCircle){.radius = radius, .colour = {1, 0.5f, 0.2f, 1}};
        circles[i].centre.x = td_random_range(&random, 0, WIDTH);
        circles[i].centre.y = td_random_range(&random, 0, HEIGHT);
    }
    bench_ours(bench, "Stamped", stamped, NULL);
    bench_ours(bench, "Points", points, NULL);
    bench_ours(bench, "Quads", quads, NULL);
    bench_measure(bench);
}

int main(int argc, char **argv) {
    // First, so that a software driver's threads are free to use every core.
    tdi_WindowOptions options = {.title = "", .width = WIDTH, .height = HEIGHT, .offscreen = true};
    window = tdi_window_open(&options);
    bench_require(window != NULL, "%s", td_error());

    Bench *bench = bench_begin("draw", argc, argv);
    measure(bench, "30,000 circles 3 pixels wide", 1.5f);
    measure(bench, "30,000 circles 6 pixels wide", 3);
    tdi_window_close(window);
    return bench_end(bench);
}
