// The hashes by which the cook knows contents. All are XXH3's 64 bits.
#pragma once

#include "host/cook/node.h"

// With a seed of 0 it is the plain hash; an earlier hash as the seed makes a chain.
uint64_t tdi_cook_hash(uint64_t seed, const void *bytes, size_t size);
uint64_t tdi_cook_hash_number(uint64_t seed, uint64_t number);

// These take null too.
uint64_t tdi_cook_hash_text(uint64_t seed, const char *text);
uint64_t tdi_cook_hash_node(uint64_t seed, const tdi_Node *node, bool with_origins);
