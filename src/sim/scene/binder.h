// A binding under way: read.c and loose.c read each entity's components, and arrange.c makes columns of them.
#pragma once

#include "sim/scene/bound.h"
#include "sim/types/from_data.h"

#define MAX_MISTAKES 1000

// One component of one entity.
typedef struct Cell {
    const TypeInfo *type; // null once the value has moved on
    int place;            // in the binder's `values`
} Cell;

typedef struct Binder {
    const Vocabulary *vocabulary;
    const tdi_Scene *scene;
    Bound *bound;
    tdi_DataReader reader;
    td_Array cells;   // of all the entities so far, in their order
    td_Array values;  // in units of 16 bytes
    td_Array starts;  // int: each entity's first cell, and then the end
    td_HashMap types; // by the address of a name: the const TypeInfo * of that component, or null
    td_HashMap told;  // a set of the hashes of mistakes
    int entity, first_cell;
    bool failed; // for want of memory
} Binder;

// Keeps this thread's message as a mistake.
void tdi_binder_note(Binder *binder);

// The component with this name, which must lie in the scene; or null.
const TypeInfo *tdi_binder_type(Binder *binder, const char *name, size_t length);

// The current entity's value, which lasts until the next call. If it has none it gets `start`, or with null
// the default.
void *tdi_binder_add(Binder *binder, const TypeInfo *type, const void *start);
void tdi_binder_remove(Binder *binder, const TypeInfo *type);

// Sets a field, such as "position.x", or with null all that the data has. Mistakes are noted and left out.
void tdi_binder_set(Binder *binder, const TypeInfo *type, const char *field, const td_Data *data);

// False if the game's code declares no prefab of that name.
bool tdi_binder_start_from(Binder *binder, const char *prefab);

// `kind` is the component that the entity's class names, or null.
void tdi_binder_match(Binder *binder, const TypeInfo *kind, const td_Data *properties);

// Moves the cells into the bound scene's groups.
bool tdi_binder_arrange(Binder *binder);

static inline void *tdi_cell_value(const Binder *binder, const Cell *cell) {
    return (char *)binder->values.items + (size_t)cell->place * binder->values.item_size;
}
