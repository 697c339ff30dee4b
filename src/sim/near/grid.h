// Points sorted into square cells, row by row. A crowded cell gets a finer grid of its own, so one structure
// serves every radius, and neither distant crowds nor a stray point spoil it.
#pragma once

#include "sim/near/search.h"

typedef struct GridPoint {
    td_Vec2 position; // finite
    td_Entity entity;
} GridPoint;

typedef struct GridLevel GridLevel;

// Start it zeroed but for its allocator.
typedef struct Grid {
    td_Allocator *allocator;
    GridPoint *points, *spare;
    GridLevel *levels;
    int *cells; // the tables of all levels
    int count, level_count, cell_count;
    int point_capacity, spare_capacity, level_capacity, cell_capacity;
} Grid;

// Empties it, and makes room for the caller to append up to `count` points.
bool tdi_grid_begin(Grid *grid, int count);

// Sorts the points.
bool tdi_grid_build(Grid *grid);

// Offers the search at least all the points within its limit. Several threads may do it at once.
void tdi_grid_search(const Grid *grid, Search *search);

void tdi_grid_free(Grid *grid);
