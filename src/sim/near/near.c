// The public calls, and deciding when a grid can stand for the transforms that the caller would read.
#include "tandem/near.h"

#include "base/core/text.h"
#include "sim/near/cache.h"
#include "sim/near/grid.h"
#include "sim/schedule/system.h"
#include "sim/world/hierarchy.h"
#include "sim/world/sim.h"

#include <math.h>

// A grid costs about as much as this many scans, so it is built only for more searches than that.
#define SCANS_BEFORE_GRID 10

// A version names one state of the transforms: a stamp, then which system wrote them last.
#define NO_VERSION 0
#define WRITER_BITS 11
#define UNWRITTEN ((1 << WRITER_BITS) - 1)
_Static_assert(TD_MAX_SYSTEMS < UNWRITTEN, "a version has room for every system");

struct NearIndex {
    td_Type component;
    NearIndex *next;
    _Atomic uint64_t built; // the version that the grid holds
    tdi_Mutex lock;         // for building, and for the next two
    uint64_t scanned;
    int scans; // of that version
    Grid grid;
};

static bool takes_part(const Table *table, td_Type component) {
    return tdi_table_place(table, TD_TRANSFORM) && (!component || tdi_table_place(table, component));
}

// A caller that may write transforms can do so through any pointer that it was given, unseen. So there is a
// version only while the columns that matter have given out none since the segment began.
static uint64_t version_for_writer(const Sim *sim, td_Type component) {
    uint64_t start = sim->tick.segment_stamp, latest = start;
    for (int i = EMPTY_TABLE; i < sim->store.table_count; i++) {
        const Table *table = sim->store.tables[i];
        if (!takes_part(table, component))
            continue;
        if (tdi_table_column(table, TD_TRANSFORM)->stamp >= start ||
            (table->count && tdi_table_place(table, TD_PARENT)))
            return NO_VERSION;
        latest = table->stamp > latest ? table->stamp : latest;
    }
    return latest << WRITER_BITS | UNWRITTEN;
}

// Callers with different versions never run together, since the schedule puts a writer between them.
static uint64_t version_for(const td_World *world, td_Type component) {
    if (!world->call)
        return world->near ? world->near->version : NO_VERSION;
    const System *system = world->call->system;
    if (system->mode == MODE_ALONE || (world->access[TD_TRANSFORM] & ACCESS_GET_MUT))
        return version_for_writer(world->sim, component);
    return world->sim->tick.segment_stamp << WRITER_BITS | (uint64_t)system->movers_before;
}

static bool build(Grid *grid, const td_World *world, td_Type component) {
    const Store *store = world->store;
    int count = 0;
    for (int i = EMPTY_TABLE; i < store->table_count; i++)
        count += takes_part(store->tables[i], component) ? store->tables[i]->count : 0;
    if (!tdi_grid_begin(grid, count))
        return false;
    for (int i = EMPTY_TABLE; i < store->table_count; i++) {
        const Table *table = store->tables[i];
        if (!takes_part(table, component))
            continue;
        const td_Transform *transforms = (const void *)tdi_readable_column(world, table, TD_TRANSFORM);
        bool children = tdi_table_place(table, TD_PARENT);
        for (int row = 0; row < table->count; row++) {
            td_Vec2 at =
                children ? tdi_world_position(world, table->entities[row]) : transforms[row].position;
            if (isfinite(at.x) && isfinite(at.y))
                grid->points[grid->count++] = (GridPoint){at, table->entities[row]};
        }
    }
    return tdi_grid_build(grid);
}

static void scan(const td_World *world, td_Type component, Search *search) {
    const Store *store = world->store;
    for (int i = EMPTY_TABLE; i < store->table_count; i++) {
        const Table *table = store->tables[i];
        if (!table->count || !takes_part(table, component))
            continue;
        const td_Entity *entities = table->entities;
        const td_Transform *transforms = (const void *)tdi_readable_column(world, table, TD_TRANSFORM);
        if (!tdi_table_place(table, TD_PARENT)) {
            tdi_search_scan(search, transforms, entities, table->count);
            continue;
        }
        for (int row = 0; row < table->count; row++)
            tdi_search_offer(search, tdi_world_position(world, entities[row]), &entities[row]);
    }
}

