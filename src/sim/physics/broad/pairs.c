// Runs the passes of search.h, and decides when a skin is worth having.
#include "base/profile/zone.h"
#include "sim/physics/broad/search.h"
#include "sim/physics/limits.h"

#include <string.h>

#define SKIN 0.125f

enum {
    FIXED_A_LOOKUP = 4, // sweeping this many fixed pieces takes as long as one search of their tree
    SHARES_A_THREAD = 4,
    LEAST_BLOCK_SHIFT = 8,
    LEAST_FINDS = 256, // that a list has room for, so that it seldom grows
    FINDS_A_TALLY = 8192,
    REUSES_THAT_PAY = 2,
    LONGEST_PAUSE = 48, // steps
};

tdi_PairSearch *tdi_pair_search_create(td_Allocator *allocator) {
    tdi_PairSearch *search = td_allocate(allocator, sizeof *search, _Alignof(tdi_PairSearch));
    return search ? memset(search, 0, sizeof *search) : NULL;
}

static bool tally(tdi_PairSearch *search, tdi_Share *share) {
    const size_t finds = share->untallied;
    share->untallied = 0;
    return atomic_fetch_add(&search->find_count, finds) + finds <= TDI_MAX_PAIRS;
}

bool tdi_share_note(tdi_PairSearch *search, tdi_Share *share, const tdi_Find *finds, size_t count) {
    td_Allocator *allocator = search->crew.allocator;
    const int shift = search->block_shift, blocks = search->block_count;
    tdi_Find *ends[TDI_MAX_SHARES];
    for (int block = 0; block < blocks; block++) {
        tdi_Finds *list = &share->finds[block];
        if (!TDI_ROOM_FOR(list->room, allocator, list->count + (count > LEAST_FINDS ? count : LEAST_FINDS)))
            return tdi_search_lacks_memory(search);
        ends[block] = list->room.at + list->count;
    }
    size_t i = 0;
    if (blocks == 1) {
        memcpy(ends[0], finds, count * sizeof *finds);
        ends[0] += i = count;
    }
    // Four at a time, for the reason given in radix.c.
    for (; i + 4 <= count; i += 4) {
        const tdi_Find a = finds[i], b = finds[i + 1], c = finds[i + 2], d = finds[i + 3];
        tdi_Find *to_a = ends[a.owner >> shift]++, *to_b = ends[b.owner >> shift]++;
        tdi_Find *to_c = ends[c.owner >> shift]++, *to_d = ends[d.owner >> shift]++;
        *to_a = a, *to_b = b, *to_c = c, *to_d = d;
    }
    for (; i < count; i++)
        *ends[finds[i].owner >> shift]++ = finds[i];
    for (int block = 0; block < blocks; block++)
        share->finds[block].count = (size_t)(ends[block] - share->finds[block].room.at);
    share->untallied += count;
    return share->untallied < FINDS_A_TALLY || tally(search, share);
}

typedef struct Lookup {
    tdi_PairSearch *search;
    tdi_Share *share;
    uint32_t owner;
    size_t count;
    bool stopped;
    tdi_Find finds[LEAST_FINDS];
} Lookup;

static bool hand_in(Lookup *lookup) {
    const size_t count = lookup->count;
    lookup->count = 0;
    lookup->stopped |= !tdi_share_note(lookup->search, lookup->share, lookup->finds, count);
    return !lookup->stopped;
}

static bool note_fixed(uint32_t place, void *user) {
    Lookup *lookup = user;
    const tdi_Piece *other = &lookup->search->fixed->pieces.at[place];
    if (!tdi_pieces_may_meet(&lookup->search->pieces[lookup->owner], other))
        return true;
    const tdi_Name name = tdi_name_of(other, place | TDI_FIXED_PIECE);
    lookup->finds[lookup->count++] = (tdi_Find){lookup->owner, name.id, name.rank};
    return lookup->count < LEAST_FINDS || hand_in(lookup);
}

