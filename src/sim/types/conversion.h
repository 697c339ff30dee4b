// How the values of a stored type become those of one of today's. docs/migration.md has the table.
#pragma once

#include "sim/types/stored.h"

typedef enum Route {
    ROUTE_NONE,
    ROUTE_SCALAR, // between bools, numbers, enums, texts and string ids; or an entity or asset as it is
    ROUTE_RECORD,
    ROUTE_INTO_OPTIONAL,
    ROUTE_FROM_OPTIONAL,
    ROUTE_ROW,   // into a vector, array, list or grid, from one of those, a set or a single value
    ROUTE_FIRST, // a single value from an array, list or set
    ROUTE_KEYED, // into a set or map, or from a map
    ROUTE_GRID_TO_ROWS,
    ROUTE_ROWS_TO_GRID,
} Route;

struct Conversion {
    const StoredType *from;
    const TypeInfo *to;
    Route route;
    bool verbatim; // the bytes are the type's own
    bool checked;  // but hold bools, enums or floats, for which not all bytes are fit
    bool single;   // the stored value is the only element
    int *matches;  // for each stored field or enum value: today's, or -1
    Conversion **fields;
    Conversion *key, *element;
    Conversion *next;
};

// Worked out once for each pair. Null if `temporary` runs out.
Conversion *tdi_conversion(td_Allocator *temporary, StoredType *from, const TypeInfo *to);
