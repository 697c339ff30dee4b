#include "host/files/packed.h"

#include <stdlib.h>
#include <zstd.h>

// The densest block repeats one byte: three bytes of header, and that one.
#define MAX_RATIO (ZSTD_BLOCKSIZE_MAX / 4)

void *tdi_pack(const void *bytes, size_t size, int level, size_t room, size_t *packed_size) {
    size_t bound = ZSTD_compressBound(size);
    char *packed = malloc(room + bound);
    if (!packed) {
        td_error_set("out of memory for compressing %zu bytes", size);
        return NULL;
    }
    size_t result = ZSTD_compress(packed + room, bound, bytes, size, level);
    if (ZSTD_isError(result)) {
        td_error_set("cannot compress %zu bytes: %s", size, ZSTD_getErrorName(result));
        free(packed);
        return NULL;
    }
    *packed_size = result;
    char *fitted = realloc(packed, room + result);
    return fitted ? fitted : packed;
}

static bool check_claim(const void *packed, size_t packed_size, size_t max_size, size_t *size) {
    unsigned long long claim = ZSTD_getFrameContentSize(packed, packed_size);
    if (claim >= ZSTD_CONTENTSIZE_ERROR || ZSTD_findFrameCompressedSize(packed, packed_size) != packed_size)
        return td_error_set("its %zu compressed bytes are not one whole zstd frame", packed_size);
    if (claim / MAX_RATIO > packed_size)
        return td_error_set("%zu compressed bytes cannot hold the %llu that they claim", packed_size, claim);
    if (claim > max_size)
        return td_error_set("it would expand to %llu bytes; expected at most %zu", claim, max_size);
    *size = (size_t)claim;
    return true;
}

void *tdi_unpack(const void *packed, size_t packed_size, size_t max_size, size_t *size) {
    size_t claim = 0;
    if (!check_claim(packed, packed_size, max_size, &claim))
        return NULL;
    void *bytes = malloc(claim ? claim : 1);
    if (!bytes) {
        td_error_set("out of memory for expanding to %zu bytes", claim);
        return NULL;
    }
    size_t result = ZSTD_decompress(bytes, claim, packed, packed_size);
    if (result != claim) {
        td_error_set("its compressed bytes are damaged (%s)",
                     ZSTD_isError(result) ? ZSTD_getErrorName(result) : "they hold less than they claim");
        free(bytes);
        return NULL;
    }
    *size = claim;
    return bytes;
}
