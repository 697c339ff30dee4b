#include "sim/types/conversion.h"

#include "sim/types/former.h"

#include <string.h>

// The record that holds the text of Lua's td.any(). That text has a syntax, so no other may fill it.
#define ANY_NAME "td_any"

static bool is_numeric(Kind kind) {
    return kind == KIND_BOOL || tdi_kind_is_number(kind);
}

static bool is_integer(Kind kind) {
    return kind == KIND_SIGNED || kind == KIND_UNSIGNED;
}

static bool is_word(Kind kind) {
    return kind == KIND_ENUM || kind == KIND_TEXT || kind == KIND_STRING_ID;
}

static bool is_row(Kind kind) {
    return kind == KIND_ARRAY || kind == KIND_LIST;
}

static bool is_many(Kind kind) {
    return kind >= KIND_ARRAY;
}

static bool is_vector(const TypeInfo *type) {
    return type->tuple && type->has_float;
}

// Lua counts an enum's values from 1 and C from 0, so only integers, which C uses, stand for them.
static bool scalars_convert(Kind from, Kind to) {
    if (from == to || (is_numeric(from) && is_numeric(to)) || (is_word(from) && is_word(to)))
        return true;
    if (from == KIND_TEXT || to == KIND_TEXT)
        return is_numeric(from) || is_numeric(to);
    return (from == KIND_ENUM && is_integer(to)) || (is_integer(from) && to == KIND_ENUM);
}

static void *zeroed(td_Allocator *temporary, size_t size) {
    void *block = td_allocate(temporary, size + 1, 8);
    return block ? memset(block, 0, size) : NULL;
}

// Several old values of an enum may become one.
static bool plan_scalar(td_Allocator *temporary, Conversion *plan) {
    const StoredType *from = plan->from;
    const TypeInfo *to = plan->to;
    plan->route = scalars_convert(from->kind, to->kind) ? ROUTE_SCALAR : ROUTE_NONE;
    plan->verbatim = from->kind == to->kind && to->kind != KIND_TEXT && from->least_size == to->size;
    plan->checked = to->kind == KIND_BOOL || to->kind == KIND_ENUM || to->kind == KIND_FLOAT;
    if (from->kind != KIND_ENUM || to->kind != KIND_ENUM)
        return true;
    plan->matches = zeroed(temporary, from->count * sizeof *plan->matches);
    for (int i = 0, rank; plan->matches && i < (int)from->count; i++) {
        plan->matches[i] = tdi_member_successor(to, from->fields[i].name, i, &rank);
        plan->verbatim &= plan->matches[i] == i;
    }
    return plan->matches;
}

static void match_fields(const StoredType *from, const TypeInfo *to, int *matches) {
    int ranks[TD_MAX_FIELDS];
    for (int i = 0; i < (int)from->count; i++) {
        matches[i] = tdi_member_successor(to, from->fields[i].name, i, &ranks[i]);
        for (int other = 0; matches[i] >= 0 && other < i; other++)
            if (matches[other] == matches[i])
                matches[ranks[i] < ranks[other] ? other : i] = -1;
    }
}

static bool plan_record(td_Allocator *temporary, Conversion *plan) {
    const StoredType *from = plan->from;
    const TypeInfo *to = plan->to;
    if ((strcmp(from->name, ANY_NAME) == 0) != (strcmp(to->name, ANY_NAME) == 0))
        return true;
    // Records that share neither their name nor a field have nothing to do with each other.
    plan->route = !from->count || strcmp(from->name, to->name) == 0 ? ROUTE_RECORD : ROUTE_NONE;
    plan->matches = zeroed(temporary, from->count * sizeof *plan->matches);
    plan->fields = plan->matches ? zeroed(temporary, from->count * sizeof(Conversion *)) : NULL;
    if (!plan->fields)
        return false;
    match_fields(from, to, plan->matches);
    plan->verbatim = to->dense && (int)from->count == to->count;
    for (int i = 0; i < (int)from->count; i++) {
        plan->verbatim &= plan->matches[i] == i;
        if (plan->matches[i] < 0)
            continue;
        plan->route = ROUTE_RECORD;
        plan->fields[i] = tdi_conversion(temporary, from->fields[i].type, to->fields[plan->matches[i]].type);
        if (!plan->fields[i])
            return false;
        plan->verbatim &= plan->fields[i]->verbatim;
        plan->checked |= plan->fields[i]->checked;
    }
    return true;
}

