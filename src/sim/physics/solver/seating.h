// Colours a group's contacts, or its joints, and deals them into batches.
//
// Each takes the first colour that neither of its bodies has yet, in the step's order, so the colours follow
// from an island's own state. Those with a fixed end come after all others, and so have the last word.
#pragma once

#include "sim/physics/solver/group.h"

typedef struct tdi_Colouring {
    uint32_t taken;       // a bit for each of the first colours
    uint32_t later, held; // how many it has beyond those, and among those for fixed ends
} tdi_Colouring;

typedef struct tdi_Seating {
    // Filled by the caller, in order. A slot from `dynamic_count` on is fixed.
    TDI_ROOM(tdi_Seat) guests;
    TDI_ROOM(uint32_t) keys; // each one's family
    uint32_t count;

    TDI_ROOM(tdi_Seat) seats;
    TDI_ROOM(uint32_t) colour_ends; // in batches
    uint32_t colour_count, batch_count;
    uint32_t free_count; // of the colours for two dynamic ends

    TDI_ROOM(tdi_Colouring) colourings;
    TDI_ROOM(uint32_t) places;
    TDI_ROOM(char) data; // of the batches
} tdi_Seating;

typedef struct tdi_SeatingPlan {
    uint32_t dynamic_count, families, lanes, lane_bytes;
} tdi_SeatingPlan;

// Unused lanes take new slots from `slot_count`, which it raises. False if memory runs out.
bool tdi_seating_arrange(tdi_Seating *seating, td_Allocator *allocator, tdi_SeatingPlan plan,
                         uint32_t *slot_count);
