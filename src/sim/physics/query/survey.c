// Bringing the index up to date: finding, by stamps, the rows that may differ from when they were last seen.
//
// A stamp that is older than the running segment stands for the contents of its column. A newer one does not,
// since whoever was given a pointer may still write through it, so such a column is compared every time.
#include "sim/physics/query/entries.h"
#include "sim/schedule/system.h"
#include "sim/world/hierarchy.h"
#include "sim/world/sim.h"

#define SHAPER_BITS 11
_Static_assert(TD_MAX_SYSTEMS < 1 << SHAPER_BITS, "a version has room for every system");

#define NO_VERSION 0
#define ROWS_AT_ONCE 64 // of colliders, in one comparison

enum {
    MOVED = 1 << 0,       // the step's poses
    REFITTED = 1 << 1,    // the colliders
    RESHAPED = 1 << 2,    // outlines, tiles or maps
    TRANSFORMED = 1 << 3, // which matters only to colliders that no step has met
    REARRANGED = 1 << 4,  // the hierarchy, and so only to those of them that are children
    ANY_ROW = MOVED | REFITTED | RESHAPED,
};

typedef struct Watch {
    uint64_t stamp;
    int place;
    uint8_t means;
} Watch;

// Enough to pass over a sleeper among awake bodies without touching its entry.
typedef struct Row {
    td_Entity entity;
    uint64_t position; // the bits of the state's
    uint32_t angle;
    uint32_t print; // the state's, but the same for every hash
} Row;

// A table of colliders or of possible ancestors, as it was last seen.
typedef struct Record {
    int table, count, watch_count;
    bool has_colliders;
    uint64_t stamp, departures;
    Watch watches[SEEN_TYPE_COUNT];
    TDI_ROOM(Row) rows;
    TDI_ROOM(td_Collider) colliders;
} Record;

typedef struct Survey {
    tdi_Index index;
    TDI_ROOM(Record) records;
    int record_count, tables_seen;
    uint64_t restores;
    uint64_t segment; // its stamp, at the last look
} Survey;

static bool has_colliders(const Table *table) {
    return tdi_table_place(table, TD_COLLIDER) && tdi_table_place(table, TD_TRANSFORM) &&
           !tdi_table_place(table, TD_PHYSICS_OFF);
}

static void watch(Record *record, const Table *table, td_Type type, uint8_t means) {
    if (tdi_table_place(table, type))
        record->watches[record->watch_count++] = (Watch){0, tdi_table_place(table, type), means};
}

static bool record_new_tables(Survey *survey, const td_World *world) {
    for (; survey->tables_seen < world->store->table_count; survey->tables_seen++) {
        const Table *table = world->store->tables[survey->tables_seen];
        if (!has_colliders(table) && !table->related)
            continue;
        if (!TDI_ROOM_FOR(survey->records, survey->index.allocator, survey->record_count))
            return false;
        Record *record = &survey->records.at[survey->record_count++];
        *record = (Record){survey->tables_seen, .has_colliders = has_colliders(table), .stamp = UINT64_MAX};
        watch(record, table, TD_PARENT, REARRANGED);
        watch(record, table, TD_TRANSFORM,
              (table->related ? REARRANGED : 0) | (record->has_colliders ? TRANSFORMED : 0));
        if (!record->has_colliders)
            continue;
        watch(record, table, world->foundation->physics.body_state->id, MOVED);
        watch(record, table, TD_COLLIDER, REFITTED);
        watch(record, table, TD_OUTLINE, RESHAPED);
        watch(record, table, TD_TILES, RESHAPED);
        watch(record, table, TD_TILE_MAP, RESHAPED);
    }
    return true;
}

// ---- Rows

