// The device interface, and drivers of other kinds.
#include "picture.h"

#include "base/platform/process.h"
#include "tandem/text.h"
#include "view/render/canvas.h"

static const tdi_GpuPipelineDef flat = {
    .name = "flat",
    .vertex_shader = "layout(location = 0) in vec2 at; void main() { gl_Position = vec4(at, 0.0, 1.0); }",
    .fragment_shader = "uniform vec4 values[2]; out vec4 result; void main() { result = values[1]; }",
    .stride = sizeof(td_Vec2),
    .attributes = {{2, TDI_GPU_FLOAT}},
};

// Covers the half of a target with the lower y.
static tdi_GpuDraw make_draw(tdi_Gpu *gpu) {
    static const td_Vec2 triangle[] = {{-9, 0}, {9, 0}, {0, -9}};
    static const td_Vec4 values[] = {{0}, {0, 1, 0, 1}};
    tdi_GpuDraw draw = {
        .pipeline = tdi_gpu_pipeline_create(gpu, &flat),
        .vertices = tdi_gpu_buffer_create(gpu, TDI_GPU_VERTICES),
        .values = values,
        .value_count = 2,
        .count = 3,
    };
    assert_ok(draw.pipeline.id && tdi_gpu_buffer_fill(gpu, draw.vertices, triangle, sizeof triangle));
    return draw;
}

TEST(a_pass_draws_on_a_target) {
    tdi_Gpu *gpu = screen->gpu;
    tdi_GpuTarget target = tdi_gpu_target_create(gpu, tdi_gpu_texture_create(gpu, 1, 2, NULL, false));
    tdi_GpuDraw draw = make_draw(gpu);
    uint8_t pixels[8];
    assert_ok(tdi_gpu_pass_begin(gpu, target, &RED) && tdi_gpu_draw(gpu, &draw) && tdi_gpu_pass_end(gpu));
    assert_ok(tdi_gpu_target_read(gpu, target, pixels));
    assert_memory_equal(pixels, ((uint8_t[]){0, 255, 0, 255, 255, 0, 0, 255}), sizeof pixels);
}

TEST(handles_and_passes_are_checked) {
    tdi_Gpu *gpu = screen->gpu;
    tdi_GpuTexture texture = tdi_gpu_texture_create(gpu, 2, 2, NULL, false);
    tdi_GpuTarget target = tdi_gpu_target_create(gpu, texture);
    tdi_GpuDraw draw = make_draw(gpu);
    uint8_t pixels[16] = {0};
    assert_refused(tdi_gpu_draw(gpu, &draw), "cannot draw outside a pass");
    assert_refused(tdi_gpu_pass_end(gpu), "cannot end a pass outside a pass");
    assert_refused(tdi_gpu_texture_write(gpu, texture, 1, 0, 2, 1, pixels),
                   "do not fit in a texture of 2 by 2");
    assert_refused(tdi_gpu_buffer_fill(gpu, (tdi_GpuBuffer){texture.id}, pixels, 1),
                   "is a texture; expected a buffer");

    assert_ok(tdi_gpu_pass_begin(gpu, target, NULL));
    assert_refused(tdi_gpu_pass_begin(gpu, target, NULL), "cannot begin a pass inside a pass");
    assert_refused(tdi_gpu_target_read(gpu, target, pixels), "cannot read a target inside a pass");
    draw.count = 4;
    assert_refused(tdi_gpu_draw(gpu, &draw), "holds 24 bytes; expected 32 or more");
    draw.indices = draw.vertices;
    assert_refused(tdi_gpu_draw(gpu, &draw), "the buffer of indices is of the other kind");
    assert_ok(tdi_gpu_release(gpu, draw.pipeline.id));
    assert_refused(tdi_gpu_draw(gpu, &draw), "is null or destroyed");
    assert_refused(tdi_gpu_release(gpu, draw.pipeline.id), "is null or destroyed");
    assert_ok(tdi_gpu_pass_end(gpu) && tdi_gpu_release(gpu, texture.id));
    assert_refused(tdi_gpu_pass_begin(gpu, target, NULL), "is null or destroyed");
}

