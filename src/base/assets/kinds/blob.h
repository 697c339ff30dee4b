// Arrays and text inside cooked bytes.
#pragma once

#include "base/core/text.h"

#include <string.h>

typedef struct tdi_Slice {
    uint32_t offset; // in bytes, from the start of the blob; a multiple of 8
    uint32_t count;  // of elements; for text, of bytes without the terminator that follows
} tdi_Slice;

#define TDI_SLICE_AT(Type, blob, slice) ((const Type *)((const char *)(blob) + (slice).offset))

static inline bool tdi_slice_fits(tdi_Slice slice, size_t element_size, size_t blob_size) {
    return slice.offset % 8 == 0 && slice.offset + (uint64_t)slice.count * element_size <= blob_size;
}

static inline bool tdi_slice_is_text(tdi_Slice slice, const void *blob, size_t blob_size) {
    return (uint64_t)slice.offset + slice.count < blob_size && !TDI_SLICE_AT(char, blob, slice)[slice.count];
}

// Appends an array. Check `blob->failed` at the end.
static inline tdi_Slice tdi_blob_add(tdi_TextBuilder *blob, const void *items, size_t count, size_t size) {
    tdi_text_append_n(blob, (const char[8]){0}, -blob->length % 8);
    tdi_Slice slice = {(uint32_t)blob->length, (uint32_t)count};
    if (count)
        tdi_text_append_n(blob, items, count * size);
    return slice;
}

static inline tdi_Slice tdi_blob_add_text(tdi_TextBuilder *blob, const char *text) {
    tdi_Slice slice = tdi_blob_add(blob, text, strlen(text) + 1, 1);
    slice.count--;
    return slice;
}
