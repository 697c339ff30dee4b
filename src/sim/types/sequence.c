// Lists, grids and text: one block of items behind a header.
#include "sim/types/collection.h"

#include <string.h>

#define BLOCK_ALIGNMENT 16
_Static_assert(sizeof(BlockHeader) == BLOCK_ALIGNMENT, "the items must stay aligned");

void *tdi_block_allocate(td_Allocator *allocator, const void *old, int capacity, size_t size) {
    if (old)
        allocator = tdi_block_header(old)->allocator;
    BlockHeader *header = td_allocate(allocator, sizeof *header + size, BLOCK_ALIGNMENT);
    if (!header)
        return NULL;
    *header = (BlockHeader){allocator, capacity, 0};
    return header + 1;
}

void tdi_block_release(void *items, size_t size) {
    BlockHeader *header = tdi_block_header(items);
    td_release(header->allocator, header, sizeof *header + size, BLOCK_ALIGNMENT);
}

static int capacity_of(const Sequence *list) {
    return list->items ? tdi_block_header(list->items)->capacity : 0;
}

static void release_items(const TypeInfo *element, Sequence *list) {
    if (list->items)
        tdi_block_release(list->items, (size_t)capacity_of(list) * element->size);
}

static bool too_many(int64_t count) {
    return td_error_set("a collection would have %lld elements; expected at most %d", (long long)count,
                        TD_MAX_ELEMENTS);
}

int tdi_sequence_count(const TypeInfo *type, const void *value) {
    const Sequence *list = value;
    int64_t count = list->count;
    if (type->kind == KIND_GRID) {
        const td_Grid *grid = value;
        count = grid->width < 0 || grid->height < 0 ? -1 : (int64_t)grid->width * grid->height;
    }
    if (count && list->type && list->type != type->id)
        td_error_set("a %s was given a collection of another type", type->name);
    else if (count < 0 || count > TD_MAX_ELEMENTS)
        td_error_set("a %s has %lld elements; expected 0 to %d", type->name, (long long)count,
                     TD_MAX_ELEMENTS);
    else if (count && !list->items)
        td_error_set("a %s has %lld elements at a null address", type->name, (long long)count);
    else
        return (int)count;
    return -1;
}

static bool grow(td_Allocator *allocator, const TypeInfo *element, Sequence *list, int count) {
    int capacity = capacity_of(list) * 2;
    if (capacity < count)
        capacity = count < 4 ? 4 : count;
    void *items = tdi_block_allocate(allocator, list->items, capacity, (size_t)capacity * element->size);
    if (!items)
        return false;
    if (list->items)
        memcpy(items, list->items, (size_t)list->count * element->size);
    release_items(element, list);
    list->items = items;
    return true;
}

bool tdi_sequence_reserve(td_Allocator *allocator, const TypeInfo *element, Sequence *list, int64_t count) {
    if (count > TD_MAX_ELEMENTS)
        return too_many(count);
    return count <= capacity_of(list) || grow(allocator, element, list, (int)count);
}

// Makes room for `count` items, and follows `pointer` if it points into the list.
static bool reserve_following(td_Allocator *allocator, const TypeInfo *element, Sequence *list, int count,
                              const void **pointer) {
    if (count <= capacity_of(list))
        return true;
    size_t offset = (uintptr_t)*pointer - (uintptr_t)list->items;
    if (!grow(allocator, element, list, count))
        return false;
    if (offset < (size_t)list->count * element->size)
        *pointer = (char *)list->items + offset;
    return true;
}

static bool construct_defaults(td_Allocator *allocator, const TypeInfo *element, void *items, int count) {
    for (int i = 0; i < count; i++) {
        if (!tdi_value_construct(allocator, element, tdi_at(items, i, element->size), element->initial)) {
            tdi_values_destroy(element, items, i);
            return false;
        }
    }
    return true;
}

bool tdi_sequence_resize(td_Allocator *allocator, const TypeInfo *element, Sequence *list, int count) {
    if (count <= list->count) {
        tdi_sequence_remove(element, list, count, list->count - count);
        return true;
    }
    if (!tdi_sequence_reserve(allocator, element, list, count) ||
        !construct_defaults(allocator, element, tdi_at(list->items, list->count, element->size),
                            count - list->count))
        return false;
    list->count = count;
    return true;
}

void *tdi_sequence_insert(td_Allocator *allocator, const TypeInfo *element, Sequence *list, int index,
                          const void *value) {
    if (list->count >= TD_MAX_ELEMENTS) {
        too_many(list->count + 1);
        return NULL;
    }
    // The element is built beyond the items that will shift, since `value` may be one of them.
    int shifted = list->count - index;
    int spare = list->count + (shifted > 0);
    value = value ? value : element->initial;
    if (!reserve_following(allocator, element, list, spare + 1, &value))
        return NULL;
    size_t size = element->size;
    char *built = tdi_at(list->items, spare, size);
    if (!tdi_value_construct(allocator, element, built, value))
        return NULL;
    char *place = tdi_at(list->items, index, size);
    if (shifted) {
        memmove(place + size, place, shifted * size);
        memcpy(place, built, size);
    }
    list->count++;
    return place;
}

void tdi_sequence_remove(const TypeInfo *element, Sequence *list, int index, int count) {
    if (!count)
        return;
    size_t size = element->size;
    char *first = tdi_at(list->items, index, size);
    tdi_values_destroy(element, first, count);
    list->count -= count;
    memmove(first, first + count * size, (list->count - index) * size);
}

void tdi_sequence_free(const TypeInfo *element, Sequence *list) {
    tdi_values_destroy(element, list->items, list->count);
    release_items(element, list);
    list->items = NULL;
    list->count = 0;
}

bool tdi_sequence_splice_text(td_Allocator *allocator, const TypeInfo *text, Sequence *value, int keep,
                              const char *chars, size_t length) {
    if (length > (size_t)(TD_MAX_ELEMENTS - keep))
        return too_many((int64_t)length + keep);
    int count = keep + (int)length;
    if (!count && !value->items)
        return true;
    const void *source = chars;
    if (!reserve_following(allocator, text->element, value, count + 1, &source))
        return false;
    char *items = value->items;
    if (length)
        memmove(items + keep, source, length);
    items[count] = '\0';
    value->count = count;
    return true;
}

bool tdi_grid_resize(td_Allocator *allocator, const TypeInfo *cell, td_Grid *grid, int width, int height) {
    int64_t count = (int64_t)width * height;
    if (count > TD_MAX_ELEMENTS)
        return too_many(count);
    if (!count)
        width = height = 0;
    Sequence fresh = {.type = grid->type};
    if (!tdi_sequence_resize(allocator, cell, &fresh, (int)count)) {
        tdi_sequence_free(cell, &fresh);
        return false;
    }
    // Kept cells change places with new defaults, which then end with the old block.
    size_t row_size = (size_t)(width < grid->width ? width : grid->width) * cell->size;
    for (int y = 0; y < height && y < grid->height; y++) {
        char *kept = tdi_at(grid->cells, (size_t)y * grid->width, cell->size);
        char *place = tdi_at(fresh.items, (size_t)y * width, cell->size);
        for (size_t i = 0; i < row_size; i++) {
            char byte = place[i];
            place[i] = kept[i];
            kept[i] = byte;
        }
    }
    tdi_sequence_free(cell, (Sequence *)grid);
    *grid = (td_Grid){fresh.items, fresh.count, fresh.type, width, height};
    return true;
}
