// A game's folder as it was when each part of it was first looked at. Names are compared here, never by the
// system, so every system gives the same answers. One thread at a time.
#pragma once

#include "base/platform/file.h"
#include "tandem/containers.h"

typedef struct tdi_Place tdi_Place;
struct tdi_Place {
    const char *path;    // tidy
    const char *name;    // its last part
    const char *on_disk; // the path as the system spells it
    tdi_Place *parent;
    tdi_Place *children; // by name
    int child_count;
    bool is_folder, is_link, is_listed;
    bool leads_outside; // a link
};

typedef struct tdi_FileTree {
    char folder[TDI_MAX_PATH]; // absolute
    bool may_leave;
    tdi_Place root;
    td_Array blocks; // of pointers to free
} tdi_FileTree;

bool tdi_file_tree_open(tdi_FileTree *tree, const char *folder, bool may_leave);
void tdi_file_tree_close(tdi_FileTree *tree);

// Zeroed memory, and a copy of a text, that last until closing. Null with a message.
void *tdi_file_tree_allocate(tdi_FileTree *tree, size_t size);
char *tdi_file_tree_keep(tdi_FileTree *tree, const char *text);

// The file or folder at a tidy path, or null. It leaves no message.
tdi_Place *tdi_file_tree_at(tdi_FileTree *tree, const char *path);

// Leaves a message that says why no file is at the path. True if it is only that nothing is there.
bool tdi_file_tree_explain(tdi_FileTree *tree, const char *path);

// Visits a folder and all under it in order, but for names that start with a dot and links that lead outside
// or in a circle. It stops when `visit` gives false.
typedef bool tdi_PlaceVisitor(const tdi_Place *place, void *user);
bool tdi_file_tree_walk(tdi_FileTree *tree, tdi_Place *start, tdi_PlaceVisitor *visit, void *user);

// The path to open.
bool tdi_file_tree_locate(const tdi_FileTree *tree, const tdi_Place *place, char full[TDI_MAX_PATH]);
