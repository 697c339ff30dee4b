// Working memory that is kept from step to step for its size alone, so that a steady tick allocates nothing.
#pragma once

#include "tandem/jobs.h"
#include "tandem/memory.h"
#include "tandem/simd.h"

// Zero is empty. The memory goes with the allocator.
#define TDI_ROOM(Item)   \
    struct {             \
        Item *at;        \
        size_t capacity; \
    }

// Makes room for more than `count` items, on cache lines of their own. It keeps the old items and zeroes new
// ones. False, with a message, if memory has run out.
#define TDI_ROOM_FOR(room, allocator, count) \
    ((size_t)(count) < (room).capacity ||    \
     tdi_room_grow(&(room).at, &(room).capacity, allocator, (size_t)(count), sizeof *(room).at))

#define TDI_ROOM_FREE(room, allocator) \
    tdi_room_free(&(room).at, &(room).capacity, allocator, sizeof *(room).at)

bool tdi_room_grow(void *items_pointer, size_t *capacity, td_Allocator *allocator, size_t count, size_t size);
void tdi_room_free(void *items_pointer, size_t *capacity, td_Allocator *allocator, size_t size);

// What a pass works with. None of it can change a result.
typedef struct tdi_Crew {
    td_Allocator *allocator; // for any thread
    td_Jobs *jobs;           // null where the work is too little to share
    td_Simd simd;
} tdi_Crew;
