// Where two values of one type differ.
#pragma once

#include "base/core/text.h"
#include "sim/types/schema.h"

// Text that is too long for its member ends in "...".
typedef struct tdi_Difference {
    td_Entity entity; // 0 for a singleton, and for what concerns no one entity
    char type[96];    // empty for whether the entity lives, for the order of rows and for the next handles
    char field[160];  // "position.x", "items[3]", "counts[\"gold\"]"; empty for the whole value
    const TypeInfo *part; // the type of that field; null where `type` is empty
    char values[2][160];  // in text form, or words such as "absent"
} tdi_Difference;

// Whether the values differ. If so it fills in all but `entity`, for the first and smallest part that does.
// Null is a value that is absent.
bool tdi_value_difference(const TypeInfo *type, const void *a, const void *b, tdi_Difference *out);

// Says which types count, where `field` is null, and which of their own fields.
typedef struct tdi_FieldFilter {
    bool (*counts)(const char *type, const char *field, const void *user);
    const void *user;
} tdi_FieldFilter;

// The same, among what a filter counts. With a null one that is everything.
bool tdi_value_difference_among(const TypeInfo *type, const void *a, const void *b,
                                const tdi_FieldFilter *filter, tdi_Difference *out);

// "td.Transform.position.x", or just the type or the field where the other is empty.
void tdi_difference_append_path(tdi_TextBuilder *text, const tdi_Difference *difference);

// One line, without its end: "#3.1 Health.hp: 4 against 5".
void tdi_difference_append(tdi_TextBuilder *text, const tdi_Difference *difference);
