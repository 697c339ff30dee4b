// Containers that take an allocator. They are for code outside the world: a component's collections are
// the world's own.
//
// Making one allocates nothing. Items are plain bytes, copied in and out, and aligned as any type of their
// size needs. Read the fields freely, but change them only through these calls. A call that fails, for want
// of memory too, changes nothing and leaves a message; finding no item is not a failure. Freeing leaves a
// container empty and usable. Many threads may read a container while none changes it. Order never depends
// on addresses or capacity.
#pragma once

#include "tandem/memory.h"
#include "tandem/sort.h"

/// The most items that a container holds (half as many for a hash map), and the most bytes in an item.
#define TD_MAX_ITEMS (1 << 30)

/// Items side by side. Growing moves them.
typedef struct td_Array {
    void *items;
    int count, capacity;
    size_t item_size;
    td_Allocator *allocator;
} td_Array;

TD_API td_Array td_array(td_Allocator *allocator, size_t item_size);
TD_API void td_array_free(td_Array *array);

/// Makes room for `capacity` items in all.
TD_API bool td_array_reserve(td_Array *array, int capacity);

/// New items are zeroed. Shrinking keeps the memory.
TD_API bool td_array_resize(td_Array *array, int count);

TD_API void *td_array_at(const td_Array *array, int index);

/// Add a copy of `item`, or with null a zeroed one, and return its place. `item` may be in the array.
TD_API void *td_array_push(td_Array *array, const void *item);
TD_API void *td_array_insert(td_Array *array, int index, const void *item);

/// Removes the last item, copying it to `item` unless that is null. False if there is none.
TD_API bool td_array_pop(td_Array *array, void *item);

/// Keeps the order of the rest.
TD_API bool td_array_remove(td_Array *array, int index);

/// Moves the last item into the gap.
TD_API bool td_array_swap_remove(td_Array *array, int index);

/// A queue, first in and first out, that grows when it is full.
typedef struct td_Ring {
    td_Array slots;
    int first, count;
} td_Ring;

TD_API td_Ring td_ring(td_Allocator *allocator, size_t item_size);
TD_API void td_ring_free(td_Ring *ring);
TD_API void td_ring_clear(td_Ring *ring);
TD_API bool td_ring_reserve(td_Ring *ring, int capacity);

/// 0 is the oldest item.
TD_API void *td_ring_at(const td_Ring *ring, int index);

/// As td_array_push().
TD_API void *td_ring_push(td_Ring *ring, const void *item);

/// Removes the oldest item, copying it to `item` unless that is null. False if there is none.
TD_API bool td_ring_pop(td_Ring *ring, void *item);

/// A member of a struct by which it joins a list. One more link is the list's head. Start both zeroed, and
/// do not move them while they are linked.
typedef struct td_Link td_Link;
struct td_Link {
    td_Link *next, *previous;
};

/// The struct of which `link` is the `member`.
#define TD_LINK_OWNER(link, Type, member) ((Type *)(void *)((char *)(link)-offsetof(Type, member)))

/// After the head is the front of the list, and before it the back. `link` must be in no list.
TD_API bool td_link_insert_after(td_Link *place, td_Link *link);
TD_API bool td_link_insert_before(td_Link *place, td_Link *link);

/// False if it was in no list.
TD_API bool td_link_remove(td_Link *link);

/// The neighbour of `link`, or null at the end. With null they give the first and the last.
TD_API td_Link *td_link_next(const td_Link *head, const td_Link *link);
TD_API td_Link *td_link_previous(const td_Link *head, const td_Link *link);

/// Keys are compared as bytes, so they must have no padding; for text use a td_StringId. To visit the
/// entries, walk `keys` and `values`: they are in the order of insertion, except that a removal moves the
/// last into the gap. With a value size of 0 it is a set, and the key's place stands for the value's.
typedef struct td_HashMap {
    td_Array keys, values, slots;
} td_HashMap;

