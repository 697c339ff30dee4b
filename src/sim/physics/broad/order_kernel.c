// Puts a block's finds in order of owner, and each owner's in order of key.
#include "base/core/bits.h"
#include "base/simd/lanes.h"
#include "sim/physics/broad/radix.h"
#include "sim/physics/broad/search.h"

enum {
    MOST_COUNTED = 128, // an owner with more partners has them sorted
    BATCH = 64,
};

// Owners and places count from the block's first.
typedef struct Lists {
    uint32_t first_owner;
    uint32_t *bounds; // owner i's list goes from bounds[i] to bounds[i + 1]
    uint32_t *keys;   // of the partners, in the order of their arrival
    int number_bits;  // in a key, below the entity
    tdi_PieceId *partners;
} Lists;

// Notes how many of its owner's came before each find, four at a time for the reason given in radix.c. Gives
// the bits of all their ranks.
static uint64_t count_finds(const tdi_Finds *finds, uint32_t first_owner, uint32_t *counts,
                            uint32_t *arrivals) {
    const tdi_Find *find = finds->room.at;
    uint64_t ranks = 0;
    size_t left = finds->count;
    for (; left >= 4; left -= 4, find += 4, arrivals += 4) {
        ranks |= find[0].rank | find[1].rank | find[2].rank | find[3].rank;
        uint32_t *a = counts + (find[0].owner - first_owner), *b = counts + (find[1].owner - first_owner);
        uint32_t *c = counts + (find[2].owner - first_owner), *d = counts + (find[3].owner - first_owner);
        const uint32_t at_a = (*a)++, at_b = (*b)++, at_c = (*c)++, at_d = (*d)++;
        arrivals[0] = at_a, arrivals[1] = at_b, arrivals[2] = at_c, arrivals[3] = at_d;
    }
    for (; left; left--, find++) {
        ranks |= find->rank;
        *arrivals++ = counts[find->owner - first_owner]++;
    }
    return ranks;
}

TDI_LANE_FUNCTION uint32_t key_of(const Lists *lists, uint64_t rank) {
    return tdi_rank_entity(rank) << lists->number_bits | tdi_rank_number(rank);
}

static void file_keys(const Lists lists, const tdi_Find *finds, size_t count, const uint32_t *arrivals) {
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        uint32_t places[4], keys[4];
        for (int k = 0; k < 4; k++) {
            places[k] = lists.bounds[finds[i + k].owner - lists.first_owner] + arrivals[i + k];
            keys[k] = key_of(&lists, finds[i + k].rank);
        }
        for (int k = 0; k < 4; k++)
            lists.keys[places[k]] = keys[k];
    }
    for (; i < count; i++)
        lists.keys[lists.bounds[finds[i].owner - lists.first_owner] + arrivals[i]] =
            key_of(&lists, finds[i].rank);
}

// A partner's place follows from the number of lower keys in its list, which takes no unpredictable branch.
// Those of a list longer than `most` stay in the order of their arrival.
TDI_LANE_FUNCTION uint32_t place_of(const Lists *lists, const tdi_Find *find, const uint32_t *arrival,
                                    uint32_t most) {
    const uint32_t *bounds = lists->bounds + (find->owner - lists->first_owner);
    const int32_t key = (int32_t)key_of(lists, find->rank);
    uint32_t place = bounds[0], left = bounds[1] - place;
    if (__builtin_expect(left > most, 0))
        return place + *arrival;
    const uint32_t *keys = lists->keys + place;
    for (; left > TDI_LANES; left -= TDI_LANES, keys += TDI_LANES)
        place += __builtin_popcount(tdi_mask_bits(tdi_ints_load(keys) < key));
    return place + __builtin_popcount(tdi_mask_bits(tdi_ints_load(keys) < key) & ((1u << left) - 1));
}

static void place_partners(const Lists lists, const tdi_Find *finds, size_t count, const uint32_t *arrivals,
                           uint32_t most) {
    uint32_t places[BATCH];
    for (size_t first = 0; first < count; first += BATCH) {
        const size_t some = count - first < BATCH ? count - first : BATCH;
        for (size_t i = 0; i < some; i++)
            places[i] = place_of(&lists, &finds[first + i], &arrivals[first + i], most);
        for (size_t i = 0; i < some; i++)
            lists.partners[places[i]] = finds[first + i].partner;
    }
}

