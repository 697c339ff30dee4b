// A pack's bytes: the header, the stored assets, then the index of records, needs and text. Little-endian.
#pragma once

#include "base/assets/asset.h"

#define TDI_PACK_MAGIC "TDPACK\r\n"
#define TDI_PACK_VERSION 1
#define TDI_MAX_PACK_ASSETS (1 << 24)
#define TDI_MAX_FORMER_PATHS UINT16_MAX

typedef struct tdi_PackHeader {
    char magic[8];
    uint32_t version;
    uint32_t record_count;
    uint64_t index_offset;
    uint32_t need_count;
    uint32_t text_size;
    uint64_t checksum; // of the index, seeded with that of the header up to here
} tdi_PackHeader;

// Needs and text are in the order of the records: each has its path, then its former paths, all terminated.
typedef struct tdi_PackRecord {
    uint64_t id;
    uint64_t hash;
    uint64_t offset;
    uint32_t size;
    uint32_t stored_size; // less than `size` for a zstd frame, else equal
    uint32_t need_count;
    uint16_t former_count;
    uint16_t kind;
    uint8_t note[TDI_ASSET_NOTE_SIZE];
} tdi_PackRecord;

_Static_assert(sizeof(tdi_PackHeader) == 40 && sizeof(tdi_PackRecord) == 88, "no padding");

// XXH3, of 64 bits.
uint64_t tdi_pack_hash(const void *bytes, size_t size, uint64_t seed);

uint64_t tdi_pack_checksum(const tdi_PackHeader *header, const void *index, size_t size);
