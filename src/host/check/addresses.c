// Changing where memory lies, mostly by taking some that is never used.
#include "host/check/player.h"

#include "base/platform/virtual_memory.h"

#include <stdlib.h>

#define SIZES 48
#define SORTED 16

// From 24 bytes to some 40 kB, closely enough to meet most size classes.
static size_t size_at(int index) {
    return (size_t)(24 + 8 * (index % 4)) << index / 4 >> (index >= 4);
}

void tdi_move_process_addresses(void) {
    static void *volatile blocks[SIZES];
    for (int i = 0; i < SIZES; i++)
        blocks[i] = malloc(size_at(i));
    (void)blocks;
    // The gaps between the libraries first, and then an amount that changes many bits.
    for (size_t pages = 512; pages > 0; pages /= 2)
        for (int i = 0; i < 7; i++)
            tdi_virtual_reserve(pages * tdi_page_size());
    tdi_virtual_reserve(0x1b5d3 * tdi_page_size());
}

void tdi_move_world_addresses(td_World *world) {
    const Foundation *foundation = world->foundation;
    td_Allocator *allocators[] = {foundation->general, foundation->tables, foundation->collections};
    for (int i = 0; i < SIZES; i++)
        for (int a = 0; a < TD_COUNT(allocators); a++)
            td_allocate(allocators[a], size_at(i), a == 1 ? 64 : 16);
}

void tdi_order_heap(bool falling) {
    for (size_t size = 24; size <= 120; size += 16) {
        void *volatile blocks[SORTED];
        for (int count = 0; count < SORTED; count++) {
            void *block = malloc(size);
            int at = count;
            for (; at > 0 && (uintptr_t)blocks[at - 1] > (uintptr_t)block; at--)
                blocks[at] = blocks[at - 1];
            blocks[at] = block;
        }
        for (int i = 0; i < SORTED; i++)
            free(blocks[falling ? i : SORTED - 1 - i]);
    }
}
