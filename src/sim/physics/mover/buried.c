// A map stops a mover only at its outline, so one whose middle is within that is taken out first.
#include "sim/physics/mover/move.h"
#include "sim/physics/query/surface.h"

typedef struct Burial {
    const tdi_Move *move;
    td_Vec2 middle;
    const tdi_Entry *map; // of several, that with the lowest handle
} Burial;

static void note_map(const tdi_Entry *entry, void *user) {
    Burial *burial = user;
    const tdi_Move *move = burial->move;
    uint32_t flags;
    if (tdi_entry_is_map(entry) && (!burial->map || entry->entity < burial->map->entity) &&
        move->layer & entry->collider.mask && move->mask & entry->collider.layer &&
        !(entry->flags & TDI_PIECE_ONE_WAY) && tdi_entry_body(move->all->index, entry, &flags) &&
        tdi_map_burial(entry, burial->middle) > 0)
        burial->map = entry;
}

void tdi_move_unbury(tdi_Move *move) {
    Burial burial = {move, td_vec2_add(move->origin, td_vec2_add(move->at, move->shape.position))};
    const tdi_Region region = {{burial.middle, burial.middle}};
    tdi_index_search(move->all->index, &region, note_map, &burial);
    td_Found out;
    if (burial.map &&
        tdi_surface_gap(move->all->world, burial.map, &(tdi_Convex){burial.middle, {1, 0}}, &region, &out))
        move->at = tdi_along(move->at, out.normal, move->skin - out.distance);
}
