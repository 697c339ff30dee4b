#include "view/render/batch.h"

#include "base/core/assert.h"
#include "view/render/pipelines.h"

static bool make_quad_indices(tdi_Batch *batch) {
    static const uint32_t corners[] = {0, 1, 2, 0, 2, 3};
    uint32_t *indices = (uint32_t *)batch->staged;
    for (uint32_t quad = 0; quad < TDI_BATCH_CAPACITY; quad++)
        for (int i = 0; i < TD_COUNT(corners); i++)
            *indices++ = 4 * quad + corners[i];
    batch->indices = tdi_gpu_buffer_create(batch->gpu, TDI_GPU_INDICES);
    return tdi_gpu_buffer_fill(batch->gpu, batch->indices, batch->staged,
                               TDI_BATCH_CAPACITY * sizeof corners);
}

bool tdi_batch_init(tdi_Batch *batch, tdi_Gpu *gpu, td_Allocator *allocator) {
    _Static_assert(sizeof(tdi_ShapeVertex) >= sizeof(tdi_SpriteVertex), "shapes are the largest primitive");
    *batch = (tdi_Batch){.gpu = gpu};
    for (int kind = 0; kind < TDI_BATCH_KINDS; kind++) {
        batch->pipelines[kind] = tdi_gpu_pipeline_create(gpu, tdi_batch_pipeline((tdi_BatchKind)kind));
        if (!batch->pipelines[kind].id)
            return false;
    }
    batch->vertices = tdi_gpu_buffer_create(gpu, TDI_GPU_VERTICES);
    batch->staged = td_allocate(allocator, TDI_BATCH_BYTES, 64);
    return batch->vertices.id && batch->staged && make_quad_indices(batch);
}

static tdi_GpuPipeline choose_pipeline(tdi_Batch *batch) {
    if (batch->averages && !batch->averaging.id) {
        tdi_GpuPipelineDef def = tdi_averaging_pipeline();
        batch->averaging = tdi_gpu_pipeline_create(batch->gpu, &def);
    }
    return batch->averages && batch->averaging.id ? batch->averaging : batch->pipelines[batch->kind];
}

static void draw_staged(tdi_Batch *batch) {
    bool quads = batch->kind != TDI_BATCH_DISCS;
    td_Vec2 size = batch->target_size;
    tdi_GpuDraw draw = {
        .pipeline = choose_pipeline(batch),
        .vertices = batch->vertices,
        .indices = quads ? batch->indices : (tdi_GpuBuffer){0},
        .image = batch->texture,
        .values = &(td_Vec4){2 / size.x, 2 / size.y, size.x, size.y},
        .value_count = 1,
        .count = quads ? 6 * batch->count : batch->count,
    };
    size_t bytes = (size_t)batch->count * tdi_batch_primitive_size(batch->kind);
    bool drawn = tdi_gpu_buffer_fill(batch->gpu, batch->vertices, batch->staged, bytes) &&
                 tdi_gpu_draw(batch->gpu, &draw);
    TD_ASSERT(drawn);
}

void tdi_batch_flush(tdi_Batch *batch) {
    if (batch->count == 0)
        return;
    if (!batch->discard)
        draw_staged(batch);
    batch->draw_calls++;
    batch->count = 0;
    batch->averages = false;
}
