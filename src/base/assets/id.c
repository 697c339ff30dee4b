// Saves hold these ids, so the formulas are fixed: FNV-1a, then the finaliser of SplitMix64.
#include "base/assets/asset.h"

static td_Asset derive(uint64_t salt, const char *text) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325) ^ salt;
    for (; *text; text++)
        hash = (hash ^ (uint8_t)*text) * UINT64_C(0x100000001b3);
    hash = (hash ^ hash >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    hash = (hash ^ hash >> 27) * UINT64_C(0x94d049bb133111eb);
    td_Asset id = (hash ^ hash >> 31) & TDI_ASSET_ID_MASK;
    return id ? id : 1;
}

td_Asset tdi_asset_id_for(const char *path, uint32_t attempt) {
    return derive((uint64_t)attempt << 53, path);
}

td_Asset tdi_asset_part(td_Asset whole, const char *part) {
    return derive(whole, part);
}
