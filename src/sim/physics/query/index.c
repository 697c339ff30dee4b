// Searching the index, and the pieces of one collider.
#include "sim/physics/query/entries.h"

// Of the sizes of the numbers involved: more than rounding can move anything.
#define SLACK 1e-6f

static float size_of(td_Vec2 v) {
    return td_absf(v.x) + td_absf(v.y);
}

static bool is_cast(const tdi_Region *region) {
    return region->path.x != 0 || region->path.y != 0;
}

static td_Vec2 half_of(tdi_Bounds bounds) {
    return td_vec2_scale(td_vec2_sub(bounds.max, bounds.min), 0.5f);
}

// ---- One tree

typedef struct Walk {
    const tdi_Region *region;
    float scale, beyond; // from the region's limit to the tree's
    tdi_NumberVisitor *visit;
    void *user;
} Walk;

static bool visit_overlapped(uint32_t leaf, void *user) {
    const Walk *walk = user;
    walk->visit((int)leaf, walk->user);
    return walk->region->limit >= 0;
}

static float visit_narrowing(uint32_t leaf, void *user) {
    const Walk *walk = user;
    walk->visit((int)leaf, walk->user);
    return walk->region->limit < 0 ? -1 : walk->region->limit * walk->scale + walk->beyond;
}

// `bounds` and `path` are those of the region, in the tree's frame.
static void search_tree(const tdi_Tree *tree, tdi_Bounds bounds, td_Vec2 path, const tdi_Region *region,
                        tdi_NumberVisitor *visit, void *user) {
    Walk walk = {region, 1 + SLACK, 0, visit, user};
    if (is_cast(region)) {
        // The tree is given only the part of the path that is left.
        const float part = region->limit * (1 + SLACK) + SLACK;
        walk.scale /= part;
        tdi_tree_cast(tree, bounds, td_vec2_scale(path, part), visit_narrowing, &walk);
    } else if (region->limit == 0) {
        tdi_tree_overlap(tree, bounds, visit_overlapped, &walk);
    } else {
        const td_Vec2 half = half_of(bounds), middle = td_vec2_add(bounds.min, half);
        walk.beyond = td_vec2_length(half) * (1 + SLACK) + size_of(middle) * SLACK;
        tdi_tree_near(tree, middle, region->limit * (1 + SLACK) + walk.beyond, visit_narrowing, &walk);
    }
}

// ---- Entries and their pieces

typedef struct EntryWalk {
    const tdi_Entry *entries;
    tdi_EntryVisitor *visit;
    void *user;
} EntryWalk;

static void visit_entry(int leaf, void *user) {
    const EntryWalk *walk = user;
    walk->visit(&walk->entries[leaf], walk->user);
}

void tdi_index_search(const tdi_Index *index, const tdi_Region *region, tdi_EntryVisitor *visit, void *user) {
    EntryWalk walk = {index->entries.at, visit, user};
    const float rim = (size_of(region->bounds.min) + size_of(region->bounds.max)) * SLACK;
    const tdi_Bounds bounds = {td_vec2_sub(region->bounds.min, td_vec2(rim, rim)),
                               td_vec2_add(region->bounds.max, td_vec2(rim, rim))};
    for (int i = 0; i < TD_COUNT(index->trees) && region->limit >= 0; i++)
        search_tree(index->trees[i], bounds, region->path, region, visit_entry, &walk);
}

void tdi_pieces_search(const tdi_Entry *entry, const tdi_Pieces *pieces, const tdi_Region *region,
                       tdi_NumberVisitor *visit, void *user) {
    if (!pieces->tree) {
        for (int i = 0; i < pieces->count && region->limit >= 0; i++)
            visit(i, user);
        return;
    }
    const td_Vec2 origin = entry->convex.position, axis = entry->convex.axis;
    const td_Vec2 half = half_of(region->bounds), middle = td_vec2_add(region->bounds.min, half);
    const tdi_Convex local = {tdi_unturned(axis, td_vec2_sub(middle, origin)), axis, half};
    const tdi_Bounds all = entry->figure->bounds;
    const float size =
        size_of(origin) + size_of(middle) + size_of(half) + size_of(all.min) + size_of(all.max);
    search_tree(pieces->tree, tdi_convex_bounds(&local, size * SLACK), tdi_unturned(axis, region->path),
                region, visit, user);
}

