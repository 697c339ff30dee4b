// Cooked data in the shape of JSON, where each value knows its file and line: tables, scenes, properties.
#pragma once

#include "base/assets/asset.h"
#include "base/assets/kinds/blob.h"
#include "tandem/data.h"

#define TDI_TREE_VERSION 1
#define TDI_MAX_TREE_DEPTH 64

// Offsets count from the value itself, so a pointer to one is all that a reader needs.
struct td_Data {
    uint8_t kind; // td_DataKind
    uint8_t spare[3];
    uint32_t line;
    uint32_t file; // to text
    uint32_t key;  // to text, for a member of a record; else 0
    union {
        uint64_t bits; // a bool, an int64_t or a double
        struct {
            uint32_t offset, count; // text, or the items. A record's are followed by their order by key
        };
    };
};

// A tree is its version in 8 bytes, then the root. It may lie inside other cooked bytes, aligned to 8.
static inline const td_Data *tdi_tree_root(const void *tree) {
    return (const td_Data *)((const char *)tree + 8);
}

bool tdi_tree_check(const void *tree, size_t size);

const char *tdi_data_file(const td_Data *data);

// Puts "FILE:LINE: " before this thread's message, and returns false.
bool tdi_data_blame(const td_Data *data);

// For messages, in few words: -2, "fast", a list of 3.
#define TDI_DESCRIPTION_SIZE 80
char *tdi_data_describe(const td_Data *data, char out[TDI_DESCRIPTION_SIZE]);
char *tdi_describe_text(const char *text, char out[TDI_DESCRIPTION_SIZE]);

extern const tdi_AssetLoader tdi_table_loader;