static tdi_Pose pose_by_transforms(const td_World *world, td_Entity entity, td_Transform pose) {
    for (const td_Parent *link = tdi_store_get(world->store, entity, TD_PARENT); link;
         link = tdi_store_get(world->store, link->entity, TD_PARENT)) {
        const td_Transform *above = td_get(world, link->entity, TD_TRANSFORM);
        if (above)
            pose = tdi_transform_lift(*above, pose);
    }
    return (tdi_Pose){pose.position, pose.angle};
}

static bool see_row(Survey *survey, const td_World *world, const tdi_Columns *columns, int row,
                    bool reshaped) {
    const tdi_BodyState *state = &columns->states[row];
    tdi_Sighting sighting = {tdi_form_source(columns, row),
                             {state->position, state->angle},
                             (uint8_t)columns->flags,
                             .is_child = columns->role == TDI_ROLE_CHILD,
                             .is_awake = state->print == TDI_PRINT_AWAKE,
                             .is_unseen = state->print == TDI_PRINT_UNSEEN,
                             .reshaped = reshaped};
    if (sighting.is_unseen) {
        const td_Transform *transform = &columns->transforms[row];
        sighting.is_awake = columns->role >= TDI_ROLE_KINEMATIC;
        sighting.pose = sighting.is_child ? pose_by_transforms(world, sighting.source.entity, *transform)
                                          : (tdi_Pose){transform->position, transform->angle};
    }
    return tdi_index_put(&survey->index, &sighting);
}

// One that has only gone to another table of colliders is seen again there.
static void forget_if_gone(Survey *survey, const Store *store, td_Entity entity) {
    tdi_Entry *entry = tdi_index_entry(&survey->index, entity);
    if (entry && entry->entity == entity &&
        !has_colliders(tdi_store_table_of(store, tdi_store_slot(store, entity))))
        tdi_index_remove(&survey->index, entry);
}

static inline Row row_of(const tdi_Columns *columns, int row) {
    const tdi_BodyState *state = &columns->states[row];
    Row seen = {columns->table->entities[row],
                .print = state->print > TDI_PRINT_AWAKE ? 2 : (uint32_t)state->print};
    memcpy(&seen.position, &state->position, sizeof seen.position);
    memcpy(&seen.angle, &state->angle, sizeof seen.angle);
    return seen;
}

static bool record_row(Survey *survey, const td_World *world, Record *record, const tdi_Columns *columns,
                       int row, bool reshaped) {
    record->rows.at[row] = row_of(columns, row);
    record->colliders.at[row] = columns->colliders[row];
    return see_row(survey, world, columns, row, reshaped);
}

static bool see_changed_rows(Survey *survey, const td_World *world, Record *record,
                             const tdi_Columns *columns, int changes) {
    for (int first = 0, count = columns->table->count; first < count; first += ROWS_AT_ONCE) {
        const int end = count - first < ROWS_AT_ONCE ? count : first + ROWS_AT_ONCE;
        const bool refitted =
            changes & REFITTED && tdi_bits_differ(&record->colliders.at[first], &columns->colliders[first],
                                                  (size_t)(end - first) * sizeof(td_Collider));
        for (int row = first; row < end && (refitted || changes & (MOVED | RESHAPED)); row++) {
            const Row now = row_of(columns, row), then = record->rows.at[row];
            const bool moved =
                now.position != then.position || now.angle != then.angle || now.print != then.print;
            if ((refitted || changes & RESHAPED || moved) &&
                !record_row(survey, world, record, columns, row, changes & RESHAPED))
                return false;
        }
    }
    return true;
}

// Rows that may hold other entities than they did.
static bool see_rows_afresh(Survey *survey, const td_World *world, Record *record, const tdi_Columns *columns,
                            int first, int end) {
    const Table *table = columns->table;
    for (int row = first; row < end; row++) {
        if (row < record->count &&
            (row >= table->count || record->rows.at[row].entity != table->entities[row]))
            forget_if_gone(survey, world->store, record->rows.at[row].entity);
        if (row < table->count && !record_row(survey, world, record, columns, row, true))
            return false;
    }
    return true;
}

