// Pieces that stay where they are from step to step. This is a cache: their places here are not state.
#pragma once

#include "sim/physics/broad/piece.h"
#include "sim/physics/broad/tree.h"

typedef struct tdi_Still {
    TDI_ROOM(tdi_Piece) pieces; // a free one has no entity
    TDI_ROOM(tdi_Bounds) bounds;
    TDI_ROOM(uint32_t) next; // the place, plus 1, of its collider's next piece or the next free one
    uint32_t end;            // above every place
    uint32_t first_free;     // plus 1
    int count, sensor_count;
    uint64_t version; // moves on with every change
    tdi_Tree *tree;   // its leaves are the places
} tdi_Still;

// Adds a piece to the list that `first` starts; 0 is the empty list.
bool tdi_still_add(tdi_Still *still, td_Allocator *allocator, const tdi_Piece *piece, uint32_t *first);
void tdi_still_remove(tdi_Still *still, uint32_t *first);
void tdi_still_clear(tdi_Still *still);
