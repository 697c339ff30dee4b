// Builds a tree by putting its leaves in order along a Hilbert curve, and packing them level by level.
#include "base/core/bits.h"
#include "sim/physics/broad/radix.h"
#include "sim/physics/broad/tree_nodes.h"

enum {
    MAX_STRIDES = 4, // of three levels of the curve
    MAX_ZOOMS = 6,   // into cells that are still crowded
    LARGE_LOG2 = 4,  // a leaf this many powers of two above the usual girth is kept apart from the rest
};

// A turn's bit 0 exchanges x and y, and its bit 1 reverses both.
void tdi_tree_draw_curve(tdi_Tree *tree) {
    for (uint32_t entry = 0; entry < sizeof tree->curve; entry++) {
        uint32_t turn = entry >> 6, distance = 0;
        for (int level = 2; level >= 0; level--) {
            const uint32_t x = (entry >> (3 + level) ^ turn >> 1) & 1, y = (entry >> level ^ turn >> 1) & 1;
            const uint32_t along = turn & 1 ? y : x, up = turn & 1 ? x : y;
            distance = distance << 2 | along << 1 | (along ^ up);
            if (!up)
                turn ^= along ? 3 : 1;
        }
        tree->curve[entry] = (uint8_t)(turn << 6 | distance);
    }
}

static uint32_t distance_along_curve(const tdi_Tree *tree, uint32_t x, uint32_t y, int strides) {
    uint32_t distance = 0, entry = 0;
    for (int shift = 3 * (strides - 1); shift >= 0; shift -= 3) {
        entry = tree->curve[(entry & 0xC0) | (x >> shift & 7) << 3 | (y >> shift & 7)];
        distance = distance << 6 | (entry & 0x3F);
    }
    return distance;
}

// An item has a leaf in its low half, and its key in the high one.
static td_Vec2 doubled_centre(const tdi_Tree *tree, uint64_t item) {
    const tdi_Bounds bounds = tree->leaves.at[(uint32_t)item].bounds;
    return td_vec2_add(bounds.min, bounds.max);
}

// NOLINTNEXTLINE(misc-no-recursion): `zooms` bounds it
static void order_along_curve(const tdi_Tree *tree, uint64_t *items, uint64_t *spare, size_t count,
                              int zooms) {
    if (count <= TDI_NODE_SLOTS || zooms == 0)
        return;
    tdi_Bounds all = TDI_NO_BOUNDS;
    for (size_t i = 0; i < count; i++) {
        const td_Vec2 centre = doubled_centre(tree, items[i]);
        all = tdi_bounds_join(all, (tdi_Bounds){centre, centre});
    }
    const float side = td_maxf(all.max.x - all.min.x, all.max.y - all.min.y);
    if (!(side > 1e-6f))
        return;

    const int wanted = tdi_log2(count) / 6 + 1 + (count > 32),
              strides = wanted < MAX_STRIDES ? wanted : MAX_STRIDES;
    const float last = (float)((1 << 3 * strides) - 1), scale = last / side;
    for (size_t i = 0; i < count; i++) {
        const td_Vec2 offset = td_vec2_sub(doubled_centre(tree, items[i]), all.min);
        const uint32_t x = (uint32_t)td_minf(offset.x * scale, last),
                       y = (uint32_t)td_minf(offset.y * scale, last);
        items[i] = (uint64_t)distance_along_curve(tree, x, y, strides) << 32 | (uint32_t)items[i];
    }
    if (tdi_radix_sort(items, spare, count, 32, 6 * strides) != items)
        memcpy(items, spare, count * sizeof *items);

    for (size_t first = 0; first + TDI_NODE_SLOTS < count;) {
        size_t end = first + 1;
        if ((items[first] ^ items[first + TDI_NODE_SLOTS]) >> 32 == 0) {
            while (end < count && (items[first] ^ items[end]) >> 32 == 0)
                end++;
            order_along_curve(tree, items + first, spare, end - first, zooms - 1);
        }
        first = end;
    }
}

// Lists the leaves that are present, the large ones last. Gives the number of the others.
static size_t list_leaves(tdi_Tree *tree, uint64_t *items, uint64_t *spare) {
    size_t count = 0, small = 0;
    uint64_t total = 0; // a float's bits rise as its logarithm does
    for (uint32_t leaf = 0; leaf < tree->leaf_end; leaf++) {
        tree->leaves.at[leaf].place = 0;
        if (tree->leaves.at[leaf].present) {
            const uint64_t size = tdi_f32_bits(tdi_bounds_girth(tree->leaves.at[leaf].bounds));
            total += size;
            spare[count++] = size << 32 | leaf;
        }
    }
    const uint64_t large = count ? total / count + (LARGE_LOG2 << 23) : 0;
    for (size_t i = 0, end = count; i < count; i++)
        items[spare[i] >> 32 < large ? small++ : --end] = spare[i];
    return small;
}

static void pack_leaves(tdi_Tree *tree, const uint64_t *items, size_t count) {
    for (size_t first = 0; first < count; first += TDI_NODE_SLOTS) {
        const uint32_t number = tdi_node_begin(tree, 0);
        uint32_t slot = 0;
        for (; slot < TDI_NODE_SLOTS && first + slot < count; slot++) {
            const uint32_t leaf = (uint32_t)items[first + slot];
            tdi_slot_fill(tree, number, slot, leaf, tree->leaves.at[leaf].bounds);
        }
        tree->nodes.at[number].count = slot;
    }
}

static void pack_nodes(tdi_Tree *tree, uint32_t first, uint32_t end) {
    while (first < end) {
        const uint32_t number = tdi_node_begin(tree, tree->nodes.at[first].height + 1);
        uint32_t slot = 0;
        for (; slot < TDI_NODE_SLOTS && first < end; slot++, first++) {
            const tdi_Bounds bounds = tdi_node_bounds(&tree->nodes.at[first]);
            tree->nodes.at[first].first_girth = tdi_bounds_girth(bounds);
            tdi_slot_fill(tree, number, slot, first, bounds);
        }
        tree->nodes.at[number].count = slot;
    }
}

bool tdi_tree_build(tdi_Tree *tree) {
    const size_t count = tree->leaf_count;
    if (!TDI_ROOM_FOR(tree->sorting, tree->allocator, 2 * count) ||
        !TDI_ROOM_FOR(tree->nodes, tree->allocator, count / (TDI_NODE_SLOTS - 1) + TDI_MAX_TREE_HEIGHT))
        return false;
    uint64_t *items = tree->sorting.at, *spare = items + count;
    const size_t small = list_leaves(tree, items, spare);
    order_along_curve(tree, items, spare, small, MAX_ZOOMS);
    order_along_curve(tree, items + small, spare, count - small, MAX_ZOOMS);

    tree->node_end = 1;
    pack_leaves(tree, items, small);
    pack_leaves(tree, items + small, count - small);
    for (uint32_t first = 1, end; (end = tree->node_end) > first + 1; first = end)
        pack_nodes(tree, first, end);
    tree->root = tree->node_end - 1;
    tree->edits = 0;
    return true;
}
