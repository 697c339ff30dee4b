// Sorts one band's members along its longer side, and tests each against those that start before it ends.
#include "base/core/bits.h"
#include "base/simd/cache.h"
#include "base/simd/four.h"
#include "base/simd/lanes.h"
#include "sim/physics/broad/radix.h"
#include "sim/physics/broad/search.h"

#include <float.h>

enum {
    MAX_KEY_BITS = 24,
    STRIDE = 16,   // members that one test covers
    BATCH = 64,    // tests
    STRETCH = 64,  // members that are passed over together if none is on a layer of interest
    HANDFUL = 256, // finds that are worth noting
    PADDING = 2 * STRIDE,
    COLUMNS = 9,
    DEALS_AHEAD = 3,
    NOBODY = 1 << TDI_RANK_FLAG_BITS, // the flag of the padding
    MEMBER_FLAGS = TDI_RANK_GUEST | TDI_RANK_FIXED | TDI_RANK_INERT,
};

typedef struct Stretch {
    uint32_t layers, masks, common_flags;
} Stretch;

// The members in order of `keys`, the cells in which they start.
typedef struct Band {
    size_t count;
    float *start, *end, *low, *high;
    uint32_t *keys, *end_keys, *flags;
    const uint64_t *order; // in the low halves: the places of the members among the next two
    const tdi_Proxy *proxies;
    const tdi_Filter *filters; // null if all meet all; `layers` and `masks` are then not filled
    bool blurred;              // folding the layers in use to 32 bits has merged some
    uint32_t *layers, *masks;
    Stretch *stretches;
} Band;

typedef struct Scale {
    bool upright;
    int bits;
    tdi_Ruler ruler;
} Scale;

TDI_LANE_FUNCTION tdi_Ints cells_of(tdi_Ruler ruler, tdi_Floats coordinates) {
    const tdi_Floats cells =
        tdi_floats_max((coordinates - ruler.origin) * ruler.cells_a_metre, tdi_floats(0));
    return __builtin_convertvector(tdi_floats_min(cells, tdi_floats(ruler.last_cell)), tdi_Ints);
}

// Cells are no wider than the smallest member.
static Scale choose_scale(const tdi_Proxy *proxies, size_t count) {
    tdi_Four least = tdi_four_of(FLT_MAX), most = tdi_four_of(-FLT_MAX), sizes = least;
    for (size_t i = 0; i < count; i++) {
        const tdi_Four box = tdi_four(&proxies[i].box);
        least = tdi_four_min(least, box);
        most = tdi_four_max(most, box);
        sizes = tdi_four_min(sizes, __builtin_shufflevector(box, box, 2, 3, 0, 1) - box);
    }
    // From the first end to the last start, which a long wall does not stretch.
    const int axis = most[1] - least[3] > most[0] - least[2];
    const float length = most[axis] - least[2 + axis];
    int bits = tdi_log2(count) < 10 ? tdi_log2(count) + 1 : 10;
    while (bits < MAX_KEY_BITS && length > sizes[axis] * (float)(1 << bits))
        bits++;
    return (Scale){axis, bits, tdi_ruler(least[2 + axis], length, 1 << bits)};
}

static const uint64_t *sort_proxies(Scale scale, const Band band, uint64_t *items) {
    for (size_t i = 0; i < band.count; i += TDI_LANES) {
        tdi_Floats box[4];
        tdi_load_members(band.proxies + i, sizeof *band.proxies, box);
        tdi_ints_store(band.keys + i, cells_of(scale.ruler, scale.upright ? box[1] : box[0]));
    }
    for (size_t i = 0; i < band.count; i++)
        items[i] = (uint64_t)band.keys[i] << 32 | i;
    items = tdi_radix_sort(items, items + band.count, band.count, 32, scale.bits);
    memset(items + band.count, 0, TDI_LANES * sizeof *items);
    return items;
}

static void fill_columns(Scale scale, const Band band) {
    for (size_t i = 0; i < band.count; i += TDI_LANES) {
        const void *rows[TDI_LANES];
        for (int lane = 0; lane < TDI_LANES; lane++) {
            const tdi_Proxy *proxy = &band.proxies[(uint32_t)band.order[i + lane]];
            rows[lane] = &proxy->box;
            band.flags[i + lane] = (uint32_t)proxy->name.rank & MEMBER_FLAGS;
        }
        tdi_Floats box[4];
        tdi_gather_members(rows, box);
        const tdi_Floats start = scale.upright ? box[1] : box[0], end = scale.upright ? box[3] : box[2];
        tdi_floats_store(band.start + i, start);
        tdi_floats_store(band.end + i, end);
        tdi_floats_store(band.low + i, scale.upright ? box[0] : box[1]);
        tdi_floats_store(band.high + i, scale.upright ? box[2] : box[3]);
        tdi_ints_store(band.keys + i, cells_of(scale.ruler, start));
        tdi_ints_store(band.end_keys + i, cells_of(scale.ruler, end));
    }
    for (size_t i = band.count; i < band.count + PADDING; i++) {
        band.keys[i] = UINT32_MAX;
        band.flags[i] = NOBODY;
    }
}

