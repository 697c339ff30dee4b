// What can be done with a value of any type, by its description.
//
// A value may be moved by copying its bytes. `allocator` serves collections that have no memory yet; each
// block remembers where it came from. Functions that can fail leave a message and a valid value.
#pragma once

#include "sim/types/schema.h"
#include "tandem/collections.h"

// Makes the collections of a byte-wise copy empty, without freeing what they pointed to.
void tdi_value_disown(const TypeInfo *type, void *value);

// `to` is uninitialised, and after a failure needs no ending.
bool tdi_value_construct(td_Allocator *allocator, const TypeInfo *type, void *to, const void *from);

// Reuses the memory of `to`, which must not overlap `from`. A failure leaves it partly copied.
bool tdi_value_assign(td_Allocator *allocator, const TypeInfo *type, void *to, const void *from);

// All or nothing, and `from` may be or lie within `to`.
bool tdi_value_replace(td_Allocator *allocator, const TypeInfo *type, void *to, const void *from);

void tdi_value_destroy(const TypeInfo *type, void *value);
bool tdi_value_equal(const TypeInfo *type, const void *a, const void *b);

// Turns an array of `old_count` values, with room for `count`, into `count` values, even when it fails.
bool tdi_values_assign(td_Allocator *allocator, const TypeInfo *type, void *to, int old_count,
                       const void *from, int count);
void tdi_values_destroy(const TypeInfo *type, void *values, int count);

// Visits the entity fields of `count` values, keys aside.
typedef void EntityVisitor(td_Entity *entity, void *user);
void tdi_values_visit_entities(const TypeInfo *type, void *values, int count, EntityVisitor *visit,
                               void *user);

// Checks ranges and enums: "Body.density is -2; expected 0 or more".
bool tdi_value_check(const TypeInfo *type, const void *value);

// The value of a bool, integer or enum. An unsigned one above INT64_MAX wraps.
int64_t tdi_integer_load(const TypeInfo *type, const void *value);
void tdi_integer_store(const TypeInfo *type, void *value, int64_t integer);
void tdi_integer_limits(const TypeInfo *type, int64_t *least, uint64_t *most);

// The value of a bool, integer or float.
double tdi_number_load(const TypeInfo *type, const void *value);
// An integer takes the nearest value that it can hold, and 0 for NaN.
void tdi_number_store(const TypeInfo *type, void *value, double number);

// The nearest to `number` that is within the range and that an integer or float type can hold, but for the
// rounding of tdi_number_store().
double tdi_number_limit(const TypeInfo *type, Range range, double number);

static inline bool *tdi_optional_flag(const TypeInfo *optional, const void *value) {
    return (bool *)value + optional->element->size;
}

static inline void *tdi_at(const void *base, size_t index, size_t size) {
    return (char *)base + index * size;
}