// Takes a route if the elements convert.
static bool plan_through(td_Allocator *temporary, Conversion *plan, Route route, StoredType *from,
                         const TypeInfo *to) {
    plan->element = tdi_conversion(temporary, from, to);
    plan->route = plan->element && plan->element->route ? route : ROUTE_NONE;
    return plan->element;
}

static StoredType *item_of(const StoredType *many) {
    return many->kind == KIND_RECORD ? many->fields[0].type : many->key ? many->key : many->element;
}

// A map to bools counts as the set of its true keys.
static bool plan_keyed(td_Allocator *temporary, Conversion *plan, StoredType *from) {
    const TypeInfo *to = plan->to;
    bool from_map = from->kind == KIND_MAP, to_map = to->kind == KIND_MAP;
    plan->single = !is_many(from->kind);
    if (from->kind == KIND_GRID || to->kind == KIND_GRID || to->kind == KIND_ARRAY ||
        (from_map && !to->key && from->element->kind != KIND_BOOL) ||
        (to_map && !from->key && to->element->kind != KIND_BOOL))
        return true;
    plan->key =
        tdi_conversion(temporary, plan->single ? from : item_of(from), to->key ? to->key : to->element);
    if (!plan->key || !plan->key->route)
        return plan->key;
    plan->route = ROUTE_KEYED;
    return !from_map || !to_map || plan_through(temporary, plan, ROUTE_KEYED, from->element, to->element);
}

static bool plan_into_row(td_Allocator *temporary, Conversion *plan, StoredType *from) {
    const TypeInfo *to = plan->to;
    if (from->kind == KIND_GRID && to->kind != KIND_GRID && is_row(to->element->kind) &&
        !is_many(from->element->kind))
        return plan_through(temporary, plan, ROUTE_GRID_TO_ROWS, from->element, to->element->element);
    if (is_row(from->kind) && to->kind == KIND_GRID && is_row(from->element->kind) &&
        !is_many(to->element->kind))
        return plan_through(temporary, plan, ROUTE_ROWS_TO_GRID, from->element->element, to->element);
    plan->single = !is_many(from->kind) && !(tdi_stored_is_vector(from) && is_numeric(to->element->kind));
    if (!plan_through(temporary, plan, ROUTE_ROW, plan->single ? from : item_of(from), to->element))
        return false;
    plan->verbatim = from->kind == KIND_ARRAY && to->kind == KIND_ARRAY && (int)from->count == to->count &&
                     plan->element->verbatim;
    plan->checked = plan->element->checked;
    return true;
}

static bool choose_route(td_Allocator *temporary, Conversion *plan, StoredType *from) {
    const TypeInfo *to = plan->to;
    bool from_optional = from->kind == KIND_OPTIONAL;
    if (to->kind == KIND_OPTIONAL)
        return plan_through(temporary, plan, ROUTE_INTO_OPTIONAL, from_optional ? from->element : from,
                            to->element);
    if (from_optional)
        return plan_through(temporary, plan, ROUTE_FROM_OPTIONAL, from->element, to);
    if (to->key || (from->kind == KIND_MAP && is_many(to->kind)))
        return plan_keyed(temporary, plan, from);
    if (is_many(to->kind))
        return plan_into_row(temporary, plan, from);
    if (is_vector(to) && ((is_row(from->kind) && is_numeric(from->element->kind)) ||
                          (tdi_stored_is_vector(from) && strcmp(from->name, to->name) != 0)))
        return plan_through(temporary, plan, ROUTE_ROW, item_of(from), to->fields[0].type);
    if (is_many(from->kind))
        return from->kind == KIND_MAP || plan_through(temporary, plan, ROUTE_FIRST, item_of(from), to);
    if (from->kind == KIND_RECORD || to->kind == KIND_RECORD)
        return from->kind != to->kind || plan_record(temporary, plan);
    return plan_scalar(temporary, plan);
}

Conversion *tdi_conversion(td_Allocator *temporary, StoredType *from, const TypeInfo *to) {
    for (Conversion *known = from->conversions; known; known = known->next)
        if (known->to == to)
            return known;
    Conversion *conversion = zeroed(temporary, sizeof *conversion);
    if (!conversion)
        return NULL;
    *conversion = (Conversion){from, to};
    if (!choose_route(temporary, conversion, from))
        return NULL;
    conversion->next = from->conversions;
    from->conversions = conversion;
    return conversion;
}
