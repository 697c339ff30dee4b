#include "sim/physics/step/clearing.h"

#include "sim/physics/limits.h"
#include "sim/physics/step/maps.h"

enum {
    LEAST_FAST = 500,
    FIXED_A_FAST = 2, // with more fixed pieces than this, drawing them costs more than it saves
    SAMPLES = 256,
    SPREAD = 3,
};

typedef struct Painter {
    tdi_Clearing *clearing;
    const tdi_Bounds *bounds;
} Painter;

static int cell_of(float place) {
    return (int)td_clampf(place, 0, TDI_CLEARING_SIDE - 1);
}

static void paint(tdi_Clearing *clearing, tdi_Bounds bounds) {
    const td_Vec2 low = td_vec2_mul(td_vec2_sub(bounds.min, clearing->origin), clearing->cells_a_metre);
    const td_Vec2 high = td_vec2_mul(td_vec2_sub(bounds.max, clearing->origin), clearing->cells_a_metre);
    const int left = cell_of(low.x - SPREAD), right = cell_of(high.x);
    for (int y = cell_of(low.y - SPREAD); y <= cell_of(high.y); y++)
        memset(&clearing->taken[y][left], 1, (size_t)right - (size_t)left + 1);
}

static bool paint_leaf(uint32_t leaf, void *user) {
    const Painter *painter = user;
    paint(painter->clearing, painter->bounds[leaf]);
    return true;
}

static void paint_kinematic(tdi_Clearing *clearing, const tdi_Step *step, const tdi_Chunk *chunk) {
    for (uint32_t i = chunk->pieces.first; i < chunk->pieces.first + chunk->pieces.count; i++) {
        const tdi_StepBody *body = &step->bodies.at[step->pieces.at[i].body];
        const float travel =
            1.01f * step->dt * (td_vec2_length(body->velocity) + td_absf(body->spin) * body->reach);
        const td_Vec2 rim = {travel, travel};
        paint(clearing, (tdi_Bounds){td_vec2_sub(step->bounds.at[i].min, rim),
                                     td_vec2_add(step->bounds.at[i].max, rim)});
    }
}

void tdi_clearing_draw(tdi_Clearing *clearing, const tdi_Step *step, uint32_t fast_count) {
    // A tile map may yet add fixed pieces.
    clearing->drawn = fast_count >= LEAST_FAST && !tdi_maps_are_present(step) && step->piece_count &&
                      (uint32_t)step->fixed.count <= FIXED_A_FAST * fast_count;
    if (!clearing->drawn)
        return;
    tdi_Bounds area = step->bounds.at[0];
    float reach = 0;
    int samples = 0;
    for (int i = 0; i < step->piece_count; i += step->piece_count / SAMPLES + 1, samples++) {
        const tdi_StepBody *body = &step->bodies.at[step->pieces.at[i].body];
        area = (tdi_Bounds){td_vec2_min(area.min, step->bounds.at[i].min),
                            td_vec2_max(area.max, step->bounds.at[i].max)};
        reach += body->reach * (body->flags & TDI_BODY_ROUND ? 2.0f : 10.0f) +
                 td_vec2_length(body->velocity) * step->dt;
    }
    // Cells are wide enough for a usual path to fit in three, and the map reaches beyond the sample.
    const float least = TDI_CLEARING_SIDE * (reach / (float)samples / 2 + TDI_SPECULATIVE);
    const td_Vec2 size =
        td_vec2_max(td_vec2_scale(td_vec2_sub(area.max, area.min), 1.1f), td_vec2(least, least));
    clearing->origin = td_vec2_scale(td_vec2_sub(td_vec2_add(area.min, area.max), size), 0.5f);
    clearing->cells_a_metre = td_vec2(TDI_CLEARING_SIDE / size.x, TDI_CLEARING_SIDE / size.y);
    clearing->slack =
        TDI_SLOP + 1e-5f * (td_absf(clearing->origin.x) + td_absf(clearing->origin.y) + size.x + size.y);
    memset(clearing->taken, 0, sizeof clearing->taken);
    tdi_tree_overlap(step->fixed.tree, (tdi_Bounds){clearing->origin, td_vec2_add(clearing->origin, size)},
                     paint_leaf, &(Painter){clearing, step->fixed.bounds.at});
    for (int i = 0; i < step->chunk_count; i++)
        if (step->chunks.at[i].piece_flags & TDI_PIECE_KINEMATIC)
            paint_kinematic(clearing, step, &step->chunks.at[i]);
}
