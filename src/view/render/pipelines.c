// Three small shaders instead of one that branches, because a software rasteriser runs both sides of a
// branch. values[0] is <2 / width, 2 / height, width, height> of the target.
#include "view/render/pipelines.h"

#define GLSL(...) #__VA_ARGS__

// clang-format off

// A driver may drop a point whose centre is off the screen. So the point is moved on to the screen, where it
// still covers all that can be seen of the circle, and the fragments measure from the true centre.
static const char disc_vertex[] = GLSL(
    uniform vec4 values[1];
    layout(location = 0) in vec3 circle;
    layout(location = 1) in vec4 paint;
    flat out vec3 disc;
    flat out vec4 colour;
    void main() {
        vec2 on_screen = clamp(circle.xy, vec2(0.25), values[0].zw - 0.25);
        gl_Position = vec4(on_screen * values[0].xy - 1.0, 0.0, 1.0);
        gl_PointSize = 2.0 * circle.z + 1.0;
        disc = vec3(circle.xy, circle.z + 0.5);
        colour = paint;
    }
);

static const char disc_fragment[] = GLSL(
    flat in vec3 disc;
    flat in vec4 colour;
    out vec4 result;
    void main() {
        result = colour * clamp(disc.z - distance(gl_FragCoord.xy, disc.xy), 0.0, 1.0);
    }
);

static const char shape_vertex[] = GLSL(
    uniform vec4 values[1];
    layout(location = 0) in vec4 place;
    layout(location = 1) in vec4 extent;
    layout(location = 2) in float blur;
    layout(location = 3) in vec4 paint;
    out vec2 local;
    flat out vec4 box;
    flat out vec2 fade;
    flat out vec4 colour;
    void main() {
        gl_Position = vec4(place.xy * values[0].xy - 1.0, 0.0, 1.0);
        local = place.zw;
        box = vec4(extent.xy - extent.z, extent.zw);
        fade = vec2(1.0 / blur, min(blur - 1.0, 1.0));
        colour = paint;
    }
);

// A ramp one pixel wide is the area that a straight edge covers; wider ones are eased. An outline is the box
// less a smaller one, which also gives lines thinner than a pixel their true weight.
static const char shape_fragment[] = GLSL(
    in vec2 local;
    flat in vec4 box;
    flat in vec2 fade;
    flat in vec4 colour;
    out vec4 result;
    void main() {
        vec2 beyond = abs(local) - box.xy;
        float outside = length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - box.z;
        vec2 ramp = clamp(0.5 - vec2(outside, outside + box.w) * fade.x, 0.0, 1.0);
        ramp = mix(ramp, ramp * ramp * (3.0 - 2.0 * ramp), fade.y);
        result = colour * (ramp.x - ramp.y);
    }
);

static const char sprite_vertex[] = GLSL(
    uniform vec4 values[1];
    layout(location = 0) in vec4 place;
    layout(location = 1) in vec4 source;
    layout(location = 2) in vec4 paint;
    out vec2 texel;
    flat out vec4 bounds;
    flat out float white;
    flat out vec4 colour;
    void main() {
        gl_Position = vec4(place.xy * values[0].xy - 1.0, 0.0, 1.0);
        texel = place.zw;
        white = source.x < -0.5 ? 1.0 : 0.0;
        bounds = vec4(source.x + 2.0 * white, source.yzw);
        colour = paint;
    }
);

static const char sprite_fragment[] = GLSL(
    uniform sampler2D image;
    in vec2 texel;
    flat in vec4 bounds;
    flat in float white;
    flat in vec4 colour;
    out vec4 result;
    void main() {
        vec4 found = texture(image, clamp(texel, bounds.xy, bounds.zw));
        result = colour * max(found, found.a * white);
    }
);

// In place of mipmaps, whose coarse levels would mix neighbours: a sample for each two texels under the pixel.
static const char averaging_fragment[] = GLSL(
    uniform sampler2D image;
    in vec2 texel;
    flat in vec4 bounds;
    flat in float white;
    flat in vec4 colour;
    out vec4 result;
    void main() {
        vec2 across = dFdx(texel), down = dFdy(texel), size = vec2(textureSize(image, 0));
        vec2 count = clamp(ceil(0.499 * vec2(length(across * size), length(down * size))), 1.0, 4.0);
        vec4 sum = vec4(0.0);
        for (float y = 0.5; y < count.y; y++)
            for (float x = 0.5; x < count.x; x++) {
                vec2 at = texel + (x / count.x - 0.5) * across + (y / count.y - 0.5) * down;
                sum += textureLod(image, clamp(at, bounds.xy, bounds.zw), 0.0);
            }
        result = colour * max(sum, sum.a * white) / (count.x * count.y);
    }
);

// clang-format on

const tdi_GpuPipelineDef *tdi_batch_pipeline(tdi_BatchKind kind) {
    static const tdi_GpuPipelineDef defs[TDI_BATCH_KINDS] = {
        {
            .name = "discs",
            .vertex_shader = disc_vertex,
            .fragment_shader = disc_fragment,
            .points = true,
            .stride = sizeof(tdi_DiscVertex),
            .attributes = {{3, TDI_GPU_FLOAT, offsetof(tdi_DiscVertex, centre)},
                           {4, TDI_GPU_UNIT16, offsetof(tdi_DiscVertex, paint)}},
        },
        {
            .name = "shapes",
            .vertex_shader = shape_vertex,
            .fragment_shader = shape_fragment,
            .stride = sizeof(tdi_ShapeVertex),
            .attributes = {{4, TDI_GPU_FLOAT, offsetof(tdi_ShapeVertex, position)},
                           {4, TDI_GPU_FLOAT, offsetof(tdi_ShapeVertex, half)},
                           {1, TDI_GPU_FLOAT, offsetof(tdi_ShapeVertex, blur)},
                           {4, TDI_GPU_UNIT16, offsetof(tdi_ShapeVertex, paint)}},
        },
        {
            .name = "sprites",
            .vertex_shader = sprite_vertex,
            .fragment_shader = sprite_fragment,
            .stride = sizeof(tdi_SpriteVertex),
            .attributes = {{4, TDI_GPU_FLOAT, offsetof(tdi_SpriteVertex, position)},
                           {4, TDI_GPU_FLOAT, offsetof(tdi_SpriteVertex, low)},
                           {4, TDI_GPU_UNIT16, offsetof(tdi_SpriteVertex, paint)}},
        },
    };
    return &defs[kind];
}

tdi_GpuPipelineDef tdi_averaging_pipeline(void) {
    tdi_GpuPipelineDef def = *tdi_batch_pipeline(TDI_BATCH_SPRITES);
    def.name = "small sprites";
    def.fragment_shader = averaging_fragment;
    return def;
}