TD_API td_HashMap td_hash_map(td_Allocator *allocator, size_t key_size, size_t value_size);
TD_API void td_hash_map_free(td_HashMap *map);
TD_API void td_hash_map_clear(td_HashMap *map);
TD_API bool td_hash_map_reserve(td_HashMap *map, int capacity);

/// The key's value, valid until the map next gains or loses a key or reserves; or null.
TD_API void *td_hash_map_get(const td_HashMap *map, const void *key);

/// Stores a copy of `value` and returns its place. With null, a new value is zeroed and an old one is kept.
TD_API void *td_hash_map_put(td_HashMap *map, const void *key, const void *value);

/// False if the key was not there.
TD_API bool td_hash_map_remove(td_HashMap *map, const void *key);

/// A balanced tree, ordered by a comparison of keys. An entry stays in place until it is removed.
typedef struct td_OrderedMap {
    void *root;
    int count;
    size_t key_size, value_size;
    td_Compare *compare;
    void *user;
    td_Allocator *allocator;
} td_OrderedMap;

TD_API td_OrderedMap td_ordered_map(td_Allocator *allocator, size_t key_size, size_t value_size,
                                    td_Compare *compare, void *user);
TD_API void td_ordered_map_free(td_OrderedMap *map);

/// As those of td_HashMap.
TD_API void *td_ordered_map_get(const td_OrderedMap *map, const void *key);
TD_API void *td_ordered_map_put(td_OrderedMap *map, const void *key, const void *value);
TD_API bool td_ordered_map_remove(td_OrderedMap *map, const void *key);

/// Both are null where there is no entry.
typedef struct td_KeyValue {
    const void *key;
    void *value;
} td_KeyValue;

/// The nearest entry after, before, or at or after `key`, which need not be in the map. With null they give
/// the first, the last and the first.
TD_API td_KeyValue td_ordered_map_after(const td_OrderedMap *map, const void *key);
TD_API td_KeyValue td_ordered_map_before(const td_OrderedMap *map, const void *key);
TD_API td_KeyValue td_ordered_map_from(const td_OrderedMap *map, const void *key);

/// A priority queue. The order among tied items is fixed by the calls made, but is not that of their arrival.
typedef struct td_Heap {
    td_Array items; ///< may be reserved, or resized to 0
    td_Compare *compare;
    void *user;
} td_Heap;

TD_API td_Heap td_heap(td_Allocator *allocator, size_t item_size, td_Compare *compare, void *user);
TD_API void td_heap_free(td_Heap *heap);
TD_API bool td_heap_push(td_Heap *heap, const void *item);

/// The item that sorts first, or null.
TD_API const void *td_heap_top(const td_Heap *heap);

/// Removes that item, copying it to `item` unless that is null. False if there is none.
TD_API bool td_heap_pop(td_Heap *heap, void *item);

/// A set of numbers from 0 to INT_MAX, a bit each, that grows to hold the greatest.
typedef struct td_BitSet {
    td_Array words;
} td_BitSet;

TD_API td_BitSet td_bit_set(td_Allocator *allocator);
TD_API void td_bit_set_free(td_BitSet *set);
TD_API void td_bit_set_clear(td_BitSet *set);
TD_API bool td_bit_set_add(td_BitSet *set, int bit);

/// False if it was not in the set.
TD_API bool td_bit_set_remove(td_BitSet *set, int bit);
TD_API bool td_bit_set_has(const td_BitSet *set, int bit);
TD_API int64_t td_bit_set_count(const td_BitSet *set);

/// The least member greater than `bit`, or -1. Start from -1.
TD_API int td_bit_set_after(const td_BitSet *set, int bit);

/// Change `set` to the union, the intersection and the difference.
TD_API bool td_bit_set_unite(td_BitSet *set, const td_BitSet *other);
TD_API bool td_bit_set_intersect(td_BitSet *set, const td_BitSet *other);
TD_API bool td_bit_set_subtract(td_BitSet *set, const td_BitSet *other);
