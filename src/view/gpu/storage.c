// Buffers, textures and render targets.
#include "view/gpu/device.h"

tdi_GpuBuffer tdi_gpu_buffer_create(tdi_Gpu *gpu, tdi_GpuBufferKind kind) {
    tdi_GpuResource made = {.kind = TDI_GPU_BUFFER};
    made.buffer.binding = kind == TDI_GPU_INDICES ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER;
    made.buffer.size = 0;
    glGenBuffers(1, &made.name);
    return (tdi_GpuBuffer){tdi_gpu_add(gpu, &made)};
}

bool tdi_gpu_buffer_fill(tdi_Gpu *gpu, tdi_GpuBuffer buffer, const void *data, size_t size) {
    tdi_GpuResource *found = tdi_gpu_find(gpu, buffer.id, TDI_GPU_BUFFER);
    if (!found)
        return false;
    glBindVertexArray(gpu->upload_array);
    glBindBuffer(found->buffer.binding, found->name);
    glBufferData(found->buffer.binding, (GLsizeiptr)size, data,
                 found->buffer.binding == GL_ARRAY_BUFFER ? GL_STREAM_DRAW : GL_STATIC_DRAW);
    found->buffer.size = size;
    return true;
}

tdi_GpuTexture tdi_gpu_texture_create(tdi_Gpu *gpu, int width, int height, const uint8_t *pixels,
                                      bool smooth) {
    int most = gpu->info.max_texture_size;
    if (width < 1 || height < 1 || width > most || height > most) {
        td_error_set("the size is %d by %d pixels; expected 1 to %d each way", width, height, most);
        return (tdi_GpuTexture){0};
    }
    tdi_GpuResource made = {.kind = TDI_GPU_TEXTURE, .texture = {width, height}};
    glGenTextures(1, &made.name);
    glBindTexture(GL_TEXTURE_2D, made.name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, smooth ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, smooth ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    if (glGetError() == GL_OUT_OF_MEMORY) {
        glDeleteTextures(1, &made.name);
        td_error_set("the GPU has no memory left for %d by %d pixels", width, height);
        return (tdi_GpuTexture){0};
    }
    return (tdi_GpuTexture){tdi_gpu_add(gpu, &made)};
}

bool tdi_gpu_texture_size(const tdi_Gpu *gpu, tdi_GpuTexture texture, int *width, int *height) {
    const tdi_GpuResource *found = tdi_gpu_find(gpu, texture.id, TDI_GPU_TEXTURE);
    if (!found)
        return false;
    *width = found->texture.width;
    *height = found->texture.height;
    return true;
}

bool tdi_gpu_texture_write(tdi_Gpu *gpu, tdi_GpuTexture texture, int x, int y, int width, int height,
                           const uint8_t *pixels) {
    const tdi_GpuResource *found = tdi_gpu_find(gpu, texture.id, TDI_GPU_TEXTURE);
    if (!found)
        return false;
    if (x < 0 || y < 0 || width < 0 || height < 0 || width > found->texture.width - x ||
        height > found->texture.height - y)
        return td_error_set("%d by %d pixels at <%d, %d> do not fit in a texture of %d by %d", width, height,
                            x, y, found->texture.width, found->texture.height);
    glBindTexture(GL_TEXTURE_2D, found->name);
    glTexSubImage2D(GL_TEXTURE_2D, 0, x, y, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return true;
}

tdi_GpuTarget tdi_gpu_target_create(tdi_Gpu *gpu, tdi_GpuTexture texture) {
    const tdi_GpuResource *colour = tdi_gpu_find(gpu, texture.id, TDI_GPU_TEXTURE);
    if (!colour)
        return (tdi_GpuTarget){0};
    tdi_GpuResource made = {.kind = TDI_GPU_TARGET, .target = {texture}};
    glGenFramebuffers(1, &made.name);
    // The read binding is used so that an open pass is not disturbed.
    glBindFramebuffer(GL_READ_FRAMEBUFFER, made.name);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, colour->name, 0);
    GLenum status = glCheckFramebufferStatus(GL_READ_FRAMEBUFFER);
    if (status != GL_FRAMEBUFFER_COMPLETE) {
        glDeleteFramebuffers(1, &made.name);
        td_error_set("the graphics driver cannot draw on %d by %d pixels (status 0x%x)",
                     colour->texture.width, colour->texture.height, status);
        return (tdi_GpuTarget){0};
    }
    return (tdi_GpuTarget){tdi_gpu_add(gpu, &made)};
}

static bool bind_target(tdi_Gpu *gpu, tdi_GpuTarget target, GLenum binding, int *width, int *height) {
    const tdi_GpuResource *found = tdi_gpu_find(gpu, target.id, TDI_GPU_TARGET);
    if (!found || !tdi_gpu_texture_size(gpu, found->target.texture, width, height))
        return false;
    glBindFramebuffer(binding, found->name);
    return true;
}

bool tdi_gpu_target_read(tdi_Gpu *gpu, tdi_GpuTarget target, uint8_t *pixels) {
    int width, height;
    if (!tdi_gpu_expect_pass(gpu, false, "read a target") ||
        !bind_target(gpu, target, GL_READ_FRAMEBUFFER, &width, &height))
        return false;
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return true;
}

bool tdi_gpu_target_show(tdi_Gpu *gpu, tdi_GpuTarget target) {
    int width, height;
    if (!tdi_gpu_expect_pass(gpu, false, "show a target") ||
        !bind_target(gpu, target, GL_READ_FRAMEBUFFER, &width, &height))
        return false;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    // A window's first row is its bottom one.
    glBlitFramebuffer(0, 0, width, height, 0, height, width, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return true;
}

bool tdi_gpu_pass_begin(tdi_Gpu *gpu, tdi_GpuTarget target, const td_Colour *clear) {
    int width, height;
    if (!tdi_gpu_expect_pass(gpu, false, "begin a pass") ||
        !bind_target(gpu, target, GL_DRAW_FRAMEBUFFER, &width, &height))
        return false;
    glViewport(0, 0, width, height);
    if (clear) {
        glClearColor(clear->r, clear->g, clear->b, clear->a);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    gpu->in_pass = true;
    return true;
}

bool tdi_gpu_pass_end(tdi_Gpu *gpu) {
    if (!tdi_gpu_expect_pass(gpu, true, "end a pass"))
        return false;
    gpu->in_pass = false;
    return true;
}