td_Entity tdi_entry_body(const tdi_Index *index, const tdi_Entry *entry, uint32_t *flags) {
    *flags = entry->flags;
    if (!entry->is_child)
        return entry->entity;
    td_Entity root = entry->entity;
    for (const td_Parent *link; (link = tdi_store_get(index->store, root, TD_PARENT));)
        root = link->entity;
    const Table *table = tdi_store_table_of(index->store, tdi_store_slot(index->store, root));
    if (tdi_table_place(table, TD_PHYSICS_OFF))
        return 0;
    if (!tdi_table_place(table, TD_VELOCITY) || !tdi_table_place(table, TD_TRANSFORM) ||
        !(tdi_table_place(table, TD_COLLIDER) || tdi_table_place(table, TD_BODY)))
        return entry->entity;
    *flags |= tdi_table_place(table, TD_KINEMATIC) || tdi_table_place(table, TD_MOVER) ? TDI_PIECE_KINEMATIC
                                                                                       : TDI_PIECE_DYNAMIC;
    return root;
}

// ---- As the step's pieces

typedef struct PieceWalk {
    const tdi_Index *index;
    tdi_Region region;
    tdi_PieceVisitor *visit; // or else the next
    tdi_NarrowingPieceVisitor *visit_narrowing;
    void *user;
    const tdi_Entry *entry;
    tdi_Piece piece;
} PieceWalk;

static void offer(PieceWalk *walk, const tdi_Piece *piece) {
    if (!walk->visit)
        walk->region.limit = td_minf(walk->region.limit, walk->visit_narrowing(piece, walk->user));
    else if (!walk->visit(piece, walk->user))
        walk->region.limit = -1;
}

static void offer_placed(const tdi_Convex *convex, int number, bool one_way, void *user) {
    PieceWalk *walk = user;
    tdi_Piece piece = walk->piece;
    piece.convex = *convex;
    piece.number = (uint32_t)number;
    piece.flags |= one_way ? TDI_PIECE_ONE_WAY : 0;
    offer(walk, &piece);
}

static void offer_numbered(int number, void *user) {
    const PieceWalk *walk = user;
    const tdi_Pieces *pieces = &walk->entry->figure->pieces;
    const tdi_Convex convex = tdi_entry_piece(walk->entry, pieces, number);
    offer_placed(&convex, number, pieces->one_way && pieces->one_way[number], user);
}

static void offer_pieces(const tdi_Entry *entry, void *user) {
    PieceWalk *walk = user;
    const td_Collider *collider = &entry->collider;
    uint32_t flags;
    const td_Entity root = tdi_entry_body(walk->index, entry, &flags);
    if (!root)
        return;
    walk->entry = entry;
    walk->piece = (tdi_Piece){.convex = entry->convex,
                              .entity = entry->entity,
                              .root = root,
                              .layer = collider->layer,
                              .mask = collider->mask,
                              .flags = flags,
                              .body = TDI_STILL_BODY,
                              .friction = collider->friction,
                              .restitution = collider->restitution,
                              .conveyor_speed = collider->conveyor_speed};
    if (tdi_entry_is_map(entry))
        tdi_map_search(entry, &walk->region, offer_placed, walk);
    else if (entry->figure)
        tdi_pieces_search(entry, &entry->figure->pieces, &walk->region, offer_numbered, walk);
    else
        offer(walk, &walk->piece);
}

void tdi_index_overlap(const tdi_Index *index, tdi_Bounds bounds, tdi_PieceVisitor *visit, void *user) {
    PieceWalk walk = {index, {bounds}, visit, NULL, user};
    tdi_index_search(index, &walk.region, offer_pieces, &walk);
}

void tdi_index_cast(const tdi_Index *index, tdi_Bounds bounds, td_Vec2 path, tdi_NarrowingPieceVisitor *visit,
                    void *user) {
    PieceWalk walk = {index, {bounds, path}, NULL, visit, user};
    walk.region.limit = is_cast(&walk.region) ? 1 : 0;
    tdi_index_search(index, &walk.region, offer_pieces, &walk);
}
