// Takes a step's pairs from the candidates of an earlier search. They hold every pair for as long as each
// piece keeps its name and filter, and stays inside its skin.
#include "base/simd/four.h"
#include "sim/physics/broad/search.h"

#include <string.h>

static bool is_as_searched(const tdi_PairSearch *search, uint32_t first, uint32_t end) {
    const tdi_FourMasks flip_max = {0, 0, INT32_MIN, INT32_MIN};
    tdi_FourMasks outside = {0};
    uint64_t differing = 0;
    for (uint32_t i = first; i < end; i++) {
        const tdi_Piece *piece = &search->pieces[i];
        const tdi_Memo *memo = &search->memos.at[i];
        const tdi_Name name = tdi_name_of(piece, 0);
        differing |= (piece->layer ^ memo->filter.layer) | (piece->mask ^ memo->filter.mask) |
                     (name.rank ^ memo->proxy.name.rank) | (name.root ^ memo->proxy.name.root);
        const tdi_Four inset = tdi_four(&search->bounds[i]) - tdi_four(&memo->proxy.box);
        outside |= (tdi_Four)((tdi_FourMasks)inset ^ flip_max) < 0;
    }
    return !differing && !tdi_four_bits(outside);
}

static void test_candidates(tdi_PairSearch *search, tdi_Block *block) {
    const tdi_Bounds *sides[] = {search->bounds, search->fixed->bounds.at}, *awake = search->bounds;
    const uint32_t *owners = search->owners.at, end = block->first_find + block->find_count;
    const tdi_PieceId *partners = search->found.partners.at;
    uint8_t *touching = search->touching.at;
    uint32_t count = 0, changed = 0;
    for (uint32_t i = block->first_find; i < end; i++) {
        const tdi_Four a = tdi_four(&awake[owners[i]]);
        const tdi_Four b = tdi_four(&sides[partners[i] / TDI_FIXED_PIECE][partners[i] % TDI_FIXED_PIECE]);
        const uint8_t touches = tdi_four_bits(__builtin_shufflevector(a, b, 0, 1, 4, 5) <=
                                              __builtin_shufflevector(b, a, 2, 3, 6, 7)) == 15;
        changed |= touches ^ touching[i];
        touching[i] = touches;
        count += touches;
    }
    block->pair_count = count;
    block->changed = changed;
}

static void check_and_test(int first, int end, void *user) {
    tdi_PairSearch *search = user;
    for (int i = first; i < end && !atomic_load(&search->stale); i++) {
        tdi_Block *block = &search->blocks.at[i];
        if (is_as_searched(search, block->first, block->end))
            test_candidates(search, block);
        else
            atomic_store(&search->stale, true);
    }
}

static void list_owners_and_test(int first, int end, void *user) {
    tdi_PairSearch *search = user;
    const uint32_t *starts = search->found.starts.at;
    for (tdi_Block *block = search->blocks.at + first; block < search->blocks.at + end; block++) {
        for (uint32_t owner = block->first; owner < block->end; owner++)
            for (uint32_t i = starts[owner], last = starts[owner + 1]; i < last; i++)
                search->owners.at[i] = owner;
        test_candidates(search, block);
        block->changed = true;
    }
}

static void write_block(tdi_PairSearch *search, tdi_Block *block) {
    const uint8_t *touching = search->touching.at + block->first_find;
    const tdi_PieceId *from = search->found.partners.at + block->first_find;
    tdi_PieceId *to = search->sifted.partners.at;
    uint32_t *places = block->work.at; // the ordering made it large enough
    const uint32_t count = block->find_count, end = block->first_pair + block->pair_count;
    for (uint32_t i = 0, place = block->first_pair; i < count; i++) {
        places[i] = place;
        place += touching[i];
    }
    places[count] = end;
    // One that is not touching is overwritten by the next that is.
    for (uint32_t i = 0; places[i] < end; i++)
        to[places[i]] = from[i];
    const uint32_t *old_starts = search->found.starts.at, base = block->first_find;
    uint32_t *starts = search->sifted.starts.at;
    for (uint32_t owner = block->first, last = block->end; owner < last; owner++)
        starts[owner] = places[old_starts[owner] - base];
}

static void write_blocks(int first, int end, void *user) {
    tdi_PairSearch *search = user;
    for (int i = first; i < end; i++)
        if (search->blocks.at[i].changed)
            write_block(search, &search->blocks.at[i]);
}

bool tdi_candidates_sift(tdi_PairSearch *search, bool fresh) {
    atomic_store(&search->stale, false);
    td_parallel_for(search->crew.jobs, search->block_count, 1, fresh ? list_owners_and_test : check_and_test,
                    search);
    if (atomic_load(&search->stale))
        return false;
    uint32_t total = 0;
    bool changed = false;
    for (tdi_Block *block = search->blocks.at; block < search->blocks.at + search->block_count; block++) {
        block->changed |= block->first_pair != total;
        block->first_pair = total;
        changed |= block->changed;
        total += block->pair_count;
    }
    if (changed) {
        search->sifted.starts.at[search->count] = total;
        td_parallel_for(search->crew.jobs, search->block_count, 1, write_blocks, search);
    }
    return true;
}
