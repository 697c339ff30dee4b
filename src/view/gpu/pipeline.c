// Pipelines, and drawing with them.
#include "view/gpu/device.h"

static bool attach_shader(const tdi_Gpu *gpu, GLuint program, GLenum stage, const char *source,
                          const char *name) {
    const char *parts[] = {
        gpu->embedded ? "#version 300 es\nprecision highp float;\n#line 1\n" : "#version 330 core\n#line 1\n",
        source,
    };
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, TD_COUNT(parts), parts, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        glAttachShader(program, shader);
    } else {
        char log[TD_MAX_ERROR] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        td_error_set("the %s shader of '%s': %s", stage == GL_VERTEX_SHADER ? "vertex" : "fragment", name,
                     log);
    }
    glDeleteShader(shader);
    return compiled;
}

static bool link_program(GLuint program, const char *name) {
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return true;
    char log[TD_MAX_ERROR] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return td_error_set("the shaders of '%s' do not fit together: %s", name, log);
}

tdi_GpuPipeline tdi_gpu_pipeline_create(tdi_Gpu *gpu, const tdi_GpuPipelineDef *def) {
    GLuint program = glCreateProgram();
    if (!attach_shader(gpu, program, GL_VERTEX_SHADER, def->vertex_shader, def->name) ||
        !attach_shader(gpu, program, GL_FRAGMENT_SHADER, def->fragment_shader, def->name) ||
        !link_program(program, def->name)) {
        glDeleteProgram(program);
        return (tdi_GpuPipeline){0};
    }
    tdi_GpuResource made = {
        .kind = TDI_GPU_PIPELINE,
        .name = program,
        .pipeline = {.values = glGetUniformLocation(program, "values"),
                     .primitive = def->points ? GL_POINTS : GL_TRIANGLES,
                     .stride = def->stride},
    };
    glGenVertexArrays(1, &made.pipeline.vertex_array);
    glBindVertexArray(made.pipeline.vertex_array);
    for (int i = 0; i < TDI_GPU_MAX_ATTRIBUTES && def->attributes[i].count; i++) {
        made.pipeline.attributes[i].count = (uint8_t)def->attributes[i].count;
        made.pipeline.attributes[i].number = (uint8_t)def->attributes[i].number;
        made.pipeline.attributes[i].offset = (uint16_t)def->attributes[i].offset;
        glEnableVertexAttribArray((GLuint)i);
    }
    return (tdi_GpuPipeline){tdi_gpu_add(gpu, &made)};
}

static const tdi_GpuResource *find_buffer(const tdi_Gpu *gpu, tdi_GpuBuffer buffer, GLenum binding,
                                          size_t least) {
    const char *what = binding == GL_ARRAY_BUFFER ? "vertices" : "indices";
    const tdi_GpuResource *found = tdi_gpu_find(gpu, buffer.id, TDI_GPU_BUFFER);
    if (!found)
        return NULL;
    if (found->buffer.binding != binding)
        td_error_set("the buffer of %s is of the other kind", what);
    else if (found->buffer.size < least)
        td_error_set("the buffer of %s holds %zu bytes; expected %zu or more", what, found->buffer.size,
                     least);
    else
        return found;
    return NULL;
}

static void bind_vertices(const tdi_GpuResource *pipeline, const tdi_GpuResource *vertices) {
    glBindVertexArray(pipeline->pipeline.vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, vertices->name);
    for (int i = 0; i < TDI_GPU_MAX_ATTRIBUTES && pipeline->pipeline.attributes[i].count; i++) {
        bool unit = pipeline->pipeline.attributes[i].number == TDI_GPU_UNIT16;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer
        const void *offset = (const void *)(uintptr_t)pipeline->pipeline.attributes[i].offset;
        glVertexAttribPointer((GLuint)i, pipeline->pipeline.attributes[i].count,
                              unit ? GL_UNSIGNED_SHORT : GL_FLOAT, unit, pipeline->pipeline.stride, offset);
    }
}

bool tdi_gpu_draw(tdi_Gpu *gpu, const tdi_GpuDraw *draw) {
    if (!tdi_gpu_expect_pass(gpu, true, "draw"))
        return false;
    const tdi_GpuResource *pipeline = tdi_gpu_find(gpu, draw->pipeline.id, TDI_GPU_PIPELINE);
    if (!pipeline)
        return false;
    size_t count = (size_t)draw->count;
    const tdi_GpuResource *indices = NULL, *image = NULL;
    const tdi_GpuResource *vertices = find_buffer(gpu, draw->vertices, GL_ARRAY_BUFFER,
                                                  draw->indices.id ? 0 : count * pipeline->pipeline.stride);
    if (draw->indices.id)
        indices = find_buffer(gpu, draw->indices, GL_ELEMENT_ARRAY_BUFFER,
                              (draw->first + count) * sizeof(uint32_t));
    if (draw->image.id)
        image = tdi_gpu_find(gpu, draw->image.id, TDI_GPU_TEXTURE);
    if (!vertices || (draw->indices.id && !indices) || (draw->image.id && !image))
        return false;

    glUseProgram(pipeline->name);
    if (draw->value_count > 0)
        glUniform4fv(pipeline->pipeline.values, draw->value_count, &draw->values->x);
    glBindTexture(GL_TEXTURE_2D, image ? image->name : 0);
    bind_vertices(pipeline, vertices);
    if (indices) {
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices->name);
        glDrawElements(pipeline->pipeline.primitive, draw->count, GL_UNSIGNED_INT,
                       (const void *)(draw->first * sizeof(uint32_t))); // NOLINT(performance-no-int-to-ptr)
    } else {
        glDrawArrays(pipeline->pipeline.primitive, 0, draw->count);
    }
    return true;
}
