// The device itself, and the life of handles.
#include "view/gpu/device.h"

#include <inttypes.h>
#include <string.h>

#define SLOT_BITS 16
_Static_assert(TDI_GPU_MAX_RESOURCES <= 1 << SLOT_BITS, "a slot must fit in its part of a handle");

static const char *driver_text(GLenum which) {
    const char *text = (const char *)glGetString(which);
    return text ? text : "unknown";
}

static bool is_software(const char *renderer) {
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader", "Basic Render"};
    for (int i = 0; i < TD_COUNT(names); i++)
        if (strstr(renderer, names[i]))
            return true;
    return false;
}

tdi_Gpu *tdi_gpu_create(td_Allocator *allocator) {
    bool embedded = !epoxy_is_desktop_gl();
    if (epoxy_gl_version() < (embedded ? 30 : 33)) {
        td_error_set("the graphics driver is too old: it offers OpenGL %s (%s), and 3.3 is needed. "
                     "Please update the driver",
                     driver_text(GL_VERSION), driver_text(GL_RENDERER));
        return NULL;
    }
    tdi_Gpu *gpu = td_allocate(allocator, sizeof *gpu, _Alignof(tdi_Gpu));
    if (!gpu)
        return NULL;
    memset(gpu, 0, offsetof(tdi_Gpu, resources));
    gpu->allocator = allocator;
    gpu->embedded = embedded;
    gpu->first_free = -1;

    GLfloat point_sizes[2] = {1, 1};
    glGetFloatv(embedded ? GL_ALIASED_POINT_SIZE_RANGE : GL_POINT_SIZE_RANGE, point_sizes);
    gpu->info.max_point_size = point_sizes[1];
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &gpu->info.max_texture_size);
    gpu->info.software = is_software(driver_text(GL_RENDERER));
    td_log(TD_LOG_DEBUG, "OpenGL %s on %s", driver_text(GL_VERSION), driver_text(GL_RENDERER));

    glGenVertexArrays(1, &gpu->upload_array);
    glDisable(GL_DITHER);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    if (!embedded)
        glEnable(GL_PROGRAM_POINT_SIZE);
    return gpu;
}

static void delete_objects(const tdi_GpuResource *resource) {
    switch (resource->kind) {
    case TDI_GPU_FREE:
        break;
    case TDI_GPU_BUFFER:
        glDeleteBuffers(1, &resource->name);
        break;
    case TDI_GPU_TEXTURE:
        glDeleteTextures(1, &resource->name);
        break;
    case TDI_GPU_TARGET:
        glDeleteFramebuffers(1, &resource->name);
        break;
    case TDI_GPU_PIPELINE:
        glDeleteProgram(resource->name);
        glDeleteVertexArrays(1, &resource->pipeline.vertex_array);
        break;
    }
}

void tdi_gpu_destroy(tdi_Gpu *gpu) {
    if (!gpu)
        return;
    for (int slot = 0; slot < gpu->used; slot++)
        delete_objects(&gpu->resources[slot]);
    glDeleteVertexArrays(1, &gpu->upload_array);
    td_release(gpu->allocator, gpu, sizeof *gpu, _Alignof(tdi_Gpu));
}

tdi_GpuInfo tdi_gpu_info(const tdi_Gpu *gpu) {
    return gpu->info;
}

uint64_t tdi_gpu_add(tdi_Gpu *gpu, const tdi_GpuResource *resource) {
    int slot = gpu->first_free;
    uint32_t generation = 1;
    if (slot >= 0) {
        gpu->first_free = gpu->resources[slot].next_free;
        generation = gpu->resources[slot].generation;
    } else if (gpu->used < TDI_GPU_MAX_RESOURCES) {
        slot = gpu->used++;
    } else {
        delete_objects(resource);
        td_error_set("there are already %d textures and other GPU resources; expected fewer",
                     TDI_GPU_MAX_RESOURCES);
        return 0;
    }
    gpu->resources[slot] = *resource;
    gpu->resources[slot].generation = generation;
    return (uint64_t)generation << SLOT_BITS | (uint64_t)slot;
}

static tdi_GpuResource *find_live(const tdi_Gpu *gpu, uint64_t id) {
    int slot = (int)(id & ((1 << SLOT_BITS) - 1));
    if (slot >= gpu->used)
        return NULL;
    tdi_GpuResource *resource = (tdi_GpuResource *)&gpu->resources[slot];
    return resource->kind != TDI_GPU_FREE && resource->generation == id >> SLOT_BITS ? resource : NULL;
}

tdi_GpuResource *tdi_gpu_find(const tdi_Gpu *gpu, uint64_t id, tdi_GpuKind kind) {
    static const char *const names[] = {"", "buffer", "texture", "render target", "pipeline"};
    tdi_GpuResource *resource = find_live(gpu, id);
    if (resource && resource->kind == kind)
        return resource;
    if (resource)
        td_error_set("handle %" PRIu64 " is a %s; expected a %s", id, names[resource->kind], names[kind]);
    else
        td_error_set("%s %" PRIu64 " is null or destroyed; expected a live one", names[kind], id);
    return NULL;
}

bool tdi_gpu_release(tdi_Gpu *gpu, uint64_t id) {
    tdi_GpuResource *resource = find_live(gpu, id);
    if (!resource)
        return td_error_set("GPU resource %" PRIu64 " is null or destroyed; expected a live one", id);
    delete_objects(resource);
    resource->kind = TDI_GPU_FREE;
    // A slot whose generations have run out is retired, so that no handle ever comes back to life.
    if (++resource->generation != 0) {
        resource->next_free = gpu->first_free;
        gpu->first_free = (int)(resource - gpu->resources);
    }
    return true;
}

bool tdi_gpu_expect_pass(const tdi_Gpu *gpu, bool wanted, const char *action) {
    return gpu->in_pass == wanted ||
           td_error_set("cannot %s %s a pass", action, wanted ? "outside" : "inside");
}
