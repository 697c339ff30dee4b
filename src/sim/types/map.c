// Sets and maps: entries in insertion order, then an open-addressed index of twice as many places. A removed
// entry stays, marked, until the block fills and is rebuilt.
#include "sim/types/collection.h"

#include <string.h>

#define REMOVED 0 // in place of an entry's hash

// An entry is its hash, then its key, then its value.
typedef struct Layout {
    uint32_t key, value, size;
} Layout;

static Layout layout_of(const TypeInfo *type) {
    uint32_t key = tdi_align_up(sizeof(uint32_t), type->key->alignment);
    if (!type->element)
        return (Layout){key, key, tdi_align_up(key + type->key->size, 8)};
    uint32_t value = tdi_align_up(key + type->key->size, type->element->alignment);
    return (Layout){key, value, tdi_align_up(value + type->element->size, 8)};
}

static size_t block_size(Layout layout, int capacity) {
    return (size_t)capacity * (layout.size + 2 * sizeof(uint32_t));
}

// Each place holds the number of an entry plus one, or 0.
static uint32_t *index_of(Layout layout, const void *storage) {
    return tdi_at(storage, tdi_block_header(storage)->capacity, layout.size);
}

static uint64_t mix_bytes(uint64_t hash, const char *bytes, size_t size) {
    for (size_t done = 0; done < size; done += 8) {
        uint64_t word = 0;
        memcpy(&word, bytes + done, size - done < 8 ? size - done : 8);
        hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 32;
    }
    return hash;
}

static uint64_t mix_key(uint64_t hash, const TypeInfo *type, const char *key) {
    if (type->dense)
        return mix_bytes(hash, key, type->size);
    if (type->kind == KIND_TEXT)
        return mix_bytes(hash + 1, ((const Sequence *)key)->items, ((const Sequence *)key)->count);
    for (int i = 0; i < type->count; i++)
        hash = type->kind == KIND_ARRAY ? mix_key(hash, type->element, tdi_at(key, i, type->element->size))
                                        : mix_key(hash, type->fields[i].type, key + type->fields[i].offset);
    return hash;
}

static uint32_t hash_key(const TypeInfo *type, const void *key) {
    return (uint32_t)(mix_key(0, type->key, key) * UINT64_C(0xd6e8feb86659fd93) >> 32) | UINT32_C(1) << 31;
}

static char *find(const TypeInfo *type, Layout layout, const void *storage, const void *key, uint32_t hash) {
    if (!storage)
        return NULL;
    const uint32_t *index = index_of(layout, storage);
    uint32_t mask = 2 * tdi_block_header(storage)->capacity - 1;
    for (uint32_t place = hash & mask; index[place]; place = (place + 1) & mask) {
        char *entry = tdi_at(storage, index[place] - 1, layout.size);
        if (*(uint32_t *)entry == hash && tdi_value_equal(type->key, entry + layout.key, key))
            return entry;
    }
    return NULL;
}

// Takes the entry after the last used one into the index.
static void link_next(Layout layout, void *storage) {
    BlockHeader *header = tdi_block_header(storage);
    uint32_t *index = index_of(layout, storage);
    uint32_t mask = 2 * header->capacity - 1;
    uint32_t place = *(uint32_t *)tdi_at(storage, header->used, layout.size) & mask;
    while (index[place])
        place = (place + 1) & mask;
    index[place] = ++header->used;
}

// A new block with the live entries moved in and room to spare. The old one is untouched.
static void *rebuild(td_Allocator *allocator, Layout layout, const td_Map *map) {
    int capacity = 4;
    while (capacity < map->count + map->count / 2 + 1)
        capacity *= 2;
    void *storage = tdi_block_allocate(allocator, map->storage, capacity, block_size(layout, capacity));
    if (!storage)
        return NULL;
    memset(index_of(layout, storage), 0, 2 * sizeof(uint32_t) * capacity);
    for (int i = 0; map->storage && i < tdi_block_header(map->storage)->used; i++) {
        const uint32_t *entry = tdi_at(map->storage, i, layout.size);
        if (*entry == REMOVED)
            continue;
        memcpy(tdi_at(storage, tdi_block_header(storage)->used, layout.size), entry, layout.size);
        link_next(layout, storage);
    }
    return storage;
}

static void release(Layout layout, void *storage) {
    if (storage)
        tdi_block_release(storage, block_size(layout, tdi_block_header(storage)->capacity));
}

static char *append(td_Allocator *allocator, const TypeInfo *type, Layout layout, void *storage,
                    const void *key, const void *value) {
    char *entry = tdi_at(storage, tdi_block_header(storage)->used, layout.size);
    if (!tdi_value_construct(allocator, type->key, entry + layout.key, key))
        return NULL;
    if (type->element && !tdi_value_construct(allocator, type->element, entry + layout.value, value)) {
        tdi_value_destroy(type->key, entry + layout.key);
        return NULL;
    }
    return entry;
}

