// Puts a block's finds in order of owner, and each owner's in order of key.
#include "base/core/bits.h"
#include "base/simd/lanes.h"
#include "sim/physics/broad/radix.h"
#include "sim/physics/broad/search.h"

enum {
    MOST_RANKED = 96, // an owner with more partners has them sorted
    NUMBER_BITS = 24,
};

// Owners and places count from the block's first.
typedef struct Lists {
    uint32_t first_owner;
    uint32_t *bounds;             // owner i's list goes from bounds[i] to bounds[i + 1], once it is filled
    uint32_t *entities, *numbers; // the two parts of each partner's key
    tdi_PieceId *partners;
} Lists;

// Stores go four at a time for the reason given in radix.c.
static void count_finds(const tdi_Finds *finds, uint32_t first_owner, uint32_t *counts) {
    const tdi_Find *find = finds->room.at;
    size_t left = finds->count;
    for (; left >= 4; left -= 4, find += 4) {
        uint32_t *a = counts + (find[0].owner - first_owner), *b = counts + (find[1].owner - first_owner);
        uint32_t *c = counts + (find[2].owner - first_owner), *d = counts + (find[3].owner - first_owner);
        ++*a, ++*b, ++*c, ++*d;
    }
    for (; left; left--, find++)
        counts[find->owner - first_owner]++;
}

TDI_LANE_FUNCTION void file_some(const Lists *lists, const tdi_Find *finds, int count) {
    uint32_t *ends[4], places[4];
    uint64_t keys[4];
    for (int i = 0; i < count; i++) {
        ends[i] = lists->bounds + 1 + (finds[i].owner - lists->first_owner);
        keys[i] = finds[i].key;
    }
    for (int i = 0; i < count; i++)
        places[i] = (*ends[i])++;
    for (int i = 0; i < count; i++) {
        lists->entities[places[i]] = (uint32_t)(keys[i] >> NUMBER_BITS) ^ 1u << 31; // for signed comparisons
        lists->numbers[places[i]] = (uint32_t)keys[i] & ((1 << NUMBER_BITS) - 1);
    }
}

static void file_keys(const Lists lists, const tdi_Finds *finds) {
    const size_t count = finds->count;
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        file_some(&lists, finds->room.at + i, 4);
    for (; i < count; i++)
        file_some(&lists, finds->room.at + i, 1);
}

// A partner's place follows from the number of lower keys in its list, which takes no unpredictable branch.
TDI_LANE_FUNCTION uint32_t place_of(const Lists *lists, tdi_Find find) {
    const uint32_t *bounds = lists->bounds + (find.owner - lists->first_owner), end = bounds[1];
    const int32_t entity = (int32_t)((uint32_t)(find.key >> NUMBER_BITS) ^ 1u << 31);
    const int32_t number = (int32_t)find.key & ((1 << NUMBER_BITS) - 1);
    uint32_t place = bounds[0];
    for (uint32_t i = place;; i += TDI_LANES) {
        const tdi_Ints entities = tdi_ints_load(lists->entities + i);
        const uint32_t lower = tdi_mask_bits((entities < entity) |
                                             ((entities == entity) & (tdi_ints_load(lists->numbers + i) < number)));
        if (end - i <= TDI_LANES)
            return place + __builtin_popcount(lower & ((1u << (end - i)) - 1));
        place += __builtin_popcount(lower);
    }
}

static void place_partners(const Lists lists, const tdi_Find *finds, size_t count) {
    uint32_t places[64];
    for (size_t first = 0; first < count; first += TD_COUNT(places)) {
        const size_t some = count - first < TD_COUNT(places) ? count - first : TD_COUNT(places);
        for (size_t i = 0; i < some; i++)
            places[i] = place_of(&lists, finds[first + i]);
        for (size_t i = 0; i < some; i++)
            lists.partners[places[i]] = finds[first + i].partner;
    }
}

// Partners of long lists go in as they come, which is the order in which their keys were filed.
static void place_among_long_lists(const Lists lists, const tdi_Finds *finds, uint32_t *taken) {
    for (size_t i = 0; i < finds->count; i++) {
        const tdi_Find find = finds->room.at[i];
        const uint32_t owner = find.owner - lists.first_owner, first = lists.bounds[owner];
        const bool ranked = lists.bounds[owner + 1] - first <= MOST_RANKED;
        lists.partners[ranked ? place_of(&lists, find) : first + taken[owner]++] = find.partner;
    }
}

// Sorts places in a list by their words.
static uint64_t *sort_by(uint64_t *items, uint64_t *spare, uint32_t count, const uint32_t *words) {
    uint32_t differing = 0;
    for (uint32_t i = 0; i < count; i++) {
        differing |= words[i] ^ words[0];
        items[i] = (uint64_t)(words[(uint32_t)items[i]] ^ 1u << 31) << 32 | (uint32_t)items[i];
    }
    return tdi_radix_sort(items, spare, count, 32, differing ? tdi_log2(differing) + 1 : 0);
}

static void sort_list(const Lists *lists, uint32_t first, uint32_t count, uint64_t *work) {
    for (uint32_t i = 0; i < count; i++)
        work[i] = i;
    uint64_t *items = sort_by(work, work + count, count, lists->numbers + first);
    items = sort_by(items, items == work ? work + count : work, count, lists->entities + first);
    for (uint32_t i = 0; i < count; i++)
        items[i] = lists->partners[first + (uint32_t)items[i]];
    for (uint32_t i = 0; i < count; i++)
        lists->partners[first + i] = (uint32_t)items[i];
}

void TDI_KERNEL(tdi_block_order)(tdi_PairSearch *search, int number) {
    tdi_Block *block = &search->blocks.at[number];
    const uint32_t owners = block->end - block->first, base = block->first_find;
    const size_t rows = block->find_count + TDI_MAX_LANES;
    if (!TDI_ROOM_FOR(block->work, search->crew.allocator, 2 * (rows + owners) + 1)) {
        tdi_search_lacks_memory(search);
        return;
    }
    const Lists lists = {block->first, block->work.at + 2 * rows, block->work.at, block->work.at + rows,
                         search->found.partners.at + base};
    memset(lists.bounds, 0, (owners + 1) * sizeof *lists.bounds);
    for (int share = 0; share < search->share_count; share++)
        count_finds(&search->shares.at[share].finds[number], block->first, lists.bounds + 1);
    uint32_t longest = 0, *starts = search->found.starts.at + block->first;
    for (uint32_t i = 0, before = 0; i < owners; i++) {
        const uint32_t count = lists.bounds[i + 1];
        longest = count > longest ? count : longest;
        lists.bounds[i + 1] = before;
        starts[i] = base + before;
        before += count;
    }
    for (int share = 0; share < search->share_count; share++)
        file_keys(lists, &search->shares.at[share].finds[number]);

    if (longest <= MOST_RANKED) {
        for (int share = 0; share < search->share_count; share++) {
            const tdi_Finds *finds = &search->shares.at[share].finds[number];
            place_partners(lists, finds->room.at, finds->count);
        }
        return;
    }
    if (!TDI_ROOM_FOR(block->sorting, search->crew.allocator, 2 * (size_t)longest)) {
        tdi_search_lacks_memory(search);
        return;
    }
    uint32_t *taken = memset(lists.bounds + owners + 1, 0, owners * sizeof *taken);
    for (int share = 0; share < search->share_count; share++)
        place_among_long_lists(lists, &search->shares.at[share].finds[number], taken);
    for (uint32_t i = 0; i < owners; i++)
        if (taken[i])
            sort_list(&lists, lists.bounds[i], taken[i], block->sorting.at);
}