static bool look_up_fixed(tdi_PairSearch *search, int share) {
    const uint32_t first = (uint32_t)((uint64_t)search->count * share / search->share_count);
    const uint32_t end = (uint32_t)((uint64_t)search->count * (share + 1) / search->share_count);
    Lookup lookup = {search, &search->shares.at[share], first};
    for (; lookup.owner < end && !lookup.stopped; lookup.owner++) {
        const tdi_Bounds box =
            search->skin > 0 ? search->memos.at[lookup.owner].proxy.box : search->bounds[lookup.owner];
        tdi_tree_overlap(search->fixed->tree, box, note_fixed, &lookup);
    }
    return hand_in(&lookup);
}

static void deal_members(int first, int end, void *search) {
    for (int deal = first; deal < end; deal++)
        tdi_members_deal(search, deal);
}

static void sum_up_layers(tdi_PairSearch *search) {
    search->layers = (tdi_Layers){.common = UINT64_MAX};
    for (const tdi_Deal *deal = search->deals.at; deal < search->deals.at + search->deal_count; deal++) {
        search->layers.used |= deal->layers.used;
        search->layers.sought |= deal->layers.sought;
        search->layers.common &= deal->layers.common;
    }
}

static void sweep_shares(int first, int end, void *user) {
    tdi_PairSearch *search = user;
    const int bands = search->layers.used & search->layers.sought ? search->bands.count : 0;
    const int shares = search->share_count;
    for (int number = first; number < end; number++) {
        tdi_Share *share = &search->shares.at[number];
        for (int block = 0; block < search->block_count; block++)
            share->finds[block].count = 0;
        share->untallied = 0;
        for (int band = bands * number / shares; band < bands * (number + 1) / shares; band++)
            if (!TDI_KERNEL_FOR(tdi_band_sweep, search->crew.simd)(search, share, band))
                return;
        if (search->member_count == search->count && search->fixed->count && !look_up_fixed(search, number))
            return;
        tally(search, share);
    }
}

static void order_blocks(int first, int end, void *user) {
    tdi_PairSearch *search = user;
    for (int block = first; block < end; block++)
        TDI_KERNEL_FOR(tdi_block_order, search->crew.simd)(search, block);
}

static bool share_out(tdi_PairSearch *search) {
    const int threads = td_jobs_thread_count(search->crew.jobs);
    const int wanted = threads > 1 ? threads * SHARES_A_THREAD : 1;
    const uint32_t last = search->count - 1;
    search->share_count = wanted < TDI_MAX_SHARES ? wanted : TDI_MAX_SHARES;
    int shift = LEAST_BLOCK_SHIFT;
    while (last >> shift >= (uint32_t)search->share_count)
        shift++;
    search->block_shift = shift;
    search->block_count = (int)(last >> shift) + 1;
    search->deal_count = (int)((search->member_count - 1) / TDI_DEAL_MEMBERS) + 1;
    td_Allocator *allocator = search->crew.allocator;
    return TDI_ROOM_FOR(search->memos, allocator, search->skin > 0 ? search->count : 0) &&
           TDI_ROOM_FOR(search->deals, allocator, search->deal_count) &&
           TDI_ROOM_FOR(search->shares, allocator, search->share_count) &&
           TDI_ROOM_FOR(search->blocks, allocator, search->block_count);
}

static void lay_out_blocks(tdi_PairSearch *search) {
    uint32_t total = 0;
    for (int number = 0; number < search->block_count; number++) {
        tdi_Block *block = &search->blocks.at[number];
        block->first = (uint32_t)number << search->block_shift;
        block->end =
            number + 1 < search->block_count ? block->first + (1u << search->block_shift) : search->count;
        block->first_find = total;
        for (int share = 0; share < search->share_count; share++)
            total += (uint32_t)search->shares.at[share].finds[number].count;
        block->find_count = total - block->first_find;
    }
    search->found.starts.at[search->count] = total;
}

