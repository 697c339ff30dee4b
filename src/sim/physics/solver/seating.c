#include "sim/physics/solver/seating.h"

#define MASKED_COLOURS 32
#define HELD (UINT32_C(1) << 31) // in a key, until the number of the other colours is known

// Turns each family into a key, and gives the number of colours for two dynamic ends.
static uint32_t colour(tdi_Seating *seating, tdi_SeatingPlan plan) {
    tdi_Colouring *colourings = seating->colourings.at;
    uint32_t *keys = seating->keys.at, free_count = 0, held_count = 0;
    memset(colourings, 0, plan.dynamic_count * sizeof *colourings);
    for (uint32_t i = 0; i < seating->count; i++) {
        const tdi_Seat guest = seating->guests.at[i];
        if (guest.a >= plan.dynamic_count || guest.b >= plan.dynamic_count) {
            const uint32_t chosen = colourings[guest.a < guest.b ? guest.a : guest.b].held++;
            held_count = chosen < held_count ? held_count : chosen + 1;
            keys[i] += HELD + chosen * plan.families;
            continue;
        }
        tdi_Colouring *a = &colourings[guest.a], *b = &colourings[guest.b];
        const uint32_t open = ~(a->taken | b->taken);
        uint32_t chosen;
        if (TD_LIKELY(open)) {
            chosen = (uint32_t)__builtin_ctz(open);
            a->taken |= open & -open;
            b->taken |= open & -open;
        } else {
            a->later = b->later = (a->later > b->later ? a->later : b->later) + 1;
            chosen = MASKED_COLOURS - 1 + a->later;
        }
        free_count = chosen < free_count ? free_count : chosen + 1;
        keys[i] += chosen * plan.families;
    }
    seating->colour_count = free_count + held_count;
    seating->free_count = free_count;
    return free_count;
}

bool tdi_seating_arrange(tdi_Seating *seating, td_Allocator *allocator, tdi_SeatingPlan plan,
                         uint32_t *slot_count) {
    seating->colour_count = seating->free_count = seating->batch_count = 0;
    if (!seating->count)
        return true;
    if (!TDI_ROOM_FOR(seating->colourings, allocator, plan.dynamic_count))
        return false;
    const uint32_t first_held = colour(seating, plan) * plan.families,
                   key_count = seating->colour_count * plan.families;
    if (!TDI_ROOM_FOR(seating->places, allocator, key_count) ||
        !TDI_ROOM_FOR(seating->colour_ends, allocator, seating->colour_count))
        return false;
    uint32_t *places = seating->places.at, *keys = seating->keys.at;
    memset(places, 0, key_count * sizeof *places);
    for (uint32_t i = 0; i < seating->count; i++) {
        keys[i] = keys[i] & HELD ? keys[i] - HELD + first_held : keys[i];
        places[keys[i]]++;
    }
    for (uint32_t key = 0; key < key_count; key++) {
        const uint32_t size = places[key];
        places[key] = seating->batch_count * plan.lanes;
        seating->batch_count += (size + plan.lanes - 1) / plan.lanes;
        seating->colour_ends.at[key / plan.families] = seating->batch_count;
    }
    const size_t seat_count = (size_t)seating->batch_count * plan.lanes;
    if (!TDI_ROOM_FOR(seating->seats, allocator, seat_count) ||
        !TDI_ROOM_FOR(seating->data, allocator, seat_count * plan.lane_bytes))
        return false;
    tdi_Seat *seats = seating->seats.at;
    for (uint32_t i = 0; i < seating->count; i++)
        seats[places[keys[i]]++] = seating->guests.at[i];
    for (uint32_t key = 0; key < key_count; key++) {
        if (places[key] % plan.lanes == 0)
            continue;
        for (uint32_t place = places[key]; place % plan.lanes; place++)
            seats[place] = (tdi_Seat){-1, *slot_count, *slot_count};
        ++*slot_count;
    }
    return true;
}
