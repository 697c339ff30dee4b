#include "host/cook/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t tdi_cook_hash(uint64_t seed, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

uint64_t tdi_cook_hash_number(uint64_t seed, uint64_t number) {
    const uint64_t pair[] = {seed, number};
    return XXH3_64bits(pair, sizeof pair);
}

uint64_t tdi_cook_hash_text(uint64_t seed, const char *text) {
    return tdi_cook_hash_number(seed, text ? tdi_cook_hash(0, text, strlen(text)) : 0);
}

uint64_t tdi_cook_hash_node(uint64_t seed, const tdi_Node *node, bool with_origins) {
    if (!node)
        return tdi_cook_hash_number(seed, UINT64_MAX);
    uint64_t hash = tdi_cook_hash_number(seed, (uint64_t)node->count << 8 | node->kind);
    hash = tdi_cook_hash_text(hash, node->key);
    if (with_origins)
        hash = tdi_cook_hash_number(tdi_cook_hash_text(hash, node->origin.file), (uint64_t)node->origin.line);
    if (node->kind == TD_DATA_TEXT)
        return tdi_cook_hash_text(hash, node->text);
    if (node->kind == TD_DATA_BOOL || tdi_node_is_number(node))
        return tdi_cook_hash_number(hash, tdi_node_scalar(node).bits);
    for (int i = 0; i < node->count; i++)
        hash = tdi_cook_hash_node(hash, node->items[i], with_origins);
    return hash;
}
