// A run's memory, by tag.
#pragma once

#include "host/run/state.h"

typedef struct tdi_MemoryRow {
    char tag[32];
    size_t used, peak;
} tdi_MemoryRow;

typedef struct tdi_MemoryRows {
    int count;
    tdi_MemoryRow rows[32]; // the largest first
    size_t resident;        // of the whole process; 0 where the system does not say
    int entities;
} tdi_MemoryRows;

// Brings the rows up to date. Any thread, but not in a tick.
void tdi_memory_rows_update(tdi_MemoryRows *memory, const tdi_Run *run, td_World *world);