// Rows arrive at the end, and leave a hole that the last one fills.
static bool see_comings_and_goings(Survey *survey, const td_World *world, Record *record,
                                   const tdi_Columns *columns, uint64_t departures) {
    const Table *table = columns->table;
    if (!TDI_ROOM_FOR(record->rows, survey->index.allocator, table->count) ||
        !TDI_ROOM_FOR(record->colliders, survey->index.allocator, table->count))
        return false;
    const int tail =
        departures > RECENT_HOLES || (int)departures > record->count ? 0 : record->count - (int)departures;
    for (uint64_t i = 0; tail > 0 && i < departures; i++) {
        const int hole = (int)table->holes[(record->departures + i) % RECENT_HOLES];
        if (hole < tail && !see_rows_afresh(survey, world, record, columns, hole, hole + 1))
            return false;
    }
    return see_rows_afresh(survey, world, record, columns, tail,
                           table->count > record->count ? table->count : record->count);
}

// ---- Tables

typedef struct Look {
    const td_World *world;
    uint64_t unsettled;       // stamps from this one on did not stand for their contents at the last look
    uint64_t unsettled_state; // the same for tdi_BodyState
    bool jumped;              // the tables' departures tell nothing
    int changes;              // of all tables so far
} Look;

static bool see_table(Survey *survey, Look *look, Record *record) {
    Table *table = look->world->store->tables[record->table];
    int changes = 0;
    for (Watch *watch = record->watches; watch < record->watches + record->watch_count; watch++) {
        const uint64_t stamp =
            atomic_load_explicit(&table->columns[watch->place].stamp, memory_order_relaxed);
        if (stamp != watch->stamp ||
            stamp >= (watch->means == MOVED ? look->unsettled_state : look->unsettled)) {
            watch->stamp = stamp;
            changes |= watch->means;
        }
    }
    const bool same_rows = table->stamp == record->stamp;
    const uint64_t departures = !same_rows && (look->jumped || record->stamp == UINT64_MAX)
                                    ? UINT64_MAX
                                    : table->departures - record->departures;
    look->changes |= changes | (!same_rows && departures && table->related ? REARRANGED : 0);
    if (record->has_colliders && (!same_rows || changes & ANY_ROW)) {
        tdi_Columns columns;
        tdi_columns_of(look->world, table, &columns);
        if (!same_rows && !see_comings_and_goings(survey, look->world, record, &columns, departures))
            return false;
        const bool all_seen = !same_rows && departures > RECENT_HOLES;
        if (!all_seen && changes & ANY_ROW &&
            !see_changed_rows(survey, look->world, record, &columns, changes))
            return false;
    }
    record->count = table->count;
    record->stamp = table->stamp;
    record->departures = table->departures;
    return true;
}

static bool see_unseen(Survey *survey, const td_World *world, int changes) {
    const tdi_Index *index = &survey->index;
    tdi_Columns columns = {0};
    for (uint32_t i = index->unseen_count; i-- > 0;) {
        const tdi_Entry *entry = &index->entries.at[index->unseen.at[i]];
        if (!(changes & (entry->is_child ? REARRANGED : TRANSFORMED)))
            continue;
        const Slot slot = tdi_store_slot(world->store, entry->entity);
        if (!columns.transforms || columns.table != tdi_store_table_of(world->store, slot))
            tdi_columns_of(world, tdi_store_table_of(world->store, slot), &columns);
        const int row = (int)tdi_slot_row(slot);
        const tdi_Pose pose = {columns.transforms[row].position, columns.transforms[row].angle};
        if ((entry->is_child || tdi_bits_differ(&pose, &entry->pose, sizeof pose)) &&
            !see_row(survey, world, &columns, row, false))
            return false;
    }
    return true;
}