TEST(a_full_table_is_reported_and_slots_come_back) {
    tdi_GpuBuffer last = {0};
    for (tdi_GpuBuffer next; (next = tdi_gpu_buffer_create(screen->gpu, TDI_GPU_VERTICES)).id;)
        last = next;
    assert_contains(td_error(), "there are already 8192");
    assert_ok(tdi_gpu_release(screen->gpu, last.id));
    assert_ok(tdi_gpu_buffer_create(screen->gpu, TDI_GPU_VERTICES).id);
}

TEST(a_shader_error_names_its_line) {
    tdi_GpuPipelineDef broken = flat;
    broken.fragment_shader = "out vec4 result;\nvoid main() {\nresult = nonsense;\n}";
    assert_refused(tdi_gpu_pipeline_create(screen->gpu, &broken).id, "the fragment shader of 'flat': 0:3");
    broken.fragment_shader = "vec4 absent(); out vec4 result; void main() { result = absent(); }";
    assert_refused(tdi_gpu_pipeline_create(screen->gpu, &broken).id,
                   "the shaders of 'flat' do not fit together");
}

static void draw_every_kind(void) {
    begin();
    assert_ok(td_draw_circles(screen, &(td_DrawCircle){{20, 60}, 10, RED}, 1));
    assert_ok(td_draw_box(screen, td_vec2(60, 60), td_vec2(10, 10), 0, BLUE));
    assert_ok(td_draw_text(screen, "|", td_vec2(100, 0), (td_TextStyle){100, GREEN}));
    finish();
    assert_pixel(28, 60, 255, 0, 0);
    assert_pixel(60, 60, 0, 0, 255);
    assert_pixel(108, 60, 0, 255, 0);
}

// Mesa reads its versions once a process, so each of the next two runs in a process of its own.
static const char *program;

static void run_with_versions(const char *mode, const char *desktop, const char *embedded) {
    tdi_ProcessResult result;
    assert_ok(tdi_process_run((const char *[]){"env", desktop, embedded, program, mode, NULL}, &result));
    if (result.status != 0)
        fail_msg("%s", result.output);
    free(result.output);
}

static void note_es(td_LogLevel level, const char *line, void *seen) {
    *(int *)seen += level == TD_LOG_DEBUG && strstr(line, "OpenGL ES 3.0");
}

static void on_es(void **state) {
    int seen = 0;
    td_log_redirect(TD_LOG_DEBUG, note_es, &seen);
    open_canvas(state);
    td_log_redirect(TD_LOG_INFO, NULL, NULL);
    assert_int_equal(seen, 1);
    draw_every_kind();
    close_canvas(state);
}

static void on_old_driver(void **state) {
    (void)state;
    tdi_WindowOptions options = tdi_window_defaults();
    options.offscreen = true;
    assert_refused(tdi_window_open(&options), "the graphics driver is too old: it offers OpenGL 2.1");
}

TEST(every_shader_also_runs_as_es_3) {
    draw_every_kind();
    run_with_versions("on_es", "MESA_GL_VERSION_OVERRIDE=2.1", "MESA_GLES_VERSION_OVERRIDE=3.0");
}

TEST(an_old_driver_gets_a_plain_message) {
    run_with_versions("on_old_driver", "MESA_GL_VERSION_OVERRIDE=2.1", "MESA_GLES_VERSION_OVERRIDE=2.0");
}

int main(int count, char **arguments) {
    program = arguments[0];
    if (count > 1) {
        const struct CMUnitTest modes[] = {cmocka_unit_test(on_es), cmocka_unit_test(on_old_driver)};
        cmocka_set_test_filter(arguments[1]);
        return cmocka_run_group_tests(modes, NULL, NULL);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pass_draws_on_a_target),
        cmocka_unit_test(handles_and_passes_are_checked),
        cmocka_unit_test(a_shader_error_names_its_line),
        cmocka_unit_test(every_shader_also_runs_as_es_3),
        cmocka_unit_test(an_old_driver_gets_a_plain_message),
        cmocka_unit_test(a_full_table_is_reported_and_slots_come_back),
    };
    return cmocka_run_group_tests(tests, open_canvas, close_canvas);
}
