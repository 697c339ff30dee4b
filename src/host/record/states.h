// The bytes of td_world_save() as a recording holds them.
#pragma once

#include "host/record/bytes.h"

#define TDI_MAX_STATE (UINT64_C(1) << 32)
#define TDI_SMALL_STATE (64 << 10)

typedef enum tdi_Packing {
    TDI_PACKING_NONE,
    TDI_PACKING_MODEL,    // zstd; it is the model for those that follow
    TDI_PACKING_BY_MODEL, // zstd, with the latest model as its prefix
    TDI_PACKING_PLANES,   // zstd, of the bytes in planes
    TDI_PACKINGS,
} tdi_Packing;

typedef struct tdi_PackedState {
    tdi_Packing packing;
    size_t size, stored_size;
    const void *stored;
} tdi_PackedState;

#define TDI_MAX_STATE_HEAD (1 + 2 * TDI_MAX_NUMBER_BYTES)

// What comes before the stored bytes. Returns its size.
size_t tdi_state_head(const tdi_PackedState *state, uint8_t head[TDI_MAX_STATE_HEAD]);
tdi_PackedState tdi_take_state(tdi_Cursor *in);

// Start it zeroed. It keeps its memory from one state to the next.
typedef struct tdi_Packer {
    struct ZSTD_CCtx_s *context;
    size_t model_size, capacity;
    uint8_t *work;
    uint8_t model[TDI_SMALL_STATE];
} tdi_Packer;

// Packs a state that is not yet packed, or leaves it so if memory is short. The result lasts until the next
// call. `is_new_model` says that the types may have changed.
tdi_PackedState tdi_state_pack(tdi_Packer *packer, tdi_PackedState state, bool is_new_model);
void tdi_packer_free(tdi_Packer *packer);

// Returns `state->size` bytes; free() them. `model` is for TDI_PACKING_BY_MODEL.
void *tdi_state_expand(const tdi_PackedState *state, const tdi_PackedState *model);