static bool see_all(Survey *survey, const td_World *world, bool moves_states) {
    // A column that was never written has the stamp 0.
    const Sim *sim = world->sim;
    const uint64_t segment = !sim ? UINT64_MAX : sim->tick.segment_stamp ? sim->tick.segment_stamp : 1;
    Look look = {world, survey->segment,
                 moves_states || segment != survey->segment ? survey->segment : UINT64_MAX,
                 !sim || sim->restores != survey->restores};
    if (segment != survey->segment || !world->call) // no search is going on
        tdi_index_forgive(&survey->index);
    survey->segment = segment;
    survey->restores = sim ? sim->restores : 0;
    if (survey->index.store != world->store)
        survey->index.store = world->store;
    if (!record_new_tables(survey, world))
        return false;
    for (int i = 0; i < survey->record_count; i++)
        if (!see_table(survey, &look, &survey->records.at[i]))
            return false;
    return (!(look.changes & (TRANSFORMED | REARRANGED)) || see_unseen(survey, world, look.changes)) &&
           tdi_index_commit(&survey->index);
}

// ---- The cache

void tdi_probe_cache_free(ProbeCache *cache) {
    Survey *survey = cache->survey;
    if (!survey)
        return;
    tdi_index_free(&survey->index);
    for (int i = 0; i < survey->record_count; i++) {
        TDI_ROOM_FREE(survey->records.at[i].rows, cache->allocator);
        TDI_ROOM_FREE(survey->records.at[i].colliders, cache->allocator);
    }
    TDI_ROOM_FREE(survey->records, cache->allocator);
    td_release(cache->allocator, survey, sizeof *survey, _Alignof(Survey));
    cache->survey = NULL;
}

static bool start_survey(ProbeCache *cache, const td_World *world) {
    cache->survey = td_allocate(cache->allocator, sizeof(Survey), _Alignof(Survey));
    if (!cache->survey)
        return false;
    *cache->survey = (Survey){0};
    return tdi_index_init(&cache->survey->index, cache->allocator, world);
}

static bool refresh(ProbeCache *cache, const td_World *world, bool moves_states) {
    // The stores of a past take turns, and an earlier one may have fewer tables.
    if (cache->survey && cache->survey->tables_seen > world->store->table_count)
        tdi_probe_cache_free(cache);
    if ((cache->survey || start_survey(cache, world)) && see_all(cache->survey, world, moves_states))
        return true;
    tdi_probe_cache_free(cache);
    return false;
}

// Names what a caller sees, if it cannot change that itself. Callers with different versions never run
// together, since the schedule puts a writer between them.
static uint64_t version_for(const td_World *world) {
    if (!world->call)
        return world->sim ? NO_VERSION : world->probes->publications;
    const SeenTypes seen = tdi_seen_types(world);
    int access = world->access[TD_VELOCITY];
    for (int i = 0; i < SEEN_TYPE_COUNT; i++)
        access |= world->access[seen.ids[i]];
    if (access & ACCESS_GET_MUT)
        return NO_VERSION;
    return world->sim->tick.segment_stamp << SHAPER_BITS | (uint64_t)world->call->system->shapers_before;
}

static const tdi_Index *index_of(const td_World *world, bool moves_states) {
    ProbeCache *cache = world->sim ? &world->sim->probes : world->probes;
    const uint64_t version = version_for(world);
    if (version && atomic_load_explicit(&cache->version, memory_order_acquire) == version)
        return &cache->survey->index;
    tdi_mutex_lock(&cache->lock);
    const bool fresh = (version && atomic_load_explicit(&cache->version, memory_order_relaxed) == version) ||
                       refresh(cache, world, moves_states);
    atomic_store_explicit(&cache->version, fresh ? version : NO_VERSION, memory_order_release);
    const tdi_Index *index = fresh ? &cache->survey->index : NULL;
    tdi_mutex_unlock(&cache->lock);
    return index;
}

const tdi_Index *tdi_index_of(const td_World *world) {
    return index_of(world, true);
}

const tdi_Index *tdi_index_for_game(const td_World *world) {
    return index_of(world, false);
}
