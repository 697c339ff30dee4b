// Spawning, despawning, adding and removing. Rows stay contiguous: the last one fills any hole.
#include "sim/store/move.h"
#include "sim/store/removals.h"

static const void *default_of(const Store *store, const TypeInfo *type) {
    return type->observers ? &store->new_marks : type->initial;
}

static bool fill(Store *store, const Column *column, int first, int count, const void *value) {
    size_t size = column->size;
    char *start = tdi_column_at(column, first);
    value = value ? value : default_of(store, column->type);
    for (int i = 0; column->type->owns && i < count; i++) {
        if (!tdi_value_construct(store->collections, column->type, start + i * size, value)) {
            tdi_values_destroy(column->type, start, i);
            return false;
        }
    }
    if (column->type->owns || !size)
        return true;
    // Repeats what is done so far, in pieces that stay in the cache.
    memcpy(start, value, size);
    for (size_t done = 1, piece = 1; done < (size_t)count; done += piece) {
        piece = done * size <= 4096 ? done : piece;
        piece = piece < count - done ? piece : count - done;
        memcpy(start + done * size, start, piece * size);
    }
    return true;
}

bool tdi_table_append(Store *store, Table *table, int count, const void *const *values) {
    if (!count)
        return true;
    if (!tdi_table_reserve(store, table, table->count + count, NULL))
        return false;
    for (int i = 1; i <= table->column_count; i++) {
        if (!fill(store, &table->columns[i], table->count, count, values[i])) {
            while (--i > 0)
                tdi_values_destroy(table->columns[i].type, tdi_column_at(&table->columns[i], table->count),
                                   count);
            return false;
        }
    }
    table->count += count;
    table->stamp = store->structure = ++store->clock;
    return true;
}

bool tdi_store_spawn(Store *store, Table *table, const void *const *values, int count, td_Entity *entities) {
    if (!count)
        return true;
    uint32_t first = table->count, row = first, end = first + count, place = table->index;
    // Free slots are used first, and the table of slots grows only by what they leave.
    int64_t slots_needed = (int64_t)store->alive + store->retired + count;
    if (!tdi_store_admit(store, count) || !tdi_store_reserve_slots(store, slots_needed) ||
        !tdi_table_append(store, table, count, values))
        return false;

    Slot *slots = store->slots;
    td_Entity *handles = table->entities;
    // Writing the caller's copy in the same pass saves reading them all again.
    td_Entity *copies = entities ? entities : handles + first;
    uint32_t index = store->first_free;
    for (; row < end && index != NO_SLOT; row++) {
        Slot dead = slots[index];
        slots[index] = tdi_slot(tdi_slot_generation(dead), place, row);
        handles[row] = copies[row - first] = tdi_handle(index, tdi_slot_generation(dead));
        index = tdi_slot_row(dead);
    }
    store->first_free = index;
    for (index = store->slot_count; row < end; row++, index++) {
        slots[index] = tdi_slot(1, place, row);
        handles[row] = copies[row - first] = tdi_handle(index, 1);
    }
    store->slot_count = index;
    store->alive += count;
    return true;
}

td_Entity tdi_store_spawn_one(Store *store, Table *table, const void *const *values) {
    uint32_t row = table->count, index = store->first_free, generation = 1;
    if (TD_UNLIKELY(table->owns || table->count == table->capacity || store->alive >= store->max_alive ||
                    (index == NO_SLOT && (int)store->slot_count == store->slot_capacity))) {
        td_Entity entity = 0;
        return tdi_store_spawn(store, table, values, 1, &entity) ? entity : 0;
    }
    if (index == NO_SLOT) {
        index = store->slot_count++;
    } else {
        generation = tdi_slot_generation(store->slots[index]);
        store->first_free = tdi_slot_row(store->slots[index]);
    }
    store->slots[index] = tdi_slot(generation, table->index, row);
    store->alive++;
    table->entities[row] = tdi_handle(index, generation);
    table->count++;
    table->stamp = store->structure = ++store->clock;
    for (int i = table->column_count; i > 0; i--) {
        const Column *column = &table->columns[i];
        const void *value = TD_LIKELY(values[i]) ? values[i] : default_of(store, column->type);
        tdi_copy_component(column->data + (size_t)row * column->size, value, column->size);
    }
    return tdi_handle(index, generation);
}

