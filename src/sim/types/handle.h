// The bits of a td_Entity: a slot's index in the low 32, its generation in the next 20, and bit 52 for a
// provisional handle, whose other bits are the scheduler's.
#pragma once

#include "tandem/types.h"

#define MAX_GENERATION ((UINT32_C(1) << 20) - 1)
#define PROVISIONAL_BIT (UINT64_C(1) << 52)

static inline td_Entity tdi_handle(uint32_t index, uint32_t generation) {
    return (uint64_t)generation << 32 | index;
}

static inline uint32_t tdi_handle_index(td_Entity entity) {
    return (uint32_t)entity;
}

// Above MAX_GENERATION for a provisional handle, so that it matches no slot.
static inline uint32_t tdi_handle_generation(td_Entity entity) {
    return (uint32_t)(entity >> 32);
}

static inline bool tdi_handle_is_provisional(td_Entity entity) {
    return entity >> 52 == 1;
}

#define HANDLE_TEXT_SIZE 24

// "#12.1" for slot 12 in its first generation, and "#0" for null.
char *tdi_handle_format(td_Entity entity, char text[HANDLE_TEXT_SIZE]);

// For messages: valid to the end of the enclosing block.
#define HANDLE_TEXT(entity) tdi_handle_format(entity, (char[HANDLE_TEXT_SIZE]){0})
