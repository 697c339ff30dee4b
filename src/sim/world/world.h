// What stands behind a td_World: the live world, a running system's window on it, or the past.
#pragma once

#include "base/platform/thread.h"
#include "sim/physics/state.h"
#include "sim/store/store.h"
#include "sim/types/collection.h"
#include "tandem/debug.h"
#include "tandem/input.h"
#include "tandem/messages.h"
#include "tandem/system.h"
#include "tandem/world.h"

typedef struct Sim Sim;
typedef struct System System;
typedef struct Call Call;
typedef struct Task Task;
typedef struct DebugList DebugList;
typedef struct NearCache NearCache;
typedef struct ProbeCache ProbeCache;

typedef enum Mode {
    MODE_OWNER, // outside a tick
    MODE_ALONE,
    MODE_ONCE,
    MODE_EACH,
    MODE_CONDITION, // a system's `when`
    MODE_PAST,
    MODE_LOST, // a past whose copy failed
    MODE_TASK,
    MODE_BUSY, // the owner's handle during a tick
} Mode;

// What a td_World may do with a type.
enum {
    ACCESS_GET = 1,
    ACCESS_GET_MUT = 2,
    ACCESS_GET_BEFORE = 4, // reads go to the copy from before the system began
    ACCESS_SINGLETON = 8,
    ACCESS_SINGLETON_MUT = 16,
    ACCESS_SEND = 32,
};

// The game clock counts in these parts of a tick.
#define CLOCK_UNIT 65536

typedef struct Clock {
    uint64_t seed;
    uint64_t tick;
    uint64_t game_time;  // in CLOCK_UNITs
    uint64_t game_ticks; // those in which the game clock moved
    uint64_t next_timer; // orders timers that fall due together
    uint32_t scale;      // CLOCK_UNIT is 1
    uint32_t players;    // a bit for each that has joined
} Clock;

// What a world shares with its snapshots, which may outlive it.
typedef struct Foundation {
    atomic_int references;
    atomic_bool is_abandoned; // the world has been destroyed
    td_Memory *memory;
    td_Allocator *general, *tables, *collections, *copies;
    int tick_rate;
    td_Simd simd;
    td_Assets *assets;         // may be null
    const TypeInfo *clock;     // a singleton: Clock
    const TypeInfo *teleports; // a singleton: a map from entity to the tick in which it jumps
    const TypeInfo *tweens;    // a singleton: a map of the numbers that are on their way
    tdi_PhysicsTypes physics;
    td_OutputSink *output; // null for standard output
    void *output_user;
    tdi_Mutex output_lock; // the view may print while a step ends
    Schema schema;
} Foundation;

typedef struct EventLog {
    Sequence values, ticks;
    const TypeInfo *type;
} EventLog;

// By the index of the event's type.
typedef struct EventLogs {
    EventLog *logs;
    int count, capacity;
} EventLogs;

struct td_World {
    Store *store;
    const uint8_t *access; // TD_MAX_TYPES of the flags above
    Mode mode;
    Foundation *foundation;
    Sim *sim;                // null for the past
    const EventLogs *events; // null where they cannot be read
    Call *call;              // in a system or its condition
    Task *task;
    bool *refused; // where not null, misuse sets it instead of failing the tick, and the caller reports it
    bool *edited;  // where not null, set when a value is handed out for writing
    // Where not null, called before a system's effect is queued, for one that holds earlier effects back.
    void (*before_effect)(const td_World *world, bool is_spawn);
    const DebugList *debug; // of the past; null where there are none
    NearCache *near;        // of the past
    ProbeCache *probes;     // of the past
};

extern const uint8_t tdi_no_access[TD_MAX_TYPES];

static inline bool tdi_is_immediate(const td_World *world) {
    return world->mode <= MODE_ALONE;
}

static inline const TypeInfo *tdi_type(const td_World *world, td_Type id) {
    return tdi_schema_type(&world->foundation->schema, id);
}

static inline const Clock *tdi_clock(const td_World *world) {
    return tdi_store_singleton(world->store, world->foundation->clock);
}

void tdi_foundation_release(Foundation *foundation);

// Misuse. In a system it fails the tick, with the system's name and the tick in front. All return false.

// For the message in td_error().
bool tdi_escalate(const td_World *world) __attribute__((cold));
bool tdi_refuse(const td_World *world, const char *format, ...) TD_PRINTF(2) __attribute__((cold));

// The checks that public calls begin with. `function` is for the message.

// The live world, outside a tick.
bool tdi_check_owner(const td_World *world, const char *function);
// A world that may spawn, send and so on.
bool tdi_check_active(const td_World *world, const char *function);
// A world with entities and a clock.
bool tdi_check_readable(const td_World *world, const char *function);
// A public type of that role, or null.
const TypeInfo *tdi_check_role(const td_World *world, const char *function, td_Type id, Role role);
// Ranges and enums. Null passes.
bool tdi_check_value(const td_World *world, const TypeInfo *type, const void *value);

// Says why the handle is not alive. That is no misuse, since a system that queues cannot know.
bool tdi_report_dead(const td_World *world, const char *function, td_Entity entity) __attribute__((cold));

// Reports an access that `world` lacks. In a system it returns `count` default values to go on with.
void *tdi_refuse_access(const td_World *world, const TypeInfo *type, bool writing, int count)
    __attribute__((cold));

// Default values that last until the tick ends, in a system.
void *tdi_stand_in(const td_World *world, const TypeInfo *type, int count);

// The values of a component in one table as `world` should read them.
const char *tdi_readable_column(const td_World *world, const Table *table, td_Type type);

// Goes with every write to a value from outside a tick, which the undo journal cannot replay.
void tdi_note_edit(const td_World *world);

// Like td_component() and the rest, for the engine's own types.
TypeInfo *tdi_declare(Sim *sim, const td_TypeDef *def, Role role, bool hidden);
bool tdi_declare_builtins(Sim *sim);

bool tdi_events_append(td_Allocator *allocator, const Schema *schema, EventLogs *logs, const TypeInfo *type,
                       uint64_t tick, const void *value);
void tdi_events_clear(EventLogs *logs);
void tdi_events_free(td_Allocator *allocator, const Schema *schema, EventLogs *logs);
