#include "base/assets/pack_format.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t tdi_pack_hash(const void *bytes, size_t size, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

uint64_t tdi_pack_checksum(const tdi_PackHeader *header, const void *index, size_t size) {
    return tdi_pack_hash(index, size, tdi_pack_hash(header, offsetof(tdi_PackHeader, checksum), 0));
}
