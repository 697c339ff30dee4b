// The steps of compiling a scene: merge.c applies prefabs and overrides, flatten.c lists the result, chunks.c
// cuts it, and write.c emits each product with its links.
#pragma once

#include "base/assets/kinds/scene.h"
#include "host/cook/rule.h"
#include "tandem/containers.h"

#define MAX_PREFAB_NESTING 32

typedef struct FileList {
    const char *file;
    const struct FileList *next;
} FileList;

// An entity with its prefab and overrides applied. It never changes once made, so instances share it.
typedef struct Merged {
    tdi_Node node;         // its name as the key, and its children, each a Merged, as the items
    tdi_Node *values;      // a record; null for an entity that an override has removed
    const FileList *files; // the prefabs that it is the root of
    tdi_Attachment attachment;
    bool is_resident;
    int height;
    int64_t entities, weight; // with all below it; the weight counts values
} Merged;

// In the order of the file, parents first. The root is number 0.
typedef struct Flat {
    const Merged *merged;
    uint64_t key;
    int parent;
    int top; // its ancestor just below the root, or itself
} Flat;

typedef struct Compiler {
    tdi_Cooking *cooking;
    td_Allocator *arena;
    bool failed, is_prefab;
    bool is_generated;  // by another importer, which has already referred to the ids that it gives
    bool is_hopeless;   // memory or a limit has run out, so nothing more is tried
    td_HashMap prefabs; // by a hash of the path: const Merged *, null for one that failed
    const char *open[MAX_PREFAB_NESTING];
    int open_count;
    td_Array flats;
    td_HashMap numbers; // by key: the int that is its place among the flats, or -1 if it was removed
    td_HashMap assets;  // by the name of its link: what a text turned out to name
    int products;
} Compiler;

// Reports this thread's message, and returns false.
bool tdi_compiler_report(Compiler *compiler);
bool tdi_compiler_give_up(Compiler *compiler);

bool tdi_compiler_check_version(Compiler *compiler, const tdi_Node *file);
bool tdi_compiler_check_name(Compiler *compiler, const tdi_Node *member);

// Applies an entity of a file to `base`, which may be null. Null if there is nothing to go on with.
const Merged *tdi_merge_entity(Compiler *compiler, const Merged *base, const tdi_Node *entity, int depth);

bool tdi_flatten(Compiler *compiler, const Merged *root);

// Is given each text of an entity that may name something: values, and keys that may be those of a map.
typedef bool tdi_TextVisitor(Compiler *compiler, int entity, const tdi_Node *node, const char *text,
                             void *user);
bool tdi_visit_texts(Compiler *compiler, int entity, tdi_TextVisitor *visit, void *user);

enum {
    NAMES_NOBODY = -1,
    NAMES_NOTHING = -2
};

// The number of the entity that a text of `holder` names, or one of the above.
int tdi_resolve_name(const Compiler *compiler, int holder, const char *file, const char *text);

typedef struct Product {
    const char *part;
    const int *entities; // rising, from the root
    int count;
    const td_Array *chunks; // may be null
    int delay;
    bool is_chunk;
} Product;

td_Asset tdi_write_product(Compiler *compiler, const Product *product);

// Emits the parts of a scene with the key "streaming", and then the rest of it.
td_Asset tdi_write_streamed(Compiler *compiler, const char *part, const tdi_Node *streaming);

static inline const Flat *tdi_flat(const Compiler *compiler, int number) {
    return (const Flat *)compiler->flats.items + number;
}
