#include "sim/physics/broad/still.h"

bool tdi_still_add(tdi_Still *still, td_Allocator *allocator, const tdi_Piece *piece, uint32_t *first) {
    const uint32_t place = still->first_free ? still->first_free - 1 : still->end;
    const tdi_Bounds bounds = tdi_convex_bounds(&piece->convex, piece->margin);
    if (!TDI_ROOM_FOR(still->pieces, allocator, place) || !TDI_ROOM_FOR(still->bounds, allocator, place) ||
        !TDI_ROOM_FOR(still->next, allocator, place) || !tdi_tree_put(still->tree, place, bounds))
        return false;
    if (still->first_free)
        still->first_free = still->next.at[place];
    else
        still->end++;
    still->pieces.at[place] = *piece;
    still->bounds.at[place] = bounds;
    still->next.at[place] = *first;
    *first = place + 1;
    still->count++;
    still->sensor_count += (piece->flags & TDI_PIECE_SENSOR) != 0;
    still->version++;
    return true;
}

void tdi_still_remove(tdi_Still *still, uint32_t *first) {
    while (*first) {
        const uint32_t place = *first - 1;
        tdi_tree_remove(still->tree, place);
        still->pieces.at[place].entity = 0;
        *first = still->next.at[place];
        still->next.at[place] = still->first_free;
        still->first_free = place + 1;
        still->count--;
        still->sensor_count -= (still->pieces.at[place].flags & TDI_PIECE_SENSOR) != 0;
        still->version++;
    }
}

void tdi_still_clear(tdi_Still *still) {
    tdi_tree_clear(still->tree);
    still->end = still->first_free = 0;
    still->count = still->sensor_count = 0;
    still->version++;
}
