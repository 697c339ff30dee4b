// Moving a row to another table. It is inline, and calls nothing, so that td_add() and td_remove() can repeat
// their last move without leaving their own frames.
#pragma once

#include "sim/store/store.h"

ALWAYS_INLINE void tdi_copy_piece(char *to, const char *from, size_t size) {
    char piece[16];
    memcpy(piece, from, size);
    memcpy(to, piece, size);
}

// Copies a component's bytes to a place that is either apart from them or the very same.
ALWAYS_INLINE void tdi_copy_component(char *to, const char *from, size_t size) {
    if (TD_LIKELY(size == 8)) {
        tdi_copy_piece(to, from, 8);
    } else if (size >= 16) {
        for (size_t done = 0; done < size - 16; done += 16)
            tdi_copy_piece(to + done, from + done, 16);
        tdi_copy_piece(to + size - 16, from + size - 16, 16);
    } else if (size > 8) {
        tdi_copy_piece(to, from, 8);
        tdi_copy_piece(to + size - 8, from + size - 8, 8);
    } else if (size >= 4) {
        tdi_copy_piece(to, from, 4);
        tdi_copy_piece(to + size - 4, from + size - 4, 4);
    } else if (size) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

// Gives a table's last entity the row of one that leaves, which may be itself. The caller moves the values,
// and then writes the slot of the one that leaves.
ALWAYS_INLINE void tdi_hand_over_row(Slot *slots, Table *table, Slot leaving, size_t last) {
    table->holes[table->departures++ % RECENT_HOLES] = tdi_slot_row(leaving);
    td_Entity moved = table->entities[last];
    table->entities[tdi_slot_row(leaving)] = moved;
    slots[tdi_handle_index(moved)] = tdi_slot(tdi_handle_generation(moved), 0, 0) | (leaving & PLACE_MASK);
}

// The rows that a move touches.
typedef struct Rows {
    size_t hole, last; // in the table that is left
    size_t end;        // of the one that is joined
} Rows;

ALWAYS_INLINE void tdi_move_value(char *from, const Column *target, Rows rows, size_t size) {
    tdi_copy_component(target->data + rows.end * size, from + rows.hole * size, size);
    tdi_copy_component(from + rows.hole * size, from + rows.last * size, size);
}

// Moves an entity to the end of a table that has room, with the components that both tables have.
ALWAYS_INLINE void tdi_move_row(Store *store, td_Entity entity, Slot slot, Table *from, Table *to,
                                bool adding) {
    Rows rows = {tdi_slot_row(slot), (unsigned)--from->count, (unsigned)to->count++};
    from->stamp = to->stamp = store->structure = ++store->clock;
    Slot *slots = store->slots;
    tdi_hand_over_row(slots, from, slot, rows.last);
    slots[tdi_handle_index(entity)] = (slot & ~PLACE_MASK) | tdi_slot(0, to->index, (uint32_t)rows.end);
    to->entities[rows.end] = entity;

    // Both have their columns in the same order, and one has all those of the other.
    const Column *target = to->columns + 1;
    for (const Column *source = from->columns + 1; source->id; source++) {
        size_t size = source->size;
        while (adding && TD_UNLIKELY(target->id != source->id))
            target++;
        if (!adding && target->id != source->id)
            tdi_copy_component(source->data + rows.hole * size, source->data + rows.last * size, size);
        else if (TD_LIKELY(size == 8))
            tdi_move_value(source->data, target++, rows, 8);
        else
            tdi_move_value(source->data, target++, rows, size);
    }
}

// The next two repeat the store's last add or remove, if it was of this type and from this entity's table.
// Otherwise they do nothing and return false.

ALWAYS_INLINE bool tdi_move_applies(const Store *store, const Move *move, td_Entity entity, td_Type type) {
    if (TD_UNLIKELY(move->type != type) || TD_UNLIKELY(tdi_handle_index(entity) >= store->slot_count))
        return false;
    // The generation and the table, in one comparison.
    uint64_t expected = (uint64_t)tdi_handle_generation(entity) << TABLE_BITS | move->from_index;
    return TD_LIKELY(store->slots[tdi_handle_index(entity)] >> ROW_BITS == expected) &&
           TD_LIKELY(move->to->count < move->to->capacity);
}

ALWAYS_INLINE bool tdi_store_repeat_add(Store *store, td_Entity entity, td_Type type, const void *value) {
    const Move *move = &store->last_add;
    if (!tdi_move_applies(store, move, entity, type))
        return false;
    Slot slot = store->slots[tdi_handle_index(entity)];
    Table *from = move->from, *to = move->to;
    const Column *added = move->added;
    tdi_copy_component(added->data + (size_t)to->count * added->size, value ? value : added->type->initial,
                       added->size);
    tdi_move_row(store, entity, slot, from, to, true);
    return true;
}

ALWAYS_INLINE bool tdi_store_repeat_remove(Store *store, td_Entity entity, td_Type type) {
    const Move *move = &store->last_remove;
    if (!tdi_move_applies(store, move, entity, type))
        return false;
    Slot slot = store->slots[tdi_handle_index(entity)];
    tdi_move_row(store, entity, slot, move->from, move->to, false);
    return true;
}
