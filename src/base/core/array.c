#include "base/core/items.h"

bool tdi_check_items(const char *caller, int count, size_t item_size) {
    if (item_size == 0 || item_size > TD_MAX_ITEMS)
        return td_error_set("%s: the item size is %zu; expected 1 to %d", caller, item_size, TD_MAX_ITEMS);
    if (count < 0 || count > TD_MAX_ITEMS)
        return td_error_set("%s: the number of items is %d; expected 0 to %d", caller, count, TD_MAX_ITEMS);
    return true;
}

static void release_items(const td_Array *array) {
    td_release(array->allocator, array->items, (size_t)array->capacity * array->item_size,
               tdi_item_alignment(array->item_size));
}

bool tdi_array_grow(const char *caller, td_Array *array, int capacity, const void **follow) {
    if (!tdi_check_items(caller, capacity, array->item_size))
        return false;
    if (capacity <= array->capacity)
        return true;
    int doubled = array->capacity < TD_MAX_ITEMS / 2 ? 2 * array->capacity : TD_MAX_ITEMS;
    capacity = capacity > doubled ? capacity : doubled;
    char *items = td_allocate(array->allocator, (size_t)capacity * array->item_size,
                              tdi_item_alignment(array->item_size));
    if (!items)
        return false;
    size_t bytes = (size_t)array->count * array->item_size;
    if (bytes > 0)
        memcpy(items, array->items, bytes);
    if (follow && (uintptr_t)*follow - (uintptr_t)array->items < bytes)
        *follow = items + ((uintptr_t)*follow - (uintptr_t)array->items);
    release_items(array);
    array->items = items;
    array->capacity = capacity;
    return true;
}

td_Array td_array(td_Allocator *allocator, size_t item_size) {
    return (td_Array){.item_size = item_size, .allocator = allocator};
}

void td_array_free(td_Array *array) {
    if (!array)
        return;
    release_items(array);
    *array = td_array(array->allocator, array->item_size);
}

bool td_array_reserve(td_Array *array, int capacity) {
    return TDI_GIVEN(array) && tdi_array_grow(__func__, array, capacity, NULL);
}

bool td_array_resize(td_Array *array, int count) {
    if (!TDI_GIVEN(array) || !tdi_array_grow(__func__, array, count, NULL))
        return false;
    if (count > array->count)
        memset(tdi_item(array, array->count), 0, (size_t)(count - array->count) * array->item_size);
    array->count = count;
    return true;
}

void *td_array_at(const td_Array *array, int index) {
    return TDI_GIVEN(array) && tdi_check_index(__func__, index, array->count) ? tdi_item(array, index) : NULL;
}

void *td_array_push(td_Array *array, const void *item) {
    if (!TDI_GIVEN(array))
        return NULL;
    if (TD_UNLIKELY(array->count == array->capacity) &&
        !tdi_array_grow(__func__, array, array->count + 1, &item))
        return NULL;
    return tdi_item_fill(tdi_item(array, array->count++), item, array->item_size);
}

void *td_array_insert(td_Array *array, int index, const void *item) {
    if (!TDI_GIVEN(array) || !tdi_check_index(__func__, index, array->count + 1) ||
        !tdi_array_grow(__func__, array, array->count + 1, &item))
        return NULL;
    char *place = tdi_item(array, index);
    size_t moved = (size_t)(array->count++ - index) * array->item_size;
    memmove(place + array->item_size, place, moved);
    if ((uintptr_t)item - (uintptr_t)place < moved)
        item = (const char *)item + array->item_size;
    return tdi_item_fill(place, item, array->item_size);
}

bool td_array_pop(td_Array *array, void *item) {
    if (!TDI_GIVEN(array) || array->count == 0)
        return false;
    array->count--;
    if (item)
        tdi_item_copy(item, tdi_item(array, array->count), array->item_size);
    return true;
}

bool td_array_remove(td_Array *array, int index) {
    if (!TDI_GIVEN(array) || !tdi_check_index(__func__, index, array->count))
        return false;
    array->count--;
    memmove(tdi_item(array, index), tdi_item(array, index + 1),
            (size_t)(array->count - index) * array->item_size);
    return true;
}

bool td_array_swap_remove(td_Array *array, int index) {
    return TDI_GIVEN(array) && tdi_check_index(__func__, index, array->count) &&
           td_array_pop(array, tdi_item(array, index));
}
