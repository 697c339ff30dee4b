#include "sim/physics/broad.h"

#include "sim/physics/broad_kernel.h"
#include "sim/physics/radix.h"

#include <float.h>
#include <limits.h>
#include <string.h>

enum {
    PADDING = TDI_MAX_LANES + 1,
    OVERLAP_BATCH = 256
};

// A body in one band.
typedef struct Proxy {
    float min[2], max[2];
    tdi_BodyId id;
} Proxy;

// One chunk's proxies by band, so that a band reads a run of memory from each chunk.
typedef struct Deal {
    _Alignas(TDI_FALSE_SHARING_RANGE) tdi_Buffer proxies;
    uint32_t starts[TDI_MAX_BANDS + 1];
} Deal;

bool tdi_broad_begin(tdi_Broad *broad, const tdi_Bodies *bodies, td_Allocator *allocator, td_Simd simd) {
    size_t old = broad->deals.capacity;
    char *deals = tdi_buffer_reserve(&broad->deals, allocator, bodies->chunk_count * sizeof(Deal));
    if (!deals)
        return false;
    memset(deals + old, 0, broad->deals.capacity - old);
    broad->allocator = allocator;
    broad->simd = simd;
    broad->chunk_count = bodies->chunk_count;
    tdi_bands_plan(&broad->bands, bodies);
    return true;
}

bool tdi_broad_deal(tdi_Broad *broad, int chunk, const tdi_Bounds *bounds, int count) {
    _Alignas(TDI_CACHE_LINE) uint32_t spans[TDI_BOUNDS_ROWS];
    TDI_KERNEL_FOR(tdi_locate, broad->simd)(&broad->bands, bounds, count, spans);

    // The few bodies that reach further bands are set aside without a branch, and dealt to those afterwards.
    uint16_t guests[TDI_MAX_CHUNK_ROWS];
    uint32_t places[TDI_MAX_BANDS] = {0};
    int guest_count = 0;
    for (int i = 0; i < count; i++) {
        uint32_t first = spans[i] & 0xFFFF;
        places[first]++;
        guests[guest_count] = (uint16_t)i;
        guest_count += first != spans[i] >> 16;
    }
    for (int i = 0; i < guest_count; i++)
        for (uint32_t span = spans[guests[i]], band = span >> 16; band > (span & 0xFFFF); band--)
            places[band]++;

    Deal *deal = (Deal *)broad->deals.data + chunk;
    uint32_t total = 0;
    for (int band = 0; band < broad->bands.count; band++) {
        deal->starts[band] = total;
        total += places[band];
        places[band] = deal->starts[band];
    }
    deal->starts[broad->bands.count] = total;
    Proxy *proxies = tdi_buffer_reserve(&deal->proxies, broad->allocator, total * sizeof(Proxy));
    if (!proxies)
        return false;

    uint32_t homes[TDI_MAX_CHUNK_ROWS];
    for (int i = 0; i < count; i++) {
        uint32_t home = homes[i] = places[spans[i] & 0xFFFF]++;
        proxies[home] = (Proxy){
            {bounds->min[0][i], bounds->min[1][i]}, {bounds->max[0][i], bounds->max[1][i]}, bounds->ids[i]};
    }
    for (int i = 0; i < guest_count; i++) {
        uint32_t first = spans[guests[i]] & 0xFFFF, last = spans[guests[i]] >> 16;
        Proxy *home = &proxies[homes[guests[i]]];
        if (last > first + 1 && !(home->id & TDI_BODY_FIXED))
            home->id |= TDI_BODY_TALL;
        Proxy guest = *home;
        guest.id |= TDI_BODY_GUEST;
        for (uint32_t band = first + 1; band <= last; band++)
            proxies[places[band]++] = guest;
    }
    return true;
}

// How a band is sorted: by `digits` digits of the cell that holds a proxy's start along `axis`.
typedef struct Scale {
    int axis, digit_bits, digits;
    float origin, cells_a_metre, last_cell;
} Scale;

// Sweeps along the longer side, with cells no wider than the smallest body.
static Scale choose_scale(const Proxy *proxies, int count) {
    typedef float Quad __attribute__((vector_size(16)));
    float least[4] = {FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX}, most[4] = {-FLT_MAX, -FLT_MAX, -FLT_MAX, -FLT_MAX};
    float smallest = FLT_MAX;
    for (int i = 0; i < count; i++) {
        Quad bounds;
        memcpy(&bounds, &proxies[i], sizeof bounds);
        for (int k = 0; k < 4; k++) {
            least[k] = td_minf(least[k], bounds[k]);
            most[k] = td_maxf(most[k], bounds[k]);
        }
        smallest = td_minf(smallest, bounds[2] - bounds[0]);
    }
    // From the first end to the last start, which a long wall does not stretch.
    Scale scale = {.axis = most[1] - least[3] > most[0] - least[2], .digit_bits = 4, .digits = 1};
    while (scale.digit_bits < TDI_MAX_DIGIT_BITS && 1 << scale.digit_bits < count)
        scale.digit_bits++;
    scale.origin = least[2 + scale.axis];
    float length = td_maxf(most[scale.axis] - scale.origin, TD_MIN_COLLIDER_SIZE);
    while (scale.digit_bits * (scale.digits + 1) <= 24 &&
           length > smallest * (float)(1 << scale.digit_bits * scale.digits))
        scale.digits++;
    scale.last_cell = (float)((1 << scale.digit_bits * scale.digits) - 1);
    scale.cells_a_metre = scale.last_cell / length;
    return scale;
}

