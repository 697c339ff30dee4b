// A tree of bounds that can be changed a leaf at a time. Its shape follows from its history, so no result may
// depend on the order of a search. Any number of threads may search it while none changes it.
#pragma once

#include "sim/physics/geometry/convex.h"
#include "sim/physics/room.h"

typedef struct tdi_Tree tdi_Tree;

// Those that can fail do so, with a message, if memory runs out. The tree must then be cleared.

tdi_Tree *tdi_tree_create(td_Allocator *allocator);
void tdi_tree_destroy(tdi_Tree *tree);
void tdi_tree_clear(tdi_Tree *tree);

// Leaves are small numbers of the caller's choice. Putting one that is there moves it.
bool tdi_tree_put(tdi_Tree *tree, uint32_t leaf, tdi_Bounds bounds);
void tdi_tree_remove(tdi_Tree *tree, uint32_t leaf);

// Goes between changes and searches. It costs nothing without changes, a logarithm each for a few, and a
// fresh build for many.
bool tdi_tree_commit(tdi_Tree *tree);

// Gives false to end the search.
typedef bool tdi_LeafVisitor(uint32_t leaf, void *user);

// Visits exactly the leaves for which tdi_bounds_overlap() holds.
void tdi_tree_overlap(const tdi_Tree *tree, tdi_Bounds bounds, tdi_LeafVisitor *visit, void *user);

// Gives the fraction of the path, or the distance, that is still of interest, ties included; below 0 ends the
// search.
typedef float tdi_NarrowingVisitor(uint32_t leaf, void *user);

// Visits at least the leaves that `bounds` meets on its way along `path`, near ones early.
void tdi_tree_cast(const tdi_Tree *tree, tdi_Bounds bounds, td_Vec2 path, tdi_NarrowingVisitor *visit,
                   void *user);

// Visits at least the leaves within `distance` of the point, near ones early.
void tdi_tree_near(const tdi_Tree *tree, td_Vec2 point, float distance, tdi_NarrowingVisitor *visit,
                   void *user);
