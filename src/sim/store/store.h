// All the state of a world: entity slots, tables of components, and singletons. The live world, every
// snapshot and the past are each a Store, and number their tables alike.
//
// Everything carries a stamp from the live store's clock, which moves on with every copy. Equal stamps mean
// equal contents, so a copy skips what has not been written since.
#pragma once

#include "base/core/assert.h"
#include "base/platform/atomic.h"
#include "sim/types/handle.h"
#include "sim/types/value.h"

#include <string.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef struct Column {
    char *data; // null where the store does not hold the type
    uint32_t size;
    td_Type id;
    const TypeInfo *type;
    _Atomic uint64_t stamp;
} Column;

#define RECENT_HOLES 64

// The entities that have exactly these components.
typedef struct Table {
    int count, capacity;
    td_Entity *entities;
    uint8_t *column_of; // by type: its place in `columns`, or 0
    uint16_t *toggled;  // by type: the table with it added or removed, or 0 if not yet known
    td_Type column_of_end, toggled_end;
    uint64_t stamp; // of which entities are in which rows
    int index, column_count;
    bool owns;    // a component holds collections
    bool tracked; // a component tracks changes
    bool related; // it has TD_PARENT or TD_CHILDREN
    // So that a cache can follow a few changes without a scan: how many rows have left, and in a ring the
    // last of them. A copy into the table counts as more than the ring holds.
    uint64_t departures;
    uint32_t holes[RECENT_HOLES];
    Column columns[]; // from 1, by name, between two blanks; the first stands for any absent component
} Table;

// Row in bits 0 to 27, table in 28 to 43, generation in 44 to 63. A dead slot is in table 0, and its row
// is the next free slot. One whose generations have run out has generation 0, and is never used again.
typedef uint64_t Slot;

#define ROW_BITS 28
#define TABLE_BITS 16
#define PLACE_MASK ((UINT64_C(1) << (TABLE_BITS + ROW_BITS)) - 1)
#define NO_SLOT ((UINT32_C(1) << ROW_BITS) - 1)
#define MAX_TABLES 65535
#define MAX_COLUMNS 255
#define EMPTY_TABLE 1 // of entities without components

// The bits of a tracked component's marks above those of its observers.
#define MARK_RECENT (UINT32_C(1) << 31)  // changed since the tick before the latest one ended
#define MARK_OUTSIDE (UINT32_C(1) << 30) // changed since the latest one ended

// An add or a remove that needs nothing but copying. They come in runs, and knowing the tables beforehand
// lets the processor start on one before it has finished the last.
typedef struct Move {
    td_Type type; // 0 for none
    uint32_t from_index;
    Table *from, *to;
    const Column *added;
} Move;

typedef struct RemovalLog RemovalLog;

typedef struct Store {
    Slot *slots;
    Table **tables;
    uint32_t slot_count, first_free;
    int slot_capacity, alive, max_alive;
    int retired; // slots whose generations have run out
    int table_count, table_capacity;
    uint16_t *order; // every table but 0, by component names
    Column *singletons;
    int singleton_count, singleton_capacity;
    uint64_t clock;
    uint64_t structure; // the stamp of the slots
    uint32_t new_marks; // what a change sets a component's marks to
    bool is_copy;       // it is only ever captured into
    Move last_add, last_remove;
    RemovalLog *removals; // of the live store, while a past wants any
    const Schema *schema;
    const uint8_t *held; // by type: not 0 for those whose values it keeps; null for all
    td_Allocator *allocator, *collections;
} Store;

bool tdi_store_init(Store *store, const Schema *schema, td_Allocator *allocator, td_Allocator *collections);

// Also for a zeroed store, or one whose initialisation failed.
void tdi_store_free(Store *store);

// Gives singletons that the schema has gained their defaults.
bool tdi_store_add_singletons(Store *store);

// Gives `to` the tables that only `from` has so far, empty.
bool tdi_store_mirror_tables(Store *to, const Store *from);

// Make one store equal to another. After a failure it holds nothing of use, but can be copied to again.
bool tdi_store_capture(Store *copy, Store *live);
bool tdi_store_restore(Store *live, const Store *copy);

bool tdi_store_reserve_slots(Store *store, int64_t count);

// Checks that `count` more entities may live.
bool tdi_store_admit(const Store *store, int count);