static uint32_t cell_of(Scale scale, float coordinate) {
    return (uint32_t)(int32_t)td_clampf((coordinate - scale.origin) * scale.cells_a_metre, 0,
                                        scale.last_cell);
}

static void sort_proxies(const Proxy *proxies, uint64_t *items, const tdi_Sorted *out) {
    const tdi_Sorted sorted = *out;
    const int count = sorted.count;
    const Scale scale = choose_scale(proxies, count);
    for (int i = 0; i < count; i++)
        items[i] = (uint64_t)cell_of(scale, proxies[i].min[scale.axis]) << 32 | (uint32_t)i;
    const uint64_t *order = tdi_radix_sort(items, items + count, count, scale.digit_bits, scale.digits);
    for (int i = 0; i < count; i++) {
        const Proxy *proxy = &proxies[(uint32_t)order[i]];
        sorted.keys[i] = (uint32_t)(order[i] >> 32);
        sorted.start[i] = proxy->min[scale.axis];
        sorted.end[i] = proxy->max[scale.axis];
        sorted.low[i] = proxy->min[!scale.axis];
        sorted.high[i] = proxy->max[!scale.axis];
        sorted.ids[i] = proxy->id;
    }
    for (int i = 0; i < count; i++)
        sorted.end_keys[i] = cell_of(scale, sorted.end[i]);
    for (int i = count; i < count + PADDING; i++) {
        sorted.start[i] = sorted.end[i] = sorted.low[i] = sorted.high[i] = FLT_MAX;
        sorted.keys[i] = sorted.ids[i] = UINT32_MAX;
    }
}

static bool record_pairs(const tdi_Broad *broad, tdi_BandPairs *found, const tdi_BodyId *ids,
                         const tdi_Overlaps *overlaps, int count) {
    tdi_PairList *lists[] = {&found->local.dynamic, &found->tall.dynamic, &found->local.fixed,
                             &found->tall.fixed};
    for (int i = 0; i < count; i++)
        for (uint32_t lanes = overlaps[i].lanes; lanes; lanes &= lanes - 1) {
            tdi_BodyId a = ids[overlaps[i].body], b = ids[overlaps[i].first + __builtin_ctz(lanes)];
            tdi_BodyId either = a | b, swap = a & TDI_BODY_FIXED ? a ^ b : 0;
            tdi_PairList *list = lists[(either & TDI_BODY_FIXED ? 2 : 0) + (either & TDI_BODY_TALL ? 1 : 0)];
            tdi_Pair *pairs =
                tdi_buffer_reserve(&list->pairs, broad->allocator, (list->count + (size_t)1) * sizeof *pairs);
            if (!pairs || list->count == INT_MAX)
                return false;
            pairs[list->count++] = (tdi_Pair){a ^ swap, b ^ swap};
        }
    return true;
}

bool tdi_broad_find(tdi_Broad *broad, int band, tdi_Buffer *scratch) {
    const Deal *deals = broad->deals.data;
    tdi_BandPairs *found = &broad->found[band];
    int count = 0;
    for (int chunk = 0; chunk < broad->chunk_count; chunk++)
        count += (int)(deals[chunk].starts[band + 1] - deals[chunk].starts[band]);
    found->body_count = count;
    found->local.dynamic.count = found->local.fixed.count = 0;
    found->tall.dynamic.count = found->tall.fixed.count = 0;

    // The overlaps take the place of the items and the proxies, which sorting has finished with.
    size_t rows = (size_t)count + PADDING, columns = 7 * rows * sizeof(float);
    size_t unsorted = (rows + OVERLAP_BATCH) * (2 * sizeof(uint64_t) + sizeof(Proxy));
    uint64_t *items = tdi_buffer_reserve(scratch, broad->allocator, unsorted + columns);
    if (!items)
        return false;
    Proxy *proxies = (Proxy *)(items + 2 * rows), *next = proxies;
    for (int chunk = 0; chunk < broad->chunk_count; chunk++) {
        const Deal *deal = &deals[chunk];
        size_t run = deal->starts[band + 1] - deal->starts[band];
        memcpy(next, (const Proxy *)deal->proxies.data + deal->starts[band], run * sizeof *next);
        next += run;
    }

    float *floats = (float *)((char *)items + unsorted);
    uint32_t *words = (uint32_t *)(floats + 4 * rows);
    tdi_Sorted sorted = {count, floats,       floats + rows,   floats + 2 * rows, floats + 3 * rows,
                         words, words + rows, words + 2 * rows};
    sort_proxies(proxies, items, &sorted);

    tdi_Overlaps *overlaps = (tdi_Overlaps *)items;
    for (int body = 0; body < count;) {
        int overlap_count = TDI_KERNEL_FOR(tdi_sweep, broad->simd)(&sorted, &body, overlaps, OVERLAP_BATCH);
        if (!record_pairs(broad, found, sorted.ids, overlaps, overlap_count))
            return false;
    }
    return true;
}
