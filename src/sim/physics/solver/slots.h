// Moving a group's slots to and from the lanes of a batch, for kernels.
#pragma once

#include "base/simd/lanes.h"
#include "sim/physics/solver/group.h"

typedef struct tdi_Triples {
    tdi_Floats x, y, angle;
} tdi_Triples;

TDI_LANE_FUNCTION tdi_Triples tdi_slots_load(const tdi_Triple *slots, const uint32_t places[TDI_LANES]) {
    const void *rows[TDI_LANES];
    for (int lane = 0; lane < TDI_LANES; lane++)
        rows[lane] = slots + places[lane];
    tdi_Floats members[4];
    tdi_gather_members(rows, members);
    return (tdi_Triples){members[0], members[1], members[2]};
}

// It leaves some copy of another member in `spare`.
TDI_LANE_FUNCTION void tdi_slots_store(tdi_Triple *slots, const uint32_t places[TDI_LANES],
                                       tdi_Triples values) {
    void *rows[TDI_LANES];
    for (int lane = 0; lane < TDI_LANES; lane++)
        rows[lane] = slots + places[lane];
    tdi_scatter_members(rows, (tdi_Floats[4]){values.x, values.y, values.angle, values.angle});
}
