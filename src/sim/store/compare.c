#include "sim/store/compare.h"

#include <stdio.h>

typedef struct Search {
    const Store *a, *b;
    const tdi_FieldFilter *filter;
    tdi_Difference *out;
    int count, capacity;
} Search;

static bool wants_more(const Search *search) {
    return search->count < search->capacity;
}

static void note(Search *search, td_Entity entity, const char *field, const char *a, const char *b) {
    if (!wants_more(search))
        return;
    tdi_Difference *difference = &search->out[search->count++];
    *difference = (tdi_Difference){entity};
    snprintf(difference->field, sizeof difference->field, "%s", field);
    snprintf(difference->values[0], sizeof difference->values[0], "%s", a);
    snprintf(difference->values[1], sizeof difference->values[1], "%s", b);
}

static void compare_values(Search *search, td_Entity entity, const TypeInfo *type, const void *a,
                           const void *b) {
    if (wants_more(search) &&
        tdi_value_difference_among(type, a, b, search->filter, &search->out[search->count]))
        search->out[search->count++].entity = entity;
}

// Null where the entity lacks the component, but not for a tag that it has.
static const void *component(const Table *table, Slot slot, const TypeInfo *type) {
    const Column *column = tdi_table_column(table, type->id);
    if (!column->type)
        return NULL;
    return type->size ? tdi_column_at(column, tdi_slot_row(slot)) : type;
}

static td_Entity living(const Store *store, uint32_t index) {
    Slot slot = index < store->slot_count ? store->slots[index] : 0;
    return tdi_slot_table(slot) ? tdi_handle(index, tdi_slot_generation(slot)) : 0;
}

static void compare_slot(Search *search, uint32_t index) {
    td_Entity entity = living(search->a, index), other = living(search->b, index);
    if (entity != other)
        note(search, entity ? entity : other, "", entity ? "alive" : "absent", entity ? "absent" : "alive");
    if (!entity || entity != other)
        return;
    Slot slot_a = search->a->slots[index], slot_b = search->b->slots[index];
    const Table *a = tdi_store_table_of(search->a, slot_a), *b = tdi_store_table_of(search->b, slot_b);
    for (int place = 1; place <= a->column_count; place++) {
        const TypeInfo *type = a->columns[place].type;
        compare_values(search, entity, type, component(a, slot_a, type), component(b, slot_b, type));
    }
    for (int place = 1; place <= b->column_count; place++) {
        const TypeInfo *type = b->columns[place].type;
        if (!tdi_table_place(a, type->id))
            compare_values(search, entity, type, NULL, component(b, slot_b, type));
    }
}

static void compare_singletons(Search *search, bool hidden) {
    const Schema *schema = search->a->schema;
    for (int i = 0; i < schema->singleton_count; i++) {
        const TypeInfo *type = schema->singletons[i];
        if (type->hidden == hidden)
            compare_values(search, 0, type,
                           i < search->a->singleton_count ? search->a->singletons[i].data : type->initial,
                           i < search->b->singleton_count ? search->b->singletons[i].data : type->initial);
    }
}

// The next two are for stores whose entities and values are equal.

static void compare_rows(Search *search) {
    for (int i = 0; i < search->a->table_count - 1; i++) {
        const Table *table = search->a->tables[search->a->order[i]];
        for (int row = 0; row < table->count; row++) {
            uint32_t other = tdi_slot_row(tdi_store_slot(search->b, table->entities[row]));
            if (other == (uint32_t)row)
                continue;
            char rows[2][TDI_NUMBER_SIZE];
            note(search, table->entities[row], "(place in the order of iteration)",
                 tdi_format_f64(row, rows[0]), tdi_format_f64(other, rows[1]));
            return;
        }
    }
}

// Moves along the free slots. After them come those that were never used.
static td_Entity next_handle(const Store *store, uint32_t *index) {
    if (*index == NO_SLOT)
        return tdi_handle(store->slot_count, 1);
    Slot slot = store->slots[*index];
    td_Entity handle = tdi_handle(*index, tdi_slot_generation(slot));
    *index = tdi_slot_row(slot);
    return handle;
}

static void compare_next_handles(Search *search) {
    uint32_t a = search->a->first_free, b = search->b->first_free;
    for (bool last = false; !last;) {
        last = a == NO_SLOT && b == NO_SLOT;
        td_Entity next_a = next_handle(search->a, &a), next_b = next_handle(search->b, &b);
        if (next_a != next_b) {
            note(search, 0, "(handle of a coming spawn)", HANDLE_TEXT(next_a), HANDLE_TEXT(next_b));
            return;
        }
    }
}

int tdi_store_compare(const Store *a, const Store *b, const tdi_FieldFilter *filter, tdi_Difference *out,
                      int capacity) {
    Search search = {a, b, filter, out, 0, capacity};
    for (uint32_t index = 0; wants_more(&search) && (index < a->slot_count || index < b->slot_count); index++)
        compare_slot(&search, index);
    compare_singletons(&search, false);
    compare_singletons(&search, true);
    if (!search.count && !filter)
        compare_rows(&search);
    if (!search.count)
        compare_next_handles(&search);
    return search.count;
}
