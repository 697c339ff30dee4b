// It goes field by field over whole columns, so that names are matched once and not for every row.
#include "sim/store/adopt.h"

#include "sim/types/collection.h"
#include "sim/types/former.h"

// The same place in a number of values, on one side of the reload.
typedef struct Side {
    const TypeInfo *type;
    char *first;
    size_t stride;
    const char *initial; // the default at this place, which the record around it may have chosen
    Range range;
} Side;

static Side values_at(const TypeInfo *type, const void *first, Range range) {
    return (Side){type, (char *)first, type->size, type->initial, range};
}

static Side field_of(Side record, const Field *field) {
    return (Side){field->type, record.first + field->offset, record.stride, record.initial + field->offset,
                  record.type->tuple ? record.range : field->range};
}

static char *value_at(Side side, int index) {
    return side.first + index * side.stride;
}

static bool is_struct(const TypeInfo *type) {
    return type->kind == KIND_RECORD && !type->tuple;
}

static bool is_row(const TypeInfo *type) {
    return type->kind == KIND_ARRAY || type->kind == KIND_LIST || type->kind == KIND_GRID;
}

static bool holds_structs(const TypeInfo *type) {
    return is_struct(type) || (type->element && holds_structs(type->element));
}

// The field of `old` that has become this one of `fresh`, or null.
static const Field *predecessor_of(const TypeInfo *old, const TypeInfo *fresh, int member) {
    const Field *best = NULL;
    for (int i = 0, rank, best_rank = INT32_MAX; i < old->count && best_rank; i++) {
        const Field *field = &old->fields[(member + i) % old->count];
        bool may_fit = fresh->formers || strcmp(field->name, fresh->fields[member].name) == 0;
        if (may_fit && tdi_member_successor(fresh, field->name, member, &rank) == member &&
            rank < best_rank) {
            best = field;
            best_rank = rank;
        }
    }
    return best;
}

static bool is_same_default(Side old, Side fresh) {
    return old.type->id < FIRST_DEALT_TYPE && old.type->id == fresh.type->id &&
           tdi_value_equal(old.type, old.initial, fresh.initial);
}

static bool adopt_fields(td_Allocator *allocator, Side old, Side fresh, int count);
static bool adopt_within(td_Allocator *allocator, Side old, Side fresh, int count);

static bool adopt_entries(td_Allocator *allocator, Side old, Side fresh, int index) {
    const td_Map *old_map = (const void *)value_at(old, index), *map = (const void *)value_at(fresh, index);
    td_MapCursor before = {0}, now = {0};
    while (old_map->count == map->count && tdi_map_next(old.type, old_map, &before) &&
           tdi_map_next(fresh.type, map, &now))
        if (!adopt_within(allocator, values_at(old.type->element, before.value, old.range),
                          values_at(fresh.type->element, now.value, fresh.range), 1))
            return false;
    return true;
}

// The elements of a row, or the one or none of an optional.
static int elements_of(Side side, int index, Side *elements) {
    const TypeInfo *type = side.type;
    const char *value = value_at(side, index);
    if (type->kind == KIND_LIST || type->kind == KIND_GRID) {
        *elements = values_at(type->element, ((const Sequence *)value)->items, side.range);
        return ((const Sequence *)value)->count;
    }
    *elements = values_at(type->element, value, side.range);
    return type->kind == KIND_OPTIONAL ? *tdi_optional_flag(type, value) : type->count;
}

static void keep_in_range(Side side, int count) {
    for (int i = 0; side.type->tuple && i < side.type->count; i++)
        keep_in_range(field_of(side, &side.type->fields[i]), count);
    for (int i = 0; tdi_kind_is_number(side.type->kind) && i < count; i++) {
        double number = tdi_number_load(side.type, value_at(side, i));
        if (number < side.range.least || number > side.range.most)
            tdi_number_store(side.type, value_at(side, i), tdi_number_limit(side.type, side.range, number));
    }
}