// The table for these components, in any order, with those that the engine adds to them. Null on failure.
Table *tdi_store_table(Store *store, const TypeInfo *const *types, int count);

// Works out `toggled`.
Table *tdi_table_find_toggled(Store *store, Table *table, const TypeInfo *type);

// Makes room for `count` rows. If `follow` is not null and points into the table, it is moved along.
bool tdi_table_reserve(Store *store, Table *table, int count, const void **follow);

// Appends rows with `values`, one for each column from 1, where null is the default. No slots are touched.
bool tdi_table_append(Store *store, Table *table, int count, const void *const *values);

// The changes to entities. Those that take a slot's index need it to be alive, and know nothing of parents.
bool tdi_store_spawn(Store *store, Table *table, const void *const *values, int count, td_Entity *entities);
td_Entity tdi_store_spawn_one(Store *store, Table *table, const void *const *values);
void tdi_store_despawn(Store *store, uint32_t index);
bool tdi_store_add(Store *store, uint32_t index, const TypeInfo *type, const void *value);
bool tdi_store_remove(Store *store, uint32_t index, const TypeInfo *type);

// Grows an array of `size`-byte items to hold `count`, keeping `used`.
bool tdi_reserve(td_Allocator *allocator, void *items_pointer, int *capacity, int used, int count,
                 size_t size);
void tdi_unreserve(td_Allocator *allocator, void *items, int capacity, size_t size);

static inline Slot tdi_slot(uint32_t generation, uint32_t table, uint32_t row) {
    return (uint64_t)generation << (TABLE_BITS + ROW_BITS) | (uint64_t)table << ROW_BITS | row;
}

static inline uint32_t tdi_slot_generation(Slot slot) {
    return (uint32_t)(slot >> (TABLE_BITS + ROW_BITS));
}

static inline uint32_t tdi_slot_table(Slot slot) {
    return (uint16_t)(slot >> ROW_BITS);
}

static inline uint32_t tdi_slot_row(Slot slot) {
    return (uint32_t)slot & NO_SLOT;
}

// A slot in table 0 for a handle that is null, dead or provisional.
static inline Slot tdi_store_slot(const Store *store, td_Entity entity) {
    uint32_t index = tdi_handle_index(entity);
    if (TD_UNLIKELY(index >= store->slot_count))
        return 0;
    Slot slot = store->slots[index];
    return TD_LIKELY(tdi_slot_generation(slot) == tdi_handle_generation(entity)) ? slot : 0;
}

static inline bool tdi_store_alive(const Store *store, td_Entity entity) {
    return tdi_slot_table(tdi_store_slot(store, entity)) != 0;
}

static inline Table *tdi_store_table_of(const Store *store, Slot slot) {
    return store->tables[tdi_slot_table(slot)];
}

static inline int tdi_table_place(const Table *table, td_Type type) {
    return TD_LIKELY(type < table->column_of_end) ? table->column_of[type] : 0;
}

static inline Column *tdi_table_column(const Table *table, td_Type type) {
    return (Column *)&table->columns[tdi_table_place(table, type)];
}

static inline void *tdi_column_at(const Column *column, size_t row) {
    return TD_LIKELY(column->data) ? column->data + row * column->size : NULL;
}

static inline void *tdi_store_get(const Store *store, td_Entity entity, td_Type type) {
    Slot slot = tdi_store_slot(store, entity);
    return tdi_column_at(tdi_table_column(tdi_store_table_of(store, slot), type), tdi_slot_row(slot));
}

// Goes with every write to a column or singleton. Several threads may do it at once.
static inline void tdi_column_touch(const Store *store, Column *column) {
    atomic_store_explicit(&column->stamp, store->clock, memory_order_relaxed);
}

// The marks of a tracked component. Observers on several threads clear their own bits at once.
static inline _Atomic uint32_t *tdi_table_marks(const Table *table, const TypeInfo *type) {
    return (_Atomic uint32_t *)tdi_table_column(table, type->marks->id)->data;
}

// Like tdi_store_get(), and counts as a change.
void *tdi_store_get_mut(const Store *store, td_Entity entity, td_Type type);

static inline const void *tdi_store_singleton(const Store *store, const TypeInfo *type) {
    return store->singletons[type->index].data;
}

static inline void *tdi_store_singleton_mut(const Store *store, const TypeInfo *type) {
    tdi_column_touch(store, &store->singletons[type->index]);
    return store->singletons[type->index].data;
}
