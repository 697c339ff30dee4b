// A declared system, and one thread's share of running it.
#pragma once

#include "sim/physics/query/cache.h"
#include "sim/schedule/effects.h"
#include "sim/world/mail.h"

// By position in the serial order.
typedef struct SystemSet {
    uint64_t words[TD_MAX_SYSTEMS / 64];
} SystemSet;

typedef struct TypeList {
    int count;
    const TypeInfo *types[TD_MAX_TERMS + 2 * TD_MAX_DECLARED + TD_MAX_FOLDS + SEEN_TYPE_COUNT];
} TypeList;

typedef struct Fold {
    td_FoldKind kind;
    const TypeInfo *singleton, *number;
    uint32_t offset;
    const char *field;
} Fold;

// A table that matches `each`.
typedef struct Match {
    int table;
    int first_block, block_count, block_rows; // for this run
    uint8_t *doomed; // for this run: by row, not 0 where the entity has despawned itself; or null
} Match;

struct System {
    // The declaration.
    Sim *sim;
    td_SystemDef def;
    td_StringId name_id;
    int number; // in the order of declaration
    Mode mode;
    int term_count, fold_count, subsystem;
    TypeList reads, writes; // a type is in one of them at most
    const TypeInfo *handles;
    Fold folds[TD_MAX_FOLDS];
    uint32_t observer_bits[TD_MAX_TERMS]; // of its changed terms
    bool observes, writes_tracked, copies_before;
    bool plain;         // a for-each system with no filter, rate, condition, fold or copy
    bool grows_batches; // it left `batch_rows` to the engine
    uint8_t *access, *condition_access;

    // Its place in the plan.
    int position;
    int movers_before;  // earlier systems that write TD_TRANSFORM
    int shapers_before; // the same for any of tdi_seen_types()
    System *next_handler;
    SystemSet awaited; // directly or not, within its segment
    int predecessor_count, successor_count, successor_capacity;
    System **successors;

    // Caches.
    Match *matches; // in iteration order
    int match_count, match_capacity, tables_seen;
    int *match_of; // by table: its place in `matches`, or -1
    int match_of_capacity;
    unsigned runs;
    float ns_per_unit; // by row, message or call; 0 until it is measured
    float ns;          // of its last run, by that estimate

    // The current run.
    int seen;                          // of the letters in its mailbox, and those queued behind them
    const char **before[TD_MAX_TERMS]; // by term, then by table
    bool has_output;
    atomic_bool warned_of_dead;
    Output output;
    _Alignas(TDI_FALSE_SHARING_RANGE) atomic_int waiting;
    _Atomic(Output *) outputs;
};

struct Call {
    td_World world;
    td_Batch batch;
    System *system;
    int worker;
    td_Allocator *queue; // lasts until the effects have landed
    int first_block;
    Output *output;
    double totals[TD_MAX_FOLDS]; // of the current block
    uint32_t ordinal;            // of the message, in a handler
    bool despawned_self;

    // The provisional handles that are left to the batch that last spawned; none while `spawn_end` is 0.
    const td_Entity *spawning_rows;
    td_Entity first_spawn, next_spawn, spawn_end;
};

// A message for a handler.
typedef struct Delivery {
    uint64_t place; // for `each`: match << 32 | row
    td_Entity target;
    const void *value;
    int player;
    uint32_t ordinal;
} Delivery;

// One run of a system: a number of blocks, which are fixed by the state and not by the threads.
typedef struct Run {
    System *system;
    float dt;
    uint32_t phase; // with `every`: rows whose slot gives this remainder are due
    int units;      // rows or messages, or 1
    int block_count;
    double *totals; // by block, then by fold
    Delivery *deliveries;
    int delivery_count;
    int *block_starts; // a handler's blocks, as places in `deliveries`
    bool timed;
    _Atomic uint64_t ns;
} Run;

// `engine` lets it write what the engine keeps.
bool tdi_system_declare(Sim *sim, const td_SystemDef *def, bool engine);

// Runs it for the current sub-step, on the calling thread and, where that pays, on others.
void tdi_system_run(System *system);

// Refuses an effect that comes from inside a once-system's td_parallel_for().
bool tdi_call_check_thread(const td_World *world);

// The parts of a run that differ by kind. Those that prepare return the number of rows or messages, or -1.
int tdi_each_prepare(Run *run, td_Allocator *scratch);
// Runs from one block up to `most`, and returns how many.
int tdi_each_run_blocks(Call *call, const Run *run, int block, int most, int *match_hint);
// All of a plain system whose `matches` are current, with nothing prepared. Returns the number of rows.
int tdi_each_run_plain(Call *call);
void tdi_each_run_alone(Call *call, const Run *run);

// Collects the messages that a handler has not seen, and counts them as seen. Null `run` drops them.
bool tdi_handler_collect(System *system, Run *run, td_Allocator *scratch);
int tdi_handler_prepare(Run *run, td_Allocator *scratch);
void tdi_handler_run_block(Call *call, const Run *run, int block);

// Brings `matches` up to date, and finds the rows that earlier systems have doomed.
bool tdi_system_match(System *system, td_Allocator *scratch);

// Stamps the columns that the system will write in a table, and copies those that it also reads.
bool tdi_system_claim(System *system, const Table *table, td_Allocator *scratch);

// Calls the system with consecutive rows, and keeps the marks of tracked components.
void tdi_call_rows(Call *call, const Table *table, int first, int count);

// The values of a written component from before the system began, or null if it leaves this table alone.
const char *tdi_before_copy(const System *system, const Table *table, td_Type type);

double *tdi_folds_begin(const System *system, int block_count, td_Allocator *scratch);
bool tdi_folds_land(const Run *run);

// Catches writes through a pointer that was given for reading, by hashing what a system only reads.
typedef struct Audit {
    uint64_t hashes[TD_COUNT(((TypeList *)0)->types)];
} Audit;

bool tdi_audit_is_due(const System *system);
void tdi_audit_begin(const System *system, Audit *audit);
bool tdi_audit_end(const System *system, const Audit *audit);

static inline bool tdi_type_list_has(const TypeList *list, const TypeInfo *type) {
    for (int i = 0; i < list->count; i++)
        if (list->types[i] == type)
            return true;
    return false;
}

static inline void tdi_system_set_add(SystemSet *set, int position) {
    set->words[position / 64] |= UINT64_C(1) << position % 64;
}

static inline bool tdi_system_set_has(const SystemSet *set, int position) {
    return set->words[position / 64] >> position % 64 & 1;
}

static inline bool tdi_system_sets_meet(const SystemSet *a, const SystemSet *b) {
    uint64_t common = 0;
    for (int i = 0; i < TD_COUNT(a->words); i++)
        common |= a->words[i] & b->words[i];
    return common;
}
