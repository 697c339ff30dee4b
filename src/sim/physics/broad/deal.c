// Deals members into the bands that they reach.
#include "base/core/bits.h"
#include "base/simd/cache.h"
#include "base/simd/four.h"
#include "sim/physics/broad/radix.h"
#include "sim/physics/broad/search.h"

enum {
    // Other cores read the last step's proxies, so their lines are claimed back this early.
    PROXIES_AHEAD = 32,
    GUEST = 1 << 16,
};

// A deal's members before they are sorted. An item has a band in its high half, and a place here in its low
// one.
typedef struct Hand {
    uint32_t count;
    tdi_Layers layers;
    tdi_Memo *memos;
    uint64_t *items;
    uint8_t further[TDI_DEAL_MEMBERS + 8]; // bands beyond the first
} Hand;

static inline __attribute__((always_inline)) void take(const tdi_PairSearch *search, uint32_t first,
                                                       uint32_t end, bool fixed, Hand *hand) {
    const tdi_Piece *pieces = fixed ? search->fixed->pieces.at : search->pieces;
    const tdi_Bounds *bounds = fixed ? search->fixed->bounds.at : search->bounds;
    const tdi_Ruler ruler = search->bands.ruler;
    const uint8_t *band_of = search->bands.of_cell;
    const bool upright = search->bands.axis;
    const float skin = fixed ? 0 : search->skin;
    tdi_Layers layers = hand->layers;
    tdi_Memo *memos = hand->memos;
    uint64_t *items = hand->items;
    uint32_t count = hand->count;
    for (uint32_t i = first; i < end; i++) {
        const tdi_Piece *piece = &pieces[i];
        if (fixed && !piece->entity)
            continue;
        tdi_Four box = tdi_four(&bounds[i]);
        if (skin > 0)
            box += td_minf(box[2] - box[0], box[3] - box[1]) * (tdi_Four){-skin, -skin, skin, skin};
        const tdi_Filter filter = {piece->layer, piece->mask};
        memcpy(&memos[count].proxy.box, &box, sizeof box);
        memos[count].proxy.name = tdi_name_of(piece, fixed ? i | TDI_FIXED_PIECE : i);
        memos[count].filter = filter;
        layers.used |= filter.layer;
        layers.sought |= filter.mask;
        layers.common &= filter.layer & filter.mask;

        const tdi_Four unbounded = (box - ruler.origin) * ruler.cells_a_metre;
        const tdi_FourMasks cells = __builtin_convertvector(
            tdi_four_min(tdi_four_max(unbounded, tdi_four_of(0)), tdi_four_of(ruler.last_cell)),
            tdi_FourMasks);
        const uint8_t low = band_of[upright ? cells[1] : cells[0]],
                      high = band_of[upright ? cells[3] : cells[2]];
        items[count] = (uint64_t)low << 32 | count;
        hand->further[count++] = high - low;
    }
    hand->count = count;
    hand->layers = layers;
}

// Adds an item for each further band that a member reaches.
static void add_guests(Hand *hand, uint64_t *items) {
    uint16_t crossing[TDI_DEAL_MEMBERS + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < hand->count; i += 8) {
        uint64_t eight;
        memcpy(&eight, hand->further + i, sizeof eight);
        for (uint32_t k = 0; k < 8; k++) {
            crossing[count] = (uint16_t)(i + k);
            count += (eight >> 8 * k & 0xFF) != 0;
        }
    }
    uint64_t *next = items + hand->count;
    for (uint32_t i = 0; i < count; i++)
        for (uint64_t step = hand->further[crossing[i]]; step; step--)
            *next++ = (items[crossing[i]] | GUEST) + (step << 32);
}

static void lay_out(const tdi_Memo *memos, const uint64_t *items, size_t count, tdi_Proxy *proxies,
                    tdi_Filter *filters) {
    for (size_t i = 0; i < count; i++) {
        const tdi_Memo *memo = &memos[items[i] % GUEST];
        tdi_cache_claim(proxies + i + PROXIES_AHEAD);
        tdi_Proxy proxy = memo->proxy;
        proxy.name.rank |= items[i] & GUEST ? TDI_RANK_GUEST : 0;
        proxies[i] = proxy;
        filters[i] = memo->filter;
    }
}

void tdi_members_deal(tdi_PairSearch *search, int number) {
    tdi_Deal *deal = &search->deals.at[number];
    const uint32_t first = (uint32_t)number * TDI_DEAL_MEMBERS, awake = search->count;
    const uint32_t end = number + 1 < search->deal_count ? first + TDI_DEAL_MEMBERS : search->member_count;
    tdi_Memo memos[TDI_DEAL_MEMBERS];
    uint64_t on_stack[3 * TDI_DEAL_MEMBERS], *items = on_stack;
    Hand hand = {.layers.common = UINT64_MAX, .memos = memos, .items = items};
    take(search, first, end < awake ? end : awake, false, &hand);
    if (search->skin > 0 && hand.count)
        memcpy(search->memos.at + first, memos, hand.count * sizeof *memos);
    if (end > awake)
        take(search, first > awake ? first - awake : 0, end - awake, true, &hand);
    deal->layers = hand.layers;
    size_t total = hand.count;
    for (uint32_t i = 0; i < hand.count; i++)
        total += hand.further[i];

    td_Allocator *allocator = search->crew.allocator;
    const bool spills = 2 * total > TD_COUNT(on_stack);
    if (!TDI_ROOM_FOR(deal->proxies, allocator, total + PROXIES_AHEAD) ||
        !TDI_ROOM_FOR(deal->filters, allocator, total) ||
        (spills && !TDI_ROOM_FOR(deal->sorting, allocator, 2 * total))) {
        tdi_search_lacks_memory(search);
        return;
    }
    if (spills)
        items = memcpy(deal->sorting.at, on_stack, hand.count * sizeof *items);
    if (search->bands.count > 1) {
        add_guests(&hand, items);
        tdi_radix_deal(items, items + total, total, 32, tdi_log2(search->bands.count - 1) + 1,
                       deal->starts + 1);
        items += total;
    } else {
        total = deal->starts[1] = hand.count;
    }
    lay_out(memos, items, total, deal->proxies.at, deal->filters.at);
}
