#include "base/assets/heap.h"
#include "base/assets/pack.h"
#include "base/assets/pack_format.h"

#include <zstd.h>

struct tdi_Packer {
    ZSTD_CCtx *context;
};

tdi_Packer *tdi_packer_create(void) {
    tdi_Packer *packer = tdi_assets_zeroed(1, sizeof *packer);
    if (packer && (packer->context = tdi_assets_checked(ZSTD_createCCtx(), sizeof *packer)))
        return packer;
    free(packer);
    return NULL;
}

void tdi_packer_destroy(tdi_Packer *packer) {
    if (packer)
        ZSTD_freeCCtx(packer->context);
    free(packer);
}

bool tdi_packer_store(tdi_Packer *packer, const void *bytes, size_t size, int level, tdi_AssetEntry *entry,
                      tdi_TextBuilder *out) {
    if (size > TDI_MAX_ASSET_SIZE)
        return td_error_set("it cooks to %zu bytes; expected at most %zu", size, (size_t)TDI_MAX_ASSET_SIZE);
    entry->size = size;
    entry->hash = tdi_pack_hash(bytes, size, 0);
    if (level == 0 || size == 0) {
        tdi_text_append_n(out, size ? bytes : "", size);
        return !out->failed;
    }
    size_t capacity = ZSTD_compressBound(size);
    void *frame = tdi_assets_bytes(capacity);
    if (!frame)
        return false;
    size_t length = ZSTD_compressCCtx(packer->context, frame, capacity, bytes, size, level);
    bool compressed = !ZSTD_isError(length) || td_error_set("cannot compress: %s", ZSTD_getErrorName(length));
    // What hardly shrinks loads faster as it is.
    if (compressed && length < size - size / 64)
        tdi_text_append_n(out, frame, length);
    else if (compressed)
        tdi_text_append_n(out, bytes, size);
    free(frame);
    return compressed && !out->failed;
}
