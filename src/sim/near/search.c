#include "sim/near/search.h"

#include <float.h>
#include <math.h>

#define INSERTION_SORT_LIMIT 32

void tdi_search_begin(Search *search, td_Allocator *allocator, td_Vec2 point, float radius) {
    search->x = point.x;
    search->y = point.y;
    search->limit = isinf(radius) ? DBL_MAX / 2 : (double)radius * radius;
    search->except = 0;
    search->nearest_only = search->failed = false;
    search->allocator = allocator;
    search->count = 0;
    search->capacity = TD_COUNT(search->few);
    search->found = search->few;
}

void tdi_search_end(Search *search) {
    if (search->found != search->few)
        td_release(search->allocator, search->found, search->capacity * sizeof(Found), _Alignof(Found));
}

static bool comes_before(Found a, Found b) {
    return a.distance2 != b.distance2 ? a.distance2 < b.distance2 : a.entity < b.entity;
}

static bool grow(Search *search) {
    Found *grown = td_allocate(search->allocator, sizeof(Found) * 4 * search->capacity, _Alignof(Found));
    if (!grown) {
        search->failed = true;
        search->limit = -1;
        return false;
    }
    memcpy(grown, search->found, search->count * sizeof(Found));
    tdi_search_end(search);
    search->found = grown;
    search->capacity *= 4;
    return true;
}

void tdi_search_take(Search *search, Found found) {
    if (!search->nearest_only) {
        if (search->count < search->capacity || grow(search))
            search->found[search->count++] = found;
    } else if (found.entity != search->except && (!search->count || comes_before(found, search->found[0]))) {
        search->found[0] = found;
        search->count = 1;
        search->limit = found.distance2;
    }
}

// Above every squared distance within the limit, as floats round it.
static float rough_limit(const Search *search) {
    return search->limit < FLT_MAX / 2 ? (float)(search->limit * 1.001) + FLT_MIN : INFINITY;
}

typedef float Floats __attribute__((vector_size(16)));
typedef uint64_t Halves __attribute__((vector_size(16)));

// The squares of x and y, as seen from `centre`, of two rows.
static inline Floats squares_of(const td_Transform *rows, Floats centre) {
    uint64_t first, second;
    memcpy(&first, &rows[0].position, sizeof first);
    memcpy(&second, &rows[1].position, sizeof second);
    Floats offsets = (Floats)(Halves){first, second} - centre;
    return offsets * offsets;
}

// Passes over four rows at a time by a rough test in floats.
void tdi_search_scan(Search *search, const td_Transform *transforms, const td_Entity *entities, int count) {
    float x = (float)search->x, y = (float)search->y, limit = rough_limit(search);
    Floats centre = {x, y, x, y};
    int row = 0;
    for (; row + 4 <= count; row += 4) {
        Floats a = squares_of(transforms + row, centre), b = squares_of(transforms + row + 2, centre);
        Floats distances2 =
            __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
        Halves within = (Halves)(distances2 <= limit);
        if (TD_LIKELY(!(within[0] | within[1])))
            continue;
        for (int i = row; i < row + 4; i++)
            tdi_search_offer(search, transforms[i].position, &entities[i]);
        limit = rough_limit(search);
    }
    for (; row < count; row++)
        tdi_search_offer(search, transforms[row].position, &entities[row]);
}

static void sift_down(Found *heap, int count, int index, Found item) {
    for (int child; (child = 2 * index + 1) < count; index = child) {
        child += child + 1 < count && comes_before(heap[child], heap[child + 1]);
        if (!comes_before(item, heap[child]))
            break;
        heap[index] = heap[child];
    }
    heap[index] = item;
}

static void heap_sort(Found *found, int count) {
    for (int i = count / 2; i-- > 0;)
        sift_down(found, count, i, found[i]);
    while (--count > 0) {
        Found last = found[count];
        found[count] = found[0];
        sift_down(found, count, 0, last);
    }
}

void tdi_search_sort(Search *search) {
    Found *found = search->found;
    if (search->count > INSERTION_SORT_LIMIT) {
        heap_sort(found, search->count);
        return;
    }
    for (int i = 1; i < search->count; i++) {
        Found item = found[i];
        int place = i;
        for (; place > 0 && comes_before(item, found[place - 1]); place--)
            found[place] = found[place - 1];
        found[place] = item;
    }
}