static bool make_room(tdi_PairRoom *room, td_Allocator *allocator, size_t owners, size_t pairs) {
    return TDI_ROOM_FOR(room->starts, allocator, owners) && TDI_ROOM_FOR(room->partners, allocator, pairs);
}

static bool run_pass(tdi_PairSearch *search, int count, td_RangeFunction *pass) {
    td_parallel_for(search->crew.jobs, count, 1, pass, search);
    return !atomic_load(&search->out_of_memory) ||
           td_error_set("physics: out of memory for the pairs of %u awake shapes", search->count);
}

typedef enum Outcome {
    FOUND,
    TOO_MANY,
    FAILED,
} Outcome;

static Outcome search_afresh(tdi_PairSearch *search, float skin) {
    const bool sweep_fixed = search->fixed->count && search->fixed->end / FIXED_A_LOOKUP <= search->count;
    search->member_count = search->count + (sweep_fixed ? search->fixed->end : 0);
    search->skin = skin;
    atomic_store_explicit(&search->find_count, 0, memory_order_relaxed);
    atomic_store_explicit(&search->out_of_memory, false, memory_order_relaxed);
    tdi_bands_plan(search);
    if (!share_out(search) || !run_pass(search, search->deal_count, deal_members))
        return FAILED;
    sum_up_layers(search);
    if (!run_pass(search, search->share_count, sweep_shares))
        return FAILED;
    const size_t total = atomic_load(&search->find_count);
    if (total > TDI_MAX_PAIRS)
        return TOO_MANY;
    td_Allocator *allocator = search->crew.allocator;
    if (!make_room(&search->found, allocator, search->count, total))
        return FAILED;
    if (skin > 0 &&
        !(make_room(&search->sifted, allocator, search->count, total) &&
          TDI_ROOM_FOR(search->owners, allocator, total) && TDI_ROOM_FOR(search->touching, allocator, total)))
        return FAILED;
    lay_out_blocks(search);
    return run_pass(search, search->block_count, order_blocks) ? FOUND : FAILED;
}

// Each skin that fails to pay doubles the wait for the next.
static void drop_candidates(tdi_PairSearch *search) {
    const int longer = 2 * search->patience + 1;
    search->patience = search->reuses >= REUSES_THAT_PAY ? 0
                       : longer < LONGEST_PAUSE          ? longer
                                                         : LONGEST_PAUSE;
    search->pause = search->patience;
    search->has_candidates = false;
    search->reuses = 0;
}

static bool give(const tdi_PairRoom *room, tdi_Pairs *pairs) {
    *pairs = (tdi_Pairs){room->starts.at, room->partners.at};
    return true;
}

bool tdi_pairs_find(tdi_PairSearch *search, const tdi_Crew *crew, const tdi_Piece *pieces,
                    const tdi_Bounds *bounds, int count, const tdi_Still *fixed, tdi_Pairs *pairs) {
    TDI_ZONE("pairs");
    static const uint32_t nothing[1];
    if (count == 0) {
        *pairs = (tdi_Pairs){nothing, nothing};
        return true;
    }
    const bool alike =
        search->count == (uint32_t)count && search->fixed == fixed && search->fixed_version == fixed->version;
    search->crew = *crew;
    search->pieces = pieces;
    search->bounds = bounds;
    search->count = (uint32_t)count;
    search->fixed = fixed;
    search->fixed_version = fixed->version;

    if (search->has_candidates) {
        if (alike && tdi_candidates_sift(search, false)) {
            search->reuses += search->reuses < REUSES_THAT_PAY;
            return give(&search->sifted, pairs);
        }
        drop_candidates(search);
    }
    if (search->pause) {
        search->pause--;
    } else if (alike) {
        search->has_candidates = search_afresh(search, SKIN) == FOUND;
        if (search->has_candidates)
            return tdi_candidates_sift(search, true) && give(&search->sifted, pairs);
        drop_candidates(search);
    }
    const Outcome outcome = search_afresh(search, 0);
    return outcome == FOUND ? give(&search->found, pairs) : outcome == TOO_MANY && tdi_crowd_refuse(search);
}
