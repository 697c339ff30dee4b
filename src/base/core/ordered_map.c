// An AVL tree. A node is one block: its links, then the key, then the value.
#include "base/core/bits.h"
#include "base/core/items.h"

enum {
    BEFORE,
    AFTER
};

typedef struct Node Node;
struct Node {
    Node *children[2];
    int height;
};

static size_t key_offset(const td_OrderedMap *map) {
    return tdi_round_up(sizeof(Node), tdi_item_alignment(map->key_size));
}

static size_t value_alignment(const td_OrderedMap *map) {
    return map->value_size > 0 ? tdi_item_alignment(map->value_size) : 1;
}

static size_t value_offset(const td_OrderedMap *map) {
    return tdi_round_up(key_offset(map) + map->key_size, value_alignment(map));
}

static size_t node_alignment(const td_OrderedMap *map) {
    return (size_t)1 << tdi_log2(tdi_item_alignment(map->key_size) | value_alignment(map) | _Alignof(Node));
}

static void *key_of(const td_OrderedMap *map, Node *node) {
    return (char *)node + key_offset(map);
}

static void *value_of(const td_OrderedMap *map, Node *node) {
    return map->value_size > 0 ? (char *)node + value_offset(map) : key_of(map, node);
}

static int order(const td_OrderedMap *map, const void *key, Node *node) {
    return map->compare(key, key_of(map, node), map->user);
}

static void release_node(td_OrderedMap *map, Node *node) {
    td_release(map->allocator, node, value_offset(map) + map->value_size, node_alignment(map));
    map->count--;
}

static int height(const Node *node) {
    return node ? node->height : 0;
}

static int taller_side(const Node *node) {
    return height(node->children[AFTER]) > height(node->children[BEFORE]);
}

static Node *measured(Node *node) {
    node->height = 1 + height(node->children[taller_side(node)]);
    return node;
}

// Lifts the child on `side` into the node's place.
static Node *rotated(Node *node, int side) {
    Node *child = node->children[side];
    node->children[side] = child->children[!side];
    child->children[!side] = measured(node);
    return measured(child);
}

static Node *balanced(Node *node) {
    int side = taller_side(node);
    Node *child = node->children[side];
    if (!child || child->height - height(node->children[!side]) < 2)
        return measured(node);
    if (child->children[!side] && child->children[!side]->height > height(child->children[side]))
        node->children[side] = rotated(child, !side);
    return rotated(node, side);
}

// These take the top of a tree, and return its new top.

static Node *with_node(const td_OrderedMap *map, Node *top, Node *node) {
    if (!top)
        return node;
    int side = order(map, key_of(map, node), top) > 0;
    top->children[side] = with_node(map, top->children[side], node);
    return balanced(top);
}

static Node *without_first(Node *top, Node **first) {
    if (!top->children[BEFORE]) {
        *first = top;
        return top->children[AFTER];
    }
    top->children[BEFORE] = without_first(top->children[BEFORE], first);
    return balanced(top);
}

static Node *without_key(td_OrderedMap *map, Node *top, const void *key) {
    if (!top)
        return NULL;
    int place = order(map, key, top);
    if (place != 0) {
        top->children[place > 0] = without_key(map, top->children[place > 0], key);
        return balanced(top);
    }
    Node *before = top->children[BEFORE], *after = top->children[AFTER], *heir;
    release_node(map, top);
    if (!after)
        return before;
    after = without_first(after, &heir);
    *heir = (Node){{before, after}};
    return balanced(heir);
}

static void release_tree(td_OrderedMap *map, Node *top) {
    if (!top)
        return;
    release_tree(map, top->children[BEFORE]);
    release_tree(map, top->children[AFTER]);
    release_node(map, top);
}

td_OrderedMap td_ordered_map(td_Allocator *allocator, size_t key_size, size_t value_size, td_Compare *compare,
                             void *user) {
    return (td_OrderedMap){.key_size = key_size,
                           .value_size = value_size,
                           .compare = compare,
                           .user = user,
                           .allocator = allocator};
}

void td_ordered_map_free(td_OrderedMap *map) {
    if (!map)
        return;
    release_tree(map, map->root);
    map->root = NULL;
}

void *td_ordered_map_get(const td_OrderedMap *map, const void *key) {
    for (Node *node = TDI_GIVEN(map) && TDI_GIVEN(key) ? map->root : NULL; node;) {
        int place = order(map, key, node);
        if (place == 0)
            return value_of(map, node);
        node = node->children[place > 0];
    }
    return NULL;
}

void *td_ordered_map_put(td_OrderedMap *map, const void *key, const void *value) {
    if (!TDI_GIVEN(map) || !TDI_GIVEN(key) || !TDI_GIVEN(map->compare))
        return NULL;
    void *place = td_ordered_map_get(map, key);
    if (place)
        return value ? tdi_item_copy(place, value, map->value_size) : place;
    if (!tdi_check_items(__func__, map->count + 1, map->key_size) ||
        (map->value_size > 0 && !tdi_check_items(__func__, 0, map->value_size)))
        return NULL;
    Node *node = td_allocate(map->allocator, value_offset(map) + map->value_size, node_alignment(map));
    if (!node)
        return NULL;
    *node = (Node){.height = 1};
    tdi_item_copy(key_of(map, node), key, map->key_size);
    map->root = with_node(map, map->root, node);
    map->count++;
    return tdi_item_fill(value_of(map, node), value, map->value_size);
}

bool td_ordered_map_remove(td_OrderedMap *map, const void *key) {
    if (!TDI_GIVEN(map) || !TDI_GIVEN(key))
        return false;
    int count = map->count;
    map->root = without_key(map, map->root, key);
    return map->count < count;
}

static td_KeyValue nearest(const td_OrderedMap *map, const void *key, int side, bool or_at) {
    Node *best = NULL;
    for (Node *node = map->root; node;) {
        int place = key ? order(map, key, node) : 0;
        bool fits = place == 0 ? or_at || !key : (place < 0) == side;
        best = fits ? node : best;
        node = node->children[fits ? !side : side];
    }
    return best ? (td_KeyValue){key_of(map, best), value_of(map, best)} : (td_KeyValue){0};
}

td_KeyValue td_ordered_map_after(const td_OrderedMap *map, const void *key) {
    return TDI_GIVEN(map) ? nearest(map, key, AFTER, false) : (td_KeyValue){0};
}

td_KeyValue td_ordered_map_before(const td_OrderedMap *map, const void *key) {
    return TDI_GIVEN(map) ? nearest(map, key, BEFORE, false) : (td_KeyValue){0};
}

td_KeyValue td_ordered_map_from(const td_OrderedMap *map, const void *key) {
    return TDI_GIVEN(map) ? nearest(map, key, AFTER, true) : (td_KeyValue){0};
}