void *tdi_map_put(td_Allocator *allocator, const TypeInfo *type, td_Map *map, const void *key,
                  const void *value) {
    Layout layout = layout_of(type);
    uint32_t hash = hash_key(type, key);
    if (type->element && !value)
        value = type->element->initial;
    char *entry = find(type, layout, map->storage, key, hash);
    if (entry) {
        bool stored =
            !type->element || tdi_value_replace(allocator, type->element, entry + layout.value, value);
        return stored ? entry + layout.value : NULL;
    }
    if (map->count >= TD_MAX_ELEMENTS) {
        td_error_set("a %s would have more than %d entries", type->name, TD_MAX_ELEMENTS);
        return NULL;
    }
    // The old block lives until the end, since `key` and `value` may lie in it.
    void *storage = map->storage;
    if (!storage || tdi_block_header(storage)->used == tdi_block_header(storage)->capacity)
        storage = rebuild(allocator, layout, map);
    entry = storage ? append(allocator, type, layout, storage, key, value) : NULL;
    if (storage != map->storage)
        release(layout, entry ? map->storage : storage);
    if (!entry)
        return NULL;
    *(uint32_t *)entry = hash;
    link_next(layout, storage);
    map->storage = storage;
    map->count++;
    return entry + layout.value;
}

void *tdi_map_get(const TypeInfo *type, const td_Map *map, const void *key) {
    Layout layout = layout_of(type);
    char *entry = map->count ? find(type, layout, map->storage, key, hash_key(type, key)) : NULL;
    return entry ? entry + layout.value : NULL;
}

static void destroy_entry(const TypeInfo *type, Layout layout, char *entry) {
    *(uint32_t *)entry = REMOVED;
    tdi_value_destroy(type->key, entry + layout.key);
    if (type->element)
        tdi_value_destroy(type->element, entry + layout.value);
}

bool tdi_map_remove(const TypeInfo *type, td_Map *map, const void *key) {
    Layout layout = layout_of(type);
    char *entry = find(type, layout, map->storage, key, hash_key(type, key));
    if (!entry)
        return false;
    destroy_entry(type, layout, entry);
    map->count--;
    return true;
}

bool tdi_map_next(const TypeInfo *type, const td_Map *map, td_MapCursor *cursor) {
    if (!map->count)
        return false;
    Layout layout = layout_of(type);
    while (cursor->next >= 0 && cursor->next < tdi_block_header(map->storage)->used) {
        char *entry = tdi_at(map->storage, cursor->next++, layout.size);
        if (*(uint32_t *)entry != REMOVED) {
            cursor->key = entry + layout.key;
            cursor->value = type->element ? entry + layout.value : NULL;
            return true;
        }
    }
    return false;
}

int tdi_map_position_after(const TypeInfo *type, const td_Map *map, const void *key) {
    Layout layout = layout_of(type);
    const char *entry = find(type, layout, map->storage, key, hash_key(type, key));
    return entry ? (int)((size_t)(entry - (const char *)map->storage) / layout.size) + 1 : 0;
}

bool tdi_map_can_clone(const TypeInfo *type, const td_Map *from) {
    return from->count && !type->key->owns && !(type->element && type->element->owns) &&
           tdi_block_header(from->storage)->capacity / 4 <= from->count;
}

bool tdi_map_clone(td_Allocator *allocator, const TypeInfo *type, td_Map *to, const td_Map *from) {
    Layout layout = layout_of(type);
    const BlockHeader *header = tdi_block_header(from->storage);
    size_t size = block_size(layout, header->capacity);
    if (!to->storage || tdi_block_header(to->storage)->capacity != header->capacity) {
        void *storage = tdi_block_allocate(allocator, to->storage, header->capacity, size);
        if (!storage)
            return false;
        release(layout, to->storage);
        to->storage = storage;
    }
    memcpy(to->storage, from->storage, size);
    tdi_block_header(to->storage)->used = header->used;
    to->count = from->count;
    return true;
}

void tdi_map_clear(const TypeInfo *type, td_Map *map) {
    if (!map->storage || !tdi_block_header(map->storage)->used)
        return;
    Layout layout = layout_of(type);
    BlockHeader *header = tdi_block_header(map->storage);
    for (int i = 0; i < header->used; i++) {
        char *entry = tdi_at(map->storage, i, layout.size);
        if (*(uint32_t *)entry != REMOVED)
            destroy_entry(type, layout, entry);
    }
    memset(index_of(layout, map->storage), 0, 2 * sizeof(uint32_t) * header->capacity);
    header->used = 0;
    map->count = 0;
}

void tdi_map_free(const TypeInfo *type, td_Map *map) {
    tdi_map_clear(type, map);
    release(layout_of(type), map->storage);
    map->storage = NULL;
}
