// Changes to a tree. A commit edits it for a few, refits it if many leaves have moved, and has it built
// afresh when either has worn it.
#include "sim/physics/broad/tree_nodes.h"

#include <string.h>

enum {
    LEAVES_AN_EDIT = 20, // a build takes about as long for this many leaves
    LEAVES_A_MOVE = 128, // and a refit for this many
    MOST_HOMING_VISITS = 32,
};

// The mean growth in the area of the nodes at which searches have lost more than a build costs.
#define WORN_GROWTH 2.0f

tdi_Tree *tdi_tree_create(td_Allocator *allocator) {
    tdi_Tree *tree = td_allocate(allocator, sizeof *tree, _Alignof(tdi_Tree));
    if (!tree)
        return NULL;
    *tree = (tdi_Tree){.allocator = allocator};
    tdi_tree_draw_curve(tree);
    return tree;
}

void tdi_tree_destroy(tdi_Tree *tree) {
    if (!tree)
        return;
    TDI_ROOM_FREE(tree->nodes, tree->allocator);
    TDI_ROOM_FREE(tree->leaves, tree->allocator);
    TDI_ROOM_FREE(tree->changed, tree->allocator);
    TDI_ROOM_FREE(tree->sorting, tree->allocator);
    td_release(tree->allocator, tree, sizeof *tree, _Alignof(tdi_Tree));
}

void tdi_tree_clear(tdi_Tree *tree) {
    if (tree->leaf_end)
        memset(tree->leaves.at, 0, tree->leaf_end * sizeof *tree->leaves.at);
    tree->root = tree->leaf_end = tree->leaf_count = tree->changed_count = tree->turnover = 0;
}

static void note_change(tdi_Tree *tree, uint32_t leaf, bool present) {
    tdi_Leaf *entry = &tree->leaves.at[leaf];
    if (entry->present != present) {
        entry->present = present;
        tree->leaf_count = present ? tree->leaf_count + 1 : tree->leaf_count - 1;
        // One that goes and comes back has only moved.
        tree->turnover = present != (entry->place != 0) ? tree->turnover + 1 : tree->turnover - 1;
    }
    if (!entry->changed) {
        entry->changed = true;
        tree->changed.at[tree->changed_count++] = leaf;
    }
}

bool tdi_tree_put(tdi_Tree *tree, uint32_t leaf, tdi_Bounds bounds) {
    if (leaf >= tree->leaf_end) {
        if (!TDI_ROOM_FOR(tree->leaves, tree->allocator, leaf) ||
            !TDI_ROOM_FOR(tree->changed, tree->allocator, leaf))
            return false;
        tree->leaf_end = leaf + 1;
    }
    tree->leaves.at[leaf].bounds = bounds;
    note_change(tree, leaf, true);
    return true;
}

void tdi_tree_remove(tdi_Tree *tree, uint32_t leaf) {
    if (leaf < tree->leaf_end && tree->leaves.at[leaf].present)
        note_change(tree, leaf, false);
}

static tdi_Node *node_at(const tdi_Tree *tree, uint32_t place) {
    return &tree->nodes.at[place / TDI_NODE_SLOTS];
}

static void refit_above(tdi_Tree *tree, const tdi_Node *node) {
    for (; node->place; node = node_at(tree, node->place))
        tdi_slot_set_bounds(node_at(tree, node->place), node->place % TDI_NODE_SLOTS, tdi_node_bounds(node));
}

// Nodes that are left empty lie unused until the next build. The root must keep a child.
static void detach(tdi_Tree *tree, uint32_t place) {
    while (node_at(tree, place)->count == 1)
        place = node_at(tree, place)->place;
    tdi_Node *node = node_at(tree, place);
    const uint32_t last = --node->count;
    tdi_slot_fill(tree, place / TDI_NODE_SLOTS, place % TDI_NODE_SLOTS, node->children[last],
                  tdi_slot_bounds(node, last));
    tdi_slot_set_bounds(node, last, TDI_NO_BOUNDS);
    refit_above(tree, node);
}

// The search for the node of leaves that takes `bounds` with the least growth of itself and those above it.
typedef struct Homing {
    tdi_Bounds bounds;
    uint32_t best;
    float cost;
    int visits;
} Homing;

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void seek_home(const tdi_Tree *tree, const tdi_Node *node, float spent, Homing *homing) {
    const tdi_Bounds bounds = homing->bounds;
    float growths[TDI_NODE_SLOTS];
    for (uint32_t slot = 0; slot < TDI_NODE_SLOTS; slot++) {
        const tdi_Bounds old = tdi_slot_bounds(node, slot);
        const float girth = tdi_bounds_girth(tdi_bounds_join(old, bounds));
        // Or else a node with one huge leaf would attract all.
        growths[slot] = girth - tdi_bounds_girth(old) + (node->height == 1 ? girth / 8 : 0);
    }
    homing->visits++;
    for (uint32_t left = (1u << node->count) - 1; left;) {
        int slot = __builtin_ctz(left);
        for (uint32_t others = left; others; others &= others - 1)
            slot = growths[__builtin_ctz(others)] < growths[slot] ? __builtin_ctz(others) : slot;
        left &= ~(1u << slot);
        // Every node below grows at least as much.
        const float least = spent + growths[slot] * (float)node->height;
        if (homing->best && (least >= homing->cost || homing->visits > MOST_HOMING_VISITS))
            return;
        if (node->height == 1) {
            homing->best = node->children[slot];
            homing->cost = least;
            return;
        }
        seek_home(tree, &tree->nodes.at[node->children[slot]], spent + growths[slot], homing);
    }
}

