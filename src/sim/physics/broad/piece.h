// A piece is one convex shape of a collider, placed in the world, with all that a contact needs to know.
#pragma once

#include "sim/physics/geometry/convex.h"
#include "sim/types/handle.h"

enum {
    TDI_PIECE_DYNAMIC = 1 << 0,
    TDI_PIECE_KINEMATIC = 1 << 1, // movers too
    TDI_PIECE_SENSOR = 1 << 2,
    TDI_PIECE_ONE_WAY = 1 << 3,
    TDI_PIECE_REPORTS_CONTACTS = 1 << 4,
    TDI_PIECE_REPORTS_HITS = 1 << 5,
    TDI_PIECE_BULLET = 1 << 6,
    TDI_PIECE_OF_MAP = 1 << 7, // only in the step
};

#define TDI_STILL_BODY (-1)

typedef struct tdi_Piece {
    tdi_Convex convex;
    td_Entity entity; // that has the collider
    td_Entity root;   // its body; a static collider is its own
    uint64_t layer, mask;
    uint32_t number : 24; // among those of its collider
    uint32_t flags : 8;
    int32_t body; // among the step's, or TDI_STILL_BODY
    float margin; // two pieces get a contact within the sum of theirs; bounds include it
    float friction, restitution, conveyor_speed;
} tdi_Piece;

// A place among the awake pieces, or with this bit among the fixed ones.
typedef uint32_t tdi_PieceId;
#define TDI_FIXED_PIECE (UINT32_C(1) << 31)

// Orders all the pieces of a world, by its state alone.
static inline uint64_t tdi_piece_key(const tdi_Piece *piece) {
    return (uint64_t)tdi_handle_index(piece->entity) << 32 | piece->number;
}

static inline bool tdi_pieces_may_meet(const tdi_Piece *a, const tdi_Piece *b) {
    return ((a->layer & b->mask) != 0) & ((b->layer & a->mask) != 0) & (a->root != b->root) &
           (((a->flags | b->flags) & (TDI_PIECE_DYNAMIC | TDI_PIECE_SENSOR)) != 0);
}

// Of two awake pieces, the one that keeps their contact: the dynamic one, or else the one with the lower key.
static inline bool tdi_piece_owns_pair(const tdi_Piece *piece, const tdi_Piece *other) {
    return (piece->flags ^ other->flags) & TDI_PIECE_DYNAMIC ? piece->flags & TDI_PIECE_DYNAMIC
                                                             : tdi_piece_key(piece) < tdi_piece_key(other);
}
