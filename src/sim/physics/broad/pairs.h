// The broad phase: every pair of an awake piece with an awake or fixed one, for which tdi_bounds_overlap()
// and tdi_pieces_may_meet() hold. Their order is defined, so the way in which they are found can change no
// result.
#pragma once

#include "sim/physics/broad/still.h"

typedef struct tdi_PairSearch tdi_PairSearch;

// Awake piece i owns `partners[starts[i]]` up to `partners[starts[i + 1]]`, in the order of tdi_piece_key().
// It owns all its pairs with fixed pieces, and those with awake ones for which tdi_piece_owns_pair() holds.
typedef struct tdi_Pairs {
    const uint32_t *starts;
    const tdi_PieceId *partners;
} tdi_Pairs;

// It goes with the allocator. Null if memory runs out.
tdi_PairSearch *tdi_pair_search_create(td_Allocator *allocator);

// The pairs last until the next call. False, with a message, if memory runs out; and promptly if there are
// more than TDI_MAX_PAIRS, with a message that names the place of the crowd.
bool tdi_pairs_find(tdi_PairSearch *search, const tdi_Crew *crew, const tdi_Piece *pieces,
                    const tdi_Bounds *bounds, int count, const tdi_Still *fixed, tdi_Pairs *pairs);
