// Spawning, despawning, adding and removing. Rows stay contiguous: the last one fills any hole.
#include "sim/store/store.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

// memcpy for a component, without a call for the usual sizes.
ALWAYS_INLINE void copy_component(char *to, const char *from, size_t size) {
    if (size - 8 <= 8) {
        memcpy(to, from, 8);
        memcpy(to + size - 8, from + size - 8, 8);
    } else if (size - 16 <= 16) {
        memcpy(to, from, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    } else if (size == 4) {
        memcpy(to, from, 4);
    } else if (size) {
        memcpy(to, from, size);
    }
}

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
    uint32_t first = table->count, row = first, end = first + count, place = table->index;
    int64_t slots_needed = (int64_t)store->slot_count + count;
    if (slots_needed > store->slot_capacity) {
        int reusable = 0;
        for (uint32_t i = store->first_free; i != NO_SLOT && reusable < count;
             i = tdi_slot_row(store->slots[i]))
            reusable++;
        slots_needed -= reusable;
    }
    if (!tdi_store_admit(store, count) || !tdi_store_reserve_slots(store, slots_needed) ||
        !tdi_table_append(store, table, count, values))
        return false;

    Slot *slots = store->slots;
    td_Entity *handles = table->entities;
    uint32_t index = store->first_free;
    for (; row < end && index != NO_SLOT; row++) {
        Slot dead = slots[index];
        slots[index] = tdi_slot(tdi_slot_generation(dead), place, row);
        handles[row] = tdi_handle(index, tdi_slot_generation(dead));
        index = tdi_slot_row(dead);
    }
    store->first_free = index;
    for (index = store->slot_count; row < end; row++, index++) {
        slots[index] = tdi_slot(1, place, row);
        handles[row] = tdi_handle(index, 1);
    }
    store->slot_count = index;
    store->alive += count;
    if (entities && count)
        memcpy(entities, handles + first, count * sizeof *entities);
    return true;
}

td_Entity tdi_store_spawn_one(Store *store, Table *table, const void *const *values) {
    uint32_t row = table->count, index = store->first_free, generation = 1;
    if (TD_UNLIKELY(table->owns || table->count == table->capacity || store->alive >= store->max_alive ||
                    (index == NO_SLOT && (int)store->slot_count == store->slot_capacity))) {
        td_Entity entity;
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
        copy_component(column->data + (size_t)row * column->size, value, column->size);
    }
    return tdi_handle(index, generation);
}

// Moves the last row over one whose values have ended or moved away.
ALWAYS_INLINE void close_row(Store *store, Table *table, size_t row) {
    size_t last = --table->count;
    table->stamp = store->structure = ++store->clock;
    if (row == last)
        return;
    td_Entity moved = table->entities[row] = table->entities[last];
    store->slots[tdi_handle_index(moved)] =
        tdi_slot(tdi_handle_generation(moved), table->index, (uint32_t)row);
    for (const Column *column = table->columns + table->column_count; column > table->columns; column--) {
        size_t size = column->size;
        copy_component(column->data + row * size, column->data + last * size, size);
    }
}

void tdi_store_despawn(Store *store, uint32_t index) {
    Slot slot = store->slots[index];
    Table *table = tdi_store_table_of(store, slot);
    for (int i = 1; TD_UNLIKELY(table->owns) && i <= table->column_count; i++)
        tdi_value_destroy(table->columns[i].type, tdi_column_at(&table->columns[i], tdi_slot_row(slot)));
    if (TD_LIKELY(tdi_slot_generation(slot) < MAX_GENERATION)) {
        store->slots[index] = tdi_slot(tdi_slot_generation(slot) + 1, 0, store->first_free);
        store->first_free = index;
    } else {
        store->slots[index] = 0;
    }
    store->alive--;
    close_row(store, table, tdi_slot_row(slot));
}

// The table with the type toggled, with room for one more row.
ALWAYS_INLINE Table *destination(Store *store, Table *from, const TypeInfo *type, const void **follow) {
    int known = TD_LIKELY(type->id < from->toggled_end) ? from->toggled[type->id] : 0;
    Table *to = TD_LIKELY(known) ? store->tables[known] : tdi_table_find_toggled(store, from, type);
    if (TD_UNLIKELY(!to) || TD_LIKELY(to->count < to->capacity))
        return to;
    return tdi_table_reserve(store, to, to->count + 1, follow) ? to : NULL;
}

// Moves an entity to the end of another table, with the components that both have. `fewer` is the one of the
// two whose components the other has too.
ALWAYS_INLINE void move_row(Store *store, uint32_t index, Table *from, Table *to, bool adding) {
    Slot slot = store->slots[index];
    size_t old_row = tdi_slot_row(slot), row = to->count++;
    const Table *fewer = adding ? from : to, *more = adding ? to : from;
    const uint8_t *place_in_more = more->column_of;
    for (const Column *column = fewer->columns + fewer->column_count; column > fewer->columns; column--) {
        size_t size = column->size;
        char *mine = column->data, *other = more->columns[place_in_more[column->id]].data;
        copy_component((adding ? other : mine) + row * size, (adding ? mine : other) + old_row * size, size);
    }
    to->entities[row] = tdi_handle(index, tdi_slot_generation(slot));
    store->slots[index] = tdi_slot(tdi_slot_generation(slot), to->index, (uint32_t)row);
    close_row(store, from, old_row);
    to->stamp = store->clock;
}

// Fills the columns that the engine adds along with `type`. They hold no collections.
static void fill_derived(Store *store, const Table *from, const Table *to, const TypeInfo *type) {
    for (int i = 1; i <= to->column_count; i++)
        if (to->columns[i].type != type && !tdi_table_place(from, to->columns[i].id))
            fill(store, &to->columns[i], to->count, 1, NULL);
}

static bool replace(Store *store, uint32_t index, const TypeInfo *type, const void *value) {
    td_Entity entity = tdi_handle(index, tdi_slot_generation(store->slots[index]));
    return tdi_value_replace(store->collections, type, tdi_store_get(store, entity, type->id), value) &&
           tdi_store_get_mut(store, entity, type->id);
}

bool tdi_store_add(Store *store, uint32_t index, const TypeInfo *type, const void *value) {
    Table *from = tdi_store_table_of(store, store->slots[index]);
    value = value ? value : type->initial;
    if (tdi_table_place(from, type->id))
        return replace(store, index, type, value);
    Table *to = destination(store, from, type, &value);
    if (TD_UNLIKELY(!to))
        return false;
    char *place = to->columns[to->column_of[type->id]].data + (size_t)to->count * type->size;
    if (TD_LIKELY(!type->owns))
        copy_component(place, value, type->size);
    else if (!tdi_value_construct(store->collections, type, place, value))
        return false;
    if (TD_UNLIKELY(to->column_count > from->column_count + 1))
        fill_derived(store, from, to, type);
    move_row(store, index, from, to, true);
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
    if (TD_UNLIKELY(type->owns))
        tdi_value_destroy(type, tdi_column_at(&from->columns[place], tdi_slot_row(slot)));
    move_row(store, index, from, to, false);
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
