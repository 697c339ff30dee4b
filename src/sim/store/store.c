// The life of a store, and copying one to another.
#include "sim/store/store.h"
#include "sim/store/table.h"

#define ARRAY_ALIGNMENT 64

static bool regrow(td_Allocator *allocator, void *items_pointer, int *capacity, int used, int grown,
                   size_t size) {
    void *old, *items = td_allocate(allocator, grown * size, ARRAY_ALIGNMENT);
    if (!items)
        return false;
    memcpy(&old, items_pointer, sizeof old);
    if (used)
        memcpy(items, old, used * size);
    tdi_unreserve(allocator, old, *capacity, size);
    memcpy(items_pointer, &items, sizeof items);
    *capacity = grown;
    return true;
}

bool tdi_reserve(td_Allocator *allocator, void *items_pointer, int *capacity, int used, int count,
                 size_t size) {
    if (count <= *capacity)
        return true;
    int grown = *capacity ? *capacity : 16;
    while (grown < count)
        grown *= 2;
    return regrow(allocator, items_pointer, capacity, used, grown, size);
}

void tdi_unreserve(td_Allocator *allocator, void *items, int capacity, size_t size) {
    if (items)
        td_release(allocator, items, capacity * size, ARRAY_ALIGNMENT);
}

bool tdi_store_init(Store *store, const Schema *schema, td_Allocator *allocator, td_Allocator *collections) {
    *store = (Store){.first_free = NO_SLOT,
                     .clock = 2,
                     .structure = 1,
                     .new_marks = UINT32_MAX,
                     .schema = schema,
                     .allocator = allocator,
                     .collections = collections};
    while (store->table_count <= EMPTY_TABLE)
        if (!tdi_table_create(store, NULL, 0))
            return false;
    return true;
}

void tdi_store_free(Store *store) {
    for (int i = 0; i < store->table_count; i++)
        tdi_table_destroy(store, store->tables[i]);
    for (int i = 0; i < store->singleton_count; i++) {
        Column *singleton = &store->singletons[i];
        if (singleton->data) {
            tdi_value_destroy(singleton->type, singleton->data);
            td_release(store->allocator, singleton->data, singleton->size + 1, ARRAY_ALIGNMENT);
        }
    }
    tdi_unreserve(store->allocator, store->singletons, store->singleton_capacity, sizeof(Column));
    tdi_unreserve(store->allocator, store->tables, store->table_capacity, sizeof(Table *));
    tdi_unreserve(store->allocator, store->order, store->table_capacity, sizeof *store->order);
    tdi_unreserve(store->allocator, store->slots, store->slot_capacity, sizeof(Slot));
    *store = (Store){0};
}

static bool add_singleton(Store *store, const TypeInfo *type) {
    char *data = NULL;
    if (tdi_store_holds(store, type)) {
        data = td_allocate(store->allocator, type->size + 1, ARRAY_ALIGNMENT);
        if (!data || !tdi_value_construct(store->collections, type, data, type->initial)) {
            td_release(store->allocator, data, type->size + 1, ARRAY_ALIGNMENT);
            return false;
        }
    }
    store->singletons[store->singleton_count++] = (Column){data, type->size, type->id, type, 0};
    return true;
}

bool tdi_store_add_singletons(Store *store) {
    int count = store->schema->singleton_count;
    if (!tdi_reserve(store->allocator, &store->singletons, &store->singleton_capacity, store->singleton_count,
                     count, sizeof(Column)))
        return false;
    while (store->singleton_count < count)
        if (!add_singleton(store, store->schema->singletons[store->singleton_count]))
            return false;
    return true;
}

bool tdi_store_reserve_slots(Store *store, int64_t count) {
    if (count >= NO_SLOT)
        return td_error_set("the world has used up all %u of its entity slots", NO_SLOT);
    if (count <= store->slot_capacity)
        return true;
    int grown = tdi_grown_capacity(store, store->slot_capacity, (int)count);
    return regrow(store->allocator, &store->slots, &store->slot_capacity, (int)store->slot_count,
                  grown < (int)NO_SLOT ? grown : (int)NO_SLOT - 1, sizeof(Slot));
}

