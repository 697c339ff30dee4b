#include "sim/physics/broad/pairs.h"

#include "sim/physics/limits.h"
#include "tandem/sort.h"

struct tdi_PairSearch {
    td_Allocator *allocator;
    tdi_Tree *tree;
    TDI_ROOM(uint32_t) starts;
    TDI_ROOM(tdi_PieceId) partners;
    const tdi_Piece *awake, *fixed, *owner;
    uint32_t total, side;
    bool failed;
};

tdi_PairSearch *tdi_pair_search_create(td_Allocator *allocator) {
    tdi_PairSearch *search = td_allocate(allocator, sizeof *search, _Alignof(tdi_PairSearch));
    if (!search)
        return NULL;
    *search = (tdi_PairSearch){.allocator = allocator, .tree = tdi_tree_create(allocator)};
    return search->tree ? search : NULL;
}

static const tdi_Piece *piece_of(const tdi_PairSearch *search, tdi_PieceId id) {
    return id & TDI_FIXED_PIECE ? &search->fixed[id - TDI_FIXED_PIECE] : &search->awake[id];
}

static bool note(uint32_t leaf, void *user) {
    tdi_PairSearch *search = user;
    const tdi_Piece *other = piece_of(search, leaf | search->side);
    if (!tdi_pieces_may_meet(search->owner, other) || (!search->side && !tdi_piece_owns_pair(search->owner, other)))
        return true;
    search->failed |= search->total == TDI_MAX_PAIRS
                          ? !td_error_set("physics: more than %d pairs of colliders overlap", TDI_MAX_PAIRS)
                          : !TDI_ROOM_FOR(search->partners, search->allocator, search->total);
    if (!search->failed)
        search->partners.at[search->total++] = leaf | search->side;
    return !search->failed;
}

static int by_key(const void *a, const void *b, void *search) {
    const uint64_t first = tdi_piece_key(piece_of(search, *(const tdi_PieceId *)a));
    const uint64_t second = tdi_piece_key(piece_of(search, *(const tdi_PieceId *)b));
    return (first > second) - (first < second);
}

bool tdi_pairs_find(tdi_PairSearch *search, const tdi_Crew *crew, const tdi_Piece *pieces,
                    const tdi_Bounds *bounds, int count, const tdi_Still *fixed, tdi_Pairs *pairs) {
    tdi_tree_clear(search->tree);
    for (int i = 0; i < count; i++)
        if (!tdi_tree_put(search->tree, i, bounds[i]))
            return false;
    if (!tdi_tree_commit(search->tree) || !TDI_ROOM_FOR(search->starts, crew->allocator, count) ||
        !TDI_ROOM_FOR(search->partners, crew->allocator, 0))
        return false;
    search->awake = pieces;
    search->fixed = fixed->pieces.at;
    search->total = 0;
    search->failed = false;
    for (int i = 0; i < count; i++) {
        const uint32_t first = search->starts.at[i] = search->total;
        search->owner = &pieces[i];
        search->side = 0;
        tdi_tree_overlap(search->tree, bounds[i], note, search);
        search->side = TDI_FIXED_PIECE;
        if (fixed->count)
            tdi_tree_overlap(fixed->tree, bounds[i], note, search);
        if (search->failed)
            return false;
        td_sort(search->partners.at + first, (int)(search->total - first), sizeof(tdi_PieceId), by_key, search);
    }
    search->starts.at[count] = search->total;
    *pairs = (tdi_Pairs){search->starts.at, search->partners.at};
    return true;
}
