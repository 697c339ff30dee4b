#include "sim/near/grid.h"

#include <math.h>

#define POINTS_PER_CELL 2
#define CROWD 48
#define MAX_DEPTH 8
#define SMALL_REACH 2 // cells

// Searches reach this much further, in parts of a distance and of a cell, than rounding can take away.
#define SLACK 1e-6

struct GridLevel {
    double left, bottom, cell_size, cells_per_metre;
    int columns, rows;
    int starts; // a table in `cells`: each cell's first point, and the end of the last
    int finer;  // a table in `cells`: each cell's own level, or 0; or -1 where no cell has one
};

bool tdi_grid_begin(Grid *grid, int count) {
    grid->count = grid->level_count = grid->cell_count = 0;
    return tdi_reserve(grid->allocator, &grid->points, &grid->point_capacity, 0, count, sizeof(GridPoint)) &&
           tdi_reserve(grid->allocator, &grid->spare, &grid->spare_capacity, 0, count, sizeof(GridPoint));
}

void tdi_grid_free(Grid *grid) {
    tdi_unreserve(grid->allocator, grid->points, grid->point_capacity, sizeof(GridPoint));
    tdi_unreserve(grid->allocator, grid->spare, grid->spare_capacity, sizeof(GridPoint));
    tdi_unreserve(grid->allocator, grid->levels, grid->level_capacity, sizeof(GridLevel));
    tdi_unreserve(grid->allocator, grid->cells, grid->cell_capacity, sizeof(int));
}

static inline double larger(double a, double b) {
    return a > b ? a : b;
}

// The row or column at a place that is given in cells, or the nearest one.
static inline int index_at(double place, int count) {
    return (int)(place < count - 1 ? larger(place, 0) : count - 1);
}

static inline int cell_at(const GridLevel *level, double x, double y) {
    return index_at((y - level->bottom) * level->cells_per_metre, level->rows) * level->columns +
           index_at((x - level->left) * level->cells_per_metre, level->columns);
}

static GridLevel level_around(const GridPoint *points, int count) {
    td_Vec2 low = points[0].position, high = low;
    for (int i = 1; i < count; i++) {
        low = td_vec2(td_minf(low.x, points[i].position.x), td_minf(low.y, points[i].position.y));
        high = td_vec2(td_maxf(high.x, points[i].position.x), td_maxf(high.y, points[i].position.y));
    }
    double width = (double)high.x - low.x, height = (double)high.y - low.y;
    double cells = larger((double)count / POINTS_PER_CELL, 1);
    double size = larger(sqrt(width * height / cells), larger(width, height) / cells);
    size = size > 0 ? size : 1;
    return (GridLevel){low.x, low.y, size, 1 / size, (int)(width / size) + 1, (int)(height / size) + 1,
                       0,     -1};
}

// A zeroed table in `cells`, or -1.
static int add_table(Grid *grid, int length) {
    if (grid->cell_count + length > 1 << 29 ||
        !tdi_reserve(grid->allocator, &grid->cells, &grid->cell_capacity, grid->cell_count,
                     grid->cell_count + length, sizeof(int)))
        return -1;
    memset(grid->cells + grid->cell_count, 0, length * sizeof(int));
    grid->cell_count += length;
    return grid->cell_count - length;
}

// Returns the most points in one cell.
static int sort_into_cells(Grid *grid, GridLevel level, int first, int count) {
    int *starts = grid->cells + level.starts, most = 0;
    GridPoint *points = grid->points, *unsorted = memcpy(grid->spare, points + first, count * sizeof *points);
    for (int i = 0; i < count; i++)
        starts[cell_at(&level, unsorted[i].position.x, unsorted[i].position.y)]++;
    for (int cell = 0, end = first; cell <= level.columns * level.rows; cell++) {
        most = starts[cell] > most ? starts[cell] : most;
        starts[cell] = end += starts[cell];
    }
    for (int i = 0; i < count; i++)
        points[--starts[cell_at(&level, unsorted[i].position.x, unsorted[i].position.y)]] = unsorted[i];
    return most;
}

static bool add_level(Grid *grid, int first, int count, int depth) {
    GridLevel level = level_around(grid->points + first, count);
    int cells = level.columns * level.rows, number = grid->level_count;
    level.starts = add_table(grid, cells + 1);
    if (level.starts < 0 ||
        !tdi_reserve(grid->allocator, &grid->levels, &grid->level_capacity, number, number + 1, sizeof level))
        return false;
    bool divided = sort_into_cells(grid, level, first, count) > CROWD && cells > 1 && depth < MAX_DEPTH;
    level.finer = divided ? add_table(grid, cells) : -1;
    grid->levels[grid->level_count++] = level;
    for (int cell = 0; level.finer >= 0 && cell < cells; cell++) {
        int start = grid->cells[level.starts + cell], crowd = grid->cells[level.starts + cell + 1] - start;
        if (crowd <= CROWD)
            continue;
        grid->cells[level.finer + cell] = grid->level_count;
        if (!add_level(grid, start, crowd, depth + 1))
            return false;
    }
    return !divided || level.finer >= 0;
}

