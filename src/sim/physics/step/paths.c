#include "sim/physics/step/paths.h"

enum {
    // With no more paths than this, or no more searches, looking at every path costs less than a tree.
    MOST_SCANNED = 32
};

static bool plant(tdi_Paths *paths, td_Allocator *allocator) {
    if (!paths->tree)
        paths->tree = tdi_tree_create(allocator);
    if (!paths->tree)
        return false;
    tdi_tree_clear(paths->tree);
    for (int i = 0; i < paths->count; i++)
        if (!tdi_tree_put(paths->tree, paths->pieces.at[i], paths->bounds.at[i]))
            return false;
    return tdi_tree_commit(paths->tree);
}

bool tdi_paths_collect(tdi_Paths *paths, const tdi_Step *step, uint32_t wanted, uint32_t unwanted,
                       int searches) {
    td_Allocator *allocator = step->crew.allocator;
    paths->count = 0;
    for (int i = 0; i < step->chunk_count; i++) {
        const tdi_Chunk *chunk = &step->chunks.at[i];
        if (!(chunk->piece_flags & wanted))
            continue;
        const size_t most = paths->count + chunk->pieces.count;
        if (!TDI_ROOM_FOR(paths->pieces, allocator, most) || !TDI_ROOM_FOR(paths->bounds, allocator, most))
            return false;
        for (uint32_t at = chunk->pieces.first; at < chunk->pieces.first + chunk->pieces.count; at++) {
            const uint32_t flags = step->pieces.at[at].flags;
            if (flags & wanted && !(flags & unwanted)) {
                paths->pieces.at[paths->count] = at;
                paths->bounds.at[paths->count++] = tdi_path_bounds(step, at);
            }
        }
    }
    paths->in_tree = paths->count > MOST_SCANNED && searches > MOST_SCANNED;
    return !paths->in_tree || plant(paths, allocator);
}

void tdi_paths_overlap(const tdi_Paths *paths, tdi_Bounds bounds, tdi_LeafVisitor *visit, void *user) {
    if (paths->in_tree) {
        tdi_tree_overlap(paths->tree, bounds, visit, user);
        return;
    }
    for (int i = 0; i < paths->count; i++)
        if (tdi_bounds_overlap(bounds, paths->bounds.at[i]) && !visit(paths->pieces.at[i], user))
            return;
}
