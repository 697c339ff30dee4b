// Says where the crowd is when there are too many pairs. What the search had found when it stopped depends on
// the threads, so the crowd is sought again, among samples.
#include "base/core/text.h"
#include "sim/physics/broad/search.h"
#include "sim/physics/limits.h"

enum {
    MOST_SAMPLES = 2048,
    SURELY_A_CROWD = 2048, // partners of one piece
};

typedef struct Census {
    const tdi_Piece *piece, *fixed;
    uint32_t count;
} Census;

static bool count_fixed(uint32_t place, void *user) {
    Census *census = user;
    census->count += tdi_pieces_may_meet(census->piece, &census->fixed[place]);
    return true;
}

// Every `stride`th awake piece stands for that many.
static uint32_t count_partners(const tdi_PairSearch *search, uint32_t piece, uint32_t stride) {
    Census census = {&search->pieces[piece], search->fixed->pieces.at};
    if (search->fixed->count)
        tdi_tree_overlap(search->fixed->tree, search->bounds[piece], count_fixed, &census);
    for (uint32_t other = 0; other < search->count; other += stride)
        if (tdi_bounds_overlap(search->bounds[piece], search->bounds[other]) &&
            tdi_pieces_may_meet(census.piece, &search->pieces[other]))
            census.count += stride;
    return census.count;
}

bool tdi_crowd_refuse(const tdi_PairSearch *search) {
    const uint32_t stride = search->count / MOST_SAMPLES + 1;
    uint32_t worst = 0;
    for (uint32_t piece = 0, most = 0; piece < search->count && most < SURELY_A_CROWD; piece += stride) {
        const uint32_t partners = count_partners(search, piece, stride);
        if (partners > most) {
            most = partners;
            worst = piece;
        }
    }
    const tdi_Piece *piece = &search->pieces[worst];
    return td_error_set(
        "physics: entity %s at <%s, %s> overlaps %u others, in a world with more than %d pairs "
        "that overlap; spread the crowd out, or give it a mask without its own layer",
        HANDLE_TEXT(piece->entity), TDI_F32_TEXT(piece->convex.position.x),
        TDI_F32_TEXT(piece->convex.position.y), count_partners(search, worst, 1), TDI_MAX_PAIRS);
}