bool tdi_grid_build(Grid *grid) {
    return !grid->count || add_level(grid, 0, grid->count, 0);
}

static inline void offer_points(const Grid *grid, Search *search, int first, int end) {
    if (search->nearest_only || end - first > search->capacity - search->count) {
        for (const GridPoint *point = grid->points + first; point < grid->points + end; point++)
            tdi_search_offer(search, point->position, &point->entity);
        return;
    }
    // Whether one is within the limit is too near to chance for a branch.
    Found *next = search->found + search->count;
    double x = search->x, y = search->y, limit = search->limit;
    for (const GridPoint *point = grid->points + first; point < grid->points + end; point++) {
        double distance2 = tdi_distance2(point->position, x, y);
        *next = (Found){distance2, point->entity};
        next += distance2 <= limit;
    }
    search->count = (int)(next - search->found);
}

static void search_level(const Grid *grid, const GridLevel *level, Search *search);

// From the cell `first` to `last`, which may come before it.
static void search_cells(const Grid *grid, const GridLevel *level, Search *search, int first, int last) {
    const int *starts = grid->cells + level->starts, *finer = grid->cells + level->finer;
    for (int cell = first, step = first <= last ? 1 : -1; cell != last + step; cell += step) {
        if (finer[cell])
            search_level(grid, &grid->levels[finer[cell]], search);
        else
            offer_points(grid, search, starts[cell], starts[cell + 1]);
    }
}

// Part of a row, outwards from the cell `own`.
static inline void search_span(const Grid *grid, const GridLevel *level, Search *search, int first, int own,
                               int last) {
    const int *starts = grid->cells + level->starts;
    if (level->finer < 0 || starts[last + 1] - starts[first] <= CROWD) {
        offer_points(grid, search, starts[first], starts[last + 1]);
        return;
    }
    search_cells(grid, level, search, own, last);
    if (first < own)
        search_cells(grid, level, search, own - 1, first);
}

// For a circle of a few cells, where its square is cheaper to work out than its chords.
static void search_square(const Grid *grid, const GridLevel *level, Search *search, double x, double y,
                          double reach) {
    int left = index_at(x - reach, level->columns), right = index_at(x + reach, level->columns);
    for (int row = index_at(y - reach, level->rows), top = index_at(y + reach, level->rows); row <= top;
         row++) {
        int first = row * level->columns + left;
        search_span(grid, level, search, first, first, first + right - left);
    }
}

static inline double reach_in_cells(const GridLevel *level, double distance2) {
    return sqrt(distance2) * level->cells_per_metre * (1 + SLACK) + SLACK;
}

// How far a place is outside the cells from `first` to `end`, less the slack.
static inline double gap_to(double place, int first, int end) {
    return larger(larger(first - place, place - end) * (1 - SLACK) - SLACK, 0);
}

// `x` and `y` are in cells. Returns false if the row, and so all beyond it, is out of reach.
static inline bool search_row(const Grid *grid, const GridLevel *level, Search *search, int row, double x,
                              double y) {
    double dx = gap_to(x, 0, level->columns) * level->cell_size;
    double dy = gap_to(y, row, row + 1) * level->cell_size, room = search->limit * (1 + SLACK) - dy * dy;
    if (room < dx * dx)
        return false;
    int row_start = row * level->columns;
    double reach = reach_in_cells(level, room);
    int first = row_start + index_at(x - reach, level->columns);
    int last = row_start + index_at(x + reach, level->columns);
    search_span(grid, level, search, first, row_start + index_at(x, level->columns), last);
    return true;
}

// Any points bound the search for the nearest, and those around its own cell are likely to be good.
static void guess_nearest(const Grid *grid, const GridLevel *level, Search *search) {
    int start = grid->cells[level->starts + cell_at(level, search->x, search->y)];
    offer_points(grid, search, start > 2 ? start - 2 : 0, start + 3 < grid->count ? start + 3 : grid->count);
}

// Goes outwards from the search's own row, so that a shrinking limit ends it early.
static void search_level(const Grid *grid, const GridLevel *level, Search *search) {
    double x = (search->x - level->left) * level->cells_per_metre;
    double y = (search->y - level->bottom) * level->cells_per_metre;
    if (search->nearest_only)
        guess_nearest(grid, level, search);
    double reach = reach_in_cells(level, larger(search->limit, 0));
    if (reach < SMALL_REACH) {
        search_square(grid, level, search, x, y, reach);
        return;
    }
    for (int up = index_at(y, level->rows), down = up - 1; up < level->rows || down >= 0;) {
        if (up < level->rows)
            up = search_row(grid, level, search, up, x, y) ? up + 1 : level->rows;
        if (down >= 0)
            down = search_row(grid, level, search, down, x, y) ? down - 1 : -1;
    }
}

void tdi_grid_search(const Grid *grid, Search *search) {
    if (grid->count)
        search_level(grid, &grid->levels[0], search);
}
