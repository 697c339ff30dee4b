// Data in the shape of JSON while it is cooked, and its writing as a tree.
//
// Nodes live in memory that is freed all at once. One that cannot be made is null, with a message; the calls
// take null and pass the failure on.
#pragma once

#include "base/assets/kinds/tree.h"
#include "tandem/memory.h"

typedef struct tdi_Origin {
    const char *file; // from the game's folder; it must last as long as the node
    int line;         // from 1; 0 where there are no lines
} tdi_Origin;

// Puts "FILE:LINE: " before this thread's message, and returns false.
bool tdi_origin_blame(tdi_Origin origin);

typedef struct tdi_Node tdi_Node;
struct tdi_Node {
    td_DataKind kind;
    tdi_Origin origin;
    const char *key; // in a record
    union {
        bool flag;
        int64_t integer;
        double number;
        const char *text;
    };
    tdi_Node **items; // of a list or a record
    int count, capacity;
};

// Null, an empty list or an empty record.
tdi_Node *tdi_node(td_Allocator *arena, tdi_Origin origin, td_DataKind kind);
tdi_Node *tdi_node_bool(td_Allocator *arena, tdi_Origin origin, bool flag);
tdi_Node *tdi_node_integer(td_Allocator *arena, tdi_Origin origin, int64_t integer);
tdi_Node *tdi_node_number(td_Allocator *arena, tdi_Origin origin, double number);
// The text is copied.
tdi_Node *tdi_node_text(td_Allocator *arena, tdi_Origin origin, const char *text);
tdi_Node *tdi_node_copy(td_Allocator *arena, const tdi_Node *node);

bool tdi_node_reserve(td_Allocator *arena, tdi_Node *holder, int capacity);
bool tdi_node_push(td_Allocator *arena, tdi_Node *list, tdi_Node *item);
// Adds a member, or replaces it in its place. The key is copied.
bool tdi_node_set(td_Allocator *arena, tdi_Node *record, const char *key, tdi_Node *value);
// The same, faster, for a key that the record is known to lack.
bool tdi_node_append(td_Allocator *arena, tdi_Node *record, const char *key, tdi_Node *value);
// Null if there is none. It looks at each member in turn.
tdi_Node *tdi_node_get(const tdi_Node *record, const char *key);

// Integers too.
bool tdi_node_is_number(const tdi_Node *node);
double tdi_node_to_number(const tdi_Node *node);

// Sets "FILE:LINE: WHAT is VALUE; expected ...", and returns false.
bool tdi_node_expected(const tdi_Node *node, const char *what, const char *format, ...) TD_PRINTF(3);

// A record with no keys but those of `keys`, which ends with null.
bool tdi_node_check_keys(const tdi_Node *record, const char *what, const char *const *keys);

// Reads JSON as tdi_text_decode() does text. A repeated key is an error.
tdi_Node *tdi_node_parse(td_Allocator *arena, const char *file, const void *bytes, size_t size);

// Its cooked form, without any offset.
td_Data tdi_node_scalar(const tdi_Node *node);

// Appends the tree to `blob`, aligned to 8, and gives its place; the count is in bytes.
bool tdi_node_write(const tdi_Node *root, tdi_TextBuilder *blob, tdi_Slice *tree);