static NearIndex *find_index(const NearCache *cache, td_Type component) {
    NearIndex *index = atomic_load_explicit(&cache->first, memory_order_acquire);
    while (index && index->component != component)
        index = index->next;
    return index;
}

static NearIndex *index_for(NearCache *cache, td_Type component) {
    NearIndex *index = find_index(cache, component);
    if (index)
        return index;
    tdi_mutex_lock(&cache->lock);
    index = find_index(cache, component);
    if (!index) {
        index = td_allocate(cache->allocator, sizeof *index, _Alignof(NearIndex));
        if (index) {
            *index = (NearIndex){component, cache->first, .grid = {cache->allocator}};
            atomic_store_explicit(&cache->first, index, memory_order_release);
        }
    }
    tdi_mutex_unlock(&cache->lock);
    return index;
}

// Null where the tables are to be scanned, as also when there is no memory for a grid.
static const Grid *grid_for(const td_World *world, td_Type component) {
    uint64_t version = version_for(world, component);
    NearIndex *index = version ? index_for(world->sim ? &world->sim->near : world->near, component) : NULL;
    if (!index)
        return NULL;
    if (atomic_load_explicit(&index->built, memory_order_acquire) == version)
        return &index->grid;
    tdi_mutex_lock(&index->lock);
    index->scans = index->scanned == version ? index->scans + 1 : 0;
    index->scanned = version;
    if (index->scans == SCANS_BEFORE_GRID)
        atomic_store_explicit(&index->built, build(&index->grid, world, component) ? version : NO_VERSION,
                              memory_order_release);
    bool built = atomic_load_explicit(&index->built, memory_order_relaxed) == version;
    tdi_mutex_unlock(&index->lock);
    return built ? &index->grid : NULL;
}

void tdi_near_cache_free(NearCache *cache) {
    for (NearIndex *index = cache->first, *next; index; index = next) {
        next = index->next;
        tdi_grid_free(&index->grid);
        td_release(cache->allocator, index, sizeof *index, _Alignof(NearIndex));
    }
    cache->first = NULL;
}

static bool check(const td_World *world, const char *function, td_Vec2 point, float radius,
                  td_Type component) {
    if (!tdi_check_readable(world, function) ||
        (component && !tdi_check_role(world, function, component, ROLE_COMPONENT)))
        return false;
    if (!(world->access[TD_TRANSFORM] & (ACCESS_GET | ACCESS_GET_BEFORE))) {
        tdi_refuse_access(world, tdi_type(world, TD_TRANSFORM), false, 0);
        return false;
    }
    if (!isfinite(point.x) || !isfinite(point.y))
        return tdi_refuse(world, "%s: the point is <%s, %s>; expected finite numbers", function,
                          TDI_F32_TEXT(point.x), TDI_F32_TEXT(point.y));
    return radius >= 0 ||
           tdi_refuse(world, "%s: the radius is %s; expected 0 or more", function, TDI_F32_TEXT(radius));
}

static void run(const td_World *world, td_Type component, Search *search) {
    const Grid *grid = grid_for(world, component);
    if (grid)
        tdi_grid_search(grid, search);
    else
        scan(world, component, search);
}

int td_near(const td_World *world, td_Vec2 point, float radius, td_Type component, td_Entity *entities,
            int capacity) {
    if (!check(world, __func__, point, radius, component))
        return -1;
    if (capacity < 0 || (capacity && !entities)) {
        tdi_refuse(world, "%s: the capacity is %d; expected %s", __func__, capacity,
                   entities ? "0 or more" : "0, since `entities` is null");
        return -1;
    }
    Search search;
    tdi_search_begin(&search, world->foundation->general, point, radius);
    run(world, component, &search);
    if (capacity)
        tdi_search_sort(&search);
    for (int i = 0; i < search.count && i < capacity; i++)
        entities[i] = search.found[i].entity;
    tdi_search_end(&search);
    if (search.failed)
        tdi_escalate(world);
    return search.failed ? -1 : search.count;
}

td_Entity td_nearest(const td_World *world, td_Vec2 point, float radius, td_Type component,
                     td_Entity except) {
    if (!check(world, __func__, point, radius, component))
        return 0;
    Search search;
    tdi_search_begin(&search, world->foundation->general, point, radius);
    search.nearest_only = true;
    search.except = except;
    run(world, component, &search);
    return search.count ? search.found[0].entity : 0;
}
