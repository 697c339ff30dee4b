// Finding, making and growing tables.
#include "sim/store/table.h"

#include "base/core/bits.h"
#include "base/core/span_heap.h"
#include "tandem/world.h"

#define COLUMN_ALIGNMENT 64

// Of 8 bytes, as handles and slots are. The spare rows leave room for the allocator's own rounding.
#define HUGE_PAGE_ROWS ((int)(TDI_HUGE_PAGE / sizeof(td_Entity)))
#define SPARE_ROWS ((int)(2 * TDI_SPAN_UNIT / sizeof(td_Entity)))

#define COPY_SPARE_ROWS 16

// Where tags point, so that having one is not null.
static char no_data[1];

static size_t table_size(int column_count) {
    return sizeof(Table) + (column_count + 2) * sizeof(Column);
}

static int compare_names(const Table *table, const TypeInfo *const *types, int count) {
    for (int i = 0; i < count && i < table->column_count; i++)
        if (table->columns[i + 1].type != types[i])
            return strcmp(table->columns[i + 1].type->name, types[i]->name);
    return table->column_count - count;
}

// The first place in `order` whose table does not come before these components.
static int place_in_order(const Store *store, const TypeInfo *const *types, int count) {
    int low = 0, high = store->table_count - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        if (compare_names(store->tables[store->order[middle]], types, count) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool reserve_tables(Store *store) {
    if (store->table_count == MAX_TABLES)
        return td_error_set("a world holds at most %d different sets of components", MAX_TABLES);
    if (store->table_count < store->table_capacity)
        return true;
    uint16_t *order = NULL;
    int order_capacity = 0, old_capacity = store->table_capacity, count = store->table_count;
    if (!tdi_reserve(store->allocator, &order, &order_capacity, 0, count + 1, sizeof *order) ||
        !tdi_reserve(store->allocator, &store->tables, &store->table_capacity, count, count + 1,
                     sizeof(Table *))) {
        tdi_unreserve(store->allocator, order, order_capacity, sizeof *order);
        return false;
    }
    if (count)
        memcpy(order, store->order, (count - 1) * sizeof *order);
    tdi_unreserve(store->allocator, store->order, old_capacity, sizeof *order);
    store->order = order;
    return true;
}

Table *tdi_table_create(Store *store, const TypeInfo *const *types, int count) {
    td_Type end = 1;
    for (int i = 0; i < count; i++)
        end = types[i]->id < end ? end : types[i]->id + 1;
    Table *table = reserve_tables(store) ? td_allocate(store->allocator, table_size(count) + end, 64) : NULL;
    if (!table)
        return NULL;
    memset(table, 0, table_size(count) + end);
    table->column_of = (uint8_t *)table + table_size(count);
    table->column_of_end = end;
    table->column_count = count;
    for (int i = 0; i < count; i++) {
        const TypeInfo *type = types[i];
        table->columns[i + 1] = (Column){type->size ? NULL : no_data, type->size, type->id, type, 0};
        table->column_of[type->id] = (uint8_t)(i + 1);
        table->owns |= type->owns;
        table->tracked |= type->observers != NULL;
        table->related |= type->id == TD_PARENT || type->id == TD_CHILDREN;
    }
    table->index = store->table_count;
    if (table->index) {
        int place = place_in_order(store, types, count);
        memmove(store->order + place + 1, store->order + place,
                (table->index - 1 - place) * sizeof *store->order);
        store->order[place] = (uint16_t)table->index;
    }
    store->tables[store->table_count++] = table;
    return table;
}

void tdi_table_clear(Table *table) {
    for (int i = 1; i <= table->column_count; i++)
        if (table->columns[i].data)
            tdi_values_destroy(table->columns[i].type, table->columns[i].data, table->count);
    table->count = 0;
    table->stamp = 0;
    table->departures += RECENT_HOLES + 1;
}

// A table's arrays, with the handles at 0. Those that the store does not keep have the size 0.
static size_t array_size(const Store *store, const Table *table, int place) {
    if (!place)
        return sizeof(td_Entity);
    return tdi_store_holds(store, table->columns[place].type) ? table->columns[place].size : 0;
}

static char *array_at(const Table *table, int place) {
    return place ? table->columns[place].data : (char *)table->entities;
}

void tdi_table_destroy(Store *store, Table *table) {
    tdi_table_clear(table);
    for (int i = 0; i <= table->column_count; i++)
        if (array_size(store, table, i))
            td_release(store->allocator, array_at(table, i), table->capacity * array_size(store, table, i),
                       COLUMN_ALIGNMENT);
    tdi_unreserve(store->allocator, table->toggled, (int)table->toggled_end, sizeof *table->toggled);
    td_release(store->allocator, table, table_size(table->column_count) + table->column_of_end, 64);
}

// Small arrays double. Large ones lie in huge pages, each of which is resident from its first byte on, so
// they grow by a quarter, to just short of a whole number of them. The allocator then leaves the last stretch
// in small pages, which cost nothing until they are used. A copy starts with just what it needs.
int tdi_grown_capacity(const Store *store, int capacity, int count) {
    if (store->is_copy && count > COPY_SPARE_ROWS)
        return count + (capacity ? count / 4 : 0);
    int doubled = capacity ? capacity : 4;
    while (doubled < count && doubled < HUGE_PAGE_ROWS)
        doubled *= 2;
    if (doubled < HUGE_PAGE_ROWS)
        return doubled;
    int wanted = capacity + capacity / 4 > count ? capacity + capacity / 4 : count;
    return (int)tdi_round_up((size_t)wanted + SPARE_ROWS, HUGE_PAGE_ROWS) - SPARE_ROWS;
}

bool tdi_table_reserve(Store *store, Table *table, int count, const void **follow) {
    if (count <= table->capacity)
        return true;
    size_t capacity = tdi_grown_capacity(store, table->capacity, count);
    char *arrays[MAX_COLUMNS + 1];
    for (int i = 0; i <= table->column_count; i++) {
        size_t size = array_size(store, table, i);
        arrays[i] = size ? td_allocate(store->allocator, capacity * size, COLUMN_ALIGNMENT) : NULL;
        if (size && !arrays[i]) {
            while (i-- > 0)
                td_release(store->allocator, arrays[i], capacity * array_size(store, table, i),
                           COLUMN_ALIGNMENT);
            return false;
        }
    }
    for (int i = 0; i <= table->column_count; i++) {
        if (!arrays[i])
            continue;
        size_t size = array_size(store, table, i);
        char *old = array_at(table, i);
        if (table->count)
            memcpy(arrays[i], old, table->count * size);
        if (follow && (uintptr_t)*follow - (uintptr_t)old < table->count * size)
            *follow = arrays[i] + ((const char *)*follow - old);
        td_release(store->allocator, old, table->capacity * size, COLUMN_ALIGNMENT);
        if (i)
            table->columns[i].data = arrays[i];
        else
            table->entities = (td_Entity *)arrays[i];
    }
    table->capacity = (int)capacity;
    return true;
}

typedef struct Signature {
    int count;
    const TypeInfo *types[MAX_COLUMNS];
} Signature;

static void insert_by_name(Signature *signature, const TypeInfo *type) {
    for (int i = 0; i < signature->count; i++)
        if (signature->types[i] == type)
            return;
    int place = signature->count++;
    for (; place > 0 && strcmp(signature->types[place - 1]->name, type->name) > 0; place--)
        signature->types[place] = signature->types[place - 1];
    signature->types[place] = type;
}

static bool is_derived(const TypeInfo *type) {
    return type->hidden || type->id == TD_WORLD_TRANSFORM || type->id == TD_WORLD_TRANSFORM3 ||
           type->id == TD_FOOTING;
}

Table *tdi_store_table(Store *store, const TypeInfo *const *types, int count) {
    bool child = false;
    int chosen = 0;
    for (int i = 0; i < count; i++) {
        child |= types[i]->id == TD_PARENT;
        chosen += !is_derived(types[i]);
    }
    if (chosen > TD_MAX_COMPONENTS) {
        td_error_set("an entity would have %d components; expected at most %d", chosen, TD_MAX_COMPONENTS);
        return NULL;
    }
    Signature signature = {0};
    for (int i = 0; i < count; i++) {
        if (is_derived(types[i]))
            continue;
        insert_by_name(&signature, types[i]);
        if (types[i]->marks)
            insert_by_name(&signature, types[i]->marks);
        if (types[i]->companion)
            insert_by_name(&signature, types[i]->companion);
        if (child && types[i]->id == TD_TRANSFORM)
            insert_by_name(&signature, store->schema->types[TD_WORLD_TRANSFORM]);
        if (child && types[i]->id == TD_TRANSFORM3)
            insert_by_name(&signature, store->schema->types[TD_WORLD_TRANSFORM3]);
    }
    int place = place_in_order(store, signature.types, signature.count);
    Table *next = place < store->table_count - 1 ? store->tables[store->order[place]] : NULL;
    if (next && compare_names(next, signature.types, signature.count) == 0)
        return next;
    return tdi_table_create(store, signature.types, signature.count);
}

Table *tdi_table_find_toggled(Store *store, Table *table, const TypeInfo *type) {
    int end = (int)table->toggled_end;
    if (!tdi_reserve(store->allocator, &table->toggled, &end, end, (int)type->id + 1, sizeof *table->toggled))
        return NULL;
    memset(table->toggled + table->toggled_end, 0, (end - table->toggled_end) * sizeof *table->toggled);
    table->toggled_end = end;

    const TypeInfo *types[MAX_COLUMNS + 1];
    int count = 0;
    for (int i = 1; i <= table->column_count; i++)
        if (table->columns[i].type != type)
            types[count++] = table->columns[i].type;
    if (count == table->column_count)
        types[count++] = type;
    Table *other = tdi_store_table(store, types, count);
    if (other)
        table->toggled[type->id] = (uint16_t)other->index;
    return other;
}