static uint32_t folded(uint64_t layers) {
    return (uint32_t)(layers | layers >> 32);
}

static void fill_layers(const Band band, uint64_t used) {
    for (size_t i = 0; i < band.count; i++) {
        const tdi_Filter filter = band.filters[(uint32_t)band.order[i]];
        band.layers[i] = folded(filter.layer);
        band.masks[i] = folded(filter.mask & used);
    }
}

// The last stretch is left out if it is not whole.
static void sum_up_stretches(const Band band) {
    for (size_t s = 0; s < band.count / STRETCH; s++) {
        Stretch stretch = {0, 0, MEMBER_FLAGS};
        for (size_t i = s * STRETCH; i < (s + 1) * STRETCH; i++) {
            stretch.layers |= band.layers[i];
            stretch.masks |= band.masks[i];
            stretch.common_flags &= band.flags[i];
        }
        band.stretches[s] = stretch;
    }
}

static void expect_run(const tdi_Deal *deal, int number) {
    for (uint32_t i = deal->starts[number]; i < deal->starts[number + 1];
         i += TDI_CACHE_LINE / sizeof(tdi_Proxy))
        tdi_cache_expect(deal->proxies.at + i);
}

// A band's runs are too short for the processor to fetch ahead by itself.
static void join_runs(const tdi_PairSearch *search, int number, tdi_Proxy *proxies, tdi_Filter *filters) {
    for (size_t i = 0, expected = 1, count = 0; i < (size_t)search->deal_count; i++) {
        for (; expected <= i + DEALS_AHEAD && expected < (size_t)search->deal_count; expected++)
            expect_run(&search->deals.at[expected], number);
        const tdi_Deal *deal = &search->deals.at[i];
        const size_t first = deal->starts[number], length = deal->starts[number + 1] - first;
        memcpy(proxies + count, deal->proxies.at + first, length * sizeof *proxies);
        if (filters)
            memcpy(filters + count, deal->filters.at + first, length * sizeof *filters);
        count += length;
    }
}

static bool sort_band(tdi_PairSearch *search, tdi_Share *share, int number, Band *band) {
    size_t count = 0;
    for (const tdi_Deal *deal = search->deals.at; deal < search->deals.at + search->deal_count; deal++)
        count += deal->starts[number + 1] - deal->starts[number];
    *band = (Band){0};
    if (count < 2)
        return true;
    const size_t rows = tdi_round_up(count + PADDING, STRIDE);
    td_Allocator *allocator = search->crew.allocator;
    if (!TDI_ROOM_FOR(share->sorting, allocator, 2 * rows) ||
        !TDI_ROOM_FOR(share->proxies, allocator, rows) || !TDI_ROOM_FOR(share->filters, allocator, rows) ||
        !TDI_ROOM_FOR(share->columns, allocator, (COLUMNS + 1) * rows))
        return tdi_search_lacks_memory(search);
    tdi_Filter *filters = search->layers.common ? NULL : share->filters.at;
    join_runs(search, number, share->proxies.at, filters);

    float *floats = (float *)share->columns.at;
    uint32_t *words = share->columns.at + 4 * rows;
    const uint64_t used = search->layers.used;
    *band = (Band){.count = count,
                   .start = floats,
                   .end = floats + rows,
                   .low = floats + 2 * rows,
                   .high = floats + 3 * rows,
                   .keys = words,
                   .end_keys = words + rows,
                   .flags = words + 2 * rows,
                   .proxies = share->proxies.at,
                   .filters = filters,
                   .blurred = filters && used & used >> 32,
                   .layers = words + 3 * rows,
                   .masks = words + 4 * rows,
                   .stretches = (Stretch *)(words + 5 * rows)};
    const Scale scale = choose_scale(band->proxies, count);
    band->order = sort_proxies(scale, *band, share->sorting.at);
    fill_columns(scale, *band);
    if (filters)
        fill_layers(*band, used);
    sum_up_stretches(*band);
    return true;
}

// A bit for each of the STRIDE members from `j` on that may pair with member `i`.
TDI_LANE_FUNCTION uint32_t test(const Band *band, size_t i, size_t j, bool filtered) {
    const tdi_Ints flags = ((tdi_Ints){0} + (int32_t)band->flags[i]) | NOBODY;
    uint32_t bits = 0;
    for (int lane = 0; lane < STRIDE; lane += TDI_LANES) {
        const size_t k = j + lane;
        const tdi_Ints apart = (tdi_floats_load(band->start + k) > band->end[i]) |
                               (tdi_floats_load(band->end + k) < band->start[i]) |
                               (tdi_floats_load(band->low + k) > band->high[i]) |
                               (tdi_floats_load(band->high + k) < band->low[i]);
        tdi_Ints against = apart | (tdi_ints_load(band->flags + k) & flags);
        if (filtered)
            against |= ((tdi_ints_load(band->layers + k) & (int32_t)band->masks[i]) == 0) |
                       ((tdi_ints_load(band->masks + k) & (int32_t)band->layers[i]) == 0);
        bits |= tdi_mask_bits(against == 0) << lane;
    }
    return bits;
}