static uint32_t choose_home(const tdi_Tree *tree, tdi_Bounds bounds) {
    Homing homing = {bounds};
    if (tree->nodes.at[tree->root].height == 0)
        return tree->root;
    seek_home(tree, &tree->nodes.at[tree->root], 0, &homing);
    return homing.best;
}

typedef struct Child {
    tdi_Bounds bounds;
    uint32_t number;
} Child;

static void append(tdi_Tree *tree, uint32_t number, Child child) {
    tdi_slot_fill(tree, number, tree->nodes.at[number].count++, child.number, child.bounds);
}

static Child as_new_child(tdi_Tree *tree, uint32_t number) {
    const tdi_Bounds bounds = tdi_node_bounds(&tree->nodes.at[number]);
    tree->nodes.at[number].first_girth = tdi_bounds_girth(bounds);
    return (Child){bounds, number};
}

static float position_of(Child child, bool upright) {
    return upright ? child.bounds.min.y + child.bounds.max.y : child.bounds.min.x + child.bounds.max.x;
}

// Shares a full node's children and one more with a new node, which it gives.
static Child split(tdi_Tree *tree, uint32_t number, Child extra) {
    tdi_Node *node = &tree->nodes.at[number];
    const tdi_Bounds all = tdi_bounds_join(tdi_node_bounds(node), extra.bounds);
    const bool upright = all.max.y - all.min.y > all.max.x - all.min.x;
    Child sorted[TDI_NODE_SLOTS + 1] = {extra};
    for (uint32_t slot = 0; slot < TDI_NODE_SLOTS; slot++) {
        const Child child = {tdi_slot_bounds(node, slot), node->children[slot]};
        uint32_t place = slot + 1;
        for (; place && position_of(sorted[place - 1], upright) > position_of(child, upright); place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = child;
        tdi_slot_set_bounds(node, slot, TDI_NO_BOUNDS);
    }
    node->count = 0;
    const uint32_t sibling = tdi_node_begin(tree, node->height);
    for (int i = 0; i <= TDI_NODE_SLOTS; i++)
        append(tree, i <= TDI_NODE_SLOTS / 2 ? number : sibling, sorted[i]);
    return as_new_child(tree, sibling);
}

static bool attach(tdi_Tree *tree, uint32_t leaf) {
    if (!TDI_ROOM_FOR(tree->nodes, tree->allocator, tree->node_end + TDI_MAX_TREE_HEIGHT))
        return false;
    Child child = {tree->leaves.at[leaf].bounds, leaf};
    uint32_t number = choose_home(tree, child.bounds);
    while (tree->nodes.at[number].count == TDI_NODE_SLOTS) {
        child = split(tree, number, child);
        const Child halved = as_new_child(tree, number);
        const uint32_t place = tree->nodes.at[number].place;
        if (place) {
            tdi_slot_set_bounds(node_at(tree, place), place % TDI_NODE_SLOTS, halved.bounds);
            number = place / TDI_NODE_SLOTS;
        } else {
            number = tree->root = tdi_node_begin(tree, tree->nodes.at[number].height + 1);
            append(tree, number, halved);
        }
    }
    append(tree, number, child);
    refit_above(tree, &tree->nodes.at[number]);
    return true;
}

typedef struct Wear {
    float growth;
    uint32_t nodes;
} Wear;

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void refit_below(tdi_Tree *tree, tdi_Node *node, Wear *wear) {
    for (uint32_t slot = 0; node->height && slot < node->count; slot++) {
        tdi_Node *child = &tree->nodes.at[node->children[slot]];
        refit_below(tree, child, wear);
        const tdi_Bounds bounds = tdi_node_bounds(child);
        const float growth = tdi_bounds_girth(bounds) / child->first_girth;
        tdi_slot_set_bounds(node, slot, bounds);
        wear->growth += growth * growth;
        wear->nodes++;
    }
}

// Moves the leaves where they hang. False if that has worn the tree out.
static bool refit(tdi_Tree *tree) {
    uint32_t left = 0;
    for (uint32_t i = 0; i < tree->changed_count; i++) {
        tdi_Leaf *entry = &tree->leaves.at[tree->changed.at[i]];
        if (entry->present && entry->place) {
            tdi_slot_set_bounds(node_at(tree, entry->place), entry->place % TDI_NODE_SLOTS, entry->bounds);
            entry->changed = false;
        } else {
            tree->changed.at[left++] = tree->changed.at[i];
        }
    }
    tree->changed_count = left;
    Wear wear = {0};
    refit_below(tree, &tree->nodes.at[tree->root], &wear);
    return wear.growth <= WORN_GROWTH * (float)wear.nodes;
}

static bool edit(tdi_Tree *tree) {
    for (uint32_t i = 0; i < tree->changed_count; i++) {
        tdi_Leaf *entry = &tree->leaves.at[tree->changed.at[i]];
        if (entry->place)
            detach(tree, entry->place);
        entry->place = 0;
        if (entry->present && !attach(tree, tree->changed.at[i]))
            return false;
    }
    tree->edits += tree->changed_count;
    return true;
}

bool tdi_tree_commit(tdi_Tree *tree) {
    if (tree->changed_count == 0)
        return true;
    bool sound = tree->root && tree->turnover <= tree->leaf_count / LEAVES_AN_EDIT &&
                 tree->edits <= tree->leaf_count / 2;
    if (sound && tree->changed_count - tree->turnover > tree->leaf_count / LEAVES_A_MOVE)
        sound = refit(tree);
    if (!(sound ? edit(tree) : tdi_tree_build(tree)))
        return false;
    for (uint32_t i = 0; i < tree->changed_count; i++)
        tree->leaves.at[tree->changed.at[i]].changed = false;
    tree->changed_count = tree->turnover = 0;
    return true;
}
