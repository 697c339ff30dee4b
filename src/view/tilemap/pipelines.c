// The shaders of maps. Tiles are coloured as sprites are.
#include "view/render/pipelines.h"
#include "view/tilemap/layer.h"

#define GLSL(...) #__VA_ARGS__

// clang-format off

static const char vertex_shader[] = GLSL(
    uniform vec4 values[5];
    layout(location = 0) in vec4 place;
    layout(location = 1) in vec4 source;
    out vec2 texel;
    flat out vec4 bounds;
    flat out float white;
    flat out vec4 colour;
    flat out vec4 corners;
    void main() {
        vec2 at = place.xy + values[2].zw;
        vec2 pixel = values[2].xy + at.x * values[1].xy + at.y * values[1].zw;
        gl_Position = vec4(pixel * values[0].xy - 1.0, 0.0, 1.0);
        texel = place.zw;
        bounds = source;
        white = 0.0;
        colour = values[3];
        corners = values[4];
    }
);

// Here `texel` counts whole pictures.
static const char repeating_fragment[] = GLSL(
    uniform sampler2D image;
    in vec2 texel;
    flat in vec4 bounds;
    flat in vec4 colour;
    flat in vec4 corners;
    out vec4 result;
    void main() {
        vec2 at = mix(corners.xy, corners.zw, fract(texel));
        result = colour * textureLod(image, clamp(at, bounds.xy, bounds.zw), 0.0);
    }
);

// clang-format on

static tdi_GpuPipeline make_pipeline(tdi_Gpu *gpu, tdi_MapPipeline kind) {
    const char *const fragments[] = {tdi_batch_pipeline(TDI_BATCH_SPRITES)->fragment_shader,
                                     tdi_averaging_pipeline().fragment_shader, repeating_fragment};
    const tdi_GpuPipelineDef def = {
        .name = "tile maps",
        .vertex_shader = vertex_shader,
        .fragment_shader = fragments[kind],
        .stride = sizeof(tdi_TileVertex),
        .attributes = {{4, TDI_GPU_FLOAT, offsetof(tdi_TileVertex, position)},
                       {4, TDI_GPU_FLOAT, offsetof(tdi_TileVertex, low)}},
    };
    return tdi_gpu_pipeline_create(gpu, &def);
}

bool tdi_map_draw(const tdi_LayerView *view, const tdi_MapDraw *draw) {
    td_Canvas *canvas = view->canvas;
    tdi_GpuPipeline *pipeline = &canvas->maps->pipelines[draw->pipeline];
    canvas->batch.draw_calls++;
    canvas->counts.drawn += draw->count;
    if (canvas->batch.discard)
        return true;
    if (!pipeline->id)
        *pipeline = make_pipeline(canvas->gpu, draw->pipeline);
    const td_Vec2 size = canvas->batch.target_size;
    const td_Vec2 x = td_vec2_scale(view->to_screen.x, draw->scale),
                  y = td_vec2_scale(view->to_screen.y, draw->scale);
    const tdi_Paint paint = tdi_canvas_paint(canvas, view->colour, 1);
    const td_Vec4 values[] = {
        {2 / size.x, 2 / size.y, 0, 0},
        {x.x, x.y, y.x, y.y},
        {draw->origin.x, draw->origin.y, draw->shift.x, draw->shift.y},
        td_vec4_scale(td_vec4(paint.r, paint.g, paint.b, paint.a), 1.0f / UINT16_MAX),
        draw->repeated,
    };
    return pipeline->id &&
           tdi_gpu_draw(canvas->gpu,
                        &(tdi_GpuDraw){*pipeline, draw->vertices, canvas->batch.indices, draw->texture,
                                       values, TD_COUNT(values), 6 * draw->count, 6 * draw->first});
}
