// What the OpenGL files share: the table of resources behind the handles.
#pragma once

#include "view/gpu/gpu.h"

#include <epoxy/gl.h>

typedef enum tdi_GpuKind {
    TDI_GPU_FREE,
    TDI_GPU_BUFFER,
    TDI_GPU_TEXTURE,
    TDI_GPU_TARGET,
    TDI_GPU_PIPELINE,
} tdi_GpuKind;

typedef struct tdi_GpuResource {
    tdi_GpuKind kind;
    uint32_t generation;
    GLuint name;
    union {
        int next_free;
        struct {
            GLenum binding;
            size_t size;
        } buffer;
        struct {
            int width, height;
        } texture;
        struct {
            tdi_GpuTexture texture;
        } target;
        struct {
            GLuint vertex_array;
            GLint values;
            GLenum primitive;
            int stride;
            struct {
                uint8_t count, number;
                uint16_t offset;
            } attributes[TDI_GPU_MAX_ATTRIBUTES];
        } pipeline;
    };
} tdi_GpuResource;

struct tdi_Gpu {
    td_Allocator *allocator;
    tdi_GpuInfo info;
    bool embedded; // OpenGL ES
    bool in_pass;
    GLuint upload_array; // the core profile binds index buffers only to a vertex array
    int first_free;      // or -1
    int used;            // slots from here on have never been dealt
    tdi_GpuResource resources[TDI_GPU_MAX_RESOURCES];
};

// Stores a copy of the resource and returns its handle. With the table full, deletes its OpenGL objects and
// gives 0 and a message.
uint64_t tdi_gpu_add(tdi_Gpu *gpu, const tdi_GpuResource *resource);

// Null and a message unless `id` is a live resource of that kind.
tdi_GpuResource *tdi_gpu_find(const tdi_Gpu *gpu, uint64_t id, tdi_GpuKind kind);

// False and a message unless a pass is open exactly when `wanted` says so.
bool tdi_gpu_expect_pass(const tdi_Gpu *gpu, bool wanted, const char *action);
