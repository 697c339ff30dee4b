// What the passes of the pair search leave for each other.
//
// Its *members* are the awake pieces, followed by the fixed ones if those are few. They are *dealt* into
// bands of the plane; each band is sorted and *swept*; and the finds are put in *order*, a block of owners at
// a time. A search with a *skin* round every piece gives candidates, which later steps need only *sift*.
#pragma once

#include "base/platform/atomic.h"
#include "base/simd/kernel.h"
#include "sim/physics/broad/pairs.h"

#define TDI_MAX_BANDS 128
#define TDI_BAND_CELLS 4096
#define TDI_DEAL_MEMBERS 512
#define TDI_MAX_SHARES 32 // and blocks

// The low bits of a rank. Two members that have one of them in common do not pair.
enum {
    TDI_RANK_GUEST = 1 << 0, // it begins in an earlier band
    TDI_RANK_FIXED = 1 << 1,
    TDI_RANK_INERT = 1 << 2, // neither dynamic nor a sensor
    TDI_RANK_FLAG_BITS = 3,
    TDI_RANK_NUMBER_BITS = 24,
};

typedef struct tdi_Name {
    uint64_t rank; // the piece's key, below bits that make the lower of two ranks the owner's
    uint32_t root; // its index, which no two living entities share
    tdi_PieceId id;
} tdi_Name;

typedef struct tdi_Filter {
    uint64_t layer, mask;
} tdi_Filter;

typedef struct tdi_Proxy {
    tdi_Bounds box; // with the skin
    tdi_Name name;
} tdi_Proxy;

// All of a piece that decides its candidates.
typedef struct tdi_Memo {
    tdi_Proxy proxy;
    tdi_Filter filter;
} tdi_Memo;

// Of several filters.
typedef struct tdi_Layers {
    uint64_t used, sought; // by any
    uint64_t common;       // used and sought by all
} tdi_Layers;

typedef struct tdi_Find {
    uint32_t owner;
    tdi_PieceId partner;
    uint64_t rank; // the partner's
} tdi_Find;

typedef struct tdi_Finds {
    TDI_ROOM(tdi_Find) room;
    size_t count;
} tdi_Finds;

// Cells of equal length. The first and the last also hold all that lies beyond them.
typedef struct tdi_Ruler {
    float origin, cells_a_metre, last_cell;
} tdi_Ruler;

typedef struct tdi_Bands {
    int count;
    int axis; // that is cut: 0 for x, 1 for y
    tdi_Ruler ruler;
    uint8_t of_cell[TDI_BAND_CELLS];
} tdi_Bands;

// TDI_DEAL_MEMBERS consecutive members by band, so that a band reads one run of memory from each deal.
typedef struct tdi_Deal {
    _Alignas(TDI_FALSE_SHARING_RANGE) TDI_ROOM(tdi_Proxy) proxies;
    TDI_ROOM(tdi_Filter) filters;
    TDI_ROOM(uint64_t) sorting;
    tdi_Layers layers;
    uint32_t starts[TDI_MAX_BANDS + 1];
} tdi_Deal;

// One job of the sweep: some consecutive bands, and some awake pieces to look up among the fixed ones.
typedef struct tdi_Share {
    _Alignas(TDI_FALSE_SHARING_RANGE) TDI_ROOM(uint64_t) sorting;
    TDI_ROOM(uint32_t) columns;
    TDI_ROOM(tdi_Proxy) proxies;
    TDI_ROOM(tdi_Filter) filters;
    size_t untallied;                // finds that the search's count does not yet include
    tdi_Finds finds[TDI_MAX_SHARES]; // by block
} tdi_Share;

// Consecutive awake pieces, as owners.
typedef struct tdi_Block {
    _Alignas(TDI_FALSE_SHARING_RANGE) uint32_t first, end;
    uint32_t first_find, find_count;
    uint32_t first_pair, pair_count; // of the candidates that passed the sieve
    bool changed;                    // they are not those of the last step
    TDI_ROOM(uint32_t) work;
    TDI_ROOM(uint64_t) sorting;
} tdi_Block;

