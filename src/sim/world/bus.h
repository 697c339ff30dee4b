// The log of messages, events and commands. Its lines go where printed ones do, and in the same order.
#pragma once

#include "base/core/text.h"
#include "sim/world/world.h"

#define MAX_BUS_FILTER 512 // bytes, with the terminator
#define MAX_BUS_TARGETS 16

typedef struct BusLog {
    bool on;
    char filter[MAX_BUS_FILTER];
    int target_count;
    td_Entity targets[MAX_BUS_TARGETS];
    uint64_t types[TD_MAX_TYPES / 64];
    tdi_TextBuilder line;
} BusLog;

// One message, event or command.
typedef struct Passage {
    const TypeInfo *type;
    const void *value; // null for the default
    td_Entity target;
    const char *source, *name; // such as "system" and its name; the name may be null
} Passage;

static inline bool tdi_bus_logs(const BusLog *log, const TypeInfo *type) {
    return TD_UNLIKELY(log->on) && log->types[type->id / 64] >> type->id % 64 & 1;
}

// Where no system is running. Logs it if the filter lets it through; false if memory runs out.
bool tdi_bus_note(Sim *sim, const Passage *passage);
