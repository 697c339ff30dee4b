#include "sim/physics/broad.h"

#include "base/core/bits.h"
#include "sim/physics/broad_kernel.h"
#include "sim/physics/radix.h"
#include "sim/physics/sift.h"

#include <limits.h>
#include <string.h>

enum {
    // Other cores read the last step's proxies, so their lines are claimed back this early.
    PROXIES_AHEAD = 48,
    // A band's runs are too short for the processor to fetch ahead by itself.
    RUNS_AHEAD = 6,
};

// One chunk's proxies by band, so that a band reads a run of memory from each chunk.
typedef struct Deal {
    _Alignas(TDI_FALSE_SHARING_RANGE) tdi_Proxy *proxies;
    size_t room;      // at `proxies`
    tdi_Buffer spill; // is used instead if that is too little
    uint32_t starts[TDI_MAX_BANDS + 1];
} Deal;

// Enough if one body in four crosses a cut. It fills whole cache lines.
static size_t room_for(const tdi_Chunk *chunk) {
    return tdi_round_up((size_t)chunk->count + chunk->count / 4, 16);
}

static bool share_out_proxies(tdi_Broad *broad, const tdi_Bodies *bodies) {
    size_t total = PROXIES_AHEAD;
    for (int chunk = 0; chunk < bodies->chunk_count; chunk++)
        total += room_for(&bodies->chunks[chunk]);
    tdi_Proxy *next = tdi_buffer_reserve(&broad->proxies, broad->allocator, total * sizeof *next);
    if (!next)
        return false;
    Deal *deals = broad->deals.data;
    for (int chunk = 0; chunk < bodies->chunk_count; chunk++) {
        deals[chunk].proxies = next;
        deals[chunk].room = room_for(&bodies->chunks[chunk]);
        next += deals[chunk].room;
    }
    return true;
}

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
    return share_out_proxies(broad, bodies);
}

static tdi_Proxy proxy_of(const tdi_Bounds *bounds, uint32_t row) {
    return (tdi_Proxy){{bounds->min[0][row], bounds->min[1][row]},
                       {bounds->max[0][row], bounds->max[1][row]},
                       bounds->ids[row],
                       bounds->discs[row]};
}

// The bands that a body reaches.
typedef struct Span {
    uint8_t first, last;
} Span;

static void deal_across(tdi_Proxy proxy, Span span, tdi_Proxy *proxies, uint32_t *places) {
    if (span.last > span.first + 1 && !(proxy.id & TDI_BODY_FIXED))
        proxy.id |= TDI_BODY_TALL;
    for (int band = span.first; band <= span.last; band++) {
        proxies[places[band]++] = proxy;
        proxy.id |= TDI_BODY_GUEST;
    }
}

bool tdi_broad_deal(tdi_Broad *broad, int chunk, const tdi_Bounds *bounds, int count) {
    const tdi_Bands *bands = &broad->bands;
    uint16_t homes[TDI_MAX_CHUNK_ROWS];
    uint32_t order[TDI_MAX_CHUNK_ROWS], work[TDI_MAX_CHUNK_ROWS], firsts[TDI_MAX_BANDS + 2];
    TDI_KERNEL_FOR(tdi_locate, broad->simd)(bands, bounds, count, homes);
    tdi_sort_digits(homes, count, bands->count + 1, firsts, work, order);

    // The bodies that have no one home come last.
    const uint32_t *strays = order + firsts[bands->count];
    const int stray_count = count - (int)firsts[bands->count];
    Span spans[TDI_MAX_CHUNK_ROWS];
    uint32_t arriving[TDI_MAX_BANDS] = {0}, leaving[TDI_MAX_BANDS] = {0};
    for (int i = 0; i < stray_count; i++) {
        int first = tdi_band_of(bands, bounds->min[bands->axis][strays[i]]);
        int last = tdi_band_of(bands, bounds->max[bands->axis][strays[i]]);
        spans[i] = (Span){(uint8_t)first, (uint8_t)last};
        arriving[first]++;
        leaving[last]++;
    }

    Deal *deal = (Deal *)broad->deals.data + chunk;
    uint32_t total = 0;
    for (uint32_t band = 0, passing = 0; band < (uint32_t)bands->count; band++) {
        deal->starts[band] = total;
        passing += arriving[band];
        total += firsts[band + 1] - firsts[band] + passing;
        passing -= leaving[band];
    }
    deal->starts[bands->count] = total;
    if (total > deal->room)
        deal->proxies =
            tdi_buffer_reserve(&deal->spill, broad->allocator, (total + PROXIES_AHEAD) * sizeof(tdi_Proxy));
    tdi_Proxy *proxies = deal->proxies;
    if (!proxies)
        return false;

    uint32_t places[TDI_MAX_BANDS];
    for (int band = 0; band < bands->count; band++) {
        tdi_Proxy *next = proxies + deal->starts[band];
        for (uint32_t i = firsts[band], end = firsts[band + 1]; i < end; i++) {
            tdi_cache_claim(next + PROXIES_AHEAD);
            *next++ = proxy_of(bounds, order[i]);
        }
        places[band] = (uint32_t)(next - proxies);
    }
    for (int i = 0; i < stray_count; i++)
        deal_across(proxy_of(bounds, strays[i]), spans[i], proxies, places);
    return true;
}

