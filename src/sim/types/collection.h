// The storage of lists, grids, text, sets and maps. Callers have checked their arguments.
#pragma once

#include "sim/types/value.h"

// How td_List, td_Grid, td_Text and td_Map all begin. With `type` 0 the items are borrowed.
typedef struct __attribute__((may_alias)) Sequence {
    void *items;
    int32_t count;
    td_Type type;
} Sequence;

// Lies just before the items.
typedef struct BlockHeader {
    td_Allocator *allocator;
    int32_t capacity;
    int32_t used; // maps: entries, removed ones included
} BlockHeader;

static inline BlockHeader *tdi_block_header(const void *items) {
    return (BlockHeader *)items - 1;
}

// Items of `size` bytes in all. Where `old` is not null, its allocator is used.
void *tdi_block_allocate(td_Allocator *allocator, const void *old, int capacity, size_t size);
void tdi_block_release(void *items, size_t size);

// The number of items in a list, grid or text that may be borrowed, or -1 with a message if it is malformed.
int tdi_sequence_count(const TypeInfo *type, const void *value);

// These take the type of the elements, and leave `type` alone.
bool tdi_sequence_reserve(td_Allocator *allocator, const TypeInfo *element, Sequence *list, int64_t count);
bool tdi_sequence_resize(td_Allocator *allocator, const TypeInfo *element, Sequence *list, int count);
void *tdi_sequence_insert(td_Allocator *allocator, const TypeInfo *element, Sequence *list, int index,
                          const void *value);
void tdi_sequence_remove(const TypeInfo *element, Sequence *list, int index, int count);
void tdi_sequence_free(const TypeInfo *element, Sequence *list);

// Null stands for the default.
static inline void *tdi_sequence_push(td_Allocator *allocator, const TypeInfo *element, Sequence *list,
                                      const void *value) {
    return tdi_sequence_insert(allocator, element, list, list->count, value);
}

// Keeps the first `keep` bytes and appends `length` more, which may lie within the text.
bool tdi_sequence_splice_text(td_Allocator *allocator, const TypeInfo *text, Sequence *value, int keep,
                              const char *chars, size_t length);

bool tdi_grid_resize(td_Allocator *allocator, const TypeInfo *cell, td_Grid *grid, int width, int height);

// These take the type of the set or map, and return the stored value, or for a set the stored key.
void *tdi_map_put(td_Allocator *allocator, const TypeInfo *type, td_Map *map, const void *key,
                  const void *value);
void *tdi_map_get(const TypeInfo *type, const td_Map *map, const void *key);
bool tdi_map_remove(const TypeInfo *type, td_Map *map, const void *key);
bool tdi_map_next(const TypeInfo *type, const td_Map *map, td_MapCursor *cursor);
// What a cursor's `next` is when it has just visited the key, or 0 if the key is not there.
int tdi_map_position_after(const TypeInfo *type, const td_Map *map, const void *key);
// A block can be copied as it is where keys and values own nothing, and it is not mostly empty.
bool tdi_map_can_clone(const TypeInfo *type, const td_Map *from);
bool tdi_map_clone(td_Allocator *allocator, const TypeInfo *type, td_Map *to, const td_Map *from);
void tdi_map_clear(const TypeInfo *type, td_Map *map);
void tdi_map_free(const TypeInfo *type, td_Map *map);
