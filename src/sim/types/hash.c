#include "sim/types/encode.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(sizeof(XXH3_state_t) <= sizeof((HashWriter *)0)->state, "HashWriter must hold the state");

static XXH3_state_t *state_of(HashWriter *hash) {
    return (XXH3_state_t *)hash->state;
}

static void absorb(Writer *writer, const void *bytes, size_t size) {
    XXH3_64bits_update(state_of((HashWriter *)writer), bytes, size);
}

void tdi_hash_begin(HashWriter *hash) {
    hash->writer.drain = absorb;
    hash->writer.used = 0;
    XXH3_64bits_reset(state_of(hash));
}

uint64_t tdi_hash_end(HashWriter *hash) {
    tdi_writer_flush(&hash->writer);
    return XXH3_64bits_digest(state_of(hash));
}

size_t tdi_hash_size(HashWriter *hash) {
    return (size_t)state_of(hash)->totalLen;
}

uint64_t tdi_hash_bytes(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}