typedef struct tdi_PairRoom {
    TDI_ROOM(uint32_t) starts;
    TDI_ROOM(tdi_PieceId) partners;
} tdi_PairRoom;

struct tdi_PairSearch {
    tdi_Crew crew;
    const tdi_Piece *pieces;
    const tdi_Bounds *bounds;
    const tdi_Still *fixed;
    uint64_t fixed_version;
    uint32_t count, member_count;

    float skin; // as a part of each piece's shorter side
    tdi_Layers layers;
    tdi_Bands bands;
    TDI_ROOM(tdi_Deal) deals;
    TDI_ROOM(tdi_Share) shares;
    TDI_ROOM(tdi_Block) blocks;
    int deal_count, share_count, block_count;
    int block_shift; // from an owner to its block

    tdi_PairRoom found, sifted;
    TDI_ROOM(tdi_Memo) memos;   // of the awake pieces
    TDI_ROOM(uint32_t) owners;  // of each candidate
    TDI_ROOM(uint8_t) touching; // whether it passed
    bool has_candidates;
    int reuses;          // of these candidates
    int pause, patience; // steps until a skin is tried again, and the length of the last such wait

    _Alignas(TDI_FALSE_SHARING_RANGE) atomic_size_t find_count;
    atomic_bool out_of_memory, stale;
};

static inline tdi_Name tdi_name_of(const tdi_Piece *piece, tdi_PieceId id) {
    const uint64_t fixed = id / TDI_FIXED_PIECE, passive = (piece->flags & TDI_PIECE_DYNAMIC) == 0;
    const uint64_t inert = (piece->flags & (TDI_PIECE_DYNAMIC | TDI_PIECE_SENSOR)) == 0;
    const uint64_t key = (uint64_t)tdi_handle_index(piece->entity) << TDI_RANK_NUMBER_BITS | piece->number;
    const uint64_t flags = fixed * TDI_RANK_FIXED | inert * TDI_RANK_INERT;
    return (tdi_Name){fixed << 63 | passive << 62 | key << TDI_RANK_FLAG_BITS | flags,
                      tdi_handle_index(piece->root), id};
}

static inline uint32_t tdi_rank_entity(uint64_t rank) {
    return (uint32_t)(rank >> (TDI_RANK_NUMBER_BITS + TDI_RANK_FLAG_BITS));
}

static inline uint32_t tdi_rank_number(uint64_t rank) {
    return (uint32_t)rank >> TDI_RANK_FLAG_BITS & ((1 << TDI_RANK_NUMBER_BITS) - 1);
}

static inline tdi_Ruler tdi_ruler(float origin, float length, int cells) {
    return (tdi_Ruler){origin, (float)(cells - 1) / td_maxf(length, 1e-6f), (float)(cells - 1)};
}

// Gives false, for the pass to stop. The message is left later, on the thread that searches.
static inline bool tdi_search_lacks_memory(tdi_PairSearch *search) {
    atomic_store(&search->out_of_memory, true);
    return false;
}

// Each goes to the list for its owner's block. False, for the pass to stop, if memory runs out or the search
// has found too many.
bool tdi_share_note(tdi_PairSearch *search, tdi_Share *share, const tdi_Find *finds, size_t count);

// The passes, in their order. Each but the first does one deal, band or block.
void tdi_bands_plan(tdi_PairSearch *search);
void tdi_members_deal(tdi_PairSearch *search, int number);
typedef bool tdi_BandSweep(tdi_PairSearch *search, tdi_Share *share, int number);
TDI_KERNEL_DECLARE(tdi_BandSweep, tdi_band_sweep);
typedef void tdi_BlockOrder(tdi_PairSearch *search, int number);
TDI_KERNEL_DECLARE(tdi_BlockOrder, tdi_block_order);

// Fills `sifted` with the candidates whose bounds overlap. Unless they are `fresh`, it first checks that they
// still hold every pair, and gives false if not.
bool tdi_candidates_sift(tdi_PairSearch *search, bool fresh);

// Gives false, with the message for too many pairs.
bool tdi_crowd_refuse(const tdi_PairSearch *search);
