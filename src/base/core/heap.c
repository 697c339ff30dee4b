// A binary heap: no item sorts before its parent, which is at (index - 1) / 2.
#include "base/core/items.h"

static bool is_before(const td_Heap *heap, int a, int b) {
    return heap->compare(tdi_item(&heap->items, a), tdi_item(&heap->items, b), heap->user) < 0;
}

td_Heap td_heap(td_Allocator *allocator, size_t item_size, td_Compare *compare, void *user) {
    return (td_Heap){td_array(allocator, item_size), compare, user};
}

void td_heap_free(td_Heap *heap) {
    if (heap)
        td_array_free(&heap->items);
}

bool td_heap_push(td_Heap *heap, const void *item) {
    if (!TDI_GIVEN(heap) || !TDI_GIVEN(item) || !TDI_GIVEN(heap->compare) ||
        !td_array_push(&heap->items, item))
        return false;
    const td_Array *items = &heap->items;
    for (int index = items->count - 1; index > 0 && is_before(heap, index, (index - 1) / 2);
         index = (index - 1) / 2)
        tdi_bytes_swap(tdi_item(items, index), tdi_item(items, (index - 1) / 2), items->item_size);
    return true;
}

const void *td_heap_top(const td_Heap *heap) {
    return TDI_GIVEN(heap) && heap->items.count > 0 ? heap->items.items : NULL;
}

bool td_heap_pop(td_Heap *heap, void *item) {
    if (!TDI_GIVEN(heap) || heap->items.count == 0)
        return false;
    td_Array *items = &heap->items;
    if (item)
        tdi_item_copy(item, items->items, items->item_size);
    // The gap at the top sinks until the last item fits in it.
    int last = items->count - 1, gap = 0;
    for (int child = 1; child < last; gap = child, child = 2 * child + 1) {
        child += child + 1 < last && is_before(heap, child + 1, child);
        if (!is_before(heap, child, last))
            break;
        tdi_item_copy(tdi_item(items, gap), tdi_item(items, child), items->item_size);
    }
    return td_array_swap_remove(items, gap);
}