// Appends each pair to the list for its kind. Those with a tall body are left out if `tall` is null.
static bool record_pairs(const tdi_Broad *broad, const tdi_BodyId *ids, const tdi_Places *pairs, int count,
                         tdi_Pairs *local, tdi_Pairs *tall) {
    tdi_PairList *lists[] = {&local->dynamic, &local->fixed, tall ? &tall->dynamic : NULL,
                             tall ? &tall->fixed : NULL};
    const int list_count = tall ? 4 : 2;
    tdi_Pair *ends[TD_COUNT(lists)];
    for (int i = 0; i < list_count; i++) {
        size_t most = (size_t)lists[i]->count + count;
        if (most > INT_MAX ||
            !tdi_buffer_reserve(&lists[i]->pairs, broad->allocator, most * sizeof(tdi_Pair)))
            return false;
        ends[i] = (tdi_Pair *)lists[i]->pairs.data + lists[i]->count;
    }
    for (int i = 0; i < count; i++) {
        tdi_BodyId a = ids[pairs[i].a], b = ids[pairs[i].b], swap = a & TDI_BODY_FIXED ? a ^ b : 0;
        int list = ((a | b) & TDI_BODY_FIXED ? 1 : 0) + ((a | b) & TDI_BODY_TALL ? 2 : 0);
        if (list < list_count)
            *ends[list]++ = (tdi_Pair){a ^ swap, b ^ swap};
    }
    for (int i = 0; i < list_count; i++)
        lists[i]->count = (int)(ends[i] - (tdi_Pair *)lists[i]->pairs.data);
    return true;
}

// A band's proxies from one chunk.
typedef struct Run {
    const char *bytes;
    size_t size;
} Run;

static Run run_of(const tdi_Broad *broad, int chunk, int band) {
    const Deal *deal = (const Deal *)broad->deals.data + chunk;
    return (Run){(const char *)(deal->proxies + deal->starts[band]),
                 (deal->starts[band + 1] - deal->starts[band]) * sizeof(tdi_Proxy)};
}

static void expect_run(Run run) {
    for (size_t byte = 0; byte < run.size + TDI_CACHE_LINE; byte += TDI_CACHE_LINE)
        tdi_cache_expect(run.bytes + byte);
}

static void join_runs(const tdi_Broad *broad, int band, char *to) {
    for (int chunk = 0, expected = 0; chunk < broad->chunk_count; chunk++) {
        for (; expected <= chunk + RUNS_AHEAD && expected < broad->chunk_count; expected++)
            expect_run(run_of(broad, expected, band));
        Run run = run_of(broad, chunk, band);
        memcpy(to, run.bytes, run.size);
        to += run.size;
    }
}

// The sieve holds a pair for each body, and a batch more. A band with more than that is too crowded to gain
// from sifting.
static bool sweep_band(tdi_Broad *broad, int band, tdi_Sweep *sweep, tdi_Sieve *sieve) {
    tdi_Places *pairs = sieve->pairs;
    tdi_BandPairs *found = &broad->found[band];
    int count = 0;
    found->sifted = true;
    while (sweep->body < sweep->count) {
        count = 0;
        while (sweep->body < sweep->count && count <= sweep->count)
            count += TDI_KERNEL_FOR(tdi_sweep, broad->simd)(sweep, pairs + count);
        found->sifted &= count <= sweep->count;
        if (!record_pairs(broad, sweep->ids, pairs, count, &found->local, &found->tall))
            return false;
    }
    if (!found->sifted)
        return true;
    sieve->count = count;
    TDI_KERNEL_FOR(tdi_sift, broad->simd)(sweep, sieve);
    return record_pairs(broad, sweep->ids, sieve->deep, sieve->deep_count, &found->deep, NULL) &&
           record_pairs(broad, sweep->ids, pairs, sieve->count, &found->close, NULL);
}

bool tdi_broad_find(tdi_Broad *broad, int band, tdi_Buffer *scratch) {
    tdi_BandPairs *found = &broad->found[band];
    size_t size = 0;
    for (int chunk = 0; chunk < broad->chunk_count; chunk++)
        size += run_of(broad, chunk, band).size;
    const int count = found->body_count = (int)(size / sizeof(tdi_Proxy));
    tdi_Pairs *lists[] = {&found->local, &found->tall, &found->deep, &found->close};
    for (int i = 0; i < TD_COUNT(lists); i++)
        lists[i]->dynamic.count = lists[i]->fixed.count = 0;
    if (count < 2)
        return true;

    enum {
        SWEEP_COLUMNS = 7,
        WORK_COLUMNS = 4
    };
    size_t rows = tdi_round_up((size_t)count + TDI_SWEEP_PADDING, TDI_MAX_LANES);
    size_t row_size =
        (SWEEP_COLUMNS + WORK_COLUMNS) * sizeof(float) + sizeof(tdi_Proxy) + 2 * sizeof(tdi_Places);
    float *floats =
        tdi_buffer_reserve(scratch, broad->allocator, rows * row_size + TDI_SWEEP_BATCH * sizeof(tdi_Places));
    if (!floats)
        return false;
    uint32_t *words = (uint32_t *)(floats + 4 * rows), *work = words + 3 * rows;
    tdi_Proxy *proxies = (tdi_Proxy *)(work + WORK_COLUMNS * rows);
    tdi_Places *deep = (tdi_Places *)(proxies + rows);
    // Sifting borrows the half of `work` that sorting has finished with.
    tdi_Sieve sieve = {
        .pairs = deep + rows, .deep = deep, .tally = work + 2 * rows, .gaps = (bool *)(work + 3 * rows)};
    tdi_Sweep sweep = {count, floats,       floats + rows,   floats + 2 * rows, floats + 3 * rows,
                       words, words + rows, words + 2 * rows};
    join_runs(broad, band, (char *)proxies);
    TDI_KERNEL_FOR(tdi_sort_proxies, broad->simd)(proxies, work, &sweep);
    return sweep_band(broad, band, &sweep, &sieve);
}
