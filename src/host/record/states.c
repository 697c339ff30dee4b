#include "host/record/states.h"

#include "host/files/packed.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

// Most fields are words, whose high bytes are much alike and whose low bytes are noise. Kept apart, in runs
// that fit the cache, the former compress and the latter are skipped quickly.
#define PLANES 4
#define PLANE_RUN (256 << 10)

size_t tdi_state_head(const tdi_PackedState *state, uint8_t head[TDI_MAX_STATE_HEAD]) {
    head[0] = (uint8_t)state->packing;
    size_t size = 1 + tdi_number_encode(state->size, head + 1);
    return size + tdi_number_encode(state->stored_size, head + size);
}

tdi_PackedState tdi_take_state(tdi_Cursor *in) {
    tdi_PackedState state = {.packing = (tdi_Packing)tdi_take_unsigned(in, TDI_PACKINGS - 1)};
    bool is_small = state.packing == TDI_PACKING_MODEL || state.packing == TDI_PACKING_BY_MODEL;
    state.size = tdi_take_unsigned(in, is_small ? TDI_SMALL_STATE : TDI_MAX_STATE);
    state.stored_size = tdi_take_unsigned(in, 2 * TDI_MAX_STATE);
    state.stored = tdi_take_bytes(in, state.stored_size);
    if (state.stored &&
        (state.size == 0 || state.size != (state.packing == TDI_PACKING_NONE
                                               ? state.stored_size
                                               : ZSTD_getFrameContentSize(state.stored, state.stored_size))))
        tdi_cursor_refuse(in, "a state is not of the size that it claims");
    return state;
}

static void split_planes(uint8_t *restrict planes, const uint8_t *restrict bytes, size_t size) {
    for (size_t at = 0; at < size; at += PLANE_RUN) {
        size_t words = (size - at < PLANE_RUN ? size - at : PLANE_RUN) / PLANES;
        for (size_t word = 0; word < words; word++)
            for (size_t plane = 0; plane < PLANES; plane++)
                planes[at + plane * words + word] = bytes[at + word * PLANES + plane];
    }
    memcpy(planes + size - size % PLANES, bytes + size - size % PLANES, size % PLANES);
}

static void join_planes(uint8_t *restrict bytes, const uint8_t *restrict planes, size_t size) {
    for (size_t at = 0; at < size; at += PLANE_RUN) {
        size_t words = (size - at < PLANE_RUN ? size - at : PLANE_RUN) / PLANES;
        for (size_t word = 0; word < words; word++)
            for (size_t plane = 0; plane < PLANES; plane++)
                bytes[at + word * PLANES + plane] = planes[at + plane * words + word];
    }
    memcpy(bytes + size - size % PLANES, planes + size - size % PLANES, size % PLANES);
}

static bool make_room(tdi_Packer *packer, size_t size) {
    if (!packer->context)
        packer->context = ZSTD_createCCtx();
    if (size > packer->capacity) {
        free(packer->work);
        packer->work = malloc(size + size / 4);
        packer->capacity = packer->work ? size + size / 4 : 0;
    }
    return packer->context && packer->work;
}

tdi_PackedState tdi_state_pack(tdi_Packer *packer, tdi_PackedState state, bool is_new_model) {
    size_t bound = ZSTD_compressBound(state.size);
    if (is_new_model)
        packer->model_size = 0;
    if (!make_room(packer, bound + state.size))
        return state;
    tdi_Packing packing = state.size > TDI_SMALL_STATE ? TDI_PACKING_PLANES
                          : packer->model_size         ? TDI_PACKING_BY_MODEL
                                                       : TDI_PACKING_MODEL;
    const void *source = state.stored;
    ZSTD_CCtx_reset(packer->context, ZSTD_reset_session_and_parameters);
    ZSTD_CCtx_setParameter(packer->context, ZSTD_c_compressionLevel,
                           packing == TDI_PACKING_PLANES ? TDI_PACK_FAST : TDI_PACK_SMALL);
    if (packing == TDI_PACKING_BY_MODEL)
        ZSTD_CCtx_refPrefix(packer->context, packer->model, packer->model_size);
    if (packing == TDI_PACKING_PLANES) {
        split_planes(packer->work + bound, state.stored, state.size);
        source = packer->work + bound;
    }
    size_t size = ZSTD_compress2(packer->context, packer->work, bound, source, state.size);
    if (ZSTD_isError(size))
        return state;
    if (packing == TDI_PACKING_MODEL) {
        memcpy(packer->model, state.stored, state.size);
        packer->model_size = state.size;
    }
    return (tdi_PackedState){packing, state.size, size, packer->work};
}

void tdi_packer_free(tdi_Packer *packer) {
    ZSTD_freeCCtx(packer->context);
    free(packer->work);
}

static void *take_memory(size_t size) {
    void *bytes = malloc(size);
    if (!bytes)
        td_error_set("out of memory for its %zu bytes", size);
    return bytes;
}

static void *unpack(const tdi_PackedState *state) {
    return tdi_unpack(state->stored, state->stored_size, state->size, &(size_t){0});
}

static void *expand_by_model(const tdi_PackedState *state, const tdi_PackedState *model) {
    void *prefix = unpack(model), *bytes = prefix ? take_memory(state->size) : NULL;
    ZSTD_DCtx *context = bytes ? ZSTD_createDCtx() : NULL;
    bool ok =
        context && !ZSTD_isError(ZSTD_DCtx_refPrefix(context, prefix, model->size)) &&
        ZSTD_decompressDCtx(context, bytes, state->size, state->stored, state->stored_size) == state->size;
    ZSTD_freeDCtx(context);
    free(prefix);
    if (ok || !bytes)
        return bytes;
    free(bytes);
    td_error_set("its compressed bytes are damaged");
    return NULL;
}

void *tdi_state_expand(const tdi_PackedState *state, const tdi_PackedState *model) {
    if (state->packing == TDI_PACKING_MODEL)
        return unpack(state);
    if (state->packing == TDI_PACKING_BY_MODEL)
        return expand_by_model(state, model);
    if (state->packing == TDI_PACKING_NONE) {
        void *copy = take_memory(state->size);
        return copy ? memcpy(copy, state->stored, state->size) : NULL;
    }
    uint8_t *planes = unpack(state), *bytes = planes ? take_memory(state->size) : NULL;
    if (bytes)
        join_planes(bytes, planes, state->size);
    free(planes);
    return bytes;
}
