// The inside of a tree: nodes of up to eight children, with all the leaves at one depth.
#pragma once

#include "base/simd/four.h"
#include "sim/physics/broad/tree.h"

#define TDI_NODE_SLOTS 8
// A tree gains a level only when it has taken four times the leaves that filled the last.
#define TDI_MAX_TREE_HEIGHT 20

// A place is a node's number times TDI_NODE_SLOTS, plus a slot. Node 0 is never used, so place 0 is nowhere.
typedef struct tdi_Node {
    // Slots from `count` on are inside out, so that they add nothing to the node's bounds.
    _Alignas(64) float min_x[TDI_NODE_SLOTS];
    float min_y[TDI_NODE_SLOTS], max_x[TDI_NODE_SLOTS], max_y[TDI_NODE_SLOTS];
    uint32_t children[TDI_NODE_SLOTS]; // leaves at height 0, and nodes above it
    uint32_t count, height, place;
    float first_girth; // when its children were chosen
} tdi_Node;

typedef struct tdi_Leaf {
    tdi_Bounds bounds;
    uint32_t place;
    bool present, changed;
} tdi_Leaf;

struct tdi_Tree {
    td_Allocator *allocator;
    TDI_ROOM(tdi_Node) nodes;
    TDI_ROOM(tdi_Leaf) leaves;
    TDI_ROOM(uint32_t) changed; // leaves, since the last commit; it has room for them all
    TDI_ROOM(uint64_t) sorting;
    uint32_t root; // 0 for none
    uint32_t node_end, leaf_end, leaf_count, changed_count;
    uint32_t turnover; // leaves that came or went since the last commit
    uint32_t edits;    // since the last build
    // Three levels of a Hilbert curve. From a turn and 3 bits each of x and y to 6 bits and the next turn.
    uint8_t curve[256];
};

static inline tdi_Bounds tdi_bounds_join(tdi_Bounds a, tdi_Bounds b) {
    return (tdi_Bounds){td_vec2_min(a.min, b.min), td_vec2_max(a.max, b.max)};
}

// Never 0.
static inline float tdi_bounds_girth(tdi_Bounds bounds) {
    return (bounds.max.x - bounds.min.x) + (bounds.max.y - bounds.min.y) + 1e-6f;
}

static inline tdi_Bounds tdi_slot_bounds(const tdi_Node *node, uint32_t slot) {
    return (tdi_Bounds){{node->min_x[slot], node->min_y[slot]}, {node->max_x[slot], node->max_y[slot]}};
}

static inline void tdi_slot_set_bounds(tdi_Node *node, uint32_t slot, tdi_Bounds bounds) {
    node->min_x[slot] = bounds.min.x;
    node->min_y[slot] = bounds.min.y;
    node->max_x[slot] = bounds.max.x;
    node->max_y[slot] = bounds.max.y;
}

static inline tdi_Bounds tdi_node_bounds(const tdi_Node *node) {
    const tdi_Four min_x = tdi_four_min(tdi_four(node->min_x), tdi_four(node->min_x + 4));
    const tdi_Four min_y = tdi_four_min(tdi_four(node->min_y), tdi_four(node->min_y + 4));
    const tdi_Four max_x = tdi_four_max(tdi_four(node->max_x), tdi_four(node->max_x + 4));
    const tdi_Four max_y = tdi_four_max(tdi_four(node->max_y), tdi_four(node->max_y + 4));
    const tdi_Four min = tdi_four_min(__builtin_shufflevector(min_x, min_y, 0, 4, 1, 5),
                                      __builtin_shufflevector(min_x, min_y, 2, 6, 3, 7));
    const tdi_Four max = tdi_four_max(__builtin_shufflevector(max_x, max_y, 0, 4, 1, 5),
                                      __builtin_shufflevector(max_x, max_y, 2, 6, 3, 7));
    return (tdi_Bounds){{td_minf(min[0], min[2]), td_minf(min[1], min[3])},
                        {td_maxf(max[0], max[2]), td_maxf(max[1], max[3])}};
}

#define TDI_NO_BOUNDS ((tdi_Bounds){{3e38f, 3e38f}, {-3e38f, -3e38f}})

// Makes a node with no children. There must be room for it.
static inline uint32_t tdi_node_begin(tdi_Tree *tree, uint32_t height) {
    tdi_Node *node = &tree->nodes.at[tree->node_end];
    for (uint32_t slot = 0; slot < TDI_NODE_SLOTS; slot++)
        tdi_slot_set_bounds(node, slot, TDI_NO_BOUNDS);
    node->count = node->place = 0;
    node->height = height;
    return tree->node_end++;
}

static inline void tdi_slot_fill(tdi_Tree *tree, uint32_t number, uint32_t slot, uint32_t child,
                                 tdi_Bounds bounds) {
    tdi_Node *node = &tree->nodes.at[number];
    tdi_slot_set_bounds(node, slot, bounds);
    node->children[slot] = child;
    *(node->height ? &tree->nodes.at[child].place : &tree->leaves.at[child].place) =
        number * TDI_NODE_SLOTS + slot;
}

void tdi_tree_draw_curve(tdi_Tree *tree);

// Makes all the nodes afresh from the leaves that are present.
bool tdi_tree_build(tdi_Tree *tree);
