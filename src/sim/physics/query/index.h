// The pieces of all colliders, as queries see them: where the last step left each, or where its transform
// puts it if no step has met it. Colliders that are off or invalid are left out. This is a cache, so no
// result may depend on the order of a search.
#pragma once

#include "sim/physics/broad/piece.h"
#include "tandem/types.h"

typedef struct tdi_Index tdi_Index;

// Brings the world's index up to date, from any thread that may read TD_COLLIDER; that is not checked. It is
// good until a collider or a tdi_BodyState changes. Null, with a message, if memory runs out.
const tdi_Index *tdi_index_of(const td_World *world);

// Goes after searches, which may have had to trace a tile map. False, with a message, if that failed.
bool tdi_index_check(const tdi_Index *index);

// A piece lasts until its visitor returns. Its `body` and `margin` mean nothing, and a part has the
// TDI_PIECE_DYNAMIC or TDI_PIECE_KINEMATIC of its root.

// Gives false to end the search.
typedef bool tdi_PieceVisitor(const tdi_Piece *piece, void *user);

// Visits at least the pieces whose bounds overlap these.
void tdi_index_overlap(const tdi_Index *index, tdi_Bounds bounds, tdi_PieceVisitor *visit, void *user);

// Gives the fraction of the path that is still of interest, ties included; below 0 ends the search.
typedef float tdi_NarrowingPieceVisitor(const tdi_Piece *piece, void *user);

// Visits at least the pieces that `bounds` meets on its way along `path`.
void tdi_index_cast(const tdi_Index *index, tdi_Bounds bounds, td_Vec2 path, tdi_NarrowingPieceVisitor *visit,
                    void *user);
