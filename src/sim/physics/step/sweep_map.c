#include "sim/physics/step/sweep_map.h"

typedef struct Cells {
    int first_row, last_row;
    uint64_t columns;
} Cells;

static int cell_of(float place, float origin, float scale) {
    return (int)td_clampf((place - origin) * scale, 0, TDI_MAP_SIDE - 1);
}

static inline Cells cells_of(const tdi_SweepMap *map, tdi_Bounds bounds) {
    const int left = cell_of(bounds.min.x, map->origin.x, map->scale.x);
    const int right = cell_of(bounds.max.x, map->origin.x, map->scale.x);
    return (Cells){cell_of(bounds.min.y, map->origin.y, map->scale.y),
                   cell_of(bounds.max.y, map->origin.y, map->scale.y),
                   (UINT64_MAX << left) & (UINT64_MAX >> (TDI_MAP_SIDE - 1 - right))};
}

static void mark(tdi_SweepMap *map, tdi_Bounds bounds) {
    const Cells cells = cells_of(map, bounds);
    for (int row = cells.first_row; row <= cells.last_row; row++)
        map->rows[row] |= cells.columns;
}

static bool is_solid(const tdi_Piece *piece) {
    return piece->entity && !(piece->flags & TDI_PIECE_SENSOR);
}

static tdi_Bounds joined(tdi_Bounds a, tdi_Bounds b) {
    return (tdi_Bounds){td_vec2_min(a.min, b.min), td_vec2_max(a.max, b.max)};
}

void tdi_sweep_map_draw(tdi_SweepMap *map, const tdi_Still *fixed, const tdi_Paths *moving) {
    tdi_Bounds all = {{TD_MAX_DISTANCE, TD_MAX_DISTANCE}, {-TD_MAX_DISTANCE, -TD_MAX_DISTANCE}};
    for (uint32_t i = 0; i < fixed->end; i++)
        if (is_solid(&fixed->pieces.at[i]))
            all = joined(all, fixed->bounds.at[i]);
    for (int i = 0; i < moving->count; i++)
        all = joined(all, moving->bounds.at[i]);
    const td_Vec2 size = td_vec2_max(td_vec2_sub(all.max, all.min), td_vec2(1, 1));
    *map = (tdi_SweepMap){all.min, {TDI_MAP_SIDE / size.x, TDI_MAP_SIDE / size.y}};
    for (uint32_t i = 0; i < fixed->end; i++)
        if (is_solid(&fixed->pieces.at[i]))
            mark(map, fixed->bounds.at[i]);
    for (int i = 0; i < moving->count; i++)
        mark(map, moving->bounds.at[i]);
}

bool tdi_sweep_map_is_clear(const tdi_SweepMap *map, tdi_Bounds bounds) {
    const Cells cells = cells_of(map, bounds);
    uint64_t marked = 0;
    for (int row = cells.first_row; row <= cells.last_row; row++)
        marked |= map->rows[row];
    return !(marked & cells.columns);
}
