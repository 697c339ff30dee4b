// What a tick holds, for every contender.
#pragma once

#include "harness.h"
#include "tandem/world.h"

enum {
    EMPTY_SYSTEMS = 20,
    WORKING_SYSTEMS = 8,
    WARMING_TICKS = 32,
};

typedef enum Work {
    WORK_EMPTY,    // for-each systems with empty bodies, which all write one component
    WORK_FOR_EACH, // for-each systems that all write one component, so only their rows can be shared out
    WORK_ONCE,     // once-systems that each write a component of their own, so only they can be shared out
} Work;

typedef struct Scene {
    Work work;
    int entities, ticks, threads;
    td_Schedule schedule;
} Scene;

// Each takes a Scene, and returns microseconds a tick. flecs takes only WORK_EMPTY.
BenchTrial tandem_trial, flecs_trial;
