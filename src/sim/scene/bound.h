// A scene bound to the types of one world: its components as columns, ready to be copied into tables. It is
// a function of the asset and the declarations, so any thread may make one at any time.
//
// In its values an entity is a number from 1: those of the file in their order, then the `outer` ones. Such
// numbers have generation 0, so no handle equals one.
#pragma once

#include "base/assets/kinds/scene.h"
#include "sim/world/world.h"
#include "tandem/containers.h"
#include "tandem/scene.h"

// A prefab that code has declared.
typedef struct Declared {
    const char *name;
    int count;
    const TypeInfo *types[TD_MAX_COMPONENTS];
    const void *values[TD_MAX_COMPONENTS];
} Declared;

// What binding reads of a world. It does not change while a binding runs.
typedef struct Vocabulary {
    const Schema *schema;
    td_Allocator *allocator;
    td_Array prefabs; // Declared
} Vocabulary;

#define GROUP_ALIGNMENT 16

// The entities that have the same components. The root is alone in the first.
typedef struct Group {
    int count, type_count;
    const TypeInfo **types;
    char **columns; // starts a block that also holds the values and the numbers
    size_t block_size;
    int filled;               // rows, while it is being made
    int *numbers;             // by row
    int table, table_columns; // where it landed last, if anywhere
    bool is_attached;         // the others' transforms are local to the root
} Group;

typedef struct BoundRow {
    uint64_t key;
    int group, row;
} BoundRow;

typedef struct Bound {
    td_Allocator allocator; // counts into `size`
    td_Allocator *heap;
    size_t size;
    td_Asset file;
    bool is_prefab;
    int delay;
    td_Array rows;            // BoundRow, by number
    td_Array groups;          // Group
    td_Array outer;           // uint64_t: the keys in the streamed scene that a chunk refers to
    td_Array nested;          // int: the entities that place a scene
    td_Array chunks;          // tdi_SceneChunk
    tdi_TextBuilder mistakes; // each with its terminator. What was wrong has been left out
    int mistake_count;
} Bound;

// Null only for want of memory.
Bound *tdi_bind(const Vocabulary *vocabulary, const tdi_Asset *asset);

Bound *tdi_bound_create(td_Allocator *heap, const tdi_Asset *asset);
void tdi_bound_free(Bound *bound);

// False, with as many of them as fit in a message, if it has mistakes.
bool tdi_bound_is_right(const Bound *bound);

static inline Group *tdi_bound_group(const Bound *bound, int number) {
    return (Group *)bound->groups.items + ((const BoundRow *)bound->rows.items)[number].group;
}

// Null if the entity lacks the component.
const void *tdi_bound_value(const Bound *bound, int number, td_Type type);

// Counting those in the keys of sets and maps.
bool tdi_type_names_entities(const TypeInfo *type);

// What the numbers in a bound scene's values stand for.
typedef struct Handles {
    td_Entity *items;
    int count;
} Handles;

bool tdi_values_take_handles(td_Allocator *allocator, const TypeInfo *type, void *values, int count,
                             Handles handles);
