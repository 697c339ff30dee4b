// Gathers consecutive primitives of one kind and texture into one draw call. Everything here is in pixels.
#pragma once

#include "view/gpu/gpu.h"

// Premultiplied, 0 to 65535. With an alpha of 0 it adds light.
typedef struct tdi_Paint {
    uint16_t r, g, b, a;
} tdi_Paint;

// A circle as a single point, which is about half the work of a quad.
typedef struct tdi_DiscVertex {
    td_Vec2 centre;
    float radius;
    tdi_Paint paint;
} tdi_DiscVertex;

// Every other shape is a rounded box, drawn from its distance function.
typedef struct tdi_ShapeVertex {
    td_Vec2 position;
    td_Vec2 local; // the same point in the box's own axes
    td_Vec2 half;
    float corner;
    float outline; // TDI_FILLED for none
    float blur;    // 1 or more
    tdi_Paint paint;
} tdi_ShapeVertex;

#define TDI_FILLED 1e9f

typedef struct tdi_SpriteVertex {
    td_Vec2 position;
    td_Vec2 texel;     // 0 to 1
    td_Vec2 low, high; // the centres of the outermost texels that may be read
    tdi_Paint paint;
} tdi_SpriteVertex;

// Taken from `low.x`, it has the texture count as white.
#define TDI_SILHOUETTE 2.0f

typedef enum tdi_BatchKind {
    TDI_BATCH_DISCS,   // one tdi_DiscVertex each
    TDI_BATCH_SHAPES,  // four tdi_ShapeVertex each, round the quad
    TDI_BATCH_SPRITES, // four tdi_SpriteVertex each, round the quad
    TDI_BATCH_KINDS,
} tdi_BatchKind;

#define TDI_BATCH_CAPACITY (1 << 17)
#define TDI_BATCH_BYTES (TDI_BATCH_CAPACITY * sizeof(tdi_ShapeVertex[4]))

typedef struct tdi_Batch {
    tdi_Gpu *gpu;
    tdi_GpuPipeline pipelines[TDI_BATCH_KINDS];
    tdi_GpuPipeline averaging; // made when it is first needed
    tdi_GpuBuffer vertices, indices;
    td_Vec2 target_size;
    int draw_calls;
    bool discard; // flushing draws nothing

    tdi_BatchKind kind;
    tdi_GpuTexture texture;
    int count;
    bool averages; // some of the sprites are so small that each pixel takes several samples
    unsigned char *staged;
} tdi_Batch;

// What it takes from `gpu` and `allocator` ends with them.
bool tdi_batch_init(tdi_Batch *batch, tdi_Gpu *gpu, td_Allocator *allocator);

// Draws what has been gathered. In a pass.
void tdi_batch_flush(tdi_Batch *batch);

static inline size_t tdi_batch_primitive_size(tdi_BatchKind kind) {
    return kind == TDI_BATCH_DISCS    ? sizeof(tdi_DiscVertex)
           : kind == TDI_BATCH_SHAPES ? 4 * sizeof(tdi_ShapeVertex)
                                      : 4 * sizeof(tdi_SpriteVertex);
}

// Room for the vertices of one more primitive.
static inline void *tdi_batch_add(tdi_Batch *batch, tdi_BatchKind kind, tdi_GpuTexture texture) {
    if (batch->kind != kind || batch->texture.id != texture.id || batch->count == TDI_BATCH_CAPACITY) {
        tdi_batch_flush(batch);
        batch->kind = kind;
        batch->texture = texture;
    }
    return batch->staged + (size_t)batch->count++ * tdi_batch_primitive_size(kind);
}
