// The index from inside: an entry for each collider, and trees of their bounds.
#pragma once

#include "sim/physics/broad/tree.h"
#include "sim/physics/columns.h"
#include "sim/physics/query/index.h"

// Convex shapes in their entity's frame.
typedef struct tdi_Pieces {
    const tdi_Convex *convexes;
    const bool *one_way; // for each, or null
    int count;
    tdi_Tree *tree; // null for a few
} tdi_Pieces;

// What is worked out from an outline or tiles.
typedef struct tdi_Figure {
    tdi_Form *form;
    tdi_Bounds bounds;
    tdi_Pieces pieces; // of the form
    // The same, but for a concave polygon links round its outside, which leave out the seams.
    tdi_Pieces surface;
    tdi_Hull *hulls; // of those links
    // A tile map has only these, and bounds that hold any.
    struct tdi_Terrain *terrain;
    td_Asset map;
    tdi_Index *index;
} tdi_Figure;

enum {
    TDI_SHELVED_NOWHERE, // it is invalid, or has no pieces
    TDI_SHELVED_STILL,
    TDI_SHELVED_MOVING,
};

typedef struct tdi_Entry {
    td_Entity entity; // 0 if it is free
    tdi_Pose pose;
    uint8_t flags, shelved;
    bool is_child, is_valid;
    tdi_Convex convex; // in the world; with a figure, just the entity's frame
    tdi_Figure *figure;
    td_Collider collider;
    tdi_Bounds bounds; // in its tree
    uint64_t print;    // of the source of its figure, valid or not; or 0
    uint32_t unseen;   // its place in the index's list, from 1; or 0
    uint32_t next_free;
} tdi_Entry;

// The first failure in a search of a tile map.
typedef struct tdi_IndexFault {
    atomic_bool is_claimed, is_written;
    char message[TD_MAX_ERROR];
} tdi_IndexFault;

struct tdi_Index {
    td_Allocator *allocator;
    const Store *store;
    td_Assets *assets;
    td_Type edits_type;
    TDI_ROOM(tdi_Entry) entries; // from 1; the leaves of the trees
    TDI_ROOM(uint32_t) entry_of; // by the index of a handle
    TDI_ROOM(uint32_t) unseen;   // the entries that no step has met
    uint32_t entry_count, unseen_count, first_free;
    tdi_Tree *trees[2]; // still and moving, so that refitting the one spares the other
    bool changed[2];
    tdi_IndexFault fault;
};

// Those that can fail do so, with a message, if memory runs out. The index must then be freed. None writes to
// the index if nothing differs, so that other threads may go on searching.

bool tdi_index_init(tdi_Index *index, td_Allocator *allocator, const td_World *world);
void tdi_index_free(tdi_Index *index);
void tdi_index_forgive(tdi_Index *index);

// Null where there is none for the handle's index. It may be of another generation.
static inline tdi_Entry *tdi_index_entry(const tdi_Index *index, td_Entity entity) {
    const uint32_t slot = tdi_handle_index(entity);
    const uint32_t id = slot < index->entry_of.capacity ? index->entry_of.at[slot] : 0;
    return id ? &index->entries.at[id] : NULL;
}

// So that a NaN is no change.
static inline bool tdi_bits_differ(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) != 0;
}

typedef struct tdi_Sighting {
    tdi_FormSource source;
    tdi_Pose pose;
    uint8_t flags;
    bool is_child, is_awake, is_unseen;
    bool reshaped; // its outline or tiles may have changed
} tdi_Sighting;

bool tdi_index_put(tdi_Index *index, const tdi_Sighting *sighting);
void tdi_index_remove(tdi_Index *index, tdi_Entry *entry);
bool tdi_index_commit(tdi_Index *index);

// As tdi_index_of(), but it takes no write of tdi_BodyState by the running system for a move.
const tdi_Index *tdi_index_for_game(const td_World *world);

// ---- Searching

// Where to look: along `path` if that is not zero, else near the bounds.
typedef struct tdi_Region {
    tdi_Bounds bounds;
    td_Vec2 path;
    float limit; // the fraction of the path, or the distance, that is still of interest; below 0 ends the
                 // search
} tdi_Region;

// Visitors may lower the region's limit.
typedef void tdi_EntryVisitor(const tdi_Entry *entry, void *user);
typedef void tdi_NumberVisitor(int number, void *user);

void tdi_index_search(const tdi_Index *index, const tdi_Region *region, tdi_EntryVisitor *visit, void *user);
void tdi_pieces_search(const tdi_Entry *entry, const tdi_Pieces *pieces, const tdi_Region *region,
                       tdi_NumberVisitor *visit, void *user);

static inline bool tdi_entry_is_map(const tdi_Entry *entry) {
    return entry->collider.shape == TD_COLLIDER_MAP;
}

// The link is placed in the world, and lasts until the visitor returns.
typedef void tdi_LinkVisitor(const tdi_Convex *link, int number, bool one_way, void *user);

void tdi_map_search(const tdi_Entry *entry, const tdi_Region *region, tdi_LinkVisitor *visit, void *user);

// 0 for a point that is not inside the map's solids. Otherwise how far it is worth looking for the way out.
float tdi_map_burial(const tdi_Entry *entry, td_Vec2 point);

static inline tdi_Convex tdi_entry_piece(const tdi_Entry *entry, const tdi_Pieces *pieces, int number) {
    return tdi_convex_placed(pieces->convexes[number], entry->convex.position, entry->convex.axis);
}

// The body that it is part of, or else its own entity; 0 if its root is off. `flags` receives its flags as a
// piece.
td_Entity tdi_entry_body(const tdi_Index *index, const tdi_Entry *entry, uint32_t *flags);