// The first member from `j` on that is not in a stretch of no interest to member `i`.
static size_t pass_over(const Band *band, size_t i, size_t j) {
    for (size_t s = j / STRETCH; s < band->count / STRETCH && band->keys[j] <= band->end_keys[i];
         j = ++s * STRETCH) {
        const Stretch *stretch = &band->stretches[s];
        if (!(stretch->common_flags & band->flags[i]) &&
            (!band->filters || (stretch->layers & band->masks[i] && stretch->masks & band->layers[i])))
            break;
    }
    return j;
}

typedef struct Batch {
    size_t member, candidate; // of the next test
    uint32_t members[BATCH], candidates[BATCH], bits[BATCH];
    uint16_t hits[BATCH * STRIDE + 4]; // a test times STRIDE, plus a bit
} Batch;

// Which tests find something cannot be predicted, so all are noted without a branch.
TDI_LANE_FUNCTION void run_tests(const Band band, Batch *batch, bool filtered) {
    size_t i = batch->member, j = batch->candidate;
    int tests = 0;
    for (; tests < BATCH && i < band.count; tests++) {
        batch->members[tests] = (uint32_t)i;
        batch->candidates[tests] = (uint32_t)j;
        batch->bits[tests] = test(&band, i, j, filtered);
        j += STRIDE;
        if (__builtin_expect_with_probability(band.keys[j] > band.end_keys[i], 1, 0.99))
            j = ++i + 1;
        else if (j - i > STRETCH)
            j = pass_over(&band, i, j);
    }
    while (tests < BATCH)
        batch->bits[tests++] = 0;
    batch->member = i;
    batch->candidate = j;
}

static int list_hits(Batch *batch) {
    // The bits that are set in each number below 16, in 16 bits apiece.
    static const uint64_t set_bits[16] = {
        0, 0,       1,       0x10000,     2,       0x20000,     0x20001,     0x200010000,
        3, 0x30000, 0x30001, 0x300010000, 0x30002, 0x300020000, 0x300020001, 0x3000200010000};
    const uint64_t ones = 0x1000100010001, bit_counts = 0x4332322132212110;
    uint64_t fruitful = 0;
    for (int i = 0; i < BATCH; i += TDI_LANES)
        fruitful |= (uint64_t)tdi_mask_bits(tdi_ints_load(batch->bits + i) > 0) << i;
    int count = 0;
    for (; fruitful; fruitful &= fruitful - 1) {
        const uint64_t number = __builtin_ctzll(fruitful), bits = batch->bits[number];
        uint64_t hits[STRIDE / 4];
        for (int k = 0; k < STRIDE / 4; k++)
            hits[k] = set_bits[bits >> 4 * k & 15] + (number * STRIDE + 4 * (uint64_t)k) * ones;
        for (int k = 0; k < STRIDE / 4; k++) {
            memcpy(batch->hits + count, &hits[k], sizeof *hits);
            count += (int)(bit_counts >> 4 * (bits >> 4 * k & 15) & 15);
        }
    }
    return count;
}

static bool filters_meet(tdi_Filter a, tdi_Filter b) {
    return a.layer & b.mask && b.layer & a.mask;
}

static int list_finds(const Band *band, const Batch *batch, int count, tdi_Find *finds) {
    const tdi_Proxy *proxies = band->proxies;
    const uint64_t *order = band->order;
    const tdi_Filter *doubted = band->blurred ? band->filters : NULL;
    tdi_Find *next = finds;
    for (int i = 0; i < count; i++) {
        const uint32_t hit = batch->hits[i], first = (uint32_t)order[batch->members[hit / STRIDE]];
        const uint32_t second = (uint32_t)order[batch->candidates[hit / STRIDE] + hit % STRIDE];
        const tdi_Name a = proxies[first].name, b = proxies[second].name;
        if (__builtin_expect(a.root == b.root || (doubted && !filters_meet(doubted[first], doubted[second])),
                             0))
            continue;
        const uint32_t exchange = (a.id ^ b.id) & -(uint32_t)(b.rank < a.rank);
        *next++ = (tdi_Find){a.id ^ exchange, b.id ^ exchange, b.rank < a.rank ? a.rank : b.rank};
    }
    return (int)(next - finds);
}

bool TDI_KERNEL(tdi_band_sweep)(tdi_PairSearch *search, tdi_Share *share, int number) {
    Band band;
    if (!sort_band(search, share, number, &band))
        return false;
    Batch batch;
    batch.member = 0;
    batch.candidate = 1;
    tdi_Find finds[HANDFUL + BATCH * STRIDE];
    while (batch.member < band.count) {
        int count = 0;
        while (batch.member < band.count && count < HANDFUL) {
            if (band.filters)
                run_tests(band, &batch, true);
            else
                run_tests(band, &batch, false);
            count += list_finds(&band, &batch, list_hits(&batch), finds + count);
        }
        if (!tdi_share_note(search, share, finds, count))
            return false;
    }
    return true;
}
