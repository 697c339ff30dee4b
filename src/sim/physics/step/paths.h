// Where awake pieces go in a step, once their bodies have their motions.
#pragma once

#include "sim/physics/step/step.h"

// Holds all that a piece passes over.
static inline tdi_Bounds tdi_path_bounds(const tdi_Step *step, uint32_t piece) {
    const int32_t number = step->pieces.at[piece].body;
    const tdi_StepBody *body = &step->bodies.at[number];
    const tdi_Motion *motion = &step->motions.at[number];
    const float swing = body->flags & TDI_BODY_ROUND ? 0 : td_minf(td_absf(motion->turn), 2) * body->reach;
    const td_Vec2 rim = {swing, swing}, none = {0, 0};
    const tdi_Bounds start = step->bounds.at[piece];
    return (tdi_Bounds){td_vec2_add(td_vec2_sub(start.min, rim), td_vec2_min(motion->shift, none)),
                        td_vec2_add(td_vec2_add(start.max, rim), td_vec2_max(motion->shift, none))};
}

// The bounds of some pieces' paths, ready to be searched. Zero is empty.
typedef struct tdi_Paths {
    TDI_ROOM(uint32_t) pieces;
    TDI_ROOM(tdi_Bounds) bounds;
    int count;
    bool in_tree;
    tdi_Tree *tree;
} tdi_Paths;

// Takes the pieces that have any of the flags `wanted` and none of `unwanted`. `searches` is about how many
// will follow.
bool tdi_paths_collect(tdi_Paths *paths, const tdi_Step *step, uint32_t wanted, uint32_t unwanted,
                       int searches);

// Visits those that overlap, by their places among the awake pieces, in any order. For any thread.
void tdi_paths_overlap(const tdi_Paths *paths, tdi_Bounds bounds, tdi_LeafVisitor *visit, void *user);
