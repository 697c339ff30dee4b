// The work that every contender is given, and the way that it is timed and checked.
#pragma once

#include "harness.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    ENTITIES = 1000000
};

typedef struct Position {
    float x, y;
} Position;

typedef struct Speed {
    float x, y;
} Speed;

// The component that is added and removed.
typedef struct Health {
    float now, most;
} Health;

// Wide enough for every contender's handles.
typedef uint64_t Handle;

// What one entity holds; null for a component that it lacks.
typedef struct Parts {
    Position *position;
    Speed *speed;
    const Health *health;
} Parts;

// A contender. Each function that takes `handles` goes through ENTITIES of them in order. Those that a
// contender's workloads do not need may be null.
typedef struct Driver {
    void *(*open)(void);
    void (*close)(void *world);
    void (*create)(void *world, Handle *handles);
    void (*create_in_bulk)(void *world, Handle *handles);
    void (*move)(void *world); // calls work_move() on all the entities
    void (*add)(void *world, const Handle *handles, Health health);
    void (*remove)(void *world, const Handle *handles);
    double (*get)(void *world, const Handle *handles); // the sum of Position.x
    void (*destroy)(void *world, const Handle *handles);

    // Never timed.
    bool (*alive)(void *world, Handle handle);
    Parts (*parts)(void *world, Handle handle);
} Driver;

extern const Driver TANDEM_DRIVER, TANDEM_SYSTEM_DRIVER, ARRAY_DRIVER, FLECS_DRIVER, ENTT_REGISTRY_DRIVER,
    ENTT_POOLS_DRIVER;

// Compiled apart, so that every contender runs the same instructions.
void work_move(Position *__restrict positions, const Speed *__restrict speeds, int count);

// Each takes a Driver, and returns nanoseconds an entity.
BenchTrial work_time_create, work_time_bulk, work_time_move, work_time_add_remove, work_time_get,
    work_time_destroy;

#ifdef __cplusplus
}
#endif
