#include "sim/physics/broad/tree_nodes.h"

enum {
    STACK_SIZE = TDI_MAX_TREE_HEIGHT * TDI_NODE_SLOTS
};

// Casts and searches by distance reach this much further than asked, as a part of the numbers involved, so
// that rounding here or in the caller's own test loses no leaf.
#define ROUNDING 1e-6f

static uint32_t used_slots(const tdi_Node *node) {
    return (1u << node->count) - 1;
}

static inline uint32_t overlapping_four(const tdi_Node *node, int first, tdi_Bounds bounds) {
    return tdi_four_bits(
        (tdi_four(node->min_x + first) <= bounds.max.x) & (tdi_four(node->max_x + first) >= bounds.min.x) &
        (tdi_four(node->min_y + first) <= bounds.max.y) & (tdi_four(node->max_y + first) >= bounds.min.y));
}

void tdi_tree_overlap(const tdi_Tree *tree, tdi_Bounds bounds, tdi_LeafVisitor *visit, void *user) {
    uint32_t stack[STACK_SIZE];
    stack[0] = tree->root;
    for (int waiting = tree->root != 0; waiting;) {
        const tdi_Node *node = &tree->nodes.at[stack[--waiting]];
        uint32_t slots =
            (overlapping_four(node, 0, bounds) | overlapping_four(node, 4, bounds) << 4) & used_slots(node);
        if (node->height) {
            for (; slots; slots &= slots - 1)
                stack[waiting++] = node->children[__builtin_ctz(slots)];
        } else {
            for (; slots; slots &= slots - 1)
                if (!visit(node->children[__builtin_ctz(slots)], user))
                    return;
        }
    }
}

// A box that moves, or a point that does not.
typedef struct Probe {
    tdi_Bounds bounds;
    td_Vec2 inverse_path;
} Probe;

// Gives the fraction at which each of four slots is met, and a bit for those met by `limit`.
static inline uint32_t cast_four(const tdi_Node *node, int first, Probe probe, float limit, tdi_Four *keys) {
    const tdi_Four left = (tdi_four(node->min_x + first) - probe.bounds.max.x) * probe.inverse_path.x;
    const tdi_Four right = (tdi_four(node->max_x + first) - probe.bounds.min.x) * probe.inverse_path.x;
    const tdi_Four bottom = (tdi_four(node->min_y + first) - probe.bounds.max.y) * probe.inverse_path.y;
    const tdi_Four top = (tdi_four(node->max_y + first) - probe.bounds.min.y) * probe.inverse_path.y;
    *keys = tdi_four_max(tdi_four_max(tdi_four_min(left, right), tdi_four_min(bottom, top)), tdi_four_of(0));
    const tdi_Four leaves = tdi_four_min(tdi_four_max(left, right), tdi_four_max(bottom, top));
    return tdi_four_bits(*keys <= tdi_four_min(leaves, tdi_four_of(limit)));
}

// The same with squared distances.
static inline uint32_t near_four(const tdi_Node *node, int first, Probe probe, float limit, tdi_Four *keys) {
    tdi_Four x = tdi_four_max(tdi_four(node->min_x + first) - probe.bounds.max.x,
                              probe.bounds.min.x - tdi_four(node->max_x + first));
    tdi_Four y = tdi_four_max(tdi_four(node->min_y + first) - probe.bounds.max.y,
                              probe.bounds.min.y - tdi_four(node->max_y + first));
    x = tdi_four_max(x, tdi_four_of(0));
    y = tdi_four_max(y, tdi_four_of(0));
    *keys = x * x + y * y;
    return tdi_four_bits(*keys <= limit);
}

static inline float as_limit(float interest, bool casting) {
    return casting ? interest : interest * interest * (1 + 2 * ROUNDING);
}

typedef struct Waiting {
    float key;
    uint32_t number;
} Waiting;

static inline __attribute__((always_inline)) void visit_nearest_first(const tdi_Tree *tree, Probe probe,
                                                                      bool casting, float limit,
                                                                      tdi_NarrowingVisitor *visit,
                                                                      void *user) {
    Waiting stack[STACK_SIZE];
    stack[0] = (Waiting){0, tree->root};
    for (int waiting = tree->root != 0; waiting;) {
        if (stack[--waiting].key > limit)
            continue;
        const tdi_Node *node = &tree->nodes.at[stack[waiting].number];
        union {
            tdi_Four fours[2];
            float each[TDI_NODE_SLOTS];
        } keys;
        uint32_t slots = casting ? cast_four(node, 0, probe, limit, &keys.fours[0]) |
                                       cast_four(node, 4, probe, limit, &keys.fours[1]) << 4
                                 : near_four(node, 0, probe, limit, &keys.fours[0]) |
                                       near_four(node, 4, probe, limit, &keys.fours[1]) << 4;
        const int first = waiting;
        for (slots &= used_slots(node); slots; slots &= slots - 1) {
            const Waiting child = {keys.each[__builtin_ctz(slots)], node->children[__builtin_ctz(slots)]};
            int place = waiting++;
            for (; place > first && stack[place - 1].key < child.key; place--)
                stack[place] = stack[place - 1];
            stack[place] = child;
        }
        if (node->height)
            continue;
        while (waiting > first && stack[--waiting].key <= limit) {
            const float interest = visit(stack[waiting].number, user);
            if (interest < 0)
                return;
            limit = td_minf(as_limit(interest, casting), limit);
        }
        waiting = first;
    }
}

static tdi_Bounds padded(tdi_Bounds bounds, td_Vec2 path) {
    const float x = td_maxf(-bounds.min.x, bounds.max.x) + td_absf(path.x);
    const float y = td_maxf(-bounds.min.y, bounds.max.y) + td_absf(path.y);
    const float pad = ROUNDING * (td_maxf(x, y) + 1);
    return (tdi_Bounds){{bounds.min.x - pad, bounds.min.y - pad}, {bounds.max.x + pad, bounds.max.y + pad}};
}

// Never infinite, so that no product is NaN.
static float inverse(float value) {
    return td_absf(value) > 1e-20f ? 1 / value : 1e20f;
}

void tdi_tree_cast(const tdi_Tree *tree, tdi_Bounds bounds, td_Vec2 path, tdi_NarrowingVisitor *visit,
                   void *user) {
    const Probe probe = {padded(bounds, path), {inverse(path.x), inverse(path.y)}};
    visit_nearest_first(tree, probe, true, 1, visit, user);
}

void tdi_tree_near(const tdi_Tree *tree, td_Vec2 point, float distance, tdi_NarrowingVisitor *visit,
                   void *user) {
    const Probe probe = {.bounds = padded((tdi_Bounds){point, point}, td_vec2(0, 0))};
    if (distance >= 0)
        visit_nearest_first(tree, probe, false, as_limit(distance, false), visit, user);
}
