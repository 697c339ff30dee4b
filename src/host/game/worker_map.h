// The file of --worker-map, which ties subsystems to workers and workers to cores. See docs/command-line.md.
#pragma once

#include "tandem/world.h"

typedef struct tdi_WorkerMap {
    int worker_count;
    int cores[TD_MAX_THREADS]; // -1 for a worker that is free to move
} tdi_WorkerMap;

// Assigns the subsystems of a world whose systems are declared.
bool tdi_worker_map_read(const char *path, td_World *world, tdi_WorkerMap *map);