void tdi_store_despawn(Store *store, uint32_t index) {
    Slot slot = store->slots[index];
    Table *table = tdi_store_table_of(store, slot);
    if (TD_UNLIKELY(store->removals))
        tdi_removals_note(store, table, NULL, tdi_slot_row(slot));
    size_t row = tdi_slot_row(slot), last = (unsigned)--table->count;
    for (int i = 1; TD_UNLIKELY(table->owns) && i <= table->column_count; i++)
        tdi_value_destroy(table->columns[i].type, tdi_column_at(&table->columns[i], row));
    table->stamp = store->structure = ++store->clock;
    store->alive--;
    tdi_hand_over_row(store->slots, table, slot, last);
    if (TD_LIKELY(tdi_slot_generation(slot) < MAX_GENERATION)) {
        store->slots[index] = tdi_slot(tdi_slot_generation(slot) + 1, 0, store->first_free);
        store->first_free = index;
    } else {
        store->slots[index] = 0;
        store->retired++;
    }
    for (const Column *column = table->columns + table->column_count; column > table->columns; column--) {
        size_t size = column->size;
        tdi_copy_component(column->data + row * size, column->data + last * size, size);
    }
}

// The table with the type toggled, with room for one more row.
ALWAYS_INLINE Table *destination(Store *store, Table *from, const TypeInfo *type, const void **follow) {
    int known = TD_LIKELY(type->id < from->toggled_end) ? from->toggled[type->id] : 0;
    Table *to = TD_LIKELY(known) ? store->tables[known] : tdi_table_find_toggled(store, from, type);
    if (TD_UNLIKELY(!to) || TD_LIKELY(to->count < to->capacity))
        return to;
    return tdi_table_reserve(store, to, to->count + 1, follow) ? to : NULL;
}

// Whether bytes are all that there is to the move: no check, no collection, no column that comes along, and
// no parent or child.
static bool is_repeatable(const Table *fewer, const Table *more, const TypeInfo *type) {
    return !type->owns && !type->has_limits && !more->related &&
           more->column_count == fewer->column_count + 1;
}

// Fills the columns that the engine adds along with `type`. They hold no collections.
static void fill_derived(Store *store, const Table *from, const Table *to, const TypeInfo *type) {
    for (int i = 1; i <= to->column_count; i++)
        if (to->columns[i].type != type && !tdi_table_place(from, to->columns[i].id))
            fill(store, &to->columns[i], to->count, 1, NULL);
}

static bool replace(Store *store, td_Entity entity, const TypeInfo *type, const void *value) {
    return tdi_value_replace(store->collections, type, tdi_store_get(store, entity, type->id), value) &&
           tdi_store_get_mut(store, entity, type->id);
}

bool tdi_store_add(Store *store, uint32_t index, const TypeInfo *type, const void *value) {
    Slot slot = store->slots[index];
    td_Entity entity = tdi_handle(index, tdi_slot_generation(slot));
    Table *from = tdi_store_table_of(store, slot);
    value = value ? value : type->initial;
    if (tdi_table_place(from, type->id))
        return replace(store, entity, type, value);
    Table *to = destination(store, from, type, &value);
    if (TD_UNLIKELY(!to))
        return false;
    const Column *added = &to->columns[to->column_of[type->id]];
    char *place = added->data + (size_t)to->count * type->size;
    if (TD_LIKELY(!type->owns))
        tdi_copy_component(place, value, type->size);
    else if (!tdi_value_construct(store->collections, type, place, value))
        return false;
    if (TD_LIKELY(is_repeatable(from, to, type)))
        store->last_add = (Move){type->id, from->index, from, to, added};
    else
        fill_derived(store, from, to, type);
    tdi_move_row(store, entity, slot, from, to, true);
    return true;
}

bool tdi_store_remove(Store *store, uint32_t index, const TypeInfo *type) {
    Slot slot = store->slots[index];
    Table *from = tdi_store_table_of(store, slot);
    int place = tdi_table_place(from, type->id);
    if (!place)
        return true;
    Table *to = destination(store, from, type, NULL);
    if (TD_UNLIKELY(!to))
        return false;
    if (TD_UNLIKELY(store->removals))
        tdi_removals_note(store, from, to, tdi_slot_row(slot));
    if (TD_LIKELY(!store->removals && is_repeatable(to, from, type)))
        store->last_remove = (Move){type->id, from->index, from, to};
    else
        tdi_value_destroy(type, tdi_column_at(&from->columns[place], tdi_slot_row(slot)));
    tdi_move_row(store, tdi_handle(index, tdi_slot_generation(slot)), slot, from, to, false);
    return true;
}

void *tdi_store_get_mut(const Store *store, td_Entity entity, td_Type type) {
    Slot slot = tdi_store_slot(store, entity);
    const Table *table = tdi_store_table_of(store, slot);
    Column *column = tdi_table_column(table, type);
    if (!column->type)
        return NULL;
    tdi_column_touch(store, column);
    if (column->type->marks) {
        tdi_column_touch(store, tdi_table_column(table, column->type->marks->id));
        atomic_store_explicit(tdi_table_marks(table, column->type) + tdi_slot_row(slot), store->new_marks,
                              memory_order_relaxed);
    }
    return tdi_column_at(column, tdi_slot_row(slot));
}
