// Entries lie packed in two arrays. A table of slots, at most half full and probed in a line, finds them.
#include "base/core/bits.h"
#include "base/core/items.h"

typedef struct Slot {
    uint32_t hash;
    int entry; // counted from 1; 0 in an empty slot
} Slot;

static inline uint32_t hash_of(const void *key, size_t size) {
    const unsigned char *bytes = key;
    uint64_t hash = TDI_GOLDEN, word;
    for (; size >= sizeof word; bytes += sizeof word, size -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = tdi_mix64(hash ^ word);
    }
    if (size == 0)
        return (uint32_t)hash;
    for (word = 0; size > 0; size--)
        word = word << 8 | *bytes++;
    return (uint32_t)tdi_mix64(hash ^ word);
}

static inline bool same_key(const void *a, const void *b, size_t size) {
    return (size == 8 ? memcmp(a, b, 8) : size == 4 ? memcmp(a, b, 4) : memcmp(a, b, size)) == 0;
}

// The key's slot, or the empty one where it belongs. There must be slots.
static inline Slot *probe(const td_HashMap *map, const void *key, uint32_t hash) {
    Slot *slots = map->slots.items;
    for (uint32_t index = hash;; index++) {
        Slot *slot = &slots[index & (uint32_t)(map->slots.count - 1)];
        if (!slot->entry ||
            (slot->hash == hash && same_key(tdi_item(&map->keys, slot->entry - 1), key, map->keys.item_size)))
            return slot;
    }
}

static inline Slot *find(const td_HashMap *map, const void *key) {
    Slot *slot = map->keys.count > 0 ? probe(map, key, hash_of(key, map->keys.item_size)) : NULL;
    return slot && slot->entry ? slot : NULL;
}

static void *value_of(const td_HashMap *map, const Slot *slot) {
    return tdi_item(map->values.item_size ? &map->values : &map->keys, slot->entry - 1);
}

static td_Array copy_with_room(const char *caller, const td_Array *array, int capacity) {
    td_Array copy = td_array(array->allocator, array->item_size);
    if (array->item_size > 0 && tdi_array_grow(caller, &copy, capacity, NULL) && array->count > 0) {
        memcpy(copy.items, array->items, (size_t)array->count * array->item_size);
        copy.count = array->count;
    }
    return copy;
}

// Builds a larger copy, so that a failure leaves the map as it was, and its old memory can still be read.
static bool make_larger(const char *caller, const td_HashMap *map, int wanted, td_HashMap *larger) {
    if (wanted > TD_MAX_ITEMS / 2)
        return td_error_set("%s: the number of keys is %d; expected at most %d", caller, wanted,
                            TD_MAX_ITEMS / 2);
    if (!tdi_check_items(caller, wanted, map->keys.item_size))
        return false;
    int capacity = wanted <= 4 ? 4 : 2 << tdi_log2((uint64_t)wanted - 1);
    larger->keys = copy_with_room(caller, &map->keys, capacity);
    larger->values = copy_with_room(caller, &map->values, capacity);
    larger->slots = td_array(map->keys.allocator, sizeof(Slot));
    if (!larger->keys.items || (!larger->values.items && map->values.item_size > 0) ||
        !td_array_resize(&larger->slots, 2 * capacity)) {
        td_hash_map_free(larger);
        return false;
    }
    const Slot *old = map->slots.items;
    for (int i = 0; i < map->slots.count; i++)
        if (old[i].entry)
            *probe(larger, tdi_item(&map->keys, old[i].entry - 1), old[i].hash) = old[i];
    return true;
}

td_HashMap td_hash_map(td_Allocator *allocator, size_t key_size, size_t value_size) {
    return (td_HashMap){td_array(allocator, key_size), td_array(allocator, value_size),
                        td_array(allocator, sizeof(Slot))};
}

void td_hash_map_free(td_HashMap *map) {
    if (!map)
        return;
    td_array_free(&map->slots);
    td_array_free(&map->values);
    td_array_free(&map->keys);
}

void td_hash_map_clear(td_HashMap *map) {
    if (!TDI_GIVEN(map) || map->keys.count == 0)
        return;
    memset(map->slots.items, 0, (size_t)map->slots.count * sizeof(Slot));
    map->keys.count = map->values.count = 0;
}

bool td_hash_map_reserve(td_HashMap *map, int capacity) {
    if (!TDI_GIVEN(map))
        return false;
    if (capacity >= 0 && capacity <= map->keys.capacity)
        return true;
    td_HashMap larger = {0};
    if (!make_larger(__func__, map, capacity, &larger))
        return false;
    td_hash_map_free(map);
    *map = larger;
    return true;
}

void *td_hash_map_get(const td_HashMap *map, const void *key) {
    const Slot *slot = TDI_GIVEN(map) && TDI_GIVEN(key) ? find(map, key) : NULL;
    return slot ? value_of(map, slot) : NULL;
}

// There must be room.
static void *add(td_HashMap *map, Slot *slot, uint32_t hash, const void *key, const void *value) {
    td_array_push(&map->keys, key);
    if (map->values.item_size > 0)
        td_array_push(&map->values, value);
    *slot = (Slot){hash, map->keys.count};
    return value_of(map, slot);
}

void *td_hash_map_put(td_HashMap *map, const void *key, const void *value) {
    if (!TDI_GIVEN(map) || !TDI_GIVEN(key))
        return NULL;
    uint32_t hash = hash_of(key, map->keys.item_size);
    Slot *slot = map->slots.count > 0 ? probe(map, key, hash) : NULL;
    if (slot && slot->entry)
        return value ? tdi_item_copy(value_of(map, slot), value, map->values.item_size) : value_of(map, slot);
    if (slot && map->keys.count < map->keys.capacity)
        return add(map, slot, hash, key, value);
    td_HashMap larger = {0};
    if (!make_larger(__func__, map, map->keys.count + 1, &larger))
        return NULL;
    void *place = add(&larger, probe(&larger, key, hash), hash, key, value);
    td_hash_map_free(map);
    *map = larger;
    return place;
}

// Later slots of the same run move back into the gap where they may, so that no marker is left behind.
static void vacate(td_HashMap *map, Slot *slot) {
    Slot *slots = map->slots.items;
    uint32_t mask = (uint32_t)map->slots.count - 1, gap = (uint32_t)(slot - slots);
    for (uint32_t index = (gap + 1) & mask; slots[index].entry; index = (index + 1) & mask) {
        if (((index - slots[index].hash) & mask) >= ((index - gap) & mask)) {
            slots[gap] = slots[index];
            gap = index;
        }
    }
    slots[gap] = (Slot){0};
}

bool td_hash_map_remove(td_HashMap *map, const void *key) {
    Slot *slot = TDI_GIVEN(map) && TDI_GIVEN(key) ? find(map, key) : NULL;
    if (!slot)
        return false;
    int entry = slot->entry;
    const void *last = tdi_item(&map->keys, map->keys.count - 1);
    probe(map, last, hash_of(last, map->keys.item_size))->entry = entry;
    vacate(map, slot);
    td_array_swap_remove(&map->keys, entry - 1);
    if (map->values.item_size > 0)
        td_array_swap_remove(&map->values, entry - 1);
    return true;
}