// Sorts partners by one half of their keys.
static uint64_t *sort_by_half(const tdi_PairSearch *search, uint64_t *items, uint64_t *spare, uint32_t count,
                              int shift) {
    const tdi_Piece *sides[] = {search->pieces, search->fixed->pieces.at};
    uint64_t all = 0;
    for (uint32_t i = 0; i < count; i++) {
        const tdi_PieceId id = (uint32_t)items[i];
        items[i] = tdi_piece_key(&sides[id / TDI_FIXED_PIECE][id % TDI_FIXED_PIECE]) >> shift << 32 | id;
        all |= items[i];
    }
    return tdi_radix_sort(items, spare, count, 32, all >> 32 ? tdi_log2(all) - 31 : 0);
}

static void sort_list(const tdi_PairSearch *search, tdi_PieceId *partners, uint32_t count, bool numbered,
                      uint64_t *work) {
    for (uint32_t i = 0; i < count; i++)
        work[i] = partners[i];
    uint64_t *items = numbered ? sort_by_half(search, work, work + count, count, 0) : work;
    items = sort_by_half(search, items, items == work ? work + count : work, count, 32);
    for (uint32_t i = 0; i < count; i++)
        partners[i] = (uint32_t)items[i];
}

// Turns counts into bounds, and gives the greatest.
static uint32_t add_up(uint32_t *bounds, uint32_t owners, uint32_t base, uint32_t *starts) {
    uint32_t longest = 0, before = 0;
    for (uint32_t i = 0; i < owners; i++) {
        const uint32_t count = bounds[i];
        longest = count > longest ? count : longest;
        bounds[i] = before;
        starts[i] = base + before;
        before += count;
    }
    bounds[owners] = before;
    return longest;
}

void TDI_KERNEL(tdi_block_order)(tdi_PairSearch *search, int number) {
    tdi_Block *block = &search->blocks.at[number];
    const tdi_Share *const first = search->shares.at, *const end = first + search->share_count;
    const uint32_t owners = block->end - block->first;
    const size_t rows = block->find_count + TDI_MAX_LANES;
    if (!TDI_ROOM_FOR(block->work, search->crew.allocator, 2 * rows + owners)) {
        tdi_search_lacks_memory(search);
        return;
    }
    uint32_t *const all_arrivals = block->work.at + rows, *arrivals = all_arrivals;
    Lists lists = {block->first, all_arrivals + rows, block->work.at, 0,
                   search->found.partners.at + block->first_find};
    memset(lists.bounds, 0, owners * sizeof *lists.bounds);
    uint64_t ranks = 0;
    for (const tdi_Share *share = first; share < end; arrivals += share++->finds[number].count)
        ranks |= count_finds(&share->finds[number], block->first, lists.bounds, arrivals);
    const uint32_t longest =
        add_up(lists.bounds, owners, block->first_find, search->found.starts.at + block->first);

    // Where keys do not fit an int, every list is sorted.
    lists.number_bits = tdi_rank_number(ranks) ? tdi_log2(tdi_rank_number(ranks)) + 1 : 0;
    const uint32_t most = tdi_rank_entity(ranks) >> (31 - lists.number_bits) ? 0 : MOST_COUNTED;
    arrivals = all_arrivals;
    for (const tdi_Share *share = first; share < end; arrivals += share++->finds[number].count)
        file_keys(lists, share->finds[number].room.at, share->finds[number].count, arrivals);
    arrivals = all_arrivals;
    for (const tdi_Share *share = first; share < end; arrivals += share++->finds[number].count)
        place_partners(lists, share->finds[number].room.at, share->finds[number].count, arrivals, most);
    if (longest <= most)
        return;

    if (!TDI_ROOM_FOR(block->sorting, search->crew.allocator, 2 * (size_t)longest)) {
        tdi_search_lacks_memory(search);
        return;
    }
    for (uint32_t i = 0; i < owners; i++) {
        const uint32_t count = lists.bounds[i + 1] - lists.bounds[i];
        if (count > most && count > 1)
            sort_list(search, lists.partners + lists.bounds[i], count, lists.number_bits, block->sorting.at);
    }
}
