// The floor: plain arrays, and a table of generations for handles. They come from Tandem's allocator, so
// that they have its alignment and huge pages.
#include "tandem/memory.h"
#include "work.h"

typedef struct Place {
    uint32_t generation, row;
} Place;

typedef struct Arrays {
    td_Memory *memory;
    Place *places;
    Position *positions;
    Speed *speeds;
} Arrays;

static void *allocate(td_Memory *memory, size_t size) {
    void *block = td_allocate(td_memory_allocator(memory, "arrays"), size, 64);
    bench_require(block, "%s", td_error());
    return block;
}

static void *open_arrays(void) {
    td_Memory *memory = td_memory_create(64 << 20);
    Arrays *arrays = allocate(memory, sizeof *arrays);
    arrays->memory = memory;
    arrays->places = allocate(memory, ENTITIES * sizeof(Place));
    arrays->positions = allocate(memory, ENTITIES * sizeof(Position));
    arrays->speeds = allocate(memory, ENTITIES * sizeof(Speed));
    return arrays;
}

static void close_arrays(void *arrays) {
    td_memory_destroy(((Arrays *)arrays)->memory);
}

static void create(void *user, Handle *handles) {
    const Arrays *arrays = user;
    for (uint32_t i = 0; i < ENTITIES; i++) {
        arrays->places[i] = (Place){1, i};
        handles[i] = (Handle)1 << 32 | i;
    }
}

static void move(void *user) {
    const Arrays *arrays = user;
    work_move(arrays->positions, arrays->speeds, ENTITIES);
}

static bool alive(void *user, Handle handle) {
    return ((const Arrays *)user)->places[(uint32_t)handle].generation == handle >> 32;
}

static Parts parts(void *user, Handle handle) {
    const Arrays *arrays = user;
    uint32_t row = arrays->places[(uint32_t)handle].row;
    return (Parts){&arrays->positions[row], &arrays->speeds[row]};
}

static double get(void *arrays, const Handle *handles) {
    int64_t sum = 0;
    for (int i = 0; i < ENTITIES; i++)
        if (alive(arrays, handles[i]))
            sum += (int)parts(arrays, handles[i]).position->x;
    return (double)sum;
}

const Driver ARRAY_DRIVER = {open_arrays, close_arrays,   create,        .move = move,
                             .get = get,  .alive = alive, .parts = parts};