bool tdi_store_admit(const Store *store, int count) {
    return count <= store->max_alive - store->alive ||
           td_error_set("%d more would pass the limit of %d entities (max_entities); %d are alive", count,
                        store->max_alive, store->alive);
}

bool tdi_store_mirror_tables(Store *to, const Store *from) {
    while (to->table_count < from->table_count) {
        const Table *table = from->tables[to->table_count];
        const TypeInfo *types[MAX_COLUMNS];
        for (int i = 0; i < table->column_count; i++)
            types[i] = table->columns[i + 1].type;
        if (!tdi_table_create(to, types, table->column_count))
            return false;
    }
    return true;
}

static bool copy_column(Store *store, Column *to, int old_count, const Column *from, int count) {
    bool copied =
        !to->data || tdi_values_assign(store->collections, to->type, to->data, old_count, from->data, count);
    atomic_store_explicit(&to->stamp, copied ? from->stamp : STAMP_SPOILT, memory_order_relaxed);
    return copied;
}

static bool copy_table(Store *store, Table *to, const Table *from) {
    bool moved = to->stamp != from->stamp;
    if (moved && !tdi_table_reserve(store, to, from->count, NULL))
        return false;
    if (moved && from->count)
        memcpy(to->entities, from->entities, from->count * sizeof *to->entities);
    bool copied = true;
    for (int i = 1; i <= to->column_count; i++)
        if (moved || to->columns[i].stamp != from->columns[i].stamp)
            copied &= copy_column(store, &to->columns[i], to->count, &from->columns[i], from->count);
    to->count = from->count;
    to->departures += moved ? RECENT_HOLES + 1 : 0;
    to->stamp = from->stamp;
    return copied;
}

static bool copy_singletons(Store *to, const Store *from) {
    for (int i = 0; i < to->singleton_count; i++) {
        Column *singleton = &to->singletons[i];
        Column unwritten = {.data = (char *)singleton->type->initial};
        const Column *source = i < from->singleton_count ? &from->singletons[i] : &unwritten;
        if (singleton->stamp != source->stamp && !copy_column(to, singleton, 1, source, 1))
            return false;
    }
    return true;
}

static bool copy_slots(Store *to, const Store *from) {
    if (to->structure == from->structure)
        return true;
    if (!tdi_store_reserve_slots(to, from->slot_count))
        return false;
    if (from->slot_count)
        memcpy(to->slots, from->slots, from->slot_count * sizeof(Slot));
    to->slot_count = from->slot_count;
    to->first_free = from->first_free;
    to->alive = from->alive;
    to->retired = from->retired;
    to->structure = from->structure;
    return true;
}

void tdi_store_drop_entities(Store *store) {
    for (int i = EMPTY_TABLE; i < store->table_count; i++)
        tdi_table_clear(store->tables[i]);
    store->slot_count = store->alive = store->retired = 0;
    store->first_free = NO_SLOT;
    store->structure = 1;
}

static bool copy_store(Store *to, const Store *from) {
    bool copied = tdi_store_mirror_tables(to, from) && tdi_store_add_singletons(to) && copy_slots(to, from);
    for (int i = EMPTY_TABLE; copied && i < to->table_count; i++) {
        if (i < from->table_count)
            copied = copy_table(to, to->tables[i], from->tables[i]);
        else
            tdi_table_clear(to->tables[i]);
    }
    if (copied && copy_singletons(to, from))
        return true;
    tdi_store_drop_entities(to);
    return false;
}

bool tdi_store_capture(Store *copy, Store *live) {
    copy->is_copy = true;
    live->clock++;
    return copy_store(copy, live);
}

bool tdi_store_restore(Store *live, const Store *copy) {
    live->clock++;
    return copy_store(live, copy);
}
