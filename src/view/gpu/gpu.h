// The GPU device interface. Nothing outside this folder knows OpenGL.
//
// Handles are generational and zero is null. A dead handle, or one of another kind, is refused with a
// message. Images are 8-bit RGBA with the top row first; in a shader, clip space's y = -1 is that row.
#pragma once

#include "tandem/maths.h"
#include "tandem/memory.h"

typedef struct tdi_Gpu tdi_Gpu;

typedef struct tdi_GpuBuffer {
    uint64_t id;
} tdi_GpuBuffer;

typedef struct tdi_GpuTexture {
    uint64_t id;
} tdi_GpuTexture;

typedef struct tdi_GpuTarget {
    uint64_t id;
} tdi_GpuTarget;

typedef struct tdi_GpuPipeline {
    uint64_t id;
} tdi_GpuPipeline;

#define TDI_GPU_MAX_RESOURCES 8192
#define TDI_GPU_MAX_ATTRIBUTES 8

typedef struct tdi_GpuInfo {
    int max_texture_size; // pixels
    float max_point_size; // pixels
    bool software;        // the CPU does the rasterising
} tdi_GpuInfo;

// Takes over the calling thread's context, which must be OpenGL 3.3, OpenGL ES 3.0 or later.
tdi_Gpu *tdi_gpu_create(td_Allocator *allocator);

// Frees the resources that are left, too.
void tdi_gpu_destroy(tdi_Gpu *gpu);

tdi_GpuInfo tdi_gpu_info(const tdi_Gpu *gpu);

// Frees a resource of any kind.
bool tdi_gpu_release(tdi_Gpu *gpu, uint64_t id);

typedef enum tdi_GpuBufferKind {
    TDI_GPU_VERTICES,
    TDI_GPU_INDICES, // of 32 bits
} tdi_GpuBufferKind;

tdi_GpuBuffer tdi_gpu_buffer_create(tdi_Gpu *gpu, tdi_GpuBufferKind kind);

// Replaces the contents and the size. Earlier draws keep the old contents, and are not waited for.
bool tdi_gpu_buffer_fill(tdi_Gpu *gpu, tdi_GpuBuffer buffer, const void *data, size_t size);

// With null `pixels` the contents are undefined.
tdi_GpuTexture tdi_gpu_texture_create(tdi_Gpu *gpu, int width, int height, const uint8_t *pixels,
                                      bool smooth);
bool tdi_gpu_texture_size(const tdi_Gpu *gpu, tdi_GpuTexture texture, int *width, int *height);
bool tdi_gpu_texture_write(tdi_Gpu *gpu, tdi_GpuTexture texture, int x, int y, int width, int height,
                           const uint8_t *pixels);

// Lets passes draw on the texture, which must outlive the target.
tdi_GpuTarget tdi_gpu_target_create(tdi_Gpu *gpu, tdi_GpuTexture texture);

// Waits for the drawing, and copies all the pixels out. Outside a pass.
bool tdi_gpu_target_read(tdi_Gpu *gpu, tdi_GpuTarget target, uint8_t *pixels);

// Copies the target to the window's back buffer, which is of the same size. Outside a pass.
bool tdi_gpu_target_show(tdi_Gpu *gpu, tdi_GpuTarget target);

typedef enum tdi_GpuNumber {
    TDI_GPU_FLOAT,
    TDI_GPU_UNIT16, // 0 to 65535, read as 0 to 1
} tdi_GpuNumber;

typedef struct tdi_GpuAttribute {
    int count; // 1 to 4; 0 ends the list
    tdi_GpuNumber number;
    size_t offset;
} tdi_GpuAttribute;

// Shaders have no #version line, and must be valid as both GLSL 3.30 and GLSL ES 3.00. They may declare
// `uniform vec4 values[]` and `uniform sampler2D image`. They give premultiplied colour, which is blended
// over the target; with an alpha of 0, that adds it.
typedef struct tdi_GpuPipelineDef {
    const char *name; // for messages
    const char *vertex_shader, *fragment_shader;
    bool points; // square points instead of triangles
    int stride;
    tdi_GpuAttribute attributes[TDI_GPU_MAX_ATTRIBUTES]; // by location
} tdi_GpuPipelineDef;

// A shader error is reported with its line.
tdi_GpuPipeline tdi_gpu_pipeline_create(tdi_Gpu *gpu, const tdi_GpuPipelineDef *def);

// With null `clear` the target keeps its contents. Passes do not nest.
bool tdi_gpu_pass_begin(tdi_Gpu *gpu, tdi_GpuTarget target, const td_Colour *clear);
bool tdi_gpu_pass_end(tdi_Gpu *gpu);

typedef struct tdi_GpuDraw {
    tdi_GpuPipeline pipeline;
    tdi_GpuBuffer vertices;
    tdi_GpuBuffer indices; // may be null
    tdi_GpuTexture image;  // may be null
    const td_Vec4 *values;
    int value_count;
    int count; // of indices, or else of vertices
    int first; // index; 0 without indices
} tdi_GpuDraw;

// In a pass.
bool tdi_gpu_draw(tdi_Gpu *gpu, const tdi_GpuDraw *draw);
