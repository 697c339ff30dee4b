#include "base/platform/stamp.h"

#include "base/core/bits.h"

#define MILLISECOND INT64_C(1000000)

tdi_FileStamp tdi_stamp_from(uint64_t size, uint64_t identity, int64_t written, int64_t changed,
                             int64_t now) {
    uint64_t mark = tdi_mix64(tdi_mix64(tdi_mix64(size) + identity) + (uint64_t)written) + (uint64_t)changed;
    // Most file systems follow a clock that ticks every few milliseconds. FAT counts in steps of two seconds.
    int64_t step = changed % (10 * MILLISECOND) == 0 ? 2100 * MILLISECOND : 50 * MILLISECOND;
    return (tdi_FileStamp){.is_settled = now - changed > step, .size = size, .mark = mark};
}
