// One search for the points within a circle. Whatever offers it the points, in whatever order, it gives the
// same answer.
#pragma once

#include "sim/store/store.h"
#include "tandem/transform.h"

typedef struct Found {
    double distance2;
    td_Entity entity;
} Found;

typedef struct Search {
    double x, y;
    double limit; // the squared distance that may still be of interest; finite
    td_Entity except;
    bool nearest_only; // then `limit` shrinks as it goes
    bool failed;
    td_Allocator *allocator;
    int count, capacity;
    Found *found; // `few` until there are more
    Found few[64];
} Search;

void tdi_search_begin(Search *search, td_Allocator *allocator, td_Vec2 point, float radius);
void tdi_search_end(Search *search);

// For one that is within the limit.
void tdi_search_take(Search *search, Found found);

// By distance, then by handle.
void tdi_search_sort(Search *search);

// Offers it a column of a table.
void tdi_search_scan(Search *search, const td_Transform *transforms, const td_Entity *entities, int count);

static inline double tdi_distance2(td_Vec2 position, double x, double y) {
    double dx = position.x - x, dy = position.y - y;
    return dx * dx + dy * dy;
}

// A position that is not finite is never within the limit.
static inline void tdi_search_offer(Search *search, td_Vec2 position, const td_Entity *entity) {
    double distance2 = tdi_distance2(position, search->x, search->y);
    if (distance2 <= search->limit)
        tdi_search_take(search, (Found){distance2, *entity});
}
