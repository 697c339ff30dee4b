#include "sim/physics/broad_kernel.h"

#include "base/simd/lanes.h"

void TDI_KERNEL(tdi_locate)(const tdi_Bands *bands, const tdi_Bounds *bounds, int count, uint32_t *spans) {
    const float *min = bounds->min[bands->axis], *max = bounds->max[bands->axis];
    const int cuts = bands->count - 1;
    for (int i = 0; i < count; i += TDI_LANES) {
        tdi_Floats low = tdi_floats_load(min + i), high = tdi_floats_load(max + i);
        tdi_Ints first = {0}, last = {0};
        for (int cut = 0; cut < cuts; cut++) {
            first -= low >= bands->cuts[cut];
            last -= high >= bands->cuts[cut];
        }
        tdi_ints_store(spans + i, first | last << 16);
    }
}

int TDI_KERNEL(tdi_sweep)(const tdi_Sorted *band, int *body, tdi_Overlaps *overlaps, int enough) {
    const tdi_Sorted sorted = *band;
    int found = 0, i = *body;
    for (; i < sorted.count && found < enough; i++) {
        const float start = sorted.start[i], end = sorted.end[i], low = sorted.low[i], high = sorted.high[i];
        // Two guests have already met in an earlier band.
        const int32_t not_both = (int32_t)(sorted.ids[i] & (TDI_BODY_FIXED | TDI_BODY_GUEST));
        const uint32_t end_key = sorted.end_keys[i];
        int j = i + 1;
        do {
            tdi_Ints overlap =
                (tdi_floats_load(sorted.start + j) <= end) & (tdi_floats_load(sorted.end + j) >= start) &
                (tdi_floats_load(sorted.low + j) <= high) & (tdi_floats_load(sorted.high + j) >= low) &
                ((tdi_ints_load(sorted.ids + j) & not_both) == 0);
            uint32_t lanes = tdi_mask_bits(overlap);
            overlaps[found] = (tdi_Overlaps){i, j, lanes};
            found += lanes != 0;
            j += TDI_LANES;
        } while (sorted.keys[j] <= end_key);
    }
    *body = i;
    return found;
}