// Finds the fields of records, however deep. An element has no default of its own: a 0 in a list stays 0.
static bool adopt_within(td_Allocator *allocator, Side old, Side fresh, int count) {
    if (is_struct(old.type) && is_struct(fresh.type))
        return adopt_fields(allocator, old, fresh, count);
    if (!holds_structs(fresh.type) && !fresh.range.limited)
        return true;
    bool optional = old.type->kind == KIND_OPTIONAL || fresh.type->kind == KIND_OPTIONAL;
    bool rows = !optional && is_row(old.type) && is_row(fresh.type);
    bool maps = old.type->kind == KIND_MAP && fresh.type->kind == KIND_MAP;
    if (fresh.range.limited)
        keep_in_range(fresh, count);
    for (int i = 0; maps && i < count; i++)
        if (!adopt_entries(allocator, old, fresh, i))
            return false;
    for (int i = 0; (optional || rows) && i < count; i++) {
        Side before = old, now = fresh;
        before.first = value_at(old, i);
        now.first = value_at(fresh, i);
        int old_count = rows || old.type->kind == KIND_OPTIONAL ? elements_of(old, i, &before) : 1;
        int new_count = rows || fresh.type->kind == KIND_OPTIONAL ? elements_of(fresh, i, &now) : 1;
        if (old_count && new_count &&
            !adopt_within(allocator, before, now, old_count < new_count ? old_count : new_count))
            return false;
    }
    return true;
}

static bool adopt_default(td_Allocator *allocator, Side old, Side fresh, int count) {
    for (int i = 0; i < count; i++)
        if (tdi_value_equal(old.type, value_at(old, i), old.initial) &&
            !tdi_value_assign(allocator, fresh.type, value_at(fresh, i), fresh.initial))
            return false;
    return true;
}

static bool adopt_fields(td_Allocator *allocator, Side old, Side fresh, int count) {
    for (int i = 0; i < fresh.type->count; i++) {
        const Field *old_field = predecessor_of(old.type, fresh.type, i);
        if (!old_field)
            continue;
        Side before = field_of(old, old_field), now = field_of(fresh, &fresh.type->fields[i]);
        bool by_field = is_struct(before.type) && is_struct(now.type);
        if (!adopt_within(allocator, before, now, count) ||
            (!by_field && !is_same_default(before, now) && !adopt_default(allocator, before, now, count)))
            return false;
    }
    return true;
}

// Null also where another of the columns has the better claim to it.
static const TypeInfo *successor_of(const Store *fresh, const Column *columns, int count,
                                    const TypeInfo *old) {
    int rank, other_rank;
    const TypeInfo *type = tdi_type_successor(fresh->schema, old->name, &rank);
    for (int i = 0; type && rank && i < count; i++)
        if (tdi_type_successor(fresh->schema, columns[i].type->name, &other_rank) == type &&
            other_rank < rank)
            return NULL;
    return type && type->role == old->role && type->size && old->size ? type : NULL;
}

// A load keeps the rows of an old table together and in order.
static bool adopt_table(Store *fresh, const Table *old) {
    for (int place = 1; old->count && place <= old->column_count; place++) {
        const Column *column = &old->columns[place];
        const TypeInfo *type = successor_of(fresh, old->columns + 1, old->column_count, column->type);
        const void *first = type ? tdi_store_get(fresh, old->entities[0], type->id) : NULL;
        if (first && !adopt_fields(fresh->collections, values_at(column->type, column->data, (Range){0}),
                                   values_at(type, first, (Range){0}), old->count))
            return false;
    }
    return true;
}

bool tdi_store_adopt_defaults(Store *fresh, const Store *old) {
    for (int i = EMPTY_TABLE; i < old->table_count; i++)
        if (!adopt_table(fresh, old->tables[i]))
            return false;
    for (const Column *column = old->singletons; column < old->singletons + old->singleton_count; column++) {
        const TypeInfo *type = successor_of(fresh, old->singletons, old->singleton_count, column->type);
        if (type && !adopt_fields(fresh->collections, values_at(column->type, column->data, (Range){0}),
                                  values_at(type, tdi_store_singleton_mut(fresh, type), (Range){0}), 1))
            return false;
    }
    return true;
}
