// Counts the calls by which the whole process gets memory while a game runs steadily. Linking this replaces
// malloc() and mmap() with counting ones, so it cannot be used with sanitizers.
#pragma once

#include "host/run/run.h"
#include "tandem/engine.h"

typedef struct HeapCalls {
    long allocations; // malloc() and its kin
    long mappings;    // mmap()
    long commits;     // mprotect(), by which the world takes more of its reserve at a new peak
} HeapCalls;

HeapCalls heap_calls(void);

typedef struct Steady {
    tdi_Run *run;
    td_Engine *engine;
} Steady;

// Opens examples/swarm with random input and a view that reads the past, and plays it until it is warm.
bool steady_open(Steady *steady, td_Schedule schedule, int warm_frames);
void steady_close(Steady *steady);

// Plays `frames` frames of 1/60 s, and gives the calls made meanwhile.
bool steady_play(Steady *steady, int frames, HeapCalls *calls);
